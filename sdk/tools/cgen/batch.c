/* Threads take one file after another. What a file has to say is held back until all files before
 * it have spoken, so that the messages are those of one thread. */
#include "batch.h"

#include "tool.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

typedef struct Batch {
    CgenSession *session;
    CgenOptions options;
    Task *tasks;
    uint32_t count;
    bool shows_progress;

    pthread_mutex_t lock; /* for the tasks' results, the outputs, and all that follows */
    uint32_t started, delivered;
    bool has_failed;
} Batch;

#define ERASE_LINE "\r\033[K"

static void deliver(Batch *batch, const Task *task) {
    const CgenResult *result = task->result;
    if (batch->shows_progress)
        fputs(ERASE_LINE, stderr);
    print_diagnostics(result);
    if (result->succeeded && task->output)
        write_output(task->output, result->output, result->output_size);
    FILE *stream = g_strcmp0(task->output, "-") ? stdout : stderr;
    if (result->report && (fputs(result->report, stream) < 0 || fflush(stream)))
        die("cannot write the report: %s", g_strerror(errno));
    batch->has_failed |= !result->succeeded;
    cgen_result_free(task->result);
}

static void *work(void *data) {
    Batch *batch = data;
    pthread_mutex_lock(&batch->lock);
    while (batch->started < batch->count) {
        Task *task = &batch->tasks[batch->started++];
        if (batch->shows_progress)
            fprintf(stderr, ERASE_LINE "compiling file %u of %u", batch->started, batch->count);
        pthread_mutex_unlock(&batch->lock);
        CgenResult *result = cgen_compile(batch->session, &batch->options, &task->source);
        pthread_mutex_lock(&batch->lock);
        task->result = result;
        while (batch->delivered < batch->count && batch->tasks[batch->delivered].result)
            deliver(batch, &batch->tasks[batch->delivered++]);
    }
    pthread_mutex_unlock(&batch->lock);
    return NULL;
}

bool run_batch(CgenSession *session, CgenOptions options, Task *tasks, uint32_t count) {
    /* Whole files share out best. Threads beyond their number go to their functions. */
    uint32_t thread_count = CLAMP(options.threads, 1, count);
    options.threads /= thread_count;
    Batch batch = {.session = session,
                   .options = options,
                   .tasks = tasks,
                   .count = count,
                   .shows_progress = count > 1 && isatty(STDERR_FILENO),
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    g_autofree pthread_t *others = g_new(pthread_t, thread_count);
    uint32_t other_count = 0;
    while (other_count + 1 < thread_count &&
           !pthread_create(&others[other_count], NULL, work, &batch))
        other_count++;
    work(&batch);
    while (other_count)
        pthread_join(others[--other_count], NULL);
    return !batch.has_failed;
}
