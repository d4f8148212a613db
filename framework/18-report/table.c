/* The report for people: a table of the kernels, then each function's peaks. */
#include "18-report/rows.h"

#include <glib.h>
#include <inttypes.h>

enum { LINE_WIDTH = 100 };

#define PLAIN_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-$._"

/* Whatever could upset a terminal is escaped as in IR. Other UTF-8 stays as it is. */
static void write_printable(Writer writer, const char *text) {
    for (const char *next = text; *next;) {
        gunichar character = g_utf8_get_char_validated(next, -1);
        if ((int32_t)character < 0 || !g_unichar_isprint(character) || *next == '"' ||
            *next == '\\') {
            write_format(writer, "\\%02X", (uint8_t)*next++);
            continue;
        }
        write_bytes(writer, next, (size_t)(g_utf8_next_char(next) - next));
        next = g_utf8_next_char(next);
    }
}

static void write_name(Writer writer, const char *sign, const char *name) {
    const char *quote = !*name || name[strspn(name, PLAIN_CHARACTERS)] ? "\"" : "";
    write_format(writer, "%s%s", sign, quote);
    write_printable(writer, name);
    write_text(writer, quote);
}

static void write_heading(Writer writer, const Row *row) {
    for (uint32_t index = 0; index < row->resources.count; index++)
        write_format(writer, "%s  ", row->resources.items[index].name);
    write_text(writer, "spilled  limited_by   kernel\n");
}

/* The name comes last, as it may be of any length. */
static void write_figures(Writer writer, const Row *row) {
    for (uint32_t index = 0; index < row->resources.count; index++) {
        const Resource *resource = &row->resources.items[index];
        write_format(writer, "%*" PRIu64 "  ", (int)strlen(resource->name), resource->value);
    }
    write_format(writer, "%7u  ", row->spilled);
    uint32_t start = writer.text->count;
    for (uint32_t index = 0; index < row->limits.count; index++)
        write_format(writer, "%s%s", index ? "," : "", row->limits.items[index]);
    write_text(writer, row->limits.count ? "" : "-");
    int width = (int)(writer.text->count - start);
    write_format(writer, "%*s", MAX((int)strlen("limited_by   ") - width, 1), "");
    write_name(writer, "@", row->name);
    write_text(writer, "\n");
}

static void write_live_value(Writer writer, const Row *row, const LiveValue *live) {
    const InputName *name = live->holder.name;
    if (name && !g_str_equal(name->function, row->name))
        write_name(writer, "@", name->function);
    if (name)
        write_name(writer, "%", name->text);
    else
        write_text(writer, holder_kind_name(live->holder.kind));
    if (live->registers > 1)
        write_format(writer, "(%u)", live->registers);
    write_text(writer, live->is_spilled ? "*" : "");
}

static void write_live_values(const Rows *rows, const Row *row, const Pressure *pressure) {
    Text word = {0};
    for (uint32_t index = 0, column = LINE_WIDTH; index < pressure->live.count; index++) {
        word.count = 0;
        write_live_value((Writer){&rows->compilation->scratch, &word}, row,
                         &pressure->live.items[index]);
        bool wraps = column + 1 + word.count > LINE_WIDTH;
        const char *space = wraps ? "\n    " : " ";
        write_format(rows->writer, "%s%.*s", space, (int)word.count, word.items);
        column = (wraps ? 0 : column) + (uint32_t)strlen(space) + word.count;
    }
    write_text(rows->writer, "\n");
}

static void write_pressure(const Rows *rows, const Row *row, uint32_t bank) {
    Writer writer = rows->writer;
    const Pressure *pressure = &row->findings->banks[bank];
    Place place = place_at(rows, pressure->location);
    write_format(writer, "  %s: peak %u, %u available", bank_name(rows, bank), pressure->peak,
                 pressure->available);
    if (pressure->spilled)
        write_format(writer, "; spilled %u (*), stores %u, reloads %u", pressure->spilled,
                     pressure->stores, pressure->reloads);
    write_text(writer, "; at ");
    write_printable(writer, place.file);
    if (place.line)
        write_format(writer, ":%u", place.line);
    if (place.block)
        write_name(writer, " in %", place.block);
    if (place.function && !g_str_equal(place.function, row->name))
        write_name(writer, " of @", place.function);
    write_live_values(rows, row, pressure);
}

void write_table(const Rows *rows) {
    Writer writer = rows->writer;
    const Row *end = rows->all.items + rows->all.count;
    write_printable(writer, rows->compilation->source.name);
    write_format(writer, " for %s\n", target_processor_name(rows->compilation->target));
    uint32_t kernel_count = 0;
    for (const Row *row = rows->all.items; row != end; row++) {
        if (row->resources.count && !kernel_count++)
            write_heading(writer, row);
        if (row->resources.count)
            write_figures(writer, row);
    }
    for (const Row *row = rows->all.items; row != end; row++) {
        write_name(writer, "\n@", row->name);
        write_text(writer, "\n");
        for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
            if (row->findings->banks[bank].peak)
                write_pressure(rows, row, bank);
    }
}
