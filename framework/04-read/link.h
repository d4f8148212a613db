#ifndef CGEN_READ_LINK_H
#define CGEN_READ_LINK_H

#include "04-read/reader.h"

/* The module's symbols are those below `own_count`. Returns what `reader_finish_symbols` takes. */
const CgenSymbol *link_libraries(Reader *reader, uint32_t own_count);

#endif
