/* Usage: benchmark-latency PROCESSOR FILE
 * Prints the median microseconds from IR text to a loadable object, in a session that is warm. */
#include <cgen.h>
#include <glib.h>
#include <stdio.h>

enum { ROUNDS = 501 };

static int compare_times(const void *left, const void *right) {
    return (int)(*(const gint64 *)left - *(const gint64 *)right);
}

int main(int count, char **arguments) {
    g_autofree char *text = NULL;
    size_t size;
    if (count != 3 || !g_file_get_contents(arguments[2], &text, &size, NULL)) {
        g_printerr("error: give a processor and a file that can be read\n");
        return 1;
    }
    CgenSession *session = cgen_session_new();
    CgenOptions options = {
        .size = sizeof options, .processor = arguments[1], .output = CGEN_OUTPUT_LOADABLE};
    gint64 times[ROUNDS];
    bool succeeded = true;
    for (int round = 0; round < ROUNDS && succeeded; round++) {
        gint64 start = g_get_monotonic_time();
        CgenResult *result =
            cgen_compile(session, &options, &(CgenSource){arguments[2], text, size});
        succeeded = result->succeeded;
        if (!succeeded)
            g_printerr("error: %s\n", result->diagnostics[result->diagnostic_count - 1].message);
        cgen_result_free(result);
        times[round] = g_get_monotonic_time() - start;
    }
    cgen_session_free(session);
    if (!succeeded)
        return 1;
    qsort(times, ROUNDS, sizeof *times, compare_times);
    printf("%" G_GINT64_FORMAT "\n", times[ROUNDS / 2]);
    return 0;
}
