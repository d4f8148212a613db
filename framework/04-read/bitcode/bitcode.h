/* The reader of LLVM's bitcode, as LLVM 15 to 22 write it. */
#ifndef CGEN_READ_BITCODE_H
#define CGEN_READ_BITCODE_H

#include "01-target/choice.h"
#include "04-read/reader.h"

void find_target_in_bitcode(Compilation *compilation, TargetRequest *request);
/* Reads all but the functions' bodies, which it adds to the reader's `unread`. */
void read_bitcode(Reader *reader, const Source *source);
void read_bitcode_body(const struct UnreadBody *unread);
/* All of them, before another file is read. */
void read_bitcode_bodies(Reader *reader);

#endif
