/* Mutations for bitcode. A changed byte shifts or garbles all that follows it, so mostly the stream
 * is written again, without abbreviations, with a change in one record. */
#include "mutation.h"

#include "04-read/bitcode/stream.h"

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, UNABBREVIATED, FIRST_ABBREVIATION };
enum { OUTER_WIDTH = 2, INNER_WIDTH = 16, DEEPEST_BLOCK = 8, WORD = 32 };

typedef struct Copy {
    Compilation compilation;
    GRand *random;
    uint8_t *bytes;
    size_t bits, room;
    uint32_t records, victim; /* those seen so far that matter, and the one to change */
} Copy;

static void put_fixed(Copy *copy, uint64_t value, uint32_t width) {
    for (uint32_t bit = 0; bit < width; bit++, copy->bits++)
        if (copy->bits / 8 < copy->room)
            copy->bytes[copy->bits / 8] |= (uint8_t)((value >> bit & 1) << copy->bits % 8);
}

static void put_variable(Copy *copy, uint64_t value, uint32_t width) {
    for (uint64_t more = 1u << (width - 1); value >= more; value >>= width - 1)
        put_fixed(copy, value | more, width);
    put_fixed(copy, value, width);
}

static void align(Copy *copy) {
    put_fixed(copy, 0, -copy->bits % WORD);
}

/* Only an abbreviation can hold a blob, so each such record gets one, all of literals. */
static void put_record_with_blob(Copy *copy, const Record *record, uint32_t abbreviation) {
    enum { BLOB_FIELD = 5 << 1 };
    put_fixed(copy, DEFINE_ABBREVIATION, INNER_WIDTH);
    put_variable(copy, operands_left(record) + 2, 5);
    for (const uint64_t *operand = record->next - 1; operand < record->end; operand++) {
        put_fixed(copy, 1, 1);
        put_variable(copy, *operand, 8);
    }
    put_fixed(copy, BLOB_FIELD, 4);
    put_fixed(copy, abbreviation, INNER_WIDTH);
    put_variable(copy, record->blob.length, 6);
    align(copy);
    for (uint32_t index = 0; index < record->blob.length; index++)
        put_fixed(copy, (uint8_t)record->blob.text[index], 8);
    align(copy);
}

static void put_record(Copy *copy, const Record *record, uint32_t width) {
    put_fixed(copy, UNABBREVIATED, width);
    put_variable(copy, record->next[-1], 6);
    put_variable(copy, operands_left(record), 6);
    for (const uint64_t *operand = record->next; operand < record->end; operand++)
        put_variable(copy, *operand, 6);
}

/* Changes the code or an operand, or cuts the record short. Returns how often to write it. */
static uint32_t change(GRand *random, Record *record) {
    uint64_t *number = (uint64_t *)record->next - 1 + below(random, operands_left(record) + 1);
    switch (below(random, 8)) {
    case 0:
        return 2 * below(random, 2);
    case 1:
        record->end = number + 1;
        break;
    case 2:
        *number = (UINT64_C(1) << below(random, 64)) - below(random, 2);
        break;
    case 3:
        *number ^= 1u << below(random, 8);
        break;
    case 4:
    case 5:
        *number += below(random, 5) - UINT64_C(2);
        break;
    default:
        *number = below(random, 1u << below(random, 7));
    }
    return 1;
}

/* The other blocks are much the same in every file. */
static bool matters(const BitBlock *block) {
    return block->id <= BLOCK_TYPES || block->id == BLOCK_STRINGS;
}

static void copy_block(Copy *copy, BitBlock *block, uint32_t depth) {
    uint32_t width = depth ? INNER_WIDTH : OUTER_WIDTH;
    uint32_t abbreviation = FIRST_ABBREVIATION;
    for (Record record; next_entry(block, &record);) {
        if (record.is_block && depth < DEEPEST_BLOCK) {
            put_fixed(copy, ENTER_BLOCK, width);
            put_variable(copy, record.block.id, 8);
            put_variable(copy, INNER_WIDTH, 4);
            align(copy);
            size_t start = copy->bits += WORD;
            copy_block(copy, &record.block, depth + 1);
            size_t end = copy->bits;
            copy->bits = start - WORD;
            put_fixed(copy, (end - start) / WORD, WORD);
            copy->bits = end;
        } else if (!record.is_block) {
            bool is_victim = matters(block) && copy->records++ == copy->victim;
            for (uint32_t times = is_victim ? change(copy->random, &record) : 1; times--;)
                if (record.blob.length)
                    put_record_with_blob(copy, &record, abbreviation++);
                else
                    put_record(copy, &record, width);
        }
    }
    put_fixed(copy, END_BLOCK, depth ? width : 0);
    align(copy);
}

/* Returns false if the stream is too damaged to be read. */
static bool copy_file(Copy *copy, const Source *source) {
    if (setjmp(copy->compilation.failure))
        return false;
    Reader reader = {.compilation = &copy->compilation, .file = &copy->compilation.module_arena};
    Stream stream;
    BitBlock file = stream_open(&stream, &reader, source);
    copy->bits = copy->records = 0;
    put_fixed(copy, 0xdec04342, WORD);
    copy_block(copy, &file, 0);
    return copy->records;
}

/* The first copy has no room, and only counts. The last byte stays, as it holds the options. */
size_t mutate(GRand *random, uint8_t *bytes, size_t size, size_t room) {
    Copy copy = {.random = random, .victim = UINT32_MAX};
    Source source = {.text = arena_copy(&copy.compilation.module_arena, bytes, size),
                     .length = size - 1};
    size_t new_size = 0;
    if (copy_file(&copy, &source)) {
        copy.victim = below(random, copy.records);
        copy.bytes = memset(bytes, 0, room);
        copy.room = room - 1;
        copy_file(&copy, &source);
        new_size = MIN(copy.bits / 8 + 1, room);
        bytes[new_size - 1] = (uint8_t)source.text[size - 1];
    }
    arena_destroy(&copy.compilation.module_arena);
    return new_size;
}
