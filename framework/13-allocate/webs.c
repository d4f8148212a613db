/* One walk finds each unit's spans, and what the code asks of its place. Units that operands name
 * together then start a web, and webs merge across phis, copies and ties, those of the innermost
 * loops first, wherever their spans do not overlap. */
#include "13-allocate/webs.h"

#include <glib.h>

enum {
    DEPTH_LIMIT = 4,     /* deeper loops count as this deep */
    GROWTH_LIMIT = 4,    /* a merge that makes a web wider may not go beyond this */
    LOAD_SHADOW = 16,    /* steps for which a load is likely to be on its way */
    SEARCH_LIMIT = 2048, /* spans compared for one merge; keeps the pass linear */
};

typedef struct Affinity {
    Unit first, second;
} Affinity;

/* An operand that has a say in its web's base. */
typedef struct Wish {
    Unit unit;
    uint16_t fixed;
    uint8_t alignment;
    bool is_mask;
} Wish;

typedef struct Finder {
    MachineFunction *machine;
    Arena *arena;
    Webs result;
    ARRAY(Affinity) affinities[DEPTH_LIMIT + 1];
    ARRAY(Wish) wishes;
    uint32_t now, block_start, block_end, depth;
    uint32_t last_clobber;                 /* its time */
    uint32_t previous_end[EDGE_SET_COUNT]; /* of the latest block that has these edges */
    Ids left_alive[EDGE_SET_COUNT];        /* by that block */
} Finder;

static Span *latest_span(const Finder *finder, Unit unit) {
    return &finder->result.spans.items[finder->result.members[unit].latest_span];
}

static void open_span(Finder *finder, Unit unit, uint32_t start) {
    Member *member = &finder->result.members[unit];
    PUSH(finder->arena, finder->result.spans,
         (Span){.start = start, .end = finder->now + 1, .earlier = member->latest_span});
    member->latest_span = finder->result.spans.count - 1;
}

static inline void extend_span(Finder *finder, Unit unit, uint32_t end) {
    Member *member = &finder->result.members[unit];
    Span *span = &finder->result.spans.items[member->latest_span];
    span->end = end;
    member->crosses_clobber |= finder->last_clobber > span->start;
    member->needs_web |= member->crosses_clobber || span->start < finder->block_start;
}

static void add_affinity(Finder *finder, const Operand *result, const Operand *source) {
    if (!is_virtual(source) ||
        bank_of(finder->machine, result->id) != bank_of(finder->machine, source->id))
        return;
    finder->result.members[result->id].needs_web = true;
    finder->result.members[source->id].needs_web = true;
    PUSH(finder->arena, finder->affinities[finder->depth], (Affinity){result->id, source->id});
}

static void note_wishes(Finder *finder, const Operand *operand, bool is_mask) {
    Member *members = &finder->result.members[operand->id];
    members[0].needs_web = true;
    for (uint32_t word = 1; word < operand->size; word++)
        members[word].follows_previous = true;
    Wish wish = {operand->id, NO_REGISTER, (uint8_t)operand_alignment(finder->machine, operand),
                 is_mask};
    if (is_fixed(operand)) {
        wish.fixed = (uint16_t)fixed_register(operand);
        uint32_t time = finder->now - !(operand->flags & CGEN_OPERAND_DEFINE);
        PUSH(finder->arena, finder->result.fixed_operands,
             (FixedUse){time, wish.fixed, operand->size});
    }
    if (is_fixed(operand) || is_mask || wish.alignment > 1)
        PUSH(finder->arena, finder->wishes, wish);
}

/* Whoever took over the register of a word that nothing reads would have to wait for the load. */
static void shadow_dead_words(const Finder *finder, const MachineInstruction *instruction,
                              const Operand *result) {
    if (is_pseudo(instruction) ||
        !operation_has_trait(finder->machine->compilation->target, instruction->operation,
                             CGEN_TRAIT_READS_MEMORY))
        return;
    for (uint32_t dead = dying_units(result); dead; dead &= dead - 1)
        latest_span(finder, result->id + (uint32_t)__builtin_ctz(dead))->end =
            MIN(finder->now + LOAD_SHADOW, finder->block_end);
}

OUT_OF_LINE static void pass_result(Finder *finder, const MachineInstruction *instruction,
                                    const Operand *result) {
    bool is_early = result->flags & CGEN_OPERAND_EARLY;
    const Operand *source =
        result->flags & CGEN_OPERAND_TIED ? tied_partner(instruction, result) : NULL;
    if (source) {
        is_early = !is_virtual(source) || !dies_wholly(source);
        if (!is_early)
            add_affinity(finder, result, source);
    }
    for (Unit unit = result->id; unit < result->id + result->size; unit++) {
        open_span(finder, unit, finder->now - is_early);
        latest_span(finder, unit)->follows_clobber =
            finder->last_clobber == finder->now && is_fixed(result);
    }
    if (dying_units(result))
        shadow_dead_words(finder, instruction, result);
    bool is_mask = is_mask_operand(finder->machine, instruction, result);
    if (result->size > 1 || is_fixed(result) || is_mask)
        note_wishes(finder, result, is_mask);
}

/* A use that is not the last need not be noted: the span's end is yet to come. */
static inline void pass_source(Finder *finder, const Operand *source) {
    for (uint32_t dying = dying_units(source); dying; dying &= dying - 1)
        extend_span(finder, source->id + (uint32_t)__builtin_ctz(dying), finder->now);
    if (source->size > 1 || is_fixed(source))
        note_wishes(finder, source, false);
}

static inline void pass_plain_instruction(Finder *finder, const MachineInstruction *instruction) {
    FOR_EACH_OPERAND(instruction, operand) {
        if (is_lone_source(operand)) {
            if (dying_units(operand))
                extend_span(finder, operand->id, finder->now);
        } else if (is_virtual_source(operand)) {
            pass_source(finder, operand);
        }
    }
    const Operand *result = instruction->operands;
    if (!instruction->operand_count || !is_virtual_result(result))
        return;
    if (result->size == 1 && !dying_units(result) &&
        !is_mask_operand(finder->machine, instruction, result))
        open_span(finder, result->id, finder->now);
    else
        pass_result(finder, instruction, result);
}

OUT_OF_LINE static void pass_instruction(Finder *finder, const MachineInstruction *instruction) {
    const RegisterSet *usable = &finder->machine->allocation->rules.usable;
    bool clobbers = false;
    FOR_EACH_OPERAND(instruction, operand) {
        if (is_virtual_source(operand)) {
            pass_source(finder, operand);
        } else if (destroys_usable(usable, operand)) {
            PUSH(finder->arena, finder->result.clobbers,
                 (FixedUse){finder->now, (uint16_t)operand->id, operand->size});
            clobbers = true;
        }
    }
    if (clobbers)
        finder->last_clobber = finder->now;
    FOR_EACH_POSSIBLE_RESULT(instruction, operand) {
        if (is_virtual_result(operand))
            pass_result(finder, instruction, operand);
    }
}

/* Ends the spans of what the previous block left alive. */
static void close_spans(Finder *finder, EdgeSet edges) {
    Ids live = finder->left_alive[edges];
    for (uint32_t index = 0; index < live.count; index++)
        extend_span(finder, live.items[index], finder->previous_end[edges]);
}

/* Most blocks take over just what the one before left, and the spans simply go on. */
static void begin_block(Finder *finder, uint32_t number, EdgeSet edges) {
    Ids live = live_units(finder->machine, number, edges)->in;
    if (same_units(&live, &finder->left_alive[edges]))
        return;
    close_spans(finder, edges);
    for (uint32_t index = 0; index < live.count; index++)
        if (!finder->result.members[live.items[index]].latest_span ||
            latest_span(finder, live.items[index])->end != finder->previous_end[edges])
            open_span(finder, live.items[index], finder->now);
}

/* A phi's affinities are listed in the order of its predecessors, which merges spans fastest. */
static void note_phis_after(Finder *finder, uint32_t number, EdgeSet edges) {
    const MachineFunction *machine = finder->machine;
    const MachineBlock *block = &machine->blocks.items[number];
    const MachineBlock *join = join_after(machine, block, edges);
    for (uint32_t index = 0; join && index < join->code.count; index++) {
        const MachineInstruction *phi = &join->code.items[index];
        if (!is_phi(phi))
            break;
        if (unit_edges(machine, phi->operands[0].id) == edges)
            add_affinity(finder, &phi->operands[0],
                         &phi->operands[1 + block->successors[edges].place]);
    }
}

static void end_block(Finder *finder, uint32_t number, EdgeSet edges) {
    note_phis_after(finder, number, edges);
    finder->left_alive[edges] = live_units(finder->machine, number, edges)->out;
    finder->previous_end[edges] = finder->now;
}

static void pass_block(Finder *finder, uint32_t number) {
    const MachineBlock *block = &finder->machine->blocks.items[number];
    finder->block_start = finder->now;
    finder->block_end = finder->now + 1 + block->code.count - count_phis(block);
    finder->depth = MIN(block->loop_depth, DEPTH_LIMIT);
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT && has_edges(block, edges); edges++)
        begin_block(finder, number, edges);
    FOR_EACH_INSTRUCTION(block->code, instruction) {
        if (is_phi(instruction)) {
            open_span(finder, instruction->operands[0].id, finder->now);
            continue;
        }
        finder->now++;
        if (instruction->flags & INSTRUCTION_PLAIN)
            pass_plain_instruction(finder, instruction);
        else
            pass_instruction(finder, instruction);
        if (is_unit_copy(instruction))
            add_affinity(finder, &instruction->operands[0], &instruction->operands[1]);
    }
    finder->now++;
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT && has_edges(block, edges); edges++)
        end_block(finder, number, edges);
}

/* Returns the number of units that it takes. */
static uint32_t start_web(Finder *finder, Unit first) {
    Webs *webs = &finder->result;
    uint32_t width = 1;
    while (first + width < finder->machine->unit_banks.count &&
           webs->members[first + width].follows_previous)
        width++;
    Web web = {.slots = NEW_UNSET(finder->arena, uint32_t, width),
               .first_member = first,
               .member_count = width,
               .start = UINT32_MAX,
               .base = NO_REGISTER,
               .fixed = NO_REGISTER,
               .width = (uint8_t)width,
               .bank = (uint8_t)bank_of(finder->machine, first),
               .alignment = 1};
    for (uint32_t slot = 0; slot < width; slot++) {
        Member *member = &webs->members[first + slot];
        member->web = webs->webs.count;
        member->slot = (uint8_t)slot;
        member->next = slot + 1 < width ? first + slot + 1 : 0;
        web.slots[slot] = member->latest_span;
        web.crosses_clobber |= member->crosses_clobber;
        for (uint32_t span = member->latest_span; span; span = webs->spans.items[span].earlier) {
            web.start = MIN(web.start, webs->spans.items[span].start);
            web.end = MAX(web.end, webs->spans.items[span].end);
        }
    }
    PUSH(finder->arena, webs->webs, web);
    return width;
}

static void grant_wish(Webs *webs, const Wish *wish) {
    const Member *member = &webs->members[wish->unit];
    Web *web = &webs->webs.items[member->web];
    web->is_mask |= wish->is_mask;
    if (wish->alignment > web->alignment) {
        web->alignment = wish->alignment;
        web->phase = (uint8_t)(-(uint32_t)member->slot & (wish->alignment - 1u));
    }
    if (wish->fixed != NO_REGISTER && web->fixed == NO_REGISTER &&
        wish->fixed % BANK_SPAN >= member->slot)
        web->fixed = wish->fixed - member->slot;
}

static bool spans_overlap(const Span *spans, uint32_t first, uint32_t second) {
    for (uint32_t steps = 0; first && second; steps++) {
        if (steps == SEARCH_LIMIT)
            return true;
        if (spans[first].start >= spans[second].end)
            first = spans[first].earlier;
        else if (spans[second].start >= spans[first].end)
            second = spans[second].earlier;
        else
            return true;
    }
    return false;
}

static uint32_t merge_spans(Span *spans, uint32_t first, uint32_t second) {
    uint32_t head = 0, *link = &head;
    while (first && second) {
        uint32_t *later = spans[first].start > spans[second].start ? &first : &second;
        *link = *later;
        link = &spans[*later].earlier;
        *later = *link;
    }
    *link = first ? first : second;
    return head;
}

/* Slot 0 of `right` is to be slot `offset` of `left`. */
static bool can_merge(const Webs *webs, const Web *left, const Web *right, uint32_t offset) {
    uint32_t width = MAX(left->width, offset + right->width);
    if (width > MAX(MAX(left->width, right->width), GROWTH_LIMIT) ||
        (left->phase + offset - right->phase) & (MIN(left->alignment, right->alignment) - 1u))
        return false;
    if (right->fixed != NO_REGISTER &&
        (left->fixed != NO_REGISTER ? left->fixed + offset != right->fixed
                                    : right->fixed % BANK_SPAN < offset))
        return false;
    for (uint32_t slot = 0; slot < right->width && offset + slot < left->width; slot++)
        if (spans_overlap(webs->spans.items, left->slots[offset + slot], right->slots[slot]))
            return false;
    return true;
}

static Web merged_web(Finder *finder, const Web *left, const Web *right, uint32_t offset) {
    Web web = *left;
    web.width = (uint8_t)MAX(left->width, offset + right->width);
    if (web.width > left->width) {
        web.slots = NEW_ARRAY(finder->arena, uint32_t, web.width);
        memcpy(web.slots, left->slots, left->width * sizeof *web.slots);
    }
    for (uint32_t slot = 0; slot < right->width; slot++)
        web.slots[offset + slot] =
            merge_spans(finder->result.spans.items, web.slots[offset + slot], right->slots[slot]);
    if (right->alignment > left->alignment) {
        web.alignment = right->alignment;
        web.phase = (uint8_t)((right->phase - offset) % right->alignment);
    }
    if (right->fixed != NO_REGISTER)
        web.fixed = (uint16_t)(right->fixed - offset);
    web.start = MIN(left->start, right->start);
    web.end = MAX(left->end, right->end);
    web.is_mask |= right->is_mask;
    web.crosses_clobber |= right->crosses_clobber;
    web.member_count += right->member_count;
    return web;
}

/* Moves the members of a web by `offset` slots and into another. Returns the last of them. */
static Member *relabel(Webs *webs, const Web *web, uint32_t new_web, uint32_t offset) {
    Member *member = &webs->members[web->first_member];
    for (;; member = &webs->members[member->next]) {
        member->web = new_web;
        member->slot = (uint8_t)(member->slot + offset);
        if (!member->next)
            return member;
    }
}

static void try_to_merge(Finder *finder, Affinity affinity) {
    Webs *webs = &finder->result;
    Member first = webs->members[affinity.first], second = webs->members[affinity.second];
    if (first.slot < second.slot)
        first = webs->members[affinity.second], second = webs->members[affinity.first];
    Web *left = &webs->webs.items[first.web], *right = &webs->webs.items[second.web];
    uint32_t offset = first.slot - second.slot;
    if (left == right || !can_merge(webs, left, right, offset))
        return;

    Web web = merged_web(finder, left, right, offset);
    bool keeps_right = offset == 0 && right->member_count > left->member_count;
    Web *kept = keeps_right ? right : left, *dropped = keeps_right ? left : right;
    relabel(webs, dropped, keeps_right ? second.web : first.web, offset)->next = kept->first_member;
    web.first_member = dropped->first_member;
    *kept = web;
    dropped->member_count = 0;
}

Webs no_webs(const MachineFunction *machine) {
    Arena *arena = scratch_of(machine);
    Webs webs = {.members = NEW_ARRAY(arena, Member, machine->unit_banks.count)};
    PUSH(arena, webs.spans, (Span){0});
    PUSH(arena, webs.webs, (Web){.base = NO_REGISTER});
    return webs;
}

Webs find_webs(MachineFunction *machine) {
    Finder finder = {.machine = machine, .arena = scratch_of(machine), .result = no_webs(machine)};
    Webs *webs = &finder.result;
    RESERVE(finder.arena, webs->spans, machine->unit_banks.count + machine->unit_banks.count / 2);
    for (uint32_t number = 0; number < machine->blocks.count; number++)
        pass_block(&finder, number);
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT; edges++)
        close_spans(&finder, edges);
    webs->duration = finder.now;

    uint32_t most_webs = 1;
    for (Unit unit = 1; unit < machine->unit_banks.count; unit++)
        most_webs += webs->members[unit].needs_web;
    RESERVE(finder.arena, webs->webs, most_webs);
    for (Unit unit = 1; unit < machine->unit_banks.count;)
        unit += webs->members[unit].needs_web ? start_web(&finder, unit) : 1;
    for (uint32_t index = 0; index < finder.wishes.count; index++)
        grant_wish(webs, &finder.wishes.items[index]);
    for (uint32_t depth = DEPTH_LIMIT + 1; depth-- > 0;)
        for (uint32_t index = 0; index < finder.affinities[depth].count; index++)
            try_to_merge(&finder, finder.affinities[depth].items[index]);
    return *webs;
}
