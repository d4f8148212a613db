/* What the files of the RISC-V family share, and shorthand for writing instructions:
 *
 *     EMIT(context, "addi", result, source, number(4)); */
#ifndef RISCV_H
#define RISCV_H

#include <cgen/program.h>
#include <cgen/selection.h>
#include <string.h>

/* x31 is kept for addresses that are too far off for an offset. */
enum { ZERO = 0, RA = 1, SP = 2, FP = 8, A0 = 10, SCRATCH = 31, REGISTER_COUNT = 32 };
enum { REGISTER_BYTES = 8, STACK_ALIGNMENT = 16 };

/* Sets of registers: those that a callee keeps for its caller, and those that it need not. */
#define PRESERVED 0x0ffc0200u /* x9, x18 to x27 */
#define TEMPORARY 0x7003fce0u /* x5 to x7, a0 to a7, x28 to x30 */

/* ELF's numbers for relocations. */
enum { RELOCATE_64 = 2, RELOCATE_JAL = 17, RELOCATE_HIGH = 26, RELOCATE_LOW = 27 };

/* What is known so far of the function that is being compiled. */
typedef struct Frame {
    CgenOperand arrivals[8]; /* the units of the parameters that arrive in a0 to a7 and are used */
    uint32_t arrival_count;
    struct Place *places;   /* of all the parameters, once one is asked for */
    int64_t local_bytes;    /* below fp: stack objects, then spill slots */
    int64_t outgoing_bytes; /* above sp: the arguments of calls */
    int64_t size;           /* this and the next are set by the prologue */
    uint32_t saved;
} Frame;

static inline Frame *frame_of(CgenContext *context) {
    if (!context->function_state)
        context->function_state =
            context->host->allocate(context, CGEN_LIFETIME_FUNCTION, sizeof(Frame));
    return context->function_state;
}

/* calls.c */
void select_parameter(CgenContext *context, CgenValue value);
void select_call(CgenContext *context, CgenValue value);
void select_return(CgenContext *context, CgenValue value);
void enter_function(CgenContext *context);

/* frame.c. The first three take virtual registers too. */
void set_constant(CgenContext *context, CgenOperand to, int64_t value);
void add_constant(CgenContext *context, CgenOperand to, uint32_t base, int64_t value);
void access_stack(CgenContext *context, const char *name, CgenOperand data, uint32_t base,
                  int64_t offset);
void emit_prologue(CgenContext *context, const CgenRegisterUse *use);
void emit_epilogue(CgenContext *context, const CgenInstruction *last);
extern const CgenAllocationHooks allocation_hooks;

/* select.c */
bool relax_branch(CgenContext *context, const CgenInstruction *branch, int64_t distance,
                  uint32_t after);
extern const CgenSelectionHooks selection_hooks;

#define REFUSE(context, value, ...) \
    (context)->host->fail(context, (context)->ir->location(context, value), __VA_ARGS__)

static inline int64_t round_up(int64_t bytes, int64_t alignment) {
    return (bytes + alignment - 1) & -alignment;
}

static inline CgenOperand x(uint32_t number) {
    return (CgenOperand){.kind = CGEN_OPERAND_REGISTER, .size = 1, .id = number};
}

static inline CgenOperand number(int64_t value) {
    return (CgenOperand){.kind = CGEN_OPERAND_IMMEDIATE, .size = 1, .value = value};
}

static inline CgenOperand symbol(const CgenNode *node, uint8_t relocation) {
    return (CgenOperand){
        .kind = CGEN_OPERAND_SYMBOL, .modifiers = relocation, .id = node->detail.symbol};
}

static inline CgenOperand new_unit(CgenContext *context) {
    return (CgenOperand){
        .kind = CGEN_OPERAND_VIRTUAL, .size = 1, .id = context->machine->new_units(context, 0, 1)};
}

static inline CgenOperand source_of(CgenContext *context, CgenValue value) {
    return context->selection->source(context, value, 0, 1);
}

static inline uint16_t operation_named(CgenContext *context, const char *name) {
    return (uint16_t)context->host->find(context, CGEN_NAME_OPERATION, name);
}

static inline void emit(CgenContext *context, uint16_t operation, CgenOperand *operands,
                        size_t count) {
    context->machine->emit(context, &(CgenInstruction){.operation = operation,
                                                       .operands = operands,
                                                       .operand_count = (uint16_t)count});
}

#define OPERANDS(...) \
    (CgenOperand[]){__VA_ARGS__}, sizeof((CgenOperand[]){__VA_ARGS__}) / sizeof(CgenOperand)
#define EMIT(context, name, ...) \
    emit(context, operation_named(context, name), OPERANDS(__VA_ARGS__))

#endif
