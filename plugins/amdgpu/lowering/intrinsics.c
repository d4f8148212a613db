/* Intrinsics that are not one instruction as they stand. The others go straight to the patterns. */
#include "lowering/lowering.h"

#include "program/program.h"

enum { OPERAND_LIMIT = 6, WORD_LIMIT = 64 };

const char *intrinsic_name(CgenContext *context, const CgenNode *node) {
    return strchr(context->ir->operator_name(context, node->operation), '.') + 1;
}

bool skip_prefix(const char **text, const char *prefix) {
    bool has_it = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += has_it ? strlen(prefix) : 0;
    return has_it;
}

void refuse_intrinsic(CgenContext *context, const CgenNode *node, const char *reason) {
    FAIL(context, ir_place(context), "'llvm.%s' %s",
         context->ir->operator_name(context, node->operation), reason);
}

CgenValue operand_of(CgenContext *context, const CgenNode *node, uint32_t index) {
    if (index >= node->operand_count)
        refuse_intrinsic(context, node, "takes more arguments");
    return node->operands[index];
}

uint64_t immediate_operand(CgenContext *context, const CgenNode *node, uint32_t index) {
    uint64_t bits;
    if (!ir_is_constant(context, operand_of(context, node, index), &bits))
        refuse_intrinsic(context, node, "takes a constant where this call has a variable");
    return bits;
}

uint32_t bits_in(CgenType type) {
    return CGEN_WIDTH_OF(type) * (CGEN_LENGTH_OF(type) ? CGEN_LENGTH_OF(type) : 1);
}

CgenType tuple_of(uint32_t words) {
    return words == 1 ? CGEN_I32 : CGEN_VECTOR(CGEN_I32, words);
}

/* The hardware moves words between lanes. Bit N of `data` says that operand N is such a value. */
static CgenValue word_by_word(CgenContext *context, const CgenNode *node, uint32_t data) {
    uint32_t count = (bits_in(node->type) + 31) / 32;
    if (node->type == CGEN_I32)
        return 0;
    if (CGEN_KIND_OF(node->type) == CGEN_KIND_AGGREGATE || count > WORD_LIMIT ||
        node->operand_count > OPERAND_LIMIT)
        refuse_intrinsic(context, node, "does not take values of this type");
    CgenValue words[WORD_LIMIT];
    CgenValue operands[OPERAND_LIMIT];
    for (uint32_t word = 0; word < count; word++) {
        for (uint32_t index = 0; index < node->operand_count; index++)
            operands[index] = data >> index & 1
                                  ? ir_part(context, CGEN_I32, node->operands[index], word)
                                  : node->operands[index];
        words[word] = IR_BUILD(context, node->operation, CGEN_I32, .operands = operands,
                               .operand_count = node->operand_count);
    }
    return IR_BUILD(context, CGEN_OP_PACK, node->type, .operands = words, .operand_count = count);
}

static CgenValue move_first(CgenContext *context, const CgenNode *node) {
    return word_by_word(context, node, 1);
}

/* In a wave of 32 the instruction does nothing, and would leave its result unset. */
static CgenValue swap_wave_halves(CgenContext *context, const CgenNode *node) {
    return family_of(context)->wave_size == 32 ? node->operands[0] : move_first(context, node);
}

static CgenValue move_first_two(CgenContext *context, const CgenNode *node) {
    return word_by_word(context, node, 3);
}

static CgenValue write_lane(CgenContext *context, const CgenNode *node) {
    return word_by_word(context, node, 5);
}

static CgenValue move_with_dpp(CgenContext *context, const CgenNode *node) {
    const CgenValue *operands = node->operands;
    return INTRINSIC(context, node->type, "amdgcn.update.dpp", operands[0], operands[0],
                     operands[1], operands[2], operands[3], operand_of(context, node, 4));
}

static CgenType mask_type(CgenContext *context) {
    return CGEN_INTEGER(family_of(context)->wave_size);
}

CgenValue lanes_where(CgenContext *context, CgenValue condition) {
    uint64_t holds;
    if (ir_is_constant(context, condition, &holds) && !holds)
        return ir_constant(context, mask_type(context), 0);
    return INTRINSIC(context, mask_type(context), "amdgpu.ballot", condition);
}

static CgenValue ballot(CgenContext *context, const CgenNode *node) {
    return resize(context, node->type, lanes_where(context, operand_of(context, node, 0)));
}

/* LLVM numbers the predicates of floats as the IR here does, and those of integers from 32. */
static CgenValue compare_lanes(CgenContext *context, const CgenNode *node) {
    static const uint8_t orders[] = {CGEN_GREATER, AT_LEAST, CGEN_LESS, CGEN_LESS | CGEN_EQUAL};
    uint64_t number = immediate_operand(context, node, 2);
    bool is_float = CGEN_KIND_OF(ir_type(context, node->operands[0])) != CGEN_KIND_INTEGER;
    if (is_float ? number > 15 : number < 32 || number > 41)
        return ir_undef(context, node->type);
    uint64_t predicate = number;
    if (number >= 34)
        predicate = orders[(number - 34) % 4] | (number >= 38 ? CGEN_SIGNED : 0);
    else if (number >= 32)
        predicate = number == 32 ? CGEN_EQUAL : UNEQUAL;
    CgenValue condition =
        IR_BUILD(context, is_float ? CGEN_OP_FCMP : CGEN_OP_ICMP, CGEN_I1,
                 IR_OPERANDS(node->operands[0], node->operands[1]), .detail.bits = predicate);
    return resize(context, node->type, lanes_where(context, condition));
}

static CgenValue inverse_ballot(CgenContext *context, const CgenNode *node) {
    return INTRINSIC(context, CGEN_I1, "amdgpu.lanes",
                     resize(context, mask_type(context), operand_of(context, node, 0)));
}

static CgenValue shuffle(CgenContext *context, const CgenNode *node) {
    return node->type == CGEN_I32 ? shuffle_words(context, node) : move_first(context, node);
}

static CgenValue wave_size(CgenContext *context, const CgenNode *node) {
    return ir_constant(context, node->type, family_of(context)->wave_size);
}

static CgenValue is_in_segment(CgenContext *context, const CgenNode *node) {
    AddressSpace space =
        is_intrinsic(context, node, "amdgcn.is.shared") ? SPACE_LOCAL : SPACE_PRIVATE;
    if (space == SPACE_PRIVATE && has_feature(context, "globally-addressable-scratch"))
        return INTRINSIC(context, CGEN_I1, "amdgpu.is.scratch", operand_of(context, node, 0));
    return ir_compare(context, CGEN_EQUAL,
                      ir_part(context, CGEN_I32, operand_of(context, node, 0), 1),
                      aperture_base(context, space));
}

/* The node does not say which segment is the target. Where it matters, the address does. */
static CgenValue cast_valid_pointer(CgenContext *context, const CgenNode *node) {
    uint32_t from = node->detail.access.space;
    CgenValue pointer = operand_of(context, node, 0);
    CgenValue cast = cast_between_spaces(
        context, node->type, pointer,
        CGEN_CAST_SPACES(from, from == SPACE_FLAT ? SPACE_LOCAL : SPACE_FLAT), false);
    if (from != SPACE_FLAT || !has_feature(context, "globally-addressable-scratch"))
        return cast;
    return ir_select(context, INTRINSIC(context, CGEN_I1, "amdgpu.is.scratch", pointer),
                     INTRINSIC(context, CGEN_I32, "amdgpu.flat.to.scratch", pointer), cast);
}

/* A value's lowest bits, at a place in a word. */
static CgenValue as_field(CgenContext *context, CgenValue value, uint32_t width, uint32_t first) {
    CgenValue word = resize(context, CGEN_I32, value);
    return ir_with(context, CGEN_OP_SHL, ir_with(context, CGEN_OP_AND, word, (1U << width) - 1),
                   first);
}

/* From the lowest bit: 57 of the base, 45 of the size, 6 unused, 16 of the stride, 4 of flags. */
static CgenValue make_wide_resource(CgenContext *context, const CgenNode *node) {
    CgenValue flags = as_field(context, operand_of(context, node, 3), 4, 28);
    CgenValue base = node->operands[0];
    CgenValue size = resize(context, CGEN_I64, node->operands[2]);
    CgenValue second = ir_binary(context, CGEN_OP_OR,
                                 as_field(context, ir_part(context, CGEN_I32, base, 1), 25, 0),
                                 as_field(context, size, 7, 25));
    CgenValue rest = ir_with(context, CGEN_OP_LSHR, size, 7);
    CgenValue last = ir_binary(
        context, CGEN_OP_OR, as_field(context, ir_part(context, CGEN_I32, rest, 1), 6, 0),
        ir_binary(context, CGEN_OP_OR, as_field(context, node->operands[1], 16, 12), flags));
    return IR_BUILD(context, CGEN_OP_PACK, CGEN_INTEGER(128),
                    IR_OPERANDS(ir_part(context, CGEN_I32, base, 0), second,
                                ir_part(context, CGEN_I32, rest, 0), last));
}

static CgenValue make_narrow_resource(CgenContext *context, const CgenNode *node) {
    CgenValue flags = operand_of(context, node, 3);
    CgenValue base = node->operands[0];
    CgenValue stride =
        ir_with(context, CGEN_OP_SHL, resize(context, CGEN_I32, node->operands[1]), 16);
    CgenValue high = ir_with(context, CGEN_OP_AND, ir_part(context, CGEN_I32, base, 1), 0xffff);
    return IR_BUILD(context, CGEN_OP_PACK, CGEN_INTEGER(128),
                    IR_OPERANDS(ir_part(context, CGEN_I32, base, 0),
                                ir_binary(context, CGEN_OP_OR, high, stride),
                                resize(context, CGEN_I32, node->operands[2]), flags));
}

static CgenValue make_resource(CgenContext *context, const CgenNode *node) {
    if (ir_type(context, node->operands[0]) != CGEN_I64 ||
        (bits_in(node->type) != 128 && bits_in(node->type) != 160))
        refuse_intrinsic(context, node, "takes a 64-bit pointer, and gives a pointer to a buffer");
    CgenValue resource = has_feature(context, "45-bit-num-records-buffer-resource")
                             ? make_wide_resource(context, node)
                             : make_narrow_resource(context, node);
    return bits_in(node->type) == 128 ? resource
                                      : ir_pack(context, node->type, ir_word(context, 0), resource);
}

static CgenValue classify(CgenContext *context, const CgenNode *node) {
    uint64_t classes;
    if (!ir_is_constant(context, operand_of(context, node, 1), &classes))
        return 0;
    return IR_BUILD(context, CGEN_OP_IS_FPCLASS, node->type, IR_OPERANDS(node->operands[0]),
                    .detail.bits = classes & 0x3ff);
}

static CgenValue split_float(CgenContext *context, const CgenNode *node) {
    bool is_fraction = is_intrinsic(context, node, "amdgcn.frexp.mant");
    return ir_convert(context, is_fraction ? CGEN_OP_FREXP_FRACTION : CGEN_OP_FREXP_EXPONENT,
                      node->type, operand_of(context, node, 0));
}

static void require_wide_float(CgenContext *context, const CgenNode *node) {
    CgenType type = ir_type(context, node->operands[0]);
    if (type != CGEN_F32 && type != CGEN_F64)
        refuse_intrinsic(context, node, "takes float or double");
}

/* No tuple holds a lane mask, so each of the two results is computed on its own. */
static CgenValue scale_for_division(CgenContext *context, const CgenNode *node) {
    require_wide_float(context, node);
    if (CGEN_KIND_OF(node->type) != CGEN_KIND_AGGREGATE ||
        ir_type(context, node->operands[0]) != ir_type(context, node->operands[1]))
        refuse_intrinsic(context, node, "takes two of one type, and gives that and an i1");
    CgenValue scaled = node->operands[!immediate_operand(context, node, 2)];
    CgenValue value = INTRINSIC(context, ir_type(context, scaled), "amdgpu.div.scale.value", scaled,
                                node->operands[1], node->operands[0]);
    CgenValue flag = INTRINSIC(context, CGEN_I1, "amdgpu.div.scale.flag", scaled, node->operands[1],
                               node->operands[0]);
    return IR_BUILD(context, CGEN_OP_COMPOSE, node->type, IR_OPERANDS(value, flag));
}

static CgenValue clamped_reciprocal_root(CgenContext *context, const CgenNode *node) {
    require_wide_float(context, node);
    CgenValue largest =
        node->type == CGEN_F64 ? ir_f64(context, __DBL_MAX__) : ir_f32(context, __FLT_MAX__);
    CgenValue root = INTRINSIC(context, node->type, "amdgcn.rsq", operand_of(context, node, 0));
    return ir_binary(context, CGEN_OP_MAXNUM, ir_binary(context, CGEN_OP_MINNUM, root, largest),
                     ir_unary(context, CGEN_OP_FNEG, largest));
}

/* A product of 24-bit numbers may be asked for as two words. */
static CgenValue multiply_short(CgenContext *context, const CgenNode *node) {
    if (node->type != CGEN_I64)
        return 0;
    const char *high =
        is_intrinsic(context, node, "amdgcn.mul.u24") ? "amdgcn.mulhi.u24" : "amdgcn.mulhi.i24";
    CgenValue right = operand_of(context, node, 1);
    return ir_pack(
        context, CGEN_I64,
        IR_BUILD(context, node->operation, CGEN_I32, IR_OPERANDS(node->operands[0], right)),
        INTRINSIC(context, CGEN_I32, high, node->operands[0], right));
}

static CgenValue keep(CgenContext *context, const CgenNode *node) {
    (void)context, (void)node;
    return 0;
}

/* By the start of the name; the first match counts. */
static const struct {
    const char *prefix;
    Rewriter rewriter;
} rewriters[] = {
    {"amdgcn.raw.", rewrite_buffer_intrinsic},
    {"amdgcn.struct.", rewrite_buffer_intrinsic},
    {"amdgcn.s.buffer.load", rewrite_scalar_buffer_load},
    {"amdgcn.image.", rewrite_image_intrinsic},
    {"amdgcn.make.buffer.rsrc", make_resource},
    {"amdgcn.readfirstlane", move_first},
    {"amdgcn.readlane", move_first},
    {"amdgcn.permlane64", swap_wave_halves},
    {"amdgcn.mov.dpp8", move_first},
    {"amdgcn.mov.dpp", move_with_dpp},
    {"amdgcn.writelane", write_lane},
    {"amdgcn.update.dpp", move_first_two},
    {"amdgcn.permlane16.swap", keep},
    {"amdgcn.permlane16", move_first_two},
    {"amdgcn.permlanex16", move_first_two},
    {"amdgcn.ballot", ballot},
    {"amdgcn.icmp", compare_lanes},
    {"amdgcn.fcmp", compare_lanes},
    {"amdgcn.inverse.ballot", inverse_ballot},
    {"amdgcn.wave.reduce.fm", extreme_of_floats},
    {"amdgcn.wave.reduce.f", sum_of_floats},
    {"amdgcn.wave.reduce.", reduce_wave},
    {"amdgcn.wave.shuffle", shuffle},
    {"amdgcn.mfma.scale.", rewrite_scaled_product},
    {"amdgcn.wmma.f16.16x16x16.f16.tied", rewrite_tied_product},
    {"amdgcn.wmma.bf16.16x16x16.bf16.tied", rewrite_tied_product},
    {"amdgcn.wavefrontsize", wave_size},
    {"amdgcn.is.", is_in_segment},
    {"amdgcn.addrspacecast.nonnull", cast_valid_pointer},
    {"amdgcn.class", classify},
    {"amdgcn.frexp.", split_float},
    {"amdgcn.div.scale", scale_for_division},
    {"amdgcn.rsq.clamp", clamped_reciprocal_root},
    {"amdgcn.mul.", multiply_short},
    {"amdgcn.load.to.lds", rewrite_load_to_lds},
    {"get.", read_environment},
    {"set.", write_environment},
    {"", keep},
};

static bool minds_structures(Rewriter rewriter) {
    return rewriter == keep || rewriter == scale_for_division ||
           rewriter == rewrite_buffer_intrinsic || rewriter == rewrite_image_intrinsic;
}

CgenValue rewrite_intrinsic(CgenContext *context, const CgenNode *node) {
    LoweringState *state = lowering_state(context);
    CachedRewriter *cached = &state->rewriters[node->operation % COUNT_OF(state->rewriters)];
    if (cached->operation != node->operation) {
        const char *name = context->ir->operator_name(context, node->operation);
        size_t index = 0;
        while (!skip_prefix(&name, rewriters[index].prefix))
            index++;
        *cached = (CachedRewriter){node->operation, rewriters[index].rewriter};
    }
    if (CGEN_KIND_OF(node->type) == CGEN_KIND_AGGREGATE && !minds_structures(cached->rewriter))
        refuse_intrinsic(context, node, "does not give values of this type");
    return cached->rewriter(context, node);
}
