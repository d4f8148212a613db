#include "05-simplify/stack_objects.h"

#include "05-simplify/passes.h"
#include "05-simplify/rules.h"

enum { SIZE_LIMIT = 2040, MEMBER_LIMIT = 256, NESTING_LIMIT = 8 };

typedef struct Finder {
    Function *function;
    StackObjects objects;
    Ids compound; /* the accesses that have to be taken apart */
} Finder;

static Place *place_of(const Finder *finder, Value value) {
    return &finder->objects.places[value];
}

static uint32_t gather_objects(Finder *finder) {
    Function *function = finder->function;
    Ids allocas = {0};
    FOR_EACH_VALUE(function, ENTRY_BLOCK, value) {
        const Node *node = node_at(function, value);
        if (node->operation == CGEN_OP_ALLOCA && is_constant(function, node->operands[0]) &&
            constant_bits(function, node->operands[0]) <= SIZE_LIMIT &&
            node->detail.access.alignment_log2 < 32)
            PUSH(scratch_of(function), allocas, value);
    }
    if (!allocas.count)
        return 0;
    finder->objects =
        (StackObjects){.all = NEW_UNSET(scratch_of(function), StackObject, allocas.count),
                       .count = allocas.count,
                       .places = NEW_ARRAY(scratch_of(function), Place, function->values.count),
                       .value_count = function->values.count};
    for (uint32_t index = 0; index < allocas.count; index++) {
        const Node *node = node_at(function, allocas.items[index]);
        finder->objects.all[index] =
            (StackObject){.size = (uint32_t)constant_bits(function, node->operands[0]),
                          .alignment = 1U << node->detail.access.alignment_log2};
        place_of(finder, allocas.items[index])->object = &finder->objects.all[index];
    }
    return allocas.count;
}

static bool is_within(const Place *place, uint64_t size) {
    uint32_t room = place->object->size;
    return size <= room && (place->is_indexed || (uint64_t)place->offset <= room - size);
}

static bool follow_access(Finder *finder, Value value, const Place *place) {
    const Module *module = finder->function->compilation->module;
    const Node *node = node_at(finder->function, value);
    Type type = accessed_type(finder->function, node);
    uint64_t size = type_store_size(module, type);
    if (!is_within(place, size))
        return false;
    if (CGEN_KIND_OF(type) == CGEN_KIND_AGGREGATE) {
        PUSH(scratch_of(finder->function), finder->compound, value);
        return aggregate_of(module, type)->weight <= MEMBER_LIMIT &&
               aggregate_of(module, type)->depth <= NESTING_LIMIT;
    }
    StackObject *object = place->object;
    object->is_indexed |= place->is_indexed;
    object->grain |= (uint32_t)size |
                     (place->is_indexed ? access_stride(object, node) : (uint32_t)place->offset);
    PUSH(scratch_of(finder->function), finder->objects.accesses, value);
    return !type_is_vector(type) || CGEN_WIDTH_OF(type) % 8 == 0 ||
           CGEN_KIND_OF(type) == CGEN_KIND_POINTER;
}

static bool follow_pointer(Finder *finder, Value value, Place place) {
    const Function *function = finder->function;
    Form form = form_of(function, value);
    if (form.type != CGEN_POINTER(CGEN_SPACE_OF(form.type)))
        return false;
    if (form.has_constant)
        place.offset = sign_extend((uint64_t)place.offset + form.constant,
                                   CGEN_WIDTH_OF(type_of(function, form.right)));
    place.is_indexed |= form.right && !form.has_constant;
    *place_of(finder, value) = place;
    return !place.is_indexed || place.object->size <= INDEXED_PIECE_LIMIT * WORD_BYTES;
}

/* Whether this use of a pointer is one that can do without memory. */
static bool follow_use(Finder *finder, Value value, uint32_t index, const Place *place) {
    const Function *function = finder->function;
    const Node *node = node_at(function, value);
    if (node->operation == CGEN_OP_POINTER_ADD || node->operation == CGEN_OP_SPACE_CAST)
        return follow_pointer(finder, value, *place);
    if (is_plain_access(node))
        return index == 0 && follow_access(finder, value, place);
    if (!is_bulk_access(node) || node->flags & CGEN_FLAG_VOLATILE)
        return false;
    PUSH(scratch_of(function), finder->compound, value);
    return is_constant(function, node->operands[2]) &&
           is_within(place, constant_bits(function, node->operands[2]));
}

static void follow_uses(Finder *finder, Block block, bool of_phis) {
    FOR_EACH_VALUE(finder->function, block, value) {
        const Node *node = node_at(finder->function, value);
        if (of_phis && node->operation != CGEN_OP_PHI)
            break;
        resolve_operands(finder->function, node);
        for (uint32_t index = 0; index < node->operand_count; index++) {
            const Place *place = place_of(finder, node->operands[index]);
            if (place->object && !follow_use(finder, value, index, place))
                place->object->stays = true;
        }
    }
}

/* Loads if `stored` is 0. The alignment is that of `address`. */
static Value build_access(Function *function, Value address, uint64_t offset,
                          uint32_t alignment_log2, Type type, Value stored) {
    uint32_t space = CGEN_SPACE_OF(type_of(function, address));
    Type index_type = CGEN_INTEGER(function->compilation->module->spaces[space].index_bits);
    address = build_flagged(function, CGEN_OP_POINTER_ADD, address,
                            value_constant(function, index_type, offset), CGEN_FLAG_NO_SIGNED_WRAP);
    int alignment = __builtin_ctzll(offset | UINT64_C(1) << alignment_log2);
    return value_insert(function, &(Node){.operation = stored ? CGEN_OP_STORE : CGEN_OP_LOAD,
                                          .type = stored ? CGEN_VOID : type,
                                          .operand_count = stored ? 2 : 1,
                                          .operands = (Value[]){address, stored},
                                          .detail.access = {.space = (uint8_t)space,
                                                            .alignment_log2 = (uint8_t)alignment}});
}

static Value access_members(Function *function, const Node *access, uint64_t offset, Type type,
                            Value stored) {
    const Module *module = function->compilation->module;
    if (CGEN_KIND_OF(type) != CGEN_KIND_AGGREGATE)
        return build_access(function, access->operands[0], offset,
                            access->detail.access.alignment_log2, type, stored);
    uint32_t count = (uint32_t)type_member_count(module, type);
    Value *members = NEW_UNSET(scratch_of(function), Value, count);
    for (uint32_t index = 0; index < count; index++) {
        Node extract = {.operation = CGEN_OP_EXTRACT_MEMBER,
                        .type = type_member(module, type, index),
                        .operand_count = 1,
                        .operands = &stored,
                        .detail.bits = index};
        members[index] =
            access_members(function, access, offset + type_member_offset(module, type, index),
                           extract.type, stored ? fold_build(function, &extract) : 0);
    }
    Node whole = {
        .operation = CGEN_OP_COMPOSE, .type = type, .operand_count = count, .operands = members};
    return stored ? 0 : fold_build(function, &whole);
}

/* All loads come before all stores, so the two sides may overlap. */
static void expand_bulk_access(Function *function, const Node *bulk) {
    uint32_t length = (uint32_t)constant_bits(function, bulk->operands[2]);
    uint32_t alignment_log2 = bulk->detail.access.alignment_log2;
    Value *pieces = NEW_ARRAY(scratch_of(function), Value, length);
    for (uint32_t offset = 0, size = WORD_BYTES; offset < length; offset += size) {
        while (size > length - offset)
            size /= 2;
        Type type = CGEN_INTEGER(size * 8);
        if (bulk->operation == CGEN_OP_MEMSET)
            pieces[offset] = build_with_constant(
                function, CGEN_OP_MUL, build_unary(function, CGEN_OP_ZEXT, type, bulk->operands[1]),
                UINT32_MAX / UINT8_MAX);
        else
            pieces[offset] =
                build_access(function, bulk->operands[1], offset, alignment_log2, type, 0);
    }
    for (uint32_t offset = 0; offset < length; offset++)
        if (pieces[offset])
            build_access(function, bulk->operands[0], offset, alignment_log2, 0, pieces[offset]);
}

static bool touches_promising_object(const Finder *finder, const Node *access) {
    for (uint32_t index = 0; index < (is_bulk_access(access) ? 2U : 1U); index++) {
        const StackObject *object = place_of(finder, access->operands[index])->object;
        if (object && !object->stays)
            return true;
    }
    return false;
}

static bool take_accesses_apart(const Finder *finder) {
    Function *function = finder->function;
    bool changed = false;
    for (uint32_t index = 0; index < finder->compound.count; index++) {
        Value value = finder->compound.items[index];
        Node access = *node_at(function, value);
        if (!instruction_at(function, value)->block || !touches_promising_object(finder, &access))
            continue;
        changed = true;
        cursor_before(function, value);
        Value loaded = 0;
        if (is_bulk_access(&access))
            expand_bulk_access(function, &access);
        else
            loaded = access_members(function, &access, 0, accessed_type(function, &access),
                                    access.operation == CGEN_OP_STORE ? access.operands[1] : 0);
        if (loaded)
            value_replace(function, value, loaded);
        else
            value_remove(function, value);
    }
    return changed;
}

static Finder survey(Function *function, const Graph *graph) {
    Finder finder = {.function = function};
    if (!gather_objects(&finder))
        return finder;
    for (uint32_t position = 0; position < graph->order.count; position++)
        follow_uses(&finder, graph->order.items[position], false);
    /* A phi may take a pointer that comes later. */
    for (uint32_t position = 0; position < graph->order.count; position++)
        follow_uses(&finder, graph->order.items[position], true);
    return finder;
}

StackObjects find_stack_objects(Function *function, const Graph *graph) {
    Finder finder = survey(function, graph);
    return take_accesses_apart(&finder) ? survey(function, graph).objects : finder.objects;
}

void place_stack_objects(Function *function) {
    if (!function_may_have(function, CGEN_OP_ALLOCA))
        return;
    uint32_t space = function->compilation->module->stack_space;
    for (Value value = function->values.count; --value;) {
        Node alloca = *node_at(function, value);
        if (alloca.operation != CGEN_OP_ALLOCA || alloca.type == CGEN_POINTER(space) ||
            !instruction_at(function, value)->block)
            continue;
        Type declared = alloca.type;
        alloca.type = CGEN_POINTER(space);
        alloca.detail.access.space = (uint8_t)space;
        cursor_before(function, value);
        Value placed = value_insert(function, &alloca);
        Node *cast = node_at(function, value);
        *cast = (Node){.operation = CGEN_OP_SPACE_CAST,
                       .type = declared,
                       .operand_count = 1,
                       .operands = cast->operands};
        cast->operands[0] = placed;
        note_operator(function, CGEN_OP_SPACE_CAST);
    }
}
