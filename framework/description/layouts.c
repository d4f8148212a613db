/* Applies a recipe's rules to one operation, which gives the layout of one form.
 *
 * For each operand, attribute and setting, the first rule whose condition holds decides. If that
 * rule requires a feature, the next one decides for the processors that lack it. */
#include "description/formats.h"

enum { MAX_SLOTS = 48, MAX_PIECES = 16 };

typedef struct Claim {
    const Rule *rule;
    uint32_t requirement;
    uint32_t bits[CGEN_MAX_WORDS];
} Claim;

typedef struct Draft {
    Description *description;
    const Line *line;
    const Recipe *recipe;
    const char *name;
    const Profile *profile;
    CgenTraitSet traits;  /* of the operation and of the layout */
    uint32_t requirement; /* of the form */
    CgenLayout layout;
    CgenSlot slots[MAX_SLOTS];
    Claim claims[MAX_SLOTS];
    uint32_t claim_count;
} Draft;

static bool operand_passes(const CgenOperandInfo *operand, TermKind test) {
    switch (test) {
    case TERM_NARROW:
        return operand->type >= CGEN_VALUE_I16 && operand->type <= CGEN_VALUE_BF16;
    case TERM_WIDE:
        return operand->size > 1 && operand->size <= CGEN_MAX_TUPLE;
    default:
        return true;
    }
}

static bool term_holds(const Draft *draft, Term term) {
    if (term.kind == TERM_TRAIT)
        return cgen_has_trait(&draft->traits, term.subject);
    for (uint32_t i = 0; i < draft->profile->operands.count; i++) {
        const CgenOperandInfo *operand = &draft->profile->operands.items[i];
        if ((!term.subject || operand->name == term.subject) && operand_passes(operand, term.kind))
            return true;
    }
    return false;
}

static bool applies(const Draft *draft, const Rule *rule, RuleKind kind) {
    if (rule->kind != kind)
        return false;
    for (uint32_t i = 0; i < rule->condition.count; i++)
        if (term_holds(draft, rule->condition.items[i]) == rule->condition.items[i].is_negated)
            return false;
    return true;
}

/* The next rule of a kind that applies, from `*cursor` on, or NULL. */
static const Rule *next_rule(const Draft *draft, RuleKind kind, uint32_t *cursor) {
    while (*cursor < draft->recipe->rules.count) {
        const Rule *rule = draft->recipe->rules.items[(*cursor)++];
        if (applies(draft, rule, kind))
            return rule;
    }
    return NULL;
}

static const Rule *first_rule(const Draft *draft, RuleKind kind) {
    return next_rule(draft, kind, &(uint32_t){0});
}

#define FOR_EACH_RULE(rule, draft, kind) \
    for (uint32_t cursor = 0; ((rule) = next_rule(draft, kind, &cursor));)

static void begin_draft(Draft *draft, Description *description, uint32_t operation,
                        const Recipe *recipe) {
    const CgenOperation *record = operation_record(description, operation);
    draft->description = description;
    draft->recipe = recipe;
    draft->name = description->operations.items[operation].name;
    draft->profile = description->operations.items[operation].profile;
    draft->traits = record->traits;
    draft->layout = (CgenLayout){0};
    draft->claim_count = 0;
    const Rule *rule;
    FOR_EACH_RULE(rule, draft, RULE_TRAITS)
        add_traits(&draft->layout.traits, &rule->traits);
    add_traits(&draft->traits, &draft->layout.traits);
}

static void add_implicit(Description *description, uint32_t operation, CgenImplicit implicit) {
    OperationSource *source = &description->operations.items[operation];
    for (uint32_t i = 0; i < source->implicits.count; i++)
        if (memcmp(&source->implicits.items[i], &implicit, sizeof implicit) == 0)
            return;
    PUSH(&description->arena, source->implicits, implicit);
}

void inherit_from_format(Description *description, uint32_t operation, const Recipe *recipe) {
    Draft draft;
    begin_draft(&draft, description, operation, recipe);
    if (first_rule(&draft, RULE_PAIR))
        return;
    operation_record(description, operation)->traits = draft.traits;
    const Rule *rule;
    for (RuleKind kind = RULE_READS; kind <= RULE_WRITES; kind++)
        FOR_EACH_RULE(rule, &draft, kind)
            add_implicit(description, operation, rule->implicit);
}

/* Fields. */

static uint32_t covered_bits(const CgenPiece *pieces, uint32_t count) {
    uint32_t covered = 0;
    for (uint32_t i = 0; i < count; i++)
        covered |= cgen_piece_mask(pieces[i]) << pieces[i].from;
    return covered;
}

static void check_collision(const Draft *draft, const Claim *claim, const Claim *other) {
    uint32_t common = 0;
    for (uint32_t word = 0; word < CGEN_MAX_WORDS; word++)
        common |= claim->bits[word] & other->bits[word];
    if (!common || claim->rule->is_shared || other->rule->is_shared)
        return;
    uint32_t both = requirement_both(draft->description, claim->requirement, other->requirement);
    if (requirement_is_possible(draft->description, both))
        line_fail(claim->rule->line, "in %s, this field collides with that of %s:%u", draft->name,
                  other->rule->line->file, other->rule->line->number);
}

static void claim_bits(Draft *draft, const Rule *rule, const CgenPiece *pieces, uint32_t count,
                       uint32_t requirement) {
    if (draft->claim_count == MAX_SLOTS)
        line_fail(rule->line, "more than %d fields", MAX_SLOTS);
    Claim *claim = &draft->claims[draft->claim_count];
    *claim = (Claim){.rule = rule, .requirement = requirement};
    for (uint32_t i = 0; i < count; i++) {
        if (pieces[i].word >= draft->layout.word_count)
            line_fail(rule->line, "the field lies beyond the %u bits of the format",
                      draft->layout.word_count * 32u);
        claim->bits[pieces[i].word] |= cgen_piece_mask(pieces[i]) << pieces[i].position;
    }
    for (uint32_t i = 0; i < draft->claim_count; i++)
        check_collision(draft, claim, &draft->claims[i]);
    draft->claim_count++;
}

static void fix_bits(Draft *draft, const Rule *rule, uint32_t value) {
    if (value & ~covered_bits(rule->pieces.items, rule->pieces.count))
        line_fail(rule->line, "%#x does not fit the field", value);
    for (uint32_t i = 0; i < rule->pieces.count; i++) {
        CgenPiece piece = rule->pieces.items[i];
        draft->layout.mask[piece.word] |= cgen_piece_mask(piece) << piece.position;
        draft->layout.bits[piece.word] |= (value >> piece.from & cgen_piece_mask(piece))
                                          << piece.position;
    }
}

/* Slots. */

static void add_slot(Draft *draft, const Rule *rule, CgenSlot slot,
                     const CgenOperandInfo *operand) {
    bool is_narrow = operand && operand_passes(operand, TERM_NARROW);
    uint32_t wanted = UINT32_MAX;
    if (operand && !(slot.accepts & CGEN_ACCEPTS_NUMBER))
        wanted = CGEN_SLOT_CODE_MASK | CGEN_SLOT_PRESENT |
                 (operand->modifiers | (is_narrow ? CGEN_MODIFIER_HIGH_HALF : 0))
                     << CGEN_SLOT_MODIFIER_SHIFT;
    CgenPiece pieces[MAX_PIECES];
    for (uint32_t i = 0; i < rule->pieces.count && slot.piece_count < MAX_PIECES; i++)
        if (wanted >> rule->pieces.items[i].from & 1)
            pieces[slot.piece_count++] = rule->pieces.items[i];
    slot.covered = covered_bits(pieces, slot.piece_count);
    if (operand && (slot.accepts & CGEN_ACCEPTS_REGISTERS) &&
        slot.preset >= description_count(draft->description, CGEN_SECTION_CODES))
        line_fail(rule->line, "the operand's default is the code %u, which nothing has",
                  slot.preset);
    if (rule->is_implied) {
        slot.flip = slot.preset;
    } else if (!(slot.accepts & CGEN_ACCEPTS_NUMBER)) {
        slot.flip |= common_code_bits(draft->description, slot.accepts) & ~slot.covered;
        slot.modifiers = (uint8_t)(slot.covered >> CGEN_SLOT_MODIFIER_SHIFT);
    }
    if (!is_narrow)
        slot.flags &= (uint16_t)~CGEN_SLOT_PACKS_HALF;
    if ((slot.flags & CGEN_SLOT_PACKS_HALF) || (slot.modifiers & CGEN_MODIFIER_HIGH_HALF))
        slot.modifiers |= CGEN_MODIFIER_LOW_HALF | CGEN_MODIFIER_HIGH_HALF;
    if ((slot.flags & CGEN_SLOT_ATTRIBUTE) &&
        (slot.flags & CGEN_SLOT_REQUIRED || (slot.preset && !(slot.flags & CGEN_SLOT_WRITTEN))))
        RECORDS(draft->description, CgenAttribute, CGEN_SECTION_ATTRIBUTES)
    [slot.index].zero_matters = true;
    claim_bits(draft, rule, pieces, slot.piece_count, slot.requirement);
    slot.first_piece = (uint16_t)description_share(draft->description, CGEN_SECTION_PIECES, pieces,
                                                   sizeof *pieces, slot.piece_count);
    draft->slots[draft->layout.slot_count++] = slot;
}

/* Adds the slots of an operand, or of an attribute if `operand` is NULL. False if it has none. */
static bool add_slots(Draft *draft, uint32_t name, const CgenOperandInfo *operand) {
    Description *description = draft->description;
    uint32_t count = draft->layout.slot_count, remaining = 0;
    const Rule *rule;
    FOR_EACH_RULE(rule, draft, operand ? RULE_OPERAND : RULE_ATTRIBUTE) {
        if (rule->value != name)
            continue;
        CgenSlot slot = rule->slot;
        slot.requirement = (uint16_t)requirement_both(description, remaining, rule->requirement);
        if (operand) {
            slot.index = (uint16_t)(operand - draft->profile->operands.items);
            slot.accepts &= operand->accepts;
        }
        if (!rule->is_dropped && slot.accepts &&
            requirement_is_possible(
                description, requirement_both(description, slot.requirement, draft->requirement)))
            add_slot(draft, rule, slot, operand);
        if (slot.flags & CGEN_SLOT_REPEATED)
            continue;
        if (!rule->requirement)
            break;
        remaining = requirement_both(description, remaining,
                                     requirement_opposite(rule->line, rule->requirement));
    }
    return draft->layout.slot_count > count;
}

static bool add_operands(Draft *draft) {
    for (uint32_t i = 0; i < draft->profile->operands.count; i++) {
        const CgenOperandInfo *operand = &draft->profile->operands.items[i];
        if ((operand->flags & (CGEN_OPERAND_TIED | CGEN_OPERAND_DEFINE)) == CGEN_OPERAND_TIED ||
            add_slots(draft, operand->name, operand))
            continue;
        if (*draft->recipe->variant)
            return false;
        line_fail(draft->line, "%s has no place for the operand %s of %s", draft->recipe->format,
                  description_text(draft->description, operand->name), draft->name);
    }
    return true;
}

/* Whether no later rule of the recipe is about the same attribute. */
static bool is_last_mention(const Recipe *recipe, uint32_t index) {
    for (uint32_t i = index + 1; i < recipe->rules.count; i++)
        if (recipe->rules.items[i]->kind == RULE_ATTRIBUTE &&
            recipe->rules.items[i]->value == recipe->rules.items[index]->value)
            return false;
    return true;
}

/* In the text, a format's attributes come before those that its variants add. */
static void add_attributes(Draft *draft) {
    const Recipe *recipe = draft->recipe;
    for (uint32_t pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < recipe->rules.count; i++)
            if (recipe->rules.items[i]->kind == RULE_ATTRIBUTE &&
                (i < recipe->first_base_rule) == pass && is_last_mention(recipe, i))
                add_slots(draft, recipe->rules.items[i]->value, NULL);
}

/* Settings. */

static const Rule *required_rule(const Draft *draft, RuleKind kind, const char *what) {
    const Rule *rule = first_rule(draft, kind);
    if (!rule)
        line_fail(draft->line, "the format %s does not give its %s", draft->recipe->format, what);
    return rule;
}

static void add_opcode(Draft *draft, CgenForm *form) {
    const Rule *rule = first_rule(draft, RULE_OPCODE);
    const Pieces *pieces = rule ? &rule->pieces : &(Pieces){0};
    uint32_t opcode = form->opcode + (rule ? rule->value : 0);
    if (opcode & ~covered_bits(pieces->items, pieces->count))
        line_fail(draft->line, "the opcode %#x of %s does not fit %s %s", opcode, draft->name,
                  draft->recipe->format, draft->recipe->variant);
    form->opcode = (uint16_t)opcode;
    if (!rule)
        return;
    claim_bits(draft, rule, pieces->items, pieces->count, 0);
    draft->layout.opcode_piece_count = (uint8_t)pieces->count;
    draft->layout.first_opcode_piece = (uint16_t)description_share(
        draft->description, CGEN_SECTION_PIECES, pieces->items, sizeof(CgenPiece), pieces->count);
}

static void add_settings(Draft *draft) {
    CgenLayout *layout = &draft->layout;
    const Rule *rule;
    FOR_EACH_RULE(rule, draft, RULE_FIXED) {
        claim_bits(draft, rule, rule->pieces.items, rule->pieces.count, 0);
        fix_bits(draft, rule, rule->value);
    }
    if ((rule = first_rule(draft, RULE_SUFFIX))) {
        layout->suffix = rule->value;
        layout->flags |= rule->is_dropped ? CGEN_LAYOUT_HIDES_SUFFIX : 0;
    }
    if ((rule = first_rule(draft, RULE_LIMIT))) {
        layout->scalar_limit = (uint8_t)rule->value;
        layout->implied_scalar = rule->implicit.size ? rule->implicit.number + 1 : 0;
    }
    if (first_rule(draft, RULE_HOOKED))
        layout->flags |= CGEN_LAYOUT_HOOKED;
    if ((rule = first_rule(draft, RULE_PAIR)))
        layout->flags |= (uint16_t)rule->value;
    else if (!first_rule(draft, RULE_SPECIAL))
        layout->flags |= CGEN_LAYOUT_PLAIN;
}

bool derive_form(const Line *line, const Recipe *recipe, CgenForm *form) {
    Description *description = line->description;
    Draft draft;
    begin_draft(&draft, description, form->operation, recipe);
    draft.line = line;
    const Rule *rule;
    FOR_EACH_RULE(rule, &draft, RULE_ONLY) {
        if (rule->is_dropped)
            return false;
        form->requirement =
            (uint16_t)requirement_both(description, form->requirement, rule->requirement);
    }
    CgenLayout *layout = &draft.layout;
    draft.requirement = form->requirement;
    layout->word_count = (uint8_t)(required_rule(&draft, RULE_BITS, "size")->value / 32);
    if (!requirement_is_possible(description, form->requirement) || !add_operands(&draft))
        return false;
    add_attributes(&draft);
    add_opcode(&draft, form);
    add_settings(&draft);
    layout->format = description_intern(description, recipe->format);
    layout->variant = description_intern(description, recipe->variant);
    layout->first_slot = (uint16_t)description_share(description, CGEN_SECTION_SLOTS, draft.slots,
                                                     sizeof(CgenSlot), layout->slot_count);
    form->layout =
        (uint16_t)description_share(description, CGEN_SECTION_LAYOUTS, layout, sizeof *layout, 1);
    return true;
}
