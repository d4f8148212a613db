/* The assembler and the disassembler, in LLVM's syntax. The rules of cgen.h hold here too. */
#ifndef CGEN_ASSEMBLE_H
#define CGEN_ASSEMBLE_H

#include <cgen.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For the `flags` of cgen_assemble. */
typedef enum CgenAssemblerFlag {
    CGEN_SHOW_ENCODING = 1 << 0, /* in assembly output, each instruction's bytes as a comment */
    CGEN_DISASSEMBLE = 1 << 1,   /* the source is a list of bytes as numbers, the output assembly */
    /* Report missing waits as errors. The source may then be a code object too. There is output
     * only if assembly is to become an object. */
    CGEN_CHECK = 1 << 2,
} CgenAssemblerFlag;

/* Assembles text into the options' kind of output. A line with an error is passed over, so that a
 * result that has not succeeded may still have assembly output. Never returns NULL; the caller
 * frees the result. */
CGEN_API CgenResult *cgen_assemble(CgenSession *session, const CgenOptions *options,
                                   const CgenSource *source, uint32_t flags);

#ifdef __cplusplus
}
#endif

#endif
