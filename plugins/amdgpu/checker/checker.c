/* The checker's entry point, and what lasts as long as a check: its memory and its processor. */
#include "checker.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

typedef struct Allocation {
    struct Allocation *next;
    uint64_t size, used;
    max_align_t bytes[];
} Allocation;

void *allocate(Checker *checker, uint64_t bytes) {
    bytes += -bytes % sizeof(max_align_t);
    Allocation *chunk = checker->allocations;
    if (!chunk || chunk->size - chunk->used < bytes) {
        uint64_t size = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        chunk = calloc(1, sizeof *chunk + size);
        if (!chunk)
            fail(checker, "out of memory for %llu bytes", (unsigned long long)size);
        chunk->next = checker->allocations;
        chunk->size = size;
        checker->allocations = chunk;
    }
    chunk->used += bytes;
    return (char *)chunk->bytes + chunk->used - bytes;
}

void release_to(Checker *checker, const Allocation *kept) {
    while (checker->allocations != kept) {
        Allocation *next = checker->allocations->next;
        free(checker->allocations);
        checker->allocations = next;
    }
}

void fail(Checker *checker, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    checker->check->report(checker->check, true, 0, message);
    longjmp(checker->failure, 1);
}

static bool has_one(const Checker *checker, const char *feature) {
    if (strcmp(feature, "replay") == 0)
        return checker->may_replay;
    if (strcmp(feature, "wave64") == 0)
        return checker->lanes == 64;
    return checker->host->find(checker->host, CGEN_NAME_FEATURE, feature) != CGEN_NOT_FOUND;
}

bool has(const Checker *checker, const char *features) {
    while (features && *features) {
        char name[64] = "";
        bool is_unwanted = *features == '!';
        features += is_unwanted;
        size_t length = strcspn(features, " ");
        if (has_one(checker, strncat(name, features, length)) == is_unwanted)
            return false;
        features += length + (features[length] == ' ');
    }
    return true;
}

uint32_t parameter(Checker *checker, const char *name) {
    int32_t id = checker->host->find(checker->host, CGEN_NAME_PARAMETER, name);
    if (id == CGEN_NOT_FOUND)
        fail(checker, "the processor's description lacks the parameter '%s'", name);
    return (uint32_t)checker->host->parameter(checker->host, id);
}

static bool try_check(Checker *checker) {
    if (setjmp(checker->failure))
        return true;
    return check_code_object(checker);
}

static bool run_check(CgenSimulatorHost *host, CgenCheck *check) {
    Checker checker = {.host = host, .check = check};
    bool is_accepted = try_check(&checker);
    release_to(&checker, NULL);
    return is_accepted;
}

static const void *ability(const char *name) {
    static const CgenChecker checker = {sizeof checker, run_check};
    return strcmp(name, CGEN_ABILITY_CHECKER) == 0 ? &checker : NULL;
}

const CgenPlugin *cgen_plugin_entry(uint32_t host_version) {
    static const CgenPlugin plugin = {.size = sizeof plugin,
                                      .abi_version = CGEN_ABI_VERSION,
                                      .name = "amdgpu-checker",
                                      .ability = ability};
    return host_version >= CGEN_ABI_VERSION ? &plugin : NULL;
}
