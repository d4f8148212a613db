/* A decoded instruction, and the tables that say what operations do.
 *
 * An instruction is decoded when it is first reached. All that follows from its bytes is worked
 * out then, by its operation's `prepare`, and kept for the rest of the run. */
#ifndef AMDGPU_SIMULATOR_INSTRUCTION_H
#define AMDGPU_SIMULATOR_INSTRUCTION_H

#include "../../registers.h"
#include "../run.h"

// clang-format off
#define ATTRIBUTES(X) \
    X(OFFSET, offset) X(OFFSET0, offset0) X(OFFSET1, offset1) X(GDS, gds) \
    X(OFFEN, offen) X(IDXEN, idxen) X(ADDR64, addr64) X(FORMAT, format) \
    X(SCALE_OFFSET, scale_offset) \
    X(CLAMP, clamp) X(OMOD, omod) X(BYTE_SEL, byte_sel) X(BITOP3, bitop3) \
    X(OP_SEL, op_sel) X(OP_SEL_HI, op_sel_hi) X(NEG_LO, neg_lo) X(NEG_HI, neg_hi) \
    X(DPP_CTRL, dpp_ctrl) X(DPP8, dpp8) X(ROW_MASK, row_mask) X(BANK_MASK, bank_mask) \
    X(BOUND_CTRL, bound_ctrl) X(FI, fi) \
    X(DST_SEL, dst_sel) X(DST_UNUSED, dst_unused) X(SRC0_SEL, src0_sel) X(SRC1_SEL, src1_sel) \
    X(CBSZ, cbsz) X(ABID, abid) X(BLGP, blgp) X(INDEX_KEY, index_key) \
    X(DMASK, dmask) X(UNORM, unorm) X(A16, a16) X(D16, d16) \
    X(ADDR1, addr1) X(ADDR2, addr2) X(ADDR3, addr3) X(ADDR4, addr4) X(ADDR5, addr5) \
    X(ADDR6, addr6) X(ADDR7, addr7) X(ADDR8, addr8) X(ADDR9, addr9) X(ADDR10, addr10)
// clang-format on

#define ATTRIBUTE_ENUMERATOR(NAME, name) ATTRIBUTE_##NAME,
typedef enum Attribute { ATTRIBUTES(ATTRIBUTE_ENUMERATOR) ATTRIBUTE_COUNT } Attribute;

enum { MOST_OPERANDS = 8 };

/* Registers in units of half a register, since 16-bit loads are waited for by halves. */
typedef struct Halves {
    uint16_t first, end;
} Halves;

typedef struct Wave Wave;
typedef struct Instruction Instruction;

struct Instruction {
    void (*execute)(Wave *, const Instruction *);
    const struct Operation *operation;
    const char *name;
    const void *plan; /* what `prepare` worked out */
    uint32_t size;    /* in bytes */
    Statistic statistic;
    uint32_t operand_count; /* the positional ones */
    CgenOperand operands[MOST_OPERANDS];
    Halves awaited[MOST_OPERANDS]; /* by operand: what no load may still be writing */
    uint64_t present;              /* a bit for each attribute that the form has */
    int32_t attributes[ATTRIBUTE_COUNT];
    const struct Cost *cost;         /* NULL unless cycles are estimated */
    const struct Addition *addition; /* NULL unless a plugin gives the semantics */
    const Instruction *partner;      /* the second of a pair */
};

typedef struct Operation {
    const char *names; /* patterns between spaces, in which {a,b} stands for a or b */
    void (*prepare)(Run *, Instruction *);
    void (*execute)(Wave *, const Instruction *); /* unless `prepare` sets it */
    uint32_t variant;                             /* tells operations that share the two apart */
    const void *detail;                           /* likewise */
} Operation;

/* Each ends with an entry without names. */
extern const Operation control_operations[], wait_operations[], lane_operations[],
    integer_operations[], float_operations[], compare_operations[], conversion_operations[],
    matrix_operations[], scalar_memory_operations[], lds_operations[], flat_operations[],
    buffer_operations[], image_operations[], scaled_operations[], wave_sync_operations[];

bool name_matches(const char *pattern, const char *name);
const Operation *find_operation(const char *name);
bool has_semantics(const char *operation);

void create_decoder(Run *);
/* Fails unless the address holds an instruction that the kernel may execute. */
const Instruction *instruction_at(Run *, uint64_t address);
/* The instruction in assembly syntax, or NULL if there is none. Valid until the next call. */
const char *instruction_text(const Run *, uint64_t address);
/* Fails unless the descriptor gives the kernel these registers. */
void check_allocation(Run *, uint32_t first, uint32_t count);

static inline bool has_attribute(const Instruction *instruction, Attribute attribute) {
    return instruction->present >> attribute & 1;
}

static inline bool is_register(const CgenOperand *operand) {
    return operand->kind == CGEN_OPERAND_REGISTER;
}

static inline bool is_vector_register(const CgenOperand *operand) {
    return is_register(operand) && operand->id >= REGISTER_V0;
}

static inline Halves halves_of(uint32_t first, uint32_t count) {
    return (Halves){(uint16_t)(2 * first), (uint16_t)(2 * (first + count))};
}

static inline Halves one_half(uint32_t number, bool is_high) {
    return (Halves){(uint16_t)(2 * number + is_high), (uint16_t)(2 * number + is_high + 1)};
}

#endif
