/* cgen: llc's command line over the library. */
#include "batch.h"
#include "tool.h"

#include <glib.h>
#include <stdio.h>

static const char usage[] =
    "Usage: cgen [FLAG...] [FILE...|-]\n"
    "Compiles LLVM IR, as text or bitcode. Flags take one dash or two, and '=' or a space.\n"
    "\n"
    "  -o FILE|-              the output; in.ll gives in.s, and standard input standard output\n"
    "  -filetype=KIND         asm (default), obj, hsaco (a loadable code object) or null\n"
    "  -mcpu=NAME             the processor; by default the module's. 'help' lists them\n"
    "  --plugin NAME|PATH     the plugin; by default the one that has the processor\n"
    "  -mattr=+A,-B           turn features on and off\n"
    "  -mtriple=T, -march=A   the target triple, or its architecture\n"
    "  -O0, -O1, -O2, -O3     the level of optimisation; by default -O2\n"
    "  -j N                   compile functions and files on N threads; 0 is one for each core\n"
    "  --link FILE            take missing definitions from this IR; may be repeated\n"
    "  -amdhsa-code-object-version=4|5|6\n"
    "                         by default the module's\n"
    "  --report[=json]        say what each kernel needs, and where its registers go\n"
    "  -verify-machineinstrs  check the code after every pass\n"
    "  -print-after=PASS      print the code after a pass, or after 'all', to standard error\n"
    "  -stop-after=PASS       run no later pass, and write no output\n"
    "  -time-passes           print the time of each pass to standard error\n"
    "  --help, --version\n"
    "\n"
    "Plugins are looked for in CGEN_PLUGIN_PATH, then in lib/cgen beside the program's folder.\n";

enum {
    LEVEL = FIRST_OWN_FLAG,
    LEVEL_IN_NAME,
    THREADS,
    LINK,
    REPORT,
    VERIFY,
    PRINT_AFTER,
    PRINT_AFTER_ALL,
    STOP_AFTER,
    TIME_PASSES,
    HELP,
    VERSION,
    IGNORED,
};

static const Flag flags[] = {
    SHARED_FLAGS("mtriple", "march"),
    {"O", FLAG_VALUE, LEVEL, "0|1|2|3"},
    {"O0", FLAG_SWITCH, LEVEL_IN_NAME, NULL},
    {"O1", FLAG_SWITCH, LEVEL_IN_NAME, NULL},
    {"O2", FLAG_SWITCH, LEVEL_IN_NAME, NULL},
    {"O3", FLAG_SWITCH, LEVEL_IN_NAME, NULL},
    {"j", FLAG_VALUE, THREADS, NULL},
    {"link", FLAG_VALUE, LINK, NULL},
    {"report", FLAG_CHOICE, REPORT, "table|json"}, /* by CgenReport */
    {"verify-machineinstrs", FLAG_SWITCH, VERIFY, NULL},
    {"print-after", FLAG_VALUE, PRINT_AFTER, NULL},
    {"print-after-all", FLAG_SWITCH, PRINT_AFTER_ALL, NULL},
    {"stop-after", FLAG_VALUE, STOP_AFTER, NULL},
    {"time-passes", FLAG_SWITCH, TIME_PASSES, NULL},
    {"help", FLAG_SWITCH, HELP, NULL},
    {"h", FLAG_SWITCH, HELP, NULL},
    {"version", FLAG_SWITCH, VERSION, NULL},
    /* These tune LLVM's own passes, or ask for what cgen does anyway. */
    {"relocation-model", FLAG_VALUE, IGNORED, "static|pic|dynamic-no-pic"},
    {"code-model", FLAG_VALUE, IGNORED, "tiny|small|kernel|medium|large"},
    {"amdgpu-scalar-ir-passes", FLAG_SWITCH, IGNORED, NULL},
    {"amdgpu-early-inline-all", FLAG_SWITCH, IGNORED, NULL},
    {"amdgpu-function-calls", FLAG_SWITCH, IGNORED, NULL},
    {"amdgpu-internalize-symbols", FLAG_SWITCH, IGNORED, NULL},
    {"amdgpu-load-store-vectorizer", FLAG_SWITCH, IGNORED, NULL},
    {"amdgpu-enable-delay-alu", FLAG_SWITCH, IGNORED, NULL},
    {"amdgpu-enable-vopd", FLAG_SWITCH, IGNORED, NULL},
    {"amdgpu-dpp-combine", FLAG_SWITCH, IGNORED, NULL},
    {"amdgpu-sdwa-peephole", FLAG_SWITCH, IGNORED, NULL},
    {"amdgpu-use-amdgpu-trackers", FLAG_SWITCH, IGNORED, NULL},
    {"amdgpu-mfma-vgpr-form", FLAG_SWITCH, IGNORED, NULL},
    {"amdgpu-coerce-illegal-types", FLAG_SWITCH, IGNORED, NULL},
    {"amdgpu-atomic-optimizer-strategy", FLAG_VALUE, IGNORED, "DPP|Iterative|None"},
    {"amdgpu-sched-strategy", FLAG_VALUE, IGNORED, NULL},
    {"amdgpu-schedule-metric-bias", FLAG_VALUE, IGNORED, NULL},
    {"amdgpu-kernarg-preload-count", FLAG_VALUE, IGNORED, NULL},
    {"amdgpu-promote-alloca-to-vector-limit", FLAG_VALUE, IGNORED, NULL},
    {"amdgpu-unroll-threshold-private", FLAG_VALUE, IGNORED, NULL},
    {"amdgpu-unroll-threshold-local", FLAG_VALUE, IGNORED, NULL},
    {"asm-verbose", FLAG_SWITCH, IGNORED, NULL},
    {"disable-lsr", FLAG_SWITCH, IGNORED, NULL},
    {"disable-verify", FLAG_SWITCH, IGNORED, NULL},
    {"enable-misched", FLAG_SWITCH, IGNORED, NULL},
    {"enable-post-misched", FLAG_SWITCH, IGNORED, NULL},
    {"global-isel", FLAG_SWITCH, IGNORED, NULL},
    {"greedy-reverse-local-assignment", FLAG_SWITCH, IGNORED, NULL},
    {"lsr-drop-solution", FLAG_SWITCH, IGNORED, NULL},
    {"opaque-pointers", FLAG_SWITCH, IGNORED, NULL},
    {"misched", FLAG_VALUE, IGNORED, NULL},
    {"inline-threshold", FLAG_VALUE, IGNORED, NULL},
    {"unroll-threshold", FLAG_VALUE, IGNORED, NULL},
    {0},
};

typedef struct Command {
    SharedFlags shared;
    GArray *libraries;
    GPtrArray *inputs; /* their paths */
    GPtrArray *files;  /* what holds the bytes of inputs and libraries */
    CgenSession *session;
    Task *tasks;
} Command;

static _Noreturn void list_processors(void) {
    CgenSession *session = cgen_session_new();
    g_autoptr(GString) text = g_string_new("Processor        Plugin\n");
    CgenProcessorName name;
    for (size_t index = 0; cgen_session_processor(session, index, &name); index++)
        g_string_append_printf(text, "%-16s %s\n", name.processor, name.plugin);
    cgen_session_free(session);
    answer(text->str);
}

static CgenSource take_input(Command *command, const char *path) {
    GBytes *owner;
    CgenSource source = map_input(path, &owner);
    g_ptr_array_add(command->files, owner);
    return source;
}

static uint32_t parse_threads(const char *text) {
    enum { MOST_THREADS = 256 };
    char *end;
    unsigned long count = strtoul(text, &end, 10);
    if (!g_ascii_isdigit(*text) || *end || count > MOST_THREADS)
        die("-j takes a number of threads from 0 to %d, not '%s'", MOST_THREADS, text);
    return count ? (uint32_t)count : g_get_num_processors();
}

static void apply_flag(Command *command, Argument argument) {
    CgenOptions *options = &command->shared.options;
    const char *text = *argument.value ? argument.value : NULL;
    switch (argument.flag->id) {
    case LEVEL:
        options->level = CGEN_LEVEL_O0 + argument.choice;
        break;
    case LEVEL_IN_NAME:
        options->level = CGEN_LEVEL_O0 + (uint32_t)g_ascii_digit_value(argument.flag->name[1]);
        break;
    case THREADS:
        options->threads = parse_threads(argument.value);
        break;
    case LINK: {
        CgenSource library = take_input(command, argument.value);
        g_array_append_val(command->libraries, library);
        break;
    }
    case REPORT:
        options->report = CGEN_REPORT_TABLE + argument.choice;
        break;
    case VERIFY:
        options->verify = argument.choice;
        break;
    case PRINT_AFTER:
        options->print_after = text;
        break;
    case STOP_AFTER:
        options->stop_after = text;
        break;
    case PRINT_AFTER_ALL:
        options->print_after = argument.choice ? "all" : NULL;
        break;
    case TIME_PASSES:
        options->time_passes = argument.choice;
        break;
    case HELP:
        answer(usage);
    case VERSION:
        answer(g_strdup_printf("cgen %s\n", cgen_version()));
    default:
        break;
    }
}

static void parse_command(Command *command, char **rest) {
    *command = (Command){.shared.options.size = sizeof(CgenOptions),
                         .inputs = g_ptr_array_new(),
                         .files = g_ptr_array_new(),
                         .libraries = g_array_new(false, false, sizeof(CgenSource))};
    while (*rest) {
        if (g_str_has_prefix(*rest, "-j") && g_ascii_isdigit((*rest)[2])) { /* as in make */
            command->shared.options.threads = parse_threads(*rest++ + 2);
            continue;
        }
        Argument argument = next_argument(&rest, flags);
        if (!argument.flag)
            g_ptr_array_add(command->inputs, (char *)argument.value);
        else if (!apply_shared_flag(&command->shared, argument))
            apply_flag(command, argument);
    }
    if (!command->inputs->len)
        g_ptr_array_add(command->inputs, "-");
    command->shared.options.libraries = (void *)command->libraries->data;
    command->shared.options.library_count = command->libraries->len;
}

/* NULL if there is no output. */
static char *output_path(const Command *command, const char *input) {
    static const char endings[][8] = {".s", ".o", ".hsaco"}; /* by CgenOutput */
    if (command->shared.options.output == CGEN_OUTPUT_NONE || command->shared.options.stop_after)
        return NULL;
    if (command->shared.output || g_str_equal(input, "-"))
        return g_strdup(command->shared.output ? command->shared.output : "-");
    bool has_ending = g_str_has_suffix(input, ".ll") || g_str_has_suffix(input, ".bc");
    int stem = (int)(strlen(input) - (has_ending ? strlen(".ll") : 0));
    return g_strdup_printf("%.*s%s", stem, input, endings[command->shared.options.output]);
}

static void refuse_shared_outputs(const Command *command) {
    g_autoptr(GHashTable) outputs = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Task *task = command->tasks; task < command->tasks + command->inputs->len; task++)
        if (task->output && !g_hash_table_add(outputs, task->output))
            die("several inputs would be written to '%s'%s", task->output,
                command->shared.output ? "; leave out -o, or add a library with --link" : "");
}

int main(int count G_GNUC_UNUSED, char **arguments) {
    /* Is never freed: to unload and unmap one by one takes longer than to exit. */
    static Command command;
    parse_command(&command, arguments + 1);
    if (!g_strcmp0(command.shared.options.processor, "help"))
        list_processors();
    command.tasks = g_new(Task, command.inputs->len);
    for (uint32_t index = 0; index < command.inputs->len; index++) {
        const char *input = g_ptr_array_index(command.inputs, index);
        command.tasks[index] =
            (Task){.source = take_input(&command, input), .output = output_path(&command, input)};
    }
    if (command.inputs->len > 1)
        refuse_shared_outputs(&command);
    command.session = cgen_session_new();
    return !run_batch(command.session, command.shared.options, command.tasks, command.inputs->len);
}
