/* What the files of the family share: its state, the register and address-space numbers that all
 * generations have in common, and names from the description. */
#ifndef AMDGPU_FAMILY_H
#define AMDGPU_FAMILY_H

#include <cgen/ir.h>
#include <cgen/machine.h>

#include "registers.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef enum AddressSpace {
    SPACE_FLAT = 0,
    SPACE_GLOBAL = 1,
    SPACE_REGION = 2,
    SPACE_LOCAL = 3,
    SPACE_CONSTANT = 4,
    SPACE_PRIVATE = 5,
    SPACE_CONSTANT_32 = 6,
    SPACE_BUFFER_POINTER = 7,
    SPACE_BUFFER_RESOURCE = 8,
} AddressSpace;

typedef struct CachedName {
    const char *name;
    int32_t id;
    CgenNameKind kind;
} CachedName;

enum { NAME_CACHE_SIZE = 512 };

/* One compilation's state. Each part belongs to the folder of its name, which allocates it. */
typedef struct Family {
    CachedName names[NAME_CACHE_SIZE];
    uint32_t wave_size;
    struct LoweringState *lowering;
    struct ProgramState *program;
    const struct FormTable *forms; /* the allocation folder's */
    struct TimingState *timing;
} Family;

static inline Family *family_of(const CgenContext *context) {
    return context->family_state;
}

/* Likewise, of the function that is being compiled. */
typedef struct FunctionState {
    struct Current *program;
    struct AllocationState *allocation;
} FunctionState;

static inline FunctionState *function_state(CgenContext *context) {
    if (!context->function_state)
        context->function_state =
            context->host->allocate(context, CGEN_LIFETIME_FUNCTION, sizeof(FunctionState));
    return context->function_state;
}

static inline CachedName *cached_name(const CgenContext *context, const char *name,
                                      uint32_t probe) {
    return &family_of(context)->names[((uintptr_t)name / 2 + probe) % NAME_CACHE_SIZE];
}

int32_t find_name_slowly(CgenContext *context, CgenNameKind kind, const char *name);

/* The host's `find`, remembered by the address of `name`, which must be a string literal. */
static inline int32_t find_name(CgenContext *context, CgenNameKind kind, const char *name) {
    const CachedName *entry = cached_name(context, name, 0);
    return entry->name == name && entry->kind == kind ? entry->id
                                                      : find_name_slowly(context, kind, name);
}

static inline bool has_feature(CgenContext *context, const char *name) {
    return find_name(context, CGEN_NAME_FEATURE, name) != CGEN_NOT_FOUND;
}

static inline bool has_operation(CgenContext *context, const char *name) {
    return find_name(context, CGEN_NAME_OPERATION, name) != CGEN_NOT_FOUND;
}

/* As find_name, for what the processor must have: it is an error if it does not. */
uint32_t required_name(CgenContext *context, CgenNameKind kind, const char *name);

/* Lasts as long as the module. */
const char *join_texts(CgenContext *context, const char *first, const char *second);

static inline int64_t parameter(CgenContext *context, const char *name) {
    return context->host->parameter(context,
                                    (int32_t)required_name(context, CGEN_NAME_PARAMETER, name));
}

/* The size of a lane mask in registers. */
static inline uint32_t mask_size(const CgenContext *context) {
    return family_of(context)->wave_size / 32;
}

#define FAIL(context, ...) ((context)->host->fail(context, __VA_ARGS__), __builtin_unreachable())

#endif
