/* Spilled values. A scalar's slot is one lane of a VGPR, and a vector's an accumulator that the
 * function has to spare. Beyond those, either is a word of its frame. */
#include "allocation.h"

#include "../emit.h"
#include "../program/program.h"

enum { WORD_BYTES = 4 };

/* How many registers from `first` on it takes to cover those of its bank that are used. */
static uint32_t extent(const CgenRegisterSet *used, uint32_t first) {
    uint32_t count = REGISTER_A0 - REGISTER_V0;
    while (count && !cgen_set_has(used, first + count - 1))
        count--;
    return count;
}

static void find_spare_accumulators(CgenContext *context, const CgenSpillArea *area) {
    AllocationState *state = allocation_state(context);
    uint32_t first = extent(&area->used, REGISTER_A0), end = first;
    uint32_t limit = accumulators_beside(context, state->limits[BANK_VGPR]);
    while (end < limit && end - first < area->lane_slots &&
           !is_costly_register(context, REGISTER_A0 + end))
        end++;
    state->first_spill_accumulator = REGISTER_A0 + first;
    state->spill_accumulators = end - first;
}

void begin_spills(CgenContext *context, const CgenSpillArea *area) {
    AllocationState *state = allocation_state(context);
    state->spills = area;
    find_spare_accumulators(context, area);
    uint32_t lanes = family_of(context)->wave_size;
    state->scalars_in_lanes = area->scalar_slots <= area->whole_wave_count * lanes
                                  ? area->scalar_slots
                                  : (area->whole_wave_count - 1) * lanes;
    uint32_t words =
        area->lane_slots - state->spill_accumulators + area->scalar_slots - state->scalars_in_lanes;
    if (words)
        state->spill_offset = frame_allocate(context, words * WORD_BYTES, WORD_BYTES);
    for (uint32_t index = 0; index < area->whole_wave_count; index++)
        note_whole_wave_register(context, area->whole_wave[index]);
    note_spills(context, area->scalar_slots, area->lane_slots);
}

static void access_lane(CgenContext *context, bool is_store, CgenOperand scalar, uint32_t slot) {
    uint32_t lanes = family_of(context)->wave_size;
    CgenOperand holder = physical(allocation_state(context)->spills->whole_wave[slot / lanes], 1);
    if (is_store)
        EMIT(context, "v_writelane_b32", holder, scalar, immediate(slot % lanes), holder);
    else
        EMIT(context, "v_readlane_b32", scalar, holder, immediate(slot % lanes));
}

/* The scalar goes through lane 0 of the last whole-wave register, while the lanes after it keep
 * EXEC. The scalar's own register helps to bring that back. */
static void access_scalar_in_frame(CgenContext *context, bool is_store, CgenOperand scalar,
                                   uint32_t slot) {
    const AllocationState *state = allocation_state(context);
    CgenOperand holder =
        physical(state->spills->whole_wave[state->spills->whole_wave_count - 1], 1);
    uint32_t word =
        state->spills->lane_slots - state->spill_accumulators + slot - state->scalars_in_lanes;
    if (is_store)
        EMIT(context, "v_writelane_b32", holder, scalar, immediate(0), holder);
    for (uint32_t half = 0; half < mask_size(context); half++) {
        CgenOperand exec = physical(REGISTER_EXEC + half, 1);
        EMIT(context, "v_writelane_b32", holder, exec, immediate(1 + half), holder);
        EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER, "s_mov_b32", exec, immediate(!half));
    }
    (is_store ? frame_store : frame_load)(context, holder, state->spill_offset + word * WORD_BYTES);
    for (uint32_t half = 0; half < mask_size(context); half++) {
        EMIT(context, "v_readlane_b32", scalar, holder, immediate(1 + half));
        EMIT_FLAGGED(context, CGEN_INSTRUCTION_BARRIER, "s_mov_b32",
                     physical(REGISTER_EXEC + half, 1), scalar);
    }
    EMIT(context, "v_readlane_b32", scalar, holder, immediate(0));
}

static void access_frame(CgenContext *context, bool is_store, CgenOperand data, uint32_t slot) {
    const AllocationState *state = allocation_state(context);
    uint32_t offset = state->spill_offset + (slot - state->spill_accumulators) * WORD_BYTES;
    if (data.id < REGISTER_A0 || has_feature(context, "unified-accumulators")) {
        (is_store ? frame_store : frame_load)(context, data, offset);
        return;
    }
    /* Accumulators in a file of their own cannot reach memory. */
    CgenOperand go_between = physical(state->go_between, 1);
    for (uint32_t word = 0; word < data.size; word++, offset += WORD_BYTES) {
        if (is_store) {
            move(context, go_between, part_of(data, word, 1));
            frame_store(context, go_between, offset);
        } else {
            frame_load(context, go_between, offset);
            move(context, part_of(data, word, 1), go_between);
        }
    }
}

static void access_slots(CgenContext *context, bool is_store, CgenOperand data, uint32_t slot) {
    const AllocationState *state = allocation_state(context);
    for (uint32_t word = 0; word < data.size; word++, slot++) {
        CgenOperand one = part_of(data, word, 1);
        CgenOperand accumulator = physical(state->first_spill_accumulator + slot, 1);
        if (data.id < REGISTER_V0) {
            (slot < state->scalars_in_lanes ? access_lane
                                            : access_scalar_in_frame)(context, is_store, one, slot);
        } else if (slot < state->spill_accumulators) {
            move(context, is_store ? accumulator : one, is_store ? one : accumulator);
        } else {
            access_frame(context, is_store, part_of(data, word, data.size - word), slot);
            return;
        }
    }
}

void spill_registers(CgenContext *context, CgenOperand from, uint32_t slot) {
    access_slots(context, true, from, slot);
}

void reload_registers(CgenContext *context, CgenOperand to, uint32_t slot) {
    access_slots(context, false, to, slot);
}
