/* How the immediates of waits, messages and hardware registers are written. The names and the
 * places of their fields are vocabularies of the description. */
#include "syntax/syntax.h"

/* Counters. A word's value is the mask of its field, and a field that is all ones waits for
 * nothing. */

static uint32_t gather_bits(uint32_t bits, uint32_t mask) {
    uint32_t value = 0;
    for (uint32_t bit = 1; mask; mask &= mask - 1, bit <<= 1)
        value |= bits & mask & -mask ? bit : 0;
    return value;
}

static uint32_t scatter_bits(uint32_t value, uint32_t mask) {
    uint32_t bits = 0;
    for (; mask; mask &= mask - 1, value >>= 1)
        bits |= value & 1 ? mask & -mask : 0;
    return bits;
}

static uint32_t all_fields(Syntax *syntax, const char *fields) {
    uint32_t mask = 0;
    FOR_EACH_WORD(word, syntax, fields)
        mask |= word.value;
    return mask;
}

static bool print_fields(Syntax *syntax, const char *fields, uint32_t value, char *text) {
    uint32_t all = all_fields(syntax, fields);
    if (value & ~all)
        return append(text, "0x%x", value);
    FOR_EACH_WORD(word, syntax, fields)
        if (value == all || (~value & word.value))
            append(text, "%s%s(%u)", *text ? " " : "", word.name, gather_bits(value, word.value));
    return true;
}

/* With `_sat` after its name, a count that is too large becomes the largest. */
static bool take_field(Syntax *syntax, CgenScanner *scanner, const char *fields, int64_t *mask,
                       bool *saturates) {
    const char *start = scanner->cursor;
    size_t length = scanner->name(scanner);
    const char *name = scanner->cursor - length;
    *saturates = length > 4 && memcmp(name + length - 4, "_sat", 4) == 0;
    length -= *saturates ? 4 : 0;
    FOR_EACH_WORD(word, syntax, fields) {
        *mask = word.value;
        if (strlen(word.name) == length && !memcmp(word.name, name, length))
            return true;
    }
    scanner->cursor = start;
    return false;
}

static CgenParseResult parse_fields(Syntax *syntax, CgenScanner *scanner, const char *fields,
                                    bool may_repeat, int64_t *value) {
    int64_t mask, count, seen = 0;
    bool saturates, wants_more = false;
    *value = all_fields(syntax, fields);
    while (take_field(syntax, scanner, fields, &mask, &saturates)) {
        uint32_t most = gather_bits(UINT32_MAX, (uint32_t)mask);
        if ((seen & mask) && !may_repeat)
            return scanner->fail(scanner, "the counter is given twice");
        if (!expect(scanner, "(") ||
            !take_bounded(scanner, 0, saturates ? INT32_MAX : most, &count) ||
            !expect(scanner, ")"))
            return CGEN_PARSE_FAILED;
        seen |= mask;
        *value =
            (*value & ~mask) | scatter_bits(count < most ? (uint32_t)count : most, (uint32_t)mask);
        wants_more = scanner->accept(scanner, "&") || scanner->accept(scanner, ",");
    }
    if (wants_more)
        return scanner->fail(scanner, "expected the name of a counter");
    return seen ? CGEN_PARSE_DONE : CGEN_PARSE_OTHER;
}

bool print_counts(Syntax *syntax, int64_t value, char *text) {
    return print_fields(syntax, "counts", (uint32_t)value, text);
}

CgenParseResult parse_counts(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    return parse_fields(syntax, scanner, "counts", true, value);
}

bool print_dependencies(Syntax *syntax, int64_t value, char *text) {
    return print_fields(syntax, "dependencies", (uint32_t)value, text);
}

CgenParseResult parse_dependencies(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    return parse_fields(syntax, scanner, "dependencies", false, value);
}

/* s_delay_alu. */

static const struct {
    const char *name, *words;
    uint32_t shift, mask;
} delay_fields[] = {
    {"instid0", "delay", 0, 15}, {"instskip", "skip", 4, 7}, {"instid1", "delay", 7, 15}};

enum { DELAY_FIELDS = 3, DELAY_BITS = 11 };

bool print_delay(Syntax *syntax, int64_t value, char *text) {
    bool is_named = value && !(value >> DELAY_BITS);
    for (uint32_t i = 0; i < DELAY_FIELDS && is_named; i++) {
        int64_t field = value >> delay_fields[i].shift & delay_fields[i].mask;
        const char *word = word_for(syntax, delay_fields[i].words, field);
        is_named = word;
        if (word && field)
            append(text, "%s%s(%s)", *text ? " | " : "", delay_fields[i].name, word);
    }
    if (!is_named)
        *text = '\0';
    return is_named || append(text, "%d", (int)value);
}

CgenParseResult parse_delay(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    *value = 0;
    for (bool is_first = true; is_first || scanner->accept(scanner, "|"); is_first = false) {
        uint32_t i = 0;
        while (i < DELAY_FIELDS && !scanner->accept(scanner, delay_fields[i].name))
            i++;
        if (i == DELAY_FIELDS)
            return is_first ? CGEN_PARSE_OTHER
                            : scanner->fail(scanner, "expected instid0, instskip or instid1");
        int64_t field;
        if (!expect(scanner, "("))
            return CGEN_PARSE_FAILED;
        if (!take_word(syntax, scanner, delay_fields[i].words, &field))
            return scanner->fail(scanner, "this field has no such value");
        if (!expect(scanner, ")"))
            return CGEN_PARSE_FAILED;
        *value |= field << delay_fields[i].shift;
    }
    return CGEN_PARSE_DONE;
}

/* sendmsg(message, operation, stream). A message with operations has a vocabulary of its name. */

enum { OPERATION_SHIFT = 4, STREAM_SHIFT = 8 };

static int64_t message_mask(Syntax *syntax) {
    return syntax_has_feature(syntax, "wide-message-numbers") ? 0xff : 0xf;
}

static bool takes_stream(const char *message, int64_t operation) {
    return strncmp(message, "MSG_GS", 6) == 0 && operation;
}

bool print_message(Syntax *syntax, int64_t value, char *text) {
    int id = (int)(value & message_mask(syntax));
    int rest = message_mask(syntax) == 0xf ? (int)value : 0;
    int operation = rest >> OPERATION_SHIFT & 7, stream = rest >> STREAM_SHIFT & 3;
    if (value != (id | operation << OPERATION_SHIFT | stream << STREAM_SHIFT))
        return append(text, "%d", (int)value);
    const char *name = word_for(syntax, "message", id);
    const char *operation_name = name ? word_for(syntax, name, operation) : NULL;
    if (operation_name && takes_stream(name, operation))
        return append(text, "sendmsg(%s, %s, %d)", name, operation_name, stream);
    if (operation_name && !stream)
        return append(text, "sendmsg(%s, %s)", name, operation_name);
    if (name && value == id && !has_vocabulary(syntax, name))
        return append(text, "sendmsg(%s)", name);
    return append(text, "sendmsg(%d, %d, %d)", id, operation, stream);
}

CgenParseResult parse_message(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    if (!scanner->accept(scanner, "sendmsg("))
        return CGEN_PARSE_OTHER;
    int64_t id, operation = 0, stream = 0;
    bool is_named = take_word(syntax, scanner, "message", &id);
    if (!is_named && !take_bounded(scanner, 0, message_mask(syntax), &id))
        return CGEN_PARSE_FAILED;
    const char *name = word_for(syntax, "message", id);
    bool has_operation = scanner->accept(scanner, ",");
    if (has_operation && !(name && take_word(syntax, scanner, name, &operation)) &&
        !take_bounded(scanner, 0, 7, &operation))
        return CGEN_PARSE_FAILED;
    bool has_stream = has_operation && scanner->accept(scanner, ",");
    if (has_stream && !take_bounded(scanner, 0, 3, &stream))
        return CGEN_PARSE_FAILED;
    if (is_named &&
        (has_operation ? !word_for(syntax, name, operation) : has_vocabulary(syntax, name)))
        return scanner->fail(scanner, has_operation ? "the message has no such operation"
                                                    : "the message needs an operation");
    if (is_named && has_stream && !takes_stream(name, operation))
        return scanner->fail(scanner, "the operation has no streams");
    *value = id | operation << OPERATION_SHIFT | stream << STREAM_SHIFT;
    return expect(scanner, ")");
}

/* hwreg(register, first bit, width). */

enum { FIRST_BIT_SHIFT = 6, WIDTH_SHIFT = 11 };

bool print_field(Syntax *syntax, int64_t value, char *text) {
    int id = (int)value & 63, first = (int)value >> FIRST_BIT_SHIFT & 31;
    int width = (int)(value >> WIDTH_SHIFT) + 1;
    const char *name = word_for(syntax, "hardware_register", id);
    if (name)
        append(text, "hwreg(%s", name);
    else
        append(text, "hwreg(%d", id);
    return first || width != 32 ? append(text, ", %d, %d)", first, width) : append(text, ")");
}

static bool take_register_id(Syntax *syntax, CgenScanner *scanner, int64_t *id) {
    return take_word(syntax, scanner, "hardware_register", id) || take_bounded(scanner, 0, 63, id);
}

/* {id: 1, offset: 0, size: 32} */
static bool take_members(Syntax *syntax, CgenScanner *scanner, int64_t parts[3]) {
    static const char *const names[] = {"id", "offset", "size"};
    uint32_t seen = 0;
    do {
        uint32_t i = 0;
        while (i < 3 && !scanner->accept(scanner, names[i]))
            i++;
        if (i == 3 || seen >> i & 1)
            return scanner->fail(scanner, "expected id, offset or size, each at most once");
        seen |= 1u << i;
        if (!expect(scanner, ":") || !(i ? take_bounded(scanner, i - 1, 30 + i, &parts[i])
                                         : take_register_id(syntax, scanner, parts)))
            return false;
    } while (scanner->accept(scanner, ","));
    return expect(scanner, "}");
}

static bool take_arguments(Syntax *syntax, CgenScanner *scanner, int64_t parts[3]) {
    return take_register_id(syntax, scanner, parts) &&
           (!scanner->accept(scanner, ",") ||
            (take_bounded(scanner, 0, 31, &parts[1]) && expect(scanner, ",") &&
             take_bounded(scanner, 1, 32, &parts[2]))) &&
           expect(scanner, ")");
}

CgenParseResult parse_field(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    int64_t parts[3] = {0, 0, 32};
    bool is_call = scanner->accept(scanner, "hwreg(");
    if (!is_call && !scanner->accept(scanner, "{"))
        return CGEN_PARSE_OTHER;
    bool is_read = (is_call ? take_arguments : take_members)(syntax, scanner, parts);
    *value = parts[0] | parts[1] << FIRST_BIT_SHIFT | (parts[2] - 1) << WIDTH_SHIFT;
    return is_read;
}

/* s_version: a version and flags. */

bool print_version(Syntax *syntax, int64_t value, char *text) {
    enum { FIRST_FLAG = 1 << 13 };
    const char *name = word_for(syntax, "version", value & 0xff);
    if (value & (FIRST_FLAG - 0x100))
        return append(text, "0x%x", (int)value);
    if (name)
        append(text, "%s", name);
    else
        append(text, "%d", (int)value & 0xff);
    for (int64_t flag = FIRST_FLAG; flag <= value; flag <<= 1)
        if (value & flag)
            append(text, "|%s", word_for(syntax, "version", flag));
    return true;
}

CgenParseResult parse_version(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    *value = 0;
    do {
        int64_t part;
        const char *end = scanner->end,
                   *bar = memchr(scanner->cursor, '|', (size_t)(end - scanner->cursor));
        scanner->end = bar ? bar : end;
        bool is_read =
            take_word(syntax, scanner, "version", &part) || scanner->integer(scanner, &part);
        scanner->end = end;
        if (!is_read)
            return CGEN_PARSE_OTHER;
        *value |= part;
    } while (scanner->accept(scanner, "|"));
    return CGEN_PARSE_DONE;
}

/* gpr_idx(SRC0,DST). */

bool print_index_modes(Syntax *syntax, int64_t value, char *text) {
    append(text, "gpr_idx(");
    for (int64_t rest = value & 15; rest; rest &= rest - 1)
        append(text, "%s%s", word_for(syntax, "index_mode", rest & -rest),
               rest & (rest - 1) ? "," : "");
    return append(text, ")");
}

CgenParseResult parse_index_modes(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    if (!scanner->accept(scanner, "gpr_idx("))
        return CGEN_PARSE_OTHER;
    *value = 0;
    if (scanner->accept(scanner, ")"))
        return CGEN_PARSE_DONE;
    do {
        int64_t mode;
        if (!take_word(syntax, scanner, "index_mode", &mode) || (*value & mode))
            return scanner->fail(scanner, "expected SRC0, SRC1, SRC2 or DST, each at most once");
        *value |= mode;
    } while (scanner->accept(scanner, ","));
    return expect(scanner, ")");
}
