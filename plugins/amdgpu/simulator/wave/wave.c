/* The loop that steps a wave, and how a wave's place is told to the user. */
#include "wave.h"

#include <inttypes.h>
#include <stdio.h>

#include "../launch/launch.h"

enum { STEPS_IN_A_TURN = 1 << 17, TRACED_LANES = 4 };

uint64_t read_scalar(const Wave *wave, const CgenOperand *operand) {
    if (!is_register(operand))
        return (uint64_t)operand->value;
    switch (operand->id) {
    case REGISTER_VCCZ:
        return read_mask(wave, REGISTER_VCC) == 0;
    case REGISTER_EXECZ:
        return active_lanes(wave) == 0;
    case REGISTER_SCC:
        return wave->scalars[REGISTER_SCC];
    default:
        return operand->size > 1 ? read_scalar_pair(wave, operand->id) : wave->scalars[operand->id];
    }
}

void write_scalar(Wave *wave, const CgenOperand *operand, uint64_t value) {
    if (is_register(operand) && operand->size > 1)
        write_scalar_pair(wave, operand->id, value);
    else if (is_register(operand))
        wave->scalars[operand->id] = (uint32_t)value;
}

void name_register(uint32_t number, char *text, size_t size) {
    if (number >= REGISTER_A0)
        snprintf(text, size, "a%u", number - REGISTER_A0);
    else if (number >= REGISTER_V0)
        snprintf(text, size, "v%u", number - REGISTER_V0);
    else if (number < REGISTER_VCC)
        snprintf(text, size, "s%u", number);
    else
        snprintf(text, size, "%s", number < REGISTER_TTMP0 ? "vcc" : "a special register");
}

void describe_place(const Wave *wave, int lane, char *text, size_t size) {
    char address[128];
    char lane_text[24] = "";
    describe_address(wave->run, wave->address, address, sizeof address);
    if (lane != NO_LANE)
        snprintf(lane_text, sizeof lane_text, ", lane %d", lane);
    const char *instruction = instruction_text(wave->run, wave->address);
    const uint32_t *id = wave->group->id;
    snprintf(text, size, "'%.200s' at %s, workgroup %u,%u,%u, wave %u%s",
             instruction ? instruction : "?", address, id[0], id[1], id[2], wave->index, lane_text);
}

/* The line shows the first operand afterwards: a vector register in its first active lanes. */
static void trace(Wave *wave, const Instruction *instruction) {
    const CgenLaunch *launch = wave->run->launch;
    const CgenOperand *first = &instruction->operands[0];
    char address[128];
    char line[512];
    describe_address(wave->run, wave->address, address, sizeof address);
    int length =
        snprintf(line, sizeof line, "wave %u %s: %-56.200s ; exec %" PRIx64 " ;", wave->index,
                 address, instruction_text(wave->run, wave->address), active_lanes(wave));
    uint64_t lanes = is_vector_register(first) ? active_lanes(wave) : is_register(first);
    int shown = 0;
    FOR_EACH_LANE(lane, lanes)
        if (shown++ < TRACED_LANES)
            length += snprintf(line + length, sizeof line - (size_t)length, " %" PRIx64,
                               read_lane(wave, first, lane));
    launch->trace(launch->user, line);
}

static void step(Wave *wave) {
    Run *run = wave->run;
    wave->address = wave->next_address;
    const Instruction *instruction = instruction_at(run, wave->address);
    wave->next_address += instruction->size;
    if (run->statistics[STATISTIC_INSTRUCTIONS]++ == run->launch->step_limit)
        fail(run, "the kernel has not ended after %" PRIu64 " steps", run->launch->step_limit);
    run->statistics[instruction->statistic]++;
    for (const Instruction *part = instruction; part && wave->waits.load_count;
         part = part->partner)
        for (uint32_t i = 0; i < part->operand_count; i++)
            check_arrived(wave, part->awaited[i]);
    time_instruction(wave, instruction);
    instruction->execute(wave, instruction);
    if (wave->next_address != wave->address + instruction->size)
        time_taken_branch(wave);
    if (run->launch->trace)
        trace(wave, instruction);
}

void run_wave(Wave *wave) {
    wave->run->wave = wave;
    wave->state = WAVE_RUNNING;
    for (uint32_t steps = 0; wave->state == WAVE_RUNNING && steps < STEPS_IN_A_TURN; steps++)
        step(wave);
    wave->run->wave = NULL;
}
