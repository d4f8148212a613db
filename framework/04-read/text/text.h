/* The reader of LLVM's textual IR. */
#ifndef CGEN_READ_TEXT_H
#define CGEN_READ_TEXT_H

#include "01-target/choice.h"
#include "04-read/reader.h"

void find_target_in_text(Compilation *compilation, TargetRequest *request);
void read_text(Reader *reader, const Source *source);

#endif
