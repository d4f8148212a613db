/* The intrinsics that move the elements of vectors about, as shuffles and compositions. */
#include "04-read/intrinsics.h"

static _Noreturn void refuse_shapes(Reader *reader, const Call *call) {
    refuse(reader, "the vectors or the index of this call do not fit '%.*s'",
           NAME_ARGUMENTS(call->intrinsic->name));
}

static uint32_t length_of(Reader *reader, const Call *call, Type type) {
    if (!type_is_vector(type))
        refuse_shapes(reader, call);
    return CGEN_LENGTH_OF(type);
}

static uint32_t argument_length(Reader *reader, const Call *call, uint32_t index) {
    return length_of(reader, call, type_of(reader->function, call->arguments[index]));
}

/* Takes `count` elements of the two vectors side by side: number `first`, and on by `step`. */
static Value stride(Reader *reader, Value left, Value right, uint32_t count, uint32_t first,
                    int32_t step) {
    int32_t *mask = NEW_UNSET(reader->kept, int32_t, count);
    for (uint32_t index = 0; index < count; index++)
        mask[index] = (int32_t)first + (int32_t)index * step;
    Type element = CGEN_ELEMENT_OF(type_of(reader->function, left));
    return reader_add(reader, &(Node){.operation = CGEN_OP_SHUFFLE,
                                      .type = CGEN_VECTOR(element, count),
                                      .operands = (Value[]){left, right},
                                      .operand_count = 2,
                                      .detail.mask = mask});
}

Value reader_element(Reader *reader, Value vector, uint32_t index) {
    return READER_ADD(reader, CGEN_OP_EXTRACT_ELEMENT,
                      CGEN_ELEMENT_OF(type_of(reader->function, vector)), vector,
                      reader_number(reader, CGEN_I32, index));
}

static Node composition(Reader *reader, Type type, uint32_t count) {
    return (Node){.operation = CGEN_OP_COMPOSE,
                  .type = type,
                  .operands = NEW_UNSET(reader->local, Value, count),
                  .operand_count = count};
}

Value expand_reverse(Reader *reader, const Call *call) {
    uint32_t length = argument_length(reader, call, 0);
    return stride(reader, call->arguments[0], call->arguments[0], length, length - 1, -1);
}

static Value splice_at(Reader *reader, const Call *call, uint64_t first) {
    uint32_t length = argument_length(reader, call, 0);
    if (first > length)
        refuse_shapes(reader, call);
    return stride(reader, call->arguments[0], call->arguments[1], length, (uint32_t)first, 1);
}

/* Before LLVM 22, a negative index stood for a splice to the right. */
Value expand_splice_left(Reader *reader, const Call *call) {
    int64_t index = (int32_t)constant_argument(reader, call, 2);
    return splice_at(reader, call,
                     (uint64_t)(index < 0 ? index + argument_length(reader, call, 0) : index));
}

Value expand_splice_right(Reader *reader, const Call *call) {
    return splice_at(reader, call,
                     argument_length(reader, call, 0) - constant_argument(reader, call, 2));
}

/* Where a part of so many elements starts in the first argument. The last argument says. */
static uint32_t start_of_part(Reader *reader, const Call *call, uint32_t count) {
    uint32_t length = argument_length(reader, call, 0);
    uint64_t first = constant_argument(reader, call, call->signature.parameter_count - 1);
    if (count > length || first > length - count)
        refuse_shapes(reader, call);
    return (uint32_t)first;
}

Value expand_extract(Reader *reader, const Call *call) {
    uint32_t count = length_of(reader, call, call->signature.result.type);
    return stride(reader, call->arguments[0], call->arguments[0], count,
                  start_of_part(reader, call, count), 1);
}

Value expand_insert(Reader *reader, const Call *call) {
    uint32_t count = argument_length(reader, call, 1);
    uint32_t first = start_of_part(reader, call, count);
    Node whole = composition(reader, call->signature.result.type, argument_length(reader, call, 0));
    for (uint32_t index = 0; index < whole.operand_count; index++) {
        bool is_new = index >= first && index < first + count;
        whole.operands[index] =
            reader_element(reader, call->arguments[is_new], is_new ? index - first : index);
    }
    return reader_add(reader, &whole);
}

Value expand_interleave(Reader *reader, const Call *call) {
    uint32_t ways = call->signature.parameter_count;
    Type type = call->signature.result.type;
    Node whole = composition(reader, type, length_of(reader, call, type));
    for (uint32_t way = 0; way < ways; way++)
        if (argument_length(reader, call, way) * ways != whole.operand_count)
            refuse_shapes(reader, call);
    for (uint32_t index = 0; index < whole.operand_count; index++)
        whole.operands[index] = reader_element(reader, call->arguments[index % ways], index / ways);
    return reader_add(reader, &whole);
}

Value expand_deinterleave(Reader *reader, const Call *call) {
    Name name = call->intrinsic->name;
    uint32_t ways = (uint32_t)(name.text[strlen("llvm.vector.deinterleave")] - '0');
    uint32_t length = argument_length(reader, call, 0);
    if (length % ways)
        refuse_shapes(reader, call);
    Node whole = composition(reader, call->signature.result.type, ways);
    for (uint32_t way = 0; way < ways; way++)
        whole.operands[way] = stride(reader, call->arguments[0], call->arguments[0], length / ways,
                                     way, (int32_t)ways);
    return reader_add(reader, &whole);
}

/* The long vector is added to the short one, a piece at a time. */
Value expand_partial_sum(Reader *reader, const Call *call) {
    Value sum = call->arguments[0];
    Value terms = call->arguments[1];
    Type type = type_of(reader->function, sum);
    uint32_t count = argument_length(reader, call, 0);
    uint32_t length = argument_length(reader, call, 1);
    if (length % count)
        refuse_shapes(reader, call);
    for (uint32_t first = 0; first < length; first += count)
        sum = READER_ADD(reader, call->intrinsic->generic.operation, type, sum,
                         stride(reader, terms, terms, count, first, 1));
    return sum;
}
