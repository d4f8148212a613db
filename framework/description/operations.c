/* Operations apart from any encoding: their operands, traits and spellings. */
#include "description/internal.h"

typedef struct Shapes {
    ARRAY(CgenOperandInfo) types;
    ARRAY(const Profile *) profiles;
} Shapes;

static Shapes *shapes_of(Description *description) {
    return STATE(description, Shapes, operation_statements);
}

uint32_t declare_trait(const Line *line, const char *name) {
    Description *description = line->description;
    int32_t id = description_find(description, CGEN_NAME_TRAIT, name);
    if (id != CGEN_NOT_FOUND)
        return (uint32_t)id;
    uint32_t text = description_intern(description, name);
    uint32_t trait = APPEND_RECORD(description, CGEN_SECTION_TRAITS, text);
    if (trait == CGEN_TRAIT_WORDS * 64)
        line_fail(line, "more than %u traits", trait);
    description_declare(line, CGEN_NAME_TRAIT, name, trait);
    return trait;
}

static void read_attributes(Description *description, Line *line) {
    while (!line_at_end(line)) {
        Names names = expand_braces(line, line_take(line, "a name"));
        for (uint32_t i = 0; i < names.count; i++) {
            CgenAttribute attribute = {.name = description_intern(description, names.items[i])};
            description_declare(line, CGEN_NAME_ATTRIBUTE, names.items[i],
                                APPEND_RECORD(description, CGEN_SECTION_ATTRIBUTES, attribute));
        }
    }
    FOR_EACH_CHILD(child, line)
        read_attributes(description, child);
}

static void begin_operations(Description *description) {
    static const char *const host_traits[CGEN_TRAIT_FIRST_DESCRIBED] = {
        "reads_memory", "writes_memory", "effects", "branch", "call", "return"};
    for (uint32_t i = 0; i < CGEN_TRAIT_FIRST_DESCRIBED; i++)
        declare_trait(&(Line){.description = description}, host_traits[i]);
    APPEND_RECORD(description, CGEN_SECTION_OPERATIONS, (CgenOperation){0});
    PUSH(&description->arena, description->operations, (OperationSource){0});
}

static void read_trait_name(Description *description, Line *line) {
    (void)description;
    Names names = expand_braces(line, line_take(line, "a name"));
    for (uint32_t i = 0; i < names.count; i++)
        declare_trait(line, names.items[i]);
    line->cursor = line->token_count;
}

/* `type NAME SIZE VALUE-TYPE CLASS MODIFIER...` */
static void read_type(Description *description, Line *line) {
    static const char *const value_types[] = {"i32",  "f32",   "i64",   "f64",    "i16", "f16",
                                              "bf16", "v2i16", "v2f16", "v2bf16", NULL};
    static const char *const modifiers[] = {"neg", "abs", "sext", NULL};
    Shapes *shapes = shapes_of(description);
    description_redeclare(description, NAME_TYPE, line_take(line, "a name"), shapes->types.count);
    CgenOperandInfo type = {.size = line_accept(line, "mask")       ? CGEN_SIZE_MASK
                                    : line_accept(line, "variable") ? CGEN_SIZE_VARIABLE
                                                                    : 0};
    if (!type.size && line_accept(line, "spread"))
        type.size = CGEN_SIZE_SPREAD;
    if (type.size < CGEN_SIZE_MASK)
        type.size += (uint8_t)line_take_bounded(line, CGEN_MAX_TUPLE);
    type.type = (uint8_t)line_take_keyword(line, value_types);
    type.accepts = line_take_class(line);
    while (!line_at_end(line))
        type.modifiers |= 1u << line_take_keyword(line, modifiers);
    PUSH(&description->arena, shapes->types, type);
}

static void tie_next_result(const Line *line, Profile *profile) {
    for (uint32_t i = 0; i < profile->operands.count; i++) {
        CgenOperandInfo *operand = &profile->operands.items[i];
        if ((operand->flags & (CGEN_OPERAND_DEFINE | CGEN_OPERAND_TIED)) == CGEN_OPERAND_DEFINE) {
            operand->flags |= CGEN_OPERAND_TIED;
            return;
        }
    }
    line_fail(line, "a tied source has no result to be tied to");
}

/* `NAME:TYPE[:OPTION...]` */
static CgenOperandInfo take_operand(Line *line, Profile *profile) {
    enum { OPTIONAL, EARLY, TIED };
    static const char *const options[] = {"optional", "early", "tied", NULL};
    uint32_t name = description_intern(line->description, line_take(line, "an operand"));
    line_expect(line, ":");
    CgenOperandInfo operand =
        shapes_of(line->description)->types.items[line_take_name(line, NAME_TYPE)];
    operand.name = name;
    while (line_accept(line, ":")) {
        uint32_t option = line_take_keyword(line, options);
        operand.accepts |= option == OPTIONAL ? CGEN_ACCEPTS_NONE : 0;
        operand.flags |= option == EARLY ? CGEN_OPERAND_EARLY : 0;
        if (option == TIED) {
            operand.flags |= CGEN_OPERAND_TIED;
            tie_next_result(line, profile);
        }
    }
    return operand;
}

/* `profile NAME [afresh] [RESULT... =] SOURCE...` */
static void read_profile(Description *description, Line *line) {
    enum { MAX_POSITIONS = 12 };
    Shapes *shapes = shapes_of(description);
    const char *name = line_take(line, "a name");
    if (line_accept(line, "afresh")) {
        find_or_fail(line, NAME_PROFILE, name);
        description_redeclare(description, NAME_PROFILE, name, shapes->profiles.count);
    } else {
        description_declare(line, NAME_PROFILE, name, shapes->profiles.count);
    }
    Profile *profile = NEW(&description->arena, Profile);
    while (!line_at_end(line)) {
        if (line_accept(line, "=")) {
            for (uint32_t i = 0; i < profile->operands.count; i++) {
                profile->operands.items[i].flags |= CGEN_OPERAND_DEFINE;
                profile->operands.items[i].modifiers = 0;
                profile->operands.items[i].accepts &= CGEN_ACCEPTS_REGISTERS | CGEN_ACCEPTS_NONE;
            }
            continue;
        }
        CgenOperandInfo operand = take_operand(line, profile);
        PUSH(&description->arena, profile->operands, operand);
    }
    if (profile->operands.count > MAX_POSITIONS)
        line_fail(line, "more than %d operands", MAX_POSITIONS);
    PUSH(&description->arena, shapes->profiles, profile);
}

/* What the operations of one block have in common. */
typedef struct Heading {
    const char *suffix;
    CgenOperation record;
    OperationSource source;
    bool commutes;
} Heading;

/* `PROFILE [TRAIT | commutes | reads REGISTER | writes REGISTER]... [requires ...]` */
static Heading take_heading(Line *line) {
    Description *description = line->description;
    Heading heading = {.suffix = ""};
    heading.source.profile =
        shapes_of(description)->profiles.items[line_take_name(line, NAME_PROFILE)];
    while (!line_at_end(line) && strcmp(line_peek(line), "requires") != 0) {
        bool is_written = line_accept(line, "writes");
        if (is_written || line_accept(line, "reads")) {
            CgenImplicit implicit = take_named_register(line);
            implicit.is_written = is_written;
            PUSH(&description->arena, heading.source.implicits, implicit);
        } else if (line_accept(line, "commutes")) {
            heading.commutes = true;
        } else {
            add_trait(&heading.record.traits, line_take_name(line, CGEN_NAME_TRAIT));
        }
    }
    heading.record.requirement = (uint16_t)line_take_requirement(line);
    line_expect_end(line);
    return heading;
}

static uint32_t declare_operation(const Line *line, const Heading *heading, const char *stem) {
    Description *description = line->description;
    const char *name = arena_format(&description->arena, "%s%s", stem, heading->suffix);
    uint32_t id = description->operations.count;
    CgenOperation record = heading->record;
    record.name = description_intern(description, name);
    record.swapped = (uint16_t)(heading->commutes ? id : 0);
    APPEND_RECORD(description, CGEN_SECTION_OPERATIONS, record);
    description_declare(line, CGEN_NAME_OPERATION, name, id);
    OperationSource source = heading->source;
    source.line = line;
    source.name = name;
    source.is_sibling = *heading->suffix;
    source.implicits.capacity = source.implicits.count; /* so that growing copies them */
    PUSH(&description->arena, description->operations, source);
    return id;
}

static void read_operations(Description *description, Line *line) {
    Heading heading = take_heading(line);
    ARRAY(Heading) siblings = {0};
    FOR_EACH_CHILD(child, line) {
        if (line_accept(child, "sibling")) {
            const char *suffix = line_take(child, "a suffix");
            PUSH(&description->arena, siblings, take_heading(child));
            LAST(siblings).suffix = suffix;
        }
        while (!line_at_end(child)) {
            Names names = expand_braces(child, line_take(child, "a name"));
            for (uint32_t i = 0; i < names.count; i++) {
                uint32_t id = declare_operation(child, &heading, names.items[i]);
                for (uint32_t s = 0; s < siblings.count; s++) {
                    uint32_t sibling = declare_operation(child, &siblings.items[s], names.items[i]);
                    PUSH(&description->arena, description->operations.items[id].siblings, sibling);
                }
            }
        }
    }
}

static void add_matches(const Line *line, const char *pattern, Ids *ids) {
    Description *description = line->description;
    if (!strchr(pattern, '*')) {
        PUSH(&description->arena, *ids, find_or_fail(line, CGEN_NAME_OPERATION, pattern));
        return;
    }
    size_t prefix = strcspn(pattern, "*?");
    GPatternSpec *compiled = g_pattern_spec_new(pattern);
    for (uint32_t id = 1; id < description->operations.count; id++) {
        const char *name = description->operations.items[id].name;
        if (strncmp(name, pattern, prefix) == 0 && g_pattern_spec_match_string(compiled, name))
            PUSH(&description->arena, *ids, id);
    }
    g_pattern_spec_free(compiled);
}

Ids matching_operations(const Line *line, const char *token) {
    Ids ids = {0};
    Names patterns = expand_braces(line, token);
    for (uint32_t i = 0; i < patterns.count; i++)
        add_matches(line, patterns.items[i], &ids);
    if (!ids.count)
        line_fail(line, "no operation matches '%s'", token);
    return ids;
}

/* Gives a trait to the operations on a line and below it, or after `-` takes it away. */
static void mark_listed(Line *line, uint32_t trait) {
    while (!line_at_end(line)) {
        const char *token = line_take(line, "an operation");
        bool is_removal = *token == '-';
        Ids ids = matching_operations(line, token + is_removal);
        for (uint32_t i = 0; i < ids.count; i++) {
            CgenTraitSet *traits = &operation_record(line->description, ids.items[i])->traits;
            add_trait(traits, trait);
            traits->words[trait / 64] ^= (uint64_t)is_removal << trait % 64;
        }
    }
    FOR_EACH_CHILD(child, line)
        mark_listed(child, trait);
}

static void read_trait_members(Description *description, Line *line) {
    (void)description;
    const char *name = line_take(line, "a name");
    if (line_accept(line, ":"))
        mark_listed(line, find_or_fail(line, CGEN_NAME_TRAIT, name));
}

typedef void Pairing(const Line *line, uint32_t operation, const char *other);

/* Reads lines of `OPERATIONS = NAMES`, whose braces run in step. */
static void read_pairs(Line *line, Pairing *pair) {
    FOR_EACH_CHILD(child, line) {
        Names left = expand_braces(child, line_take(child, "an operation"));
        line_expect(child, "=");
        Names right = expand_braces(child, line_take(child, "a name"));
        line_expect_end(child);
        if (left.count != right.count)
            line_fail(child, "%u names are paired with %u", left.count, right.count);
        for (uint32_t i = 0; i < left.count; i++)
            pair(child, find_or_fail(child, CGEN_NAME_OPERATION, left.items[i]), right.items[i]);
    }
}

static void pair_swapped(const Line *line, uint32_t operation, const char *other) {
    uint32_t twin = find_or_fail(line, CGEN_NAME_OPERATION, other);
    operation_record(line->description, operation)->swapped = (uint16_t)twin;
    operation_record(line->description, twin)->swapped = (uint16_t)operation;
}

static void pair_spelling(const Line *line, uint32_t operation, const char *other) {
    line->description->operations.items[operation].spelling = other;
}

static void pair_alias(const Line *line, uint32_t operation, const char *other) {
    Description *description = line->description;
    PUSH(&description->arena, description->operations.items[operation].aliases, other);
}

static void read_swaps(Description *description, Line *line) {
    (void)description;
    read_pairs(line, pair_swapped);
}

/* After `spell afresh` every operation is spelt as it is named, and its old spelling is an alias.
 */
static void read_spellings(Description *description, Line *line) {
    bool is_alias = strcmp(line->tokens[0], "alias") == 0;
    if (line_accept(line, "afresh"))
        for (uint32_t id = 1; id < description->operations.count; id++) {
            OperationSource *source = &description->operations.items[id];
            if (is_alias) {
                source->aliases.count = 0;
            } else if (source->spelling) {
                pair_alias(line, id, source->spelling);
                source->spelling = NULL;
            }
        }
    read_pairs(line, is_alias ? pair_alias : pair_spelling);
}

const StatementKind operation_statements[] = {
    {"attributes", read_attributes, begin_operations},
    {"trait", read_trait_name, NULL},
    {"type", read_type, NULL},
    {"profile", read_profile, NULL},
    {"operations", read_operations, NULL},
    {"trait", read_trait_members, NULL},
    {"swap", read_swaps, NULL},
    {"spell alias", read_spellings, NULL},
    {0},
};
