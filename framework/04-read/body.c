/* A function's body as a whole: its blocks, forward references, phis and the check of its flow. */
#include "04-read/reader.h"

#include "03-ir/check.h"

#include <stdlib.h>

Value reader_add(Reader *reader, const Node *node) {
    Function *function = reader->function;
    if (CGEN_KIND_OF(node->type) == CGEN_KIND_AGGREGATE)
        reader_check_value_type(reader, node->type);
    const char *fault = node->operation < CGEN_OP_INTRINSIC
                            ? check_read_types(function, node, reader->typings)
                            : NULL;
    if (fault)
        refuse(reader, "%s", fault);
    function->cursor.location = reader->location;
    reader->principal = value_insert(function, node);
    if (node->operation >= CGEN_OP_JUMP && node->operation <= CGEN_OP_UNREACHABLE)
        function->cursor.block = 0;
    return reader->principal;
}

uint32_t reader_note_name(Reader *reader, NameKind kind, Name name) {
    Module *module = reader->module;
    InputName noted = {reader->location, module->input_names.count, kind,
                       name.text ? arena_text(reader->kept, name.text, name.length) : NULL,
                       symbol_at(module, reader->function->symbol)->name};
    PUSH(reader->kept, module->input_names, noted);
    return noted.order;
}

uint32_t reader_note_instruction(Reader *reader, Value value, Name name) {
    bool is_phi = node_at(reader->function, value)->operation == CGEN_OP_PHI;
    return reader_note_name(reader, is_phi ? NAME_OF_PHI : NAME_OF_INSTRUCTION,
                            value ? name : (Name){0});
}

void reader_begin_function(Reader *reader, CgenSymbol symbol, uint32_t expected_values) {
    Function *function = function_new(reader->compilation, symbol);
    symbol_at(reader->module, symbol)->body = reader->function = function;
    RESERVE(function->arena, function->values, expected_values);
    reader->forwards = reader->masked_accesses = reader->block_locations = reader->phi_stamps =
        (Ids){0};
    while (reader->block_locations.count < function->blocks.count)
        PUSH(reader->local, reader->block_locations, reader->location);
    if (reader_wants_names(reader))
        reader_note_name(reader, NAME_OF_PARAMETER, (Name){0});
    const CgenSignature *signature = function->signature;
    if (signature->result.type != CGEN_VOID)
        reader_check_value_type(reader, signature->result.type);
    for (uint32_t index = 0; index < signature->parameter_count; index++)
        reader_add(reader, &(Node){.operation = CGEN_OP_PARAMETER,
                                   .type = signature->parameters[index].type,
                                   .detail.bits = index});
}

Block reader_new_block(Reader *reader) {
    PUSH(reader->local, reader->block_locations, reader->location);
    return block_new(reader->function);
}

void reader_begin_block(Reader *reader, Block block) {
    if (reader_is_in_block(reader))
        refuse(reader, "the block before this one does not end in a terminator");
    if (terminator_of(reader->function, block))
        refuse(reader, "this label is defined twice");
    cursor_at_end(reader->function, block);
}

Value reader_forward(Reader *reader, Type type) {
    Function *function = reader->function;
    reader_check_value_type(reader, type);
    PUSH(function->arena, function->values,
         (Instruction){.node.type = type, .location = reader->location});
    PUSH(reader->local, reader->forwards, function->values.count - 1);
    return LAST(reader->forwards);
}

void reader_settle(Reader *reader, Value forward, Value value) {
    Function *function = reader->function;
    if (node_at(function, forward)->operation != CGEN_OP_NONE)
        refuse(reader, "this value is defined twice");
    value = value_resolve(function, value);
    if (value == forward)
        refuse(reader, "this value is defined by itself");
    CgenLocation definition = reader->location;
    reader->location = instruction_at(function, forward)->location;
    reader_expect_type(reader, type_of(function, value), type_of(function, forward));
    reader->location = definition;
    value_replace(function, forward, value);
}

Cursor reader_begin_phi(Reader *reader) {
    Function *function = reader->function;
    Cursor place = function->cursor;
    Value last = function->blocks.items[place.block].last;
    if (place.block == ENTRY_BLOCK || (last && node_at(function, last)->operation != CGEN_OP_PHI))
        refuse(reader, "phis stand at the start of a block, and not in the entry block");
    cursor_before(function, terminator_of(function, ENTRY_BLOCK));
    return place;
}

/* LLVM names a predecessor once for each of its edges. */
Value reader_end_phi(Reader *reader, Cursor place, Node phi, const Block *blocks) {
    Function *function = reader->function;
    EXTEND(reader->local, reader->phi_stamps, function->blocks.count);
    Value *operands = NEW_UNSET(reader->local, Value, (size_t)phi.operand_count * 2);
    Block *sources = operands + phi.operand_count;
    uint32_t count = 0;
    for (uint32_t index = 0; index < phi.operand_count; index++) {
        uint32_t *stamp = &reader->phi_stamps.items[blocks[index]];
        if (*stamp != function->values.count) {
            *stamp = function->values.count;
            operands[count] = phi.operands[index];
            sources[count++] = blocks[index];
        }
    }
    memmove(operands + count, sources, count * sizeof *sources);
    phi.operands = operands;
    phi.operand_count = count;
    function->cursor = place;
    return reader_add(reader, &phi);
}

static int compare_values(const void *left, const void *right) {
    return (*(const Value *)left > *(const Value *)right) -
           (*(const Value *)left < *(const Value *)right);
}

void reader_switch(Reader *reader, const Value *operands, const Block *blocks, uint32_t count) {
    Value *all = NEW_UNSET(reader->local, Value, (size_t)count * 2);
    memcpy(all, operands, count * sizeof *all);
    qsort(all + 1, count - 1, sizeof *all, compare_values);
    for (uint32_t index = 1; index < count; index++) {
        if (node_at(reader->function, all[index])->operation != CGEN_OP_CONSTANT)
            refuse(reader, "a switch's cases are constants from 0 to 2^64 - 1");
        if (index > 1 && all[index] == all[index - 1])
            refuse(reader, "this switch has a case twice");
    }
    memcpy(all, operands, count * sizeof *all);
    memcpy(all + count, blocks, count * sizeof *all);
    reader_add(reader,
               &(Node){.operation = CGEN_OP_SWITCH, .operands = all, .operand_count = count});
}

static void check_references(Reader *reader) {
    Function *function = reader->function;
    if (reader_is_in_block(reader))
        refuse(reader, "the last block does not end in a terminator");
    for (Block block = ENTRY_BLOCK; block < function->blocks.count; block++)
        if (!terminator_of(function, block))
            fail(reader->compilation, reader->block_locations.items[block],
                 "this label is not defined");
    for (uint32_t index = 0; index < reader->forwards.count; index++) {
        const Instruction *forward = instruction_at(function, reader->forwards.items[index]);
        if (forward->node.operation == CGEN_OP_NONE)
            fail(reader->compilation, forward->location, "this value is not defined");
    }
}

void reader_end_function(Reader *reader) {
    Function *function = reader->function;
    check_references(reader);

    /* A lone block that returns and never refers ahead is in order as it stands. */
    if (reader->forwards.count ||
        node_block_count(node_at(function, terminator_of(function, ENTRY_BLOCK))) ||
        function->blocks.count > ENTRY_BLOCK + 1) {
        ArenaMark mark = arena_mark(reader->file);
        Graph graph = graph_of(function);
        Fault fault = check_flow(function, &graph);
        if (fault.value)
            fail(reader->compilation, instruction_at(function, fault.value)->location, "%s",
                 fault.cause);
        if (graph.order.count < function->blocks.count - ENTRY_BLOCK)
            remove_unreachable_blocks(function, &graph);
        arena_release(reader->file, mark);
    }
    reader_expand_masked_accesses(reader);
    cursor_before(function, terminator_of(function, ENTRY_BLOCK));
    reader->function = NULL;
    arena_release(reader->local, (ArenaMark){0});
}
