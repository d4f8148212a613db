/* Running a compiled kernel on a simulator. The rules of cgen.h hold here too. */
#ifndef CGEN_RUN_H
#define CGEN_RUN_H

#include <cgen.h>
#include <cgen/simulator.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Runs the launch on the installed simulator that accepts its code object. After a failure its
 * buffers may be partly written. Never returns NULL; the caller frees the result. */
CGEN_API CgenResult *cgen_run(CgenSession *session, const CgenLaunch *launch);

#ifdef __cplusplus
}
#endif

#endif
