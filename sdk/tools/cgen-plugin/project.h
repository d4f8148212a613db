/* `cgen-plugin new`. */
#ifndef CGEN_TOOLS_PROJECT_H
#define CGEN_TOOLS_PROJECT_H

#include <cgen.h>

/* Makes the folder, with a project for a plugin that is named after it and extends `parent`. Exits
 * with a message if it cannot, or if either is NULL. */
void write_project(CgenSession *session, const char *folder, const char *parent);

#endif
