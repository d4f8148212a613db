/* The intrinsics for arithmetic that the IR has no operator for, in terms of those that it has. */
#include "04-read/intrinsics.h"

static Value binary(Reader *reader, CgenOperator operation, Value left, Value right) {
    return READER_ADD(reader, operation, type_of(reader->function, left), left, right);
}

static Value number_like(Reader *reader, Value model, uint64_t bits) {
    return reader_number(reader, type_of(reader->function, model), bits);
}

static Value with(Reader *reader, CgenOperator operation, Value left, uint64_t bits) {
    return binary(reader, operation, left, number_like(reader, left, bits));
}

static Value unary(Reader *reader, CgenOperator operation, Value value) {
    return READER_ADD(reader, operation, type_of(reader->function, value), value);
}

static Value choose(Reader *reader, Value condition, Value chosen, Value otherwise) {
    return READER_ADD(reader, CGEN_OP_SELECT, type_of(reader->function, chosen), condition, chosen,
                      otherwise);
}

static Value compare_floats(Reader *reader, uint32_t predicate, Value left, Value right) {
    return reader_operation(reader, CGEN_OP_FCMP, 0, CGEN_VOID, predicate, (Value[]){left, right},
                            2);
}

/* Of the first two arguments, which must be integers of one type. */
static uint32_t integer_width(Reader *reader, const Call *call) {
    Type type = type_of(reader->function, call->arguments[0]);
    if (CGEN_KIND_OF(type) != CGEN_KIND_INTEGER || CGEN_WIDTH_OF(type) > WIDEST_INTEGER / 2)
        refuse(reader, "'%.*s' takes integers of at most %d bits",
               NAME_ARGUMENTS(call->intrinsic->name), WIDEST_INTEGER / 2);
    reader_expect_type(reader, type_of(reader->function, call->arguments[1]), type);
    return CGEN_WIDTH_OF(type);
}

static Value floor_quotient(Reader *reader, Value dividend, Value divisor) {
    Value zero = number_like(reader, dividend, 0);
    Value quotient = binary(reader, CGEN_OP_SDIV, dividend, divisor);
    Value is_inexact = reader_compare(reader, CGEN_LESS | CGEN_GREATER, dividend,
                                      binary(reader, CGEN_OP_MUL, quotient, divisor));
    Value is_negative = reader_compare(reader, CGEN_SIGNED | CGEN_LESS,
                                       binary(reader, CGEN_OP_XOR, dividend, divisor), zero);
    return choose(reader, binary(reader, CGEN_OP_AND, is_inexact, is_negative),
                  with(reader, CGEN_OP_SUB, quotient, 1), quotient);
}

static Value saturate(Reader *reader, Value wide, uint32_t width, bool is_signed) {
    Value limit = with(reader, CGEN_OP_SHL, number_like(reader, wide, 1), width - is_signed);
    Value largest = with(reader, CGEN_OP_SUB, limit, 1);
    if (!is_signed)
        return binary(reader, CGEN_OP_UMIN, wide, largest);
    return binary(reader, CGEN_OP_SMAX, binary(reader, CGEN_OP_SMIN, wide, largest),
                  binary(reader, CGEN_OP_SUB, number_like(reader, wide, 0), limit));
}

/* Exact at twice the width, and rounded down. Overflow is undefined where it does not saturate, so
 * both kinds saturate. */
Value expand_fixed_point(Reader *reader, const Call *call) {
    const Generic *generic = &call->intrinsic->generic;
    bool is_signed = generic->is_signed;
    uint32_t width = integer_width(reader, call);
    uint64_t scale = constant_argument(reader, call, 2);
    if (scale > width - is_signed)
        refuse(reader, "a scale of %u bits is the most that this type takes", width - is_signed);
    CgenOperator extension = is_signed ? CGEN_OP_SEXT : CGEN_OP_ZEXT;
    Value left = reader_resize(reader, call->arguments[0], 2 * width, extension);
    Value right = reader_resize(reader, call->arguments[1], 2 * width, extension);
    Value wide;
    if (generic->operation == CGEN_OP_MUL) {
        wide = with(reader, is_signed ? CGEN_OP_ASHR : CGEN_OP_LSHR,
                    binary(reader, CGEN_OP_MUL, left, right), scale);
    } else {
        left = with(reader, CGEN_OP_SHL, left, scale);
        wide = is_signed ? floor_quotient(reader, left, right)
                         : binary(reader, CGEN_OP_UDIV, left, right);
    }
    return reader_resize(reader, saturate(reader, wide, width, is_signed), width, extension);
}

Value expand_carryless_product(Reader *reader, const Call *call) {
    uint32_t width = integer_width(reader, call);
    Value product = number_like(reader, call->arguments[0], 0);
    for (uint32_t bit = 0; bit < width; bit++) {
        Value on_top = with(reader, CGEN_OP_SHL, call->arguments[1], width - 1 - bit);
        Value term = binary(reader, CGEN_OP_AND, with(reader, CGEN_OP_SHL, call->arguments[0], bit),
                            with(reader, CGEN_OP_ASHR, on_top, width - 1));
        product = binary(reader, CGEN_OP_XOR, product, term);
    }
    return product;
}

/* An infinity is whole, though its difference from itself is no number. */
Value expand_modf(Reader *reader, const Call *call) {
    Value value = call->arguments[0];
    Value whole = unary(reader, CGEN_OP_FTRUNC, value);
    Value fraction =
        choose(reader, compare_floats(reader, CGEN_EQUAL, value, whole),
               number_like(reader, value, 0), binary(reader, CGEN_OP_FSUB, value, whole));
    return READER_ADD(reader, CGEN_OP_COMPOSE, call->signature.result.type,
                      binary(reader, CGEN_OP_COPYSIGN, fraction, value), whole);
}

/* The nearest float, or its neighbour if it lies on the wrong side. */
Value expand_directed_truncation(Reader *reader, const Call *call) {
    Type type = call->signature.result.type;
    Value exact = call->arguments[0];
    Value nearest = READER_ADD(reader, CGEN_OP_FPTRUNC, type, exact);
    if (name_is(call->text, "round.tonearest"))
        return nearest;
    Value rounded = READER_ADD(reader, CGEN_OP_FPEXT, type_of(reader->function, exact), nearest);
    Value is_beyond = compare_floats(reader, CGEN_GREATER, unary(reader, CGEN_OP_FABS, rounded),
                                     unary(reader, CGEN_OP_FABS, exact));
    Value is_wrong = is_beyond;
    if (name_is(call->text, "round.upward"))
        is_wrong = compare_floats(reader, CGEN_LESS, rounded, exact);
    else if (name_is(call->text, "round.downward"))
        is_wrong = compare_floats(reader, CGEN_GREATER, rounded, exact);
    else if (!name_is(call->text, "round.towardzero"))
        refuse(reader, "the rounding '%.*s' is not supported", NAME_ARGUMENTS(call->text));
    Value bits =
        READER_ADD(reader, CGEN_OP_BITCAST,
                   CGEN_VECTOR(CGEN_INTEGER(CGEN_WIDTH_OF(type)), CGEN_LENGTH_OF(type)), nearest);
    Value neighbour = choose(reader, is_beyond, with(reader, CGEN_OP_SUB, bits, 1),
                             with(reader, CGEN_OP_ADD, bits, 1));
    return READER_ADD(reader, CGEN_OP_BITCAST, type, choose(reader, is_wrong, neighbour, bits));
}

/* Element N says whether the base plus N is below the end, were there no overflow. */
Value expand_active_lanes(Reader *reader, const Call *call) {
    Type type = call->signature.result.type;
    uint32_t width = integer_width(reader, call);
    if (!type_is_vector(type))
        refuse(reader, "this intrinsic gives a vector");
    Value room = binary(reader, CGEN_OP_USUB_SAT, call->arguments[1], call->arguments[0]);
    Node mask = {.operation = CGEN_OP_COMPOSE, .type = type, .operand_count = CGEN_LENGTH_OF(type)};
    mask.operands = NEW_UNSET(reader->local, Value, mask.operand_count);
    room = reader_resize(reader, room, width < 32 ? 32 : width, CGEN_OP_ZEXT);
    for (uint32_t index = 0; index < mask.operand_count; index++)
        mask.operands[index] =
            reader_compare(reader, CGEN_GREATER, room, number_like(reader, room, index));
    return reader_add(reader, &mask);
}

/* A table holds 32-bit distances from its own start. */
Value expand_relative_load(Reader *reader, const Call *call) {
    Value slot = reader_element_address(reader, CGEN_I8, 0, call->arguments, 2);
    Value distance = reader_access(
        reader, &(MemoryAccess){.operation = CGEN_OP_LOAD, .type = CGEN_I32, .operands = {slot}});
    return reader_element_address(reader, CGEN_I8, 0, (Value[]){call->arguments[0], distance}, 2);
}
