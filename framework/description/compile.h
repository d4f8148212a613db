/* Turns the text of a description into its image. */
#ifndef CGEN_DESCRIPTION_COMPILE_H
#define CGEN_DESCRIPTION_COMPILE_H

#include <stddef.h>

/* Compiles the `.desc` files of a folder, or one file, with all that they extend.
 * `installed` is the folder of those that can be extended by name, or NULL. Returns the image and
 * its size, or NULL and a message. Both are freed with g_free. */
void *compile_description(const char *path, const char *installed, size_t *size, char **error);

#endif
