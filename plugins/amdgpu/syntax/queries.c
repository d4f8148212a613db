/* Looking things up by name, without a compilation. */
#include "syntax/syntax.h"

#include <stdarg.h>
#include <stdio.h>

int32_t syntax_find(Syntax *syntax, uint32_t kind, const char *name) {
    return cgen_image_find(syntax->image, kind, name, strlen(name));
}

bool syntax_has_feature(Syntax *syntax, const char *name) {
    int32_t id = syntax_find(syntax, CGEN_NAME_FEATURE, name);
    return id >= 0 && syntax->features->words[id / 64] >> id % 64 & 1;
}

const CgenOperation *syntax_operation(Syntax *syntax) {
    return &CGEN_RECORDS(syntax->image, CgenOperation,
                         CGEN_SECTION_OPERATIONS)[syntax->instruction->operation];
}

static const CgenLayout *layout_of(Syntax *syntax) {
    const CgenForm *forms = CGEN_RECORDS(syntax->image, CgenForm, CGEN_SECTION_FORMS);
    return &CGEN_RECORDS(syntax->image, CgenLayout,
                         CGEN_SECTION_LAYOUTS)[forms[syntax->instruction->form].layout];
}

bool syntax_has_trait(Syntax *syntax, const char *name) {
    int32_t id = syntax_find(syntax, CGEN_NAME_TRAIT, name);
    return id >= 0 && (cgen_has_trait(&syntax_operation(syntax)->traits, (uint32_t)id) ||
                       cgen_has_trait(&layout_of(syntax)->traits, (uint32_t)id));
}

int32_t syntax_attribute_index(Syntax *syntax, const char *name) {
    uint32_t id = (uint32_t)syntax_find(syntax, CGEN_NAME_ATTRIBUTE, name);
    const CgenOperand *operands = syntax->instruction->operands;
    for (int32_t i = 0; i < syntax->instruction->operand_count; i++)
        if (operands[i].kind == CGEN_OPERAND_ATTRIBUTE && operands[i].id == id)
            return i;
    return CGEN_NOT_FOUND;
}

int64_t syntax_attribute(Syntax *syntax, const char *name) {
    int32_t index = syntax_attribute_index(syntax, name);
    return index < 0 ? 0 : syntax->instruction->operands[index].value;
}

int32_t syntax_position(Syntax *syntax, const char *name) {
    const CgenOperation *operation = syntax_operation(syntax);
    const CgenOperandInfo *infos =
        CGEN_RECORDS(syntax->image, CgenOperandInfo, CGEN_SECTION_OPERANDS) +
        operation->first_operand;
    for (int32_t i = 0; i < operation->operand_count; i++)
        if (strcmp(cgen_image_text(syntax->image, infos[i].name), name) == 0)
            return i;
    return CGEN_NOT_FOUND;
}

bool syntax_form_has(Syntax *syntax, const char *attribute) {
    int32_t id = syntax_find(syntax, CGEN_NAME_ATTRIBUTE, attribute);
    const CgenLayout *layout = layout_of(syntax);
    const CgenSlot *slots =
        CGEN_RECORDS(syntax->image, CgenSlot, CGEN_SECTION_SLOTS) + layout->first_slot;
    for (uint32_t i = 0; i < layout->slot_count; i++)
        if ((slots[i].flags & CGEN_SLOT_ATTRIBUTE) && slots[i].index == id &&
            syntax->holds[slots[i].requirement])
            return true;
    return false;
}

const CgenWord *vocabulary(Syntax *syntax, const char *name) {
    static const CgenWord none;
    int32_t first = syntax_find(syntax, CGEN_NAME_VOCABULARY, name);
    return first < 0 ? &none : &CGEN_RECORDS(syntax->image, CgenWord, CGEN_SECTION_WORDS)[first];
}

const char *word_for(Syntax *syntax, const char *vocabulary_name, int64_t value) {
    for (const CgenWord *word = vocabulary(syntax, vocabulary_name); word->name; word++)
        if (word->value == value && syntax->holds[word->requirement])
            return cgen_image_text(syntax->image, word->name);
    return NULL;
}

bool take_word(Syntax *syntax, CgenScanner *scanner, const char *vocabulary_name, int64_t *value) {
    for (const CgenWord *word = vocabulary(syntax, vocabulary_name); word->name; word++)
        if (syntax->holds[word->requirement] &&
            scanner->accept(scanner, cgen_image_text(syntax->image, word->name))) {
            *value = word->value;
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
