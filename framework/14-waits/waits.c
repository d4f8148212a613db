/* Puts a wait before each instruction that needs an event to have ended.
 *
 * Each counter numbers its events as they are issued, and each register remembers the numbers of
 * the events that hold it. If a counter's events end in order, the one with N others after it has
 * ended once the counter is down to N, so those N run on. While an unordered event is pending,
 * only a wait for zero tells anything.
 *
 * A fact at a block's boundary is a register, an event that holds it, and the least number of
 * events that any path has issued since. An instruction whose registers are free costs one load
 * for each of them. */
#include "00-support/bits.h"
#include "14-waits/flow.h"
#include "14-waits/passes.h"
#include "14-waits/timing.h"

/* A block numbers its own events from above this, and those that it inherits from it downward. */
enum { OLDEST = 63, FIRST_NUMBER = OLDEST + 1 };

/* By slot: a register, or one more slot that every event holds. It is empty between blocks. */
typedef struct Scoreboard {
    uint32_t *holders;                  /* events, of which some may have ended */
    uint64_t *held;                     /* the slots whose `holders` may be other than 0 */
    uint32_t *numbers[CGEN_MAX_EVENTS]; /* NULL until the event is issued */
} Scoreboard;

typedef struct Waits {
    Timing *timing;
    MachineFunction *machine;
    Arena *arena;
    Scoreboard *board;
    uint32_t common_slot;
    uint32_t unordered, holding_sources, overwriting, outliving; /* events, by their flags */
    uint32_t inner; /* the events of counters on which some have outer ones */
    bool is_kernel;
    uint32_t vector_registers; /* how many the function uses; 0 until that matters */

    uint32_t issued[CGEN_MAX_COUNTERS], ended[CGEN_MAX_COUNTERS];
    uint32_t with_registers; /* the events that have held any */
    Wait wanted;             /* before the next instruction */
    Touches touches;
    Edits *edits;
} Waits;

static uint32_t events_with(const Timing *timing, CgenEventFlag flag) {
    uint32_t events = 0;
    FOR_EACH_BIT(event, timing->available_events)
        if (timing->events[event].flags & flag)
            events |= BIT(event);
    return events;
}

static uint32_t inner_events(const Timing *timing) {
    uint32_t events = 0;
    FOR_EACH_BIT(event, timing->available_events)
        if (timing->events[event].outer)
            events |= timing->counter_events[timing->events[event].counter];
    return events;
}

static Scoreboard *scoreboard_of(Timing *timing) {
    if (timing->scoreboard)
        return timing->scoreboard;
    Arena *arena = &timing->compilation->module_arena;
    uint32_t slots = timing->register_count + 1;
    Scoreboard *board = NEW(arena, Scoreboard);
    board->holders = NEW_ARRAY(arena, uint32_t, slots);
    board->held = bitset_new(arena, slots);
    return timing->scoreboard = board;
}

/* The events of which any is pending. This is kept exact. */
static uint32_t pending_events(const Waits *waits) {
    return waits->board->holders[waits->common_slot];
}

static bool is_in_order(const Waits *waits, uint32_t counter) {
    return !(pending_events(waits) & waits->unordered & waits->timing->counter_events[counter]);
}

static void hold(Waits *waits, uint32_t slot, uint32_t event, uint32_t number) {
    if (RARELY(!waits->board->numbers[event]))
        waits->board->numbers[event] =
            NEW_UNSET(&waits->timing->compilation->module_arena, uint32_t, waits->common_slot + 1);
    waits->board->holders[slot] |= BIT(event);
    waits->board->numbers[event][slot] = number;
    bitset_add(waits->board->held, slot);
    if (slot != waits->common_slot)
        waits->with_registers |= BIT(event);
}

/* Forgets those of a slot's events that have ended, and returns the others. */
static uint32_t live_holders(Waits *waits, uint32_t slot) {
    Scoreboard *board = waits->board;
    FOR_EACH_BIT(event, board->holders[slot])
        if (board->numbers[event][slot] <= waits->ended[waits->timing->events[event].counter])
            board->holders[slot] &= ~BIT(event);
    return board->holders[slot];
}

static uint32_t events_since(const Waits *waits, uint32_t slot, uint32_t event) {
    uint32_t counter = waits->timing->events[event].counter;
    uint32_t count = waits->issued[counter] - waits->board->numbers[event][slot];
    uint32_t longest = waits->timing->longest_wait[counter];
    return count < longest ? count : longest;
}

static void want_slot_free(Waits *waits, uint32_t slot, uint32_t events) {
    FOR_EACH_BIT(event, live_holders(waits, slot) & events) {
        uint32_t counter = waits->timing->events[event].counter;
        wait_add(&waits->wanted, counter,
                 is_in_order(waits, counter) ? events_since(waits, slot, (uint32_t)event) : 0);
    }
}

/* Ends a counter's events if each of them lies within others that have ended. */
static void end_inner_events(Waits *waits) {
    const Timing *timing = waits->timing;
    uint32_t pending = pending_events(waits), running = pending;
    FOR_EACH_BIT(event, pending & waits->inner)
        if (timing->events[event].outer && !(pending & timing->events[event].outer))
            running &= ~BIT(event);
    FOR_EACH_BIT(event, pending & ~running) {
        uint32_t counter = timing->events[event].counter;
        if (!(running & timing->counter_events[counter]))
            waits->ended[counter] = waits->issued[counter];
    }
    live_holders(waits, waits->common_slot);
}

static void note_wait(Waits *waits, const Wait *wait) {
    FOR_EACH_BIT(counter, wait->counters) {
        uint32_t count = wait->counts[counter];
        if (count < waits->issued[counter] - waits->ended[counter] &&
            (!count || is_in_order(waits, (uint32_t)counter)))
            waits->ended[counter] = waits->issued[counter] - count;
    }
    if (live_holders(waits, waits->common_slot) & waits->inner)
        end_inner_events(waits);
}

static void insert_wait(Waits *waits, uint32_t position, Wait wait) {
    note_wait(waits, &wait);
    while (wait.counters)
        PUSH(waits->arena, *waits->edits,
             (Edit){position, encode_wait(waits->timing, waits->machine->arena, &wait)});
}

/* Waits for those of the wanted counters on which one of some events is pending. */
static void insert_part(Waits *waits, uint32_t position, uint32_t events) {
    Wait wait = waits->wanted;
    FOR_EACH_BIT(counter, wait.counters)
        if (!(pending_events(waits) & events & waits->timing->counter_events[counter]))
            wait.counters &= ~BIT(counter);
    waits->wanted.counters &= ~wait.counters;
    insert_wait(waits, position, wait);
}

/* Inner events come last, since the other waits may end them. */
static void insert_wanted(Waits *waits, uint32_t position) {
    insert_part(waits, position, ~waits->inner);
    if (waits->inner)
        insert_part(waits, position, waits->inner);
    waits->wanted.counters = 0;
}

/* The wait that a function starts with, since it cannot know what its caller left pending. */
static Wait wait_at_call(const Waits *waits) {
    Wait wait = {0};
    FOR_EACH_BIT(event, waits->timing->available_events & ~waits->outliving & ~waits->inner)
        wait.counters |= BIT(waits->timing->events[event].counter);
    return wait;
}

static void note_other_function(Waits *waits) {
    Wait wait = wait_at_call(waits);
    note_wait(waits, &wait);
    FOR_EACH_BIT(event, waits->outliving)
        hold(waits, waits->common_slot, (uint32_t)event,
             ++waits->issued[waits->timing->events[event].counter]);
}

static uint32_t events_of(const Waits *waits, const MachineInstruction *instruction,
                          const Profile *profile) {
    uint32_t events = profile->events;
    FOR_EACH_BIT(event, events)
        if (!step_admits(waits->timing, &waits->timing->steps[waits->timing->events[event].step],
                         instruction))
            events &= ~BIT(event);
    return events;
}

static void want_registers(Waits *waits, const MachineInstruction *instruction,
                           const Profile *profile) {
    uint32_t own = profile->events ? events_of(waits, instruction, profile) : 0;
    const uint32_t *holders = waits->board->holders;
    gather_touches(waits->timing, instruction, profile, &waits->touches);
    for (uint32_t index = 0; index < waits->touches.count; index++) {
        Touch touch = waits->touches.items[index];
        uint32_t harmless =
            touch.access == CGEN_STEP_WRITES ? own & waits->overwriting : waits->holding_sources;
        for (uint32_t slot = touch.first; slot < (uint32_t)touch.first + touch.size; slot++)
            if (holders[slot])
                want_slot_free(waits, slot, ~harmless);
    }
}

static void want_ended(Waits *waits, uint32_t events) {
    FOR_EACH_BIT(event, pending_events(waits) & events)
        wait_add(&waits->wanted, waits->timing->events[event].counter, 0);
}

static void want_for(Waits *waits, const MachineInstruction *instruction, const Profile *profile) {
    want_registers(waits, instruction, profile);
    FOR_EACH_BIT(index, profile->awaits) {
        const CgenRole *role = waits->timing->awaits[index];
        if (step_admits(waits->timing, &waits->timing->steps[role->step], instruction))
            want_slot_free(waits, waits->common_slot, role->numbers[0]);
    }
    if (profile->is_return && !waits->is_kernel && leaves_function(profile, instruction))
        want_ended(waits, ~waits->outliving);
}

/* Several events of one instruction on one counter raise it once. */
static void issue_events(Waits *waits, const MachineInstruction *instruction,
                         const Profile *profile) {
    uint32_t raised = 0;
    gather_touches(waits->timing, instruction, profile, &waits->touches);
    FOR_EACH_BIT(event, events_of(waits, instruction, profile)) {
        uint32_t counter = waits->timing->events[event].counter;
        uint32_t number = waits->issued[counter] += !(raised & BIT(counter));
        uint32_t access = waits->holding_sources & BIT(event) ? CGEN_STEP_READS : CGEN_STEP_WRITES;
        raised |= BIT(counter);
        hold(waits, waits->common_slot, (uint32_t)event, number);
        for (uint32_t index = 0; index < waits->touches.count; index++) {
            Touch touch = waits->touches.items[index];
            for (uint32_t offset = 0; touch.access == access && offset < touch.size; offset++)
                hold(waits, touch.first + offset, (uint32_t)event, number);
        }
    }
}

static uint32_t count_vector_registers(const Waits *waits) {
    const Target *target = waits->timing->target;
    CgenBank bank = target->banks[target->vector_bank];
    uint32_t end = bank.first + 1u;
    for (uint32_t block = 0; block < waits->machine->blocks.count; block++) {
        Code code = waits->machine->blocks.items[block].code;
        for (uint32_t index = 0; index < code.count; index++) {
            const Operand *result = code.items[index].operands;
            if (code.items[index].operand_count && result->kind == CGEN_OPERAND_REGISTER &&
                result->id - bank.first < bank.count && result->id + result->size > end)
                end = result->id + result->size;
        }
    }
    return end - bank.first;
}

/* A wave that ends with stores under way keeps its registers from other waves until they end. */
static void release_registers(Waits *waits, uint32_t position, const CgenRole *role) {
    uint32_t pending = pending_events(waits);
    if (!waits->timing->compilation->options.optimisation || !(pending & role->numbers[0]) ||
        pending & role->numbers[1])
        return;
    if (!waits->vector_registers)
        waits->vector_registers = count_vector_registers(waits);
    if (waits->vector_registers <= role->numbers[2])
        return;
    const CgenSequenceItem *items = &waits->timing->items[role->numbers[3]];
    for (uint32_t index = 0; index < role->numbers[4]; index++)
        PUSH(waits->arena, *waits->edits,
             (Edit){position, item_instruction(waits->machine->arena, &items[index], NULL)});
}

/* A soft wait is taken out, and joins what the next instruction wants. */
static void visit_wait(Waits *waits, uint32_t position, const MachineInstruction *instruction,
                       const CgenWait *form) {
    Wait wait = decode_wait(form, instruction);
    if (!(instruction->flags & CGEN_INSTRUCTION_SOFT)) {
        note_wait(waits, &wait);
        return;
    }
    PUSH(waits->arena, *waits->edits, (Edit){.position = position});
    FOR_EACH_BIT(counter, wait.counters)
        wait_add(&waits->wanted, (uint32_t)counter, wait.counts[counter]);
}

/* A group may branch within itself, so neither its waits nor its count of events is relied on. */
static void visit_group(Waits *waits, Code code, uint32_t first, uint32_t end) {
    for (uint32_t index = first; index < end && pending_events(waits); index++)
        want_for(waits, &code.items[index], profile_of(waits->timing, &code.items[index]));
    if (waits->wanted.counters)
        insert_wanted(waits, first);
    for (uint32_t index = first; index < end; index++) {
        const MachineInstruction *instruction = &code.items[index];
        const Profile *profile = profile_of(waits->timing, instruction);
        if (profile->events)
            issue_events(waits, instruction, profile);
        else if (profile->is_call && leaves_function(profile, instruction))
            note_other_function(waits);
        else if (profile->release && end == first + 1)
            release_registers(waits, first, profile->release);
        if (end > first + 1)
            want_ended(waits, profile->events);
    }
}

/* A fact has the bits from the count of later events upward, so that a join takes the least. */
static void load_facts(Waits *waits, Facts facts) {
    for (uint32_t counter = 0; counter < CGEN_MAX_COUNTERS; counter++) {
        waits->issued[counter] = FIRST_NUMBER;
        waits->ended[counter] = 0;
    }
    for (uint32_t index = 0; index < facts.count; index++) {
        Fact fact = facts.items[index];
        hold(waits, (uint32_t)(fact.key / CGEN_MAX_EVENTS), fact.key % CGEN_MAX_EVENTS,
             FIRST_NUMBER - (uint32_t)__builtin_ctzll(fact.bits));
    }
}

static void save_slot(Waits *waits, uint32_t slot, Facts *facts) {
    FOR_EACH_BIT(event, live_holders(waits, slot)) {
        uint32_t since = events_since(waits, slot, (uint32_t)event);
        PUSH(waits->arena, *facts,
             (Fact){(uint64_t)slot * CGEN_MAX_EVENTS + event,
                    UINT64_MAX << (since < OLDEST ? since : OLDEST)});
    }
    waits->board->holders[slot] = 0;
}

static void save_facts(Waits *waits, Facts *facts) {
    uint64_t *held = waits->board->held;
    for (uint32_t word = 0; word <= waits->common_slot / 64; word++) {
        FOR_EACH_BIT(bit, held[word])
            save_slot(waits, word * 64 + (uint32_t)bit, facts);
        held[word] = 0;
    }
}

static bool is_bystander(const Waits *waits, const MachineInstruction *instruction,
                         const Profile *profile) {
    if (profile->concerns_counters || waits->wanted.counters)
        return false;
    uint32_t pending = pending_events(waits) & waits->with_registers;
    if (!pending)
        return true;
    const uint32_t *holders = waits->board->holders;
    uint32_t found = 0;
    const Operand *end = instruction->operands + instruction->operand_count;
    for (const Operand *operand = instruction->operands; operand < end; operand++) {
        if (operand->kind != CGEN_OPERAND_REGISTER)
            continue;
        found |= holders[operand->id];
        for (uint32_t offset = 1; offset < operand->size; offset++)
            found |= holders[operand->id + offset];
    }
    for (uint32_t index = 0; index < profile->implicit_count; index++) {
        CgenImplicit implicit = profile->implicits[index];
        for (uint32_t offset = target_size(waits->timing->target, implicit.size); offset--;)
            found |= holders[implicit.number + offset];
    }
    return !(found & pending);
}

static bool enters_loop(const MachineFunction *machine, uint32_t block) {
    Successors successors = machine->blocks.items[block].successors[WAVE_EDGES];
    for (uint32_t index = 0; index < successors.count; index++) {
        const MachineBlock *next = &machine->blocks.items[successors.items[index]];
        if (successors.items[index] > block &&
            next->loop_depth > machine->blocks.items[block].loop_depth)
            return true;
    }
    return false;
}

/* An unordered event that is pending as a loop is entered would make every round of it wait for
 * zero, so it is awaited once instead. Returns where: before the jumps that end the block. */
static uint32_t loop_entry_position(const Waits *waits, uint32_t block) {
    if (!waits->timing->compilation->options.optimisation || !enters_loop(waits->machine, block))
        return UINT32_MAX;
    Code code = waits->machine->blocks.items[block].code;
    uint32_t position = code.count;
    while (position && !is_pseudo(&code.items[position - 1]) &&
           operation_has_trait(waits->timing->target, code.items[position - 1].operation,
                               CGEN_TRAIT_BRANCH))
        position--;
    return position;
}

static void visit_block(void *pass, uint32_t block, Facts in, Facts *out, Edits *edits) {
    Waits *waits = pass;
    Code code = waits->machine->blocks.items[block].code;
    uint32_t loop_entry = loop_entry_position(waits, block);
    waits->edits = edits;
    load_facts(waits, in);
    if (!block && !waits->is_kernel) {
        insert_wait(waits, 0, wait_at_call(waits));
        note_other_function(waits);
    }
    for (uint32_t first = 0, end; first < code.count; first = end) {
        const MachineInstruction *instruction = &code.items[first];
        end = group_end(code, first);
        if (first == loop_entry)
            want_ended(waits, waits->unordered);
        if (is_pseudo(instruction))
            continue;
        const Profile *profile = profile_of(waits->timing, instruction);
        if (profile->wait && end == first + 1)
            visit_wait(waits, first, instruction, profile->wait);
        else if (end > first + 1 || !is_bystander(waits, instruction, profile))
            visit_group(waits, code, first, end);
    }
    if (code.count == loop_entry)
        want_ended(waits, waits->unordered);
    if (waits->wanted.counters)
        insert_wanted(waits, code.count);
    save_facts(waits, out);
}

void insert_waits(Compilation *compilation) {
    Timing *timing = timing_of(compilation);
    if (!timing->available_events)
        return;
    Waits waits = {.timing = timing,
                   .machine = compilation->machine,
                   .arena = &compilation->scratch,
                   .board = scoreboard_of(timing),
                   .common_slot = timing->register_count,
                   .unordered = events_with(timing, CGEN_EVENT_UNORDERED),
                   .holding_sources = events_with(timing, CGEN_EVENT_HOLDS_SOURCES),
                   .overwriting = events_with(timing, CGEN_EVENT_OVERWRITES),
                   .outliving = events_with(timing, CGEN_EVENT_OUTLIVES_CALLS),
                   .inner = inner_events(timing),
                   .is_kernel = is_compiling_kernel(compilation)};
    run_flow(waits.machine, visit_block, &waits);
}
