/* Gathers the accesses of each block into groups off one base. A group stays open until something
 * comes that its members may not pass. Only a few are open at a time, which bounds the work. */
#include "01-target/target.h"
#include "05-simplify/merge.h"
#include "05-simplify/passes.h"
#include "05-simplify/rules.h"
#include "05-simplify/simplify.h"

enum {
    OPEN_GROUPS = 16,
    REACH = 400, /* instructions that an access may move, with the registers that it holds */
    SAFE_FROM_STORES = CGEN_FLAG_INVARIANT | CGEN_FLAG_UNCLOBBERED,
    LARGEST_OFFSET = 1 << 30,
};

typedef struct Interval {
    int64_t start, end;
} Interval;

typedef struct OpenGroup {
    Group group;
    Interval stored; /* of a group of loads: covers what is stored meanwhile off its base */
} OpenGroup;

typedef struct Gatherer {
    Function *function;
    OpenGroup *open[OPEN_GROUPS]; /* oldest first; those past `count` are spare, or NULL */
    uint32_t count;
    uint32_t time;
    Ids narrow_users;
} Gatherer;

typedef struct Access {
    Node node;
    Value base;
    Interval bytes;
} Access;

static bool overlap(Interval one, Interval other) {
    return one.start < other.end && other.start < one.end;
}

static Interval interval_of(const Member *member) {
    return (Interval){member->offset, member->offset + member->bytes};
}

static void cover(Interval *interval, Interval other) {
    interval->start = other.start < interval->start ? other.start : interval->start;
    interval->end = other.end > interval->end ? other.end : interval->end;
}

static Access describe(const Function *function, Value value) {
    Access access = {.node = *node_at(function, value)};
    access.base = access.node.operands[0];
    Form address = form_of(function, access.base);
    bool is_absolute = address.operation == CGEN_OP_CONSTANT;
    if (is_absolute || is_with_constant(&address, CGEN_OP_POINTER_ADD)) {
        int64_t offset =
            sign_extend(is_absolute ? constant_bits(function, access.base) : address.constant,
                        CGEN_WIDTH_OF(address.type));
        if (offset > -LARGEST_OFFSET && offset < LARGEST_OFFSET) {
            access.base = address.left;
            access.bytes.start = offset;
        }
    }
    access.bytes.end = access.bytes.start + access.node.detail.access.bytes;
    return access;
}

static void close_group(Gatherer *gatherer, uint32_t index) {
    OpenGroup *closed = gatherer->open[index];
    merge_group(gatherer->function, &closed->group);
    for (gatherer->count--; index < gatherer->count; index++)
        gatherer->open[index] = gatherer->open[index + 1];
    gatherer->open[index] = closed;
}

static void close_groups(Gatherer *gatherer, uint32_t spared_flags) {
    for (uint32_t index = gatherer->count; index--;)
        if (!(gatherer->open[index]->group.model.flags & spared_flags))
            close_group(gatherer, index);
}

static bool overlaps_member(const Group *group, Interval bytes) {
    for (uint32_t index = 0; index < group->count; index++)
        if (overlap(interval_of(&group->members[index]), bytes))
            return true;
    return false;
}

/* Whether the group can stay open across the access. */
static bool lets_pass(const Gatherer *gatherer, OpenGroup *open, const Access *access) {
    const Node *model = &open->group.model;
    uint32_t space = access->node.detail.access.space;
    if ((model->operation == CGEN_OP_LOAD && access->node.operation == CGEN_OP_LOAD) ||
        (model->flags | access->node.flags) & SAFE_FROM_STORES ||
        !memory_of(gatherer->function)->may_alias(model->detail.access.space, space))
        return true;
    if (open->group.base != access->base || model->detail.access.space != space)
        return false;
    if (model->operation == CGEN_OP_STORE)
        return !overlaps_member(&open->group, access->bytes);
    cover(&open->stored, access->bytes);
    return true;
}

static bool belongs_to(const Group *group, const Access *access) {
    const Node *model = &group->model;
    const Node *node = &access->node;
    return group->base == access->base && model->operation == node->operation &&
           !((model->flags ^ node->flags) & ~(uint32_t)CGEN_FLAG_SIGNED) &&
           model->bank == node->bank && model->divergent == node->divergent &&
           model->detail.access.space == node->detail.access.space &&
           model->detail.access.marks == node->detail.access.marks;
}

static Group *open_group(Gatherer *gatherer, const Access *access) {
    if (gatherer->count == OPEN_GROUPS)
        close_group(gatherer, 0);
    /* Stores that are waiting may yet move down past the group's first load. */
    Interval stored = {INT64_MAX, INT64_MIN};
    for (uint32_t index = 0; index < gatherer->count; index++) {
        const Group *other = &gatherer->open[index]->group;
        if (access->node.operation == CGEN_OP_LOAD && other->model.operation == CGEN_OP_STORE &&
            other->base == access->base)
            for (uint32_t member = 0; member < other->count; member++)
                cover(&stored, interval_of(&other->members[member]));
    }
    OpenGroup **spare = &gatherer->open[gatherer->count++];
    if (!*spare)
        *spare = NEW_UNSET(scratch_of(gatherer->function), OpenGroup, 1);
    OpenGroup *open = *spare;
    open->stored = stored;
    open->group.model = access->node;
    open->group.base = access->base;
    open->group.count = 0;
    return &open->group;
}

static Group *group_for(Gatherer *gatherer, const Access *access) {
    for (uint32_t index = gatherer->count; index--;) {
        OpenGroup *open = gatherer->open[index];
        if (!belongs_to(&open->group, access))
            continue;
        if (open->group.count < GROUP_SIZE && !overlap(open->stored, access->bytes) &&
            gatherer->time - open->group.members[0].time <= REACH)
            return &open->group;
        close_group(gatherer, index);
        break;
    }
    return open_group(gatherer, access);
}

static void pass_access(Gatherer *gatherer, Value value) {
    Access access = describe(gatherer->function, value);
    for (uint32_t index = gatherer->count; index--;)
        if (!lets_pass(gatherer, gatherer->open[index], &access))
            close_group(gatherer, index);
    uint32_t bytes = access.node.detail.access.bytes;
    if (!is_plain_access(&access.node))
        return;
    Group *group = group_for(gatherer, &access);
    group->members[group->count++] = (Member){access.bytes.start, bytes, gatherer->time, value};
}

/* How many bits an instruction takes from the word that is its last operand, if not all; or 0. */
static uint32_t narrow_bits_taken(const Node *node) {
    uint32_t bits = node->operation == CGEN_OP_STORE ? node->detail.access.bytes * 8U : 0;
    if (node->operation == CGEN_OP_BITCAST && !type_is_vector(node->type))
        bits = CGEN_WIDTH_OF(node->type);
    return bits < 32 ? bits : 0;
}

static void merge_in_block(Gatherer *gatherer, Block block) {
    Function *function = gatherer->function;
    FOR_EACH_VALUE(function, block, value) {
        const Node *node = node_at(function, value);
        gatherer->time++;
        if (narrow_bits_taken(node))
            PUSH(scratch_of(function), gatherer->narrow_users, value);
        if ((node->operation == CGEN_OP_LOAD || node->operation == CGEN_OP_STORE) &&
            !node->detail.access.ordering)
            pass_access(gatherer, value);
        else if (gatherer->count &&
                 !is_pure(node, operator_properties(function->compilation, node->operation)) &&
                 node->operation != CGEN_OP_COPY)
            close_groups(gatherer, node->operation == CGEN_OP_CALL ? 0 : CGEN_FLAG_INVARIANT);
    }
    close_groups(gatherer, 0);
}

/* A merged load of less than a word is masked, which is wasted on a user that takes no more. */
static void skip_mask(const Function *function, const Node *user) {
    Value *operand = &user->operands[user->operand_count - 1];
    Form mask = form_of(function, *operand);
    if (is_with_constant(&mask, CGEN_OP_AND) && mask.constant == low_bits(narrow_bits_taken(user)))
        *operand = mask.left;
}

void merge_accesses(Compilation *compilation) {
    /* Joining pays where taking words apart is free. */
    if (!compilation->options.optimisation || compilation->target->register_words > 1)
        return;
    Gatherer gatherer = {.function = compilation->function};
    for (Block block = ENTRY_BLOCK; block < gatherer.function->blocks.count; block++)
        merge_in_block(&gatherer, block);
    for (uint32_t index = 0; index < gatherer.narrow_users.count; index++)
        skip_mask(gatherer.function,
                  node_at(gatherer.function, gatherer.narrow_users.items[index]));
}
