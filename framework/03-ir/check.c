/* Type rules. An operator's shape is a letter for its result, a colon, and a letter for each
 * operand; a final "+" lets the last letter stand for any number of operands.
 *
 *   i f p b  integer, float, pointer, i1; or a vector of them, as long as the result
 *   n        integer or pointer, likewise        I A B  one integer, pointer, i1
 *   V        any vector                          * v ?  any value; none; either
 *   = 0      the type of the result; of the first operand
 *   s        a shift's amount: as "=" when read, later any integer
 *
 * What a letter cannot say is checked by operator. */
#include "03-ir/check.h"

#include "03-ir/operators.h"
#include "03-ir/print.h"

typedef struct Checker {
    const Function *function;
    const Module *module;
    const Node *node;
    bool as_read;
} Checker;

static Type operand_type(const Checker *checker, uint32_t index) {
    return type_of(checker->function, checker->node->operands[index]);
}

static bool is_aggregate(Type type) {
    return CGEN_KIND_OF(type) == CGEN_KIND_AGGREGATE;
}

static bool is_float(Type type) {
    return CGEN_KIND_OF(type) == CGEN_KIND_FLOAT || CGEN_KIND_OF(type) == CGEN_KIND_BFLOAT;
}

__attribute__((always_inline)) static inline bool fits_letter(const Checker *checker, char letter,
                                                              Type type) {
    Type result = checker->node->type;
    if (letter == '=') /* most letters are this one */
        return type == result;
    bool is_integer = CGEN_KIND_OF(type) == CGEN_KIND_INTEGER;
    bool is_pointer = CGEN_KIND_OF(type) == CGEN_KIND_POINTER || (is_integer && !checker->as_read);
    bool is_as_long = CGEN_LENGTH_OF(type) == CGEN_LENGTH_OF(result);
    switch (letter) {
    case '0':
        return type == operand_type(checker, 0);
    case 's':
        return checker->as_read ? type == result : is_integer;
    case 'i':
        return is_integer && is_as_long;
    case 'f':
        return is_float(type) && is_as_long;
    case 'p':
        return is_pointer && is_as_long;
    case 'n':
        return (is_integer || is_pointer) && is_as_long;
    case 'b':
        return CGEN_ELEMENT_OF(type) == CGEN_I1 && is_as_long;
    case 'I':
        return is_integer && !CGEN_LENGTH_OF(type);
    case 'A':
        return is_pointer && (!CGEN_LENGTH_OF(type) || !checker->as_read);
    case 'B':
        return type == CGEN_I1;
    case 'V':
        return type_is_vector(type);
    case 'v':
        return type == CGEN_VOID;
    default:
        return letter == '?' || type != CGEN_VOID;
    }
}

static bool fits_shape(const Checker *checker) {
    const Node *node = checker->node;
    const char *letter = operator_records[node->operation].shape;
    if (!fits_letter(checker, *letter, node->type))
        return false;
    letter += 2;
    for (uint32_t index = 0; index < node->operand_count; index++) {
        if (!*letter || !fits_letter(checker, *letter, operand_type(checker, index)))
            return false;
        letter += letter[1] != '+';
    }
    return !*letter || letter[1] == '+';
}

static bool has_member(const Checker *checker, Type whole, uint64_t index, Type member) {
    return (is_aggregate(whole) || type_is_vector(whole)) &&
           index < type_member_count(checker->module, whole) &&
           type_member(checker->module, whole, index) == member;
}

static bool is_stack_address(const Checker *checker, Type type) {
    return !checker->as_read || type == CGEN_POINTER(checker->module->stack_space);
}

static bool fits_compose(const Checker *checker) {
    const Node *node = checker->node;
    for (uint32_t index = 0; index < node->operand_count; index++)
        if (!has_member(checker, node->type, index, operand_type(checker, index)))
            return false;
    return node->operand_count == type_member_count(checker->module, node->type);
}

static bool fits_bitcast(const Checker *checker, Type from, Type to) {
    if (is_aggregate(from) || is_aggregate(to))
        return false;
    uint32_t from_bits = type_bits(checker->module, from);
    uint32_t to_bits = type_bits(checker->module, to);
    return from_bits == to_bits || (!checker->as_read && from_bits <= 32 && to_bits <= 32);
}

static bool fits_atomic(const Node *node) {
    uint32_t atomic = node->detail.access.atomic;
    if (node->operation == CGEN_OP_COMPARE_SWAP)
        return !is_float(node->type) && !is_aggregate(node->type) && !type_is_vector(node->type);
    if (atomic >= CGEN_ATOMIC_FADD && atomic <= CGEN_ATOMIC_FMINIMUM)
        return is_float(node->type);
    if (atomic == CGEN_ATOMIC_XCHG)
        return !is_aggregate(node->type);
    return node->type == CGEN_INTEGER(CGEN_WIDTH_OF(node->type));
}

static bool fits_reduce(const Checker *checker) {
    const Node *node = checker->node;
    Type vector = operand_type(checker, node->operand_count - 1);
    bool wants_float = node->detail.index >= CGEN_OP_FADD;
    return has_member(checker, vector, 0, node->type) && type_is_vector(vector) &&
           (wants_float ? is_float(vector) : CGEN_KIND_OF(vector) == CGEN_KIND_INTEGER) &&
           (node->operand_count == 1 || operand_type(checker, 0) == node->type);
}

static bool fits_operator(const Checker *checker) {
    const Node *node = checker->node;
    Type first = node->operand_count ? operand_type(checker, 0) : CGEN_VOID;
    switch (node->operation) {
    case CGEN_OP_TRUNC:
    case CGEN_OP_FPTRUNC:
        return CGEN_WIDTH_OF(node->type) < CGEN_WIDTH_OF(first);
    case CGEN_OP_ZEXT:
    case CGEN_OP_SEXT:
    case CGEN_OP_FPEXT:
        return CGEN_WIDTH_OF(node->type) > CGEN_WIDTH_OF(first);
    case CGEN_OP_BITCAST:
        return fits_bitcast(checker, first, node->type);
    case CGEN_OP_BSWAP:
        return CGEN_WIDTH_OF(first) % 16 == 0;
    case CGEN_OP_SELECT:
        return first == CGEN_I1 || (type_is_vector(node->type) && fits_letter(checker, 'b', first));
    case CGEN_OP_RETURN:
        return !checker->as_read || first == checker->function->signature->result.type;
    case CGEN_OP_ATOMIC:
    case CGEN_OP_COMPARE_SWAP:
        return !checker->as_read || fits_atomic(node);
    case CGEN_OP_MEMSET:
        return !checker->as_read || operand_type(checker, 1) == CGEN_I8;
    case CGEN_OP_STACK_SAVE:
        return is_stack_address(checker, node->type);
    case CGEN_OP_STACK_RESTORE:
        return is_stack_address(checker, first);
    case CGEN_OP_READ_REGISTER:
        return node->type == CGEN_I32 || node->type == CGEN_I64;
    case CGEN_OP_WRITE_REGISTER:
        return first == CGEN_I32 || first == CGEN_I64;
    case CGEN_OP_READ_CYCLE_COUNTER:
    case CGEN_OP_READ_STEADY_COUNTER:
        return node->type == CGEN_I64;
    case CGEN_OP_COMPOSE:
        return fits_compose(checker);
    case CGEN_OP_EXTRACT_ELEMENT:
    case CGEN_OP_SHUFFLE:
        return CGEN_ELEMENT_OF(first) == CGEN_ELEMENT_OF(node->type);
    case CGEN_OP_INSERT_ELEMENT:
        return operand_type(checker, 1) == CGEN_ELEMENT_OF(first);
    case CGEN_OP_EXTRACT_MEMBER:
        return is_aggregate(first) && has_member(checker, first, node->detail.index, node->type);
    case CGEN_OP_INSERT_MEMBER:
        return is_aggregate(first) &&
               has_member(checker, first, node->detail.index, operand_type(checker, 1));
    case CGEN_OP_REDUCE:
        return fits_reduce(checker);
    default:
        return true;
    }
}

static const char *describe_mismatch(const Checker *checker) {
    enum { OPERANDS_SHOWN = 4 };
    Compilation *compilation = checker->function->compilation;
    const Node *node = checker->node;
    Text text = {0};
    Writer writer = {&compilation->module_arena, &text};
    write_format(writer, "'%s' cannot take (", operator_name(compilation, node->operation));
    for (uint32_t index = 0; index < node->operand_count && index < OPERANDS_SHOWN; index++)
        write_format(writer, "%s%s", index ? ", " : "",
                     type_text(compilation, operand_type(checker, index)));
    write_text(writer, node->operand_count > OPERANDS_SHOWN ? ", ...)" : ")");
    if (node->operation == CGEN_OP_RETURN)
        write_format(writer, " in a function that gives %s",
                     type_text(compilation, checker->function->signature->result.type));
    else if (node->type != CGEN_VOID)
        write_format(writer, " and give %s", type_text(compilation, node->type));
    write_bytes(writer, "", 1);
    return text.items;
}

const char *check_types(const Function *function, const Node *node, bool as_read) {
    Checker checker = {function, function->compilation->module, node, as_read};
    return fits_shape(&checker) && fits_operator(&checker) ? NULL : describe_mismatch(&checker);
}

const char *check_read_types(const Function *function, const Node *node, RightTypings *right) {
    uint32_t count = node->operand_count;
    if (!has_few_operands(node) || node->operation == CGEN_OP_RETURN)
        return check_types(function, node, true);
    Type first = type_of(function, node->operands[0]),
         middle = type_of(function, node->operands[count / 2]),
         last = type_of(function, node->operands[count - 1]);
    uint64_t key = node->detail.bits + ((uint64_t)node->operation << 40) + ((uint64_t)first << 20) +
                   node->type + (uint64_t)last * 3;
    Typing *known = &right->items[key * HASH_MULTIPLIER >> (64 - TYPING_BITS)];
    if (!((known->detail ^ node->detail.bits) | (known->operation ^ node->operation) |
          (known->operand_count ^ count) | (known->result ^ node->type) |
          (known->operands[0] ^ first) | (known->operands[1] ^ middle) |
          (known->operands[2] ^ last)))
        return NULL;
    const char *fault = check_types(function, node, true);
    if (!fault)
        *known = (Typing){
            node->detail.bits, node->operation, (uint16_t)count, node->type, {first, middle, last}};
    return fault;
}
