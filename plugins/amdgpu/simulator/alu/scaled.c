/* Conversions to and from floats of 4, 6 and 8 bits that share a scale (CDNA4 ISA 7.3).
 *
 * The scale is the exponent of a 32-bit float, and belongs to the small floats (CDNA5 ISA 7.6.3):
 * each stands for itself times the scale. So widening multiplies, and narrowing divides. */
#include <math.h>

#include "alu.h"

enum { MOST_WORDS = 32 };

typedef struct Conversion {
    const Type *from, *to;
    uint32_t count;        /* of elements */
    uint32_t source_count; /* their elements alternate; the scale follows them */
    uint32_t first_source_bit, first_result_bit;
} Conversion;

static void write_bits(uint32_t *words, uint32_t first, uint32_t count, uint64_t bits) {
    for (uint32_t at = first; at < first + count; at++, bits >>= 1)
        words[at / 32] = (words[at / 32] & ~(1U << at % 32)) | (uint32_t)(bits & 1) << at % 32;
}

static double source_element(Wave *wave, const Instruction *instruction, uint64_t lane,
                             uint32_t index) {
    const Conversion *conversion = instruction->plan;
    const Type *type = conversion->from;
    CgenOperand source = instruction->operands[1 + index % conversion->source_count];
    uint32_t first = conversion->first_source_bit + index / conversion->source_count * type->bits;
    uint64_t bits = read_bits(wave, source, lane, first, type->bits);
    if (type == &f32_type && !(wave->mode & MODE_F32_DENORMAL_SOURCES))
        bits = flush_denormal(bits, type);
    double value = decode_float(bits, type);
    value = source.modifiers & CGEN_MODIFIER_ABSOLUTE ? fabs(value) : value;
    return source.modifiers & CGEN_MODIFIER_NEGATE ? -value : value;
}

uint64_t encode_element(Wave *wave, int lane, double value, const Type *type) {
    bool has_specials = type->specials != SPECIALS_NONE;
    if (isnan(value) && !has_specials)
        fail_in_lane(wave->run, lane, "the manual does not say what a NaN becomes in %s",
                     type->name);
    bool may_saturate = type->bits == 8 || (type == &f16_type && isfinite(value));
    bool saturates = !has_specials || (may_saturate && wave->mode & MODE_F16_SATURATES);
    if (saturates && fabs(value) > largest_float(type))
        value = copysign(largest_float(type), value);
    return encode_float(value, type);
}

static void convert(Wave *wave, const Instruction *instruction) {
    const Conversion *conversion = instruction->plan;
    const CgenOperand *result = &instruction->operands[0];
    const Type *type = conversion->to;
    FOR_EACH_LANE(lane, active_lanes(wave)) {
        uint64_t bits = read_lane(wave, &instruction->operands[1 + conversion->source_count], lane);
        double scale = decode_scale(exponent_field(bits, &f32_type));
        uint32_t words[MOST_WORDS] = {vector_register(wave, result->id)[lane]};
        for (uint32_t i = 0; i < conversion->count; i++) {
            double value = source_element(wave, instruction, lane, i);
            value = type->bits > 8 ? value * scale : value / scale;
            write_bits(words, conversion->first_result_bit + i * type->bits, type->bits,
                       encode_element(wave, (int)lane, value, type));
        }
        for (uint32_t i = 0; i < result->size; i++)
            vector_register(wave, result->id + i)[lane] = words[i];
    }
}

/* Where the elements fill only a byte or a half of a word, op_sel says which. */
static void prepare(Run *run, Instruction *instruction) {
    Conversion *conversion = allocate(run, sizeof *conversion);
    conversion->from = type_in_name(&run->processor, instruction->name, 0);
    conversion->to = type_in_name(&run->processor, instruction->name, 1);
    conversion->count = instruction->operation->variant;
    conversion->source_count = conversion->from == &f32_type ? 2 : 1;
    uint32_t selects = (uint32_t)instruction->attributes[ATTRIBUTE_OP_SEL];
    uint32_t result_bits = conversion->count * conversion->to->bits;
    conversion->first_source_bit = selects % 4 * conversion->count * conversion->from->bits % 32;
    if (result_bits < 32)
        conversion->first_result_bit = selects / 4 * 8 / result_bits * result_bits;
    instruction->plan = conversion;
}

#define SCALED(pattern, count)                                                      \
    {                                                                               \
        .names = "v_cvt_scalef32_" pattern, .prepare = prepare, .execute = convert, \
        .variant = (count)                                                          \
    }

const Operation scaled_operations[] = {
    SCALED("{f32,f16}_{fp8,bf8}", 1),
    SCALED("pk_{f32,f16,bf16}_{fp8,bf8,fp4}", 2),
    SCALED("pk_{fp8,bf8,fp4}_{f32,f16,bf16}", 2),
    SCALED("pk32_{f32,f16,bf16}_{fp6,bf6}", 32),
    SCALED("pk32_{fp6,bf6}_{f16,bf16}", 32),
    SCALED("2xpk16_{fp6,bf6}_f32", 32),
    {0},
};
