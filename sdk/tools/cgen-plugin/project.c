/* The smallest project that builds a plugin: one processor that is like its parent's first. */
#include "project.h"

#include "tool.h"

#include <errno.h>
#include <sys/stat.h>

static const char build_template[] =
    "cmake_minimum_required(VERSION 3.25)\n"
    "project(@name@ LANGUAGES C)\n"
    "\n"
    "# The path is tried last, after CMAKE_PREFIX_PATH and the system's folders.\n"
    "find_package(cgen REQUIRED PATHS [==[@prefix@]==])\n"
    "cgen_add_plugin(@name@ DESCRIPTION @name@.desc REQUIRES @parent@)\n"
    "\n"
    "enable_testing()\n"
    "add_test(NAME conformance COMMAND cgen::plugin check $<TARGET_FILE:@name@>)\n";

static const char description_template[] =
    "# All of @parent@ is inherited but its processors. State here what differs.\n"
    "description @name@\n"
    "extends @parent@\n"
    "\n"
    "processor @name@: @model@\n";

static const char advice_template[] = "Wrote @name@.desc and CMakeLists.txt. In their folder:\n"
                                      "  cmake -B build && cmake --build build\n"
                                      "  ctest --test-dir build\n"
                                      "  cgen --plugin build/@name@.so kernel.ll\n";

typedef struct Project {
    const char *name, *parent, *model, *prefix;
} Project;

static void write_filled(const char *path, const char *template, const Project *project) {
    g_autoptr(GString) text = g_string_new(template);
    g_string_replace(text, "@name@", project->name, 0);
    g_string_replace(text, "@parent@", project->parent, 0);
    g_string_replace(text, "@model@", project->model, 0);
    g_string_replace(text, "@prefix@", project->prefix, 0);
    write_output(path, text->str, text->len);
}

/* It names a file, a processor and a CMake target. */
static void check_name(const char *name) {
    static const char *const reserved[] = {"all", "clean", "help", "install", "test", NULL};
    if (!g_ascii_isalpha(*name) || name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")])
        die("'%s' cannot name a plugin: use a letter, then letters, digits, '_' and '-'", name);
    if (g_strv_contains(reserved, name))
        die("'%s' cannot name a plugin, as CMake keeps that name for itself", name);
}

/* The parent's first processor. */
static const char *find_model(CgenSession *session, const char *name, const char *parent) {
    const char *model = NULL;
    CgenProcessorName known;
    for (size_t index = 0; cgen_session_processor(session, index, &known); index++) {
        if (g_str_equal(known.plugin, name) || g_str_equal(known.processor, name))
            die("the name '%s' is taken by the plugin '%s'", name, known.plugin);
        if (!model && g_str_equal(known.plugin, parent))
            model = known.processor;
    }
    if (!model)
        die("'%s' is no plugin with processors; 'cgen-plugin list' shows them", parent);
    return model;
}

void write_project(CgenSession *session, const char *folder, const char *parent) {
    if (!folder || !parent)
        die("new needs a name, and --extends with the plugin to build on");
    g_autofree char *name = g_path_get_basename(folder);
    check_name(name);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *prefix = g_canonicalize_filename("../..", program);
    Project project = {name, parent, find_model(session, name, parent), prefix};
    if (mkdir(folder, 0777))
        die("cannot make the folder %s: %s", folder, g_strerror(errno));
    g_autofree char *build = g_build_filename(folder, "CMakeLists.txt", NULL);
    g_autofree char *description = g_strdup_printf("%s/%s.desc", folder, name);
    write_filled(build, build_template, &project);
    write_filled(description, description_template, &project);
    write_filled("-", advice_template, &project);
}
