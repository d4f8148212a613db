#include "07-uniformity/steps.h"

static void plan_lanes(Function *function) {
    Graph graph = normalise_control_flow(function);
    function->lane_plan = order_blocks(function, &graph);
    find_divergence(function);
}

static void plan_lanes_again(Function *function) {
    for (Value value = 1; value < function->values.count; value++)
        node_at(function, value)->divergent = false;
    plan_lanes(function);
}

void analyse_uniformity(Compilation *compilation) {
    Function *function = compilation->function;
    lower_switches(function);
    plan_lanes(function);
    if (combine_atomics(function))
        plan_lanes_again(function);
    /* What comes out of such a loop is divergent, and may be another's scalar operand. */
    while (add_waterfall_loops(function))
        plan_lanes_again(function);
    preserve_parked_values(function);
}
