#include "03-ir/print.h"

#include "00-support/bits.h"
#include "03-ir/operators.h"

#include <glib.h>
#include <inttypes.h>

/* By the bit in CgenFlag, CgenPassing, and by CgenOrdering, CgenAtomic and CgenPredicate. */
static const char flag_names[][12] = {
    "nuw",         "nsw",       "exact",       "disjoint", "nneg", "nonzero",   "nnan",
    "ninf",        "nsz",       "arcp",        "contract", "afn",  "reassoc",   "volatile",
    "nontemporal", "invariant", "unclobbered", "signed",   "tail", "sideeffect"};
static const char passing_names[][12] = {"inreg",   "byval",   "byref",    "sret",     "zeroext",
                                         "signext", "noalias", "readonly", "writeonly"};
static const char ordering_names[][10] = {"",        "unordered", "monotonic", "acquire",
                                          "release", "acq_rel",   "seq_cst"};
static const char atomic_names[][10] = {
    "xchg", "add",      "sub",      "and",       "nand",      "or",        "xor",
    "max",  "min",      "umax",     "umin",      "fadd",      "fsub",      "fmax",
    "fmin", "fmaximum", "fminimum", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"};
static const char outcome_names[][6] = {"never", "eq", "gt", "ge", "lt", "le", "ne", "any"};

const char *atomic_name(uint32_t atomic) {
    return atomic < COUNT_OF(atomic_names) ? atomic_names[atomic] : NULL;
}

/* Aggregates that share members can be vast when spelt out, so text beyond `end` is left out. */
static void print_type_until(Writer writer, const Module *module, Type type, size_t end);

static void print_aggregate(Writer writer, const Module *module, Type type, size_t end) {
    const Aggregate *aggregate = aggregate_of(module, type);
    if (!aggregate->alignment) {
        write_text(writer, "opaque");
    } else if (!aggregate->offsets) {
        write_format(writer, "[%" PRIu64 " x ", aggregate->count);
        print_type_until(writer, module, aggregate->members[0], end);
        write_text(writer, "]");
    } else {
        write_text(writer, "{");
        uint64_t index = 0;
        for (; index < aggregate->count && writer.text->count < end; index++) {
            write_text(writer, index ? ", " : "");
            print_type_until(writer, module, aggregate->members[index], end);
        }
        write_text(writer, index < aggregate->count ? "...}" : "}");
    }
}

static void print_type_until(Writer writer, const Module *module, Type type, size_t end) {
    uint32_t width = CGEN_WIDTH_OF(type);
    if (type_is_vector(type))
        write_format(writer, "<%u x ", CGEN_LENGTH_OF(type));
    switch (CGEN_KIND_OF(type)) {
    case CGEN_KIND_VOID:
        write_text(writer, "void");
        break;
    case CGEN_KIND_INTEGER:
        write_format(writer, "i%u", width);
        break;
    case CGEN_KIND_FLOAT:
        write_text(writer, width == 16 ? "half" : width == 32 ? "float" : "double");
        break;
    case CGEN_KIND_BFLOAT:
        write_text(writer, "bfloat");
        break;
    case CGEN_KIND_POINTER:
        write_text(writer, "ptr");
        if (width)
            write_format(writer, " addrspace(%u)", width);
        break;
    case CGEN_KIND_AGGREGATE:
        print_aggregate(writer, module, type, end);
    }
    if (type_is_vector(type))
        write_text(writer, ">");
}

static void print_type(Writer writer, const Module *module, Type type) {
    enum { LONGEST_TYPE = 120 };
    print_type_until(writer, module, type, (size_t)writer.text->count + LONGEST_TYPE);
}

const char *type_text(Compilation *compilation, Type type) {
    Text text = {0};
    Writer writer = {&compilation->module_arena, &text};
    print_type(writer, compilation->module, type);
    write_bytes(writer, "", 1);
    return text.items;
}

static void print_bits(Writer writer, uint32_t bits, const char (*names)[12], size_t count) {
    for (size_t bit = 0; bit < count; bit++)
        if (bits >> bit & 1)
            write_format(writer, " %s", names[bit]);
}

static void print_operand(Writer writer, const Function *function, Value value) {
    const Module *module = function->compilation->module;
    value = value_resolve(function, value);
    const Node *node = node_at(function, value);
    uint32_t width = CGEN_WIDTH_OF(node->type);
    if (node->operation == CGEN_OP_UNDEF)
        write_text(writer, "undef");
    else if (node->operation == CGEN_OP_SYMBOL)
        write_format(writer, "@%s", symbol_at(module, node->detail.symbol)->name);
    else if (node->operation != CGEN_OP_CONSTANT)
        write_format(writer, "%%%u", value);
    else if (node->type == CGEN_INTEGER(width) && width > 1 && width <= 64)
        write_format(writer, "%" PRId64, sign_extend(node->detail.bits, width));
    else
        write_format(writer, "%#" PRIx64, node->detail.bits);
}

static void print_access(Writer writer, const Module *module, const Node *node) {
    CgenAccess access = node->detail.access;
    if (node->operation == CGEN_OP_ATOMIC)
        write_format(writer, " %s", atomic_names[access.atomic]);
    if (node->operation != CGEN_OP_FENCE)
        write_format(writer, " space %u align %" PRIu64, access.space,
                     UINT64_C(1) << access.alignment_log2);
    if (access.bytes)
        write_format(writer, " bytes %u", access.bytes);
    if (access.ordering)
        write_format(writer, " %s \"%s\"", ordering_names[access.ordering],
                     module->scopes.items[access.scope]);
    for (uint32_t mark = 0; mark < module->marks.count; mark++)
        if (access.marks >> mark & 1)
            write_format(writer, " !%s", module->marks.items[mark]);
}

static void print_predicate(Writer writer, const Node *node) {
    uint32_t outcomes = node->detail.predicate & (CGEN_EQUAL | CGEN_GREATER | CGEN_LESS);
    const char *prefix = node->detail.predicate & CGEN_SIGNED ? "s" : "u";
    if (node->operation == CGEN_OP_FCMP)
        prefix = node->detail.predicate & CGEN_UNORDERED ? "u" : "o";
    else if (outcomes == CGEN_EQUAL || outcomes == (CGEN_LESS | CGEN_GREATER))
        prefix = "";
    write_format(writer, " %s%s", prefix, outcome_names[outcomes]);
}

static void print_detail(Writer writer, const Compilation *compilation, const Node *node) {
    switch (node->operation) {
    case CGEN_OP_PARAMETER:
    case CGEN_OP_EXTRACT_MEMBER:
    case CGEN_OP_INSERT_MEMBER:
    case CGEN_OP_PART:
    case CGEN_OP_IS_FPCLASS:
        write_format(writer, " #%u", node->detail.index);
        break;
    case CGEN_OP_REDUCE:
        write_format(writer, " %s", operator_name(compilation, node->detail.index));
        break;
    case CGEN_OP_ICMP:
    case CGEN_OP_FCMP:
        print_predicate(writer, node);
        break;
    case CGEN_OP_FDIV:
    case CGEN_OP_SQRT:
        if (node->detail.bits)
            write_format(writer, " ulp %g", node->detail.tolerance);
        break;
    case CGEN_OP_SHUFFLE:
        for (uint32_t index = 0; index < CGEN_LENGTH_OF(node->type); index++)
            write_format(writer, " #%d", node->detail.mask[index]);
        break;
    case CGEN_OP_READ_REGISTER:
    case CGEN_OP_WRITE_REGISTER:
        write_format(writer, " \"%s\"", node->detail.text);
        break;
    case CGEN_OP_INLINE_ASSEMBLY:
        write_format(writer, " \"%s\" \"%s\"", node->detail.call->assembly,
                     node->detail.call->constraints);
        break;
    default:
        if (node->operation >= CGEN_OP_ALLOCA && node->operation <= CGEN_OP_MEMSET &&
            node->operation != CGEN_OP_POINTER_ADD)
            print_access(writer, compilation->module, node);
    }
}

void print_ir_instruction(Writer writer, const Function *function, Value value) {
    const Compilation *compilation = function->compilation;
    const Node *node = node_at(function, value);
    if (node->type != CGEN_VOID) {
        write_format(writer, "%%%u: ", value);
        print_type(writer, compilation->module, node->type);
        write_text(writer, " = ");
    }
    write_text(writer, operator_name(compilation, node->operation));
    for (uint32_t index = 0; index < node->operand_count; index++) {
        write_text(writer, index ? ", " : " ");
        print_operand(writer, function, node->operands[index]);
    }
    for (uint32_t index = 0; index < node_block_count(node); index++) {
        const char *opening = node->operation == CGEN_OP_PHI ? " from" : " to";
        write_format(writer, "%s b%u", index ? "," : opening, node_blocks(node)[index]);
    }
    print_detail(writer, compilation, node);
    print_bits(writer, node->flags, flag_names, COUNT_OF(flag_names));
    if (node->divergent)
        write_text(writer, " divergent");
    if (node->bank != CGEN_BANK_SCALAR)
        write_text(writer, node->bank == CGEN_BANK_MASK ? " in mask" : " in vector");
}

static void print_parameter(Writer writer, const Module *module, const CgenParameter *parameter) {
    print_type(writer, module, parameter->type);
    print_bits(writer, parameter->passing, passing_names, COUNT_OF(passing_names));
    if (parameter->pointee_size)
        write_format(writer, " size %u", parameter->pointee_size);
    if (parameter->alignment)
        write_format(writer, " align %u", parameter->alignment);
    if (parameter->name)
        write_format(writer, " %s", parameter->name);
}

static void print_header(Writer writer, const Module *module, const Symbol *symbol,
                         const CgenSignature *signature) {
    write_format(writer, "%s %s ", symbol->is_defined ? "define" : "declare",
                 signature->convention);
    print_parameter(writer, module, &signature->result);
    write_format(writer, " @%s(", symbol->name);
    for (uint32_t index = 0; index < signature->parameter_count; index++) {
        write_text(writer, index ? ", " : "");
        print_parameter(writer, module, &signature->parameters[index]);
    }
    write_text(writer, ")\n");
}

void print_function(Writer writer, const Function *function) {
    const Module *module = function->compilation->module;
    print_header(writer, module, symbol_at(module, function->symbol), function->signature);
    for (Block block = ENTRY_BLOCK; block < function->blocks.count; block++) {
        if (function->blocks.items[block].first)
            write_format(writer, "b%u:\n", block);
        FOR_EACH_VALUE(function, block, value) {
            write_text(writer, "  ");
            print_ir_instruction(writer, function, value);
            write_text(writer, "\n");
        }
    }
}

static void print_variable(Writer writer, const Module *module, const Symbol *symbol) {
    enum { BYTES_SHOWN = 64 };
    const char *kind = symbol->is_constant ? "constant" : "variable";
    write_format(writer, "%s%s @%s space %u size %" PRIu64 " align %u%s",
                 symbol->is_defined ? "" : "external ",
                 symbol->kind == SYMBOL_ALIAS ? "alias" : kind, symbol->name, symbol->space,
                 symbol->size, symbol->alignment, symbol->is_undefined ? " undef" : "");
    for (uint64_t index = 0; symbol->bytes && index < symbol->size && index < BYTES_SHOWN; index++)
        write_format(writer, index ? "%02x" : " = %02x", symbol->bytes[index]);
    for (uint32_t index = 0; index < symbol->references.count; index++) {
        const Reference *reference = &symbol->references.items[index];
        write_format(writer, ", at %" PRIu64 " @%s%+" PRId64, reference->offset,
                     symbol_at(module, reference->symbol)->name, reference->addend);
    }
    write_text(writer, "\n");
}

void print_module(Writer writer, const Compilation *compilation) {
    const Module *module = compilation->module;
    for (CgenSymbol id = 1; id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        for (uint32_t index = 0; index < symbol->attributes.count; index++) {
            const Attribute *attribute = &symbol->attributes.items[index];
            char *value = arena_format(writer.arena, "%s", attribute->value);
            write_format(writer, "; %s%s%s\n", attribute->name, *value ? " = " : "",
                         g_strdelimit(value, "\n", ';'));
        }
        if (symbol->body)
            print_function(writer, symbol->body);
        else if (symbol->kind == SYMBOL_FUNCTION)
            print_header(writer, module, symbol, &symbol->signature);
        else
            print_variable(writer, module, symbol);
    }
}
