/* The kernel descriptor, as the fields that `.amdhsa_kernel` names. The compiler and the assembler
 * both fill these in, and one function turns them into bytes. */
#ifndef AMDGPU_PROGRAM_DESCRIPTOR_H
#define AMDGPU_PROGRAM_DESCRIPTOR_H

#include "../family.h"

/* In the order in which they are printed. */
typedef enum Field {
    FIELD_GROUP_SEGMENT_SIZE,
    FIELD_PRIVATE_SEGMENT_SIZE,
    FIELD_KERNARG_SIZE,
    FIELD_USER_SGPR_COUNT,
    FIELD_PRIVATE_SEGMENT_BUFFER,
    FIELD_DISPATCH_POINTER,
    FIELD_QUEUE_POINTER,
    FIELD_KERNARG_POINTER,
    FIELD_DISPATCH_ID,
    FIELD_FLAT_SCRATCH_INIT,
    FIELD_PRELOAD_LENGTH,
    FIELD_PRELOAD_OFFSET,
    FIELD_PRIVATE_SIZE_INPUT,
    FIELD_WAVE32,
    FIELD_DYNAMIC_STACK,
    FIELD_WAVE_OFFSET,
    FIELD_PRIVATE_SEGMENT,
    FIELD_GROUP_X,
    FIELD_GROUP_Y,
    FIELD_GROUP_Z,
    FIELD_GROUP_INFO,
    FIELD_ITEM_IDS,
    FIELD_NEXT_FREE_VGPR,
    FIELD_NEXT_FREE_SGPR,
    FIELD_ACCUMULATOR_OFFSET,
    FIELD_NAMED_BARRIERS,
    FIELD_RESERVE_VCC,
    FIELD_RESERVE_FLAT_SCRATCH,
    FIELD_RESERVE_XNACK_MASK,
    FIELD_ROUND_32,
    FIELD_ROUND_16_64,
    FIELD_DENORMALS_32,
    FIELD_DENORMALS_16_64,
    FIELD_DX10_CLAMP,
    FIELD_IEEE_MODE,
    FIELD_FP16_OVERFLOW,
    FIELD_GROUP_SPLIT,
    FIELD_WGP_MODE,
    FIELD_MEMORY_ORDERED,
    FIELD_FORWARD_PROGRESS,
    FIELD_SHARED_VGPRS,
    FIELD_PREFETCH_SIZE,
    FIELD_ROUND_ROBIN,
    FIELD_FIRST_EXCEPTION,
    FIELD_COUNT = FIELD_FIRST_EXCEPTION + 7,
} Field;

typedef struct Descriptor {
    uint32_t fields[FIELD_COUNT];
} Descriptor;

/* What a `.amdhsa_kernel` without any field means. */
Descriptor default_descriptor(CgenContext *context);
/* Without the `.amdhsa_` that all start with. */
const char *field_name(Field field);
bool has_field(CgenContext *context, Field field);
uint32_t largest_field_value(CgenContext *context, Field field);
/* The user registers that the enabled inputs take. */
uint32_t implied_user_sgprs(const Descriptor *descriptor);
/* Those that VCC, flat scratch and XNACK take above the numbered ones; and both kinds together. */
uint32_t reserved_sgprs(CgenContext *context, const Descriptor *descriptor);
uint32_t total_sgprs(CgenContext *context, const Descriptor *descriptor);
uint32_t total_vgprs(CgenContext *context, uint32_t vgprs, uint32_t agprs);
/* Whether the code may run with XNACK or with SRAMECC on. */
bool may_be_on(CgenContext *context, const char *feature, const char *support);

/* Adds the descriptor, and its symbol, at the end of the current section. */
void write_descriptor(CgenContext *context, CgenSymbol kernel, CgenLocation location,
                      const Descriptor *descriptor);
void print_descriptor(CgenContext *context, CgenSymbol kernel, const Descriptor *descriptor);

enum { DESCRIPTOR_BYTES = 64, ACCUMULATOR_GRANULE = 4 };

#endif
