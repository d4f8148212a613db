/* A wave's time on a SIMD of its own. It issues in order, and each cycle is put down to one cause.
 */
#include <string.h>

#include "../wave/wave.h"

/* RDNA4 ISA 5.8: the codes of s_delay_alu. */
enum { DELAY_VECTOR = 1, DELAY_TRANSCENDENTAL = 5, DELAY_SCALAR = 8 };

static uint64_t later(uint64_t first, uint64_t second) {
    return first > second ? first : second;
}

/* Returns how long that took. */
static uint64_t wait_until(Wave *wave, uint64_t time, Cause cause) {
    uint64_t cycles = later(time, wave->clock.now) - wave->clock.now;
    wave->run->estimate->spent[cause] += cycles;
    wave->clock.now += cycles;
    return cycles;
}

static void spend(Wave *wave, uint64_t cycles, Cause cause) {
    wait_until(wave, wave->clock.now + cycles, cause);
}

static void delay(Wave *wave, uint32_t code) {
    const Clock *clock = &wave->clock;
    if (code >= DELAY_SCALAR)
        wait_until(wave, clock->recent[PIPE_SCALAR][0], CAUSE_OPERAND);
    else if (code >= DELAY_TRANSCENDENTAL)
        wait_until(wave, clock->recent[PIPE_TRANSCENDENTAL][code - DELAY_TRANSCENDENTAL],
                   CAUSE_OPERAND);
    else if (code >= DELAY_VECTOR)
        wait_until(wave, clock->recent[PIPE_VECTOR][code - DELAY_VECTOR], CAUSE_OPERAND);
}

static void begin_delays(Wave *wave, uint64_t fields) {
    delay(wave, (uint32_t)bit_field(fields, 0, 4));
    wave->clock.until_second_delay = (uint32_t)bit_field(fields, 4, 3) + 1;
    wave->clock.second_delay = (uint32_t)bit_field(fields, 7, 4);
}

static void await_operands(Wave *wave, const Cost *cost) {
    Clock *clock = &wave->clock;
    if (clock->until_second_delay && --clock->until_second_delay == 0)
        delay(wave, clock->second_delay);
    uint64_t ready = 0;
    for (uint32_t i = 0; i < cost->sources.count; i++)
        for (uint32_t at = cost->sources.items[i].first; at < cost->sources.items[i].end; at++)
            ready = later(ready, clock->ready[at]);
    uint64_t stall = wait_until(wave, ready, CAUSE_OPERAND);
    if (wave->run->estimate->stalls_pipe && cost->busy[UNIT_VECTOR])
        wave->run->estimate->busy[UNIT_VECTOR] += stall;
}

static void await_units(Wave *wave, const Cost *cost) {
    for (Unit unit = 0; unit < UNIT_FIRST_QUEUED; unit++)
        if (cost->busy[unit])
            wait_until(wave, wave->clock.unit_free[unit], CAUSE_BUSY_UNIT);
}

/* Returns when they are all done. */
static uint64_t occupy_units(Wave *wave, const Cost *cost) {
    Clock *clock = &wave->clock;
    uint64_t end = clock->now;
    for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
        if (!cost->busy[unit])
            continue;
        clock->unit_free[unit] = later(clock->unit_free[unit], clock->now) + cost->busy[unit];
        wave->run->estimate->busy[unit] += cost->busy[unit];
        end = later(end, clock->unit_free[unit]);
    }
    return end;
}

void time_instruction(Wave *wave, const Instruction *instruction) {
    const Cost *cost = instruction->cost;
    Clock *clock = &wave->clock;
    if (!cost)
        return;
    if (cost->is_delay) {
        begin_delays(wave, (uint64_t)instruction->operands[0].value);
        return;
    }
    await_units(wave, cost);
    await_operands(wave, cost);
    clock->finish = occupy_units(wave, cost) + cost->latency;
    for (uint32_t i = 0; i < cost->results.count; i++)
        for (uint32_t at = cost->results.items[i].first; at < cost->results.items[i].end; at++)
            clock->ready[at] = clock->finish;
    uint64_t *recent = clock->recent[cost->pipe];
    memmove(recent + 1, recent, (PIPE_DEPTH - 1) * sizeof *recent);
    recent[0] = clock->finish;
    spend(wave, wave->run->estimate->issue_cycles, CAUSE_ISSUE);
    spend(wave, cost->idle, CAUSE_NOP);
}

void time_taken_branch(Wave *wave) {
    if (wave->run->estimate)
        spend(wave, wave->run->estimate->taken_branch_cycles, CAUSE_BRANCH);
}

void time_access(Wave *wave, Stream stream) {
    uint64_t *returns = wave->clock.returns[stream];
    uint32_t ticket = wave->waits.issued[stream];
    returns[ticket % MOST_OUTSTANDING] =
        later(wave->clock.finish, returns[(ticket - 1) % MOST_OUTSTANDING]);
}

void time_wait(Wave *wave, Stream stream, uint32_t outstanding) {
    if (!wave->run->estimate || outstanding >= MOST_OUTSTANDING)
        return;
    Cause cause = stream == STREAM_SCALAR ? CAUSE_SCALAR_MEMORY : CAUSE_VECTOR_MEMORY;
    uint32_t ticket = wave->waits.issued[stream] - outstanding;
    wait_until(wave, wave->clock.returns[stream][ticket % MOST_OUTSTANDING],
               stream == STREAM_LDS || stream == STREAM_FLAT_LDS ? CAUSE_LDS : cause);
}

/* No wave is more than one barrier ahead of another, so two times are enough. */
void time_barrier_signal(Wave *wave) {
    uint64_t *arrival = &wave->group->last_arrivals[wave->barriers_signalled % 2];
    *arrival = later(*arrival, wave->clock.now);
}

void time_barrier_pass(Wave *wave) {
    if (wave->run->estimate)
        wait_until(wave, wave->group->last_arrivals[wave->barriers_passed % 2], CAUSE_BARRIER);
}
