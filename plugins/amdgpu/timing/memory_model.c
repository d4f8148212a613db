/* The memory model of AMDGPUUsage. Its tables differ between generations in what each step is, but
 * not in which steps an ordering takes. So the order of the steps is here, and the descriptions
 * give each step for each scope that needs it, as a sequence with a name such as
 * `invalidate.agent`. Their waits are soft, and vanish where nothing is outstanding. */
#include "memory_model.h"

#include "../emit.h"
#include "select.h"

#include <cgen/timing.h>
#include <string.h>

typedef enum Scope { SCOPE_WAVE, SCOPE_WORKGROUP, SCOPE_AGENT, SCOPE_SYSTEM, SCOPE_COUNT } Scope;

typedef enum Step {
    LOAD_POLICY,
    STORE_POLICY,
    ATOMIC_POLICY,
    WRITE_BACK,   /* sends earlier stores out as far as the scope */
    DRAIN,        /* waits for all earlier vector memory, before a release */
    AWAIT_LOADS,  /* waits for a load or returning atomic that acquires */
    AWAIT_STORES, /* likewise for an access that returns nothing */
    AWAIT_LOCAL,  /* waits for the LDS */
    INVALIDATE,   /* drops stale lines from the caches within the scope */
    BEFORE_STORE,
    STEP_COUNT,
} Step;

static const char *const step_names[STEP_COUNT] = {
    "load",        "store",        "atomic",      "write_back", "drain",
    "await_loads", "await_stores", "await_local", "invalidate", "before_store"};

/* The steps are looked up for these too, as if they were scopes. */
enum { HINT_VOLATILE = SCOPE_COUNT, HINT_NONTEMPORAL, HINT_LAST_USE, REACH_COUNT };

static const char *const reach_suffixes[REACH_COUNT] = {
    ".wavefront", ".workgroup", ".agent", ".system", ".volatile", ".nontemporal", ".last_use"};

typedef struct TimingState {
    CgenSequence steps[STEP_COUNT][REACH_COUNT];
    bool is_known[STEP_COUNT][REACH_COUNT];
} TimingState;

typedef enum Memory { MEMORY_GLOBAL = 1, MEMORY_LOCAL = 2 } Memory;

/* What an atomic access or a fence asks for. */
typedef struct Synchronisation {
    Scope scope;
    uint32_t touched, ordered; /* Memory: what it accesses, and what it orders */
    bool is_across;            /* orders one kind of memory with another */
    bool acquires, releases;
} Synchronisation;

static CgenSequence find_step(CgenContext *context, Step step, uint32_t reach) {
    Family *family = family_of(context);
    if (!family->timing)
        family->timing =
            context->host->allocate(context, CGEN_LIFETIME_MODULE, sizeof(TimingState));
    TimingState *state = family->timing;
    if (!state->is_known[step][reach]) {
        const char *name = join_texts(context, step_names[step], reach_suffixes[reach]);
        state->steps[step][reach] = context->timing->sequence(context, name);
        state->is_known[step][reach] = true;
    }
    return state->steps[step][reach];
}

static void emit_step(CgenContext *context, Step step, uint32_t reach) {
    CgenSequence sequence = find_step(context, step, reach);
    for (uint32_t index = 0; index < sequence.count; index++) {
        CgenInstruction instruction = sequence.instructions[index];
        instruction.flags |= CGEN_INSTRUCTION_ORDERED;
        context->machine->emit(context, &instruction);
    }
}

static void add_policy(CgenContext *context, CachePolicy *policy, Step step, uint32_t reach) {
    CgenSequence sequence = find_step(context, step, reach);
    for (uint32_t index = 0; index < sequence.attribute_count && index < CACHE_POLICY_MAX; index++)
        policy->attributes[policy->attribute_count++] = sequence.attributes[index];
}

static uint32_t memory_of(AddressSpace space) {
    switch (space) {
    case SPACE_FLAT:
        return MEMORY_GLOBAL | MEMORY_LOCAL;
    case SPACE_LOCAL:
    case SPACE_REGION:
        return MEMORY_LOCAL;
    case SPACE_PRIVATE:
        return 0;
    default:
        return MEMORY_GLOBAL;
    }
}

/* Sets `is_across` unless the scope's name ends in `one-as`. */
static Scope parse_scope(CgenContext *context, CgenValue value, uint32_t id, bool *is_across) {
    /* No processor here groups workgroups into clusters, so the agent is the next wider scope. */
    static const struct {
        const char *name, *one_space_name;
        Scope scope;
    } scopes[] = {{"", "one-as", SCOPE_SYSTEM},
                  {"workgroup", "workgroup-one-as", SCOPE_WORKGROUP},
                  {"agent", "agent-one-as", SCOPE_AGENT},
                  {"cluster", "cluster-one-as", SCOPE_AGENT},
                  {"wavefront", "wavefront-one-as", SCOPE_WAVE},
                  {"singlethread", "singlethread-one-as", SCOPE_WAVE}};
    const char *name = context->ir->scope_name(context, id);
    for (size_t index = 0; index < COUNT_OF(scopes); index++) {
        *is_across = !strcmp(name, scopes[index].name);
        if (*is_across || !strcmp(name, scopes[index].one_space_name))
            return scopes[index].scope;
    }
    FAIL(context, context->ir->location(context, value),
         "unknown synchronisation scope '%s'; the scopes are agent, cluster, workgroup, wavefront "
         "and singlethread, each also with '-one-as', and 'one-as'",
         name);
}

static Synchronisation synchronisation_of(CgenContext *context, CgenValue value,
                                          const CgenNode *node) {
    CgenAccess access = node->detail.access;
    Synchronisation wanted = {
        .touched = memory_of(node->operation == CGEN_OP_FENCE ? SPACE_FLAT : access.space),
        .acquires = access.ordering >= CGEN_ORDER_ACQUIRE &&
                    access.ordering != CGEN_ORDER_RELEASE && node->operation != CGEN_OP_STORE,
        .releases = access.ordering >= CGEN_ORDER_RELEASE};
    wanted.scope = parse_scope(context, value, access.scope, &wanted.is_across);
    wanted.ordered = wanted.is_across ? MEMORY_GLOBAL | MEMORY_LOCAL : wanted.touched;
    /* An access reaches no further than its memory is shared. */
    if (!wanted.touched)
        wanted.scope = SCOPE_WAVE;
    if (access.space == SPACE_LOCAL && wanted.scope > SCOPE_WORKGROUP)
        wanted.scope = SCOPE_WORKGROUP;
    return wanted;
}

/* All waves see LDS accesses in one order, so only other memory can overtake them. */
static void await_local(CgenContext *context, const Synchronisation *wanted, uint32_t memory) {
    if (wanted->is_across && memory & MEMORY_LOCAL)
        emit_step(context, AWAIT_LOCAL, wanted->scope);
}

static void release(CgenContext *context, const Synchronisation *wanted, bool writes) {
    if (wanted->ordered & MEMORY_GLOBAL) {
        if (writes)
            emit_step(context, WRITE_BACK, wanted->scope);
        emit_step(context, DRAIN, wanted->scope);
    }
    await_local(context, wanted, wanted->ordered);
}

static void invalidate(CgenContext *context, const Synchronisation *wanted) {
    if (wanted->ordered & MEMORY_GLOBAL)
        emit_step(context, INVALIDATE, wanted->scope);
}

static Step policy_step(const CgenNode *node) {
    return node->operation == CGEN_OP_LOAD    ? LOAD_POLICY
           : node->operation == CGEN_OP_STORE ? STORE_POLICY
                                              : ATOMIC_POLICY;
}

static CachePolicy begin_atomic_access(CgenContext *context, CgenValue value,
                                       const CgenNode *node) {
    CachePolicy policy = {.flags = CGEN_INSTRUCTION_ORDERED};
    Synchronisation wanted = synchronisation_of(context, value, node);
    if (wanted.releases)
        release(context, &wanted, node->operation != CGEN_OP_LOAD);
    if (wanted.touched & MEMORY_GLOBAL) {
        add_policy(context, &policy, policy_step(node), wanted.scope);
        if (node->operation == CGEN_OP_STORE)
            emit_step(context, BEFORE_STORE, wanted.scope);
    }
    return policy;
}

static bool is_atomic(const CgenNode *node) {
    return node->detail.access.ordering > CGEN_ORDER_UNORDERED;
}

static bool is_cached(const CgenNode *node) {
    return memory_of(node->detail.access.space) != MEMORY_LOCAL;
}

static CachePolicy begin_plain_access(CgenContext *context, const CgenNode *node) {
    CachePolicy policy = {.flags = node->flags & CGEN_FLAG_VOLATILE ? CGEN_INSTRUCTION_ORDERED : 0};
    if (!is_cached(node))
        return policy;
    CgenAccess access = node->detail.access;
    if (node->flags & CGEN_FLAG_VOLATILE) {
        add_policy(context, &policy, policy_step(node), HINT_VOLATILE);
        if (node->operation == CGEN_OP_STORE)
            emit_step(context, BEFORE_STORE, SCOPE_SYSTEM);
    } else if (access.marks && context->ir->has_mark(context, access, "amdgpu.last.use") &&
               find_step(context, policy_step(node), HINT_LAST_USE).attribute_count)
        add_policy(context, &policy, policy_step(node), HINT_LAST_USE);
    else if (node->flags & CGEN_FLAG_NONTEMPORAL)
        add_policy(context, &policy, policy_step(node), HINT_NONTEMPORAL);
    return policy;
}

CachePolicy begin_access(CgenContext *context, CgenValue value) {
    const CgenNode *node = context->ir->node(context, value);
    return is_atomic(node) ? begin_atomic_access(context, value, node)
                           : begin_plain_access(context, node);
}

void end_access(CgenContext *context, CgenValue value, bool returns) {
    const CgenNode *node = context->ir->node(context, value);
    Step await = returns ? AWAIT_LOADS : AWAIT_STORES;
    if (!is_atomic(node)) {
        /* What lies outside the program sees volatile accesses in the program's order. */
        if (node->flags & CGEN_FLAG_VOLATILE && is_cached(node))
            emit_step(context, await, SCOPE_SYSTEM);
        return;
    }
    Synchronisation wanted = synchronisation_of(context, value, node);
    if (!wanted.acquires)
        return;
    /* After a release, the access itself is all that there is to drain. */
    if (wanted.touched & MEMORY_GLOBAL)
        emit_step(context, wanted.releases ? DRAIN : await, wanted.scope);
    await_local(context, &wanted, wanted.touched);
    invalidate(context, &wanted);
}

bool select_fence(CgenContext *context, CgenValue value) {
    const CgenNode *node = context->ir->node(context, value);
    if (node->operation != CGEN_OP_FENCE)
        return false;
    Synchronisation wanted = synchronisation_of(context, value, node);
    /* Even a fence that takes no instruction holds the accesses around it in their order. */
    emit_operands(context, CGEN_PSEUDO_MARK, CGEN_INSTRUCTION_ORDERED, NULL, 0);
    if (wanted.releases)
        release(context, &wanted, true);
    else {
        /* The atomic that the fence pairs with may or may not have returned a value. */
        emit_step(context, AWAIT_LOADS, wanted.scope);
        emit_step(context, AWAIT_STORES, wanted.scope);
        await_local(context, &wanted, wanted.ordered);
    }
    if (wanted.acquires)
        invalidate(context, &wanted);
    return true;
}
