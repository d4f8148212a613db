/* The order of the optimiser's steps, before legalisation and after it. */
#include "05-simplify/simplify.h"

#include "05-simplify/passes.h"
#include "05-simplify/rules.h"

/* A round of promotion frees the objects whose addresses the promoted ones held. */
enum { PROMOTION_ROUNDS = 4 };

void simplify_function(Compilation *compilation) {
    Function *function = compilation->function;
    place_stack_objects(function);
    Graph graph = tidy_blocks(function);
    if (!compilation->options.optimisation) {
        define_frozen_values(function);
        return;
    }
    for (uint32_t round = 0; round < PROMOTION_ROUNDS && promote_stack_objects(function, &graph);
         round++) {
        if (fold_function(function, &graph))
            graph = tidy_blocks(function);
        remove_dead_values(function);
    }
    define_frozen_values(function);
    if (infer_spaces(function, &graph))
        remove_dead_values(function);
    mark_loads(function, &graph);
}

void optimise_function(Compilation *compilation) {
    Function *function = compilation->function;
    folder_of(function)->is_legal = true;
    if (!compilation->options.optimisation || has_strict_floats(function)) {
        remove_dead_values(function);
        return;
    }
    Graph graph = graph_of(function);
    if (fold_function(function, &graph))
        graph = tidy_blocks(function);
    trim_undemanded_bits(function, &graph);
    remove_dead_values(function);
    if (convert_branches(function, &graph))
        graph = tidy_blocks(function);
    move_values(function, &graph);
    if (reduce_inductions(function, &graph))
        remove_dead_values(function);
}
