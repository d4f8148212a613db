/* Works out once, from an operation's signature and an instruction's attributes, which bits of
 * which registers its sources and results are. */
#include "alu.h"

enum { OP_SEL_RESULT = 3, SELECT_WORD_0 = 4, SELECT_DWORD = 6 };

typedef struct Planner {
    Run *run;
    Instruction *instruction;
    Part *part;
    uint32_t next_operand;
    uint32_t source_operands[MOST_SOURCES]; /* MOST_OPERANDS for one that is no operand */
} Planner;

static CgenOperand named_register(uint32_t number, uint32_t size) {
    return (CgenOperand){.kind = CGEN_OPERAND_REGISTER, .size = (uint8_t)size, .id = number};
}

static uint32_t mask_words(const Planner *planner) {
    return planner->run->wave->size / 32;
}

static const Type *type_of_letter(const Planner *planner, char letter) {
    static const char letters[] = "wuUiIhf";
    static const Type *const types[] = {&u16_type, &u32_type, &u64_type, &i32_type,
                                        &i64_type, &f16_type, &f32_type};
    const Type *type = planner->part->type;
    if (strchr(letters, letter))
        return types[strchr(letters, letter) - letters];
    if (letter == 'R')
        return planner->part->earlier_type;
    if (letter == 't')
        return type->bits == 64 ? &u64_type : (type->bits == 32 ? &u32_type : &u16_type);
    return type;
}

static CgenOperand take_operand(Planner *planner) {
    if (planner->next_operand == planner->instruction->operand_count)
        fail(planner->run, "the instruction has fewer operands than its operation needs");
    return planner->instruction->operands[planner->next_operand++];
}

static void add_result(Planner *planner, char letter) {
    Part *part = planner->part;
    switch (letter) {
    case 'm':
        part->flags = take_operand(planner);
        break;
    case 'c':
        part->flags = named_register(REGISTER_SCC, 1);
        break;
    case 'x':
        part->old_exec = take_operand(planner);
        break;
    case 'z':
        part->tests_result = true;
        break;
    case 'e':
        part->sets_exec = true;
        break;
    default:
        part->result.operand = take_operand(planner);
        part->result.type = type_of_letter(planner, letter);
        part->result.bits = (uint8_t)part->result.type->bits;
    }
}

static Source source_of_letter(Planner *planner, char letter) {
    const Part *part = planner->part;
    switch (letter) {
    case 'c':
        return (Source){.operand = named_register(REGISTER_SCC, 1), .type = &u32_type};
    case 'e':
        return (Source){.operand = named_register(REGISTER_EXEC, part->type->bits / 32),
                        .type = part->type};
    case 'D':
        return (Source){.operand = part->result.operand, .type = part->result.type};
    case 'v':
        return (Source){.operand = named_register(REGISTER_VCC, mask_words(planner)),
                        .kind = SOURCE_MASK_BIT,
                        .type = &u64_type};
    case 'm':
        return (Source){
            .operand = take_operand(planner), .kind = SOURCE_MASK_BIT, .type = &u64_type};
    case 'k':
        return (Source){.operand = take_operand(planner),
                        .type = part->type->name[0] == 'u' ? &u16_type : &i16_type};
    default:
        return (Source){.operand = take_operand(planner), .type = type_of_letter(planner, letter)};
    }
}

static void add_source(Planner *planner, char letter) {
    Part *part = planner->part;
    uint32_t position = planner->next_operand;
    Source source = source_of_letter(planner, letter);
    source.bits = (uint8_t)source.type->bits;
    source.absolute = source.operand.modifiers & CGEN_MODIFIER_ABSOLUTE;
    source.negate = source.operand.modifiers & CGEN_MODIFIER_NEGATE;
    bool is_operand = planner->next_operand > position;
    planner->source_operands[part->source_count] = is_operand ? position : MOST_OPERANDS;
    part->sources[part->source_count++] = source;
}

static void read_signature(Planner *planner, const char *signature) {
    for (; *signature != '='; signature++)
        add_result(planner, *signature);
    for (signature++; *signature && !strchr("!~", *signature); signature++)
        add_source(planner, *signature);
    planner->part->flushes_always = *signature == '!';
    planner->part->keeps_denormal_sources = *signature == '~';
}

static bool attribute_bit(const Instruction *instruction, Attribute attribute, uint32_t bit) {
    return instruction->attributes[attribute] >> bit & 1;
}

static bool is_high_half(const Instruction *instruction, const CgenOperand *operand, uint32_t bit) {
    return operand->modifiers & CGEN_MODIFIER_HIGH_HALF ||
           attribute_bit(instruction, ATTRIBUTE_OP_SEL, bit);
}

/* Vega ISA 6.2.2: where op_sel came, 16-bit results began to leave the other half alone. */
static bool keeps_other_half(const Processor *processor, const Instruction *instruction) {
    bool selects = has_attribute(instruction, ATTRIBUTE_OP_SEL);
    return processor->keeps_upper_half || (selects && !strstr(instruction->name, "_legacy_"));
}

static void select_halves(Planner *planner) {
    Instruction *instruction = planner->instruction;
    Part *part = planner->part;
    Result *result = &part->result;
    if (result->bits == 16 && is_vector_register(&result->operand)) {
        result->shift = is_high_half(instruction, &result->operand, OP_SEL_RESULT) ? 16 : 0;
        if (result->shift || keeps_other_half(&planner->run->processor, instruction))
            result->fill = FILL_PRESERVE;
    }
    for (uint32_t i = 0; i < part->source_count; i++) {
        Source *source = &part->sources[i];
        uint32_t position = planner->source_operands[i];
        if (source->bits != 16)
            continue;
        bool is_operand = position < MOST_OPERANDS;
        bool is_high = is_high_half(instruction, &source->operand, is_operand ? i : OP_SEL_RESULT);
        source->shift = is_high ? 16 : 0;
        if (is_operand && is_vector_register(&source->operand))
            instruction->awaited[position] = one_half(source->operand.id, is_high);
    }
}

static void select_field(int32_t selector, uint8_t *shift, uint8_t *bits) {
    if (selector >= SELECT_DWORD)
        return;
    *bits = selector < SELECT_WORD_0 ? 8 : 16;
    *shift = (uint8_t)(*bits * (selector % SELECT_WORD_0));
}

static void select_sub_dwords(const Instruction *instruction, Part *part) {
    for (uint32_t i = 0; i < 2; i++) {
        Source *source = &part->sources[i];
        if (has_attribute(instruction, ATTRIBUTE_SRC0_SEL + i))
            select_field(instruction->attributes[ATTRIBUTE_SRC0_SEL + i], &source->shift,
                         &source->bits);
        source->is_signed_field = source->operand.modifiers & CGEN_MODIFIER_SIGN_EXTEND;
    }
    if (has_attribute(instruction, ATTRIBUTE_DST_SEL)) {
        part->result.bits = 32;
        part->result.fill = instruction->attributes[ATTRIBUTE_DST_UNUSED];
        select_field(instruction->attributes[ATTRIBUTE_DST_SEL], &part->result.shift,
                     &part->result.bits);
    }
}

/* A form without op_sel_hi takes upper halves for the upper result. */
static void select_packed(const Instruction *instruction, Part *part, bool is_upper) {
    Attribute selects = is_upper ? ATTRIBUTE_OP_SEL_HI : ATTRIBUTE_OP_SEL;
    for (uint32_t i = 0; i < part->source_count; i++) {
        Source *source = &part->sources[i];
        bool is_high =
            has_attribute(instruction, selects) ? attribute_bit(instruction, selects, i) : is_upper;
        source->shift = is_high ? source->bits : 0;
        source->negate ^=
            attribute_bit(instruction, is_upper ? ATTRIBUTE_NEG_HI : ATTRIBUTE_NEG_LO, i);
    }
    part->result.shift = is_upper ? part->result.bits : 0;
    part->result.fill = FILL_PRESERVE;
}

/* The decoder gives the float constants of a mixed operation as halves. */
static int64_t widen_inline_constant(int64_t bits, const Type *half) {
    enum { ONE_OVER_TWO_PI_F16 = 0x3118, ONE_OVER_TWO_PI_F32 = 0x3e22f983 };
    static const double magnitudes[] = {0.5, 1, 2, 4};
    for (size_t i = 0; i < COUNT_OF(magnitudes); i++)
        if ((bits & ~(int64_t)0x8000) == (int64_t)encode_float(magnitudes[i], half))
            return (int64_t)encode_float(decode_float((uint64_t)bits, half), &f32_type);
    return bits == (half == &f16_type ? ONE_OVER_TWO_PI_F16 : ONE_OVER_TWO_PI_F32 >> 16)
               ? ONE_OVER_TWO_PI_F32
               : bits;
}

/* RDNA4 ISA 7.7: op_sel_hi makes a source a half, op_sel says which, and neg_hi is abs. */
static void select_mixed(const Instruction *instruction, Part *part) {
    const Type *half = part->type == &bf16_type ? &bf16_type : &f16_type;
    if (strstr(instruction->name, "_mix_f32")) {
        part->result.type = &f32_type;
        part->result.bits = 32;
    }
    for (uint32_t i = 0; i < part->source_count; i++) {
        Source *source = &part->sources[i];
        source->negate |= attribute_bit(instruction, ATTRIBUTE_NEG_LO, i);
        source->absolute |= attribute_bit(instruction, ATTRIBUTE_NEG_HI, i);
        if (!attribute_bit(instruction, ATTRIBUTE_OP_SEL_HI, i)) {
            if (!is_register(&source->operand))
                source->operand.value = widen_inline_constant(source->operand.value, half);
            continue;
        }
        source->type = half;
        source->bits = 16;
        source->shift = attribute_bit(instruction, ATTRIBUTE_OP_SEL, i) ? 16 : 0;
    }
    part->result.shift = strstr(instruction->name, "mixhi") ? 16 : 0;
    part->result.fill = FILL_PRESERVE;
}

void plan_arithmetic(Run *run, Instruction *instruction, Arithmetic arithmetic) {
    Plan *plan = allocate(run, sizeof *plan);
    Part *part = &plan->parts[plan->part_count++];
    const char *name = instruction->name;
    *part = (Part){.instruction = instruction,
                   .formula = arithmetic.formula,
                   .type = type_in_name(&run->processor, name, 0),
                   .earlier_type = type_in_name(&run->processor, name, 1)};
    Planner planner = {.run = run, .instruction = instruction, .part = part};
    read_signature(&planner, arithmetic.signature);
    if (strncmp(name, "v_pk_", strlen("v_pk_")) == 0) {
        plan->parts[plan->part_count++] = *part;
        select_packed(instruction, &plan->parts[0], false);
        select_packed(instruction, &plan->parts[1], true);
    } else if (strstr(name, "_mix")) {
        select_mixed(instruction, part);
    } else if (has_attribute(instruction, ATTRIBUTE_SRC0_SEL)) {
        select_sub_dwords(instruction, part);
    } else {
        select_halves(&planner);
    }
    plan->is_scalar = name[0] == 's' || strncmp(name, "v_s_", strlen("v_s_")) == 0;
    instruction->plan = plan;
    instruction->execute = execute_arithmetic;
}

void prepare_arithmetic(Run *run, Instruction *instruction) {
    plan_arithmetic(run, instruction, *(const Arithmetic *)instruction->operation->detail);
}

void pair_instructions(Run *run, Instruction *first, const Instruction *second) {
    if (first->execute != execute_arithmetic || second->execute != execute_arithmetic)
        fail(run, "the simulator cannot pair %s with %s", first->name, second->name);
    Plan *plan = allocate(run, sizeof *plan);
    plan->parts[plan->part_count++] = ((const Plan *)first->plan)->parts[0];
    plan->parts[plan->part_count++] = ((const Plan *)second->plan)->parts[0];
    first->plan = plan;
    first->partner = second;
}
