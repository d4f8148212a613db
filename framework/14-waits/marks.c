/* The hazards that last until something ends them. Bit N of a set is the Nth register in the range
 * of the hazard's first step. */
#include "00-support/bits.h"
#include "14-waits/hazards.h"

/* Up to 64 bits of a set, which may lie across two of its words. A longer touch is a whole bank
 * that is passed on, and never one that a step is about. */
typedef struct Span {
    uint32_t word;
    uint64_t low, high;
} Span;

static Span span_of(const CgenStep *step, Touch touch, bool takes_pairs) {
    uint32_t from = touch.first > step->first_register ? touch.first - step->first_register : 0;
    uint32_t to = touch.first + touch.size - step->first_register;
    to = to < step->register_count ? to : step->register_count;
    from &= ~(uint32_t)takes_pairs;
    to += to & takes_pairs;
    uint64_t bits = low_bits(to - from);
    return (Span){from / 64, bits << from % 64, bits >> 1 >> (63 - from % 64)};
}

void mark_begun(Hazards *hazards, uint32_t index, const MachineInstruction *instruction) {
    const CgenHazard *hazard = hazards->timing->hazards[index];
    const CgenStep *step = step_at(hazards, hazard->first);
    Marks marks = hazards->marks[index];
    uint64_t *set = hazards->words + marks.begun;
    uint64_t *marked = hazard->middle ? &hazards->begun : &hazards->armed;
    if (!step->register_count) {
        set[0] = 1;
        *marked |= BIT(index);
        return;
    }
    Touches touches = touches_of(hazards, instruction);
    for (uint32_t at = 0; at < touches.count; at++) {
        if (!step_takes(step, touches.items[at]))
            continue;
        Span span = span_of(step, touches.items[at], hazard->flags & CGEN_HAZARD_PAIRS);
        set[span.word] |= span.low;
        set[span.word + 1] |= span.high;
        *marked |= BIT(index);
    }
}

/* Whether a step touches registers of `set`. If there is a set `found`, they are added to it. */
static bool touches_marks(Hazards *hazards, const CgenStep *step,
                          const MachineInstruction *instruction, const uint64_t *set,
                          uint64_t *found) {
    uint64_t any = 0;
    if (!step_admits(hazards->timing, step, instruction))
        return false;
    Touches touches = touches_of(hazards, instruction);
    for (uint32_t at = 0; at < touches.count; at++) {
        if (!step_takes(step, touches.items[at]))
            continue;
        Span span = span_of(step, touches.items[at], false);
        span.low &= set[span.word];
        span.high &= set[span.word + 1];
        any |= span.low | span.high;
        if (found) {
            found[span.word] |= span.low;
            found[span.word + 1] |= span.high;
        }
    }
    return any;
}

void arm_marks(Hazards *hazards, uint32_t index, const MachineInstruction *instruction) {
    const CgenHazard *hazard = hazards->timing->hazards[index];
    const CgenStep *step = step_at(hazards, hazard->middle);
    Marks marks = hazards->marks[index];
    uint64_t *begun = hazards->words + marks.begun, *armed = hazards->words + marks.armed;
    if (follows_registers(hazards, hazard, step)) {
        if (touches_marks(hazards, step, instruction, begun, armed))
            hazards->armed |= BIT(index);
    } else if (makes_step(hazards, step, instruction)) {
        memcpy(armed, begun, marks.word_count * sizeof *armed);
        hazards->armed |= BIT(index);
    }
}

bool completes_marks(Hazards *hazards, uint32_t index, const MachineInstruction *instruction) {
    const CgenHazard *hazard = hazards->timing->hazards[index];
    const uint64_t *armed = hazards->words + hazards->marks[index].armed;
    CgenSteps steps = hazard->last;
    for (const CgenStep *step; (step = next_step(hazards, &steps, instruction));)
        if (follows_registers(hazards, hazard, step)
                ? touches_marks(hazards, step, instruction, armed, NULL)
                : makes_step(hazards, step, instruction))
            return true;
    return false;
}

void fill_set(Hazards *hazards, uint32_t start, uint32_t word_count, uint64_t word) {
    for (uint32_t index = 0; index < word_count; index++)
        hazards->words[start + index] = word;
}

void assume_begun(Hazards *hazards, uint64_t which) {
    FOR_EACH_BIT(index, which)
        fill_set(hazards, hazards->marks[index].begun, hazards->marks[index].word_count,
                 UINT64_MAX);
    hazards->begun |= which & hazards->sticky;
    hazards->armed |= which & hazards->inherited;
}
