/* Removal of dead values, by marking from the effects, so that dead cycles of phis go too. */
#include "05-simplify/fold.h"
#include "05-simplify/passes.h"

void remove_dead_values(Function *function) {
    Arena *scratch = scratch_of(function);
    ArenaMark mark = arena_mark(scratch);
    uint32_t count = function->values.count;
    bool *is_live = NEW_ARRAY(scratch, bool, count);
    Value *stack = NEW_UNSET(scratch, Value, count);
    for (Value root = count; --root;) {
        const Instruction *instruction = instruction_at(function, root);
        if (is_live[root] || !instruction->block ||
            !(instruction->node.operation == CGEN_OP_PARAMETER ||
              node_has_effects(function->compilation, &instruction->node)))
            continue;
        is_live[root] = true;
        stack[0] = root;
        for (uint32_t height = 1; height;) {
            const Node *node = node_at(function, stack[--height]);
            resolve_operands(function, node);
            for (uint32_t index = 0; index < node->operand_count; index++) {
                Value operand = node->operands[index];
                stack[height] = operand;
                height += !is_live[operand];
                is_live[operand] = true;
            }
        }
    }
    for (Value value = 1; value < count; value++)
        if (!is_live[value] && instruction_at(function, value)->block)
            value_remove(function, value);
    arena_release(scratch, mark);
}
