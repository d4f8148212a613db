/* Reads the bodies of functions on several threads, once all else in their file has been read.
 *
 * Each *member* of the crew has a Reader and a copy of the Module. They share the symbols, to which
 * none may add, and take turns at adding to the module's lists. The order of those then depends on
 * timing, and no code depends on that order. Nor can a crew tell which error comes first, so it
 * only fails, and read.c starts again without it. */
#include "04-read/reader.h"

#include "00-support/parallel.h"

#include <glib.h>
#include <pthread.h>

typedef struct Crew {
    Reader *leader;
    BodySteps steps;
    uint32_t body_count;
    struct Member *members;
    _Atomic uint32_t joined, begun;
    pthread_mutex_t lock; /* for the leader's module and lists */
} Crew;

typedef struct Member {
    Crew *crew;
    Compilation compilation;
    Module module;
    Reader reader;
    bool has_lock, has_failed;
} Member;

/* The lists' items stay where they are when a list grows, so an old copy of the module is sound. */
static uint32_t enlist_for_crew(Member *member, List list, Name name, AddToList *add) {
    Reader *leader = member->crew->leader;
    pthread_mutex_lock(&member->crew->lock);
    member->has_lock = true;
    member->module = *leader->module;
    NameTable table = leader->listed[list];
    table.arena = member->reader.file;
    uint32_t number = name_find(&table, name);
    if (!number) {
        number = add(&member->reader, name);
        *name_slot(&table, name) = number;
        table.arena = leader->file;
        leader->listed[list] = table;
        *leader->module = member->module;
    }
    member->has_lock = false;
    pthread_mutex_unlock(&member->crew->lock);
    return number;
}

uint32_t reader_enlist(Reader *reader, List list, Name name, AddToList *add) {
    uint32_t number = name_find(&reader->listed[list], name);
    if (number)
        return number;
    name.text = arena_text(reader->kept, name.text, name.length);
    number = reader->member ? enlist_for_crew(reader->member, list, name, add) : add(reader, name);
    return *name_slot(&reader->listed[list], name) = number;
}

static void read_share(Member *member) {
    Crew *crew = member->crew;
    reader_init(&member->reader, &member->compilation);
    member->reader.member = member;
    void *format = crew->steps.join(&member->reader, crew->leader);
    for (uint32_t index; (index = crew->begun++) < crew->body_count;)
        crew->steps.read(format, index);
    arena_give_back(member->reader.local);
}

static void *work(void *data) {
    Crew *crew = data;
    Member *member = &crew->members[crew->joined++];
    if (!setjmp(member->compilation.failure)) {
        read_share(member);
        return NULL;
    }
    member->has_failed = true;
    crew->begun = crew->body_count;
    if (member->has_lock)
        pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static void take_over(Reader *leader, const Member *member) {
    const Reader *reader = &member->reader;
    if (member->has_failed || member->compilation.messages.diagnostics.count)
        reader_give_up(leader);
    for (uint32_t index = 0; index < reader->annotations.count; index++)
        PUSH(leader->file, leader->annotations, reader->annotations.items[index]);
    for (uint32_t index = 0; index < reader->intrinsics.count; index++)
        reader_check_rounding(leader, reader->intrinsics.items[index]);
}

void read_bodies_with_crew(Reader *reader, uint32_t body_count, BodySteps steps) {
    uint32_t size = CLAMP(body_count, 1, reader->crew_size);
    Crew crew = {.leader = reader,
                 .steps = steps,
                 .body_count = body_count,
                 .members = NEW_ARRAY(reader->file, Member, size),
                 .lock = PTHREAD_MUTEX_INITIALIZER};
    for (Member *member = crew.members; member < crew.members + size; member++) {
        *member = (Member){.crew = &crew, .module = *reader->module};
        compilation_branch(&member->compilation, reader->compilation);
        member->compilation.module = &member->module;
    }
    run_on_threads(size, work, &crew);
    pthread_mutex_destroy(&crew.lock);
    for (uint32_t index = 0; index < crew.joined; index++)
        take_over(reader, &crew.members[index]);
    for (CgenSymbol id = 1; id < reader->module->symbols.count; id++) {
        Function *body = symbol_at(reader->module, id)->body;
        if (body) {
            body->compilation = reader->compilation;
            body->arena = reader->kept;
        }
    }
}
