/* An intrinsic is known by its name without the types at its end: as a generic one, as one of the
 * family's obsolete ones, or from the description. Each name is looked up once. */
#include "04-read/intrinsics.h"

#include "01-target/target.h"

#include <glib.h>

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
    {"experimental.convergence.entry", IGNORED, 0, 0, false},
    {"experimental.convergence.anchor", IGNORED, 0, 0, false},
    {"experimental.convergence.loop", IGNORED, 0, 0, false},
    {"expect", IDENTITY, 0, 2, false},
    {"expect.with.probability", IDENTITY, 0, 3, false},
    {"ssa.copy", IDENTITY, 0, 1, false},
    {"launder.invariant.group", IDENTITY, 0, 1, false},
    {"strip.invariant.group", IDENTITY, 0, 1, false},
    {"annotation", IDENTITY, 0, 4, false},
    {"ptr.annotation", IDENTITY, 0, 5, false},
    {"is.constant", UNKNOWABLE, 0, 1, false},
    {"frameaddress", UNKNOWABLE, 0, 1, false},
    {"get.dynamic.area.offset", UNKNOWABLE, 0, 0, false},
    {"allow.runtime.check", PERMITTED, 0, 0, false},
    {"allow.ubsan.check", PERMITTED, 0, 0, false},
    {"experimental.widenable.condition", PERMITTED, 0, 0, false},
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

static const struct {
    Generic generic;
    Expansion *expand;
} expansions[] = {
    {{"vector.reverse", EXPANDED, 0, 1, false}, expand_reverse},
    {{"vector.splice", EXPANDED, 0, 3, false}, expand_splice_left},
    {{"vector.splice.left", EXPANDED, 0, 3, false}, expand_splice_left},
    {{"vector.splice.right", EXPANDED, 0, 3, false}, expand_splice_right},
    {{"vector.extract", EXPANDED, 0, 2, false}, expand_extract},
    {{"vector.insert", EXPANDED, 0, 3, false}, expand_insert},
    {{"vector.interleave2", EXPANDED, 0, 2, false}, expand_interleave},
    {{"vector.interleave3", EXPANDED, 0, 3, false}, expand_interleave},
    {{"vector.interleave4", EXPANDED, 0, 4, false}, expand_interleave},
    {{"vector.interleave5", EXPANDED, 0, 5, false}, expand_interleave},
    {{"vector.interleave6", EXPANDED, 0, 6, false}, expand_interleave},
    {{"vector.interleave7", EXPANDED, 0, 7, false}, expand_interleave},
    {{"vector.interleave8", EXPANDED, 0, 8, false}, expand_interleave},
    {{"vector.deinterleave2", EXPANDED, 0, 1, false}, expand_deinterleave},
    {{"vector.deinterleave3", EXPANDED, 0, 1, false}, expand_deinterleave},
    {{"vector.deinterleave4", EXPANDED, 0, 1, false}, expand_deinterleave},
    {{"vector.deinterleave5", EXPANDED, 0, 1, false}, expand_deinterleave},
    {{"vector.deinterleave6", EXPANDED, 0, 1, false}, expand_deinterleave},
    {{"vector.deinterleave7", EXPANDED, 0, 1, false}, expand_deinterleave},
    {{"vector.deinterleave8", EXPANDED, 0, 1, false}, expand_deinterleave},
    {{"vector.partial.reduce.add", EXPANDED, CGEN_OP_ADD, 2, false}, expand_partial_sum},
    {{"vector.partial.reduce.fadd", EXPANDED, CGEN_OP_FADD, 2, false}, expand_partial_sum},
    {{"umul.fix", EXPANDED, CGEN_OP_MUL, 3, false}, expand_fixed_point},
    {{"umul.fix.sat", EXPANDED, CGEN_OP_MUL, 3, false}, expand_fixed_point},
    {{"smul.fix", EXPANDED, CGEN_OP_MUL, 3, true}, expand_fixed_point},
    {{"smul.fix.sat", EXPANDED, CGEN_OP_MUL, 3, true}, expand_fixed_point},
    {{"udiv.fix", EXPANDED, CGEN_OP_UDIV, 3, false}, expand_fixed_point},
    {{"udiv.fix.sat", EXPANDED, CGEN_OP_UDIV, 3, false}, expand_fixed_point},
    {{"sdiv.fix", EXPANDED, CGEN_OP_SDIV, 3, true}, expand_fixed_point},
    {{"sdiv.fix.sat", EXPANDED, CGEN_OP_SDIV, 3, true}, expand_fixed_point},
    {{"masked.expandload", EXPANDED, CGEN_OP_LOAD, 3, false}, expand_dense_access},
    {{"masked.compressstore", EXPANDED, CGEN_OP_STORE, 3, false}, expand_dense_access},
    {{"clmul", EXPANDED, 0, 2, false}, expand_carryless_product},
    {{"modf", EXPANDED, 0, 1, false}, expand_modf},
    {{"fptrunc.round", EXPANDED, 0, 1, false}, expand_directed_truncation},
    {{"get.active.lane.mask", EXPANDED, 0, 2, false}, expand_active_lanes},
    {{"load.relative", EXPANDED, 0, 2, false}, expand_relative_load},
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
    for (size_t index = 0; index < COUNT_OF(expansions); index++) {
        if (name_is(name, expansions[index].generic.name)) {
            intrinsic->generic = expansions[index].generic;
            intrinsic->expand = expansions[index].expand;
            return true;
        }
    }
    for (const CgenObsolete *old = reader->compilation->family->obsolete; old && old->name; old++) {
        if (name_is(name, old->name)) {
            intrinsic->generic.treatment = OBSOLETE;
            intrinsic->operation = old->operation;
            intrinsic->obsolete = old;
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

/* Constrained operations become plain ones, which may be moved across a change of the rounding. */
void reader_check_rounding(Reader *reader, const Intrinsic *intrinsic) {
    reader->has_constrained |= intrinsic->is_constrained;
    reader->sets_rounding |= name_starts_with(intrinsic->name, "llvm.set.");
    if (reader->has_constrained && reader->sets_rounding)
        refuse(reader, "constrained intrinsics are not supported in a module that changes the "
                       "floating-point environment");
}

const Intrinsic *reader_intrinsic(Reader *reader, Name name) {
    uint32_t number = name_find(&reader->intrinsic_names, name);
    if (number)
        return reader->intrinsics.items[number - 1];
    name.text = arena_text(reader->file, name.text, name.length);
    PUSH(reader->file, reader->intrinsics, identify(reader, name));
    reader_check_rounding(reader, LAST(reader->intrinsics));
    *name_slot(&reader->intrinsic_names, name) = reader->intrinsics.count;
    return LAST(reader->intrinsics);
}

bool intrinsic_is_ignored(const Intrinsic *intrinsic) {
    return intrinsic->generic.treatment == IGNORED || intrinsic->generic.treatment == PERMITTED;
}
