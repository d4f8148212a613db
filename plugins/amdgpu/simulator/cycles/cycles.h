/* An estimate of the cycles that a launch costs. docs/simulator.md states the model.
 *
 *   cost.c      what an instruction asks of which units, worked out when it is decoded
 *   clock.c     each wave's time, as if it had a SIMD to itself
 *   estimate.c  how much of that time other waves on the SIMD would fill
 *
 * Nothing here changes what a kernel computes. */
#ifndef AMDGPU_SIMULATOR_CYCLES_H
#define AMDGPU_SIMULATOR_CYCLES_H

#include "../wave/waits.h"

/* A wave waits for one of the ALUs to be free, and leaves an access in the unit's queue. */
typedef enum Unit {
    UNIT_SCALAR,
    UNIT_VECTOR,
    UNIT_TRANSCENDENTAL,
    UNIT_MATRIX,
    UNIT_FIRST_QUEUED,
    UNIT_LDS = UNIT_FIRST_QUEUED,
    UNIT_VECTOR_MEMORY,
    UNIT_COUNT,
} Unit;

/* What a cycle of a wave's time goes to. */
typedef enum Cause {
    CAUSE_ISSUE,
    CAUSE_BUSY_UNIT,
    CAUSE_OPERAND,
    CAUSE_NOP,
    CAUSE_BRANCH,
    CAUSE_SCALAR_MEMORY,
    CAUSE_LDS,
    CAUSE_VECTOR_MEMORY,
    CAUSE_BARRIER,
    CAUSE_COUNT,
} Cause;

/* The results that s_delay_alu counts back through. */
typedef enum Pipe { PIPE_NONE, PIPE_SCALAR, PIPE_VECTOR, PIPE_TRANSCENDENTAL, PIPE_COUNT } Pipe;

typedef struct Registers {
    uint16_t first, end;
} Registers;

typedef struct RegisterList {
    uint32_t count;
    Registers items[4 * MOST_OPERANDS]; /* those of a pair, with the implicit ones */
} RegisterList;

typedef struct Cost {
    uint32_t busy[UNIT_COUNT];
    uint32_t idle;    /* cycles that it asks the wave to do nothing for */
    uint32_t latency; /* from the end of the units' work to the result */
    Pipe pipe;
    bool is_delay;
    RegisterList sources, results; /* without the results that a wait must prove */
} Cost;

enum { PIPE_DEPTH = 4 };

typedef struct Clock {
    uint64_t now;
    uint64_t unit_free[UNIT_COUNT];
    uint64_t ready[REGISTER_COUNT];
    uint64_t recent[PIPE_COUNT][PIPE_DEPTH]; /* when results are ready, the latest first */
    uint32_t second_delay, until_second_delay;
    uint64_t finish;                                  /* of the running instruction */
    uint64_t returns[STREAM_COUNT][MOST_OUTSTANDING]; /* by ticket */
} Clock;

// clang-format off
#define FIGURES(X) \
    X(issue_cycles) X(simd_lanes) X(taken_branch_cycles) \
    X(transcendental_slowdown) X(f64_slowdown) X(multiply_slowdown) X(i64_slowdown) X(fma_slowdown) \
    X(has_transcendental_unit) X(has_matrix_unit) \
    X(scalar_latency) X(vector_latency) X(transcendental_latency) \
    X(scalar_memory_latency) X(lds_latency) X(vector_memory_latency) \
    X(lds_bytes_per_cycle) X(vector_memory_bytes_per_cycle) \
    X(narrow_mfma_speedup) X(wmma_rate_16) X(wmma_rate_8) X(wmma_rate_4) \
    X(most_waves) X(sgpr_steps) X(shared_lds_bytes) X(vgpr_file_words) X(vgpr_file_granule_words)
// clang-format on

/* The processor's parameters of these names, and sums over all waves. */
typedef struct Estimate {
#define FIGURE_MEMBER(name) uint64_t name;
    FIGURES(FIGURE_MEMBER)
    bool stalls_pipe; /* a dependence that no delay announces holds up all waves */
    uint64_t spent[CAUSE_COUNT];
    uint64_t busy[UNIT_COUNT];
} Estimate;

/* Sets run->estimate, without which the functions on a wave's clock do nothing. */
void begin_estimate(Run *);
void report_estimate(const Run *);

const Cost *cost_of(Run *, const Instruction *);

/* Before the instruction is executed, and after it if the wave goes elsewhere than to the next. */
void time_instruction(Wave *, const Instruction *);
void time_taken_branch(Wave *);
/* The running instruction is the latest access of the stream. */
void time_access(Wave *, Stream);
/* The wave waits until all but so many of the stream's accesses have returned. */
void time_wait(Wave *, Stream, uint32_t outstanding);
/* Before the count of barriers that the wave has signalled, or passed, goes up. */
void time_barrier_signal(Wave *);
void time_barrier_pass(Wave *);

#endif
