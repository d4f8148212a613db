/* Loads, stores and atomics. A pattern has chosen the operation; each hook here writes the address
 * in the form of one kind of instruction. */
#include "../lowering/build.h"
#include "../program/program.h"
#include "../timing/memory_model.h"
#include "address.h"
#include "hooks.h"

/* An instruction in the making. */
typedef struct Access {
    CgenContext *context;
    CgenValue value;
    const CgenNode *node;
    bool returns;
    CgenOperand operands[12 + CACHE_POLICY_MAX];
    uint32_t count;
} Access;

static void add(Access *access, CgenOperand operand) {
    access->operands[access->count++] = operand;
}

static Access begin(CgenContext *context, CgenValue value) {
    const CgenNode *node = ir_node(context, value);
    bool returns = node->operation == CGEN_OP_LOAD || (node->operation != CGEN_OP_STORE &&
                                                       context->selection->is_used(context, value));
    return (Access){.context = context, .value = value, .node = node, .returns = returns};
}

static void add_result(Access *access) {
    if (access->returns)
        add(access, result_of(access->context, access->value));
}

static CgenOperand tuple_of(CgenContext *context, Bank bank, CgenOperand *pieces, uint32_t count) {
    CgenOperand operands[5] = {0};
    uint32_t size = 0;
    for (uint32_t index = 0; index < count; index++) {
        operands[1 + index] = pieces[index];
        size += pieces[index].size;
    }
    operands[0] = new_virtual(context, bank, size);
    emit_operands(context, CGEN_PSEUDO_COPY, 0, operands, 1 + count);
    return operands[0];
}

/* A compare-and-swap has one tuple: the new value, then the expected one. */
static CgenOperand data_of(const Access *access) {
    CgenContext *context = access->context;
    const CgenValue *operands = access->node->operands;
    if (access->node->operation != CGEN_OP_COMPARE_SWAP)
        return source_of(context, operands[1]);
    CgenOperand pieces[] = {source_of(context, operands[2]), source_of(context, operands[1])};
    return tuple_of(context, BANK_VGPR, pieces, 2);
}

static void add_data(Access *access) {
    if (access->node->operation != CGEN_OP_LOAD)
        add(access, data_of(access));
}

static bool finish(Access *access, uint32_t operation, int64_t offset) {
    CgenContext *context = access->context;
    if (offset)
        add(access, attribute(context, "offset", offset));
    CachePolicy policy = begin_access(context, access->value);
    for (uint32_t index = 0; index < policy.attribute_count; index++)
        add(access, policy.attributes[index]);
    emit_operands(context, operation, policy.flags, access->operands, access->count);
    end_access(context, access->value, access->returns);
    return true;
}

static CgenOperand in_bank(CgenContext *context, CgenValue value, Bank bank) {
    return context->selection->move_to_bank(context, source_of(context, value), bank);
}

static CgenOperand low_word_of(CgenContext *context, CgenValue value) {
    return value ? context->selection->source(context, value, 0, 1) : immediate(0);
}

/* The base alone decides which memory a flat access goes to, so it must lie in the same object. */
bool select_flat_access(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    Access access = begin(context, matched[0]);
    CgenValue whole = access.node->operands[0];
    Address address = split_constant(context, whole, parameter(context, "least_flat_offset"),
                                     parameter(context, "greatest_flat_offset"));
    if (access.node->detail.access.space == SPACE_FLAT &&
        !(address.flags & CGEN_FLAG_NO_SIGNED_WRAP))
        address = (Address){.base = whole};
    add_result(&access);
    add(&access, source_of(context, address.base));
    add_data(&access);
    if (has_feature(context, "flat-gvs-mode"))
        add(&access, no_operand());
    return finish(&access, operation, address.offset);
}

bool select_global_access(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    Access access = begin(context, matched[0]);
    int64_t greatest = parameter(context, "greatest_segment_offset");
    Address address = split_constant(context, access.node->operands[0], -greatest - 1, greatest);
    ScalarBased based =
        split_vector_offset(context, address.base, access.node->detail.access.bytes);
    CgenOperand offset =
        based.base ? low_word_of(context, based.offset) : source_of(context, address.base);
    /* Neighbours then share the register that holds a large constant's upper bits. */
    if (based.base && offset.kind == CGEN_OPERAND_IMMEDIATE && !address.offset &&
        !based.is_scaled) {
        address.offset = offset.value & greatest;
        offset.value &= ~greatest;
    }
    add_result(&access);
    add(&access, offset);
    add_data(&access);
    add(&access, based.base ? in_bank(context, based.base, BANK_SGPR) : no_operand());
    if (based.is_scaled)
        add(&access, attribute(context, "scale_offset", 1));
    return finish(&access, operation, address.offset);
}

/* A returning buffer atomic overwrites its data, in whose first words the old value comes back. */
static bool finish_buffer_access(Access *access, uint32_t operation, const CgenOperand address[3],
                                 CgenOperand mode, int64_t offset) {
    CgenContext *context = access->context;
    bool is_load = access->node->operation == CGEN_OP_LOAD;
    CgenOperand data = is_load ? result_of(context, access->value) : data_of(access);
    bool overwrites = access->returns && !is_load;
    CgenOperand old = overwrites ? new_virtual(context, BANK_VGPR, data.size) : data;
    add(access, old);
    for (uint32_t index = 0; index < 3; index++)
        add(access, address[index]);
    if (overwrites)
        add(access, data);
    add(access, mode);
    finish(access, operation, offset);
    if (overwrites) {
        CgenOperand result = result_of(context, access->value);
        emit_operands(context, CGEN_PSEUDO_COPY, 0, OPERANDS(result, part_of(old, 0, result.size)));
    }
    return true;
}

bool select_addr64_access(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    /* The last word of a resource: 32-bit data, with addresses translated as HSA's are. */
    enum { RESOURCE_FORMAT = 0x0100f000 };
    Access access = begin(context, matched[0]);
    Address address = split_constant(context, access.node->operands[0], 0,
                                     parameter(context, "greatest_buffer_offset"));
    CgenOperand words[] = {immediate(0), immediate(0), immediate(0), immediate(RESOURCE_FORMAT)};
    CgenOperand operands[] = {source_of(context, address.base),
                              tuple_of(context, BANK_SGPR, words, COUNT_OF(words)), immediate(0)};
    return finish_buffer_access(&access, operation, operands, attribute(context, "addr64", 1),
                                address.offset);
}

/* `signed_bases` names the feature under which the base may be negative. */
static Address private_address(const Access *access, int64_t greatest, const char *signed_bases) {
    CgenContext *context = access->context;
    CgenValue whole = access->node->operands[0];
    Address address = split_constant(context, whole, 0, greatest);
    return has_feature(context, signed_bases) || has_unsigned_base(context, address)
               ? address
               : (Address){.base = whole};
}

bool select_scratch_buffer_access(CgenContext *context, uint32_t operation,
                                  const CgenValue *matched) {
    Access access = begin(context, matched[0]);
    Address address = private_address(&access, parameter(context, "greatest_buffer_offset"),
                                      "unchecked-scratch-buffers");
    CgenOperand operands[] = {address.base ? source_of(context, address.base) : no_operand(),
                              scratch_resource(), immediate(0)};
    return finish_buffer_access(&access, operation, operands,
                                attribute(context, "offen", address.base != 0), address.offset);
}

bool select_scratch_access(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    if (scratch_is_buffer(context))
        return false;
    Access access = begin(context, matched[0]);
    Address address = private_address(&access, parameter(context, "greatest_segment_offset"),
                                      "signed-scratch-bases");
    bool has_base = address.base || !has_feature(context, "scratch-without-address");
    bool is_scalar = !address.base || ir_node(context, address.base)->bank == CGEN_BANK_SCALAR;
    CgenOperand base = has_base ? low_word_of(context, address.base) : no_operand();
    add_result(&access);
    add(&access, is_scalar ? no_operand() : base);
    add_data(&access);
    add(&access, is_scalar && has_base ? context->selection->move_to_bank(context, base, BANK_SGPR)
                                       : no_operand());
    return finish(&access, operation, address.offset);
}

bool select_local_access(CgenContext *context, uint32_t operation, const CgenValue *matched) {
    Access access = begin(context, matched[0]);
    const CgenNode *node = access.node;
    Address address = split_constant(context, node->operands[0], 0, UINT16_MAX);
    bool is_swap = node->operation == CGEN_OP_COMPARE_SWAP;
    /* These two are only selected in their returning forms. */
    access.returns |= is_swap || (node->operation == CGEN_OP_ATOMIC &&
                                  node->detail.access.atomic == CGEN_ATOMIC_XCHG);
    add_result(&access);
    add(&access, low_word_of(context, address.base));
    bool is_new_first = is_swap && has_operation(context, "ds_cmpstore_rtn_b32");
    for (uint32_t index = 1; index < node->operand_count; index++)
        add(&access, source_of(context, node->operands[is_new_first ? 3 - index : index]));
    return finish(&access, operation, address.offset);
}
