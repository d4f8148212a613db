/* Running compiled kernels on the host's CPU.
 *
 * A simulator is a plugin of its own, so that compiling never loads it. It offers the ability
 * CGEN_ABILITY_SIMULATOR and knows what operations do, by name. It knows no encoding: it decodes
 * through the host. Any plugin can teach it further operations with CGEN_ABILITY_SEMANTICS.
 *
 * A run stays on the caller's thread, and runs share nothing mutable. */
#ifndef CGEN_ABI_SIMULATOR_H
#define CGEN_ABI_SIMULATOR_H

#include <cgen/instruction.h>

#define CGEN_ABILITY_SIMULATOR "simulator" /* a CgenSimulator */
#define CGEN_ABILITY_SEMANTICS "semantics" /* a CgenSemanticsTable */

/* Which of an argument's members count, and what they mean. */
typedef enum CgenArgumentKind {
    CGEN_ARGUMENT_VALUE = 0,  /* `size` bytes at `data`, passed by value */
    CGEN_ARGUMENT_BUFFER = 1, /* a pointer to the `size` bytes at `data`, which the run changes */
    CGEN_ARGUMENT_LOCAL = 2,  /* a pointer to `size` bytes that each workgroup shares */
    CGEN_ARGUMENT_NULL = 3,
    CGEN_ARGUMENT_IMAGE = 4,   /* as a buffer, holding packed pixels of `format` in `extent` */
    CGEN_ARGUMENT_SAMPLER = 5, /* the sampler that `format` names */
} CgenArgumentKind;

/* What one parameter of a kernel is given. */
typedef struct CgenArgument {
    uint32_t kind;      /* CgenArgumentKind */
    uint32_t extent[3]; /* 0 in the dimensions that the image lacks */
    void *data;
    uint64_t size;
    const char *format;
} CgenArgument;

/* Whose accesses to the same bytes, with no barrier between them, count as a race. */
typedef enum CgenRaces {
    CGEN_RACES_IGNORED = 0,
    CGEN_RACES_OF_WAVES = 1,
    CGEN_RACES_OF_WORK_ITEMS = 2,
} CgenRaces;

/* One launch of a kernel. All that it points to is the caller's, and is used only during the run.
 */
typedef struct CgenLaunch {
    uint32_t size;
    uint32_t dimensions;
    const void *code_object;
    uint64_t code_object_size;
    const char *kernel;
    uint32_t global_size[3]; /* in work-items; 1 in unused dimensions */
    uint32_t local_size[3];
    uint64_t global_offset[3];
    uint32_t dynamic_local_bytes;
    uint32_t stack_bytes; /* for each work-item of a kernel whose stack has no static bound */
    uint64_t step_limit;  /* instructions that all waves together may execute */
    const CgenArgument *arguments;
    uint32_t argument_count;
    /* Other than 0 for a synthetic run: the arguments are made up, and any address reads as a
     * function of itself and this seed until it is written. */
    uint32_t synthetic_seed;
    uint32_t synthetic_size; /* unless 0, the value of every made-up integer argument */
    uint32_t races;          /* CgenRaces: in a synthetic run, the bytes of such a race hold junk */
    /* Varies what a program cannot count on: unset values, the order of waves. */
    uint32_t junk_seed;
    /* The rest may be NULL. `report` receives the statistics of a good run, `trace` a line for each
     * instruction executed, and `written` what a synthetic run changed, by rising address. */
    void (*report)(void *user, const char *name, uint64_t value);
    void (*trace)(void *user, const char *line);
    void (*written)(void *user, uint64_t address, const uint8_t *bytes, uint64_t size);
    void *user;
} CgenLaunch;

/* The most that one instruction has, with its attributes. */
enum { CGEN_DECODED_OPERANDS = 32 };

/* What one encoding holds: an instruction, or a pair, with every attribute that its form has.
 * It points into itself. */
typedef struct CgenDecoded {
    CgenInstruction instructions[2];
    CgenOperand operands[2][CGEN_DECODED_OPERANDS];
} CgenDecoded;

/* The host, as a simulator sees it during one run. None of these functions leaves by `fail`. */
typedef struct CgenSimulatorHost CgenSimulatorHost;
struct CgenSimulatorHost {
    uint32_t size;
    /* Chooses the installed processor whose `parameter` is `value`, changed by `features` (as
     * "+a,-b"). Returns its name, or NULL. The functions below need a processor. */
    const char *(*choose)(CgenSimulatorHost *, const char *parameter, int64_t value,
                          const char *features);
    /* As in CgenHost. */
    int32_t (*find)(CgenSimulatorHost *, CgenNameKind, const char *name);
    int64_t (*parameter)(CgenSimulatorHost *, int32_t id);
    /* Returns how many bytes the encoding takes, or 0 if they are no instruction. */
    uint32_t (*decode)(CgenSimulatorHost *, const uint8_t *bytes, uint64_t size, CgenDecoded *);
    const char *(*operation_name)(CgenSimulatorHost *, uint32_t operation);
    /* The instruction in assembly syntax, valid until the next call. */
    const char *(*print)(CgenSimulatorHost *, const CgenInstruction *);
    /* The tables of the plugins that have one, from index 0 on; NULL after the last. */
    const struct CgenSemanticsTable *(*semantics)(CgenSimulatorHost *, uint32_t index);
};

/* The ability of a simulator. All its functions are required. */
typedef struct CgenSimulator {
    uint32_t size;
    /* Whether the code object is of this simulator's family. */
    bool (*accepts)(const void *code_object, uint64_t size);
    /* Returns false, with the cause in `error`, if the launch is wrong or the code faults. */
    bool (*run)(CgenSimulatorHost *, const CgenLaunch *, char *error, size_t error_size);
    /* Whether it has semantics of its own for the operation of this name. */
    bool (*knows)(const char *operation);
} CgenSimulator;

/* One execution of an instruction, as added semantics see it. It is the simulator's, and lasts for
 * the call. Any of its functions may end the run, and then does not return. */
typedef struct CgenExecution CgenExecution;
struct CgenExecution {
    uint32_t size;
    const char *operation;
    const CgenOperand *operands; /* the positional ones */
    uint64_t active_lanes;
    /* 0 if the instruction lacks it. */
    int64_t (*attribute)(const CgenExecution *, const char *name);
    /* A word of an operand. A scalar or a constant is the same in each lane. */
    uint32_t (*read)(const CgenExecution *, uint32_t position, uint32_t lane, uint32_t word);
    void (*write)(const CgenExecution *, uint32_t position, uint32_t lane, uint32_t word,
                  uint32_t bits);
    /* Between bits and the float type that operations call `type`, as the wave's mode says. */
    double (*decode)(const CgenExecution *, const char *type, uint64_t bits);
    uint64_t (*encode)(const CgenExecution *, const char *type, double value);
    /* Memory, by the IR's number for its address space. An access ends at once. */
    void (*load)(const CgenExecution *, uint32_t lane, uint32_t space, uint64_t address,
                 void *bytes, uint32_t size);
    void (*store)(const CgenExecution *, uint32_t lane, uint32_t space, uint64_t address,
                  const void *bytes, uint32_t size);
    /* Goes on so many bytes from the instruction's end. */
    void (*jump)(const CgenExecution *, int64_t bytes);
    void (*fail)(const CgenExecution *, const char *message);
};

/* What some operations do, in one of three ways: `compute`, `like` or `execute`. */
typedef struct CgenSemantics {
    const char *operations; /* a name, in which {a,b} stands for a or b */
    /* Works on each lane alone, or once if the first result is not per lane. operands[i] holds the
     * words of positional operand i. Writes those of the results. */
    uint32_t result_count;
    void (*compute)(uint32_t *const *operands);
    /* They do what this operation of the simulator's does, on the types that their own names have.
     * For arithmetic, `formula` may replace what it makes of its sources' values. */
    const char *like;
    double (*formula)(const CgenExecution *, const double *sources);
    /* Does all of it, for the whole wave. */
    void (*execute)(const CgenExecution *);
} CgenSemantics;

/* The ability of a plugin that teaches simulators further operations. */
typedef struct CgenSemanticsTable {
    uint32_t size;
    uint32_t count;
    const CgenSemantics *entries;
} CgenSemanticsTable;

#endif
