/* A kernel's arguments as the command line spells them. Errors end the program. */
#ifndef CGEN_RUN_ARGUMENTS_H
#define CGEN_RUN_ARGUMENTS_H

#include <cgen/run.h>

/* What becomes of a buffer after a good run, if it has changed. */
typedef struct Destination {
    const char *path;              /* it is written to this file */
    const struct Element *element; /* or printed as numbers of this type */
    void *before;
} Destination;

uint64_t parse_unsigned(const char *what, const char *text, uint64_t most);
/* Parses up to three numbers with `separator` between them, and returns how many there are. */
uint32_t parse_sizes(const char *what, const char *text, char separator, uint64_t most,
                     uint64_t sizes[3]);

CgenArgument parse_argument(const char *text, Destination *destination);
void deliver_argument(uint32_t index, const CgenArgument *argument, const Destination *destination);

#endif
