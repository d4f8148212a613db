#include "03-ir/operators.h"

#include "01-target/target.h"

enum {
    READS = CGEN_OPERATOR_READS_MEMORY,
    WRITES = CGEN_OPERATOR_WRITES_MEMORY,
    EFFECTS = CGEN_OPERATOR_HAS_EFFECTS,
    MEMORY = READS | WRITES | EFFECTS,
    OPAQUE = MEMORY | CGEN_OPERATOR_CONVERGENT,
    END = CGEN_OPERATOR_TERMINATOR | EFFECTS,
    EACH = CGEN_OPERATOR_ELEMENTWISE,
    SWAPS = CGEN_OPERATOR_COMMUTATIVE,
};

/* The texts lie in the table itself, which so needs no relocation when the program starts. */
static const struct {
    char name[20];
    char shape[8];
    uint32_t properties;
} operators[CGEN_OP_INTRINSIC] = {
    [CGEN_OP_NONE] = {"none", "?:", 0},
    [CGEN_OP_CONSTANT] = {"constant", "*:", 0},
    [CGEN_OP_UNDEF] = {"undef", "*:", 0},
    [CGEN_OP_SYMBOL] = {"symbol", "*:", 0},
    [CGEN_OP_PARAMETER] = {"parameter", "*:", 0},
    [CGEN_OP_PHI] = {"phi", "*:=+", 0},
    [CGEN_OP_COPY] = {"copy", "*:=", EACH},
    [CGEN_OP_FREEZE] = {"freeze", "*:=", EACH},
    [CGEN_OP_SELECT] = {"select", "*:*==", EACH},
    [CGEN_OP_CALL] = {"call", "?:A*+", OPAQUE},
    [CGEN_OP_INLINE_ASSEMBLY] = {"inline_assembly", "?:*+", OPAQUE},
    [CGEN_OP_JUMP] = {"jump", "v:", END},
    [CGEN_OP_BRANCH] = {"branch", "v:B", END},
    [CGEN_OP_SWITCH] = {"switch", "v:I0+", END},
    [CGEN_OP_RETURN] = {"return", "v:*+", END},
    [CGEN_OP_UNREACHABLE] = {"unreachable", "v:", END},
    [CGEN_OP_ALLOCA] = {"alloca", "A:I", 0},
    [CGEN_OP_POINTER_ADD] = {"pointer_add", "p:=i", EACH},
    [CGEN_OP_LOAD] = {"load", "*:A", READS},
    [CGEN_OP_STORE] = {"store", "v:A*", WRITES | EFFECTS},
    [CGEN_OP_ATOMIC] = {"atomic", "*:A=", MEMORY | CGEN_OPERATOR_DIVERGENT},
    [CGEN_OP_COMPARE_SWAP] = {"compare_swap", "*:A==", MEMORY | CGEN_OPERATOR_DIVERGENT},
    [CGEN_OP_FENCE] = {"fence", "v:", MEMORY},
    [CGEN_OP_MEMCPY] = {"memcpy", "v:AAI", MEMORY},
    [CGEN_OP_MEMMOVE] = {"memmove", "v:AAI", MEMORY},
    [CGEN_OP_MEMSET] = {"memset", "v:AII", WRITES | EFFECTS},
    [CGEN_OP_STACK_SAVE] = {"stack_save", "A:", READS | EFFECTS},
    [CGEN_OP_STACK_RESTORE] = {"stack_restore", "v:A", MEMORY},
    [CGEN_OP_TRAP] = {"trap", "v:", EFFECTS},
    [CGEN_OP_DEBUG_TRAP] = {"debug_trap", "v:", EFFECTS},
    [CGEN_OP_READ_REGISTER] = {"read_register", "I:", EFFECTS | CGEN_OPERATOR_CONVERGENT},
    [CGEN_OP_WRITE_REGISTER] = {"write_register", "v:I", EFFECTS | CGEN_OPERATOR_CONVERGENT},
    [CGEN_OP_READ_CYCLE_COUNTER] = {"read_cycle_counter", "I:", EFFECTS},
    [CGEN_OP_READ_STEADY_COUNTER] = {"read_steady_counter", "I:", EFFECTS},
    [CGEN_OP_COMPOSE] = {"compose", "*:*+", 0},
    [CGEN_OP_EXTRACT_ELEMENT] = {"extract_element", "*:VI", 0},
    [CGEN_OP_INSERT_ELEMENT] = {"insert_element", "V:=*I", 0},
    [CGEN_OP_SHUFFLE] = {"shuffle", "V:V0", 0},
    [CGEN_OP_EXTRACT_MEMBER] = {"extract_member", "*:*", 0},
    [CGEN_OP_INSERT_MEMBER] = {"insert_member", "*:=*", 0},
    [CGEN_OP_REDUCE] = {"reduce", "*:**+", 0},
    [CGEN_OP_PACK] = {"pack", "*:**+", 0},
    [CGEN_OP_PART] = {"part", "*:*", 0},
    [CGEN_OP_TRUNC] = {"trunc", "i:i", EACH},
    [CGEN_OP_ZEXT] = {"zext", "i:i", EACH},
    [CGEN_OP_SEXT] = {"sext", "i:i", EACH},
    [CGEN_OP_BITCAST] = {"bitcast", "*:*", 0},
    [CGEN_OP_SPACE_CAST] = {"space_cast", "p:p", EACH},
    [CGEN_OP_FPTRUNC] = {"fptrunc", "f:f", EACH},
    [CGEN_OP_FPEXT] = {"fpext", "f:f", EACH},
    [CGEN_OP_FPTOUI] = {"fptoui", "i:f", EACH},
    [CGEN_OP_FPTOSI] = {"fptosi", "i:f", EACH},
    [CGEN_OP_UITOFP] = {"uitofp", "f:i", EACH},
    [CGEN_OP_SITOFP] = {"sitofp", "f:i", EACH},
    [CGEN_OP_FPTOUI_SAT] = {"fptoui_sat", "i:f", EACH},
    [CGEN_OP_FPTOSI_SAT] = {"fptosi_sat", "i:f", EACH},
    [CGEN_OP_ADD] = {"add", "i:==", EACH | SWAPS},
    [CGEN_OP_SUB] = {"sub", "i:==", EACH},
    [CGEN_OP_MUL] = {"mul", "i:==", EACH | SWAPS},
    [CGEN_OP_UMUL_HIGH] = {"umul_high", "i:==", EACH | SWAPS},
    [CGEN_OP_SMUL_HIGH] = {"smul_high", "i:==", EACH | SWAPS},
    [CGEN_OP_UDIV] = {"udiv", "i:==", EACH},
    [CGEN_OP_SDIV] = {"sdiv", "i:==", EACH},
    [CGEN_OP_UREM] = {"urem", "i:==", EACH},
    [CGEN_OP_SREM] = {"srem", "i:==", EACH},
    [CGEN_OP_AND] = {"and", "i:==", EACH | SWAPS},
    [CGEN_OP_OR] = {"or", "i:==", EACH | SWAPS},
    [CGEN_OP_XOR] = {"xor", "i:==", EACH | SWAPS},
    [CGEN_OP_SHL] = {"shl", "i:=s", EACH},
    [CGEN_OP_LSHR] = {"lshr", "i:=s", EACH},
    [CGEN_OP_ASHR] = {"ashr", "i:=s", EACH},
    [CGEN_OP_FSHL] = {"fshl", "i:==s", EACH},
    [CGEN_OP_FSHR] = {"fshr", "i:==s", EACH},
    [CGEN_OP_UMIN] = {"umin", "i:==", EACH | SWAPS},
    [CGEN_OP_UMAX] = {"umax", "i:==", EACH | SWAPS},
    [CGEN_OP_SMIN] = {"smin", "i:==", EACH | SWAPS},
    [CGEN_OP_SMAX] = {"smax", "i:==", EACH | SWAPS},
    [CGEN_OP_ABS] = {"abs", "i:=", EACH},
    [CGEN_OP_CTPOP] = {"ctpop", "i:=", EACH},
    [CGEN_OP_CTLZ] = {"ctlz", "i:=", EACH},
    [CGEN_OP_CTTZ] = {"cttz", "i:=", EACH},
    [CGEN_OP_BSWAP] = {"bswap", "i:=", EACH},
    [CGEN_OP_BITREVERSE] = {"bitreverse", "i:=", EACH},
    [CGEN_OP_UADD_SAT] = {"uadd_sat", "i:==", EACH | SWAPS},
    [CGEN_OP_SADD_SAT] = {"sadd_sat", "i:==", EACH | SWAPS},
    [CGEN_OP_USUB_SAT] = {"usub_sat", "i:==", EACH},
    [CGEN_OP_SSUB_SAT] = {"ssub_sat", "i:==", EACH},
    [CGEN_OP_USHL_SAT] = {"ushl_sat", "i:==", EACH},
    [CGEN_OP_SSHL_SAT] = {"sshl_sat", "i:==", EACH},
    [CGEN_OP_ICMP] = {"icmp", "b:n0", EACH},
    [CGEN_OP_FADD] = {"fadd", "f:==", EACH | SWAPS},
    [CGEN_OP_FSUB] = {"fsub", "f:==", EACH},
    [CGEN_OP_FMUL] = {"fmul", "f:==", EACH | SWAPS},
    [CGEN_OP_FDIV] = {"fdiv", "f:==", EACH},
    [CGEN_OP_FREM] = {"frem", "f:==", EACH},
    [CGEN_OP_FNEG] = {"fneg", "f:=", EACH},
    [CGEN_OP_FABS] = {"fabs", "f:=", EACH},
    [CGEN_OP_COPYSIGN] = {"copysign", "f:==", EACH},
    [CGEN_OP_FMA] = {"fma", "f:===", EACH | SWAPS},
    [CGEN_OP_FMULADD] = {"fmuladd", "f:===", EACH | SWAPS},
    [CGEN_OP_MINNUM] = {"minnum", "f:==", EACH | SWAPS},
    [CGEN_OP_MAXNUM] = {"maxnum", "f:==", EACH | SWAPS},
    [CGEN_OP_MINIMUM] = {"minimum", "f:==", EACH | SWAPS},
    [CGEN_OP_MAXIMUM] = {"maximum", "f:==", EACH | SWAPS},
    [CGEN_OP_MINIMUMNUM] = {"minimumnum", "f:==", EACH | SWAPS},
    [CGEN_OP_MAXIMUMNUM] = {"maximumnum", "f:==", EACH | SWAPS},
    [CGEN_OP_CANONICALIZE] = {"canonicalize", "f:=", EACH},
    [CGEN_OP_FLOOR] = {"floor", "f:=", EACH},
    [CGEN_OP_CEIL] = {"ceil", "f:=", EACH},
    [CGEN_OP_FTRUNC] = {"ftrunc", "f:=", EACH},
    [CGEN_OP_RINT] = {"rint", "f:=", EACH},
    [CGEN_OP_ROUND] = {"round", "f:=", EACH},
    [CGEN_OP_SQRT] = {"sqrt", "f:=", EACH},
    [CGEN_OP_SIN] = {"sin", "f:=", EACH},
    [CGEN_OP_COS] = {"cos", "f:=", EACH},
    [CGEN_OP_EXP] = {"exp", "f:=", EACH},
    [CGEN_OP_EXP2] = {"exp2", "f:=", EACH},
    [CGEN_OP_EXP10] = {"exp10", "f:=", EACH},
    [CGEN_OP_LOG] = {"log", "f:=", EACH},
    [CGEN_OP_LOG2] = {"log2", "f:=", EACH},
    [CGEN_OP_LOG10] = {"log10", "f:=", EACH},
    [CGEN_OP_POW] = {"pow", "f:==", EACH},
    [CGEN_OP_POWI] = {"powi", "f:=I", EACH},
    [CGEN_OP_LDEXP] = {"ldexp", "f:=i", EACH},
    [CGEN_OP_FREXP_FRACTION] = {"frexp_fraction", "f:=", EACH},
    [CGEN_OP_FREXP_EXPONENT] = {"frexp_exponent", "i:f", EACH},
    [CGEN_OP_FCMP] = {"fcmp", "b:f0", EACH},
    [CGEN_OP_IS_FPCLASS] = {"is_fpclass", "b:f", EACH},
    [OP_REPLACED] = {"replaced", "?:", 0},
};

uint32_t operator_properties(const Compilation *compilation, uint32_t operation) {
    if (operation < CGEN_OP_INTRINSIC)
        return operators[operation].properties;
    return target_intrinsic(compilation->target, operation - CGEN_OP_INTRINSIC)->properties;
}

const char *operator_name(const Compilation *compilation, uint32_t operation) {
    if (operation < CGEN_OP_INTRINSIC)
        return operators[operation].name;
    const Target *target = compilation->target;
    return target_text(target, target_intrinsic(target, operation - CGEN_OP_INTRINSIC)->name);
}

CgenOperator operator_named(const char *name) {
    for (CgenOperator operation = 0; operation <= CGEN_OP_IS_FPCLASS; operation++)
        if (!strcmp(operators[operation].name, name))
            return operation;
    return CGEN_OP_NONE;
}

const char *operator_shape(uint32_t operation) {
    return operators[operation].shape;
}

bool node_has_effects(const Compilation *compilation, const Node *node) {
    if (node->operation == CGEN_OP_LOAD)
        return node->flags & CGEN_FLAG_VOLATILE ||
               node->detail.access.ordering > CGEN_ORDER_UNORDERED;
    if (node->operation == CGEN_OP_INLINE_ASSEMBLY)
        return node->flags & CGEN_FLAG_SIDE_EFFECTS || node->type == CGEN_VOID ||
               strstr(node->detail.call->constraints, "~{memory}");
    return operator_properties(compilation, node->operation) & (WRITES | EFFECTS);
}
