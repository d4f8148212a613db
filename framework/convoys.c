#include "convoys.h"

#include "03-ir/function.h"
#include "15-object/object.h"
#include "16-emit/emit.h"

#include <glib.h>

/* In values. The code of a larger convoy would not stay in the cache from pass to pass. */
enum { CONVOY_SIZE = 8192 };

/* So that threads end at nearly the same time. */
enum { CONVOYS_PER_THREAD = 16 };

/* A function, and what is the compilation's while it has its turn. */
typedef struct Passenger {
    Function *function;
    struct MachineFunction *machine;
    void *family_state;
    Messages messages;
    bool has_failed;
} Passenger;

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

static uint32_t room_in_convoy(const Compilation *compilation, Ids order) {
    uint64_t threads = compilation->options.threads, total = 0;
    if (threads < 2)
        return CONVOY_SIZE;
    for (uint32_t place = 0; place < order.count; place++)
        total += symbol_at(compilation->module, order.items[place])->body->values.count;
    return (uint32_t)MIN(total / (threads * CONVOYS_PER_THREAD), CONVOY_SIZE);
}

Convoys form_convoys(Compilation *compilation, const Route *route) {
    Arena *arena = &compilation->module_arena;
    Ids order = functions_callees_first(compilation);
    Passenger *passengers = NEW_ARRAY(arena, Passenger, order.count);
    uint32_t *ends = NEW_ARRAY(&compilation->scratch, uint32_t, compilation->module->symbols.count);
    uint32_t room = room_in_convoy(compilation, order);
    Convoys convoys = {0};
    for (uint32_t place = 0; place < order.count; place++) {
        CgenSymbol symbol = order.items[place];
        passengers[place].function = symbol_at(compilation->module, symbol)->body;
        uint32_t size = passengers[place].function->values.count;
        uint32_t awaited =
            count_awaited(&compilation->object->summaries[symbol], ends, convoys.count);
        if (awaited == convoys.count || LAST(convoys).size + size > room)
            PUSH(arena, convoys, (Convoy){.route = route, .passengers = &passengers[place]});
        Convoy *convoy = &LAST(convoys);
        convoy->count++;
        convoy->size += size;
        convoy->awaited = MAX(convoy->awaited, awaited);
        ends[symbol] = convoys.count;
    }
    return convoys;
}

static void begin_turn(Compilation *compilation, const Passenger *passenger) {
    compilation->function = passenger->function;
    compilation->function->compilation = compilation;
    compilation->function->arena = &compilation->function_arena;
    compilation->machine = passenger->machine;
    compilation->context.function_state = passenger->family_state;
}

static void end_turn(Compilation *compilation, Passenger *passenger) {
    compilation->function = NULL;
    passenger->machine = g_steal_pointer(&compilation->machine);
    passenger->family_state = g_steal_pointer(&compilation->context.function_state);
}

/* A pass that fails leaves its services and its caches as they happen to be. */
static bool try_pass(Compilation *compilation, RunPass *run, uint32_t pass) {
    const struct CgenIrServices *services = compilation->context.ir;
    if (setjmp(compilation->failure)) {
        compilation->context.ir = services;
        compilation->selector = NULL;
        compilation->caches = (Caches){0};
        return false;
    }
    run(compilation, pass);
    return true;
}

/* The functions before one that fails go on, as the first error may yet be theirs. */
void translate_convoy(Compilation *compilation, const Convoy *convoy) {
    Messages earlier = compilation->messages;
    jmp_buf failure;
    memcpy(failure, compilation->failure, sizeof failure);
    uint32_t count = convoy->count;
    for (uint32_t pass = convoy->route->first; pass < convoy->route->last; pass++) {
        for (uint32_t index = 0; index < count; index++) {
            Passenger *passenger = &convoy->passengers[index];
            compilation->messages = passenger->messages;
            begin_turn(compilation, passenger);
            passenger->has_failed = !try_pass(compilation, convoy->route->run, pass);
            end_turn(compilation, passenger);
            passenger->messages = compilation->messages;
            count = passenger->has_failed ? index : count;
        }
    }
    memcpy(compilation->failure, failure, sizeof failure);
    compilation->messages = earlier;
}

void finish_convoy(Compilation *compilation, const Convoy *convoy) {
    for (uint32_t index = 0; index < convoy->count; index++) {
        Passenger *passenger = &convoy->passengers[index];
        take_messages(compilation, &passenger->messages);
        if (passenger->has_failed)
            longjmp(compilation->failure, 1);
        begin_turn(compilation, passenger);
        convoy->route->run(compilation, convoy->route->last);
        end_turn(compilation, passenger);
        symbol_at(compilation->module, passenger->function->symbol)->body = NULL;
    }
    arena_give_back(&compilation->function_arena);
}
