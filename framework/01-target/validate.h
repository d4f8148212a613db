/* Whether an image can be trusted. All other code takes its indices and offsets as they come. */
#ifndef CGEN_TARGET_VALIDATE_H
#define CGEN_TARGET_VALIDATE_H

#include <cgen/description.h>

/* Looks at every record of an image that has passed `image_problem`, which looks only at where the
 * tables lie and at those that choosing a processor reads. Returns NULL, or the first fault as a
 * text that the caller frees with g_free. */
char *image_fault(const CgenImage *image);

#endif
