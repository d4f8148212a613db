/* The allocas of fixed size, and where in them each pointer points. */
#ifndef CGEN_SIMPLIFY_STACK_OBJECTS_H
#define CGEN_SIMPLIFY_STACK_OBJECTS_H

#include "03-ir/graph.h"

/* The most pieces among which an access with a run-time index may choose. */
enum { INDEXED_PIECE_LIMIT = 32, WORD_BYTES = 4 };

typedef struct StackObject {
    uint32_t size;
    uint32_t alignment;
    bool stays;      /* in memory: its address escapes, or an access is not a plain one */
    bool is_indexed; /* at an offset that is not constant */
    uint32_t grain;  /* the union of the bits of its accesses' offsets, sizes and strides */
    struct Byte *bytes;
} StackObject;

typedef struct Place {
    StackObject *object; /* NULL if the value is no pointer into one */
    int64_t offset;
    bool is_indexed; /* a run-time offset comes on top */
    Value index;     /* that offset as an i32, once it has been built */
} Place;

typedef struct StackObjects {
    StackObject *all;
    uint32_t count;
    Place *places; /* by Value, for those that there were */
    uint32_t value_count;
    Ids accesses; /* the loads and stores of the objects, in the graph's order */
} StackObjects;

/* Also turns copies, fills and accesses of aggregates into simple loads and stores, wherever that
 * lets an object leave memory. */
StackObjects find_stack_objects(Function *function, const Graph *graph);

static inline Type accessed_type(const Function *function, const Node *access) {
    return access->operation == CGEN_OP_LOAD ? access->type
                                             : type_of(function, access->operands[1]);
}

/* The power of two of which an indexed access's offset is a multiple. */
static inline uint32_t access_stride(const StackObject *object, const Node *access) {
    uint64_t alignment = UINT64_C(1) << access->detail.access.alignment_log2;
    return alignment < object->alignment ? (uint32_t)alignment : object->alignment;
}

#endif
