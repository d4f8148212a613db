/* Joins the findings with the family's resources and the input's lines. */
#include "18-report/rows.h"
#include "18-report/report.h"

#include "04-read/read.h"

#include <glib.h>

#define LIMIT_PREFIX "occupancy_by_"

static const Source *source_numbered(const Compilation *compilation, uint32_t number) {
    return number ? &compilation->options.libraries[number - 1] : &compilation->source;
}

static void find_lines(Rows *rows) {
    Compilation *compilation = rows->compilation;
    for (uint32_t number = 0; number <= compilation->options.library_count; number++) {
        const Source *source = source_numbered(compilation, number);
        const char *end = source->text + source->length;
        for (const char *line = source->text; line && !is_bitcode(source);) {
            PUSH(&compilation->scratch, rows->line_starts,
                 source->base + (uint32_t)(line - source->text) + 1);
            line = memchr(line, '\n', (size_t)(end - line));
            line = line ? line + 1 : NULL;
        }
    }
}

static uint32_t lines_up_to(const Rows *rows, CgenLocation location) {
    uint32_t low = 0, high = rows->line_starts.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (rows->line_starts.items[middle] <= location)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t line_at(const Rows *rows, CgenLocation location) {
    return lines_up_to(rows, location) -
           lines_up_to(rows, source_at(rows->compilation, location)->base);
}

Place place_at(const Rows *rows, CgenLocation location) {
    const Module *module = rows->compilation->module;
    Place place = {.file = source_at(rows->compilation, location)->name,
                   .line = line_at(rows, location)};
    const InputName *name = input_name_at(module, location);
    if (!name)
        return place;
    while (name->kind == NAME_OF_PARAMETER)
        name++;
    while (name->kind != NAME_OF_BLOCK)
        name--;
    place.function = name->function;
    place.block = name->text;
    return place;
}

/* The family reports "occupancy_by_X" for each X that could hold the occupancy down. */
static void add_resource(Arena *arena, Row *row, const Resource *resource) {
    if (!g_str_has_prefix(resource->name, LIMIT_PREFIX)) {
        PUSH(arena, row->resources, *resource);
        return;
    }
    for (uint32_t index = 0; index < row->resources.count; index++)
        if (g_str_equal(row->resources.items[index].name, "occupancy") &&
            row->resources.items[index].value == resource->value)
            PUSH(arena, row->limits, resource->name + strlen(LIMIT_PREFIX));
}

static void gather_rows(Rows *rows) {
    Compilation *compilation = rows->compilation;
    const Module *module = compilation->module;
    uint32_t *row_of = NEW_ARRAY(&compilation->scratch, uint32_t, module->symbols.count);
    for (CgenSymbol symbol = 1; symbol < module->symbols.count; symbol++) {
        Row row = {.name = symbol_at(module, symbol)->name,
                   .findings = compilation->report->findings[symbol]};
        if (!row.findings)
            continue;
        for (uint32_t bank = 0; bank < BANK_LIMIT; bank++)
            row.spilled += row.findings->banks[bank].spilled;
        row_of[symbol] = rows->all.count;
        PUSH(&compilation->scratch, rows->all, row);
    }
    for (uint32_t index = 0; index < compilation->object->resources.count; index++) {
        const Resource *resource = &compilation->object->resources.items[index];
        add_resource(&compilation->scratch, &rows->all.items[row_of[resource->symbol]], resource);
    }
}

Text write_report(Compilation *compilation) {
    Text text = {0};
    Rows rows = {.compilation = compilation, .writer = {&compilation->module_arena, &text}};
    find_lines(&rows);
    gather_rows(&rows);
    (compilation->options.report == REPORT_JSON ? write_json : write_table)(&rows);
    return text;
}
