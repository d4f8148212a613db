/* Branches, calls, barriers, messages and the wave's hardware registers. */
#include "../access/memory.h"
#include "wave.h"

typedef enum Condition {
    ALWAYS,
    IF_SCC,
    IF_VCC,
    IF_EXEC,
    UNLESS = 4, /* added to one of the above */
} Condition;

enum {
    HARDWARE_MODE = 1,
    HARDWARE_APERTURES = 15,
    HARDWARE_SCRATCH_LOW = 20,
    HARDWARE_SCRATCH_HIGH = 21,
    HARDWARE_CLUSTER = 28, /* 0, as no launch has clusters */
};

enum { DEBUG_TRAP = 3, WORKGROUP_BARRIER = -1 };

static void do_nothing(Wave *wave, const Instruction *instruction) {
    (void)wave;
    (void)instruction;
}

static void change_state(Wave *wave, const Instruction *instruction) {
    wave->state = instruction->operation->variant;
}

static void jump_by(Wave *wave, const CgenOperand *words) {
    wave->next_address += (uint64_t)(4 * sign_extend((uint64_t)words->value, 16));
}

static void branch(Wave *wave, const Instruction *instruction) {
    uint32_t condition = instruction->operation->variant;
    if (condition % UNLESS == IF_VCC)
        check_arrived(wave, halves_of(REGISTER_VCC, wave->size / 32));
    const uint64_t values[] = {[ALWAYS] = 1,
                               [IF_SCC] = wave->scalars[REGISTER_SCC],
                               [IF_VCC] = read_mask(wave, REGISTER_VCC),
                               [IF_EXEC] = active_lanes(wave)};
    if ((values[condition % UNLESS] != 0) != (condition >= UNLESS))
        jump_by(wave, &instruction->operands[0]);
}

static void get_address(Wave *wave, const Instruction *instruction) {
    write_scalar(wave, &instruction->operands[0], wave->next_address);
}

static void jump(Wave *wave, const Instruction *instruction) {
    wave->next_address = read_scalar(wave, &instruction->operands[0]);
}

static void call_indirectly(Wave *wave, const Instruction *instruction) {
    uint64_t target = read_scalar(wave, &instruction->operands[1]);
    get_address(wave, instruction);
    wave->next_address = target;
}

static void call(Wave *wave, const Instruction *instruction) {
    get_address(wave, instruction);
    jump_by(wave, &instruction->operands[1]);
}

static void trap(Wave *wave, const Instruction *instruction) {
    if (instruction->operands[0].value != DEBUG_TRAP)
        fail(wave->run, "the kernel trapped");
}

static void halt(Wave *wave, const Instruction *instruction) {
    if (instruction->operands[0].value & 1)
        fail(wave->run, "the kernel halted");
}

static void check_barrier(Wave *wave, const CgenOperand *number) {
    if ((int16_t)read_scalar(wave, number) != WORKGROUP_BARRIER)
        fail(wave->run, "only the workgroup's barrier, -1, is simulated");
}

static void signal_barrier(Wave *wave, const Instruction *instruction) {
    check_barrier(wave, &instruction->operands[0]);
    time_barrier_signal(wave);
    wave->barriers_signalled++;
}

static void signal_barrier_first(Wave *wave, const Instruction *instruction) {
    signal_barrier(wave, instruction);
    const Workgroup *group = wave->group;
    wave->scalars[REGISTER_SCC] = 1;
    for (const Wave *other = group->waves; other < group->waves + group->wave_count; other++)
        if (other != wave && other->barriers_signalled >= wave->barriers_signalled)
            wave->scalars[REGISTER_SCC] = 0;
}

static void wait_at_barrier(Wave *wave, const Instruction *instruction) {
    check_barrier(wave, &instruction->operands[0]);
    wave->state = WAVE_AT_BARRIER;
}

/* RDNA4 ISA 5.6: whether it is valid, its members, and how many of them have signalled. */
static void get_barrier_state(Wave *wave, const Instruction *instruction) {
    check_barrier(wave, &instruction->operands[1]);
    const Workgroup *group = wave->group;
    if (group->wave_count == 1)
        fail(wave->run, "the state of the barrier of a single wave is not simulated");
    const Wave *end = group->waves + group->wave_count;
    uint64_t completed = UINT64_MAX;
    for (const Wave *other = group->waves; other < end; other++)
        if (other->state != WAVE_ENDED && other->barriers_signalled < completed)
            completed = other->barriers_signalled;
    uint32_t state = 1;
    for (const Wave *other = group->waves; other < end; other++)
        if (other->state != WAVE_ENDED)
            state += 1U << 4 | (uint32_t)(other->barriers_signalled > completed) << 16;
    write_scalar(wave, &instruction->operands[0], state);
    issue(wave, STREAM_SCALAR, instruction->awaited[0], WRITES_ANY_TIME);
}

static void barrier(Wave *wave, const Instruction *instruction) {
    (void)instruction;
    time_barrier_signal(wave);
    wave->barriers_signalled++;
    wave->state = WAVE_AT_BARRIER;
}

/* Clocks count the instructions executed. */
static void read_clock(Wave *wave, const Instruction *instruction) {
    Halves result = instruction->awaited[0];
    write_scalar(wave, &instruction->operands[0], wave->run->statistics[STATISTIC_INSTRUCTIONS]);
    issue(wave, STREAM_SCALAR, result, WRITES_ANY_TIME);
}

/* NULL for one that is read-only, or that has no effect on a kernel. */
static uint32_t *writable_register(Wave *wave, uint64_t id) {
    bool has_scratch = wave->run->processor.scratch_base == SCRATCH_BASE_ABSOLUTE;
    if (has_scratch && (id == HARDWARE_SCRATCH_LOW || id == HARDWARE_SCRATCH_HIGH))
        return &wave->scalars[REGISTER_FLAT_SCRATCH + id - HARDWARE_SCRATCH_LOW];
    return id == HARDWARE_MODE ? &wave->mode : NULL;
}

static uint32_t field_mask(uint64_t field) {
    return (uint32_t)(low_bits((uint32_t)bit_field(field, 11, 5) + 1) << bit_field(field, 6, 5));
}

static void get_register(Wave *wave, const Instruction *instruction) {
    uint64_t field = read_scalar(wave, &instruction->operands[1]);
    const uint32_t *stored = writable_register(wave, bit_field(field, 0, 6));
    uint32_t value = SHARED_APERTURE | PRIVATE_APERTURE >> 16;
    if (stored)
        value = *stored;
    else if (bit_field(field, 0, 6) == HARDWARE_CLUSTER && wave->run->processor.has_clusters)
        value = 0;
    else if (bit_field(field, 0, 6) != HARDWARE_APERTURES)
        fill_with_junk(wave->run, &value, sizeof value);
    write_scalar(wave, &instruction->operands[0],
                 (value & field_mask(field)) >> bit_field(field, 6, 5));
}

static void set_register(Wave *wave, const Instruction *instruction) {
    uint64_t field = read_scalar(wave, &instruction->operands[0]);
    uint64_t value = read_scalar(wave, &instruction->operands[1]) << bit_field(field, 6, 5);
    uint32_t *stored = writable_register(wave, bit_field(field, 0, 6));
    if (stored)
        *stored = (*stored & ~field_mask(field)) | ((uint32_t)value & field_mask(field));
}

/* The variant is where the four bits lie in MODE. */
static void set_mode(Wave *wave, const Instruction *instruction) {
    uint32_t shift = instruction->operation->variant;
    uint32_t bits = (uint32_t)instruction->operands[0].value & 15;
    wave->mode = (wave->mode & ~(15U << shift)) | bits << shift;
}

/* While indexing is on, M0 has an index in bits 7:0 and the operands it applies to in 15:12. */
static void set_index(Wave *wave, const Instruction *instruction) {
    uint32_t *m0 = &wave->scalars[REGISTER_M0];
    *m0 = (*m0 & ~0xffU) | (uint8_t)read_scalar(wave, &instruction->operands[0]);
}

static void set_indexed_operands(Wave *wave, const Instruction *instruction) {
    uint32_t *m0 = &wave->scalars[REGISTER_M0];
    uint32_t operands = (uint32_t)instruction->operands[instruction->operand_count - 1].value & 15;
    *m0 = (*m0 & ~0xf000U) | operands << 12;
}

static void start_indexing(Wave *wave, const Instruction *instruction) {
    set_index(wave, instruction);
    set_indexed_operands(wave, instruction);
    wave->mode |= MODE_INDEXING;
}

static void stop_indexing(Wave *wave, const Instruction *instruction) {
    (void)instruction;
    wave->mode &= ~(uint32_t)MODE_INDEXING;
}

#define CONTROL(pattern, function, value) \
    { .names = (pattern), .execute = (function), .variant = (value) }

const Operation control_operations[] = {
    CONTROL("s_{nop,clause,delay_alu,setprio,wakeup,sendmsg,sendmsghalt} v_nop ds_nop", do_nothing,
            0),
    CONTROL("s_wait_{alu,expcnt,bvhcnt,event} s_waitcnt_{depctr,expcnt}", do_nothing, 0),
    CONTROL("s_{inst_prefetch,set_inst_prefetch_distance,icache_inv,gl1_inv}", do_nothing, 0),
    CONTROL("s_{,buffer_}prefetch_{data,inst}{,_pc_rel} s_dcache_{inv,wb}{,_vol}", do_nothing, 0),
    CONTROL("s_{inc,dec}perflevel s_ttracedata{,_imm}", do_nothing, 0),
    CONTROL("buffer_{wbinvl1,wbinvl1_vol,gl0_inv,gl1_inv}", do_nothing, 0),
    CONTROL("s_endpgm", change_state, WAVE_ENDED),
    CONTROL("s_sleep{,_var}", change_state, WAVE_RESTING),
    CONTROL("s_branch", branch, ALWAYS),
    CONTROL("s_cbranch_scc1", branch, IF_SCC),
    CONTROL("s_cbranch_scc0", branch, UNLESS + IF_SCC),
    CONTROL("s_cbranch_vccnz", branch, IF_VCC),
    CONTROL("s_cbranch_vccz", branch, UNLESS + IF_VCC),
    CONTROL("s_cbranch_execnz", branch, IF_EXEC),
    CONTROL("s_cbranch_execz", branch, UNLESS + IF_EXEC),
    CONTROL("s_getpc_b64", get_address, 0),
    CONTROL("s_setpc_b64", jump, 0),
    CONTROL("s_swappc_b64", call_indirectly, 0),
    CONTROL("s_call_b64", call, 0),
    CONTROL("s_trap", trap, 0),
    CONTROL("s_sethalt", halt, 0),
    CONTROL("s_barrier", barrier, 0),
    CONTROL("s_barrier_signal", signal_barrier, 0),
    CONTROL("s_barrier_signal_isfirst", signal_barrier_first, 0),
    CONTROL("s_barrier_wait", wait_at_barrier, 0),
    CONTROL("s_get_barrier_state", get_barrier_state, 0),
    CONTROL("s_mem{,real}time s_sendmsg_rtn_b{32,64}", read_clock, 0),
    CONTROL("s_getreg_b32", get_register, 0),
    CONTROL("s_setreg{,_imm32}_b32", set_register, 0),
    CONTROL("s_round_mode", set_mode, 0),
    CONTROL("s_denorm_mode", set_mode, 4),
    CONTROL("s_set_gpr_idx_on", start_indexing, 0),
    CONTROL("s_set_gpr_idx_off", stop_indexing, 0),
    CONTROL("s_set_gpr_idx_idx", set_index, 0),
    CONTROL("s_set_gpr_idx_mode", set_indexed_operands, 0),
    {0},
};
