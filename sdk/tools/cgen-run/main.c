/* cgen-run: runs a kernel of a code object on the simulator. */
#include "arguments.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tool.h>

static const char help[] =
    "usage: cgen-run CODE_OBJECT KERNEL --global-size X[,Y[,Z]] --local-size X[,Y[,Z]]\n"
    "                [OPTION...] [ARGUMENT...]\n"
    "\n"
    "Runs a kernel on the CPU. Sizes count work-items.\n"
    "\n"
    "  --global-offset X[,Y[,Z]]\n"
    "  --dynamic-lds BYTES   added to the kernel's own\n"
    "  --stack BYTES         for each work-item, if the kernel's has no bound (16384)\n"
    "  --steps COUNT         give up after so many instructions (100000000)\n"
    "  --stats               print the instructions that ran, and an estimate of cycles\n"
    "  --trace               print each instruction as it runs, with its first operand\n"
    "  --junk SEED           vary unset registers and memory, and the order of waves\n"
    "  --synthetic SEED      make up arguments and memory, and print what changes\n"
    "  --size NUMBER         with --synthetic: the value of every integer argument\n"
    "  --races waves|items   with --synthetic: bytes that these race for hold junk\n"
    "\n"
    "One ARGUMENT for each of the kernel's parameters:\n"
    "  TYPE:1,2              a value. TYPE is i8..i64, u8..u64, x8..x64, f32 or f64\n"
    "  bytes:HEX             a value, in memory order\n"
    "  TYPE[]:1,2,3          a buffer, printed if it changes\n"
    "  TYPE[COUNT][:LIST]    likewise; zeros, or LIST repeated, or continued as in 0,2,...\n"
    "  buffer:FILE           a buffer, written back after a good run\n"
    "  local:BYTES           a pointer to LDS\n"
    "  null\n"
    "  image:FORMAT:WxH:BUFFER   such as image:rgba32f:4x4:buffer:FILE\n"
    "  sampler:WORD,WORD     normalized, linear, repeat, mirrored-repeat, clamp, clamp-to-edge\n";

typedef enum Option {
    OPTION_GLOBAL_SIZE,
    OPTION_LOCAL_SIZE,
    OPTION_GLOBAL_OFFSET,
    OPTION_DYNAMIC_LDS,
    OPTION_STACK,
    OPTION_STEPS,
    OPTION_STATS,
    OPTION_TRACE,
    OPTION_JUNK,
    OPTION_SYNTHETIC,
    OPTION_SIZE,
    OPTION_RACES,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
} Option;

static const Flag flags[] = {
    {"global-size", FLAG_VALUE, OPTION_GLOBAL_SIZE, NULL},
    {"local-size", FLAG_VALUE, OPTION_LOCAL_SIZE, NULL},
    {"global-offset", FLAG_VALUE, OPTION_GLOBAL_OFFSET, NULL},
    {"dynamic-lds", FLAG_VALUE, OPTION_DYNAMIC_LDS, NULL},
    {"stack", FLAG_VALUE, OPTION_STACK, NULL},
    {"steps", FLAG_VALUE, OPTION_STEPS, NULL},
    {"stats", FLAG_SWITCH, OPTION_STATS, NULL},
    {"trace", FLAG_SWITCH, OPTION_TRACE, NULL},
    {"junk", FLAG_VALUE, OPTION_JUNK, NULL},
    {"synthetic", FLAG_VALUE, OPTION_SYNTHETIC, NULL},
    {"size", FLAG_VALUE, OPTION_SIZE, NULL},
    {"races", FLAG_VALUE, OPTION_RACES, NULL},
    {"help", FLAG_SWITCH, OPTION_HELP, NULL},
    {"version", FLAG_SWITCH, OPTION_VERSION, NULL},
    {0},
};

enum { DEFAULT_STACK_BYTES = 16384, DEFAULT_STEPS = 100000000 };

static void print_statistic(void *user, const char *name, uint64_t value) {
    (void)user;
    printf("%s: %" PRIu64 "\n", name, value);
}

static void print_line(void *user, const char *line) {
    (void)user;
    puts(line);
}

static void print_written(void *user, uint64_t address, const uint8_t *bytes, uint64_t size) {
    (void)user;
    printf("0x%" PRIx64 ": 0x", address);
    while (size > 0)
        printf("%02x", bytes[--size]);
    printf("\n");
}

static uint64_t number_of(const char *const *values, Option option, uint64_t most,
                          uint64_t otherwise) {
    return values[option] ? parse_unsigned(flags[option].name, values[option], most) : otherwise;
}

/* Returns how many dimensions the option gives. */
static uint32_t take_sizes(const char *const *values, Option option, uint32_t sizes[3]) {
    uint64_t given[3] = {1, 1, 1};
    if (!values[option])
        die("--%s is needed", flags[option].name);
    uint32_t count = parse_sizes(flags[option].name, values[option], ',', UINT32_MAX, given);
    for (int axis = 0; axis < 3; axis++)
        sizes[axis] = (uint32_t)given[axis];
    return count;
}

static CgenRaces races_of(const char *word) {
    if (!word)
        return CGEN_RACES_IGNORED;
    if (strcmp(word, "waves") != 0 && strcmp(word, "items") != 0)
        die("--races takes waves or items");
    return *word == 'w' ? CGEN_RACES_OF_WAVES : CGEN_RACES_OF_WORK_ITEMS;
}

static CgenLaunch launch_of(const char *const *values) {
    CgenLaunch launch = {
        .size = sizeof launch,
        .dimensions = 1,
        .dynamic_local_bytes = (uint32_t)number_of(values, OPTION_DYNAMIC_LDS, UINT32_MAX, 0),
        .stack_bytes = (uint32_t)number_of(values, OPTION_STACK, UINT32_MAX, DEFAULT_STACK_BYTES),
        .step_limit = number_of(values, OPTION_STEPS, UINT64_MAX, DEFAULT_STEPS),
        .synthetic_seed = (uint32_t)number_of(values, OPTION_SYNTHETIC, UINT32_MAX, 0),
        .synthetic_size = (uint32_t)number_of(values, OPTION_SIZE, UINT32_MAX, 0),
        .races = races_of(values[OPTION_RACES]),
        .junk_seed = (uint32_t)number_of(values, OPTION_JUNK, UINT32_MAX, 0),
        .report = values[OPTION_STATS] ? print_statistic : NULL,
        .trace = values[OPTION_TRACE] ? print_line : NULL,
        .written = print_written};
    if (values[OPTION_SYNTHETIC] && !launch.synthetic_seed)
        die("--synthetic takes a seed of at least 1");
    if (!launch.synthetic_seed || values[OPTION_GLOBAL_SIZE]) {
        launch.dimensions = take_sizes(values, OPTION_GLOBAL_SIZE, launch.global_size);
        take_sizes(values, OPTION_LOCAL_SIZE, launch.local_size);
    } else if (values[OPTION_LOCAL_SIZE]) {
        launch.dimensions = take_sizes(values, OPTION_LOCAL_SIZE, launch.local_size);
    }
    if (values[OPTION_GLOBAL_OFFSET])
        parse_sizes("global-offset", values[OPTION_GLOBAL_OFFSET], ',', UINT64_MAX,
                    launch.global_offset);
    return launch;
}

/* `words` are the code object, the kernel and its arguments. The memory lasts until the exit. */
static bool run(CgenLaunch launch, const char *const *words, uint32_t word_count) {
    if (word_count < 2)
        die("a code object and a kernel's name are needed; see --help");
    CgenSource object = read_input(words[0]);
    CgenArgument *arguments = g_new0(CgenArgument, word_count);
    Destination *destinations = g_new0(Destination, word_count);
    launch.code_object = object.bytes;
    launch.code_object_size = object.size - 1; /* without the terminator */
    launch.kernel = words[1];
    launch.arguments = arguments;
    launch.argument_count = word_count - 2;
    for (uint32_t i = 0; i < launch.argument_count; i++)
        arguments[i] = parse_argument(words[i + 2], &destinations[i]);
    CgenResult *result = cgen_run(cgen_session_new(), &launch);
    fflush(stdout);
    print_diagnostics(result);
    for (uint32_t i = 0; result->succeeded && i < launch.argument_count; i++)
        deliver_argument(i, &arguments[i], &destinations[i]);
    return result->succeeded;
}

int main(int count, char **rest) {
    const char *values[OPTION_COUNT] = {0};
    g_autofree const char **words = g_new0(const char *, count);
    uint32_t word_count = 0;
    for (rest++; *rest;) {
        Argument argument = next_argument(&rest, flags);
        if (!argument.flag)
            words[word_count++] = argument.value;
        else
            values[argument.flag->id] =
                argument.flag->kind == FLAG_VALUE || argument.choice ? argument.value : NULL;
    }
    if (values[OPTION_HELP])
        return fputs(help, stdout) == EOF;
    if (values[OPTION_VERSION])
        return printf("cgen-run %s\n", cgen_version()) < 0;
    return run(launch_of(values), words, word_count) ? EXIT_SUCCESS : EXIT_FAILURE;
}
