/* What the files of this folder share. The ABI's source is LLVM's AMDGPUUsage. */
#ifndef AMDGPU_PROGRAM_STATE_H
#define AMDGPU_PROGRAM_STATE_H

#include "../emit.h"
#include "../lowering/build.h"
#include "program.h"

#include <cgen/program.h>
#include <cgen/selection.h>

/* Registers with a role in calls. */
enum {
    REGISTER_RETURN_ADDRESS = REGISTER_S0 + 30,
    REGISTER_STACK = REGISTER_S0 + 32,
    REGISTER_FRAME = REGISTER_S0 + 33,
    /* Neither carries arguments nor is kept by calls, so it is free in prologues and epilogues. */
    REGISTER_FRAME_TEMPORARY = REGISTER_S0 + 40,
    /* A pair that is never allocated, for far branches and far frame offsets. Every chip has it. */
    REGISTER_SPARE = REGISTER_S0 + 88,
    REGISTER_WORKITEM_IDS = REGISTER_V0 + 31,
};

enum { OLDEST_VERSION = 4, NEWEST_VERSION = 6 };
enum { WORD_BYTES = 4, STACK_ALIGNMENT = 16, VGPR_COUNT = 256, DIMENSIONS = 3 };

typedef enum RelocationType {
    RELOCATION_ABS32_LO = 1,
    RELOCATION_ABS32_HI = 2,
    RELOCATION_ABS64 = 3,
    RELOCATION_REL32 = 4,
    RELOCATION_REL64 = 5,
    RELOCATION_ABS32 = 6,
    RELOCATION_GOTPCREL = 7,
    RELOCATION_GOTPCREL32_LO = 8,
    RELOCATION_GOTPCREL32_HI = 9,
    RELOCATION_REL32_LO = 10,
    RELOCATION_REL32_HI = 11,
    RELOCATION_RELATIVE64 = 13,
} RelocationType;

/* What a function may be given beside its parameters. A kernel's scalars arrive in this order. */
typedef enum Input {
    INPUT_DISPATCH_POINTER,
    INPUT_QUEUE_POINTER,
    INPUT_ARGUMENT_POINTER,
    INPUT_DISPATCH_ID,
    INPUT_FLAT_SCRATCH, /* for a function: that flat addresses reach its private memory */
    INPUT_GROUP_X,
    INPUT_GROUP_Y,
    INPUT_GROUP_Z,
    INPUT_ITEM_X,
    INPUT_ITEM_Y,
    INPUT_ITEM_Z,
    INPUT_HIDDEN_POINTER, /* to the hidden arguments; a kernel works it out */
    INPUT_COUNT,
} Input;

typedef uint32_t Inputs;
#define INPUT_BIT(input) ((Inputs)1 << (input))
#define ITEM_INPUTS (INPUT_BIT(INPUT_ITEM_X) | INPUT_BIT(INPUT_ITEM_Y) | INPUT_BIT(INPUT_ITEM_Z))

/* What a function needs, together with all that it calls. */
typedef struct Usage {
    Inputs inputs;                /* not counting those of unknown callees */
    uint32_t sgprs, vgprs, agprs; /* one more than the highest number */
    uint32_t stack_bytes;
    bool uses_vcc, names_flat_scratch;
    bool has_dynamic_stack;
    bool is_incomplete; /* by recursion or a pointer, it may reach any function of the module */
    bool calls_unknown; /* through a pointer, or outside the module */
    bool calls_outside;
} Usage;

/* What all contexts know of a symbol. */
typedef struct SymbolState {
    Usage usage;
    bool is_compiled;
    bool is_called_early; /* by a function that was compiled before it */
    bool saves_nothing;
    const CgenRegisterSet *clobbers; /* what a call destroys, if that is known exactly */
    bool is_shared_lds;              /* an LDS variable that functions other than kernels name */
    uint32_t address;                /* of such a variable, or of one in GDS */
    uint32_t lds_top;                /* a kernel's: the end of the shared variables that it has */
} SymbolState;

/* What each context works out for itself. */
typedef struct SymbolNotes {
    Usage prediction; /* has an upper bound of the inputs */
    bool is_predicted;
    uint32_t visit; /* the latest walk that came by */
} SymbolNotes;

typedef struct ArgumentLayout {
    uint32_t *offsets;        /* by parameter */
    uint32_t bytes;           /* of the explicit arguments */
    uint32_t alignment;       /* the largest among them */
    uint32_t hidden_offset;   /* where the hidden arguments start */
    uint32_t preloaded_words; /* those at the start that arrive in registers */
} ArgumentLayout;

/* What outlives a kernel's compilation, for its descriptor and its metadata. */
typedef struct Kernel {
    struct Kernel *next;
    CgenSymbol symbol;
    ArgumentLayout arguments;
    Inputs inputs; /* the enabled ones */
    uint32_t user_sgprs;
    uint32_t lds_bytes;
    struct OwnVariable *own_variables; /* in LDS, and only while it is compiled */
    uint32_t own_variable_count;
    bool has_dynamic_lds;
    bool has_scratch;
    uint32_t scalar_spills, vector_spills;
    uint64_t code_bytes;
    struct Entry *metadata; /* once the descriptor has been written */
} Kernel;

/* The function that is being compiled. */
typedef struct Current {
    CgenSymbol symbol;
    Kernel *kernel;  /* NULL if it is none */
    Usage usage;     /* grows as it is compiled */
    Inputs possible; /* an upper bound of `wanted`, known from the start */
    Inputs wanted;
    CgenOperand inputs[INPUT_COUNT]; /* the units in which the wanted ones arrive */
    CgenOperand return_address;
    struct Place *places;    /* of the parameters */
    CgenOperand *parameters; /* the units of those in registers, or of preloaded words */
    uint32_t parameter_count;
    /* Where these are at a kernel's entry. */
    uint32_t registers[INPUT_COUNT], preload_register, wave_offset_register;

    /* All its callers are compiled later and see what it writes, so it need keep no register. */
    bool saves_nothing;
    bool has_calls;
    bool is_returned_to; /* by a call other than this one: */
    CgenValue tail_call;
    CgenSymbol tail_callee;
    bool allocates_dynamically;
    bool moves_stack;        /* reads or sets the stack pointer, as dynamic allocation does */
    uint32_t incoming_bytes; /* of the parameters on the stack, which the frame starts with */
    uint32_t local_bytes;    /* of the rest of the frame */
    CgenRegisterSet whole_wave;
    struct Saves *saves; /* what the prologue has saved */
} Current;

/* The limits of a function's work-groups. */
typedef struct Shape {
    CgenSymbol symbol;
    uint32_t largest;
    uint32_t sizes[DIMENSIONS];
} Shape;

/* What the contexts of a module share. While functions are compiled, only `end_function` changes
 * it. */
typedef struct Shared {
    Usage largest; /* over all functions other than kernels */
    Kernel *kernels, *last_kernel;
    SymbolState symbols[];
} Shared;

typedef struct ProgramState {
    uint32_t version; /* of the code object */
    const char *target;
    Shared *shared;
    SymbolNotes *notes;
    CgenSymbol *reached; /* the result of the latest walk */
    uint32_t visit;
    CgenSymbol *pointed_to;         /* the functions whose address is taken, ended by 0 */
    uint32_t shared_dynamic_lds;    /* where dynamic LDS starts for the functions that name it */
    struct OpenKernel *open_kernel; /* in the assembler, within `.amdhsa_kernel` */
    Shape shape;
} ProgramState;

ProgramState *program_state(CgenContext *context);
Current *current_function(CgenContext *context);

static inline SymbolState *state_of(CgenContext *context, CgenSymbol symbol) {
    return &program_state(context)->shared->symbols[symbol];
}

static inline const CgenSymbolSummary *summary_of(CgenContext *context, CgenSymbol symbol) {
    return context->object->summary(context, symbol);
}

static inline void *allocate_in_module(CgenContext *context, size_t bytes) {
    return context->host->allocate(context, CGEN_LIFETIME_MODULE, bytes);
}

static inline void *allocate_in_function(CgenContext *context, size_t bytes) {
    return context->host->allocate(context, CGEN_LIFETIME_FUNCTION, bytes);
}

static inline uint64_t align_up(uint64_t number, uint64_t step) {
    return (number + step - 1) / step * step;
}

static inline uint32_t larger_of(uint32_t left, uint32_t right) {
    return left > right ? left : right;
}

/* Whether the stack pointer must lie above the frame. */
static inline bool has_stack_above(const Current *current) {
    return current->has_calls || current->moves_stack;
}

/* module.c */

uint32_t wanted_version(CgenContext *context);
void set_version(CgenContext *context, CgenLocation location, int64_t version);
/* Sets the state's `target` and the object's header, for the version that has been set. */
void identify_target(CgenContext *context);

/* state.c */

/* Reads up to `most` numbers, set apart by anything else, from text that may be NULL. Returns how
 * many there were. */
uint32_t read_numbers(const char *text, uint32_t *numbers, uint32_t most);
uint32_t largest_workgroup_of(CgenContext *context, CgenSymbol symbol);
/* Lists in the state's `reached` the root and all that it may call or name, and counts them. */
uint32_t walk_from(CgenContext *context, CgenSymbol root);

/* usage.c */

void merge_usage(Usage *usage, const Usage *callee);
/* What is known of a function by now; of any function, for symbol 0. */
const Usage *usage_of(CgenContext *context, CgenSymbol callee);
/* The inputs that a call from the current function passes. */
Inputs inputs_for(CgenContext *context, CgenSymbol callee);
Inputs possible_inputs(CgenContext *context, CgenSymbol function);
/* One more than the highest of `count` registers that is in the set, counted from `first`. */
uint32_t extent(const CgenRegisterSet *set, uint32_t first, uint32_t count);
void record_usage(CgenContext *context, const CgenRegisterUse *use);

/* inputs.c */

/* The input that an operator reads, or INPUT_COUNT. */
/* What replaces the id of a workgroup, or 0 if it arrives as it is. */
CgenValue lower_group_id(CgenContext *context, const CgenNode *node, uint32_t dimension);
Input input_of_operator(CgenContext *context, uint32_t operation);
/* The inputs that a function's attributes say it does without. */
Inputs excluded_inputs(CgenContext *context, CgenSymbol function);
/* The scalar registers in which a call passes an input; of kind NONE if there are none. */
CgenOperand input_register(Input input);
/* During selection: units that hold an input. */
CgenOperand input_value(CgenContext *context, Input input);
CgenOperand packed_workitem_ids(CgenContext *context, Inputs wanted);
void select_input(CgenContext *context, CgenOperand result, Input input);
CgenOperand preloaded_word(CgenContext *context, uint32_t index);

/* arguments.c */

enum { HIDDEN_PRIVATE_BASE = 192, HIDDEN_SHARED_BASE = 196, HIDDEN_QUEUE_POINTER = 200 };

ArgumentLayout lay_out_arguments(CgenContext *context, CgenSymbol kernel);
uint32_t argument_bytes(CgenContext *context, const CgenParameter *parameter);
uint32_t hidden_bytes(CgenContext *context, const Kernel *kernel);
uint32_t argument_segment_bytes(CgenContext *context, const Kernel *kernel);
void emit_preload_fallback(CgenContext *context);
CgenValue lower_kernel_parameter(CgenContext *context, uint32_t index);
CgenValue argument_address(CgenContext *context, uint32_t offset);

/* lds.c */

bool is_lds_space(uint32_t space);
void lay_out_shared_lds(CgenContext *context);
void lay_out_kernel_lds(CgenContext *context, Kernel *kernel);
/* Of a variable in LDS or GDS, for the current function. */
uint32_t lds_address(CgenContext *context, CgenSymbol variable);

/* select.c */

void emit_copy(CgenContext *context, CgenOperand result, CgenOperand *sources, size_t count);
/* The address of a symbol, or of its slot in the global offset table, into a pair of units. */
void emit_symbol_address(CgenContext *context, CgenOperand result, CgenSymbol symbol, bool of_slot);
CgenOperand load_scalar_pair(CgenContext *context, CgenOperand address, uint32_t offset);
/* An operand in scalar registers; of a per-lane one, the first active lane's value. */
CgenOperand first_lane(CgenContext *context, CgenOperand operand);

/* convention.c */

/* Where a word of a call's arguments lies: in a register, else at an offset on the stack. */
typedef struct Place {
    bool is_register;
    uint32_t number, offset;
} Place;

bool callee_saves(CgenContext *context, uint32_t number);
/* Sets the current function's `places` and what follows from them, unless that is done. */
void place_parameters(CgenContext *context);
/* Also gives the bytes that the arguments take on the stack. */
Place *place_arguments(CgenContext *context, const CgenSignature *signature, CgenSymbol callee,
                       uint32_t *stack_bytes);
/* Whether a call destroys a register; `known` is its callee's `clobbers`. */
bool is_clobbered(CgenContext *context, const CgenRegisterSet *known, uint32_t number);

/* calls.c */

void select_parameter(CgenContext *context, CgenValue value);
void select_call(CgenContext *context, CgenValue value);
/* The units in which it arrives. */
CgenOperand return_address_of(CgenContext *context);
void select_return(CgenContext *context, CgenValue value);
void emit_end(CgenContext *context);

/* scratch.c */

/* A place in private memory: the sum of a stack register, a lane's address, and bytes. Either
 * operand may be of kind NONE, and one must be. */
typedef struct ScratchAddress {
    CgenOperand base, lane;
    uint32_t offset;
} ScratchAddress;

/* How many bytes a stack register counts for each byte of a lane. */
uint32_t stack_scale(CgenContext *context);
/* It is an error if a lane cannot have that much. */
void check_stack_bytes(CgenContext *context, CgenSymbol function, uint64_t bytes);
/* The start of the frame, where the parameters on the stack lie. */
ScratchAddress frame_start(CgenContext *context);
ScratchAddress locals_start(CgenContext *context);
/* Move whole registers, assigned or not; or the lowest byte of one. */
void scratch_move(CgenContext *context, bool is_store, CgenOperand data, ScratchAddress address);
void scratch_move_byte(CgenContext *context, bool is_store, CgenOperand data,
                       ScratchAddress address);
/* The private address of a place without a lane's part, into a scalar unit. */
void emit_private_address(CgenContext *context, CgenOperand result, ScratchAddress address);

/* frame.c */

uint32_t frame_bytes(CgenContext *context);
void emit_prologue(CgenContext *context, const CgenRegisterUse *use);
void emit_epilogue(CgenContext *context, const CgenInstruction *last);

/* branches.c */

bool relax_branch(CgenContext *context, const CgenInstruction *branch, int64_t distance,
                  uint32_t after);

bool pads_branch(CgenContext *context, int64_t words);

/* directives.c */

void begin_assembly(CgenContext *context);
void end_assembly(CgenContext *context);
bool assemble_directive(CgenContext *context, const CgenDirectiveReader *reader, const char *name);
bool evaluate_builtin(CgenContext *context, const CgenBuiltin *builtin, int64_t *value);

/* kernel.c and metadata.c */

/* The most VGPRs that leave room for a whole work-group on one compute unit. */
uint32_t vgpr_ceiling(CgenContext *context, CgenSymbol function);
/* Writes the descriptor and makes the metadata. */
void finish_kernel(CgenContext *context, Kernel *kernel);
struct Descriptor;
struct Entry *describe_kernel(CgenContext *context, const Kernel *kernel,
                              const struct Descriptor *descriptor, uint32_t agprs);
void write_metadata(CgenContext *context);

#endif
