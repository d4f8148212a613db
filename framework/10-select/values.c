/* From values to operands. PACK, PART and casts only rename words, so an operand is read from
 * wherever its words were computed, and a tuple is put together only if something reads it whole.
 */
#include "10-select/select.h"
#include "10-select/selector.h"

uint32_t words_in(const Selector *selector, Type type) {
    if (type == CGEN_I1)
        return selector->target->mask_size;
    uint32_t words = (type_bits(selector->compilation->module, type) + 31) / 32;
    return selector->target->register_words == 1 ? words : (words + 1) / 2;
}

bool splits_register(const Selector *selector, const Node *node) {
    const Module *module = selector->compilation->module;
    if (selector->target->register_words == 1)
        return false;
    bool splits = type_bits(module, node->type) % 64 ||
                  (node->operation == CGEN_OP_PART && node->detail.index % 2);
    for (uint32_t index = 0; node->operation == CGEN_OP_PACK && index < node->operand_count;
         index++)
        splits |= type_bits(module, type_of(selector->function, node->operands[index])) % 64 != 0;
    return splits;
}

uint32_t bank_of_value(const Selector *selector, Value value) {
    const Target *target = selector->target;
    const Node *node = node_at(selector->function, value);
    return node->type == CGEN_I1            ? target->mask_bank
           : node->bank == CGEN_BANK_VECTOR ? target->vector_bank
                                            : target->scalar_bank;
}

void house_value(Selector *selector, Value value) {
    uint32_t size = words_in(selector, type_of(selector->function, value));
    if (!size || size > UINT8_MAX)
        fail(selector->compilation, selector->machine->location,
             "a value of %u words does not fit a tuple of registers", size);
    Home *home = &selector->homes[value];
    home->first = machine_new_units(selector->machine, bank_of_value(selector, value), size);
    home->size = (uint8_t)size;
}

Operand part_of_tuple(const Selector *selector, Operand tuple, uint32_t first, uint32_t count) {
    if (first + count > tuple.size)
        fail(selector->compilation, selector->machine->location,
             "this needs a value of at least %u words, and has one of %u", first + count,
             tuple.size);
    return virtual_operand(tuple.id + first, count);
}

/* Some words of a value. */
typedef struct Words {
    Value value;
    uint32_t first, count;
} Words;

static bool only_renames(const Selector *selector, const Node *node) {
    switch (node->operation) {
    case CGEN_OP_PACK:
    case CGEN_OP_PART:
    case CGEN_OP_FREEZE:
        return !splits_register(selector, node);
    case CGEN_OP_BITCAST:
        return true;
    case CGEN_OP_EXTRACT_ELEMENT:
        return node_at(selector->function, node->operands[1])->detail.bits == 0;
    default:
        return false;
    }
}

static bool enter_pack(const Selector *selector, const Node *pack, Words *words) {
    uint32_t first = words->first;
    for (uint32_t index = 0; index < pack->operand_count; index++) {
        uint32_t size = words_in(selector, type_of(selector->function, pack->operands[index]));
        if (first < size) {
            if (first + words->count > size)
                return false;
            *words = (Words){pack->operands[index], first, words->count};
            return true;
        }
        first -= size;
    }
    return false;
}

/* Takes one step toward the value that computes the words, if this one does not. */
static bool step_to_origin(const Selector *selector, Words *words) {
    const Function *function = selector->function;
    const Node *node = node_at(function, words->value);
    if (node->operation == CGEN_OP_COPY) {
        const Node *copied = node_at(function, node->operands[0]);
        if (node->bank != copied->bank || only_renames(selector, copied))
            return false;
    } else if (!only_renames(selector, node)) {
        return false;
    } else if (node->operation == CGEN_OP_PACK) {
        return enter_pack(selector, node, words);
    } else if (node->operation == CGEN_OP_PART) {
        words->first += node->detail.index >> (selector->target->register_words - 1);
    }
    words->value = node->operands[0];
    return true;
}

static Operand constant_words(const Target *target, const Node *constant, Words words) {
    int64_t all = (int64_t)constant->detail.bits;
    if (constant->type == CGEN_I1)
        return immediate_operand(target->lanes == 1 ? all : -all, words.count);
    if (target->register_words > 1 && constant->type != CGEN_I32)
        return immediate_operand(words.first ? 0 : all, words.count);
    uint64_t bits = words.first < 2 ? constant->detail.bits >> 32 * words.first : 0;
    return immediate_operand(words.count == 1 ? (int32_t)bits : (int64_t)bits, words.count);
}

static Operand computed_words(Selector *selector, Words words) {
    Operand units =
        part_of_tuple(selector, value_result(selector, words.value), words.first, words.count);
    Home *home = &selector->homes[words.value];
    if (words.count == 1)
        return units;
    home->is_read_whole = true;
    if (!home->is_split)
        return units;
    uint32_t bank = bank_of_value(selector, words.value);
    Operand tuple =
        virtual_operand(machine_new_units(selector->machine, bank, words.count), words.count);
    copy_words(selector->machine, tuple, units);
    return tuple;
}

/* Moves the words to their origin. If that is not computed, returns what stands for it. */
static inline Operand trace_words(const Selector *selector, Words *words) {
    const Function *function = selector->function;
    if (!words->count)
        words->count = words_in(selector, type_of(function, words->value)) - words->first;
    bool is_frozen = false;
    do
        is_frozen |= node_at(function, words->value)->operation == CGEN_OP_FREEZE;
    while (step_to_origin(selector, words));
    const Node *node = node_at(function, words->value);
    switch (node->operation) {
    case CGEN_OP_CONSTANT:
        return constant_words(selector->target, node, *words);
    case CGEN_OP_UNDEF:
        return is_frozen ? immediate_operand(0, words->count)
                         : (Operand){.size = (uint8_t)words->count};
    case CGEN_OP_SYMBOL:
        fail(selector->compilation, selector->machine->location,
             "the address of '@%s' cannot be used here",
             symbol_at(selector->compilation->module, node->detail.symbol)->name);
    default:
        return virtual_operand(0, words->count);
    }
}

/* The allocator moves immediates of 32 bits. The family sets a register to a wider one. */
static Operand wide_constant(Selector *selector, Value constant) {
    Compilation *compilation = selector->compilation;
    selector->homes[constant].first = 0;
    if (!compilation->family->selection->select(&compilation->context, constant))
        fail(compilation, selector->machine->location,
             "the plugin cannot set a constant of 64 bits");
    return virtual_operand(selector->homes[constant].first, 1);
}

Operand traced_source(Selector *selector, Value value, uint32_t first, uint32_t count) {
    Words words = {value, first, count};
    const Node *node = node_at(selector->function, value);
    if (node->operation == CGEN_OP_CONSTANT && node->type == CGEN_I32 && !first && count <= 1)
        return immediate_operand((int32_t)node->detail.bits, 1);
    Operand source = trace_words(selector, &words);
    if (source.value != (int32_t)source.value && source.size == 1)
        return wide_constant(selector, words.value);
    return source.kind == CGEN_OPERAND_VIRTUAL ? computed_words(selector, words) : source;
}

Operand value_stand_in(const Selector *selector, Value value, uint32_t first, uint32_t count) {
    Words words = {value, first, count};
    Operand source = trace_words(selector, &words);
    if (source.kind == CGEN_OPERAND_VIRTUAL)
        source.id =
            selector->stand_ins[node_at(selector->function, words.value)->bank == CGEN_BANK_VECTOR];
    return source;
}

void copy_words(MachineFunction *machine, Operand result, Operand source) {
    Operand operands[1 + UINT8_MAX];
    operands[0] = result;
    for (uint32_t word = 0; word < source.size; word++) {
        Operand *piece = &operands[1 + word];
        *piece = (Operand){.kind = source.kind, .size = 1};
        if (source.kind == CGEN_OPERAND_IMMEDIATE)
            piece->value = word < 2 ? (int32_t)(source.value >> 32 * word) : 0;
        else if (source.kind != CGEN_OPERAND_NONE)
            piece->id = source.id + word;
    }
    emit_copy(machine, operands, 1 + source.size);
}

Operand move_to_bank(MachineFunction *machine, Operand source, uint32_t bank) {
    if (source.kind == CGEN_OPERAND_VIRTUAL && machine->unit_banks.items[source.id] == bank)
        return source;
    Operand moved = virtual_operand(machine_new_units(machine, bank, source.size), source.size);
    if (source.kind == CGEN_OPERAND_IMMEDIATE && source.size > 2)
        copy_words(machine, moved, source);
    else
        emit_copy(machine, (Operand[]){moved, source}, 2);
    return moved;
}

static Selector *selector_of(CgenContext *context) {
    return compilation_of(context)->selector;
}

static CgenOperand serve_result(CgenContext *context, CgenValue value) {
    return value_result(selector_of(context), value);
}

static bool serve_is_used(CgenContext *context, CgenValue value) {
    return selector_of(context)->matcher.use_counts[value] != 0;
}

static bool serve_has_one_use(CgenContext *context, CgenValue value) {
    return selector_of(context)->matcher.use_counts[value] == 1;
}

static CgenOperand serve_source(CgenContext *context, CgenValue value, uint32_t first,
                                uint32_t count) {
    return value_source(selector_of(context), value, first, count);
}

static CgenOperand serve_move_to_bank(CgenContext *context, CgenOperand source, uint32_t bank) {
    return move_to_bank(compilation_of(context)->machine, source, bank);
}

static const CgenSignature *serve_signature(CgenContext *context) {
    return compilation_of(context)->function->signature;
}

static CgenValue serve_previous(CgenContext *context, CgenValue value) {
    return instruction_at(compilation_of(context)->function, value)->previous;
}

const CgenSelectionServices selection_services = {
    .size = sizeof selection_services,
    .result = serve_result,
    .is_used = serve_is_used,
    .source = serve_source,
    .move_to_bank = serve_move_to_bank,

    .has_one_use = serve_has_one_use,
    .signature = serve_signature,
    .previous = serve_previous,
};
