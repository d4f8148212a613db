/* The operand rules that the formats cannot state, and the family's table of syntax hooks. */
#include "family.h"
#include "syntax/syntax.h"

static const CgenOperand *operand_named(Syntax *syntax, const char *name) {
    static const CgenOperand none;
    int32_t position = syntax_position(syntax, name);
    return position < 0 ? &none : &syntax->instruction->operands[position];
}

/* Sizes. */

/* The operation's name ends in the components that it moves: _x to _xyzw. */
static uint32_t half_data_size(Syntax *syntax) {
    const char *name = syntax->host->operation_name(syntax);
    uint32_t count = (uint32_t)strspn(strchr(name, 'x'), "xyzw");
    return (syntax_has_feature(syntax, "unpacked-d16-vmem") ? count : (count + 1) / 2) +
           syntax_has_trait(syntax, "with_status");
}

/* The formats are fp8, bf8, fp6, bf6 and fp4. */
static uint32_t matrix_factor_size(Syntax *syntax, uint32_t position) {
    int64_t format = syntax_attribute(syntax, position == 1 ? "cbsz" : "blgp");
    uint32_t size = format == 4 ? 4 : format == 2 || format == 3 ? 6 : 8;
    return syntax_has_feature(syntax, "wavefrontsize32") ? 2 * size : size;
}

static uint32_t operand_size(Syntax *syntax, uint32_t position) {
    if (syntax_has_trait(syntax, "global") || syntax_has_trait(syntax, "flat"))
        return operand_named(syntax, "saddr")->kind == CGEN_OPERAND_NONE ? 2 : 1;
    /* Where a scratch access has no bit to say so, a scalar address displaces the vector one. */
    if (syntax_has_trait(syntax, "scratch"))
        return syntax_has_feature(syntax, "scratch-adds-both-addresses") ||
               operand_named(syntax, "saddr")->kind == CGEN_OPERAND_NONE;
    if (syntax_has_trait(syntax, "image"))
        return image_operand_size(syntax, position);
    if (syntax_has_trait(syntax, "matrix"))
        return matrix_factor_size(syntax, position);
    if ((int32_t)position != syntax_position(syntax, "vaddr"))
        return half_data_size(syntax);
    return (uint32_t)(syntax_attribute(syntax, "offen") + syntax_attribute(syntax, "idxen") +
                      2 * syntax_attribute(syntax, "addr64"));
}

static const char *check_sizes(Syntax *syntax, int32_t *blamed) {
    for (uint32_t i = 0; i < syntax->host->operand_count(syntax); i++) {
        const CgenOperand *operand = &syntax->instruction->operands[i];
        uint32_t size = operand->kind == CGEN_OPERAND_NONE ? 0 : operand->size;
        if (!syntax->host->is_variable(syntax, i) || size == operand_size(syntax, i) ||
            (!size && syntax_has_trait(syntax, "scratch") &&
             syntax_has_feature(syntax, "scratch-without-address")))
            continue;
        *blamed = (int32_t)i;
        return "the operand's size does not match the other operands";
    }
    if (syntax_attribute(syntax, "addr64") &&
        (syntax_attribute(syntax, "offen") || syntax_attribute(syntax, "idxen")))
        return "addr64 goes with neither offen nor idxen";
    if (syntax_attribute(syntax, "scale_offset") && syntax_has_trait(syntax, "vmem") &&
        operand_named(syntax, "vaddr")->size != 1)
        return "scale_offset needs an offset in one vector register";
    return NULL;
}

/* Pairs. */

static bool is_vgpr(const CgenOperand *operand) {
    return operand->kind == CGEN_OPERAND_REGISTER && operand->id >= REGISTER_V0;
}

static bool overlap(const CgenOperand *a, const CgenOperand *b) {
    return a->kind == CGEN_OPERAND_REGISTER && b->kind == CGEN_OPERAND_REGISTER &&
           a->id < b->id + b->size && b->id < a->id + a->size;
}

/* Where the second source is an addend, it goes through the port of the third. */
static const CgenOperand *port_operand(Syntax *syntax, uint32_t port) {
    static const CgenOperand none;
    bool adds_second = syntax_position(syntax, "k") == 2;
    if (port == 2 && syntax_position(syntax, "src2") >= 0)
        return operand_named(syntax, "src2");
    if (port == 2)
        return operand_named(syntax, adds_second ? "src1" : "old");
    return port && adds_second ? &none : operand_named(syntax, port ? "src1" : "src0");
}

static uint32_t count_pair_scalars(const CgenInstruction pair[2], const uint32_t operand_counts[2],
                                   Syntax *syntax) {
    uint32_t count = 0;
    uint64_t seen[4] = {0};
    for (uint32_t half = 0; half < 2; half++)
        for (uint32_t i = 0; i < operand_counts[half]; i++) {
            const CgenOperand *operand = &pair[half].operands[i];
            if (operand->kind != CGEN_OPERAND_REGISTER || is_vgpr(operand) ||
                operand->id == REGISTER_NULL)
                continue;
            /* The lane mask is read apart from a source that names its register. */
            uint32_t key =
                i == 3 && !syntax_has_trait(syntax, "wide_pair") ? REGISTER_NULL : operand->id;
            count += !(seen[key / 64] >> key % 64 & 1);
            seen[key / 64] |= UINT64_C(1) << key % 64;
        }
    return count + syntax->has_literal;
}

/* Only the first half of a pair has sources of two registers. */
static bool share_bank(Syntax *syntax, const CgenOperand *x, const CgenOperand *y, uint32_t banks) {
    return is_vgpr(x) && is_vgpr(y) && (y->id - x->id) % banks < x->size &&
           !(x->id == y->id && x->size == y->size &&
             syntax_has_feature(syntax, "pairs-share-sources"));
}

static const char *check_pair(Syntax *first) {
    CgenSyntaxContext second = *first;
    second.instruction++;
    bool both_move =
        first->host->operand_count(first) == 2 && second.host->operand_count(&second) == 2;
    bool moves_freely = both_move && syntax_has_feature(first, "paired-moves-ignore-banks");
    bool is_wide = syntax_has_trait(first, "wide_pair");
    for (uint32_t port = 0; port < 3 && !moves_freely; port++)
        if (share_bank(first, port_operand(first, port), port_operand(&second, port),
                       port == 2 && !is_wide ? 2 : 4))
            return "the sources of a pair must use different VGPR banks";
    if (overlap(first->instruction->operands, second.instruction->operands))
        return "the results of a pair must not overlap";
    uint32_t counts[2] = {first->host->operand_count(first), second.host->operand_count(&second)};
    return count_pair_scalars(first->instruction, counts, first) > 2
               ? "too many scalar operands (violates constant bus restrictions)"
               : NULL;
}

/* Vector operations. */

/* Bit N of op_sel or op_sel_hi chooses the second word of source N. */
static bool selects_second_scalar(Syntax *syntax) {
    const CgenInstruction *instruction = syntax->instruction;
    int64_t selected =
        syntax_attribute(syntax, "op_sel") |
        (syntax_attribute_index(syntax, "op_sel_hi") < 0 ? -1
                                                         : syntax_attribute(syntax, "op_sel_hi"));
    for (uint32_t i = 1; i < syntax->host->operand_count(syntax); i++)
        if (instruction->operands[i].kind == CGEN_OPERAND_REGISTER &&
            instruction->operands[i].size == 2 && !is_vgpr(&instruction->operands[i]) &&
            selected >> (i - 1) & 1)
            return true;
    return false;
}

static const char *check_vector(Syntax *syntax, int32_t *blamed) {
    const CgenOperand *operands = syntax->instruction->operands;
    enum { FIRST_BROADCAST = 0x150, LAST_BROADCAST = 0x15f };
    int64_t control = syntax_attribute(syntax, "dpp_ctrl");
    if ((*blamed = syntax_attribute_index(syntax, "dpp_ctrl")) >= 0 &&
        (operand_named(syntax, "vdst")->size > 1 || operand_named(syntax, "src0")->size > 1) &&
        (control < FIRST_BROADCAST || control > LAST_BROADCAST))
        return "an operation on 64 bits takes only row_newbcast";
    *blamed = syntax_attribute_index(syntax, "op_sel");
    if (*blamed >= 0 && operands[*blamed].value & 3 && syntax_has_trait(syntax, "dot") &&
        syntax_has_trait(syntax, "vop3"))
        return "invalid op_sel operand: the packed sources of a dot product have no halves to "
               "choose";
    if (selects_second_scalar(syntax) && syntax_has_trait(syntax, "vop3p") &&
        syntax_has_feature(syntax, "packed-words-share-scalars"))
        return "both words of a packed operation read the first of two scalar registers";
    *blamed = syntax_attribute_index(syntax, "dst_sel");
    if (*blamed >= 0 && syntax_position(syntax, "old") >= 0 &&
        !syntax_has_feature(syntax, "sdwa-scalar") && syntax_attribute(syntax, "dst_sel") != 6)
        return "an operation that accumulates writes all of its result";
    bool has_long_result = syntax->host->operand_count(syntax) && operands[0].size > 4;
    *blamed = has_long_result ? syntax_position(syntax, "src2") : -1;
    if (*blamed >= 0 && syntax_form_has(syntax, "cbsz") &&
        syntax_has_feature(syntax, "mai-insts") && overlap(operands, &operands[*blamed]) &&
        operands[0].id != operands[*blamed].id)
        return "the sum must not partly overlap the result";
    *blamed = -1;
    return NULL;
}

static const char *check(Syntax *syntax, int32_t *blamed) {
    if (syntax->instruction->flags & CGEN_INSTRUCTION_PAIRED)
        return check_pair(syntax);
    if (syntax_has_trait(syntax, "image"))
        return check_image(syntax, blamed);
    const char *problem = check_sizes(syntax, blamed);
    return problem || !syntax_has_trait(syntax, "valu") ? problem : check_vector(syntax, blamed);
}

#define NOTATION(name) \
    { #name, print_##name, parse_##name }

static const CgenNotation notations[] = {
    NOTATION(counts),  NOTATION(delay),     NOTATION(dependencies), NOTATION(hint),
    NOTATION(dpp),     NOTATION(dpp8),      NOTATION(bound_ctrl),   NOTATION(omod),
    NOTATION(message), NOTATION(field),     NOTATION(version),      NOTATION(index_modes),
    NOTATION(swizzle), NOTATION(attribute), NOTATION(addresses),    NOTATION(buffer_format),
};

const CgenSyntaxHooks syntax_hooks = {
    .size = sizeof syntax_hooks,
    .notation_count = COUNT_OF(notations),
    .notations = notations,
    .operand_size = operand_size,
    .complete = complete_image,
    .check = check,
};
