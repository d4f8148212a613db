/* The defaults are those of a plain processor: one address space, no lanes and no kernels. */
#include "01-target/family.h"

#include "00-support/arena.h"

/* Defines a hook that ignores its arguments and returns a constant. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define DEFAULT(Result, name, result, ...) \
    static Result name(__VA_ARGS__) {      \
        return result;                     \
    }

/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter) */
/* clang-format off */
DEFAULT(void, nothing, , CgenContext *context)
DEFAULT(bool, yes, true, CgenContext *context)

DEFAULT(uint32_t, operand_size, 1, const CgenSyntaxContext *context, uint32_t position)
DEFAULT(void, complete_form, , const CgenSyntaxContext *context, CgenInstruction *copy, uint32_t room)
DEFAULT(const char *, check, NULL, const CgenSyntaxContext *context, int32_t *blamed)

DEFAULT(bool, may_alias, true, uint32_t space, uint32_t other_space)
DEFAULT(bool, is_constant, false, uint32_t space)
DEFAULT(bool, is_kernel, false, CgenContext *context, CgenSymbol symbol)
DEFAULT(uint32_t, array_budget, 0, CgenContext *context)
DEFAULT(uint64_t, known_zeros, 0, CgenContext *context, const CgenNode *node)

DEFAULT(CgenValue, decline, 0, CgenContext *context, const CgenNode *node)
DEFAULT(bool, is_native_atomic, true, CgenContext *context, const CgenNode *node)
DEFAULT(CgenValue, is_unshared,
        context->ir->build(context, &(CgenNode){.operation = CGEN_OP_CONSTANT, .type = CGEN_I1}),
        CgenContext *context, const CgenNode *node)

DEFAULT(CgenUniformity, uniformity, CGEN_AS_OPERANDS, CgenContext *context, CgenValue value)
DEFAULT(bool, is_scalar_load, false, CgenContext *context, CgenValue value)
DEFAULT(bool, complete_pattern, false,
        CgenContext *context, uint32_t hook, uint32_t operation, const CgenValue *matched)
DEFAULT(uint32_t, steps, 0, CgenContext *context, CgenValue value, uint32_t source, CgenSourceStep *list)

DEFAULT(void, begin_spills, , CgenContext *context, const CgenSpillArea *area)
DEFAULT(void, shorten, , CgenContext *context, CgenInstruction *instruction)

DEFAULT(bool, is_stored, true, CgenContext *context, uint32_t space)
DEFAULT(CgenCodeLayout, code_layout, ((CgenCodeLayout){sizeof(uint32_t), CGEN_NOT_FOUND}),
        CgenContext *context)
DEFAULT(bool, relax_branch, false,
        CgenContext *context, const CgenInstruction *branch, int64_t distance, uint32_t after)
DEFAULT(void, end_function, , CgenContext *context, const CgenRegisterUse *use, uint64_t bytes)
DEFAULT(bool, assemble_directive, false,
        CgenContext *context, const CgenDirectiveReader *reader, const char *name)
DEFAULT(bool, evaluate, false, CgenContext *context, const CgenBuiltin *builtin, int64_t *value)
DEFAULT(bool, pads_branch, false, CgenContext *context, int64_t words)
/* clang-format on */

static uint32_t occupancy(CgenContext *context, const CgenDemand *demand, CgenRegisterSet *within) {
    cgen_set_add(within, 0, CGEN_REGISTER_LIMIT);
    return 1;
}
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */

static const CompleteFamily defaults = {
    .family = {.begin = nothing},
    .syntax = {.operand_size = operand_size, .complete = complete_form, .check = check},
    .memory = {.may_alias = may_alias,
               .is_constant = is_constant,
               .is_kernel = is_kernel,
               .array_budget = array_budget,
               .known_zeros = known_zeros},
    .lowering = {.rewrite = decline,
                 .lower = decline,
                 .is_native_atomic = is_native_atomic,
                 .is_unshared = is_unshared,
                 .passes_pairs = yes},
    .selection = {.uniformity = uniformity,
                  .is_scalar_load = is_scalar_load,
                  .complete = complete_pattern,
                  .steps = steps},
    .allocation = {.occupancy = occupancy, .begin_spills = begin_spills, .shorten = shorten},
    .program = {.is_stored = is_stored,
                .code_layout = code_layout,
                .preamble = nothing,
                .relax_branch = relax_branch,
                .end_function = end_function,
                .end_module = nothing,
                .begin_assembly = nothing,
                .assemble_directive = assemble_directive,
                .evaluate = evaluate,
                .pads_branch = pads_branch},
};

#define MEMBER(path) \
    { #path, offsetof(CompleteFamily, path) }

static const struct {
    char name[24];
    uint32_t offset;
} required[] = {
    MEMBER(family.triple),     MEMBER(family.data_layout), MEMBER(memory.widest_access),
    MEMBER(lowering.is_legal), MEMBER(selection.control),  MEMBER(selection.select),
    MEMBER(selection.enter),   MEMBER(allocation.rules),   MEMBER(allocation.move),
    MEMBER(allocation.spill),  MEMBER(allocation.reload),  MEMBER(program.begin_module),
    MEMBER(program.prologue),  MEMBER(program.epilogue),
};

static bool is_set(const void *table, size_t offset) {
    return memcmp((const char *)table + offset, &(void *){NULL}, sizeof(void *)) != 0;
}

/* Only pointers have defaults, so the tables can be merged a pointer's width at a time. */
static const void *overlay(void *table, size_t size, const void *given) {
    size_t given_size = given ? *(const uint32_t *)given : 0;
    for (size_t at = 0; at < size && at + sizeof(void *) <= given_size; at += sizeof(void *))
        if (is_set(given, at))
            memcpy((char *)table + at, (const char *)given + at, sizeof(void *));
    return table;
}

#define COMPLETE(table) \
    family->table = overlay(&complete->table, sizeof complete->table, family->table)

const char *complete_family(CompleteFamily *complete, const CgenFamily *given) {
    *complete = defaults;
    CgenFamily *family = &complete->family;
    overlay(family, sizeof *family, given);
    COMPLETE(syntax);
    COMPLETE(memory);
    COMPLETE(lowering);
    COMPLETE(selection);
    COMPLETE(allocation);
    COMPLETE(program);
    if (family->inline_assembly)
        COMPLETE(inline_assembly);
    if (!complete->program.end_assembly)
        complete->program.end_assembly = complete->program.begin_module;
    for (size_t index = 0; index < COUNT_OF(required); index++)
        if (!is_set(complete, required[index].offset))
            return required[index].name;
    return NULL;
}
