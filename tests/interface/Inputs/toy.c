/* The least family that compiles `i32 f(i32)`, with the argument and the result in r0. Its table of
 * program hooks is shorter than the host's, as that of an older plugin would be. */
#include <cgen/lowering.h>
#include <cgen/memory.h>
#include <cgen/program.h>
#include <cgen/selection.h>
#include <stdlib.h>

static _Alignas(8) const unsigned char image[] = {
#ifdef STORED_IMAGE
#include STORED_IMAGE
#endif
    0};

static void emit(CgenContext *context, int32_t operation, CgenOperand *operands, uint16_t count) {
    context->machine->emit(context, &(CgenInstruction){.operation = (uint16_t)operation,
                                                       .operands = operands,
                                                       .operand_count = count});
}

static int32_t named(CgenContext *context, const char *name) {
    return context->host->find(context, CGEN_NAME_OPERATION, name);
}

static CgenOperand in_first_register(CgenOperand unit, uint8_t flags) {
    unit.value = 1;
    unit.flags = flags | CGEN_OPERAND_IMPLICIT;
    return unit;
}

static bool select_value(CgenContext *context, CgenValue value) {
    const CgenNode *node = context->ir->node(context, value);
    bool is_return = node->operation == CGEN_OP_RETURN;
    if (is_return ? node->operand_count != 1 : node->operation != CGEN_OP_PARAMETER)
        return false;
    CgenOperand unit =
        is_return
            ? in_first_register(context->selection->source(context, node->operands[0], 0, 1), 0)
            : in_first_register(context->selection->result(context, value), CGEN_OPERAND_DEFINE);
    emit(context, is_return ? named(context, "ret") : CGEN_PSEUDO_MARK, &unit, 1);
    return true;
}

static void move(CgenContext *context, CgenOperand to, CgenOperand from) {
    emit(context, named(context, "mov"), (CgenOperand[]){to, from}, 2);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
static bool is_legal(CgenContext *context, CgenOperator operation, CgenType result,
                     CgenType operand) {
    return (operation == CGEN_OP_SELECT || operation >= CGEN_OP_ADD) &&
           (operand == CGEN_I1 || operand == CGEN_I32 || operand == CGEN_I64);
}

static void rules(CgenContext *context, const CgenDemand *demand, CgenRegisterRules *rules) {
    cgen_set_add(&rules->usable, 0, 16);
}

static int32_t control(CgenContext *context, CgenControl part) {
    return CGEN_NOT_FOUND;
}

static uint32_t widest_access(CgenContext *context, CgenAccess access, CgenBankRole bank) {
    return 1;
}

static void no_spill(CgenContext *context, CgenOperand registers, uint32_t slot) {
    abort();
}

static void beyond_the_size(CgenContext *context) {
    abort();
}

static void nothing(CgenContext *context) {
}
static void prologue(CgenContext *context, const CgenRegisterUse *use) {
}
static void epilogue(CgenContext *context, const CgenInstruction *last) {
}
/* NOLINTEND(misc-unused-parameters) */

static const CgenMemoryHooks memory = {sizeof memory, CGEN_NO_SPACE,
                                       .widest_access = widest_access};
static const CgenLoweringHooks lowering = {sizeof lowering, is_legal, .result_words = 1};
static const CgenSelectionHooks selection = {sizeof selection, .control = control,
                                             .select = select_value, .enter = nothing};
static const CgenAllocationHooks allocation = {sizeof allocation, rules, .move = move,
                                               .spill = no_spill, .reload = no_spill};
static const CgenProgramHooks program = {
    .size = offsetof(CgenProgramHooks, code_layout),
    .begin_module = nothing,
    .prologue = prologue,
    .epilogue = epilogue,
    .end_module = beyond_the_size,
};
static const CgenFamily family = {sizeof family,
                                  "toy-unknown-none",
                                  "e-p:32:32",
                                  .memory = &memory,
                                  .lowering = &lowering,
                                  .selection = &selection,
                                  .allocation = &allocation,
                                  .program = &program};

const CgenPlugin *cgen_plugin_entry(uint32_t host_version) {
    static const CgenPlugin plugin = {
        sizeof plugin, 1, "toy", .image = image, .image_size = sizeof image - 1, .family = &family};
    return host_version >= 1 ? &plugin : NULL;
}
