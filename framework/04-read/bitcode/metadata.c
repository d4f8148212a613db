/* Metadata. Of debug information only the numbering is kept. A node's handle is its index. */
#include "04-read/bitcode/tables.h"

enum {
    CODE_VALUE = 2,
    CODE_NODE = 3,
    CODE_NAME = 4,
    CODE_DISTINCT_NODE = 5,
    CODE_KIND = 6,
    CODE_NAMED_NODE = 10,
    CODE_STRINGS = 35,
    CODE_GLOBAL_ATTACHMENT = 36,
    CODE_INDEX_OFFSET = 38,
    CODE_INDEX = 39,
};

/* Set in the handle of a named node, which has no index: the rest is its place in `node_operands`,
 * where its length comes first. */
#define NAMED_NODE 0x80000000u

void read_metadata_kinds(Bitcode *bitcode, BitBlock *block) {
    Arena *arena = bitcode->reader->file;
    for (Record record; next_record(block, &record);) {
        uint32_t id = take_index(&record, bitcode->stream.size);
        while (bitcode->metadata_kinds.count <= id)
            PUSH(arena, bitcode->metadata_kinds, name_of("dbg"));
        bitcode->metadata_kinds.items[id] = take_text(&record, arena, operands_left(&record));
    }
}

/* The blob holds the lengths, as a stream of its own, and then the characters. */
static void read_strings(Bitcode *bitcode, Record *record) {
    uint64_t count = take_operand(record);
    uint32_t offset = take_index(record, (uint64_t)record->blob.length + 1);
    uint64_t start =
        offset ? (uint64_t)((const uint8_t *)record->blob.text - bitcode->stream.bytes) : 0;
    BitBlock lengths = {
        .stream = &bitcode->stream, .position = start * 8, .end = (start + offset) * 8};
    while (count--) {
        uint64_t length = read_variable(&lengths, 6);
        if (length > record->blob.length - offset)
            refuse_damage(&bitcode->stream, "a string is cut short");
        PUSH(bitcode->reader->file, bitcode->metadata,
             (MetadataEntry){.kind = HOLDS_STRING,
                             .text = {record->blob.text + offset, (uint32_t)length}});
        offset += (uint32_t)length;
    }
}

/* Keeps each operand as one more than its index, and returns the place of the first. */
static uint32_t keep_operands(Bitcode *bitcode, Record *record, uint32_t added) {
    uint32_t first = bitcode->node_operands.count;
    while (operands_left(record))
        PUSH(bitcode->reader->file, bitcode->node_operands, take_index(record, NAMED_NODE) + added);
    return first;
}

static MetadataEntry read_entry(Bitcode *bitcode, Record *record) {
    uint32_t count = operands_left(record);
    if (record->code == CODE_NODE || record->code == CODE_DISTINCT_NODE)
        return (MetadataEntry){
            .kind = HOLDS_NODE, .first = keep_operands(bitcode, record, 0), .count = count};
    if (record->code != CODE_VALUE)
        return (MetadataEntry){.kind = HOLDS_OTHER};
    take_operand(record);
    return (MetadataEntry){.kind = HOLDS_VALUE, .first = (uint32_t)take_operand(record)};
}

void read_metadata(Bitcode *bitcode, BitBlock *block) {
    Reader *reader = bitcode->reader;
    Name name = name_of("");
    for (Record record; next_record(block, &record);) {
        switch (record.code) {
        case CODE_STRINGS:
            read_strings(bitcode, &record);
            break;
        case CODE_NAME:
            name = take_text(&record, reader->file, operands_left(&record));
            break;
        case CODE_NAMED_NODE:
            reader_named_metadata(reader, name, NAMED_NODE | bitcode->node_operands.count);
            PUSH(reader->file, bitcode->node_operands, operands_left(&record));
            keep_operands(bitcode, &record, 1);
            break;
        case CODE_KIND:
        case CODE_GLOBAL_ATTACHMENT:
        case CODE_INDEX_OFFSET:
        case CODE_INDEX:
            break;
        default:
            PUSH(reader->file, bitcode->metadata, read_entry(bitcode, &record));
        }
    }
}

void read_attachments(Bitcode *bitcode, BitBlock *block, Ids principals) {
    Reader *reader = bitcode->reader;
    for (Record record; next_record(block, &record);) {
        bool is_of_instruction = operands_left(&record) % 2;
        if (is_of_instruction)
            reader->principal = principals.items[take_index(&record, principals.count)];
        while (operands_left(&record)) {
            Name kind =
                bitcode->metadata_kinds.items[take_index(&record, bitcode->metadata_kinds.count)];
            uint32_t node = take_index(&record, bitcode->metadata.count);
            if (is_of_instruction)
                reader_attach(reader, kind, node);
            else
                reader_attach_to_symbol(reader, reader->function->symbol, kind, node);
        }
    }
}

static MetadataItem item_at(const Bitcode *bitcode, uint32_t index) {
    MetadataEntry entry =
        index < bitcode->metadata.count ? bitcode->metadata.items[index] : (MetadataEntry){0};
    if (entry.kind == HOLDS_STRING)
        return (MetadataItem){.kind = METADATA_STRING, .text = entry.text};
    if (entry.kind == HOLDS_NODE)
        return (MetadataItem){.kind = METADATA_NODE, .bits = index};
    const ValueEntry *value = entry.kind == HOLDS_VALUE && entry.first < bitcode->values.count
                                  ? &bitcode->values.items[entry.first]
                                  : NULL;
    if (!value || value->kind != ENTRY_CONSTANT || value->constant.kind != CONSTANT_BITS ||
        type_is_vector(value->type))
        return (MetadataItem){.kind = METADATA_OTHER, .type = value ? value->type : CGEN_VOID};
    return (MetadataItem){
        .kind = METADATA_NUMBER, .type = value->type, .bits = value->constant.bits};
}

Metadata metadata_in_bitcode(Reader *reader, uint32_t node) {
    const Bitcode *bitcode = reader->format;
    const uint32_t *operands = bitcode->node_operands.items;
    MetadataEntry entry = {0};
    if (node & NAMED_NODE)
        entry =
            (MetadataEntry){.first = (node ^ NAMED_NODE) + 1, .count = operands[node ^ NAMED_NODE]};
    else if (item_at(bitcode, node).kind == METADATA_NODE)
        entry = bitcode->metadata.items[node];
    Metadata metadata = {0};
    for (uint32_t index = 0; index < entry.count; index++)
        PUSH(reader->local, metadata, item_at(bitcode, operands[entry.first + index] - 1));
    return metadata;
}
