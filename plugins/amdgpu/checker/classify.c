/* Sorts instructions into the classes that the rules speak of, by their names and attributes. */
#include "classify.h"

#include <fnmatch.h>
#include <string.h>

typedef enum Attribute {
    DPP_CTRL,
    DST_SEL,
    OP_SEL,
    OP_SEL_HI,
    USES_GDS,
    OFFSET,
    GLC,
    SLC,
    DLC,
    SCC,
    SCOPE,
    CBSZ,
    BLGP,
    WAIT_EXP,
    WAIT_VA_VDST,
    WAIT_VM_VSRC,
    ATTRIBUTE_COUNT,
} Attribute;

static const char *const attribute_names[ATTRIBUTE_COUNT] = {
    "dpp_ctrl", "dst_sel",  "op_sel",       "op_sel_hi",   "gds",   "offset",
    "glc",      "slc",      "dlc",          "scc",         "scope", "cbsz",
    "blgp",     "wait_exp", "wait_va_vdst", "wait_vm_vsrc"};

enum { ABSENT = -1, WHOLE_REGISTER = 6, RESULT_SEL = 1 << 3, BYTE_SEL = 3 << 2, ABORT_TRAP = 2 };
enum { OPERATION_IDS = 1 << 16 };

typedef struct Classifier {
    Operation *operations; /* by id */
    int32_t attribute_ids[ATTRIBUTE_COUNT];
    bool has_fast_products, marks_volatile;
} Classifier;

typedef struct Naming {
    const char *patterns; /* as in the shell, with spaces between them */
    Classes classes;
    uint16_t shape;
} Naming;

/* The first row that matches gives the unit. */
static const Naming units[] = {
    {"v_*", VALU, 0},
    {"buffer_* tbuffer_*", BUFFER, 0},
    {"global_* scratch_*", GLOBAL, 0},
    {"flat_*", FLAT, 0},
    {"image_*", IMAGE, 0},
    {"ds_param_load ds_direct_load", PARAMETER, 0},
    {"ds_*", LDS, 0},
    {"export", EXPORT, 0},
    {"s_load_* s_store_* s_buffer_* s_scratch_* s_atomic_* s_atc_* s_prefetch_* s_dcache_* "
     "s_gl1_inv s_memtime s_memrealtime s_get_waveid_*",
     SMEM, 0},
    {"s_*_[biuf][0-9]* s_set_gpr_idx_on s_set_gpr_idx_idx s_sleep_var s_barrier_[ijs]* s_get_*",
     SALU, 0},
    {"*", CONTROL, 0},
};

/* Every row that matches adds to it. */
static const Naming details[] = {
    {"*_load_* image_load* image_msaa_load", LOAD, 0},
    {"*_store* *_atomic_* ds_[ac-km-oxw]*[0-9] ds_sub_* ds_rsub_* ds_pk_*", STORE, 0},
    {"image_sample* image_gather* image_get_lod image_msaa_load", SAMPLE, 0},
    {"image_bvh*", RAY, 0},
    {"*_atomic_*_f[136]* *_atomic_*fcmpswap* *_atomic_*_flt*", FLOAT_ATOMIC, 0},
    {"buffer_wbl2 global_wb global_wbinv", WRITEBACK, 0},
    {"buffer_*inv* global_inv", INVALIDATE, 0},
    {"*_d16_[uib][0-9]* ds_load_*_d16 *_store_b8 *_store_b16", 0, LOW_HALF},
    {"scratch_*", 0, IS_PRIVATE},
    {"*_d16_hi*", 0, HIGH_HALF},
    {"ds_*_addtid_* *_lds *_lds_* s_movrel* v_interp_p[12]_f32 v_interp_mov_*", M0_ADDRESS, 0},

    {"v_exp_* v_log_* v_rcp_* v_rsq_* v_sqrt_* v_sin_* v_cos_* v_s_*", TRANS, 0},
    {"v_dot*", DOT, 0},
    {"v_dot?c_* v_dot2acc_* v_smfmac_* v_swmmac_*", 0, ADDS_TO_RESULT},
    {"v_readlane_* v_readfirstlane_*", READ_LANE, 0},
    {"v_writelane_*", WRITE_LANE, 0},
    {"v_permlane*", PERMLANE, 0},
    {"v_cmpx_* v_cmpsx_*", 0, SETS_EXEC},
    {"v_cndmask_* v_*_co_ci_u32", 0, TAKES_MASK},
    {"v_div_fmas_*", DIV_FMAS, TAKES_VCC},
    {"v_fma_f64 v_fmac_f64", FMA_F64, 0},
    {"v_cvt_scalef32_*pk_fp4_*", SHIFTS_RESULT, 0},
    {"v_cvt_*sr_[fb][pf]8_*", 0, PICKS_BYTE},
    {"v_nop", V_NOP, 0},
    {"v_mfma_[fis]* v_smfmac_*", XDL, 0},
    {"v_mfma_*_f8f6f4", 0, ANY_FORMAT},
    {"v_wmma_* v_swmmac_*", WMMA, 0},
    {"v_accvgpr_read_*", ACC_READ, 0},
    {"v_accvgpr_write_*", ACC_WRITE, 0},

    {"s_*_saveexec_* s_*_wrexec_*", 0, SETS_EXEC | TESTS_EXEC},
    {"s_setreg_*", 0, SETS_STATE},
    {"s_getreg_*", 0, GETS_STATE},
    {"s_branch", JUMP, 0},
    {"s_cbranch_[cesvi]* s_subvector_loop_*", BRANCH, 0},
    {"s_cbranch_vcc*", VCC_BRANCH, TAKES_VCC},
    {"s_cbranch_exec*", 0, TESTS_EXEC},
    {"s_swappc_* s_call_*", CALL, 0},
    {"s_setpc_*", SET_PC, 0},
    {"s_endpgm* s_code_end v_illegal", END, 0},
    {"s_rfe_*", END | RFE, 0},
    {"s_trap", 0, IS_TRAP},
    {"s_nop", S_NOP, 0},
    {"s_barrier s_barrier_signal*", BARRIER, 0},
    {"s_sendmsg* s_get_barrier_state", MESSAGE, 0},
    {"s_sendmsg s_sendmsghalt s_ttracedata", M0_MESSAGE, 0},
    {"s_denorm_mode", DENORM_MODE, 0},
};

static bool has_name(const char *patterns, const char *name) {
    while (*patterns) {
        char pattern[32] = "";
        size_t length = strcspn(patterns, " ");
        if ((*patterns == '*' || *patterns == *name) &&
            fnmatch(strncat(pattern, patterns, length), name, 0) == 0)
            return true;
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

/* The tables of opcodes in chapter 7 of each CDNA manual give the cycles. */
static void time_product(const Classifier *classifier, Operation *operation) {
    const char *name = operation->name;
    if (has_name("v_mfma_f64_*", name)) {
        operation->classes ^= XDL | DGEMM;
        operation->passes = strstr(name, "_4x4x") ? PASSES_4 : PASSES_8;
        return;
    }
    bool is_single = has_name("*_f32", name);
    bool is_fast = classifier->has_fast_products && !is_single && !has_name("*_[0-9]b_*", name);
    if (is_single && classifier->has_fast_products)
        operation->classes ^= XDL | SGEMM;
    if (!strstr(name, "_4x4x"))
        operation->passes = (strstr(name, "_16x16x") ? PASSES_8 : PASSES_16) - is_fast;
}

static const Operation *operation_of(const Checker *checker, uint32_t id) {
    Operation *operation = &checker->classifier->operations[id];
    if (operation->name)
        return operation;
    const char *name = operation->name = checker->host->operation_name(checker->host, id);
    for (const Naming *unit = units; !operation->classes; unit++)
        if (has_name(unit->patterns, name))
            operation->classes = unit->classes;
    for (const Naming *detail = details; detail < details + COUNT_OF(details); detail++) {
        if (has_name(detail->patterns, name)) {
            operation->classes |= detail->classes;
            operation->shape |= detail->shape;
        }
    }
    if (operation->classes & XDL)
        time_product(checker->classifier, operation);
    operation->wait = find_wait(name);
    return operation;
}

static void read_operands(const Classifier *classifier, const CgenInstruction *decoded,
                          Instruction *instruction, int32_t *attributes) {
    for (uint32_t index = decoded->operand_count; index--;) {
        const CgenOperand *operand = &decoded->operands[index];
        if (operand->kind == CGEN_OPERAND_IMMEDIATE)
            instruction->number = (int32_t)operand->value;
        if (operand->kind == CGEN_OPERAND_ATTRIBUTE)
            for (uint32_t known = 0; known < ATTRIBUTE_COUNT; known++)
                if (classifier->attribute_ids[known] == (int32_t)operand->id)
                    attributes[known] = (int32_t)operand->value;
    }
}

static bool shifts_result(const Operation *operation, const int32_t *attributes) {
    if (attributes[DST_SEL] != ABSENT)
        return attributes[DST_SEL] != WHOLE_REGISTER;
    return attributes[OP_SEL] != ABSENT && attributes[OP_SEL_HI] == ABSENT &&
           (attributes[OP_SEL] & (operation->shape & PICKS_BYTE ? BYTE_SEL : RESULT_SEL));
}

/* By AMDGPUUsage's memory model. The bits of the system's scope are those of an atomic access too,
 * except in private memory, which has none. */
static bool is_volatile(const Classifier *classifier, const Operation *operation,
                        const int32_t *attributes) {
    enum { SYSTEM_SCOPE = 3 };
    if (classifier->marks_volatile && attributes[DLC] > 0)
        return (operation->classes & GLOBAL) && !attributes[SLC];
    return (operation->shape & IS_PRIVATE) &&
           (attributes[SCOPE] == SYSTEM_SCOPE || (attributes[GLC] > 0 && attributes[SCC] > 0));
}

static void apply_attributes(Instruction *instruction, const Operation *operation,
                             const int32_t *attributes) {
    enum { FIRST_NARROW_FORMAT = 2 };
    if (attributes[DPP_CTRL] != ABSENT)
        instruction->classes |= DPP;
    if (shifts_result(operation, attributes))
        instruction->classes |= SHIFTS_RESULT;
    if (attributes[USES_GDS] > 0)
        instruction->classes ^= LDS | GDS | M0_MESSAGE;
    if (operation->shape & ANY_FORMAT)
        instruction->passes +=
            attributes[CBSZ] < FIRST_NARROW_FORMAT || attributes[BLGP] < FIRST_NARROW_FORMAT;
    if (attributes[WAIT_EXP] != ABSENT)
        instruction->limits[EXPORTS] = (uint8_t)attributes[WAIT_EXP];
    if (!attributes[WAIT_VM_VSRC])
        instruction->classes |= VM_VSRC;
    if (instruction->classes & (BUFFER | PARAMETER))
        instruction->number = attributes[instruction->classes & BUFFER ? OFFSET : WAIT_VA_VDST];
}

static void apply_number(Checker *checker, Instruction *instruction, const Operation *operation) {
    if (instruction->classes & S_NOP)
        instruction->wait_states += instruction->number & 0xf;
    if (instruction->classes & (JUMP | BRANCH))
        instruction->number =
            (int32_t)instruction->offset + instruction->size + 4 * instruction->number;
    if ((operation->shape & IS_TRAP) && instruction->number == ABORT_TRAP)
        instruction->classes |= END;
    if (operation->wait)
        decode_wait(checker, instruction, operation->wait);
}

static void add_part(Checker *checker, Instruction *instruction, const CgenInstruction *decoded) {
    const Operation *operation = operation_of(checker, decoded->operation);
    int32_t attributes[ATTRIBUTE_COUNT];
    memset(attributes, ABSENT, sizeof attributes);
    instruction->operation = decoded->operation;
    instruction->classes |= operation->classes;
    instruction->passes = operation->passes;
    read_operands(checker->classifier, decoded, instruction, attributes);
    apply_attributes(instruction, operation, attributes);
    if (is_volatile(checker->classifier, operation, attributes))
        instruction->classes |= VOLATILE;
    add_accesses(checker, instruction, operation, decoded);
    apply_number(checker, instruction, operation);
    if ((instruction->classes & (VMEM | SMEM | DS)) && (instruction->uses & WRITES))
        instruction->classes |= LOAD;
}

void classify(Checker *checker, uint32_t offset, Instruction *instruction) {
    const Function *function = &checker->function;
    CgenDecoded decoded;
    uint32_t size = checker->host->decode(checker->host, function->bytes + offset,
                                          function->size - offset, &decoded);
    instruction->offset = offset;
    instruction->size = size ? (uint8_t)size : 4;
    instruction->wait_states = 1;
    memset(instruction->limits, NO_LIMIT, sizeof instruction->limits);
    if (!size) {
        instruction->classes = UNKNOWN;
        return;
    }
    add_part(checker, instruction, &decoded.instructions[0]);
    if (decoded.instructions[0].flags & CGEN_INSTRUCTION_PAIRED)
        add_part(checker, instruction, &decoded.instructions[1]);
}

void learn_classes(Checker *checker) {
    if (checker->classifier) /* the size of a wave changes nothing here */
        return;
    Classifier *classifier = checker->classifier = allocate(checker, sizeof *classifier);
    classifier->operations = allocate(checker, OPERATION_IDS * sizeof(Operation));
    classifier->marks_volatile = has(checker, "dlc-marks-volatile");
    classifier->has_fast_products = has(checker, "forwards-late");
    for (uint32_t index = 0; index < ATTRIBUTE_COUNT; index++)
        classifier->attribute_ids[index] =
            checker->host->find(checker->host, CGEN_NAME_ATTRIBUTE, attribute_names[index]);
}
