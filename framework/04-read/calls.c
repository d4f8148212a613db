/* Calls. A generic intrinsic becomes operators of the IR; any other must be in the description. */
#include "04-read/reader.h"

#include "00-support/bits.h"
#include "01-target/target.h"
#include "03-ir/print.h"

#include <glib.h>

typedef enum Treatment {
    PLAIN,      /* the operator on all arguments */
    HINTED,     /* likewise, without the last, which only permits poison */
    IGNORED,    /* nothing; a result is undefined */
    IDENTITY,   /* the first argument */
    UNKNOWABLE, /* a question about the program, whose answer may always be no */
    OBJECT_SIZE,
    CLASS_TEST,
    REDUCTION,
    TRANSFER,
    REGISTER,
    OVERFLOW,
    THREE_WAY,
    PAIR, /* the operator and the next one, as a structure */
    TO_INTEGER,
    HALF_BITS,
    POINTER_MASK,
    STEPS,
    MASKED,
    DESCRIBED,
} Treatment;

typedef struct Generic {
    char name[36];
    uint8_t treatment, operation, argument_count;
    uint8_t is_signed;
} Generic;

struct Intrinsic {
    Name name;
    Generic generic;
    uint32_t operation;
    bool is_constrained;
};

static const Generic generics[] = {
    {"fabs", PLAIN, CGEN_OP_FABS, 1, false},
    {"canonicalize", PLAIN, CGEN_OP_CANONICALIZE, 1, false},
    {"floor", PLAIN, CGEN_OP_FLOOR, 1, false},
    {"ceil", PLAIN, CGEN_OP_CEIL, 1, false},
    {"rint", PLAIN, CGEN_OP_RINT, 1, false},
    {"round", PLAIN, CGEN_OP_ROUND, 1, false},
    {"sqrt", PLAIN, CGEN_OP_SQRT, 1, false},
    {"sin", PLAIN, CGEN_OP_SIN, 1, false},
    {"cos", PLAIN, CGEN_OP_COS, 1, false},
    {"exp", PLAIN, CGEN_OP_EXP, 1, false},
    {"exp2", PLAIN, CGEN_OP_EXP2, 1, false},
    {"exp10", PLAIN, CGEN_OP_EXP10, 1, false},
    {"log", PLAIN, CGEN_OP_LOG, 1, false},
    {"log2", PLAIN, CGEN_OP_LOG2, 1, false},
    {"log10", PLAIN, CGEN_OP_LOG10, 1, false},
    {"ctpop", PLAIN, CGEN_OP_CTPOP, 1, false},
    {"bswap", PLAIN, CGEN_OP_BSWAP, 1, false},
    {"bitreverse", PLAIN, CGEN_OP_BITREVERSE, 1, false},
    {"fptoui.sat", PLAIN, CGEN_OP_FPTOUI_SAT, 1, false},
    {"fptosi.sat", PLAIN, CGEN_OP_FPTOSI_SAT, 1, false},
    {"trunc", PLAIN, CGEN_OP_FTRUNC, 1, false},
    {"nearbyint", PLAIN, CGEN_OP_RINT, 1, false},
    {"roundeven", PLAIN, CGEN_OP_RINT, 1, false},
    {"arithmetic.fence", PLAIN, CGEN_OP_FREEZE, 1, false},
    {"copysign", PLAIN, CGEN_OP_COPYSIGN, 2, false},
    {"minnum", PLAIN, CGEN_OP_MINNUM, 2, false},
    {"maxnum", PLAIN, CGEN_OP_MAXNUM, 2, false},
    {"minimum", PLAIN, CGEN_OP_MINIMUM, 2, false},
    {"maximum", PLAIN, CGEN_OP_MAXIMUM, 2, false},
    {"minimumnum", PLAIN, CGEN_OP_MINIMUMNUM, 2, false},
    {"maximumnum", PLAIN, CGEN_OP_MAXIMUMNUM, 2, false},
    {"pow", PLAIN, CGEN_OP_POW, 2, false},
    {"powi", PLAIN, CGEN_OP_POWI, 2, false},
    {"ldexp", PLAIN, CGEN_OP_LDEXP, 2, false},
    {"umin", PLAIN, CGEN_OP_UMIN, 2, false},
    {"umax", PLAIN, CGEN_OP_UMAX, 2, false},
    {"smin", PLAIN, CGEN_OP_SMIN, 2, false},
    {"smax", PLAIN, CGEN_OP_SMAX, 2, false},
    {"uadd.sat", PLAIN, CGEN_OP_UADD_SAT, 2, false},
    {"sadd.sat", PLAIN, CGEN_OP_SADD_SAT, 2, false},
    {"usub.sat", PLAIN, CGEN_OP_USUB_SAT, 2, false},
    {"ssub.sat", PLAIN, CGEN_OP_SSUB_SAT, 2, false},
    {"ushl.sat", PLAIN, CGEN_OP_USHL_SAT, 2, false},
    {"sshl.sat", PLAIN, CGEN_OP_SSHL_SAT, 2, false},
    {"fma", PLAIN, CGEN_OP_FMA, 3, false},
    {"fmuladd", PLAIN, CGEN_OP_FMULADD, 3, false},
    {"fshl", PLAIN, CGEN_OP_FSHL, 3, false},
    {"fshr", PLAIN, CGEN_OP_FSHR, 3, false},
    {"stacksave", PLAIN, CGEN_OP_STACK_SAVE, 0, false},
    {"stackrestore", PLAIN, CGEN_OP_STACK_RESTORE, 1, false},
    {"trap", PLAIN, CGEN_OP_TRAP, 0, false},
    {"debugtrap", PLAIN, CGEN_OP_DEBUG_TRAP, 0, false},
    {"readcyclecounter", PLAIN, CGEN_OP_READ_CYCLE_COUNTER, 0, false},
    {"readsteadycounter", PLAIN, CGEN_OP_READ_STEADY_COUNTER, 0, false},
    {"abs", HINTED, CGEN_OP_ABS, 2, false},
    {"ctlz", HINTED, CGEN_OP_CTLZ, 2, false},
    {"cttz", HINTED, CGEN_OP_CTTZ, 2, false},
    {"ubsantrap", HINTED, CGEN_OP_TRAP, 1, false},
    {"lifetime.start", IGNORED, 0, 0, false},
    {"lifetime.end", IGNORED, 0, 0, false},
    {"invariant.start", IGNORED, 0, 0, false},
    {"invariant.end", IGNORED, 0, 0, false},
    {"assume", IGNORED, 0, 0, false},
    {"donothing", IGNORED, 0, 0, false},
    {"sideeffect", IGNORED, 0, 0, false},
    {"prefetch", IGNORED, 0, 0, false},
    {"fake.use", IGNORED, 0, 0, false},
    {"var.annotation", IGNORED, 0, 0, false},
    {"pseudoprobe", IGNORED, 0, 0, false},
    {"dbg.value", IGNORED, 0, 0, false},
    {"dbg.declare", IGNORED, 0, 0, false},
    {"dbg.label", IGNORED, 0, 0, false},
    {"dbg.assign", IGNORED, 0, 0, false},
    {"dbg.addr", IGNORED, 0, 0, false},
    {"experimental.noalias.scope.decl", IGNORED, 0, 0, false},
    {"expect", IDENTITY, 0, 2, false},
    {"expect.with.probability", IDENTITY, 0, 3, false},
    {"ssa.copy", IDENTITY, 0, 1, false},
    {"launder.invariant.group", IDENTITY, 0, 1, false},
    {"strip.invariant.group", IDENTITY, 0, 1, false},
    {"annotation", IDENTITY, 0, 4, false},
    {"ptr.annotation", IDENTITY, 0, 5, false},
    {"is.constant", UNKNOWABLE, 0, 1, false},
    {"objectsize", OBJECT_SIZE, 0, 4, false},
    {"is.fpclass", CLASS_TEST, CGEN_OP_IS_FPCLASS, 2, false},
    {"vector.reduce.add", REDUCTION, CGEN_OP_ADD, 1, false},
    {"vector.reduce.mul", REDUCTION, CGEN_OP_MUL, 1, false},
    {"vector.reduce.and", REDUCTION, CGEN_OP_AND, 1, false},
    {"vector.reduce.or", REDUCTION, CGEN_OP_OR, 1, false},
    {"vector.reduce.xor", REDUCTION, CGEN_OP_XOR, 1, false},
    {"vector.reduce.smax", REDUCTION, CGEN_OP_SMAX, 1, false},
    {"vector.reduce.smin", REDUCTION, CGEN_OP_SMIN, 1, false},
    {"vector.reduce.umax", REDUCTION, CGEN_OP_UMAX, 1, false},
    {"vector.reduce.umin", REDUCTION, CGEN_OP_UMIN, 1, false},
    {"vector.reduce.fmax", REDUCTION, CGEN_OP_MAXNUM, 1, false},
    {"vector.reduce.fmin", REDUCTION, CGEN_OP_MINNUM, 1, false},
    {"vector.reduce.fmaximum", REDUCTION, CGEN_OP_MAXIMUM, 1, false},
    {"vector.reduce.fminimum", REDUCTION, CGEN_OP_MINIMUM, 1, false},
    {"vector.reduce.fadd", REDUCTION, CGEN_OP_FADD, 2, false},
    {"vector.reduce.fmul", REDUCTION, CGEN_OP_FMUL, 2, false},
    {"memcpy", TRANSFER, CGEN_OP_MEMCPY, 4, false},
    {"memcpy.inline", TRANSFER, CGEN_OP_MEMCPY, 4, false},
    {"memmove", TRANSFER, CGEN_OP_MEMMOVE, 4, false},
    {"memset", TRANSFER, CGEN_OP_MEMSET, 4, false},
    {"memset.inline", TRANSFER, CGEN_OP_MEMSET, 4, false},
    {"read_register", REGISTER, CGEN_OP_READ_REGISTER, 0, false},
    {"read_volatile_register", REGISTER, CGEN_OP_READ_REGISTER, 0, false},
    {"write_register", REGISTER, CGEN_OP_WRITE_REGISTER, 1, false},
    {"uadd.with.overflow", OVERFLOW, CGEN_OP_ADD, 2, false},
    {"sadd.with.overflow", OVERFLOW, CGEN_OP_ADD, 2, true},
    {"usub.with.overflow", OVERFLOW, CGEN_OP_SUB, 2, false},
    {"ssub.with.overflow", OVERFLOW, CGEN_OP_SUB, 2, true},
    {"umul.with.overflow", OVERFLOW, CGEN_OP_MUL, 2, false},
    {"smul.with.overflow", OVERFLOW, CGEN_OP_MUL, 2, true},
    {"ucmp", THREE_WAY, 0, 2, false},
    {"scmp", THREE_WAY, 0, 2, true},
    {"frexp", PAIR, CGEN_OP_FREXP_FRACTION, 1, false},
    {"sincos", PAIR, CGEN_OP_SIN, 1, false},
    {"lround", TO_INTEGER, CGEN_OP_ROUND, 1, false},
    {"llround", TO_INTEGER, CGEN_OP_ROUND, 1, false},
    {"lrint", TO_INTEGER, CGEN_OP_RINT, 1, false},
    {"llrint", TO_INTEGER, CGEN_OP_RINT, 1, false},
    {"convert.from.fp16", HALF_BITS, CGEN_OP_FPEXT, 1, false},
    {"convert.to.fp16", HALF_BITS, CGEN_OP_FPTRUNC, 1, false},
    {"ptrmask", POINTER_MASK, CGEN_OP_AND, 2, false},
    {"masked.load", MASKED, CGEN_OP_LOAD, 3, false},
    {"masked.gather", MASKED, CGEN_OP_LOAD, 3, false},
    {"masked.store", MASKED, CGEN_OP_STORE, 3, false},
    {"masked.scatter", MASKED, CGEN_OP_STORE, 3, false},
    {"stepvector", STEPS, 0, 0, false},
    /* These are instructions, and have the form of an intrinsic only when constrained. */
    {"fadd", PLAIN, CGEN_OP_FADD, 2, false},
    {"fsub", PLAIN, CGEN_OP_FSUB, 2, false},
    {"fmul", PLAIN, CGEN_OP_FMUL, 2, false},
    {"fdiv", PLAIN, CGEN_OP_FDIV, 2, false},
    {"frem", PLAIN, CGEN_OP_FREM, 2, false},
    {"fptrunc", PLAIN, CGEN_OP_FPTRUNC, 1, false},
    {"fpext", PLAIN, CGEN_OP_FPEXT, 1, false},
    {"fptoui", PLAIN, CGEN_OP_FPTOUI, 1, false},
    {"fptosi", PLAIN, CGEN_OP_FPTOSI, 1, false},
    {"uitofp", PLAIN, CGEN_OP_UITOFP, 1, false},
    {"sitofp", PLAIN, CGEN_OP_SITOFP, 1, false},
};

/* Whether the last part of a name spells a type, as in "v4f32", "p1" or, loosely, "float". */
static bool is_type_suffix(Name part) {
    static const char starts[][8] = {"float", "double", "half", "bfloat", "ptr", "sl_", "s_"};
    for (size_t index = 0; index < COUNT_OF(starts); index++)
        if (name_starts_with(part, starts[index]))
            return true;
    if (name_is(part, "bf16"))
        return true;
    return part.length > 1 && strchr("ifpva", part.text[0]) && g_ascii_isdigit(part.text[1]);
}

static bool look_up(const Reader *reader, Name name, Intrinsic *intrinsic) {
    for (const Generic *generic = generics; generic < generics + COUNT_OF(generics); generic++) {
        if (generic->name[0] == name.text[0] && name_is(name, generic->name)) {
            intrinsic->generic = *generic;
            intrinsic->operation = generic->operation;
            return true;
        }
    }
    int32_t number = cgen_image_find(reader->compilation->target->image, CGEN_NAME_INTRINSIC,
                                     name.text, name.length);
    intrinsic->generic.treatment = DESCRIBED;
    intrinsic->operation = CGEN_OP_INTRINSIC + (uint32_t)number;
    return number != CGEN_NOT_FOUND;
}

static const Intrinsic *identify(Reader *reader, Name whole) {
    static const char constrained[] = "llvm.experimental.constrained.";
    Intrinsic *intrinsic = NEW(reader->file, Intrinsic);
    intrinsic->name = whole;
    intrinsic->is_constrained = name_starts_with(whole, constrained);
    uint32_t prefix = (uint32_t)strlen(intrinsic->is_constrained ? constrained : "llvm.");
    Name name = {whole.text + prefix, whole.length - prefix};
    while (!name.length || !look_up(reader, name, intrinsic)) {
        uint32_t start = name.length;
        while (start && name.text[start - 1] != '.')
            start--;
        if (!start || !is_type_suffix((Name){name.text + start, name.length - start}))
            refuse(reader, "the intrinsic '%.*s' is unknown, or not supported on %s",
                   NAME_ARGUMENTS(whole), target_processor_name(reader->compilation->target));
        name.length = start - 1;
    }
    return intrinsic;
}

const Intrinsic *reader_intrinsic(Reader *reader, Name name) {
    uint32_t number = name_find(&reader->intrinsic_names, name);
    if (number)
        return reader->intrinsics.items[number - 1];
    name.text = arena_text(reader->file, name.text, name.length);
    PUSH(reader->file, reader->intrinsics, identify(reader, name));
    *name_slot(&reader->intrinsic_names, name) = reader->intrinsics.count;
    return LAST(reader->intrinsics);
}

bool intrinsic_is_ignored(const Intrinsic *intrinsic) {
    return intrinsic->generic.treatment == IGNORED;
}

static uint64_t constant_argument(Reader *reader, const Call *call, uint32_t index) {
    const Node *node = node_at(reader->function, call->arguments[index]);
    if (node->operation != CGEN_OP_CONSTANT)
        refuse(reader, "argument %u of '%.*s' must be a constant", index + 1,
               NAME_ARGUMENTS(call->intrinsic->name));
    return node->detail.bits;
}

static Value transfer(Reader *reader, const Call *call, Node node) {
    const CgenParameter *parameters = call->signature.parameters;
    uint32_t alignment = parameters[0].alignment;
    if (node.operation != CGEN_OP_MEMSET)
        alignment = MIN(alignment, parameters[1].alignment);
    node.operand_count = 3;
    node.flags = constant_argument(reader, call, 3) ? CGEN_FLAG_VOLATILE : 0;
    node.detail.access.space = (uint8_t)CGEN_SPACE_OF(parameters[0].type);
    node.detail.access.alignment_log2 = (uint8_t)(alignment ? __builtin_ctz(alignment) : 0);
    return reader_add(reader, &node);
}

static Value has_overflowed(Reader *reader, const Generic *generic, Value left, Value right,
                            Value result) {
    Type type = type_of(reader->function, result);
    Value zero = reader_number(reader, type, 0);
    if (generic->operation == CGEN_OP_MUL) {
        CgenOperator upper = generic->is_signed ? CGEN_OP_SMUL_HIGH : CGEN_OP_UMUL_HIGH;
        Value high = READER_ADD(reader, upper, type, left, right);
        Value expected = zero;
        if (generic->is_signed) {
            Value amount = reader_number(reader, type, CGEN_WIDTH_OF(type) - 1);
            expected = READER_ADD(reader, CGEN_OP_ASHR, type, result, amount);
        }
        return reader_compare(reader, CGEN_LESS | CGEN_GREATER, high, expected);
    }
    bool adds = generic->operation == CGEN_OP_ADD;
    if (!generic->is_signed)
        return reader_compare(reader, CGEN_LESS, adds ? result : left, adds ? left : right);
    Value went_down = reader_compare(reader, CGEN_SIGNED | CGEN_LESS, result, left);
    Value should =
        reader_compare(reader, CGEN_SIGNED | (adds ? CGEN_LESS : CGEN_GREATER), right, zero);
    return READER_ADD(reader, CGEN_OP_XOR, type_of(reader->function, should), went_down, should);
}

static Value with_overflow(Reader *reader, const Call *call, Node node) {
    node.type = type_of(reader->function, node.operands[0]);
    Value result = reader_add(reader, &node);
    Value flag = has_overflowed(reader, &call->intrinsic->generic, node.operands[0],
                                node.operands[1], result);
    return READER_ADD(reader, CGEN_OP_COMPOSE, call->signature.result.type, result, flag);
}

static Value three_way(Reader *reader, const Call *call, Node node) {
    uint32_t sign = call->intrinsic->generic.is_signed ? CGEN_SIGNED : 0;
    Value above = reader_compare(reader, sign | CGEN_GREATER, node.operands[0], node.operands[1]);
    Value below = reader_compare(reader, sign | CGEN_LESS, node.operands[0], node.operands[1]);
    above = READER_ADD(reader, CGEN_OP_ZEXT, node.type, above);
    below = READER_ADD(reader, CGEN_OP_ZEXT, node.type, below);
    return READER_ADD(reader, CGEN_OP_SUB, node.type, above, below);
}

static Value pair(Reader *reader, Node node) {
    Type type = node.type;
    if (CGEN_KIND_OF(type) != CGEN_KIND_AGGREGATE || type_member_count(reader->module, type) != 2)
        refuse(reader, "this intrinsic gives a structure of two members");
    Value members[2];
    for (uint32_t index = 0; index < 2; index++, node.operation++) {
        node.type = type_member(reader->module, type, index);
        members[index] = reader_add(reader, &node);
    }
    return READER_ADD(reader, CGEN_OP_COMPOSE, type, members[0], members[1]);
}

static Value half_bits(Reader *reader, Node node) {
    if (node.operation == CGEN_OP_FPEXT) {
        Value half = READER_ADD(reader, CGEN_OP_BITCAST, CGEN_F16, node.operands[0]);
        return READER_ADD(reader, CGEN_OP_FPEXT, node.type, half);
    }
    Value half = READER_ADD(reader, CGEN_OP_FPTRUNC, CGEN_F16, node.operands[0]);
    return READER_ADD(reader, CGEN_OP_BITCAST, node.type, half);
}

/* Of a pointer that is wider than its index, the mask leaves the upper bits alone. */
static Value mask_pointer(Reader *reader, Node node) {
    Value pointer = node.operands[0];
    Type type = type_of(reader->function, node.operands[1]);
    Value address = reader_operation(reader, LLVM_POINTER_TO_INTEGER, 0, type, 0, &pointer, 1);
    uint32_t space = CGEN_SPACE_OF(type_of(reader->function, pointer));
    if (CGEN_WIDTH_OF(type) != reader->module->spaces[space].index_bits)
        refuse(reader, "a pointer's mask is as wide as its index");
    Value masked = READER_ADD(reader, CGEN_OP_AND, type, address, node.operands[1]);
    if (CGEN_WIDTH_OF(type) == reader->module->spaces[space].pointer_bits)
        return READER_ADD(reader, CGEN_OP_BITCAST, node.type, masked);
    Value change = READER_ADD(reader, CGEN_OP_SUB, type, masked, address);
    return READER_ADD(reader, CGEN_OP_POINTER_ADD, node.type, pointer, change);
}

static Value steps(Reader *reader, Type type) {
    if (CGEN_KIND_OF(type) != CGEN_KIND_INTEGER || !type_is_vector(type))
        refuse(reader, "this intrinsic gives a vector of integers");
    Node node = {.operation = CGEN_OP_COMPOSE, .type = type, .operand_count = CGEN_LENGTH_OF(type)};
    node.operands = NEW_UNSET(reader->local, Value, node.operand_count);
    for (uint32_t index = 0; index < node.operand_count; index++)
        node.operands[index] = value_constant(reader->function, CGEN_ELEMENT_OF(type), index);
    return reader_add(reader, &node);
}

static Value answer(Reader *reader, Type type, uint64_t bits) {
    if (type != CGEN_INTEGER(CGEN_WIDTH_OF(type)))
        refuse(reader, "this intrinsic gives an integer");
    return value_constant(reader->function, type, bits);
}

static Value treat(Reader *reader, const Call *call, Node node) {
    switch ((Treatment)call->intrinsic->generic.treatment) {
    case HINTED:
        if (constant_argument(reader, call, --node.operand_count) &&
            (node.operation == CGEN_OP_CTLZ || node.operation == CGEN_OP_CTTZ))
            node.flags |= CGEN_FLAG_NONZERO;
        break;
    case IGNORED:
        return node.type == CGEN_VOID ? 0 : value_undef(reader->function, node.type);
    case IDENTITY:
        return node.operands[0];
    case UNKNOWABLE:
        return answer(reader, node.type, 0);
    case OBJECT_SIZE:
        return answer(reader, node.type, constant_argument(reader, call, 1) ? 0 : UINT64_MAX);
    case CLASS_TEST:
        node.detail.bits = constant_argument(reader, call, --node.operand_count) & low_bits(10);
        break;
    case REDUCTION:
        node.detail.index = node.operation;
        node.operation = CGEN_OP_REDUCE;
        break;
    case TRANSFER:
        return transfer(reader, call, node);
    case REGISTER:
        reader_name_register(reader, reader_add(reader, &node), call->metadata);
        return reader->principal;
    case OVERFLOW:
        return with_overflow(reader, call, node);
    case THREE_WAY:
        return three_way(reader, call, node);
    case PAIR:
        return pair(reader, node);
    case TO_INTEGER:
        node.type = type_of(reader->function, node.operands[0]);
        node.operands[0] = reader_add(reader, &node);
        return READER_ADD(reader, CGEN_OP_FPTOSI, call->signature.result.type, node.operands[0]);
    case HALF_BITS:
        return half_bits(reader, node);
    case POINTER_MASK:
        return mask_pointer(reader, node);
    case STEPS:
        return steps(reader, node.type);
    case MASKED:
        return reader_masked_access(reader, call, node.operation == CGEN_OP_STORE);
    case PLAIN:
    case DESCRIBED:
        break;
    }
    return reader_add(reader, &node);
}

static bool fits_rule(uint32_t rule, Type type, Type result) {
    return rule == CGEN_TYPE_ANY ? type != CGEN_VOID
                                 : type == (rule == CGEN_TYPE_SAME ? result : rule);
}

static void check_signature(Reader *reader, const Intrinsic *intrinsic, const Node *node) {
    Compilation *compilation = reader->compilation;
    const CgenIntrinsic *described =
        target_intrinsic(compilation->target, intrinsic->operation - CGEN_OP_INTRINSIC);
    const uint32_t *rules = TARGET_RECORDS(compilation->target, uint32_t, CGEN_SECTION_SIGNATURES) +
                            described->first_type;
    if (described->type_count && *rules == CGEN_TYPE_PRIVATE)
        refuse(reader, "'%.*s' is only for the plugin's own use", NAME_ARGUMENTS(intrinsic->name));
    if (described->type_count && described->type_count != node->operand_count + 1)
        refuse(reader, "'%.*s' takes %d arguments, not %u", NAME_ARGUMENTS(intrinsic->name),
               described->type_count - 1, node->operand_count);
    for (uint32_t index = 0; index < described->type_count; index++) {
        Type type = index ? type_of(reader->function, node->operands[index - 1]) : node->type;
        if (fits_rule(rules[index], type, node->type))
            continue;
        Type wanted = rules[index] == CGEN_TYPE_SAME ? node->type : rules[index];
        refuse(reader, "%s of '%.*s' is %s, not %s",
               index ? arena_format(reader->local, "argument %u", index) : "the result",
               NAME_ARGUMENTS(intrinsic->name),
               wanted == CGEN_TYPE_ANY ? "a value" : type_text(compilation, wanted),
               type_text(compilation, type));
    }
}

/* A constrained operation's metadata only says what rounding and exceptions it may assume. */
static Value call_intrinsic(Reader *reader, const Call *call, Node node) {
    const Intrinsic *intrinsic = call->intrinsic;
    const Generic *generic = &intrinsic->generic;
    if (generic->treatment != IGNORED && !intrinsic->is_constrained &&
        call->has_metadata != (generic->treatment == REGISTER))
        refuse(reader, "'%.*s' is %s here with metadata for an argument",
               NAME_ARGUMENTS(intrinsic->name),
               call->has_metadata ? "not supported" : "only valid");
    if (generic->treatment != DESCRIBED && generic->treatment != IGNORED &&
        node.operand_count != generic->argument_count &&
        (generic->treatment != MASKED || node.operand_count != generic->argument_count + 1u))
        refuse(reader, "'%.*s' takes %u arguments, not %u", NAME_ARGUMENTS(intrinsic->name),
               generic->argument_count, node.operand_count);
    if (generic->treatment == DESCRIBED)
        check_signature(reader, intrinsic, &node);
    node.operation = (uint16_t)intrinsic->operation;
    node.flags &= ~(uint32_t)CGEN_FLAG_TAIL;
    Value value = treat(reader, call, node);
    reader_expect_type(reader, type_of(reader->function, value), node.type);
    return value;
}

Value reader_call(Reader *reader, const Call *call) {
    Node node = {.operation = CGEN_OP_INLINE_ASSEMBLY,
                 .flags = call->flags,
                 .type = call->signature.result.type,
                 .operands = call->arguments,
                 .operand_count = call->signature.parameter_count};
    if (node.type != CGEN_VOID)
        reader_check_value_type(reader, node.type);
    if (call->intrinsic) {
        Value value = call_intrinsic(reader, call, node);
        return node.type == CGEN_VOID ? 0 : value;
    }
    if (call->is_variadic)
        refuse(reader, "calls with variable arguments are not supported");
    if (call->has_metadata)
        refuse(reader, "only intrinsics take metadata");
    CgenSignature *signature = arena_copy(reader->kept, &call->signature, sizeof *signature);
    signature->parameters = arena_copy(reader->kept, signature->parameters,
                                       signature->parameter_count * sizeof(CgenParameter));
    node.detail.call = signature;
    if (call->callee) {
        node.operation = CGEN_OP_CALL;
        *--node.operands = call->callee;
        node.operand_count++;
    } else {
        node.flags &= CGEN_FLAG_SIDE_EFFECTS;
    }
    Value value = reader_add(reader, &node);
    return node.type == CGEN_VOID ? 0 : value;
}
