/* An instance of every form, found from the tables alone, and taken from bits to text and back. */
#ifndef CGEN_ENCODING_INSTANCES_H
#define CGEN_ENCODING_INSTANCES_H

#include "00-support/text.h"
#include "01-target/target.h"

/* Writes a line of assembly for each form that the target has. The seed 0 gives plain instances,
 * and others fill the fields at random. Returns NULL, or the first failure, in the writer's arena.
 */
const char *write_instances(const Target *target, uint32_t seed, Writer writer);

/* As that with the seed 0, and each line must also assemble to the bits that it came from. */
const char *round_trip_instances(const Target *target, Writer writer);

#endif
