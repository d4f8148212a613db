/* The text of a function: its instructions, blocks and phis, and the pool of values. */
#include "generator.h"

#include <stdarg.h>

static void append_number(GString *text, uint64_t number) {
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    g_string_append_len(text, first, digits + sizeof digits - first);
}

static void append_suffix(GString *text, Type type) {
    if (type.length)
        append_number(g_string_append_c(text, 'v'), type.length);
    append_number(g_string_append_c(text, "ifp"[type.kind]), type.bits);
}

static void append_type(GString *text, Type type) {
    if (type.length) {
        append_number(g_string_append_c(text, '<'), type.length);
        g_string_append(text, " x ");
    }
    if (type.kind == INTEGER)
        append_number(g_string_append_c(text, 'i'), type.bits);
    else if (type.kind == REAL)
        g_string_append(text, type.bits == 16 ? "half" : type.bits == 32 ? "float" : "double");
    else if (type.bits == FLAT)
        g_string_append(text, "ptr");
    else
        g_string_append_printf(text, "ptr addrspace(%d)", type.bits);
    if (type.length)
        g_string_append_c(text, '>');
}

static void append_typed(GString *text, Value value) {
    append_type(text, value.type);
    g_string_append(g_string_append_c(text, ' '), value.text);
}

static void append_signed(GString *text, int number) {
    append_number(number < 0 ? g_string_append_c(text, '-') : text, (uint64_t)ABS(number));
}

/* A letter that starts a longer word is part of a name. */
static void append_pattern(const Generator *g, GString *text, const char *at, va_list arguments) {
    for (; *at; at++) {
        switch (*at == '%' && at[1] && !g_ascii_isalpha(at[2]) ? *++at : 0) {
        case 'T':
            append_type(text, va_arg(arguments, Type));
            break;
        case 'M':
            append_suffix(text, va_arg(arguments, Type));
            break;
        case 'v':
            g_string_append(text, va_arg(arguments, Value).text);
            break;
        case 'V':
            append_typed(text, va_arg(arguments, Value));
            break;
        case 'B':
            g_string_append(g_string_append(text, "label %"), va_arg(arguments, Block *)->label);
            break;
        case 's':
            g_string_append(text, va_arg(arguments, const char *));
            break;
        case 'd':
            append_signed(text, va_arg(arguments, int));
            break;
        case 'N':
            append_number(text, g->program->seed);
            break;
        default:
            g_string_append_c(text, *at);
        }
    }
}

const char *format(Generator *g, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    append_pattern(g, g_string_truncate(g->line, 0), pattern, arguments);
    va_end(arguments);
    return g_string_chunk_insert(g->strings, g->line->str);
}

Value new_name(Generator *g, Type type) {
    return (Value){type, format(g, "%s%d", "%v", g->serial++)};
}

static void append_instruction(Generator *g, const char *pattern, va_list arguments) {
    append_pattern(g, g->block->body, pattern, arguments);
    g_string_append_c(g->block->body, '\n');
    g->program->instructions++;
}

Value emit(Generator *g, Type type, const char *pattern, ...) {
    Value result = new_name(g, type);
    g_string_append(g_string_append(g_string_append(g->block->body, "  "), result.text), " = ");
    va_list arguments;
    va_start(arguments, pattern);
    append_instruction(g, pattern, arguments);
    va_end(arguments);
    return result;
}

void emit_effect(Generator *g, const char *pattern, ...) {
    g_string_append(g->block->body, "  ");
    va_list arguments;
    va_start(arguments, pattern);
    append_instruction(g, pattern, arguments);
    va_end(arguments);
}

/* ---- The pool ---- */

static Value add_to_pool(Generator *g, Pooled pooled) {
    g_array_append_val(g->pool, pooled);
    return pooled.value;
}

Value offer(Generator *g, Value value) {
    return add_to_pool(g, (Pooled){value, g->block, g->is_uniform, false});
}

Value share(Generator *g, Value value) {
    return add_to_pool(g, (Pooled){value, g->block, g->is_uniform, true});
}

/* Prefers what has no use yet, and what control flow has had a part in. A type without bits stands
 * for every scalar integer. */
Value take(Generator *g, Type type) {
    Pooled *chosen = NULL;
    int total = 0;
    for (guint i = 0; i < g->pool->len; i++) {
        Pooled *pooled = &g_array_index(g->pool, Pooled, i);
        Type own = pooled->value.type;
        if (pooled->block->seen_by != g->block || (g->is_uniform && !pooled->is_uniform) ||
            !same_type(type,
                       own.kind == INTEGER && !type.bits ? (Type){.length = own.length} : own))
            continue;
        int weight = (pooled->is_used ? 1 : 6) * (pooled->is_uniform ? 1 : 2);
        weight *= 1 + pooled->block->depth;
        total += weight;
        if (below(g, total) < weight)
            chosen = pooled;
    }
    if (!chosen)
        return (Value){type, NULL};
    chosen->is_used = true;
    return chosen->value;
}

Value take_integer(Generator *g) {
    return take(g, INT(0));
}

/* ---- Blocks ---- */

Block *new_block(Generator *g) {
    Block *block = g_new0(Block, 1);
    block->label = format(g, "b%d", g->serial++);
    block->body = g_string_new(NULL);
    return block;
}

Block *new_join(Generator *g, bool is_uniform) {
    Block *block = new_block(g);
    block->phi_count = ONE_OF(g, 0, 1, 1, 1, 2, 2, 3, MOST_PHIS);
    for (Phi *phi = block->phis; phi < block->phis + block->phi_count; phi++) {
        Type type = chance(g, 12) ? INT(1) : any_type(g);
        if (allows(g, TRAIT_POINTER) && chance(g, 20)) {
            type = POINTER_TO(ONE_OF(g, GLOBAL, FLAT));
            note(g, TRAIT_POINTER);
        }
        phi->value = new_name(g, type);
        phi->is_uniform = type.kind != POINTER && chance(g, is_uniform ? g->uniform_share : 15);
        phi->sources = g_string_new(NULL);
    }
    g->program->instructions += block->phi_count;
    return block;
}

static Block *common_dominator(Block *a, Block *b) {
    while (a != b) {
        if (a->depth > b->depth)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

void add_edges(Generator *g, Block *target, int count) {
    for (Phi *phi = target->phis; phi < target->phis + target->phi_count; phi++) {
        g->is_uniform = phi->is_uniform;
        Value value = operand(g, phi->value.type, chance(g, 25));
        for (int edge = 0; edge < count; edge++)
            g_string_append(phi->sources, format(g, "%s[%v, %s%s]", phi->sources->len ? ", " : "",
                                                 value, "%", g->block->label));
    }
    if (!target->seen_by)
        target->dominator =
            target->dominator ? common_dominator(target->dominator, g->block) : g->block;
}

void terminate(Generator *g, const char *terminator) {
    g->block->terminator = terminator;
    g->program->instructions++;
}

void jump(Generator *g, Block *target) {
    add_edges(g, target, 1);
    terminate(g, format(g, "br %B", target));
}

void branch(Generator *g, Value condition, Block *taken, Block *other) {
    add_edges(g, taken, 1);
    add_edges(g, other, 1);
    terminate(g, format(g, "br %V, %B, %B", condition, taken, other));
}

void enter(Generator *g, Block *block) {
    g->block = block;
    g_ptr_array_add(g->blocks, block);
    block->depth = block->dominator ? block->dominator->depth + 1 : 0;
    for (Block *above = block; above; above = above->dominator)
        above->seen_by = block;
    for (Phi *phi = block->phis; phi < block->phis + block->phi_count; phi++)
        add_to_pool(g, (Pooled){phi->value, block, phi->is_uniform, false});
}

/* ---- Functions ---- */

void begin_function(Generator *g, bool is_kernel) {
    g->is_kernel = is_kernel;
    g->has_exited = false;
    g->serial = 0;
    g->blocks = g_ptr_array_new_with_free_func(g_free);
    g->pool = g_array_new(false, false, sizeof(Pooled));
    g->context = (Context){.repeats = 1, .has_everyone = is_kernel, .is_structured = is_kernel};
    enter(g, new_block(g));
}

/* The last block that a value reaches gives it a long life, and its own makes sure that it runs. */
static void store_unused(Generator *g) {
    for (guint i = 0; i < g->pool->len; i++) {
        Pooled pooled = g_array_index(g->pool, Pooled, i);
        if (pooled.is_used)
            continue;
        g->block = chance(g, 70) ? (Block *)pooled.block->seen_by : pooled.block;
        store_result(g, pooled.value);
    }
}

static void write_block(Generator *g, Block *block) {
    GString *text = g->program->text;
    g_string_append(text, format(g, "%s:\n", block->label));
    for (Phi *phi = block->phis; phi < block->phis + block->phi_count; phi++) {
        g_string_append(
            text, format(g, "  %v = phi %T %s\n", phi->value, phi->value.type, phi->sources->str));
        g_string_free(phi->sources, true);
    }
    g_string_append(g_string_append(text, block->body->str),
                    format(g, "  %s\n", block->terminator));
    g_string_free(block->body, true);
}

void end_function(Generator *g, const char *head) {
    store_unused(g);
    g_string_append(g->program->text, format(g, "\ndefine %s {\n", head));
    for (guint i = 0; i < g->blocks->len; i++)
        write_block(g, g->blocks->pdata[i]);
    g_string_append(g->program->text, "}\n");
    g_ptr_array_unref(g->blocks);
    g_array_unref(g->pool);
}
