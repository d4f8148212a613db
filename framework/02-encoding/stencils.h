/* A short cut for the compiler, which encodes the same few operations again and again.
 *
 * A stencil is a plain form, or half of a pair, with all worked out that does not depend on the
 * operands. It settles the usual cases, and leaves any other to `encode_instruction`, whose results
 * it always gives. */
#ifndef CGEN_ENCODING_STENCILS_H
#define CGEN_ENCODING_STENCILS_H

#include "00-support/arena.h"
#include "02-encoding/encoding.h"

typedef struct Stencils Stencils;

/* Each stencil is made in the arena when it is first needed. */
Stencils *stencils_new(const Target *target, Arena *arena);
/* As `encode_instruction`. */
bool encode_by_stencil(Stencils *stencils, const CgenInstruction *instruction, Encoding *encoding);

#endif
