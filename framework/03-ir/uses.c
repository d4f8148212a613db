#include "03-ir/uses.h"

Uses uses_new(const Function *function, Arena *arena) {
    Uses uses = {.arena = arena, .first = NEW_ARRAY(arena, uint32_t, function->values.count)};
    RESERVE(arena, uses.all, function->values.count / 2);
    PUSH(arena, uses.all, (Use){0});
    return uses;
}

void uses_add(Uses *uses, const Function *function, Value user) {
    const Node *node = node_at(function, user);
    for (uint32_t index = 0; index < node->operand_count; index++) {
        uint32_t *list = &uses->first[node->operands[index]];
        PUSH(uses->arena, uses->all, (Use){user, *list});
        *list = uses->all.count - 1;
    }
}
