/* A move can be written once no other has yet to read its target. What then remains are cycles,
 * which take swaps or a spare register. */
#include "13-allocate/moves.h"

typedef struct Sequencer {
    MachineFunction *machine;
    Moves *moves;
    const uint32_t *spares;
    Code *output;
} Sequencer;

void add_move(MachineFunction *machine, Moves *moves, uint32_t to, Operand from) {
    bool is_register = from.kind == CGEN_OPERAND_REGISTER;
    if (from.kind == CGEN_OPERAND_NONE || (is_register && from.id == to))
        return;
    if (!moves->sources)
        moves->sources = NEW_UNSET(scratch_of(machine), Operand, REGISTER_LIMIT);
    moves->sources[to] = from;
    set_add(&moves->targets, to);
    moves->count++;
    if (is_register)
        moves->readers[from.id]++;
}

static void write_pseudo(Sequencer *sequencer, uint32_t operation, uint32_t to, Operand from) {
    append_pseudo(sequencer->machine, sequencer->output, operation,
                  as_result(register_operand(to, 1)), from);
}

/* Takes a move off the list, and returns its source. */
static Operand take_move(Moves *moves, uint32_t to) {
    Operand from = moves->sources[to];
    set_remove(&moves->targets, to);
    moves->count--;
    if (from.kind == CGEN_OPERAND_REGISTER)
        moves->readers[from.id]--;
    return from;
}

static void write_chain(Sequencer *sequencer, uint32_t to) {
    Moves *moves = sequencer->moves;
    while (set_has(&moves->targets, to) && !moves->readers[to]) {
        Operand from = take_move(moves, to);
        write_pseudo(sequencer, CGEN_PSEUDO_COPY, to, from);
        if (from.kind != CGEN_OPERAND_REGISTER)
            return;
        to = from.id;
    }
}

static void swap_around(Sequencer *sequencer, uint32_t first) {
    for (uint32_t to = first;;) {
        Operand from = take_move(sequencer->moves, to);
        if (from.id == first)
            return;
        write_pseudo(sequencer, PSEUDO_SWAP, to, as_result(from));
        to = from.id;
    }
}

static void copy_around(Sequencer *sequencer, uint32_t first) {
    uint32_t spare = sequencer->spares[first / BANK_SPAN];
    write_pseudo(sequencer, CGEN_PSEUDO_COPY, spare, register_operand(first, 1));
    for (uint32_t to = first;;) {
        Operand from = take_move(sequencer->moves, to);
        bool is_last = from.id == first;
        write_pseudo(sequencer, CGEN_PSEUDO_COPY, to, is_last ? register_operand(spare, 1) : from);
        if (is_last)
            return;
        to = from.id;
    }
}

static void write_cycle(Sequencer *sequencer, uint32_t first) {
    uint32_t swap_cost = sequencer->machine->allocation->rules.swap_cost[first / BANK_SPAN];
    bool has_spare = sequencer->spares[first / BANK_SPAN] != NO_REGISTER;
    uint32_t length = 1;
    for (uint32_t at = first; (at = sequencer->moves->sources[at].id) != first;)
        length++;
    if (swap_cost && (!has_spare || swap_cost * (length - 1) <= length))
        swap_around(sequencer, first);
    else if (has_spare)
        copy_around(sequencer, first);
    else
        fail_for_lack_of_registers(sequencer->machine, 0, first / BANK_SPAN, 1);
}

static void for_each_target(Sequencer *sequencer, void (*write)(Sequencer *, uint32_t)) {
    const RegisterSet *targets = &sequencer->moves->targets;
    for (uint32_t word = 0; word < COUNT_OF(targets->words); word++)
        for (uint64_t bits = targets->words[word]; bits; bits &= bits - 1) {
            uint32_t number = word * 64 + (uint32_t)__builtin_ctzll(bits);
            if (set_has(targets, number))
                write(sequencer, number);
        }
}

void write_moves(MachineFunction *machine, Moves *moves, const uint32_t *spares, Code *output) {
    Sequencer sequencer = {machine, moves, spares, output};
    for_each_target(&sequencer, write_chain);
    if (moves->count)
        for_each_target(&sequencer, write_cycle);
}
