/* Registers and occupancy. A SIMD divides its register files among its waves, in granules. The
 * fewest waves that a function must allow, for its work-group or by its attributes, set the limit;
 * below that, each step in demand costs a wave. */
#include "allocation.h"

#include "../program/program.h"

#include <stdlib.h>

enum {
    BANK_SIZE = 256,
    SIMDS = 4,
    ACCUMULATOR_ALIGNMENT = 4,
    ACCUMULATOR_SLACK = 32,        /* room to arrange the widest tuple */
    GO_BETWEEN = REGISTER_V0 + 32, /* the first that carries no argument */
    SCALAR_COUNT_OF_INIT_BUG = 96,
    FEWEST_SCALARS = 32, /* what the widest load needs beside the reserved and hidden ones */
};

static uint32_t least(uint32_t first, uint32_t second) {
    return first < second ? first : second;
}

static uint32_t most(uint32_t first, uint32_t second) {
    return first > second ? first : second;
}

static uint32_t divide_up(uint32_t number, uint32_t divisor) {
    return (number + divisor - 1) / divisor;
}

/* The first number in an attribute of the function, or `otherwise`. */
static uint32_t attribute_number(CgenContext *context, const char *name, uint32_t otherwise) {
    const char *text = context->ir->attribute(context, context->ir->function(context), name);
    unsigned long number = text ? strtoul(text, NULL, 0) : 0;
    return number && number <= UINT16_MAX ? (uint32_t)number : otherwise;
}

static uint32_t vector_file(CgenContext *context) {
    return (uint32_t)parameter(context, "vgpr_file_words") / family_of(context)->wave_size;
}

static uint32_t vector_granule(CgenContext *context) {
    return (uint32_t)parameter(context, "vgpr_file_granule_words") / family_of(context)->wave_size;
}

static uint32_t vectors_for(CgenContext *context, uint32_t waves) {
    return vector_file(context) / waves / vector_granule(context) * vector_granule(context);
}

static uint32_t waves_for_vectors(CgenContext *context, uint32_t count) {
    uint32_t granule = vector_granule(context);
    return vector_file(context) / (divide_up(most(count, 1), granule) * granule);
}

enum { WAVES_AT_FIRST_STEP = 10 };

/* These two count the hidden registers too. */
static uint32_t scalars_for(CgenContext *context, uint32_t waves) {
    uint32_t step = waves < WAVES_AT_FIRST_STEP ? WAVES_AT_FIRST_STEP - waves : 0;
    uint8_t count = step < 8 ? (uint8_t)(parameter(context, "sgpr_steps") >> step * 8) : 0;
    return count ? count : BANK_SIZE;
}

static uint32_t waves_for_scalars(CgenContext *context, uint32_t count) {
    uint64_t steps = (uint64_t)parameter(context, "sgpr_steps");
    uint32_t waves = steps ? WAVES_AT_FIRST_STEP : UINT32_MAX;
    for (; steps && count > (uint8_t)steps; steps >>= 8)
        waves--;
    return waves;
}

static uint32_t fewest_waves(CgenContext *context, uint32_t waves_per_group) {
    bool has_half = has_feature(context, "workgroup-processors") && has_feature(context, "cumode");
    uint32_t asked = attribute_number(context, "amdgpu-waves-per-eu", 1);
    if (asked > parameter(context, "most_waves"))
        asked = 1;
    return most(asked, divide_up(waves_per_group, has_half ? SIMDS / 2 : SIMDS));
}

static uint32_t most_waves(CgenContext *context, uint32_t waves_per_group, uint32_t lds) {
    uint32_t waves = (uint32_t)parameter(context, "most_waves");
    if (!lds)
        return waves;
    uint32_t groups = (uint32_t)parameter(context, "shared_lds_bytes") / lds;
    return most(least(waves, divide_up(groups * waves_per_group, SIMDS)), 1);
}

static void begin_function(CgenContext *context) {
    AllocationState *state = function_state(context)->allocation =
        context->host->allocate(context, CGEN_LIFETIME_FUNCTION, sizeof *state);
    uint32_t waves_per_group = divide_up(largest_workgroup(context), family_of(context)->wave_size);
    uint32_t waves = fewest_waves(context, waves_per_group);
    state->most_waves = most_waves(context, waves_per_group, lds_bytes(context));
    uint32_t scale = has_feature(context, "unified-accumulators") ? 2 : 1;
    state->vector_share = least(vectors_for(context, waves),
                                scale * attribute_number(context, "amdgpu-num-vgpr", BANK_SIZE));

    state->hidden_scalars = has_feature(context, "workgroup-processors")
                                ? 2
                                : (uint32_t)parameter(context, "flat_scratch_extra_sgprs");
    uint32_t scalars =
        least(scalars_for(context, waves),
              most(attribute_number(context, "amdgpu-num-sgpr", BANK_SIZE), FEWEST_SCALARS));
    if (has_feature(context, "sgpr-init-bug"))
        scalars = least(scalars, SCALAR_COUNT_OF_INIT_BUG);
    /* A gap before VCC keeps tuples from running on into it. */
    uint32_t numbered =
        least((uint32_t)parameter(context, "numbered_sgpr_limit"), REGISTER_VCC - REGISTER_S0 - 1);
    state->limits[BANK_SGPR] = least(scalars - state->hidden_scalars, numbered);
    for (uint32_t number = 0; number < state->limits[BANK_SGPR]; number++)
        if (!is_reserved_register(context, number))
            cgen_set_add(&state->usable, number, 1);
    cgen_set_add(&state->usable, REGISTER_VCC, mask_size(context));
}

uint32_t accumulators_beside(CgenContext *context, uint32_t vgprs) {
    uint32_t share = allocation_state(context)->vector_share;
    if (!has_feature(context, "mai-insts"))
        return 0;
    if (has_feature(context, "unified-accumulators"))
        share -= least(share, divide_up(vgprs, ACCUMULATOR_ALIGNMENT) * ACCUMULATOR_ALIGNMENT);
    return least(share, BANK_SIZE);
}

/* Where both kinds want more than there is, each gets half. */
static void divide_vector_file(CgenContext *context, const CgenDemand *demand) {
    AllocationState *state = allocation_state(context);
    uint32_t vgprs = state->vector_share, accumulators = demand->units[BANK_AGPR];
    if (accumulators && has_feature(context, "unified-accumulators")) {
        uint32_t left = vgprs - least(vgprs, demand->units[BANK_VGPR] + ACCUMULATOR_SLACK);
        vgprs -= least(accumulators + ACCUMULATOR_SLACK, most(vgprs / 2, left));
        vgprs -= vgprs % ACCUMULATOR_ALIGNMENT;
    }
    state->limits[BANK_VGPR] = least(vgprs, (uint32_t)parameter(context, "usable_vgprs"));
    state->limits[BANK_AGPR] =
        accumulators ? accumulators_beside(context, state->limits[BANK_VGPR]) : 0;
    state->go_between =
        accumulators ? least(GO_BETWEEN, REGISTER_V0 + state->limits[BANK_VGPR] - 1) : 0;
}

/* Adds the first `count` registers of a bank. */
static void add_first(CgenRegisterSet *set, Bank bank, uint32_t count) {
    uint64_t *word = &set->words[bank * BANK_SIZE / 64];
    for (count = least(count, BANK_SIZE); count >= 64; count -= 64)
        *word++ = UINT64_MAX;
    *word |= (UINT64_C(1) << count) - 1;
}

static void add_trait(CgenContext *context, CgenTraitSet *set, const char *name) {
    uint32_t trait = required_name(context, CGEN_NAME_TRAIT, name);
    set->words[trait / 64] |= UINT64_C(1) << trait % 64;
}

static void add_latencies(CgenContext *context, CgenLatency *latencies) {
    static const char *const names[][2] = {
        {"vmem", "vmem_distance"},   {"lds", "lds_distance"},   {"smem", "smem_distance"},
        {"trans", "trans_distance"}, {"valu", "valu_distance"},
    };
    for (size_t index = 0; index < COUNT_OF(names); index++)
        latencies[index] =
            (CgenLatency){(uint16_t)required_name(context, CGEN_NAME_TRAIT, names[index][0]),
                          (uint16_t)parameter(context, names[index][1])};
}

void register_rules(CgenContext *context, const CgenDemand *demand, CgenRegisterRules *rules) {
    if (!allocation_state(context))
        begin_function(context);
    const AllocationState *state = allocation_state(context);
    divide_vector_file(context, demand);

    rules->usable = state->usable;
    add_first(&rules->usable, BANK_VGPR, state->limits[BANK_VGPR]);
    add_first(&rules->usable, BANK_AGPR, state->limits[BANK_AGPR]);
    if (state->go_between)
        rules->usable.words[state->go_between / 64] &= ~(UINT64_C(1) << state->go_between % 64);
    uint32_t end = is_kernel(context) ? 0 : REGISTER_A0 + state->limits[BANK_AGPR];
    for (uint32_t number = 0; number < end; number++)
        if (is_costly_register(context, number))
            cgen_set_add(&rules->costly, number, 1);
    cgen_set_add(&rules->fleeting, REGISTER_SCC, 1);
    cgen_set_add(&rules->fleeting, REGISTER_M0, 1);
    cgen_set_add(&rules->fleeting, REGISTER_NULL, 1);
    rules->swap_cost[BANK_VGPR] = has_operation(context, "v_swap_b32") ? 1 : 3;
    rules->pair_banks = has_feature(context, "vopd") && family_of(context)->wave_size == 32 ? 2 : 0;
    rules->mask_register = REGISTER_VCC;
    rules->discard_register = has_feature(context, "discards-results") ? REGISTER_NULL : 0;
    rules->scalars_per_register = family_of(context)->wave_size;
    add_latencies(context, rules->latencies);
    add_trait(context, &rules->in_place, "sums_in_place");
    if (has_feature(context, "xnack-support"))
        add_trait(context, &rules->early, "replayed_load");
    if (has_feature(context, "mad-intra-fwd-bug"))
        add_trait(context, &rules->early, "wide_multiply_add");
}

/* How many SGPRs, from the first, hold so many values together with VCC. */
static uint32_t scalars_holding(CgenContext *context, uint32_t units) {
    const AllocationState *state = allocation_state(context);
    uint32_t count = 0;
    for (uint32_t held = mask_size(context); held < units && count < state->limits[BANK_SGPR];)
        held += cgen_set_has(&state->usable, count++);
    return count;
}

uint32_t occupancy(CgenContext *context, const CgenDemand *demand, CgenRegisterSet *within) {
    const AllocationState *state = allocation_state(context);
    bool is_unified = has_feature(context, "unified-accumulators");
    uint32_t vgprs = demand->units[BANK_VGPR], accumulators = demand->units[BANK_AGPR];
    vgprs += state->go_between && REGISTER_V0 + vgprs > state->go_between;
    vgprs = least(vgprs, state->limits[BANK_VGPR]);
    accumulators = least(accumulators, state->limits[BANK_AGPR]);
    uint32_t aligned = divide_up(vgprs, ACCUMULATOR_ALIGNMENT) * ACCUMULATOR_ALIGNMENT;
    uint32_t vectors =
        is_unified && accumulators ? aligned + accumulators : most(vgprs, accumulators);
    uint32_t scalars = scalars_holding(context, demand->units[BANK_SGPR]) + state->hidden_scalars;
    uint32_t waves = most(least(state->most_waves, least(waves_for_vectors(context, vectors),
                                                         waves_for_scalars(context, scalars))),
                          1);

    uint32_t share = vectors_for(context, waves);
    vgprs =
        is_unified ? (share - accumulators) / ACCUMULATOR_ALIGNMENT * ACCUMULATOR_ALIGNMENT : share;
    add_first(within, BANK_VGPR, vgprs);
    add_first(within, BANK_AGPR, is_unified ? share - least(vgprs, BANK_SIZE) : share);
    add_first(within, BANK_SGPR, scalars_for(context, waves) - state->hidden_scalars);
    cgen_set_add(within, REGISTER_VCC, 2);
    return waves;
}

uint32_t kernel_occupancy(CgenContext *context, uint32_t scalars, uint32_t vectors, uint32_t lds,
                          uint32_t workgroup) {
    uint32_t waves = most_waves(context, divide_up(workgroup, family_of(context)->wave_size), lds);
    return least(waves,
                 least(waves_for_vectors(context, vectors), waves_for_scalars(context, scalars)));
}
