/* Expressions in directives, with the operators and precedences of GNU's assembler. */
#include "17-assembler/assembler.h"

#include <glib.h>

enum { NESTING_LIMIT = 256 };

const ObjectSymbol *look_up(Assembler *assembler, CgenSymbol symbol) {
    const ObjectSymbol *now = object_symbol(assembler->object, symbol);
    if (now->section != SECTION_UNDEFINED)
        return now;
    assembler->has_looked_ahead = true;
    return symbol < assembler->earlier_count ? &assembler->earlier[symbol] : now;
}

static bool evaluate_builtin(Assembler *assembler, const char *name, const int64_t *arguments,
                             uint32_t count, int64_t *value) {
    CgenBuiltin builtin = {sizeof builtin, name, arguments, count, &assembler->named};
    return assembler->hooks->evaluate(&assembler->compilation->context, &builtin, value);
}

Expression value_of_name(Assembler *assembler, const char *name) {
    Object *object = assembler->object;
    Expression value = {0};
    if (evaluate_builtin(assembler, name, NULL, 0, &value.number))
        return value;
    if (!strcmp(name, ".")) {
        value.symbol = object_add_symbol(object, HERE_NAME);
        object_define(object, value.symbol);
        return value;
    }
    value.symbol = object_symbol_named(object, name, strlen(name));
    const ObjectSymbol *symbol = look_up(assembler, value.symbol);
    return symbol->section == SECTION_ABSOLUTE ? (Expression){.number = (int64_t)symbol->value}
                                               : value;
}

static int64_t as_number(Assembler *assembler, Expression value, const char *place) {
    /* In the first reading, what is not defined yet may still turn out to be a number. */
    if (value.symbol && (assembler->earlier || look_up(assembler, value.symbol)->section))
        refuse_at(assembler, place, "expected a number, which '%s' is not",
                  object_symbol(assembler->object, value.symbol)->name);
    return value.number;
}

static Expression take_binary(Assembler *assembler, int least_precedence, int depth);

static Expression take_call(Assembler *assembler, const char *name, const char *place, int depth) {
    ARRAY(int64_t) arguments = {0};
    do {
        int64_t argument = as_number(assembler, take_binary(assembler, 1, depth + 1), place);
        PUSH(&assembler->compilation->scratch, arguments, argument);
    } while (accept(assembler, ","));
    expect(assembler, ")");
    Expression value = {0};
    if (!evaluate_builtin(assembler, name, arguments.items, arguments.count, &value.number))
        refuse_at(assembler, place, "there is no function '%s' of %u arguments", name,
                  arguments.count);
    return value;
}

static Expression take_literal(Assembler *assembler) {
    const char *digits = assembler->next;
    bool is_binary = !g_ascii_strncasecmp(digits, "0b", 2);
    char *end;
    uint64_t number = g_ascii_strtoull(digits + (is_binary ? 2 : 0), &end, is_binary ? 2 : 0);
    if (g_ascii_isalnum(*end))
        refuse_at(assembler, digits, "this is no number");
    assembler->next = end;
    return (Expression){.number = (int64_t)number};
}

static Expression take_unary(Assembler *assembler, int depth) {
    char first = peek(assembler);
    const char *place = assembler->next;
    if (depth > NESTING_LIMIT)
        refuse_at(assembler, place, "the expression nests deeper than %d", NESTING_LIMIT);
    if (g_ascii_isdigit(first))
        return take_literal(assembler);
    if (accept(assembler, "(")) {
        Expression inner = take_binary(assembler, 1, depth + 1);
        expect(assembler, ")");
        return inner;
    }
    if (first && strchr("+-~!", first)) {
        assembler->next++;
        Expression value = take_unary(assembler, depth + 1);
        uint64_t bits = (uint64_t)as_number(assembler, value, place);
        bits = first == '-' ? -bits : first == '~' ? ~bits : first == '!' ? !bits : bits;
        return (Expression){.number = (int64_t)bits, .has_labels = value.has_labels};
    }
    const char *name = take_name(assembler);
    if (!name)
        refuse_at(assembler, place, "expected an expression");
    return accept(assembler, "(") ? take_call(assembler, name, place, depth)
                                  : value_of_name(assembler, name);
}

/* Those of two characters come first. `code` stands for the operator in `calculate`. */
static const struct {
    const char *sign;
    char code;
    int precedence;
} operators[] = {
    {"||", 'o', 1}, {"&&", 'a', 2}, {"==", '=', 3}, {"!=", 'n', 3}, {"<=", 'l', 3}, {">=", 'g', 3},
    {"<<", 'L', 6}, {">>", 'R', 6}, {"<", '<', 3},  {">", '>', 3},  {"+", '+', 4},  {"-", '-', 4},
    {"|", '|', 5},  {"&", '&', 5},  {"^", '^', 5},  {"*", '*', 6},  {"/", '/', 6},  {"%", '%', 6},
};

/* A comparison that holds gives -1. */
static int64_t compare(char code, int64_t left, int64_t right) {
    const char *holding = left < right ? "<ln" : left > right ? ">gn" : "=lg";
    return strchr(holding, code) ? -1 : 0;
}

static uint64_t calculate(char code, uint64_t left, uint64_t right) {
    switch (code) {
    case 'o':
        return left || right;
    case 'a':
        return left && right;
    case 'L':
        return left << right % 64;
    case 'R':
        return left >> right % 64;
    case '|':
        return left | right;
    case '&':
        return left & right;
    case '^':
        return left ^ right;
    case '*':
        return left * right;
    case '/':
        return right == UINT64_MAX ? -left : (uint64_t)((int64_t)left / (int64_t)right);
    case '%':
        return right == UINT64_MAX ? 0 : (uint64_t)((int64_t)left % (int64_t)right);
    default:
        return (uint64_t)compare(code, (int64_t)left, (int64_t)right);
    }
}

/* Sums wrap around. */
static int64_t plus(int64_t number, uint64_t added) {
    return (int64_t)((uint64_t)number + added);
}

static Expression subtract_symbols(Assembler *assembler, Expression left, CgenSymbol subtracted,
                                   const char *place) {
    ObjectSymbol from = *look_up(assembler, left.symbol);
    ObjectSymbol less = *look_up(assembler, subtracted);
    left.has_labels = true;
    left.number = plus(left.number, -less.value);
    bool is_open = !assembler->earlier && (!from.section || !less.section);
    if (left.symbol && (is_open || (from.section && from.section == less.section))) {
        left.number = plus(left.number, from.value);
        left.symbol = 0;
    } else if (left.symbol && !left.is_relative && less.section == assembler->object->current) {
        left.number = plus(left.number, current_section(assembler->object)->size);
        left.is_relative = true;
    } else if (!is_open) {
        refuse_at(assembler, place, "no relocation can subtract '%s' here", less.name);
    }
    return left;
}

static Expression combine(Assembler *assembler, char code, Expression left, Expression right,
                          const char *place) {
    left.has_labels |= right.has_labels;
    if (code == '+' && !left.symbol) {
        right.number = plus(right.number, (uint64_t)left.number);
        right.has_labels = left.has_labels;
        return right;
    }
    if (code == '-') {
        left.number = plus(left.number, -(uint64_t)right.number);
        return right.symbol ? subtract_symbols(assembler, left, right.symbol, place) : left;
    }
    uint64_t operand = (uint64_t)as_number(assembler, right, place);
    if (code == '+') {
        left.number = plus(left.number, operand);
        return left;
    }
    if (!operand && (code == '/' || code == '%'))
        refuse_at(assembler, place, "division by zero");
    uint64_t bits = calculate(code, (uint64_t)as_number(assembler, left, place), operand);
    return (Expression){.number = (int64_t)bits, .has_labels = left.has_labels};
}

static Expression take_binary(Assembler *assembler, int least_precedence, int depth) {
    Expression left = take_unary(assembler, depth);
    while (peek(assembler) && *assembler->next != ',') {
        const char *place = assembler->next;
        size_t index = 0;
        while (index < COUNT_OF(operators) && !accept(assembler, operators[index].sign))
            index++;
        if (index == COUNT_OF(operators) || operators[index].precedence < least_precedence) {
            assembler->next = place;
            break;
        }
        Expression right = take_binary(assembler, operators[index].precedence + 1, depth + 1);
        left = combine(assembler, operators[index].code, left, right, place);
    }
    return left;
}

Expression take_expression(Assembler *assembler) {
    return take_binary(assembler, 1, 0);
}

int64_t take_number(Assembler *assembler) {
    peek(assembler);
    const char *place = assembler->next;
    return as_number(assembler, take_expression(assembler), place);
}
