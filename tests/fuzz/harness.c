/* libFuzzer's entry points. All limits are on CPU time, so that a busy machine changes nothing. */
#include "harness.h"

#include <glib.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>

enum { SECONDS_FOR_ONE_INPUT = 10, MEMORY_LIMIT = 32 << 20 };

static CgenSession *session;

CgenOptions take_options(CgenSource *input) {
    static const char *const processors[] = {"gfx700", "gfx803",  "gfx900",  "gfx90a",
                                             "gfx950", "gfx1010", "gfx1100", "gfx1200"};
    uint8_t choice = input->size ? ((const uint8_t *)input->bytes)[--input->size] : 0;
    return (CgenOptions){.size = sizeof(CgenOptions),
                         .processor = processors[choice % G_N_ELEMENTS(processors)],
                         .output = choice / 8 % CGEN_OUTPUT_NONE,
                         .level = choice & 128 ? CGEN_LEVEL_O0 : CGEN_LEVEL_O2,
                         .memory_limit = MEMORY_LIMIT};
}

static void on_slow_input(int number G_GNUC_UNUSED) {
    abort();
}

/* NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter) */

/* libFuzzer sees the coverage only of plugins that are loaded before it starts. */
int LLVMFuzzerInitialize(int *count G_GNUC_UNUSED, char ***arguments G_GNUC_UNUSED) {
    session = cgen_session_new();
    cgen_session_processor(session, SIZE_MAX, &(CgenProcessorName){0});
    signal(SIGPROF, on_slow_input);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = SECONDS_FOR_ONE_INPUT}, NULL);
    try_input(session, (CgenSource){"input", bytes, size});
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    const char *seconds = getenv("FUZZ_SECONDS");
    if (seconds && clock() / CLOCKS_PER_SEC >= strtol(seconds, NULL, 10))
        raise(SIGUSR1); /* on which libFuzzer ends its run */
    return 0;
}

/* NOLINTEND(readability-identifier-naming, readability-non-const-parameter) */
