/* Promotion of stack objects to SSA values. An object is cut wherever an access starts or ends, and
 * each piece is a variable. An object with run-time indices is cut evenly, and such an access picks
 * among the pieces as among the elements of a vector. */
#include "05-simplify/passes.h"
#include "05-simplify/rules.h"
#include "05-simplify/stack_objects.h"
#include "05-simplify/variables.h"

/* An object has one more of these than it has bytes. */
typedef struct Byte {
    bool is_cut;       /* a piece starts here, or the object ends */
    uint32_t end;      /* of that piece */
    uint32_t variable; /* that holds it */
} Byte;

typedef struct Promoter {
    Function *function;
    const Module *module;
    StackObjects objects;
    Variables variables;
} Promoter;

/* Some bytes of an object. */
typedef struct Span {
    const StackObject *object;
    uint32_t start, end;
} Span;

static uint32_t lowest_bit(uint32_t bits) {
    return bits & -bits;
}

static uint32_t size_of(const Promoter *promoter, Type type) {
    return (uint32_t)type_store_size(promoter->module, type);
}

static uint32_t indexed_piece_size(const StackObject *object) {
    return lowest_bit(object->grain | object->size | WORD_BYTES);
}

/* Where the pointer points, if its object is being promoted; else NULL. */
static Place *promoted_place(const Promoter *promoter, Value pointer) {
    if (pointer >= promoter->objects.value_count)
        return NULL;
    Place *place = &promoter->objects.places[pointer];
    return place->object && !place->object->stays ? place : NULL;
}

/* All that an access may touch. */
static Span span_of(const Promoter *promoter, const Place *place, const Node *access) {
    if (place->is_indexed)
        return (Span){place->object, 0, place->object->size};
    uint32_t start = (uint32_t)place->offset;
    return (Span){place->object, start,
                  start + size_of(promoter, accessed_type(promoter->function, access))};
}

static bool choose_objects(Promoter *promoter) {
    Compilation *compilation = promoter->function->compilation;
    uint32_t budget = memory_of(promoter->function)->array_budget(&compilation->context);
    bool has_chosen = false;
    for (uint32_t index = 0; index < promoter->objects.count; index++) {
        StackObject *object = &promoter->objects.all[index];
        if (object->is_indexed && !object->stays) {
            uint32_t pieces = object->size / indexed_piece_size(object);
            object->stays = pieces > INDEXED_PIECE_LIMIT || pieces * WORD_BYTES > budget;
            budget -= object->stays ? 0 : pieces * WORD_BYTES;
        }
        if (object->stays)
            continue;
        has_chosen = true;
        object->bytes = NEW_ARRAY(&compilation->scratch, Byte, object->size + 1);
        for (uint32_t offset = 0; object->is_indexed && offset <= object->size;
             offset += indexed_piece_size(object))
            object->bytes[offset].is_cut = true;
    }
    return has_chosen;
}

/* A piece gets the type of the first access to it, if that covers no more. */
static uint32_t variable_at(Promoter *promoter, Span span, uint32_t offset, Type type) {
    Byte *byte = &span.object->bytes[offset];
    if (byte->end)
        return byte->variable;
    byte->end = offset + 1;
    while (!span.object->bytes[byte->end].is_cut)
        byte->end++;
    uint32_t size = byte->end - offset;
    if (span.object->is_indexed || size != span.end - span.start ||
        type_bits(promoter->module, type) != size * 8)
        type = CGEN_INTEGER(size * 8);
    byte->variable = promoter->variables.all.count;
    PUSH(scratch_of(promoter->function), promoter->variables.all, (Variable){.type = type});
    return byte->variable;
}

static void cut_at_access(Promoter *promoter, const Instruction *access, const Place *place) {
    Span span = span_of(promoter, place, &access->node);
    span.object->bytes[span.start].is_cut = span.object->bytes[span.end].is_cut = true;
}

static void note_access(Promoter *promoter, const Instruction *access, const Place *place) {
    Span span = span_of(promoter, place, &access->node);
    Type type = accessed_type(promoter->function, &access->node);
    for (uint32_t offset = span.start; offset < span.end; offset = span.object->bytes[offset].end) {
        uint32_t variable = variable_at(promoter, span, offset, type);
        if (access->node.operation == CGEN_OP_LOAD || place->is_indexed)
            variable_note_read(&promoter->variables, variable, access->block);
        if (access->node.operation == CGEN_OP_STORE)
            variable_note_write(&promoter->variables, variable, access->block);
    }
}

static void for_each_access(Promoter *promoter,
                            void (*visit)(Promoter *, const Instruction *, const Place *)) {
    for (uint32_t index = 0; index < promoter->objects.accesses.count; index++) {
        const Instruction *access =
            instruction_at(promoter->function, promoter->objects.accesses.items[index]);
        const Place *place = promoted_place(promoter, access->node.operands[0]);
        if (place)
            visit(promoter, access, place);
    }
}

/* Between types that take up the same bytes. */
static Value convert(const Promoter *promoter, Value value, Type type) {
    Function *function = promoter->function;
    uint32_t bits = size_of(promoter, type) * 8;
    if (type_bits(promoter->module, type_of(function, value)) < bits)
        value = build_unary(function, CGEN_OP_ZEXT, CGEN_INTEGER(bits), value);
    if (type_bits(promoter->module, type) == bits)
        return build_unary(function, CGEN_OP_BITCAST, type, value);
    return build_unary(function, CGEN_OP_TRUNC, type,
                       build_unary(function, CGEN_OP_BITCAST, CGEN_INTEGER(bits), value));
}

static Value build_vector(Function *function, Value *elements, uint32_t count) {
    return fold_build(function, &(Node){.operation = CGEN_OP_COMPOSE,
                                        .type = CGEN_VECTOR(type_of(function, elements[0]), count),
                                        .operand_count = count,
                                        .operands = elements});
}

static Value build_element(Function *function, Value vector, Value index) {
    return fold_build(function, &(Node){.operation = CGEN_OP_EXTRACT_ELEMENT,
                                        .type = CGEN_ELEMENT_OF(type_of(function, vector)),
                                        .operand_count = 2,
                                        .operands = (Value[]){vector, index}});
}

/* Writes the value out as integers of `unit` bytes. */
static void to_units(const Promoter *promoter, Value value, uint32_t unit, Value *units) {
    Function *function = promoter->function;
    uint32_t count = size_of(promoter, type_of(function, value)) / unit;
    value = convert(promoter, value, CGEN_VECTOR(CGEN_INTEGER(unit * 8), count > 1 ? count : 0));
    for (uint32_t index = 0; index < count; index++)
        units[index] =
            count > 1 ? build_element(function, value, value_constant(function, CGEN_I32, index))
                      : value;
}

static Value from_units(const Promoter *promoter, Value *units, uint32_t unit, Type type) {
    uint32_t count = size_of(promoter, type) / unit;
    return convert(promoter, count > 1 ? build_vector(promoter->function, units, count) : units[0],
                   type);
}

/* A size that divides all pieces of a span. */
static uint32_t common_unit(Span span) {
    uint32_t sizes = sizeof(uint64_t);
    for (uint32_t offset = span.start; offset < span.end; offset = span.object->bytes[offset].end)
        sizes |= span.object->bytes[offset].end - offset;
    return lowest_bit(sizes);
}

static Value load_pieces(Promoter *promoter, Span span, Type type) {
    const Byte *bytes = span.object->bytes;
    if (bytes[span.start].end == span.end)
        return convert(promoter, variable_get(&promoter->variables, bytes[span.start].variable),
                       type);
    uint32_t unit = common_unit(span);
    Value *units = NEW_UNSET(scratch_of(promoter->function), Value, (span.end - span.start) / unit);
    for (uint32_t offset = span.start; offset < span.end; offset = bytes[offset].end)
        to_units(promoter, variable_get(&promoter->variables, bytes[offset].variable), unit,
                 units + (offset - span.start) / unit);
    return from_units(promoter, units, unit, type);
}

static void store_pieces(Promoter *promoter, Span span, Value value) {
    const Byte *bytes = span.object->bytes;
    Variables *variables = &promoter->variables;
    if (bytes[span.start].end == span.end) {
        uint32_t variable = bytes[span.start].variable;
        variable_set(variables, variable,
                     convert(promoter, value, variables->all.items[variable].type));
        return;
    }
    uint32_t unit = common_unit(span);
    Value *units = NEW_UNSET(scratch_of(promoter->function), Value, (span.end - span.start) / unit);
    to_units(promoter, value, unit, units);
    for (uint32_t offset = span.start; offset < span.end; offset = bytes[offset].end)
        variable_set(variables, bytes[offset].variable,
                     from_units(promoter, units + (offset - span.start) / unit, unit,
                                variables->all.items[bytes[offset].variable].type));
}

/* The pieces from `first` on, a stride apart, of which one part of an indexed access meets one. */
typedef struct Column {
    const Byte *first;
    uint32_t stride, count;
    Value row;
} Column;

/* Loads if `stored` is 0. */
static Value access_column(Promoter *promoter, Column column, Value stored) {
    Function *function = promoter->function;
    Value pieces[INDEXED_PIECE_LIMIT] = {0};
    for (uint32_t row = 0; row < column.count; row++) {
        uint32_t variable = column.first[(size_t)row * column.stride].variable;
        pieces[row] = variable_get(&promoter->variables, variable);
        if (!stored)
            continue;
        Value is_chosen = build_compare(function, CGEN_EQUAL, column.row,
                                        value_constant(function, CGEN_I32, row));
        variable_set(&promoter->variables, variable,
                     build_select(function, is_chosen, stored, pieces[row]));
    }
    if (stored || column.count == 1)
        return pieces[0];
    return build_element(function, build_vector(function, pieces, column.count), column.row);
}

static Value access_indexed(Promoter *promoter, const Place *place, const Node *access) {
    Function *function = promoter->function;
    const StackObject *object = place->object;
    uint32_t size = size_of(promoter, accessed_type(function, access));
    uint32_t unit = indexed_piece_size(object);
    uint32_t stride = access_stride(object, access);
    Value offset =
        build_with_constant(function, CGEN_OP_ADD, place->index, (uint64_t)place->offset);
    Column column = {object->bytes, stride, (object->size - size) / stride + 1,
                     build_shift(function, CGEN_OP_LSHR, offset, (uint32_t)__builtin_ctz(stride))};
    Value units[INDEXED_PIECE_LIMIT] = {0};
    if (access->operation == CGEN_OP_STORE)
        to_units(promoter, access->operands[1], unit, units);
    for (uint32_t index = 0; index < size / unit; index++, column.first += unit)
        units[index] = access_column(promoter, column, units[index]);
    return access->operation == CGEN_OP_LOAD ? from_units(promoter, units, unit, access->type) : 0;
}

static Value add_to_index(Function *function, Value index, const Node *pointer) {
    if (pointer->operation != CGEN_OP_POINTER_ADD || is_constant(function, pointer->operands[1]))
        return index;
    Value offset = pointer->operands[1];
    CgenOperator resize =
        CGEN_WIDTH_OF(type_of(function, offset)) < 32 ? CGEN_OP_SEXT : CGEN_OP_TRUNC;
    offset = build_unary(function, resize, CGEN_I32, offset);
    return index ? build_binary(function, CGEN_OP_ADD, index, offset) : offset;
}

static void rewrite(void *state, Value value) {
    Promoter *promoter = state;
    Function *function = promoter->function;
    Node node = *node_at(function, value);
    const Place *place = node.operand_count ? promoted_place(promoter, node.operands[0]) : NULL;
    if (!place || node.operation == CGEN_OP_PHI)
        return;
    cursor_before(function, value);
    if (!is_plain_access(&node)) {
        promoted_place(promoter, value)->index = add_to_index(function, place->index, &node);
        return;
    }
    Value loaded = 0;
    if (place->is_indexed)
        loaded = access_indexed(promoter, place, &node);
    else if (node.operation == CGEN_OP_LOAD)
        loaded = load_pieces(promoter, span_of(promoter, place, &node), node.type);
    else
        store_pieces(promoter, span_of(promoter, place, &node), node.operands[1]);
    if (loaded)
        value_replace(function, value, loaded);
    else
        value_remove(function, value);
}

bool promote_stack_objects(Function *function, const Graph *graph) {
    if (!function_may_have(function, CGEN_OP_ALLOCA))
        return false;
    ArenaMark mark = arena_mark(scratch_of(function));
    Promoter promoter = {function,
                         function->compilation->module,
                         find_stack_objects(function, graph),
                         {.function = function, .graph = graph}};
    bool promotes = promoter.objects.count && choose_objects(&promoter);
    if (promotes) {
        for_each_access(&promoter, cut_at_access);
        for_each_access(&promoter, note_access);
        variables_rename(&promoter.variables, rewrite, &promoter);
    }
    arena_release(scratch_of(function), mark);
    return promotes;
}
