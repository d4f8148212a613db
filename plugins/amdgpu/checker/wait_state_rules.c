/* GCN and CDNA: what the hardware does not wait for by itself, but for the matrix products. */
#include "rules.h"

#define GCN "!no-data-dep-hazard"
#define GCN2 "!scalar-loads-keep-vccz"
#define GCN3 GCN " scalar-loads-keep-vccz"
#define CDNA3 "forwards-late"
#define CDNA4 "products-end-later"

enum { TRAP_STATUS = 3 };

static bool is_trap_status(Encounter encounter) {
    return same_range(encounter.pending->range, registers(FIRST_STATE + TRAP_STATUS, 1));
}

static bool writes_half_of_vcc(const Instruction *instruction) {
    bool is_whole = false;
    FOR_EACH_ACCESS(access, instruction)
        is_whole |= (access->uses & WRITES) && same_range(access->range, registers(FIRST_VCC, 2));
    return !is_whole;
}

static bool writes_all_of_vcc(const Instruction *instruction) {
    return !writes_half_of_vcc(instruction);
}

/* A tied source does not count: it is an atomic's data, which is meant to be overwritten. */
static bool overwrites_source(const Instruction *instruction) {
    FOR_EACH_ACCESS(result, instruction)
        FOR_EACH_ACCESS(source, instruction)
            if ((result->uses & WRITES) && (source->uses & READS_SOURCE) &&
                overlap(result->range, source->range))
                return true;
    return false;
}

// clang-format off
#define REFRESHES_VCCZ {SALU | VALU, WRITES, VCC, .test = writes_all_of_vcc}
#define REPLAY_TEXT "a clause that may be replayed must not overwrite its inputs"
#define STORE_TEXT "a store may change what a replayed load of its clause reads"
#define SOFT_CLAUSE "LLVM's soft clauses"

const Rule wait_state_rules[] = {
    {GCN, "a hardware register is used too soon after s_setreg", "Vega 4.5",
     {SALU, WRITES, STATE}, {SALU, READS, STATE}, .states = {2}},
    {GCN3, "a hardware register is used too soon after s_setreg", "Vega 4.5",
     {SALU, WRITES, STATE}, {SALU, WRITES, STATE}, .states = {2}},
    {GCN2, "a hardware register is used too soon after s_setreg", "Vega 4.5",
     {SALU, WRITES, STATE}, {SALU, WRITES, STATE}, .states = {1}},
    {GCN3, "s_rfe follows a write to TRAPSTS", "Vega 4.5",
     {SALU, WRITES, STATE}, {.any = RFE}, .states = {1}, .applies = is_trap_status},
    {GCN, "VCCZ or EXECZ is data too soon after a VALU's write", "Vega 4.5",
     {VALU, WRITES, VCC | EXEC}, {VALU, READS, ZERO_FLAG}, .states = {5},
     .is_for_any_register = true},
    {GCN, "a VALU's result selects a lane", "Vega 4.5",
     {VALU, WRITES, SCALAR}, {READ_LANE | WRITE_LANE, READS_LANE_NUMBER, SCALAR}, .states = {4}},
    {GCN, "v_div_fmas reads the VCC that a VALU wrote", "Vega 4.5",
     {VALU, WRITES, VCC}, {DIV_FMAS, READS_MASK, VCC}, .states = {4}},
    {GCN " !" CDNA3, "the data of a wide store is overwritten", "Vega 4.5",
     {VMEM, READS_WIDE_DATA, VECTOR}, {VALU, WRITES, VECTOR}, .states = {1}},
    {GCN3, "vector memory reads a scalar that a VALU wrote", "Vega 4.5",
     {VALU, WRITES, SCALAR}, {VMEM, READS | IMPLIES, SCALAR}, .states = {5}},
    {GCN2, "vector memory reads a scalar that a VALU wrote", "Vega 4.5; on gfx7, Mesa but not LLVM",
     {VALU, WRITES, SCALAR}, {VMEM, READS, SCALAR}, .states = {5}, .is_warning = true},
    {GCN3, "a message or GDS reads a fresh M0", "Vega 4.5",
     {SALU, WRITES, M0}, {M0_MESSAGE, IMPLIES, M0}, .states = {1}},
    {GCN " addresses-read-m0-early", "an address comes from a fresh M0", "Vega 4.5",
     {SALU, WRITES, M0}, {M0_ADDRESS, IMPLIES, M0}, .states = {1}},
    {GCN, "DPP reads what a VALU wrote", "Vega 4.5",
     {VALU, WRITES, VGPR}, {DPP, READS_SOURCE, VGPR}, .states = {2}},
    {GCN, "DPP follows a VALU's write to EXEC", "Vega 4.5",
     {VALU, WRITES, EXEC}, {.any = DPP}, .states = {5}},

    {CDNA3, "the data of a wide store is overwritten", "CDNA 3 4.5",
     {VMEM, READS_WIDE_DATA, VECTOR}, {VALU, WRITES, VECTOR}, .states = {2}},
    /* The manual lets a carry pass at once. LLVM does not, and the stricter counts. */
    {CDNA3, "a VALU reads a scalar that a VALU wrote", "CDNA 3 4.5",
     {VALU, WRITES, SCALAR}, {VALU, READS, SCALAR}, .states = {2}},
    {CDNA3, "a lane is accessed after a VALU's write to EXEC", "CDNA 3 4.5",
     {VALU, WRITES, EXEC}, {.any = READ_LANE | WRITE_LANE}, .states = {4}},
    {CDNA3, "a lane is read that a VALU wrote", "CDNA 3 4.5",
     {VALU, WRITES, VGPR}, {READ_LANE, READS, VGPR}, .states = {1}},
    {CDNA3, "a result that was moved within its register is not forwarded", "CDNA 3 4.5",
     {SHIFTS_RESULT, WRITES, VGPR}, {VALU, READS | WRITES, VGPR}, .states = {1}},
    {CDNA3, "a transcendental result is not forwarded", "CDNA 3 4.5",
     {TRANS, WRITES, VGPR}, {VALU, READS, VGPR, TRANS}, .states = {1}},
    {CDNA4, "v_permlane follows a VALU's write to EXEC", "CDNA 4 4.5",
     {VALU, WRITES, EXEC}, {.any = PERMLANE}, .states = {4}},
    {CDNA4, "v_permlane reads what a VALU wrote", "CDNA 4 4.5",
     {VALU, WRITES, VGPR}, {PERMLANE, READS, VGPR}, .states = {2}},

    {GCN, "a write to half of VCC leaves VCCZ stale", "LLVM's partialVCCWritesUpdateVCCZ",
     {SALU | VALU, WRITES, VCC, .test = writes_half_of_vcc}, {.any = VCC_BRANCH},
     .cures = {REFRESHES_VCCZ}, .remedy = "s_mov_b64 vcc, vcc"},
    {GCN2, "a scalar load corrupts VCCZ", "Mesa's README-ISA",
     {.any = SMEM}, {.any = VCC_BRANCH},
     .cures = {REFRESHES_VCCZ}, .remedy = "s_waitcnt lgkmcnt(0), then s_mov_b64 vcc, vcc,"},
    {GCN2, .first = {.any = SMEM},
     .cures = {{COUNTER_WAIT, .test = drains_scalar_loads}}, .sets = SCALAR_LOAD_IN_FLIGHT},
    {GCN2, "a scalar load in flight corrupts VCCZ", "Mesa's README-ISA",
     {SALU | VALU, WRITES, VCC}, {.any = VCC_BRANCH}, .follows = SCALAR_LOAD_IN_FLIGHT,
     .cures = {REFRESHES_VCCZ}, .remedy = "s_waitcnt lgkmcnt(0), then s_mov_b64 vcc, vcc,"},

    /* A clause is a run of instructions of one unit, which is replayed as a whole after a fault. */
    {"replay", REPLAY_TEXT, "Vega 7.2.1",
     {SMEM, READS_SOURCE, SCALAR}, {SMEM, WRITES, SCALAR},
     .cures = {{ANYTHING, .none = SMEM}}, .remedy = "s_nop 0"},
    {"replay", REPLAY_TEXT, "Vega 7.2.1",
     {SMEM, .test = overwrites_source}, {.any = SMEM}, .states = {1}},
    {"replay", REPLAY_TEXT, "Vega 7.2.1",
     {.any = SMEM}, {SMEM, .test = overwrites_source}, .states = {1}},
    {"replay " GCN, REPLAY_TEXT, SOFT_CLAUSE,
     {VMEM, READS_SOURCE, VECTOR, STORE}, {VMEM, WRITES, VECTOR}, .states = {5},
     .cures = {{ANYTHING, .none = VMEM}}, .remedy = "s_nop 0"},
    /* llc looks back over five instructions of a clause, and no further. */
    {"replay " GCN, REPLAY_TEXT, SOFT_CLAUSE,
     {VMEM, READS_SOURCE, VECTOR, STORE}, {VMEM, WRITES, VECTOR},
     .cures = {{ANYTHING, .none = VMEM}}, .remedy = "s_nop 0", .is_warning = true},
    {"replay " GCN, REPLAY_TEXT, SOFT_CLAUSE,
     {VMEM, .test = overwrites_source}, {.any = VMEM}, .states = {1}},
    {"replay " GCN, REPLAY_TEXT, SOFT_CLAUSE,
     {VMEM, WRITES, VECTOR}, {VMEM, .test = overwrites_source}, .states = {1},
     .is_for_any_register = true},
    {"replay " GCN, STORE_TEXT, SOFT_CLAUSE,
     {VMEM, WRITES, VECTOR}, {STORE, .none = DS | SMEM}, .states = {1}},
    {0},
};
// clang-format on
