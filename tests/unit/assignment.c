/* Plants faults in a small assigned function, and sees the allocation checker catch each.
 *
 * Lanes take block 1 or block 2, while the wave runs both. Block 3 reads a scalar from block 0, a
 * per-lane value that block 2 spills and reloads, and a phi. */
#include "01-target/loader.h"
#include "03-ir/function.h"
#include "09-machine/rewrite.h"
#include "13-allocate/check.h"

#include <glib.h>

enum { SCALAR = 1, VALUE, OTHER, MERGED, SCALAR_TEMPORARY, V0 = BANK_SPAN, BLOCK_COUNT = 4 };

typedef enum Fault {
    NO_FAULT,
    SCALAR_OVERWRITTEN_ON_WAVE_EDGE,
    PHI_MOVE_MISSING,
    RELOAD_TO_WRONG_REGISTER,
    SPILL_MISSING,
    CLOBBER_IGNORED,
    FAULT_COUNT,
} Fault;

static Operand in(Unit unit, uint32_t number) {
    Operand operand = virtual_operand(unit, 1);
    operand.value = number + 1;
    return operand;
}

static void add(MachineFunction *machine, uint32_t block, uint32_t operation, Operand *operands,
                size_t count) {
    machine->output = &machine->blocks.items[block].code;
    machine_emit(machine, &(MachineInstruction){.operation = (uint16_t)operation,
                                                .operands = operands,
                                                .operand_count = (uint16_t)count});
}

#define ADD(machine, block, operation, ...)                  \
    add(machine, block, operation, (Operand[]){__VA_ARGS__}, \
        sizeof((Operand[]){__VA_ARGS__}) / sizeof(Operand))

static void link_blocks(MachineFunction *machine, EdgeSet edges, uint32_t from, uint32_t to) {
    Successors *successors = &machine->blocks.items[from].successors[edges];
    Ids *predecessors = &machine->blocks.items[to].predecessors[edges];
    successors->items[successors->count++] = to;
    successors->place = (uint16_t)predecessors->count;
    PUSH(machine->arena, *predecessors, from);
}

static MachineFunction *empty_diamond(Compilation *compilation) {
    MachineFunction *machine = machine_new(compilation);
    machine_new_units(machine, 0, 1);
    machine_new_units(machine, 1, 3);
    machine_new_units(machine, 0, 1);
    for (uint32_t block = 0; block < BLOCK_COUNT; block++) {
        PUSH(machine->arena, machine->blocks, (MachineBlock){.kind = BLOCK_LANE});
        if (block)
            link_blocks(machine, WAVE_EDGES, block - 1, block);
    }
    for (uint32_t arm = 1; arm <= 2; arm++) {
        link_blocks(machine, LANE_EDGES, 0, arm);
        link_blocks(machine, LANE_EDGES, arm, 3);
    }
    machine->allocation = NEW(machine->arena, Allocation);
    machine->allocation->spills.lane_slots = 1;
    machine->allocation->slots.items = NEW_ARRAY(machine->arena, uint32_t, SCALAR_TEMPORARY);
    return machine;
}

static void write_code(MachineFunction *machine, Fault fault) {
    Operand slot = immediate_operand(VALUE, 1), clobber = register_operand(V0, 1);
    clobber.flags = CGEN_OPERAND_CLOBBER;
    ADD(machine, 0, CGEN_PSEUDO_MARK, as_result(in(SCALAR, 0)), as_result(in(VALUE, V0)));

    ADD(machine, 1, CGEN_PSEUDO_MARK,
        as_result(in(SCALAR_TEMPORARY, fault == SCALAR_OVERWRITTEN_ON_WAVE_EDGE ? 0 : 1)));
    if (fault == CLOBBER_IGNORED)
        ADD(machine, 1, CGEN_PSEUDO_MARK, clobber);
    if (fault != PHI_MOVE_MISSING)
        ADD(machine, 1, CGEN_PSEUDO_COPY, register_operand(V0 + 1, 1), register_operand(V0, 1));

    if (fault != SPILL_MISSING)
        ADD(machine, 2, PSEUDO_SPILL, in(VALUE, V0), slot);
    ADD(machine, 2, CGEN_PSEUDO_MARK, as_result(in(OTHER, V0 + 1)), clobber);
    ADD(machine, 2, PSEUDO_RELOAD,
        as_result(in(VALUE, fault == RELOAD_TO_WRONG_REGISTER ? V0 + 2 : V0)), slot);

    ADD(machine, 3, CGEN_PSEUDO_PHI, in(MERGED, V0 + 1), virtual_operand(VALUE, 1),
        virtual_operand(OTHER, 1));
    ADD(machine, 3, CGEN_PSEUDO_MARK, in(SCALAR, 0), in(VALUE, V0), in(MERGED, V0 + 1));
}

static bool passes_check(Compilation *compilation, Fault fault) {
    MachineFunction *machine = empty_diamond(compilation);
    write_code(machine, fault);
    if (setjmp(compilation->failure))
        return false;
    check_assignment(machine);
    return true;
}

static void check_faults(void) {
    static const char *const complaints[FAULT_COUNT] = {
        [SCALAR_OVERWRITTEN_ON_WAVE_EDGE] = "*register 0 is later read as %1*overwritten*b1*",
        [PHI_MOVE_MISSING] = "*register 257 is later read as %2*",
        [RELOAD_TO_WRONG_REGISTER] = "*register 256 is later read as %2*overwritten*b2*",
        [SPILL_MISSING] = "*slot 0 is later read as %2*nothing has written it*",
        [CLOBBER_IGNORED] = "*register 256 is later read as %2*overwritten*b1*",
    };
    Loader *loader = loader_new();
    const Plugin *plugin = loader_load(loader, "amdgpu-gfx9");
    Target target;
    target_init(&target, plugin->image, 0, plugin->family->syntax);
    Module module = {.symbols.items = &(Symbol){.name = "diamond"}};
    Compilation compilation = {.target = &target, .module = &module, .function = &(Function){0}};

    g_assert_true(passes_check(&compilation, NO_FAULT));
    for (Fault fault = NO_FAULT + 1; fault < FAULT_COUNT; fault++) {
        g_assert_false(passes_check(&compilation, fault));
        g_assert_true(g_pattern_match_simple(complaints[fault],
                                             LAST(compilation.messages.diagnostics).message));
    }
    arena_destroy(&compilation.module_arena);
    arena_destroy(&compilation.function_arena);
    arena_destroy(&compilation.scratch);
    loader_free(loader);
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/assignment/planted-faults", check_faults);
    return g_test_run();
}
