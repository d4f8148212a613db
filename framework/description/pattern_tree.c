/* The left side of a pattern: the tree that it matches. */
#include "description/pattern.h"

#include "03-ir/operators.h"

#include <glib.h>
#include <stdlib.h>

typedef struct Word {
    const char *name;
    uint32_t value;
} Word;

enum { UNEQUAL = CGEN_LESS | CGEN_GREATER };

static const Word integer_predicates[] = {
    {"eq", CGEN_EQUAL},
    {"ne", UNEQUAL},
    {"ult", CGEN_LESS},
    {"ule", CGEN_LESS | CGEN_EQUAL},
    {"ugt", CGEN_GREATER},
    {"uge", CGEN_GREATER | CGEN_EQUAL},
    {"slt", CGEN_SIGNED | CGEN_LESS},
    {"sle", CGEN_SIGNED | CGEN_LESS | CGEN_EQUAL},
    {"sgt", CGEN_SIGNED | CGEN_GREATER},
    {"sge", CGEN_SIGNED | CGEN_GREATER | CGEN_EQUAL},
    {0},
};

static const Word flags[] = {
    {"nuw", CGEN_FLAG_NO_UNSIGNED_WRAP}, {"nsw", CGEN_FLAG_NO_SIGNED_WRAP},
    {"disjoint", CGEN_FLAG_DISJOINT},    {"nonzero", CGEN_FLAG_NONZERO},
    {"nnan", CGEN_FLAG_NO_NANS},         {"nsz", CGEN_FLAG_NO_SIGNED_ZEROS},
    {"contract", CGEN_FLAG_CONTRACT},    {"afn", CGEN_FLAG_APPROXIMATE},
    {"signed", CGEN_FLAG_SIGNED},        {0},
};

/* These three are in the order of their numbers. */
static const char *const float_predicates[] = {"false", "oeq", "ogt", "oge",  "olt", "ole",
                                               "one",   "ord", "uno", "ueq",  "ugt", "uge",
                                               "ult",   "ule", "une", "true", NULL};
static const char *const atomics[] = {
    "xchg",     "add",       "sub",       "and",       "nand",     "or",   "xor",  "max",
    "min",      "umax",      "umin",      "fadd",      "fsub",     "fmax", "fmin", "fmaximum",
    "fminimum", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", NULL};
static const char *const banks[] = {"scalar", "vector", "mask", NULL};

static int64_t find_word(const Word *words, const char *name) {
    for (; words->name; words++)
        if (g_str_equal(words->name, name))
            return words->value;
    return CGEN_NOT_FOUND;
}

static int64_t find_index(const char *const *names, const char *name) {
    for (int64_t index = 0; names[index]; index++)
        if (g_str_equal(names[index], name))
            return index;
    return CGEN_NOT_FOUND;
}

/* The number in a word such as `bytes4`, or CGEN_NOT_FOUND. */
static int64_t number_after(const char *prefix, const char *word) {
    int64_t number = 0;
    return g_str_has_prefix(word, prefix) && token_is_number(word + strlen(prefix), &number)
               ? number
               : CGEN_NOT_FOUND;
}

static CgenType type_named(const char *word) {
    static const Word kinds[] = {
        {"i", CGEN_KIND_INTEGER}, {"f", CGEN_KIND_FLOAT}, {"bf", CGEN_KIND_BFLOAT}};
    char *element = (char *)word;
    uint64_t length = word[0] == 'v' ? strtoul(word + 1, &element, 10) : 0;
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        int64_t width = number_after(kinds[index].name, element);
        if (width > 0)
            return CGEN_VECTOR(CGEN_SCALAR(kinds[index].value, width), length);
    }
    return CGEN_VOID;
}

/* Asks that the bits of `mask` in the detail are `value`, unless that was not found. */
static bool require_detail(CgenPatternNode *node, CgenDetail mask, int64_t value) {
    if (value == CGEN_NOT_FOUND)
        return false;
    node->detail_mask |= mask.bits;
    node->detail |= (uint64_t)value << __builtin_ctzll(mask.bits);
    return true;
}

static bool read_detail(CgenPatternNode *node, const char *word) {
    const CgenDetail whole = {.bits = UINT64_MAX};
    switch (node->operation) {
    case CGEN_OP_ICMP:
        return require_detail(node, whole, find_word(integer_predicates, word));
    case CGEN_OP_FCMP:
        return require_detail(node, whole, find_index(float_predicates, word));
    case CGEN_OP_PART:
        return require_detail(node, whole, number_after("at", word));
    default:
        return require_detail(node, (CgenDetail){.access.space = UINT8_MAX},
                              number_after("space", word)) ||
               require_detail(node, (CgenDetail){.access.bytes = UINT8_MAX},
                              number_after("bytes", word)) ||
               require_detail(node, (CgenDetail){.access.atomic = UINT8_MAX},
                              find_index(atomics, word));
    }
}

static bool read_flag(CgenPatternNode *node, const char *word) {
    bool is_absent = word[0] == '!';
    int64_t flag = find_word(flags, word + is_absent);
    if (flag == CGEN_NOT_FOUND)
        return false;
    node->flags_mask |= (uint32_t)flag;
    node->flags |= is_absent ? 0 : (uint32_t)flag;
    return true;
}

static bool require(const Line *line, CgenPatternNode *node, CgenCondition condition,
                    int64_t argument) {
    if (argument == CGEN_NOT_FOUND && condition != CGEN_CONDITION_RANGE)
        return false;
    if (node->condition)
        line_fail(line, "a node takes one range, size, bank or repeated name, not two");
    node->condition = (uint8_t)condition;
    node->high = argument;
    return true;
}

static bool require_range(const Line *line, CgenPatternNode *node, int64_t low, int64_t high) {
    node->operation = CGEN_OP_CONSTANT;
    node->low = low;
    return require(line, node, CGEN_CONDITION_RANGE, high);
}

static bool read_condition(const Line *line, CgenPatternNode *node, const char *word) {
    const char *dots = strstr(word, "..");
    if (dots)
        return require_range(line, node, strtoll(word, NULL, 0), strtoll(dots + 2, NULL, 0));
    if (g_str_equal(word, "const"))
        return require_range(line, node, INT64_MIN, INT64_MAX);
    if (g_str_equal(word, "unused"))
        return require(line, node, CGEN_CONDITION_UNUSED, 0);
    return require(line, node, CGEN_CONDITION_UNSIGNED, number_after("u", word)) ||
           require(line, node, CGEN_CONDITION_SIGNED, number_after("s", word)) ||
           require(line, node, CGEN_CONDITION_BANK, find_index(banks, word));
}

static void read_qualifier(const Line *line, PatternTree *tree, CgenPatternNode *node,
                           const char *word) {
    if (g_str_equal(word, "shared")) {
        node->is_shared = true;
        return;
    }
    tree->tests++;
    if (type_named(word))
        node->type = type_named(word);
    else if (!read_detail(node, word) && !read_flag(node, word) &&
             !read_condition(line, node, word))
        line_fail(line, "unknown qualifier '%s'", word);
}

int32_t pattern_node_named(const PatternTree *tree, const char *name) {
    for (uint32_t index = 0; index < tree->count; index++)
        if (tree->names[index] && g_str_equal(tree->names[index], name))
            return (int32_t)index;
    return CGEN_NOT_FOUND;
}

static void name_node(const Line *line, PatternTree *tree, uint32_t index, const char *name) {
    if (g_str_equal(name, "_"))
        return;
    tree->tests +=
        require(line, &tree->nodes[index], CGEN_CONDITION_SAME, pattern_node_named(tree, name));
    tree->names[index] = name;
}

/* Sets the node's operator, and returns whether it commutes. */
static bool read_operator(const Line *line, CgenPatternNode *node, const char *name) {
    int32_t intrinsic = description_find(line->description, CGEN_NAME_INTRINSIC, name);
    if (intrinsic != CGEN_NOT_FOUND) {
        node->operation = (uint16_t)(CGEN_OP_INTRINSIC + intrinsic);
        return RECORDS(line->description, CgenIntrinsic, CGEN_SECTION_INTRINSICS)[intrinsic]
                   .properties &
               CGEN_OPERATOR_COMMUTATIVE;
    }
    node->operation = (uint16_t)operator_named(name);
    if (!node->operation)
        line_fail(line, "'%s' is neither an operator nor a declared intrinsic", name);
    return operator_properties(NULL, node->operation) & CGEN_OPERATOR_COMMUTATIVE;
}

static bool operands_follow(const Line *line) {
    uint32_t cursor = line->cursor;
    while (cursor < line->token_count && g_str_equal(line->tokens[cursor], ":"))
        cursor += 2;
    return cursor < line->token_count && g_str_equal(line->tokens[cursor], "(");
}

static void read_node(Line *line, PatternTree *tree, uint32_t parent, uint32_t operand) {
    if (tree->count == CGEN_MAX_PATTERN_NODES)
        line_fail(line, "a pattern has at most %d nodes", CGEN_MAX_PATTERN_NODES);
    uint32_t index = tree->count++;
    CgenPatternNode *node = &tree->nodes[index];
    *node = (CgenPatternNode){.parent = (uint8_t)parent, .operand = (uint8_t)operand};
    const char *word = line_take(line, "a node");
    if (line_accept(line, "=")) {
        name_node(line, tree, index, word);
        word = line_take(line, "an operator");
    }
    int64_t number = 0;
    bool is_inner = operands_follow(line);
    bool commutes = is_inner && read_operator(line, node, word);
    /* A number tests more than a range does. */
    if (is_inner || (token_is_number(word, &number) && require_range(line, node, number, number)))
        tree->tests += 2;
    else
        name_node(line, tree, index, word);
    while (line_accept(line, ":"))
        read_qualifier(line, tree, node, line_take(line, "a qualifier"));
    if (!line_accept(line, "("))
        return;
    uint32_t tests_before = tree->tests;
    for (uint32_t position = 0; !line_accept(line, ")"); position++) {
        if (position)
            line_expect(line, ",");
        read_node(line, tree, index, position);
        /* Constants are always on the right, and plain names match either way. */
        if (commutes && position == 1 && tree->tests != tests_before &&
            !(tree->nodes[tree->count - 1].operation == CGEN_OP_CONSTANT &&
              tree->nodes[tree->count - 1].parent == index))
            tree->commuting |= 1U << index;
    }
}

void read_pattern_tree(Line *line, PatternTree *tree) {
    *tree = (PatternTree){0};
    read_node(line, tree, 0, 0);
    if (tree->nodes[0].operation <= CGEN_OP_CONSTANT)
        line_fail(line, "a pattern starts with an operator, as in add(a, b)");
}

static bool differ(uint64_t first, uint64_t second) {
    return first && second && first != second;
}

static bool nodes_exclude(const CgenPatternNode *first, const CgenPatternNode *second) {
    bool has_range = first->condition == CGEN_CONDITION_RANGE;
    if (first->condition == second->condition &&
        ((has_range && (first->high < second->low || second->high < first->low)) ||
         (first->condition == CGEN_CONDITION_BANK && first->high != second->high)))
        return true;
    return differ(first->operation, second->operation) || differ(first->type, second->type) ||
           ((first->detail ^ second->detail) & first->detail_mask & second->detail_mask) ||
           ((first->flags ^ second->flags) & first->flags_mask & second->flags_mask);
}

bool pattern_trees_overlap(const PatternTree *first, const PatternTree *second) {
    /* For each node of the first tree, the node of the second in the same place. */
    int32_t twins[CGEN_MAX_PATTERN_NODES] = {0};
    for (uint32_t index = 0; index < first->count; index++) {
        const CgenPatternNode *node = &first->nodes[index];
        twins[index] = index ? CGEN_NOT_FOUND : 0;
        for (uint32_t other = 1; index && other < second->count; other++)
            if (second->nodes[other].parent == twins[node->parent] &&
                second->nodes[other].operand == node->operand)
                twins[index] = (int32_t)other;
        if (twins[index] != CGEN_NOT_FOUND && nodes_exclude(node, &second->nodes[twins[index]]))
            return false;
    }
    return true;
}
