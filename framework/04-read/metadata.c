/* The little of LLVM's metadata that matters to code. */
#include "04-read/reader.h"

#include "00-support/bits.h"
#include "00-support/text.h"

#include <inttypes.h>

typedef enum Meaning {
    NOTHING = 1,
    INVARIANT,
    NONTEMPORAL,
    TOLERANCE,
    EXCLUDED_SPACES,
    REGISTER_NAME,
    OF_SYMBOL,
    OF_MODULE,
    FIRST_MARK,
} Meaning;

static const struct {
    char name[28];
    Meaning meaning;
} attachments[] = {
    {"dbg", NOTHING},
    {"tbaa", NOTHING},
    {"tbaa.struct", NOTHING},
    {"alias.scope", NOTHING},
    {"noalias", NOTHING},
    {"range", NOTHING},
    {"noundef", NOTHING},
    {"nonnull", NOTHING},
    {"align", NOTHING},
    {"dereferenceable", NOTHING},
    {"dereferenceable_or_null", NOTHING},
    {"invariant.group", NOTHING},
    {"llvm.access.group", NOTHING},
    {"DIAssignID", NOTHING},
    {"annotation", NOTHING},
    {"invariant.load", INVARIANT},
    {"nontemporal", NONTEMPORAL},
    {"fpmath", TOLERANCE},
    {"noalias.addrspace", EXCLUDED_SPACES},
};

static void defer(Reader *reader, Annotation annotation) {
    annotation.location = reader->location;
    PUSH(reader->file, reader->annotations, annotation);
}

static void defer_for_value(Reader *reader, Meaning meaning, Value value, uint32_t node) {
    defer(reader, (Annotation){.meaning = meaning,
                               .node = node,
                               .symbol = reader->function->symbol,
                               .value = value});
}

/* Any other name is a mark. Marks only permit things, so those past the last bit can be dropped. */
static uint32_t find_meaning(Reader *reader, Name name) {
    for (size_t index = 0; index < COUNT_OF(attachments); index++)
        if (name_is(name, attachments[index].name))
            return attachments[index].meaning;
    Module *module = reader->module;
    if (module->marks.count == MARK_COUNT)
        return NOTHING;
    PUSH(reader->kept, module->marks, reader_keep(reader, name));
    return FIRST_MARK + module->marks.count - 1;
}

static uint32_t meaning_of(Reader *reader, Name name) {
    return reader_enlist(reader, LIST_OF_MARKS, name, find_meaning);
}

static void add_mark(Node *node, uint32_t meaning) {
    if (meaning >= FIRST_MARK)
        node->detail.access.marks |= 1u << (meaning - FIRST_MARK);
}

void reader_attach(Reader *reader, Name name, uint32_t handle) {
    Node *node = node_at(reader->function, reader->principal);
    if (node->operation == CGEN_OP_FDIV || node->operation == CGEN_OP_SQRT) {
        if (name_is(name, "fpmath"))
            defer_for_value(reader, TOLERANCE, reader->principal, handle);
    } else if (node->operation >= CGEN_OP_LOAD && node->operation <= CGEN_OP_MEMSET) {
        uint32_t meaning = meaning_of(reader, name);
        if (meaning == INVARIANT && node->operation == CGEN_OP_LOAD)
            node->flags |= CGEN_FLAG_INVARIANT;
        else if (meaning == NONTEMPORAL)
            node->flags |= CGEN_FLAG_NONTEMPORAL;
        else if (meaning == EXCLUDED_SPACES)
            defer_for_value(reader, EXCLUDED_SPACES, reader->principal, handle);
        add_mark(node, meaning);
    }
}

void reader_attach_to_symbol(Reader *reader, CgenSymbol symbol, Name name, uint32_t node) {
    if (!name_is(name, "dbg"))
        defer(reader,
              (Annotation){.meaning = OF_SYMBOL, .node = node, .symbol = symbol, .name = name});
}

void reader_named_metadata(Reader *reader, Name name, uint32_t node) {
    if (!reader->is_library && !name_starts_with(name, "llvm.dbg."))
        defer(reader, (Annotation){.meaning = OF_MODULE, .node = node, .name = name});
}

void reader_name_register(Reader *reader, Value value, uint32_t node) {
    defer_for_value(reader, REGISTER_NAME, value, node);
}

static bool is_integer(const MetadataItem *item) {
    return item->kind == METADATA_NUMBER && CGEN_KIND_OF(item->type) == CGEN_KIND_INTEGER &&
           CGEN_WIDTH_OF(item->type) <= 64;
}

/* The integers and strings, one a line. */
static const char *as_lines(Reader *reader, const MetadataItem *items, uint32_t count) {
    Text text = {0};
    Writer writer = {reader->local, &text};
    RESERVE(reader->local, text, 8 * (size_t)count);
    for (const MetadataItem *item = items; item < items + count; item++) {
        if (item->kind == METADATA_STRING)
            write_bytes(writer, item->text.text, item->text.length);
        else if (is_integer(item))
            write_number(writer,
                         item->type == CGEN_I1 ? (int64_t)item->bits
                                               : sign_extend(item->bits, CGEN_WIDTH_OF(item->type)),
                         10);
        else
            continue;
        write_bytes(writer, "\n", 1);
    }
    return text.count ? arena_text(reader->kept, text.items, text.count - 1) : "";
}

/* The first operand of !vec_type_hint is there for its type, which is given as a number. */
static const char *symbol_text(Reader *reader, Name name, Metadata metadata) {
    if (name_is(name, "vec_type_hint") && metadata.count)
        metadata.items[0] = (MetadataItem){
            .kind = METADATA_NUMBER, .type = CGEN_I64, .bits = metadata.items[0].type};
    return as_lines(reader, metadata.items, metadata.count);
}

static const char *attribute_name_for(Reader *reader, Name attachment) {
    char *name = NEW_ARRAY(reader->kept, char, attachment.length + sizeof "!");
    *name = '!';
    memcpy(name + 1, attachment.text, attachment.length);
    return name;
}

static void apply_to_module(Reader *reader, Name name, Metadata list) {
    Module *module = reader->module;
    bool are_flags = name_is(name, "llvm.module.flags");
    for (uint32_t index = 0; index < list.count && !name_is(name, "llvm.dbg.cu"); index++) {
        if (list.items[index].kind != METADATA_NODE)
            continue;
        Metadata node = reader->metadata(reader, (uint32_t)list.items[index].bits);
        const MetadataItem *items = node.items;
        if (!are_flags)
            PUSH(reader->kept, module->metadata,
                 attribute_of(reader_keep(reader, name), as_lines(reader, items, node.count)));
        else if (node.count == 3 && items[1].kind == METADATA_STRING &&
                 (items[2].kind == METADATA_STRING || is_integer(&items[2])))
            PUSH(reader->kept, module->flags,
                 attribute_of(reader_keep(reader, items[1].text), as_lines(reader, items + 2, 1)));
    }
}

/* Marks the access "noalias.addrspace.N" for each of the first few spaces in the ranges. */
static void exclude_spaces(Reader *reader, Node *node, Metadata ranges) {
    enum { SPACES_MARKED = 8 };
    for (uint32_t index = 0; index + 1 < ranges.count; index += 2) {
        const MetadataItem *range = &ranges.items[index];
        if (!is_integer(range) || !is_integer(range + 1))
            refuse(reader, "!noalias.addrspace lists pairs of integers");
        for (uint64_t space = range->bits; space < range[1].bits && space < SPACES_MARKED;
             space++) {
            char *name = arena_format(reader->local, "noalias.addrspace.%" PRIu64, space);
            add_mark(node, meaning_of(reader, name_of(name)));
        }
    }
}

static void apply_to_value(Reader *reader, Meaning meaning, Node *node, Metadata metadata) {
    MetadataItem first = metadata.count ? metadata.items[0] : (MetadataItem){0};
    if (meaning == EXCLUDED_SPACES) {
        exclude_spaces(reader, node, metadata);
    } else if (meaning == TOLERANCE) {
        if (first.kind != METADATA_NUMBER || first.type != CGEN_F32)
            refuse(reader, "!fpmath holds one float");
        node->detail.bits = first.bits;
    } else {
        if (first.kind != METADATA_STRING)
            refuse(reader, "a register is named by metadata that holds one string");
        node->detail.text = reader_keep(reader, first.text);
    }
}

void reader_apply_metadata(Reader *reader) {
    for (uint32_t index = 0; index < reader->annotations.count; index++) {
        const Annotation *annotation = &reader->annotations.items[index];
        Metadata metadata = reader->metadata(reader, annotation->node);
        Symbol *symbol = symbol_at(reader->module, annotation->symbol);
        reader->location = annotation->location;
        if (annotation->meaning == OF_MODULE)
            apply_to_module(reader, annotation->name, metadata);
        else if (annotation->meaning == OF_SYMBOL)
            PUSH(reader->kept, symbol->attributes,
                 attribute_of(attribute_name_for(reader, annotation->name),
                              symbol_text(reader, annotation->name, metadata)));
        else
            apply_to_value(reader, annotation->meaning, node_at(symbol->body, annotation->value),
                           metadata);
        arena_release(reader->local, (ArenaMark){0});
    }
    reader->annotations.count = 0;
}
