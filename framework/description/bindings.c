/* Binds operations to formats and opcodes, derives every form from that, and builds the indexes by
 * which the decoder and the parser find forms. */
#include "description/formats.h"

typedef struct Binding {
    const Line *line;
    uint32_t operation, format, opcode, requirement;
    const char *mnemonic; /* or NULL for the operation's spelling */
    bool is_dropped;
} Binding;

/* What the decoder finds a form by, in the first word. */
typedef struct Key {
    uint32_t mask, bits, form;
} Key;

/* A form while the table is put together. */
typedef struct Candidate {
    CgenForm form;
    const Binding *binding;
    uint32_t rank;                                       /* among the forms of its operation */
    uint32_t bits[CGEN_MAX_WORDS], mask[CGEN_MAX_WORDS]; /* all that is constant in it */
    bool is_paired, is_second;
    Key key;
} Candidate;

typedef struct Bindings {
    ARRAY(Binding) all;
    ARRAY(Candidate) forms; /* by the form's number */
} Bindings;

static Bindings *bindings_of(Description *description) {
    return STATE(description, Bindings, binding_statements);
}

static const CgenLayout *layout_of(Description *description, const CgenForm *form) {
    return &RECORDS(description, CgenLayout, CGEN_SECTION_LAYOUTS)[form->layout];
}

/* Reading. */

static void add_binding(Description *description, Binding binding) {
    Bindings *bindings = bindings_of(description);
    if (description->operations.items[binding.operation].is_sibling)
        line_fail(binding.line, "a sibling is bound through the operation that it belongs to");
    for (uint32_t i = 0; i < bindings->all.count; i++) {
        Binding *old = &bindings->all.items[i];
        if (old->operation == binding.operation && old->format == binding.format &&
            old->requirement == binding.requirement)
            old->is_dropped = true;
    }
    PUSH(&description->arena, bindings->all, binding);
}

/* `OPCODE OPERATIONS [= MNEMONICS]...`, with rising opcodes. */
static void read_opcodes(Line *line, Binding binding) {
    binding.line = line;
    binding.opcode = line_take_bounded(line, UINT16_MAX);
    do {
        Names names = expand_braces(line, line_take(line, "an operation")), mnemonics = {0};
        if (line_accept(line, "="))
            mnemonics = expand_braces(line, line_take(line, "a mnemonic"));
        if (mnemonics.count && mnemonics.count != names.count)
            line_fail(line, "%u operations have %u mnemonics", names.count, mnemonics.count);
        for (uint32_t i = 0; i < names.count; i++, binding.opcode++) {
            binding.operation = find_or_fail(line, CGEN_NAME_OPERATION, names.items[i]);
            binding.mnemonic = mnemonics.count ? mnemonics.items[i] : NULL;
            add_binding(line->description, binding);
        }
    } while (!line_at_end(line));
}

static void unbind_listed(Line *line, uint32_t format) {
    Bindings *bindings = bindings_of(line->description);
    while (!line_at_end(line)) {
        Ids ids = matching_operations(line, line_take(line, "an operation"));
        for (uint32_t b = 0; b < bindings->all.count; b++)
            for (uint32_t i = 0; bindings->all.items[b].format == format && i < ids.count; i++)
                bindings->all.items[b].is_dropped |=
                    bindings->all.items[b].operation == ids.items[i];
    }
    FOR_EACH_CHILD(child, line)
        unbind_listed(child, format);
}

static void read_binding(Description *description, Line *line) {
    Bindings *bindings = bindings_of(description);
    Binding binding = {.format = line_take_name(line, NAME_FORMAT)};
    if (strcmp(line->tokens[0], "unbind") == 0) {
        line_expect(line, ":");
        unbind_listed(line, binding.format);
        return;
    }
    if (line_accept(line, "afresh"))
        for (uint32_t i = 0; i < bindings->all.count; i++)
            bindings->all.items[i].is_dropped |= bindings->all.items[i].format == binding.format;
    binding.requirement = line_take_requirement(line);
    FOR_EACH_CHILD(child, line)
        read_opcodes(child, binding);
}

/* Forms. */

static void fix_pieces(Description *description, Candidate *candidate, uint32_t first,
                       uint32_t count, uint32_t value) {
    const CgenPiece *pieces = RECORDS(description, CgenPiece, CGEN_SECTION_PIECES) + first;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t mask = cgen_piece_mask(pieces[i]);
        candidate->mask[pieces[i].word] |= mask << pieces[i].position;
        candidate->bits[pieces[i].word] |= (value >> pieces[i].from & mask) << pieces[i].position;
    }
}

static void add_candidate(Description *description, const Binding *binding, CgenForm form) {
    Bindings *bindings = bindings_of(description);
    const CgenLayout *layout = layout_of(description, &form);
    Candidate candidate = {.form = form, .binding = binding};
    candidate.is_second = layout->flags & CGEN_LAYOUT_SECOND_OF_PAIR;
    candidate.is_paired = candidate.is_second || (layout->flags & CGEN_LAYOUT_FIRST_OF_PAIR);
    candidate.rank = (uint32_t) !(layout->flags & CGEN_LAYOUT_PLAIN) << 28 |
                     (uint32_t)layout->word_count << 24 | bindings->forms.count;
    memcpy(candidate.bits, layout->bits, sizeof candidate.bits);
    memcpy(candidate.mask, layout->mask, sizeof candidate.mask);
    fix_pieces(description, &candidate, layout->first_opcode_piece, layout->opcode_piece_count,
               form.opcode);
    candidate.key = (Key){.mask = candidate.mask[0], .bits = candidate.bits[0]};
    const CgenSlot *slots = RECORDS(description, CgenSlot, CGEN_SECTION_SLOTS) + layout->first_slot;
    for (uint32_t i = 0; i < layout->slot_count; i++)
        if (slots[i].flags & CGEN_SLOT_CONSTANT)
            fix_pieces(description, &candidate, slots[i].first_piece, slots[i].piece_count,
                       slots[i].preset);
    PUSH(&description->arena, bindings->forms, candidate);
}

static void derive_forms(Description *description, const Binding *binding, uint32_t operation,
                         Recipes recipes) {
    const OperationSource *source = &description->operations.items[binding->operation];
    const char *mnemonic = binding->mnemonic  ? binding->mnemonic
                           : source->spelling ? source->spelling
                                              : source->name;
    uint32_t requirement = requirement_both(description, binding->requirement,
                                            operation_record(description, operation)->requirement);
    if (!requirement_is_possible(description, requirement))
        return;
    inherit_from_format(description, operation, &recipes.items[0]);
    for (uint32_t i = 0; i < recipes.count; i++) {
        CgenForm form = {.mnemonic = description_intern(description, mnemonic),
                         .operation = (uint16_t)operation,
                         .requirement = (uint16_t)requirement,
                         .opcode = (uint16_t)binding->opcode};
        if (derive_form(binding->line, &recipes.items[i], &form))
            add_candidate(description, binding, form);
        else if (i == 0)
            return;
    }
}

static void derive_all_forms(Description *description) {
    Bindings *bindings = bindings_of(description);
    uint32_t format = UINT32_MAX;
    Recipes recipes = {0};
    PUSH(&description->arena, bindings->forms, (Candidate){0});
    for (uint32_t b = 0; b < bindings->all.count; b++) {
        const Binding *binding = &bindings->all.items[b];
        if (binding->is_dropped)
            continue;
        if (binding->format != format)
            recipes = format_recipes(description, format = binding->format);
        Ids siblings = description->operations.items[binding->operation].siblings;
        for (uint32_t i = 0; recipes.count && i <= siblings.count; i++)
            derive_forms(description, binding, i ? siblings.items[i - 1] : binding->operation,
                         recipes);
    }
}

static int compare_by_operation(const void *first, const void *second) {
    const Candidate *a = first, *b = second;
    if (a->form.operation != b->form.operation)
        return a->form.operation - b->form.operation;
    return (int)a->rank - (int)b->rank;
}

/* Narrows an operation's operands to what its plain forms take. */
static void narrow_operands(Description *description, CgenOperation *record,
                            const Profile *profile) {
    uint32_t count = profile->operands.count;
    CgenOperandInfo *operands = NEW_ARRAY(&description->arena, CgenOperandInfo, count + 1);
    for (uint32_t f = record->first_form; f < record->first_form + record->form_count; f++) {
        const CgenLayout *layout =
            layout_of(description, &bindings_of(description)->forms.items[f].form);
        const CgenSlot *slots =
            RECORDS(description, CgenSlot, CGEN_SECTION_SLOTS) + layout->first_slot;
        for (uint32_t i = 0; (layout->flags & CGEN_LAYOUT_PLAIN) && i < layout->slot_count; i++)
            if (!(slots[i].flags & CGEN_SLOT_ATTRIBUTE)) {
                operands[slots[i].index].accepts |= slots[i].accepts;
                operands[slots[i].index].modifiers |= slots[i].modifiers;
            }
    }
    for (uint32_t i = 0, tied = 0; i < count; i++) {
        CgenOperandInfo operand = profile->operands.items[i];
        bool is_result = operand.flags & CGEN_OPERAND_DEFINE;
        record->result_count += is_result;
        operand.modifiers &= operands[i].modifiers;
        operand.accepts =
            operands[!is_result && (operand.flags & CGEN_OPERAND_TIED) ? tied++ : i].accepts;
        operands[i] = operand;
    }
    record->operand_count = (uint8_t)count;
    record->first_operand = (uint16_t)description_share(description, CGEN_SECTION_OPERANDS,
                                                        operands, sizeof *operands, count);
}

static void write_forms(Description *description) {
    Bindings *bindings = bindings_of(description);
    qsort(bindings->forms.items, bindings->forms.count, sizeof(Candidate), compare_by_operation);
    for (uint32_t f = 0; f < bindings->forms.count; f++) {
        CgenForm form = bindings->forms.items[f].form;
        APPEND_RECORD(description, CGEN_SECTION_FORMS, form);
        CgenOperation *record = operation_record(description, form.operation);
        if (f && !record->form_count++)
            record->first_form = (uint16_t)f;
        if (f && !record->first_pair_form &&
            RECORDS(description, CgenLayout, CGEN_SECTION_LAYOUTS)[form.layout].flags &
                (CGEN_LAYOUT_FIRST_OF_PAIR | CGEN_LAYOUT_SECOND_OF_PAIR))
            record->first_pair_form = (uint16_t)f;
    }
    for (uint32_t id = 1; id < description->operations.count; id++) {
        const OperationSource *source = &description->operations.items[id];
        CgenOperation *record = operation_record(description, id);
        narrow_operands(description, record, source->profile);
        record->implicit_count = (uint8_t)source->implicits.count;
        record->first_implicit = (uint16_t)description_share(
            description, CGEN_SECTION_IMPLICITS, source->implicits.items, sizeof(CgenImplicit),
            source->implicits.count);
    }
}

/* The decoder's index. */

static int compare_keys(const void *first, const void *second) {
    const Key *a = first, *b = second;
    int detail = __builtin_popcount(b->mask) - __builtin_popcount(a->mask);
    if (detail)
        return detail;
    if (a->mask != b->mask)
        return a->mask < b->mask ? -1 : 1;
    return a->bits != b->bits ? (a->bits < b->bits ? -1 : 1) : (int)a->form - (int)b->form;
}

/* An instruction may double as the prefix of one that has a tag of its own after it. */
static bool is_prefix_of(Description *description, const Candidate *prefix,
                         const Candidate *whole) {
    uint32_t words = layout_of(description, &prefix->form)->word_count;
    return words < CGEN_MAX_WORDS && whole->bits[words] && !(prefix->key.mask & ~whole->key.mask);
}

static void check_overlap(Description *description, const Candidate *a, const Candidate *b) {
    if (a->form.operation == b->form.operation || a->is_second != b->is_second)
        return;
    for (uint32_t word = 0; word < CGEN_MAX_WORDS; word++)
        if ((a->bits[word] ^ b->bits[word]) & a->mask[word] & b->mask[word])
            return;
    if (is_prefix_of(description, a, b) || is_prefix_of(description, b, a))
        return;
    if (!requirement_is_met(
            description, requirement_both(description, a->form.requirement, b->form.requirement)))
        return;
    const Candidate *newer = a->binding > b->binding ? a : b, *older = newer == a ? b : a;
    line_fail(newer->binding->line, "the encoding of %s overlaps that of %s, bound at %s:%u",
              description->operations.items[newer->form.operation].name,
              description->operations.items[older->form.operation].name, older->binding->line->file,
              older->binding->line->number);
}

static void build_decode_index(Description *description) {
    const Candidate *forms = bindings_of(description)->forms.items;
    uint32_t count = bindings_of(description)->forms.count - 1;
    Key *keys = NEW_ARRAY(&description->arena, Key, count + 1);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (Key){forms[i + 1].key.mask, forms[i + 1].key.bits, i + 1};
    qsort(keys, count, sizeof *keys, compare_keys);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (!((keys[i].bits ^ keys[j].bits) & keys[i].mask & keys[j].mask))
                check_overlap(description, &forms[keys[i].form], &forms[keys[j].form]);
    for (uint32_t first = 0, i = 0; first < count; first = i) {
        CgenDecodeGroup group = {keys[first].mask, keys[first].mask, 0, (uint16_t)first, 0};
        for (; i < count && keys[i].mask == group.mask; i++, group.entry_count++) {
            group.common_mask &= ~(keys[i].bits ^ keys[first].bits);
            CgenDecodeEntry entry = {keys[i].bits, keys[i].form};
            APPEND_RECORD(description, CGEN_SECTION_DECODE_ENTRIES, entry);
        }
        group.common_bits = keys[first].bits & group.common_mask;
        APPEND_RECORD(description, CGEN_SECTION_DECODE_GROUPS, group);
    }
}

/* The parser's index. */

typedef struct Mention {
    uint32_t text;
    uint16_t is_alias, form;
} Mention;

static int compare_mentions(const void *first, const void *second) {
    const Mention *a = first, *b = second;
    if (a->text != b->text)
        return (int)a->text - (int)b->text;
    return a->is_alias != b->is_alias ? a->is_alias - b->is_alias : a->form - b->form;
}

static void build_mnemonic_index(Description *description) {
    Bindings *bindings = bindings_of(description);
    ARRAY(Mention) mentions = {0};
    for (uint32_t f = 1; f < bindings->forms.count; f++) {
        const Candidate *candidate = &bindings->forms.items[f];
        PUSH(&description->arena, mentions,
             (Mention){candidate->form.mnemonic, false, (uint16_t)f});
        const OperationSource *source =
            &description->operations.items[candidate->binding->operation];
        Names aliases = candidate->is_paired ? (Names){0} : source->aliases;
        for (uint32_t i = 0; i < aliases.count; i++)
            PUSH(&description->arena, mentions,
                 (Mention){description_intern(description, aliases.items[i]), true, (uint16_t)f});
        if (candidate->binding->mnemonic && source->spelling && !candidate->is_paired)
            PUSH(&description->arena, mentions,
                 (Mention){description_intern(description, source->spelling), true, (uint16_t)f});
    }
    if (mentions.count)
        qsort(mentions.items, mentions.count, sizeof(Mention), compare_mentions);
    for (uint32_t i = 0; i < mentions.count;) {
        uint32_t text = mentions.items[i].text;
        description_redeclare(description, CGEN_NAME_MNEMONIC, description_text(description, text),
                              description_count(description, CGEN_SECTION_MNEMONIC_FORMS));
        for (; i < mentions.count && mentions.items[i].text == text; i++)
            APPEND_RECORD(description, CGEN_SECTION_MNEMONIC_FORMS, mentions.items[i].form);
        APPEND_RECORD(description, CGEN_SECTION_MNEMONIC_FORMS, (uint16_t){0});
    }
}

static void finish_bindings(Description *description) {
    if (!description_count(description, CGEN_SECTION_PROCESSORS))
        return;
    derive_all_forms(description);
    write_forms(description);
    build_decode_index(description);
    build_mnemonic_index(description);
}

const StatementKind binding_statements[] = {
    {"bind unbind", read_binding, finish_bindings},
    {0},
};
