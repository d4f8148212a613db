/* random-programs: compares cgen's code for seeded random kernels with an outside reference. */
#include "compare.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BATCH_SIZE = 300, LLC_BATCH_SIZE = 60 };

static gint64 first, count = 1;
static int jobs = 1, scale = 1;
static gboolean prints;
static char *passes, *source_file, *code_file, *llc_share = "lanes";

static const GOptionEntry entries[] = {
    {"first", 0, 0, G_OPTION_ARG_INT64, &first, "The first seed; 0", "SEED"},
    {"count", 0, 0, G_OPTION_ARG_INT64, &count, "How many programs to run; 1", "N"},
    {"jobs", 0, 0, G_OPTION_ARG_INT, &jobs, "How many processes work at once; 1", "N"},
    {"scale", 0, 0, G_OPTION_ARG_INT, &scale, "Make programs N times as long", "N"},
    {"passes", 0, 0, G_OPTION_ARG_STRING, &passes, "Give cgen what opt makes of them", "PASSES"},
    {"llc", 0, 0, G_OPTION_ARG_STRING, &llc_share, "For which programs llc's code runs too; lanes",
     "none|lanes|all"},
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

static void run_batch(const Trial *trial, GArray *batch, bool asks_llc) {
    if (batch->len)
        judge_batch(trial, (Program *)batch->data, (int)batch->len, asks_llc);
    for (guint i = 0; i < batch->len; i++)
        g_string_free(g_array_index(batch, Program, i).text, true);
    g_array_set_size(batch, 0);
}

static Program next_program(Tally *tally, uint64_t seed, GBytes *source) {
    Program program = generate_program(seed, scale);
    if (source)
        g_string_assign(program.text, g_bytes_get_data(source, NULL));
    tally->instructions += program.instructions;
    for (int trait = 0; trait < TRAIT_COUNT; trait++)
        tally->traits[trait] += has_trait(&program, trait);
    return program;
}

static bool needs_llc(const Program *program) {
    return g_str_equal(llc_share, "all") ||
           (g_str_equal(llc_share, "lanes") && has_trait(program, TRAIT_LANES));
}

/* Programs wait in batches: one for each chip if llc gets them too, and one for all others. */
static void run_programs(const Trial *trial, int job, GBytes *source) {
    g_autoptr(GHashTable) batches =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (gint64 index = job; index < count; index += jobs) {
        Program program = next_program(trial->tally, first + index, source);
        void *chip = needs_llc(&program) ? (void *)program.chip : NULL;
        GArray *batch = g_hash_table_lookup(batches, chip);
        if (!batch)
            g_hash_table_insert(batches, chip, batch = g_array_new(false, false, sizeof program));
        g_array_append_val(batch, program);
        if (batch->len * scale >= (chip ? LLC_BATCH_SIZE : BATCH_SIZE))
            run_batch(trial, batch, chip);
    }
    GHashTableIter rest;
    g_hash_table_iter_init(&rest, batches);
    for (void *chip, *batch; g_hash_table_iter_next(&rest, &chip, &batch);)
        run_batch(trial, batch, chip);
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
    g_setenv("LLVM_DISABLE_SYMBOLIZATION", "1", true); /* which makes a crash of llc slow */
    run_programs(trial, job, source);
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
    if (!g_strv_contains((const char *[]){"none", "lanes", "all", NULL}, llc_share))
        quit("--llc takes none, lanes or all");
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
            work(&(Trial){tally, command, passes, code}, job, source);
    while (wait(NULL) > 0)
        continue;
    summarise(tally);
    return tally->passed != (uint64_t)count;
}
