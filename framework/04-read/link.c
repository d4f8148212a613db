/* Takes from libraries the definitions that the module needs, and makes them internal. The module's
 * own definition of a name wins, then the first library's. Bodies in bitcode are read only now. */
#include "04-read/link.h"

#include "04-read/bitcode/bitcode.h"

typedef struct Linker {
    Reader *reader;
    uint32_t own_count; /* the symbols below this are the module's */
    NameTable names;    /* the symbol that each name that is not local stands for */
    CgenSymbol *stands_for;
    Ids pending;
} Linker;

static bool is_local(const Symbol *symbol) {
    return symbol->linkage >= LINKAGE_INTERNAL || !*symbol->name;
}

static void index_names(Linker *linker) {
    const Module *module = linker->reader->module;
    for (CgenSymbol id = 1; id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        if (is_local(symbol))
            continue;
        uint32_t *chosen = name_slot(&linker->names, name_of(symbol->name));
        if (!*chosen || (symbol->is_defined && !symbol_at(module, *chosen)->is_defined))
            *chosen = id;
    }
}

static CgenSymbol need(void *data, CgenSymbol id) {
    Linker *linker = data;
    Reader *reader = linker->reader;
    if (linker->stands_for[id])
        return id;
    const Symbol *symbol = symbol_at(reader->module, id);
    CgenSymbol chosen = is_local(symbol) ? id : name_find(&linker->names, name_of(symbol->name));
    if (symbol_at(reader->module, chosen)->space != symbol->space)
        fail(reader->compilation, symbol->location,
             "'@%s' lies in address space %u here, and in %u in another file", symbol->name,
             symbol->space, symbol_at(reader->module, chosen)->space);
    if (!linker->stands_for[chosen])
        PUSH(reader->file, linker->pending, chosen);
    linker->stands_for[id] = linker->stands_for[chosen] = chosen;
    return id;
}

static void follow_uses(Linker *linker, CgenSymbol id) {
    const Reader *reader = linker->reader;
    if (id >= linker->own_count && id < reader->unread.count && reader->unread.items[id])
        read_bitcode_body(reader->unread.items[id]);
    const Symbol *symbol = symbol_at(reader->module, id);
    for (uint32_t index = 0; index < symbol->references.count; index++)
        need(linker, symbol->references.items[index].symbol);
    if (symbol->body)
        function_renumber_symbols(symbol->body, need, linker);
}

/* A local name may be another file's too. */
static void rename_if_taken(Linker *linker, CgenSymbol id) {
    Symbol *symbol = symbol_at(linker->reader->module, id);
    while (*symbol->name && name_find(&linker->names, name_of(symbol->name)))
        symbol->name = arena_format(linker->reader->kept, "%s.%u", symbol->name, id);
    *name_slot(&linker->names, name_of(symbol->name)) = id;
}

const CgenSymbol *link_libraries(Reader *reader, uint32_t own_count) {
    const Module *module = reader->module;
    Linker linker = {.reader = reader,
                     .own_count = own_count,
                     .names.arena = reader->file,
                     .stands_for = NEW_ARRAY(reader->file, CgenSymbol, module->symbols.count)};
    index_names(&linker);
    for (CgenSymbol id = 1; id < own_count; id++)
        if (symbol_at(module, id)->is_defined)
            need(&linker, id);
    while (linker.pending.count)
        follow_uses(&linker, POP(linker.pending));
    for (CgenSymbol id = 1; id < module->symbols.count; id++) {
        Symbol *symbol = symbol_at(module, id);
        if (linker.stands_for[id] != id)
            continue;
        if (is_local(symbol)) {
            rename_if_taken(&linker, id);
        } else if (id >= own_count && symbol->is_defined) {
            symbol->linkage = LINKAGE_INTERNAL;
            symbol->visibility = VISIBILITY_DEFAULT;
            symbol->is_local = true;
            symbol->is_interposable = false;
        }
    }
    return linker.stands_for;
}
