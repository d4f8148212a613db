/* The descriptors that a runtime passes for image and sampler arguments. Each function maps one and
 * returns its address. */
#ifndef AMDGPU_SIMULATOR_IMAGE_H
#define AMDGPU_SIMULATOR_IMAGE_H

#include "../run.h"

/* The format is r, rg or rgba; 8, 16 or 32; and f, u, i, snorm, or nothing for unorm. */
uint64_t describe_image(Run *, const CgenArgument *, uint64_t pixels);
/* `words` has any of normalized and linear, and one addressing mode, between commas. */
uint64_t describe_sampler(Run *, const char *words);

#endif
