/* Accesses that no other lane can see: to the input, and to the lane's own global memory, LDS and
 * stack. Every function has %in, the input; %row, which is 16 bytes further for each lane; %own,
 * the lane's slice of the output; and %id. */
#include "generator.h"

static const Value input = {{POINTER, GLOBAL, 0}, "%in"}, row = {{POINTER, GLOBAL, 0}, "%row"},
                   slice = {{POINTER, GLOBAL, 0}, "%own"};

static int table_of(Type type) {
    return type.kind == REAL ? (int)g_bit_storage(type.bits) - 4 : TABLE_INTEGERS;
}

/* The type that holds a value in memory without padding, whose bits would be undefined. */
static Type in_memory(Type type) {
    int bits = type.length ? 1 << g_bit_storage(MAX(type.bits, 8) - 1) : (type.bits + 7) / 8 * 8;
    return (Type){type.kind, bits, type.length};
}

static int bytes_of(Type type) {
    return total_bits(in_memory(type)) / 8;
}

static const char *step_flags(Generator *g) {
    return WORD_OF(g, "", "inbounds ", "inbounds ", "inbounds nuw ", "nuw ", "nusw ");
}

static Value step(Generator *g, Value base, int bytes) {
    const char *flags = bytes < 0 ? WORD_OF(g, "", "inbounds ", "nusw ") : step_flags(g);
    return bytes ? emit(g, base.type, "getelementptr %s i8, %V, i32 %d", flags, base, bytes) : base;
}

static Value index_by(Generator *g, Value base, int stride, Value index) {
    if (index.type.bits != 64 && (index.type.bits != 32 || chance(g, 50)))
        index =
            emit(g, INT(64), "%s %V to i64",
                 index.type.bits == 8 ? "zext" : WORD_OF(g, "zext", "sext", "zext nneg"), index);
    return emit(g, base.type, "getelementptr %s [%d x i8], %V, %V", step_flags(g), stride, base,
                index);
}

static Value load(Generator *g, Type type, Value place, int alignment) {
    Type held = in_memory(type);
    const char *kind = chance(g, 3) ? "volatile " : "";
    return resize(g, emit(g, held, "load %s %T, %V, align %d", kind, held, place, alignment), type);
}

static void store(Generator *g, Value value, Value place, int alignment) {
    emit_effect(g, "store %V, %V, align %d", resize(g, value, in_memory(value.type)), place,
                alignment);
}

static int any_alignment(Generator *g, Type type) {
    int natural = MIN(1 << (g_bit_storage(bytes_of(type)) - 1), 16);
    int alignment = chance(g, 75) ? natural : ONE_OF(g, 1, 2, 4, 4, 4);
    return type.kind == REAL ? MAX(alignment, type.bits / 8) : alignment;
}

static Value input_place(Generator *g, Type type, int alignment) {
    Value base = g->is_uniform ? input : row;
    if (chance(g, 10))
        base = index_by(g, base, alignment, expand(g, INT(32), "(and _ 7|31)", 0));
    if (chance(g, 8))
        base = emit(g, POINTER_TO(CONSTANT), "addrspacecast %V to ptr addrspace(4)", base);
    return step(g, base, table_of(type) * TABLE_BYTES + below(g, 256 / alignment) * alignment);
}

Value load_input(Generator *g, Type type) {
    int alignment = any_alignment(g, type);
    return load(g, type, input_place(g, type, alignment), alignment);
}

void store_result(Generator *g, Value value) {
    if (value.type.kind == POINTER)
        value = load(g, INT(32), value, 4);
    int table = table_of(value.type), bytes = bytes_of(value.type);
    int alignment = MIN(bytes & -bytes, 8);
    int offset = (g->results[table] + alignment - 1) & -alignment;
    if (offset + bytes > SECTION_BYTES)
        offset = 0;
    g->results[table] = offset + bytes;
    store(g, value, step(g, slice, WORK_BYTES + table * SECTION_BYTES + offset), alignment);
}

static void fill_and_share(Generator *g, Value pointer) {
    Type words = {INTEGER, 32, SPAN / 4};
    if (chance(g, 50))
        store(g, load(g, words, row, 16), pointer, 16);
    else
        emit_effect(g, "call void @llvm.memset.%M.i32(%T align 16 %v, %V, i32 %d, i1 false)",
                    pointer.type, pointer.type, pointer, operand(g, INT(8), 0), SPAN);
    share(g, pointer);
}

void set_up_memory(Generator *g) {
    g->is_uniform = false;
    share(g, slice);
    if (allows(g, TRAIT_POINTER))
        share(g, step(g, slice, SPAN));
    for (int count = allows(g, TRAIT_STACK) ? ONE_OF(g, 1, 1, 1, 2) : 0; count > 0; count--) {
        note(g, TRAIT_STACK);
        fill_and_share(
            g, emit(g, POINTER_TO(PRIVATE), "alloca [%d x i32], align 16, addrspace(5)", SPAN / 4));
    }
    if (allows(g, TRAIT_LDS) && g->is_kernel) {
        note(g, TRAIT_LDS);
        Value all = {POINTER_TO(LOCAL), format(g, "@local%N")};
        fill_and_share(g, index_by(g, all, SPAN, (Value){INT(32), "%id"}));
    }
}

Value pointer_into(Generator *g, Space space) {
    bool was_uniform = g->is_uniform;
    g->is_uniform = false;
    Value pointer = take(g, POINTER_TO(space));
    if (space == FLAT && (!pointer.text || chance(g, 50))) {
        Value source = take(g, POINTER_TO(ONE_OF(g, GLOBAL, LOCAL, PRIVATE)));
        pointer = emit(g, pointer.type, "addrspacecast %V to ptr", source.text ? source : slice);
    }
    g->is_uniform = was_uniform;
    return pointer;
}

Value any_pointer(Generator *g) {
    Value pointer = {0};
    while (!pointer.text)
        pointer = pointer_into(g, chance(g, 10) ? FLAT : ONE_OF(g, GLOBAL, LOCAL, LOCAL, PRIVATE));
    if (!allows(g, TRAIT_POINTER) || chance(g, 70))
        return pointer;
    note(g, TRAIT_POINTER);
    Value other = pointer_into(g, pointer.type.bits);
    if (chance(g, 20))
        offer(g, emit(g, INT(1), "icmp eq %V, %v", pointer, other));
    return emit(g, pointer.type, "select %V, %V, %V", operand(g, INT(1), 1), pointer, other);
}

/* The sum of base, index and offset is in bounds, but at times its parts are not. */
Value own_place(Generator *g, int bytes, int alignment) {
    Value base = any_pointer(g);
    int places = (SPAN - bytes) / alignment + 1;
    if (places < 2 || chance(g, 55))
        return step(g, base, below(g, places) * alignment);
    int mask = (1 << (g_bit_storage(places) - 1)) - 1;
    Value index = expand(g, INT(32), format(g, "(and _ %d)", mask), 1);
    int offset = below(g, places - mask) * alignment;
    if (chance(g, 70))
        return step(g, index_by(g, base, alignment, index), offset);
    int detour = ONE_OF(g, 1, -1, 16, -16, 256, -1024, 4096, -5000, 70000);
    index = emit(g, INT(32), "add %s %V, %d", WORD_OF(g, "", "nsw"), index, -detour);
    base = emit(g, base.type, "getelementptr [%d x i8], %V, %V", alignment, base, index);
    const char *flags = base.type.bits <= GLOBAL ? WORD_OF(g, "", "nusw") : "";
    return emit(g, base.type, "getelementptr %s i8, %V, i32 %d", flags, base,
                detour * alignment + offset);
}

static Type integer_type(Generator *g) {
    Type type = any_type(g);
    return (Type){INTEGER, type.bits, type.length};
}

bool load_statement(Generator *g) {
    Type type = integer_type(g);
    int alignment = any_alignment(g, type);
    Value value = load(g, type, own_place(g, bytes_of(type), alignment), alignment);
    g->is_uniform = false;
    offer(g, value);
    return true;
}

bool store_statement(Generator *g) {
    Value value = operand(g, integer_type(g), 2);
    int alignment = any_alignment(g, value.type);
    store(g, value, own_place(g, bytes_of(value.type), alignment), alignment);
    return true;
}

/* Accesses beside each other, in any order, with gaps, overlaps and strangers between them. */
bool neighbours_statement(Generator *g) {
    int count = 2 + below(g, 4), size = ONE_OF(g, 1, 2, 4, 4, 4, 8);
    int alignment = ONE_OF(g, size, MAX(size, 4), 16), store_share = ONE_OF(g, 0, 0, 100, 100, 50);
    bool is_input = !store_share && chance(g, 60);
    Value base =
        is_input ? input_place(g, INT(8), alignment) : own_place(g, (count + 1) * size, alignment);
    bool is_uniform = g->is_uniform, is_shuffled = chance(g, 40);
    for (int i = 0; i < count; i++) {
        int offset = size * (is_shuffled ? below(g, count) : i);
        int known = (offset | alignment) & -(offset | alignment);
        Type type = INT(size * (chance(g, 10) ? 16 : 8));
        Value place = step(g, base, offset);
        g->is_uniform = is_uniform;
        if (chance(g, store_share)) {
            store(g, operand(g, type, 0), place, known);
        } else {
            g->is_uniform &= is_input;
            offer(g, load(g, type, place, known));
        }
        if (chance(g, 8))
            store_statement(g);
    }
    return true;
}

bool copy_statement(Generator *g) {
    int alignment = ONE_OF(g, 1, 4, 4, 8), bytes = 1 + below(g, 24);
    Value target = own_place(g, bytes, alignment);
    bool is_input = chance(g, 50);
    Value source = is_input ? input_place(g, INT(8), alignment) : own_place(g, bytes, alignment);
    Value count = chance(g, 85) ? number(g, INT(32), bytes)
                                : expand(g, INT(32), format(g, "(and _ %d)", bytes), 0);
    emit_effect(g, "call void @llvm.%s.%M.%M.i32(%T align %d %v, %T align %d %v, %V, i1 false)",
                is_input ? "memcpy" : "memmove", target.type, source.type, target.type, alignment,
                target, source.type, alignment, source, count);
    return true;
}

bool strided_statement(Generator *g) {
    Value index = g->context.counter;
    int limit = g->context.counter_limit;
    if (!limit)
        return false;
    note(g, TRAIT_STRIDE);
    if (g->context.cursor.text && chance(g, 70)) {
        Type type = integer_type(g);
        offer(g, load(g, type, step(g, g->context.cursor, 4 * below(g, 8)), 4));
        return true;
    }
    if (limit * 4 <= SPAN && chance(g, 50)) {
        Value place = index_by(g, any_pointer(g), 4, index);
        Value old = load(g, INT(32), place, 4);
        store(g, emit(g, INT(32), "add %V, %v", old, operand(g, INT(32), 1)), place, 4);
        return true;
    }
    Type type = any_type(g);
    int alignment = MAX(4, type.kind == REAL ? type.bits / 8 : 0), stride = alignment;
    if (index.type.bits >= 16 && limit < 32 && chance(g, 60)) {
        index = emit(g, index.type, "%s %V, %d",
                     WORD_OF(g, "mul", "mul nsw", "shl nuw nsw", "add", "add nsw", "or"), index,
                     1 + below(g, 2));
    } else if (limit < 32) {
        stride *= 1 + below(g, 4);
    }
    Value base = step(g, g->is_uniform || limit > 32 ? input : row, table_of(type) * TABLE_BYTES);
    Value place = index_by(g, base, stride, index);
    offer(g, load(g, type, step(g, place, alignment * below(g, 8)), alignment));
    return true;
}

/* A few instructions that keep many registers busy until the end. */
bool crowd_statement(Generator *g) {
    if (g->context.repeats > 1 || g->context.depth > 1)
        return false;
    note(g, TRAIT_PRESSURE);
    Type type = {INTEGER, 32, ONE_OF(g, 8, 16, 16)};
    Value crowd = load(g, type, input_place(g, type, 16), 16);
    Value other = take(g, type);
    if (other.text && chance(g, 50))
        offer(g, emit(g, type, "%s %V, %v", WORD_OF(g, "add", "xor"), crowd, other));
    for (int count = below(g, 3); count > 0; count--)
        offer(g, emit(g, INT(32), "extractelement %V, i32 %d", crowd, below(g, type.length)));
    offer(g, crowd);
    return true;
}
