/* Forms that only the right registers allow: a multiply-add that accumulates in place, and two
 * operations in one VOPD instruction (RDNA 4 manual, 7.8). */
#include "allocation.h"

#include <string.h>

enum { SOURCE_BANKS = 4, OPERATION_LIMIT = 1 << 12 };

/* What each operand after the result is: a read port's number, `k` for a literal, `m` for VCC. */
static const struct {
    const char *name, *operands, *swapped;
    bool is_second_only;
} duals[] = {
    {"v_fmac_f32", "012", "v_fmac_f32", false},
    {"v_fmaak_f32", "01k", "v_fmaak_f32", false},
    {"v_fmamk_f32", "0k2", NULL, false},
    {"v_mul_f32", "01", "v_mul_f32", false},
    {"v_add_f32", "01", "v_add_f32", false},
    {"v_sub_f32", "01", "v_subrev_f32", false},
    {"v_subrev_f32", "01", "v_sub_f32", false},
    {"v_mul_dx9_zero_f32", "01", "v_mul_dx9_zero_f32", false},
    {"v_mov_b32", "0", NULL, false},
    {"v_cndmask_b32", "01m", NULL, false},
    {"v_max_num_f32", "01", "v_max_num_f32", false},
    {"v_min_num_f32", "01", "v_min_num_f32", false},
    {"v_add_nc_u32", "01", "v_add_nc_u32", true},
    {"v_lshlrev_b32", "01", NULL, true},
    {"v_and_b32", "01", "v_and_b32", true},
};

static const struct {
    const char *general, *in_place;
} accumulations[] = {
    {"v_fma_f32", "v_fmac_f32"},
    {"v_mad_f32", "v_mac_f32"},
    {"v_fma_f64", "v_fmac_f64"},
};

typedef struct OperationForms {
    uint16_t in_place, swapped; /* operations, or 0 */
    uint8_t dual;               /* one more than its index in `duals`, or 0 */
} OperationForms;

typedef struct FormTable {
    uint8_t row_of[OPERATION_LIMIT];
    uint8_t count;
    OperationForms rows[1 + COUNT_OF(duals) + COUNT_OF(accumulations)]; /* the first has none */
} FormTable;

/* What one half of a pair reads. */
typedef struct Reads {
    uint32_t ports[3]; /* VGPRs, or 0 */
    const CgenOperand *scalar, *literal;
} Reads;

static uint16_t operation_or_zero(CgenContext *context, const char *name) {
    int32_t operation = name ? context->host->find(context, CGEN_NAME_OPERATION, name) : 0;
    return operation > 0 && operation < OPERATION_LIMIT ? (uint16_t)operation : 0;
}

static void add_forms(CgenContext *context, FormTable *table, const char *name,
                      OperationForms forms) {
    table->rows[++table->count] = forms;
    table->row_of[operation_or_zero(context, name)] = table->count;
}

__attribute__((noinline)) static FormTable *list_forms(CgenContext *context) {
    FormTable *table = context->host->allocate(context, CGEN_LIFETIME_MODULE, sizeof *table);
    for (size_t index = 0; index < COUNT_OF(duals); index++)
        add_forms(context, table, duals[index].name,
                  (OperationForms){.dual = (uint8_t)(index + 1),
                                   .swapped = operation_or_zero(context, duals[index].swapped)});
    for (size_t index = 0; index < COUNT_OF(accumulations); index++)
        add_forms(context, table, accumulations[index].general,
                  (OperationForms){.in_place =
                                       operation_or_zero(context, accumulations[index].in_place)});
    table->row_of[0] = 0;
    return table;
}

static inline const OperationForms *forms_of(CgenContext *context,
                                             const CgenInstruction *instruction) {
    Family *family = family_of(context);
    if (!family->forms)
        family->forms = list_forms(context);
    uint32_t operation = instruction->operation < OPERATION_LIMIT ? instruction->operation : 0;
    return &family->forms->rows[family->forms->row_of[operation]];
}

static bool is_plain(const CgenInstruction *instruction, size_t operand_count) {
    for (uint32_t index = 0; index < instruction->operand_count; index++)
        if (instruction->operands[index].modifiers ||
            instruction->operands[index].kind == CGEN_OPERAND_SYMBOL)
            return false;
    return instruction->operand_count == operand_count && !instruction->form;
}

static void swap_sources(CgenInstruction *instruction, uint16_t operation) {
    CgenOperand first = instruction->operands[1];
    instruction->operands[1] = instruction->operands[2];
    instruction->operands[2] = first;
    instruction->operation = operation;
}

void shorten(CgenContext *context, CgenInstruction *instruction) {
    uint16_t in_place = forms_of(context, instruction)->in_place;
    CgenOperand *operands = instruction->operands;
    if (!in_place || !is_plain(instruction, 4) || !is_vector(operands[3]) ||
        operands[3].id != operands[0].id || !(is_vector(operands[1]) || is_vector(operands[2])))
        return;
    if (!is_vector(operands[2]))
        swap_sources(instruction, in_place);
    instruction->operation = in_place;
    operands[0].flags |= CGEN_OPERAND_TIED;
    operands[3].flags |= CGEN_OPERAND_TIED;
}

/* Returns false if the half cannot take its operands, with the first two swapped if asked. */
static bool find_reads(const CgenInstruction *half, const char *roles, bool swapped, Reads *reads) {
    *reads = (Reads){0};
    for (uint32_t index = 0; roles[index]; index++) {
        const CgenOperand *source = &half->operands[1 + (swapped && index < 2 ? !index : index)];
        bool is_literal = roles[index] == 'k' ||
                          (source->kind == CGEN_OPERAND_IMMEDIATE && !is_inline_word(*source));
        if (roles[index] == 'm' ? source->id != REGISTER_VCC || !is_scalar(*source)
                                : index && roles[index] != 'k' && !is_vector(*source))
            return false;
        if ((is_literal || is_scalar(*source)) && (reads->scalar || reads->literal))
            return false;
        if (is_literal)
            reads->literal = source;
        else if (is_scalar(*source))
            reads->scalar = source;
        else if (is_vector(*source))
            reads->ports[roles[index] - '0'] = source->id;
    }
    return true;
}

static bool can_share_ports(const Reads *first, const Reads *second) {
    for (uint32_t port = 0; port < COUNT_OF(first->ports); port++) {
        uint32_t one = first->ports[port], other = second->ports[port];
        if (one && other && (one - other) % (port == 2 ? 2 : SOURCE_BANKS) == 0)
            return false;
    }
    return !first->literal || !second->literal ||
           (uint32_t)first->literal->value == (uint32_t)second->literal->value;
}

static bool can_go_first(const CgenInstruction *first, const OperationForms *forms,
                         const CgenInstruction *second) {
    for (uint32_t index = 1; index < second->operand_count; index++)
        if (is_vector(second->operands[index]) &&
            second->operands[index].id == first->operands[0].id)
            return false;
    return !duals[forms->dual - 1].is_second_only;
}

/* Swaps the sources of either half, if that is what it takes. */
static bool fit_sources(CgenInstruction *halves[2], const OperationForms *forms[2]) {
    for (uint32_t swaps = 0; swaps < 4; swaps++) {
        Reads reads[2];
        bool fits = true;
        for (uint32_t half = 0; half < 2 && fits; half++)
            fits = (!(swaps >> half & 1) || forms[half]->swapped) &&
                   find_reads(halves[half], duals[forms[half]->dual - 1].operands,
                              swaps >> half & 1, &reads[half]);
        if (!fits || !can_share_ports(&reads[0], &reads[1]))
            continue;
        for (uint32_t half = 0; half < 2; half++)
            if (swaps >> half & 1)
                swap_sources(halves[half], forms[half]->swapped);
        return true;
    }
    return false;
}

bool pair(CgenContext *context, CgenInstruction *first, CgenInstruction *second) {
    CgenInstruction *halves[] = {first, second};
    const OperationForms *forms[] = {forms_of(context, first), forms_of(context, second)};
    if (!forms[0]->dual || !forms[1]->dual ||
        (first->operands[0].id ^ second->operands[0].id) % 2 == 0)
        return false;
    for (uint32_t half = 0; half < 2; half++)
        if (!is_plain(halves[half], 1 + strlen(duals[forms[half]->dual - 1].operands)))
            return false;
    bool keeps_order = can_go_first(first, forms[0], second);
    if (!(keeps_order || can_go_first(second, forms[1], first)) || !fit_sources(halves, forms))
        return false;
    if (!keeps_order) {
        CgenInstruction earlier = *first;
        *first = *second;
        *second = earlier;
    }
    return true;
}
