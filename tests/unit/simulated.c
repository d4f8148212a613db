/* The simulator executes what the compiler selects, but for what its manual lists.
 *
 * An operation is selected if a pattern emits it, or if the family's C or a sequence of its memory
 * model names it. A name that is built with a format stands for all that the format could give. */
#include "01-target/loader.h"

#include "01-target/image_patterns.h"
#include <cgen/simulator.h>
#include <glib.h>

#define FAMILY CGEN_SOURCE_FOLDER "/plugins/amdgpu"

/* Adds the first group of each match to a list of globs. */
static void collect(GString *globs, const char *text, const char *expression) {
    g_autoptr(GRegex) regex = g_regex_new(expression, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_string_append_printf(globs, "%s ", name);
    }
}

static char *read_file(const char *path) {
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void collect_folder(GString *globs, const char *folder) { // NOLINT(misc-no-recursion)
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            g_autofree char *text = read_file(path);
            collect(globs, text,
                    g_str_has_suffix(name, ".desc") ? "(?:^ *sequence [^=]*=|\\G[^;\n]*;) *(\\w+)"
                                                    : "\"((?:%s)?[a-z]+_[\\w%.*]+)\"");
        } else if (!g_strv_contains((const char *[]){"checker", "simulator", "syntax", NULL},
                                    name)) {
            collect_folder(globs, path);
        }
    }
}

static GStrv named_by_family(void) {
    g_autoptr(GString) names = g_string_new(NULL);
    collect_folder(names, FAMILY);
    g_autoptr(GRegex) conversion = g_regex_new("%[.*]*[a-z]", 0, 0, NULL);
    g_autofree char *globs = g_regex_replace_literal(conversion, names->str, -1, 0, "*", 0, NULL);
    return g_strsplit(g_strchomp(globs), " ", 0);
}

/* The names in the first column of the manual's tables. */
static GStrv listed_in_manual(void) {
    g_autofree char *text = read_file(CGEN_SOURCE_FOLDER "/docs/simulator.md");
    const char *section = strstr(text, "\n## Selected and not simulated");
    g_assert_nonnull(section);
    g_auto(GStrv) parts = g_strsplit(section, "\n## ", 0);
    g_autoptr(GString) globs = g_string_new(NULL);
    collect(globs, parts[1], "(?:^\\| |\\G, )`([\\w*]+)`");
    return g_strsplit(g_strchomp(globs->str), " ", 0);
}

static bool matches_any(GStrv globs, const char *name) {
    while (*globs && !g_pattern_match_simple(*globs, name))
        globs++;
    return *globs;
}

static bool is_in_pattern(const CgenImage *image, uint32_t operation) {
    const CgenPatternInstruction *instructions =
        CGEN_RECORDS(image, CgenPatternInstruction, CGEN_SECTION_PATTERN_INSTRUCTIONS);
    for (uint32_t i = 0; i < image->sections[CGEN_SECTION_PATTERN_INSTRUCTIONS].count; i++)
        if (instructions[i].operation == operation)
            return true;
    return false;
}

static void check_image(const CgenImage *image, const CgenSimulator *simulator, GStrv named,
                        GStrv listed) {
    const CgenOperation *operations = CGEN_RECORDS(image, CgenOperation, CGEN_SECTION_OPERATIONS);
    for (uint32_t i = 1; i < image->sections[CGEN_SECTION_OPERATIONS].count; i++) {
        const char *name = cgen_image_text(image, operations[i].name);
        if (!operations[i].form_count)
            continue;
        bool is_known = simulator->knows(name);
        if (is_known != matches_any(listed, name) ||
            (!is_known && !is_in_pattern(image, i) && !matches_any(named, name)))
            continue;
        g_printerr("%s: %s %s\n", cgen_image_text(image, image->name), name,
                   is_known ? "is simulated, but listed as not" : "is selected and not simulated");
        g_test_fail();
    }
}

static void check_selected(void) {
    Loader *loader = loader_new();
    const CgenSimulator *simulator =
        plugin_ability(loader_load(loader, "amdgpu-simulator"), CGEN_ABILITY_SIMULATOR);
    g_auto(GStrv) named = named_by_family();
    g_auto(GStrv) listed = listed_in_manual();
    g_assert_true(matches_any(named, "tbuffer_load_format_x") && matches_any(named, "buffer_wbl2"));
    uint32_t count = 0;
    const Plugin *plugin;
    for (uint32_t i = 0; (plugin = loader_plugin(loader, i)); i++)
        if (plugin->image && g_str_has_prefix(plugin->name, "amdgpu-")) {
            check_image(plugin->image, simulator, named, listed);
            count++;
        }
    g_assert_cmpuint(count, >, 0);
    loader_free(loader);
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/simulated/selected", check_selected);
    return g_test_run();
}
