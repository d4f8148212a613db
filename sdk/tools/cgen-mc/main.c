/* cgen-mc: llvm-mc's command line over the library. */
#include "tool.h"

#include <cgen/assemble.h>
#include <glib.h>

static const char usage[] =
    "Usage: cgen-mc [FLAG...] [FILE|-]\n"
    "Assembles, disassembles or checks. Flags take one dash or two, and '=' or a space.\n"
    "\n"
    "  -o FILE|-              the output; by default standard output\n"
    "  -filetype=KIND         asm (default), obj, hsaco (a loadable code object) or null\n"
    "  -show-encoding         add each instruction's bytes to assembly output\n"
    "  -disassemble           the input is bytes, written as 0x7e,0x02 or 0x7e 0x02\n"
    "  -check                 report missing waits and no-ops; the input may be a code object\n"
    "  -mcpu=NAME             the processor; 'cgen -mcpu=help' lists them\n"
    "  --plugin NAME|PATH     the plugin; by default the one that has the processor\n"
    "  -mattr=+A,-B           turn features on and off\n"
    "  -triple=T, -arch=A     the target triple, or its architecture\n"
    "  -amdhsa-code-object-version=4|5|6\n"
    "                         unless a directive says otherwise; by default 6\n"
    "  --help, --version\n";

enum { SHOW_ENCODING = FIRST_OWN_FLAG, DISASSEMBLE, ASSEMBLE, CHECK, HELP, VERSION };

static const Flag flags[] = {
    SHARED_FLAGS("triple", "arch"),
    {"show-encoding", FLAG_SWITCH, SHOW_ENCODING, NULL},
    {"disassemble", FLAG_SWITCH, DISASSEMBLE, NULL},
    {"assemble", FLAG_SWITCH, ASSEMBLE, NULL},
    {"check", FLAG_SWITCH, CHECK, NULL},
    {"help", FLAG_SWITCH, HELP, NULL},
    {"h", FLAG_SWITCH, HELP, NULL},
    {"version", FLAG_SWITCH, VERSION, NULL},
    {0},
};

typedef struct Command {
    SharedFlags shared;
    const char *input;
    bool shows_encoding, disassembles, checks;
} Command;

static void apply_flag(Command *command, Argument argument) {
    switch (argument.flag->id) {
    case SHOW_ENCODING:
        command->shows_encoding = argument.choice;
        break;
    case DISASSEMBLE:
    case ASSEMBLE:
        command->disassembles = argument.choice && argument.flag->id == DISASSEMBLE;
        break;
    case CHECK:
        command->checks = argument.choice;
        break;
    case HELP:
        answer(usage);
    default:
        answer(g_strdup_printf("cgen-mc %s\n", cgen_version()));
    }
}

static void parse_command(Command *command, char **rest) {
    while (*rest) {
        Argument argument = next_argument(&rest, flags);
        if (!argument.flag && command->input)
            die("there are two inputs, '%s' and '%s'", command->input, argument.value);
        if (!argument.flag)
            command->input = argument.value;
        else if (!apply_shared_flag(&command->shared, argument))
            apply_flag(command, argument);
    }
    if (command->disassembles && command->shared.options.output != CGEN_OUTPUT_ASSEMBLY)
        die("-disassemble gives assembly, and no other -filetype");
    if (command->checks && (command->disassembles || command->shows_encoding))
        die("-check gives no listing, and so goes with neither -disassemble nor -show-encoding");
}

/* The good lines of a listing are shown in spite of errors, but replace no file. */
static void write_result(const Command *command, const CgenResult *result) {
    uint32_t kind = command->shared.options.output;
    const char *path = command->shared.output ? command->shared.output : "-";
    bool is_shown = kind == CGEN_OUTPUT_ASSEMBLY && g_str_equal(path, "-");
    bool has_output = kind != CGEN_OUTPUT_NONE && (!command->checks || result->output);
    if (has_output && (result->succeeded || is_shown))
        write_output(path, result->output ? result->output : "", result->output_size);
}

int main(int count G_GNUC_UNUSED, char **arguments) {
    static Command command = {.shared.options.size = sizeof(CgenOptions)};
    parse_command(&command, arguments + 1);
    CgenSource source = read_input(command.input ? command.input : "-");
    CgenSession *session = cgen_session_new();
    CgenResult *result = cgen_assemble(session, &command.shared.options, &source,
                                       (command.shows_encoding ? CGEN_SHOW_ENCODING : 0) |
                                           (command.disassembles ? CGEN_DISASSEMBLE : 0) |
                                           (command.checks ? CGEN_CHECK : 0));
    print_diagnostics(result);
    write_result(&command, result);
    bool succeeded = result->succeeded;
    cgen_result_free(result);
    cgen_session_free(session);
    g_free((void *)source.bytes);
    return !succeeded;
}
