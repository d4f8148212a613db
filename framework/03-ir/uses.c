#include "03-ir/uses.h"

Uses uses_list(const Function *function, Arena *arena) {
    uint32_t *first = NEW_ARRAY(arena, uint32_t, function->values.count);
    ARRAY(Use) uses = {0};
    RESERVE(arena, uses, 2 * function->values.count);
    PUSH(arena, uses, (Use){0});
    for (Value value = function->values.count; --value;) {
        const Instruction *user = instruction_at(function, value);
        for (uint32_t index = 0; user->block && index < user->node.operand_count; index++) {
            uint32_t *list = &first[user->node.operands[index]];
            PUSH(arena, uses, (Use){value, *list});
            *list = uses.count - 1;
        }
    }
    return (Uses){first, uses.items};
}
