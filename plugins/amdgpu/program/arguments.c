/* A kernel's argument segment: the explicit arguments as a C structure would hold them, then the
 * hidden ones. Parameters become loads of whole aligned words, which are scalar and can merge. */
#include "state.h"

enum {
    SEGMENT_ALIGNMENT = 16,
    HIDDEN_ALIGNMENT = 8,
    HIDDEN_BYTES_V4 = 56,
    HIDDEN_BYTES_V5 = 256,
    USER_SGPR_LIMIT = 16,
};

uint32_t argument_bytes(CgenContext *context, const CgenParameter *parameter) {
    if (parameter->passing & CGEN_PASS_BY_REFERENCE)
        return parameter->pointee_size;
    uint64_t size = context->ir->size_of(context, parameter->type);
    return size > UINT32_MAX ? UINT32_MAX : (uint32_t)size;
}

static uint32_t argument_alignment(CgenContext *context, const CgenParameter *parameter) {
    if (parameter->passing & CGEN_PASS_BY_REFERENCE)
        return larger_of(parameter->alignment, 1);
    return context->ir->alignment_of(context, parameter->type);
}

static bool can_preload(const CgenParameter *parameter) {
    return parameter->passing & CGEN_PASS_IN_REGISTER &&
           !(parameter->passing & CGEN_PASS_BY_REFERENCE) &&
           CGEN_KIND_OF(parameter->type) != CGEN_KIND_AGGREGATE;
}

/* The user registers that remain when every input that the kernel may want is enabled. */
static uint32_t preload_room(CgenContext *context) {
    if (!has_feature(context, "kernarg-preload"))
        return 0;
    Inputs inputs = current_function(context)->possible | INPUT_BIT(INPUT_ARGUMENT_POINTER) |
                    INPUT_BIT(INPUT_FLAT_SCRATCH);
    Input end =
        has_feature(context, "architected-flat-scratch") ? INPUT_FLAT_SCRATCH : INPUT_GROUP_X;
    uint32_t pairs = (uint32_t)__builtin_popcount(inputs & (INPUT_BIT(end) - 1));
    return USER_SGPR_LIMIT - 2 * pairs - (scratch_is_buffer(context) ? scratch_resource().size : 0);
}

ArgumentLayout lay_out_arguments(CgenContext *context, CgenSymbol kernel) {
    const CgenSignature *signature = context->ir->signature(context, kernel);
    ArgumentLayout layout = {
        .offsets = allocate_in_module(context, signature->parameter_count * sizeof(uint32_t)),
        .alignment = WORD_BYTES};
    uint32_t room = preload_room(context);
    for (uint32_t index = 0; index < signature->parameter_count; index++) {
        const CgenParameter *parameter = &signature->parameters[index];
        uint32_t alignment = argument_alignment(context, parameter);
        uint64_t offset = align_up(layout.bytes, alignment);
        if (offset + argument_bytes(context, parameter) > INT32_MAX)
            FAIL(context, summary_of(context, kernel)->location,
                 "the kernel's arguments take more than 2 GB");
        layout.offsets[index] = (uint32_t)offset;
        layout.bytes = (uint32_t)offset + argument_bytes(context, parameter);
        layout.alignment = larger_of(layout.alignment, alignment);
        uint32_t words = (layout.bytes + WORD_BYTES - 1) / WORD_BYTES;
        if (can_preload(parameter) && words <= room)
            layout.preloaded_words = words;
        else
            room = 0;
    }
    layout.hidden_offset = (uint32_t)align_up(layout.bytes, HIDDEN_ALIGNMENT);
    return layout;
}

uint32_t hidden_bytes(CgenContext *context, const Kernel *kernel) {
    if (!(kernel->inputs & INPUT_BIT(INPUT_HIDDEN_POINTER)))
        return 0;
    uint32_t bytes = program_state(context)->version >= 5 ? HIDDEN_BYTES_V5 : HIDDEN_BYTES_V4;
    read_numbers(context->ir->attribute(context, kernel->symbol, "amdgpu-implicitarg-num-bytes"),
                 &bytes, 1);
    return bytes;
}

uint32_t argument_segment_bytes(CgenContext *context, const Kernel *kernel) {
    uint32_t hidden = hidden_bytes(context, kernel);
    uint32_t end = hidden ? kernel->arguments.hidden_offset + hidden : kernel->arguments.bytes;
    return (uint32_t)align_up(end, WORD_BYTES);
}

CgenValue argument_address(CgenContext *context, uint32_t offset) {
    CgenValue base = ir_query(context, CGEN_I64, "amdgcn.kernarg.segment.ptr");
    if (!offset)
        return base;
    return IR_BUILD(context, CGEN_OP_POINTER_ADD, CGEN_I64,
                    IR_OPERANDS(base, ir_constant(context, CGEN_I64, offset)),
                    .flags = CGEN_FLAG_NO_UNSIGNED_WRAP | CGEN_FLAG_NO_SIGNED_WRAP);
}

static CgenValue load_argument(CgenContext *context, CgenType type, uint32_t offset) {
    uint32_t alignment = (offset | SEGMENT_ALIGNMENT) & -(offset | SEGMENT_ALIGNMENT);
    return ir_load(context, type, argument_address(context, offset), SPACE_CONSTANT, alignment,
                   CGEN_FLAG_INVARIANT);
}

static CgenValue preloaded_words(CgenContext *context, uint32_t first, uint32_t count) {
    CgenValue words[USER_SGPR_LIMIT];
    for (uint32_t index = 0; index < count; index++)
        words[index] =
            INTRINSIC(context, CGEN_I32, "amdgpu.preloaded", ir_word(context, first + index));
    if (count == 1)
        return words[0];
    CgenValue vector = IR_BUILD(context, CGEN_OP_COMPOSE, CGEN_VECTOR(CGEN_I32, count),
                                .operands = words, .operand_count = count);
    return ir_bitcast(context, CGEN_INTEGER(32 * count), vector);
}

/* Of a scalar or a vector, without padding. */
static uint32_t bits_of(CgenContext *context, CgenType type) {
    CgenType element = CGEN_ELEMENT_OF(type);
    uint32_t width = CGEN_KIND_OF(type) == CGEN_KIND_POINTER
                         ? 8 * (uint32_t)context->ir->size_of(context, element)
                         : CGEN_WIDTH_OF(element);
    return width * larger_of(CGEN_LENGTH_OF(type), 1);
}

static CgenValue address_of_argument(CgenContext *context, CgenType pointer, uint32_t offset) {
    CgenValue address = argument_address(context, offset);
    return context->ir->size_of(context, pointer) == WORD_BYTES
               ? ir_convert(context, CGEN_OP_TRUNC, CGEN_I32, address)
               : address;
}

CgenValue lower_kernel_parameter(CgenContext *context, uint32_t index) {
    const Kernel *kernel = current_function(context)->kernel;
    const CgenParameter *parameter =
        &context->ir->signature(context, kernel->symbol)->parameters[index];
    CgenType type = parameter->type;
    uint32_t offset = kernel->arguments.offsets[index];
    if (parameter->passing & CGEN_PASS_BY_REFERENCE)
        return address_of_argument(context, type, offset);
    if (CGEN_KIND_OF(type) == CGEN_KIND_AGGREGATE)
        return load_argument(context, type, offset);

    uint32_t bits = bits_of(context, type);
    uint32_t first = offset / WORD_BYTES;
    uint32_t words = (bits + 31) / 32;
    bool is_preloaded = first + words <= kernel->arguments.preloaded_words &&
                        context->ir->size_of(context, CGEN_ELEMENT_OF(type)) <= sizeof(uint64_t);
    if (!is_preloaded && (bits % 32 == 0 || 32 * words > CGEN_TYPE_FIELD_MAX))
        return load_argument(context, type, offset);
    CgenValue value = is_preloaded
                          ? preloaded_words(context, first, words)
                          : load_argument(context, CGEN_INTEGER(32 * words), first * WORD_BYTES);
    if (offset % WORD_BYTES)
        value = ir_with(context, CGEN_OP_LSHR, value, (uint64_t)(offset % WORD_BYTES) * 8);
    if (bits % 32)
        value = ir_convert(context, CGEN_OP_TRUNC, CGEN_INTEGER(bits), value);
    return type == CGEN_INTEGER(bits) ? value : ir_bitcast(context, type, value);
}

/* Firmware that preloads arguments enters a kernel 256 bytes further on. Older firmware enters
 * here, and the arguments are loaded in its stead. */
void emit_preload_fallback(CgenContext *context) {
    static const char *const loads[] = {"s_load_b32", "s_load_b64", "s_load_b128", "s_load_b256"};
    const Current *current = current_function(context);
    uint32_t count = current->kernel ? current->kernel->arguments.preloaded_words : 0;
    if (!count || !has_feature(context, "preload-depends-on-firmware"))
        return;
    CgenOperand segment = physical(current->registers[INPUT_ARGUMENT_POINTER], 2);
    for (uint32_t done = 0; done < count;) {
        uint32_t first = current->preload_register + done;
        uint32_t log2 = COUNT_OF(loads) - 1;
        while (1u << log2 > count - done || first % (log2 > 1 ? 4 : 1u << log2))
            log2--;
        EMIT(context, loads[log2], physical(first, 1u << log2), segment, no_operand(),
             attribute(context, "offset", (int64_t)done * WORD_BYTES));
        done += 1u << log2;
    }
    EMIT(context, "s_waitcnt", immediate(0));
    EMIT(context, "s_branch", (CgenOperand){.kind = CGEN_OPERAND_BLOCK, .size = 1});
}
