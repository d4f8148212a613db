/* All bodies of one file, on one thread or by a crew. */
#include "04-read/bitcode/bitcode.h"
#include "04-read/bitcode/tables.h"

/* A body adds to these tables while it is read. A list with no room left is copied when it does. */
static void *join(Reader *reader, const Reader *leader) {
    Bitcode *bitcode = arena_copy(reader->file, leader->format, sizeof *bitcode);
    bitcode->reader = reader;
    stream_branch(&bitcode->stream, reader);
    bitcode->values.items =
        arena_copy(reader->file, bitcode->values.items, bitcode->values.count * sizeof(ValueEntry));
    bitcode->values.capacity = bitcode->values.count;
    bitcode->metadata.capacity = bitcode->metadata.count;
    bitcode->node_operands.capacity = bitcode->node_operands.count;
    reader->unread = leader->unread;
    return bitcode;
}

static void read_body_of(void *format, CgenSymbol symbol) {
    Bitcode *bitcode = format;
    if (!bitcode->reader->unread.items[symbol])
        return;
    UnreadBody body = *bitcode->reader->unread.items[symbol];
    body.bitcode = bitcode;
    body.block.stream = &bitcode->stream;
    read_bitcode_body(&body);
}

void read_bitcode_bodies(Reader *reader) {
    if (reader->crew_size && reader->unread.count) {
        read_bodies_with_crew(reader, reader->unread.count, (BodySteps){join, read_body_of});
        return;
    }
    for (CgenSymbol symbol = 1; symbol < reader->unread.count; symbol++)
        read_body_of(reader->format, symbol);
}
