/* The intrinsics of older front ends and device libraries that are now plain IR. */
#include "lowering/obsolete.h"

/* Each atomic one stood for a single instruction, and so promises what that instruction needs. */
static const char *const promises[] = {"amdgpu.no.fine.grained.memory",
                                       "amdgpu.ignore.denormal.mode", "noalias.addrspace.5", NULL};

const CgenObsolete obsolete_intrinsics[] = {
    {.name = "amdgcn.ldexp", .operation = CGEN_OP_LDEXP},
    {.name = "amdgcn.fdiv.fast", .operation = CGEN_OP_FDIV},
    {"amdgcn.atomic.inc", CGEN_OP_ATOMIC, CGEN_ATOMIC_UINC_WRAP, "agent", promises},
    {"amdgcn.atomic.dec", CGEN_OP_ATOMIC, CGEN_ATOMIC_UDEC_WRAP, "agent", promises},
    {"amdgcn.atomic.cond.sub.u32", CGEN_OP_ATOMIC, CGEN_ATOMIC_USUB_COND, "agent", promises},
    {"amdgcn.global.atomic.csub", CGEN_OP_ATOMIC, CGEN_ATOMIC_USUB_SAT, "agent", promises},
    {"amdgcn.ds.fadd", CGEN_OP_ATOMIC, CGEN_ATOMIC_FADD, "agent", promises},
    {"amdgcn.ds.fmin", CGEN_OP_ATOMIC, CGEN_ATOMIC_FMIN, "agent", promises},
    {"amdgcn.ds.fmax", CGEN_OP_ATOMIC, CGEN_ATOMIC_FMAX, "agent", promises},
    {"amdgcn.flat.atomic.fadd", CGEN_OP_ATOMIC, CGEN_ATOMIC_FADD, "agent", promises},
    {"amdgcn.flat.atomic.fmin", CGEN_OP_ATOMIC, CGEN_ATOMIC_FMIN, "agent", promises},
    {"amdgcn.flat.atomic.fmax", CGEN_OP_ATOMIC, CGEN_ATOMIC_FMAX, "agent", promises},
    {"amdgcn.flat.atomic.fmin.num", CGEN_OP_ATOMIC, CGEN_ATOMIC_FMIN, "agent", promises},
    {"amdgcn.flat.atomic.fmax.num", CGEN_OP_ATOMIC, CGEN_ATOMIC_FMAX, "agent", promises},
    {"amdgcn.global.atomic.fadd", CGEN_OP_ATOMIC, CGEN_ATOMIC_FADD, "agent", promises},
    {"amdgcn.global.atomic.fmin", CGEN_OP_ATOMIC, CGEN_ATOMIC_FMIN, "agent", promises},
    {"amdgcn.global.atomic.fmax", CGEN_OP_ATOMIC, CGEN_ATOMIC_FMAX, "agent", promises},
    {"amdgcn.global.atomic.fmin.num", CGEN_OP_ATOMIC, CGEN_ATOMIC_FMIN, "agent", promises},
    {"amdgcn.global.atomic.fmax.num", CGEN_OP_ATOMIC, CGEN_ATOMIC_FMAX, "agent", promises},
    {0},
};
