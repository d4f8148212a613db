/* For plugin authors: what is installed, the description compiler, and the conformance kit.
 *
 * Each function returns a result that the caller frees, and never NULL. The rules of cgen.h hold
 * here too. */
#ifndef CGEN_KIT_H
#define CGEN_KIT_H

#include <cgen.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The output is a text with each plugin's path, requirement and processors, or its fault. */
CGEN_API CgenResult *cgen_list_plugins(CgenSession *session);

/* The output is a text about the target that the options choose: its features, parameters and
 * formats or, if `instruction` is not NULL, the encodings of that operation or mnemonic. */
CGEN_API CgenResult *cgen_describe(CgenSession *session, const CgenOptions *options,
                                   const char *instruction);

/* The output is the image of the description in a file or a folder. Unlike the rest of the library
 * this reads files: those, and the ones that they extend. */
CGEN_API CgenResult *cgen_compile_description(CgenSession *session, const char *path);

/* Checks a plugin, given by name or path: its ABI version, every index and offset in its tables
 * and, for each processor, that no other plugin claims it, that each instruction encodes, decodes,
 * prints and parses, and that sample kernels compile. The output has a line for each check that
 * passed. */
CGEN_API CgenResult *cgen_check_plugin(CgenSession *session, const char *plugin);

#ifdef __cplusplus
}
#endif

#endif
