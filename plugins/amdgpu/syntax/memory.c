/* How cache hints and the formats of typed buffers are written. */
#include "syntax/syntax.h"

/* The hint 3 has another name at the scope of the system, where it bypasses all caches. */
enum { LAST_USE = 3, SYSTEM_SCOPE = 3 };

static const char *hint_vocabulary(Syntax *syntax) {
    return syntax_has_trait(syntax, "atomic")  ? "atomic_hint"
           : syntax_has_trait(syntax, "store") ? "store_hint"
                                               : "load_hint";
}

bool print_hint(Syntax *syntax, int64_t value, char *text) {
    bool bypasses = value == LAST_USE && syntax_attribute(syntax, "scope") == SYSTEM_SCOPE;
    const char *word = bypasses ? word_for(syntax, hint_vocabulary(syntax), 8 | LAST_USE) : NULL;
    word = word ? word : word_for(syntax, hint_vocabulary(syntax), value);
    return word && append(text, "th:%s", word);
}

static bool names_system_scope(Syntax *syntax, CgenScanner *scanner) {
    const char *start = scanner->cursor;
    bool follows = scanner->accept(scanner, "scope") && scanner->accept(scanner, ":") &&
                   scanner->accept(scanner, word_for(syntax, "scope", SYSTEM_SCOPE));
    scanner->cursor = start;
    return follows || syntax_attribute(syntax, "scope") == SYSTEM_SCOPE;
}

CgenParseResult parse_hint(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    if (!scanner->accept(scanner, "th"))
        return CGEN_PARSE_OTHER;
    if (!expect(scanner, ":"))
        return CGEN_PARSE_FAILED;
    if (!take_word(syntax, scanner, hint_vocabulary(syntax), value))
        return scanner->fail(scanner, "this is no hint for this kind of instruction");
    bool bypasses = *value & 8;
    *value &= 7;
    if (*value == LAST_USE && !syntax_has_trait(syntax, "atomic") &&
        bypasses != names_system_scope(syntax, scanner))
        return scanner->fail(scanner, "the hint does not go with the scope");
    return CGEN_PARSE_DONE;
}

/* Before gfx10 a format is two fields, each with names of its own. Later it is one number. */

enum { DEFAULT_DATA = 1, NUMBER_SHIFT = 4 };

bool print_buffer_format(Syntax *syntax, int64_t value, char *text) {
    if (has_vocabulary(syntax, "buffer_format")) {
        const char *word = word_for(syntax, "buffer_format", value);
        return word ? append(text, "format:[%s]", word) : append(text, "format:%d", (int)value);
    }
    int64_t data = value & 15, number = value >> NUMBER_SHIFT & 7;
    return append(text, "format:[%s%s%s]",
                  data == DEFAULT_DATA ? "" : word_for(syntax, "data_format", data),
                  data != DEFAULT_DATA && number ? "," : "",
                  number ? word_for(syntax, "number_format", number) : "");
}

static bool join_formats(Syntax *syntax, CgenScanner *scanner, int64_t data, int64_t number,
                         int64_t *value) {
    *value = data | number << NUMBER_SHIFT;
    if (!has_vocabulary(syntax, "buffer_format"))
        return true;
    char name[CGEN_NOTATION_CAPACITY] = "";
    append(name, "BUF_FMT_%s_%s",
           word_for(syntax, "data_format", data) + strlen("BUF_DATA_FORMAT_"),
           word_for(syntax, "number_format", number) + strlen("BUF_NUM_FORMAT_"));
    for (CgenTerm word = {0}; syntax->host->next_term(syntax, "buffer_format", &word);)
        if (strcmp(word.name, name) == 0) {
            *value = word.value;
            return true;
        }
    return scanner->fail(scanner, "the processor does not have this format");
}

CgenParseResult parse_buffer_format(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    if (!scanner->accept(scanner, "format"))
        return CGEN_PARSE_OTHER;
    if (!expect(scanner, ":"))
        return CGEN_PARSE_FAILED;
    if (!scanner->accept(scanner, "["))
        return scanner->integer(scanner, value);
    if (take_word(syntax, scanner, "buffer_format", value))
        return expect(scanner, "]");
    int64_t data = -1, number = -1;
    do
        if (!(data < 0 && take_word(syntax, scanner, "data_format", &data)) &&
            !(number < 0 && take_word(syntax, scanner, "number_format", &number)))
            return scanner->fail(scanner, "expected a format of this processor");
    while (scanner->accept(scanner, ","));
    return expect(scanner, "]") && join_formats(syntax, scanner, data < 0 ? DEFAULT_DATA : data,
                                                number < 0 ? 0 : number, value);
}
