/* What a family's syntax hooks can ask about an instruction, so that they need not read images. */
#include "02-encoding/internal.h"

static const CgenOperation *operation_of(const CgenSyntaxContext *syntax) {
    return target_operation(syntax->target, syntax->instruction->operation);
}

static const CgenOperandInfo *operands_of(const CgenSyntaxContext *syntax) {
    return operation_operands(syntax->target, syntax->instruction->operation);
}

static int32_t find(const CgenSyntaxContext *syntax, CgenNameKind kind, const char *name) {
    return target_find(syntax->target, kind, name);
}

static bool next_term(const CgenSyntaxContext *syntax, const char *vocabulary, CgenTerm *term) {
    const Target *target = syntax->target;
    const CgenWord *word = term->place;
    if (!word) {
        int32_t first =
            cgen_image_find(target->image, CGEN_NAME_VOCABULARY, vocabulary, strlen(vocabulary));
        if (first == CGEN_NOT_FOUND)
            return false;
        word = &TARGET_RECORDS(target, CgenWord, CGEN_SECTION_WORDS)[first];
    }
    if (word->name)
        *term = (CgenTerm){target_text(target, word->name), word->value,
                           target->holds[word->requirement], word + 1};
    return word->name;
}

static const char *name_operation(const CgenSyntaxContext *syntax) {
    return operation_name(syntax->target, syntax->instruction->operation);
}

static uint32_t operand_count(const CgenSyntaxContext *syntax) {
    return operation_of(syntax)->operand_count;
}

static int32_t position(const CgenSyntaxContext *syntax, const char *operand) {
    for (uint32_t index = 0; index < operand_count(syntax); index++)
        if (!strcmp(target_text(syntax->target, operands_of(syntax)[index].name), operand))
            return (int32_t)index;
    return CGEN_NOT_FOUND;
}

static bool is_variable(const CgenSyntaxContext *syntax, uint32_t index) {
    return operands_of(syntax)[index].size == CGEN_SIZE_VARIABLE;
}

static bool has_trait(const CgenSyntaxContext *syntax, const char *trait) {
    int32_t id = find(syntax, CGEN_NAME_TRAIT, trait);
    const CgenLayout *layout = form_layout(syntax->target, syntax->instruction->form);
    return id != CGEN_NOT_FOUND && (cgen_has_trait(&operation_of(syntax)->traits, (uint32_t)id) ||
                                    cgen_has_trait(&layout->traits, (uint32_t)id));
}

static bool takes_attribute(const CgenSyntaxContext *syntax, const char *attribute) {
    const Target *target = syntax->target;
    int32_t id = find(syntax, CGEN_NAME_ATTRIBUTE, attribute);
    FOR_EACH_SLOT(slot, target, form_layout(target, syntax->instruction->form))
        if ((slot->flags & CGEN_SLOT_ATTRIBUTE) && slot->index == id)
            return true;
    return false;
}

const CgenSyntaxServices syntax_services = {
    .size = sizeof syntax_services,
    .find = find,
    .next_term = next_term,
    .operation_name = name_operation,
    .operand_count = operand_count,
    .position = position,
    .is_variable = is_variable,
    .has_trait = has_trait,
    .takes_attribute = takes_attribute,
};
