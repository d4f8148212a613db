/* Attributes come in groups, each for one parameter, result or function; a list names groups. */
#include "04-read/bitcode/tables.h"

#include "00-support/bits.h"

enum {
    FORM_KEY = 0,
    FORM_NUMBER = 1,
    FORM_STRING = 3,
    FORM_STRING_PAIR = 4,
    FORM_UNTYPED = 5,
    FORM_TYPE = 6,
    FORM_RANGE = 7,
    FORM_RANGES = 8,
};

static const char *take_string(Bitcode *bitcode, Record *record) {
    uint32_t length = 0;
    while (length < operands_left(record) && record->next[length])
        length++;
    Name text = take_text(record, bitcode->reader->kept, length);
    take_operand(record);
    return text.text;
}

static void skip_ranges(Record *record, uint64_t count) {
    uint64_t width = take_operand(record);
    while (count--) {
        uint64_t words = width > 64 ? take_operand(record) : 2;
        for (words = (words >> 32) + (uint32_t)words; words; words--)
            take_operand(record);
    }
}

/* Two bits for each kind of memory say whether it is read and written; the top byte is a version.
 */
static const char *memory_effects(uint64_t effects) {
    const uint64_t writes = UINT64_C(0xaaaaaaaaaaaaaa);
    const uint64_t reads_all = 0x15;
    if (!(effects & low_bits(56)))
        return "readnone";
    return (effects & (writes | reads_all)) == reads_all ? "readonly" : NULL;
}

static GroupMember take_member(Bitcode *bitcode, Record *record) {
    uint32_t form = take_index(record, FORM_RANGES + 1);
    GroupMember member = {0};
    if (form == FORM_STRING || form == FORM_STRING_PAIR) {
        const char *name = take_string(bitcode, record);
        member.attribute =
            attribute_of(name, form == FORM_STRING_PAIR ? take_string(bitcode, record) : "");
        return member;
    }
    member.number = take_operand(record);
    if (form == FORM_NUMBER || form == FORM_TYPE)
        member.argument = take_operand(record);
    else if (form >= FORM_RANGE)
        skip_ranges(record, form == FORM_RANGES ? take_operand(record) : 1);
    member.attribute =
        attribute_of(member.number == ATTRIBUTE_MEMORY ? memory_effects(member.argument)
                                                       : attribute_name(member.number),
                     "");
    return member;
}

void read_attribute_groups(Bitcode *bitcode, BitBlock *block) {
    Arena *arena = bitcode->reader->file;
    for (Record record; next_record(block, &record);) {
        uint32_t id = take_index(&record, bitcode->stream.size);
        Group group = {.position = (uint32_t)take_operand(&record)};
        while (operands_left(&record))
            PUSH(arena, group.members, take_member(bitcode, &record));
        while (bitcode->groups.count <= id)
            PUSH(arena, bitcode->groups, (Group){0});
        bitcode->groups.items[id] = group;
    }
}

void read_attribute_lists(Bitcode *bitcode, BitBlock *block) {
    Arena *arena = bitcode->reader->file;
    for (Record record; next_record(block, &record);) {
        Ids list = {0};
        while (operands_left(&record))
            PUSH(arena, list, take_index(&record, bitcode->groups.count));
        PUSH(arena, bitcode->attribute_lists, list);
    }
}

static void apply_to_parameter(Bitcode *bitcode, const Group *group, CgenParameter *parameter) {
    for (uint32_t index = 0; index < group->members.count; index++) {
        const GroupMember *member = &group->members.items[index];
        uint64_t argument = member->argument;
        if (member->number == ATTRIBUTE_BYVAL || member->number == ATTRIBUTE_BYREF)
            argument =
                argument < bitcode->types.count ? bitcode->types.items[argument].type : CGEN_VOID;
        reader_parameter_attribute(bitcode->reader, parameter, member->number, argument);
    }
}

void apply_attribute_list(Bitcode *bitcode, uint64_t list, CgenSignature *signature,
                          Symbol *symbol) {
    if (list > bitcode->attribute_lists.count)
        refuse_damage(&bitcode->stream, "a list of attributes is missing");
    Ids groups = list ? bitcode->attribute_lists.items[list - 1] : (Ids){0};
    CgenParameter *parameters = (CgenParameter *)signature->parameters;
    for (uint32_t index = 0; index < groups.count; index++) {
        const Group *group = &bitcode->groups.items[groups.items[index]];
        if (group->position <= signature->parameter_count)
            apply_to_parameter(bitcode, group,
                               group->position ? &parameters[group->position - 1]
                                               : &signature->result);
        if (group->position != OF_FUNCTION || !symbol)
            continue;
        for (uint32_t member = 0; member < group->members.count; member++)
            if (group->members.items[member].attribute.name)
                PUSH(bitcode->reader->kept, symbol->attributes,
                     group->members.items[member].attribute);
    }
}
