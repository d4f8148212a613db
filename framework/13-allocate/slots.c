/* A unit holds its slot from its first store to its last reload, and to the end of any loop that
 * reloads it without storing it first. Slots are then reused, lowest first. Words that are stored
 * together get slots in a row, so that one access can move them. */
#include "13-allocate/slots.h"
#include "13-allocate/next_use.h"

#include <glib.h>

enum {
    ROW_LIMIT = 4,        /* the most words that one access moves */
    SEARCH_LIMIT = 64,    /* slots that are looked at for a row, before new ones are taken */
    WHOLE_WAVE_SHARE = 4, /* one in so many free registers may hold scalars */
};

typedef struct Tenancy {
    uint32_t start, end; /* 0 if the unit has no slot */
    Unit next_to_end;    /* among those that end at the same time */
} Tenancy;

typedef struct Letting {
    MachineFunction *machine;
    Tenancy *tenancies; /* by unit */
    Ids owners;         /* by their start */
    Unit *first_to_end; /* by time */
    ARRAY(bool) is_taken;
    uint32_t lowest_free;
} Letting;

static void note_access(Letting *letting, Unit owner, uint32_t time, const MachineLoop *loop) {
    Tenancy *tenancy = &letting->tenancies[owner];
    if (!tenancy->start) {
        tenancy->start = time;
        PUSH(scratch_of(letting->machine), letting->owners, owner);
    }
    for (; loop && loop->start >= tenancy->start; loop = loop->outer)
        time = loop->end;
    tenancy->end = MAX(tenancy->end, time);
}

static void find_tenancies(Letting *letting, EdgeSet edges) {
    MachineFunction *machine = letting->machine;
    Clock clock = make_clock(machine, edges);
    for (uint32_t block = 0; block < machine->blocks.count; block++) {
        const Code *code = &machine->blocks.items[block].code;
        for (uint32_t index = 0; index < code->count; index++) {
            const MachineInstruction *instruction = &code->items[index];
            if (names_slot(instruction) && unit_edges(machine, slot_owner(instruction)) == edges)
                note_access(letting, slot_owner(instruction), clock.block_starts[block] + index + 1,
                            clock.loops[block]);
        }
    }
    letting->first_to_end =
        NEW_ARRAY(scratch_of(machine), Unit, clock.block_starts[machine->blocks.count] + 1);
    for (uint32_t index = 0; index < letting->owners.count; index++) {
        Tenancy *tenancy = &letting->tenancies[letting->owners.items[index]];
        tenancy->next_to_end = letting->first_to_end[tenancy->end];
        letting->first_to_end[tenancy->end] = letting->owners.items[index];
    }
}

static void end_tenancies(Letting *letting, uint32_t time) {
    for (Unit unit = letting->first_to_end[time]; unit;
         unit = letting->tenancies[unit].next_to_end) {
        uint32_t slot = letting->machine->allocation->slots.items[unit];
        letting->is_taken.items[slot] = false;
        letting->lowest_free = MIN(letting->lowest_free, slot);
    }
}

static uint32_t take_row(Letting *letting, uint32_t length) {
    uint32_t count = letting->is_taken.count;
    while (letting->lowest_free < count && letting->is_taken.items[letting->lowest_free])
        letting->lowest_free++;
    uint32_t first = letting->lowest_free;
    for (uint32_t slot = first; slot < MIN(count, first + length); slot++)
        if (letting->is_taken.items[slot])
            first = slot < letting->lowest_free + SEARCH_LIMIT ? slot + 1 : count;
    while (letting->is_taken.count < first + length)
        PUSH(scratch_of(letting->machine), letting->is_taken, false);
    memset(&letting->is_taken.items[first], true, length);
    return first;
}

static uint32_t row_length(const Letting *letting, uint32_t index) {
    const Unit *owners = &letting->owners.items[index];
    uint32_t length = 1;
    while (length < ROW_LIMIT && index + length < letting->owners.count &&
           owners[length] == owners[0] + length &&
           letting->tenancies[owners[length]].start == letting->tenancies[owners[0]].start + length)
        length++;
    return length;
}

/* The lowest per-lane registers that no instruction names or destroys, up to a share of them. */
static void reserve_whole_wave_registers(MachineFunction *machine, uint32_t count) {
    RegisterSet named = {0};
    for (uint32_t block = 0; block < machine->blocks.count; block++) {
        const Code *code = &machine->blocks.items[block].code;
        for (uint32_t index = 0; index < code->count; index++) {
            FOR_EACH_OPERAND(&code->items[index], operand) {
                if (operand->kind == CGEN_OPERAND_REGISTER)
                    cgen_set_add(&named, operand->id, operand->size);
                else if (is_virtual(operand) && is_fixed(operand))
                    cgen_set_add(&named, fixed_register(operand), operand->size);
            }
        }
    }
    Allocation *allocation = machine->allocation;
    uint32_t bank = machine->compilation->target->vector_bank;
    Mask available =
        mask_without(bank_mask(&allocation->rules.usable, bank), bank_mask(&named, bank));
    if (mask_is_empty(available))
        fail_for_lack_of_registers(machine, 0, bank, 1);
    count = MIN(count, (mask_count(available) + WHOLE_WAVE_SHARE - 1) / WHOLE_WAVE_SHARE);
    uint32_t *registers = NEW_UNSET(machine->arena, uint32_t, count);
    for (uint32_t index = 0; index < count; index++) {
        registers[index] = mask_take_first(&available, bank);
        reserve_register(machine, registers[index]);
    }
    allocation->spills.whole_wave = registers;
    allocation->spills.whole_wave_count = count;
}

void assign_slots(MachineFunction *machine, EdgeSet edges) {
    Allocation *allocation = machine->allocation;
    Letting letting = {.machine = machine,
                       .tenancies =
                           NEW_ARRAY(scratch_of(machine), Tenancy, machine->unit_banks.count)};
    RESERVE(machine->arena, allocation->slots, machine->unit_banks.count);
    find_tenancies(&letting, edges);
    uint32_t time = 0;
    for (uint32_t index = 0; index < letting.owners.count;) {
        for (; time < letting.tenancies[letting.owners.items[index]].start; time++)
            end_tenancies(&letting, time);
        uint32_t length = row_length(&letting, index), first = take_row(&letting, length);
        for (uint32_t word = 0; word < length; word++)
            allocation->slots.items[letting.owners.items[index++]] = first + word;
    }

    uint32_t count = letting.is_taken.count, per_register = allocation->rules.scalars_per_register;
    *(edges == LANE_EDGES ? &allocation->spills.lane_slots : &allocation->spills.scalar_slots) =
        count;
    if (edges == WAVE_EDGES && per_register && count)
        reserve_whole_wave_registers(machine, (count + per_register - 1) / per_register);
}
