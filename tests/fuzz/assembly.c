/* Assembly, or a list of bytes for the disassembler if it starts as one. */
#include "harness.h"

#include <cgen/assemble.h>
#include <string.h>

void try_input(CgenSession *session, CgenSource input) {
    CgenOptions options = take_options(&input);
    bool is_bytes = input.size >= 2 && !memcmp(input.bytes, "0x", 2);
    uint32_t flags = CGEN_SHOW_ENCODING | (is_bytes ? CGEN_DISASSEMBLE : 0);
    judge(cgen_assemble(session, &options, &input, flags));
}
