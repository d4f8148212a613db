/* A seed gives a kernel whose result the IR fixes, with its data and the way to compile it. */
#ifndef RANDOM_PROGRAM_H
#define RANDOM_PROGRAM_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The input is four tables, which no kernel writes. Its floats are never signalling NaNs. */
enum { TABLE_INTEGERS, TABLE_HALVES, TABLE_FLOATS, TABLE_DOUBLES, TABLE_COUNT };
enum { TABLE_BYTES = 4096, INPUT_BYTES = TABLE_COUNT * TABLE_BYTES };

/* The output is a slice that all lanes share, and then one for each lane. A lane's slice has memory
 * to work in and a section of results for each table's type, so a comparison knows the NaNs. */
enum { MOST_LANES = 128, WORK_BYTES = 256, SECTION_BYTES = 512 };
enum { SLICE_BYTES = WORK_BYTES + TABLE_COUNT * SECTION_BYTES };
enum { OUTPUT_BYTES = (1 + MOST_LANES) * SLICE_BYTES };

#define TRAITS(X)                             \
    X(DIVERGENT_BRANCH, "divergent branches") \
    X(UNIFORM_BRANCH, "uniform branches")     \
    X(LOOP, "counted loops")                  \
    X(STRIDE, "strided addresses")            \
    X(GRAPH, "unstructured control flow")     \
    X(IRREDUCIBLE, "irreducible cycles")      \
    X(EXIT, "early exits")                    \
    X(ODD_WIDTH, "odd widths or i128")        \
    X(SHORT, "8-bit or 16-bit arithmetic")    \
    X(REAL, "floats")                         \
    X(VECTOR, "vectors")                      \
    X(POINTER, "pointers in phis or selects") \
    X(LDS, "LDS")                             \
    X(BARRIER, "barriers")                    \
    X(STACK, "stack objects")                 \
    X(ATOMIC, "atomics")                      \
    X(LANES, "lane operations")               \
    X(CALL, "calls")                          \
    X(PRESSURE, "crowds of live values")      \
    X(BUDGET, "a small register budget")

#define TRAIT_NAME(name, text) TRAIT_##name,
typedef enum Trait { TRAITS(TRAIT_NAME) TRAIT_COUNT } Trait;

typedef struct Chip {
    const char *processor;
    const char *features;
    int generation;
    int wave_size;
} Chip;

/* What the kernel takes after its input and output. */
typedef struct Scalars {
    uint32_t first, second;
    uint64_t wide;
    uint16_t narrow;
} Scalars;

typedef struct Program {
    uint64_t seed;
    const Chip *chip;
    int level;
    int lanes; /* of its one workgroup */
    Scalars scalars;
    char kernel[32]; /* all its names end in the seed, so that programs can share a module */
    GString *text;
    int instructions;
    uint32_t traits; /* a bit for each that it has */
} Program;

/* `scale` multiplies the usual size. The caller frees the text. */
Program generate_program(uint64_t seed, int scale);
void generate_input(uint64_t seed, uint8_t input[INPUT_BYTES]);

static inline bool has_trait(const Program *program, Trait trait) {
    return program->traits >> trait & 1;
}

#endif
