/* Selection of phis. They are made before all else, and each block fills in its own sources. */
#ifndef CGEN_SELECT_PHIS_H
#define CGEN_SELECT_PHIS_H

#include "07-uniformity/uniformity.h"
#include "10-select/selector.h"

typedef struct Phis Phis;

Phis *create_phis(Selector *selector);
/* Sets what the phis of a block's successors take from it, and emits what that needs. */
void feed_phis(Phis *phis, Position position);

#endif
