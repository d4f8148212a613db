/* Runs a workgroup on the host, with a coroutine for each lane.
 *
 * A lane runs until it calls an intrinsic that involves others. Unoptimised code lies in the order
 * of its source, so of the lanes of a wave, those that wait at the lowest address are furthest
 * behind: they are the active ones. A barrier lets go when no wave has anything else to do. */
#include "runs.h"

#include <ucontext.h>

enum { STACK_BYTES = 1 << 17 };

typedef struct Lane {
    ucontext_t context;
    uintptr_t waits_at; /* 0 once it has ended */
    bool is_at_barrier;
    uint64_t offered;
    _Alignas(64) char stack[STACK_BYTES];
} Lane;

/* Compiled kernels have no way to pass this along. */
static struct {
    const Program *program;
    HostKernel *kernel;
    Buffers *buffers;
    ucontext_t scheduler;
    Lane lanes[MOST_LANES];
    int id;
    uint64_t active, values[64]; /* of the wave that runs */
} group;

static void run_lane(void) {
    const Scalars *scalars = &group.program->scalars;
    group.kernel(group.buffers->input, group.buffers->output, scalars->first, scalars->second,
                 scalars->wide, scalars->narrow);
    group.lanes[group.id].waits_at = 0;
}

static void resume(int id) {
    group.id = id;
    swapcontext(&group.scheduler, &group.lanes[id].context);
}

static bool advance_wave(int first, int count) {
    const Lane *lanes = group.lanes + first;
    uintptr_t lowest = UINTPTR_MAX;
    for (int i = 0; i < count; i++)
        if (lanes[i].waits_at && !lanes[i].is_at_barrier)
            lowest = MIN(lowest, lanes[i].waits_at);
    group.active = 0;
    for (int i = 0; i < count; i++) {
        group.active |= (uint64_t)(lanes[i].waits_at == lowest) << i;
        group.values[i] = lanes[i].offered;
    }
    for (int i = 0; i < count; i++)
        if (group.active >> i & 1)
            resume(first + i);
    return group.active;
}

static void start_lane(int id) {
    Lane *lane = &group.lanes[id];
    getcontext(&lane->context);
    lane->context.uc_stack = (stack_t){.ss_sp = lane->stack, .ss_size = STACK_BYTES};
    lane->context.uc_link = &group.scheduler;
    makecontext(&lane->context, run_lane, 0);
    resume(id);
}

void run_on_host(const Program *program, HostKernel *kernel, Buffers *buffers) {
    group.program = program;
    group.kernel = kernel;
    group.buffers = buffers;
    for (int id = 0; id < program->lanes; id++)
        start_lane(id);
    int wave_size = program->chip->wave_size;
    for (bool has_waited = true; has_waited;) {
        for (int first = 0; first < program->lanes; first += wave_size)
            while (advance_wave(first, MIN(wave_size, program->lanes - first)))
                continue;
        has_waited = false;
        for (int id = 0; id < program->lanes; id++) {
            if (group.lanes[id].is_at_barrier) {
                has_waited = true;
                resume(id);
            }
        }
    }
}

static int own_lane(void) {
    return group.id % group.program->chip->wave_size;
}

static void wait_at(const void *place, uint64_t offered, bool is_barrier) {
    Lane *lane = &group.lanes[group.id];
    lane->waits_at = (uintptr_t)place;
    lane->offered = offered;
    lane->is_at_barrier = is_barrier;
    swapcontext(&lane->context, &group.scheduler);
    lane->is_at_barrier = false;
}

/* ---- The intrinsics. After MEET, `group` has the active lanes and what each has offered. ---- */

#define MEET(offered) wait_at(__builtin_return_address(0), offered, false)

static uint64_t lanes_with_values(void) {
    uint64_t mask = 0;
    for (int i = 0; i < 64; i++)
        mask |= (uint64_t)(group.values[i] != 0) << i;
    return mask & group.active;
}

static uint64_t first_value(void) {
    return group.values[__builtin_ctzll(group.active)];
}

static uint32_t count_below(uint64_t mask) {
    return __builtin_popcountll(mask & ((UINT64_C(1) << own_lane()) - 1));
}

static int quad_source(int lane, uint32_t pattern) {
    return (lane & ~3) | (int)(pattern >> 2 * (lane & 3) & 3);
}

/* The lane that a DPP control reads, or -1 beyond the row. */
static int row_source(int lane, uint32_t control) {
    int row = lane & ~15, column = lane & 15, amount = (int)control & 15;
    switch (control >> 4) {
    case 0x10:
        return column + amount < 16 ? lane + amount : -1;
    case 0x11:
        return column >= amount ? lane - amount : -1;
    case 0x12:
        return row | ((column - amount) & 15);
    case 0x14:
        return lane ^ (amount ? 7 : 15);
    default:
        return quad_source(lane, control);
    }
}

static uint32_t move_in_rows(uint32_t old, uint32_t control, uint32_t rows, uint32_t banks,
                             bool gives_zero) {
    int lane = own_lane(), source = row_source(lane, control);
    if (!(rows >> lane / 16 & 1) || !(banks >> lane / 4 % 4 & 1))
        return old;
    if (source < 0 || !(group.active >> source & 1))
        return gives_zero ? 0 : old;
    return group.values[source];
}

static uint32_t swizzle(uint32_t pattern) {
    int lane = own_lane();
    int masked = (int)((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
    return group.values[pattern & 0x8000 ? quad_source(lane, pattern) : (lane & 32) | masked];
}

static uint32_t select_in_row(int lane, uint64_t low, uint64_t high) {
    return group.values[(lane & ~15) | ((high << 32 | low) >> 4 * (lane & 15) & 15)];
}

#define REDUCE(type, formula)                         \
    MEET(value);                                      \
    type a = first_value();                           \
    uint64_t rest = group.active;                     \
    while (rest &= rest - 1) {                        \
        type b = group.values[__builtin_ctzll(rest)]; \
        a = formula;                                  \
    }                                                 \
    return a

typedef uint8_t i1;
typedef uint32_t i32;
typedef uint64_t i64;

/* X(name in C, name in IR, result, parameters in C, parameters in IR, body) */
#define INTRINSICS(X)                                                                              \
    X(id, "workitem.id.x", i32, (void), "", return group.id)                                       \
    X(barrier, "s.barrier", void, (void), "", wait_at(__builtin_return_address(0), 0, true))       \
    X(wave_barrier, "wave.barrier", void, (void), "", MEET(0))                                     \
    X(ballot32, "ballot.i32", i32, (i1 bit), "i1", MEET(bit & 1); return lanes_with_values())      \
    X(ballot64, "ballot.i64", i64, (i1 bit), "i1", MEET(bit & 1); return lanes_with_values())      \
    X(low, "mbcnt.lo", i32, (i32 mask, i32 sum), "i32, i32", return sum + count_below(mask))       \
    X(high, "mbcnt.hi", i32, (i32 mask, i32 sum), "i32, i32",                                      \
      return sum + count_below((i64)mask << 32))                                                   \
    X(first32, "readfirstlane.i32", i32, (i32 value), "i32", MEET(value); return first_value())    \
    X(first64, "readfirstlane.i64", i64, (i64 value), "i64", MEET(value); return first_value())    \
    X(read32, "readlane.i32", i32, (i32 value, i32 lane), "i32, i32", MEET(value);                 \
      return group.values[lane % 64])                                                              \
    X(read64, "readlane.i64", i64, (i64 value, i32 lane), "i64, i32", MEET(value);                 \
      return group.values[lane % 64])                                                              \
    X(write, "writelane.i32", i32, (i32 value, i32 lane, i32 old), "i32, i32, i32",                \
      return (int)lane == own_lane() ? value : old)                                                \
    X(swizzle, "ds.swizzle", i32, (i32 value, i32 pattern), "i32, i32", MEET(value);               \
      return swizzle(pattern))                                                                     \
    X(permute, "ds.bpermute", i32, (i32 address, i32 value), "i32, i32", MEET(value);              \
      return group.values[address / 4 % 64])                                                       \
    X(dpp, "update.dpp.i32", i32, (i32 old, i32 value, i32 control, i32 rows, i32 banks, i1 zero), \
      "i32, i32, i32, i32, i32, i1", MEET(value);                                                  \
      return move_in_rows(old, control, rows, banks, zero & 1))                                    \
    X(same_row, "permlane16.i32", i32, (G_GNUC_UNUSED i32 old, i32 value, i32 low, i32 high),      \
      "i32, i32, i32, i32, i1, i1", MEET(value);                                                   \
      return select_in_row(own_lane(), low, high))                                                 \
    X(other_row, "permlanex16.i32", i32, (G_GNUC_UNUSED i32 old, i32 value, i32 low, i32 high),    \
      "i32, i32, i32, i32, i1, i1", MEET(value);                                                   \
      return select_in_row(own_lane() ^ 16, low, high))                                            \
    X(umin, "wave.reduce.umin.i32", i32, (i32 value), "i32, i32", REDUCE(i32, MIN(a, b)))          \
    X(umax, "wave.reduce.umax.i32", i32, (i32 value), "i32, i32", REDUCE(i32, MAX(a, b)))          \
    X(smin, "wave.reduce.min.i32", i32, (i32 value), "i32, i32", REDUCE(int32_t, MIN(a, b)))       \
    X(smax, "wave.reduce.max.i32", i32, (i32 value), "i32, i32", REDUCE(int32_t, MAX(a, b)))       \
    X(sum, "wave.reduce.add.i32", i32, (i32 value), "i32, i32", REDUCE(i32, a + b))                \
    X(all, "wave.reduce.and.i32", i32, (i32 value), "i32, i32", REDUCE(i32, (a & b)))              \
    X(any, "wave.reduce.or.i32", i32, (i32 value), "i32, i32", REDUCE(i32, a | b))                 \
    X(parity, "wave.reduce.xor.i32", i32, (i32 value), "i32, i32", REDUCE(i32, a ^ b))

#define DEFINE(function, name, result, parameters, types, ...)        \
    CGEN_API result host_##function parameters __asm__("host." name); \
    result host_##function parameters {                               \
        __VA_ARGS__;                                                  \
    }
#define DECLARE(function, name, result, parameters, types, ...) \
    "declare " #result " @host." name "(" types ")\n"

INTRINSICS(DEFINE)
const char host_declarations[] = INTRINSICS(DECLARE);
