/* Global variables and aliases. */
#include "16-emit/emit.h"

#include "03-ir/module.h"

#include <elf.h>
#include <inttypes.h>
#include <stdlib.h>

static CgenContents contents_of(const Symbol *variable) {
    if (variable->references.count)
        return CGEN_CONTENTS_DATA; /* the loader writes the addresses */
    if (variable->is_constant)
        return CGEN_CONTENTS_CONSTANTS;
    const char *zeros = usual_section_name(CGEN_CONTENTS_ZEROS);
    return variable->bytes ||
                   (variable->section && strncmp(variable->section, zeros, strlen(zeros)) != 0)
               ? CGEN_CONTENTS_DATA
               : CGEN_CONTENTS_ZEROS;
}

static bool is_stored(Compilation *compilation, const Symbol *symbol) {
    return symbol->kind == SYMBOL_FUNCTION ||
           compilation->family->program->is_stored(&compilation->context, symbol->space);
}

static void emit_bytes(Object *object, const Symbol *variable, uint64_t start, uint64_t end) {
    const uint8_t *bytes = variable->bytes ? variable->bytes + start : NULL;
    object_append(object, bytes, end - start);
    object_print_bytes(object, bytes, end - start);
}

static void print_address(Object *object, CgenSymbol symbol, int64_t addend) {
    if (!object->wants_text)
        return;
    object_print(object, "%s", object_spelling(object, symbol));
    if (addend)
        object_print(object, "%+" PRId64, addend);
    object_print(object, "\n");
}

static void emit_reference(Object *object, const Symbol *variable, const Reference *reference) {
    Compilation *compilation = object->compilation;
    const Symbol *named = symbol_at(compilation->module, reference->symbol);
    uint32_t type = plain_relocation(object, reference->bytes, 0);
    if (!type || !is_stored(compilation, named))
        fail(compilation, variable->location,
             "the address of '%s' is not known when the initialiser of '%s' is loaded", named->name,
             variable->name);
    object_relocate(object, current_section(object)->size, type, reference->symbol,
                    reference->addend);
    object_append(object, NULL, reference->bytes);
    object_print(object, reference->bytes == sizeof(uint64_t) ? "\t.quad " : "\t.long ");
    print_address(object, reference->symbol, reference->addend);
}

static int compare_offsets(const void *left, const void *right) {
    uint64_t first = ((const Reference *)left)->offset;
    uint64_t second = ((const Reference *)right)->offset;
    return (first > second) - (first < second);
}

static void emit_variable(Object *object, CgenSymbol id, Symbol *variable) {
    CgenContents contents = contents_of(variable);
    const char *section = variable->is_constant && variable->references.count
                              ? ".data.rel.ro"
                              : usual_section_name(contents);
    object_enter_section(object, variable->section ? variable->section : section, contents);
    CgenContents held = current_section(object)->kind;
    if (held != contents && held != CGEN_CONTENTS_DATA &&
        (contents != CGEN_CONTENTS_CONSTANTS || held == CGEN_CONTENTS_ZEROS))
        fail(object->compilation, variable->location, "section '%s' cannot hold the variable '%s'",
             current_section(object)->name, variable->name);
    uint32_t alignment = object->summaries[id].alignment;
    object_align(object, alignment, 0);
    object_define(object, id);
    object_symbol(object, id)->size = variable->size;
    object_print_declaration(object, id);
    const char *name = object->wants_text ? object_spelling(object, id) : "";
    object_print(object, "\t.p2align %d, 0\n%s:\n", __builtin_ctz(alignment), name);

    if (variable->references.count)
        qsort(variable->references.items, variable->references.count, sizeof(Reference),
              compare_offsets);
    uint64_t done = 0;
    for (uint32_t index = 0; index < variable->references.count; index++) {
        const Reference *reference = &variable->references.items[index];
        emit_bytes(object, variable, done, reference->offset);
        emit_reference(object, variable, reference);
        done = reference->offset + reference->bytes;
    }
    emit_bytes(object, variable, done, variable->size);
    object_print(object, "\t.size %s, %" PRIu64 "\n\n", name, variable->size);
}

static void emit_alias(Object *object, CgenSymbol id, const Symbol *alias) {
    const Module *module = object->compilation->module;
    Reference meaning = {.symbol = id};
    for (uint32_t steps = 0; object->summaries[meaning.symbol].aliasee; steps++) {
        if (steps == module->symbols.count)
            fail(object->compilation, alias->location, "alias '%s' stands for itself", alias->name);
        const Reference *next = symbol_at(module, meaning.symbol)->references.items;
        meaning.symbol = next->symbol;
        meaning.addend += next->addend;
    }
    const ObjectSymbol *original = object_symbol(object, meaning.symbol);
    if (original->section == SECTION_UNDEFINED)
        fail(object->compilation, alias->location, "alias '%s' must stand for a definition",
             alias->name);
    ObjectSymbol *symbol = object_symbol(object, id);
    symbol->section = original->section;
    symbol->value = original->value + (uint64_t)meaning.addend;
    symbol->size = original->size;
    symbol->type = original->type;
    object_print_declaration(object, id);
    if (object->wants_text)
        object_print(object, "\t.set %s, ", object_spelling(object, id));
    print_address(object, meaning.symbol, meaning.addend);
}

/* These are lists for LLVM's tools, and lie in no object. */
static bool is_bookkeeping(Compilation *compilation, const Symbol *variable) {
    if (!strcmp(variable->name, "llvm.global_ctors") ||
        !strcmp(variable->name, "llvm.global_dtors")) {
        if (variable->references.count)
            fail(compilation, variable->location,
                 "global constructors and destructors are not supported; call them from a kernel");
        return true;
    }
    return !strcmp(variable->name, "llvm.used") || !strcmp(variable->name, "llvm.compiler.used") ||
           (variable->section && !strcmp(variable->section, "llvm.metadata"));
}

static bool is_emitted(Compilation *compilation, const Symbol *symbol) {
    return symbol->kind == SYMBOL_VARIABLE && symbol->is_defined &&
           is_stored(compilation, symbol) && !is_bookkeeping(compilation, symbol);
}

void emit_variables(Compilation *compilation) {
    const Module *module = compilation->module;
    Object *object = compilation->object;
    /* The first variable in a named section decides whether it is writable, so those go first. */
    for (int are_constant = 0; are_constant < 2; are_constant++) {
        for (CgenSymbol id = 1; id < module->symbols.count; id++) {
            Symbol *symbol = symbol_at(module, id);
            if ((contents_of(symbol) == CGEN_CONTENTS_CONSTANTS) == are_constant &&
                is_emitted(compilation, symbol))
                emit_variable(object, id, symbol);
        }
    }
    for (CgenSymbol id = 1; id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        if (symbol->kind == SYMBOL_ALIAS && is_stored(compilation, symbol))
            emit_alias(object, id, symbol);
        else if (object_symbol(object, id)->is_referenced && !symbol->is_defined)
            object_print_declaration(object, id);
    }
}
