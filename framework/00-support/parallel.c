#define _GNU_SOURCE /* affinity */
#include "00-support/parallel.h"

#include <pthread.h>
#include <sched.h>

void compilation_branch(Compilation *branch, const Compilation *main) {
    *branch = (Compilation){.context = main->context,
                            .options = main->options,
                            .source = main->source,
                            .target = main->target,
                            .family = main->family,
                            .module = main->module,
                            .object = main->object,
                            .report = main->report,
                            .pass_count = main->pass_count,
                            .pass_times = main->pass_times};
    branch->context.family_state = NULL;
    compilation_use_pool(branch, main->scratch.pool);
}

/* Linux may queue a new thread behind its maker for some milliseconds, though other cores are idle.
 */
static void send_to_another_core(pthread_t thread) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed))
        return;
    cpu_set_t others = allowed;
    CPU_CLR(sched_getcpu(), &others);
    pthread_setaffinity_np(thread, sizeof others, &others);
    pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

void run_on_threads(uint32_t thread_count, void *(*work)(void *), void *data) {
    pthread_t others[MOST_THREADS];
    uint32_t count = 0;
    while (count + 1 < thread_count && !pthread_create(&others[count], NULL, work, data))
        send_to_another_core(others[count++]);
    work(data);
    while (count)
        pthread_join(others[--count], NULL);
}
