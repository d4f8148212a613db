/* The metadata as a tree, which goes into an object as MessagePack and into assembly as YAML. All
 * of it lies in the module's memory. */
#ifndef AMDGPU_PROGRAM_DOCUMENT_H
#define AMDGPU_PROGRAM_DOCUMENT_H

#include "../family.h"

typedef enum EntryKind { ENTRY_MAP, ENTRY_LIST, ENTRY_TEXT, ENTRY_NUMBER, ENTRY_TRUTH } EntryKind;

typedef struct Entry {
    struct Entry *next; /* in its map or list */
    const char *key;    /* in a map */
    EntryKind kind;
    uint32_t count; /* of members, or of bytes of text */
    union {
        struct {
            struct Entry *first, *last;
        };
        const char *text; /* not copied, and not terminated */
        int64_t number;
    };
} Entry;

Entry *new_entry(CgenContext *context, EntryKind kind);
Entry *new_text(CgenContext *context, const char *text, size_t length);
Entry *new_number(CgenContext *context, EntryKind kind, int64_t number);
/* `key` is NULL for a list. Returns the member. */
Entry *add_member(Entry *parent, const char *key, Entry *member);

/* The YAML of a `.amdgpu_metadata` block, which starts at `location` and outlives the tree. */
Entry *parse_document(CgenContext *context, const char *text, CgenLocation location);
/* Prints the `.amdgpu_metadata` block. */
void print_document(CgenContext *context, const Entry *root);
/* Adds the note to the object. */
void write_document(CgenContext *context, const Entry *root);

#endif
