/* The report with everything looked up, as the two formats take it. */
#ifndef CGEN_REPORT_ROWS_H
#define CGEN_REPORT_ROWS_H

#include "15-object/object.h"
#include "18-report/findings.h"

/* A place in the input. After inlining, its function need not be the row's. */
typedef struct Place {
    const char *file, *function, *block;
    uint32_t line; /* 0 in bitcode */
} Place;

/* A function that was compiled. */
typedef struct Row {
    const char *name;
    ARRAY(Resource) resources;  /* only a kernel has any */
    ARRAY(const char *) limits; /* what keeps the occupancy from being higher */
    uint32_t spilled;           /* in all banks */
    const Findings *findings;
} Row;

typedef struct Rows {
    Compilation *compilation;
    Writer writer;
    ARRAY(Row) all;
    Ids line_starts; /* the locations, in all sources */
} Rows;

/* Its block and function are searched for, so this is for few places. */
Place place_at(const Rows *rows, CgenLocation location);
uint32_t line_at(const Rows *rows, CgenLocation location);

static inline const char *bank_name(const Rows *rows, uint32_t bank) {
    return target_text(rows->compilation->target, rows->compilation->target->banks[bank].name);
}

static inline const char *holder_kind_name(HolderKind kind) {
    return (const char *[]){"value", "temporary", "constant", "input"}[kind - HOLDER_VALUE];
}

void write_table(const Rows *rows);
void write_json(const Rows *rows);

#endif
