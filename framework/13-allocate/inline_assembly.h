#ifndef CGEN_ALLOCATE_INLINE_ASSEMBLY_H
#define CGEN_ALLOCATE_INLINE_ASSEMBLY_H

#include "09-machine/machine.h"

/* Appends to the machine's output the instructions of a CGEN_PSEUDO_ASSEMBLY whose operands are
 * registers. */
void expand_inline_assembly(MachineFunction *machine, const MachineInstruction *pseudo);

/* The steps of that, whose results lie in the scratch arena. */

/* The text with each `$` replaced, terminated. */
char *substitute_operands(MachineFunction *machine, const MachineInstruction *pseudo);

typedef struct Statement {
    const char *text, *end;
    bool is_label; /* whose name the text is */
} Statement;

typedef ARRAY(Statement) Statements;

Statements split_statements(Compilation *compilation, CgenLocation location, char *text);
const char *skip_name(const char *text, const char *end);
/* What follows the directive's name, or NULL if the statement is not that directive. */
const char *directive_arguments(Statement statement, const char *name);

#endif
