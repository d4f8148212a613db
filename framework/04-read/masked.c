/* Masked loads, stores, gathers and scatters become a branch and an access for each element. That
 * adds blocks, which the phis that are yet to be read know nothing of, so a stand-in holds the
 * place and the operands until the function has been read and checked. */
#include "04-read/intrinsics.h"

#include <glib.h>

/* `data` is what is stored, or what a load gives where the mask is off. */
enum { ADDRESS, MASK, DATA, OPERAND_COUNT };

Value reader_masked_access(Reader *reader, const Call *call, bool is_store) {
    const Function *function = reader->function;
    uint32_t count = call->signature.parameter_count;
    const Value *arguments = call->arguments;
    uint32_t alignment = call->signature.parameters[is_store].alignment;
    if (count > OPERAND_COUNT) { /* before LLVM 22, it followed the address */
        const Node *stated = node_at(function, arguments[is_store + 1]);
        alignment = stated->operation == CGEN_OP_CONSTANT ? (uint32_t)stated->detail.bits : 0;
    }
    Value operands[OPERAND_COUNT] = {arguments[is_store], arguments[count - 2 + is_store],
                                     arguments[is_store ? 0 : count - 1]};
    Type address = type_of(function, operands[ADDRESS]);
    Type data = type_of(function, operands[DATA]);
    if (!type_is_vector(data) || CGEN_KIND_OF(address) != CGEN_KIND_POINTER ||
        (type_is_vector(address) && CGEN_LENGTH_OF(address) != CGEN_LENGTH_OF(data)) ||
        type_bits(reader->module, CGEN_ELEMENT_OF(data)) % 8)
        refuse(reader, "a masked access takes a vector of whole bytes, and one pointer or as many");
    reader_expect_type(reader, type_of(function, operands[MASK]),
                       CGEN_VECTOR(CGEN_I1, CGEN_LENGTH_OF(data)));
    Value stand_in = reader_add(
        reader, &(Node){.operation = CGEN_OP_INTRINSIC,
                        .type = is_store ? CGEN_VOID : data,
                        .operands = operands,
                        .operand_count = OPERAND_COUNT,
                        .detail.bits = alignment ? reader_alignment(reader, alignment) : 1});
    PUSH(reader->local, reader->masked_accesses, stand_in);
    return stand_in;
}

/* The elements that the mask leaves on lie side by side: a gather or scatter at running sums. */
Value expand_dense_access(Reader *reader, const Call *call) {
    bool is_store = call->intrinsic->generic.operation == CGEN_OP_STORE;
    Value arguments[OPERAND_COUNT];
    CgenParameter parameters[OPERAND_COUNT];
    memcpy(arguments, call->arguments, sizeof arguments);
    memcpy(parameters, call->signature.parameters, sizeof parameters);
    Type data = parameters[is_store ? 0 : DATA].type;
    Type pointer = parameters[is_store].type;
    if (!type_is_vector(data) || pointer != CGEN_POINTER(CGEN_SPACE_OF(pointer)))
        refuse(reader, "this intrinsic takes a vector and one pointer");
    Node addresses = {.operation = CGEN_OP_COMPOSE,
                      .type = CGEN_VECTOR(pointer, CGEN_LENGTH_OF(data)),
                      .operands = NEW_UNSET(reader->local, Value, CGEN_LENGTH_OF(data)),
                      .operand_count = CGEN_LENGTH_OF(data)};
    Value next = arguments[is_store];
    for (uint32_t index = 0; index < addresses.operand_count; index++) {
        Value is_on = reader_element(reader, arguments[is_store + 1], index);
        Value step[] = {next, reader_resize(reader, is_on, 32, CGEN_OP_ZEXT)};
        addresses.operands[index] = next;
        next = reader_element_address(reader, CGEN_ELEMENT_OF(data), 0, step, COUNT_OF(step));
    }
    arguments[is_store] = reader_add(reader, &addresses);
    uint32_t bytes = (uint32_t)reader_size_of(reader, CGEN_ELEMENT_OF(data));
    parameters[is_store].alignment = MIN(parameters[is_store].alignment, bytes & -bytes);
    Call scattered = {.signature = {.parameters = parameters, .parameter_count = OPERAND_COUNT},
                      .arguments = arguments};
    return reader_masked_access(reader, &scattered, is_store);
}

static Value access_element(Reader *reader, const Node *whole, uint32_t index, Value datum) {
    Value address = whole->operands[ADDRESS];
    MemoryAccess access = {.operation = whole->type == CGEN_VOID ? CGEN_OP_STORE : CGEN_OP_LOAD,
                           .type = type_of(reader->function, datum),
                           .alignment = whole->detail.index};
    if (type_is_vector(type_of(reader->function, address))) {
        address = reader_element(reader, address, index);
    } else if (index) {
        uint32_t offset = index * (type_bits(reader->module, access.type) / 8);
        Value operands[] = {address, reader_number(reader, CGEN_I32, offset)};
        address = reader_element_address(reader, CGEN_I8, 0, operands, COUNT_OF(operands));
        access.alignment = MIN(access.alignment, offset & -offset);
    }
    access.operands[0] = address;
    access.operands[1] = datum;
    return reader_access(reader, &access);
}

static void jump(Reader *reader, Block target) {
    reader_add(reader, &(Node){.operation = CGEN_OP_JUMP, .operands = &target});
}

/* Leaves the cursor in a new block, and returns the element that a load gives. */
static Value guard_element(Reader *reader, const Node *whole, uint32_t index) {
    Function *function = reader->function;
    Block before = function->cursor.block;
    Block guarded = block_new(function);
    Block after = block_new(function);
    Value datum = reader_element(reader, whole->operands[DATA], index);
    Value branch[] = {reader_element(reader, whole->operands[MASK], index), guarded, after};
    reader_add(reader,
               &(Node){.operation = CGEN_OP_BRANCH, .operands = branch, .operand_count = 1});
    cursor_at_end(function, guarded);
    Value loaded = access_element(reader, whole, index, datum);
    jump(reader, after);
    cursor_at_end(function, after);
    if (!loaded)
        return 0;
    return reader_add(reader, &(Node){.operation = CGEN_OP_PHI,
                                      .type = type_of(function, datum),
                                      .operands = (Value[]){loaded, datum, guarded, before},
                                      .operand_count = 2});
}

static void expand(Reader *reader, Value stand_in) {
    Function *function = reader->function;
    Instruction whole = *instruction_at(function, stand_in);
    uint32_t length = CGEN_LENGTH_OF(type_of(function, whole.node.operands[DATA]));
    Node result = {.operation = CGEN_OP_COMPOSE,
                   .type = whole.node.type,
                   .operands = NEW_UNSET(reader->local, Value, length),
                   .operand_count = length};
    Block rest = block_split(function, stand_in);
    reader->location = whole.location;
    cursor_at_end(function, whole.block);
    for (uint32_t index = 0; index < length; index++)
        result.operands[index] = guard_element(reader, &whole.node, index);
    if (result.type == CGEN_VOID)
        value_remove(function, stand_in);
    else
        value_replace(function, stand_in, reader_add(reader, &result));
    jump(reader, rest);
}

/* From the last, so that no instruction is moved to a new block twice. */
void reader_expand_masked_accesses(Reader *reader) {
    if (!reader->masked_accesses.count)
        return;
    while (reader->masked_accesses.count) {
        Value stand_in = POP(reader->masked_accesses);
        if (instruction_at(reader->function, stand_in)->block)
            expand(reader, stand_in);
    }
    resolve_all_operands(reader->function);
}
