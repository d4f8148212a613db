/* Copies that a change of names removes. A copy of a part of one tuple is that part. A value that
 * is copied into a tuple, and lies in no other, becomes a part of it, so that the tuple is defined
 * piece by piece. Both hold however long the value lives on, which placement alone cannot give. */
#include "09-machine/rewrite.h"
#include "13-allocate/allocate.h"

typedef struct UnitName {
    Unit renamed;         /* or 0 */
    uint8_t offset, size; /* of the tuple that defines it */
} UnitName;

typedef struct Coalescer {
    MachineFunction *machine;
    UnitName *names;
    Code output;
} Coalescer;

static Unit resolve(const Coalescer *coalescer, Unit unit) {
    UnitName *names = coalescer->names;
    Unit last = unit;
    while (names[last].renamed)
        last = names[last].renamed;
    if (last != unit)
        names[unit].renamed = last;
    return last;
}

/* A lone source is as wide as the result, whatever it says. */
static uint32_t source_size(const MachineInstruction *copy, uint32_t index) {
    return copy->operand_count == 2 ? copy->operands[0].size : copy->operands[index].size;
}

/* For each word of a copy, the unit of the same bank that it comes from, or 0. */
static void list_sources(const Coalescer *coalescer, const MachineInstruction *copy, Unit *units) {
    uint32_t bank = bank_of(coalescer->machine, copy->operands[0].id);
    for (uint32_t index = 1; index < copy->operand_count; index++) {
        const Operand *source = &copy->operands[index];
        bool is_near = is_virtual(source) && bank_of(coalescer->machine, source->id) == bank;
        for (uint32_t word = 0; word < source_size(copy, index); word++)
            *units++ = is_near ? resolve(coalescer, source->id + word) : 0;
    }
}

static bool are_consecutive(const Unit *units, uint32_t count) {
    for (uint32_t word = 1; word < count; word++)
        if (units[word] != units[0] + word)
            return false;
    return true;
}

static void rename_units(Coalescer *coalescer, Unit from, Unit to, uint32_t count) {
    for (uint32_t word = 0; word < count; word++)
        coalescer->names[from + word].renamed = to + word;
}

static void join_names(Coalescer *coalescer, const MachineInstruction *copy) {
    const Target *target = coalescer->machine->compilation->target;
    const Operand *result = &copy->operands[0];
    uint32_t bank = bank_of(coalescer->machine, result->id);
    Unit sources[TUPLE_LIMIT] = {0};
    list_sources(coalescer, copy, sources);

    UnitName first = coalescer->names[sources[0]];
    if (first.offset + result->size <= first.size && are_consecutive(sources, result->size) &&
        first.offset % bank_alignment(target, bank, result->size) == 0) {
        rename_units(coalescer, result->id, sources[0], result->size);
        return;
    }
    for (uint32_t word = 0; word < result->size; word++) {
        UnitName name = coalescer->names[sources[word]];
        if (name.size && !name.renamed && name.offset == 0 && word + name.size <= result->size &&
            are_consecutive(&sources[word], name.size) &&
            word % bank_alignment(target, bank, name.size) == 0)
            rename_units(coalescer, sources[word], result->id + word, name.size);
    }
}

OUT_OF_LINE static void note_tuples(Coalescer *coalescer, const MachineInstruction *instruction) {
    FOR_EACH_POSSIBLE_RESULT(instruction, operand) {
        if (!is_virtual_result(operand))
            continue;
        if (operand->size > TUPLE_LIMIT)
            fail(coalescer->machine->compilation, instruction->location,
                 "a value of %u registers is wider than the limit of %d", operand->size,
                 TUPLE_LIMIT);
        if (operand->size > 1 && operand == instruction->operands &&
            has_any_trait(coalescer->machine, instruction,
                          &coalescer->machine->allocation->rules.early))
            operand->flags |= CGEN_OPERAND_EARLY;
        for (uint32_t word = 0; word < operand->size; word++)
            coalescer->names[operand->id + word] = (UnitName){0, (uint8_t)word, operand->size};
    }
}

/* Returns INSTRUCTION_PLAIN if that is what they make the instruction, else 0. */
static inline uint16_t resolve_operands(const Coalescer *coalescer,
                                        const MachineInstruction *instruction) {
    const UnitName *names = coalescer->names;
    uint32_t words = 0, marks = 0, allowed = CGEN_OPERAND_DEFINE;
    FOR_EACH_OPERAND(instruction, operand) {
        words += operand->size;
        if (is_virtual(operand)) {
            marks |= (operand->flags & ~allowed) | is_fixed(operand);
            if (names[operand->id].renamed)
                operand->id = resolve(coalescer, operand->id);
        } else {
            marks |= operand->flags;
        }
        allowed = 0;
    }
    return !marks && words <= PLAIN_WORDS ? INSTRUCTION_PLAIN : 0;
}

static void split_phi(Coalescer *coalescer, const MachineInstruction *phi) {
    for (uint32_t word = 0; word < phi->operands[0].size; word++) {
        MachineInstruction part = *phi;
        part.operands = NEW_UNSET(coalescer->machine->arena, Operand, phi->operand_count);
        for (uint32_t index = 0; index < phi->operand_count; index++)
            part.operands[index] = word_of(phi->operands[index], word);
        append(coalescer->machine, &coalescer->output, &part);
    }
}

/* The parts stay together, so that expansion can move several words at once. */
static void split_copy(Coalescer *coalescer, const MachineInstruction *copy) {
    uint32_t flags = copy->flags, done = 0;
    for (uint32_t index = 1; index < copy->operand_count; index++) {
        const Operand *source = &copy->operands[index];
        uint32_t size = source_size(copy, index);
        uint32_t step = source->kind == CGEN_OPERAND_REGISTER ? size : 1;
        for (uint32_t word = 0; word < size; word += step, done += step) {
            Operand to = word_of(copy->operands[0], done), from = word_of(*source, word);
            to.size = from.size = (uint8_t)step;
            if (is_virtual(&from) && from.id == to.id)
                continue;
            MachineInstruction *part =
                append_pseudo(coalescer->machine, &coalescer->output, CGEN_PSEUDO_COPY, to, from);
            part->flags = (uint16_t)flags;
            part->location = copy->location;
            flags |= CGEN_INSTRUCTION_GLUED;
        }
    }
}

static bool copies_to_units(const MachineInstruction *instruction) {
    return instruction->operation == CGEN_PSEUDO_COPY && is_virtual(&instruction->operands[0]);
}

static void rewrite_block(Coalescer *coalescer, MachineBlock *block) {
    coalescer->output.count = 0;
    RESERVE(scratch_of(coalescer->machine), coalescer->output, block->code.count);
    FOR_EACH_INSTRUCTION(block->code, instruction) {
        uint16_t plain = resolve_operands(coalescer, instruction);
        if (is_phi(instruction) || copies_to_units(instruction)) {
            instruction->flags |= plain;
            (is_phi(instruction) ? split_phi : split_copy)(coalescer, instruction);
        } else {
            append(coalescer->machine, &coalescer->output, instruction);
            LAST(coalescer->output).flags |= plain;
        }
    }
    replace_code(coalescer->machine, block, &coalescer->output);
}

/* A source from another bank is copied first: to the lanes, before the branch, where that leaves
 * its edge without code. */
static void copy_phi_source(Coalescer *coalescer, uint32_t bank, Operand *source, uint32_t edge) {
    MachineFunction *machine = coalescer->machine;
    if (source->kind == CGEN_OPERAND_NONE || source->kind == CGEN_OPERAND_IMMEDIATE ||
        (is_virtual(source) && bank_of(machine, source->id) == bank))
        return;
    MachineBlock *block = &machine->blocks.items[edge];
    if (bank_edges(machine, bank) == LANE_EDGES && fork_before(machine, block, LANE_EDGES))
        block = fork_before(machine, block, LANE_EDGES);
    Operand copy = virtual_operand(machine_new_units(machine, bank, 1), 1);
    coalescer->output.count = 0;
    append_pseudo(machine, &coalescer->output, CGEN_PSEUDO_COPY, as_result(copy), *source);
    append_to_block(machine, block, &coalescer->output);
    *source = copy;
}

static void keep_phis_in_bank(Coalescer *coalescer, const MachineBlock *block) {
    for (uint32_t index = 0, count = count_phis(block); index < count; index++) {
        MachineInstruction phi = block->code.items[index];
        const Ids *predecessors = phi_predecessors(coalescer->machine, block, &phi);
        for (uint32_t edge = 0; edge < predecessors->count; edge++)
            copy_phi_source(coalescer, bank_of(coalescer->machine, phi.operands[0].id),
                            &phi.operands[1 + edge], predecessors->items[edge]);
    }
}

void coalesce(Compilation *compilation) {
    MachineFunction *machine = compilation->machine;
    begin_allocation(machine);
    Coalescer coalescer = {.machine = machine,
                           .names =
                               NEW_ARRAY(scratch_of(machine), UnitName, machine->unit_banks.count)};
    for (uint32_t number = 0; number < machine->blocks.count; number++) {
        const Code *code = &machine->blocks.items[number].code;
        FOR_EACH_INSTRUCTION(*code, instruction) {
            if (instruction->flags & INSTRUCTION_LONE_RESULT &&
                is_lone_result(instruction->operands))
                coalescer.names[instruction->operands->id] = (UnitName){.size = 1};
            else
                note_tuples(&coalescer, instruction);
            if (copies_to_units(instruction) && !is_fixed(&instruction->operands[0]))
                join_names(&coalescer, instruction);
        }
    }
    for (uint32_t number = 0; number < machine->blocks.count; number++)
        rewrite_block(&coalescer, &machine->blocks.items[number]);
    for (uint32_t number = 0; number < machine->blocks.count; number++)
        if (is_join(&machine->blocks.items[number]))
            keep_phis_in_bank(&coalescer, &machine->blocks.items[number]);
    settle_rules(machine);
}
