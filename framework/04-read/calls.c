/* Calls. A generic intrinsic becomes operators of the IR; any other must be in the description. */
#include "04-read/intrinsics.h"

#include "00-support/bits.h"
#include "01-target/target.h"
#include "03-ir/print.h"

#include <glib.h>

uint64_t constant_argument(Reader *reader, const Call *call, uint32_t index) {
    const Node *node = node_at(reader->function, call->arguments[index]);
    if (node->operation != CGEN_OP_CONSTANT)
        refuse(reader, "argument %u of '%.*s' must be a constant", index + 1,
               NAME_ARGUMENTS(call->intrinsic->name));
    return node->detail.bits;
}

static Value transfer(Reader *reader, const Call *call, Node node) {
    const CgenParameter *parameters = call->signature.parameters;
    uint32_t alignment = parameters[0].alignment;
    if (node.operation != CGEN_OP_MEMSET)
        alignment = MIN(alignment, parameters[1].alignment);
    node.operand_count = 3;
    node.flags = constant_argument(reader, call, 3) ? CGEN_FLAG_VOLATILE : 0;
    node.detail.access.space = (uint8_t)CGEN_SPACE_OF(parameters[0].type);
    node.detail.access.alignment_log2 = (uint8_t)(alignment ? __builtin_ctz(alignment) : 0);
    return reader_add(reader, &node);
}

static Value has_overflowed(Reader *reader, const Generic *generic, Value left, Value right,
                            Value result) {
    Type type = type_of(reader->function, result);
    Value zero = reader_number(reader, type, 0);
    if (generic->operation == CGEN_OP_MUL) {
        CgenOperator upper = generic->is_signed ? CGEN_OP_SMUL_HIGH : CGEN_OP_UMUL_HIGH;
        Value high = READER_ADD(reader, upper, type, left, right);
        Value expected = zero;
        if (generic->is_signed) {
            Value amount = reader_number(reader, type, CGEN_WIDTH_OF(type) - 1);
            expected = READER_ADD(reader, CGEN_OP_ASHR, type, result, amount);
        }
        return reader_compare(reader, CGEN_LESS | CGEN_GREATER, high, expected);
    }
    bool adds = generic->operation == CGEN_OP_ADD;
    if (!generic->is_signed)
        return reader_compare(reader, CGEN_LESS, adds ? result : left, adds ? left : right);
    Value went_down = reader_compare(reader, CGEN_SIGNED | CGEN_LESS, result, left);
    Value should =
        reader_compare(reader, CGEN_SIGNED | (adds ? CGEN_LESS : CGEN_GREATER), right, zero);
    return READER_ADD(reader, CGEN_OP_XOR, type_of(reader->function, should), went_down, should);
}

static Value with_overflow(Reader *reader, const Call *call, Node node) {
    node.type = type_of(reader->function, node.operands[0]);
    Value result = reader_add(reader, &node);
    Value flag = has_overflowed(reader, &call->intrinsic->generic, node.operands[0],
                                node.operands[1], result);
    return READER_ADD(reader, CGEN_OP_COMPOSE, call->signature.result.type, result, flag);
}

static Value three_way(Reader *reader, const Call *call, Node node) {
    uint32_t sign = call->intrinsic->generic.is_signed ? CGEN_SIGNED : 0;
    Value above = reader_compare(reader, sign | CGEN_GREATER, node.operands[0], node.operands[1]);
    Value below = reader_compare(reader, sign | CGEN_LESS, node.operands[0], node.operands[1]);
    above = READER_ADD(reader, CGEN_OP_ZEXT, node.type, above);
    below = READER_ADD(reader, CGEN_OP_ZEXT, node.type, below);
    return READER_ADD(reader, CGEN_OP_SUB, node.type, above, below);
}

static Value pair(Reader *reader, Node node) {
    Type type = node.type;
    if (CGEN_KIND_OF(type) != CGEN_KIND_AGGREGATE || type_member_count(reader->module, type) != 2)
        refuse(reader, "this intrinsic gives a structure of two members");
    Value members[2];
    for (uint32_t index = 0; index < 2; index++, node.operation++) {
        node.type = type_member(reader->module, type, index);
        members[index] = reader_add(reader, &node);
    }
    return READER_ADD(reader, CGEN_OP_COMPOSE, type, members[0], members[1]);
}

static Value half_bits(Reader *reader, Node node) {
    if (node.operation == CGEN_OP_FPEXT) {
        Value half = READER_ADD(reader, CGEN_OP_BITCAST, CGEN_F16, node.operands[0]);
        return READER_ADD(reader, CGEN_OP_FPEXT, node.type, half);
    }
    Value half = READER_ADD(reader, CGEN_OP_FPTRUNC, CGEN_F16, node.operands[0]);
    return READER_ADD(reader, CGEN_OP_BITCAST, node.type, half);
}

/* Of a pointer that is wider than its index, the mask leaves the upper bits alone. */
static Value mask_pointer(Reader *reader, Node node) {
    Value pointer = node.operands[0];
    Type type = type_of(reader->function, node.operands[1]);
    Value address = reader_operation(reader, LLVM_POINTER_TO_INTEGER, 0, type, 0, &pointer, 1);
    uint32_t space = CGEN_SPACE_OF(type_of(reader->function, pointer));
    if (CGEN_WIDTH_OF(type) != reader->module->spaces[space].index_bits)
        refuse(reader, "a pointer's mask is as wide as its index");
    Value masked = READER_ADD(reader, CGEN_OP_AND, type, address, node.operands[1]);
    if (CGEN_WIDTH_OF(type) == reader->module->spaces[space].pointer_bits)
        return READER_ADD(reader, CGEN_OP_BITCAST, node.type, masked);
    Value change = READER_ADD(reader, CGEN_OP_SUB, type, masked, address);
    return READER_ADD(reader, CGEN_OP_POINTER_ADD, node.type, pointer, change);
}

static Value steps(Reader *reader, Type type) {
    if (CGEN_KIND_OF(type) != CGEN_KIND_INTEGER || !type_is_vector(type))
        refuse(reader, "this intrinsic gives a vector of integers");
    Node node = {.operation = CGEN_OP_COMPOSE, .type = type, .operand_count = CGEN_LENGTH_OF(type)};
    node.operands = NEW_UNSET(reader->local, Value, node.operand_count);
    for (uint32_t index = 0; index < node.operand_count; index++)
        node.operands[index] = value_constant(reader->function, CGEN_ELEMENT_OF(type), index);
    return reader_add(reader, &node);
}

static Value answer(Reader *reader, Type type, uint64_t bits) {
    if (type != CGEN_INTEGER(CGEN_WIDTH_OF(type)))
        refuse(reader, "this intrinsic gives an integer");
    return value_constant(reader->function, type, bits);
}

static Value obsolete_atomic(Reader *reader, const Call *call) {
    enum { ORDERING = 2, IS_VOLATILE = 4 };
    static const uint8_t orderings[] = {[2] = CGEN_ORDER_MONOTONIC,
                                        [4] = CGEN_ORDER_ACQUIRE,
                                        CGEN_ORDER_RELEASE,
                                        CGEN_ORDER_ACQUIRE_RELEASE};
    const CgenObsolete *old = call->intrinsic->obsolete;
    uint32_t count = call->signature.parameter_count;
    if (count != ORDERING && count != IS_VOLATILE + 1)
        refuse(reader, "'%.*s' takes 2 or 5 arguments", NAME_ARGUMENTS(call->intrinsic->name));
    uint64_t stated = count > ORDERING ? constant_argument(reader, call, ORDERING) : 0;
    bool is_volatile = count > ORDERING && constant_argument(reader, call, IS_VOLATILE);
    MemoryAccess access = {.operation = CGEN_OP_ATOMIC,
                           .operands = {call->arguments[0], call->arguments[1]},
                           .flags = is_volatile ? CGEN_FLAG_VOLATILE : 0,
                           .ordering = stated < COUNT_OF(orderings) && orderings[stated]
                                           ? orderings[stated]
                                           : CGEN_ORDER_SEQUENTIAL,
                           .atomic = old->atomic,
                           .scope = name_of(old->scope)};
    Value value = reader_access(reader, &access);
    for (const char *const *mark = old->marks; *mark; mark++)
        reader_attach(reader, name_of(*mark), 0);
    return value;
}

static Value treat(Reader *reader, const Call *call, Node node) {
    switch ((Treatment)call->intrinsic->generic.treatment) {
    case HINTED:
        if (constant_argument(reader, call, --node.operand_count) &&
            (node.operation == CGEN_OP_CTLZ || node.operation == CGEN_OP_CTTZ))
            node.flags |= CGEN_FLAG_NONZERO;
        break;
    case IGNORED:
        return node.type == CGEN_VOID ? 0 : value_undef(reader->function, node.type);
    case IDENTITY:
        return node.operands[0];
    case UNKNOWABLE:
        return CGEN_KIND_OF(node.type) == CGEN_KIND_POINTER ? reader_number(reader, node.type, 0)
                                                            : answer(reader, node.type, 0);
    case PERMITTED:
        return answer(reader, node.type, 1);
    case EXPANDED:
        return call->intrinsic->expand(reader, call);
    case OBJECT_SIZE:
        return answer(reader, node.type, constant_argument(reader, call, 1) ? 0 : UINT64_MAX);
    case CLASS_TEST:
        node.detail.bits = constant_argument(reader, call, --node.operand_count) & low_bits(10);
        break;
    case REDUCTION:
        node.detail.index = node.operation;
        node.operation = CGEN_OP_REDUCE;
        break;
    case TRANSFER:
        return transfer(reader, call, node);
    case REGISTER:
        if (call->text.text)
            refuse(reader, "a register is named by metadata that holds one string");
        reader_name_register(reader, reader_add(reader, &node), call->metadata);
        return reader->principal;
    case OVERFLOW:
        return with_overflow(reader, call, node);
    case THREE_WAY:
        return three_way(reader, call, node);
    case PAIR:
        return pair(reader, node);
    case TO_INTEGER:
        node.type = type_of(reader->function, node.operands[0]);
        node.operands[0] = reader_add(reader, &node);
        return READER_ADD(reader, CGEN_OP_FPTOSI, call->signature.result.type, node.operands[0]);
    case HALF_BITS:
        return half_bits(reader, node);
    case POINTER_MASK:
        return mask_pointer(reader, node);
    case STEPS:
        return steps(reader, node.type);
    case MASKED:
        return reader_masked_access(reader, call, node.operation == CGEN_OP_STORE);
    case OBSOLETE:
        if (node.operation == CGEN_OP_ATOMIC)
            return obsolete_atomic(reader, call);
        break;
    case PLAIN:
    case DESCRIBED:
        break;
    }
    return reader_add(reader, &node);
}

static bool fits_rule(uint32_t rule, Type type, Type result) {
    return rule == CGEN_TYPE_ANY ? type != CGEN_VOID
                                 : type == (rule == CGEN_TYPE_SAME ? result : rule);
}

static void check_signature(Reader *reader, const Intrinsic *intrinsic, const Node *node) {
    Compilation *compilation = reader->compilation;
    const CgenIntrinsic *described =
        target_intrinsic(compilation->target, intrinsic->operation - CGEN_OP_INTRINSIC);
    const uint32_t *rules = TARGET_RECORDS(compilation->target, uint32_t, CGEN_SECTION_SIGNATURES) +
                            described->first_type;
    if (described->type_count && *rules == CGEN_TYPE_PRIVATE)
        refuse(reader, "'%.*s' is only for the plugin's own use", NAME_ARGUMENTS(intrinsic->name));
    if (described->type_count && described->type_count != node->operand_count + 1)
        refuse(reader, "'%.*s' takes %d arguments, not %u", NAME_ARGUMENTS(intrinsic->name),
               described->type_count - 1, node->operand_count);
    for (uint32_t index = 0; index < node->operand_count; index++)
        if (CGEN_KIND_OF(type_of(reader->function, node->operands[index])) == CGEN_KIND_AGGREGATE)
            refuse(reader, "'%.*s' takes no structure or array", NAME_ARGUMENTS(intrinsic->name));
    for (uint32_t index = 0; index < described->type_count; index++) {
        Type type = index ? type_of(reader->function, node->operands[index - 1]) : node->type;
        if (fits_rule(rules[index], type, node->type))
            continue;
        Type wanted = rules[index] == CGEN_TYPE_SAME ? node->type : rules[index];
        refuse(reader, "%s of '%.*s' is %s, not %s",
               index ? arena_format(reader->local, "argument %u", index) : "the result",
               NAME_ARGUMENTS(intrinsic->name),
               wanted == CGEN_TYPE_ANY ? "a value" : type_text(compilation, wanted),
               type_text(compilation, type));
    }
}

/* A constrained operation's metadata only says what rounding and exceptions it may assume. */
static Value call_intrinsic(Reader *reader, const Call *call, Node node) {
    const Intrinsic *intrinsic = call->intrinsic;
    const Generic *generic = &intrinsic->generic;
    bool takes_metadata =
        generic->treatment == REGISTER || intrinsic->expand == expand_directed_truncation;
    if (!intrinsic_is_ignored(intrinsic) && !intrinsic->is_constrained &&
        call->has_metadata != takes_metadata)
        refuse(reader, "'%.*s' is %s here with metadata for an argument",
               NAME_ARGUMENTS(intrinsic->name),
               call->has_metadata ? "not supported" : "only valid");
    if (generic->treatment < OBSOLETE && !intrinsic_is_ignored(intrinsic) &&
        node.operand_count != generic->argument_count &&
        (generic->treatment != MASKED || node.operand_count != generic->argument_count + 1u))
        refuse(reader, "'%.*s' takes %u arguments, not %u", NAME_ARGUMENTS(intrinsic->name),
               generic->argument_count, node.operand_count);
    if (generic->treatment == DESCRIBED)
        check_signature(reader, intrinsic, &node);
    node.operation = (uint16_t)intrinsic->operation;
    node.flags &= ~(uint32_t)FLAGS_MUST_TAIL;
    Value value = treat(reader, call, node);
    reader_expect_type(reader, type_of(reader->function, value), node.type);
    return value;
}

static bool are_passed_alike(const CgenParameter *first, const CgenParameter *second) {
    return first->type == second->type && first->passing == second->passing;
}

static bool is_same_assembly(const CgenSignature *first, const CgenSignature *second) {
    if (first->parameter_count != second->parameter_count ||
        !are_passed_alike(&first->result, &second->result))
        return false;
    for (uint32_t index = 0; index < first->parameter_count; index++)
        if (!are_passed_alike(&first->parameters[index], &second->parameters[index]))
            return false;
    return !strcmp(first->assembly, second->assembly) &&
           !strcmp(first->constraints, second->constraints);
}

/* Equal pieces of assembly in a row share their signature, so that later stages know them again. */
static const CgenSignature *keep_signature(Reader *reader, const CgenSignature *given) {
    if (given->assembly && reader->latest_assembly &&
        is_same_assembly(given, reader->latest_assembly))
        return reader->latest_assembly;
    CgenSignature *kept = arena_copy(reader->kept, given, sizeof *kept);
    kept->parameters =
        arena_copy(reader->kept, given->parameters, given->parameter_count * sizeof(CgenParameter));
    if (given->assembly)
        reader->latest_assembly = kept;
    return kept;
}

Value reader_call(Reader *reader, const Call *call) {
    Node node = {.operation = CGEN_OP_INLINE_ASSEMBLY,
                 .flags = call->flags,
                 .type = call->signature.result.type,
                 .operands = call->arguments,
                 .operand_count = call->signature.parameter_count};
    if (node.type != CGEN_VOID)
        reader_check_value_type(reader, node.type);
    if (call->intrinsic) {
        Value value = call_intrinsic(reader, call, node);
        return node.type == CGEN_VOID ? 0 : value;
    }
    if (call->is_variadic)
        refuse(reader, "calls with variable arguments are not supported");
    if (call->has_metadata)
        refuse(reader, "only intrinsics take metadata");
    node.detail.call = keep_signature(reader, &call->signature);
    if (call->callee) {
        node.operation = CGEN_OP_CALL;
        *--node.operands = call->callee;
        node.operand_count++;
    } else {
        node.flags &= CGEN_FLAG_SIDE_EFFECTS;
    }
    Value value = reader_add(reader, &node);
    return node.type == CGEN_VOID ? 0 : value;
}
