/* The order in which a description's statements are read. */
#include "description/compile.h"

#include "00-support/pool.h"
#include "description/internal.h"

/* Braces, `each` and `use` multiply, so a short text can ask for any amount. */
enum { MOST_MEBIBYTES = 64 };

static const StatementKind *const statement_lists[] = {
    feature_statements, register_statements,  operation_statements, format_statements,
    binding_statements, signature_statements, timing_statements,    pattern_statements,
};

/* A kind may have several keywords, separated by spaces. */
static bool is_of_kind(const Line *line, const StatementKind *kind) {
    size_t length = strlen(line->tokens[0]);
    for (const char *word = kind->keyword; *word; word += strspn(word, " ")) {
        if (strcspn(word, " ") == length && memcmp(word, line->tokens[0], length) == 0)
            return true;
        word += strcspn(word, " ");
    }
    return false;
}

static void check_keyword(const Line *line) {
    for (size_t i = 0; i < COUNT_OF(statement_lists); i++)
        for (const StatementKind *kind = statement_lists[i]; kind->keyword; kind++)
            if (is_of_kind(line, kind))
                return;
    line_fail(line, "unknown statement '%s'", line->tokens[0]);
}

static bool has_own_processor(const Description *description) {
    for (uint32_t i = 0; i < description->statements.count; i++) {
        Statement statement = description->statements.items[i];
        if (statement.is_own && strcmp(statement.line->tokens[0], "processor") == 0)
            return true;
    }
    return false;
}

static void read_kind(Description *description, const StatementKind *kind) {
    for (uint32_t i = 0; i < description->statements.count; i++) {
        Line *line = description->statements.items[i].line;
        if (!is_of_kind(line, kind))
            continue;
        line->cursor = 1;
        description->statement_is_own = description->statements.items[i].is_own;
        kind->read(description, line);
        line_expect_end(line);
    }
    if (kind->finish)
        kind->finish(description);
}

static void *compile(Description *description, const char *path, size_t *size) {
    if (setjmp(description->failure))
        return NULL;
    description_intern(description, "");
    load_statements(description, path);
    for (uint32_t i = 0; i < description->statements.count; i++)
        check_keyword(description->statements.items[i].line);
    if (!has_own_processor(description))
        description_fail(description, "%s: it needs a 'processor' of its own, as none is inherited",
                         path);
    for (size_t i = 0; i < COUNT_OF(statement_lists); i++)
        for (const StatementKind *kind = statement_lists[i]; kind->keyword; kind++)
            read_kind(description, kind);
    return build_image(description, size);
}

void *compile_description(const char *path, const char *installed, size_t *size, char **error) {
    Description *description = g_new0(Description, 1);
    Pool pool;
    pool_init(&pool, MOST_MEBIBYTES << 20, SIZE_MAX);
    description->arena = (Arena){.pool = &pool, .failure = &description->failure};
    description->installed = installed;
    for (uint32_t i = 0; i < NAME_KIND_COUNT; i++)
        description->names[i] = g_hash_table_new(g_str_hash, g_str_equal);
    description->strings = g_hash_table_new(g_str_hash, g_str_equal);
    description->states = g_hash_table_new(NULL, NULL);
    description->runs =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);

    void *image = compile(description, path, size);
    *error = description->error;
    if (!image && !*error)
        *error = g_strdup_printf("%s: it needs more memory than it may have, %d MiB at most", path,
                                 MOST_MEBIBYTES);

    for (uint32_t i = 0; i < NAME_KIND_COUNT; i++)
        g_hash_table_destroy(description->names[i]);
    g_hash_table_destroy(description->strings);
    g_hash_table_destroy(description->states);
    g_hash_table_destroy(description->runs);
    pool_destroy(&pool);
    g_free(description);
    return image;
}
