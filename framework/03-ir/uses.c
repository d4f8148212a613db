#include "03-ir/uses.h"

Uses uses_list(const Function *function, Arena *arena) {
    uint32_t count = function->values.count;
    uint32_t *ends = NEW_ARRAY(arena, uint32_t, count + 1);
    for (Value value = 1; value < count; value++) {
        const Instruction *user = instruction_at(function, value);
        for (uint32_t index = 0; user->block && index < user->node.operand_count; index++)
            ends[user->node.operands[index]]++;
    }
    for (Value value = 1; value <= count; value++)
        ends[value] += ends[value - 1];
    /* Filling each list from its end turns the ends into starts. */
    Value *users = NEW_UNSET(arena, Value, ends[count]);
    for (Value value = count - 1; value; value--) {
        const Instruction *user = instruction_at(function, value);
        for (uint32_t index = 0; user->block && index < user->node.operand_count; index++)
            users[--ends[user->node.operands[index]]] = value;
    }
    return (Uses){ends, users};
}
