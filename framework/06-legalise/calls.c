/* What crosses the border of a function or of an opaque instruction.
 *
 * A call passes each scalar in its own registers, and each element of a vector too, unless the
 * family pairs 16-bit ones; if it does not, a 16-bit float travels as an f32. An intrinsic takes
 * the packed bits, an aggregate's members each starting a new word. */
#include "06-legalise/legaliser.h"

#include "01-target/target.h"

#include <cgen/memory.h>

typedef enum Packing { PACKING_TIGHT, PACKING_PAIRS, PACKING_APART } Packing;

/* Lays values out as words or registers, or reads them back, by the type that the input declares.
 */
typedef struct Parts {
    Legaliser *self;
    Packing packing;
    Extension extension; /* of integers */
    bool are_wide;       /* each is an i64, not an i32 */
    uint32_t limit;      /* an integer of more parts goes by address; 0 for none */
    bool uses_stack;     /* one did */
    Ids words;
    uint32_t next;
} Parts;

typedef ARRAY(CgenParameter) Parameters;

static Parts parts_for_result(Legaliser *self) {
    return (Parts){.self = self,
                   .packing =
                       self->hooks->passes_pairs(self->context) ? PACKING_PAIRS : PACKING_APART,
                   .are_wide = self->compilation->target->register_words > 1};
}

static Parts parts_for_arguments(Legaliser *self) {
    Parts parts = parts_for_result(self);
    parts.limit = self->hooks->argument_words;
    return parts;
}

static Type part_type(const Parts *parts) {
    return parts->are_wide ? CGEN_I64 : CGEN_I32;
}

static Type stack_pointer_type(const Legaliser *self) {
    return CGEN_POINTER(self->module->stack_space);
}

static CgenAccess stack_access(const Legaliser *self, Type type) {
    uint32_t alignment = type_alignment(self->module, type);
    return (CgenAccess){.space = (uint8_t)self->module->stack_space,
                        .alignment_log2 = (uint8_t)__builtin_ctz(alignment)};
}

static Value new_stack_object(Legaliser *self, Type type) {
    Value size = word(self, (uint32_t)type_size(self->module, type));
    return BUILD(self, CGEN_OP_ALLOCA, without_pointers(self, stack_pointer_type(self)),
                 OPERANDS(size), .flags = CGEN_FLAG_INVARIANT,
                 .detail.access = stack_access(self, type));
}

static Extension extension_for(const CgenParameter *parameter) {
    if (parameter->passing & CGEN_PASS_SIGN_EXTENDED)
        return EXTENSION_SIGNS;
    return parameter->passing & CGEN_PASS_ZERO_EXTENDED ? EXTENSION_ZEROS : EXTENSION_JUNK;
}

static bool goes_by_member(const Parts *parts, Type type) {
    if (!type_is_vector(type) || parts->packing == PACKING_TIGHT)
        return is_aggregate(type);
    return parts->packing == PACKING_APART || bits_of(parts->self, CGEN_ELEMENT_OF(type)) != 16;
}

static bool goes_as_single(const Parts *parts, Type type) {
    return parts->packing == PACKING_APART && (type == CGEN_F16 || type == CGEN_BF16);
}

/* A wide pointer whose lowest word is an offset passes that word last. */
static uint32_t rotation(const Parts *parts, Type type) {
    return parts->packing != PACKING_TIGHT && CGEN_KIND_OF(type) == CGEN_KIND_POINTER &&
           parts->self->module->spaces[CGEN_SPACE_OF(type)].index_bits == WORD_BITS;
}

static uint32_t count_parts(const Parts *parts, Type type) {
    if (!goes_by_member(parts, type))
        return (words_of(parts->self, type) + parts->are_wide) >> parts->are_wide;
    uint32_t count = 0;
    for (uint32_t index = 0; index < member_count(parts->self, type); index++)
        count += count_parts(parts, type_member(parts->self->module, type, index));
    return count;
}

static bool goes_by_address(const Parts *parts, Type type) {
    return parts->limit && type == CGEN_INTEGER(CGEN_WIDTH_OF(type)) &&
           count_parts(parts, type) > parts->limit;
}

/* The tuple that a value's wide parts fill. */
static Type filled_type(const Parts *parts, Type type) {
    return tuple_type(parts->self, 2 * count_parts(parts, type));
}

static void put_wide_parts(Parts *parts, Type type, Value value) {
    Legaliser *self = parts->self;
    uint32_t count = words_of(self, type);
    for (uint32_t index = 0; index < count; index += 2) {
        uint32_t bits = smaller(bits_of(self, type) - index * WORD_BITS, 64);
        Value part = bits == bits_of(self, type) && !type_is_vector(type)
                         ? value
                         : bits_as(self, CGEN_INTEGER(bits), value, index * WORD_BITS);
        PUSH(self->arena, parts->words, resized(self, CGEN_I64, part, parts->extension));
    }
}

static Value take_wide_parts(Parts *parts, Type type) {
    uint32_t count = count_parts(parts, type);
    const Value *first = &parts->words.items[parts->next];
    parts->next += count;
    return bits_as(parts->self, type,
                   from_chunks(parts->self, filled_type(parts, type), first, count, EXTENSION_JUNK),
                   0);
}

static void put_value(Parts *parts, Type type, Value value) {
    Legaliser *self = parts->self;
    if (goes_by_member(parts, type)) {
        for (uint32_t index = 0; index < member_count(self, type); index++)
            put_value(parts, type_member(self->module, type, index), member_at(self, value, index));
        return;
    }
    if (goes_by_address(parts, type)) {
        Value address = new_stack_object(self, type);
        BUILD(self, CGEN_OP_STORE, CGEN_VOID, OPERANDS(address, value),
              .detail.access = stack_access(self, type));
        parts->uses_stack = true;
        put_value(parts, stack_pointer_type(self), address);
        return;
    }
    if (goes_as_single(parts, type))
        value = convert(self, CGEN_OP_FPEXT, CGEN_F32, value);
    if (parts->are_wide) {
        put_wide_parts(parts, type_at(self, value), value);
        return;
    }
    uint32_t count = words_of(self, type);
    for (uint32_t index = 0; index < count; index++) {
        uint32_t at = (index + rotation(parts, type)) % count;
        Value part =
            at + 1 < count ? word_at(self, value, at) : last_word(self, value, parts->extension);
        PUSH(self->arena, parts->words, part);
    }
}

static Value take_value(Parts *parts, Type declared) {
    Legaliser *self = parts->self;
    Type type = without_pointers(self, declared);
    if (goes_by_member(parts, declared)) {
        Value *members = new_values(self, member_count(self, type));
        for (uint32_t index = 0; index < member_count(self, type); index++)
            members[index] = take_value(parts, type_member(self->module, declared, index));
        return from_members(self, type, members);
    }
    if (goes_by_address(parts, declared)) {
        Value address = take_value(parts, stack_pointer_type(self));
        return BUILD(self, CGEN_OP_LOAD, type, OPERANDS(address),
                     .detail.access = stack_access(self, type));
    }
    if (parts->are_wide && !goes_as_single(parts, type))
        return take_wide_parts(parts, type);
    uint32_t count = words_of(self, type);
    Value *words = new_values(self, count);
    for (uint32_t index = 0; index < count; index++)
        words[(index + rotation(parts, declared)) % count] =
            word_at(self, parts->words.items[parts->next++], 0);
    if (!goes_as_single(parts, type))
        return from_chunks(self, type, words, count, parts->extension);
    return type == CGEN_BF16
               ? bits_as(self, type, words[0], 16)
               : convert(self, CGEN_OP_FPTRUNC, type, from_words(self, CGEN_F32, words));
}

static Value take_from_tuple(Parts *parts, Type declared, Value tuple) {
    uint32_t count = count_parts(parts, declared);
    parts->words = (Ids){.items = new_values(parts->self, count)};
    for (uint32_t index = 0; index < count; index++)
        parts->words.items[index] =
            words_as(parts->self, part_type(parts), tuple, index << parts->are_wide);
    return take_value(parts, declared);
}

static bool returns_in_memory(Legaliser *self, const CgenSignature *signature) {
    Parts parts = parts_for_result(self);
    return count_parts(&parts, signature->result.type) > self->hooks->result_words;
}

/* The signature with the hidden parameter, if it needs one. */
static const CgenSignature *with_result_address(Legaliser *self, const CgenSignature *declared) {
    if (!returns_in_memory(self, declared))
        return declared;
    CgenParameter *parameters =
        NEW_UNSET(self->arena, CgenParameter, declared->parameter_count + 1);
    parameters[0] = (CgenParameter){.type = stack_pointer_type(self), .passing = CGEN_PASS_RESULT};
    for (uint32_t index = 0; index < declared->parameter_count; index++)
        parameters[index + 1] = declared->parameters[index];
    CgenSignature *signature = arena_copy(self->arena, declared, sizeof *declared);
    signature->parameters = parameters;
    signature->parameter_count++;
    signature->result = (CgenParameter){0};
    return signature;
}

static void list_parts(const Parts *parts, Parameters *list, CgenParameter part, Type type) {
    Legaliser *self = parts->self;
    if (is_aggregate(type)) {
        for (uint32_t index = 0; index < member_count(self, type); index++)
            list_parts(parts, list, part, type_member(self->module, type, index));
        return;
    }
    part.type = part_type(parts);
    part.whole_type = goes_by_address(parts, type) ? stack_pointer_type(self) : type;
    for (uint32_t count = count_parts(parts, part.whole_type); count--;)
        PUSH(self->function->arena, *list, part);
}

static const CgenSignature *split_signature(Legaliser *self, const CgenSignature *whole) {
    Parts parts = parts_for_arguments(self);
    Parameters parameters = {0};
    for (uint32_t index = 0; index < whole->parameter_count; index++)
        list_parts(&parts, &parameters, whole->parameters[index], whole->parameters[index].type);
    CgenSignature *split = arena_copy(self->function->arena, whole, sizeof *whole);
    split->parameters = parameters.items;
    split->parameter_count = parameters.count;
    split->result.type =
        tuple_type(self, count_parts(&parts, whole->result.type) << parts.are_wide);
    split->result.whole_type = whole->result.type;
    return split;
}

/* The family knows where a kernel's parameters come from. */
static Value *fetch_kernel_parameters(Legaliser *self, const Ids *old) {
    Value *values = new_values(self, self->function->signature->parameter_count);
    for (uint32_t index = 0; index < old->count; index++) {
        Node parameter = *node_at(self->function, old->items[index]);
        values[parameter.detail.index] = self->hooks->rewrite(self->context, &parameter);
    }
    return values;
}

static Value *split_parameters(Legaliser *self) {
    Function *function = self->function;
    const CgenSignature *declared = function->signature;
    const CgenSignature *whole = with_result_address(self, declared);
    function->signature = split_signature(self, whole);
    Parts parts = parts_for_arguments(self);
    for (uint32_t index = 0; index < function->signature->parameter_count; index++) {
        Node part = {
            .operation = CGEN_OP_PARAMETER, .type = part_type(&parts), .detail.bits = index};
        PUSH(self->arena, parts.words, value_insert(function, &part));
    }
    Value *values = new_values(self, whole->parameter_count);
    for (uint32_t index = 0; index < whole->parameter_count; index++) {
        parts.extension = extension_for(&whole->parameters[index]);
        values[index] = take_value(&parts, whole->parameters[index].type);
    }
    if (whole != declared)
        self->result_address = *values++;
    return values;
}

void legalise_parameters(Legaliser *self) {
    Function *function = self->function;
    Ids old = {0};
    FOR_EACH_VALUE(function, ENTRY_BLOCK, value) {
        cursor_before(function, value);
        if (node_at(function, value)->operation != CGEN_OP_PARAMETER)
            break;
        PUSH(self->arena, old, value);
    }
    if (old.count)
        function->cursor.location = instruction_at(function, old.items[0])->location;
    const Value *values =
        self->compilation->family->memory->is_kernel(self->context, function->symbol)
            ? fetch_kernel_parameters(self, &old)
            : split_parameters(self);
    for (uint32_t index = 0; index < old.count; index++)
        value_replace(function, old.items[index],
                      values[node_at(function, old.items[index])->detail.index]);
}

static Value call_through_memory(Legaliser *self, const Node *node,
                                 const CgenSignature *signature) {
    Value address = new_stack_object(self, node->type);
    Value *operands = new_values(self, node->operand_count + 1);
    memcpy(operands + 1, node->operands, node->operand_count * sizeof *operands);
    operands[0] = node->operands[0];
    operands[1] = address;
    BUILD(self, CGEN_OP_CALL, CGEN_VOID, .operands = operands,
          .operand_count = node->operand_count + 1, .detail.call = signature);
    return BUILD(self, CGEN_OP_LOAD, node->type, OPERANDS(address),
                 .detail.access = stack_access(self, node->type));
}

Value legalise_call(Legaliser *self, const Node *node) {
    const CgenSignature *whole = with_result_address(self, node->detail.call);
    if (whole != node->detail.call)
        return call_through_memory(self, node, whole);
    Parts parts = parts_for_arguments(self);
    PUSH(self->arena, parts.words, node->operands[0]);
    for (uint32_t index = 0; index < whole->parameter_count; index++) {
        parts.extension = extension_for(&whole->parameters[index]);
        put_value(&parts, whole->parameters[index].type, node->operands[index + 1]);
    }
    Node call = *node;
    call.detail.call = split_signature(self, whole);
    call.type = call.detail.call->result.type;
    call.flags &= parts.uses_stack ? ~(uint32_t)CGEN_FLAG_TAIL : UINT32_MAX;
    call.operands = parts.words.items;
    call.operand_count = parts.words.count;
    Value result = value_insert(self->function, &call);
    parts.extension = extension_for(&whole->result);
    return node->type == CGEN_VOID ? result : take_from_tuple(&parts, whole->result.type, result);
}

void legalise_return(Legaliser *self, Value value) {
    Node node = *node_at(self->function, value);
    if (!node.operand_count)
        return;
    const CgenParameter *result =
        &symbol_at(self->module, self->function->symbol)->signature.result;
    Parts parts = parts_for_result(self);
    parts.extension = extension_for(result);
    if (self->result_address)
        BUILD(self, CGEN_OP_STORE, CGEN_VOID, OPERANDS(self->result_address, node.operands[0]),
              .detail.access = stack_access(self, result->type));
    else
        put_value(&parts, result->type, node.operands[0]);
    node.operands = parts.words.items;
    node.operand_count = parts.words.count;
    value_insert(self->function, &node);
    value_remove(self->function, value);
}

static Value packed(Legaliser *self, Value value) {
    Type type = type_at(self, value);
    if (is_legal_type(self, type))
        return value;
    if (is_aggregate(type)) {
        Parts parts = {.self = self};
        put_value(&parts, type, value);
        type = tuple_type(self, parts.words.count);
        value = type ? from_words(self, type, parts.words.items) : word(self, 0);
    }
    return words_as(self, tuple_type(self, words_of(self, type_at(self, value))), value, 0);
}

Value legalise_opaque(Legaliser *self, const Node *node) {
    Parts parts = {.self = self};
    Node legal = *node;
    legal.operands = new_values(self, node->operand_count);
    for (uint32_t index = 0; index < node->operand_count; index++)
        legal.operands[index] = packed(self, node->operands[index]);
    if (node->type == CGEN_VOID || is_legal_type(self, node->type))
        return lower_or_keep(self, &legal);
    legal.type = tuple_type(self, count_parts(&parts, node->type));
    Value result = lower_or_keep(self, &legal);
    return is_aggregate(node->type) ? take_from_tuple(&parts, node->type, result)
                                    : from_chunks(self, node->type, &result, 1, EXTENSION_JUNK);
}
