#include "judge.h"

#include <glib.h>

static const char *error_of(const CgenResult *result) {
    for (size_t index = 0; index < result->diagnostic_count; index++)
        if (result->diagnostics[index].is_error)
            return result->diagnostics[index].message;
    return "";
}

bool judge(CgenResult *result) {
    const char *error = error_of(result);
    if (g_str_has_prefix(error, "internal error") || g_str_has_prefix(error, "bad machine code"))
        g_error("%s", error);
    bool succeeded = result->succeeded;
    g_assert_true(succeeded == !*error);
    cgen_result_free(result);
    return succeeded;
}

/* An intrinsic with a constant or a type that its instruction does not take is refused only when it
 * is encoded. The verifier gets there first, so it is right if the encoder agrees. */
bool judge_compilation(CgenSession *session, CgenOptions options, const CgenSource *source) {
    options.verify = true;
    CgenResult *verified = cgen_compile(session, &options, source);
    if (!g_str_has_prefix(error_of(verified), "bad machine code"))
        return judge(verified);
    options.verify = false;
    CgenResult *plain = cgen_compile(session, &options, source);
    if (plain->succeeded)
        return judge(verified);
    cgen_result_free(verified);
    return judge(plain);
}
