/* RDNA. Its manuals state few hazards; the names of the others are those of Mesa's README-ISA and
 * of LLVM. Most end not with time but with a certain kind of instruction. */
#include "rules.h"

#define RDNA3 "masks-are-cached !scalars-are-cached"
#define RDNA4 "scalars-are-cached"
#define FROM_RDNA3 "masks-are-cached"

enum { BUGGY_BRANCH_BYTES = 4 * 0x3f, LONG_IMAGE_BYTES = 16, RELEASE_VGPRS = 3 };

static bool drains_stores(const Instruction *wait) {
    return !wait->limits[STORES];
}

static bool drains_all(const Instruction *wait) {
    return !wait->limits[LOADS] && !wait->limits[SHARES];
}

static bool has_buggy_reach(const Instruction *branch) {
    return branch->number - (int64_t)branch->offset - branch->size == BUGGY_BRANCH_BYTES;
}

static bool is_long(const Instruction *image) {
    return image->size >= LONG_IMAGE_BYTES;
}

static bool has_unaligned_offset(const Instruction *buffer) {
    return buffer->number & 6;
}

static bool releases_registers(const Instruction *message) {
    return message->number == RELEASE_VGPRS;
}

static bool reads_single_registers(Encounter encounter) {
    FOR_EACH_ACCESS(access, encounter.second)
        if ((access->uses & READS) && access->bank == VGPR &&
            access->range.end - access->range.start > 2)
            return false;
    return true;
}

static bool lets_it_overtake(Encounter encounter) {
    return encounter.second->number > encounter.pending->age;
}

/* The convention passes nothing between functions in s40 to s47, s56 to s63 and so on. */
static bool may_be_passed(Encounter encounter) {
    enum { FIRST_STRIPE = 40, LAST_STRIPE = 95, STRIPE = 8 };
    uint32_t number = encounter.pending->range.start / 2;
    return number < FIRST_STRIPE || number > LAST_STRIPE || number / STRIPE % 2 == 0;
}

static bool does_not_wait(Encounter encounter) {
    return !(encounter.second->classes & VM_VSRC);
}

// clang-format off
/* Memory instructions wait for the VALU's results by themselves. */
#define DRAINS_VALU {.any = VA_VDST | VMEM | DS | EXPORT}
#define DRAINS_SCALARS(field) {.any = (field) | BUFFER | IMAGE | SMEM}
#define LEAVES {.any = CALL | SET_PC}

#define TRANS_TEXT "a transcendental result is used too soon"
#define FORWARD_TEXT "two sources were written on either side of a write to EXEC"
#define MASK_TEXT "a lane mask is rewritten and read too soon"
#define CACHE_TEXT "a scalar that a VALU has read is rewritten and read too soon"
#define LEAVE_TEXT "a write to a scalar is pending as another function takes over"

const Rule rdna_rules[] = {
    {"vmem-to-scalar-write-hazard", "a scalar is overwritten that memory has yet to read",
     "VMEMtoScalarWriteHazard",
     {VMEM | DS, READS | IMPLIES, SCALAR}, {SALU | SMEM, WRITES, SCALAR},
     .cures = {{.any = VALU | VM_VSRC}, {COUNTER_WAIT, .test = drains_all}},
     .remedy = "s_waitcnt_depctr depctr_vm_vsrc(0)"},
    {"smem-to-vector-write-hazard", "a VALU overwrites what a scalar load has yet to read",
     "SMEMtoVectorWriteHazard",
     {SMEM, READS, SCALAR}, {VALU, WRITES, SCALAR},
     .cures = {{.any = SALU}, {COUNTER_WAIT, .test = drains_scalar_loads}},
     .remedy = "s_mov_b32 null, 0"},
    {"vcmpx-permlane-hazard", "v_permlane follows a VALU's write to EXEC", "VcmpxPermlaneHazard",
     {VALU, WRITES, EXEC}, {.any = PERMLANE},
     .cures = {{VALU, .none = V_NOP}}, .remedy = "a VALU instruction other than v_nop"},
    {"vcmpx-exec-war-hazard", "a VALU overwrites the EXEC that another unit has yet to read",
     "VcmpxExecWARHazard",
     {ANYTHING, READS | IMPLIES, EXEC, VALU}, {VALU, WRITES, EXEC},
     .cures = {{.any = SA_SDST}, {VALU, WRITES, SCALAR}},
     .remedy = "s_waitcnt_depctr depctr_sa_sdst(0)"},
    {"lds-branch-vmem-war-hazard", .first = {.any = DS},
     .cures = {{.any = TEXTURE}, {COUNTER_WAIT, .test = drains_stores}},
     .sets = LAST_ACCESS_WAS_LDS},
    {"lds-branch-vmem-war-hazard", .first = {.any = TEXTURE},
     .cures = {{.any = DS}, {COUNTER_WAIT, .test = drains_stores}},
     .sets = LAST_ACCESS_WAS_MEMORY},
    {"lds-branch-vmem-war-hazard", "a branch lies between LDS and memory", "LdsBranchVmemWARHazard",
     {.any = JUMP | BRANCH}, {.any = TEXTURE}, .follows = LAST_ACCESS_WAS_LDS, .link = CONTINUES,
     .cures = {{.any = DS}, {COUNTER_WAIT, .test = drains_stores}},
     .remedy = "s_waitcnt_vscnt null, 0"},
    {"lds-branch-vmem-war-hazard", "a branch lies between memory and LDS", "LdsBranchVmemWARHazard",
     {.any = JUMP | BRANCH}, {.any = DS}, .follows = LAST_ACCESS_WAS_MEMORY, .link = CONTINUES,
     .cures = {{.any = TEXTURE}, {COUNTER_WAIT, .test = drains_stores}},
     .remedy = "s_waitcnt_vscnt null, 0"},
    {"offset-3f-bug", "a branch over 0x3f words goes wrong", "Offset3fBug",
     {JUMP | BRANCH, .test = has_buggy_reach}, {.any = ANYTHING}, .states = {1}},
    {"nsa-to-vmem-bug", "a buffer access follows a long list of addresses", "NSAtoVMEMBug",
     {IMAGE, .test = is_long}, {BUFFER, .test = has_unaligned_offset}, .states = {1}},
    {"no-data-dep-hazard !" FROM_RDNA3, "s_denorm_mode follows an atomic on floats",
     "FPAtomicToDenormModeHazard",
     {.any = FLOAT_ATOMIC}, {.any = DENORM_MODE}, .states = {3},
     .cures = {{.any = VALU | COUNTER_WAIT}}},

    /* It ends with six VALU instructions, or with the second transcendental one. */
    {"valu-trans-use-hazard", TRANS_TEXT, "VALUTransUseHazard",
     {TRANS, WRITES, VGPR}, {VALU, READS, VGPR}, .states = {6}, .counted = VALU,
     .cures = {DRAINS_VALU, {.any = TRANS}}, .remedy = "s_waitcnt_depctr depctr_va_vdst(0)",
     .sets = FRESH_TRANS_RESULT},
    {"valu-trans-use-hazard", TRANS_TEXT, "VALUTransUseHazard",
     {.any = TRANS}, {VALU, READS, VGPR}, .states = {6}, .counted = VALU,
     .cures = {DRAINS_VALU, {.any = TRANS}}, .remedy = "s_waitcnt_depctr depctr_va_vdst(0)",
     .follows = FRESH_TRANS_RESULT, .link = CONTINUES},

    {RDNA3 " wave64", .first = {VALU, WRITES, VGPR}, .states = {3}, .counted = VALU,
     .cures = {DRAINS_VALU}, .sets = FRESH_VALU_RESULT, .is_for_last_write = true},
    {RDNA3 " wave64", .first = {SALU, WRITES, EXEC}, .states = {3}, .counted = VALU,
     .cures = {DRAINS_VALU}, .follows = FRESH_VALU_RESULT, .link = CONTINUES,
     .sets = RESULT_BEFORE_EXEC, .is_for_last_write = true},
    {RDNA3 " wave64", FORWARD_TEXT, "VALUPartialForwardingHazard",
     {VALU, WRITES, VGPR}, {VALU, READS, VGPR}, .states = {5}, .counted = VALU,
     .cures = {DRAINS_VALU}, .remedy = "s_waitcnt_depctr depctr_va_vdst(0)",
     .follows = RESULT_BEFORE_EXEC, .link = JOINS, .is_for_last_write = true,
     .applies = reads_single_registers},
    /* LLVM takes a tuple for one source, and Mesa for several. */
    {RDNA3 " wave64", FORWARD_TEXT, "VALUPartialForwardingHazard",
     {VALU, WRITES, VGPR}, {VALU, READS, VGPR}, .states = {5}, .counted = VALU,
     .cures = {DRAINS_VALU}, .remedy = "s_waitcnt_depctr depctr_va_vdst(0)",
     .follows = RESULT_BEFORE_EXEC, .link = JOINS, .is_for_last_write = true, .is_warning = true},

    /* As llc 22 has it. Before that, any other read of a scalar by a VALU was taken to end it. */
    {RDNA3 " wave64", .first = {VALU, READS_MASK, SGPR | VCC}, .sets = READ_AS_MASK,
     .is_for_last_write = true},
    {RDNA3 " wave64", MASK_TEXT, "VALUMaskWriteHazard",
     {SALU, WRITES, SGPR | VCC}, {SALU | VALU, READS, SGPR | VCC}, .follows = READ_AS_MASK,
     .cures = {{.any = SA_SDST}}, .remedy = "s_waitcnt_depctr depctr_sa_sdst(0)"},
    {RDNA3 " wave64", MASK_TEXT, "VALUMaskWriteHazard",
     {VALU, WRITES, SGPR}, {SALU | VALU, READS, SGPR}, .follows = READ_AS_MASK,
     .cures = {{.any = VA_SDST}}, .remedy = "s_waitcnt_depctr depctr_va_sdst(0)"},
    {RDNA3 " wave64", MASK_TEXT, "VALUMaskWriteHazard",
     {VALU, WRITES, VCC}, {SALU | VALU, READS, VCC}, .follows = READ_AS_MASK,
     .cures = {{.any = VA_VCC}}, .remedy = "s_waitcnt_depctr depctr_va_vcc(0)"},

    {FROM_RDNA3, "a product's factor is the result of the one before", "RDNA 4 7.12.1",
     {WMMA, WRITES, VGPR}, {WMMA, READS_FACTOR, VGPR}, .cures = {{.any = VALU}}, .remedy = "v_nop"},
    {FROM_RDNA3, "the message that releases the VGPRs needs a no-op before it",
     "LLVM's requiresNopBeforeDeallocVGPRs",
     {ANYTHING, .none = S_NOP}, {M0_MESSAGE, .test = releases_registers}, .states = {1}},
    {FROM_RDNA3, "a parameter overwrites what a VALU still uses", "RDNA 4 12.2.1.2",
     {VALU, READS | WRITES, VGPR}, {PARAMETER, WRITES, VGPR}, .states = {15}, .counted = VALU,
     .cures = {DRAINS_VALU}, .remedy = "a lower wait_va_vdst", .applies = lets_it_overtake},
    {FROM_RDNA3, "a parameter overwrites what memory has yet to read", "RDNA 4 12.2.1.2",
     {VMEM | DS, READS, VGPR}, {PARAMETER, WRITES, VGPR},
     .cures = {{.any = VALU | EXPORT | VM_VSRC}, {COUNTER_WAIT, .test = drains_all}},
     .remedy = "s_waitcnt_depctr depctr_vm_vsrc(0)", .applies = does_not_wait},

    /* The manual's rule, less what LLVM knows to wait as well: scalar, buffer and image accesses
     * wait for all writes to scalars, and the SALU's reads for the VALU's. */
    {RDNA4, .first = {VALU, READS, SGPR | VCC}, .sets = READ_BY_VALU, .is_assumed = true},
    {RDNA4, CACHE_TEXT, "RDNA 4 5.7",
     {SALU, WRITES, SGPR | VCC, CALL}, {SALU | VALU | VCC_BRANCH, READS, SGPR | VCC},
     .follows = READ_BY_VALU, .link = SAME_PAIR,
     .cures = {DRAINS_SCALARS(SA_SDST)}, .remedy = "s_wait_alu depctr_sa_sdst(0)"},
    {RDNA4, CACHE_TEXT, "RDNA 4 5.7",
     {VALU, WRITES, SGPR}, {VALU, READS, SGPR}, .follows = READ_BY_VALU, .link = SAME_PAIR,
     .cures = {DRAINS_SCALARS(VA_SDST), {SALU, READS, SGPR}},
     .remedy = "s_wait_alu depctr_va_sdst(0)"},
    {RDNA4, CACHE_TEXT, "RDNA 4 5.7",
     {VALU, WRITES, VCC}, {VALU, READS, VCC}, .follows = READ_BY_VALU, .link = SAME_PAIR,
     .cures = {DRAINS_SCALARS(VA_VCC), {SALU | VCC_BRANCH, READS | WRITES, VCC}},
     .remedy = "s_wait_alu depctr_va_vcc(0)"},
    {RDNA4, LEAVE_TEXT, "RDNA 4 5.7",
     {SALU, WRITES, SGPR | VCC, CALL}, LEAVES, .follows = READ_BY_VALU, .link = SAME_PAIR,
     .cures = {DRAINS_SCALARS(SA_SDST)}, .remedy = "s_wait_alu depctr_sa_sdst(0)",
     .applies = may_be_passed},
    {RDNA4, LEAVE_TEXT, "RDNA 4 5.7",
     {VALU, WRITES, SGPR}, LEAVES, .follows = READ_BY_VALU, .link = SAME_PAIR,
     .cures = {DRAINS_SCALARS(VA_SDST), {SALU, READS, SGPR}},
     .remedy = "s_wait_alu depctr_va_sdst(0)", .applies = may_be_passed},
    {RDNA4, LEAVE_TEXT, "RDNA 4 5.7",
     {VALU, WRITES, VCC}, LEAVES, .follows = READ_BY_VALU, .link = SAME_PAIR,
     .cures = {DRAINS_SCALARS(VA_VCC), {SALU | VCC_BRANCH, READS | WRITES, VCC}},
     .remedy = "s_wait_alu depctr_va_vcc(0)"},
    {0},
};
// clang-format on
