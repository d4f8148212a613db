/* LLVM's instructions that compute values, as operations of the IR. */
#include "04-read/reader.h"

#include "03-ir/print.h"

static Type as_long_as(Type element, Type model) {
    return CGEN_VECTOR(element, type_is_vector(model) ? CGEN_LENGTH_OF(model) : 0);
}

Value reader_splat(Reader *reader, Type vector, Value element) {
    Node node = {.operation = CGEN_OP_COMPOSE,
                 .type = vector,
                 .operand_count = CGEN_LENGTH_OF(vector),
                 .operands = NEW_UNSET(reader->local, Value, CGEN_LENGTH_OF(vector))};
    for (uint32_t index = 0; index < node.operand_count; index++)
        node.operands[index] = element;
    return reader_add(reader, &node);
}

Value reader_number(Reader *reader, Type type, uint64_t bits) {
    if (!bits || !type_is_vector(type))
        return value_constant(reader->function, type, bits);
    return reader_splat(reader, type,
                        value_constant(reader->function, CGEN_ELEMENT_OF(type), bits));
}

Value reader_resize(Reader *reader, Value value, uint32_t width, CgenOperator extension) {
    Type from = type_of(reader->function, value);
    Type to = as_long_as(CGEN_INTEGER(width), from);
    if (from == to)
        return value;
    return READER_ADD(reader, width < CGEN_WIDTH_OF(from) ? CGEN_OP_TRUNC : extension, to, value);
}

/* No target need have the predicates `false` and `true`. Adding the node checks its types. */
static Value add_comparison(Reader *reader, Node node) {
    enum { ALWAYS = CGEN_LESS | CGEN_EQUAL | CGEN_GREATER | CGEN_UNORDERED };
    uint32_t predicate = node.detail.predicate;
    bool is_constant = node.operation == CGEN_OP_FCMP && (!predicate || predicate == ALWAYS);
    node.detail.predicate = is_constant ? CGEN_EQUAL : predicate;
    node.type = as_long_as(CGEN_I1, type_of(reader->function, node.operands[0]));
    Value value = reader_add(reader, &node);
    return is_constant ? reader_number(reader, node.type, predicate == ALWAYS) : value;
}

Value reader_compare(Reader *reader, uint32_t predicate, Value left, Value right) {
    return add_comparison(reader, (Node){.operation = CGEN_OP_ICMP,
                                         .operands = (Value[]){left, right},
                                         .operand_count = 2,
                                         .detail.bits = predicate});
}

static _Noreturn void refuse_cast(Reader *reader, const char *name, Type from, Type to) {
    refuse(reader, "'%s' cannot take (%s) and give %s", name, type_text(reader->compilation, from),
           type_text(reader->compilation, to));
}

static Value cast_address(Reader *reader, bool to_pointer, Value value, Type to) {
    Type from = type_of(reader->function, value);
    Type pointer = to_pointer ? to : from;
    Type integer = to_pointer ? from : to;
    if (CGEN_KIND_OF(pointer) != CGEN_KIND_POINTER || CGEN_KIND_OF(integer) != CGEN_KIND_INTEGER ||
        CGEN_LENGTH_OF(from) != CGEN_LENGTH_OF(to))
        refuse_cast(reader, to_pointer ? "inttoptr" : "ptrtoint", from, to);
    uint32_t width = type_bits(reader->module, CGEN_ELEMENT_OF(pointer));
    if (to_pointer) {
        value = reader_resize(reader, value, width, CGEN_OP_ZEXT);
        return READER_ADD(reader, CGEN_OP_BITCAST, to, value);
    }
    value = READER_ADD(reader, CGEN_OP_BITCAST, as_long_as(CGEN_INTEGER(width), to), value);
    return reader_resize(reader, value, CGEN_WIDTH_OF(to), CGEN_OP_ZEXT);
}

static Value add_cast(Reader *reader, const Node *node) {
    Type from = type_of(reader->function, node->operands[0]);
    bool has_pointer =
        CGEN_KIND_OF(from) == CGEN_KIND_POINTER || CGEN_KIND_OF(node->type) == CGEN_KIND_POINTER;
    if (node->operation == CGEN_OP_BITCAST && has_pointer &&
        CGEN_ELEMENT_OF(from) != CGEN_ELEMENT_OF(node->type))
        refuse_cast(reader, "bitcast", from, node->type);
    return from == node->type ? node->operands[0] : reader_add(reader, node);
}

static Type element_type(Reader *reader, Value vector) {
    Type type = type_of(reader->function, vector);
    return type_is_vector(type) ? CGEN_ELEMENT_OF(type) : type;
}

Value reader_operation(Reader *reader, uint32_t operation, uint32_t flags, Type type,
                       uint32_t detail, Value *operands, uint32_t count) {
    Node node = {.operation = (uint16_t)operation,
                 .flags = flags,
                 .type = type,
                 .operands = operands,
                 .operand_count = count};
    switch (operation) {
    case LLVM_ELEMENT_ADDRESS:
        return reader_element_address(reader, detail, flags, operands, count);
    case LLVM_POINTER_TO_INTEGER:
    case LLVM_INTEGER_TO_POINTER:
        return cast_address(reader, operation == LLVM_INTEGER_TO_POINTER, operands[0], type);
    case CGEN_OP_BITCAST:
    case CGEN_OP_SPACE_CAST:
        return add_cast(reader, &node);
    case CGEN_OP_ICMP:
    case CGEN_OP_FCMP:
        node.detail.predicate = detail;
        return add_comparison(reader, node);
    case CGEN_OP_SELECT:
        node.type = type_of(reader->function, operands[count - 1]);
        break;
    case CGEN_OP_EXTRACT_ELEMENT:
        node.type = element_type(reader, operands[0]);
        break;
    default:
        if (operation < CGEN_OP_TRUNC || operation > CGEN_OP_FPTOSI_SAT)
            node.type = type_of(reader->function, operands[0]);
    }
    return reader_add(reader, &node);
}

Value reader_shuffle(Reader *reader, Value left, Value right, const Constant *mask) {
    Type type = type_of(reader->function, left);
    if (!type_is_vector(type))
        refuse(reader, "'shufflevector' takes vectors, not %s",
               type_text(reader->compilation, type));
    const int32_t *indices = constant_shuffle_mask(reader, mask, CGEN_LENGTH_OF(type) * 2);
    return reader_add(reader, &(Node){.operation = CGEN_OP_SHUFFLE,
                                      .type = as_long_as(CGEN_ELEMENT_OF(type), mask->type),
                                      .operands = (Value[]){left, right},
                                      .operand_count = 2,
                                      .detail.mask = indices});
}

Value reader_extract_member(Reader *reader, Value whole, const uint32_t *path, uint32_t depth) {
    for (uint32_t level = 0; level < depth; level++) {
        Type type = type_of(reader->function, whole);
        if (CGEN_KIND_OF(type) != CGEN_KIND_AGGREGATE ||
            path[level] >= type_member_count(reader->module, type))
            refuse(reader, "%s has no member %u", type_text(reader->compilation, type),
                   path[level]);
        whole = reader_add(reader, &(Node){.operation = CGEN_OP_EXTRACT_MEMBER,
                                           .type = type_member(reader->module, type, path[level]),
                                           .operands = &whole,
                                           .operand_count = 1,
                                           .detail.bits = path[level]});
    }
    return whole;
}

/* The recursion ends with the nesting of the type. */
Value reader_insert_member(Reader *reader, Value whole, Value member, const uint32_t *path,
                           uint32_t depth) {
    if (depth > 1)
        member = reader_insert_member(reader, reader_extract_member(reader, whole, path, 1), member,
                                      path + 1, depth - 1);
    return reader_add(reader, &(Node){.operation = CGEN_OP_INSERT_MEMBER,
                                      .type = type_of(reader->function, whole),
                                      .operands = (Value[]){whole, member},
                                      .operand_count = 2,
                                      .detail.bits = *path});
}
