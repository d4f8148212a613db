/* The hazards that end by themselves. */
#include "14-waits/hazards.h"

static bool continues_timer(Hazards *hazards, Timer timer, const CgenStep *step,
                            const MachineInstruction *instruction) {
    if (step->flags & CGEN_STEP_OTHER && instruction->operation == timer.operation)
        return false;
    if (!follows_registers(hazards, hazards->timing->hazards[timer.hazard], step))
        return makes_step(hazards, step, instruction);
    Touches touches = touches_of(hazards, instruction);
    for (uint32_t index = 0; index < touches.count; index++) {
        Touch touch = touches.items[index];
        bool is_same = touch.first == timer.first && touch.size == timer.size;
        if (ranges_overlap(touch.first, touch.size, timer.first, timer.size) &&
            step_takes(step, touch) &&
            !(step->flags & (is_same ? CGEN_STEP_SHIFTED : CGEN_STEP_SAME)))
            return step_admits(hazards->timing, step, instruction);
    }
    return false;
}

bool completes_timer(Hazards *hazards, Timer timer, const MachineInstruction *instruction) {
    CgenSteps steps = hazards->timing->hazards[timer.hazard]->last;
    for (const CgenStep *step; (step = next_step(hazards, &steps, instruction));)
        if (continues_timer(hazards, timer, step, instruction))
            return true;
    return false;
}

void add_timer(Hazards *hazards, Timer timer) {
    PUSH(hazards->arena, hazards->timers, timer);
    hazards->running |= BIT(timer.hazard);
}

void start_timers(Hazards *hazards, uint32_t index, const MachineInstruction *instruction,
                  const Parts *parts) {
    const CgenHazard *hazard = hazards->timing->hazards[index];
    const CgenStep *step = step_at(hazards, hazard->first);
    int32_t left =
        hazard->distance + (hazard->flags & CGEN_HAZARD_ADDS_PASSES ? parts->profile->passes : 0);
    if (left <= 0)
        return;
    Timer timer = {.hazard = (uint8_t)index,
                   .is_armed = !hazard->middle,
                   .left = (uint8_t)left,
                   .operation = instruction->operation};
    if (!step->register_count) {
        add_timer(hazards, timer);
        return;
    }
    Touches touches = touches_of(hazards, instruction);
    for (uint32_t at = 0; at < touches.count; at++) {
        if (step_takes(step, touches.items[at])) {
            timer.first = touches.items[at].first;
            timer.size = touches.items[at].size;
            add_timer(hazards, timer);
        }
    }
}

void run_timers(Hazards *hazards, uint64_t ticking, uint32_t wait_states) {
    uint32_t kept = 0;
    hazards->running = 0;
    for (uint32_t index = 0; index < hazards->timers.count; index++) {
        Timer timer = hazards->timers.items[index];
        uint32_t passed = ticking & BIT(timer.hazard) ? wait_states : 0;
        if (timer.left <= passed)
            continue;
        timer.left -= passed;
        hazards->timers.items[kept++] = timer;
        hazards->running |= BIT(timer.hazard);
    }
    hazards->timers.count = kept;
}

void arm_timers(Hazards *hazards, uint64_t which, const MachineInstruction *instruction) {
    for (uint32_t index = 0; index < hazards->timers.count; index++) {
        Timer *timer = &hazards->timers.items[index];
        const CgenStep *step = step_at(hazards, hazards->timing->hazards[timer->hazard]->middle);
        if (which & BIT(timer->hazard) && !timer->is_armed)
            timer->is_armed = continues_timer(hazards, *timer, step, instruction);
    }
}
