/* Operations between the lanes of a wave. They stand only in structured control flow, and those
 * that name a lane only where all are active. Programs that have them have full waves. */
#include "generator.h"

#define CALL "call %T @llvm.amdgcn."

static Value word(Generator *g) {
    return operand(g, INT(32), 1);
}

static Value ballot(Generator *g) {
    Type mask = INT(g->program->chip->wave_size);
    Value lanes = emit(g, mask, CALL "ballot.%M(%V)", mask, mask, operand(g, INT(1), 2));
    g->is_uniform = true;
    if (chance(g, 40))
        return emit(g, INT(1), "icmp %s %V, 0", WORD_OF(g, "eq", "ne"), lanes);
    return chance(g, 30) ? emit(g, mask, "call %T @llvm.ctpop.%M(%V)", mask, mask, lanes) : lanes;
}

static Value count_below(Generator *g) {
    Value mask = chance(g, 50) ? number(g, INT(32), -1) : word(g);
    Value low =
        emit(g, INT(32), CALL "mbcnt.lo(%V, %V)", INT(32), mask, expand(g, INT(32), "0|_", 0));
    return emit(g, INT(32), CALL "mbcnt.hi(%V, %V)", INT(32), mask, low);
}

static Value read_first(Generator *g) {
    Value value = operand(g, INT(ONE_OF(g, 32, 32, 64)), 1);
    g->is_uniform = true;
    return emit(g, value.type, CALL "readfirstlane.%M(%V)", value.type, value.type, value);
}

static Value reduce(Generator *g) {
    Value value = word(g);
    const char *name = WORD_OF(g, "umin", "umax", "min", "max", "add", "and", "or", "xor");
    g->is_uniform = true;
    return emit(g, INT(32), CALL "wave.reduce.%s.i32(%V, i32 0)", INT(32), name, value);
}

/* The result often meets one operation, into which the move can be folded. */
static Value move_in_rows(Generator *g) {
    Value old = expand(g, INT(32), "0|0|-1|_", 0), source = word(g);
    int first = ONE_OF(g, 0, 0x101, 0x111, 0x111, 0x121, 0x140);
    int control = first + below(g, first == 0 ? 256 : first == 0x140 ? 2 : 15);
    int masks = chance(g, 65) ? 0xff : below(g, 256);
    Value moved = emit(g, INT(32), CALL "update.dpp.i32(%V, %V, i32 %d, i32 %d, i32 %d, i1 %d)",
                       INT(32), old, source, control, masks >> 4, masks & 15, chance(g, 50));
    if (chance(g, 30))
        return moved;
    Value other = chance(g, 50) ? source : word(g);
    const char *name = WORD_OF(g, "add", "sub", "and", "or", "xor", "mul");
    return chance(g, 50) ? emit(g, INT(32), "%s %V, %v", name, moved, other)
                         : emit(g, INT(32), "%s %V, %v", name, other, moved);
}

static Value uniform_lane(Generator *g) {
    int last = g->program->chip->wave_size - 1;
    return chance(g, 60) ? number(g, INT(32), below(g, last + 1))
                         : emit(g, INT(32), "and i32 %second, %d", last);
}

static Value read_lane(Generator *g) {
    Value value = operand(g, INT(ONE_OF(g, 32, 32, 64)), 1);
    g->is_uniform = true;
    return emit(g, value.type, CALL "readlane.%M(%V, %V)", value.type, value.type, value,
                uniform_lane(g));
}

static Value write_lane(Generator *g) {
    Value old = word(g);
    return emit(g, INT(32), CALL "writelane.i32(i32 %first, %V, %V)", INT(32), uniform_lane(g),
                old);
}

static Value swizzle(Generator *g) {
    Value value = word(g);
    int pattern = chance(g, 50) ? 0x8000 + below(g, 256) : below(g, 0x8000);
    return emit(g, INT(32), CALL "ds.swizzle(%V, i32 %d)", INT(32), value, pattern);
}

/* Some chips permute each half of 64 lanes by itself, so a lane reads from its own. */
static Value permute(Generator *g) {
    Value half = emit(g, INT(32), "and i32 %id, %d", g->program->chip->wave_size - 32);
    Value lane = emit(g, INT(32), "or %V, %v", half, expand(g, INT(32), "(and _ 31)", 1));
    Value address = emit(g, INT(32), "shl %V, 2", lane);
    return emit(g, INT(32), CALL "ds.bpermute(%V, %V)", INT(32), address, word(g));
}

static Value permute_rows(Generator *g) {
    Value source = word(g), selectors = expand(g, INT(32), "edge", 0);
    return emit(g, INT(32), CALL "%s.i32(%V, %V, i32 %first, %V, i1 false, i1 false)", INT(32),
                WORD_OF(g, "permlane16", "permlanex16"), source, source, selectors);
}

/* llc 22 cannot compile the reductions for gfx7. */
static const struct {
    Value (*write)(Generator *);
    int generation;
    bool needs_everyone;
} operations[] = {
    {ballot, 7, false},       {ballot, 7, false},   {count_below, 7, false},
    {read_first, 7, false},   {reduce, 8, false},   {move_in_rows, 8, false},
    {move_in_rows, 8, false}, {read_lane, 7, true}, {write_lane, 7, true},
    {swizzle, 7, true},       {permute, 8, true},   {permute_rows, 10, true},
};

bool lane_statement(Generator *g) {
    int index = below(g, G_N_ELEMENTS(operations));
    if (!g->context.is_structured || g->program->chip->generation < operations[index].generation ||
        (operations[index].needs_everyone && (!g->context.has_everyone || g->has_exited)))
        return false;
    note(g, TRAIT_LANES);
    g->is_uniform = chance(g, 10);
    offer(g, operations[index].write(g));
    return true;
}
