/* Each function in flight has a *helper*: a Compilation with arenas, diagnostics and a family's
 * state of its own, which shares the module and the object. A function starts once the callees that
 * it would learn from on one thread are finished. Functions are finished in their order, by
 * whichever thread finds the next one translated, so no thread waits for its turn. Bytes,
 * diagnostics and the first error therefore do not depend on timing. */
#include "threads.h"

#include "00-support/parallel.h"
#include "03-ir/function.h"
#include "15-object/object.h"

#include <glib.h>
#include <pthread.h>

/* More helpers than threads let small functions go on while a large one holds up the output. */
enum { HELPERS_PER_THREAD = 8, EARLY_PER_THREAD = 2 };

typedef struct Helper {
    Compilation compilation;
    CgenSymbol symbol;
    bool has_joined, has_failed;
} Helper;

typedef struct Team {
    Compilation *main; /* only the thread that is finishing a function may change it */
    FunctionSteps steps;
    Ids order;
    const uint32_t *awaited; /* by place in the order: how many must be finished before it starts */
    Ids starts;              /* the places, in the order in which they start */

    pthread_mutex_t lock; /* for all that follows */
    pthread_cond_t has_progressed;
    ARRAY(Helper *) idle;
    Helper **translated; /* by place in the order */
    uint32_t started, finished;
    bool is_finishing, has_failed;
} Team;

typedef void Step(const Team *, Helper *);

static void translate(const Team *team, Helper *helper) {
    Compilation *own = &helper->compilation;
    if (!helper->has_joined) {
        own->family->begin(&own->context);
        own->family->program->join_module(&own->context, &team->main->context);
        helper->has_joined = true;
    }
    team->steps.translate(own, helper->symbol);
}

static void finish(const Team *team, Helper *helper) {
    team->steps.finish(&helper->compilation);
}

static void hand_over_messages(const Team *team, Helper *helper) {
    Compilation *main = team->main;
    Compilation *own = &helper->compilation;
    for (uint32_t index = 0; index < own->diagnostics.count; index++)
        PUSH(&main->module_arena, main->diagnostics, own->diagnostics.items[index]);
    if (own->log.count)
        write_bytes((Writer){&main->module_arena, &main->log}, own->log.items, own->log.count);
    own->diagnostics.count = own->log.count = 0;
}

/* The caches are the thread's, so that they are built once and stay warm. */
static void attempt(const Team *team, Helper *helper, Caches *caches, Step *step) {
    Compilation *own = &helper->compilation;
    own->caches = *caches;
    if (setjmp(own->failure))
        helper->has_failed = true;
    else
        step(team, helper);
    *caches = own->caches;
}

/* Makes a failure in the object, or in the arena that holds it, this compilation's. */
static void lend_output(Compilation *main, Compilation *borrower) {
    main->object->compilation = borrower;
    main->module_arena.failure = &borrower->failure;
}

/* This and the next are called with the lock, and let go of it while they work. */
static void finish_next(Team *team, Caches *caches) {
    Helper *helper = team->translated[team->finished];
    team->is_finishing = true;
    pthread_mutex_unlock(&team->lock);
    lend_output(team->main, &helper->compilation);
    if (!helper->has_failed)
        attempt(team, helper, caches, finish);
    attempt(team, helper, caches, hand_over_messages);
    pthread_mutex_lock(&team->lock);
    team->is_finishing = false;
    team->has_failed = helper->has_failed;
    team->finished++;
    team->idle.items[team->idle.count++] = helper;
    pthread_cond_broadcast(&team->has_progressed);
}

static void translate_next(Team *team, Caches *caches) {
    uint32_t place = team->starts.items[team->started++];
    Helper *helper = POP(team->idle);
    pthread_mutex_unlock(&team->lock);
    helper->symbol = team->order.items[place];
    attempt(team, helper, caches, translate);
    pthread_mutex_lock(&team->lock);
    team->translated[place] = helper;
}

static void *work(void *data) {
    Team *team = data;
    Caches caches = {0};
    pthread_mutex_lock(&team->lock);
    while (team->finished < team->order.count && !team->has_failed) {
        if (team->translated[team->finished] && !team->is_finishing)
            finish_next(team, &caches);
        else if (team->started < team->order.count && team->idle.count &&
                 team->finished >= team->awaited[team->starts.items[team->started]])
            translate_next(team, &caches);
        else
            pthread_cond_wait(&team->has_progressed, &team->lock);
    }
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

/* A call through a pointer may turn out to be a call of any function. */
static const uint32_t *count_awaited(Compilation *main, Ids order) {
    uint32_t *awaited = NEW_ARRAY(&main->scratch, uint32_t, order.count);
    uint32_t *ends = NEW_ARRAY(&main->scratch, uint32_t, main->module->symbols.count);
    for (uint32_t place = 0; place < order.count; place++) {
        const CgenSymbolSummary *summary = &main->object->summaries[order.items[place]];
        if (summary->flags & CGEN_SYMBOL_CALLS_INDIRECTLY)
            awaited[place] = place;
        for (uint32_t index = 0; index < summary->callee_count; index++)
            awaited[place] = MAX(awaited[place], ends[summary->references[index]]);
        ends[order.items[place]] = place + 1;
    }
    return awaited;
}

static uint64_t size_at(const Team *team, uint32_t place) {
    return symbol_at(team->main->module, team->order.items[place])->body->values.count;
}

/* A large function near the end would leave the other threads waiting, so it starts first. */
static Ids order_starts(const Team *team, uint32_t thread_count) {
    Arena *scratch = &team->main->scratch;
    uint32_t count = team->order.count;
    uint64_t total = 0;
    for (uint32_t place = 0; place < count; place++)
        total += size_at(team, place);
    Ids starts = {0};
    Ids others = {0};
    uint64_t following = 0;
    for (uint32_t place = count; place--;) {
        uint64_t size = size_at(team, place);
        if (size > 2 * total / count + following / (thread_count - 1) && !team->awaited[place] &&
            starts.count < thread_count * EARLY_PER_THREAD) {
            PUSH(scratch, starts, place);
        } else {
            PUSH(scratch, others, place);
            following += size;
        }
    }
    while (others.count)
        PUSH(scratch, starts, POP(others));
    return starts;
}

static Helper *helper_new(Compilation *main) {
    Helper *helper = NEW(&main->scratch, Helper);
    compilation_branch(&helper->compilation, main);
    return helper;
}

void compile_functions(Compilation *compilation, Ids order, FunctionSteps steps) {
    uint32_t thread_count = MIN(MIN(compilation->options.threads, order.count), MOST_THREADS);
    if (thread_count < 2 || !compilation->family->program->join_module) {
        for (uint32_t place = 0; place < order.count; place++) {
            steps.translate(compilation, order.items[place]);
            steps.finish(compilation);
        }
        return;
    }
    Team team = {.main = compilation,
                 .steps = steps,
                 .order = order,
                 .awaited = count_awaited(compilation, order),
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .has_progressed = PTHREAD_COND_INITIALIZER,
                 .translated = NEW_ARRAY(&compilation->scratch, Helper *, order.count)};
    team.starts = order_starts(&team, thread_count);
    while (team.idle.count < thread_count * HELPERS_PER_THREAD)
        PUSH(&compilation->scratch, team.idle, helper_new(compilation));
    run_on_threads(thread_count, work, &team);
    pthread_cond_destroy(&team.has_progressed);
    pthread_mutex_destroy(&team.lock);
    lend_output(compilation, compilation);
    if (team.has_failed)
        longjmp(compilation->failure, 1);
}
