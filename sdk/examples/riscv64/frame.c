/* Registers and the stack. From the top, a frame holds:
 *
 *     fp ->  the arguments that the caller put on the stack
 *            stack objects, then spill slots
 *            saved registers
 *     sp ->  the arguments of calls
 *
 * Each part's size is known by the time that the next is laid out, seen from its own end. */
#include "riscv.h"

static bool fits(int64_t value, uint32_t bits) {
    return value >= -(INT64_C(1) << (bits - 1)) && value < INT64_C(1) << (bits - 1);
}

/* Where a step on the way to `result` goes. A unit is defined only once. */
static CgenOperand step_toward(CgenContext *context, CgenOperand result) {
    return result.kind == CGEN_OPERAND_VIRTUAL ? new_unit(context) : x(SCRATCH);
}

/* The lowest 12 bits are added to the rest, which is `lui`'s or else a smaller constant shifted. */
void set_constant(CgenContext *context, CgenOperand to, int64_t value) {
    int64_t low = ((value & 0xfff) ^ 0x800) - 0x800;
    int64_t rest = (int64_t)((uint64_t)value - (uint64_t)low);
    CgenOperand upper = !rest ? x(ZERO) : low ? step_toward(context, to) : to;
    if (!fits(rest, 32)) {
        int shift = __builtin_ctzll((uint64_t)rest);
        CgenOperand smaller = step_toward(context, to);
        set_constant(context, smaller, rest >> shift);
        EMIT(context, "slli", upper, smaller, number(shift));
    } else if (rest) {
        EMIT(context, "lui", upper, number(rest >> 12 & 0xfffff));
    }
    if (low || !rest)
        EMIT(context, "addi", to, upper, number(low));
}

void add_constant(CgenContext *context, CgenOperand to, uint32_t base, int64_t value) {
    if (fits(value, 12)) {
        EMIT(context, "addi", to, x(base), number(value));
        return;
    }
    CgenOperand addend = step_toward(context, to);
    set_constant(context, addend, value);
    EMIT(context, "add", to, x(base), addend);
}

void access_stack(CgenContext *context, const char *name, CgenOperand data, uint32_t base,
                  int64_t offset) {
    if (fits(offset, 12)) {
        EMIT(context, name, data, number(offset), x(base));
        return;
    }
    CgenOperand address = step_toward(context, data);
    add_constant(context, address, base, offset);
    EMIT(context, name, data, number(0), address);
}

static void access_saved_registers(CgenContext *context, const char *name) {
    const Frame *frame = frame_of(context);
    int64_t offset = frame->outgoing_bytes;
    for (uint32_t left = frame->saved; left; left &= left - 1, offset += REGISTER_BYTES)
        access_stack(context, name, x((uint32_t)__builtin_ctz(left)), SP, offset);
}

void emit_prologue(CgenContext *context, const CgenRegisterUse *use) {
    Frame *frame = frame_of(context);
    frame->saved =
        (use->written.words[0] & (PRESERVED | 1u << RA)) | (use->named.words[0] & 1u << FP);
    int64_t saved_bytes = (int64_t)__builtin_popcount(frame->saved) * REGISTER_BYTES;
    frame->size =
        round_up(frame->local_bytes + saved_bytes + frame->outgoing_bytes, STACK_ALIGNMENT);
    if (frame->size)
        add_constant(context, x(SP), SP, -frame->size);
    access_saved_registers(context, "sd");
    if (frame->saved & 1u << FP)
        add_constant(context, x(FP), SP, frame->size);
}

void emit_epilogue(CgenContext *context, const CgenInstruction *last) {
    if (last->operation != operation_named(context, "ret") || !frame_of(context)->size)
        return;
    access_saved_registers(context, "ld");
    add_constant(context, x(SP), SP, frame_of(context)->size);
}

static void rules(CgenContext *context, const CgenDemand *demand, CgenRegisterRules *rules) {
    (void)context, (void)demand;
    rules->usable.words[0] = TEMPORARY | PRESERVED;
    rules->costly.words[0] = PRESERVED;
}

/* The host moves neighbouring registers at once. */
static void move(CgenContext *context, CgenOperand to, CgenOperand from) {
    for (uint32_t index = 0; index < to.size; index++) {
        if (from.kind == CGEN_OPERAND_IMMEDIATE)
            set_constant(context, x(to.id + index), (int32_t)(from.value >> 32 * index));
        else
            EMIT(context, "addi", x(to.id + index), x(from.id + index), number(0));
    }
}

static void begin_spills(CgenContext *context, const CgenSpillArea *area) {
    Frame *frame = frame_of(context);
    frame->local_bytes =
        round_up(frame->local_bytes, REGISTER_BYTES) + (int64_t)area->scalar_slots * REGISTER_BYTES;
}

static void access_slots(CgenContext *context, const char *name, CgenOperand data, int64_t slot) {
    for (uint32_t index = 0; index < data.size; index++)
        access_stack(context, name, x(data.id + index), FP,
                     (slot + index) * REGISTER_BYTES - frame_of(context)->local_bytes);
}

static void spill(CgenContext *context, CgenOperand from, uint32_t slot) {
    access_slots(context, "sd", from, slot);
}

static void reload(CgenContext *context, CgenOperand to, uint32_t slot) {
    access_slots(context, "ld", to, slot);
}

const CgenAllocationHooks allocation_hooks = {
    .size = sizeof allocation_hooks,
    .rules = rules,
    .move = move,
    .begin_spills = begin_spills,
    .spill = spill,
    .reload = reload,
};
