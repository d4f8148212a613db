/* Reads formats, variants and the sets of fields that they share. A later one of the same name
 * replaces the earlier wherever that was used, so a generation restates only what it changes. */
#include "description/formats.h"

#include "00-support/bits.h"

typedef struct Formats {
    ARRAY(Format) all; /* names of the three kinds lead here */
    Ids variants;
} Formats;

enum { LAST_BIT = CGEN_MAX_WORDS * 32 - 1, MAX_USE_DEPTH = 8 };

static Formats *formats_of(Description *description) {
    return STATE(description, Formats, format_statements);
}

static bool at_clause(const Line *line) {
    return line_at_end(line) || strcmp(line_peek(line), "if") == 0 ||
           strcmp(line_peek(line), "requires") == 0;
}

/* Pieces. */

static void add_piece(const Line *line, Rule *rule, uint32_t from, Range bits) {
    if (from + (bits.last - bits.first) > 31)
        line_fail(line, "a field has more than 32 bits");
    while (bits.first <= bits.last) {
        uint32_t width = (uint32_t)(MIN(bits.last, bits.first | 31) - bits.first + 1);
        PUSH(&line->description->arena, rule->pieces,
             (CgenPiece){(uint8_t)from, (uint8_t)width, (uint8_t)(bits.first / 32),
                         (uint8_t)(bits.first % 32), (uint32_t)low_bits(width) << bits.first % 32});
        from += width;
        bits.first += width;
    }
}

/* `[not] BITS [from N]`, for the next bits of the value unless it says from which. */
static bool take_piece(Line *line, Rule *rule, uint32_t *next) {
    Range bits;
    bool is_inverted = line_accept(line, "not");
    if (!is_inverted && !token_is_range(line_peek(line), &bits))
        return false;
    bits = line_take_range(line, LAST_BIT);
    uint32_t from = line_accept(line, "from") ? line_take_bounded(line, 31) : *next;
    add_piece(line, rule, from, bits);
    *next = from + (uint32_t)(bits.last - bits.first + 1);
    if (is_inverted)
        rule->slot.flip |= (uint32_t)((UINT64_C(1) << *next) - (UINT64_C(1) << from));
    return true;
}

static void take_pieces(Line *line, Rule *rule) {
    for (uint32_t next = 0; take_piece(line, rule, &next);)
        continue;
}

/* Slots. */

static bool take_modifier_bit(Line *line, Rule *rule) {
    static const char *const names[] = {"neg", "abs", "sext", "high", "present", NULL};
    static const uint32_t bits[] = {
        CGEN_MODIFIER_NEGATE << CGEN_SLOT_MODIFIER_SHIFT,
        CGEN_MODIFIER_ABSOLUTE << CGEN_SLOT_MODIFIER_SHIFT,
        CGEN_MODIFIER_SIGN_EXTEND << CGEN_SLOT_MODIFIER_SHIFT,
        CGEN_MODIFIER_HIGH_HALF << CGEN_SLOT_MODIFIER_SHIFT,
        CGEN_SLOT_PRESENT,
    };
    int index = keyword_index(line_peek(line), names);
    if (index < 0)
        return false;
    line->cursor++;
    uint32_t bit = line_take_bounded(line, LAST_BIT);
    add_piece(line, rule, (uint32_t)__builtin_ctz(bits[index]), (Range){bit, bit});
    return true;
}

static bool take_style(Line *line, CgenSlot *slot) {
    static const char *const styles[] = {"decimal", "hex",  "small", "flag",
                                         "list",    "word", "hook",  NULL};
    if (keyword_index(line_peek(line), styles) < 0)
        return false;
    slot->style = (uint8_t)line_take_keyword(line, styles);
    if (slot->style == CGEN_STYLE_BITS)
        slot->shown_bits = (uint8_t)line_take_bounded(line, UINT8_MAX);
    if (slot->style == CGEN_STYLE_WORD)
        find_or_fail(line, CGEN_NAME_VOCABULARY, line_peek(line));
    if (slot->style >= CGEN_STYLE_WORD)
        slot->notation = description_intern(line->description, line_take(line, "a name"));
    return true;
}

static uint32_t take_code(Line *line) {
    int64_t number;
    if (token_is_number(line_peek(line), &number))
        return line_take_bounded(line, UINT32_MAX);
    uint32_t named = take_named_register(line).number;
    return RECORDS(line->description, CgenRegister, CGEN_SECTION_REGISTERS)[named].code;
}

static void take_slot_option(Line *line, Rule *rule) {
    /* In the order of CgenSlotFlag. */
    static const char *const flags[] = {"signed",   "wraps",    "required",   "shown",    "hidden",
                                        "optional", "repeated", "packs-half", "no-comma", "written",
                                        "bare",     "bank-bit", NULL};
    if (line_accept(line, "default")) {
        rule->slot.preset = take_code(line);
    } else if (line_accept(line, "off")) {
        rule->slot.preset = take_code(line);
        rule->slot.accepts |= CGEN_ACCEPTS_NONE;
    } else if (line_accept(line, "is")) {
        rule->slot.preset = take_code(line);
        rule->is_implied = rule->kind == RULE_OPERAND;
        rule->slot.flags |= rule->is_implied ? 0 : CGEN_SLOT_CONSTANT;
    } else if (line_accept(line, "as")) {
        rule->slot.spelling = description_intern(line->description, line_take(line, "a name"));
    } else if (line_accept(line, "enclosed")) {
        rule->slot.flags |= CGEN_SLOT_ENCLOSED;
    } else if (line_accept(line, "shared")) {
        rule->is_shared = true;
    } else if (line_accept(line, "absent")) {
        rule->is_dropped = true;
    } else {
        rule->slot.flags |= CGEN_SLOT_SIGNED << line_take_keyword(line, flags);
    }
}

static void take_slot(Line *line, Rule *rule) {
    rule->value = description_intern(line->description, line_peek(line));
    if (rule->kind == RULE_ATTRIBUTE) {
        rule->slot = (CgenSlot){.index = (uint16_t)line_take_name(line, CGEN_NAME_ATTRIBUTE),
                                .flags = CGEN_SLOT_ATTRIBUTE,
                                .accepts = CGEN_ACCEPTS_NUMBER,
                                .spelling = rule->value};
    } else {
        line_take(line, "an operand's name");
        rule->slot.accepts = line_take_class(line);
    }
    for (uint32_t next = 0; !at_clause(line);)
        if (!take_piece(line, rule, &next) && !take_modifier_bit(line, rule) &&
            !take_style(line, &rule->slot))
            take_slot_option(line, rule);
}

/* Rules. */

/* A trait, `has.OPERAND`, or `narrow` or `wide`, alone or with `.OPERAND`. */
static Term take_term(Line *line) {
    static const char *const tests[] = {"has", "narrow", "wide", NULL};
    const char *token = line_take(line, "a condition");
    Term term = {.is_negated = *token == '!'};
    token += term.is_negated;
    size_t length = strcspn(token, ".");
    int test = keyword_index(arena_text(&line->description->arena, token, length), tests);
    term.kind = test < 0 ? TERM_TRAIT : (TermKind)(TERM_OPERAND + test);
    if (test < 0)
        term.subject = find_or_fail(line, CGEN_NAME_TRAIT, token);
    else if (token[length])
        term.subject = description_intern(line->description, token + length + 1);
    return term;
}

static void take_rule_body(Line *line, Rule *rule) {
    switch (rule->kind) {
    case RULE_BITS:
        rule->value = line_take_bounded(line, LAST_BIT + 1);
        if (!rule->value || rule->value % 32)
            line_fail(line, "the size of a format is a multiple of 32 bits");
        break;
    case RULE_FIXED:
        take_pieces(line, rule);
        line_expect(line, "=");
        rule->value = line_take_bounded(line, UINT32_MAX);
        break;
    case RULE_OPCODE:
        take_pieces(line, rule);
        rule->value = line_accept(line, "plus") ? line_take_bounded(line, UINT16_MAX) : 0;
        break;
    case RULE_OPERAND:
    case RULE_ATTRIBUTE:
        take_slot(line, rule);
        break;
    case RULE_SUFFIX:
    case RULE_USE:
        rule->value = description_intern(line->description, line_take(line, "a name"));
        rule->is_dropped = rule->kind == RULE_SUFFIX && line_accept(line, "hidden");
        break;
    case RULE_LIMIT:
        rule->value = line_take_bounded(line, UINT8_MAX);
        if (line_accept(line, "with"))
            rule->implicit = take_named_register(line);
        break;
    case RULE_TRAITS:
        while (!at_clause(line))
            add_trait(&rule->traits, line_take_name(line, CGEN_NAME_TRAIT));
        break;
    case RULE_READS:
    case RULE_WRITES:
        rule->implicit = take_named_register(line);
        rule->implicit.is_written = rule->kind == RULE_WRITES;
        break;
    case RULE_PAIR:
        rule->value = CGEN_LAYOUT_FIRST_OF_PAIR
                      << line_take_keyword(line, (const char *const[]){"first", "second", NULL});
        break;
    case RULE_ONLY:
        rule->is_dropped = line_accept(line, "never");
        break;
    case RULE_HOOKED:
    case RULE_SPECIAL:
        break;
    }
}

static Rule read_rule(Line *line) {
    static const char *const keywords[] = {
        "bits",  "fixed",  "opcode", "operand", "attribute", "suffix",  "limit", "traits",
        "reads", "writes", "exists", "pair",    "hooked",    "special", "use",   NULL};
    Rule rule = {.line = line, .kind = (RuleKind)line_take_keyword(line, keywords)};
    take_rule_body(line, &rule);
    if (line_accept(line, "if"))
        do
            PUSH(&line->description->arena, rule.condition, take_term(line));
        while (!at_clause(line));
    rule.requirement = line_take_requirement(line);
    line_expect_end(line);
    bool takes_requirement =
        rule.kind == RULE_OPERAND || rule.kind == RULE_ATTRIBUTE || rule.kind == RULE_ONLY;
    if (rule.requirement && !takes_requirement)
        line_fail(line, "only operand, attribute and exists can have a requirement");
    if (rule.kind == RULE_USE && rule.condition.count)
        line_fail(line, "use cannot have a condition");
    return rule;
}

/* `format NAME`, `fields NAME`, `variant NAME of FORMAT... [as FORMAT]`, or any of these with
 * `absent` after the name. With `amended` there, its rules go before those that it had. */
static void read_format(Description *description, Line *line) {
    static const char *const keywords[] = {"fields", "format", "variant", NULL};
    uint32_t kind = NAME_FIELDS + (uint32_t)keyword_index(line->tokens[0], keywords);
    Formats *formats = formats_of(description);
    Format format = {.line = line, .name = line_take(line, "a name")}, old = {0};
    if (line_accept(line, "amended")) {
        format = old = formats->all.items[find_or_fail(line, kind, format.name)];
        format.rules = (__typeof__(format.rules)){0};
    }
    format.is_dropped = line_accept(line, "absent");
    if (kind == NAME_VARIANT && !format.is_dropped && !old.name) {
        line_expect(line, "of");
        while (!line_at_end(line) && strcmp(line_peek(line), "as") != 0)
            PUSH(&description->arena, format.bases, line_take(line, "a format"));
        format.replacement = line_accept(line, "as") ? line_take(line, "a format") : NULL;
    }
    FOR_EACH_CHILD(child, line)
        PUSH(&description->arena, format.rules, read_rule(child));
    for (uint32_t i = 0; i < old.rules.count; i++)
        PUSH(&description->arena, format.rules, old.rules.items[i]);
    if (description_find(description, kind, format.name) == CGEN_NOT_FOUND) {
        if (kind == NAME_VARIANT)
            PUSH(&description->arena, formats->variants, formats->all.count);
        description_declare(line, kind, format.name, formats->all.count);
        PUSH(&description->arena, formats->all, format);
    }
    formats->all.items[description_find(description, kind, format.name)] = format;
}

/* Recipes. */

static const Format *format_named(const Line *line, uint32_t kind, const char *name) {
    return &formats_of(line->description)->all.items[find_or_fail(line, kind, name)];
}

static void add_rules(Recipe *recipe, const Format *format, uint32_t depth) {
    Description *description = format->line->description;
    if (depth > MAX_USE_DEPTH)
        line_fail(format->line, "'%s' uses itself", format->name);
    for (uint32_t i = 0; i < format->rules.count; i++) {
        const Rule *rule = &format->rules.items[i];
        if (rule->kind != RULE_USE)
            PUSH(&description->arena, recipe->rules, rule);
        else
            add_rules(
                recipe,
                format_named(rule->line, NAME_FIELDS, description_text(description, rule->value)),
                depth + 1);
    }
}

static bool is_variant_of(const Format *variant, const Format *format) {
    for (uint32_t i = 0; i < variant->bases.count; i++)
        if (format_named(variant->line, NAME_FORMAT, variant->bases.items[i]) == format)
            return true;
    return false;
}

/* Adds the recipe of `base` under the variant `via`, if any, and those of its own variants. */
static void add_recipes(Recipes *recipes, const char *name, const Format *base, const Format *via) {
    Description *description = base->line->description;
    Formats *formats = formats_of(description);
    for (uint32_t i = 0; i <= formats->variants.count; i++) {
        const Format *variant = i ? &formats->all.items[formats->variants.items[i - 1]] : NULL;
        if (variant && !is_variant_of(variant, base))
            continue;
        if (variant && variant->replacement) {
            if (!via)
                add_recipes(recipes, name,
                            format_named(variant->line, NAME_FORMAT, variant->replacement),
                            variant);
            continue;
        }
        Recipe recipe = {.format = name,
                         .variant =
                             arena_format(&description->arena, "%s%s%s", via ? via->name : "",
                                          via && variant ? " " : "", variant ? variant->name : "")};
        if (variant)
            add_rules(&recipe, variant, 0);
        if (via)
            add_rules(&recipe, via, 0);
        recipe.first_base_rule = recipe.rules.count;
        add_rules(&recipe, base, 0);
        PUSH(&description->arena, *recipes, recipe);
    }
}

Recipes format_recipes(Description *description, uint32_t format) {
    const Format *base = &formats_of(description)->all.items[format];
    Recipes recipes = {0};
    if (!base->is_dropped)
        add_recipes(&recipes, base->name, base, NULL);
    return recipes;
}

const StatementKind format_statements[] = {
    {"fields format variant", read_format, NULL},
    {0},
};
