/* Why a kernel needs what it needs: its resources, what limits its occupancy, and the values that
 * are alive where its demand for registers peaks. The report only looks at what the passes leave,
 * so the code is the same with it and without. None of this is called unless it is asked for. */
#ifndef CGEN_REPORT_REPORT_H
#define CGEN_REPORT_REPORT_H

#include "00-support/compilation.h"

/* To be called after every pass, with its name. */
void observe_pass(Compilation *compilation, const char *pass);
/* Once the output is finished. In the options' format, in the module's arena. */
Text write_report(Compilation *compilation);

#endif
