/* The report as one line of JSON. docs/command-line.md describes the members. */
#include "18-report/rows.h"

#include <glib.h>
#include <inttypes.h>

/* JSON has no way to write a byte that is not UTF-8, so such a byte becomes U+FFFD. */
static void write_string(Writer writer, const char *before, const char *text) {
    write_format(writer, "%s%s", before, text ? "\"" : "null");
    for (const char *next = text; next && *next;) {
        bool is_valid = (int32_t)g_utf8_get_char_validated(next, -1) >= 0;
        size_t length = is_valid ? (size_t)(g_utf8_next_char(next) - next) : 1;
        if (!is_valid || g_ascii_iscntrl(*next))
            write_format(writer, "\\u%04x", is_valid ? *next : 0xfffd);
        else if (*next == '"' || *next == '\\')
            write_format(writer, "\\%c", *next);
        else
            write_bytes(writer, next, length);
        next += length;
    }
    write_text(writer, text ? "\"" : "");
}

static void write_line(Writer writer, uint32_t line) {
    if (line)
        write_format(writer, ", \"line\": %u", line);
    else
        write_text(writer, ", \"line\": null");
}

static const char *truth(bool holds) {
    return holds ? "true" : "false";
}

static void write_live_value(const Rows *rows, const LiveValue *live) {
    const InputName *name = live->holder.name;
    write_string(rows->writer, "{\"kind\": ", holder_kind_name(live->holder.kind));
    write_string(rows->writer, ", \"name\": ", name ? name->text : NULL);
    write_string(rows->writer, ", \"function\": ", name ? name->function : NULL);
    write_line(rows->writer, name ? line_at(rows, name->location) : 0);
    write_format(rows->writer, ", \"registers\": %u, \"spilled\": %s}", live->registers,
                 truth(live->is_spilled));
}

static void write_pressure(const Rows *rows, uint32_t bank, const Pressure *pressure) {
    Writer writer = rows->writer;
    Place place = place_at(rows, pressure->location);
    write_string(writer, "{\"bank\": ", bank_name(rows, bank));
    write_format(
        writer,
        ", \"peak\": %u, \"available\": %u, \"spilled\": %u, \"stores\": %u, \"reloads\": %u",
        pressure->peak, pressure->available, pressure->spilled, pressure->stores,
        pressure->reloads);
    write_string(writer, ", \"file\": ", place.file);
    write_line(writer, place.line);
    write_string(writer, ", \"function\": ", place.function);
    write_string(writer, ", \"block\": ", place.block);
    write_text(writer, ", \"live\": [");
    for (uint32_t index = 0; index < pressure->live.count; index++) {
        write_text(writer, index ? ", " : "");
        write_live_value(rows, &pressure->live.items[index]);
    }
    write_text(writer, "]}");
}

static void write_row(const Rows *rows, const Row *row) {
    Writer writer = rows->writer;
    write_string(writer, "{\"name\": ", row->name);
    write_format(writer, ", \"is_kernel\": %s, \"resources\": {", truth(row->resources.count));
    for (uint32_t index = 0; index < row->resources.count; index++) {
        write_string(writer, index ? ", " : "", row->resources.items[index].name);
        write_format(writer, ": %" PRIu64, row->resources.items[index].value);
    }
    write_text(writer, "}, \"limited_by\": [");
    for (uint32_t index = 0; index < row->limits.count; index++)
        write_string(writer, index ? ", " : "", row->limits.items[index]);
    write_format(writer, "], \"spilled\": %u, \"pressure\": [", row->spilled);
    for (uint32_t bank = 0, count = 0; bank < BANK_LIMIT; bank++) {
        if (!row->findings->banks[bank].peak)
            continue;
        write_text(writer, count++ ? ", " : "");
        write_pressure(rows, bank, &row->findings->banks[bank]);
    }
    write_text(writer, "]}");
}

void write_json(const Rows *rows) {
    write_string(rows->writer, "{\"file\": ", rows->compilation->source.name);
    write_string(rows->writer,
                 ", \"processor\": ", target_processor_name(rows->compilation->target));
    write_text(rows->writer, ", \"functions\": [");
    for (uint32_t index = 0; index < rows->all.count; index++) {
        write_text(rows->writer, index ? ", " : "");
        write_row(rows, &rows->all.items[index]);
    }
    write_text(rows->writer, "]}\n");
}
