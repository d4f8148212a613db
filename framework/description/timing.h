/* What the statements of a `timing` block share. docs/timing.md describes the language. */
#ifndef CGEN_DESCRIPTION_TIMING_H
#define CGEN_DESCRIPTION_TIMING_H

#include "description/description.h"

#include "01-target/image_timing.h"

/* A name that only the description knows. The tables refer to what it stands for. */
typedef struct TimingName {
    const char *name;
    uint64_t *operations;  /* of a class */
    uint32_t first, count; /* of a range of registers or of steps */
} TimingName;

typedef ARRAY(TimingName) TimingNames;

typedef struct TimingTables {
    Description *description;
    Arena *arena;
    TimingNames classes, ranges, step_lists, counters;
    uint32_t requirement; /* of the block that is being read */
} TimingTables;

/* The index of a name, or CGEN_NOT_FOUND. */
int32_t find_timing_name(TimingNames names, const char *name);
/* Whether the line is at its end, at punctuation, or at a word of the language. */
bool at_end_of_list(const Line *line);

void read_class(TimingTables *tables, Line *line);
void read_register_range(TimingTables *tables, Line *line);
/* Reads a step, and returns its index. Steps that are read one after another are adjacent. */
uint16_t take_step(TimingTables *tables, Line *line);

uint32_t take_counter(const TimingTables *tables, Line *line);
/* One or more counters, as bits. */
uint32_t take_counters(const TimingTables *tables, Line *line);
/* A number, a register, `$N` or `attribute=number`. */
CgenOperand take_item_operand(const TimingTables *tables, Line *line);
/* Reads one item, or several with semicolons between, and returns the index of the first. */
uint16_t take_item(const TimingTables *tables, Line *line);
uint16_t take_items(const TimingTables *tables, Line *line, uint16_t *count);

void read_step_list(TimingTables *tables, Line *line);
void read_hazard(TimingTables *tables, Line *line);

#endif
