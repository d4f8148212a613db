/* A selection pattern while it is being compiled. */
#ifndef CGEN_DESCRIPTION_PATTERN_H
#define CGEN_DESCRIPTION_PATTERN_H

#include "description/description.h"

#include "01-target/image_patterns.h"
#include <cgen/ir.h>

typedef struct PatternTree {
    CgenPatternNode nodes[CGEN_MAX_PATTERN_NODES];
    const char *names[CGEN_MAX_PATTERN_NODES]; /* NULL where a node has none */
    uint32_t count;
    uint32_t commuting; /* bit N: node N may have its first two operands swapped */
    uint32_t tests;     /* how much it asks of the IR */
} PatternTree;

void read_pattern_tree(Line *line, PatternTree *tree);
/* The first node of this name, or CGEN_NOT_FOUND. */
int32_t pattern_node_named(const PatternTree *tree, const char *name);
/* Whether some IR matches both. */
bool pattern_trees_overlap(const PatternTree *first, const PatternTree *second);

/* Reads the instructions on the rest of the line and below it into the image, and adds what they
 * require to the pattern. Returns false if the description lacks one of them. */
bool read_pattern_instructions(Line *line, const PatternTree *tree, CgenPattern *pattern);

/* The kind under which hooks are declared. */
enum { NAME_PATTERN_HOOK = 40 };

#endif
