/* Looking at machine code, after any pass from selection on. */
#ifndef CGEN_MACHINE_INSPECT_H
#define CGEN_MACHINE_INSPECT_H

#include "00-support/text.h"
#include "09-machine/machine.h"

void print_machine_instruction(Writer writer, const MachineFunction *machine,
                               const MachineInstruction *instruction);
void print_machine_function(Writer writer, const MachineFunction *machine);
/* Fails, naming the instruction, if the function breaks a rule of machine.h. */
void verify_machine_function(const MachineFunction *machine);
/* Fails with a fault that a verifier has found. The instruction may be NULL. */
_Noreturn void fail_verification(const MachineFunction *machine, uint32_t block,
                                 const MachineInstruction *instruction, const char *fault);

#endif
