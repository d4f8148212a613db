/* Intrinsics whose instructions need a mode, a fixed register or attributes that are worked out. */
#include "lowering/select.h"

#include "lowering/lowering.h"

void add_attribute(CgenContext *context, OperandList *list, const char *name, uint64_t value) {
    if (value)
        add_operand(list, attribute(context, name, (int64_t)value));
}

void add_cache_policy(CgenContext *context, OperandList *list, uint64_t policy, PolicyUse use) {
    bool is_returning_atomic = use == POLICY_OF_RETURNING_ATOMIC;
    if (has_feature(context, "temporal-hints")) {
        /* A reserved hint is dropped: the last for a load, and cascading with a value to return. */
        uint64_t hint = is_returning_atomic ? (policy & 2) | 1 : policy & 7;
        add_attribute(context, list, "th", use == POLICY_OF_LOAD && hint == 7 ? 0 : hint);
        add_attribute(context, list, "scope", policy >> 3 & 3);
        return;
    }
    add_attribute(context, list, "glc", policy & !is_returning_atomic);
    add_attribute(context, list, "slc", policy >> 1 & 1);
    add_attribute(context, list, "dlc", policy >> 2 & has_feature(context, "policy-has-dlc"));
    add_attribute(context, list, "scc", policy >> 4 & has_feature(context, "policy-has-scc"));
}

void emit_access(CgenContext *context, CgenValue value, uint32_t operation, OperandList *list) {
    const CgenNode *node = ir_node(context, value);
    uint32_t flags = node->flags & CGEN_FLAG_VOLATILE ? CGEN_INSTRUCTION_ORDERED : 0;
    emit_operands(context, operation, flags, list->items, list->count);
    if (node->type == CGEN_VOID || !context->selection->is_used(context, value))
        return;
    CgenOperand result = result_of(context, value);
    if (list->items[0].id != result.id)
        emit_operands(context, CGEN_PSEUDO_COPY, 0,
                      OPERANDS(result, part_of(list->items[0], 0, result.size)));
}

CgenOperand joined(CgenContext *context, CgenOperand low, CgenOperand high) {
    CgenOperand pair = new_virtual(context, BANK_VGPR, low.size + high.size);
    emit_operands(context, CGEN_PSEUDO_COPY, 0, OPERANDS(pair, low, high));
    return pair;
}

CgenOperand in_vector(CgenContext *context, CgenValue value) {
    return context->selection->move_to_bank(context, source_of(context, value), BANK_VGPR);
}

static CgenOperand negative(CgenOperand operand) {
    operand.modifiers ^= CGEN_MODIFIER_NEGATE;
    return operand;
}

/* The steps of a division, which are glued together while they run in a mode of their own. */
typedef struct Steps {
    CgenContext *context;
    bool is_double;
    uint32_t flags;
} Steps;

static CgenOperand temporary(const Steps *steps) {
    return new_virtual(steps->context, BANK_VGPR, 1 + steps->is_double);
}

static CgenOperand fused(const Steps *steps, CgenOperand left, CgenOperand right,
                         CgenOperand addend) {
    CgenOperand result = temporary(steps);
    EMIT_FLAGGED(steps->context, steps->flags, steps->is_double ? "v_fma_f64" : "v_fma_f32", result,
                 left, right, addend);
    return result;
}

/* Bits 4 and 5 of MODE, as s_getreg and s_setreg name them. */
static CgenOperand single_mode_field(void) {
    return immediate(1 | 4 << 6 | 1 << 11);
}

static void set_single_mode(const Steps *steps, CgenOperand mode) {
    CgenContext *context = steps->context;
    DenormalMode other = denormal_mode(context, CGEN_F64);
    if (mode.kind != CGEN_OPERAND_IMMEDIATE)
        EMIT_FLAGGED(context, steps->flags, "s_setreg_b32", single_mode_field(), mode);
    else if (has_operation(context, "s_denorm_mode") && other != DENORMALS_DYNAMIC)
        EMIT_FLAGGED(context, steps->flags, "s_denorm_mode", immediate(mode.value | other << 2));
    else
        EMIT_FLAGGED(context, steps->flags, "s_setreg_imm32_b32", single_mode_field(), mode);
}

/* Returns the mode to go back to. */
static CgenOperand keep_denormals(Steps *steps, DenormalMode mode) {
    CgenOperand old = immediate(mode);
    if (mode == DENORMALS_DYNAMIC) {
        old = new_virtual(steps->context, BANK_SGPR, 1);
        EMIT(steps->context, "s_getreg_b32", old, single_mode_field());
    }
    set_single_mode(steps, immediate(DENORMALS_KEPT));
    steps->flags = CGEN_INSTRUCTION_GLUED;
    return old;
}

static CgenOperand scale(const Steps *steps, CgenOperand flag, CgenOperand which,
                         const CgenOperand operands[2]) {
    CgenOperand scaled = temporary(steps);
    EMIT(steps->context, steps->is_double ? "v_div_scale_f64" : "v_div_scale_f32", scaled, flag,
         which, operands[1], operands[0]);
    return scaled;
}

/* The sequence for which the manuals' div_scale, div_fmas and div_fixup are made: both operands
 * are scaled into a safe range, the reciprocal and the quotient are improved with exact residuals,
 * which may be denormal, and the last step scales back. */
static void select_division(CgenContext *context, CgenValue value, const CgenNode *node) {
    Steps steps = {context, node->type == CGEN_F64, 0};
    CgenOperand operands[] = {in_vector(context, node->operands[0]),
                              in_vector(context, node->operands[1])};
    CgenOperand flag = new_virtual(context, BANK_SGPR, mask_size(context));
    CgenOperand divisor =
        scale(&steps, new_virtual(context, BANK_SGPR, flag.size), operands[1], operands);
    CgenOperand dividend = scale(&steps, flag, operands[0], operands);
    CgenOperand inverse = temporary(&steps);
    EMIT(context, steps.is_double ? "v_rcp_f64" : "v_rcp_f32", inverse, divisor);
    DenormalMode mode = steps.is_double ? DENORMALS_KEPT : denormal_mode(context, CGEN_F32);
    CgenOperand old_mode = mode == DENORMALS_KEPT ? no_operand() : keep_denormals(&steps, mode);
    CgenOperand one = source_of(context, node->operands[2]);
    for (uint32_t step = 0; step <= steps.is_double; step++)
        inverse = fused(&steps, fused(&steps, negative(divisor), inverse, one), inverse, inverse);
    CgenOperand quotient = temporary(&steps);
    EMIT_FLAGGED(context, steps.flags, steps.is_double ? "v_mul_f64" : "v_mul_f32", quotient,
                 dividend, inverse);
    if (!steps.is_double)
        quotient =
            fused(&steps, fused(&steps, negative(divisor), quotient, dividend), inverse, quotient);
    CgenOperand residual = fused(&steps, negative(divisor), quotient, dividend);
    if (mode != DENORMALS_KEPT)
        set_single_mode(&steps, old_mode);
    CgenOperand rounded = temporary(&steps);
    EMIT(context, steps.is_double ? "v_div_fmas_f64" : "v_div_fmas_f32", rounded, residual, inverse,
         quotient, with_flags(fixed_to(flag, REGISTER_VCC), CGEN_OPERAND_IMPLICIT));
    EMIT(context, steps.is_double ? "v_div_fixup_f64" : "v_div_fixup_f32",
         result_of(context, value), rounded, operands[1], operands[0]);
}

static int64_t constant_at(CgenContext *context, const CgenNode *node, uint32_t index) {
    return (int64_t)immediate_operand(context, node, index);
}

/* Lanes that are masked off, or have no source, keep the old value, unless they get zero. */
static void select_dpp(CgenContext *context, CgenValue value, const CgenNode *node) {
    int64_t rows = constant_at(context, node, 3);
    int64_t banks = constant_at(context, node, 4);
    int64_t zeroes = constant_at(context, node, 5);
    bool keeps = !(zeroes && rows == 15 && banks == 15) &&
                 ir_node(context, node->operands[0])->operation != CGEN_OP_UNDEF;
    CgenOperand old = keeps ? in_vector(context, node->operands[0]) : no_operand();
    CgenOperand operands[] = {with_flags(result_of(context, value), keeps ? CGEN_OPERAND_TIED : 0),
                              in_vector(context, node->operands[1]),
                              attribute(context, "dpp_ctrl", constant_at(context, node, 2)),
                              attribute(context, "row_mask", rows),
                              attribute(context, "bank_mask", banks),
                              attribute(context, "bound_ctrl", zeroes),
                              with_flags(old, CGEN_OPERAND_IMPLICIT | CGEN_OPERAND_TIED)};
    emit_operands(context, required_name(context, CGEN_NAME_OPERATION, "v_mov_b32"), 0, operands,
                  COUNT_OF(operands) - !keeps);
}

static void select_row_permutation(CgenContext *context, CgenValue value, const CgenNode *node,
                                   const char *name) {
    uint32_t count = node->operand_count;
    int64_t options = constant_at(context, node, count - 2) | constant_at(context, node, count - 1)
                                                                  << 1;
    OperandList list = {{result_of(context, value)}, 1};
    for (uint32_t index = 1; index + 2 < count; index++)
        add_operand(&list, source_of(context, node->operands[index]));
    add_operand(&list, source_of(context, node->operands[0]));
    add_attribute(context, &list, "op_sel", (uint64_t)options);
    emit_operands(context, required_name(context, CGEN_NAME_OPERATION, name), 0, list.items,
                  list.count);
}

static CgenOperand scalar_source(CgenContext *context, CgenValue value) {
    CgenOperand source = source_of(context, value);
    bool is_inline =
        source.kind == CGEN_OPERAND_IMMEDIATE && source.value >= -16 && source.value <= 64;
    return is_inline ? source : context->selection->move_to_bank(context, source, BANK_SGPR);
}

/* M0 does not count against the limit on scalar sources. */
static void select_write_lane(CgenContext *context, CgenValue value, const CgenNode *node) {
    CgenOperand old = in_vector(context, node->operands[2]);
    CgenOperand written = scalar_source(context, node->operands[0]);
    CgenOperand lane = scalar_source(context, node->operands[1]);
    bool needs_m0 = written.kind != CGEN_OPERAND_IMMEDIATE && lane.kind != CGEN_OPERAND_IMMEDIATE &&
                    !has_feature(context, "vop3-literal");
    if (needs_m0)
        EMIT(context, "s_mov_b32", physical(REGISTER_M0, 1), lane);
    EMIT_FLAGGED(context, needs_m0 ? CGEN_INSTRUCTION_GLUED : 0, "v_writelane_b32",
                 result_of(context, value), written, needs_m0 ? physical(REGISTER_M0, 1) : lane,
                 old);
}

static void select_end(CgenContext *context, CgenValue value, const CgenNode *node) {
    (void)value, (void)node;
    emit_operands(context, required_name(context, CGEN_NAME_OPERATION, "s_endpgm"),
                  CGEN_INSTRUCTION_BARRIER, NULL, 0);
}

bool select_intrinsic(CgenContext *context, CgenValue value) {
    static const struct {
        const char *name;
        void (*select)(CgenContext *, CgenValue, const CgenNode *);
    } selectors[] = {
        {"amdgpu.divide", select_division},
        {"amdgpu.buffer.load", select_buffer_access},
        {"amdgpu.buffer.store", select_buffer_access},
        {"amdgpu.buffer.update", select_buffer_access},
        {"amdgpu.image.load", select_image_access},
        {"amdgpu.image.update", select_image_access},
        {"amdgcn.update.dpp", select_dpp},
        {"amdgcn.writelane", select_write_lane},
        {"amdgpu.buffer.to.lds", select_buffer_load_to_lds},
        {"amdgcn.global.load.lds", select_load_to_lds},
        {"amdgcn.ds.ordered.add", select_ordered_count},
        {"amdgcn.ds.ordered.swap", select_ordered_count},
        {"amdgpu.mfma.scale", select_scaled_product},
        {"amdgcn.endpgm", select_end},
    };
    static const char *const permutations[][2] = {
        {"amdgcn.permlane16", "v_permlane16_b32"},
        {"amdgcn.permlanex16", "v_permlanex16_b32"},
        {"amdgcn.permlane16.var", "v_permlane16_var_b32"},
        {"amdgcn.permlanex16.var", "v_permlanex16_var_b32"},
    };
    static const char *const synchronisations[][2] = {
        {"amdgcn.ds.gws.init", "ds_gws_init"},
        {"amdgcn.ds.gws.barrier", "ds_gws_barrier"},
        {"amdgcn.ds.gws.sema.br", "ds_gws_sema_br"},
        {"amdgcn.ds.gws.sema.p", "ds_gws_sema_p"},
        {"amdgcn.ds.gws.sema.v", "ds_gws_sema_v"},
        {"amdgcn.ds.gws.sema.release.all", "ds_gws_sema_release_all"},
    };
    const CgenNode *node = ir_node(context, value);
    for (size_t index = 0; index < COUNT_OF(selectors); index++) {
        if (is_intrinsic(context, node, selectors[index].name)) {
            selectors[index].select(context, value, node);
            return true;
        }
    }
    for (size_t index = 0; index < COUNT_OF(permutations); index++) {
        if (is_intrinsic(context, node, permutations[index][0])) {
            select_row_permutation(context, value, node, permutations[index][1]);
            return true;
        }
    }
    for (size_t index = 0; index < COUNT_OF(synchronisations); index++) {
        if (is_intrinsic(context, node, synchronisations[index][0])) {
            select_wave_synchronisation(context, node, synchronisations[index][1]);
            return true;
        }
    }
    return false;
}
