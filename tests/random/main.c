/* random-programs: compares cgen's code for seeded random kernels with an outside reference. */
#include "compare.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BATCH_SIZE = 250 };

static gint64 first, count = 1;
static int jobs = 1, scale = 1;
static gboolean prints, asks_llc;
static char *passes, *source_file, *code_file;

static const GOptionEntry entries[] = {
    {"first", 0, 0, G_OPTION_ARG_INT64, &first, "The first seed; 0", "SEED"},
    {"count", 0, 0, G_OPTION_ARG_INT64, &count, "How many programs to run; 1", "N"},
    {"jobs", 0, 0, G_OPTION_ARG_INT, &jobs, "How many processes work at once; 1", "N"},
    {"scale", 0, 0, G_OPTION_ARG_INT, &scale, "Make programs N times as long", "N"},
    {"passes", 0, 0, G_OPTION_ARG_STRING, &passes, "Give cgen what opt makes of them", "PASSES"},
    {"llc", 0, 0, G_OPTION_ARG_NONE, &asks_llc, "Run llc's code for every program too", NULL},
    {"print", 0, 0, G_OPTION_ARG_NONE, &prints, "Print the first program, and run none", NULL},
    {"source", 0, 0, G_OPTION_ARG_FILENAME, &source_file, "Take this IR for the seed's", "FILE"},
    {"code", 0, 0, G_OPTION_ARG_FILENAME, &code_file, "Take this code object for cgen's", "FILE"},
    {0}};

static _Noreturn void quit(const char *message) {
    fprintf(stderr, "random-programs: %s\n", message);
    exit(2);
}

static GBytes *read_file(const char *path) {
    char *bytes;
    gsize size;
    GError *error = NULL;
    if (path && !g_file_get_contents(path, &bytes, &size, &error))
        quit(error->message);
    return path ? g_bytes_new_take(bytes, size) : NULL;
}

static void print_program(void) {
    Program program = generate_program(first, scale);
    printf("; -mcpu=%s -mattr=%s -O%d\n%s", program.chip->processor, program.chip->features,
           program.level, program.text->str);
    g_string_free(program.text, true);
}

static void run_batch(const Trial *trial, uint64_t seed, int size, GBytes *source) {
    Program programs[BATCH_SIZE];
    for (int i = 0; i < size; i++) {
        programs[i] = generate_program(seed + i, scale);
        if (source)
            g_string_assign(programs[i].text, g_bytes_get_data(source, NULL));
        trial->tally->instructions += programs[i].instructions;
        for (int trait = 0; trait < TRAIT_COUNT; trait++)
            trial->tally->traits[trait] += has_trait(&programs[i], trait);
    }
    judge_batch(trial, programs, size);
    for (int i = 0; i < size; i++)
        g_string_free(programs[i].text, true);
}

static void remove_folder(const char *path) {
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));)
        g_remove(name);
    g_rmdir(path);
}

static _Noreturn void work(const Trial *trial, int job, GBytes *source) {
    char *folder = g_dir_make_tmp("random-programs-XXXXXX", NULL);
    if (!folder || g_chdir(folder))
        quit("cannot make a temporary folder");
    gint64 size = CLAMP((count + jobs - 1) / jobs, 1, MAX(BATCH_SIZE / scale, 1));
    for (gint64 done = job * size; done < count; done += jobs * size)
        run_batch(trial, first + done, (int)MIN(size, count - done), source);
    remove_folder(folder);
    _exit(0);
}

static void summarise(const Tally *tally) {
#define TRAIT_TEXT(name, text) text,
    static const char *const names[] = {TRAITS(TRAIT_TEXT)};
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    double milliseconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3 +
                          (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
    double total = (double)count;
    if (count > 1) {
        printf("A program has %.0f instructions and takes %.1f ms of CPU time, on average.\n",
               (double)tally->instructions / total, milliseconds / total);
        for (int trait = 0; trait < TRAIT_COUNT; trait++)
            printf("%.0f%% %s%s", 100 * (double)tally->traits[trait] / total, names[trait],
                   trait + 1 < TRAIT_COUNT ? ", " : ".\n");
        printf("llc's code gave the host's output for %" PRIu64 " programs, and not for %" PRIu64
               ".\n",
               tally->llc_agreed, tally->llc_differed);
    }
    printf("%" PRIu64 " passed, %" PRIu64 " failed\n", tally->passed, count - tally->passed);
}

int main(int argc, char **argv) {
    g_autoptr(GOptionContext) options = g_option_context_new(NULL);
    g_option_context_add_main_entries(options, entries, NULL);
    GError *error = NULL;
    if (!g_option_context_parse(options, &argc, &argv, &error))
        quit(error->message);
    if (argc > 1 || first < 0 || count < 1 || jobs < 1 || scale < 1)
        quit("it takes only options, with positive numbers; see --help");
    if (prints) {
        print_program();
        return 0;
    }
    g_autofree char *more = passes ? g_strdup_printf(" --passes '%s'", passes) : g_strdup("");
    g_autofree char *command = g_strdup_printf("%s --scale %d%s --first ", argv[0], scale, more);
    g_autoptr(GBytes) source = read_file(source_file), code = read_file(code_file);
    Tally *tally =
        mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (int job = 0; job < jobs; job++)
        if (fork() == 0)
            work(&(Trial){tally, command, passes, code, asks_llc}, job, source);
    while (wait(NULL) > 0)
        continue;
    summarise(tally);
    return tally->passed != (uint64_t)count;
}
