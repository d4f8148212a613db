/* Looks at a function three times: before coalescing, while each unit still has one definition that
 * tells what it holds; after scheduling, for the peaks; and after spilling, for what that took. */
#include "18-report/findings.h"
#include "18-report/report.h"

#include "13-allocate/slots.h"

#include <stdlib.h>

/* A backward walk over one block, for one bank. */
typedef struct Walk {
    const MachineFunction *machine;
    uint32_t bank;
    bool *is_live; /* by Unit */
    uint32_t count;
} Walk;

typedef struct LiveUnit {
    Holder holder;
    Unit unit;
} LiveUnit;

/* Of those with the highest demand, the first that lies in the most loops. */
static uint32_t busiest_block(const MachineFunction *machine, uint32_t bank) {
    uint64_t best = 0;
    uint32_t busiest = 0;
    for (uint32_t number = 0; number < machine->blocks.count; number++) {
        const MachineBlock *block = &machine->blocks.items[number];
        uint64_t merit = (uint64_t)machine->allocation->blocks[number].peak.units[bank] << 32 |
                         block->loop_depth;
        if (merit > best && block->code.count && has_edges(block, bank_edges(machine, bank)))
            best = merit, busiest = number;
    }
    return busiest;
}

static void set_live(Walk *walk, Unit unit, bool is_live) {
    if (bank_of(walk->machine, unit) != walk->bank)
        return;
    walk->count += is_live - walk->is_live[unit];
    walk->is_live[unit] = is_live;
}

static void set_operands(Walk *walk, const MachineInstruction *instruction, bool results,
                         bool is_live) {
    FOR_EACH_OPERAND(instruction, operand) {
        if (results ? is_virtual_result(operand) : is_virtual_source(operand))
            for (uint32_t word = 0; word < operand->size; word++)
                set_live(walk, operand->id + word, is_live);
    }
}

/* Point 2N + 1 is where instruction N has just written its results, and 2N where it is about to
 * read its sources. Stops at point `last`, and returns the busiest on the way. */
static uint32_t walk_back(Walk *walk, uint32_t number, uint32_t last) {
    const MachineBlock *block = &walk->machine->blocks.items[number];
    const Ids *out = &live_units(walk->machine, number, bank_edges(walk->machine, walk->bank))->out;
    memset(walk->is_live, 0, walk->machine->unit_banks.count);
    walk->count = 0;
    for (uint32_t index = 0; index < out->count; index++)
        set_live(walk, out->items[index], true);
    uint32_t busiest = 0, most = 0;
    for (uint32_t point = 2 * block->code.count; point-- > last;) {
        const MachineInstruction *instruction = &block->code.items[point / 2];
        if (!is_phi(instruction)) {
            set_operands(walk, instruction, true, point % 2);
            if (point % 2 == 0)
                set_operands(walk, instruction, false, true);
        }
        if (walk->count >= most)
            most = walk->count, busiest = point;
    }
    return busiest;
}

static int compare_holders(const void *left, const void *right) {
    const Holder *first = left, *second = right;
    if (first->kind != second->kind)
        return first->kind < second->kind ? -1 : 1;
    return (first->name > second->name) - (first->name < second->name);
}

static void list_live_values(Compilation *compilation, const Walk *walk, Pressure *pressure) {
    Findings *findings = current_findings(compilation);
    LiveUnit *units = NEW_UNSET(&compilation->scratch, LiveUnit, walk->count);
    for (Unit unit = 0; unit < walk->machine->unit_banks.count; unit++) {
        Holder holder = findings->holders.items[unit];
        if (walk->is_live[unit])
            units[pressure->peak++] =
                (LiveUnit){holder.kind ? holder : (Holder){HOLDER_TEMPORARY, NULL}, unit};
    }
    qsort(units, pressure->peak, sizeof *units, compare_holders);
    RESERVE(&compilation->module_arena, pressure->live, pressure->peak); /* so that none moves */
    for (const LiveUnit *live = units; live < units + pressure->peak; live++) {
        if (live == units || compare_holders(live - 1, live))
            PUSH(&compilation->module_arena, pressure->live, (LiveValue){.holder = live->holder});
        LAST(pressure->live).registers++;
        findings->live_values[live->unit] = &LAST(pressure->live);
    }
}

/* An instruction that the compiler added may have no place, and then takes that of one before it.
 */
static CgenLocation location_near(const Code *code, uint32_t index) {
    while (index && !code->items[index].location)
        index--;
    while (index + 1 < code->count && !code->items[index].location)
        index++;
    return code->items[index].location;
}

static void find_peaks(Compilation *compilation) {
    const MachineFunction *machine = compilation->machine;
    Findings *findings = current_findings(compilation);
    find_holders(compilation);
    findings->live_values = NEW_ARRAY(machine->arena, LiveValue *, findings->holders.count);
    for (uint32_t bank = 0; bank < compilation->target->bank_count; bank++) {
        Walk walk = {machine, bank,
                     NEW_UNSET(&compilation->scratch, bool, machine->unit_banks.count), 0};
        uint32_t block = busiest_block(machine, bank), point = walk_back(&walk, block, 0);
        walk_back(&walk, block, point);
        if (!walk.count || !machine->blocks.items[block].code.count)
            continue;
        Pressure *pressure = &findings->banks[bank];
        pressure->available = machine->allocation->capacity.units[bank];
        pressure->location = location_near(&machine->blocks.items[block].code, point / 2);
        list_live_values(compilation, &walk, pressure);
    }
}

static void count_spills(Compilation *compilation) {
    const MachineFunction *machine = compilation->machine;
    Findings *findings = current_findings(compilation);
    bool *is_counted = NEW_ARRAY(&compilation->scratch, bool, machine->unit_banks.count);
    for (uint32_t block = 0; block < machine->blocks.count; block++) {
        const Code *code = &machine->blocks.items[block].code;
        for (const MachineInstruction *access = code->items; access < code->items + code->count;
             access++) {
            if (!names_slot(access) || access->operands[0].kind == CGEN_OPERAND_NONE)
                continue;
            Unit owner = slot_owner(access);
            Pressure *pressure = &findings->banks[bank_of(machine, owner)];
            ++*(access->operation == PSEUDO_SPILL ? &pressure->stores : &pressure->reloads);
            pressure->spilled += !is_counted[owner];
            is_counted[owner] = true;
            if (owner < findings->holders.count && findings->live_values[owner])
                findings->live_values[owner]->is_spilled = true;
        }
    }
}

static void begin_report(Compilation *compilation) {
    Arena *arena = &compilation->module_arena;
    sort_input_names(compilation->module);
    compilation->report = NEW(arena, Report);
    compilation->report->findings =
        NEW_ARRAY(arena, Findings *, compilation->module->symbols.count);
}

static void begin_findings(Compilation *compilation) {
    compilation->report->findings[compilation->function->symbol] =
        NEW(&compilation->module_arena, Findings);
    find_holders(compilation);
}

void observe_pass(Compilation *compilation, const char *pass) {
    static const struct {
        const char *pass;
        void (*observe)(Compilation *);
    } observers[] = {
        {"begin-output", begin_report},
        {"reconverge", begin_findings},
        {"schedule", find_peaks},
        {"spill", count_spills},
    };
    for (size_t index = 0; index < COUNT_OF(observers); index++)
        if (!strcmp(pass, observers[index].pass))
            observers[index].observe(compilation);
}
