/* Accesses through a buffer resource. The many intrinsics, and the loads, stores and atomics on
 * buffer pointers, are brought to one form, which already names its operation. */
#include "lowering/lowering.h"
#include "lowering/select.h"

#include <stdarg.h>
#include <stdio.h>

/* The operands of amdgpu.buffer.load, .store and .update. */
enum { RESOURCE, SCALAR_OFFSET, OFFSET, INDEX, CONTROL, POLICY, DATA, EXPECTED };

#define POLICY_VOLATILE UINT32_C(0x80000000)

/* What CONTROL holds. */
typedef union Control {
    uint64_t bits;
    struct {
        uint16_t operation; /* 0 if the processor has only the one that gives nothing back */
        uint16_t silent;    /* of an atomic, that one; else 0 */
        uint8_t format;
        bool is_indexed, is_typed;
    };
} Control;

typedef struct BufferAccess {
    CgenValue operands[EXPECTED + 1];
    uint32_t count;
    Control control;
    CgenType type; /* of the result */
    bool is_volatile;
} BufferAccess;

uint16_t operation_named(CgenContext *context, const char *format, ...) {
    char name[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    int32_t operation = context->host->find(context, CGEN_NAME_OPERATION, name);
    if (operation == CGEN_NOT_FOUND)
        FAIL(context, ir_place(context), "this needs '%s', which %s lacks", name,
             context->host->processor(context));
    return (uint16_t)operation;
}

static CgenValue build_access(CgenContext *context, BufferAccess *access) {
    const char *name = access->control.silent || access->is_volatile ? "amdgpu.buffer.update"
                       : access->type == CGEN_VOID                   ? "amdgpu.buffer.store"
                                                                     : "amdgpu.buffer.load";
    access->operands[CONTROL] = ir_constant(context, CGEN_I64, access->control.bits);
    return IR_BUILD(context, intrinsic_operator(context, name), access->type,
                    .operands = access->operands, .operand_count = access->count,
                    .flags = access->is_volatile ? CGEN_FLAG_VOLATILE : 0,
                    .detail.access.space = SPACE_BUFFER_POINTER);
}

static uint16_t plain_operation(CgenContext *context, bool is_store, uint32_t bits) {
    return operation_named(context, "buffer_%s_%c%u", is_store ? "store" : "load",
                           is_store || bits >= 32 ? 'b' : 'u', bits);
}

/* By CgenAtomic: the name in an intrinsic, and the operation's up to its size. */
static const char *const atomics[][2] = {
    [CGEN_ATOMIC_XCHG] = {"swap", "swap_b"},
    [CGEN_ATOMIC_ADD] = {"add", "add_u"},
    [CGEN_ATOMIC_SUB] = {"sub", "sub_u"},
    [CGEN_ATOMIC_AND] = {"and", "and_b"},
    [CGEN_ATOMIC_NAND] = {"cmpswap", "cmpswap_b"}, /* which has no other place */
    [CGEN_ATOMIC_OR] = {"or", "or_b"},
    [CGEN_ATOMIC_XOR] = {"xor", "xor_b"},
    [CGEN_ATOMIC_MAX] = {"smax", "max_i"},
    [CGEN_ATOMIC_MIN] = {"smin", "min_i"},
    [CGEN_ATOMIC_UMAX] = {"umax", "max_u"},
    [CGEN_ATOMIC_UMIN] = {"umin", "min_u"},
    [CGEN_ATOMIC_FADD] = {"fadd", "add_f"},
    [CGEN_ATOMIC_FMAX] = {"fmax", "max_num_f"},
    [CGEN_ATOMIC_FMIN] = {"fmin", "min_num_f"},
    [CGEN_ATOMIC_UINC_WRAP] = {"inc", "inc_u"},
    [CGEN_ATOMIC_UDEC_WRAP] = {"dec", "dec_u"},
    [CGEN_ATOMIC_USUB_COND] = {"cond.sub.u32", "cond_sub_u"},
    [CGEN_ATOMIC_USUB_SAT] = {"sub.clamp.u32", "sub_clamp_u"},
};

static void choose_atomic(CgenContext *context, BufferAccess *access, uint32_t atomic,
                          CgenType type) {
    char name[48];
    if (atomic == CGEN_ATOMIC_FADD && type != CGEN_F32 && type != CGEN_F64)
        snprintf(name, sizeof name, "buffer_atomic_pk_add_%s", type == V2F16 ? "f16" : "bf16");
    else
        snprintf(name, sizeof name, "buffer_atomic_%s%u", atomics[atomic][1], bits_in(type));
    access->control.silent = operation_named(context, "%s", name);
    int32_t returning = context->host->find(context, CGEN_NAME_OPERATION, strcat(name, "_rtn"));
    access->control.operation = returning == CGEN_NOT_FOUND ? 0 : (uint16_t)returning;
}

/* Some processors give each 16-bit component a word of its own. */
CgenType component_layout(CgenContext *context, CgenType type) {
    if (CGEN_WIDTH_OF(type) != 16 || !has_feature(context, "unpacked-d16-vmem"))
        return type;
    return CGEN_VECTOR(CGEN_I32, CGEN_LENGTH_OF(type));
}

CgenValue to_component_layout(CgenContext *context, CgenValue value) {
    CgenType type = ir_type(context, value);
    if (component_layout(context, type) == type)
        return value;
    return resize(context, component_layout(context, type),
                  ir_bitcast(context, CGEN_VECTOR(CGEN_I16, CGEN_LENGTH_OF(type)), value));
}

CgenValue from_component_layout(CgenContext *context, CgenType type, CgenValue value) {
    if (component_layout(context, type) == type)
        return value;
    return ir_bitcast(context, type,
                      resize(context, CGEN_VECTOR(CGEN_I16, CGEN_LENGTH_OF(type)), value));
}

static CgenValue access_components(CgenContext *context, BufferAccess *access, CgenType type) {
    bool is_store = access->type == CGEN_VOID;
    int length = CGEN_LENGTH_OF(type) ? (int)CGEN_LENGTH_OF(type) : 1;
    access->control.operation = operation_named(
        context, "%sbuffer_%s_%sformat_%.*s", access->control.is_typed ? "t" : "",
        is_store ? "store" : "load", CGEN_WIDTH_OF(type) == 16 ? "d16_" : "", length, "xyzw?");
    if (is_store) {
        access->operands[DATA] = to_component_layout(context, access->operands[DATA]);
        return build_access(context, access);
    }
    access->type = component_layout(context, type);
    return from_component_layout(context, type, build_access(context, access));
}

/* The operands are data, resource, index, offset, scalar offset, format and policy, less those
 * that the name rules out. */
static void read_operands(CgenContext *context, const CgenNode *node, BufferAccess *access,
                          uint32_t next) {
    access->count = DATA + next;
    for (uint32_t index = 0; index < next; index++)
        access->operands[DATA + index] = operand_of(context, node, index);
    access->operands[RESOURCE] = operand_of(context, node, next++);
    access->operands[INDEX] =
        access->control.is_indexed ? operand_of(context, node, next++) : ir_word(context, 0);
    access->operands[OFFSET] = operand_of(context, node, next++);
    access->operands[SCALAR_OFFSET] = operand_of(context, node, next++);
    if (access->control.is_typed)
        access->control.format = (uint8_t)immediate_operand(context, node, next++);
    access->is_volatile |= immediate_operand(context, node, next) & POLICY_VOLATILE;
    access->operands[POLICY] = node->operands[next];
}

/* The address in LDS and the instruction's offset, which moves both addresses, follow the policy.
 */
static CgenValue load_to_lds(CgenContext *context, const CgenNode *node, Control control) {
    const CgenValue *rest = node->operands + 3 + control.is_indexed;
    uint32_t bits = (uint32_t)immediate_operand(context, node, 2) * 8;
    control.operation =
        operation_named(context, "buffer_load_%c%u_lds", bits < 32 ? 'u' : 'b', bits);
    return INTRINSIC(context, CGEN_VOID, "amdgpu.buffer.to.lds", node->operands[0], rest[1],
                     rest[0], rest[-1], ir_constant(context, CGEN_I64, control.bits), rest[3],
                     node->operands[1], rest[2]);
}

CgenValue rewrite_buffer_intrinsic(CgenContext *context, const CgenNode *node) {
    const char *name = intrinsic_name(context, node);
    BufferAccess access = {.type = node->type};
    access.control.is_indexed = !skip_prefix(&name, "raw.") && skip_prefix(&name, "struct.");
    skip_prefix(&name, "ptr.");
    access.is_volatile = skip_prefix(&name, "atomic.");
    access.control.is_typed = skip_prefix(&name, "t");
    skip_prefix(&name, "buffer.");
    if (CGEN_KIND_OF(node->type) == CGEN_KIND_AGGREGATE)
        refuse_intrinsic(context, node, "is not supported with a status result");
    if (strcmp(name, "load.lds") == 0)
        return load_to_lds(context, node, access.control);
    bool is_atomic = skip_prefix(&name, "atomic.");
    bool is_store = node->type == CGEN_VOID;
    read_operands(context, node, &access, strcmp(name, "cmpswap") == 0 ? 2 : is_atomic || is_store);
    CgenType type = is_store ? ir_type(context, node->operands[0]) : node->type;
    if (access.control.is_typed || strstr(name, "format"))
        return access_components(context, &access, type);
    if (!is_atomic)
        access.control.operation = plain_operation(
            context, is_store, bits_in(type) == 48 && !is_store ? 64 : bits_in(type));
    for (uint32_t atomic = 0; is_atomic && atomic < COUNT_OF(atomics); atomic++)
        if (atomics[atomic][0] && strcmp(name, atomics[atomic][0]) == 0)
            choose_atomic(context, &access, atomic, type);
    return build_access(context, &access);
}

static void fence(CgenContext *context, CgenAccess access, CgenOrdering ordering) {
    if (access.ordering == ordering || access.ordering >= CGEN_ORDER_ACQUIRE_RELEASE)
        IR_BUILD(context, CGEN_OP_FENCE, CGEN_VOID,
                 .detail.access = {.ordering = (uint8_t)ordering, .scope = access.scope});
}

/* What is atomic or volatile goes past the caches that other waves do not see. */
static uint32_t policy_for(CgenContext *context, const CgenNode *node) {
    bool is_shared = node->detail.access.ordering || node->flags & CGEN_FLAG_VOLATILE;
    bool is_streamed = node->flags & CGEN_FLAG_NONTEMPORAL;
    if (has_feature(context, "temporal-hints"))
        return (is_shared ? 3 << 3 : 0) | (is_streamed && node->operation <= CGEN_OP_STORE);
    uint32_t bypass = node->operation == CGEN_OP_LOAD ? 1 | 4 | 16 : 16;
    return (is_shared ? bypass : 0) | (is_streamed ? 2 : 0);
}

/* A buffer pointer is an offset, and above it a resource. */
CgenValue lower_buffer_pointer_access(CgenContext *context, const CgenNode *node) {
    CgenAccess memory = node->detail.access;
    CgenValue pointer = node->operands[0];
    BufferAccess access = {.count = DATA + node->operand_count - 1,
                           .type = node->type,
                           .is_volatile = memory.ordering || node->flags & CGEN_FLAG_VOLATILE};
    access.operands[RESOURCE] = ir_part(context, tuple_of(4), pointer, 1);
    access.operands[OFFSET] = ir_part(context, CGEN_I32, pointer, 0);
    access.operands[SCALAR_OFFSET] = access.operands[INDEX] = ir_word(context, 0);
    access.operands[POLICY] = ir_word(context, policy_for(context, node));
    for (uint32_t index = 1; index < node->operand_count; index++)
        access.operands[DATA + index - 1] = node->operands[node->operand_count - index];
    if (node->operation <= CGEN_OP_STORE)
        access.control.operation =
            plain_operation(context, node->operation == CGEN_OP_STORE, memory.bytes * 8U);
    else
        choose_atomic(context, &access,
                      node->operation == CGEN_OP_ATOMIC ? memory.atomic : CGEN_ATOMIC_NAND,
                      node->type);
    fence(context, memory, CGEN_ORDER_RELEASE);
    CgenValue result = build_access(context, &access);
    fence(context, memory, CGEN_ORDER_ACQUIRE);
    return result;
}

/* Takes a constant that fits the instruction out of an offset. What is left may be nothing. */
static CgenValue split_offset(CgenContext *context, CgenValue offset, uint64_t *constant) {
    uint64_t greatest = (uint64_t)parameter(context, "greatest_buffer_offset");
    const CgenNode *node = ir_node(context, offset);
    if (ir_is_constant(context, offset, constant) && *constant <= greatest)
        return 0;
    if (node->operation == CGEN_OP_ADD && ir_is_constant(context, node->operands[1], constant) &&
        *constant <= greatest)
        return node->operands[0];
    *constant = 0;
    return offset;
}

static CgenOperand address_of(CgenContext *context, CgenValue index, CgenValue offset) {
    if (index && offset)
        return joined(context, source_of(context, index), source_of(context, offset));
    return index || offset ? source_of(context, index ? index : offset) : no_operand();
}

static CgenOperand scalar_offset_of(CgenContext *context, CgenValue value) {
    CgenOperand offset = source_of(context, value);
    bool is_zero = offset.kind == CGEN_OPERAND_IMMEDIATE && !offset.value;
    return is_zero && has_feature(context, "restricted-soffset") ? physical(REGISTER_NULL, 1)
                                                                 : offset;
}

static CgenOperand data_of(CgenContext *context, CgenValue value, const CgenNode *node) {
    if (node->operand_count <= DATA)
        return result_of(context, value);
    CgenOperand data = source_of(context, node->operands[DATA]);
    return node->operand_count > EXPECTED
               ? joined(context, data, source_of(context, node->operands[EXPECTED]))
               : data;
}

/* `old` is the data of an atomic that returns a value, which stands among the address's parts. */
static void add_addressing(CgenContext *context, OperandList *list, const CgenNode *node,
                           CgenValue offset, const CgenOperand *old) {
    Control control = {immediate_operand(context, node, CONTROL)};
    add_operand(list, address_of(context, control.is_indexed ? node->operands[INDEX] : 0, offset));
    add_operand(list, source_of(context, node->operands[RESOURCE]));
    add_operand(list, scalar_offset_of(context, node->operands[SCALAR_OFFSET]));
    if (old)
        add_operand(list, *old);
    add_attribute(context, list, "idxen", control.is_indexed);
    add_attribute(context, list, "offen", offset != 0);
    if (control.is_typed)
        add_operand(list, attribute(context, "format", control.format));
    uint64_t policy = immediate_operand(context, node, POLICY);
    add_cache_policy(context, list, control.silent ? policy & ~UINT64_C(1) : policy,
                     old                               ? POLICY_OF_RETURNING_ATOMIC
                     : node->operand_count == DATA + 1 ? POLICY_OF_STORE
                                                       : POLICY_OF_LOAD);
}

void select_buffer_load_to_lds(CgenContext *context, CgenValue value, const CgenNode *node) {
    (void)value;
    OperandList list = {0};
    add_addressing(context, &list, node, node->operands[OFFSET], NULL);
    add_attribute(context, &list, "offset", immediate_operand(context, node, DATA + 1));
    emit_after_m0(context, node->operands[DATA],
                  (Control){immediate_operand(context, node, CONTROL)}.operation, &list);
}

void select_buffer_access(CgenContext *context, CgenValue value, const CgenNode *node) {
    Control control = {immediate_operand(context, node, CONTROL)};
    bool returns = control.silent && context->selection->is_used(context, value);
    if (returns && !control.operation)
        FAIL(context, context->ir->location(context, value),
             "%s cannot return the old value of this atomic", context->host->processor(context));
    uint64_t constant;
    CgenValue offset = split_offset(context, node->operands[OFFSET], &constant);
    CgenOperand data = data_of(context, value, node);
    OperandList list = {{returns ? new_virtual(context, BANK_VGPR, data.size) : data}, 1};
    add_addressing(context, &list, node, offset, returns ? &data : NULL);
    add_attribute(context, &list, "offset", constant);
    emit_access(context, value, control.silent && !returns ? control.silent : control.operation,
                &list);
}

/* What is no plain scalar load is loaded by all lanes, 16 bytes at a time. */
CgenValue rewrite_scalar_buffer_load(CgenContext *context, const CgenNode *node) {
    uint32_t bits = bits_in(node->type);
    CgenValue policy = operand_of(context, node, 2);
    CgenValue pieces[4];
    uint32_t count = (bits + 127) / 128;
    if (count > COUNT_OF(pieces) || CGEN_KIND_OF(node->type) == CGEN_KIND_AGGREGATE)
        refuse_intrinsic(context, node, "does not give values of this type");
    uint64_t cache_bits = 0;
    if (bits >= 32 && !(bits & (bits - 1)) && ir_is_constant(context, policy, &cache_bits) &&
        !cache_bits)
        return ir_bitcast(context, node->type,
                          INTRINSIC(context, tuple_of(bits / 32), "amdgpu.constant.load",
                                    node->operands[0], node->operands[1]));
    for (uint32_t index = 0; index < count; index++) {
        uint32_t rest = bits - index * 128;
        CgenType type = CGEN_INTEGER(rest > 128 ? 128 : rest > 16 ? (rest + 31) / 32 * 32 : rest);
        pieces[index] =
            INTRINSIC(context, type, "amdgcn.raw.buffer.load", node->operands[0],
                      ir_with(context, CGEN_OP_ADD, node->operands[1], index * UINT64_C(16)),
                      ir_word(context, 0), policy);
    }
    return IR_BUILD(context, CGEN_OP_PACK, node->type, .operands = pieces, .operand_count = count);
}
