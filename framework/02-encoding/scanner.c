/* The words, expressions and registers of one line of assembly. */
#include "02-encoding/scanner.h"

#include <glib.h>

enum { MAX_DEPTH = 64, MAX_NUMBER_LENGTH = 80 };

static bool is_name_character(char character) {
    return g_ascii_isalnum(character) || character == '_' || character == '.' || character == '$';
}

static char character_at(const Scanner *scanner, size_t ahead) {
    return scanner->text.cursor + ahead < scanner->text.end ? scanner->text.cursor[ahead] : '\0';
}

char scan_peek(Scanner *scanner) {
    while (g_ascii_isspace(character_at(scanner, 0)))
        scanner->text.cursor++;
    return character_at(scanner, 0);
}

bool scan_accept(Scanner *scanner, const char *token) {
    scan_peek(scanner);
    size_t length = 0;
    for (; token[length]; length++)
        if (character_at(scanner, length) != token[length])
            return false;
    if (is_name_character(token[length - 1]) && is_name_character(character_at(scanner, length)))
        return false;
    scanner->text.cursor += length;
    return true;
}

size_t scan_name(Scanner *scanner) {
    size_t length = 0;
    if (!g_ascii_isdigit(scan_peek(scanner)))
        while (is_name_character(character_at(scanner, length)))
            length++;
    scanner->text.cursor += length;
    return length;
}

bool scan_fail(Scanner *scanner, const char *format, ...) {
    scan_peek(scanner);
    scanner->error.place = scanner->text.cursor;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(scanner->error.message, sizeof scanner->error.message, format, arguments);
    va_end(arguments);
    return false;
}

bool scan_expect(Scanner *scanner, const char *token) {
    return scan_accept(scanner, token) || scan_fail(scanner, "expected '%s'", token);
}

/* Numbers. */

bool scan_fraction(Scanner *scanner, double *value) {
    char copy[MAX_NUMBER_LENGTH] = "", *end;
    scan_peek(scanner);
    for (size_t i = 0; i + 1 < sizeof copy && character_at(scanner, i); i++)
        copy[i] = character_at(scanner, i);
    const char *digits = copy + (*copy == '-');
    if (!g_ascii_isdigit(digits[*digits == '.']))
        return false;
    *value = scan_double(copy, &end);
    bool is_hex = g_ascii_tolower(digits[1]) == 'x';
    if (digits + strcspn(digits, is_hex ? "pP" : ".eE") >= end || is_name_character(*end))
        return false;
    scanner->text.cursor += end - copy;
    return true;
}

static bool resolve_name(Scanner *scanner, const char *name, size_t length, CgenOperand *operand) {
    const Resolver *resolver = scanner->resolver;
    if (resolver && resolver->resolve(resolver->data, name, length, operand))
        return true;
    scanner->text.cursor = name;
    return scan_fail(scanner, "unknown name '%.*s'", (int)MIN(length, 64), name);
}

/* 0x1f, 0b11, 017 or 15. `1b` and `1f` are labels. */
static bool scan_number(Scanner *scanner, CgenOperand *operand) {
    const char *first = scanner->text.cursor, *digit = first;
    while (g_ascii_isalnum(character_at(scanner, 0)))
        scanner->text.cursor++;
    const char *end = scanner->text.cursor;
    int second = end - first > 2 && *first == '0' ? g_ascii_tolower(first[1]) : 0;
    uint32_t base = *first == '0' ? 8 : 10;
    if (second == 'x' || second == 'b') {
        base = second == 'x' ? 16 : 2;
        digit += 2;
    } else if (end[-1] == 'b' || end[-1] == 'f') {
        return resolve_name(scanner, first, (size_t)(end - first), operand);
    }
    uint64_t value = 0;
    for (; digit < end; digit++)
        if ((uint32_t)g_ascii_xdigit_value(*digit) >= base ||
            __builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, (uint32_t)g_ascii_xdigit_value(*digit), &value)) {
            scanner->text.cursor = first;
            return scan_fail(scanner, "this is not a number of at most 64 bits");
        }
    operand->value = (int64_t)value;
    return true;
}

/* Expressions. */

static bool scan_relocation(Scanner *scanner, CgenOperand *operand) {
    const Target *target = scanner->target;
    const CgenRelocationName *names =
        TARGET_RECORDS(target, CgenRelocationName, CGEN_SECTION_RELOCATIONS);
    const char *start = scanner->text.cursor;
    for (uint32_t i = 0; i < target_count(target, CGEN_SECTION_RELOCATIONS); i++) {
        scanner->text.cursor = start;
        if (scan_accept(scanner, target_text(target, names[i].name)) && scan_peek(scanner) != '@') {
            operand->modifiers = (uint8_t)names[i].relocation;
            return operand->kind != CGEN_OPERAND_IMMEDIATE ||
                   scan_fail(scanner, "a constant cannot be relocated");
        }
    }
    return scan_fail(scanner, "unknown relocation");
}

static bool scan_symbol(Scanner *scanner, CgenOperand *operand) {
    bool is_quoted = scan_accept(scanner, "\"");
    const char *name = scanner->text.cursor;
    while (is_quoted && character_at(scanner, 0) && character_at(scanner, 0) != '"')
        scanner->text.cursor +=
            character_at(scanner, 0) == '\\' && character_at(scanner, 1) ? 2 : 1;
    size_t length = is_quoted ? (size_t)(scanner->text.cursor - name) : scan_name(scanner);
    if (!length)
        return scan_fail(scanner, "expected an operand");
    return (!is_quoted || scan_expect(scanner, "\"")) &&
           resolve_name(scanner, name, length, operand) &&
           (!scan_accept(scanner, "@") || scan_relocation(scanner, operand));
}

static bool scan_binary(Scanner *scanner, uint32_t least, CgenOperand *left);

static bool scan_term(Scanner *scanner, CgenOperand *operand) {
    *operand = (CgenOperand){.kind = CGEN_OPERAND_IMMEDIATE};
    char sign = scan_peek(scanner);
    if (g_ascii_isdigit(sign))
        return scan_number(scanner, operand);
    if (!sign || !strchr("(+-~!", sign))
        return scan_symbol(scanner, operand);
    if (++scanner->depth > MAX_DEPTH)
        return scan_fail(scanner, "the expression is nested more than %d deep", MAX_DEPTH);
    scanner->text.cursor++;
    bool bar_closes = scanner->bar_closes;
    scanner->bar_closes &= sign != '(';
    bool is_read = sign == '(' ? scan_binary(scanner, 1, operand) && scan_expect(scanner, ")")
                               : scan_term(scanner, operand);
    scanner->bar_closes = bar_closes;
    scanner->depth--;
    if (sign != '(' && sign != '+') {
        scanner->is_deferred |= operand->kind != CGEN_OPERAND_IMMEDIATE;
        uint64_t value = (uint64_t)operand->value;
        operand->value = (int64_t)(sign == '-' ? -value : sign == '~' ? ~value : !value);
    }
    return is_read;
}

typedef struct Operator {
    const char *token;
    char code;
    uint8_t precedence;
} Operator;

/* With the precedence of the GNU assembler. A longer token comes before its beginning. */
static const Operator operators[] = {
    {"||", 'o', 1}, {"&&", 'a', 2}, {"==", '=', 3}, {"!=", 'n', 3}, {"<>", 'n', 3},
    {"<=", 'l', 3}, {">=", 'g', 3}, {"<<", 'L', 6}, {">>", 'R', 6}, {"<", '<', 3},
    {">", '>', 3},  {"+", '+', 4},  {"-", '-', 4},  {"|", '|', 5},  {"^", '^', 5},
    {"&", '&', 5},  {"*", '*', 6},  {"/", '/', 6},  {"%", '%', 6},
};

/* A true comparison is -1. */
static int64_t apply(char code, int64_t a, int64_t b) {
    uint64_t x = (uint64_t)a, y = (uint64_t)b;
    switch (code) { /* clang-format off */
    case 'o': return a || b;
    case 'a': return a && b;
    case '=': return -(a == b);
    case 'n': return -(a != b);
    case 'l': return -(a <= b);
    case 'g': return -(a >= b);
    case '<': return -(a < b);
    case '>': return -(a > b);
    case 'L': return y < 64 ? (int64_t)(x << y) : 0;
    case 'R': return y < 64 ? (int64_t)(x >> y) : 0;
    case '+': return (int64_t)(x + y);
    case '-': return (int64_t)(x - y);
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case '*': return (int64_t)(x * y);
    case '/': return b == -1 ? (int64_t)-x : b ? a / b : 0;
    default: return b == -1 || !b ? 0 : a % b;
    } /* clang-format on */
}

static const Operator *scan_operator(Scanner *scanner, uint32_t least) {
    const char *start = scanner->text.cursor;
    char next = scan_peek(scanner);
    for (size_t i = 0; i < COUNT_OF(operators) && !(next == '|' && scanner->bar_closes); i++)
        if (next == *operators[i].token && scan_accept(scanner, operators[i].token)) {
            if (operators[i].precedence >= least)
                return &operators[i];
            break;
        }
    scanner->text.cursor = start;
    return NULL;
}

static bool scan_binary(Scanner *scanner, uint32_t least, CgenOperand *left) {
    if (!scan_term(scanner, left))
        return false;
    for (const Operator *found; (found = scan_operator(scanner, least));) {
        CgenOperand right;
        if (!scan_binary(scanner, found->precedence + 1u, &right))
            return false;
        bool left_is_known = left->kind == CGEN_OPERAND_IMMEDIATE;
        bool right_is_known = right.kind == CGEN_OPERAND_IMMEDIATE;
        if (right_is_known && !right.value && !scanner->is_deferred && strchr("/%", found->code))
            return scan_fail(scanner, "division by zero");
        int64_t value = apply(found->code, left->value, right.value);
        if (left_is_known && found->code == '+')
            *left = right;
        else if (!right_is_known || (!left_is_known && !strchr("+-", found->code)))
            scanner->is_deferred = true;
        left->value = value;
    }
    return true;
}

bool scan_expression(Scanner *scanner, CgenOperand *operand) {
    scan_peek(scanner);
    const char *start = scanner->text.cursor;
    const Resolver *resolver = scanner->resolver;
    scanner->is_deferred = false;
    scanner->depth = 0;
    if (!scan_binary(scanner, 1, operand))
        return false;
    if (!scanner->is_deferred ||
        (resolver->defer && resolver->defer(resolver->data, start, scanner->text.cursor, operand)))
        return true;
    scanner->text.cursor = start;
    return scan_fail(scanner, "expected a constant, or a symbol plus a constant");
}

bool scan_integer(Scanner *scanner, int64_t *value) {
    const char *start = scanner->text.cursor;
    CgenOperand operand;
    if (!scan_expression(scanner, &operand))
        return false;
    *value = operand.value;
    if (operand.kind == CGEN_OPERAND_IMMEDIATE)
        return true;
    scanner->text.cursor = start;
    return scan_fail(scanner, "expected a constant");
}

/* Registers. */

static const CgenRegisterName *register_named(const Target *target, const char *name,
                                              size_t length) {
    int32_t id = cgen_image_find(target->image, CGEN_NAME_REGISTER_NAME, name, length);
    return id < 0 ? NULL
                  : &TARGET_RECORDS(target, CgenRegisterName, CGEN_SECTION_REGISTER_NAMES)[id];
}

static bool number_in_file(Scanner *scanner, const CgenRegisterName *file, int64_t first,
                           int64_t last, CgenOperand *operand) {
    if (first < 0 || last >= file->size)
        return scan_fail(scanner, "register index is out of range");
    if (last < first || last - first >= CGEN_MAX_TUPLE)
        return scan_fail(scanner, "a tuple has 1 to %d registers", CGEN_MAX_TUPLE);
    operand->id = file->number + (uint32_t)first;
    operand->size = (uint8_t)(last - first + 1);
    return true;
}

static bool scan_range(Scanner *scanner, const CgenRegisterName *file, CgenOperand *operand) {
    int64_t first, last;
    if (!scan_integer(scanner, &first))
        return false;
    last = first;
    return (!scan_accept(scanner, ":") || scan_integer(scanner, &last)) &&
           scan_expect(scanner, "]") && number_in_file(scanner, file, first, last, operand);
}

static uint8_t take_half(const char *name, size_t *length) {
    if (*length < 2 || name[*length - 2] != '.' || !strchr("lh", name[*length - 1]))
        return 0;
    *length -= 2;
    return name[*length + 1] == 'h' ? CGEN_MODIFIER_HIGH_HALF : CGEN_MODIFIER_LOW_HALF;
}

static CgenParseResult scan_named_register(Scanner *scanner, CgenOperand *operand) {
    size_t length = scan_name(scanner);
    const char *name = scanner->text.cursor - length;
    *operand = (CgenOperand){.kind = CGEN_OPERAND_REGISTER, .modifiers = take_half(name, &length)};
    const CgenRegisterName *found = register_named(scanner->target, name, length);
    if (found && !found->is_file) {
        operand->id = found->number;
        operand->size = (uint8_t)MAX(found->size, 1);
        return scanner->target->holds[found->requirement] ||
               scan_fail(scanner, "the register is not available on this processor");
    }
    if (found && !operand->modifiers && scan_accept(scanner, "[")) {
        if (!scan_range(scanner, found, operand))
            return CGEN_PARSE_FAILED;
        operand->modifiers = scan_accept(scanner, ".l")   ? CGEN_MODIFIER_LOW_HALF
                             : scan_accept(scanner, ".h") ? CGEN_MODIFIER_HIGH_HALF
                                                          : 0;
        return CGEN_PARSE_DONE;
    }
    size_t prefix = length;
    while (prefix && g_ascii_isdigit(name[prefix - 1]))
        prefix--;
    found = prefix < length ? register_named(scanner->target, name, prefix) : NULL;
    if (!found || !found->is_file) {
        scanner->text.cursor = name;
        return CGEN_PARSE_OTHER;
    }
    int64_t index = 0;
    for (size_t i = prefix; i < length; i++)
        index = MIN(index * 10 + (name[i] - '0'), INT32_MAX);
    return number_in_file(scanner, found, index, index, operand);
}

CgenParseResult scan_register(Scanner *scanner, CgenOperand *operand) {
    if (!scan_accept(scanner, "["))
        return scan_named_register(scanner, operand);
    for (uint32_t count = 0; !count || scan_accept(scanner, ","); count++) {
        CgenOperand next;
        CgenParseResult result = scan_named_register(scanner, &next);
        if (result == CGEN_PARSE_FAILED)
            return result;
        if (result == CGEN_PARSE_OTHER || next.size != 1 || count == CGEN_MAX_TUPLE ||
            (count && next.id != operand->id + count))
            return scan_fail(scanner, "a list has single registers with consecutive numbers");
        if (!count)
            *operand = next;
        operand->size = (uint8_t)(count + 1);
    }
    return scan_expect(scanner, "]");
}

/* The same for hooks. */

static bool hook_accept(CgenScanner *text, const char *token) {
    return scan_accept((Scanner *)text, token);
}

static size_t hook_name(CgenScanner *text) {
    return scan_name((Scanner *)text);
}

static bool hook_integer(CgenScanner *text, int64_t *value) {
    return scan_integer((Scanner *)text, value);
}

static bool hook_fail(CgenScanner *text, const char *message) {
    return scan_fail((Scanner *)text, "%s", message);
}

static bool hook_registers(CgenScanner *text, CgenOperand *operand) {
    CgenParseResult result = scan_register((Scanner *)text, operand);
    return result == CGEN_PARSE_OTHER ? hook_fail(text, "expected a register") : result;
}

void scanner_init(Scanner *scanner, const Target *target, const Resolver *resolver,
                  const char *text, const char *end) {
    *scanner = (Scanner){.text = {.size = sizeof scanner->text,
                                  .cursor = text,
                                  .end = end,
                                  .accept = hook_accept,
                                  .name = hook_name,
                                  .integer = hook_integer,
                                  .registers = hook_registers,
                                  .fail = hook_fail},
                         .target = target,
                         .resolver = resolver};
}

const char *parse_register(const Target *target, const char *text, const char *end,
                           CgenOperand *operand) {
    Scanner scanner;
    scanner_init(&scanner, target, NULL, text, end);
    return scan_register(&scanner, operand) == CGEN_PARSE_DONE ? scanner.text.cursor : NULL;
}
