/* What counts as a failure, beside a crash and a sanitizer's report. */
#ifndef CGEN_FUZZ_JUDGE_H
#define CGEN_FUZZ_JUDGE_H

#include <cgen.h>

/* Aborts unless the result is a success or an error that blames the input. Frees it, and returns
 * whether it is a success. */
bool judge(CgenResult *result);
/* Likewise for a compilation, which gets the verifiers. */
bool judge_compilation(CgenSession *session, CgenOptions options, const CgenSource *source);

#endif
