/* Moves between registers and from constants, two words at a time where the chip can. None of them
 * writes SCC. */
#include "allocation.h"

#include "../emit.h"

static CgenOperand words_of(CgenOperand operand, uint32_t first, uint32_t size) {
    if (operand.kind == CGEN_OPERAND_REGISTER)
        return part_of(operand, first, size);
    if (operand.kind == CGEN_OPERAND_IMMEDIATE && size == 1)
        operand.value = (int32_t)(operand.value >> first * 32);
    operand.size = (uint8_t)size;
    return operand;
}

static void move_to_scalar(CgenContext *context, CgenOperand to, CgenOperand from) {
    if (is_vector(from))
        EMIT(context, "v_readfirstlane_b32", to, from);
    else if (from.kind == CGEN_OPERAND_IMMEDIATE && !is_inline_integer(from.value) &&
             from.value == (int16_t)from.value)
        EMIT(context, "s_movk_i32", to, immediate((uint16_t)from.value));
    else
        EMIT(context, "s_mov_b32", to, from);
}

static void move_to_vector(CgenContext *context, CgenOperand to, CgenOperand from) {
    if (is_accumulator(from))
        EMIT(context, "v_accvgpr_read_b32", to, from);
    else
        EMIT(context, "v_mov_b32", to, from);
}

static bool needs_go_between(CgenContext *context, CgenOperand to, CgenOperand from) {
    if (!is_accumulator(to))
        return is_scalar(to) && is_accumulator(from);
    if (is_vector(from) || is_inline_word(from))
        return false;
    return from.kind != CGEN_OPERAND_REGISTER || !has_operation(context, "v_accvgpr_mov_b32");
}

static void move_word(CgenContext *context, CgenOperand to, CgenOperand from) {
    if (needs_go_between(context, to, from)) {
        CgenOperand go_between = physical(allocation_state(context)->go_between, 1);
        move_to_vector(context, go_between, from);
        from = go_between;
    }
    if (is_scalar(to))
        move_to_scalar(context, to, from);
    else if (is_vector(to))
        move_to_vector(context, to, from);
    else if (is_accumulator(from))
        EMIT(context, "v_accvgpr_mov_b32", to, from);
    else
        EMIT(context, "v_accvgpr_write_b32", to, from);
}

/* Returns false if no one instruction moves the pair. */
static bool move_pair(CgenContext *context, CgenOperand to, CgenOperand from) {
    bool is_constant = from.kind == CGEN_OPERAND_IMMEDIATE;
    /* A literal is the same whichever way it is extended if its sign is clear. */
    bool fits = is_constant ? is_inline_integer(from.value) ||
                                  is_inline_float((uint64_t)from.value, 52, 11) ||
                                  (from.value > 0 && from.value <= INT32_MAX)
                            : from.kind == CGEN_OPERAND_REGISTER && !is_accumulator(from) &&
                                  (from.id % 2 == 0 || from.id == REGISTER_SHARED_BASE ||
                                   from.id == REGISTER_PRIVATE_BASE);
    if (!fits || to.id % 2 || is_accumulator(to))
        return false;
    if (is_scalar(to) && !is_vector(from))
        EMIT(context, "s_mov_b64", to, from);
    else if (is_vector(to) && has_operation(context, "v_mov_b64"))
        EMIT(context, "v_mov_b64", to, from);
    else if (is_vector(to) && !is_constant && has_operation(context, "v_pk_mov_b32"))
        EMIT(context, "v_pk_mov_b32", to, from, from, attribute(context, "op_sel", 2));
    else
        return false;
    return true;
}

void move(CgenContext *context, CgenOperand to, CgenOperand from) {
    for (uint32_t word = 0; word < to.size; word++) {
        if (word + 1 < to.size && move_pair(context, part_of(to, word, 2), words_of(from, word, 2)))
            word++;
        else
            move_word(context, part_of(to, word, 1), words_of(from, word, 1));
    }
}

void swap(CgenContext *context, CgenOperand first, CgenOperand second) {
    if (has_operation(context, "v_swap_b32")) {
        EMIT(context, "v_swap_b32", first, second, first, second);
        return;
    }
    EMIT(context, "v_xor_b32", first, first, second);
    EMIT(context, "v_xor_b32", second, first, second);
    EMIT(context, "v_xor_b32", first, first, second);
}
