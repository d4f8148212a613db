/* What an instruction costs, from its name, its operands and the processor's figures. */
#include "../alu/alu.h"
#include "../alu/matrix.h"

enum { SLEEP_CYCLES = 64, PASS_CYCLES = 4, F32_BLOCK_BITS = 2048, MOST_BLOCK_BITS = 16384 };

static bool is_transcendental(const char *name) {
    return name_matches("v_{,s_}{exp,log,rcp,rsq,sqrt,sin,cos}_{,iflag_,legacy_}f{16,32,64}", name);
}

static uint64_t slowdown_of(const Estimate *figures, const char *name) {
    uint64_t least = is_transcendental(name) ? figures->transcendental_slowdown : 1;
    if (strstr(name, "_f64"))
        return figures->f64_slowdown > least ? figures->f64_slowdown : least;
    if (name_matches("v_mul_{lo,hi}_{u,i}32", name) || strstr(name, "v_mad_co_"))
        return figures->multiply_slowdown;
    if (name_matches("v_{fma,div_fmas}_f32", name))
        return figures->fma_slowdown;
    bool is_wide = strstr(name, "_b64") || strstr(name, "_u64") || strstr(name, "_i64");
    return is_wide ? figures->i64_slowdown : least;
}

/* CDNA3 ISA 7.1, CDNA4 ISA 7.1: a product takes half as many passes as its result has rows. Narrow
 * factors, of which one block has more bits than of f32, take fewer unless they are the deepest. */
static uint64_t mfma_cycles(const Estimate *figures, ProductShape shape) {
    uint64_t cycles = (uint64_t)shape.side / 2 * PASS_CYCLES;
    if (shape.factor_bits == 64)
        return shape.blocks > 1 ? 2 * cycles : cycles;
    uint32_t block_bits = shape.factor_bits * shape.depth * shape.side;
    bool is_quick =
        shape.blocks == 1 && block_bits > F32_BLOCK_BITS && block_bits < MOST_BLOCK_BITS;
    return is_quick ? cycles / figures->narrow_mfma_speedup : cycles;
}

static uint64_t wmma_cycles(const Estimate *figures, ProductShape shape) {
    uint64_t rate = shape.factor_bits > 4 ? figures->wmma_rate_8 : figures->wmma_rate_4;
    return (uint64_t)shape.side * shape.side * shape.depth /
           (shape.factor_bits > 8 ? figures->wmma_rate_16 : rate);
}

static void price_vector(const Run *run, const Instruction *instruction, Cost *cost) {
    const Estimate *figures = run->estimate;
    bool is_for_one_lane = strstr(instruction->name, "v_s_");
    uint64_t plain = is_for_one_lane ? 1 : run->wave->size / figures->simd_lanes;
    uint64_t cycles = plain * slowdown_of(figures, instruction->name);
    Unit unit = UNIT_VECTOR;
    ProductShape shape;
    cost->pipe = PIPE_VECTOR;
    cost->latency = (uint32_t)figures->vector_latency;
    if (find_product_shape(instruction, &shape)) {
        cycles = shape.is_wmma ? wmma_cycles(figures, shape) : mfma_cycles(figures, shape);
        unit = figures->has_matrix_unit ? UNIT_MATRIX : UNIT_VECTOR;
    } else if (is_transcendental(instruction->name)) {
        cost->pipe = PIPE_TRANSCENDENTAL;
        cost->latency = (uint32_t)figures->transcendental_latency;
        unit = figures->has_transcendental_unit ? UNIT_TRANSCENDENTAL : UNIT_VECTOR;
    }
    cost->busy[UNIT_VECTOR] = (uint32_t)plain;
    cost->busy[unit] = (uint32_t)cycles;
}

/* The words that each lane loads or stores. */
static uint32_t data_words(const Instruction *instruction) {
    static const char *const sizes[] = {"64", "96", "128"};
    const CgenOperand *first = &instruction->operands[0];
    if (is_vector_register(first) &&
        (first->flags & CGEN_OPERAND_DEFINE || has_attribute(instruction, ATTRIBUTE_DMASK)))
        return first->size;
    uint32_t words = 1;
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++)
        if (strstr(strrchr(instruction->name, '_'), sizes[i]))
            words = i + 2;
    return strstr(instruction->name, "_2addr") ? 2 * words : words;
}

static uint32_t transfer_cycles(const Run *run, uint32_t words, uint64_t bytes_per_cycle) {
    return (uint32_t)(round_up(4ULL * words * run->wave->size, bytes_per_cycle) / bytes_per_cycle);
}

static void price_control(const Estimate *figures, const Instruction *instruction, Cost *cost) {
    uint64_t count = (uint64_t)instruction->operands[0].value;
    cost->is_delay = strcmp(instruction->name, "s_delay_alu") == 0;
    if (strcmp(instruction->name, "s_nop") == 0)
        cost->idle = (uint32_t)(bit_field(count, 0, 4) * figures->issue_cycles);
    else if (strcmp(instruction->name, "s_sleep") == 0)
        cost->idle = (uint32_t)bit_field(count, 0, 7) * SLEEP_CYCLES;
}

static void price(const Run *run, const Instruction *instruction, Cost *cost) {
    const Estimate *figures = run->estimate;
    switch (instruction->statistic) {
    case STATISTIC_VECTOR_ALU:
        price_vector(run, instruction, cost);
        break;
    case STATISTIC_SCALAR_ALU:
        cost->busy[UNIT_SCALAR] = (uint32_t)figures->issue_cycles;
        cost->pipe = PIPE_SCALAR;
        cost->latency =
            (uint32_t)(strstr(instruction->name, "_f16") || strstr(instruction->name, "_f32")
                           ? figures->vector_latency
                           : figures->scalar_latency);
        break;
    case STATISTIC_SCALAR_MEMORY:
        cost->busy[UNIT_SCALAR] = (uint32_t)figures->issue_cycles;
        cost->latency = (uint32_t)figures->scalar_memory_latency;
        break;
    case STATISTIC_LDS:
        cost->busy[UNIT_LDS] =
            transfer_cycles(run, data_words(instruction), figures->lds_bytes_per_cycle);
        cost->latency = (uint32_t)figures->lds_latency;
        break;
    case STATISTIC_VECTOR_MEMORY:
        cost->busy[UNIT_VECTOR_MEMORY] = transfer_cycles(run, 1 + data_words(instruction),
                                                         figures->vector_memory_bytes_per_cycle);
        cost->latency = (uint32_t)figures->vector_memory_latency;
        break;
    default:
        price_control(figures, instruction, cost);
    }
}

static void add_registers(RegisterList *list, uint32_t first, uint32_t count) {
    if (list->count < COUNT_OF(list->items))
        list->items[list->count++] = (Registers){(uint16_t)first, (uint16_t)(first + count)};
}

static bool is_flag_register(const CgenOperand *operand) {
    return is_register(operand) && (operand->id == REGISTER_SCC || operand->id == REGISTER_VCC);
}

static void list_implicit_registers(const Instruction *instruction, Cost *cost) {
    const char *name = instruction->name;
    if (name[0] != 's' || strstr(name, "_cbranch_exec") || strstr(name, "_saveexec"))
        add_registers(&cost->sources, REGISTER_EXEC, 1);
    else if (strstr(name, "_cbranch_"))
        add_registers(&cost->sources, strstr(name, "_vcc") ? REGISTER_VCC : REGISTER_SCC, 1);
    if (instruction->execute != execute_arithmetic)
        return;
    const Part *part = ((const Plan *)instruction->plan)->parts;
    for (uint32_t i = 0; i < part->source_count; i++)
        if (is_flag_register(&part->sources[i].operand))
            add_registers(&cost->sources, part->sources[i].operand.id, 1);
    if (part->tests_result || is_flag_register(&part->flags))
        add_registers(&cost->results, part->tests_result ? REGISTER_SCC : part->flags.id, 1);
    if (part->sets_exec)
        add_registers(&cost->results, REGISTER_EXEC, 1);
}

const Cost *cost_of(Run *run, const Instruction *instruction) {
    Cost *cost = allocate(run, sizeof *cost);
    price(run, instruction, cost);
    list_implicit_registers(instruction, cost);
    for (const Instruction *part = instruction; part; part = part->partner) {
        for (uint32_t i = 0; i < part->operand_count; i++) {
            const CgenOperand *operand = &part->operands[i];
            bool is_result = operand->flags & CGEN_OPERAND_DEFINE;
            if (is_register(operand) && (!is_result || cost->pipe != PIPE_NONE))
                add_registers(is_result ? &cost->results : &cost->sources, operand->id,
                              operand->size);
        }
    }
    return cost;
}
