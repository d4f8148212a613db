/* Each convoy in flight has a *helper*: a Compilation with arenas, diagnostics and a family's state
 * of its own, which shares the module and the object. Convoys are finished in their order, by
 * whichever thread finds the next one translated, so no thread waits for its turn. Bytes,
 * diagnostics and the first error therefore do not depend on timing. */
#include "threads.h"

#include "00-support/parallel.h"
#include "15-object/object.h"

#include <glib.h>
#include <pthread.h>

/* More helpers than threads let small convoys go on while a large one holds up the output. */
enum { HELPERS_PER_THREAD = 8, EARLY_PER_THREAD = 2 };

typedef struct Helper {
    Compilation compilation;
    const Convoy *convoy;
    bool has_joined, has_failed;
} Helper;

typedef struct Team {
    Compilation *main; /* only the thread that is finishing a convoy may change it */
    Convoys convoys;
    Ids starts; /* their places, in the order in which they start */

    pthread_mutex_t lock; /* for all that follows */
    pthread_cond_t has_progressed;
    ARRAY(Helper *) idle;
    Helper **translated; /* by place */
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
    translate_convoy(own, helper->convoy);
}

static void finish(const Team *team G_GNUC_UNUSED, Helper *helper) {
    finish_convoy(&helper->compilation, helper->convoy);
}

static void hand_over_messages(const Team *team, Helper *helper) {
    take_messages(team->main, &helper->compilation.messages);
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
    helper->convoy = &team->convoys.items[place];
    attempt(team, helper, caches, translate);
    pthread_mutex_lock(&team->lock);
    team->translated[place] = helper;
}

static void *work(void *data) {
    Team *team = data;
    Caches caches = {0};
    pthread_mutex_lock(&team->lock);
    while (team->finished < team->convoys.count && !team->has_failed) {
        if (team->translated[team->finished] && !team->is_finishing)
            finish_next(team, &caches);
        else if (team->started < team->convoys.count && team->idle.count &&
                 team->finished >= team->convoys.items[team->starts.items[team->started]].awaited)
            translate_next(team, &caches);
        else
            pthread_cond_wait(&team->has_progressed, &team->lock);
    }
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

/* A large convoy near the end would leave the other threads waiting, so it starts first. */
static Ids order_starts(const Team *team, uint32_t thread_count) {
    Arena *scratch = &team->main->scratch;
    const Convoy *convoys = team->convoys.items;
    uint32_t count = team->convoys.count;
    uint64_t total = 0;
    for (uint32_t place = 0; place < count; place++)
        total += convoys[place].size;
    Ids starts = {0};
    Ids others = {0};
    uint64_t following = 0;
    for (uint32_t place = count; place--;) {
        uint64_t size = convoys[place].size;
        if (size > 2 * total / count + following / (thread_count - 1) && !convoys[place].awaited &&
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

void compile_convoys(Compilation *compilation, Convoys convoys) {
    uint32_t thread_count = MIN(MIN(compilation->options.threads, convoys.count), MOST_THREADS);
    if (thread_count < 2 || !compilation->family->program->join_module) {
        for (uint32_t place = 0; place < convoys.count; place++) {
            translate_convoy(compilation, &convoys.items[place]);
            finish_convoy(compilation, &convoys.items[place]);
        }
        return;
    }
    Team team = {.main = compilation,
                 .convoys = convoys,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .has_progressed = PTHREAD_COND_INITIALIZER,
                 .translated = NEW_ARRAY(&compilation->scratch, Helper *, convoys.count)};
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
