#include "08-banks/match.h"

#include "00-support/bits.h"
#include "05-simplify/fold.h"

static uint32_t operator_at(const Function *function, const Node *node, uint32_t index) {
    return index < node->operand_count ? node_at(function, node->operands[index])->operation : 0;
}

/* The first candidates for an outline that has been met before, as most have. */
typedef struct Shortlist {
    uint64_t key; /* of the outline and the list */
    uint64_t candidates;
} Shortlist;

enum { SHORTLIST_BITS = 9, WINDOW = 64 };

Matcher matcher_new(Function *function, const uint32_t *use_counts) {
    Compilation *compilation = function->compilation;
    if (!compilation->caches.shortlists)
        compilation->caches.shortlists =
            NEW_ARRAY(&compilation->module_arena, Shortlist, 1 << SHORTLIST_BITS);
    return (Matcher){function, compilation->target, use_counts, compilation->caches.shortlists};
}

OUT_OF_LINE static uint64_t sift_window(const Target *target, const Match *match) {
    const CgenPattern *patterns =
        TARGET_RECORDS(target, CgenPattern, CGEN_SECTION_PATTERNS) + match->window;
    uint64_t candidates = 0;
    for (uint32_t index = 0; index < WINDOW && match->window + index < match->end; index++)
        if ((match->outline & patterns[index].outline_mask) == patterns[index].outline &&
            target->holds[patterns[index].requirement])
            candidates |= UINT64_C(1) << index;
    return candidates;
}

void match_begin(const Matcher *matcher, Match *match, Value value, CgenGoal goal) {
    const Target *target = matcher->target;
    const Node *root = node_at(matcher->function, value);
    uint32_t list = root->operation * CGEN_GOAL_COUNT + goal;
    match->values[0] = value;
    match->candidates = match->window = match->end = 0;
    if (list + 1 >= target_count(target, (CgenSectionId)CGEN_SECTION_PATTERN_STARTS))
        return;
    const uint32_t *starts = TARGET_RECORDS(target, uint32_t, CGEN_SECTION_PATTERN_STARTS);
    match->window = starts[list];
    match->end = starts[list + 1];
    match->outline =
        cgen_outline(root->type, root->detail.bits, operator_at(matcher->function, root, 0),
                     operator_at(matcher->function, root, 1));
    uint64_t key = (uint64_t)match->outline << 32 | (list + 1);
    Shortlist *known =
        &matcher->shortlists[(key ^ key >> 29) * HASH_MULTIPLIER >> (64 - SHORTLIST_BITS)];
    if (known->key != key)
        *known = (Shortlist){key, sift_window(target, match)};
    match->candidates = known->candidates;
}

/* A pattern may spell a constant with or without sign. */
static bool is_in_range(const Matcher *matcher, const Node *constant, int64_t low, int64_t high) {
    uint32_t width = type_bits(matcher->function->compilation->module, constant->type);
    int64_t plain = (int64_t)constant->detail.bits;
    int64_t extended = width < 64 ? sign_extend(constant->detail.bits, width) : plain;
    return (low <= plain && plain <= high) || (low <= extended && extended <= high);
}

static bool meets_condition(const Matcher *matcher, const Match *match,
                            const CgenPatternNode *wanted, Value value) {
    Function *function = matcher->function;
    const Node *node = node_at(function, value);
    uint32_t width = CGEN_WIDTH_OF(node->type);
    switch (wanted->condition) {
    case CGEN_CONDITION_RANGE:
        return is_in_range(matcher, node, wanted->low, wanted->high);
    case CGEN_CONDITION_UNSIGNED:
        return (known_bits(function, value).zeros | low_bits((uint32_t)wanted->high)) ==
               low_bits(width);
    case CGEN_CONDITION_SIGNED:
        return width - sign_bits(function, value) < wanted->high;
    case CGEN_CONDITION_BANK:
        return node->bank == wanted->high;
    case CGEN_CONDITION_SAME:
        return value == match->values[wanted->high];
    case CGEN_CONDITION_UNUSED:
        return matcher->use_counts && !matcher->use_counts[value];
    default:
        return true;
    }
}

OUT_OF_LINE static bool meets_conditions(const Matcher *matcher, const Match *match,
                                         const CgenPatternNode *nodes, uint32_t count) {
    for (uint32_t index = 0; index < count; index++)
        if (nodes[index].condition &&
            !meets_condition(matcher, match, &nodes[index], match->values[index]))
            return false;
    return true;
}

static bool has_shape(const Node *node, const CgenPatternNode *wanted) {
    return (!wanted->type || wanted->type == node->type) &&
           (node->detail.bits & wanted->detail_mask) == wanted->detail &&
           (node->flags & wanted->flags_mask) == wanted->flags;
}

static bool may_fold(const Matcher *matcher, const CgenPatternNode *wanted, Value value,
                     const Instruction *user) {
    const Instruction *instruction = instruction_at(matcher->function, value);
    if (instruction->node.operation != wanted->operation)
        return false;
    return !instruction->block ||
           (matcher->use_counts && (wanted->is_shared || matcher->use_counts[value] == 1) &&
            instruction->block == user->block);
}

/* Conditions cost the most, so they wait until the whole shape is right. */
static bool matches(const Matcher *matcher, Match *match, const CgenPatternNode *nodes,
                    uint32_t count) {
    const Instruction *values = matcher->function->values.items;
    uint32_t conditions = nodes->condition;
    for (uint32_t index = 1; index < count; index++) {
        const CgenPatternNode *wanted = &nodes[index];
        const Instruction *user = &values[match->values[wanted->parent]];
        if (wanted->operand >= user->node.operand_count)
            return false;
        Value value = match->values[index] = user->node.operands[wanted->operand];
        if (wanted->operation
                ? !may_fold(matcher, wanted, value, user) || !has_shape(&values[value].node, wanted)
                : (wanted->type | wanted->flags_mask) && !has_shape(&values[value].node, wanted))
            return false;
        conditions |= wanted->condition;
    }
    return !conditions || meets_conditions(matcher, match, nodes, count);
}

bool match_next(const Matcher *matcher, Match *match) {
    const Target *target = matcher->target;
    const CgenPatternNode *nodes =
        TARGET_RECORDS(target, CgenPatternNode, CGEN_SECTION_PATTERN_NODES);
    const Node *root = node_at(matcher->function, match->values[0]);
    while (match->candidates || match->window + WINDOW < match->end) {
        if (!match->candidates) {
            match->window += WINDOW;
            match->candidates = sift_window(target, match);
            continue;
        }
        const CgenPattern *pattern = TARGET_RECORDS(target, CgenPattern, CGEN_SECTION_PATTERNS) +
                                     match->window + __builtin_ctzll(match->candidates);
        match->candidates &= match->candidates - 1;
        match->pattern = pattern;
        if (has_shape(root, &nodes[pattern->first_node]) &&
            matches(matcher, match, &nodes[pattern->first_node], pattern->node_count))
            return true;
    }
    return false;
}
