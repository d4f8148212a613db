/* A whole program: its chip, its traits, its functions and its data. */
#include "generator.h"

#include <string.h>

/* Each generation has the same share. */
static const Chip chips[] = {
    {"gfx700", "", 7, 64},
    {"gfx700", "-flat-for-global", 7, 64},
    {"gfx701", "", 7, 64},
    {"gfx704", "", 7, 64},
    {"gfx803", "", 8, 64},
    {"gfx803", "", 8, 64},
    {"gfx802", "", 8, 64},
    {"gfx810", "", 8, 64},
    {"gfx900", "", 9, 64},
    {"gfx908", "", 9, 64},
    {"gfx90a", "", 9, 64},
    {"gfx942", "", 9, 64},
    {"gfx1010", "", 10, 32},
    {"gfx1010", "+wavefrontsize64", 10, 64},
    {"gfx1030", "", 10, 32},
    {"gfx1030", "+wavefrontsize64", 10, 64},
    {"gfx1100", "", 11, 32},
    {"gfx1100", "+wavefrontsize64", 11, 64},
    {"gfx1102", "", 11, 32},
    {"gfx1151", "", 11, 32},
    {"gfx1200", "", 12, 32},
    {"gfx1200", "", 12, 32},
    {"gfx1200", "+wavefrontsize64", 12, 64},
    {"gfx1201", "", 12, 32},
};
static const Chip rarer_chips[] = {{"gfx906", "", 9, 64}, {"gfx950", "", 9, 64}};

/* The percentage of programs that may have a trait. Those left out are open to all. */
static const int trait_shares[TRAIT_COUNT] = {
    [TRAIT_LOOP] = 70,    [TRAIT_GRAPH] = 35,   [TRAIT_EXIT] = 40,    [TRAIT_ODD_WIDTH] = 25,
    [TRAIT_REAL] = 40,    [TRAIT_VECTOR] = 35,  [TRAIT_POINTER] = 30, [TRAIT_LDS] = 30,
    [TRAIT_BARRIER] = 25, [TRAIT_STACK] = 30,   [TRAIT_ATOMIC] = 30,  [TRAIT_LANES] = 11,
    [TRAIT_CALL] = 20,    [TRAIT_PRESSURE] = 30};

static bool value_statement(Generator *g) {
    Type type = any_type(g);
    const char *idiom = choose_idiom(g, type);
    offer(g, expand(g, type, idiom, g->is_terse ? 1 : ONE_OF(g, 1, 2, 2, 3)));
    return true;
}

#define NOTHING TRAIT_DIVERGENT_BRANCH /* which every program may have */

static const struct {
    bool (*write)(Generator *);
    int weight;
    Trait needs;
} kinds[] = {
    {value_statement, 50, NOTHING},        {load_statement, 4, NOTHING},
    {store_statement, 5, NOTHING},         {neighbours_statement, 4, NOTHING},
    {copy_statement, 1, TRAIT_POINTER},    {strided_statement, 25, TRAIT_LOOP},
    {crowd_statement, 25, TRAIT_PRESSURE}, {own_atomic_statement, 6, TRAIT_ATOMIC},
    {shared_statement, 10, NOTHING},       {barrier_statement, 14, TRAIT_BARRIER},
    {lane_statement, 45, TRAIT_LANES},     {if_statement, 14, NOTHING},
    {switch_statement, 2, NOTHING},        {loop_statement, 14, TRAIT_LOOP},
    {graph_statement, 10, TRAIT_GRAPH},    {leave_statement, 20, NOTHING},
    {call_statement, 14, TRAIT_CALL},
};

/* A program makes a quarter of the kinds four times as likely; a terse one, loops and branches. */
static int weight_of(const Generator *g, size_t kind) {
    bool is_flow = kinds[kind].write == loop_statement || kinds[kind].write == if_statement;
    bool is_favoured = g->is_terse ? is_flow : g->favourites >> kind & 1;
    return allows(g, kinds[kind].needs) * kinds[kind].weight * (is_favoured ? 4 : 1);
}

void statements(Generator *g, int size) {
    int end = g->program->instructions + size, total = 0;
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        total += weight_of(g, kind);
    while (g->program->instructions < end) {
        size_t kind = 0;
        for (int rest = below(g, total); (rest -= weight_of(g, kind)) >= 0;)
            kind++;
        choose_uniformity(g);
        kinds[kind].write(g);
    }
}

#define COMMON_PARAMETERS \
    "ptr addrspace(1) %in, ptr addrspace(1) %row, ptr addrspace(1) %out, ptr addrspace(1) %own"

static Value any_callee(Generator *g) {
    return (Value){POINTER_TO(FLAT), format(g, "@callee%d.%N", below(g, g->callee_count))};
}

bool call_statement(Generator *g) {
    if (!g->callee_count || g->context.repeats > 3)
        return false;
    note(g, TRAIT_CALL);
    const char *arguments = COMMON_PARAMETERS;
    for (int i = 0; i < g->signature.parameter_count; i++)
        arguments = format(g, "%s, %V", arguments, operand(g, g->signature.parameters[i], 1));
    Value callee = any_callee(g);
    if (g->callee_count > 1 && chance(g, 30)) {
        Value other = any_callee(g);
        callee = emit(g, callee.type, "select %V, %V, %V", operand(g, INT(1), 1), callee, other);
    }
    g->is_uniform = false;
    offer(g,
          emit(g, g->signature.result, "call %T %v(%s)", g->signature.result, callee, arguments));
    return true;
}

static void choose_signature(Generator *g) {
    Signature *signature = &g->signature;
    signature->result = any_type(g);
    signature->parameter_count = 1 + below(g, MOST_PARAMETERS);
    for (int i = 0; i < signature->parameter_count; i++) {
        signature->parameters[i] = chance(g, 15) ? POINTER_TO(FLAT) : any_type(g);
        if (allows(g, TRAIT_PRESSURE) && chance(g, 30))
            signature->parameters[i] = (Type){INTEGER, 32, 16};
    }
}

static void write_callee(Generator *g, int size) {
    begin_function(g, false);
    const char *parameters = COMMON_PARAMETERS;
    g->is_uniform = false;
    for (int i = 0; i < g->signature.parameter_count; i++)
        parameters =
            format(g, "%s, %V", parameters, offer(g, new_name(g, g->signature.parameters[i])));
    set_up_memory(g);
    statements(g, size);
    return_from_function(g);
    end_function(g, format(g, "internal %T @callee%d.%N(%s) %s", g->signature.result,
                           g->callee_count, parameters, chance(g, 75) ? "noinline" : ""));
    g->callee_count++;
}

static const char *choose_budget(Generator *g) {
    const char *size = format(g, "\"amdgpu-flat-work-group-size\"=\"1,%d\"",
                              ONE_OF(g, g->program->lanes, 256, 1024));
    if (g->callee_count || !chance(g, allows(g, TRAIT_PRESSURE) ? 80 : 20))
        return size;
    note(g, TRAIT_BUDGET);
    int vectors = ONE_OF(g, 12, 16, 24, 24, 32);
    return format(g, "%s \"amdgpu-num-vgpr\"=\"%d\" \"amdgpu-num-sgpr\"=\"%d\"", size, vectors,
                  ONE_OF(g, 32, 40, 48));
}

static void write_kernel(Generator *g, int size) {
    begin_function(g, true);
    emit_effect(g, "%id = call i32 @llvm.amdgcn.workitem.id.x()");
    emit_effect(g, "%row = getelementptr inbounds [16 x i8], ptr addrspace(1) %in, i32 %id");
    emit_effect(g,
                "%own = getelementptr inbounds [%d x i8], ptr addrspace(1) %out, i32 %id, i32 %d",
                SLICE_BYTES, SLICE_BYTES);
    g->is_uniform = true;
    share(g, (Value){INT(32), "%first"});
    share(g, (Value){INT(32), "%second"});
    share(g, (Value){INT(64), "%wide"});
    share(g, (Value){INT(16), "%narrow"});
    g->is_uniform = false;
    share(g, (Value){INT(32), "%id"});
    share(g, load_input(g, INT(32)));
    set_up_memory(g);
    statements(g, size);
    return_from_function(g);
    const char *apart = WORD_OF(g, "noalias", "noalias", "");
    end_function(g, format(g,
                           "amdgpu_kernel void @%s(ptr addrspace(1) %s %in, ptr addrspace(1) %s "
                           "%out, i32 %first, i32 %second, i64 %wide, i16 %narrow) %s",
                           g->program->kernel, apart, apart, choose_budget(g)));
}

static void choose_setting(Generator *g) {
    Program *program = g->program;
    program->chip = &PICK(g, chips);
    if (program->chip->generation == 9 && chance(g, 25))
        program->chip = &PICK(g, rarer_chips);
    program->level = ONE_OF(g, 0, 0, 1, 2, 2, 2, 2, 2, 2, 3);
    for (int trait = 0; trait < TRAIT_COUNT; trait++)
        g->allowed |= (uint32_t)(!trait_shares[trait] || chance(g, trait_shares[trait])) << trait;
    int wave = program->chip->wave_size;
    program->lanes = allows(g, TRAIT_LANES)     ? wave * ONE_OF(g, 1, 1, 2)
                     : allows(g, TRAIT_BARRIER) ? wave + ONE_OF(g, 8, 8, wave)
                                                : ONE_OF(g, wave, wave, wave - 9, wave + 5);
    uint64_t words = next_random(&g->state), wide = next_random(&g->state);
    program->scalars = (Scalars){words, words >> 32, wide, next_random(&g->state)};
    g->uniform_share = ONE_OF(g, 10, 30, 50, 70, 85);
    g->is_terse = allows(g, TRAIT_LOOP) && chance(g, 30);
    if (g->is_terse)
        g->uniform_share = ONE_OF(g, 50, 65, 80);
    g->favourites = next_random(&g->state);
    g->favourites &= next_random(&g->state);
    choose_palette(g);
}

static void declare_lds(Generator *g, const char *name, int bytes) {
    g_string_append(g->program->text,
                    format(g, "@%s%N = internal addrspace(3) global [%d x i8] poison, align 16\n",
                           name, bytes * g->program->lanes));
}

Program generate_program(uint64_t seed, int scale) {
    Program program = {.seed = seed, .text = g_string_new(NULL)};
    Generator generator = {.program = &program,
                           .state = next_random(&seed),
                           .strings = g_string_chunk_new(1 << 14),
                           .line = g_string_new(NULL)};
    Generator *g = &generator;
    g_strlcpy(program.kernel, format(g, "kernel%N"), sizeof program.kernel);
    choose_setting(g);
    declare_lds(g, "local", SPAN);
    declare_lds(g, "exchange", 4);
    /* llc compiles those with lane operations too, which takes longer than all the rest. */
    int size =
        scale * (allows(g, TRAIT_LANES) ? ONE_OF(g, 40, 60, 90) : ONE_OF(g, 40, 60, 90, 130, 230));
    if (allows(g, TRAIT_CALL)) {
        choose_signature(g);
        for (int count = ONE_OF(g, 1, 1, 2, MOST_CALLEES); count > 0; count--)
            write_callee(g, size / 8);
    }
    write_kernel(g, MAX(size - program.instructions, size / 2));
    g_string_chunk_free(g->strings);
    g_string_free(g->line, true);
    return program;
}

/* ---- Data ---- */

static uint64_t input_word(uint64_t bits) {
    static const uint32_t edges[] = {0,      1,      0xffffffff, 0x80000000, 0x7fffffff, 0xffff,
                                     0x8000, 0x7fff, 0x80007fff, 0xffffff,   0xff800000, 0x80};
    uint32_t choices[] = {edges[(bits >> 32) % G_N_ELEMENTS(edges)], (bits >> 32) % 40 - 8};
    return bits % 8 < G_N_ELEMENTS(choices) ? choices[bits % 8] : bits >> 32;
}

/* Most are moderate, some with few digits, so that they tie. The rest are the special ones. */
static uint64_t input_real(uint64_t bits, int width, int digits) {
    uint64_t greatest = (UINT64_C(1) << (width - 1 - digits)) - 1, kind = bits % 16;
    uint64_t fraction = bits >> (64 - digits), exponent = greatest / 2 - 3 + (bits >> 5) % 11;
    if (kind < 5)
        fraction &= UINT64_C(3) << (digits - 2);
    if (kind == 5)
        exponent = (bits >> 5) % greatest;
    if (kind == 6 || kind == 7) {
        exponent = kind == 6 ? 0 : greatest;
        fraction = bits & 32 ? 0 : fraction | UINT64_C(1) << (digits - 1);
    }
    return (bits >> 4 & 1) << (width - 1) | exponent << digits | fraction;
}

void generate_input(uint64_t seed, uint8_t input[INPUT_BYTES]) {
    static const int sizes[TABLE_COUNT] = {4, 2, 4, 8}, digits[TABLE_COUNT] = {0, 10, 23, 52};
    for (int at = 0; at < INPUT_BYTES; at += sizes[at / TABLE_BYTES]) {
        int table = at / TABLE_BYTES;
        uint64_t bits = next_random(&seed);
        bits = table ? input_real(bits, 8 * sizes[table], digits[table]) : input_word(bits);
        memcpy(input + at, &bits, sizes[table]);
    }
}
