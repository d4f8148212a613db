/* Which units are alive at the borders of blocks. A per-lane unit lives along the lane edges, and
 * so in lane blocks alone; any other lives along the wave edges. */
#ifndef CGEN_MACHINE_LIVENESS_H
#define CGEN_MACHINE_LIVENESS_H

#include "01-target/target.h"
#include "09-machine/machine.h"

typedef struct Liveness {
    Ids *live_in;  /* by block, in ascending order; without the results of its phis */
    Ids *live_out; /* likewise; with what the phis of its successor read */
} Liveness;

/* Sets machine->liveness, in time that is linear in the code and the sets. A unit may be defined
 * more than once; it is never live into the first block that defines it, or an earlier one. */
void compute_liveness(MachineFunction *machine);

#define FOR_EACH_OPERAND(instruction, operand)                                \
    for (Operand * (operand) = (instruction)->operands,                       \
                   *operand##_end = (operand) + (instruction)->operand_count; \
         (operand) != operand##_end; (operand)++)

static inline bool is_virtual(const Operand *operand) {
    return operand->kind == CGEN_OPERAND_VIRTUAL;
}

static inline bool is_virtual_result(const Operand *operand) {
    return is_virtual(operand) && (operand->flags & CGEN_OPERAND_DEFINE);
}

static inline bool is_virtual_source(const Operand *operand) {
    return is_virtual(operand) && !(operand->flags & CGEN_OPERAND_DEFINE);
}

static inline bool is_phi(const MachineInstruction *instruction) {
    return instruction->operation == CGEN_PSEUDO_PHI;
}

static inline uint32_t bank_of(const MachineFunction *machine, Unit unit) {
    return machine->unit_banks.items[unit];
}

static inline EdgeSet bank_edges(const MachineFunction *machine, uint32_t bank) {
    return bank_is_per_lane(machine->compilation->target, bank) ? LANE_EDGES : WAVE_EDGES;
}

static inline EdgeSet unit_edges(const MachineFunction *machine, Unit unit) {
    return bank_edges(machine, bank_of(machine, unit));
}

static inline bool has_edges(const MachineBlock *block, EdgeSet edges) {
    return edges == WAVE_EDGES || block->kind != BLOCK_WAVE;
}

/* The blocks that a phi's sources come from. */
static inline const Ids *phi_predecessors(const MachineFunction *machine, const MachineBlock *block,
                                          const MachineInstruction *phi) {
    return &block->predecessors[unit_edges(machine, phi->operands[0].id)];
}

static inline uint32_t count_phis(const MachineBlock *block) {
    uint32_t count = 0;
    while (count < block->code.count && is_phi(&block->code.items[count]))
        count++;
    return count;
}

#endif
