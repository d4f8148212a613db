/* What the library's entry points share. */
#ifndef CGEN_LIBRARY_SESSION_H
#define CGEN_LIBRARY_SESSION_H

#include "01-target/choice.h"

#include <cgen.h>

struct CgenSession {
    Loader *loader;
};

/* Work on a compilation that has its options and its source, and no target yet. `request` is what
 * the options ask for. Returns the output, which lies in the module's arena, or leaves by `fail`.
 */
typedef Text Job(Compilation *compilation, Loader *loader, TargetRequest *request, void *data);

/* Runs the job. It has succeeded if it reported no error, and has its output if it returned. */
CgenResult *run_job(CgenSession *session, const CgenOptions *options, const CgenSource *source,
                    Job *job, void *data);

extern const CgenDiagnostic lack_of_memory;

/* Fills in all of the result but its output, in `arena`. */
void publish_diagnostics(const Compilation *compilation, bool has_finished, Arena *arena,
                         CgenResult *result);

#endif
