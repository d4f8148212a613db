/* The IR as text for people: one instruction a line, with values and blocks by their numbers. */
#ifndef CGEN_IR_PRINT_H
#define CGEN_IR_PRINT_H

#include "00-support/text.h"
#include "03-ir/function.h"

void print_module(Writer writer, const Compilation *compilation);
void print_function(Writer writer, const Function *function);
/* Without a newline. */
void print_ir_instruction(Writer writer, const Function *function, Value value);
/* The type in LLVM's syntax, for a message; a long one is cut short. Lies in the module's arena. */
const char *type_text(Compilation *compilation, Type type);
/* As LLVM spells a CgenAtomic; NULL past the last. */
const char *atomic_name(uint32_t atomic);

#endif
