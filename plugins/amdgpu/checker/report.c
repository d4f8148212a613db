/* Messages. A place is a line where there is a source, else a function and an offset. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "checker.h"

enum { MOST_REPORTS = 100, TEXT_BYTES = 256 };

typedef struct Text {
    char bytes[TEXT_BYTES];
} Text;

typedef struct Place {
    CgenLocation location;
    Text text;
} Place;

static Place place_of(const Checker *checker, uint32_t index) {
    const Function *function = &checker->function;
    uint32_t offset = function->instructions[index].offset, line = 0;
    Place place = {.location = checker->check->locate(checker->check, function->section,
                                                      function->section_offset + offset, &line)};
    if (place.location)
        (void)snprintf(place.text.bytes, TEXT_BYTES, "line %" PRIu32, line);
    else
        (void)snprintf(place.text.bytes, TEXT_BYTES, "%.200s+0x%" PRIx32, function->name, offset);
    return place;
}

static Text text_of(const Checker *checker, uint32_t index) {
    const Function *function = &checker->function;
    uint32_t offset = function->instructions[index].offset;
    CgenSimulatorHost *host = checker->host;
    CgenDecoded decoded;
    Text text = {""};
    if (host->decode(host, function->bytes + offset, function->size - offset, &decoded))
        (void)snprintf(text.bytes, TEXT_BYTES, "%s", host->print(host, decoded.instructions));
    return text;
}

/* As " for v3", naming the range's first register. */
static Text concern_of(Range range) {
    static const struct {
        uint32_t first, end;
        const char *name;
        bool is_numbered;
    } files[] = {{0, FIRST_VCC, "s", true},
                 {FIRST_VCC, FIRST_VCC + 2, "vcc", false},
                 {FIRST_M0, FIRST_M0 + 1, "m0", false},
                 {FIRST_EXEC, FIRST_EXEC + 2, "exec", false},
                 {FIRST_VGPR, FIRST_AGPR, "v", true},
                 {FIRST_AGPR, FIRST_STATE, "a", true}};
    uint32_t number = range.start / 2;
    Text text = {""};
    for (size_t file = 0; range.start < range.end && file < COUNT_OF(files); file++)
        if (number >= files[file].first && number < files[file].end)
            (void)snprintf(text.bytes, TEXT_BYTES,
                           files[file].is_numbered ? " for %s%u" : " for %s", files[file].name,
                           number - files[file].first);
    return text;
}

static void send(Checker *checker, uint32_t index, bool is_error, const char *problem) {
    Place place = place_of(checker, index);
    char message[8 * TEXT_BYTES];
    (void)snprintf(message, sizeof message, "%s%s%s", place.location ? "" : place.text.bytes,
                   place.location ? "" : ": ", problem);
    checker->check->report(checker->check, is_error, place.location, message);
    if (is_error && ++checker->error_count == MOST_REPORTS)
        fail(checker, "the check stops after %d errors", MOST_REPORTS);
}

void report_at(Checker *checker, uint32_t index, const char *problem) {
    send(checker, index, true, problem);
}

void report_fault(Checker *checker, Fault fault) {
    checker->has_fault = true;
    if (!checker->is_reporting || (fault.is_warning && checker->warning_count++ >= MOST_REPORTS))
        return;
    char earlier[3 * TEXT_BYTES] = "what the caller has started";
    char problem[6 * TEXT_BYTES];
    if (fault.origin != CALLER)
        (void)snprintf(earlier, sizeof earlier, "'%s' at %s", text_of(checker, fault.origin).bytes,
                       place_of(checker, fault.origin).text.bytes);
    (void)snprintf(problem, sizeof problem, "%s is missing%s between %s and '%s': %s (%s)",
                   fault.remedy, concern_of(fault.range).bytes, earlier,
                   text_of(checker, fault.index).bytes, fault.rule, fault.source);
    send(checker, fault.index, !fault.is_warning, problem);
}
