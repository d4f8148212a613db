/* Moves between lanes and between registers. */
#include "../launch/launch.h"
#include "alu.h"

enum { ROW = 16 };

/* The values of dpp_ctrl. Those up to ROW_XOR are followed by an amount. */
enum {
    DPP_ROW_LEFT = 0x100,
    DPP_ROW_RIGHT = 0x110,
    DPP_ROW_ROTATE = 0x120,
    DPP_ROW_SHARE = 0x150,
    DPP_ROW_XOR = 0x160,
    DPP_WAVE_LEFT = 0x130,
    DPP_WAVE_ROTATE_LEFT = 0x134,
    DPP_WAVE_RIGHT = 0x138,
    DPP_WAVE_ROTATE_RIGHT = 0x13c,
    DPP_ROW_MIRROR = 0x140,
    DPP_HALF_ROW_MIRROR = 0x141,
    DPP_BROADCAST_15 = 0x142,
    DPP_BROADCAST_31 = 0x143,
};

static int origin_across_rows(const Wave *wave, int control, int lane) {
    switch (control) {
    case DPP_WAVE_LEFT:
        return lane + 1 < MOST_LANES ? lane + 1 : NO_LANE;
    case DPP_WAVE_ROTATE_LEFT:
        return (lane + 1) % MOST_LANES;
    case DPP_WAVE_RIGHT:
        return lane > 0 ? lane - 1 : NO_LANE;
    case DPP_WAVE_ROTATE_RIGHT:
        return (lane + MOST_LANES - 1) % MOST_LANES;
    case DPP_ROW_MIRROR:
        return lane ^ (ROW - 1);
    case DPP_HALF_ROW_MIRROR:
        return lane ^ (ROW / 2 - 1);
    case DPP_BROADCAST_15:
        return lane >= ROW ? lane - lane % ROW - 1 : NO_LANE;
    case DPP_BROADCAST_31:
        return lane >= 2 * ROW ? 2 * ROW - 1 : NO_LANE;
    default:
        fail(wave->run, "the DPP control 0x%x is reserved", (unsigned)control);
    }
}

static int origin_of(const Wave *wave, int control, int lane) {
    int place = lane % ROW;
    int amount = control % ROW;
    if (control < DPP_ROW_LEFT)
        return lane - lane % 4 + (control >> 2 * (lane % 4) & 3);
    switch (control - amount) {
    case DPP_ROW_LEFT:
        return place + amount < ROW ? lane + amount : NO_LANE;
    case DPP_ROW_RIGHT:
        return place >= amount ? lane - amount : NO_LANE;
    case DPP_ROW_ROTATE:
        return lane - place + (place + ROW - amount) % ROW;
    case DPP_ROW_SHARE:
        return lane - place + amount;
    case DPP_ROW_XOR:
        return lane ^ amount;
    default:
        return origin_across_rows(wave, control, lane);
    }
}

uint64_t route_lanes(const Wave *wave, const Instruction *instruction, int8_t from[MOST_LANES]) {
    const int32_t *attributes = instruction->attributes;
    bool is_dpp8 = has_attribute(instruction, ATTRIBUTE_DPP8);
    uint64_t readable = attributes[ATTRIBUTE_FI] ? UINT64_MAX : active_lanes(wave);
    uint64_t writing = 0;
    FOR_EACH_LANE(lane, active_lanes(wave)) {
        int origin = is_dpp8
                         ? (int)(lane - lane % 8) + (attributes[ATTRIBUTE_DPP8] >> lane % 8 * 3 & 7)
                         : origin_of(wave, attributes[ATTRIBUTE_DPP_CTRL], (int)lane);
        bool is_valid = origin != NO_LANE && readable >> origin & 1;
        bool is_enabled = attributes[ATTRIBUTE_ROW_MASK] >> lane / ROW &
                          attributes[ATTRIBUTE_BANK_MASK] >> lane / 4 % 4 & 1;
        from[lane] = (int8_t)(is_valid ? origin : NO_LANE);
        if (is_dpp8 || (is_enabled && (is_valid || attributes[ATTRIBUTE_BOUND_CTRL])))
            writing |= 1ULL << lane;
    }
    return writing;
}

static void read_first_lane(Wave *wave, const Instruction *instruction) {
    uint64_t lane = active_lanes(wave) ? (uint64_t)__builtin_ctzll(active_lanes(wave)) : 0;
    write_scalar(wave, &instruction->operands[0], read_lane(wave, &instruction->operands[1], lane));
}

static void read_one_lane(Wave *wave, const Instruction *instruction) {
    const CgenOperand *operands = instruction->operands;
    uint64_t lane = read_scalar(wave, &operands[2]) % wave->size;
    write_scalar(wave, &operands[0], read_lane(wave, &operands[1], lane));
}

static void write_one_lane(Wave *wave, const Instruction *instruction) {
    const CgenOperand *operands = instruction->operands;
    uint64_t lane = read_scalar(wave, &operands[2]) % wave->size;
    vector_register(wave, operands[0].id)[lane] = (uint32_t)read_scalar(wave, &operands[1]);
}

enum { OTHER_ROW = ROW, SELECTS_PER_LANE = 1 };

/* Bit 0 of op_sel fetches from inactive lanes; bit 1 has them give zero, not keep the result. */
static void permute_row(Wave *wave, const Instruction *instruction) {
    const CgenOperand *operands = instruction->operands;
    uint32_t variant = instruction->operation->variant;
    int32_t controls = instruction->attributes[ATTRIBUTE_OP_SEL];
    uint32_t old[MOST_LANES];
    memcpy(old, vector_register(wave, operands[1].id), sizeof old);
    FOR_EACH_LANE(lane, active_lanes(wave)) {
        uint64_t selector = variant & SELECTS_PER_LANE
                                ? read_lane(wave, &operands[2], lane)
                                : read_scalar(wave, &operands[2 + lane % ROW / 8]) >> lane % 8 * 4;
        uint64_t origin = ((lane - lane % ROW) ^ (variant & OTHER_ROW)) + selector % ROW;
        if (controls & 1 || active_lanes(wave) >> origin & 1)
            vector_register(wave, operands[0].id)[lane] = old[origin];
        else if (controls & 2)
            vector_register(wave, operands[0].id)[lane] = 0;
    }
}

static void swap_wave_halves(Wave *wave, const Instruction *instruction) {
    uint32_t old[MOST_LANES];
    memcpy(old, vector_register(wave, instruction->operands[1].id), sizeof old);
    FOR_EACH_LANE(lane, wave->size == MOST_LANES ? active_lanes(wave) : 0)
        vector_register(wave, instruction->operands[0].id)[lane] = old[lane ^ 32];
}

/* Swaps the odd groups of lanes in the first register with the even ones in the second. The variant
 * is the size of a group, or 0 to swap the two registers lane for lane. */
static void swap_registers(Wave *wave, const Instruction *instruction) {
    uint32_t group = instruction->operation->variant;
    uint32_t *first = vector_register(wave, instruction->operands[0].id);
    uint32_t *second = vector_register(wave, instruction->operands[1].id);
    FOR_EACH_LANE(lane, active_lanes(wave)) {
        if (lane & group)
            continue;
        uint32_t kept = first[lane + group];
        first[lane + group] = second[lane];
        second[lane] = kept;
    }
}

static void swap_halves(Wave *wave, const Instruction *instruction) {
    const CgenOperand *operands = instruction->operands;
    uint32_t *first = vector_register(wave, operands[0].id);
    uint32_t *second = vector_register(wave, operands[1].id);
    uint32_t first_shift = operands[0].modifiers & CGEN_MODIFIER_HIGH_HALF ? 16 : 0;
    uint32_t second_shift = operands[1].modifiers & CGEN_MODIFIER_HIGH_HALF ? 16 : 0;
    FOR_EACH_LANE(lane, active_lanes(wave)) {
        uint32_t difference = (first[lane] >> first_shift ^ second[lane] >> second_shift) & 0xffff;
        first[lane] ^= difference << first_shift;
        second[lane] ^= difference << second_shift;
    }
}

/* op_sel picks a word of the first source for the low result, and one of the second for the high.
 */
static void move_pair(Wave *wave, const Instruction *instruction) {
    const CgenOperand *operands = instruction->operands;
    int32_t selects = instruction->attributes[ATTRIBUTE_OP_SEL];
    FOR_EACH_LANE(lane, active_lanes(wave)) {
        uint64_t low = read_lane(wave, &operands[1], lane) >> (selects & 1 ? 32 : 0);
        uint64_t high = read_lane(wave, &operands[2], lane) >> (selects & 2 ? 32 : 0);
        vector_register(wave, operands[0].id)[lane] = (uint32_t)low;
        vector_register(wave, operands[0].id + 1)[lane] = (uint32_t)high;
    }
}

enum { RELATIVE_RESULT = 1, RELATIVE_SOURCE = 2 };

/* False if M0 takes the operand out of the allocation, where the chip drops a write and reads the
 * bank's first register (RDNA4 ISA 3.3.2.2). */
static bool add_m0(Wave *wave, CgenOperand *operand) {
    uint32_t first = is_vector_register(operand) ? REGISTER_V0 : REGISTER_S0;
    uint64_t index = (uint64_t)operand->id - first + wave->scalars[REGISTER_M0];
    bool is_inside =
        index + operand->size <= (first ? wave->run->kernel->vgpr_count : REGISTER_VCC);
    operand->id = first + (is_inside ? (uint32_t)index : 0);
    if (is_inside)
        check_arrived(wave, halves_of(operand->id, operand->size));
    return is_inside;
}

static void move_relative(Wave *wave, const Instruction *instruction) {
    CgenOperand result = instruction->operands[0];
    CgenOperand source = instruction->operands[1];
    if (instruction->operation->variant & RELATIVE_SOURCE)
        add_m0(wave, &source);
    if (instruction->operation->variant & RELATIVE_RESULT && !add_m0(wave, &result))
        return;
    if (!is_vector_register(&result))
        write_scalar(wave, &result, read_scalar(wave, &source));
    else
        FOR_EACH_LANE(lane, active_lanes(wave))
            vector_register(wave, result.id)[lane] = (uint32_t)read_lane(wave, &source, lane);
}

#define MOVE(pattern, function, value) \
    { .names = (pattern), .execute = (function), .variant = (value) }

const Operation lane_operations[] = {
    MOVE("v_readfirstlane_b32", read_first_lane, 0),
    MOVE("v_readlane_b32", read_one_lane, 0),
    MOVE("v_writelane_b32", write_one_lane, 0),
    MOVE("v_permlane16_b32", permute_row, 0),
    MOVE("v_permlanex16_b32", permute_row, OTHER_ROW),
    MOVE("v_permlane16_var_b32", permute_row, SELECTS_PER_LANE),
    MOVE("v_permlanex16_var_b32", permute_row, OTHER_ROW | SELECTS_PER_LANE),
    MOVE("v_permlane64_b32", swap_wave_halves, 0),
    MOVE("v_permlane16_swap_b32", swap_registers, 16),
    MOVE("v_permlane32_swap_b32", swap_registers, 32),
    MOVE("v_swap_b32", swap_registers, 0),
    MOVE("v_swap_b16", swap_halves, 0),
    MOVE("v_pk_mov_b32", move_pair, 0),
    MOVE("{s,v}_movreld_b{32,64}", move_relative, RELATIVE_RESULT),
    MOVE("{s,v}_movrels_b{32,64}", move_relative, RELATIVE_SOURCE),
    MOVE("v_movrelsd_b32", move_relative, RELATIVE_RESULT | RELATIVE_SOURCE),
    {0},
};
