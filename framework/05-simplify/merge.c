/* Makes one access of neighbours in memory, and then one of any two that the family can pair. */
#include "05-simplify/merge.h"

#include "05-simplify/passes.h"
#include "05-simplify/rules.h"

enum {
    WORD_BYTES = 4,
    WIDEST = 64,
    SCALAR_GAP = 8,        /* bytes that a scalar load may read in vain between two members */
    PADDING_ALIGNMENT = 16 /* it may also read on to the end of an aligned block of this size */
};

typedef struct Merger {
    Function *function;
    Group *group;
    bool is_store;
    Member best_aligned;
    uint32_t best_alignment_log2;
    Value displaced; /* the base plus `displacement`, which pairs share */
    int64_t displacement;
    uint32_t displaced_time;
} Merger;

static uint32_t alignment_log2_of(const Function *function, const Member *member) {
    return node_at(function, member->access)->detail.access.alignment_log2;
}

static CgenAccess access_at(const Merger *merger, const Member *member, uint32_t bytes) {
    uint64_t distance = (uint64_t)(member->offset - merger->best_aligned.offset);
    uint32_t implied =
        (uint32_t)__builtin_ctzll(distance | UINT64_C(1) << merger->best_alignment_log2);
    uint32_t stated = alignment_log2_of(merger->function, member);
    CgenAccess access = merger->group->model.detail.access;
    access.alignment_log2 = (uint8_t)(implied > stated ? implied : stated);
    access.bytes = (uint8_t)bytes;
    return access;
}

static void sort_by_offset(Group *group) {
    for (uint32_t index = 1; index < group->count; index++) {
        Member member = group->members[index];
        uint32_t place = index;
        for (; place && group->members[place - 1].offset > member.offset; place--)
            group->members[place] = group->members[place - 1];
        group->members[place] = member;
    }
}

static Type tuple_of(uint32_t bytes) {
    return bytes == WORD_BYTES ? CGEN_I32 : CGEN_VECTOR(CGEN_I32, bytes / WORD_BYTES);
}

/* The member at whose place all can be made. */
static Member meeting_place(const Merger *merger, const Member *members, uint32_t count) {
    Member place = members[0];
    for (uint32_t index = 1; index < count; index++)
        if ((members[index].time > place.time) == merger->is_store)
            place = members[index];
    return place;
}

/* The member's own address may be computed too late. */
static Value insert_address(const Merger *merger, const Member *like, int64_t offset) {
    Function *function = merger->function;
    Node address = *node_at(function, operand_of(function, like->access, 0));
    Value constant = value_constant(function, address.type, (uint64_t)offset);
    Value base = merger->group->base;
    if (!base || !offset)
        return base ? base : constant;
    return value_insert(function, &(Node){.operation = CGEN_OP_POINTER_ADD,
                                          .bank = node_at(function, base)->bank,
                                          .divergent = node_at(function, base)->divergent,
                                          .flags = offset == like->offset ? address.flags : 0,
                                          .type = address.type,
                                          .operand_count = 2,
                                          .operands = (Value[]){base, constant}});
}

static void become(Function *function, Value load, CgenOperator operation, Value left,
                   Value right) {
    Node *node = node_at(function, load);
    node->operation = (uint16_t)operation;
    note_operator(function, operation);
    node->flags = 0;
    node->detail.bits = 0;
    node->operand_count = right ? 2 : 1;
    node->operands = arena_copy(function->arena, (Value[]){left, right}, 2 * sizeof(Value));
}

static void become_part(Function *function, Value load, Value whole, uint64_t byte_offset) {
    become(function, load, CGEN_OP_PART, whole, 0);
    node_at(function, load)->detail.bits = byte_offset / WORD_BYTES;
}

/* A copy of the load, just before it, to be made into a step on the way to its value. */
static Value insert_step(Function *function, Value load) {
    Node step = *node_at(function, load);
    cursor_before(function, load);
    return value_insert(function, &step);
}

/* A load of less than a word becomes a field of one. */
static void become_field(Function *function, const Member *member, Value whole,
                         uint64_t byte_offset) {
    bool is_signed = node_at(function, member->access)->flags & CGEN_FLAG_SIGNED;
    uint32_t bits = member->bytes * 8;
    uint32_t below = byte_offset % WORD_BYTES * 8;
    Value word = whole;
    if (type_of(function, whole) != CGEN_I32)
        become_part(function, word = insert_step(function, member->access), whole, byte_offset);
    uint32_t first_shift = is_signed ? 32 - below - bits : below + bits < 32 ? below : 0;
    if (first_shift) {
        Value shifted = insert_step(function, member->access);
        become(function, shifted, is_signed ? CGEN_OP_SHL : CGEN_OP_LSHR, word,
               value_constant(function, CGEN_I32, first_shift));
        word = shifted;
    }
    if (is_signed || below + bits == 32)
        become(function, member->access, is_signed ? CGEN_OP_ASHR : CGEN_OP_LSHR, word,
               value_constant(function, CGEN_I32, 32 - bits));
    else
        become(function, member->access, CGEN_OP_AND, word,
               value_constant(function, CGEN_I32, low_bits(bits)));
}

/* Stored data ends up in per-lane registers, so it may as well be put together there. */
static Value insert_per_lane(Function *function, CgenOperator operation, Type type, Value *operands,
                             uint32_t count) {
    Node node = {.operation = (uint16_t)operation,
                 .bank = CGEN_BANK_VECTOR,
                 .flags = operation == CGEN_OP_OR ? CGEN_FLAG_DISJOINT : 0,
                 .type = type,
                 .operand_count = count,
                 .operands = operands};
    for (uint32_t index = 0; index < count; index++)
        node.divergent |= node_at(function, operands[index])->divergent;
    return value_insert(function, &node);
}

static Value combine(Function *function, CgenOperator operation, Value left, Value right) {
    Value operands[2] = {left, right};
    Node node = {.operation = (uint16_t)operation,
                 .type = CGEN_I32,
                 .operand_count = 2,
                 .operands = operands};
    if (is_constant(function, left) && is_constant(function, right))
        return evaluate_integers(function, &node);
    if (is_number(function, left, 0) || is_number(function, right, 0))
        return operation == CGEN_OP_OR && is_number(function, left, 0) ? right : left;
    return insert_per_lane(function, operation, CGEN_I32, operands, 2);
}

/* What a narrow store writes, at its place in a word of zeros. */
static Value insert_field(Function *function, const Member *member, uint32_t byte_in_word) {
    Value value = operand_of(function, member->access, 1);
    uint64_t mask = low_bits(member->bytes * 8);
    if (byte_in_word + member->bytes < WORD_BYTES &&
        (known_bits(function, value).zeros | mask) != UINT32_MAX)
        value = combine(function, CGEN_OP_AND, value, value_constant(function, CGEN_I32, mask));
    return combine(function, CGEN_OP_SHL, value,
                   value_constant(function, CGEN_I32, (uint64_t)byte_in_word * 8));
}

static Value insert_stored_tuple(Function *function, const Member *members, uint32_t count,
                                 uint32_t bytes) {
    Value pieces[WIDEST / WORD_BYTES] = {0};
    uint32_t piece_count = 0;
    for (const Member *member = members; member < members + count; member++) {
        uint32_t byte_in_word = (uint32_t)(member->offset - members->offset) % WORD_BYTES;
        Value piece = member->bytes < WORD_BYTES ? insert_field(function, member, byte_in_word)
                                                 : operand_of(function, member->access, 1);
        if (byte_in_word)
            piece = combine(function, CGEN_OP_OR, piece, pieces[--piece_count]);
        pieces[piece_count++] = piece;
    }
    return piece_count == 1
               ? pieces[0]
               : insert_per_lane(function, CGEN_OP_PACK, tuple_of(bytes), pieces, piece_count);
}

static Member join_run(const Merger *merger, const Member *members, uint32_t count,
                       uint32_t bytes) {
    Function *function = merger->function;
    Member place = meeting_place(merger, members, count);
    cursor_before(function, place.access);
    Node node = merger->group->model;
    Value operands[2] = {insert_address(merger, members, members->offset)};
    node.operands = operands;
    node.flags &= ~(uint32_t)CGEN_FLAG_SIGNED;
    node.detail.access = access_at(merger, members, bytes);
    if (merger->is_store)
        operands[1] = insert_stored_tuple(function, members, count, bytes);
    else
        node.type = tuple_of(bytes);
    Value joined = value_insert(function, &node);
    for (uint32_t index = 0; index < count; index++) {
        uint64_t offset = (uint64_t)(members[index].offset - members->offset);
        if (merger->is_store)
            value_remove(function, members[index].access);
        else if (members[index].bytes < WORD_BYTES)
            become_field(function, &members[index], joined, offset);
        else
            become_part(function, members[index].access, joined, offset);
    }
    return (Member){members->offset, bytes, place.time, joined};
}

static bool is_scalar_load(const Merger *merger) {
    return !merger->is_store && merger->group->model.bank == CGEN_BANK_SCALAR;
}

/* The size of one access that covers these bytes from `first` on, or 0 if there is none. */
static uint32_t covering_size(const Merger *merger, const Member *first, uint32_t bytes) {
    Compilation *compilation = merger->function->compilation;
    CgenBankRole bank = is_scalar_load(merger) ? CGEN_BANK_SCALAR : CGEN_BANK_VECTOR;
    CgenAccess access = access_at(merger, first, bytes);
    if (bytes % WORD_BYTES == 0 &&
        compilation->family->memory->widest_access(&compilation->context, access, bank) == bytes)
        return bytes;
    if (bytes % WORD_BYTES)
        return is_scalar_load(merger) && access.alignment_log2 >= 2
                   ? covering_size(merger, first, (uint32_t)round_up(bytes, WORD_BYTES))
                   : 0;
    if (!is_scalar_load(merger) || UINT64_C(1) << access.alignment_log2 < PADDING_ALIGNMENT ||
        bytes % PADDING_ALIGNMENT == 0)
        return 0;
    return covering_size(merger, first, (uint32_t)round_up(bytes, PADDING_ALIGNMENT));
}

/* How many members from `first` on one access can make, and its size. */
static uint32_t longest_run(const Merger *merger, const Member *first, uint32_t available,
                            uint32_t *bytes) {
    uint32_t longest = 1;
    int64_t end = first->bytes;
    for (uint32_t count = 2; count <= available; count++) {
        const Member *next = &first[count - 1];
        int64_t start = next->offset - first->offset;
        if (start > end + (is_scalar_load(merger) ? SCALAR_GAP : 0) ||
            start % (next->bytes < WORD_BYTES ? next->bytes : WORD_BYTES) ||
            start + next->bytes > WIDEST)
            break;
        end = start + next->bytes > end ? start + next->bytes : end;
        uint32_t size = covering_size(merger, first, (uint32_t)end);
        if (size) {
            longest = count;
            *bytes = size;
        }
    }
    return longest;
}

static void join_runs(const Merger *merger) {
    Group *group = merger->group;
    uint32_t kept = 0;
    for (uint32_t index = 0, count; index < group->count; index += count) {
        const Member *first = &group->members[index];
        uint32_t bytes = 0;
        count = longest_run(merger, first, group->count - index, &bytes);
        group->members[kept++] = count > 1 ? join_run(merger, first, count, bytes) : *first;
    }
    group->count = kept;
}

/* An address that an earlier pair has made is moved up if need be. */
static Value displaced_base(Merger *merger, const Member *like, int64_t displacement,
                            uint32_t time) {
    Function *function = merger->function;
    if (!merger->group->base || !displacement)
        return insert_address(merger, like, displacement);
    if (!merger->displaced || merger->displacement != displacement)
        merger->displaced = insert_address(merger, like, displacement);
    else if (time < merger->displaced_time)
        value_move_to_cursor(function, merger->displaced);
    else
        return merger->displaced;
    merger->displacement = displacement;
    merger->displaced_time = time;
    return merger->displaced;
}

static void join_pair(Merger *merger, const Member members[2], CgenAccess access,
                      const CgenPairedAccess *paired) {
    Function *function = merger->function;
    Member place = meeting_place(merger, members, 2);
    cursor_before(function, place.access);
    Value operands[5] = {displaced_base(merger, members, paired->displacement, place.time)};
    Node node = merger->group->model;
    node.operation = (uint16_t)paired->operation;
    node.type = merger->is_store ? CGEN_VOID : tuple_of(2 * members->bytes);
    node.detail.access = access;
    node.operands = operands;
    node.operand_count = 1;
    for (uint32_t index = 0; merger->is_store && index < 2; index++)
        operands[node.operand_count++] = operand_of(function, members[index].access, 1);
    for (uint32_t index = 0; index < 2; index++)
        operands[node.operand_count++] =
            value_constant(function, CGEN_I32, paired->immediates[index]);
    Value joined = value_insert(function, &node);
    for (uint32_t index = 0; index < 2; index++) {
        if (merger->is_store)
            value_remove(function, members[index].access);
        else
            become_part(function, members[index].access, joined, (uint64_t)index * members->bytes);
    }
}

static bool try_pair(Merger *merger, const Member members[2]) {
    Compilation *compilation = merger->function->compilation;
    CgenAccessPair pair = {access_at(merger, members, members->bytes),
                           merger->is_store,
                           {members[0].offset, members[1].offset}};
    CgenAccess second = access_at(merger, members + 1, members->bytes);
    if (second.alignment_log2 < pair.access.alignment_log2)
        pair.access = second;
    CgenPairedAccess paired;
    if (members[0].bytes != members[1].bytes ||
        !compilation->family->memory->pair(&compilation->context, &pair, &paired))
        return false;
    join_pair(merger, members, pair.access, &paired);
    return true;
}

void merge_group(Function *function, Group *group) {
    if (group->count < 2)
        return;
    Merger merger = {function, group, .is_store = group->model.operation == CGEN_OP_STORE};
    sort_by_offset(group);
    uint64_t base_zeros = group->base ? known_bits(function, group->base).zeros : UINT64_MAX;
    merger.best_alignment_log2 = (uint32_t)__builtin_ctzll(~base_zeros | WIDEST);
    for (uint32_t index = 0; index < group->count; index++) {
        if (alignment_log2_of(function, &group->members[index]) > merger.best_alignment_log2) {
            merger.best_aligned = group->members[index];
            merger.best_alignment_log2 = alignment_log2_of(function, &merger.best_aligned);
        }
    }
    join_runs(&merger);
    for (uint32_t index = 0; memory_of(function)->pair && index + 1 < group->count; index++)
        index += try_pair(&merger, &group->members[index]);
}
