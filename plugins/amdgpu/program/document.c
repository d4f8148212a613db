#include "document.h"

#include "state.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

enum { NOTE_METADATA = 32 };

Entry *new_entry(CgenContext *context, EntryKind kind) {
    Entry *entry = allocate_in_module(context, sizeof(Entry));
    entry->kind = kind;
    return entry;
}

Entry *new_text(CgenContext *context, const char *text, size_t length) {
    Entry *entry = new_entry(context, ENTRY_TEXT);
    entry->text = text;
    entry->count = (uint32_t)length;
    return entry;
}

Entry *new_number(CgenContext *context, EntryKind kind, int64_t number) {
    Entry *entry = new_entry(context, kind);
    entry->number = number;
    return entry;
}

Entry *add_member(Entry *parent, const char *key, Entry *member) {
    member->key = key;
    *(parent->count++ ? &parent->last->next : &parent->first) = member;
    parent->last = member;
    return member;
}

/* MessagePack. Without `bytes`, it is only measured. */
typedef struct Packer {
    uint8_t *bytes;
    size_t count;
} Packer;

static void pack_bytes(Packer *packer, const void *bytes, size_t count) {
    if (packer->bytes)
        memcpy(packer->bytes + packer->count, bytes, count);
    packer->count += count;
}

/* A type byte, then a big-endian number of `width` bytes. */
static void pack_head(Packer *packer, uint32_t type, uint64_t number, uint32_t width) {
    uint8_t head[1 + sizeof number] = {(uint8_t)type};
    for (uint32_t index = 0; index < width; index++)
        head[width - index] = (uint8_t)(number >> 8 * index);
    pack_bytes(packer, head, 1 + width);
}

/* A count goes into the type byte if it is below `small_limit`, else into 16 or 32 bits. */
static void pack_count(Packer *packer, uint32_t count, uint32_t small_type, uint32_t small_limit,
                       uint32_t type) {
    if (count < small_limit)
        pack_head(packer, small_type | count, 0, 0);
    else
        pack_head(packer, type + (count > UINT16_MAX), count, count > UINT16_MAX ? 4 : 2);
}

static void pack_text(Packer *packer, const char *text, size_t length) {
    pack_count(packer, (uint32_t)length, 0xa0, 32, 0xda);
    pack_bytes(packer, text, length);
}

static void pack_entry(Packer *packer, const Entry *entry) {
    switch (entry->kind) {
    case ENTRY_TEXT:
        pack_text(packer, entry->text, entry->count);
        return;
    case ENTRY_TRUTH:
        pack_head(packer, entry->number ? 0xc3 : 0xc2, 0, 0);
        return;
    case ENTRY_NUMBER:
        if (entry->number >= 0 && entry->number <= UINT32_MAX)
            pack_count(packer, (uint32_t)entry->number, 0, 128, 0xcd);
        else
            pack_head(packer, entry->number < 0 ? 0xd3 : 0xcf, (uint64_t)entry->number, 8);
        return;
    case ENTRY_MAP:
        pack_count(packer, entry->count, 0x80, 16, 0xde);
        break;
    case ENTRY_LIST:
        pack_count(packer, entry->count, 0x90, 16, 0xdc);
        break;
    }
    for (const Entry *member = entry->first; member; member = member->next) {
        if (member->key)
            pack_text(packer, member->key, strlen(member->key));
        pack_entry(packer, member);
    }
}

void write_document(CgenContext *context, const Entry *root) {
    Packer measure = {0};
    pack_entry(&measure, root);
    Packer packer = {.bytes = allocate_in_module(context, measure.count)};
    pack_entry(&packer, root);
    context->object->add_note(context, "AMDGPU", NOTE_METADATA, packer.bytes, packer.count);
}

/* Whether a reader of YAML might take the text for a number, a truth value or nothing. */
static bool is_ambiguous(const char *text, size_t length) {
    static const char *const words[] = {"y",  "n",   "yes",  "no",  "true",    "false",
                                        "on", "off", "null", "inf", "infinity"};
    char lower[sizeof "infinity"] = {0};
    for (size_t index = 0; index < length && index + 1 < sizeof lower; index++)
        lower[index] = (char)tolower((unsigned char)text[index]);
    for (size_t index = 0; index < COUNT_OF(words) && length < sizeof lower; index++)
        if (!strcmp(lower, words[index]))
            return true;
    return !length || !(islower((unsigned char)*lower) || *lower == '_') ||
           !strncmp(lower, "nan", strlen("nan"));
}

static void print_text(CgenContext *context, const char *text, size_t length) {
    bool needs_tag = is_ambiguous(text, length);
    bool is_plain = !needs_tag;
    for (size_t index = 0; index < length; index++)
        is_plain &= (unsigned char)text[index] < 0x80 &&
                    (isalnum((unsigned char)text[index]) || strchr("_.-", text[index]));
    if (is_plain) {
        context->object->print(context, " %.*s\n", (int)length, text);
        return;
    }
    char *escaped = allocate_in_module(context, 4 * length + 1);
    char *end = escaped;
    for (size_t index = 0; index < length; index++) {
        unsigned char byte = (unsigned char)text[index];
        if (byte < ' ' || byte == 0x7f || byte == '"' || byte == '\\')
            end += snprintf(end, sizeof "\\xff", "\\x%02x", byte);
        else
            *end++ = (char)byte;
    }
    context->object->print(context, " %s\"%s\"\n", needs_tag ? "!str " : "", escaped);
}

/* Goes on from a key's colon or from a list's dash. */
static void print_entry(CgenContext *context, const Entry *entry, int indent, bool follows_dash) {
    const CgenObjectServices *object = context->object;
    if (entry->kind == ENTRY_TEXT) {
        print_text(context, entry->text, entry->count);
    } else if (entry->kind == ENTRY_NUMBER) {
        object->print(context, " %" PRId64 "\n", entry->number);
    } else if (entry->kind == ENTRY_TRUTH) {
        object->print(context, " %s\n", entry->number ? "true" : "false");
    } else if (!entry->count) {
        object->print(context, " %s\n", entry->kind == ENTRY_MAP ? "{}" : "[]");
    } else {
        for (const Entry *member = entry->first; member; member = member->next) {
            bool is_first = member == entry->first;
            object->print(context, "%s%*s%s%c", is_first && !follows_dash ? "\n" : "",
                          is_first && follows_dash ? 1 : indent, "", member->key ? member->key : "",
                          member->key ? ':' : '-');
            print_entry(context, member, indent + 2, !member->key);
        }
    }
}

void print_document(CgenContext *context, const Entry *root) {
    if (!context->object->wants_text(context))
        return;
    context->object->print(context, "\t.amdgpu_metadata\n---");
    print_entry(context, root, 0, false);
    context->object->print(context, "...\n\t.end_amdgpu_metadata\n\n");
}
