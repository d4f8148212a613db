/* Turns idioms into instructions. An operand is a constant, a value from the pool, a load from the
 * input, or another idiom; so patterns nest, and their parts sometimes have other users. */
#include "generator.h"

#include <string.h>

enum { WORD_BYTES = 32, MOST_OPERANDS = 3, MOST_NAMES = 8 };

typedef struct Binding {
    char name[WORD_BYTES];
    Value value; /* without text, it binds a type */
} Binding;

typedef struct Expansion {
    Generator *g;
    const char *at;
    Type type; /* of the whole idiom */
    int depth;
    Binding bindings[MOST_NAMES];
    int binding_count;
    bool has_read_bits; /* of a float, which may be a NaN whose sign and payload are open */
} Expansion;

static const Value *find_binding(const Expansion *e, const char *name) {
    for (int i = e->binding_count; i-- > 0;)
        if (strcmp(e->bindings[i].name, name) == 0)
            return &e->bindings[i].value;
    return NULL;
}

static Value bind(Expansion *e, const char *name, Value value) {
    g_assert(e->binding_count < MOST_NAMES);
    Binding *binding = &e->bindings[e->binding_count++];
    g_strlcpy(binding->name, name, sizeof binding->name);
    return binding->value = value;
}

/* Reads `a|b|c`, and gives one of them. */
static void read_word(Expansion *e, char word[WORD_BYTES]) {
    int count = 0;
    do {
        size_t length = strcspn(e->at, " |():=");
        if (below(e->g, ++count) == 0)
            g_strlcpy(word, e->at, MIN(length + 1, WORD_BYTES));
        e->at += length;
    } while (*e->at == '|' && e->at++);
}

static Type pieces_of(Generator *g, Type type) {
    int bits = ONE_OF(g, 8, 16, 16, 32, total_bits(type));
    if (total_bits(type) % bits || bits > 128)
        bits = 16;
    return (Type){INTEGER, bits, bits == total_bits(type) ? 0 : total_bits(type) / bits};
}

static Type scalar_of_palette(Generator *g, Kind kind, int length) {
    Type type = any_type(g);
    bool fits = type.kind == kind && type.bits > 4 && type.bits <= 64;
    return (Type){kind, fits ? type.bits : any_scalar(g, kind).bits, length};
}

/* Types are named by how they differ from the idiom's own, and most keep its length. */
static Type choose_type(Expansion *e, const char *word) {
    Generator *g = e->g;
    Type own = e->type;
    if (g_ascii_isdigit(word[1]))
        return (Type){*word == 'f' ? REAL : INTEGER, (int)strtol(word + 1, NULL, 10), own.length};
    if (strcmp(word, "int") == 0 || strcmp(word, "real") == 0)
        return scalar_of_palette(g, *word == 'r' ? REAL : INTEGER, own.length);
    if (strcmp(word, "pieces") == 0)
        return pieces_of(g, own);
    int usual = ONE_OF(g, 8, 16, 16, 32, 32);
    bool is_far = chance(g, 20);
    int length = own.bits == 64 ? 2 : ONE_OF(g, 2, 2, 3, 4);
    const struct {
        const char *word;
        Type type;
    } types[] = {
        {"T", own},
        {"bool", {INTEGER, 1, own.length}},
        {"flag", INT(1)},
        {"index", INT(32)},
        {"bits", {INTEGER, own.bits, own.length}},
        {"narrow", {INTEGER, usual < own.bits ? usual : own.bits / 2, own.length}},
        {"halved", {INTEGER, own.bits / 2, own.length}},
        {"wide", {INTEGER, own.bits * 2, own.length}},
        {"smaller", {REAL, is_far ? 16 : own.bits / 2, own.length}},
        {"larger", {REAL, is_far ? 64 : own.bits * 2, own.length}},
        {"element", {own.kind, own.bits, 0}},
        {"vector", {own.kind, own.bits, length}},
        {"quad", {own.kind, own.bits, 4}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (strcmp(word, types[i].word) == 0)
            return types[i].type;
    g_error("no type is called %s", word);
}

static Type named_type(Expansion *e, const char *word) {
    const Value *bound = find_binding(e, word);
    return bound ? bound->type : bind(e, word, (Value){choose_type(e, word), NULL}).type;
}

static bool is_among(const char *name, const char *list) {
    char word[WORD_BYTES + 2] = " ";
    size_t length = strcspn(name, ".");
    memcpy(word + 1, name, length);
    word[length + 1] = ' ';
    return strstr(list, word) != NULL;
}

static const char *shuffle_order(Generator *g, int length, int limit) {
    const char *list = format(g, "i32 %d", below(g, limit));
    for (int i = 1; i < length; i++)
        list = format(g, "%s, i32 %d", list, below(g, limit));
    return format(g, "<%d x i32> <%s>", length, list);
}

static Value write_intrinsic(Generator *g, Type type, const char *name, Type first,
                             const char *list) {
    if (*name == '@')
        return emit(g, type, "call %T @llvm.%s.%M.%M(%s)", type, name + 1, type, first, list);
    const char *pair = format(g, "{%T, %T}", first, (Type){INTEGER, 1, first.length});
    Value both =
        emit(g, type, "call %s @llvm.%s.with.overflow.%M(%s)", pair, name + 1, first, list);
    return emit(g, type, "extractvalue %s %v, %d", pair, both, type.bits == 1);
}

static Value write_operation(Generator *g, Type type, char *name, Value *operands, int count) {
    if (count == 2 && is_among(name, " add mul and or xor fadd fmul ") && chance(g, 30)) {
        Value first = operands[0];
        operands[0] = operands[1];
        operands[1] = first;
    }
    const char *list = format(g, "%V", operands[0]);
    for (int i = 1; i < count; i++)
        list = format(g, "%s, %V", list, operands[i]);
    if (*name == '@' || *name == '!')
        return write_intrinsic(g, type, name, operands[0].type, list);
    if (is_among(name, " shufflevector "))
        return emit(g, type, "%s %s, %s", name, list,
                    shuffle_order(g, type.length, 2 * operands[0].type.length));
    bool lists_types = is_among(name, " select freeze fneg extractelement insertelement ");
    g_strdelimit(name, ".", ' ');
    if (lists_types)
        return emit(g, type, "%s %s", name, list);
    return count == 1 ? emit(g, type, "%s %s to %T", name, list, type)
                      : emit(g, type, "%s %V, %v", name, operands[0], operands[1]);
}

static void note_type(Generator *g, Type type) {
    if (type.length)
        note(g, TRAIT_VECTOR);
    if (type.kind == REAL)
        note(g, TRAIT_REAL);
    else if (type.bits == 8 || type.bits == 16)
        note(g, TRAIT_SHORT);
    else if (type.bits != 1 && type.bits != 32 && type.bits != 64)
        note(g, TRAIT_ODD_WIDTH);
}

static Value read_term(Expansion *, Type);

static Value read_operation(Expansion *e, Type type) {
    char name[WORD_BYTES];
    Value operands[MOST_OPERANDS] = {0};
    int count = 0;
    e->at++;
    read_word(e, name);
    for (; *e->at++ == ' '; count++)
        operands[count] = read_term(e, count && strstr(name, "cmp.") ? operands[0].type : type);
    note_type(e->g, type);
    Value result = write_operation(e->g, type, name, operands, count);
    /* A count of bits may be poison until the idiom has dealt with zero. */
    e->has_read_bits |= g_str_equal(name, "bitcast") && operands[0].type.kind == REAL;
    bool is_safe = !strstr(name, "@c") && !e->has_read_bits;
    return *e->at && is_safe && chance(e->g, 12) ? share(e->g, result) : result;
}

static Value read_term(Expansion *e, Type type) {
    if (*e->at == '(')
        return read_operation(e, type);
    char word[WORD_BYTES];
    read_word(e, word);
    if (*e->at == ':' || *e->at == '=')
        return *e->at++ == ':' ? read_term(e, named_type(e, word))
                               : bind(e, word, read_term(e, type));
    if (*word == '_')
        return operand(e->g, type, e->depth - 1);
    if (word[1] || !g_ascii_isalpha(*word)) {
        Value constant = named_constant(e->g, type, word);
        g_assert(constant.text);
        return constant;
    }
    const Value *bound = find_binding(e, word);
    return bound ? *bound : bind(e, word, operand(e->g, type, e->depth - 1));
}

Value expand(Generator *g, Type type, const char *idiom, int depth) {
    return read_term(&(Expansion){.g = g, .at = idiom, .type = type, .depth = depth}, type);
}

Value resize(Generator *g, Value value, Type type) {
    if (value.type.bits == type.bits)
        return value;
    const char *cast = value.type.bits > type.bits ? "trunc" : WORD_OF(g, "zext", "sext");
    return emit(g, type, "%s %V to %T", cast, value, type);
}

static Value leaf(Generator *g, Type type) {
    if (chance(g, 4))
        return named_constant(g, type, "edge");
    Value value = chance(g, 90) ? take(g, type) : (Value){0};
    if (value.text)
        return value;
    if (type.kind == INTEGER && type.bits == 1)
        return share(g, expand(g, type, "(icmp.slt|icmp.ugt int:_ _)", 0));
    value = type.kind == INTEGER && !type.length && chance(g, 40) ? take_integer(g) : value;
    return share(g, value.text ? resize(g, value, type) : load_input(g, type));
}

Value operand(Generator *g, Type type, int depth) {
    if (type.kind == POINTER)
        return pointer_into(g, type.bits);
    if (depth > 0 && chance(g, g->is_terse ? 10 : 45))
        return expand(g, type, choose_idiom(g, type), depth);
    return leaf(g, type);
}
