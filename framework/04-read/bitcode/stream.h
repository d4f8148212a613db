/* LLVM's bitstream: nested blocks of records, which are lists of numbers. A block states its
 * length, so each is a cursor of its own that can be read at once, later, or never. */
#ifndef CGEN_READ_BITCODE_STREAM_H
#define CGEN_READ_BITCODE_STREAM_H

#include "04-read/reader.h"

typedef enum BlockId {
    BLOCK_INFORMATION = 0,
    BLOCK_MODULE = 8,
    BLOCK_ATTRIBUTE_LISTS = 9,
    BLOCK_ATTRIBUTE_GROUPS = 10,
    BLOCK_CONSTANTS = 11,
    BLOCK_FUNCTION = 12,
    BLOCK_VALUE_NAMES = 14,
    BLOCK_METADATA = 15,
    BLOCK_ATTACHMENTS = 16,
    BLOCK_TYPES = 17,
    BLOCK_METADATA_KINDS = 22,
    BLOCK_STRINGS = 23,
    BLOCK_SCOPES = 26,
    BLOCK_ID_COUNT,
} BlockId;

typedef ARRAY(struct Abbreviation) Abbreviations;

typedef struct Stream {
    Reader *reader;
    const uint8_t *bytes;
    size_t size;
    CgenLocation base;
    Abbreviations shared[BLOCK_ID_COUNT];
    ARRAY(uint64_t) operands; /* of the last record */
} Stream;

typedef struct BitBlock {
    Stream *stream;
    uint64_t id;
    uint64_t position, end; /* in bits */
    uint32_t width;         /* of an abbreviation's number */
    Abbreviations abbreviations;
} BitBlock;

/* Lasts until the next is read from the stream. */
typedef struct Record {
    Stream *stream;
    bool is_block;
    uint64_t code;
    const uint64_t *next, *end; /* the operands that have not been taken */
    Name blob;
    BitBlock block;
} Record;

/* The block that holds a whole file's blocks. */
BitBlock stream_open(Stream *stream, Reader *reader, const Source *source);
/* Makes a copy of a stream fit for another reader. */
void stream_branch(Stream *stream, Reader *reader);
/* Gives the next record or inner block, and makes it the reader's location; false at the end. */
bool next_entry(BitBlock *block, Record *record);
/* Likewise, passing over inner blocks. */
bool next_record(BitBlock *block, Record *record);
uint64_t read_variable(BitBlock *block, uint32_t width);

_Noreturn void refuse_damage(Stream *stream, const char *what);

static inline uint32_t operands_left(const Record *record) {
    return (uint32_t)(record->end - record->next);
}

static inline uint64_t take_operand(Record *record) {
    if (record->next == record->end)
        refuse_damage(record->stream, "a record is too short");
    return *record->next++;
}

/* Later versions add operands at the end, for which 0 is the default. */
static inline uint64_t take_optional(Record *record) {
    return record->next == record->end ? 0 : *record->next++;
}

/* One that must be below `limit`. */
static inline uint32_t take_index(Record *record, uint64_t limit) {
    uint64_t index = take_operand(record);
    if (index >= limit)
        refuse_damage(record->stream, "a number is out of range");
    return (uint32_t)index;
}

/* The sign is in the lowest bit. */
static inline uint64_t take_signed(Record *record) {
    uint64_t coded = take_operand(record);
    return coded == 1 ? UINT64_C(1) << 63 : coded & 1 ? -(coded >> 1) : coded >> 1;
}

/* One character from each of `length` operands, terminated. */
Name take_text(Record *record, Arena *arena, uint64_t length);

#endif
