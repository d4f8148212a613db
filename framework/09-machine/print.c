/* Machine code as text for people: operands in their order, units as `%12` behind their bank's
 * name, and the registers that they are fixed to after an `@`. */
#include "09-machine/demand.h"
#include "09-machine/inspect.h"

#include "02-encoding/syntax.h"
#include "03-ir/function.h"

static const char *name_of_operation(const Target *target, uint32_t operation) {
    static const char *const common[] = {"PHI", "COPY", "MARK", "ASSEMBLY"};
    static const char *const ours[] = {"SPILL", "RELOAD", "SWAP"};
    if (operation < CGEN_PSEUDO_FIRST)
        return operation_name(target, operation);
    if (operation - CGEN_PSEUDO_FIRST < COUNT_OF(common))
        return common[operation - CGEN_PSEUDO_FIRST];
    return operation - PSEUDO_SPILL < COUNT_OF(ours) ? ours[operation - PSEUDO_SPILL] : "PSEUDO";
}

static void write_flags(Writer writer, uint32_t flags, const char *const *names, size_t count) {
    for (size_t bit = 0; bit < count; bit++)
        if (flags >> bit & 1 && names[bit])
            write_text(writer, names[bit]);
}

static void write_units(Writer writer, const MachineFunction *machine, const Operand *operand) {
    const Target *target = machine->compilation->target;
    if (operand->id < machine->unit_banks.count)
        write_text(writer, target_text(target, target->banks[bank_of(machine, operand->id)].name));
    if (operand->size == 1)
        write_format(writer, "%%%u", operand->id);
    else
        write_format(writer, "%%[%u:%u]", operand->id, operand->id + operand->size - 1);
    if (is_fixed(operand)) {
        Operand registers = register_operand(fixed_register(operand), operand->size);
        write_text(writer, "@");
        print_operand(target, &registers, NULL, writer);
    }
}

static void write_operand(Writer writer, const MachineFunction *machine, const Operand *operand) {
    static const char *const roles[] = {NULL, "implicit ", "early ", "tied ", "clobber "};
    static const char *const modifiers[] = {"-", "abs ", "sext ", "low ", "high "};
    write_flags(writer, operand->flags, roles, COUNT_OF(roles));
    if (is_virtual(operand)) {
        write_flags(writer, operand->modifiers, modifiers, COUNT_OF(modifiers));
        write_units(writer, machine, operand);
    } else if (operand->kind == CGEN_OPERAND_BLOCK) {
        write_format(writer, "b%u", operand->id);
    } else {
        print_operand(machine->compilation->target, operand, NULL, writer);
    }
}

/* Returns how many there are. */
static uint32_t write_operands(Writer writer, const MachineFunction *machine,
                               const MachineInstruction *instruction, uint32_t defined) {
    uint32_t count = 0;
    FOR_EACH_OPERAND(instruction, operand) {
        if ((operand->flags & CGEN_OPERAND_DEFINE) != defined)
            continue;
        write_text(writer, count++ ? ", " : defined ? "" : " ");
        write_operand(writer, machine, operand);
    }
    return count;
}

void print_machine_instruction(Writer writer, const MachineFunction *machine,
                               const MachineInstruction *instruction) {
    static const char *const flags[] = {" ; paired",    " ; glued", " ; ordered", " ; barrier",
                                        " ; invariant", " ; soft",  " ; verbatim"};
    if (write_operands(writer, machine, instruction, CGEN_OPERAND_DEFINE))
        write_text(writer, " = ");
    write_text(writer, name_of_operation(machine->compilation->target, instruction->operation));
    write_operands(writer, machine, instruction, 0);
    write_flags(writer, instruction->flags, flags, COUNT_OF(flags));
}

static void write_edges(Writer writer, const char *title, const uint32_t *blocks, uint32_t count) {
    if (count)
        write_text(writer, title);
    for (uint32_t index = 0; index < count; index++)
        write_format(writer, " b%u", blocks[index]);
}

static void write_heading(Writer writer, const MachineFunction *machine, uint32_t number) {
    const MachineBlock *block = &machine->blocks.items[number];
    write_format(writer, "b%u:", number);
    if (block->loop_depth)
        write_format(writer, " ; depth %u", block->loop_depth);
    for (EdgeSet edges = 0; edges < EDGE_SET_COUNT; edges++) {
        const Ids *from = &block->predecessors[edges];
        const Successors *to = &block->successors[edges];
        write_edges(writer, edges ? " ; lanes from" : " ; wave from", from->items, from->count);
        write_edges(writer, edges ? " ; lanes to" : " ; wave to", to->items, to->count);
    }
    if (machine->allocation && machine->stage < STAGE_EXPANDED) {
        write_text(writer, " ; demand");
        for (uint32_t bank = 0; bank < machine->compilation->target->bank_count; bank++)
            write_format(writer, " %u", machine->allocation->blocks[number].peak.units[bank]);
    }
    write_text(writer, "\n");
}

void print_machine_function(Writer writer, const MachineFunction *machine) {
    const Compilation *compilation = machine->compilation;
    write_format(writer, "machine function @%s\n",
                 symbol_at(compilation->module, compilation->function->symbol)->name);
    for (uint32_t number = 0; number < machine->blocks.count; number++) {
        const Code *code = &machine->blocks.items[number].code;
        write_heading(writer, machine, number);
        for (uint32_t index = 0; index < code->count; index++) {
            write_text(writer, "  ");
            print_machine_instruction(writer, machine, &code->items[index]);
            write_text(writer, "\n");
        }
    }
}
