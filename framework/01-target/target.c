/* Choosing a processor and its features. Every requirement is decided once here, so that all later
 * tests of availability are one load. */
#include "01-target/target.h"

uint32_t image_processor_count(const CgenImage *image) {
    return image->sections[CGEN_SECTION_PROCESSORS].count;
}

const char *image_processor_name(const CgenImage *image, uint32_t index) {
    return cgen_image_text(image,
                           CGEN_RECORDS(image, CgenProcessor, CGEN_SECTION_PROCESSORS)[index].name);
}

int32_t image_find_processor(const CgenImage *image, const char *name) {
    for (uint32_t i = 0; i < image_processor_count(image); i++)
        if (strcmp(image_processor_name(image, i), name) == 0)
            return (int32_t)i;
    return CGEN_NOT_FOUND;
}

static bool requirement_holds(const CgenRequirement *requirement, const CgenFeatureSet *features) {
    uint64_t unmet = 0;
    for (uint32_t i = 0; i < CGEN_FEATURE_WORDS; i++)
        unmet |= (requirement->present.words[i] & ~features->words[i]) |
                 (requirement->absent.words[i] & features->words[i]);
    return !unmet;
}

static void derive_alignments(Target *target) {
    const CgenAlignment *rules = TARGET_RECORDS(target, CgenAlignment, CGEN_SECTION_ALIGNMENTS);
    memset(target->alignments, 1, sizeof target->alignments);
    for (uint32_t i = 0; i < target_count(target, CGEN_SECTION_ALIGNMENTS); i++)
        if (target->holds[rules[i].requirement])
            memset(&target->alignments[rules[i].group][rules[i].size], rules[i].alignment,
                   CGEN_MAX_TUPLE + 1 - rules[i].size);
}

static uint32_t bank_with_role(const Target *target, CgenBankFlag role) {
    for (uint32_t bank = 0; bank < target->bank_count; bank++)
        if (target->banks[bank].roles & role)
            return bank;
    return 0;
}

static uint32_t parameter_or(const Target *target, const char *name, uint32_t otherwise) {
    int32_t id = target_find(target, CGEN_NAME_PARAMETER, name);
    return id < 0 ? otherwise : (uint32_t)target_parameter(target, (uint32_t)id);
}

static void derive(Target *target) {
    const CgenRequirement *requirements =
        TARGET_RECORDS(target, CgenRequirement, CGEN_SECTION_REQUIREMENTS);
    for (uint32_t i = 0; i < target_count(target, CGEN_SECTION_REQUIREMENTS); i++)
        target->holds[i] = requirement_holds(&requirements[i], &target->features);
    target->lanes = parameter_or(target, "lanes", 1);
    target->register_words = parameter_or(target, "register_bits", 32) == 64 ? 2 : 1;
    target->mask_size = (target->lanes + 31) / 32;
    derive_alignments(target);
}

void target_init(Target *target, const CgenImage *image, uint32_t processor,
                 const struct CgenSyntaxHooks *syntax) {
    const CgenProcessor *processors = CGEN_RECORDS(image, CgenProcessor, CGEN_SECTION_PROCESSORS);
    *target = (Target){
        .image = image,
        .syntax = syntax,
        .processor = &processors[processors[processor].canonical],
        .features = processors[processor].features,
        .bank_count = image->sections[CGEN_SECTION_BANKS].count,
        .banks = CGEN_RECORDS(image, CgenBank, CGEN_SECTION_BANKS),
        .registers = CGEN_RECORDS(image, CgenRegister, CGEN_SECTION_REGISTERS),
        .operations = CGEN_RECORDS(image, CgenOperation, CGEN_SECTION_OPERATIONS),
        .operands = CGEN_RECORDS(image, CgenOperandInfo, CGEN_SECTION_OPERANDS),
        .forms = CGEN_RECORDS(image, CgenForm, CGEN_SECTION_FORMS),
        .layouts = CGEN_RECORDS(image, CgenLayout, CGEN_SECTION_LAYOUTS),
        .slots = CGEN_RECORDS(image, CgenSlot, CGEN_SECTION_SLOTS),
        .pieces = CGEN_RECORDS(image, CgenPiece, CGEN_SECTION_PIECES),
    };
    target->scalar_bank = bank_with_role(target, CGEN_BANK_FOR_SCALAR);
    target->vector_bank = bank_with_role(target, CGEN_BANK_FOR_VECTOR);
    target->mask_bank = bank_with_role(target, CGEN_BANK_FOR_MASK);
    derive(target);
}

static void turn_on(Target *target, const CgenFeature *feature) {
    for (uint32_t i = 0; i < CGEN_FEATURE_WORDS; i++)
        target->features.words[i] =
            (target->features.words[i] & ~feature->excluded.words[i]) | feature->implied.words[i];
}

static void turn_off(Target *target, const CgenFeature *features, uint32_t id) {
    for (uint32_t i = 0; i < target_count(target, CGEN_SECTION_FEATURES); i++)
        if (feature_set_has(&features[i].implied, id) && !features[i].is_fixed)
            target->features.words[i / 64] &= ~(UINT64_C(1) << i % 64);
}

FeatureChange target_set_feature(Target *target, const char *name, size_t length, bool on) {
    int32_t id = cgen_image_find(target->image, CGEN_NAME_FEATURE, name, length);
    if (id == CGEN_NOT_FOUND)
        return FEATURE_UNKNOWN;
    const CgenFeature *features = TARGET_RECORDS(target, CgenFeature, CGEN_SECTION_FEATURES);
    bool is_on = feature_set_has(&target->features, (uint32_t)id);
    if (features[id].is_fixed)
        return is_on == on ? FEATURE_CHANGED : FEATURE_FIXED;
    target->chosen.words[id / 64] |= UINT64_C(1) << id % 64;
    if (is_on == on)
        return FEATURE_CHANGED;
    if (on)
        turn_on(target, &features[id]);
    else
        turn_off(target, features, (uint32_t)id);
    derive(target);
    return FEATURE_CHANGED;
}

int32_t target_find(const Target *target, CgenNameKind kind, const char *name) {
    int32_t id = cgen_image_find(target->image, kind, name, strlen(name));
    if (id == CGEN_NOT_FOUND ||
        (kind == CGEN_NAME_FEATURE && !feature_set_has(&target->features, (uint32_t)id)) ||
        (kind == CGEN_NAME_OPERATION && !operation_is_available(target, (uint32_t)id)))
        return CGEN_NOT_FOUND;
    return id;
}

int64_t target_parameter(const Target *target, uint32_t id) {
    const CgenTunable *parameter =
        &TARGET_RECORDS(target, CgenTunable, CGEN_SECTION_PARAMETERS)[id];
    const CgenSetting *settings =
        TARGET_RECORDS(target, CgenSetting, CGEN_SECTION_SETTINGS) + parameter->first_setting;
    for (uint32_t i = parameter->setting_count; i-- > 0;)
        if (target->holds[settings[i].requirement] &&
            (settings[i].processor == CGEN_ANY_PROCESSOR ||
             settings[i].processor == target->processor->canonical))
            return settings[i].value;
    return 0;
}

const char *target_missing_feature(const Target *target, uint32_t requirement, bool *is_unwanted) {
    const CgenRequirement *record =
        &TARGET_RECORDS(target, CgenRequirement, CGEN_SECTION_REQUIREMENTS)[requirement];
    const CgenFeature *features = TARGET_RECORDS(target, CgenFeature, CGEN_SECTION_FEATURES);
    for (uint32_t i = 0; i < target_count(target, CGEN_SECTION_FEATURES); i++) {
        /* What a description has withdrawn asks for a feature both on and off. */
        if (feature_set_has(&record->present, i) && feature_set_has(&record->absent, i))
            return NULL;
        *is_unwanted = feature_set_has(&target->features, i);
        if (feature_set_has(*is_unwanted ? &record->absent : &record->present, i))
            return target_text(target, features[i].name);
    }
    return NULL;
}
