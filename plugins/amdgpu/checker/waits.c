/* Reads what a wait waits for. */
#include <string.h>

#include "classify.h"

typedef struct Field {
    Counter counter;
    uint32_t bits;         /* of the operand */
    const char *parameter; /* gives them instead, where they differ between processors */
} Field;

typedef struct Wait {
    const char *name;
    Field fields[3];
    bool is_for_alu, is_for_all;
} Wait;

static const Wait waits[] = {
    {"s_waitcnt", .fields = {{LOADS, 0, "vmcnt_bits"},
                             {SHARES, 0, "lgkmcnt_bits"},
                             {EXPORTS, 0, "expcnt_bits"}}},
    {"s_waitcnt_vmcnt", .fields = {{LOADS, 0x3f, NULL}}},
    {"s_waitcnt_vscnt", .fields = {{STORES, 0x3f, NULL}}},
    {"s_waitcnt_lgkmcnt", .fields = {{SHARES, 0x3f, NULL}}},
    {"s_waitcnt_expcnt", .fields = {{EXPORTS, 0x7, NULL}}},
    {"s_wait_loadcnt", .fields = {{LOADS, 0x3f, NULL}}},
    {"s_wait_storecnt", .fields = {{STORES, 0x3f, NULL}}},
    {"s_wait_samplecnt", .fields = {{SAMPLES, 0x3f, NULL}}},
    {"s_wait_bvhcnt", .fields = {{RAYS, 0x7, NULL}}},
    {"s_wait_dscnt", .fields = {{SHARES, 0x3f, NULL}}},
    {"s_wait_kmcnt", .fields = {{SCALARS, 0x1f, NULL}}},
    {"s_wait_expcnt", .fields = {{EXPORTS, 0x7, NULL}}},
    {"s_wait_loadcnt_dscnt", .fields = {{LOADS, 0x3f00, NULL}, {SHARES, 0x3f, NULL}}},
    {"s_wait_storecnt_dscnt", .fields = {{STORES, 0x3f00, NULL}, {SHARES, 0x3f, NULL}}},
    {"s_wait_alu", .is_for_alu = true},
    {"s_wait_idle", .is_for_all = true},
};

static const struct {
    Classes awaited;
    uint32_t bits;
} alu_fields[] = {
    {SA_SDST, 0x1}, {VA_VCC, 0x2}, {VM_VSRC, 0x1c}, {VA_SDST, 0xe00}, {VA_VDST, 0xf000}};

const Wait *find_wait(const char *name) {
    for (const Wait *wait = waits; wait < waits + COUNT_OF(waits); wait++)
        if (strcmp(wait->name, name) == 0)
            return wait;
    return NULL;
}

static uint8_t gather_bits(uint32_t value, uint32_t bits) {
    uint32_t gathered = 0;
    for (uint32_t place = 0; bits; bits &= bits - 1, place++)
        gathered |= (uint32_t)((value & bits & -bits) != 0) << place;
    return (uint8_t)gathered;
}

void decode_wait(Checker *checker, Instruction *instruction, const Wait *wait) {
    uint32_t value = (uint32_t)instruction->number;
    /* RDNA 4, S_WAITCNT: where each kind has its own counter, the old wait is S_WAIT_IDLE. */
    bool is_for_all = wait->is_for_all || (wait == waits && has(checker, "counts-kinds-apart"));
    if (wait->is_for_alu || is_for_all)
        for (size_t index = 0; index < COUNT_OF(alu_fields); index++)
            if (is_for_all || !(value & alu_fields[index].bits))
                instruction->classes |= alu_fields[index].awaited;
    if (wait->is_for_alu || instruction->access_count) /* a register adds an unknown number */
        return;
    instruction->classes |= COUNTER_WAIT;
    if (is_for_all) {
        memset(instruction->limits, 0, sizeof instruction->limits);
        return;
    }
    for (const Field *field = wait->fields; field < wait->fields + COUNT_OF(wait->fields); field++)
        if (field->bits || field->parameter)
            instruction->limits[field->counter] = gather_bits(
                value, field->parameter ? parameter(checker, field->parameter) : field->bits);
}
