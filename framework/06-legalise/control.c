/* Phis, switches, and the branches and loops that expansions need. */
#include "06-legalise/legaliser.h"

/* A value of this type, made of new phis at the cursor, which are added to `pieces`. Their
 * operands are still to come. */
static Value new_phis(Legaliser *self, Type type, Node phi, Ids *pieces) {
    if (is_legal_type(self, type)) {
        phi.type = type;
        PUSH(self->arena, *pieces, value_insert(self->function, &phi));
        return LAST(*pieces);
    }
    bool by_member = splits_by_member(type);
    uint32_t count = by_member ? member_count(self, type) : words_of(self, type);
    Value *parts = new_values(self, count);
    for (uint32_t index = 0; index < count; index++)
        parts[index] =
            new_phis(self, by_member ? member_type(self, type, index) : CGEN_I32, phi, pieces);
    return by_member ? from_members(self, type, parts) : from_words(self, type, parts);
}

/* Makes the value operand number `edge` of its phis, and returns the phis that follow those. */
static const Value *set_operands(Legaliser *self, const Value *phis, uint32_t edge, Value value) {
    Type type = type_at(self, value);
    if (is_legal_type(self, type)) {
        node_at(self->function, *phis)->operands[edge] = value;
        return phis + 1;
    }
    bool by_member = splits_by_member(type);
    uint32_t count = by_member ? member_count(self, type) : words_of(self, type);
    for (uint32_t index = 0; index < count; index++)
        phis =
            set_operands(self, phis, edge, (by_member ? member_at : word_at)(self, value, index));
    return phis;
}

static Node phi_from(Legaliser *self, const Block *blocks, uint32_t count) {
    Value *operands = NEW_ARRAY(self->arena, Value, (size_t)2 * count);
    memcpy(operands + count, blocks, count * sizeof *blocks);
    return (Node){.operation = CGEN_OP_PHI, .operand_count = count, .operands = operands};
}

void open_phi(Legaliser *self, Value value) {
    Node phi = *node_at(self->function, value);
    OpenPhi open = {phi.operands, {0}};
    if (is_legal_type(self, phi.type)) {
        open.pieces = (Ids){arena_copy(self->arena, &value, sizeof value), 1, 1};
    } else {
        Node empty = phi_from(self, node_blocks(&phi), phi.operand_count);
        value_replace(self->function, value, new_phis(self, phi.type, empty, &open.pieces));
    }
    if (open.pieces.count)
        PUSH(self->arena, self->phis, open);
}

void close_phis(Legaliser *self, const Block *exits) {
    Function *function = self->function;
    for (const OpenPhi *open = self->phis.items; open < self->phis.items + self->phis.count;
         open++) {
        Node first = *node_at(function, open->pieces.items[0]);
        for (uint32_t edge = 0; edge < first.operand_count; edge++) {
            Block from = exits[node_blocks(&first)[edge]];
            cursor_before(function, terminator_of(function, from));
            set_operands(self, open->pieces.items, edge, legal_operand(self, open->operands[edge]));
            for (uint32_t index = 0; index < open->pieces.count; index++)
                node_blocks(node_at(function, open->pieces.items[index]))[edge] = from;
        }
    }
}

static bool has_small_cases(const Legaliser *self, const Node *node) {
    for (uint32_t index = 1; index < node->operand_count; index++)
        if (!is_constant(self->function, node->operands[index]) ||
            constant_bits(self->function, node->operands[index]) >= UINT32_MAX)
            return false;
    return true;
}

void legalise_switch(Legaliser *self, Value value) {
    Node node = *node_at(self->function, value);
    Value tested = node.operands[0];
    if (type_at(self, tested) == CGEN_I32)
        return;
    if (has_small_cases(self, &node)) {
        if (CGEN_WIDTH_OF(type_at(self, tested)) > WORD_BITS)
            node.operands[0] = with_constant(self, CGEN_OP_UMIN, tested, UINT32_MAX);
        for (uint32_t index = 0; index < node.operand_count; index++)
            node.operands[index] = resized(self, CGEN_I32, node.operands[index], EXTENSION_ZEROS);
        return;
    }
    /* The switch is on the number of the case that matches. */
    node.operands[0] = word(self, 0);
    for (uint32_t index = 1; index < node.operand_count; index++) {
        Value matches = compare(self, CGEN_EQUAL, tested, node.operands[index]);
        node.operands[index] = word(self, index);
        node.operands[0] = choose(self, matches, node.operands[index], node.operands[0]);
    }
}

/* Ends the block at the cursor with a terminator, and moves the cursor and all that follows it to
 * `next`, in constant time. */
static Value continue_in(Legaliser *self, Block next, Value condition, Block taken,
                         Block otherwise) {
    Function *function = self->function;
    Value targets[] = {condition, taken, otherwise};
    Value terminator =
        value_insert(function, &(Node){.operation = condition ? CGEN_OP_BRANCH : CGEN_OP_JUMP,
                                       .operand_count = condition != 0,
                                       .operands = targets + !condition});
    BasicBlock *blocks = function->blocks.items;
    Value rest = function->cursor.before;
    blocks[next] = (BasicBlock){rest, blocks[function->cursor.block].last};
    blocks[function->cursor.block].last = terminator;
    instruction_at(function, terminator)->next = 0;
    instruction_at(function, rest)->previous = 0;
    instruction_at(function, rest)->block = function->cursor.block = next;
    return terminator;
}

/* Gives new phis the value that comes along the edge from a terminator. */
static void set_edge(Legaliser *self, const Ids *pieces, uint32_t edge, Value terminator,
                     Value value) {
    Function *function = self->function;
    Cursor cursor = function->cursor;
    cursor_before(function, terminator);
    set_operands(self, pieces->items, edge, value);
    for (uint32_t index = 0; index < pieces->count; index++)
        node_blocks(node_at(function, pieces->items[index]))[edge] = function->cursor.block;
    function->cursor = cursor;
}

Value expand_both_ways(Legaliser *self, const Node *node, Value condition, Expansion *chosen,
                       Expansion *otherwise) {
    if (is_constant(self->function, condition))
        return (constant_bits(self->function, condition) ? chosen : otherwise)(self, node);
    Block first = block_new(self->function);
    Block second = block_new(self->function);
    Block join = block_new(self->function);
    continue_in(self, first, condition, first, second);
    Value first_value = chosen(self, node);
    Value first_end = continue_in(self, second, 0, join, 0);
    Value second_value = otherwise(self, node);
    Value second_end = continue_in(self, join, 0, join, 0);
    Ids pieces = {0};
    Value merged = new_phis(self, node->type, phi_from(self, (Block[]){0, 0}, 2), &pieces);
    set_edge(self, &pieces, 0, first_end, first_value);
    set_edge(self, &pieces, 1, second_end, second_value);
    return merged;
}

Loop begin_loop(Legaliser *self, Value guard, const Value *initial, uint32_t count) {
    Loop loop = {.body = block_new(self->function), .count = count};
    loop.exit = block_new(self->function);
    if (guard == constant(self, CGEN_I1, 1))
        guard = 0;
    Value entry = continue_in(self, loop.body, guard, loop.body, loop.exit);
    Node phi = phi_from(self, (Block[]){0, 0}, 2);
    for (uint32_t index = 0; index < count; index++) {
        loop.variables[index] =
            new_phis(self, type_at(self, initial[index]), phi, &loop.pieces[index]);
        set_edge(self, &loop.pieces[index], 0, entry, initial[index]);
    }
    return loop;
}

void end_loop(Legaliser *self, const Loop *loop, Value again, const Value *next) {
    Value latch = continue_in(self, loop->exit, again, loop->body, loop->exit);
    for (uint32_t index = 0; index < loop->count; index++)
        set_edge(self, &loop->pieces[index], 1, latch, next[index]);
}
