/* Instructions to text. */
#include "02-encoding/internal.h"
#include "02-encoding/syntax.h"

typedef struct Printer {
    const Target *target;
    const Namer *namer;
    Writer writer;
    const CgenInstruction *instruction;
} Printer;

static void put(const Printer *printer, const char *text) {
    write_text(printer->writer, text);
}

static void put_name(const Printer *printer, uint32_t name) {
    put(printer, target_text(printer->target, name));
}

static void put_tuple(const Printer *printer, uint32_t first, uint32_t size) {
    if (size > 1)
        put(printer, "[");
    write_number(printer->writer, first, 10);
    if (size > 1) {
        put(printer, ":");
        write_number(printer->writer, first + size - 1, 10);
        put(printer, "]");
    }
}

static void put_register(const Printer *printer, const CgenOperand *operand) {
    const Target *target = printer->target;
    const CgenRegisterName *names =
        TARGET_RECORDS(target, CgenRegisterName, CGEN_SECTION_REGISTER_NAMES);
    uint32_t file = operand->id < target_count(target, CGEN_SECTION_REGISTERS)
                        ? target->registers[operand->id].file
                        : 0;
    if (file) {
        put_name(printer, names[file - 1].name);
        put_tuple(printer, operand->id - names[file - 1].number, operand->size);
        return;
    }
    for (uint32_t i = 0; i < target_count(target, CGEN_SECTION_REGISTER_NAMES); i++)
        if (names[i].number == operand->id && (!names[i].size || names[i].size == operand->size)) {
            put_name(printer, names[i].name);
            return;
        }
    put(printer, "$");
    put_tuple(printer, operand->id, operand->size);
}

static const char *relocation_name(const Target *target, const CgenOperand *operand) {
    const CgenRelocationName *names =
        TARGET_RECORDS(target, CgenRelocationName, CGEN_SECTION_RELOCATIONS);
    for (uint32_t i = 0; i < target_count(target, CGEN_SECTION_RELOCATIONS); i++)
        if (operand->kind == CGEN_OPERAND_SYMBOL && names[i].relocation == operand->modifiers)
            return target_text(target, names[i].name);
    return "";
}

static void put_address(const Printer *printer, const CgenOperand *operand) {
    const char *relocation = relocation_name(printer->target, operand);
    bool encloses = *relocation == '%';
    if (encloses) {
        put(printer, relocation);
        put(printer, "(");
    }
    if (printer->namer && printer->namer->write_name) {
        printer->namer->write_name(printer->namer->data, printer->writer, operand);
    } else {
        put(printer, operand->kind == CGEN_OPERAND_SYMBOL ? "symbol." : "block.");
        write_number(printer->writer, operand->id, 10);
    }
    if (*relocation && !encloses) {
        put(printer, "@");
        put(printer, relocation);
    }
    if (operand->value && operand->kind == CGEN_OPERAND_SYMBOL) {
        put(printer, operand->value > 0 ? "+" : "");
        write_number(printer->writer, operand->value, 10);
    }
    put(printer, encloses ? ")" : "");
}

/* A literal is marked where its number alone would be encoded in another way. */
static void put_wide_literal(const Printer *printer, int64_t value, uint32_t type) {
    uint32_t word;
    bool is_marked = inline_constant(printer->target, type, value) ||
                     literal_word(&(CgenOperand){.value = value}, type, &word) ||
                     (type == CGEN_VALUE_F64 && fits_width(value, 32));
    write_format(printer->writer, is_marked ? "lit64(0x%llx)" : "0x%llx",
                 (unsigned long long)value);
}

static void put_literal(const Printer *printer, const CgenOperand *operand, bool may_inline,
                        uint32_t type) {
    uint32_t form = printer->instruction ? printer->instruction->form : 0, word;
    LiteralWidth width = form ? literal_width(printer->target, form, type) : LITERAL_NARROW;
    bool fits = literal_word(operand, type, &word);
    if (width == LITERAL_EITHER ? !fits || (operand->modifiers & CGEN_MODIFIER_WIDE_LITERAL)
                                : !fits && width == LITERAL_WIDE) {
        put_wide_literal(printer, operand->value, type);
    } else if (!fits) {
        write_number(printer->writer, operand->value, 16);
    } else {
        word &= is_narrow_type(type) ? UINT16_MAX : UINT32_MAX;
        bool is_marked = (may_inline && reads_as_inline(printer->target, type, word)) ||
                         (width != LITERAL_NARROW && type == CGEN_VALUE_I64 && word > INT32_MAX);
        put(printer, is_marked ? "lit(" : "");
        write_number(printer->writer, word, 16);
        put(printer, is_marked ? ")" : "");
    }
}

static void put_immediate(const Printer *printer, const CgenOperand *operand, uint32_t accepts,
                          uint32_t type) {
    bool may_inline = accepts & CGEN_ACCEPTS_INLINE;
    const CgenConstant *constant = may_inline && !(operand->modifiers & LITERAL_MODIFIERS)
                                       ? inline_constant(printer->target, type, operand->value)
                                       : NULL;
    if (constant)
        put_name(printer, is_wide_type(type) ? constant->wide_text : constant->text);
    else
        put_literal(printer, operand, may_inline, type);
}

static void put_bare_operand(const Printer *printer, const CgenOperand *operand,
                             const CgenSlot *slot, uint32_t type) {
    if (operand->kind == CGEN_OPERAND_IMMEDIATE) {
        put_immediate(printer, operand, slot ? slot->accepts : CGEN_ACCEPTS_INLINE, type);
        return;
    }
    if (operand->kind == CGEN_OPERAND_REGISTER) {
        put_register(printer, operand);
    } else {
        put(printer, "%");
        put_tuple(printer, operand->id, operand->size);
    }
    if (operand->modifiers & HALF_MODIFIERS)
        put(printer, operand->modifiers & CGEN_MODIFIER_HIGH_HALF ? ".h" : ".l");
}

static void put_operand(const Printer *printer, const CgenOperand *operand, const CgenSlot *slot,
                        uint32_t type) {
    uint32_t modifiers = operand->modifiers;
    if (operand->kind == CGEN_OPERAND_NONE) {
        put(printer, "off");
    } else if (operand->kind == CGEN_OPERAND_SYMBOL || operand->kind == CGEN_OPERAND_BLOCK) {
        put_address(printer, operand);
    } else if (!(modifiers &
                 (CGEN_MODIFIER_NEGATE | CGEN_MODIFIER_ABSOLUTE | CGEN_MODIFIER_SIGN_EXTEND))) {
        put_bare_operand(printer, operand, slot, type);
    } else {
        /* A minus sign would become part of a number. */
        bool is_call =
            operand->kind == CGEN_OPERAND_IMMEDIATE && !(modifiers & CGEN_MODIFIER_ABSOLUTE);
        bool is_negated = modifiers & CGEN_MODIFIER_NEGATE,
             is_extended = modifiers & CGEN_MODIFIER_SIGN_EXTEND;
        const char *bar = modifiers & CGEN_MODIFIER_ABSOLUTE ? "|" : "";
        put(printer, is_extended ? "sext(" : !is_negated ? "" : is_call ? "neg(" : "-");
        put(printer, bar);
        put_bare_operand(printer, operand, slot, type);
        put(printer, bar);
        put(printer, is_extended || (is_negated && is_call) ? ")" : "");
    }
}

static void put_bits(const Printer *printer, uint32_t shown, int64_t value) {
    const char *separator = "[";
    for (uint32_t bit = 0; shown >> bit; bit++)
        if (shown >> bit & 1) {
            put(printer, separator);
            put(printer, value >> bit & 1 ? "1" : "0");
            separator = ",";
        }
    put(printer, "]");
}

static void put_styled(const Printer *printer, const CgenSlot *slot, int64_t value) {
    const Target *target = printer->target;
    if (slot->style == CGEN_STYLE_BITS) {
        put_bits(printer, slot->shown_bits, value);
        return;
    }
    if (slot->style == CGEN_STYLE_WORD)
        for (const CgenWord *word = slot_vocabulary(target, slot); word->name; word++)
            if (word->value == value && target->holds[word->requirement]) {
                put_name(printer, word->name);
                return;
            }
    if (slot->flags & CGEN_SLOT_WRAPS)
        value &= slot->covered;
    bool is_large = slot->style == CGEN_STYLE_SMALL && (value < target->image->least_constant ||
                                                        value > target->image->greatest_constant);
    write_number(printer->writer, value, slot->style == CGEN_STYLE_HEX || is_large ? 16 : 10);
}

/* Writes the separator too, unless the hook has nothing to say. False if there is no hook. */
static bool put_hooked(const Printer *printer, const CgenSlot *slot, int64_t value,
                       const char *separator) {
    const CgenNotation *notation =
        slot->style == CGEN_STYLE_HOOK ? slot_notation(printer->target, slot) : NULL;
    CgenSyntaxContext context = syntax_context(printer->target, printer->instruction);
    char text[CGEN_NOTATION_CAPACITY];
    *text = '\0';
    if (!notation ||
        !notation->print(&context, slot->flags & CGEN_SLOT_WRAPS ? value & slot->covered : value,
                         text))
        return false;
    put(printer, *text ? separator : "");
    put(printer, text);
    return true;
}

static void put_attribute(const Printer *printer, const CgenSlot *slot, const char *comma) {
    int64_t value = attribute_value(printer->instruction, slot->index, slot->preset);
    int64_t changes = value ^ slot->preset;
    if (slot->style == CGEN_STYLE_BITS)
        changes &= slot->shown_bits;
    if (!changes && !(slot->flags & (CGEN_SLOT_SHOWN | CGEN_SLOT_REQUIRED | CGEN_SLOT_WRITTEN)))
        return;
    const char *separator = slot->flags & CGEN_SLOT_BARE ? comma : " ";
    if (put_hooked(printer, slot, value, separator))
        return;
    put(printer, separator);
    if (slot->style == CGEN_STYLE_FLAG) {
        put(printer, value ? "" : "no");
        put_name(printer, slot->spelling);
        return;
    }
    if (!(slot->flags & CGEN_SLOT_BARE)) {
        put_name(printer, slot->spelling);
        put(printer, ":");
    }
    put_styled(printer, slot, value);
}

static void put_positional(const Printer *printer, const CgenSlot *slot, const char *separator) {
    const CgenOperand *operand = &printer->instruction->operands[slot->index];
    bool is_number =
        (slot->accepts & CGEN_ACCEPTS_NUMBER) && operand->kind == CGEN_OPERAND_IMMEDIATE;
    if (put_hooked(printer, slot, is_number ? operand->value : slot->index, separator))
        return;
    put(printer, separator);
    if (is_number)
        put_styled(printer, slot, operand->value);
    else
        put_operand(
            printer, operand, slot,
            operation_operands(printer->target, printer->instruction->operation)[slot->index].type);
}

static void put_form(Printer *printer, const CgenInstruction *instruction, uint32_t form) {
    const Target *target = printer->target;
    const CgenLayout *layout = form_layout(target, form);
    InstructionBuffer completed;
    CgenInstruction formed = *instruction;
    formed.form = (uint16_t)form;
    printer->instruction = layout->flags & CGEN_LAYOUT_HOOKED
                               ? complete_instruction(target, instruction, form, &completed)
                               : &formed;
    put_name(printer, target->forms[form].mnemonic);
    if (!(layout->flags & CGEN_LAYOUT_HIDES_SUFFIX))
        put_name(printer, layout->suffix);
    const char *comma = " ";
    FOR_EACH_SLOT(slot, target, layout) {
        if (slot->flags & CGEN_SLOT_HIDDEN)
            continue;
        if (slot->flags & CGEN_SLOT_ATTRIBUTE) {
            put_attribute(printer, slot, comma);
        } else if (slot->flags & CGEN_SLOT_ENCLOSED) {
            put_positional(printer, slot, "(");
            put(printer, ")");
        } else {
            put_positional(printer, slot, slot->flags & CGEN_SLOT_NO_COMMA ? " " : comma);
        }
        comma = ", ";
    }
    printer->instruction = NULL;
}

void print_operand(const Target *target, const CgenOperand *operand, const Namer *namer,
                   Writer writer) {
    Printer printer = {.target = target, .namer = namer, .writer = writer};
    if (operand->kind == CGEN_OPERAND_ATTRIBUTE) {
        put_name(&printer,
                 TARGET_RECORDS(target, CgenAttribute, CGEN_SECTION_ATTRIBUTES)[operand->id].name);
        put(&printer, ":");
        write_number(writer, operand->value, 10);
    } else {
        put_operand(&printer, operand, NULL, operand->size == 2 ? CGEN_VALUE_I64 : CGEN_VALUE_I32);
    }
}

static void put_unfit(const Printer *printer, const CgenInstruction *instruction) {
    put(printer, operation_name(printer->target, instruction->operation));
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        put(printer, i ? ", " : " ");
        print_operand(printer->target, &instruction->operands[i], printer->namer, printer->writer);
    }
}

static bool has_virtual_operand(const CgenInstruction *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == CGEN_OPERAND_VIRTUAL)
            return true;
    return false;
}

void print_instruction(const Target *target, const CgenInstruction *instruction, const Namer *namer,
                       Writer writer) {
    Printer printer = {.target = target, .namer = namer, .writer = writer};
    bool is_pair = instruction->flags & CGEN_INSTRUCTION_PAIRED;
    const uint8_t *unit_banks = namer ? namer->unit_banks : NULL;
    Encoding chosen = {.form = instruction[0].form, .partner_form = instruction[is_pair].form};
    bool fits = (chosen.form && chosen.partner_form) ||
                ((unit_banks || !has_virtual_operand(instruction)) &&
                 encode_virtual(target, instruction, unit_banks, &chosen));
    for (uint32_t i = 0; i <= is_pair; i++) {
        put(&printer, i ? " :: " : "");
        if (fits)
            put_form(&printer, &instruction[i], i ? chosen.partner_form : chosen.form);
        else
            put_unfit(&printer, &instruction[i]);
    }
}
