/* The hooks for the optimiser that have files of their own. */
#ifndef AMDGPU_MEMORY_MEMORY_H
#define AMDGPU_MEMORY_MEMORY_H

#include <cgen/memory.h>

bool pair_lds_accesses(CgenContext *context, const CgenAccessPair *pair, CgenPairedAccess *paired);
uint64_t known_zeros(CgenContext *context, const CgenNode *node);

#endif
