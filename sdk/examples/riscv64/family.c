/* The entry point: which IR is legal on RV64IM, and what its objects look like. The host has a
 * default for every hook that is not named here. */
#include "riscv.h"

#include <cgen/lowering.h>
#include <cgen/memory.h>

enum { ELF_MACHINE_RISCV = 243, NOP = 0x13 };

/* What the patterns cover. The host builds every other integer operation and width from these. */
static bool is_legal(CgenContext *context, CgenOperator operation, CgenType result,
                     CgenType operand) {
    (void)context;
    bool is_word = result == CGEN_I32 || result == CGEN_I64;
    switch (operation) {
    case CGEN_OP_AND:
    case CGEN_OP_OR:
    case CGEN_OP_XOR:
    case CGEN_OP_SELECT:
        return is_word || result == CGEN_I1;
    case CGEN_OP_ICMP:
        return operand == CGEN_I32 || operand == CGEN_I64;
    case CGEN_OP_ZEXT:
    case CGEN_OP_SEXT:
        return operand == CGEN_I1 && result == CGEN_I32;
    case CGEN_OP_POINTER_ADD:
        return is_word;
    default:
        return is_word && operation >= CGEN_OP_ADD && operation <= CGEN_OP_ASHR;
    }
}

/* A symbol lies in no block, so its address becomes an instruction that does. */
static CgenValue address_of(CgenContext *context, const CgenNode *symbol) {
    CgenValue operand = context->ir->build(context, symbol);
    int32_t intrinsic = context->host->find(context, CGEN_NAME_INTRINSIC, "riscv.address");
    return context->ir->build(context, &(CgenNode){.operation = CGEN_OP_INTRINSIC + intrinsic,
                                                   .type = CGEN_I64,
                                                   .operands = &operand,
                                                   .operand_count = 1});
}

static CgenValue rewrite(CgenContext *context, const CgenNode *node) {
    if (node->operation >= CGEN_OP_LOAD && node->operation <= CGEN_OP_FENCE &&
        node->detail.access.ordering)
        REFUSE(context, 0, "atomic accesses need the A extension, which RV64IM lacks");
    return node->operation == CGEN_OP_SYMBOL ? address_of(context, node) : 0;
}

/* Accesses are powers of two up to a register, and aligned. */
static uint32_t widest_access(CgenContext *context, CgenAccess access, CgenBankRole bank) {
    (void)context, (void)bank;
    uint32_t bytes = access.alignment_log2 < 3 ? 1u << access.alignment_log2 : REGISTER_BYTES;
    while (bytes > access.bytes)
        bytes /= 2;
    return bytes;
}

static void begin_module(CgenContext *context) {
    const char *abi = context->object->module_flag(context, "target-abi");
    if (abi && strcmp(abi, "lp64") != 0)
        context->host->fail(context, 0, "the module is for the ABI %s; use -mabi=lp64", abi);
    context->object->header(context)->machine = ELF_MACHINE_RISCV;
}

static const CgenMemoryHooks memory_hooks = {
    .size = sizeof memory_hooks,
    .generic_space = CGEN_NO_SPACE,
    .widest_access = widest_access,
};

static const CgenLoweringHooks lowering_hooks = {
    .size = sizeof lowering_hooks,
    .is_legal = is_legal,
    .rewrite = rewrite,
    .result_words = 2,
    .argument_words = 2,
};

/* Those that data needs. */
static const CgenRelocation relocations[] = {[RELOCATE_64] = {.bytes = 8}};

static const CgenProgramHooks program_hooks = {
    .size = sizeof program_hooks,
    .relocations = relocations,
    .relocation_count = sizeof relocations / sizeof *relocations,
    .filler = NOP,
    .begin_module = begin_module,
    .prologue = emit_prologue,
    .epilogue = emit_epilogue,
    .relax_branch = relax_branch,
};

static const CgenFamily family = {
    .size = sizeof family,
    .triple = "riscv64-unknown-linux-gnu",
    .data_layout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128",
    .memory = &memory_hooks,
    .lowering = &lowering_hooks,
    .selection = &selection_hooks,
    .allocation = &allocation_hooks,
    .program = &program_hooks,
};

const CgenPlugin *cgen_plugin_entry(uint32_t host_version) {
    static const CgenPlugin plugin = {
        .size = sizeof plugin, .abi_version = CGEN_ABI_VERSION, .name = "riscv", .family = &family};
    return host_version >= CGEN_ABI_VERSION ? &plugin : NULL;
}
