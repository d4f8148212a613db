/* The table of the new operations. Most are like one that the simulator knows, with other types or
 * another formula, and so get its modifiers, DPP forms and pairs. The others see the whole wave. */
#include "semantics.h"

#include <math.h>
#include <string.h>

enum { GLOBAL_SPACE = 1, LOCAL_SPACE = 3 };

/* Formulas. */

static double hyperbolic_tangent(Execution *execution, const double *sources) {
    (void)execution;
    return tanh(sources[0]);
}

/* The name ends in `max` or `min`, and a type in which the sum saturates. */
static double add_and_bound(Execution *execution, const double *sources) {
    Word type = word_from_end(execution, 0);
    double span = ldexp(1, (int)number_in(type));
    double least = type.text[0] == 'i' ? -span / 2 : 0;
    double sum = fmin(fmax(sources[0] + sources[1], least), least + span - 1);
    return strstr(execution->operation, "max") ? fmax(sum, sources[2]) : fmin(sum, sources[2]);
}

/* The table is that of v_bitop3_b32, whose third source is 0 here. */
static double apply_table(Execution *execution, const double *sources) {
    int64_t table = execution->attribute(execution, "bitop3");
    uint32_t first = (uint32_t)sources[0];
    uint32_t second = (uint32_t)sources[1];
    uint32_t result = 0;
    for (uint32_t row = 0; row < 4; row++)
        if (table >> 2 * row & 1)
            result |= (row & 2 ? first : ~first) & (row & 1 ? second : ~second);
    return result;
}

static double saturate_to_nibbles(Execution *execution, const double *sources) {
    bool is_signed = word_from_end(execution, 0).text[0] == 'i';
    uint32_t bytes = (uint32_t)(int64_t)sources[0];
    uint32_t result = 0;
    for (uint32_t index = 0; index < 4; index++) {
        uint8_t byte = (uint8_t)(bytes >> 8 * index);
        double nibble = is_signed ? fmin(fmax((int8_t)byte, -8), 7) : fmin(byte, 15);
        result |= ((uint32_t)(int32_t)nibble & 15) << 4 * index;
    }
    return result;
}

/* Operations on the whole wave. */

static uint64_t read_pair(Execution *execution, uint32_t position, uint32_t lane) {
    return execution->read(execution, position, lane, 0) |
           (uint64_t)execution->read(execution, position, lane, 1) << 32;
}

static void add_to_address(Execution *execution) {
    execution->jump(execution, (int64_t)read_pair(execution, 0, 0));
}

static void choose_register_banks(Execution *execution) {
    if (execution->read(execution, 0, 0, 0) & 0xff)
        execution->fail(execution, "VGPRs from 256 on are not simulated");
}

static uint32_t group_width(Execution *execution, uint32_t position) {
    uint32_t width = execution->read(execution, position, 0, 0);
    if (!width || width > LANES || width & (width - 1))
        execution->fail(execution,
                        "a group of lanes must be a power of two, up to the wave's size");
    return width;
}

/* A lane whose source would lie beyond its group reads its own value. */
static uint32_t source_lane(Word kind, uint32_t lane, uint32_t amount, uint32_t width) {
    uint32_t place = lane % width;
    if (!strcmp(kind.text, "bcast"))
        return lane - place + amount % width;
    if (!strcmp(kind.text, "up"))
        return amount <= place ? lane - amount : lane;
    if (!strcmp(kind.text, "down"))
        return amount < width - place ? lane + amount : lane;
    return (lane ^ amount) < lane - place + width ? lane ^ amount : lane;
}

static void move_within_groups(Execution *execution) {
    uint32_t amount = execution->read(execution, 2, 0, 0);
    uint32_t width = group_width(execution, 3);
    uint32_t values[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++)
        values[lane] = execution->read(execution, 1, lane, 0);
    FOR_EACH_ACTIVE_LANE(lane, execution)
    execution->write(execution, 0, lane, 0,
                     values[source_lane(word_from_end(execution, 1), lane, amount, width)]);
}

/* CDNA5 ISA 10.8.1. The copy is done at once, so a missing wait for it goes unnoticed. */
static void copy_asynchronously(Execution *execution) {
    enum { BASE = 2 };
    bool is_load = strstr(execution->operation, "_load_");
    uint32_t size = number_in(word_from_end(execution, 0)) / 8;
    int64_t scale = execution->attribute(execution, "scale_offset") ? size : 1;
    uint64_t offset = (uint64_t)execution->attribute(execution, "offset");
    FOR_EACH_ACTIVE_LANE(lane, execution) {
        uint64_t local = (uint32_t)(execution->read(execution, !is_load, lane, 0) + offset);
        uint64_t global = read_pair(execution, is_load, lane);
        if (execution->operands[BASE].kind == CGEN_OPERAND_REGISTER)
            global = read_pair(execution, BASE, 0) + (uint64_t)((int32_t)global * scale);
        uint8_t bytes[16];
        execution->load(execution, lane, is_load ? GLOBAL_SPACE : LOCAL_SPACE,
                        is_load ? global + offset : local, bytes, size);
        execution->store(execution, lane, is_load ? LOCAL_SPACE : GLOBAL_SPACE,
                         is_load ? local : global + offset, bytes, size);
    }
}

static const CgenSemantics entries[] = {
    {"v_mul_u64", .like = "v_mul_lo_u32"},
    {"v_min_{u,i}64", .like = "v_min_u32"},
    {"v_max_{u,i}64", .like = "v_max_u32"},
    {"v_mad_u32", .like = "v_mad_u16"},
    {"v_mad_nc_{u64_u32,i64_i32}", .like = "v_mad_u32_u24"},
    {"v_pk_min3_{u,i}16", .like = "v_min3_u16"},
    {"v_pk_max3_{u,i}16", .like = "v_max3_u16"},
    {"v_{,pk_}add_{max,min}_{u,i}{16,32}", .like = "v_max3_u32", .formula = add_and_bound},
    {"v_bitop2_b32", .like = "v_and_b32", .formula = apply_table},
    {"v_sat_pk4_{i4_i8,u4_u8}", .like = "v_sat_pk_u8_i16", .formula = saturate_to_nibbles},
    {"v_perm_pk16_b{4,6,8}_u4", .execute = look_up},
    {"v_permlane_{bcast,up,down,xor}_b32", .execute = move_within_groups},

    {"v_tanh_{f32,f16,bf16}", .like = "v_exp_f16", .formula = hyperbolic_tangent},
    {"v_rcp_bf16", .like = "v_rcp_f16"},
    {"v_sqrt_bf16", .like = "v_sqrt_f16"},
    {"v_rsq_bf16", .like = "v_rsq_f16"},
    {"v_log_bf16", .like = "v_log_f16"},
    {"v_exp_bf16", .like = "v_exp_f16"},
    {"v_sin_bf16", .like = "v_sin_f16"},
    {"v_cos_bf16", .like = "v_cos_f16"},
    {"v_pk_add_bf16", .like = "v_pk_add_f16"},
    {"v_pk_mul_bf16", .like = "v_pk_mul_f16"},
    {"v_pk_fma_bf16", .like = "v_pk_fma_f16"},
    {"v_pk_min_num_bf16", .like = "v_pk_min_num_f16"},
    {"v_pk_max_num_bf16", .like = "v_pk_max_num_f16"},
    {"v_pk_min3_num_f16", .like = "v_min3_num_f16"},
    {"v_pk_max3_num_f16", .like = "v_max3_num_f16"},
    {"v_fma_{mix_f32,mixlo,mixhi}_bf16", .like = "v_fma_mixlo_f16"},

    {"v_cvt_f16_{fp8,bf8}", .like = "v_cvt_f32_fp8"},
    {"v_cvt_pk_f16_{fp8,bf8}", .execute = widen_pair},
    {"v_cvt_pk_{fp8,bf8}_f16", .execute = narrow_pair},
    {"v_cvt_scalef32_pk{8,16}_{fp4,fp6,bf6,fp8,bf8}_{f32,f16,bf16}", .execute = narrow_block},

    {"v_wmma_{f32_16x16x4_f32,i32_16x16x64_iu8}", .execute = multiply_matrices},
    {"v_wmma_{f32,f16,bf16,bf16f32}_16x16x32_{f16,bf16}", .execute = multiply_matrices},
    {"v_wmma_{f32,f16}_16x16x{64,128}_{fp8,bf8}_{fp8,bf8}", .execute = multiply_matrices},

    {"flat_load_monitor_b{32,64,128}", .like = "flat_load_b32"},
    {"{global_load_monitor,cluster_load}_b{32,64,128}", .like = "global_load_b32"},
    {"{global,cluster}_{load_async_to,store_async_from}_lds_b{8,32,64,128}",
     .execute = copy_asynchronously},

    {"s_add_pc_i64", .execute = add_to_address},
    {"s_set_vgpr_msb", .execute = choose_register_banks},
    {"s_monitor_sleep", .like = "s_sleep"},
    {"s_{wait_xcnt,wait_asynccnt,wait_tensorcnt,setprio_inc_wg}", .like = "s_nop"},
    {"{flat,global}_prefetch_b8", .like = "s_nop"},
};

const void *gfx1250_ability(const char *name) {
    static const CgenSemanticsTable table = {sizeof table, sizeof entries / sizeof *entries,
                                             entries};
    return strcmp(name, CGEN_ABILITY_SEMANTICS) == 0 ? &table : NULL;
}
