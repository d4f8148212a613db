/* Prologues and epilogues.
 *
 * A kernel sets up scratch, if anything turned out to use it. Another function saves the
 * callee-saved registers that it writes, and all lanes of the registers that it writes in inactive
 * ones. Scalars are gathered in the lanes of one vector register and stored as that. */
#include "state.h"

#include <cgen/timing.h>

/* Carries no argument and no result, and calls do not keep its active lanes. */
enum { REGISTER_CARRIER = REGISTER_V0 + 32 };

typedef struct Saves {
    CgenRegisterSet vectors;    /* their active lanes */
    CgenRegisterSet whole_wave; /* all their lanes */
    uint32_t scalars[REGISTER_VCC];
    uint32_t scalar_count, whole_wave_count;
    uint32_t offset; /* among the locals */
    bool moves_frame;
} Saves;

uint32_t frame_bytes(CgenContext *context) {
    const Current *current = current_function(context);
    uint32_t bytes = current->incoming_bytes + current->local_bytes;
    return (uint32_t)align_up(bytes, has_stack_above(current) ? STACK_ALIGNMENT : WORD_BYTES);
}

void note_whole_wave_register(CgenContext *context, uint32_t number) {
    cgen_set_add(&current_function(context)->whole_wave, number, 1);
}

static void set_up_flat_scratch(CgenContext *context, CgenOperand initial, CgenOperand offset) {
    enum { HARDWARE_FLAT_SCRATCH = 20, ALL_BITS = 31 << 11, BASE_SHIFT = 8 };
    CgenOperand low = part_of(initial, 0, 1);
    CgenOperand high = part_of(initial, 1, 1);
    CgenOperand target = physical(REGISTER_FLAT_SCRATCH, 2);
    if (!has_feature(context, "flat-scratch-is-pointer")) {
        /* The size of a lane's scratch, and the wave's offset in units of 256 bytes. */
        EMIT(context, "s_mov_b32", part_of(target, 0, 1), high);
        EMIT(context, "s_add_co_i32", low, low, offset);
        EMIT(context, "s_lshr_b32", part_of(target, 1, 1), low, immediate(BASE_SHIFT));
        return;
    }
    bool is_hidden = has_feature(context, "flat-scratch-is-hardware-register");
    if (is_hidden)
        target = initial;
    EMIT(context, "s_add_co_u32", part_of(target, 0, 1), low, offset);
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_GLUED, "s_add_co_ci_u32", part_of(target, 1, 1), high,
                 immediate(0));
    for (uint32_t half = 0; is_hidden && half < 2; half++)
        EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER, "s_setreg_b32",
                     immediate(ALL_BITS | (HARDWARE_FLAT_SCRATCH + half)),
                     part_of(initial, half, 1));
}

static void emit_kernel_prologue(CgenContext *context, const Current *current) {
    Kernel *kernel = current->kernel;
    CgenSequence entry = context->timing->sequence(context, "kernel_entry");
    for (uint32_t index = 0; index < entry.count; index++)
        context->machine->emit(context, &entry.instructions[index]);
    kernel->has_scratch = frame_bytes(context) || current->usage.stack_bytes ||
                          current->usage.has_dynamic_stack || current->allocates_dynamically;
    CgenOperand offset = physical(current->wave_offset_register, 1);
    if (kernel->has_scratch && kernel->inputs & INPUT_BIT(INPUT_FLAT_SCRATCH))
        set_up_flat_scratch(context, physical(current->registers[INPUT_FLAT_SCRATCH], 2), offset);
    if (kernel->has_scratch && scratch_is_buffer(context)) {
        CgenOperand low = part_of(scratch_resource(), 0, 1);
        CgenOperand high = part_of(scratch_resource(), 1, 1);
        EMIT(context, "s_add_co_u32", low, low, offset);
        EMIT_FLAGGED(context, CGEN_INSTRUCTION_GLUED, "s_add_co_ci_u32", high, high, immediate(0));
    }
    if (has_stack_above(current))
        EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER, "s_mov_b32", physical(REGISTER_STACK, 1),
                     immediate((int32_t)(frame_bytes(context) * stack_scale(context))));
}

static uint32_t carrier_loads(CgenContext *context, const Saves *saves) {
    uint32_t lanes = family_of(context)->wave_size;
    return (saves->scalar_count + lanes - 1) / lanes;
}

static Saves *plan_saves(CgenContext *context, const Current *current, const CgenRegisterUse *use) {
    Saves *saves = allocate_in_function(context, sizeof(Saves));
    saves->moves_frame = current->is_returned_to || current->moves_stack ||
                         cgen_set_has(&use->named, REGISTER_FRAME);
    for (uint32_t number = REGISTER_FRAME; number < REGISTER_VCC; number++)
        if (number == REGISTER_FRAME
                ? saves->moves_frame
                : cgen_set_has(&use->written, number) && is_costly_register(context, number))
            saves->scalars[saves->scalar_count++] = number;
    uint32_t words = carrier_loads(context, saves);
    for (uint32_t number = REGISTER_V0; number < REGISTER_COUNT; number++) {
        if (cgen_set_has(&current->whole_wave, number) ||
            (number == REGISTER_CARRIER && saves->scalar_count)) {
            cgen_set_add(&saves->whole_wave, number, 1);
            saves->whole_wave_count++;
        } else if (cgen_set_has(&use->written, number) && is_costly_register(context, number)) {
            cgen_set_add(&saves->vectors, number, 1);
            words++;
        }
    }
    saves->offset =
        frame_allocate(context, (words + saves->whole_wave_count) * WORD_BYTES, WORD_BYTES);
    return saves;
}

/* Moves a set of registers in runs, and advances the address past them. */
static void move_registers(CgenContext *context, bool is_store, const CgenRegisterSet *set,
                           ScratchAddress *address) {
    enum { LONGEST_RUN = 8 };
    for (uint32_t number = REGISTER_V0; number < REGISTER_COUNT;) {
        uint32_t size = 0;
        while (cgen_set_has(set, number + size) && (!size || (number + size) % LONGEST_RUN))
            size++;
        if (size)
            scratch_move(context, is_store, physical(number, size), *address);
        address->offset += size * WORD_BYTES;
        number += size ? size : 1;
    }
}

static void move_scalars(CgenContext *context, bool is_store, const Saves *saves,
                         ScratchAddress address) {
    uint32_t lanes = family_of(context)->wave_size;
    CgenOperand carrier = physical(REGISTER_CARRIER, 1);
    for (uint32_t index = 0; index < saves->scalar_count; index++) {
        CgenOperand scalar = physical(saves->scalars[index], 1);
        uint32_t lane = index % lanes;
        ScratchAddress slot = {address.base, address.lane,
                               address.offset + index / lanes * WORD_BYTES};
        if (!is_store && lane == 0)
            scratch_move(context, false, carrier, slot);
        if (is_store)
            EMIT(context, "v_writelane_b32", carrier, scalar, immediate(lane), carrier);
        else
            EMIT(context, "v_readlane_b32", scalar, carrier, immediate(lane));
        if (is_store && (lane + 1 == lanes || index + 1 == saves->scalar_count))
            scratch_move(context, true, carrier, slot);
    }
}

/* The stack pointer is at the start of the frame. */
static void move_saves(CgenContext *context, bool is_store, const Saves *saves) {
    ScratchAddress address = {.base = physical(REGISTER_STACK, 1),
                              .offset = locals_start(context).offset + saves->offset};
    move_registers(context, is_store, &saves->vectors, &address);
    if (!saves->whole_wave_count)
        return;
    bool is_wide = mask_size(context) == 2;
    CgenOperand active = physical(REGISTER_FRAME_TEMPORARY, mask_size(context));
    CgenOperand all = {.kind = CGEN_OPERAND_IMMEDIATE, .size = active.size, .value = -1};
    ScratchAddress scalars = address;
    scalars.offset += saves->whole_wave_count * WORD_BYTES;
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER,
                 is_wide ? "s_or_saveexec_b64" : "s_or_saveexec_b32", active, all);
    if (!is_store)
        move_scalars(context, false, saves, scalars);
    move_registers(context, is_store, &saves->whole_wave, &address);
    if (is_store)
        move_scalars(context, true, saves, scalars);
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER, is_wide ? "s_mov_b64" : "s_mov_b32",
                 physical(REGISTER_EXEC, active.size), active);
}

static bool writes_saved(CgenContext *context, const CgenRegisterUse *use) {
    for (uint32_t number = REGISTER_FRAME + 1; number < REGISTER_COUNT; number++)
        if (cgen_set_has(&use->written, number) && callee_saves(context, number))
            return true;
    return false;
}

/* A caller needs some VGPRs that survive the call, for the scalars that it spills. */
static bool leaves_room(CgenContext *context, const Current *current, const CgenRegisterUse *use) {
    enum { ROOM = 8 };
    uint32_t ceiling = vgpr_ceiling(context, current->symbol);
    uint32_t free = 0;
    for (uint32_t index = 0; index < ceiling && index < VGPR_COUNT; index++)
        free += !cgen_set_has(&use->written, REGISTER_V0 + index);
    return free >= ROOM;
}

void emit_prologue(CgenContext *context, const CgenRegisterUse *use) {
    Current *current = current_function(context);
    if (current->kernel) {
        emit_kernel_prologue(context, current);
        return;
    }
    current->saves_nothing &= writes_saved(context, use) && leaves_room(context, current, use);
    current->saves = plan_saves(context, current, use);
    move_saves(context, true, current->saves);
    if (!current->saves->moves_frame)
        return;
    CgenOperand stack = physical(REGISTER_STACK, 1);
    EMIT(context, "s_mov_b32", physical(REGISTER_FRAME, 1), stack);
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER, "s_add_co_i32", stack, stack,
                 immediate((int32_t)(frame_bytes(context) * stack_scale(context))));
}

void emit_epilogue(CgenContext *context, const CgenInstruction *last) {
    const Saves *saves = current_function(context)->saves;
    if (!saves || last->operation != find_name(context, CGEN_NAME_OPERATION, "s_setpc_b64"))
        return;
    if (saves->moves_frame)
        EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER, "s_mov_b32", physical(REGISTER_STACK, 1),
                     physical(REGISTER_FRAME, 1));
    move_saves(context, false, saves);
}
