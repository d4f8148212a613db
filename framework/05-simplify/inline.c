/* Inlining, from the top down. It starts at the symbols that the outside can see, and goes on to
 * whatever these still name afterwards; so nothing is copied twice, and what is never reached is
 * what can be dropped. */
#include "05-simplify/passes.h"
#include "05-simplify/simplify.h"

enum {
    SMALL_FUNCTION = 40,   /* instructions: about what a call costs */
    UNOPTIMISED_SCALE = 6, /* how much of a function with stack objects is likely to vanish */
    NESTING_LIMIT = 64,
    GROWTH_LIMIT = 1 << 20, /* instructions that inlining may add to a module */
};

typedef struct Callee {
    uint32_t uses;
    bool has_dynamic_stack, has_stack_objects;
    bool is_needed;
    bool is_surveyed; /* as it now stands */
    Ids named;        /* the symbols in its body, each as often as it is there */
} Callee;

/* A call, and the inlined call whose body it came with. */
typedef struct Site {
    Value call;
    CgenSymbol callee;
    uint32_t parent, depth;
} Site;

typedef struct Inliner {
    Compilation *compilation;
    Callee *callees; /* by CgenSymbol */
    Ids needed;      /* symbols that have yet to be looked into */
    ARRAY(Site) sites;
    Ids pending; /* sites; the last of a block goes first, so that splitting moves little */
    uint32_t growth;
} Inliner;

/* One body on its way into a caller. */
typedef struct Copy {
    Function *caller;
    const Function *callee;
    Node call;
    Value *values;     /* the copies, by the callee's Value */
    Block block_shift; /* from the callee's blocks to their copies */
    Block next;        /* where the caller goes on */
    Ids results, result_blocks;
} Copy;

static Symbol *symbol_of(const Inliner *inliner, CgenSymbol symbol) {
    return symbol_at(inliner->compilation->module, symbol);
}

static bool is_kernel(const Inliner *inliner, CgenSymbol symbol) {
    Compilation *compilation = inliner->compilation;
    return symbol_of(inliner, symbol)->kind == SYMBOL_FUNCTION &&
           compilation->family->memory->is_kernel(&compilation->context, symbol);
}

static bool may_drop(const Inliner *inliner, CgenSymbol id) {
    const Symbol *symbol = symbol_of(inliner, id);
    return (symbol->linkage >= LINKAGE_INTERNAL || symbol->is_discardable) &&
           !symbol->is_retained && !is_kernel(inliner, id);
}

static bool is_static_alloca(const Function *function, const Instruction *instruction) {
    return instruction->node.operation == CGEN_OP_ALLOCA && instruction->block == ENTRY_BLOCK &&
           node_at(function, instruction->node.operands[0])->operation == CGEN_OP_CONSTANT;
}

static void survey_body(Callee *callee, const Function *function) {
    callee->is_surveyed = true;
    callee->named.count = 0;
    if (!function_may_have(function, CGEN_OP_SYMBOL) &&
        !function_may_have(function, CGEN_OP_ALLOCA))
        return;
    for (Value value = 1; value < function->values.count; value++) {
        const Instruction *instruction = instruction_at(function, value);
        if (instruction->node.operation == CGEN_OP_ALLOCA) {
            callee->has_stack_objects = true;
            callee->has_dynamic_stack |= !is_static_alloca(function, instruction);
        }
        if (!instruction->block || !any_operand(&instruction->node, is_symbol, function))
            continue;
        for (uint32_t index = 0; index < instruction->node.operand_count; index++) {
            const Node *operand = node_at(function, instruction->node.operands[index]);
            if (operand->operation == CGEN_OP_SYMBOL)
                PUSH(scratch_of(function), callee->named, operand->detail.symbol);
        }
    }
}

static void for_each_named_symbol(Inliner *inliner, CgenSymbol id,
                                  void (*visit)(Inliner *, CgenSymbol)) {
    const Symbol *symbol = symbol_of(inliner, id);
    Callee *callee = &inliner->callees[id];
    for (uint32_t index = 0; index < symbol->references.count; index++)
        visit(inliner, symbol->references.items[index].symbol);
    if (symbol->body && !callee->is_surveyed)
        survey_body(callee, symbol->body);
    for (uint32_t index = 0; index < callee->named.count; index++)
        visit(inliner, callee->named.items[index]);
}

static void count_use(Inliner *inliner, CgenSymbol symbol) {
    inliner->callees[symbol].uses++;
}

static void need(Inliner *inliner, CgenSymbol symbol) {
    if (!inliner->callees[symbol].is_needed)
        PUSH(&inliner->compilation->scratch, inliner->needed, symbol);
    inliner->callees[symbol].is_needed = true;
}

static bool fits_signature(const Function *caller, const Node *call, const CgenSignature *callee) {
    if (call->type != callee->result.type || call->operand_count != callee->parameter_count + 1)
        return false;
    for (uint32_t index = 0; index < callee->parameter_count; index++)
        if (type_of(caller, call->operands[index + 1]) != callee->parameters[index].type)
            return false;
    return true;
}

static bool is_last_use(const Inliner *inliner, CgenSymbol callee) {
    return inliner->callees[callee].uses == 1 && may_drop(inliner, callee);
}

static bool can_inline(const Inliner *inliner, const Function *caller, Site site) {
    const Symbol *callee = symbol_of(inliner, site.callee);
    if (!callee->body || callee->body == caller || callee->is_interposable ||
        site.depth > NESTING_LIMIT || inliner->callees[site.callee].has_dynamic_stack ||
        is_kernel(inliner, site.callee) || symbol_attribute(callee, "noinline") ||
        (has_strict_floats(callee->body) && !has_strict_floats(caller)) ||
        !fits_signature(caller, node_at(caller, site.call), &callee->signature))
        return false;
    for (uint32_t outer = site.parent; outer; outer = inliner->sites.items[outer].parent)
        if (inliner->sites.items[outer].callee == site.callee)
            return false;
    return inliner->growth + callee->body->values.count <= GROWTH_LIMIT;
}

static bool should_inline(const Inliner *inliner, CgenSymbol id) {
    const Symbol *callee = symbol_of(inliner, id);
    if (symbol_attribute(callee, "alwaysinline"))
        return true;
    uint32_t size = callee->body->values.count - callee->body->constants.count;
    uint32_t scale = inliner->callees[id].has_stack_objects ? UNOPTIMISED_SCALE : 1;
    return inliner->compilation->options.optimisation &&
           (size <= SMALL_FUNCTION * scale || is_last_use(inliner, id));
}

static Value insert_in_entry(Function *function, const Node *alloca) {
    Cursor cursor = function->cursor;
    Value first = function->blocks.items[ENTRY_BLOCK].first;
    if (node_at(function, first)->operation == CGEN_OP_PARAMETER)
        cursor_after(function, first);
    else
        cursor_before(function, first);
    Value value = value_insert(function, alloca);
    function->cursor = cursor;
    return value;
}

static Value pass_argument(const Copy *copy, uint32_t index) {
    const CgenParameter *parameter = &copy->callee->signature->parameters[index];
    Value argument = value_resolve(copy->caller, copy->call.operands[index + 1]);
    if (!(parameter->passing & CGEN_PASS_BY_VALUE))
        return argument;
    Value size = value_constant(copy->caller, CGEN_I32, parameter->pointee_size);
    CgenAccess access = {.space = (uint8_t)CGEN_SPACE_OF(parameter->type),
                         .alignment_log2 = (uint8_t)__builtin_ctz(parameter->alignment)};
    Value own = insert_in_entry(copy->caller, &(Node){.operation = CGEN_OP_ALLOCA,
                                                      .type = parameter->type,
                                                      .operand_count = 1,
                                                      .operands = &size,
                                                      .detail.access = access});
    value_insert(copy->caller, &(Node){.operation = CGEN_OP_MEMCPY,
                                       .operand_count = 3,
                                       .operands = (Value[]){own, argument, size},
                                       .detail.access = access});
    return own;
}

static Value copied(const Copy *copy, Value value) {
    value = value_resolve(copy->callee, value);
    const Node *node = node_at(copy->callee, value);
    if (!copy->values[value])
        copy->values[value] =
            value_intern(copy->caller, node->operation, node->type, node->detail.bits);
    return copy->values[value];
}

static void insert_jump(Function *function, Block target) {
    value_insert(function, &(Node){.operation = CGEN_OP_JUMP, .operands = &target});
}

/* The copy keeps the callee's operands until all values have theirs. */
static void copy_instruction(Copy *copy, Value value) {
    const Instruction *original = instruction_at(copy->callee, value);
    Node node = original->node;
    copy->caller->cursor.location = original->location;
    node.flags &= ~(uint32_t)(CGEN_FLAG_TAIL | CGEN_FLAG_MUST_TAIL);
    if (node.operation == CGEN_OP_PARAMETER) {
        copy->values[value] = pass_argument(copy, node.detail.index);
    } else if (node.operation == CGEN_OP_RETURN) {
        PUSH(scratch_of(copy->caller), copy->results, node.operand_count ? node.operands[0] : 0);
        PUSH(scratch_of(copy->caller), copy->result_blocks, copy->caller->cursor.block);
        insert_jump(copy->caller, copy->next);
    } else {
        copy->values[value] = is_static_alloca(copy->callee, original)
                                  ? insert_in_entry(copy->caller, &node)
                                  : value_insert(copy->caller, &node);
    }
}

static Value join_results(Copy *copy) {
    uint32_t count = copy->results.count;
    if (copy->call.type == CGEN_VOID)
        return 0;
    if (!count)
        return value_undef(copy->caller, copy->call.type);
    for (uint32_t index = 0; index < count; index++) {
        copy->results.items[index] = copied(copy, copy->results.items[index]);
        PUSH(scratch_of(copy->caller), copy->results, copy->result_blocks.items[index]);
    }
    cursor_before(copy->caller, copy->caller->blocks.items[copy->next].first);
    return value_insert(copy->caller, &(Node){.operation = CGEN_OP_PHI,
                                              .type = copy->call.type,
                                              .operand_count = count,
                                              .operands = copy->results.items});
}

static void add_site(Inliner *inliner, const Function *caller, Value value, uint32_t parent) {
    const Node *call = node_at(caller, value);
    if (call->operation != CGEN_OP_CALL)
        return;
    const Node *target = node_at(caller, call->operands[0]);
    if (target->operation != CGEN_OP_SYMBOL)
        return;
    Site site = {value, target->detail.symbol, parent, inliner->sites.items[parent].depth + 1};
    PUSH(scratch_of(caller), inliner->pending, inliner->sites.count);
    PUSH(scratch_of(caller), inliner->sites, site);
}

static void link_copies(Inliner *inliner, const Copy *copy, Block block, uint32_t site) {
    FOR_EACH_VALUE(copy->callee, block, value) {
        CgenOperator operation = node_at(copy->callee, value)->operation;
        if (operation == CGEN_OP_PARAMETER || operation == CGEN_OP_RETURN)
            continue;
        Node node = *node_at(copy->caller, copy->values[value]);
        for (uint32_t index = 0; index < node.operand_count; index++)
            node.operands[index] = copied(copy, node.operands[index]);
        for (uint32_t index = 0; index < node_block_count(&node); index++)
            node_blocks(&node)[index] += copy->block_shift;
        add_site(inliner, copy->caller, copy->values[value], site);
    }
}

static void inline_call(Inliner *inliner, Function *caller, uint32_t site_number) {
    Site site = inliner->sites.items[site_number];
    const Function *callee = symbol_of(inliner, site.callee)->body;
    Block head = instruction_at(caller, site.call)->block;
    Copy copy = {.caller = caller,
                 .callee = callee,
                 .call = *node_at(caller, site.call),
                 .values = NEW_ARRAY(scratch_of(caller), Value, callee->values.count),
                 .next = block_split(caller, site.call)};
    copy.block_shift = caller->blocks.count - ENTRY_BLOCK;
    cursor_at_end(caller, head);
    insert_jump(caller, ENTRY_BLOCK + copy.block_shift);
    for (Block block = ENTRY_BLOCK; block < callee->blocks.count; block++) {
        cursor_at_end(caller, block_new(caller));
        FOR_EACH_VALUE(callee, block, value) {
            copy_instruction(&copy, value);
        }
    }
    for (Block block = ENTRY_BLOCK; block < callee->blocks.count; block++)
        link_copies(inliner, &copy, block, site_number);
    value_replace(caller, site.call, join_results(&copy));
    /* Unless this was the last copy, what the body names now has one more user. */
    if (!is_last_use(inliner, site.callee)) {
        for_each_named_symbol(inliner, site.callee, count_use);
        inliner->growth += callee->values.count;
    }
    inliner->callees[site.callee].uses--;
}

/* Splitting the entry block must not take its stack objects away from it. */
static void gather_stack_objects(Function *function) {
    FOR_EACH_VALUE(function, ENTRY_BLOCK, value) {
        Node node = *node_at(function, value);
        if (is_static_alloca(function, instruction_at(function, value)))
            value_replace(function, value, insert_in_entry(function, &node));
    }
}

static void inline_into(Inliner *inliner, Function *caller) {
    inliner->sites.count = 0;
    PUSH(scratch_of(caller), inliner->sites, (Site){0});
    if (!function_may_have(caller, CGEN_OP_CALL))
        return;
    for (Value value = 1; value < caller->values.count; value++)
        if (instruction_at(caller, value)->block)
            add_site(inliner, caller, value, 0);
    bool has_inlined = false;
    while (inliner->pending.count) {
        uint32_t number = POP(inliner->pending);
        Site site = inliner->sites.items[number];
        if (!can_inline(inliner, caller, site) || !should_inline(inliner, site.callee))
            continue;
        if (!has_inlined)
            gather_stack_objects(caller);
        has_inlined = true;
        inline_call(inliner, caller, number);
    }
    if (has_inlined)
        resolve_all_operands(caller);
    inliner->callees[caller->symbol].is_surveyed &= !has_inlined;
}

/* Whether there is anything to inline or to drop. */
static bool has_work(const Inliner *inliner) {
    for (CgenSymbol id = 1; id < inliner->compilation->module->symbols.count; id++)
        if (symbol_of(inliner, id)->body ? !is_kernel(inliner, id) : may_drop(inliner, id))
            return true;
    return false;
}

void simplify_module(Compilation *compilation) {
    uint32_t count = compilation->module->symbols.count;
    Inliner inliner = {.compilation = compilation,
                       .callees = NEW_ARRAY(&compilation->scratch, Callee, count)};
    if (!has_work(&inliner))
        return;
    for (CgenSymbol id = 1; id < count; id++) {
        for_each_named_symbol(&inliner, id, count_use);
        /* Assembly may name any symbol. */
        if (!may_drop(&inliner, id) || compilation->module->assembly)
            need(&inliner, id);
    }
    while (inliner.needed.count) {
        CgenSymbol id = POP(inliner.needed);
        if (symbol_of(&inliner, id)->body)
            inline_into(&inliner, symbol_of(&inliner, id)->body);
        for_each_named_symbol(&inliner, id, need);
    }
    for (CgenSymbol id = 1; id < count; id++) {
        if (!inliner.callees[id].is_needed) {
            symbol_of(&inliner, id)->is_defined = false;
            symbol_of(&inliner, id)->body = NULL;
        }
    }
}
