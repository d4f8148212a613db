/* Objects as little-endian ELF64 files. The results lie in the object's arena. */
#ifndef CGEN_OBJECT_ELF_H
#define CGEN_OBJECT_ELF_H

#include "15-object/object.h"

Text write_relocatable(Object *object);
/* A shared object, as a linker would make of this object alone, with every symbol that it defines
 * bound to that definition. Applies the relocations to the object's bytes. */
Text write_loadable(Object *object);

#endif
