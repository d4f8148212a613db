/* LLVM's attributes by number, and what those of a parameter mean for its passing. */
#include "04-read/reader.h"

static const char names[ATTRIBUTE_COUNT][36] = {
    /* clang-format off */
    "", "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest",
    "noalias", "nobuiltin", "nocapture", "noduplicate", "noimplicitfloat", "noinline",
    "nonlazybind", "noredzone", "noreturn", "nounwind", "optsize", "readnone", "readonly",
    "returned", "returns_twice", "signext", "alignstack", "ssp", "sspreq", "sspstrong", "sret",
    "sanitize_address", "sanitize_thread", "sanitize_memory", "uwtable", "zeroext", "builtin",
    "cold", "optnone", "inalloca", "nonnull", "jumptable", "dereferenceable",
    "dereferenceable_or_null", "convergent", "safestack", "argmemonly", "swiftself", "swifterror",
    "norecurse", "inaccessiblememonly", "inaccessiblemem_or_argmemonly", "allocsize", "writeonly",
    "speculatable", "strictfp", "sanitize_hwaddress", "nocf_check", "optforfuzzing",
    "shadowcallstack", "speculative_load_hardening", "immarg", "willreturn", "nofree", "nosync",
    "sanitize_memtag", "preallocated", "nomerge", "null_pointer_is_valid", "noundef", "byref",
    "mustprogress", "nocallback", "hot", "noprofile", "vscale_range", "swiftasync",
    "nosanitize_coverage", "elementtype", "disable_sanitizer_instrumentation", "nosanitize_bounds",
    "allocalign", "allocptr", "allockind", "presplitcoroutine", "fn_ret_thunk_extern",
    "skipprofile", "memory", "nofpclass", "optdebug", "writable", "coro_only_destroy_when_complete",
    "dead_on_unwind", "range", "sanitize_numerical_stability", "initializes", "hybrid_patchable",
    "sanitize_realtime", "sanitize_realtime_blocking", "coro_elide_safe", "noext",
    "nodivergencesource", "sanitize_type", "captures", "dead_on_return", "sanitize_alloc_token",
    "nocreateundeforpoison",
    /* clang-format on */
};

static const uint16_t passings[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_BYVAL] = CGEN_PASS_BY_VALUE,
    [ATTRIBUTE_BYREF] = CGEN_PASS_BY_REFERENCE,
    [5] = CGEN_PASS_IN_REGISTER,    /* inreg */
    [9] = CGEN_PASS_NO_ALIAS,       /* noalias */
    [20] = CGEN_PASS_READ_ONLY,     /* readnone */
    [21] = CGEN_PASS_READ_ONLY,     /* readonly */
    [24] = CGEN_PASS_SIGN_EXTENDED, /* signext */
    [29] = CGEN_PASS_RESULT,        /* sret */
    [34] = CGEN_PASS_ZERO_EXTENDED, /* zeroext */
    [52] = CGEN_PASS_WRITE_ONLY,    /* writeonly */
};

const char *attribute_name(uint64_t number) {
    return number && number < ATTRIBUTE_COUNT ? names[number] : NULL;
}

void reader_parameter_attribute(Reader *reader, CgenParameter *parameter, uint64_t number,
                                uint64_t argument) {
    if (number < ATTRIBUTE_COUNT)
        parameter->passing |= passings[number];
    if (number == ATTRIBUTE_ALIGN)
        parameter->alignment = reader_alignment(reader, argument);
    if (number != ATTRIBUTE_BYVAL && number != ATTRIBUTE_BYREF)
        return;
    uint64_t size = reader_size_of(reader, (Type)argument);
    if (parameter->type != CGEN_POINTER(CGEN_SPACE_OF(parameter->type)) ||
        size > LARGEST_INITIALISER)
        refuse(reader, "'%s' is for pointers to at most 1 GiB", names[number]);
    parameter->pointee_type = (Type)argument;
    parameter->pointee_size = (uint32_t)size;
    if (!parameter->alignment)
        parameter->alignment = type_alignment(reader->module, (Type)argument);
}
