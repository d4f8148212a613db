#include "convoys.h"

#include "03-ir/function.h"
#include "15-object/object.h"
#include "16-emit/emit.h"

#include <glib.h>

/* In values. The code of a larger convoy would not stay in the cache from pass to pass. */
enum { CONVOY_SIZE = 8192 };

/* `ends` is by symbol: the number of convoys up to the function's, or 0 if it has none yet. A call
 * through a pointer may turn out to be a call of any function. */
static uint32_t count_awaited(const CgenSymbolSummary *caller, const uint32_t *ends,
                              uint32_t convoy_count) {
    if (caller->flags & CGEN_SYMBOL_CALLS_INDIRECTLY)
        return convoy_count;
    uint32_t awaited = 0;
    for (uint32_t index = 0; index < caller->callee_count; index++)
        awaited = MAX(awaited, ends[caller->references[index]]);
    return awaited;
}

Convoys form_convoys(Compilation *compilation) {
    Ids order = functions_callees_first(compilation);
    uint32_t *ends = NEW_ARRAY(&compilation->scratch, uint32_t, compilation->module->symbols.count);
    /* What is printed of one function stays together. */
    uint32_t room = compilation->options.print_after ? 0 : CONVOY_SIZE;
    Convoys convoys = {0};
    for (uint32_t place = 0; place < order.count; place++) {
        CgenSymbol symbol = order.items[place];
        uint32_t size = symbol_at(compilation->module, symbol)->body->values.count;
        uint32_t awaited =
            count_awaited(&compilation->object->summaries[symbol], ends, convoys.count);
        if (awaited == convoys.count || LAST(convoys).size + size > room)
            PUSH(&compilation->module_arena, convoys, (Convoy){.functions = &order.items[place]});
        Convoy *convoy = &LAST(convoys);
        convoy->count++;
        convoy->size += size;
        convoy->awaited = MAX(convoy->awaited, awaited);
        ends[symbol] = convoys.count;
    }
    return convoys;
}
