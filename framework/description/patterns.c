/* The statements `hook`, `select` and `each`, and the ranked lists that they become. */
#include "description/pattern.h"

#include <glib.h>
#include <stdlib.h>

/* One way round of one pattern, for one goal. */
typedef struct Candidate {
    CgenPattern pattern;
    const PatternTree *tree;
    const Line *line;
    uint32_t list; /* its index in CGEN_SECTION_PATTERN_STARTS */
    int64_t rank;
    uint32_t swaps; /* the nodes whose operands are the other way round */
    uint32_t serial;
} Candidate;

typedef ARRAY(Candidate) Candidates;

static Candidates *candidates_of(Description *description) {
    return description_state(description, pattern_statements, sizeof(Candidates));
}

static void read_hook(Description *description, Line *line) {
    (void)description;
    const char *name = line_take(line, "the hook's name");
    int64_t number = line_take_number(line);
    if (number < 1 || number > UINT16_MAX)
        line_fail(line, "a hook's number is from 1 to %d", UINT16_MAX);
    description_declare(line, NAME_PATTERN_HOOK, name, (uint32_t)number);
}

/* A bit for each CgenGoal. */
static uint32_t read_goals(Line *line) {
    static const char *const names[CGEN_GOAL_COUNT] = {"scalar", "vector", "mask", "flag"};
    uint32_t goals = 0;
    do {
        uint32_t goal = 0;
        while (goal < CGEN_GOAL_COUNT && !line_accept(line, names[goal]))
            goal++;
        if (goal == CGEN_GOAL_COUNT)
            line_fail(line, "expected a goal: scalar, vector, mask or flag");
        goals |= 1U << goal;
    } while (line_accept(line, ","));
    return goals;
}

static void draw_outline(const PatternTree *tree, CgenPattern *pattern) {
    const CgenPatternNode *root = tree->nodes;
    uint32_t operators[2] = {0};
    for (const CgenPatternNode *node = root + 1; node < root + tree->count; node++)
        if (!node->parent && node->operand < COUNT_OF(operators))
            operators[node->operand] = node->operation;
    pattern->outline = cgen_outline(root->type, root->detail, operators[0], operators[1]);
    pattern->outline_mask = (root->type ? UINT8_MAX : 0) |
                            cgen_outline(0, root->detail_mask, operators[0] ? UINT8_MAX : 0,
                                         operators[1] ? UINT8_MAX : 0);
}

static void add_candidate(Description *description, Candidate candidate, uint32_t goals) {
    Arena *arena = description_arena(description);
    PatternTree *tree = arena_copy(arena, candidate.tree, sizeof *tree);
    for (uint32_t index = 1; index < tree->count; index++)
        if (candidate.swaps >> tree->nodes[index].parent & 1 && tree->nodes[index].operand < 2)
            tree->nodes[index].operand ^= 1;
    candidate.tree = tree;
    draw_outline(tree, &candidate.pattern);
    candidate.pattern.node_count = (uint8_t)tree->count;
    candidate.pattern.first_node = description_share(description, CGEN_SECTION_PATTERN_NODES,
                                                     tree->nodes, sizeof *tree->nodes, tree->count);
    Candidates *candidates = candidates_of(description);
    for (uint32_t goal = 0; goal < CGEN_GOAL_COUNT; goal++) {
        candidate.list = tree->nodes[0].operation * CGEN_GOAL_COUNT + goal;
        candidate.serial = candidates->count;
        if (goals >> goal & 1)
            PUSH(arena, *candidates, candidate);
    }
}

static void read_pattern(Description *description, Line *line) {
    PatternTree tree;
    Candidate candidate = {.tree = &tree, .line = line};
    uint32_t goals = read_goals(line);
    read_pattern_tree(line, &tree);
    candidate.rank = line_accept(line, "rank") ? line_take_number(line) : 0;
    candidate.pattern.requirement = (uint16_t)line_take_requirement(line);
    if (!read_pattern_instructions(line, &tree, &candidate.pattern) ||
        !requirement_is_possible(description, candidate.pattern.requirement))
        return;
    do {
        add_candidate(description, candidate, goals);
        candidate.swaps = (candidate.swaps - tree.commuting) & tree.commuting; /* the next subset */
    } while (candidate.swaps);
}

/* Repetition */

static const char *substitute(Arena *arena, const char *token, const Names *names,
                              const Names *values) {
    for (uint32_t index = 0; index < names->count; index++) {
        const char *name = names->items[index];
        const char *value = values->items[index];
        for (const char *found, *rest = token; (found = strstr(rest, name));) {
            int length = (int)(found - token);
            token = arena_format(arena, "%.*s%s%s", length, token, value, found + strlen(name));
            rest = token + length + strlen(value);
        }
    }
    return token;
}

/* A copy of a list of lines and all below them. */
static Line *instantiate(Arena *arena, const Line *lines, const Names *names, const Names *values) {
    Line *first = NULL;
    for (Line **link = &first; lines; lines = lines->next, link = &(*link)->next) {
        Line *copy = *link = arena_copy(arena, lines, sizeof *lines);
        copy->tokens = NEW_UNSET(arena, const char *, lines->token_count);
        for (uint32_t index = 0; index < lines->token_count; index++)
            copy->tokens[index] = substitute(arena, lines->tokens[index], names, values);
        copy->children = instantiate(arena, lines->children, names, values);
    }
    return first;
}

static void read_each(Description *description, Line *line) {
    Arena *arena = description_arena(description);
    Names names = {0};
    while (!line_accept(line, "=") || !names.count)
        PUSH(arena, names, arena_format(arena, "<%s>", line_take(line, "'='")));
    while (!line_at_end(line)) {
        Names values = {0};
        while (values.count < names.count)
            PUSH(arena, values, line_take(line, "a value for each name"));
        if (names.count > 1 && !line_at_end(line))
            line_expect(line, ",");
        for (Line *child = instantiate(arena, line->children, &names, &values); child;
             child = child->next) {
            if (line_accept(child, "each")) {
                read_each(description, child);
            } else {
                line_expect(child, "select");
                read_pattern(description, child);
            }
        }
    }
}

/* The lists */

static int compare_numbers(int64_t first, int64_t second) {
    return (first > second) - (first < second);
}

/* 0 if the two tie. */
static int compare_merit(const Candidate *first, const Candidate *second) {
    int order = compare_numbers(first->list, second->list);
    order = order ? order : compare_numbers(second->rank, first->rank);
    order = order ? order : compare_numbers(second->tree->tests, first->tree->tests);
    return order ? order : compare_numbers(first->swaps, second->swaps);
}

static int compare_candidates(const void *left, const void *right) {
    const Candidate *first = left;
    const Candidate *second = right;
    int order = compare_merit(first, second);
    return order ? order : compare_numbers(first->serial, second->serial);
}

static void reject_ties(Description *description, const Candidate *candidate,
                        const Candidate *end) {
    for (const Candidate *rival = candidate + 1; rival < end && !compare_merit(candidate, rival);
         rival++)
        if (pattern_trees_overlap(candidate->tree, rival->tree) &&
            requirement_is_possible(description,
                                    requirement_both(description, candidate->pattern.requirement,
                                                     rival->pattern.requirement)))
            line_fail(rival->line, "this pattern ties with the one at %s:%u; give one a rank",
                      candidate->line->file, candidate->line->number);
}

static void write_lists(Description *description) {
    Candidates *candidates = candidates_of(description);
    if (!candidates->count)
        return;
    qsort(candidates->items, candidates->count, sizeof *candidates->items, compare_candidates);
    uint32_t list = 0;
    for (uint32_t index = 0; index < candidates->count; index++) {
        const Candidate *candidate = &candidates->items[index];
        reject_ties(description, candidate, candidates->items + candidates->count);
        for (; list <= candidate->list; list++)
            APPEND_RECORD(description, CGEN_SECTION_PATTERN_STARTS, index);
        APPEND_RECORD(description, CGEN_SECTION_PATTERNS, candidate->pattern);
    }
    APPEND_RECORD(description, CGEN_SECTION_PATTERN_STARTS, candidates->count);
}

const StatementKind pattern_statements[] = {
    {"hook", read_hook, NULL},
    {"select", read_pattern, NULL},
    {"each", read_each, write_lists},
    {0},
};
