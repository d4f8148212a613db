/* A function's instructions. Their operands are built, and blocks are numbered, in the order in
 * which the text has them, so that both forms of a module give the same code. */
#include "04-read/bitcode/bitcode.h"
#include "04-read/bitcode/tables.h"

#include "00-support/bits.h"

#include <glib.h>
#include <inttypes.h>

enum {
    CODE_BLOCK_COUNT = 1,
    CODE_BINARY = 2,
    CODE_CAST = 3,
    CODE_EXTRACT_ELEMENT = 6,
    CODE_INSERT_ELEMENT = 7,
    CODE_SHUFFLE = 8,
    CODE_RETURN = 10,
    CODE_BRANCH = 11,
    CODE_SWITCH = 12,
    CODE_UNREACHABLE = 15,
    CODE_PHI = 16,
    CODE_ALLOCA = 19,
    CODE_LOAD = 20,
    CODE_EXTRACT_MEMBER = 26,
    CODE_INSERT_MEMBER = 27,
    CODE_COMPARE = 28,
    CODE_SELECT = 29,
    CODE_SAME_DEBUG_LOCATION = 33,
    CODE_CALL = 34,
    CODE_DEBUG_LOCATION = 35,
    CODE_FENCE = 36,
    CODE_ATOMIC_LOAD = 41,
    CODE_ADDRESS = 43,
    CODE_STORE = 44,
    CODE_ATOMIC_STORE = 45,
    CODE_COMPARE_SWAP = 46,
    CODE_BUNDLE = 55,
    CODE_NEGATE = 56,
    CODE_FREEZE = 58,
    CODE_ATOMIC = 59,
    CODE_FIRST_DEBUG_RECORD = 61,
    CODE_LAST_DEBUG_RECORD = 66,
};

typedef struct Body {
    Bitcode *bitcode;
    Reader *reader;
    Record record;
    Block *blocks; /* by LLVM's number; 0 until it is first named */
    uint32_t block_count, blocks_begun;
    NameTable forwards; /* by the bytes of a value's number */
    Ids principals;     /* of each instruction */
    Ids operands, targets;
    ARRAY(CgenParameter) parameters;
    Ids value_names, block_names; /* for the report: their places in the module's list */
} Body;

/* A value that has not been built yet. */
typedef struct Operand {
    uint32_t id;
    Type type;
} Operand;

/* Values are named by their distance back from the next one. */
static Operand take_of_type(Body *body, Type type) {
    return (Operand){body->bitcode->values.count - (uint32_t)take_operand(&body->record), type};
}

/* The type follows if the value is yet to come. */
static Operand take_typed(Body *body) {
    Bitcode *bitcode = body->bitcode;
    Operand operand = take_of_type(body, CGEN_VOID);
    operand.type = operand.id < bitcode->values.count ? bitcode->values.items[operand.id].type
                                                      : take_type(bitcode, &body->record);
    return operand;
}

static Value build(Body *body, Operand operand) {
    Bitcode *bitcode = body->bitcode;
    Reader *reader = body->reader;
    Value value;
    if (operand.id >= bitcode->values.count) {
        Name key = {arena_copy(reader->local, &operand.id, sizeof operand.id), sizeof operand.id};
        uint32_t *forward = name_slot(&body->forwards, key);
        value = *forward = *forward ? *forward : reader_forward(reader, operand.type);
    } else if (bitcode->values.items[operand.id].kind == ENTRY_VALUE) {
        value = bitcode->values.items[operand.id].value;
    } else {
        value = constant_value(reader, constant_at(bitcode, operand.id));
    }
    reader_expect_type(reader, type_of(reader->function, value), operand.type);
    return value;
}

static Value take_value(Body *body) {
    return build(body, take_typed(body));
}

static void define_value(Body *body, Value value) {
    Bitcode *bitcode = body->bitcode;
    uint32_t id = bitcode->values.count;
    Value forward = name_find(&body->forwards, (Name){(const char *)&id, sizeof id});
    if (forward)
        reader_settle(body->reader, forward, value);
    PUSH(body->reader->file, bitcode->values,
         (ValueEntry){
             .kind = ENTRY_VALUE, .type = type_of(body->reader->function, value), .value = value});
}

static Block block_numbered(Body *body, uint64_t number) {
    if (number >= body->block_count)
        refuse_damage(&body->bitcode->stream, "a block is missing");
    if (!body->blocks[number])
        body->blocks[number] = reader_new_block(body->reader);
    return body->blocks[number];
}

static Block take_block(Body *body) {
    return block_numbered(body, take_operand(&body->record));
}

static void push(Body *body, Ids *list, uint32_t id) {
    PUSH(body->reader->local, *list, id);
}

static uint32_t decode_fast_math(uint64_t coded) {
    enum { ALL = 0xfe, SHIFT = 5 };
    return (uint32_t)((coded & 1 ? ALL : coded & ALL) << SHIFT);
}

/* What the bits mean depends on the operation. */
static uint32_t take_flags(Body *body, uint32_t operation) {
    uint64_t coded = take_optional(&body->record);
    switch (operation) {
    case CGEN_OP_ADD ... CGEN_OP_MUL:
    case CGEN_OP_SHL:
    case CGEN_OP_TRUNC:
        return coded & (CGEN_FLAG_NO_UNSIGNED_WRAP | CGEN_FLAG_NO_SIGNED_WRAP);
    case CGEN_OP_UDIV:
    case CGEN_OP_SDIV:
    case CGEN_OP_LSHR:
    case CGEN_OP_ASHR:
        return coded & 1 ? CGEN_FLAG_EXACT : 0;
    case CGEN_OP_OR:
        return coded & 1 ? CGEN_FLAG_DISJOINT : 0;
    case CGEN_OP_ZEXT:
    case CGEN_OP_UITOFP:
        return coded & 1 ? CGEN_FLAG_NOT_NEGATIVE : 0;
    case CGEN_OP_ICMP:
        return 0;
    default:
        return decode_fast_math(coded);
    }
}

static Value read_operation(Body *body) {
    Record *record = &body->record;
    Operand operands[3] = {take_typed(body)};
    Type type = operands[0].type;
    uint32_t count = 1;
    uint32_t operation = CGEN_OP_FREEZE;
    uint32_t predicate = 0;
    switch (record->code) {
    case CODE_BINARY:
        operands[count++] = take_of_type(body, type);
        operation = take_binary_operation(record, type);
        break;
    case CODE_COMPARE:
        operands[count++] = take_of_type(body, type);
        predicate = take_predicate(record, &operation);
        break;
    case CODE_CAST:
        type = take_type(body->bitcode, record);
        operation = take_cast_operation(record);
        break;
    case CODE_NEGATE:
        operation = CGEN_OP_FNEG + take_index(record, 1);
        break;
    case CODE_SELECT:
        operation = CGEN_OP_SELECT;
        operands[count++] = operands[0];
        operands[count++] = take_of_type(body, type);
        operands[0] = take_typed(body);
        break;
    case CODE_INSERT_ELEMENT:
    case CODE_EXTRACT_ELEMENT:
        operation =
            record->code == CODE_INSERT_ELEMENT ? CGEN_OP_INSERT_ELEMENT : CGEN_OP_EXTRACT_ELEMENT;
        if (record->code == CODE_INSERT_ELEMENT)
            operands[count++] =
                take_of_type(body, type_is_vector(type) ? CGEN_ELEMENT_OF(type) : type);
        operands[count++] = take_typed(body);
    }
    Value values[3];
    for (uint32_t index = 0; index < count; index++)
        values[index] = build(body, operands[index]);
    return reader_operation(body->reader, operation, take_flags(body, operation), type, predicate,
                            values, count);
}

static Value read_shuffle(Body *body) {
    Operand first = take_typed(body);
    Value left = build(body, first);
    Value right = build(body, take_of_type(body, first.type));
    return reader_shuffle(body->reader, left, right,
                          constant_at(body->bitcode, take_typed(body).id));
}

static Value read_member(Body *body, bool inserts) {
    Value whole = take_value(body);
    Value member = inserts ? take_value(body) : 0;
    Ids *path = &body->operands;
    do
        push(body, path, take_index(&body->record, UINT32_MAX));
    while (operands_left(&body->record));
    return inserts ? reader_insert_member(body->reader, whole, member, path->items, path->count)
                   : reader_extract_member(body->reader, whole, path->items, path->count);
}

static Value read_address(Body *body) {
    enum { IN_BOUNDS = 1, NO_UNSIGNED_WRAP = 4 };
    uint64_t coded = take_operand(&body->record);
    uint32_t flags = (coded & IN_BOUNDS ? CGEN_FLAG_NO_SIGNED_WRAP : 0) |
                     (coded & NO_UNSIGNED_WRAP ? CGEN_FLAG_NO_UNSIGNED_WRAP : 0);
    Type indexed = take_type(body->bitcode, &body->record);
    do
        push(body, &body->operands, take_value(body));
    while (operands_left(&body->record));
    return reader_element_address(body->reader, indexed, flags, body->operands.items,
                                  body->operands.count);
}

static Value read_phi(Body *body) {
    Record *record = &body->record;
    Cursor place = reader_begin_phi(body->reader);
    Node phi = {.operation = CGEN_OP_PHI, .type = take_type(body->bitcode, record)};
    while (operands_left(record) >= 2) {
        uint32_t id = body->bitcode->values.count - (uint32_t)take_signed(record);
        push(body, &body->operands, build(body, (Operand){id, phi.type}));
        push(body, &body->targets, take_block(body));
    }
    phi.flags = take_flags(body, CGEN_OP_PHI);
    phi.operands = body->operands.items;
    phi.operand_count = body->operands.count;
    return reader_end_phi(body->reader, place, phi, body->targets.items);
}

static void read_switch(Body *body) {
    Record *record = &body->record;
    Type type = take_type(body->bitcode, record);
    Operand operand = take_of_type(body, type);
    for (;; operand.id = (uint32_t)take_operand(record)) {
        push(body, &body->operands, build(body, operand));
        push(body, &body->targets, take_block(body));
        if (!operands_left(record))
            break;
    }
    reader_switch(body->reader, body->operands.items, body->targets.items, body->targets.count);
}

static void read_terminator(Body *body) {
    Record *record = &body->record;
    uint32_t operands[3];
    Node node = {.operation = CGEN_OP_UNREACHABLE, .operands = operands};
    if (record->code == CODE_RETURN) {
        node.operation = CGEN_OP_RETURN;
        if (operands_left(record))
            operands[node.operand_count++] = take_value(body);
    } else if (record->code == CODE_BRANCH && operands_left(record) == 1) {
        node.operation = CGEN_OP_JUMP;
        operands[0] = take_block(body);
    } else if (record->code == CODE_BRANCH) {
        node.operation = CGEN_OP_BRANCH;
        operands[1] = take_block(body);
        operands[2] = take_block(body);
        operands[node.operand_count++] = build(body, take_of_type(body, CGEN_I1));
    }
    reader_add(body->reader, &node);
}

static Value read_alloca(Body *body) {
    Bitcode *bitcode = body->bitcode;
    Record *record = &body->record;
    Type element = take_type(bitcode, record);
    Operand count = {.type = take_type(bitcode, record)};
    count.id = (uint32_t)take_operand(record);
    uint64_t coded = take_operand(record);
    uint32_t alignment = decode_alignment(bitcode, (coded & low_bits(5)) | coded >> 8 << 5);
    uint32_t space = operands_left(record) ? take_index(record, SPACE_COUNT) : bitcode->stack_space;
    const ValueEntry *entry =
        count.id < bitcode->values.count ? &bitcode->values.items[count.id] : NULL;
    bool is_one = entry && entry->kind == ENTRY_CONSTANT && entry->type == CGEN_I32 &&
                  entry->constant.kind == CONSTANT_BITS && entry->constant.bits == 1;
    return reader_alloca(body->reader, element, is_one ? 0 : build(body, count), alignment, space);
}

static void take_ordering(Body *body, MemoryAccess *access) {
    const Names *scopes = &body->bitcode->scopes;
    access->ordering = take_index(&body->record, CGEN_ORDER_SEQUENTIAL + 1);
    access->scope = scopes->items[take_index(&body->record, scopes->count)];
}

static void take_volatility(Body *body, MemoryAccess *access) {
    access->flags = take_operand(&body->record) ? CGEN_FLAG_VOLATILE : 0;
}

static Value read_load_or_store(Body *body, CgenOperator operation, bool is_atomic) {
    MemoryAccess access = {.operation = operation};
    Operand address = take_typed(body);
    if (operation == CGEN_OP_LOAD)
        access.type = take_type(body->bitcode, &body->record);
    else
        access.operands[1] = take_value(body);
    access.operands[0] = build(body, address);
    access.alignment = decode_alignment(body->bitcode, take_operand(&body->record));
    take_volatility(body, &access);
    if (is_atomic)
        take_ordering(body, &access);
    return reader_access(body->reader, &access);
}

static CgenAtomic take_atomic(Record *record) {
    /* Bitcode numbers these after the others, in this order. */
    static const uint8_t later[] = {CGEN_ATOMIC_UINC_WRAP, CGEN_ATOMIC_UDEC_WRAP,
                                    CGEN_ATOMIC_USUB_COND, CGEN_ATOMIC_USUB_SAT,
                                    CGEN_ATOMIC_FMAXIMUM,  CGEN_ATOMIC_FMINIMUM};
    uint32_t code = take_index(record, CGEN_ATOMIC_FMAXIMUM + COUNT_OF(later));
    return code < CGEN_ATOMIC_FMAXIMUM ? code : later[code - CGEN_ATOMIC_FMAXIMUM];
}

static Value read_atomic(Body *body, CgenOperator operation) {
    Record *record = &body->record;
    MemoryAccess access = {.operation = operation};
    if (operation != CGEN_OP_FENCE) {
        access.operands[0] = take_value(body);
        Operand value = take_typed(body);
        access.operands[1] = build(body, value);
        if (operation == CGEN_OP_ATOMIC)
            access.atomic = take_atomic(record);
        else
            access.operands[2] = build(body, take_of_type(body, value.type));
        take_volatility(body, &access);
    }
    take_ordering(body, &access);
    if (operation == CGEN_OP_COMPARE_SWAP) {
        access.failure_ordering = take_index(record, CGEN_ORDER_SEQUENTIAL + 1);
        take_optional(record); /* weak */
    }
    access.alignment = decode_alignment(body->bitcode, take_optional(record));
    return reader_access(body->reader, &access);
}

static void take_callee(Body *body, Call *call) {
    Operand callee = take_typed(body);
    const Bitcode *bitcode = body->bitcode;
    ValueEntry entry =
        callee.id < bitcode->values.count ? bitcode->values.items[callee.id] : (ValueEntry){0};
    if (entry.kind == ENTRY_INTRINSIC) {
        call->intrinsic = reader_intrinsic(body->reader, entry.intrinsic);
    } else if (entry.kind == ENTRY_ASSEMBLY) {
        call->signature.assembly = entry.assembly.text;
        call->signature.constraints = entry.assembly.constraints;
        call->flags |= entry.assembly.has_side_effects ? CGEN_FLAG_SIDE_EFFECTS : 0;
    } else {
        call->callee = build(body, callee);
    }
}

static void take_arguments(Body *body, Call *call, const TypeEntry *type) {
    bool is_ignored = call->intrinsic && intrinsic_is_ignored(call->intrinsic);
    body->parameters.count = 0;
    push(body, &body->operands, 0);
    for (uint32_t index = 0; index < type->parameter_count && !is_ignored; index++) {
        const TypeEntry *parameter = &body->bitcode->types.items[type->parameters[index]];
        Operand argument = take_of_type(body, parameter->type);
        if (parameter->is_metadata) {
            call->metadata = argument.id & INT32_MAX;
            if (call->metadata < body->bitcode->metadata.count &&
                body->bitcode->metadata.items[call->metadata].kind == HOLDS_STRING)
                call->text = body->bitcode->metadata.items[call->metadata].text;
            call->has_metadata = true;
        } else {
            push(body, &body->operands, build(body, argument));
            PUSH(body->reader->local, body->parameters, (CgenParameter){.type = parameter->type});
        }
    }
    call->signature.parameters = body->parameters.items;
    call->signature.parameter_count = body->parameters.count;
    call->arguments = body->operands.items + 1;
}

static Value read_call(Body *body) {
    enum { TAIL = 1 << 0, MUST_TAIL = 1 << 14, HAS_FAST_MATH = 1 << 17, CONVENTION_BITS = 10 };
    Record *record = &body->record;
    uint64_t attributes = take_operand(record);
    uint64_t coded = take_operand(record);
    Call call = {.flags = coded & MUST_TAIL ? FLAGS_MUST_TAIL : coded & TAIL ? CGEN_FLAG_TAIL : 0};
    if (coded & HAS_FAST_MATH)
        call.flags |= decode_fast_math(take_operand(record));
    const TypeEntry *type = take_type_entry(body->bitcode, record);
    call.is_variadic = type->is_variadic;
    call.signature.result.type = type->type;
    call.signature.convention =
        reader_convention(body->reader, coded >> 1 & low_bits(CONVENTION_BITS));
    take_callee(body, &call);
    take_arguments(body, &call, type);
    apply_attribute_list(body->bitcode, attributes, &call.signature, NULL);
    return reader_call(body->reader, &call);
}

/* Returns 0 if it gives no value. */
static Value read_instruction(Body *body) {
    uint64_t code = body->record.code;
    switch (code) {
    case CODE_BINARY:
    case CODE_CAST:
    case CODE_COMPARE:
    case CODE_SELECT:
    case CODE_NEGATE:
    case CODE_FREEZE:
    case CODE_EXTRACT_ELEMENT:
    case CODE_INSERT_ELEMENT:
        return read_operation(body);
    case CODE_SHUFFLE:
        return read_shuffle(body);
    case CODE_EXTRACT_MEMBER:
    case CODE_INSERT_MEMBER:
        return read_member(body, code == CODE_INSERT_MEMBER);
    case CODE_ADDRESS:
        return read_address(body);
    case CODE_PHI:
        return read_phi(body);
    case CODE_ALLOCA:
        return read_alloca(body);
    case CODE_LOAD:
    case CODE_ATOMIC_LOAD:
        return read_load_or_store(body, CGEN_OP_LOAD, code == CODE_ATOMIC_LOAD);
    case CODE_STORE:
    case CODE_ATOMIC_STORE:
        return read_load_or_store(body, CGEN_OP_STORE, code == CODE_ATOMIC_STORE);
    case CODE_ATOMIC:
        return read_atomic(body, CGEN_OP_ATOMIC);
    case CODE_COMPARE_SWAP:
        return read_atomic(body, CGEN_OP_COMPARE_SWAP);
    case CODE_FENCE:
        return read_atomic(body, CGEN_OP_FENCE);
    case CODE_CALL:
        return read_call(body);
    case CODE_SWITCH:
        read_switch(body);
        return 0;
    case CODE_RETURN:
    case CODE_BRANCH:
    case CODE_UNREACHABLE:
        read_terminator(body);
        return 0;
    default:
        refuse(body->reader,
               "an instruction is not supported: its code is %" PRIu64
               ", and llvm-dis gives text in which cgen will point at it",
               code);
    }
}

/* Notes the name of the value that is about to be defined. Constants lie between, and have none. */
static void note_value(Body *body, uint32_t name) {
    while (body->value_names.count <= body->bitcode->values.count - body->bitcode->global_count)
        push(body, &body->value_names, 0);
    LAST(body->value_names) = name;
}

static void read_body_record(Body *body, const BitBlock *block) {
    Reader *reader = body->reader;
    uint64_t code = body->record.code;
    if (code == CODE_DEBUG_LOCATION || code == CODE_SAME_DEBUG_LOCATION || code == CODE_BUNDLE ||
        (code >= CODE_FIRST_DEBUG_RECORD && code <= CODE_LAST_DEBUG_RECORD))
        return;
    if (code == CODE_BLOCK_COUNT && !body->blocks) {
        body->block_count = take_index(&body->record, block->end - block->position);
        body->blocks = NEW_ARRAY(reader->local, Block, (size_t)body->block_count + 1);
        body->blocks[body->blocks_begun++] = ENTRY_BLOCK;
        return;
    }
    if (!reader_is_in_block(reader))
        reader_begin_block(reader, block_numbered(body, body->blocks_begun++));
    if (reader_wants_names(reader) && body->block_names.count < body->blocks_begun)
        push(body, &body->block_names, reader_note_name(reader, NAME_OF_BLOCK, name_of("")));
    body->operands.count = body->targets.count = reader->principal = 0;
    Value value = read_instruction(body);
    push(body, &body->principals, reader->principal);
    if (reader_wants_names(reader))
        note_value(body, reader_note_instruction(reader, value, name_of("")));
    if (value)
        define_value(body, value);
}

static void read_names(Body *body, BitBlock *block) {
    enum { CODE_VALUE_NAME = 1, CODE_BLOCK_NAME = 2 };
    const CgenSignature *signature = body->reader->function->signature;
    for (Record record; next_record(block, &record);) {
        bool is_value = record.code == CODE_VALUE_NAME;
        uint64_t index = take_operand(&record) - (is_value ? body->bitcode->global_count : 0);
        const Ids *noted = is_value ? &body->value_names : &body->block_names;
        bool is_parameter = is_value && index < signature->parameter_count;
        bool is_noted = (is_value || record.code == CODE_BLOCK_NAME) && index < noted->count &&
                        noted->items[index];
        if (!is_parameter && !is_noted)
            continue;
        const char *name = take_text(&record, body->reader->kept, operands_left(&record)).text;
        if (is_parameter)
            ((CgenParameter *)signature->parameters)[index].name = name;
        if (is_noted)
            body->reader->module->input_names.items[noted->items[index]].text = name;
    }
}

/* What has no name is numbered as in text. */
static void number_unnamed(Reader *reader, uint32_t first) {
    Module *module = reader->module;
    for (uint32_t index = first, number = 0; index < module->input_names.count; index++) {
        InputName *name = &module->input_names.items[index];
        if (name->text && !*name->text)
            name->text = arena_format(reader->kept, "%u", number++);
    }
}

static void read_inner_block(Body *body, BitBlock *block) {
    if (block->id == BLOCK_CONSTANTS)
        read_constants(body->bitcode, block);
    else if (block->id == BLOCK_METADATA)
        read_metadata(body->bitcode, block);
    else if (block->id == BLOCK_VALUE_NAMES)
        read_names(body, block);
    else if (block->id == BLOCK_ATTACHMENTS)
        read_attachments(body->bitcode, block, body->principals);
}

void read_bitcode_body(const UnreadBody *unread) {
    enum { BITS_PER_VALUE = 40 };
    Bitcode *bitcode = unread->bitcode;
    Reader *reader = bitcode->reader;
    BitBlock block = unread->block;
    Body body = {.bitcode = bitcode, .reader = reader, .forwards.arena = reader->local};
    uint32_t metadata_count = bitcode->metadata.count;
    uint32_t name_count = reader->module->input_names.count;
    uint32_t node_operand_count = bitcode->node_operands.count;
    reader->location = symbol_at(reader->module, unread->symbol)->location;
    reader_begin_function(reader, unread->symbol,
                          (uint32_t)((block.end - block.position) / BITS_PER_VALUE));
    for (uint32_t index = 0; index < reader->function->signature->parameter_count; index++) {
        if (reader_wants_names(reader))
            note_value(&body, reader_note_name(reader, NAME_OF_PARAMETER, name_of("")));
        define_value(&body, index + 1);
    }
    while (next_entry(&block, &body.record)) {
        if (body.record.is_block)
            read_inner_block(&body, &body.record.block);
        else
            read_body_record(&body, &block);
    }
    number_unnamed(reader, name_count);
    reader_end_function(reader);
    reader->format = bitcode;
    reader->metadata = metadata_in_bitcode;
    reader_apply_metadata(reader);
    bitcode->values.count = bitcode->global_count;
    bitcode->metadata.count = metadata_count;
    bitcode->node_operands.count = node_operand_count;
}
