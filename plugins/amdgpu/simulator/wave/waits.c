/* Which loads are outstanding, and the instructions that wait for them. */
#include "../launch/launch.h"
#include "wave.h"

static const Halves no_registers;

static _Noreturn void object(Wave *wave, const PendingLoad *load, uint32_t half, const char *deed) {
    char name[24];
    char address[128];
    name_register(half / 2, name, sizeof name);
    describe_address(wave->run, load->address, address, sizeof address);
    fail(wave->run, "%s is %s before the load at %s has been waited for", name, deed, address);
}

static void check_writers(Wave *wave, Halves registers, WriteOrder order, const char *deed) {
    const Waits *waits = &wave->waits;
    for (uint32_t half = registers.first; half < registers.end; half++) {
        for (uint32_t i = 0; waits->writers[half] && i < waits->load_count; i++) {
            const PendingLoad *load = &waits->loads[i];
            bool overlaps = load->registers.first <= half && half < load->registers.end;
            if (overlaps && (order == WRITES_ANY_TIME || order != load->order))
                object(wave, load, half, deed);
        }
    }
}

void check_arrived(Wave *wave, Halves registers) {
    check_writers(wave, registers, WRITES_ANY_TIME, "used");
}

void check_write_order(Wave *wave, Halves registers, WriteOrder order) {
    check_writers(wave, registers, order, "loaded again");
}

/* Forgets the loads of a stream that have at least `later` accesses after them. */
static void retire(Waits *waits, Stream stream, uint32_t later) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < waits->load_count; i++) {
        PendingLoad load = waits->loads[i];
        if (load.stream != stream || waits->issued[stream] - load.ticket < later)
            waits->loads[kept++] = load;
        else
            for (uint32_t half = load.registers.first; half < load.registers.end; half++)
                waits->writers[half]--;
    }
    waits->load_count = kept;
}

void issue(Wave *wave, Stream stream, Halves registers, WriteOrder order) {
    Waits *waits = &wave->waits;
    uint32_t ticket = ++waits->issued[stream];
    time_access(wave, stream);
    retire(waits, stream, MOST_OUTSTANDING - 1);
    if (registers.first == registers.end)
        return;
    waits->loads[waits->load_count++] =
        (PendingLoad){registers, stream, order, ticket, wave->address};
    for (uint32_t half = registers.first; half < registers.end; half++)
        waits->writers[half]++;
}

static Stream vector_stream(const Processor *processor, Halves registers, bool is_sample) {
    if (registers.first == registers.end)
        return processor->counts_stores_apart ? STREAM_STORE : STREAM_LOAD;
    return is_sample && processor->counts_each_kind_apart ? STREAM_SAMPLE : STREAM_LOAD;
}

static WriteOrder vector_order(const Processor *processor, bool is_sample) {
    if (!processor->loads_write_in_order)
        return WRITES_ANY_TIME;
    return is_sample ? WRITES_AS_SAMPLE : WRITES_AS_LOAD;
}

void issue_vector_access(Wave *wave, Halves registers, bool is_sample) {
    const Processor *processor = &wave->run->processor;
    WriteOrder order = vector_order(processor, is_sample);
    check_write_order(wave, registers, order);
    issue(wave, vector_stream(processor, registers, is_sample), registers, order);
}

void issue_flat_access(Wave *wave, Halves registers, bool reaches_memory, bool reaches_lds) {
    const Processor *processor = &wave->run->processor;
    WriteOrder order = vector_order(processor, false);
    if (reaches_memory)
        check_write_order(wave, registers, order);
    if (reaches_lds)
        check_write_order(wave, registers, WRITES_AS_LDS);
    bool is_ordered = processor->flat_in_order;
    bool is_plain = is_ordered || !reaches_lds;
    issue(wave, is_plain ? vector_stream(processor, registers, false) : STREAM_FLAT_MEMORY,
          reaches_memory ? registers : no_registers, order);
    issue(wave, is_ordered ? STREAM_LDS : STREAM_FLAT_LDS, reaches_lds ? registers : no_registers,
          WRITES_AS_LDS);
}

enum {
    LOADS = 1 << STREAM_LOAD | 1 << STREAM_FLAT_MEMORY,
    LDS_AND_SCALAR = 1 << STREAM_LDS | 1 << STREAM_SCALAR | 1 << STREAM_FLAT_LDS,
};

static void wait_for(Wave *wave, uint32_t streams, uint64_t count) {
    for (uint32_t stream = 0; stream < STREAM_COUNT; stream++) {
        if (streams >> stream & 1 && (count == 0 || stream < STREAM_FIRST_UNORDERED)) {
            retire(&wave->waits, stream, (uint32_t)count);
            time_wait(wave, stream, (uint32_t)count);
        }
    }
}

/* The count is the sum of the operands: a constant, and in some forms a register. */
static void wait_for_one(Wave *wave, const Instruction *instruction) {
    const CgenOperand *operands = instruction->operands;
    uint64_t count = read_scalar(wave, &operands[0]) + read_scalar(wave, &operands[1]);
    wait_for(wave, instruction->operation->variant, count & UINT16_MAX);
}

static void wait_with_lds(Wave *wave, const Instruction *instruction) {
    uint64_t counts = read_scalar(wave, &instruction->operands[0]);
    wait_for(wave, instruction->operation->variant, bit_field(counts, 8, 6));
    wait_for(wave, 1 << STREAM_LDS, bit_field(counts, 0, 6));
}

/* Gathers the bits of the value that a mask selects. */
static uint64_t gather_bits(uint64_t value, uint32_t mask) {
    uint64_t result = 0;
    uint32_t count = 0;
    FOR_EACH_LANE(bit, mask)
        result |= (value >> bit & 1) << count++;
    return result;
}

static void wait_for_all_kinds(Wave *wave, const Instruction *instruction) {
    const Processor *processor = &wave->run->processor;
    uint64_t counts = read_scalar(wave, &instruction->operands[0]);
    wait_for(wave, LOADS, gather_bits(counts, processor->vmcnt_bits));
    wait_for(wave, LDS_AND_SCALAR, gather_bits(counts, processor->lgkmcnt_bits));
}

/* Cache controls do nothing to a memory without caches, but they are counted. */
static void count_only(Wave *wave, const Instruction *instruction) {
    issue(wave, instruction->operation->variant, no_registers, WRITES_ANY_TIME);
}

#define WAIT(pattern, function, streams) \
    { .names = (pattern), .execute = (function), .variant = (streams) }

const Operation wait_operations[] = {
    WAIT("s_waitcnt", wait_for_all_kinds, 0),
    WAIT("s_wait_loadcnt s_waitcnt_vmcnt", wait_for_one, LOADS),
    WAIT("s_wait_storecnt s_waitcnt_vscnt", wait_for_one, 1 << STREAM_STORE),
    WAIT("s_wait_samplecnt", wait_for_one, 1 << STREAM_SAMPLE),
    WAIT("s_wait_dscnt", wait_for_one, 1 << STREAM_LDS),
    WAIT("s_wait_kmcnt", wait_for_one, 1 << STREAM_SCALAR),
    WAIT("s_waitcnt_lgkmcnt", wait_for_one, LDS_AND_SCALAR),
    WAIT("s_wait_idle", wait_for_one, UINT32_MAX),
    WAIT("s_wait_loadcnt_dscnt", wait_with_lds, LOADS),
    WAIT("s_wait_storecnt_dscnt", wait_with_lds, 1 << STREAM_STORE),
    WAIT("global_inv buffer_{inv,invl2,wbl2}", count_only, STREAM_LOAD),
    WAIT("global_{wb,wbinv}", count_only, STREAM_STORE),
    {0},
};
