/* A file's module: its tables and its symbols. */
#include "04-read/bitcode/bitcode.h"
#include "04-read/bitcode/tables.h"

#include <glib.h>

enum {
    CODE_VERSION = 1,
    CODE_TRIPLE = 2,
    CODE_DATA_LAYOUT = 3,
    CODE_ASSEMBLY = 4,
    CODE_SECTION_NAME = 5,
    CODE_VARIABLE = 7,
    CODE_FUNCTION = 8,
    CODE_ALIAS = 14,
    CODE_INDIRECT_FUNCTION = 15,
};

typedef struct Initialiser {
    CgenSymbol symbol;
    Type type;
    uint64_t value;
} Initialiser;

typedef struct ModuleReader {
    Bitcode *bitcode;
    ARRAY(Initialiser) initialisers;
    Ids defined; /* the functions, in the order in which their bodies come */
    uint32_t body_count;
} ModuleReader;

/* The optional operand this far ahead. */
static uint64_t peek_operand(const Record *record, uint32_t distance) {
    return distance < operands_left(record) ? record->next[distance] : 0;
}

static Name take_name(Bitcode *bitcode, Record *record) {
    uint32_t offset = take_index(record, (uint64_t)bitcode->strings.length + 1);
    return (Name){bitcode->strings.text + offset,
                  take_index(record, (uint64_t)bitcode->strings.length - offset + 1)};
}

static LlvmLinkage take_linkage(Record *record) {
    static const uint8_t linkages[] = {
        [2] = LLVM_APPENDING,    [3] = LLVM_INTERNAL,  [7] = LLVM_EXTERN_WEAK,
        [8] = LLVM_WEAK,         [9] = LLVM_PRIVATE,   [12] = LLVM_AVAILABLE_EXTERNALLY,
        [16] = LLVM_WEAK,        [17] = LLVM_WEAK_ODR, [18] = LLVM_LINKONCE,
        [19] = LLVM_LINKONCE_ODR};
    return linkages[take_index(record, COUNT_OF(linkages))];
}

static Visibility take_visibility(Record *record) {
    return operands_left(record) ? take_index(record, VISIBILITY_PROTECTED + 1)
                                 : VISIBILITY_DEFAULT;
}

static void take_placement(Bitcode *bitcode, Record *record, Symbol *symbol) {
    uint32_t alignment = decode_alignment(bitcode, take_operand(record));
    uint32_t section = take_index(record, (uint64_t)bitcode->sections.count + 1);
    if (alignment)
        symbol->alignment = alignment;
    if (section)
        symbol->section = reader_keep(bitcode->reader, bitcode->sections.items[section - 1]);
    symbol->visibility = take_visibility(record);
}

static uint32_t decode_space(Reader *reader, uint64_t space) {
    return CGEN_SPACE_OF(reader_pointer_type(reader, space));
}

static CgenSymbol declare(Bitcode *bitcode, Name name, const Symbol *symbol, LlvmLinkage linkage) {
    Reader *reader = bitcode->reader;
    CgenSymbol id = reader_new_symbol(reader, name, symbol->space);
    reader_declare(reader, id, *symbol, linkage);
    Constant address = {.kind = CONSTANT_SYMBOL, .type = CGEN_POINTER(symbol->space), .bits = id};
    PUSH(reader->file, bitcode->values,
         (ValueEntry){.kind = ENTRY_CONSTANT, .type = address.type, .constant = address});
    return id;
}

static void read_variable_record(ModuleReader *module, Record *record) {
    enum { THREAD_LOCAL = 0, SET_OUTSIDE = 2, IS_LOCAL = 6 }; /* after the visibility */
    Bitcode *bitcode = module->bitcode;
    Reader *reader = bitcode->reader;
    Name name = take_name(bitcode, record);
    Type type = take_type(bitcode, record);
    uint64_t properties = take_operand(record);
    uint64_t initialiser = take_operand(record);
    LlvmLinkage linkage = take_linkage(record);
    Symbol symbol = {.is_defined = initialiser,
                     .space = decode_space(reader, properties >> 2),
                     .size = type_size(reader->module, type),
                     .alignment = type_alignment(reader->module, type)};
    take_placement(bitcode, record, &symbol);
    if (peek_operand(record, THREAD_LOCAL))
        refuse(reader, "'thread_local' is not supported");
    symbol.is_constant = properties & 1 && !peek_operand(record, SET_OUTSIDE);
    symbol.is_local = peek_operand(record, IS_LOCAL);
    CgenSymbol id = declare(bitcode, name, &symbol, linkage);
    if (initialiser)
        PUSH(reader->file, module->initialisers, (Initialiser){id, type, initialiser - 1});
}

static void read_alias(ModuleReader *module, Record *record) {
    enum { IS_LOCAL = 3 }; /* after the visibility */
    Bitcode *bitcode = module->bitcode;
    Name name = take_name(bitcode, record);
    take_operand(record);
    Symbol symbol = {.kind = SYMBOL_ALIAS,
                     .is_defined = true,
                     .space = decode_space(bitcode->reader, take_operand(record))};
    uint64_t meant = take_operand(record);
    LlvmLinkage linkage = take_linkage(record);
    symbol.visibility = take_visibility(record);
    symbol.is_local = peek_operand(record, IS_LOCAL);
    CgenSymbol id = declare(bitcode, name, &symbol, linkage);
    PUSH(bitcode->reader->file, module->initialisers,
         (Initialiser){id, CGEN_POINTER(symbol.space), meant});
}

static CgenSignature signature_of(Bitcode *bitcode, const TypeEntry *type) {
    CgenParameter *parameters =
        NEW_ARRAY(bitcode->reader->kept, CgenParameter, type->parameter_count);
    for (uint32_t index = 0; index < type->parameter_count; index++)
        parameters[index].type = bitcode->types.items[type->parameters[index]].type;
    return (CgenSignature){.parameters = parameters,
                           .parameter_count = type->parameter_count,
                           .result.type = type->type};
}

static void read_function(ModuleReader *module, Record *record) {
    enum { PROLOGUE = 2, PREFIX = 5, IS_LOCAL = 7, SPACE = 8 }; /* after the visibility */
    Bitcode *bitcode = module->bitcode;
    Reader *reader = bitcode->reader;
    Name name = take_name(bitcode, record);
    const TypeEntry *type = take_type_entry(bitcode, record);
    Symbol symbol = {.kind = SYMBOL_FUNCTION, .signature = signature_of(bitcode, type)};
    symbol.signature.convention = reader_convention(reader, take_operand(record));
    symbol.is_defined = !take_operand(record);
    if (is_intrinsic_name(name) && !symbol.is_defined) {
        PUSH(reader->file, bitcode->values,
             (ValueEntry){.kind = ENTRY_INTRINSIC, .type = CGEN_POINTER(0), .intrinsic = name});
        return;
    }
    LlvmLinkage linkage = take_linkage(record);
    apply_attribute_list(bitcode, take_operand(record), &symbol.signature, &symbol);
    take_placement(bitcode, record, &symbol);
    if (symbol.is_defined &&
        (type->is_variadic || peek_operand(record, PROLOGUE) || peek_operand(record, PREFIX)))
        refuse(reader,
               "'@%.*s' has variable arguments, a prefix or a prologue, which are not supported",
               NAME_ARGUMENTS(name));
    symbol.is_local = peek_operand(record, IS_LOCAL);
    symbol.space = decode_space(reader, peek_operand(record, SPACE));
    CgenSymbol id = declare(bitcode, name, &symbol, linkage);
    if (symbol.is_defined)
        PUSH(reader->file, module->defined, id);
}

static void read_text_record(Bitcode *bitcode, Record *record) {
    Reader *reader = bitcode->reader;
    Name text = take_text(record, reader->file, operands_left(record));
    if (record->code == CODE_TRIPLE)
        reader_triple(reader, text);
    else if (record->code == CODE_ASSEMBLY)
        reader_assembly(reader, text);
    else if (record->code == CODE_SECTION_NAME)
        PUSH(reader->file, bitcode->sections, text);
    else if (strchr(text.text, 'A'))
        bitcode->stack_space = (uint32_t)strtoul(strchr(text.text, 'A') + 1, NULL, 10);
}

static void read_module_record(ModuleReader *module, Record *record) {
    enum { VERSION = 2 };
    if (record->code == CODE_VERSION && take_operand(record) != VERSION)
        refuse_damage(record->stream, "its module has an unknown version");
    else if (record->code >= CODE_TRIPLE && record->code <= CODE_SECTION_NAME)
        read_text_record(module->bitcode, record);
    else if (record->code == CODE_VARIABLE)
        read_variable_record(module, record);
    else if (record->code == CODE_FUNCTION)
        read_function(module, record);
    else if (record->code == CODE_ALIAS)
        read_alias(module, record);
    else if (record->code == CODE_INDIRECT_FUNCTION)
        refuse(module->bitcode->reader, "'ifunc' is not supported");
}

static void read_scopes(Bitcode *bitcode, BitBlock *block) {
    Arena *arena = bitcode->reader->file;
    for (Record record; next_record(block, &record);)
        PUSH(arena, bitcode->scopes, take_text(&record, arena, operands_left(&record)));
}

static void note_body(ModuleReader *module, const BitBlock *block) {
    Reader *reader = module->bitcode->reader;
    if (module->body_count == module->defined.count)
        refuse_damage(block->stream, "there is a body without a function");
    UnreadBody *body = NEW(reader->file, UnreadBody);
    *body = (UnreadBody){module->bitcode, *block, module->defined.items[module->body_count++]};
    symbol_at(reader->module, body->symbol)->location = reader->location;
    while (reader->unread.count <= body->symbol)
        PUSH(reader->file, reader->unread, NULL);
    reader->unread.items[body->symbol] = body;
}

static void read_inner_block(ModuleReader *module, BitBlock *block) {
    static void (*const readers[BLOCK_ID_COUNT])(Bitcode *, BitBlock *) = {
        [BLOCK_TYPES] = read_type_table,
        [BLOCK_ATTRIBUTE_GROUPS] = read_attribute_groups,
        [BLOCK_ATTRIBUTE_LISTS] = read_attribute_lists,
        [BLOCK_CONSTANTS] = read_constants,
        [BLOCK_METADATA_KINDS] = read_metadata_kinds,
        [BLOCK_METADATA] = read_metadata,
        [BLOCK_SCOPES] = read_scopes,
    };
    if (block->id == BLOCK_FUNCTION)
        note_body(module, block);
    else if (block->id < BLOCK_ID_COUNT && readers[block->id])
        readers[block->id](module->bitcode, block);
}

/* Returns the module's block, and finds the names of its symbols, which follow it. */
static BitBlock open_module(Bitcode *bitcode, const Source *source) {
    BitBlock file = stream_open(&bitcode->stream, bitcode->reader, source);
    BitBlock module = {0};
    for (Record record; next_entry(&file, &record) && record.is_block;) {
        BitBlock block = record.block;
        if (block.id == BLOCK_MODULE && module.stream)
            refuse(bitcode->reader, "the bitcode holds several modules, where one is supported");
        if (block.id == BLOCK_MODULE)
            module = block;
        if (block.id == BLOCK_STRINGS && module.stream && next_record(&block, &record)) {
            bitcode->strings = record.blob;
            return module;
        }
    }
    refuse_damage(&bitcode->stream, "it lacks a module or its names");
}

void read_bitcode(Reader *reader, const Source *source) {
    Bitcode *bitcode = NEW(reader->file, Bitcode);
    bitcode->reader = reader;
    ModuleReader module = {.bitcode = bitcode};
    BitBlock block = open_module(bitcode, source);
    for (Record record; next_entry(&block, &record);) {
        if (record.is_block)
            read_inner_block(&module, &record.block);
        else
            read_module_record(&module, &record);
    }
    if (module.body_count < module.defined.count)
        refuse_damage(&bitcode->stream, "a function lacks its body");
    bitcode->global_count = bitcode->values.count;
    for (uint32_t index = 0; index < module.initialisers.count; index++) {
        const Initialiser *initialiser = &module.initialisers.items[index];
        reader->location = symbol_at(reader->module, initialiser->symbol)->location;
        const Constant *constant = constant_at(bitcode, initialiser->value);
        reader_expect_type(reader, constant->type, initialiser->type);
        reader_initialise(reader, initialiser->symbol, constant);
    }
    reader->format = bitcode;
    reader->metadata = metadata_in_bitcode;
    reader_apply_metadata(reader);
}

static void find_target_in_group(const Group *group, TargetRequest *request) {
    for (uint32_t index = 0; index < group->members.count; index++) {
        Attribute attribute = group->members.items[index].attribute;
        if (!attribute.name || !*attribute.value)
            continue;
        if (!request->stated_processor && g_str_equal(attribute.name, "target-cpu"))
            request->stated_processor = attribute.value;
        if (!request->stated_features && g_str_equal(attribute.name, "target-features"))
            request->stated_features = attribute.value;
    }
}

void find_target_in_bitcode(Compilation *compilation, TargetRequest *request) {
    Reader reader = {.compilation = compilation,
                     .kept = &compilation->module_arena,
                     .file = &compilation->scratch};
    Bitcode bitcode = {.reader = &reader};
    BitBlock module = open_module(&bitcode, &compilation->source);
    for (Record record; !bitcode.groups.count && next_entry(&module, &record);)
        if (record.is_block && record.block.id == BLOCK_ATTRIBUTE_GROUPS)
            read_attribute_groups(&bitcode, &record.block);
    for (uint32_t index = 0; index < bitcode.groups.count; index++)
        find_target_in_group(&bitcode.groups.items[index], request);
    request->stated_location = 1;
}
