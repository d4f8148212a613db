/* The tables of one file of bitcode, whose records name things by their index in these. While a
 * function is read, its own values and metadata follow the module's. */
#ifndef CGEN_READ_BITCODE_TABLES_H
#define CGEN_READ_BITCODE_TABLES_H

#include "04-read/bitcode/stream.h"

typedef struct TypeEntry {
    Type type; /* for a function, its result */
    bool is_metadata, is_function, is_variadic;
    uint32_t parameter_count;
    const uint32_t *parameters; /* indices of types */
} TypeEntry;

typedef enum EntryKind {
    ENTRY_CONSTANT,
    ENTRY_RECORD, /* a constant that names other values, and is made when it is first used */
    ENTRY_VALUE,  /* of the function */
    ENTRY_INTRINSIC,
    ENTRY_ASSEMBLY,
} EntryKind;

typedef struct ValueEntry {
    EntryKind kind;
    Type type;
    union {
        Constant constant;
        struct {
            uint64_t code;
            const uint64_t *operands;
            uint32_t count;
        } record;
        Value value;
        Name intrinsic;
        struct {
            const char *text, *constraints;
            bool has_side_effects;
        } assembly;
    };
} ValueEntry;

typedef struct MetadataEntry {
    enum { HOLDS_OTHER, HOLDS_STRING, HOLDS_VALUE, HOLDS_NODE } kind;
    uint32_t first, count; /* a node's operands in `node_operands`; or `first` is a value */
    Name text;
} MetadataEntry;

typedef struct GroupMember {
    uint64_t number, argument; /* the number is 0 for a string */
    Attribute attribute;       /* as a function has it; no name if it is dropped */
} GroupMember;

typedef struct Group {
    uint32_t position; /* 0 for the result, from 1 for a parameter, or OF_FUNCTION */
    ARRAY(GroupMember) members;
} Group;

#define OF_FUNCTION UINT32_MAX

typedef ARRAY(Name) Names;

typedef struct Bitcode {
    Stream stream;
    Reader *reader;
    Name strings;
    uint32_t stack_space; /* by the file's own data layout */
    ARRAY(TypeEntry) types;
    ARRAY(ValueEntry) values;
    uint32_t global_count; /* of values; all of them outside a function */
    ARRAY(Group) groups;
    ARRAY(Ids) attribute_lists;
    ARRAY(MetadataEntry) metadata;
    Ids node_operands;
    Names metadata_kinds, scopes, sections;
} Bitcode;

typedef struct UnreadBody {
    Bitcode *bitcode;
    BitBlock block;
    CgenSymbol symbol;
} UnreadBody;

void read_type_table(Bitcode *bitcode, BitBlock *block);
const TypeEntry *take_type_entry(Bitcode *bitcode, Record *record);
/* That of a value. */
Type take_type(Bitcode *bitcode, Record *record);
/* One more than an alignment's logarithm; gives 0 for 0. */
uint32_t decode_alignment(Bitcode *bitcode, uint64_t coded);

void read_attribute_groups(Bitcode *bitcode, BitBlock *block);
void read_attribute_lists(Bitcode *bitcode, BitBlock *block);
/* Gives attribute list number `list` to the signature's parameters, and to the symbol, if any. */
void apply_attribute_list(Bitcode *bitcode, uint64_t list, CgenSignature *signature,
                          Symbol *symbol);

void read_constants(Bitcode *bitcode, BitBlock *block);
const Constant *constant_at(Bitcode *bitcode, uint64_t id);
/* These take LLVM's codes. */
uint32_t take_cast_operation(Record *record);
uint32_t take_binary_operation(Record *record, Type type);
uint32_t take_predicate(Record *record, uint32_t *operation);

void read_metadata_kinds(Bitcode *bitcode, BitBlock *block);
void read_metadata(Bitcode *bitcode, BitBlock *block);
/* `principals` are those of the function's instructions, in order. */
void read_attachments(Bitcode *bitcode, BitBlock *block, Ids principals);
Metadata metadata_in_bitcode(Reader *reader, uint32_t node);

#endif
