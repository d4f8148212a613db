/* Decodes a function from end to end, and works out where its jumps lead. */
#include <string.h>

#include "checker.h"

/* A jump beyond a branch's reach adds a constant to the result of s_getpc_b64. */
typedef struct Address {
    Range range; /* empty if no register is known to hold an address in the function */
    int64_t offset;
    bool is_moved; /* the constant has been added */
} Address;

static bool is_named(const Checker *checker, const Instruction *instruction, const char *name) {
    return strcmp(checker->host->operation_name(checker->host, instruction->operation), name) == 0;
}

/* Only the lower word is followed: a function does not span 4 GiB. */
static void follow_address(const Checker *checker, Address *address, Instruction *instruction) {
    if (instruction->classes & (JUMP | BRANCH | CALL))
        *address = (Address){0};
    if (!(instruction->classes & SALU) || !instruction->access_count)
        return;
    const Access *first = instruction->accesses;
    Range low = registers(address->range.start / 2, 1);
    if (is_named(checker, instruction, "s_getpc_b64")) {
        *address = (Address){first->range, instruction->offset + instruction->size, false};
    } else if (!address->range.end || !overlap(first->range, low)) {
        return;
    } else if (instruction->classes & SET_PC) {
        if (address->is_moved && (uint64_t)address->offset < checker->function.size) {
            instruction->classes ^= SET_PC | JUMP;
            instruction->number = (int32_t)address->offset;
        }
    } else if (is_named(checker, instruction, "s_add_co_u32") && instruction->number) {
        /* A constant of 0 is left for a relocation, and leads to another function. */
        address->offset += instruction->number;
        address->is_moved = true;
    } else if (first->uses & WRITES) {
        *address = (Address){0};
    }
}

void decode_function(Checker *checker) {
    Function *function = &checker->function;
    uint32_t words = (function->size + 3) / 4;
    bool *is_target = allocate(checker, words + 1);
    Address address = {0};
    function->instructions = allocate(checker, (words + 1) * sizeof(Instruction));
    for (uint32_t offset = 0; offset < function->size;) {
        Instruction *instruction = &function->instructions[function->count++];
        classify(checker, offset, instruction);
        /* Data that a branch jumps over may look like the start of a long instruction. */
        if (memchr(is_target + offset / 4 + 1, true, instruction->size / 4 - 1))
            *instruction = (Instruction){.classes = UNKNOWN, .offset = offset, .size = 4};
        follow_address(checker, &address, instruction);
        if ((instruction->classes & (JUMP | BRANCH)) && (uint32_t)instruction->number / 4 < words)
            is_target[instruction->number / 4] = true;
        function->classes |= instruction->classes;
        offset += instruction->size;
    }
}
