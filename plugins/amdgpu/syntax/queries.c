/* Looking things up by name, without a compilation. */
#include "syntax/syntax.h"

#include <stdarg.h>
#include <stdio.h>

bool syntax_has_feature(Syntax *syntax, const char *name) {
    return syntax->host->find(syntax, CGEN_NAME_FEATURE, name) != CGEN_NOT_FOUND;
}

int32_t syntax_attribute_index(Syntax *syntax, const char *name) {
    const CgenOperand *operands = syntax->instruction->operands;
    int32_t count = syntax->instruction->operand_count, index = 0;
    while (index < count && operands[index].kind != CGEN_OPERAND_ATTRIBUTE)
        index++;
    int32_t id = index < count ? syntax->host->find(syntax, CGEN_NAME_ATTRIBUTE, name) : 0;
    for (; index < count; index++)
        if (operands[index].kind == CGEN_OPERAND_ATTRIBUTE && operands[index].id == (uint32_t)id)
            return index;
    return CGEN_NOT_FOUND;
}

int64_t syntax_attribute(Syntax *syntax, const char *name) {
    int32_t index = syntax_attribute_index(syntax, name);
    return index < 0 ? 0 : syntax->instruction->operands[index].value;
}

bool has_vocabulary(Syntax *syntax, const char *name) {
    return syntax->host->next_term(syntax, name, &(CgenTerm){0});
}

const char *word_for(Syntax *syntax, const char *vocabulary, int64_t value) {
    FOR_EACH_WORD(word, syntax, vocabulary)
        if (word.value == value)
            return word.name;
    return NULL;
}

bool take_word(Syntax *syntax, CgenScanner *scanner, const char *vocabulary, int64_t *value) {
    FOR_EACH_WORD(word, syntax, vocabulary)
        if (scanner->accept(scanner, word.name)) {
            *value = word.value;
            return true;
        }
    return false;
}

bool expect(CgenScanner *scanner, const char *token) {
    char message[CGEN_NOTATION_CAPACITY] = "";
    return scanner->accept(scanner, token) ||
           (append(message, "expected '%s'", token) && scanner->fail(scanner, message));
}

bool take_bounded(CgenScanner *scanner, int64_t least, int64_t most, int64_t *value) {
    const char *start = scanner->cursor;
    int64_t number;
    *value = least; /* also after a failure, so that callers can compute with it */
    if (!scanner->integer(scanner, &number))
        return false;
    if (number >= least && number <= most) {
        *value = number;
        return true;
    }
    char message[CGEN_NOTATION_CAPACITY] = "";
    append(message, "expected a value from %d to %d", (int)least, (int)most);
    scanner->cursor = start;
    return scanner->fail(scanner, message);
}

bool append(char *text, const char *format, ...) {
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, CGEN_NOTATION_CAPACITY - length, format, arguments);
    va_end(arguments);
    return true;
}
