#ifndef AMDGPU_LOWERING_OBSOLETE_H
#define AMDGPU_LOWERING_OBSOLETE_H

#include <cgen/ir.h>

extern const CgenObsolete obsolete_intrinsics[];

#endif
