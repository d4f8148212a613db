/* Checking finished code for missing waits, from its bytes alone.
 *
 * A checker is a plugin of its own, and decodes through the host as a simulator does. A check stays
 * on the caller's thread, and checks share nothing mutable. */
#ifndef CGEN_ABI_CHECKER_H
#define CGEN_ABI_CHECKER_H

#include <cgen/simulator.h>

#define CGEN_ABILITY_CHECKER "checker" /* a CgenChecker */

/* One check. It is the host's, and lasts until the check ends. */
typedef struct CgenCheck CgenCheck;
struct CgenCheck {
    uint32_t size;
    const void *code_object; /* relocatable or loadable */
    uint64_t code_object_size;
    const char *features; /* as "+a,-b", for what the object does not state; never NULL */
    /* Where the instruction at this offset of a section was written, and on which line; 0 if the
     * object has no source. */
    CgenLocation (*locate)(CgenCheck *, const char *section, uint64_t offset, uint32_t *line);
    /* The message is copied. */
    void (*report)(CgenCheck *, bool is_error, CgenLocation, const char *message);
};

/* The ability of a checker. */
typedef struct CgenChecker {
    uint32_t size;
    /* Returns false, and reports nothing, if the code object is not of this checker's family. */
    bool (*check)(CgenSimulatorHost *, CgenCheck *);
} CgenChecker;

#endif
