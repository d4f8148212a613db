/* The syntax of each instruction. Operands are built in the order in which they are written. */
#include "04-read/text/parser.h"

#include "03-ir/print.h"

#include <glib.h>

static inline Value parse_operand(Parser *parser) {
    return parse_value(parser, parse_type(parser));
}

static inline Value parse_next_operand(Parser *parser) {
    expect(parser, ',');
    return parse_operand(parser);
}

static void push(Parser *parser, Ids *list, uint32_t id) {
    PUSH(parser->reader->file, *list, id);
}

/* Arithmetic and comparisons: one type for two operands. */
static Value parse_binary(Parser *parser, uint32_t operation) {
    uint32_t flags = parse_flags(parser);
    bool compares = operation == CGEN_OP_ICMP || operation == CGEN_OP_FCMP;
    uint32_t predicate = compares ? parse_predicate(parser, operation == CGEN_OP_FCMP) : 0;
    Type type = parse_type(parser);
    Value operands[2] = {parse_value(parser, type)};
    expect(parser, ',');
    operands[1] = parse_value(parser, type);
    return reader_operation(parser->reader, operation, flags, type, predicate, operands, 2);
}

static Value parse_cast(Parser *parser, uint32_t operation) {
    uint32_t flags = parse_flags(parser);
    Value operand = parse_operand(parser);
    if (!accept_word(parser, "to"))
        expected(parser, "'to'");
    return reader_operation(parser->reader, operation, flags, parse_type(parser), 0, &operand, 1);
}

static Value parse_plain(Parser *parser, uint32_t operation, uint32_t count) {
    uint32_t flags = parse_flags(parser);
    Value operands[3] = {parse_operand(parser)};
    for (uint32_t index = 1; index < count; index++)
        operands[index] = parse_next_operand(parser);
    return reader_operation(parser->reader, operation, flags, CGEN_VOID, 0, operands, count);
}

static Value parse_element_address(Parser *parser) {
    uint32_t flags = parse_flags(parser);
    Type indexed = parse_type(parser);
    push(parser, &parser->operands, parse_next_operand(parser));
    while (accept_inner_comma(parser))
        push(parser, &parser->operands, parse_operand(parser));
    return reader_element_address(parser->reader, indexed, flags, parser->operands.items,
                                  parser->operands.count);
}

static Value parse_shuffle(Parser *parser) {
    Value left = parse_operand(parser);
    Value right = parse_next_operand(parser);
    expect(parser, ',');
    Constant mask = parse_typed_constant(parser);
    return reader_shuffle(parser->reader, left, right, &mask);
}

static Value parse_member(Parser *parser, bool inserts) {
    Value whole = parse_operand(parser);
    Value member = inserts ? parse_next_operand(parser) : 0;
    Ids *path = &parser->operands;
    expect(parser, ',');
    do {
        uint64_t index = parse_number(parser);
        push(parser, path, (uint32_t)MIN(index, UINT32_MAX));
    } while (accept_inner_comma(parser));
    return inserts ? reader_insert_member(parser->reader, whole, member, path->items, path->count)
                   : reader_extract_member(parser->reader, whole, path->items, path->count);
}

static Value parse_phi(Parser *parser) {
    Cursor place = reader_begin_phi(parser->reader);
    Node phi = {.operation = CGEN_OP_PHI, .flags = parse_flags(parser)};
    phi.type = parse_type(parser);
    for (bool has_more = *parser->at == '['; has_more; has_more = accept_inner_comma(parser)) {
        expect(parser, '[');
        push(parser, &parser->operands, parse_value(parser, phi.type));
        expect(parser, ',');
        push(parser, &parser->blocks, parse_block(parser));
        expect(parser, ']');
    }
    phi.operands = parser->operands.items;
    phi.operand_count = parser->operands.count;
    return reader_end_phi(parser->reader, place, phi, parser->blocks.items);
}

static Block parse_successor(Parser *parser) {
    expect(parser, ',');
    if (!accept_word(parser, "label"))
        expected(parser, "'label'");
    return parse_block(parser);
}

static void parse_branch(Parser *parser) {
    uint32_t operands[3];
    Node node = {.operation = CGEN_OP_JUMP, .operands = operands};
    if (accept_word(parser, "label")) {
        operands[0] = parse_block(parser);
    } else {
        node.operation = CGEN_OP_BRANCH;
        node.operand_count = 1;
        operands[0] = parse_operand(parser);
        operands[1] = parse_successor(parser);
        operands[2] = parse_successor(parser);
    }
    reader_add(parser->reader, &node);
}

static void parse_switch(Parser *parser) {
    do {
        push(parser, &parser->operands, parse_operand(parser));
        push(parser, &parser->blocks, parse_successor(parser));
        if (parser->blocks.count == 1)
            expect(parser, '[');
    } while (!accept(parser, ']'));
    reader_switch(parser->reader, parser->operands.items, parser->blocks.items,
                  parser->blocks.count);
}

static void parse_return(Parser *parser) {
    Type type = parse_type(parser);
    Value value = type == CGEN_VOID ? 0 : parse_value(parser, type);
    reader_add(parser->reader,
               &(Node){.operation = CGEN_OP_RETURN, .operands = &value, .operand_count = !!value});
}

static uint32_t parse_alignment(Parser *parser) {
    if (!accept_word(parser, "align"))
        expected(parser, "'align' or metadata");
    return reader_alignment(parser->reader, parse_number(parser));
}

static Value parse_alloca(Parser *parser) {
    Type element = parse_type(parser);
    Value count = 0;
    uint32_t alignment = 0;
    uint32_t space = 0;
    while (accept_inner_comma(parser)) {
        if (is_at_word(parser->at, "addrspace"))
            space = parse_space(parser);
        else if (count || is_at_word(parser->at, "align"))
            alignment = parse_alignment(parser);
        else
            count = parse_operand(parser);
    }
    return reader_alloca(parser->reader, element, count, alignment, space);
}

static CgenAtomic parse_atomic_operation(Parser *parser) {
    const char *start = parser->at;
    Name word = take_word(parser);
    for (CgenAtomic atomic = 0; atomic_name(atomic); atomic++)
        if (name_is(word, atomic_name(atomic)))
            return atomic;
    parser->at = start;
    expected(parser, "an atomic operation such as 'add' or 'xchg'");
}

static CgenOrdering parse_ordering(Parser *parser) {
    if (peek_keyword(parser).class != KEYWORD_ORDERING)
        expected(parser, "a memory ordering such as 'monotonic' or 'seq_cst'");
    take_word(parser);
    return parser->word.value;
}

static void parse_access_operands(Parser *parser, MemoryAccess *access) {
    Value *operands = access->operands;
    if (access->operation == CGEN_OP_LOAD) {
        access->type = parse_type(parser);
        operands[0] = parse_next_operand(parser);
    } else if (access->operation == CGEN_OP_STORE) {
        operands[1] = parse_operand(parser);
        operands[0] = parse_next_operand(parser);
    } else if (access->operation != CGEN_OP_FENCE) {
        if (access->operation == CGEN_OP_ATOMIC)
            access->atomic = parse_atomic_operation(parser);
        operands[0] = parse_operand(parser);
        operands[1] = parse_next_operand(parser);
        if (access->operation == CGEN_OP_COMPARE_SWAP)
            operands[2] = parse_next_operand(parser);
    }
}

static Value parse_access(Parser *parser, CgenOperator operation) {
    MemoryAccess access = {.operation = operation};
    bool is_atomic = operation > CGEN_OP_STORE || accept_word(parser, "atomic");
    if (operation == CGEN_OP_COMPARE_SWAP)
        accept_word(parser, "weak");
    if (accept_word(parser, "volatile"))
        access.flags = CGEN_FLAG_VOLATILE;
    parse_access_operands(parser, &access);
    if (is_atomic && accept_word(parser, "syncscope")) {
        expect(parser, '(');
        access.scope = parse_string(parser);
        expect(parser, ')');
    }
    if (is_atomic)
        access.ordering = parse_ordering(parser);
    if (operation == CGEN_OP_COMPARE_SWAP)
        access.failure_ordering = parse_ordering(parser);
    if (accept_inner_comma(parser))
        access.alignment = parse_alignment(parser);
    return reader_access(parser->reader, &access);
}

static void parse_terminator(Parser *parser, uint32_t operation) {
    if (operation == CGEN_OP_BRANCH)
        parse_branch(parser);
    else if (operation == CGEN_OP_SWITCH)
        parse_switch(parser);
    else if (operation == CGEN_OP_RETURN)
        parse_return(parser);
    else
        reader_add(parser->reader, &(Node){.operation = CGEN_OP_UNREACHABLE});
}

Value parse_ir_instruction(Parser *parser) {
    Keyword keyword = peek_keyword(parser);
    if (keyword.class < KEYWORD_BINARY || keyword.class > KEYWORD_INSTRUCTION)
        expected(parser, "an instruction");
    Name word = take_word(parser);
    uint32_t operation = keyword.value;
    parser->operands.count = parser->blocks.count = 0;
    if (keyword.class == KEYWORD_BINARY || operation == CGEN_OP_ICMP || operation == CGEN_OP_FCMP)
        return parse_binary(parser, operation);
    if (keyword.class == KEYWORD_CAST)
        return parse_cast(parser, operation);
    switch (operation) {
    case LLVM_ELEMENT_ADDRESS:
        return parse_element_address(parser);
    case CGEN_OP_FNEG:
    case CGEN_OP_FREEZE:
        return parse_plain(parser, operation, 1);
    case CGEN_OP_EXTRACT_ELEMENT:
        return parse_plain(parser, operation, 2);
    case CGEN_OP_SELECT:
    case CGEN_OP_INSERT_ELEMENT:
        return parse_plain(parser, operation, 3);
    case CGEN_OP_SHUFFLE:
        return parse_shuffle(parser);
    case CGEN_OP_EXTRACT_MEMBER:
    case CGEN_OP_INSERT_MEMBER:
        return parse_member(parser, operation == CGEN_OP_INSERT_MEMBER);
    case CGEN_OP_PHI:
        return parse_phi(parser);
    case CGEN_OP_CALL:
        if (*word.text != 'c' && !accept_word(parser, "call"))
            expected(parser, "'call'");
        return parse_call(parser, *word.text == 'm'   ? FLAGS_MUST_TAIL
                                  : *word.text == 't' ? CGEN_FLAG_TAIL
                                                      : 0);
    case CGEN_OP_ALLOCA:
        return parse_alloca(parser);
    case CGEN_OP_LOAD ... CGEN_OP_FENCE:
        return parse_access(parser, operation);
    default:
        parse_terminator(parser, operation);
        return 0;
    }
}
