#include "07-uniformity/steps.h"

static void plan_lanes(Function *function) {
    Graph graph = normalise_control_flow(function);
    function->lane_plan = order_blocks(function, &graph);
    find_divergence(function);
}

void analyse_uniformity(Compilation *compilation) {
    Function *function = compilation->function;
    lower_switches(function);
    plan_lanes(function);
    if (combine_atomics(function))
        plan_lanes(function);
    /* What comes out of such a loop is divergent, and may be another's scalar operand. */
    while (add_waterfall_loops(function))
        plan_lanes(function);
    preserve_parked_values(function);
}
