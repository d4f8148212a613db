/* What a description holds, as text for people. */
#include "02-encoding/describe.h"

#include "02-encoding/internal.h"

#include <inttypes.h>

enum { LINE_WIDTH = 100 };

/* Adds a word to a list, on a new line if this one is full. */
static void write_item(Writer writer, const char *prefix, const char *word) {
    uint32_t column = 0;
    while (column < writer.text->count &&
           writer.text->items[writer.text->count - 1 - column] != '\n')
        column++;
    bool is_full = column + 1 + strlen(prefix) + strlen(word) > LINE_WIDTH;
    write_format(writer, "%s%s%s", is_full ? "\n    " : " ", prefix, word);
}

void describe_processors(const CgenImage *image, Writer writer) {
    const CgenProcessor *processors = CGEN_RECORDS(image, CgenProcessor, CGEN_SECTION_PROCESSORS);
    write_text(writer, "  processors:");
    for (uint32_t i = 0; i < image_processor_count(image); i++)
        write_item(writer, processors[i].canonical == i ? "" : "= ",
                   image_processor_name(image, i));
    write_text(writer, "\n");
}

static void write_features(const Target *target, const CgenFeatureSet *set, const char *prefix,
                           Writer writer) {
    const CgenFeature *features = TARGET_RECORDS(target, CgenFeature, CGEN_SECTION_FEATURES);
    for (uint32_t i = 0; i < target_count(target, CGEN_SECTION_FEATURES); i++)
        if (feature_set_has(set, i))
            write_item(writer, prefix, target_text(target, features[i].name));
}

static void write_formats(const Target *target, Writer writer) {
    uint32_t *counts =
        NEW_ARRAY(writer.arena, uint32_t, target_count(target, CGEN_SECTION_LAYOUTS));
    for (uint32_t form = 1; form < target_count(target, CGEN_SECTION_FORMS); form++)
        counts[target->forms[form].layout] += target->holds[target->forms[form].requirement];
    for (uint32_t first = 0; first < target_count(target, CGEN_SECTION_LAYOUTS); first++) {
        const CgenLayout *layout = &target->layouts[first];
        uint32_t total = 0;
        for (uint32_t i = first; i < target_count(target, CGEN_SECTION_LAYOUTS); i++)
            if (target->layouts[i].format == layout->format &&
                target->layouts[i].variant == layout->variant) {
                total += counts[i];
                counts[i] = 0;
            }
        if (total)
            write_format(writer, "    %-10s %-24s %3u bits %5u instructions\n",
                         target_text(target, layout->format), target_text(target, layout->variant),
                         32u * layout->word_count, total);
    }
}

void describe_target(const Target *target, Writer writer) {
    write_format(writer, "%s, of %s\n", target_processor_name(target),
                 target_text(target, target->image->name));
    describe_processors(target->image, writer);
    write_text(writer, "  features:");
    write_features(target, &target->features, "", writer);
    write_text(writer, "\n  features that are off:");
    CgenFeatureSet off;
    for (uint32_t i = 0; i < CGEN_FEATURE_WORDS; i++)
        off.words[i] = ~target->features.words[i];
    write_features(target, &off, "", writer);
    write_text(writer, "\n  parameters:\n");
    const CgenTunable *parameters = TARGET_RECORDS(target, CgenTunable, CGEN_SECTION_PARAMETERS);
    for (uint32_t i = 0; i < target_count(target, CGEN_SECTION_PARAMETERS); i++)
        write_format(writer, "    %s = %" PRId64 "\n", target_text(target, parameters[i].name),
                     target_parameter(target, i));
    write_text(writer, "  formats and their variants:\n");
    write_formats(target, writer);
}

static void write_slot(const Target *target, uint32_t operation, const CgenSlot *slot,
                       Writer writer) {
    uint32_t name = slot->flags & CGEN_SLOT_ATTRIBUTE
                        ? slot->spelling
                        : operation_operands(target, operation)[slot->index].name;
    const char *item = target_text(target, name);
    for (uint32_t i = 0; i < slot->piece_count; i++) {
        CgenPiece piece = target->pieces[slot->first_piece + i];
        uint32_t first = 32u * piece.word + piece.position;
        item = arena_format(writer.arena, "%s%c%u", item, i ? ',' : ':', first);
        if (piece.width > 1)
            item = arena_format(writer.arena, "%s..%u", item, first + piece.width - 1);
    }
    write_item(writer, "", item);
}

static void write_form(const Target *target, uint32_t form, Writer writer) {
    const CgenForm *record = &target->forms[form];
    const CgenLayout *layout = form_layout(target, form);
    write_format(
        writer, "  %s%s: %s%s%s, %u bits, opcode %#x", target_text(target, record->mnemonic),
        layout->flags & CGEN_LAYOUT_HIDES_SUFFIX ? "" : target_text(target, layout->suffix),
        target_text(target, layout->format), layout->variant ? " " : "",
        target_text(target, layout->variant), 32u * layout->word_count, record->opcode);
    if (!target->holds[record->requirement])
        write_format(writer, " (not on %s)", target_processor_name(target));
    if (record->requirement) {
        const CgenRequirement *requirement = &TARGET_RECORDS(
            target, CgenRequirement, CGEN_SECTION_REQUIREMENTS)[record->requirement];
        write_text(writer, "\n    requires:");
        write_features(target, &requirement->present, "", writer);
        write_features(target, &requirement->absent, "!", writer);
    }
    write_text(writer, "\n    fields:");
    FOR_EACH_SLOT(slot, target, layout)
        if (!(slot->flags & CGEN_SLOT_REPEATED))
            write_slot(target, record->operation, slot, writer);
    write_text(writer, "\n");
}

static void write_operation(const Target *target, uint32_t operation, Writer writer) {
    const CgenOperation *record = target_operation(target, operation);
    write_format(writer, "%s\n  operands:", operation_name(target, operation));
    for (uint32_t i = 0; i < record->operand_count; i++) {
        write_item(writer, "", target_text(target, operation_operands(target, operation)[i].name));
        write_text(writer, i + 1 == record->result_count ? " =" : "");
    }
    write_text(writer, "\n  traits:");
    const uint32_t *traits = TARGET_RECORDS(target, uint32_t, CGEN_SECTION_TRAITS);
    for (uint32_t i = 0; i < target_count(target, CGEN_SECTION_TRAITS); i++)
        if (cgen_has_trait(&record->traits, i))
            write_item(writer, "", target_text(target, traits[i]));
    write_text(writer, record->form_count ? "\n" : "\n  no encoding in this description\n");
    for (uint32_t i = 0; i < record->form_count; i++)
        write_form(target, record->first_form + i, writer);
}

bool describe_instruction(const Target *target, const char *name, Writer writer) {
    int32_t named = cgen_image_find(target->image, CGEN_NAME_OPERATION, name, strlen(name));
    int32_t list = cgen_image_find(target->image, CGEN_NAME_MNEMONIC, name, strlen(name));
    if (list == CGEN_NOT_FOUND) {
        if (named != CGEN_NOT_FOUND)
            write_operation(target, (uint32_t)named, writer);
        return named != CGEN_NOT_FOUND;
    }
    uint32_t operation = 0;
    for (const uint16_t *form =
             TARGET_RECORDS(target, uint16_t, CGEN_SECTION_MNEMONIC_FORMS) + list;
         *form; form++)
        if (target->forms[*form].operation != operation)
            write_operation(target, operation = target->forms[*form].operation, writer);
    return true;
}
