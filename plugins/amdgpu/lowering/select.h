/* Selection of the intrinsics that take more than a pattern. */
#ifndef AMDGPU_LOWERING_SELECT_H
#define AMDGPU_LOWERING_SELECT_H

#include "selection/hooks.h"

/* Returns false for a value that is not its subject. */
bool select_intrinsic(CgenContext *context, CgenValue value);

/* The rest is shared within this folder. */

typedef struct OperandList {
    CgenOperand items[20];
    uint32_t count;
} OperandList;

static inline void add_operand(OperandList *list, CgenOperand operand) {
    list->items[list->count++] = operand;
}

/* Leaves out an attribute that is 0. */
void add_attribute(CgenContext *context, OperandList *list, const char *name, uint64_t value);
typedef enum PolicyUse { POLICY_OF_LOAD, POLICY_OF_STORE, POLICY_OF_RETURNING_ATOMIC } PolicyUse;
/* From the `aux` operand of a buffer or image intrinsic. */
void add_cache_policy(CgenContext *context, OperandList *list, uint64_t policy, PolicyUse use);
/* Emits an access whose first operand is its result. If the value is smaller than that, as of a
 * compare-and-swap, it lies in the first words. */
void emit_access(CgenContext *context, CgenValue value, uint32_t operation, OperandList *list);
CgenOperand in_vector(CgenContext *context, CgenValue value);
CgenOperand joined(CgenContext *context, CgenOperand low, CgenOperand high);

void emit_after_m0(CgenContext *context, CgenValue m0, uint32_t operation, OperandList *list);

void select_load_to_lds(CgenContext *context, CgenValue value, const CgenNode *node);
void select_wave_synchronisation(CgenContext *context, const CgenNode *node, const char *name);
void select_ordered_count(CgenContext *context, CgenValue value, const CgenNode *node);
void select_buffer_load_to_lds(CgenContext *context, CgenValue value, const CgenNode *node);
void select_buffer_access(CgenContext *context, CgenValue value, const CgenNode *node);
void select_scaled_product(CgenContext *context, CgenValue value, const CgenNode *node);
void select_image_access(CgenContext *context, CgenValue value, const CgenNode *node);

#endif
