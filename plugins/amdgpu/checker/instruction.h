/* An instruction as the rules see it: a set of classes, and the registers that it touches. */
#ifndef AMDGPU_CHECKER_INSTRUCTION_H
#define AMDGPU_CHECKER_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t Classes;

#define CLASS(bit) ((Classes)1 << (bit))
#define ANYTHING (~(Classes)0)

/* Each instruction has one unit. */
#define SALU CLASS(0)
#define CONTROL CLASS(1) /* the SOPP format, and all waits */
#define VALU CLASS(2)
#define SMEM CLASS(3)
#define BUFFER CLASS(4)
#define IMAGE CLASS(5)
#define GLOBAL CLASS(6) /* and scratch */
#define FLAT CLASS(7)   /* may lead to memory or to LDS */
#define LDS CLASS(8)
#define GDS CLASS(9)
#define PARAMETER CLASS(10) /* a load of a pixel's parameter */
#define EXPORT CLASS(11)
#define TEXTURE (BUFFER | IMAGE | GLOBAL)
#define VMEM (TEXTURE | FLAT)
#define DS (LDS | GDS)

/* Memory. */
#define LOAD CLASS(12) /* data comes back */
#define STORE CLASS(13)
#define SAMPLE CLASS(14)
#define RAY CLASS(15)
#define FLOAT_ATOMIC CLASS(16)
#define WRITEBACK CLASS(17)
#define INVALIDATE CLASS(18)
#define VOLATILE CLASS(19) /* has cache bits that no other access has */

/* The VALU. */
#define TRANS CLASS(20)
#define DOT CLASS(21)
#define DPP CLASS(22)
#define READ_LANE CLASS(23)
#define WRITE_LANE CLASS(24)
#define PERMLANE CLASS(25)
#define DIV_FMAS CLASS(26)
#define FMA_F64 CLASS(27)
#define SHIFTS_RESULT CLASS(28) /* to other bits of the register than its lowest */
#define V_NOP CLASS(29)
#define XDL CLASS(30) /* MFMA on narrow types; before CDNA 3, on all but f64 */
#define SGEMM CLASS(31)
#define DGEMM CLASS(32)
#define MFMA (XDL | SGEMM | DGEMM)
#define WMMA CLASS(33)
#define ACC_READ CLASS(34)
#define ACC_WRITE CLASS(35)

/* Control. */
#define JUMP CLASS(36)
#define BRANCH CLASS(37) /* jumps or goes on */
#define VCC_BRANCH CLASS(38)
#define CALL CLASS(39)
#define SET_PC CLASS(40) /* leaves the function */
#define END CLASS(41)
#define UNKNOWN CLASS(42) /* bytes that are no instruction */
#define S_NOP CLASS(43)
#define BARRIER CLASS(44)
#define MESSAGE CLASS(45)
#define DENORM_MODE CLASS(46)
#define RFE CLASS(47)
#define M0_MESSAGE CLASS(48) /* M0 is part of what it sends */
#define M0_ADDRESS CLASS(49) /* M0 is part of an address or a register's number */

/* Waits. All but the first are fields of s_wait_alu that are zero. */
#define COUNTER_WAIT CLASS(50)
#define VA_VDST CLASS(51)
#define VA_SDST CLASS(52)
#define VA_VCC CLASS(53)
#define SA_SDST CLASS(54)
#define VM_VSRC CLASS(55)

typedef enum Use {
    READS = 1 << 0, /* an operand, or VCC */
    WRITES = 1 << 1,
    IMPLIES = 1 << 2, /* reads EXEC or M0 without naming it */
    /* These go with READS. */
    READS_SOURCE = 1 << 3, /* not just what the result keeps of its register */
    READS_MASK = 1 << 4,
    READS_LANE_NUMBER = 1 << 5,
    READS_WIDE_DATA = 1 << 6, /* a store's, which is fetched after the store has been issued */
    READS_FACTOR = 1 << 7,    /* of a matrix or dot product: all but what it adds to */
    READS_SUM = 1 << 8,
} Use;

typedef enum Bank {
    SGPR = 1 << 0, /* with the trap handler's and the flat scratch's */
    VCC = 1 << 1,
    EXEC = 1 << 2,
    M0 = 1 << 3,
    VGPR = 1 << 4,
    AGPR = 1 << 5,
    ZERO_FLAG = 1 << 6, /* VCCZ or EXECZ as data */
    STATE = 1 << 7,     /* what s_setreg sets */
    SCALAR = SGPR | VCC | EXEC | M0,
    VECTOR = VGPR | AGPR,
} Bank;

/* Registers have the decoder's numbers, and those of s_setreg follow. */
enum {
    FIRST_VCC = 106,
    FIRST_M0 = 124,
    FIRST_EXEC = 126,
    FIRST_VGPR = 256,
    FIRST_AGPR = 512,
    FIRST_STATE = 768,
};

/* Counts halves of registers, as a load may fill just one. */
typedef struct Range {
    uint16_t start, end;
} Range;

static inline Range registers(uint32_t first, uint32_t count) {
    return (Range){(uint16_t)(2 * first), (uint16_t)(2 * (first + count))};
}

static inline bool overlap(Range a, Range b) {
    return a.start < b.end && b.start < a.end;
}

static inline bool same_range(Range a, Range b) {
    return a.start == b.start && a.end == b.end;
}

/* Widens a range to whole groups of so many registers. */
static inline Range aligned_to(Range range, uint32_t count) {
    uint32_t halves = 2 * count;
    return (Range){range.start / halves * halves, (range.end + halves - 1) / halves * halves};
}

static inline Range common_part(Range a, Range b) {
    return (Range){a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
}

typedef struct Access {
    Range range;
    uint16_t uses; /* Use */
    uint16_t bank; /* Bank */
} Access;

/* By the names of gfx12. Earlier processors count several of these as one. */
typedef enum Counter { LOADS, STORES, SAMPLES, RAYS, SHARES, SCALARS, EXPORTS, COUNTERS } Counter;

enum { NO_LIMIT = 0xff, MOST_ACCESSES = 20 };

/* How long a matrix product runs, in passes of four cycles. All else counts as the shortest. */
typedef enum Passes { PASSES_2, PASSES_4, PASSES_8, PASSES_16, PASS_COUNTS } Passes;

typedef struct Instruction {
    Classes classes;
    uint32_t offset; /* in its function */
    /* The one number that the rules need: a jump's target as an offset in the function, a buffer's
     * offset, the wait of a parameter load, or else the first immediate operand. */
    int32_t number;
    uint16_t operation;
    uint8_t size, wait_states, passes, access_count;
    uint8_t limits[COUNTERS]; /* it waits until no more than so many are outstanding */
    uint16_t uses, banks;     /* of all its accesses */
    Access accesses[MOST_ACCESSES];
} Instruction;

#define FOR_EACH_ACCESS(access, instruction)             \
    for (const Access *access = (instruction)->accesses; \
         access < (instruction)->accesses + (instruction)->access_count; access++)

/* What a rule asks of an instruction. One that asks for no class matches nothing. */
typedef struct Match {
    Classes any;
    uint16_t uses, banks; /* if given, it has an access with one of each */
    Classes none;
    bool (*test)(const Instruction *);
} Match;

static inline bool access_matches(const Match *match, const Access *access) {
    return (access->uses & match->uses) && (access->bank & match->banks);
}

static inline bool matches(const Match *match, const Instruction *instruction) {
    if (!(instruction->classes & match->any) || (instruction->classes & match->none))
        return false;
    bool has_access = !match->uses;
    if ((instruction->uses & match->uses) && (instruction->banks & match->banks))
        FOR_EACH_ACCESS(access, instruction)
            has_access |= access_matches(match, access);
    return has_access && (!match->test || match->test(instruction));
}

#endif
