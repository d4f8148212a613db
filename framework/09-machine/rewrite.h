/* What scheduling and allocation need to write a block's code anew. The new code grows in the
 * scratch arena, and is then copied to the block. */
#ifndef CGEN_MACHINE_REWRITE_H
#define CGEN_MACHINE_REWRITE_H

#include "09-machine/demand.h"

static inline Arena *scratch_of(const MachineFunction *machine) {
    return &machine->compilation->scratch;
}

static inline Operand word_of(Operand operand, uint32_t word) {
    if (operand.kind == CGEN_OPERAND_VIRTUAL || operand.kind == CGEN_OPERAND_REGISTER)
        operand.id += word;
    if (operand.kind == CGEN_OPERAND_IMMEDIATE)
        operand.value = (int32_t)(operand.value >> (word < 2 ? word * 32 : 63));
    if (operand.kind == CGEN_OPERAND_VIRTUAL && operand.value)
        operand.value += word;
    operand.size = 1;
    return operand;
}

static inline bool reads_unit(const MachineInstruction *instruction, Unit unit) {
    FOR_EACH_OPERAND(instruction, operand) {
        if (is_virtual_source(operand) && operand->id == unit)
            return true;
    }
    return false;
}

static inline void append(MachineFunction *machine, Code *code,
                          const MachineInstruction *instruction) {
    PUSH(scratch_of(machine), *code, *instruction);
}

static inline void append_all(MachineFunction *machine, Code *code,
                              const MachineInstruction *instructions, uint32_t count) {
    RESERVE(scratch_of(machine), *code, code->count + count);
    if (count)
        memcpy(code->items + code->count, instructions, count * sizeof *instructions);
    code->count += count;
}

static inline MachineInstruction *append_pseudo(MachineFunction *machine, Code *code,
                                                uint32_t operation, Operand first, Operand second) {
    Operand *operands = NEW_UNSET(machine->arena, Operand, 2);
    operands[0] = first;
    operands[1] = second;
    append(machine, code,
           &(MachineInstruction){
               .operation = (uint16_t)operation, .operand_count = 2, .operands = operands});
    return &LAST(*code);
}

/* Puts `code` in the place of the block's instructions from `first` up to `end`. */
static inline void splice_code(MachineFunction *machine, MachineBlock *block, uint32_t first,
                               uint32_t end, const Code *code) {
    uint32_t tail = block->code.count - end, count = first + code->count + tail;
    RESERVE(machine->arena, block->code, count);
    MachineInstruction *items = block->code.items;
    if (tail)
        memmove(items + first + code->count, items + end, tail * sizeof *items);
    if (code->count)
        memcpy(items + first, code->items, code->count * sizeof *items);
    block->code.count = count;
}

static inline void replace_code(MachineFunction *machine, MachineBlock *block, const Code *code) {
    splice_code(machine, block, 0, block->code.count, code);
}

/* Adds code that is to run last in a block, though before its branch, and glued if that is. */
static inline void append_to_block(MachineFunction *machine, MachineBlock *block,
                                   const Code *code) {
    uint32_t end = block->code.count - (block->successors[WAVE_EDGES].count > 1);
    uint32_t glue = end < block->code.count ? LAST(block->code).flags & CGEN_INSTRUCTION_GLUED : 0;
    splice_code(machine, block, end, end, code);
    for (uint32_t index = end; index < end + code->count; index++)
        block->code.items[index].flags |= glue;
}

/* Only such a block has phis, and to ask this does not touch its code. */
static inline bool is_join(const MachineBlock *block) {
    return block->predecessors[WAVE_EDGES].count > 1 || block->predecessors[LANE_EDGES].count > 1;
}

/* The block that follows along an edge on which phis and moves may lie, or NULL. */
static inline MachineBlock *join_after(const MachineFunction *machine, const MachineBlock *block,
                                       EdgeSet edges) {
    if (block->successors[edges].count != 1)
        return NULL;
    MachineBlock *next = &machine->blocks.items[block->successors[edges].items[0]];
    return next->predecessors[edges].count > 1 ? next : NULL;
}

/* The block that branches along an edge, if the block on that edge is worth keeping empty. */
static inline MachineBlock *fork_before(const MachineFunction *machine, const MachineBlock *block,
                                        EdgeSet edges) {
    if (block->code.count || block->predecessors[edges].count != 1)
        return NULL;
    MachineBlock *fork = &machine->blocks.items[block->predecessors[edges].items[0]];
    const MachineBlock *join = join_after(machine, block, edges);
    bool pays = block->kind == BLOCK_LANE_EDGE || (join && fork->loop_depth <= join->loop_depth);
    return fork->successors[edges].count > 1 && pays ? fork : NULL;
}

#endif
