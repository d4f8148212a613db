/* Matching the description's patterns against the IR. */
#ifndef CGEN_BANKS_MATCH_H
#define CGEN_BANKS_MATCH_H

#include "01-target/target.h"
#include "03-ir/function.h"

#include "01-target/image_patterns.h"

typedef struct Matcher {
    Function *function;
    const Target *target;
    const uint32_t *use_counts; /* by Value; NULL to match no pattern that folds a node in */
    struct Shortlist *shortlists;
} Matcher;

Matcher matcher_new(Function *function, const uint32_t *use_counts);

/* A search through the patterns for one value, best first. */
typedef struct Match {
    const CgenPattern *pattern; /* the last one that matched */
    uint32_t window,
        end; /* among the patterns: the first of the 64 that are being tried, and the list's end */
    uint64_t candidates; /* of those: the ones that are left, and agree with the outline */
    uint32_t outline;    /* of the root */
    Value values[CGEN_MAX_PATTERN_NODES]; /* what its nodes matched */
} Match;

void match_begin(const Matcher *matcher, Match *match, Value value, CgenGoal goal);
/* Returns false when there is no further match. */
bool match_next(const Matcher *matcher, Match *match);

#endif
