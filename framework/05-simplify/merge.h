/* Groups of loads, or of stores, that may be moved to one place: any load of a group up to an
 * earlier one, any store down to a later one. */
#ifndef CGEN_SIMPLIFY_MERGE_H
#define CGEN_SIMPLIFY_MERGE_H

#include "03-ir/function.h"

enum { GROUP_SIZE = 64 };

typedef struct Member {
    int64_t offset; /* from the group's base */
    uint32_t bytes;
    uint32_t time; /* its place in the block */
    Value access;
} Member;

typedef struct Group {
    Node model; /* the first member; all agree with it but for size and alignment */
    Value base; /* 0 if the addresses are constants */
    uint32_t count;
    Member members[GROUP_SIZE];
} Group;

/* Replaces the members by as few accesses as the machine allows. The values of loads keep their
 * numbers, and nothing after the last member changes. */
void merge_group(Function *function, Group *group);

#endif
