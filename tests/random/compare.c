/* The host's run says what each program must write. Programs are judged in a child process, which
 * is replaced if one of them kills it. */
#include "compare.h"
#include "runs.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* Of CPU time. A host that runs long is in a loop that a reduction has made endless. */
enum { STAGE_MILLISECONDS = 20000, HOST_MILLISECONDS = 300 };

typedef struct Progress {
    int done;
    const char *stage;
} Progress;

typedef struct Batch {
    const Trial *trial;
    const Program *programs;
    int count;
    bool asks_llc;
    bool is_hasty; /* as `library` was compiled */
    void *library;
    GBytes *llc_code;
    CgenSession *session;
    Progress *progress; /* shared with the process that does the work */
} Batch;

static Buffers initial, expected, actual;

static void report(const Trial *trial, const Program *program, const char *stage,
                   const char *what) {
    printf("seed %" PRIu64 " (-mcpu=%s -mattr=%s -O%d): %s: %s\n    %s%" PRIu64 "\n", program->seed,
           program->chip->processor, program->chip->features, program->level, stage, what,
           trial->command, program->seed);
    fflush(stdout);
}

static void begin_stage(const Batch *batch, const char *name, int milliseconds) {
    batch->progress->stage = name;
    struct itimerval limit = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}};
    setitimer(ITIMER_VIRTUAL, &limit, NULL);
}

/* The work memory starts as a copy of the input, so that loads from it give varied bits. */
static void prepare(const Program *program) {
    generate_input(program->seed, initial.input);
    memcpy(initial.output, initial.input, SLICE_BYTES);
    for (int lane = 1; lane <= program->lanes; lane++)
        memcpy(initial.output + lane * SLICE_BYTES, initial.input + lane * 24, WORK_BYTES);
}

static Buffers *reset(Buffers *buffers, const Program *program) {
    return memcpy(buffers, &initial, INPUT_BYTES + (1 + program->lanes) * SLICE_BYTES);
}

static bool is_nan_at(const uint8_t *output, int at) {
    static const uint64_t infinities[] = {0x7c00, 0x7f800000, 0x7ff0000000000000};
    int table = (at % SLICE_BYTES - WORK_BYTES) / SECTION_BYTES, bytes = 1 << table;
    if (at < SLICE_BYTES || table < TABLE_HALVES)
        return false;
    uint64_t bits = 0;
    memcpy(&bits, output + (at & -bytes), bytes);
    return (bits & ~(UINT64_C(1) << (8 * bytes - 1))) > infinities[table - TABLE_HALVES];
}

static char *find_difference(const Program *program) {
    int size = (1 + program->lanes) * SLICE_BYTES;
    for (int at = memcmp(expected.output, actual.output, size) ? 0 : size; at < size; at++) {
        if (expected.output[at] == actual.output[at] ||
            (is_nan_at(expected.output, at) && is_nan_at(actual.output, at)))
            continue;
        uint32_t right, wrong;
        memcpy(&right, expected.output + (at & -4), sizeof right);
        memcpy(&wrong, actual.output + (at & -4), sizeof wrong);
        return g_strdup_printf("slice %d has %08x at byte %d, where the host has %08x",
                               at / SLICE_BYTES, wrong, at % SLICE_BYTES & -4, right);
    }
    return NULL;
}

static char *try_code(const Batch *batch, const Program *program, GBytes *code) {
    begin_stage(batch, "simulator", STAGE_MILLISECONDS);
    char *complaint = simulate(batch->session, program, code, reset(&actual, program));
    if (complaint)
        return complaint;
    begin_stage(batch, "difference", STAGE_MILLISECONDS);
    return find_difference(program);
}

static char *compile(const Batch *batch, const Program *program, GBytes **code) {
    begin_stage(batch, "cgen", STAGE_MILLISECONDS);
    g_autoptr(GString) text = g_string_new(program->text->str);
    char *complaint = batch->trial->passes ? run_passes(text, batch->trial->passes) : NULL;
    return complaint ? complaint : compile_with_cgen(batch->session, program, text, code);
}

static char *try_cgen(const Batch *batch, const Program *program) {
    g_autoptr(GBytes) code = batch->trial->code ? g_bytes_ref(batch->trial->code) : NULL;
    char *complaint = code ? NULL : compile(batch, program, &code);
    if (complaint || (complaint = try_code(batch, program, code)))
        return complaint;
    begin_stage(batch, "checker", STAGE_MILLISECONDS);
    return check_waits(batch->session, code);
}

static char *try_llc(const Batch *batch, const Program *program) {
    g_autoptr(GBytes) code = batch->llc_code ? g_bytes_ref(batch->llc_code) : NULL;
    char *complaint = code ? NULL : compile_with_llc(program, 1, &code);
    return complaint ? complaint : try_code(batch, program, code);
}

static void expect(const Batch *batch, const Program *program, void *library) {
    begin_stage(batch, "host", HOST_MILLISECONDS);
    run_on_host(program, (HostKernel *)dlsym(library, program->kernel), reset(&expected, program));
}

static char *expect_carefully(const Batch *batch, const Program *program) {
    begin_stage(batch, "host", STAGE_MILLISECONDS);
    void *library;
    char *complaint = compile_for_host(program, 1, false, &library);
    if (!complaint) {
        expect(batch, program, library);
        dlclose(library);
    }
    return complaint;
}

static void pass(const Batch *batch, const Program *program) {
    Tally *tally = batch->trial->tally;
    g_autofree char *opinion = batch->asks_llc ? try_llc(batch, program) : NULL;
    if (opinion)
        printf("note: only llc fails for seed %" PRIu64 ": %s\n", program->seed, opinion);
    if (batch->asks_llc)
        ++*(opinion ? &tally->llc_differed : &tally->llc_agreed);
    tally->passed++;
}

static void judge(const Batch *batch, const Program *program) {
    prepare(program);
    expect(batch, program, batch->library);
    char *complaint = try_cgen(batch, program);
    if (complaint && batch->is_hasty) {
        g_free(complaint);
        complaint = expect_carefully(batch, program);
        complaint = complaint ? complaint : try_cgen(batch, program);
    }
    if (!complaint) {
        pass(batch, program);
        return;
    }
    const char *stage = batch->progress->stage;
    g_autofree char *opinion = try_llc(batch, program);
    g_autofree char *both =
        g_strdup_printf("%s\n    llc's code: %s", complaint, opinion ? opinion : "as on the host");
    report(batch->trial, program, stage, both);
    g_free(complaint);
}

static _Noreturn void judge_the_rest(const Batch *batch) {
    for (int *done = &batch->progress->done; *done < batch->count; ++*done)
        judge(batch, &batch->programs[*done]);
    fflush(stdout);
    _exit(0);
}

static void judge_in_children(const Batch *batch) {
    while (batch->progress->done < batch->count) {
        if (fork() == 0)
            judge_the_rest(batch);
        int status;
        wait(&status);
        if (status)
            report(batch->trial, &batch->programs[batch->progress->done++], batch->progress->stage,
                   WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "an early exit");
    }
}

static void judge_compiled(Batch *batch) {
    /* If llc fails on the batch, it gets each program alone. */
    if (batch->asks_llc)
        g_free(compile_with_llc(batch->programs, batch->count, &batch->llc_code));
    batch->session = cgen_session_new();
    batch->progress =
        mmap(NULL, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    judge_in_children(batch);
    munmap(batch->progress, sizeof(Progress));
    cgen_session_free(batch->session);
    g_bytes_unref(batch->llc_code);
    dlclose(batch->library);
}

void judge_batch(const Trial *trial, const Program *programs, int count, bool asks_llc) {
    Batch batch = {trial, programs, count, .asks_llc = asks_llc, .is_hasty = count > 1};
    g_autofree char *complaint = compile_for_host(programs, count, batch.is_hasty, &batch.library);
    if (!complaint) {
        judge_compiled(&batch);
    } else if (count == 1) {
        report(trial, programs, "host", complaint);
    } else {
        judge_batch(trial, programs, count / 2, asks_llc);
        judge_batch(trial, programs + count / 2, count - count / 2, asks_llc);
    }
}
