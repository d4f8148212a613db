/* A target: a description, one of its processors, and the features that are on.
 *
 * It is a plain value that owns nothing, and is constant once its features are set. */
#ifndef CGEN_TARGET_TARGET_H
#define CGEN_TARGET_TARGET_H

#include "01-target/image.h"
#include <cgen/instruction.h>

/* Of one instruction, with its attributes. */
enum { MAX_OPERANDS = 32 };

typedef struct Target {
    const CgenImage *image;
    const struct CgenSyntaxHooks *syntax; /* the family's, or NULL */
    const CgenProcessor *processor;       /* under its canonical name */
    CgenFeatureSet features;
    CgenFeatureSet chosen; /* those that an option turned on or off */

    /* Worked out from the above. */
    uint32_t lanes;     /* the parameter `lanes`, or 1 */
    uint32_t mask_size; /* the registers in a lane mask */
    uint32_t
        register_words; /* of 32 bits in a register: 2 if the parameter `register_bits` is 64 */
    uint32_t bank_count;
    uint32_t scalar_bank, vector_bank, mask_bank;
    uint8_t alignments[CGEN_MAX_GROUPS][CGEN_MAX_TUPLE + 1];
    bool holds[CGEN_MAX_REQUIREMENTS]; /* by requirement */

    const CgenBank *banks;
    const CgenRegister *registers;
    const CgenOperation *operations;
    const CgenOperandInfo *operands;
    const CgenForm *forms;
    const CgenLayout *layouts;
    const CgenSlot *slots;
    const CgenPiece *pieces;
} Target;

/* NULL if these bytes are an image that this host can use, else what is wrong with them. */
const char *image_problem(const void *bytes, uint64_t size);
uint32_t image_processor_count(const CgenImage *image);
const char *image_processor_name(const CgenImage *image, uint32_t index);
/* The processor's index, or CGEN_NOT_FOUND. Index 0 is the default. */
int32_t image_find_processor(const CgenImage *image, const char *name);

void target_init(Target *target, const CgenImage *image, uint32_t processor,
                 const struct CgenSyntaxHooks *syntax);

typedef enum FeatureChange { FEATURE_CHANGED, FEATURE_UNKNOWN, FEATURE_FIXED } FeatureChange;

/* Turns on a feature and what it implies, or turns off it and what implies it. */
FeatureChange target_set_feature(Target *target, const char *name, size_t length, bool on);

/* As the host's `find` in plugin.h. For a register, the result is its number. */
int32_t target_find(const Target *target, CgenNameKind kind, const char *name);
int64_t target_parameter(const Target *target, uint32_t id);
/* A feature for lack (or, if `*is_unwanted`, presence) of which a requirement fails, or NULL. */
const char *target_missing_feature(const Target *target, uint32_t requirement, bool *is_unwanted);

#define TARGET_RECORDS(target, Type, section) CGEN_RECORDS((target)->image, Type, section)

static inline uint32_t target_count(const Target *target, CgenSectionId section) {
    return target->image->sections[section].count;
}

static inline const char *target_text(const Target *target, uint32_t offset) {
    return cgen_image_text(target->image, offset);
}

static inline const char *target_processor_name(const Target *target) {
    return target_text(target, target->processor->name);
}

static inline bool feature_set_has(const CgenFeatureSet *set, uint32_t feature) {
    return set->words[feature / 64] >> feature % 64 & 1;
}

static inline const CgenIntrinsic *target_intrinsic(const Target *target, uint32_t number) {
    return &TARGET_RECORDS(target, CgenIntrinsic, CGEN_SECTION_INTRINSICS)[number];
}

static inline bool bank_is_per_lane(const Target *target, uint32_t bank) {
    return target->banks[bank].roles & CGEN_BANK_PER_LANE;
}

/* What the number of the first register of a tuple, less the bank's first, is a multiple of. */
static inline uint32_t bank_alignment(const Target *target, uint32_t bank, uint32_t size) {
    return target->alignments[bank][size < CGEN_MAX_TUPLE ? size : CGEN_MAX_TUPLE];
}

static inline bool register_is_available(const Target *target, uint32_t number) {
    return number < target_count(target, CGEN_SECTION_REGISTERS) &&
           (target->registers[number].flags & CGEN_REGISTER_EXISTS) &&
           target->holds[target->registers[number].requirement];
}

/* The register's bank, or CGEN_NOT_FOUND if the allocator does not hand it out. */
static inline int32_t register_bank(const Target *target, uint32_t number) {
    uint32_t group = target->registers[number].group;
    return group < target->bank_count ? (int32_t)group : CGEN_NOT_FOUND;
}

/* None of the following takes a pseudo-operation. */

static inline const CgenOperation *target_operation(const Target *target, uint32_t operation) {
    return &target->operations[operation];
}

static inline const char *operation_name(const Target *target, uint32_t operation) {
    return target_text(target, target->operations[operation].name);
}

static inline bool operation_is_available(const Target *target, uint32_t operation) {
    const CgenOperation *record = &target->operations[operation];
    for (uint32_t i = 0; i < record->form_count; i++)
        if (target->holds[target->forms[record->first_form + i].requirement])
            return true;
    return false;
}

static inline bool operation_has_trait(const Target *target, uint32_t operation, uint32_t trait) {
    return cgen_has_trait(&target->operations[operation].traits, trait);
}

/* Its `operand_count` positional operands, results first. */
static inline const CgenOperandInfo *operation_operands(const Target *target, uint32_t operation) {
    return &target->operands[target->operations[operation].first_operand];
}

/* Its `implicit_count` registers that are read or written without being operands. */
static inline const CgenImplicit *operation_implicits(const Target *target, uint32_t operation) {
    return TARGET_RECORDS(target, CgenImplicit, CGEN_SECTION_IMPLICITS) +
           target->operations[operation].first_implicit;
}

/* The registers in an operand's or an implicit's `size`; 0 if it is variable. */
static inline uint32_t target_size(const Target *target, uint32_t size) {
    if (size < CGEN_SIZE_SPREAD)
        return size;
    if (size < CGEN_SIZE_MASK)
        return (size - CGEN_SIZE_SPREAD + target->mask_size - 1) / target->mask_size;
    return size == CGEN_SIZE_MASK ? target->mask_size : 0;
}

static inline const CgenLayout *form_layout(const Target *target, uint32_t form) {
    return &target->layouts[target->forms[form].layout];
}

#endif
