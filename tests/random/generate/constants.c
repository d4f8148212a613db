/* Constants, most of them at an edge: of a type, of a field, or of what an instruction can hold. */
#include "generator.h"

#include <string.h>

__extension__ typedef unsigned __int128 Bits;

static Bits ones(int count) {
    return count >= 128 ? ~(Bits)0 : ((Bits)1 << count) - 1;
}

static const char *decimal(Generator *g, Bits bits, int width) {
    bool is_negative = width > 1 && bits >> (width - 1) & 1;
    bits = (is_negative ? -bits : bits) & ones(width);
    char digits[48] = "", *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + bits % 10);
    while (bits /= 10);
    return format(g, is_negative ? "-%s" : "%s", first);
}

static Value splat(Generator *g, Type type, const char *element) {
    Type scalar = {type.kind, type.bits, 0};
    return (Value){type, type.length ? format(g, "splat (%T %s)", scalar, element) : element};
}

Value number(Generator *g, Type type, int64_t value) {
    return splat(g, type, decimal(g, (Bits)value, type.bits));
}

static Bits any_bits(Generator *g) {
    Bits high = next_random(&g->state);
    return high << 64 | next_random(&g->state);
}

static Bits shift(Generator *g, int width) {
    int amount = chance(g, 50) ? ONE_OF(g, 1, 2, 8, 16, 24, 31, 32, width - 1) : below(g, width);
    return amount % width;
}

static Bits byte_shift(Generator *g, int width) {
    return (Bits)8 * below(g, (width + 7) / 8);
}

static Bits bit(Generator *g, int width) {
    return (Bits)1 << shift(g, width);
}

static Bits low_mask(Generator *g, int width) {
    return bit(g, width) - 1;
}

static Bits field_mask(Generator *g, int width) {
    Bits mask = low_mask(g, width) | 1;
    return mask << shift(g, width);
}

static Bits byte_mask(Generator *g, int width) {
    Bits mask = 0;
    for (int first = 0; first < width; first += 8)
        mask |= (Bits)(chance(g, 50) ? 0xff : 0) << first;
    return mask;
}

static Bits edge(Generator *g, int width) {
    switch (below(g, 8)) {
    case 0:
        return ONE_OF(g, 0, 1, -1, 2, -16, -17, 64, 65, 255, 0x3c00, 0x3f800000, -32768, 0xffffff);
    case 1:
        return below(g, 40) - 8;
    case 2:
        return bit(g, width);
    case 3:
        return chance(g, 60) ? low_mask(g, width) : ~low_mask(g, width);
    case 4:
        return ((Bits)1 << (width - 1)) + below(g, 3) - 1;
    case 5:
        return chance(g, 50) ? field_mask(g, width) : byte_mask(g, width);
    default:
        return any_bits(g);
    }
}

static Bits positive(Generator *g, int width) {
    Bits bits = (chance(g, 50) ? (Bits)below(g, 30) : edge(g, width)) & ones(width - 1);
    return bits ? bits : 1;
}

static Bits small(Generator *g, int width) {
    return below(g, 16) & ones(width - 1);
}

static const struct {
    const char *word;
    Bits (*draw)(Generator *, int width);
} drawn[] = {{"edge", edge},       {"shift", shift},       {"octet", byte_shift},
             {"bit", bit},         {"mask", low_mask},     {"field", field_mask},
             {"bytes", byte_mask}, {"positive", positive}, {"small", small}};

/* All are exact in half precision. */
static const char *real_edge(Generator *g) {
    return WORD_OF(g, "0.0", "-0.0", "0.5", "-0.5", "1.0", "1.0", "-1.0", "2.0", "-2.0", "4.0",
                   "-4.0", "0.25", "3.0", "8.0", "3.25", "-100.5", "255.0", "1024.0", "65504.0",
                   "0x3E70000000000000", "0x3FC45C0000000000", "0x7FF0000000000000",
                   "0xFFF0000000000000", "0x7FF8000000000000");
}

static const char *draw_element(Generator *g, Type type, size_t kind) {
    return type.kind == REAL ? real_edge(g) : decimal(g, drawn[kind].draw(g, type.bits), type.bits);
}

static Value draw_constant(Generator *g, Type type, size_t kind) {
    if (!type.length || chance(g, 60))
        return splat(g, type, draw_element(g, type, kind));
    const char *list = "";
    for (int i = 0; i < type.length; i++)
        list = format(g, i ? "%s, %T %s" : "%s%T %s", list, (Type){type.kind, type.bits, 0},
                      draw_element(g, type, kind));
    return (Value){type, format(g, "<%s>", list)};
}

Value named_constant(Generator *g, Type type, const char *word) {
    if (g_ascii_isdigit(*word) || *word == '-')
        return type.kind == REAL ? splat(g, type, format(g, "%s", word))
                                 : number(g, type, g_ascii_strtoll(word, NULL, 0));
    for (size_t kind = 0; kind < G_N_ELEMENTS(drawn); kind++)
        if (strcmp(word, drawn[kind].word) == 0)
            return draw_constant(g, type, kind);
    const struct {
        const char *word;
        Bits bits;
    } fixed[] = {
        {"width", type.bits},           {"middle", type.bits / 2},
        {"top", type.bits - 1},         {"amounts", ones((int)g_bit_storage(type.bits) - 1)},
        {"lower", ones(type.bits / 2)}, {"greatest", ones(type.bits - 1)},
        {"least", ~ones(type.bits - 1)}};
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        if (strcmp(word, fixed[i].word) == 0)
            return splat(g, type, decimal(g, fixed[i].bits, type.bits));
    return (Value){type, NULL};
}
