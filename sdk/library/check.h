/* Has the source checked for missing waits by the installed checker that knows its family. */
#ifndef CGEN_LIBRARY_CHECK_H
#define CGEN_LIBRARY_CHECK_H

#include "session.h"

bool is_object(const Source *source);
void check_object(Compilation *compilation, Loader *loader, const TargetRequest *request);
/* For a compilation that has its target. Returns the object, if the options ask for one. */
Text check_assembly(Compilation *compilation, Loader *loader, const TargetRequest *request);

#endif
