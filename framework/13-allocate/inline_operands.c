/* Writes the assigned registers into the text of inline assembly: `$0`, `${0}` and `${0:m}` with a
 * modifier m, `$$`, and the special names `${:uid}`, `${:comment}` and `${:private}`. */
#include "00-support/bits.h"
#include "02-encoding/syntax.h"
#include "03-ir/constraints.h"
#include "13-allocate/inline_assembly.h"

#include <glib.h>
#include <inttypes.h>

typedef struct Template {
    Compilation *compilation;
    const MachineInstruction *pseudo;
    Constraints constraints;
    Writer writer;
} Template;

/* Selection has put the inputs that match an output last. */
static const Operand *numbered_operand(const Template *template, uint32_t number) {
    const Constraint *all = template->constraints.all.items;
    uint32_t outputs = template->constraints.output_count, position = number;
    if (number >= outputs && all[number].partner != CGEN_NOT_FOUND)
        return &template->pseudo->operands[all[number].partner];
    if (number >= outputs + template->constraints.input_count)
        return &template->pseudo->operands[number];
    for (uint32_t input = outputs; input < number; input++)
        position -= all[input].partner != CGEN_NOT_FOUND;
    return &template->pseudo->operands[position];
}

static void write_constant(const Template *template, const Constraint *constraint, int64_t value,
                           char modifier) {
    const CgenImage *image = template->compilation->target->image;
    uint32_t width = type_bits(template->compilation->module, constraint->type);
    if (modifier == 'n')
        write_format(template->writer, "%" PRId64, (int64_t)(0 - (uint64_t)value));
    else if (modifier == 'c' || (modifier != 'x' && value >= image->least_constant &&
                                 value <= image->greatest_constant))
        write_format(template->writer, "%" PRId64, value);
    else
        write_format(template->writer, "0x%" PRIx64, (uint64_t)value & low_bits(width));
}

static void write_operand(const Template *template, uint64_t number, char modifier) {
    uint32_t count = template->constraints.all.count;
    if (number >= count)
        fail(template->compilation, template->pseudo->location,
             "inline assembly mentions $%" PRIu64 ", but has only %u operands", number, count);
    const Operand *operand = numbered_operand(template, (uint32_t)number);
    bool is_constant = operand->kind == CGEN_OPERAND_IMMEDIATE;
    if (modifier && !strchr(is_constant ? "cnxr" : "xr", modifier))
        fail(template->compilation, template->pseudo->location,
             "the modifier '%c' does not apply to operand %" PRIu64 " of this inline assembly",
             modifier, number);
    if (is_constant)
        write_constant(template, &template->constraints.all.items[number], operand->value,
                       modifier);
    else
        print_operand(template->compilation->target, operand, NULL, template->writer);
}

/* Labels are local to one piece of inline assembly, so any number will do for its own. */
static const char *write_special(const Template *template, const char *text) {
    static const struct {
        const char *name, *meaning;
    } specials[] = {{"$", "$"}, {"{:uid}", "0"}, {"{:comment}", ";"}, {"{:private}", ".L"}};
    for (size_t index = 0; index < COUNT_OF(specials); index++) {
        if (g_str_has_prefix(text, specials[index].name)) {
            write_text(template->writer, specials[index].meaning);
            return text + strlen(specials[index].name);
        }
    }
    return NULL;
}

/* `text` follows a `$`. Returns the end of what that stands for, or NULL if it is malformed. */
static const char *write_mention(const Template *template, const char *text) {
    bool is_braced = *text == '{';
    if (!g_ascii_isdigit(text[is_braced]))
        return write_special(template, text);
    uint64_t number = 0;
    for (text += is_braced; g_ascii_isdigit(*text) && number < UINT32_MAX; text++)
        number = number * 10 + (uint64_t)(*text - '0');
    char modifier = 0;
    if (is_braced && text[0] == ':' && text[1]) {
        modifier = text[1];
        text += 2;
    }
    if (is_braced && *text++ != '}')
        return NULL;
    write_operand(template, number, modifier);
    return text;
}

char *substitute_operands(MachineFunction *machine, const MachineInstruction *pseudo) {
    Compilation *compilation = machine->compilation;
    Text result = {0};
    Template template = {compilation,
                         pseudo,
                         read_constraints(compilation->function, pseudo->origin),
                         {&compilation->scratch, &result}};
    const char *text = node_at(compilation->function, pseudo->origin)->detail.call->assembly;
    for (const char *dollar; (dollar = strchr(text, '$'));) {
        write_bytes(template.writer, text, (size_t)(dollar - text));
        text = write_mention(&template, dollar + 1);
        if (!text)
            fail(compilation, pseudo->location,
                 "in inline assembly, '%.*s' is none of $N, ${N:modifier}, $$, ${:uid}, "
                 "${:comment} and ${:private}",
                 (int)strcspn(dollar, " \t\n,"), dollar);
    }
    write_bytes(template.writer, text, strlen(text) + 1);
    return result.items;
}
