/* The ways to run a program. A function that can fail returns its complaint, which the caller
 * frees, or NULL. */
#ifndef RANDOM_RUNS_H
#define RANDOM_RUNS_H

#include "generate/program.h"

#include <cgen.h>

typedef struct Buffers {
    _Alignas(64) uint8_t input[INPUT_BYTES];
    uint8_t output[OUTPUT_BYTES];
} Buffers;

typedef void HostKernel(const void *input, void *output, uint32_t first, uint32_t second,
                        uint64_t wide, uint16_t narrow);

/* ---- tools.c: LLVM's programs. They work in the current folder. ---- */

/* Compiles the programs together for the host, into a library for `dlsym`. Haste saves a
 * quarter of the time, but gives an error or wrong code for a rare program. */
char *compile_for_host(const Program *programs, int count, bool is_hasty, void **library);
/* Compiles programs that are all for one chip into a code object. */
char *compile_with_llc(const Program *programs, int count, GBytes **code);
char *run_passes(GString *text, const char *passes);

/* ---- host.c ---- */

/* What stands for the chip's intrinsics on the host, as IR. */
extern const char host_declarations[];
void run_on_host(const Program *, HostKernel *, Buffers *);

/* ---- device.c ---- */

char *compile_with_cgen(CgenSession *, const Program *, const GString *text, GBytes **code);
/* As `cgen-mc -check` does. */
char *check_waits(CgenSession *, GBytes *code);
char *simulate(CgenSession *, const Program *, GBytes *code, Buffers *);

#endif
