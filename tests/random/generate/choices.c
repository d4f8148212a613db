/* Random numbers, and the choices that colour a whole program. Each program keeps to a few types
 * and traits, so that its values meet each other, and rare pairs of things are common in some. */
#include "generator.h"

uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
}

int below(Generator *g, int limit) {
    return (int)(next_random(&g->state) % (uint64_t)limit);
}

bool chance(Generator *g, int percent) {
    return below(g, 100) < percent;
}

bool allows(const Generator *g, Trait trait) {
    return g->allowed >> trait & 1;
}

void note(Generator *g, Trait trait) {
    g->program->traits |= 1U << trait;
}

void choose_uniformity(Generator *g) {
    g->is_uniform = chance(g, g->uniform_share);
}

Type any_scalar(Generator *g, Kind kind) {
    if (kind == REAL)
        return (Type){REAL, ONE_OF(g, 16, 16, 32, 32, 32, 64), 0};
    return INT(ONE_OF(g, 8, 16, 16, 32, 32, 32, 32, 64, 64));
}

static Type fresh_type(Generator *g) {
    Type type = any_scalar(g, allows(g, TRAIT_REAL) && chance(g, 50) ? REAL : INTEGER);
    if (type.kind == INTEGER && chance(g, 10))
        type.bits = 1;
    else if (type.kind == INTEGER && allows(g, TRAIT_ODD_WIDTH) && chance(g, 40))
        return INT(chance(g, 70) ? ONE_OF(g, 4, 24, 33, 48, 65, 96, 128, 128) : 2 + below(g, 126));
    if (allows(g, TRAIT_VECTOR) && chance(g, type.bits == 16 ? 70 : 25))
        type.length = type.bits == 64 ? 2 : ONE_OF(g, 2, 2, 2, 2, 2, 3, 4, type.bits < 32 ? 4 : 2);
    return type;
}

void choose_palette(Generator *g) {
    int distinct = g->is_terse ? below(g, 2) : ONE_OF(g, 1, 2, 3, 5);
    g->palette[0] = INT(32);
    for (int i = 1; i < PALETTE_SIZE; i++)
        g->palette[i] = i <= distinct ? fresh_type(g) : g->palette[below(g, i)];
}

Type any_type(Generator *g) {
    return chance(g, 92) ? PICK(g, g->palette) : fresh_type(g);
}
