#include "04-read/bitcode/stream.h"

#include "00-support/bits.h"

#include <glib.h>

typedef enum Encoding { LITERAL, FIXED, VARIABLE, LIST, CHARACTER, BLOB } Encoding;

typedef struct Field {
    Encoding encoding;
    uint64_t value; /* a literal, or a width */
} Field;

typedef struct Abbreviation {
    const Field *fields;
    uint32_t count;
} Abbreviation;

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, UNABBREVIATED, FIRST_ABBREVIATION };
enum { WIDEST_FIELD = 32, MOST_FIELDS = 256 };

void refuse_damage(Stream *stream, const char *what) {
    refuse(stream->reader, "the bitcode is damaged, or not from LLVM 15 to 22: %s", what);
}

static inline uint64_t read_fixed(BitBlock *block, uint32_t width) {
    const Stream *stream = block->stream;
    if (block->position + width > block->end)
        refuse_damage(block->stream, "a block ends too soon");
    size_t offset = block->position / 8;
    uint64_t word = 0;
    if (offset + sizeof word <= stream->size)
        memcpy(&word, stream->bytes + offset, sizeof word);
    else
        memcpy(&word, stream->bytes + offset, stream->size - offset);
    word = GUINT64_FROM_LE(word) >> block->position % 8;
    block->position += width;
    return word & low_bits(width);
}

/* The top bit of each piece says that another follows. */
inline uint64_t read_variable(BitBlock *block, uint32_t width) {
    uint64_t more = UINT64_C(1) << (width - 1);
    uint64_t number = 0;
    for (uint32_t shift = 0; shift < 64; shift += width - 1) {
        uint64_t piece = read_fixed(block, width);
        number |= (piece & (more - 1)) << shift;
        if (!(piece & more))
            return number;
    }
    refuse_damage(block->stream, "a number is too long");
}

/* A count of things that each take at least `bits`. */
static uint64_t read_count(BitBlock *block, uint32_t width, uint32_t bits) {
    uint64_t count = read_variable(block, width);
    if (count > (block->end - block->position) / bits || count > INT32_MAX)
        refuse_damage(block->stream, "a list is longer than its block");
    return count;
}

static void align_to_word(BitBlock *block) {
    read_fixed(block, -block->position % 32);
}

static Field read_field(BitBlock *block) {
    if (read_fixed(block, 1))
        return (Field){LITERAL, read_variable(block, 8)};
    Field field = {read_fixed(block, 3), 0};
    bool has_width = field.encoding == FIXED || field.encoding == VARIABLE;
    if (has_width)
        field.value = read_variable(block, 5);
    if (field.encoding == LITERAL || field.encoding > BLOB || field.value > WIDEST_FIELD ||
        (field.encoding == VARIABLE && field.value == 1))
        refuse_damage(block->stream, "an abbreviation has an unknown field");
    return has_width && !field.value ? (Field){LITERAL, 0} : field;
}

static void define_abbreviation(BitBlock *block, Abbreviations *list) {
    Arena *arena = block->stream->reader->file;
    uint64_t count = read_variable(block, 5);
    if (!count || count > MOST_FIELDS)
        refuse_damage(block->stream, "an abbreviation is empty or too long");
    Field *fields = NEW_UNSET(arena, Field, count);
    for (uint32_t index = 0; index < count; index++) {
        fields[index] = read_field(block);
        Encoding encoding = fields[index].encoding;
        if ((encoding == LIST && index + 2 != count) || (encoding == BLOB && index + 1 != count) ||
            ((encoding == LIST || encoding == BLOB) &&
             (!index || fields[index - 1].encoding == LIST)))
            refuse_damage(block->stream, "an abbreviation has a list in the wrong place");
    }
    PUSH(arena, *list, (Abbreviation){fields, (uint32_t)count});
}

static inline uint64_t read_scalar(BitBlock *block, Field field) {
    static const char characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    switch (field.encoding) {
    case FIXED:
        return read_fixed(block, (uint32_t)field.value);
    case VARIABLE:
        return read_variable(block, (uint32_t)field.value);
    case CHARACTER:
        return (uint8_t)characters[read_fixed(block, 6)];
    default:
        return field.value;
    }
}

static void read_list(BitBlock *block, Field element) {
    Stream *stream = block->stream;
    uint64_t count = read_count(block, 6, 1);
    RESERVE(stream->reader->file, stream->operands, stream->operands.count + count);
    while (count--)
        stream->operands.items[stream->operands.count++] = read_scalar(block, element);
}

static Name read_blob(BitBlock *block) {
    uint64_t length = read_count(block, 6, 8);
    align_to_word(block);
    Name blob = {(const char *)block->stream->bytes + block->position / 8, (uint32_t)length};
    block->position += length * 8;
    align_to_word(block);
    return blob;
}

static void read_record(BitBlock *block, uint64_t number, Record *record) {
    static const Field unabbreviated[] = {{VARIABLE, 6}, {LIST, 0}, {VARIABLE, 6}};
    Stream *stream = block->stream;
    Abbreviation abbreviation = {unabbreviated, COUNT_OF(unabbreviated)};
    if (number != UNABBREVIATED && number - FIRST_ABBREVIATION >= block->abbreviations.count)
        refuse_damage(stream, "a record has an unknown abbreviation");
    if (number != UNABBREVIATED)
        abbreviation = block->abbreviations.items[number - FIRST_ABBREVIATION];
    stream->operands.count = 0;
    record->blob = (Name){"", 0};
    for (uint32_t index = 0; index < abbreviation.count; index++) {
        Field field = abbreviation.fields[index];
        if (field.encoding == LIST)
            read_list(block, abbreviation.fields[++index]);
        else if (field.encoding == BLOB)
            record->blob = read_blob(block);
        else
            stream->operands.items[stream->operands.count++] = read_scalar(block, field);
    }
    record->stream = stream;
    record->code = stream->operands.items[0];
    record->next = stream->operands.items + 1;
    record->end = stream->operands.items + stream->operands.count;
}

static BitBlock pass_inner_block(BitBlock *outer) {
    Stream *stream = outer->stream;
    BitBlock block = {.stream = stream, .id = read_variable(outer, 8)};
    uint64_t width = read_variable(outer, 4);
    align_to_word(outer);
    uint64_t words = read_fixed(outer, 32);
    block.position = outer->position;
    block.end = outer->position += words * 32;
    if (width < 2 || width > WIDEST_FIELD || block.end > outer->end)
        refuse_damage(stream, "a block is cut short");
    block.width = (uint32_t)width;
    if (block.id < BLOCK_ID_COUNT) {
        /* With no room left, the list is copied before the block adds to it. */
        block.abbreviations = stream->shared[block.id];
        block.abbreviations.capacity = block.abbreviations.count;
    }
    return block;
}

/* This block defines abbreviations for the blocks that its records name. */
static void read_information(BitBlock *block) {
    enum { SET_BLOCK = 1 };
    Abbreviations unused = {0};
    Abbreviations *list = &unused;
    for (uint64_t number; (number = read_fixed(block, block->width)) != END_BLOCK;) {
        Record record;
        if (number == DEFINE_ABBREVIATION) {
            define_abbreviation(block, list);
            continue;
        }
        read_record(block, number, &record);
        if (record.code == SET_BLOCK) {
            uint64_t id = take_operand(&record);
            list = id < BLOCK_ID_COUNT ? &block->stream->shared[id] : &unused;
        }
    }
}

bool next_entry(BitBlock *block, Record *record) {
    Stream *stream = block->stream;
    for (;;) {
        stream->reader->location = stream->base + (CgenLocation)(block->position / 8) + 1;
        uint64_t number =
            block->position < block->end ? read_fixed(block, block->width) : END_BLOCK;
        record->is_block = number == ENTER_BLOCK;
        if (number == END_BLOCK)
            return false;
        if (number >= UNABBREVIATED) {
            read_record(block, number, record);
            return true;
        }
        if (number == DEFINE_ABBREVIATION) {
            define_abbreviation(block, &block->abbreviations);
            continue;
        }
        record->block = pass_inner_block(block);
        if (record->block.id != BLOCK_INFORMATION || block->id > BLOCK_MODULE)
            return true;
        read_information(&record->block);
    }
}

bool next_record(BitBlock *block, Record *record) {
    while (next_entry(block, record))
        if (!record->is_block)
            return true;
    return false;
}

Name take_text(Record *record, Arena *arena, uint64_t length) {
    if (length > operands_left(record))
        refuse_damage(record->stream, "a text is longer than its record");
    char *text = arena_take(arena, length + 1);
    for (uint32_t index = 0; index < length; index++)
        text[index] = (char)*record->next++;
    text[length] = '\0';
    return (Name){text, (uint32_t)length};
}

void stream_branch(Stream *stream, Reader *reader) {
    stream->reader = reader;
    stream->operands.capacity = 0;
    RESERVE(reader->file, stream->operands, MOST_FIELDS);
}

BitBlock stream_open(Stream *stream, Reader *reader, const Source *source) {
    enum { WORD = 32 };
    const uint32_t wrapper_magic = 0x0b17c0de;
    const uint32_t magic = 0xdec04342;
    /* A last byte of zero is not counted in a source's length, and here it is part of a word. */
    *stream = (Stream){.bytes = (const uint8_t *)source->text,
                       .size = (source->length + 1) / 4 * 4,
                       .base = source->base};
    reader->location = source->base + 1;
    stream_branch(stream, reader);
    BitBlock file = {.stream = stream, .end = (uint64_t)stream->size * 8, .width = 2};
    if (read_fixed(&file, WORD) == wrapper_magic) {
        read_fixed(&file, WORD);
        uint64_t start = read_fixed(&file, WORD) * 8;
        uint64_t end = start + read_fixed(&file, WORD) * 8;
        file.position = start;
        file.end = MIN(file.end, end);
        if (read_fixed(&file, WORD) != magic)
            refuse_damage(stream, "its wrapper holds no bitcode");
    }
    return file;
}
