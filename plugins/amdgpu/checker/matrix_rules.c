/* CDNA's matrix and dot products. Four numbers of wait states are for 2, 4, 8 and 16 passes; the
 * products of doubles count as 4 passes (4x4x4) and 8 (16x16x4). Where the copy of a manual's
 * table lacks a number, it is LLVM's. */
#include "rules.h"

#define CDNA1 "mai-insts !products-share-vgprs"
#define CDNA2 "products-share-vgprs !forwards-late"
#define CDNA3 "forwards-late !products-end-later"
#define CDNA4 "products-end-later"
#define FROM_CDNA2 "products-share-vgprs"
#define FROM_CDNA3 "forwards-late"
#define BEFORE_CDNA4 "products-share-vgprs !products-end-later"

#define MEMORY (VMEM | DS | EXPORT)

/* A product can take the whole result of one like it as its sum, straight from the pipeline. */
static bool is_chained(Encounter encounter) {
    return same_range(encounter.access->range, encounter.pending->range) &&
           encounter.first->passes == encounter.second->passes;
}

static bool is_not_chained(Encounter encounter) {
    return !is_chained(encounter);
}

static bool is_shortest_chain(Encounter encounter) {
    return is_chained(encounter) &&
           encounter.first->passes == (encounter.first->classes & DGEMM ? PASSES_4 : PASSES_2);
}

static bool is_not_forwarded(Encounter encounter) {
    return encounter.first->operation != encounter.second->operation ||
           (encounter.access->uses & READS_FACTOR);
}

#define SUM_TEXT "a product's sum overlaps another's result"
#define CHAIN_TEXT "a short product's sum is the result of the one before"
#define FACTOR_TEXT "a product's factor is another's result"
#define RESULT_TEXT "a product's result is not ready"
#define OVERWRITE_TEXT "a product's sum is overwritten before it has been read"

// clang-format off
#define USES_RESULT {VALU | MEMORY, READS | WRITES, VECTOR, MFMA}

const Rule matrix_rules[] = {
    {CDNA1, "the matrix unit reads what a VALU wrote", "CDNA 1 7.2",
     {VALU, WRITES, VGPR}, {MFMA | ACC_WRITE, READS, VGPR}, .states = {2}},
    {CDNA1, "the matrix unit runs after a VALU's write to EXEC", "CDNA 1 7.2",
     {VALU, WRITES, EXEC}, {.any = MFMA | ACC_WRITE}, .states = {4}},
    {CDNA1, SUM_TEXT, "CDNA 1 7.2",
     {MFMA, WRITES, AGPR}, {MFMA, READS_SUM, AGPR}, .states = {2}, .applies = is_not_chained},
    {CDNA1, FACTOR_TEXT, "CDNA 1 7.2",
     {MFMA, WRITES, AGPR}, {MFMA, READS_FACTOR, AGPR}, .states = {4}},
    {CDNA1, RESULT_TEXT, "CDNA 1 7.2",
     {MFMA, WRITES, AGPR}, {ACC_READ, READS, AGPR}, .states = {4, 0, 10, 18}},
    {CDNA1, RESULT_TEXT, "CDNA 1 7.2",
     {MFMA, WRITES, AGPR}, {ACC_WRITE, WRITES, AGPR}, .states = {1, 0, 7, 15}},
    {CDNA1, OVERWRITE_TEXT, "CDNA 1 7.2",
     {MFMA, READS_SUM, AGPR}, {ACC_WRITE, WRITES, AGPR}, .states = {0, 0, 5, 13}},
    {CDNA1, "an accumulator is read that was just written", "CDNA 1 7.2",
     {ACC_WRITE, WRITES, AGPR}, {MFMA, READS_SUM, AGPR}, .states = {1}},
    {CDNA1, "an accumulator is read that was just written", "CDNA 1 7.2",
     {ACC_WRITE, WRITES, AGPR}, {MFMA, READS_FACTOR, AGPR}, .states = {3}},
    {CDNA1, "an accumulator is read that was just written", "CDNA 1 7.2",
     {ACC_WRITE, WRITES, AGPR}, {ACC_READ, READS, AGPR}, .states = {3}},
    {CDNA1, "memory reads what came from an accumulator", "LLVM's checkMAILdStHazards",
     {ACC_READ, WRITES, VGPR}, {VMEM | DS, READS, VGPR}, .states = {2}},

    {FROM_CDNA2, "a product reads what a VALU wrote", "CDNA 3 7.5",
     {VALU, WRITES, VECTOR, MFMA}, {MFMA, READS, VECTOR}, .states = {2}},
    {FROM_CDNA2, "a product runs after a VALU's write to EXEC", "CDNA 3 7.5",
     {VALU, WRITES, EXEC}, {.any = MFMA}, .states = {4}},
    {FROM_CDNA2, "a dot product's result is forwarded only to the sum of its like", "CDNA 3 7.5",
     {DOT, WRITES, VGPR}, {VALU | MEMORY, READS | WRITES, VGPR}, .states = {3},
     .applies = is_not_forwarded},

    {CDNA2, SUM_TEXT, "CDNA 2 7.2",
     {XDL, WRITES, VECTOR}, {XDL, READS_SUM, VECTOR}, .states = {2, 0, 8, 16},
     .applies = is_not_chained},
    {CDNA2, SUM_TEXT, "CDNA 2 7.2",
     {XDL, WRITES, VECTOR}, {DGEMM, READS_SUM, VECTOR}, .states = {3, 0, 9, 17}},
    {CDNA3, SUM_TEXT, "CDNA 3 7.5",
     {XDL, WRITES, VECTOR}, {MFMA, READS_SUM, VECTOR}, .states = {3, 5, 9, 17},
     .applies = is_not_chained},
    {CDNA4, SUM_TEXT, "CDNA 4 7.6",
     {XDL, WRITES, VECTOR}, {XDL, READS_SUM, VECTOR}, .states = {4, 6, 10, 18},
     .applies = is_not_chained},
    {CDNA4, SUM_TEXT, "CDNA 4 7.6",
     {XDL, WRITES, VECTOR}, {SGEMM | DGEMM, READS_SUM, VECTOR}, .states = {3, 6, 10, 18},
     .applies = is_not_chained},
    {FROM_CDNA3, CHAIN_TEXT, "CDNA 3 7.5",
     {XDL | SGEMM, WRITES, VECTOR}, {MFMA, READS_SUM, VECTOR}, .states = {2},
     .applies = is_shortest_chain},
    {BEFORE_CDNA4, FACTOR_TEXT, "CDNA 3 7.5",
     {XDL, WRITES, VECTOR}, {MFMA, READS_FACTOR, VECTOR}, .states = {5, 7, 11, 19}},
    {CDNA4, FACTOR_TEXT, "CDNA 4 7.6",
     {XDL, WRITES, VECTOR}, {MFMA, READS_FACTOR, VECTOR}, .states = {5, 8, 12, 20}},
    {BEFORE_CDNA4, RESULT_TEXT, "CDNA 3 7.5",
     {XDL, WRITES, VECTOR}, USES_RESULT, .states = {5, 7, 11, 19}},
    {CDNA4, RESULT_TEXT, "CDNA 4 7.6",
     {XDL, WRITES, VECTOR}, USES_RESULT, .states = {5, 8, 12, 20}},
    {FROM_CDNA2, OVERWRITE_TEXT, "CDNA 3 7.5",
     {XDL, READS_SUM, VECTOR}, {VALU | MEMORY, WRITES, VECTOR, MFMA}, .states = {1, 3, 7, 15}},

    {CDNA3, SUM_TEXT, "CDNA 3 7.5",
     {SGEMM, WRITES, VECTOR}, {MFMA, READS_SUM, VECTOR}, .states = {2, 4, 8, 16},
     .applies = is_not_chained},
    {CDNA4, SUM_TEXT, "CDNA 4 7.6",
     {SGEMM, WRITES, VECTOR}, {SGEMM | DGEMM, READS_SUM, VECTOR}, .states = {2, 4, 8, 16},
     .applies = is_not_chained},
    {FROM_CDNA3, FACTOR_TEXT, "CDNA 3 7.5",
     {SGEMM, WRITES, VECTOR}, {MFMA, READS_FACTOR, VECTOR}, .states = {4, 6, 10, 18}},
    {FROM_CDNA3, RESULT_TEXT, "CDNA 3 7.5",
     {SGEMM, WRITES, VECTOR}, USES_RESULT, .states = {4, 6, 10, 18}},

    {FROM_CDNA2, CHAIN_TEXT, "CDNA 2 7.2",
     {DGEMM, WRITES, VECTOR}, {DGEMM, READS_SUM, VECTOR}, .states = {4},
     .applies = is_shortest_chain},
    {BEFORE_CDNA4, SUM_TEXT, "CDNA 3 7.5",
     {DGEMM, WRITES, VECTOR}, {SGEMM | DGEMM, READS_SUM, VECTOR}, .states = {0, 4, 9},
     .applies = is_not_chained},
    {CDNA4, SUM_TEXT, "CDNA 4 7.6",
     {DGEMM, WRITES, VECTOR}, {SGEMM | DGEMM, READS_SUM, VECTOR}, .states = {0, 4, 17},
     .applies = is_not_chained},
    {BEFORE_CDNA4, FACTOR_TEXT, "CDNA 2 7.2",
     {DGEMM, WRITES, VECTOR}, {MFMA, READS_FACTOR, VECTOR}, .states = {0, 6, 11}},
    {CDNA4, FACTOR_TEXT, "CDNA 4 7.6",
     {DGEMM, WRITES, VECTOR}, {MFMA, READS_FACTOR, VECTOR}, .states = {0, 6, 19}},
    {FROM_CDNA2, RESULT_TEXT, "CDNA 2 7.2",
     {DGEMM, WRITES, VECTOR}, USES_RESULT, .states = {0, 6, 11}},
    {CDNA4, RESULT_TEXT, "CDNA 4 7.6",
     {DGEMM, WRITES, VECTOR}, {VALU, READS | WRITES, VECTOR, MFMA}, .states = {0, 6, 19}},
    {FROM_CDNA2, RESULT_TEXT, "CDNA 3 7.5",
     {DGEMM, WRITES, VECTOR}, {MEMORY, READS, VECTOR}, .states = {0, 9, 18}},
    {FROM_CDNA2, "an FMA of doubles follows a product of doubles", "LLVM's checkMAIVALUHazards",
     {.any = DGEMM}, {.any = FMA_F64}, .states = {2}},
    {CDNA2, .first = {VALU, WRITES, VECTOR, MFMA}, .states = {2}, .sets = FRESH_VALU_RESULT},
    {CDNA2, "a product of doubles hides a VALU's result from memory", "LLVM's checkMAIVALUHazards",
     {.any = DGEMM}, {VMEM | DS, READS, VECTOR}, .states = {2},
     .follows = FRESH_VALU_RESULT, .link = CONTINUES},
    {0},
};
// clang-format on
