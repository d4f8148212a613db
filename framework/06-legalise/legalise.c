/* The walk, and the choice of what to do with an instruction. Blocks are taken in reverse
 * postorder, so every operand but a phi's is legal, or has a stand-in, before its use is met. */
#include "06-legalise/legalise.h"

#include "03-ir/check.h"
#include "03-ir/graph.h"
#include "03-ir/operators.h"
#include "06-legalise/legaliser.h"

void fail_to_legalise(Legaliser *self, const Node *node) {
    Type type = node->operand_count ? type_at(self, node->operands[0]) : node->type;
    fail(self->compilation, self->function->cursor.location,
         "'%s' is not supported on values of %u bits by %s",
         operator_name(self->compilation, node->operation), bits_of(self, type),
         self->context->host->processor(self->context));
}

Value lower_or_keep(Legaliser *self, const Node *node) {
    Value lowered = self->hooks->lower(self->context, node);
    return lowered ? lowered : fold_build(self->function, node);
}

static bool is_shift(uint32_t operation) {
    return operation >= CGEN_OP_SHL && operation <= CGEN_OP_ASHR;
}

/* The operators that `is_legal` is asked about. */
static bool is_arithmetic(uint32_t operation) {
    return (operation >= CGEN_OP_TRUNC && operation <= CGEN_OP_IS_FPCLASS &&
            operation != CGEN_OP_BITCAST) ||
           operation == CGEN_OP_SELECT || operation == CGEN_OP_POINTER_ADD;
}

static inline bool is_legal_as_it_is(Legaliser *self, const Node *node) {
    uint32_t operation = node->operation;
    Type operand = type_at(self, node->operands[0]);
    LegalTypes *known = &self->legal_types[operation];
    if (known->result != node->type || known->operand != operand || !operand) {
        if (!is_legal(self, operation, node->type, operand))
            return false;
        *known = (LegalTypes){node->type, operand};
    }
    /* A scalar count has to be a word. */
    return !(is_shift(operation) || operation == CGEN_OP_LDEXP) || type_is_vector(node->type) ||
           type_at(self, node->operands[1]) == CGEN_I32;
}

static Value legalise_integer(Legaliser *self, const Node *node, Type type) {
    if (CGEN_WIDTH_OF(type) % WORD_BITS)
        return promote_operation(self, node);
    Value result = divide_by_constant(self, node);
    if (!result)
        result = divide_by_size(self, node);
    if (!result && is_legal_type(self, type))
        result = self->hooks->lower(self->context, node);
    if (!result && type != CGEN_I32)
        result = split_wide_operation(self, node);
    return result ? result : expand_integer_operation(self, node);
}

static Value legalise_float(Legaliser *self, const Node *node, Type operand) {
    Value result = 0;
    if (is_legal_type(self, node->type) && is_legal_type(self, operand))
        result = self->hooks->lower(self->context, node);
    if (result)
        return result;
    return node->operation <= CGEN_OP_FPTOSI_SAT ? expand_conversion(self, node)
                                                 : expand_float_operation(self, node);
}

static Value legalise_scalar(Legaliser *self, const Node *node) {
    Value first = node->operands[0];
    Type operand = type_at(self, first);
    switch (node->operation) {
    case CGEN_OP_TRUNC:
        return resized(self, node->type, first, EXTENSION_JUNK);
    case CGEN_OP_ZEXT:
        return resized(self, node->type, first, EXTENSION_ZEROS);
    case CGEN_OP_SEXT:
        return resized(self, node->type, first, EXTENSION_SIGNS);
    case CGEN_OP_SPACE_CAST:
        return 0;
    default:
        break;
    }
    bool is_integer =
        CGEN_KIND_OF(operand) == CGEN_KIND_INTEGER && CGEN_KIND_OF(node->type) == CGEN_KIND_INTEGER;
    if (is_integer && node->operation >= CGEN_OP_FADD) /* from an intrinsic that takes any type */
        return 0;
    return is_integer ? legalise_integer(self, node, operand) : legalise_float(self, node, operand);
}

static Value legalise_arithmetic(Legaliser *self, const Node *node) {
    if (is_legal_as_it_is(self, node))
        return fold_build(self->function, node);
    Value result = self->hooks->rewrite(self->context, node);
    if (result)
        return result;
    if (node->operation == CGEN_OP_SELECT && type_at(self, node->operands[0]) == CGEN_I1)
        return split_select(self, node);
    /* A hook may have built this from whatever types the input gave to an intrinsic. */
    if (node->operation != CGEN_OP_SELECT &&
        CGEN_LENGTH_OF(type_at(self, node->operands[0])) != CGEN_LENGTH_OF(node->type))
        fail_to_legalise(self, node);
    if (type_is_vector(node->type))
        return split_vector_operation(self, node);
    result = legalise_scalar(self, node);
    if (!result)
        fail_to_legalise(self, node);
    return result;
}

/* Memory accesses, intrinsics and all else that the host cannot take apart by meaning. */
static Value legalise_effect(Legaliser *self, const Node *node) {
    Value rewritten = self->hooks->rewrite(self->context, node);
    if (rewritten)
        return rewritten;
    switch (node->operation) {
    case CGEN_OP_LOAD:
        return legalise_load(self, node);
    case CGEN_OP_STORE:
        return legalise_store(self, node);
    case CGEN_OP_ATOMIC:
    case CGEN_OP_COMPARE_SWAP:
        return legalise_atomic(self, node);
    case CGEN_OP_MEMCPY:
    case CGEN_OP_MEMMOVE:
    case CGEN_OP_MEMSET:
        return expand_block_transfer(self, node);
    case CGEN_OP_CALL:
        return legalise_call(self, node);
    case CGEN_OP_INLINE_ASSEMBLY:
        if (!self->compilation->family->inline_assembly)
            fail(self->compilation, self->function->cursor.location, "%s has no inline assembly",
                 self->context->host->processor(self->context));
        return legalise_opaque(self, node);
    default:
        return legalise_opaque(self, node);
    }
}

/* A family that lacks what the expansions are made of would send them round in a circle. */
static Value legalise_within_depth(Legaliser *self, const Node *node) {
    enum { DEPTH_LIMIT = 256 };
    if (++self->depth > DEPTH_LIMIT)
        fail_to_legalise(self, node);
    Value result = legalise_arithmetic(self, node);
    self->depth--;
    return result;
}

Value legalise(Legaliser *self, const Node *node) {
    uint32_t operation = node->operation;
    if (is_arithmetic(operation))
        return legalise_within_depth(self, node);
    if (operation <= CGEN_OP_SYMBOL)
        return fold_build(self->function, node);
    if ((operation >= CGEN_OP_COMPOSE && operation <= CGEN_OP_BITCAST) ||
        operation == CGEN_OP_FREEZE || operation == CGEN_OP_COPY)
        return legalise_structure(self, node);
    return legalise_effect(self, node);
}

static Value plain_symbol(Legaliser *self, const Node *symbol) {
    return value_intern(self->function, CGEN_OP_SYMBOL, without_pointers(self, symbol->type),
                        symbol->detail.bits);
}

static Value symbol_address(Legaliser *self, Node symbol) {
    symbol.type = without_pointers(self, symbol.type);
    Value address = self->hooks->rewrite(self->context, &symbol);
    return address ? address : plain_symbol(self, &symbol);
}

static bool is_input_symbol(const Node *node) {
    return node->operation == CGEN_OP_SYMBOL && CGEN_KIND_OF(node->type) == CGEN_KIND_POINTER;
}

Value legal_operand(Legaliser *self, Value operand) {
    operand = value_resolve(self->function, operand);
    const Node *node = node_at(self->function, operand);
    return is_input_symbol(node) ? symbol_address(self, *node) : operand;
}

/* What `ir->build` is while this pass runs. */
static Value build_for_hook(CgenContext *context, const Node *node) {
    Legaliser *self = (Legaliser *)context->ir;
    if (is_input_symbol(node))
        return symbol_address(self, *node);
    /* Hooks cannot see an aggregate's members, so they take the input's word for them. */
    if (node->operation == CGEN_OP_COMPOSE && is_aggregate(node->type) &&
        check_types(self->function, node, false))
        fail(self->compilation, self->function->cursor.location,
             "this intrinsic gives a structure with other members");
    return rebuild(self, node, without_pointers(self, node->type), node->operands);
}

static CgenLocation location_for_hook(CgenContext *context, Value value) {
    const Function *function = compilation_of(context)->function;
    return value ? instruction_at(function, value)->location : function->cursor.location;
}

static void legalise_operands(Legaliser *self, const Node *node) {
    if (!function_may_have(self->function, CGEN_OP_SYMBOL)) {
        resolve_operands(self->function, node);
        return;
    }
    uint32_t index = 0;
    if (node->operation == CGEN_OP_CALL) {
        const Node *callee =
            node_at(self->function, value_resolve(self->function, node->operands[0]));
        if (callee->operation == CGEN_OP_SYMBOL)
            node->operands[index++] = plain_symbol(self, callee);
    }
    for (; index < node->operand_count; index++)
        node->operands[index] = legal_operand(self, node->operands[index]);
}

/* Whether the newest value is all that is left of the instruction at the cursor. */
static bool newest_succeeds(const Function *function, const Node *node, Value result) {
    Value newest = function->values.count - 1;
    const Instruction *made = instruction_at(function, newest);
    if (made->node.operation <= CGEN_OP_SYMBOL || made->node.type != node->type)
        return false;
    bool is_last = made->next == function->cursor.before;
    return node->type == CGEN_VOID ? is_last : newest == result && (is_last || !made->block);
}

/* Where it can, the result takes over the number. That spares every user a change, and keeps the
 * tables by value short. Only an expansion with blocks of its own can have named the result. */
static void replace(Legaliser *self, Value value, const Node *node) {
    Function *function = self->function;
    uint32_t count = function->values.count;
    Block block = function->cursor.block;
    Value result = legalise(self, node);
    if (function->values.count == count || function->cursor.block != block ||
        !newest_succeeds(function, node, result)) {
        value_replace(function, value, result);
        return;
    }
    forget_facts(function, value);
    forget_facts(function, function->values.count - 1);
    value_take_over(function, value);
}

static void visit(Legaliser *self, Value value) {
    Node node = *node_at(self->function, value);
    if (node.operation == CGEN_OP_PHI) {
        open_phi(self, value);
        return;
    }
    legalise_operands(self, &node);
    if (node.operation == CGEN_OP_RETURN)
        legalise_return(self, value);
    else if (node.operation == CGEN_OP_SWITCH)
        legalise_switch(self, value);
    else if (node.operation >= CGEN_OP_JUMP && node.operation <= CGEN_OP_UNREACHABLE)
        return;
    else if (!is_arithmetic(node.operation) || !is_legal_as_it_is(self, &node) ||
             is_constant(self->function, node.operands[0]))
        replace(self, value, &node);
}

/* An expansion with a loop moves the rest of the block to a new one, without telling each
 * instruction: they learn it here. Returns the block in which the code ends. */
static Block walk_from(Legaliser *self, Block block, Value first) {
    Function *function = self->function;
    for (Value value = first, next; value; value = next) {
        Instruction *instruction = instruction_at(function, value);
        next = instruction->next;
        instruction->block = block;
        cursor_before(function, value);
        visit(self, value);
        block = function->cursor.block;
    }
    return block;
}

static uint8_t space_of(const Function *function, Value pointer) {
    return (uint8_t)CGEN_SPACE_OF(type_of(function, value_resolve(function, pointer)));
}

static bool points_into_object(const Function *function, Value pointer) {
    const Node *node = node_at(function, value_resolve(function, pointer));
    if (node->operation == CGEN_OP_POINTER_ADD && node->flags & CGEN_FLAG_NO_SIGNED_WRAP)
        node = node_at(function, value_resolve(function, node->operands[0]));
    return node->operation == CGEN_OP_ALLOCA || node->operation == CGEN_OP_SYMBOL;
}

/* Saves the address spaces that only the types of an instruction's operands tell. */
static void note_spaces(const Function *function, Node *node) {
    if (node->operation == CGEN_OP_SPACE_CAST) {
        node->detail.bits =
            CGEN_CAST_SPACES(space_of(function, node->operands[0]), CGEN_SPACE_OF(node->type));
        if (points_into_object(function, node->operands[0]))
            node->flags |= CGEN_FLAG_NONZERO;
    } else if (node->operation == CGEN_OP_MEMCPY || node->operation == CGEN_OP_MEMMOVE) {
        node->detail.access.space = space_of(function, node->operands[0]);
        SOURCE_SPACE(node->detail.access) = space_of(function, node->operands[1]);
    } else if (node->operation >= CGEN_OP_INTRINSIC) {
        for (uint32_t index = node->operand_count; index--;)
            if (CGEN_KIND_OF(type_of(function, node->operands[index])) == CGEN_KIND_POINTER)
                node->detail.access.space = space_of(function, node->operands[index]);
    }
}

/* Symbols keep their pointer type, which marks them as not yet shown to the family. */
static void turn_pointers_into_integers(Legaliser *self) {
    Function *function = self->function;
    Ids pointers = {0};
    for (Value value = 1; value < function->values.count; value++) {
        Instruction *instruction = instruction_at(function, value);
        if (instruction->block)
            note_spaces(function, &instruction->node);
        if (instruction->block == ENTRY_BLOCK && instruction->node.operation == CGEN_OP_ALLOCA)
            instruction->node.flags |= CGEN_FLAG_INVARIANT;
        if (CGEN_KIND_OF(instruction->node.type) == CGEN_KIND_POINTER)
            PUSH(self->arena, pointers, value);
    }
    for (uint32_t index = 0; index < pointers.count; index++) {
        Value value = pointers.items[index];
        Node *node = node_at(function, value);
        Type type = without_pointers(self, node->type);
        if (node->operation == CGEN_OP_CONSTANT || node->operation == CGEN_OP_UNDEF)
            value_replace(function, value,
                          value_intern(function, node->operation, type, node->detail.bits));
        else if (node->operation != CGEN_OP_SYMBOL)
            node->type = type;
    }
}

static void walk_function(Legaliser *self) {
    Function *function = self->function;
    Graph graph = graph_of(function);
    if (graph.order.count + 1 < function->blocks.count)
        remove_unreachable_blocks(function, &graph);
    Block *exits = NEW_UNSET(self->arena, Block, function->blocks.count);
    turn_pointers_into_integers(self);
    legalise_parameters(self);
    exits[ENTRY_BLOCK] = walk_from(self, function->cursor.block, function->cursor.before);
    for (uint32_t position = 1; position < graph.order.count; position++) {
        Block block = graph.order.items[position];
        exits[block] = walk_from(self, block, function->blocks.items[block].first);
    }
    close_phis(self, exits);
}

void legalise_function(Compilation *compilation) {
    const CgenIrServices *services = compilation->context.ir;
    Legaliser self = {.services = *services,
                      .compilation = compilation,
                      .context = &compilation->context,
                      .hooks = compilation->family->lowering,
                      .module = compilation->module,
                      .function = compilation->function,
                      .arena = &compilation->scratch};
    self.services.build = build_for_hook;
    self.services.location = location_for_hook;
    compilation->context.ir = &self.services;
    walk_function(&self);
    compilation->context.ir = services;
}
