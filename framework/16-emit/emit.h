/* The output: a module's symbols, functions and variables go into an object, and the object comes
 * out as assembly or as a file. */
#ifndef CGEN_EMIT_EMIT_H
#define CGEN_EMIT_EMIT_H

#include "15-object/object.h"

extern const CgenObjectServices object_services;

/* Once no function will be inlined or removed any more. */
void begin_output(Compilation *compilation);
/* The functions that have a body, in the module's order, except that each follows its callees as
 * far as recursion allows. */
Ids functions_callees_first(Compilation *compilation);
void emit_function(Compilation *compilation);
Text finish_output(Compilation *compilation);

/* Within this stage. */
CgenSymbolSummary *summarise_symbols(Compilation *compilation);
void emit_variables(Compilation *compilation);

#endif
