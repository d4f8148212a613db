/* Puts a remedy before each instruction that would complete a hazard.
 *
 * An instruction's parts say which hazards it can affect, so most instructions are passed over
 * after a few tests. Hazards that the function cannot complete are left out from the start. */
#include "14-waits/hazards.h"

#include "00-support/bits.h"
#include "14-waits/passes.h"

/* What must go before an instruction. */
typedef struct Need {
    uint64_t remedies;
    uint32_t wait_states;
    const MachineInstruction *subject; /* the one that calls for the remedies */
} Need;

static void end_hazards(Hazards *hazards, uint64_t which) {
    if (which & hazards->running)
        run_timers(hazards, which, UINT8_MAX);
    FOR_EACH_BIT(index, which & hazards->armed)
        fill_set(hazards, hazards->marks[index].armed, hazards->marks[index].word_count, 0);
    FOR_EACH_BIT(index, which & hazards->begun & ~hazards->sticky)
        fill_set(hazards, hazards->marks[index].begun, hazards->marks[index].word_count, 0);
    hazards->armed &= ~which;
    hazards->begun &= ~which | hazards->sticky;
}

static uint64_t ended_by(Hazards *hazards, const MachineInstruction *instruction,
                         const Parts *parts) {
    uint64_t live = hazards->running | hazards->armed | (hazards->begun & ~hazards->sticky);
    uint64_t ended = 0;
    if (parts->profile->wait && live) {
        Wait wait = decode_wait(parts->profile->wait, instruction);
        FOR_EACH_BIT(counter, wait.counters)
            if (!wait.counts[counter])
                ended |= hazards->ended_by_counter[counter];
    }
    FOR_EACH_BIT(index, parts->ends & live) {
        CgenSteps steps = hazards->timing->hazards[index]->endings;
        for (const CgenStep *step; (step = next_step(hazards, &steps, instruction));)
            if (makes_step(hazards, step, instruction))
                ended |= BIT(index);
    }
    return ended;
}

/* What an instruction does to the hazards that had begun before it. */
static inline void pass_time(Hazards *hazards, const MachineInstruction *instruction,
                             const Parts *parts) {
    if (parts->profile->wait || parts->ends & (hazards->running | hazards->armed | hazards->begun))
        end_hazards(hazards, ended_by(hazards, instruction, parts));
    if (!(hazards->running & parts->ticks))
        return;
    const CgenRole *nop = hazards->timing->nop;
    bool is_nop = nop && instruction->operation == nop->operation;
    run_timers(hazards, parts->ticks,
               1 + (is_nop ? (uint32_t)instruction->operands[0].value % nop->numbers[0] : 0));
}

static void make_steps(Hazards *hazards, const MachineInstruction *instruction,
                       const Parts *parts) {
    if (parts->advances & hazards->running)
        arm_timers(hazards, parts->advances, instruction);
    FOR_EACH_BIT(index, parts->begins & hazards->relevant) {
        if (!step_admits(hazards->timing, step_at(hazards, hazards->timing->hazards[index]->first),
                         instruction))
            continue;
        if (hazards->timed & BIT(index))
            start_timers(hazards, (uint32_t)index, instruction, parts);
        else
            mark_begun(hazards, (uint32_t)index, instruction);
    }
    FOR_EACH_BIT(index, parts->advances & hazards->begun)
        arm_marks(hazards, (uint32_t)index, instruction);
    if (parts->profile->is_call)
        assume_begun(hazards, hazards->inherited | hazards->sticky);
}

static void add_need(const Hazards *hazards, Need *need, uint32_t index, uint32_t wait_states,
                     const MachineInstruction *instruction) {
    if (hazards->timing->hazards[index]->remedy) {
        need->remedies |= BIT(index);
        need->subject = instruction;
    } else if (wait_states > need->wait_states)
        need->wait_states = wait_states;
}

static uint64_t flushed_by(const Hazards *hazards, const Parts *parts) {
    bool leaves = parts->profile->is_call || (parts->profile->is_return && !hazards->is_kernel);
    return leaves ? hazards->flushed : 0;
}

static void find_need(Hazards *hazards, const MachineInstruction *instruction, const Parts *parts,
                      Need *need) {
    uint64_t flushed = flushed_by(hazards, parts);
    uint64_t possible = parts->completes | flushed;
    FOR_EACH_BIT(index, possible & hazards->armed)
        if (flushed & BIT(index) || completes_marks(hazards, (uint32_t)index, instruction))
            add_need(hazards, need, (uint32_t)index, 1, instruction);
    for (uint32_t index = 0; possible & hazards->running && index < hazards->timers.count;
         index++) {
        Timer timer = hazards->timers.items[index];
        if (!(possible & BIT(timer.hazard)) || !timer.is_armed)
            continue;
        if (flushed & BIT(timer.hazard) || completes_timer(hazards, timer, instruction))
            add_need(hazards, need, timer.hazard, timer.left, instruction);
    }
}

static void insert(Hazards *hazards, uint32_t position, MachineInstruction instruction) {
    const Parts *parts = NULL;
    find_parts(hazards->timing, (Code){&instruction, 1, 1}, &parts);
    PUSH(hazards->arena, *hazards->edits, (Edit){position, instruction});
    pass_time(hazards, &instruction, parts);
    make_steps(hazards, &instruction, parts);
    hazards->touched = NULL;
}

/* The waits come first, since they may also protect the instructions of other remedies. */
static void insert_remedies(Hazards *hazards, uint32_t position, const Need *need) {
    Arena *arena = hazards->machine->arena;
    const CgenSequenceItem *items = hazards->timing->items;
    Wait wait = {0};
    FOR_EACH_BIT(index, need->remedies)
        wait.counters |= items[hazards->timing->hazards[index]->remedy].counters;
    while (wait.counters)
        insert(hazards, position, encode_wait(hazards->timing, arena, &wait));
    FOR_EACH_BIT(index, need->remedies) {
        const CgenHazard *hazard = hazards->timing->hazards[index];
        const CgenSequenceItem *item = &items[hazard->remedy];
        bool is_still_live = (hazards->armed | hazards->running) & BIT(index);
        if (!item->operation || !is_still_live)
            continue;
        /* A remedy that only fills the distance is repeated until that has passed. */
        bool fills =
            hazard->clock && step_has_operation(hazards->timing, hazard->clock, item->operation);
        uint32_t most = fills ? UINT8_MAX : 1;
        do
            insert(hazards, position, item_instruction(arena, item, need->subject));
        while (--most && hazards->running & BIT(index));
    }
    end_hazards(hazards, need->remedies);
}

OUT_OF_LINE static void insert_need(Hazards *hazards, uint32_t position, const Need *need) {
    const CgenRole *nop = hazards->timing->nop;
    uint32_t before = hazards->edits->count;
    insert_remedies(hazards, position, need);
    if (need->wait_states && !nop)
        fail(hazards->timing->compilation, 0, "the description has hazards but no 'nop'");
    for (uint32_t filled = hazards->edits->count - before; filled < need->wait_states;) {
        uint32_t missing = need->wait_states - filled;
        uint32_t states = missing < nop->numbers[0] ? missing : nop->numbers[0];
        insert(hazards, position,
               numbered_instruction(hazards->machine->arena, nop->operation, states - 1));
        filled += states;
    }
}

/* A group may branch within itself, so nothing is taken to end there. */
OUT_OF_LINE static void visit_group(Hazards *hazards, Code code, const Parts **parts,
                                    uint32_t first, uint32_t end, bool takes_time) {
    Need need = {0};
    for (uint32_t index = first; index < end && hazards->armed | hazards->running; index++)
        find_need(hazards, &code.items[index], parts[index], &need);
    if (need.remedies || need.wait_states)
        insert_need(hazards, first, &need);
    for (uint32_t index = first; index < end; index++) {
        if (index == first && takes_time)
            pass_time(hazards, &code.items[index], parts[index]);
        make_steps(hazards, &code.items[index], parts[index]);
    }
}

/* A fact is a word of a set, under a key of its hazard and index; or a timer, whose key is all but
 * the time that it has left. */
enum { TIMER_KEY = 62, HAZARD_KEY = 48 };

static Fact timer_fact(Timer timer) {
    return (Fact){BIT(TIMER_KEY) | (uint64_t)timer.hazard << HAZARD_KEY |
                      (uint64_t)timer.is_armed << 40 | (uint64_t)timer.size << 32 |
                      (uint64_t)timer.first << 16 | timer.operation,
                  low_bits(timer.left)};
}

static void load_fact(Hazards *hazards, Fact fact) {
    uint32_t hazard = fact.key >> HAZARD_KEY & UINT8_MAX, word = (uint32_t)fact.key;
    if (fact.key & BIT(TIMER_KEY)) {
        add_timer(hazards, (Timer){.hazard = (uint8_t)hazard,
                                   .is_armed = fact.key >> 40 & 1,
                                   .size = (uint8_t)(fact.key >> 32),
                                   .left = (uint8_t)(64 - __builtin_clzll(fact.bits)),
                                   .first = (uint16_t)(fact.key >> 16),
                                   .operation = (uint16_t)fact.key});
        return;
    }
    hazards->words[word] = fact.bits;
    *(word >= hazards->marks[hazard].armed ? &hazards->armed : &hazards->begun) |= BIT(hazard);
}

/* Timers are few, and start in nearly the order of their keys or its reverse. */
static void insert_sorted(Arena *arena, Facts *facts, Fact fact) {
    uint32_t place = facts->count;
    while (place && facts->items[place - 1].key > fact.key)
        place--;
    if (place && facts->items[place - 1].key == fact.key) {
        facts->items[place - 1].bits |= fact.bits;
        return;
    }
    PUSH(arena, *facts, fact);
    memmove(&facts->items[place + 1], &facts->items[place],
            (facts->count - 1 - place) * sizeof fact);
    facts->items[place] = fact;
}

static void save_facts(Hazards *hazards, Facts *facts) {
    FOR_EACH_BIT(hazard, hazards->begun | hazards->armed) {
        Marks marks = hazards->marks[hazard];
        for (uint32_t word = marks.begun; word < marks.armed + marks.word_count; word++) {
            if (hazards->words[word])
                PUSH(hazards->arena, *facts,
                     (Fact){hazard << HAZARD_KEY | word, hazards->words[word]});
            hazards->words[word] = 0;
        }
    }
    for (uint32_t index = 0; index < hazards->timers.count; index++)
        insert_sorted(hazards->arena, facts, timer_fact(hazards->timers.items[index]));
    hazards->timers.count = 0;
    hazards->begun = hazards->armed = hazards->running = 0;
}

/* As `visit_group`, for one instruction. Most have nothing to do with what has begun. */
static inline void visit_alone(Hazards *hazards, const MachineInstruction *instruction,
                               const Parts *parts, uint32_t position, bool takes_time) {
    if (!parts->profile)
        return;
    uint64_t live = hazards->armed | hazards->running;
    if (live && (parts->completes & live || parts->is_special)) {
        Need need = {0};
        find_need(hazards, instruction, parts, &need);
        if (need.remedies || need.wait_states)
            insert_need(hazards, position, &need);
    }
    if (takes_time && live | (hazards->begun & ~hazards->sticky))
        pass_time(hazards, instruction, parts);
    if ((parts->begins & hazards->relevant) |
        (parts->advances & (hazards->running | hazards->begun)) | parts->is_special)
        make_steps(hazards, instruction, parts);
}

static bool is_branch(const Hazards *hazards, const MachineInstruction *instruction) {
    return !is_pseudo(instruction) &&
           operation_has_trait(hazards->timing->target, instruction->operation, CGEN_TRAIT_BRANCH);
}

/* A block may end with a branch and a jump. The path that takes the branch never runs the jump, so
 * that gives no hazard any time. */
static uint32_t end_of_common_path(const Hazards *hazards, Code code) {
    uint32_t end = code.count;
    while (end > 1 && is_branch(hazards, &code.items[end - 1]) &&
           is_branch(hazards, &code.items[end - 2]))
        end--;
    return end;
}

static void visit_block(void *pass, uint32_t block, Facts in, Facts *out, Edits *edits) {
    Hazards *hazards = pass;
    Code code = hazards->machine->blocks.items[block].code;
    const Parts **parts = hazards->parts[block];
    hazards->edits = edits;
    for (uint32_t index = 0; index < in.count; index++)
        load_fact(hazards, in.items[index]);
    if (!block)
        assume_begun(hazards, hazards->inherited | (hazards->is_kernel ? 0 : hazards->sticky));
    uint32_t common_end = end_of_common_path(hazards, code);
    for (uint32_t first = 0, end; first < code.count; first = end) {
        end = group_end(code, first);
        if (end > first + 1)
            visit_group(hazards, code, parts, first, end, first < common_end);
        else
            visit_alone(hazards, &code.items[first], parts[first], first, first < common_end);
    }
    save_facts(hazards, out);
}

static uint64_t hazards_with(const Timing *timing, uint32_t flags) {
    uint64_t found = 0;
    for (uint32_t index = 0; index < timing->hazard_count; index++)
        if (timing->hazards[index]->flags & flags)
            found |= BIT(index);
    return found;
}

static bool may_complete(const Hazards *hazards, CgenSteps steps,
                         const MachineInstruction *instruction) {
    for (const CgenStep *step; (step = next_step(hazards, &steps, instruction));)
        if (step_admits(hazards->timing, step, instruction))
            return true;
    return false;
}

/* Finds each instruction's parts, and returns the hazards that may be both begun and completed. */
static uint64_t cast_function(Hazards *hazards) {
    Timing *timing = hazards->timing;
    MachineFunction *machine = hazards->machine;
    uint64_t completed = 0;
    uint64_t begun = hazards_with(timing, CGEN_HAZARD_STICKY | CGEN_HAZARD_INHERITED);
    hazards->parts = NEW_UNSET(hazards->arena, const Parts **, machine->blocks.count);
    for (uint32_t block = 0; block < machine->blocks.count; block++) {
        Code code = machine->blocks.items[block].code;
        const Parts **parts = NEW_UNSET(hazards->arena, const Parts *, code.count);
        find_parts(timing, code, hazards->parts[block] = parts);
        for (uint32_t index = 0; index < code.count; index++) {
            begun |= parts[index]->begins;
            if (parts[index]->is_special)
                completed |= flushed_by(hazards, parts[index]);
            FOR_EACH_BIT(hazard, parts[index]->completes & ~completed)
                if (may_complete(hazards, timing->hazards[hazard]->last, &code.items[index]))
                    completed |= BIT(hazard);
        }
    }
    return begun & completed;
}

static void lay_out_marks(Hazards *hazards) {
    uint32_t total = 0;
    FOR_EACH_BIT(index, hazards->relevant & ~hazards->timed) {
        const CgenHazard *hazard = hazards->timing->hazards[index];
        uint32_t count = step_at(hazards, hazard->first)->register_count / 64 + 1;
        hazards->marks[index] = (Marks){total, hazard->middle ? total + count : total, count};
        total = hazards->marks[index].armed + count;
    }
    hazards->words = NEW_ARRAY(hazards->arena, uint64_t, total + 1);
}

void avoid_hazards(Compilation *compilation) {
    Timing *timing = timing_of(compilation);
    Hazards hazards = {.timing = timing,
                       .machine = compilation->machine,
                       .arena = &compilation->scratch,
                       .timed = hazards_with(timing, CGEN_HAZARD_TIMED),
                       .flushed = hazards_with(timing, CGEN_HAZARD_FLUSHED),
                       .is_kernel = is_compiling_kernel(compilation)};
    hazards.relevant = timing->hazard_count ? cast_function(&hazards) : 0;
    if (!hazards.relevant)
        return;
    hazards.sticky = hazards_with(timing, CGEN_HAZARD_STICKY) & hazards.relevant;
    hazards.inherited = hazards_with(timing, CGEN_HAZARD_INHERITED) & hazards.relevant;
    FOR_EACH_BIT(index, hazards.relevant)
        FOR_EACH_BIT(counter, timing->hazards[index]->ending_counters)
            hazards.ended_by_counter[counter] |= BIT(index);
    lay_out_marks(&hazards);
    run_flow(hazards.machine, visit_block, &hazards);
}
