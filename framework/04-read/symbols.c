/* The module's symbols. They are numbered as they are first mentioned, which depends on the format,
 * so at the end they are put in the order of their declarations. */
#include "04-read/reader.h"

#include "00-support/bits.h"

#include <inttypes.h>

CgenSymbol reader_new_symbol(Reader *reader, Name name, uint32_t space) {
    if (name_starts_with(name, "\1")) /* asks that the name be left as it is */
        name = (Name){name.text + 1, name.length - 1};
    PUSH(reader->kept, reader->module->symbols,
         (Symbol){.name = reader_keep(reader, name), .location = reader->location, .space = space});
    return reader->module->symbols.count - 1;
}

static void apply_linkage(Symbol *symbol, LlvmLinkage linkage) {
    static const struct {
        Linkage linkage;
        bool is_discardable, is_interposable;
    } meanings[] = {
        [LLVM_EXTERNAL] = {LINKAGE_EXTERNAL, false, false},
        [LLVM_EXTERN_WEAK] = {LINKAGE_WEAK, false, true},
        /* The definition elsewhere is the same, so a copy of our own serves. */
        [LLVM_AVAILABLE_EXTERNALLY] = {LINKAGE_INTERNAL, true, false},
        [LLVM_INTERNAL] = {LINKAGE_INTERNAL, false, false},
        [LLVM_PRIVATE] = {LINKAGE_PRIVATE, false, false},
        [LLVM_WEAK] = {LINKAGE_WEAK, false, true},
        [LLVM_WEAK_ODR] = {LINKAGE_WEAK, false, false},
        [LLVM_LINKONCE] = {LINKAGE_WEAK, true, true},
        [LLVM_LINKONCE_ODR] = {LINKAGE_WEAK, true, false},
        [LLVM_APPENDING] = {LINKAGE_EXTERNAL, false, false},
    };
    if (linkage == LLVM_AVAILABLE_EXTERNALLY && symbol->kind == SYMBOL_VARIABLE &&
        !symbol->is_constant) {
        symbol->is_defined = false;
        linkage = LLVM_EXTERNAL;
    }
    symbol->linkage = meanings[linkage].linkage;
    symbol->is_discardable = meanings[linkage].is_discardable;
    symbol->is_interposable = meanings[linkage].is_interposable;
    symbol->is_local |= symbol->linkage >= LINKAGE_INTERNAL ||
                        (symbol->visibility != VISIBILITY_DEFAULT && linkage != LLVM_EXTERN_WEAK);
}

/* Until its declaration a symbol is a variable without an alignment. */
static bool is_declared(const Symbol *symbol) {
    return symbol->kind != SYMBOL_VARIABLE || symbol->alignment;
}

void reader_declare(Reader *reader, CgenSymbol id, Symbol declaration, LlvmLinkage linkage) {
    Symbol *symbol = symbol_at(reader->module, id);
    if (is_declared(symbol))
        refuse(reader, "'@%s' is declared twice", symbol->name);
    if (symbol->space != declaration.space)
        fail(reader->compilation, symbol->location, "'@%s' lies in address space %u, not in %u",
             symbol->name, declaration.space, symbol->space);
    declaration.name = symbol->name;
    declaration.location = reader->location;
    if (declaration.kind == SYMBOL_VARIABLE && !declaration.alignment)
        declaration.alignment = 1;
    apply_linkage(&declaration, linkage);
    if (!declaration.is_defined && declaration.linkage >= LINKAGE_INTERNAL)
        refuse(reader, "'@%s' is local to the module, and so needs a definition", symbol->name);
    *symbol = declaration;
    PUSH(reader->file, reader->declared, id);
}

const char *reader_convention(Reader *reader, uint64_t number) {
    static const char generic[][8] = {[0] = "ccc", [8] = "fastcc", [9] = "coldcc"};
    if (number < COUNT_OF(generic) && *generic[number])
        return generic[number];
    for (const CgenConvention *own = reader->compilation->family->conventions; own && own->name;
         own++)
        if (own->number == number)
            return own->name;
    return arena_format(reader->kept, "cc%" PRIu64, number);
}

/* LLVM's own variables say things about the module, and are no part of it. */
static bool obey_if_special(Reader *reader, const Symbol *symbol) {
    if (!is_intrinsic_name(name_of(symbol->name)))
        return symbol->section && !strcmp(symbol->section, "llvm.metadata");
    bool retains =
        !strcmp(symbol->name, "llvm.used") || !strcmp(symbol->name, "llvm.compiler.used");
    for (uint32_t index = 0; retains && index < symbol->references.count; index++)
        symbol_at(reader->module, symbol->references.items[index].symbol)->is_retained = true;
    if (symbol->references.count && !strncmp(symbol->name, "llvm.global_", strlen("llvm.global_")))
        fail(reader->compilation, symbol->location,
             "global constructors and destructors are not supported");
    return true;
}

static Ids final_order(Reader *reader, const CgenSymbol *stands_for) {
    Ids order = {0};
    PUSH(reader->file, order, 0);
    for (SymbolKind kind = SYMBOL_VARIABLE; kind <= SYMBOL_ALIAS; kind++) {
        for (uint32_t index = 0; index < reader->declared.count; index++) {
            CgenSymbol id = reader->declared.items[index];
            const Symbol *symbol = symbol_at(reader->module, id);
            if (symbol->kind == kind && (!stands_for || stands_for[id] == id) &&
                !obey_if_special(reader, symbol))
                PUSH(reader->file, order, id);
        }
    }
    return order;
}

typedef struct Renumbering {
    Reader *reader;
    const Symbol *old;
    CgenSymbol *numbers; /* by old number; 0 for one that is dropped */
} Renumbering;

static CgenSymbol renumbered(void *data, CgenSymbol id) {
    const Renumbering *renumbering = data;
    const Symbol *symbol = &renumbering->old[id];
    if (!renumbering->numbers[id])
        fail(renumbering->reader->compilation, symbol->location,
             is_declared(symbol) ? "'@%s' is not part of the program, and has no address"
                                 : "'@%s' is not declared",
             symbol->name);
    return renumbering->numbers[id];
}

/* Makes each alias stand for something other than an alias. */
static void flatten_aliases(Reader *reader) {
    const Module *module = reader->module;
    for (CgenSymbol id = 1; id < module->symbols.count; id++) {
        const Symbol *alias = symbol_at(module, id);
        for (uint32_t depth = 0; alias->kind == SYMBOL_ALIAS; depth++) {
            Reference *reference = alias->references.items;
            const Symbol *meant = symbol_at(module, reference->symbol);
            if (!meant->is_defined || depth == DEEPEST_NESTING)
                fail(reader->compilation, alias->location,
                     "the alias '@%s' does not lead to a definition", alias->name);
            if (meant->kind != SYMBOL_ALIAS)
                break;
            reference->symbol = meant->references.items->symbol;
            reference->addend += meant->references.items->addend;
        }
    }
}

void reader_finish_symbols(Reader *reader, const CgenSymbol *stands_for) {
    Module *module = reader->module;
    uint32_t count = module->symbols.count;
    Ids order = final_order(reader, stands_for);
    Renumbering renumbering = {
        reader, arena_copy(reader->file, module->symbols.items, count * sizeof(Symbol)),
        NEW_ARRAY(reader->file, CgenSymbol, count)};
    for (CgenSymbol id = 1; id < order.count; id++)
        renumbering.numbers[order.items[id]] = id;
    for (CgenSymbol id = 1; stands_for && id < count; id++)
        renumbering.numbers[id] = renumbering.numbers[stands_for[id]];
    module->symbols.count = order.count;
    uint32_t unnamed = 0;
    for (CgenSymbol id = 1; id < order.count; id++) {
        Symbol *symbol = symbol_at(module, id);
        *symbol = renumbering.old[order.items[id]];
        if (!*symbol->name)
            symbol->name = arena_format(reader->kept, "__unnamed_%u", ++unnamed);
        for (uint32_t index = 0; index < symbol->references.count; index++) {
            Reference *reference = &symbol->references.items[index];
            reference->symbol = renumbered(&renumbering, reference->symbol);
        }
        if (symbol->body) {
            symbol->body->symbol = id;
            function_renumber_symbols(symbol->body, renumbered, &renumbering);
        }
    }
    flatten_aliases(reader);
}
