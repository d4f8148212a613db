/* Features and what is decided by them: requirements, processors, parameters and intrinsics.
 *
 * A requirement is a set of features that must be on and a set that must be off. The only way to
 * combine two is to join their sets, so nothing that is derived can lose what its parent needs. */
#include "description/internal.h"

typedef struct ProcessorSource {
    CgenFeatureSet features;
    uint32_t index; /* in the image, or CGEN_ANY_PROCESSOR for one that is not this description's */
} ProcessorSource;

typedef ARRAY(CgenSetting) Settings;

typedef struct Features {
    ARRAY(ProcessorSource) processors;
    ARRAY(Settings) parameters;
} Features;

static Features *features_of(Description *description) {
    return STATE(description, Features, feature_statements);
}

static CgenFeature *feature_record(Description *description, uint32_t id) {
    return &RECORDS(description, CgenFeature, CGEN_SECTION_FEATURES)[id];
}

static bool set_has(const CgenFeatureSet *set, uint32_t id) {
    return set->words[id / 64] >> id % 64 & 1;
}

static void set_add(CgenFeatureSet *set, uint32_t id) {
    set->words[id / 64] |= UINT64_C(1) << id % 64;
}

static void set_join(CgenFeatureSet *set, const CgenFeatureSet *more) {
    for (uint32_t i = 0; i < CGEN_FEATURE_WORDS; i++)
        set->words[i] |= more->words[i];
}

static Names take_names(Line *line) {
    return expand_braces(line, line_take(line, "a name"));
}

/* Requirements. */

static uint32_t share_requirement(Description *description, CgenRequirement requirement) {
    uint32_t id = description_share(description, CGEN_SECTION_REQUIREMENTS, &requirement,
                                    sizeof requirement, 1);
    if (id >= CGEN_MAX_REQUIREMENTS)
        description_fail(description, "more than %d different requirements", CGEN_MAX_REQUIREMENTS);
    return id;
}

static CgenRequirement requirement_record(Description *description, uint32_t id) {
    return RECORDS(description, CgenRequirement, CGEN_SECTION_REQUIREMENTS)[id];
}

uint32_t line_take_requirement(Line *line) {
    if (!line_accept(line, "requires"))
        return 0;
    CgenRequirement requirement = {0};
    do {
        const char *token = line_take(line, "a feature");
        bool is_absent = *token == '!';
        set_add(is_absent ? &requirement.absent : &requirement.present,
                find_or_fail(line, CGEN_NAME_FEATURE, token + is_absent));
    } while (g_ascii_isalnum(*line_peek(line)) || *line_peek(line) == '!');
    return share_requirement(line->description, requirement);
}

uint32_t requirement_both(Description *description, uint32_t first, uint32_t second) {
    if (!first || !second || first == second)
        return first | second;
    CgenRequirement both = requirement_record(description, first);
    CgenRequirement other = requirement_record(description, second);
    set_join(&both.present, &other.present);
    set_join(&both.absent, &other.absent);
    return share_requirement(description, both);
}

uint32_t requirement_never(Description *description) {
    return share_requirement(description, (CgenRequirement){.present = {{1}}, .absent = {{1}}});
}

uint32_t requirement_opposite(const Line *line, uint32_t requirement) {
    CgenRequirement record = requirement_record(line->description, requirement);
    int count = 0;
    for (uint32_t i = 0; i < CGEN_FEATURE_WORDS; i++)
        count += __builtin_popcountll(record.present.words[i] | record.absent.words[i]);
    if (count != 1)
        line_fail(line, "a line that has alternatives below it can require only one feature");
    return share_requirement(line->description, (CgenRequirement){record.absent, record.present});
}

/* Whether some processor agrees with a requirement on the features of `considered`. */
static bool some_processor_agrees(Description *description, uint32_t requirement,
                                  const CgenFeatureSet *considered) {
    CgenRequirement record = requirement_record(description, requirement);
    const CgenProcessor *processors = RECORDS(description, CgenProcessor, CGEN_SECTION_PROCESSORS);
    for (uint32_t p = 0; p < description_count(description, CGEN_SECTION_PROCESSORS); p++) {
        uint64_t unmet = 0;
        for (uint32_t i = 0; i < CGEN_FEATURE_WORDS; i++) {
            uint64_t has = processors[p].features.words[i];
            unmet |= ((record.present.words[i] & ~has) | (record.absent.words[i] & has)) &
                     (considered ? considered->words[i] : UINT64_MAX);
            unmet |= record.present.words[i] & record.absent.words[i];
        }
        if (!unmet)
            return true;
    }
    return false;
}

bool requirement_is_possible(Description *description, uint32_t requirement) {
    return some_processor_agrees(description, requirement, &description->fixed_features);
}

bool requirement_is_met(Description *description, uint32_t requirement) {
    return some_processor_agrees(description, requirement, NULL);
}

uint32_t operation_requirement(Description *description, uint32_t operation) {
    const CgenOperation *record = operation_record(description, operation);
    const CgenForm *forms = RECORDS(description, CgenForm, CGEN_SECTION_FORMS) + record->first_form;
    if (!record->form_count)
        return record->requirement;
    CgenRequirement common = requirement_record(description, forms[0].requirement);
    for (uint32_t f = 1; f < record->form_count; f++) {
        CgenRequirement other = requirement_record(description, forms[f].requirement);
        for (uint32_t i = 0; i < CGEN_FEATURE_WORDS; i++) {
            common.present.words[i] &= other.present.words[i];
            common.absent.words[i] &= other.absent.words[i];
        }
    }
    return share_requirement(description, common);
}

/* Features. */

static void read_name(Description *description, Line *line) {
    description->header.name = description_intern(description, line_take(line, "a name"));
}

static void begin_requirements(Description *description) {
    share_requirement(description, (CgenRequirement){0});
}

static void declare_features(Line *line, bool is_fixed) {
    Description *description = line->description;
    Names names = take_names(line);
    for (uint32_t i = 0; i < names.count; i++) {
        uint32_t id = description_count(description, CGEN_SECTION_FEATURES);
        if (id == CGEN_FEATURE_WORDS * 64)
            line_fail(line, "more than %u features", id);
        CgenFeature feature = {.name = description_intern(description, names.items[i]),
                               .is_fixed = is_fixed};
        set_add(&feature.implied, id);
        if (is_fixed)
            set_add(&description->fixed_features, id);
        APPEND_RECORD(description, CGEN_SECTION_FEATURES, feature);
        description_declare(line, CGEN_NAME_FEATURE, names.items[i], id);
    }
}

/* `feature NAME`, whose implications wait until all are declared, or a block of `features`. */
static void read_feature_names(Description *description, Line *line) {
    (void)description;
    if (strcmp(line->tokens[0], "feature") == 0) {
        declare_features(line, false);
        line->cursor = line->token_count;
        return;
    }
    bool is_fixed = line_accept(line, "fixed");
    FOR_EACH_CHILD(child, line)
        while (!line_at_end(child))
            declare_features(child, is_fixed);
}

static void take_feature_list(Line *line, CgenFeatureSet *set) {
    while (!line_at_end(line)) {
        Names names = take_names(line);
        for (uint32_t i = 0; i < names.count; i++)
            set_add(set, find_or_fail(line, CGEN_NAME_FEATURE, names.items[i]));
    }
    FOR_EACH_CHILD(child, line)
        take_feature_list(child, set);
}

static void read_implication(Description *description, Line *line) {
    Names names = take_names(line);
    bool is_declaration = strcmp(line->tokens[0], "feature") == 0;
    if (is_declaration && line_at_end(line))
        return;
    line_expect(line, is_declaration ? "implies" : ":");
    CgenFeatureSet implied = {0};
    take_feature_list(line, &implied);
    for (uint32_t i = 0; i < names.count; i++) {
        uint32_t id = find_or_fail(line, CGEN_NAME_FEATURE, names.items[i]);
        set_join(&feature_record(description, id)->implied, &implied);
    }
}

static void close_implications(Description *description) {
    uint32_t count = description_count(description, CGEN_SECTION_FEATURES);
    for (uint32_t via = 0; via < count; via++)
        for (uint32_t id = 0; id < count; id++)
            if (set_has(&feature_record(description, id)->implied, via))
                set_join(&feature_record(description, id)->implied,
                         &feature_record(description, via)->implied);
}

static void read_exclusion(Description *description, Line *line) {
    CgenFeatureSet rivals = {0};
    take_feature_list(line, &rivals);
    for (uint32_t id = 0; id < description_count(description, CGEN_SECTION_FEATURES); id++)
        if (set_has(&rivals, id))
            set_join(&feature_record(description, id)->excluded, &rivals);
}

/* `fix FEATURE...`: inherited choices that this description's processors do not offer. */
static void read_fixing(Description *description, Line *line) {
    take_feature_list(line, &description->fixed_features);
    for (uint32_t id = 0; id < description_count(description, CGEN_SECTION_FEATURES); id++)
        feature_record(description, id)->is_fixed = set_has(&description->fixed_features, id);
}

/* Processors. */

static void change_features(Line *line, const char *name, CgenFeatureSet *set) {
    Description *description = line->description;
    int32_t model = description_find(description, NAME_PROCESSOR, name);
    if (model != CGEN_NOT_FOUND) {
        set_join(set, &features_of(description)->processors.items[model].features);
        return;
    }
    uint32_t id = find_or_fail(line, CGEN_NAME_FEATURE, name + (*name == '-'));
    if (*name == '-')
        set->words[id / 64] &= ~(UINT64_C(1) << id % 64);
    else
        set_join(set, &feature_record(description, id)->implied);
}

static void take_feature_changes(Line *line, CgenFeatureSet *set) {
    while (!line_at_end(line)) {
        Names names = take_names(line);
        for (uint32_t i = 0; i < names.count; i++)
            change_features(line, names.items[i], set);
    }
    FOR_EACH_CHILD(child, line)
        take_feature_changes(child, set);
}

/* `processor NAME OTHER-NAME...: CHANGE...`. An ancestor's are only to build on. */
static void read_processor(Description *description, Line *line) {
    uint32_t first_name = line->cursor;
    do
        line_take(line, "':'");
    while (!line_accept(line, ":"));
    uint32_t name_end = line->cursor - 1;
    ProcessorSource source = {.index = CGEN_ANY_PROCESSOR};
    take_feature_changes(line, &source.features);
    if (description->statement_is_own)
        source.index = description_count(description, CGEN_SECTION_PROCESSORS);
    Features *features = features_of(description);
    for (uint32_t i = first_name; i < name_end; i++) {
        description_declare(line, NAME_PROCESSOR, line->tokens[i], features->processors.count);
        CgenProcessor processor = {description_intern(description, line->tokens[i]), source.index,
                                   source.features};
        if (source.index != CGEN_ANY_PROCESSOR)
            APPEND_RECORD(description, CGEN_SECTION_PROCESSORS, processor);
    }
    PUSH(&description->arena, features->processors, source);
}

/* Parameters. */

static uint32_t declare_parameter(Line *line) {
    Description *description = line->description;
    const char *name = line_take(line, "a name");
    int32_t id = description_find(description, CGEN_NAME_PARAMETER, name);
    if (id != CGEN_NOT_FOUND)
        return (uint32_t)id;
    CgenTunable parameter = {.name = description_intern(description, name)};
    uint32_t index = APPEND_RECORD(description, CGEN_SECTION_PARAMETERS, parameter);
    description_declare(line, CGEN_NAME_PARAMETER, name, index);
    Features *features = features_of(description);
    PUSH(&description->arena, features->parameters, (Settings){0});
    return index;
}

static void read_setting(Line *line, Settings *settings) {
    Description *description = line->description;
    CgenSetting setting = {.value = line_take_number(line), .processor = CGEN_ANY_PROCESSOR};
    Ids processors = {0};
    bool is_limited = line_accept(line, "for");
    while (is_limited && !line_at_end(line) && strcmp(line_peek(line), "requires") != 0) {
        /* A shared file may name the processors of descriptions that this one knows nothing of. */
        int32_t id = description_find(description, NAME_PROCESSOR, line_take(line, "a processor"));
        uint32_t index =
            id < 0 ? CGEN_ANY_PROCESSOR : features_of(description)->processors.items[id].index;
        if (index != CGEN_ANY_PROCESSOR)
            PUSH(&description->arena, processors, index);
    }
    setting.requirement = line_take_requirement(line);
    line_expect_end(line);
    if (!is_limited)
        PUSH(&description->arena, *settings, setting);
    for (uint32_t i = 0; i < processors.count; i++) {
        setting.processor = processors.items[i];
        PUSH(&description->arena, *settings, setting);
    }
}

static void read_parameter(Description *description, Line *line) {
    uint32_t id = declare_parameter(line);
    Settings *settings = &features_of(description)->parameters.items[id];
    if (!line->children || !line_at_end(line))
        read_setting(line, settings);
    FOR_EACH_CHILD(child, line)
        read_setting(child, settings);
}

static void finish_parameters(Description *description) {
    for (uint32_t id = 0; id < features_of(description)->parameters.count; id++) {
        Settings settings = features_of(description)->parameters.items[id];
        CgenTunable *record = &RECORDS(description, CgenTunable, CGEN_SECTION_PARAMETERS)[id];
        record->setting_count = (uint16_t)settings.count;
        record->first_setting =
            (uint16_t)description_append(description, CGEN_SECTION_SETTINGS, settings.items,
                                         sizeof(CgenSetting), settings.count);
    }
}

/* Intrinsics. */

static void withdraw_intrinsics(const Line *line, Names names) {
    uint32_t never = requirement_never(line->description);
    for (uint32_t i = 0; i < names.count; i++) {
        uint32_t id = find_or_fail(line, CGEN_NAME_INTRINSIC, names.items[i]);
        RECORDS(line->description, CgenIntrinsic, CGEN_SECTION_INTRINSICS)[id].requirement = never;
    }
}

static void read_intrinsic(Description *description, Line *line) {
    static const char *const properties[] = {"reads",       "writes",      "effects",
                                             "convergent",  "divergent",   "uniform",
                                             "commutative", "elementwise", NULL};
    Names names = take_names(line);
    if (line_accept(line, "absent")) {
        withdraw_intrinsics(line, names);
        return;
    }
    CgenIntrinsic intrinsic = {0};
    while (!line_at_end(line) && strcmp(line_peek(line), "requires") != 0) {
        int64_t position;
        if (!line_accept(line, "scalar"))
            intrinsic.properties |= 1u << line_take_keyword(line, properties);
        else
            while (token_is_number(line_peek(line), &position))
                intrinsic.scalar_operands |= 1u << line_take_bounded(line, 31);
    }
    intrinsic.requirement = line_take_requirement(line);
    for (uint32_t i = 0; i < names.count; i++) {
        intrinsic.name = description_intern(description, names.items[i]);
        description_declare(line, CGEN_NAME_INTRINSIC, names.items[i],
                            APPEND_RECORD(description, CGEN_SECTION_INTRINSICS, intrinsic));
    }
}

const StatementKind feature_statements[] = {
    {"description", read_name, begin_requirements},
    {"feature features", read_feature_names, NULL},
    {"feature imply", read_implication, close_implications},
    {"exclusive", read_exclusion, NULL},
    {"fix", read_fixing, NULL},
    {"processor", read_processor, NULL},
    {"parameter", read_parameter, finish_parameters},
    {"intrinsic", read_intrinsic, NULL},
    {0},
};
