/* cgen-plugin: the plugin author's tool. */
#include "project.h"
#include "tool.h"

#include <cgen/kit.h>

static const char usage[] =
    "Usage: cgen-plugin COMMAND [FLAG...] [ARGUMENT]\n"
    "Flags take one dash or two, and '=' or a space.\n"
    "\n"
    "  list                     the installed plugins and their processors\n"
    "  describe                 a processor's features, parameters and formats\n"
    "  describe INSTRUCTION     its operands, encodings, variants and requirements\n"
    "    -mcpu=NAME             the processor; by default the plugin's first\n"
    "    --plugin NAME|PATH     the plugin; by default the one that has the processor\n"
    "    -mattr=+A,-B           turn features on and off\n"
    "  compile DESCRIPTION -o IMAGE\n"
    "                           turn a file, or a folder of .desc files, into an image\n"
    "  new NAME --extends PLUGIN\n"
    "                           write a project for a plugin into the new folder NAME\n"
    "  check NAME|PATH          check a plugin's ABI version, tables and encodings, and\n"
    "                           compile sample kernels for its processors\n"
    "  --help, --version\n";

enum { OUTPUT, PROCESSOR, PLUGIN, FEATURES, PARENT, HELP, VERSION };

static const Flag flags[] = {
    {"o", FLAG_VALUE, OUTPUT, NULL},
    {"mcpu", FLAG_VALUE, PROCESSOR, NULL},
    {"plugin", FLAG_VALUE, PLUGIN, NULL},
    {"mattr", FLAG_VALUE, FEATURES, NULL},
    {"help", FLAG_SWITCH, HELP, NULL},
    {"h", FLAG_SWITCH, HELP, NULL},
    {"version", FLAG_SWITCH, VERSION, NULL},
    {"extends", FLAG_VALUE, PARENT, NULL},
    {0},
};

typedef struct Command {
    const char *name, *argument, *output, *parent;
    CgenOptions options;
} Command;

static void parse_command(Command *command, char **rest) {
    const char **texts[] = {[OUTPUT] = &command->output,
                            [PROCESSOR] = &command->options.processor,
                            [PLUGIN] = &command->options.plugin,
                            [FEATURES] = &command->options.features,
                            [PARENT] = &command->parent};
    while (*rest) {
        Argument argument = next_argument(&rest, flags);
        if (!argument.flag && command->argument)
            die("'%s' is one argument too many", argument.value);
        if (!argument.flag) {
            *(command->name ? &command->argument : &command->name) = argument.value;
        } else if (argument.flag->id < HELP) {
            *texts[argument.flag->id] = argument.value;
        } else {
            const char *text = argument.flag->id == HELP
                                   ? usage
                                   : g_strdup_printf("cgen-plugin %s\n", cgen_version());
            write_output("-", text, strlen(text));
            exit(0);
        }
    }
}

static CgenResult *run(CgenSession *session, const Command *command) {
    const char *name = command->name ? command->name : "";
    if (g_str_equal(name, "describe"))
        return cgen_describe(session, &command->options, command->argument);
    if (g_str_equal(name, "list")) {
        if (command->argument)
            die("list takes no argument");
        return cgen_list_plugins(session);
    }
    if (g_str_equal(name, "check")) {
        if (!command->argument)
            die("check needs a plugin's name or path");
        return cgen_check_plugin(session, command->argument);
    }
    if (!g_str_equal(name, "compile"))
        die("expected a command: list, describe, compile, new or check");
    if (!command->argument || !command->output)
        die("compile needs a description, and -o with a file for its image");
    return cgen_compile_description(session, command->argument);
}

static bool show(CgenResult *result, const char *output) {
    print_diagnostics(result);
    bool succeeded = result->succeeded;
    if (succeeded)
        write_output(output ? output : "-", result->output ? result->output : "",
                     result->output_size);
    cgen_result_free(result);
    return succeeded;
}

int main(int count G_GNUC_UNUSED, char **arguments) {
    Command command = {.options.size = sizeof command.options};
    parse_command(&command, arguments + 1);
    CgenSession *session = cgen_session_new();
    bool succeeded = true;
    if (!g_strcmp0(command.name, "new"))
        write_project(session, command.argument, command.parent);
    else
        succeeded = show(run(session, &command), command.output);
    cgen_session_free(session);
    return !succeeded;
}
