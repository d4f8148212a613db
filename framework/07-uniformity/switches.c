/* A switch becomes a binary search over ranges of cases, whose leaves are short chains. */
#include "07-uniformity/steps.h"

#include <stdlib.h>

typedef struct Range {
    uint32_t low, high;
    Block target;
} Range;

typedef struct Switch {
    Function *function;
    Value selector;
    Block fallback; /* 0 if no value can get there */
    Range *ranges;
} Switch;

enum { LONGEST_CHAIN = 3 };

static int compare_ranges(const void *left, const void *right) {
    uint32_t first = ((const Range *)left)->low;
    uint32_t second = ((const Range *)right)->low;
    return (first > second) - (first < second);
}

static uint32_t merge_neighbours(Range *ranges, uint32_t count) {
    qsort(ranges, count, sizeof *ranges, compare_ranges);
    uint32_t kept = 0;
    for (uint32_t index = 0; index < count; index++) {
        if (kept && ranges[kept - 1].target == ranges[index].target &&
            ranges[kept - 1].high + 1 == ranges[index].low)
            ranges[kept - 1].high = ranges[index].high;
        else
            ranges[kept++] = ranges[index];
    }
    return kept;
}

static Value test_range(const Switch *search, Range range, Range bounds) {
    Function *function = search->function;
    if (range.low == range.high)
        return insert_compare(function, CGEN_EQUAL, search->selector, range.low);
    if (range.low == bounds.low)
        return insert_compare(function, CGEN_LESS | CGEN_EQUAL, search->selector, range.high);
    if (range.high == bounds.high)
        return insert_compare(function, CGEN_GREATER | CGEN_EQUAL, search->selector, range.low);
    Value operands[] = {search->selector, value_constant(function, CGEN_I32, -range.low)};
    Value distance = insert_operation(function, CGEN_OP_ADD, CGEN_I32, 0, 2, operands);
    return insert_compare(function, CGEN_LESS | CGEN_EQUAL, distance, range.high - range.low);
}

static bool is_certain(const Switch *search, Range range, Range bounds) {
    return !search->fallback || (range.low == bounds.low && range.high == bounds.high);
}

/* Ends the cursor's block with tests for `count` ranges, given that the selector is in `bounds`.
 * Recurses to a depth of the logarithm of `count`. */
static void test_ranges(const Switch *search, const Range *ranges, uint32_t count, Range bounds) {
    Function *function = search->function;
    if (count > LONGEST_CHAIN) {
        uint32_t half = count / 2;
        uint32_t pivot = ranges[half].low;
        Block below = block_new(function);
        Block above = block_new(function);
        insert_branch(function, insert_compare(function, CGEN_LESS, search->selector, pivot), below,
                      above);
        cursor_at_end(function, below);
        test_ranges(search, ranges, half, (Range){bounds.low, pivot - 1, 0});
        cursor_at_end(function, above);
        test_ranges(search, ranges + half, count - half, (Range){pivot, bounds.high, 0});
        return;
    }
    for (uint32_t index = 0; index < count; index++) {
        if (index == count - 1 && is_certain(search, ranges[index], bounds)) {
            insert_jump(function, ranges[index].target);
            return;
        }
        Block rest = block_new(function);
        insert_branch(function, test_range(search, ranges[index], bounds), ranges[index].target,
                      rest);
        cursor_at_end(function, rest);
        if (ranges[index].low == bounds.low)
            bounds.low = ranges[index].high + 1;
    }
    insert_jump(function, search->fallback);
}

/* Several tests may lead to one target, whose phis have one operand for the whole switch. */
static Block entrance(Function *function, Block from, Block target, Block *entrances) {
    if (!entrances[target] && is_phi(function, function->blocks.items[target].first)) {
        entrances[target] = forwarding_block(function, target);
        block_rename_predecessor(function, target, from, entrances[target]);
    }
    return entrances[target] ? entrances[target] : target;
}

static void lower_switch(Function *function, Block block, Block *entrances) {
    Value value = terminator_of(function, block);
    Node node = *node_at(function, value);
    const Block *targets = node_blocks(&node);
    Switch search = {function, node.operands[0], entrance(function, block, targets[0], entrances),
                     NEW_UNSET(&function->compilation->scratch, Range, node.operand_count)};
    uint32_t count = 0;
    for (uint32_t index = 1; index < node.operand_count; index++) {
        uint32_t bits = (uint32_t)node_at(function, node.operands[index])->detail.bits;
        if (targets[index] != targets[0])
            search.ranges[count++] =
                (Range){bits, bits, entrance(function, block, targets[index], entrances)};
    }
    for (uint32_t index = 0; index < node.operand_count; index++)
        entrances[targets[index]] = 0;
    Value first = function->blocks.items[targets[0]].first;
    if (count && node_at(function, first)->operation == CGEN_OP_UNREACHABLE)
        search.fallback = 0;
    cursor_before(function, value);
    if (count > LONGEST_CHAIN)
        search.selector =
            insert_operation(function, CGEN_OP_COPY, CGEN_I32, COPY_TO_SCALAR, 1, &search.selector);
    value_remove(function, value);
    test_ranges(&search, search.ranges, merge_neighbours(search.ranges, count),
                (Range){0, UINT32_MAX, 0});
}

void lower_switches(Function *function) {
    uint32_t count = function->blocks.count;
    Block *entrances = NEW_ARRAY(&function->compilation->scratch, Block, count);
    for (Block block = ENTRY_BLOCK; block < count; block++)
        if (terminator_node(function, block)->operation == CGEN_OP_SWITCH)
            lower_switch(function, block, entrances);
}
