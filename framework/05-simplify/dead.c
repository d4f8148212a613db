/* Removal of dead values, by marking from the effects, so that dead cycles of phis go too. One walk
 * backward meets most users before their operands. The others are taken up again when a user turns
 * out to need them. */
#include "05-simplify/passes.h"

typedef enum Standing { UNMET = 0, NEEDED = 1, PASSED_OVER = 2 } Standing;

typedef struct Sweep {
    Function *function;
    Arena *arena;
    uint8_t *standings; /* by Value */
    Ids passed_over, revived;
} Sweep;

static void need_each_operand(Sweep *sweep, const Node *node) {
    for (uint32_t index = 0; index < node->operand_count; index++) {
        Value operand = node->operands[index];
        if (sweep->standings[operand] == PASSED_OVER)
            PUSH(sweep->arena, sweep->revived, operand);
        sweep->standings[operand] = NEEDED;
    }
}

static inline void need_operands(Sweep *sweep, const Node *node) {
    resolve_operands(sweep->function, node);
    if (has_few_operands(node)) {
        uint8_t *first = &sweep->standings[node->operands[0]];
        uint8_t *middle = &sweep->standings[node->operands[node->operand_count / 2]];
        uint8_t *last = &sweep->standings[node->operands[node->operand_count - 1]];
        if (!((*first | *middle | *last) & PASSED_OVER)) {
            *first = *middle = *last = NEEDED;
            return;
        }
    }
    need_each_operand(sweep, node);
}

static void sweep_block(Sweep *sweep, Block block) {
    Function *function = sweep->function;
    FOR_EACH_VALUE_BACKWARD(function, block, value) {
        const Node *node = node_at(function, value);
        if (sweep->standings[value] == NEEDED || node->operation == CGEN_OP_PARAMETER ||
            node_has_effects(function->compilation, node)) {
            need_operands(sweep, node);
        } else {
            sweep->standings[value] = PASSED_OVER;
            PUSH(sweep->arena, sweep->passed_over, value);
        }
    }
}

void remove_dead_values(Function *function) {
    Arena *scratch = scratch_of(function);
    ArenaMark mark = arena_mark(scratch);
    Sweep sweep = {.function = function,
                   .arena = scratch,
                   .standings = NEW_ARRAY(scratch, uint8_t, function->values.count)};
    for (Block block = function->blocks.count; --block;)
        sweep_block(&sweep, block);
    while (sweep.revived.count)
        need_operands(&sweep, node_at(function, POP(sweep.revived)));
    for (uint32_t index = 0; index < sweep.passed_over.count; index++)
        if (sweep.standings[sweep.passed_over.items[index]] == PASSED_OVER)
            value_remove(function, sweep.passed_over.items[index]);
    arena_release(scratch, mark);
}
