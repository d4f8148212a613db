/* Tells the machine what it cannot see coming: runs of memory instructions that should issue back
 * to back, and results that are not yet ready, during which another wave had better run.
 *
 * A hint that is wrong or missing only costs time. So this is one walk in the order of the layout,
 * which takes each block to follow the one before it. */
#include "14-waits/flow.h"
#include "14-waits/passes.h"
#include "14-waits/timing.h"

/* No pipe's result takes as long as a memory instruction or a call holds the wave. */
enum { LONG_STALL = 64 };

enum { PIPE_DEPTH, PIPE_CYCLES, PIPE_CODE };
enum { DELAY_FIRST, DELAY_SKIP, DELAY_SECOND, DELAY_LONGEST_SKIP };

typedef struct Producer {
    uint32_t ready;   /* the cycle from which its result can be read */
    uint32_t ordinal; /* among the instructions of its pipe */
    uint32_t pipe;
} Producer;

typedef struct Hints {
    Timing *timing;
    MachineFunction *machine;
    Edits edits;
    Producer *producers; /* by register */
    uint32_t cycle;
    uint32_t issued[CGEN_MAX_PIPES], awaited[CGEN_MAX_PIPES];
    Operand *open_delay; /* of a delay whose second half is free, and where that delay is */
    uint32_t open_position;
} Hints;

static Operand *insert_hint(Hints *hints, uint32_t position, uint32_t operation, uint32_t number) {
    MachineInstruction hint = numbered_instruction(hints->machine->arena, operation, number);
    PUSH(&hints->timing->compilation->scratch, hints->edits, (Edit){position, hint});
    return hint.operands;
}

static const CgenRole *clause_of(Hints *hints, const MachineInstruction *instruction) {
    if (is_pseudo(instruction) || instruction->flags & CGEN_INSTRUCTION_VERBATIM)
        return NULL;
    return profile_of(hints->timing, instruction)->clause;
}

/* Returns the end of the clause, which may be the one instruction. */
static uint32_t mark_clause(Hints *hints, Code code, uint32_t first, const CgenRole *role) {
    uint32_t end = first + 1;
    while (end < code.count && end - first < role->numbers[0] &&
           clause_of(hints, &code.items[end]) == role)
        end++;
    if (end - first > 1)
        insert_hint(hints, first, role->operation, end - first - 1);
    return end;
}

static void add_delay(Hints *hints, uint32_t position, uint32_t code) {
    const CgenRole *delay = hints->timing->delay;
    uint32_t skip = position - hints->open_position, skip_field = delay->numbers[DELAY_SKIP];
    if (hints->open_delay && skip <= delay->numbers[DELAY_LONGEST_SKIP]) {
        hints->open_delay->value |=
            deposit_bits(skip, skip_field) | deposit_bits(code, delay->numbers[DELAY_SECOND]);
        hints->open_delay = NULL;
        return;
    }
    hints->open_delay = insert_hint(hints, position, delay->operation,
                                    deposit_bits(code, delay->numbers[DELAY_FIRST]));
    hints->open_position = position;
}

/* Raises `latest`, for each pipe, to the unfinished instruction of it that this one reads. */
static bool find_producers(const Hints *hints, const MachineInstruction *instruction,
                           uint32_t *latest) {
    bool is_found = false;
    for (uint32_t index = 0; index < instruction->operand_count; index++) {
        const Operand *operand = &instruction->operands[index];
        if (operand->kind != CGEN_OPERAND_REGISTER ||
            operand->flags & (CGEN_OPERAND_DEFINE | CGEN_OPERAND_IMPLICIT))
            continue;
        for (uint32_t offset = 0; offset < operand->size; offset++) {
            const Producer *producer = &hints->producers[operand->id + offset];
            if (producer->ready > hints->cycle && producer->ordinal > latest[producer->pipe]) {
                latest[producer->pipe] = producer->ordinal;
                is_found = true;
            }
        }
    }
    return is_found;
}

static void delay_group(Hints *hints, Code code, uint32_t first, uint32_t end) {
    uint32_t latest[CGEN_MAX_PIPES];
    memcpy(latest, hints->awaited, sizeof latest);
    bool is_found = false;
    for (uint32_t index = first; index < end; index++)
        is_found |= find_producers(hints, &code.items[index], latest);
    for (uint32_t pipe = 0; is_found && pipe < hints->timing->pipe_count; pipe++) {
        const uint32_t *numbers = hints->timing->pipes[pipe]->numbers;
        uint32_t distance = hints->issued[pipe] - latest[pipe] + 1;
        if (latest[pipe] == hints->awaited[pipe] || distance > numbers[PIPE_DEPTH])
            continue;
        hints->awaited[pipe] = latest[pipe];
        add_delay(hints, first, numbers[PIPE_CODE] + distance);
    }
}

static void note_results(Hints *hints, const MachineInstruction *instruction, uint32_t pipe) {
    Producer producer = {hints->cycle + hints->timing->pipes[pipe]->numbers[PIPE_CYCLES],
                         hints->issued[pipe], pipe};
    for (uint32_t index = 0; index < instruction->operand_count; index++) {
        const Operand *operand = &instruction->operands[index];
        if (!(operand->flags & CGEN_OPERAND_DEFINE))
            break;
        for (uint32_t at = 0; operand->kind == CGEN_OPERAND_REGISTER && at < operand->size; at++)
            hints->producers[operand->id + at] = producer;
    }
}

static void visit_piped(Hints *hints, Code code, uint32_t first, uint32_t end, uint32_t pipe) {
    if (!(code.items[first].flags & CGEN_INSTRUCTION_VERBATIM))
        delay_group(hints, code, first, end);
    hints->issued[pipe]++;
    for (uint32_t index = first; index < end; index++)
        note_results(hints, &code.items[index], pipe);
    hints->cycle++;
    hints->open_position += end - first - 1; /* a pair counts as one instruction */
}

static void visit_block(Hints *hints, Code code) {
    hints->open_delay = NULL;
    for (uint32_t first = 0, end; first < code.count; first = end) {
        end = group_end(code, first);
        const MachineInstruction *instruction = &code.items[first];
        if (is_pseudo(instruction)) {
            hints->open_position++;
            continue;
        }
        const Profile *profile = profile_of(hints->timing, instruction);
        if (profile->pipe && hints->producers) {
            visit_piped(hints, code, first, end, profile->pipe - 1u);
        } else if (profile->is_memory || profile->is_call) {
            hints->cycle += LONG_STALL;
            hints->open_delay = NULL;
            if (clause_of(hints, instruction))
                end = mark_clause(hints, code, first, profile->clause);
        } else
            hints->cycle++;
    }
}

void add_hints(Compilation *compilation) {
    Timing *timing = timing_of(compilation);
    if (!compilation->options.optimisation || (!timing->has_clauses && !timing->delay))
        return;
    Hints hints = {.timing = timing, .machine = compilation->machine};
    if (timing->delay)
        hints.producers = NEW_ARRAY(&compilation->scratch, Producer, timing->register_count);
    for (uint32_t block = 0; block < hints.machine->blocks.count; block++) {
        Code *code = &hints.machine->blocks.items[block].code;
        hints.edits.count = 0;
        visit_block(&hints, *code);
        apply_edits(hints.machine, code, hints.edits);
    }
}
