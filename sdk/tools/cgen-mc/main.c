/* cgen-mc: llvm-mc's command line over the library. */
#include "tool.h"

#include <cgen/assemble.h>
#include <glib.h>

static const char usage[] =
    "Usage: cgen-mc [FLAG...] [FILE|-]\n"
    "Assembles or disassembles. Flags take one dash or two, and '=' or a space.\n"
    "\n"
    "  -o FILE|-              the output; by default standard output\n"
    "  -filetype=KIND         asm (default), obj, hsaco (a loadable code object) or null\n"
    "  -show-encoding         add each instruction's bytes to assembly output\n"
    "  -disassemble           the input is bytes, written as 0x7e,0x02 or 0x7e 0x02\n"
    "  -mcpu=NAME             the processor; 'cgen -mcpu=help' lists them\n"
    "  --plugin NAME|PATH     the plugin; by default the one that has the processor\n"
    "  -mattr=+A,-B           turn features on and off\n"
    "  -triple=T, -arch=A     the target triple, or its architecture\n"
    "  -amdhsa-code-object-version=4|5|6\n"
    "                         unless a directive says otherwise; by default 6\n"
    "  --help, --version\n";

enum {
    OUTPUT,
    PROCESSOR,
    PLUGIN,
    TRIPLE,
    ARCHITECTURE,
    OBJECT_VERSION,
    FILE_TYPE,
    FEATURES,
    SHOW_ENCODING,
    DISASSEMBLE,
    ASSEMBLE,
    HELP,
    VERSION,
};

static const Flag flags[] = {
    {"o", FLAG_VALUE, OUTPUT, NULL},
    {"mcpu", FLAG_VALUE, PROCESSOR, NULL},
    {"plugin", FLAG_VALUE, PLUGIN, NULL},
    {"triple", FLAG_VALUE, TRIPLE, NULL},
    {"arch", FLAG_VALUE, ARCHITECTURE, NULL},
    {"amdhsa-code-object-version", FLAG_VALUE, OBJECT_VERSION, "4|5|6"},
    {"filetype", FLAG_VALUE, FILE_TYPE, "asm|obj|hsaco|null"}, /* by CgenOutput */
    {"mattr", FLAG_VALUE, FEATURES, NULL},
    {"show-encoding", FLAG_SWITCH, SHOW_ENCODING, NULL},
    {"disassemble", FLAG_SWITCH, DISASSEMBLE, NULL},
    {"assemble", FLAG_SWITCH, ASSEMBLE, NULL},
    {"help", FLAG_SWITCH, HELP, NULL},
    {"h", FLAG_SWITCH, HELP, NULL},
    {"version", FLAG_SWITCH, VERSION, NULL},
    {0},
};

typedef struct Command {
    CgenOptions options;
    CgenTargetOption version;
    const char *input, *output;
    GString *features;
    bool shows_encoding, disassembles;
} Command;

static void apply_flag(Command *command, Argument argument) {
    CgenOptions *options = &command->options;
    const char **texts[] = {
        [OUTPUT] = &command->output,
        [PROCESSOR] = &options->processor,
        [PLUGIN] = &options->plugin,
        [TRIPLE] = &options->triple,
        [ARCHITECTURE] = &options->architecture,
    };
    switch (argument.flag->id) {
    case OBJECT_VERSION:
        command->version = (CgenTargetOption){argument.flag->name, argument.value};
        options->target_options = &command->version;
        options->target_option_count = 1;
        break;
    case FILE_TYPE:
        options->output = argument.choice;
        break;
    case FEATURES:
        g_string_append_printf(command->features, "%s,", argument.value);
        break;
    case SHOW_ENCODING:
        command->shows_encoding = argument.choice;
        break;
    case DISASSEMBLE:
    case ASSEMBLE:
        command->disassembles = argument.choice && argument.flag->id == DISASSEMBLE;
        break;
    case HELP:
    case VERSION: {
        const char *text =
            argument.flag->id == HELP ? usage : g_strdup_printf("cgen-mc %s\n", cgen_version());
        write_output("-", text, strlen(text));
        exit(0);
    }
    default:
        *texts[argument.flag->id] = *argument.value ? argument.value : NULL;
    }
}

static void parse_command(Command *command, char **rest) {
    while (*rest) {
        Argument argument = next_argument(&rest, flags);
        if (argument.flag)
            apply_flag(command, argument);
        else if (command->input)
            die("there are two inputs, '%s' and '%s'", command->input, argument.value);
        else
            command->input = argument.value;
    }
    if (command->disassembles && command->options.output != CGEN_OUTPUT_ASSEMBLY)
        die("-disassemble gives assembly, and no other -filetype");
    command->options.features = command->features->str;
}

int main(int count G_GNUC_UNUSED, char **arguments) {
    g_autoptr(GString) features = g_string_new("");
    Command command = {.options.size = sizeof command.options, .features = features};
    parse_command(&command, arguments + 1);
    CgenSource source = read_input(command.input ? command.input : "-");
    CgenSession *session = cgen_session_new();
    CgenResult *result = cgen_assemble(session, &command.options, &source,
                                       (command.shows_encoding ? CGEN_SHOW_ENCODING : 0) |
                                           (command.disassembles ? CGEN_DISASSEMBLE : 0));
    print_diagnostics(result);
    /* The good lines of a listing are shown in spite of errors, but replace no file. */
    const char *path = command.output ? command.output : "-";
    bool succeeded = result->succeeded;
    bool is_shown = command.options.output == CGEN_OUTPUT_ASSEMBLY && g_str_equal(path, "-");
    if ((succeeded || is_shown) && command.options.output != CGEN_OUTPUT_NONE)
        write_output(path, result->output ? result->output : "", result->output_size);
    cgen_result_free(result);
    cgen_session_free(session);
    g_free((void *)source.bytes);
    return !succeeded;
}
