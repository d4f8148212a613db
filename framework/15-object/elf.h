/* Objects as little-endian ELF64 files. */
#ifndef CGEN_OBJECT_ELF_H
#define CGEN_OBJECT_ELF_H

#include "15-object/object.h"

/* The kind of file that the options ask for, in the object's arena; nothing if they want no file.
 */
Text write_object(Object *object);

#endif
