/* What a description holds, as text for people. */
#ifndef CGEN_ENCODING_DESCRIBE_H
#define CGEN_ENCODING_DESCRIBE_H

#include "00-support/text.h"
#include "01-target/target.h"

void describe_processors(const CgenImage *image, Writer writer);
/* Its features, parameters and formats. */
void describe_target(const Target *target, Writer writer);
/* The operations with this name or mnemonic, and all their forms. False if there are none. */
bool describe_instruction(const Target *target, const char *name, Writer writer);

#endif
