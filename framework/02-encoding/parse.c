/* Text to instructions. Each form that has the mnemonic reads the line in its own way, and the
 * first that reads all of it and passes the checks wins. Otherwise the error is that of the form
 * that came furthest. */
#include "02-encoding/scanner.h"

#include <glib.h>
#include <math.h>

enum { MAX_MNEMONIC = 80 };

/* How far a form came. */
typedef enum Progress {
    PROGRESS_NONE,
    PROGRESS_UNAVAILABLE,
    PROGRESS_READING,
    PROGRESS_READ,
    PROGRESS_PAIRED, /* both halves of a pair were read */
} Progress;

typedef struct Parser {
    Scanner scanner;
    const Target *target;
    CgenInstruction *instruction;
    const char *places[MAX_OPERANDS];
    bool omits_optional;
    uint32_t pair_words; /* the size of the forms that the halves of a pair may take, or 0 */
    SyntaxError best;
    Progress progress;
} Parser;

static void note_error(Parser *parser, Progress progress) {
    if (progress > parser->progress ||
        (progress == parser->progress && parser->scanner.error.place > parser->best.place)) {
        parser->best = parser->scanner.error;
        parser->progress = progress;
    }
}

/* Immediates. */

/* Rounds to nearest even. False if that overflows, or is inexact below the normal numbers. */
static bool narrow_float(double value, int exponent_bits, int fraction_bits, int64_t *bits) {
    int bias = (1 << (exponent_bits - 1)) - 1;
    /* ilogb and nearbyint would have every run load libm, which takes a tenth of the start. */
    int exponent;
    frexp(value, &exponent);
    exponent = value == 0 || isinf(value) ? 1 - bias : MAX(exponent - 1, 1 - bias);
    double exact = ldexp(fabs(value), fraction_bits - exponent), rounded = exact + 0x1p52 - 0x1p52;
    if (isinf(value) || exponent > bias || (rounded < (1 << fraction_bits) && rounded != exact))
        return false;
    *bits = ((int64_t)(exponent + bias - 1) << fraction_bits) + (int64_t)rounded;
    bool is_finite = *bits >> fraction_bits <= 2 * (int64_t)bias;
    *bits |= (int64_t)(signbit(value) != 0) << (exponent_bits + fraction_bits);
    return is_finite;
}

static bool float_bits(const Target *target, double value, uint32_t type, bool may_be_wide,
                       int64_t *bits) {
    switch (type) {
    case CGEN_VALUE_I64:
    case CGEN_VALUE_F64:
        memcpy(bits, &value, sizeof value);
        if (inline_constant(target, type, *bits))
            return true;
        *bits &= may_be_wide ? -1 : ~(int64_t)UINT32_MAX;
        return type == CGEN_VALUE_F64;
    case CGEN_VALUE_I16:
        return (narrow_float(value, 8, 23, bits) && inline_constant(target, type, *bits)) ||
               narrow_float(value, 5, 10, bits);
    case CGEN_VALUE_F16:
    case CGEN_VALUE_V2F16:
        return narrow_float(value, 5, 10, bits);
    case CGEN_VALUE_BF16:
    case CGEN_VALUE_V2BF16:
        /* The inline constants are cut short, not rounded. */
        if (narrow_float(value, 8, 23, bits) && inline_constant(target, CGEN_VALUE_F32, *bits)) {
            *bits >>= 16;
            return true;
        }
        return narrow_float(value, 8, 7, bits);
    default:
        return narrow_float(value, 8, 23, bits);
    }
}

/* For a 64-bit operand, an integer that is no inline constant gives the literal word. */
static void widen_integer(const Target *target, uint32_t type, CgenOperand *operand) {
    if (type == CGEN_VALUE_I16 && !reads_as_inline(target, type, operand->value))
        operand->modifiers |= CGEN_MODIFIER_LITERAL;
    if (!is_wide_type(type) || !fits_width(operand->value, 32) ||
        (inline_constant(target, type, operand->value) && !operand->modifiers))
        return;
    uint64_t word = (uint32_t)operand->value;
    operand->value = (int64_t)(type == CGEN_VALUE_F64 ? word << 32 : word);
    operand->modifiers |= CGEN_MODIFIER_LITERAL;
}

static bool parse_immediate(Parser *parser, uint32_t type, CgenOperand *operand, bool *is_float) {
    Scanner *scanner = &parser->scanner;
    bool may_be_wide =
        literal_width(parser->target, parser->instruction->form, type) != LITERAL_NARROW;
    uint8_t forced = scan_accept(scanner, "lit(")                    ? CGEN_MODIFIER_LITERAL
                     : may_be_wide && scan_accept(scanner, "lit64(") ? CGEN_MODIFIER_WIDE_LITERAL
                                                                     : 0;
    double fraction;
    *operand = (CgenOperand){.kind = CGEN_OPERAND_IMMEDIATE};
    *is_float = scan_fraction(scanner, &fraction);
    if (*is_float && !float_bits(parser->target, fraction, type, may_be_wide, &operand->value))
        return scan_fail(scanner, "the number cannot be represented in this operand");
    if (!*is_float && !scan_expression(scanner, operand))
        return false;
    if (operand->kind == CGEN_OPERAND_IMMEDIATE) {
        operand->modifiers = forced;
        bool is_whole =
            forced ? forced == CGEN_MODIFIER_WIDE_LITERAL : may_be_wide && type == CGEN_VALUE_I64;
        if (!*is_float && !is_whole)
            widen_integer(parser->target, type, operand);
    }
    return !forced || scan_expect(scanner, ")");
}

/* Operands. */

/* A minus sign is a modifier only before a register or an absolute value. */
static bool accept_negation(Scanner *scanner) {
    const char *start = scanner->text.cursor;
    if (!scan_accept(scanner, "-"))
        return false;
    const char *after = scanner->text.cursor;
    CgenOperand ignored;
    bool is_modifier = scan_accept(scanner, "|") || scan_accept(scanner, "abs(") ||
                       scan_register(scanner, &ignored) != CGEN_PARSE_OTHER;
    scanner->text.cursor = is_modifier ? after : start;
    return is_modifier;
}

/* A form without bits for modifiers still takes them on a number, which they then change. */
static void fold_modifiers(CgenOperand *operand, uint32_t type) {
    uint32_t width = type == CGEN_VALUE_F64 ? 64 : is_narrow_type(type) ? 16 : 32;
    uint64_t sign = UINT64_C(1) << (width - 1), bits = (uint64_t)operand->value & (2 * sign - 1);
    if (operand->modifiers & CGEN_MODIFIER_ABSOLUTE)
        bits &= ~sign;
    if (operand->modifiers & CGEN_MODIFIER_NEGATE)
        bits ^= sign;
    operand->value = (int64_t)bits;
    operand->modifiers &= (uint8_t) ~(CGEN_MODIFIER_NEGATE | CGEN_MODIFIER_ABSOLUTE);
}

static bool parse_source(Parser *parser, const CgenSlot *slot, const CgenOperandInfo *info,
                         CgenOperand *operand) {
    Scanner *scanner = &parser->scanner;
    bool is_extended = scan_accept(scanner, "sext(");
    bool has_minus = accept_negation(scanner), has_neg = !has_minus && scan_accept(scanner, "neg(");
    bool has_abs = scan_accept(scanner, "abs("), has_bar = !has_abs && scan_accept(scanner, "|");
    bool is_float = false;
    if (scan_peek(scanner) == '-' && scanner->text.cursor + 1 < scanner->text.end &&
        scanner->text.cursor[1] == '-')
        return scan_fail(scanner, "write neg(-x) for a negated negative number");
    scanner->bar_closes = has_bar;
    CgenParseResult result = scan_register(scanner, operand);
    if (result == CGEN_PARSE_OTHER)
        result = parse_immediate(parser, info->type, operand, &is_float);
    scanner->bar_closes = false;
    if (result != CGEN_PARSE_DONE || (has_bar && !scan_expect(scanner, "|")))
        return false;
    for (int closings = is_extended + has_neg + has_abs; closings > 0; closings--)
        if (!scan_expect(scanner, ")"))
            return false;
    uint32_t modifiers = (has_minus || has_neg ? CGEN_MODIFIER_NEGATE : 0) |
                         (has_abs || has_bar ? CGEN_MODIFIER_ABSOLUTE : 0) |
                         (is_extended ? CGEN_MODIFIER_SIGN_EXTEND : 0);
    if (modifiers && operand->kind != CGEN_OPERAND_REGISTER &&
        operand->kind != CGEN_OPERAND_IMMEDIATE)
        return scan_fail(scanner, "a symbol cannot have modifiers");
    operand->modifiers |= (uint8_t)modifiers;
    if (operand->kind == CGEN_OPERAND_IMMEDIATE && modifiers && !(modifiers & slot->modifiers) &&
        !(modifiers & ~info->modifiers) && (is_float || info->type != CGEN_VALUE_F64))
        fold_modifiers(operand, info->type);
    return true;
}

static bool parse_bits(Scanner *scanner, const CgenSlot *slot, int64_t *value) {
    uint32_t left = slot->shown_bits, count = 0;
    *value = slot->preset & ~left;
    if (!scan_expect(scanner, "["))
        return false;
    do {
        int64_t bit;
        if (!scan_integer(scanner, &bit))
            return false;
        if ((uint64_t)bit > 1 || ++count > 4)
            return scan_fail(scanner, "expected a list of at most four values, each 0 or 1");
        if (bit && !left)
            return scan_fail(scanner, "the list is longer than the instruction has operands");
        *value |= bit ? left & -left : 0;
        left &= left - 1;
    } while (scan_accept(scanner, ","));
    return scan_expect(scanner, "]");
}

static bool parse_styled(Parser *parser, const CgenSlot *slot, int64_t *value) {
    Scanner *scanner = &parser->scanner;
    if (slot->style == CGEN_STYLE_BITS)
        return parse_bits(scanner, slot, value);
    if (slot->style != CGEN_STYLE_WORD)
        return scan_integer(scanner, value);
    for (const CgenWord *word = slot_vocabulary(parser->target, slot); word->name; word++)
        if (parser->target->holds[word->requirement] &&
            scan_accept(scanner, target_text(parser->target, word->name))) {
            *value = word->value;
            return true;
        }
    return scan_fail(scanner, "this is no %s of this processor",
                     target_text(parser->target, slot->notation));
}

static CgenParseResult parse_hooked(Parser *parser, const CgenSlot *slot, int64_t *value) {
    const CgenNotation *notation =
        slot->style == CGEN_STYLE_HOOK ? slot_notation(parser->target, slot) : NULL;
    if (!notation)
        return CGEN_PARSE_OTHER;
    const char *start = parser->scanner.text.cursor;
    CgenSyntaxContext context = syntax_context(parser->target, parser->instruction);
    parser->scanner.text.instruction = parser->instruction;
    CgenParseResult result = notation->parse(&context, &parser->scanner.text, value);
    if (result == CGEN_PARSE_OTHER)
        parser->scanner.text.cursor = start;
    return result;
}

static void imply_operand(const Target *target, const CgenSlot *slot, const CgenOperandInfo *info,
                          CgenOperand *operand) {
    if (slot->accepts & CGEN_ACCEPTS_NUMBER)
        *operand = (CgenOperand){.kind = CGEN_OPERAND_IMMEDIATE, .size = 1, .value = slot->preset};
    else if (!(slot->accepts & CGEN_ACCEPTS_NONE))
        *operand =
            (CgenOperand){.kind = CGEN_OPERAND_REGISTER,
                          .size = (uint8_t)target_size(target, info->size),
                          .id = TARGET_RECORDS(target, uint16_t, CGEN_SECTION_CODES)[slot->preset]};
}

static bool parse_operand(Parser *parser, const CgenSlot *slot, const CgenOperandInfo *info,
                          CgenOperand *operand) {
    Scanner *scanner = &parser->scanner;
    bool is_number = slot->accepts & CGEN_ACCEPTS_NUMBER;
    if (!scan_peek(scanner))
        return scan_fail(scanner, "too few operands for the instruction");
    parser->places[slot->index] = scanner->text.cursor;
    int64_t value = slot->index;
    CgenParseResult result = parse_hooked(parser, slot, &value);
    if (result == CGEN_PARSE_OTHER && is_number && slot->style == CGEN_STYLE_WORD)
        result = parse_styled(parser, slot, &value);
    if (result == CGEN_PARSE_DONE && is_number)
        *operand = (CgenOperand){.kind = CGEN_OPERAND_IMMEDIATE, .size = 1, .value = value};
    if (result != CGEN_PARSE_OTHER)
        return result;
    if (scan_accept(scanner, "off"))
        return true;
    if (is_number && scan_register(scanner, operand) != CGEN_PARSE_OTHER)
        return scan_fail(scanner, "the instruction needs a constant here");
    if (is_number ? !scan_expression(scanner, operand) : !parse_source(parser, slot, info, operand))
        return false;
    if (operand->kind != CGEN_OPERAND_REGISTER ||
        (parser->target->registers[operand->id].flags & CGEN_REGISTER_ANY_SIZE))
        operand->size = (uint8_t)MAX(target_size(parser->target, info->size), 1);
    return true;
}

/* Attributes. */

static bool add_attribute(Parser *parser, const CgenSlot *slot, int64_t value, const char *place) {
    CgenInstruction *instruction = parser->instruction;
    if (attribute_value(instruction, slot->index, INT64_MIN) != INT64_MIN) {
        parser->scanner.text.cursor = place;
        return scan_fail(&parser->scanner, "this is given twice");
    }
    parser->places[instruction->operand_count] = place;
    instruction->operands[instruction->operand_count++] =
        (CgenOperand){.kind = CGEN_OPERAND_ATTRIBUTE, .id = slot->index, .value = value};
    return true;
}

static CgenParseResult parse_attribute_value(Parser *parser, const CgenSlot *slot, int64_t *value) {
    Scanner *scanner = &parser->scanner;
    if (slot->style == CGEN_STYLE_HOOK)
        return parse_hooked(parser, slot, value);
    const char *spelling = target_text(parser->target, slot->spelling);
    size_t length = scan_name(scanner);
    const char *name = scanner->text.cursor - length;
    *value = length == strlen(spelling);
    if (!*value && slot->style == CGEN_STYLE_FLAG && length > 2 && memcmp(name, "no", 2) == 0) {
        name += 2;
        length -= 2;
    }
    if (length != strlen(spelling) || memcmp(name, spelling, length) != 0)
        return CGEN_PARSE_OTHER;
    return slot->style == CGEN_STYLE_FLAG ||
           (scan_expect(scanner, ":") && parse_styled(parser, slot, value));
}

static bool parse_attribute(Parser *parser, const CgenLayout *layout) {
    Scanner *scanner = &parser->scanner;
    const char *place = scanner->text.cursor;
    FOR_EACH_SLOT(slot, parser->target, layout) {
        int64_t value = 0;
        if ((slot->flags & (CGEN_SLOT_ATTRIBUTE | CGEN_SLOT_BARE | CGEN_SLOT_HIDDEN)) !=
            CGEN_SLOT_ATTRIBUTE)
            continue;
        CgenParseResult result = parse_attribute_value(parser, slot, &value);
        if (result != CGEN_PARSE_OTHER)
            return result == CGEN_PARSE_DONE && add_attribute(parser, slot, value, place);
        scanner->text.cursor = place;
    }
    return scan_fail(scanner, "invalid operand for the instruction");
}

static bool at_instruction_end(Scanner *scanner) {
    char next = scan_peek(scanner);
    return scanner->text.cursor == scanner->text.end ||
           (next == ':' && scanner->text.cursor + 1 < scanner->text.end &&
            scanner->text.cursor[1] == ':');
}

/* Forms. */

static bool parse_bare_attribute(Parser *parser, const CgenSlot *slot) {
    Scanner *scanner = &parser->scanner;
    if (at_instruction_end(scanner) && (slot->flags & CGEN_SLOT_OPTIONAL))
        return true;
    const char *place = scanner->text.cursor;
    int64_t value;
    CgenOperand ignored;
    if (scan_register(scanner, &ignored) != CGEN_PARSE_OTHER) {
        scanner->text.cursor = place;
        return scan_fail(scanner, "the instruction needs a constant here");
    }
    return parse_styled(parser, slot, &value) && add_attribute(parser, slot, value, place);
}

static bool parse_positionals(Parser *parser, const CgenLayout *layout) {
    const CgenOperandInfo *infos =
        operation_operands(parser->target, parser->instruction->operation);
    FOR_EACH_SLOT(slot, parser->target, layout) {
        bool is_attribute = slot->flags & CGEN_SLOT_ATTRIBUTE;
        bool is_unwritten = (slot->flags & CGEN_SLOT_HIDDEN) ||
                            ((slot->flags & CGEN_SLOT_OPTIONAL) && parser->omits_optional);
        CgenOperand *operand = is_attribute ? NULL : &parser->instruction->operands[slot->index];
        if (is_unwritten && operand)
            imply_operand(parser->target, slot, &infos[slot->index], operand);
        if (is_unwritten || (is_attribute && !(slot->flags & CGEN_SLOT_BARE)))
            continue;
        bool is_enclosed = slot->flags & CGEN_SLOT_ENCLOSED;
        if ((is_enclosed && !scan_expect(&parser->scanner, "(")) ||
            (operand ? !parse_operand(parser, slot, &infos[slot->index], operand)
                     : !parse_bare_attribute(parser, slot)) ||
            (is_enclosed && !scan_expect(&parser->scanner, ")")))
            return false;
        scan_accept(&parser->scanner, ",");
    }
    return true;
}

/* Halves are written on all the operands that can be halves, or on none. */
static bool check_spelling(Parser *parser, const CgenLayout *layout) {
    const Target *target = parser->target;
    bool has_half = false, has_whole = false;
    FOR_EACH_SLOT(slot, target, layout) {
        if (slot->flags & CGEN_SLOT_ATTRIBUTE) {
            if ((slot->flags & (CGEN_SLOT_WRITTEN | CGEN_SLOT_REQUIRED)) &&
                attribute_value(parser->instruction, slot->index, INT64_MIN) == INT64_MIN)
                return scan_fail(&parser->scanner, "the instruction needs '%s'",
                                 target_text(target, slot->spelling));
            continue;
        }
        const CgenOperand *operand = &parser->instruction->operands[slot->index];
        if (operand->kind != CGEN_OPERAND_REGISTER)
            continue;
        bool is_half = operand->modifiers & HALF_MODIFIERS;
        bool may_be_half = slot_names_halves(target, slot) &&
                           (target->registers[operand->id].flags & CGEN_REGISTER_PER_LANE);
        has_half |= is_half;
        has_whole |= may_be_half && !is_half;
        if ((is_half && !may_be_half) || (has_half && has_whole)) {
            parser->scanner.text.cursor = parser->places[slot->index];
            return scan_fail(&parser->scanner, may_be_half
                                                   ? "halves are mixed with whole registers"
                                                   : "half a register cannot be named here");
        }
    }
    return true;
}

static bool parse_form(Parser *parser, uint32_t form) {
    const Target *target = parser->target;
    const CgenLayout *layout = form_layout(target, form);
    CgenInstruction *instruction = parser->instruction;
    *instruction = (CgenInstruction){
        .operation = target->forms[form].operation,
        .form = (uint16_t)form,
        .operand_count = target_operation(target, target->forms[form].operation)->operand_count,
        .operands = memset(instruction->operands, 0, MAX_OPERANDS * sizeof(CgenOperand))};
    memset((void *)parser->places, 0, sizeof parser->places);
    if (!parse_positionals(parser, layout))
        return false;
    while (!at_instruction_end(&parser->scanner)) {
        if (!parse_attribute(parser, layout))
            return false;
        scan_accept(&parser->scanner, ",");
    }
    finish_operands(target, instruction);
    return check_spelling(parser, layout);
}

static bool passes_checks(Parser *parser, const CgenInstruction *instruction, const char *start) {
    Objection objection = check_instruction(parser->target, instruction, NULL);
    if (!objection.message)
        return true;
    const char *place = objection.operand < 0 ? NULL : parser->places[objection.operand];
    parser->scanner.text.cursor = place ? place : start;
    return scan_fail(&parser->scanner, "%s", objection.message);
}

static void note_unavailable(Parser *parser, uint32_t requirement, const char *start) {
    bool is_unwanted;
    const char *feature = target_missing_feature(parser->target, requirement, &is_unwanted);
    parser->scanner.text.cursor = start;
    if (feature)
        scan_fail(&parser->scanner, "instruction not supported on %s: it needs %c%s",
                  target_processor_name(parser->target), is_unwanted ? '-' : '+', feature);
    else
        scan_fail(&parser->scanner, "instruction not supported on %s",
                  target_processor_name(parser->target));
    note_error(parser, PROGRESS_UNAVAILABLE);
}

typedef struct Mnemonic {
    char text[MAX_MNEMONIC];
    const char *suffix;
    const uint16_t *forms;
} Mnemonic;

/* Finds the longest beginning of the word that is a mnemonic; the rest is its suffix. */
static bool take_mnemonic(Parser *parser, Mnemonic *mnemonic) {
    const Target *target = parser->target;
    size_t length = scan_name(&parser->scanner);
    const char *word = parser->scanner.text.cursor - length;
    length = MIN(length, MAX_MNEMONIC - 1);
    for (size_t i = 0; i < length; i++)
        mnemonic->text[i] = g_ascii_tolower(word[i]);
    mnemonic->text[length] = '\0';
    parser->scanner.error = (SyntaxError){word, "invalid instruction"};
    note_error(parser, PROGRESS_NONE);
    for (size_t stem = length; stem > 0; stem--) {
        if (stem < length && mnemonic->text[stem] != '_')
            continue;
        int32_t list = cgen_image_find(target->image, CGEN_NAME_MNEMONIC, mnemonic->text, stem);
        if (list != CGEN_NOT_FOUND) {
            mnemonic->suffix = mnemonic->text + stem;
            mnemonic->forms = TARGET_RECORDS(target, uint16_t, CGEN_SECTION_MNEMONIC_FORMS) + list;
            return true;
        }
        int32_t operation =
            cgen_image_find(target->image, CGEN_NAME_OPERATION, mnemonic->text, stem);
        if (operation != CGEN_NOT_FOUND) {
            note_unavailable(parser, target_operation(target, (uint32_t)operation)->requirement,
                             word);
            return false;
        }
    }
    return false;
}

static bool has_optional_slot(const Target *target, const CgenLayout *layout) {
    FOR_EACH_SLOT(slot, target, layout)
        if (slot->flags & CGEN_SLOT_OPTIONAL)
            return true;
    return false;
}

/* The shortest form of a pair sets the size at first. Longer ones get attempts of their own. */
static bool suits_pair(Parser *parser, const CgenLayout *layout) {
    if (!(layout->flags & PAIR_FLAGS))
        return true;
    if (!parser->pair_words)
        parser->pair_words = layout->word_count;
    return layout->word_count == parser->pair_words;
}

/* One instruction, or one half of a pair, which is checked when both have been read. */
static bool parse_one(Parser *parser, bool is_second) {
    const Target *target = parser->target;
    scan_peek(&parser->scanner);
    const char *start = parser->scanner.text.cursor;
    Mnemonic mnemonic;
    if (!take_mnemonic(parser, &mnemonic))
        return false;
    const char *operands = parser->scanner.text.cursor;
    for (const uint16_t *form = mnemonic.forms; *form; form++) {
        const CgenLayout *layout = form_layout(target, *form);
        if ((*mnemonic.suffix &&
             strcmp(mnemonic.suffix, target_text(target, layout->suffix)) != 0) ||
            !(layout->flags & CGEN_LAYOUT_SECOND_OF_PAIR) == is_second ||
            !suits_pair(parser, layout))
            continue;
        if (!target->holds[target->forms[*form].requirement]) {
            note_unavailable(parser, target->forms[*form].requirement, start);
            continue;
        }
        for (int omits = 0; omits <= has_optional_slot(target, layout); omits++) {
            parser->scanner.text.cursor = operands;
            parser->omits_optional = omits;
            bool is_read = parse_form(parser, *form);
            if (is_read &&
                ((layout->flags & PAIR_FLAGS) || passes_checks(parser, parser->instruction, start)))
                return true;
            /* Of two plain forms that blame one operand, the longer knows the deeper reason. */
            if (is_read && (layout->flags & CGEN_LAYOUT_PLAIN) &&
                parser->best.place == parser->scanner.error.place)
                parser->progress = PROGRESS_NONE;
            note_error(parser, is_read ? PROGRESS_READ : PROGRESS_READING);
        }
    }
    return false;
}

static bool parse_line(Parser *parser, InstructionBuffer *buffer) {
    Scanner *scanner = &parser->scanner;
    scan_peek(scanner);
    const char *start = scanner->text.cursor;
    if (!parse_one(parser, false))
        return false;
    bool is_pair = form_layout(parser->target, buffer->instructions[0].form)->flags & PAIR_FLAGS;
    bool is_read = !is_pair || scan_expect(scanner, "::");
    if (is_pair && is_read) {
        parser->instruction++;
        parser->progress = PROGRESS_NONE;
        if (!parse_one(parser, true))
            return false;
        buffer->instructions[0].flags = CGEN_INSTRUCTION_PAIRED;
        memset((void *)parser->places, 0, sizeof parser->places);
        is_read = passes_checks(parser, buffer->instructions, start);
    }
    if (is_read && (!scan_peek(scanner) || scan_fail(scanner, "this instruction cannot be paired")))
        return true;
    parser->best = scanner->error;
    parser->progress =
        is_read || parser->instruction > buffer->instructions ? PROGRESS_PAIRED : PROGRESS_READ;
    return false;
}

bool parse_instruction(const Target *target, const char *text, const char *end,
                       const Resolver *resolver, InstructionBuffer *buffer, SyntaxError *error) {
    buffer->instructions[0].operands = buffer->operands[0];
    buffer->instructions[1].operands = buffer->operands[1];
    Progress furthest = PROGRESS_NONE;
    for (uint32_t pair_words = 0; pair_words <= CGEN_MAX_WORDS; pair_words++) {
        Parser parser = {
            .target = target, .instruction = buffer->instructions, .pair_words = pair_words};
        scanner_init(&parser.scanner, target, resolver, text, end);
        if (parse_line(&parser, buffer))
            return true;
        if (!pair_words || parser.progress > furthest) {
            *error = parser.best;
            furthest = parser.progress;
        }
        if (!(pair_words = parser.pair_words))
            break;
    }
    return false;
}
