/* Which units are alive at the borders of blocks. A per-lane unit lives along the lane edges, and
 * so in lane blocks alone; any other lives along the wave edges. */
#ifndef CGEN_MACHINE_LIVENESS_H
#define CGEN_MACHINE_LIVENESS_H

#include "01-target/target.h"
#include "09-machine/machine.h"

/* What is alive in one block, of the units that follow one set of edges. Sets may share their
 * items, so they are never changed in place. */
typedef struct LiveUnits {
    Ids in;  /* without the results of its phis */
    Ids out; /* with what the phis of its successor read */
} LiveUnits;

typedef struct Liveness {
    LiveUnits *blocks[EDGE_SET_COUNT];
    struct Itinerary *late; /* what `keep_alive` has been told, or NULL */
} Liveness;

/* Sets machine->liveness, in time that is linear in the code and the sets. A unit may be defined
 * more than once; it is never live into the first block that defines it, or an earlier one. */
void compute_liveness(MachineFunction *machine);
/* Makes a unit that is defined in block `home`, and is in no set, alive up to the start or the end
 * of another. All calls for one unit must be made together. The sets change with the update. */
void keep_alive(MachineFunction *machine, Unit unit, uint32_t home, uint32_t block, bool to_end);
void update_liveness(MachineFunction *machine);

static inline LiveUnits *live_units(const MachineFunction *machine, uint32_t block, EdgeSet edges) {
    return &machine->liveness->blocks[edges][block];
}

static inline bool same_units(const Ids *first, const Ids *second) {
    return first->count == second->count &&
           (!first->count || first->items == second->items ||
            memcmp(first->items, second->items, first->count * sizeof(Unit)) == 0);
}

#define FOR_EACH_OPERAND(instruction, operand)                                \
    for (Operand * (operand) = (instruction)->operands,                       \
                   *operand##_end = (operand) + (instruction)->operand_count; \
         (operand) != operand##_end; (operand)++)

/* Mostly just the first operand. */
#define FOR_EACH_POSSIBLE_RESULT(instruction, operand)                                          \
    for (Operand * (operand) = (instruction)->operands,                                         \
                   *operand##_end = (operand) + ((instruction)->flags & INSTRUCTION_LONE_RESULT \
                                                     ? 1                                        \
                                                     : (instruction)->operand_count);           \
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

static inline bool is_lone_result(const Operand *operand) {
    return is_lone(operand, CGEN_OPERAND_VIRTUAL, CGEN_OPERAND_DEFINE);
}

static inline bool is_lone_source(const Operand *operand) {
    return is_lone(operand, CGEN_OPERAND_VIRTUAL, 0);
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
