/* Carries out an arithmetic instruction's plan. Every source is read before any result is written.
 */
#include <fenv.h>
#include <math.h>

#include "alu.h"

enum { ALLOWS_DENORMAL_SOURCES = 1, ALLOWS_DENORMAL_RESULTS = 2, INDEXED_RESULT = 3 };

typedef struct Outcome {
    uint64_t lanes;
    uint64_t flags;
    uint64_t bits[MOST_LANES];
} Outcome;

/* MODE has a field for 32-bit floats, and after it one for the other sizes. */
static uint32_t mode_field(const Wave *wave, uint32_t first, const Type *type) {
    return wave->mode >> (first + (type->bits == 32 ? 0 : 2)) & 3;
}

static bool flushes(const Wave *wave, const Part *part, const Type *type, uint32_t allowance) {
    if (type->kind != TYPE_FLOAT || type->bits == 8)
        return false;
    bool is_own_type = type == part->sources[0].type || type->bits == 32;
    bool is_mixed_half = type->bits == 16 && has_attribute(part->instruction, ATTRIBUTE_OP_SEL_HI);
    return (part->flushes_always && is_own_type && !is_mixed_half) ||
           !(mode_field(wave, 4, type) & allowance);
}

/* Moves a vector operand by M0, while s_set_gpr_idx_on says so. */
static CgenOperand indexed(Wave *wave, CgenOperand operand, uint32_t position) {
    uint32_t m0 = wave->scalars[REGISTER_M0];
    if (wave->mode & MODE_INDEXING && is_vector_register(&operand) && m0 >> (12 + position) & 1) {
        operand.id += m0 & 0xff;
        check_allocation(wave->run, operand.id, operand.size);
        check_arrived(wave, halves_of(operand.id, operand.size));
    }
    return operand;
}

static inline Value interpret(const Source *source, uint64_t word, bool flush) {
    const Type *type = source->type;
    uint64_t bits = bit_field(word, source->shift, source->bits);
    if (source->is_signed_field)
        bits = (uint64_t)sign_extend(bits, source->bits);
    bits &= low_bits(type->bits);
    if (source->absolute)
        bits &= ~sign_bit(type);
    if (source->negate)
        bits ^= sign_bit(type);
    if (type->kind == TYPE_FLOAT)
        return (Value){.f = decode_float(flush ? flush_denormal(bits, type) : bits, type)};
    return (Value){.i = type->kind == TYPE_SIGNED ? (Integer)sign_extend(bits, type->bits) : bits};
}

/* Most sources are, and need none of the above. */
static bool is_plain_word(const Source *source) {
    return source->type->kind != TYPE_FLOAT && source->type->bits == 32 && source->bits == 32 &&
           !source->shift && !source->absolute && !source->negate;
}

/* `from` is NULL, or the lane that each lane reads. */
static void gather(Wave *wave, const Part *part, uint32_t position, uint64_t lanes,
                   const int8_t *from, Value *values) {
    const Source source = part->sources[position];
    CgenOperand operand = indexed(wave, source.operand, position);
    bool flush =
        !part->keeps_denormal_sources && flushes(wave, part, source.type, ALLOWS_DENORMAL_SOURCES);
    if (source.kind == SOURCE_MASK_BIT) {
        check_arrived(wave, halves_of(operand.id, is_register(&operand) ? operand.size : 0));
        uint64_t mask = read_scalar(wave, &operand);
        FOR_EACH_LANE(lane, lanes)
            values[lane].i = mask >> lane & 1;
    } else if (!is_vector_register(&operand)) {
        Value value = interpret(&source, read_scalar(wave, &operand), flush);
        FOR_EACH_LANE(lane, lanes)
            values[lane] = value;
    } else if (!from && is_plain_word(&source)) {
        const uint32_t *words = vector_register(wave, operand.id);
        int64_t sign = source.type->kind == TYPE_SIGNED ? INT32_MIN : 0;
        FOR_EACH_LANE(lane, lanes)
            values[lane].i = (int64_t)(words[lane] ^ (uint32_t)sign) + sign;
    } else {
        FOR_EACH_LANE(lane, lanes) {
            int origin = from ? from[lane] : (int)lane;
            uint64_t word = origin == NO_LANE ? 0 : read_lane(wave, &operand, (uint64_t)origin);
            values[lane] = interpret(&source, word, flush);
        }
    }
}

/* Vega ISA 6.2.2: before the IEEE bit went, it and denormal results each switched omod off. */
static double output_scale(const Wave *wave, const Part *part) {
    static const double scales[] = {1, 2, 4, 0.5};
    bool is_off =
        wave->mode & MODE_IEEE || mode_field(wave, 4, part->result.type) & ALLOWS_DENORMAL_RESULTS;
    if (wave->run->processor.has_ieee_mode && is_off)
        return 1;
    return scales[part->instruction->attributes[ATTRIBUTE_OMOD] & 3];
}

static double clamp_float(const Wave *wave, double value) {
    if (isnan(value))
        return wave->mode & MODE_DX10_CLAMP || !wave->run->processor.has_ieee_mode ? 0 : value;
    return value <= 0 ? 0 : fmin(value, 1);
}

static void finish_floats(const Wave *wave, const Part *part, const Value *values,
                          Outcome *outcome) {
    const Type *type = part->result.type;
    double scale = output_scale(wave, part);
    bool flush = scale != 1 || flushes(wave, part, type, ALLOWS_DENORMAL_RESULTS);
    bool saturates = type == &f16_type && wave->mode & MODE_F16_SATURATES;
    FOR_EACH_LANE(lane, outcome->lanes) {
        double value = values[lane].f;
        if (scale != 1)
            value = decode_float(encode_float(value, type), type) * scale + 0.0;
        if (part->instruction->attributes[ATTRIBUTE_CLAMP])
            value = clamp_float(wave, value);
        if (saturates && isfinite(value) && fabs(value) > largest_float(type))
            value = copysign(largest_float(type), value);
        uint64_t bits = encode_float(value, type);
        outcome->bits[lane] = flush ? flush_denormal(bits, type) : bits;
    }
}

static void finish_integers(const Part *part, const Type *type, const Value *values,
                            Outcome *outcome) {
    bool clamps = part->instruction->attributes[ATTRIBUTE_CLAMP] && type->name[0] != 'b';
    uint64_t mask = low_bits(type->bits);
    FOR_EACH_LANE(lane, outcome->lanes)
        outcome->bits[lane] =
            (uint64_t)(clamps ? saturate(values[lane].i, type) : values[lane].i) & mask;
}

static int rounding_of(const Wave *wave, const Type *type) {
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    return type->kind == TYPE_FLOAT ? modes[mode_field(wave, 0, type)] : FE_TONEAREST;
}

static void compute(Wave *wave, const Part *part, bool is_scalar, Outcome *outcome) {
    const Instruction *instruction = part->instruction;
    const Type *result_type = part->result.type ? part->result.type : &u64_type;
    Value values[MOST_SOURCES][MOST_LANES];
    int8_t from[MOST_LANES];
    bool is_routed = has_attribute(instruction, ATTRIBUTE_DPP_CTRL) ||
                     has_attribute(instruction, ATTRIBUTE_DPP8);
    uint64_t lanes = is_scalar ? 1 : active_lanes(wave);
    outcome->lanes = lanes = is_routed ? route_lanes(wave, instruction, from) : lanes;
    for (uint32_t i = 0; i < part->source_count; i++)
        gather(wave, part, i, lanes, is_routed && i == 0 ? from : NULL, values[i]);
    int rounding = rounding_of(wave, result_type);
    if (rounding != FE_TONEAREST)
        fesetround(rounding);
    Lane state = {wave, instruction, part->type, part->earlier_type, result_type, 0, false};
    outcome->flags = part->formula(state, lanes, values);
    if (result_type->kind == TYPE_FLOAT)
        finish_floats(wave, part, values[0], outcome);
    else
        finish_integers(part, result_type, values[0], outcome);
    if (rounding != FE_TONEAREST)
        fesetround(FE_TONEAREST);
}

static void write_vector(Wave *wave, const Result *result, const Outcome *outcome) {
    uint32_t *words = vector_register(wave, indexed(wave, result->operand, INDEXED_RESULT).id +
                                                result->shift / 32);
    uint32_t shift = result->shift % 32;
    uint32_t field = (uint32_t)(low_bits(result->bits) << shift);
    uint32_t kept = result->fill == FILL_PRESERVE ? ~field : 0;
    bool extends = result->fill == FILL_SIGN;
    uint32_t width = result->bits;
    FOR_EACH_LANE(lane, outcome->lanes) {
        uint64_t bits = outcome->bits[lane];
        words[lane] = extends ? (uint32_t)sign_extend(bits, width) << shift
                              : (words[lane] & kept) | ((uint32_t)bits << shift & field);
    }
    if (result->bits == 64)
        FOR_EACH_LANE(lane, outcome->lanes)
            words[MOST_LANES + lane] = (uint32_t)(outcome->bits[lane] >> 32);
}

static void commit(Wave *wave, const Part *part, bool is_scalar, const Outcome *outcome) {
    if (is_vector_register(&part->result.operand))
        write_vector(wave, &part->result, outcome);
    else if (is_scalar)
        write_scalar(wave, &part->result.operand, outcome->bits[0]);
    write_scalar(wave, &part->flags, outcome->flags);
    if (part->tests_result)
        wave->scalars[REGISTER_SCC] =
            (outcome->bits[0] & low_bits(part->result.type ? 64 : part->type->bits)) != 0;
    if (!part->sets_exec)
        return;
    CgenOperand exec = {.kind = CGEN_OPERAND_REGISTER, .id = REGISTER_EXEC};
    exec.size = (uint8_t)((is_scalar ? part->type->bits : wave->size) / 32);
    write_scalar(wave, &part->old_exec, read_scalar(wave, &exec));
    write_scalar(wave, &exec, is_scalar ? outcome->bits[0] : outcome->flags);
}

void execute_arithmetic(Wave *wave, const Instruction *instruction) {
    const Plan *plan = instruction->plan;
    Outcome outcomes[COUNT_OF(plan->parts)];
    for (uint32_t i = 0; i < plan->part_count; i++)
        compute(wave, &plan->parts[i], plan->is_scalar, &outcomes[i]);
    for (uint32_t i = 0; i < plan->part_count; i++)
        commit(wave, &plan->parts[i], plan->is_scalar, &outcomes[i]);
}
