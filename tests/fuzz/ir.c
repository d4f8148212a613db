/* IR, as text or bitcode. What the reader accepts is compiled to the end, with the verifiers on. */
#include "harness.h"

void try_input(CgenSession *session, CgenSource input) {
    CgenOptions options = take_options(&input);
    judge_compilation(session, options, &input);
}
