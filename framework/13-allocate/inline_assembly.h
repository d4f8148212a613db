#ifndef CGEN_ALLOCATE_INLINE_ASSEMBLY_H
#define CGEN_ALLOCATE_INLINE_ASSEMBLY_H

#include "02-encoding/encoding.h"
#include "09-machine/machine.h"

#include <cgen/ir.h>

/* An earlier piece that was one instruction. A zeroed one is none. */
typedef struct Precedent {
    const CgenSignature *call;
    MachineInstruction pseudo, instruction;
    uint8_t
        sources[MAX_OPERANDS]; /* by the instruction's operand: one more than the pseudo's, or 0 */
} Precedent;

/* Appends to the machine's output the instructions of a CGEN_PSEUDO_ASSEMBLY whose operands are
 * registers. The precedent is passed from one piece of a function to the next. */
void expand_inline_assembly(MachineFunction *machine, const MachineInstruction *pseudo,
                            Precedent *precedent);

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

/* Takes the piece for the precedent, if it is simple enough to be one. */
void set_precedent(Precedent *precedent, const Compilation *compilation,
                   const MachineInstruction *pseudo, const MachineInstruction *instruction);
/* Gives the piece's instruction, if it is the precedent's with other registers. */
bool follow_precedent(const Precedent *precedent, const Compilation *compilation,
                      const MachineInstruction *pseudo, InstructionBuffer *buffer);

#endif
