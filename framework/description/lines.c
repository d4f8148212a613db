/* Files to trees of lines and tokens, and the ways in which statements take those tokens. */
#include "description/internal.h"

#include <errno.h>
#include <stdlib.h>

enum { MAX_DEPTH = 8, MAX_EXPANSION = 4096 };

static const char spaces[] = " \t\r\f\v";

void description_fail(Description *description, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    description->error = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    longjmp(description->failure, 1);
}

void line_fail(const Line *line, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    description_fail(line->description, "%s:%u: %s", line->file, line->number, message);
}

static size_t punctuation_length(const char *text) {
    if ((text[0] == '-' || text[0] == '=') && text[1] == '>')
        return 2;
    return *text && strchr("()[],:=;", *text);
}

static const char *token_end(const Line *line, const char *text) {
    if (punctuation_length(text))
        return text + punctuation_length(text);
    if (*text == '"') {
        const char *close = text + 1 + strcspn(text + 1, "\"\n");
        if (*close != '"')
            line_fail(line, "a string is not closed");
        return close + 1;
    }
    for (int depth = 0; *text && !g_ascii_isspace(*text) && *text != '#'; text++) {
        depth += (*text == '{') - (*text == '}');
        if (depth <= 0 && punctuation_length(text))
            break;
    }
    return text;
}

/* Reads the tokens up to the end of a line, and returns the start of the next. */
static const char *read_tokens(Line *line, const char *text, uint32_t *number) {
    Arena *arena = &line->description->arena;
    Names tokens = {0};
    for (text += strspn(text, spaces); *text && *text != '\n'; text += strspn(text, spaces)) {
        if (*text == '#') {
            text += strcspn(text, "\n");
        } else if (*text == '\\' && text[1 + strspn(text + 1, spaces)] == '\n') {
            text = strchr(text, '\n') + 1;
            ++*number;
        } else {
            const char *end = token_end(line, text);
            PUSH(arena, tokens, arena_text(arena, text, (size_t)(end - text)));
            text = end;
        }
    }
    line->tokens = tokens.items;
    line->token_count = tokens.count;
    return text + (*text == '\n');
}

/* The newest line at each depth, under which deeper ones are hung. */
typedef struct Outline {
    Line root, *open[MAX_DEPTH];
    size_t indents[MAX_DEPTH];
    uint32_t depth;
} Outline;

static void place_line(Outline *outline, Line *line, size_t indent) {
    if (!outline->depth || indent > outline->indents[outline->depth - 1]) {
        if (outline->depth == MAX_DEPTH)
            line_fail(line, "lines are nested more than %d deep", MAX_DEPTH);
        (outline->depth ? outline->open[outline->depth - 1] : &outline->root)->children = line;
        outline->indents[outline->depth++] = indent;
    } else {
        while (outline->depth > 1 && indent < outline->indents[outline->depth - 1])
            outline->depth--;
        if (indent != outline->indents[outline->depth - 1])
            line_fail(line, "the indentation matches no line above");
        outline->open[outline->depth - 1]->next = line;
    }
    outline->open[outline->depth - 1] = line;
}

static const char *keep(Description *description, char *text) {
    const char *copy = arena_text(&description->arena, text, strlen(text));
    g_free(text);
    return copy;
}

static Line *read_file(Description *description, const char *path) {
    char *contents;
    size_t length;
    if (!g_file_get_contents(path, &contents, &length, NULL))
        description_fail(description, "%s: cannot read it: %s", path, g_strerror(errno));
    const char *text = keep(description, contents);
    if (strlen(text) != length)
        description_fail(description, "%s: it has a zero byte; save it as UTF-8, not UTF-16", path);
    if (!strchr(text, '\n'))
        g_strdelimit((char *)text, "\r", '\n');
    text += g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    Outline outline = {0};
    for (uint32_t number = 1; *text; number++) {
        Line *line = NEW(&description->arena, Line);
        *line = (Line){.description = description, .file = path, .number = number};
        size_t indent = strspn(text, " \t");
        text = read_tokens(line, text, &number);
        if (line->token_count)
            place_line(&outline, line, indent);
    }
    return outline.root.children;
}

static int compare_texts(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static Names files_at(Description *description, const char *path) {
    Names files = {0};
    GDir *folder = g_dir_open(path, 0, NULL);
    if (!folder) {
        PUSH(&description->arena, files, path);
        return files;
    }
    for (const char *name; (name = g_dir_read_name(folder));)
        if (g_str_has_suffix(name, ".desc"))
            PUSH(&description->arena, files, keep(description, g_build_filename(path, name, NULL)));
    g_dir_close(folder);
    if (!files.count)
        description_fail(description, "%s: the folder has no .desc file", path);
    qsort(files.items, files.count, sizeof *files.items, compare_texts);
    return files;
}

static void load(Description *description, const char *path, bool is_own, Names *loaded);

/* "family-member" is installed as family/member, beside the folders that it extends in turn. */
static const char *installed_description(const Line *line, const char *name) {
    Description *description = line->description;
    size_t length = strcspn(name, "-");
    const char *path = arena_format(&description->arena, "%s/%.*s/%s", description->installed,
                                    (int)length, name, name + length + (name[length] == '-'));
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        line_fail(line, "'%s' is not beside this file, in CGEN_PLUGIN_PATH or installed as %s",
                  name, path);
    return path;
}

/* An outside plugin's description lies beside it, as NAME.desc. Gives NULL if there is none. */
static const char *outside_description(Description *description, const char *name) {
    for (const char *folder = g_getenv("CGEN_PLUGIN_PATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        const char *path = arena_format(&description->arena, "%.*s/%s.desc", length, folder, name);
        if (length && g_file_test(path, G_FILE_TEST_EXISTS))
            return path;
        folder += length + (folder[length] == ':');
    }
    return NULL;
}

static void load_parent(Line *line, Names *loaded) {
    Description *description = line->description;
    const char *folder = keep(description, g_path_get_dirname(line->file));
    const char *name = line_take(line, "a path or a name");
    line_expect_end(line);
    if (*name == '"')
        name = arena_text(&description->arena, name + 1, strlen(name) - 2);
    const char *absolute = keep(description, g_canonicalize_filename(folder, NULL));
    const char *path = keep(description, g_canonicalize_filename(name, absolute));
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        if (!description->installed || strchr(name, '/'))
            line_fail(line, "there is no description at %s", path);
        path = outside_description(description, name);
        path = path ? path : installed_description(line, name);
    }
    load(description, path, false, loaded);
}

static void load(Description *description, const char *path, bool is_own, Names *loaded) {
    const char *canonical = keep(description, g_canonicalize_filename(path, NULL));
    for (uint32_t i = 0; i < loaded->count; i++)
        if (strcmp(loaded->items[i], canonical) == 0)
            return;
    PUSH(&description->arena, *loaded, canonical);
    Names files = files_at(description, path);
    ARRAY(Line *) lines = {0};
    for (uint32_t i = 0; i < files.count; i++)
        for (Line *line = read_file(description, files.items[i]); line; line = line->next)
            if (line_accept(line, "extends"))
                load_parent(line, loaded);
            else
                PUSH(&description->arena, lines, line);
    for (uint32_t i = 0; i < lines.count; i++)
        PUSH(&description->arena, description->statements, (Statement){lines.items[i], is_own});
}

void load_statements(Description *description, const char *path) {
    load(description, path, true, &(Names){0});
}

const char *line_peek(const Line *line) {
    return line_at_end(line) ? "" : line->tokens[line->cursor];
}

const char *line_take(Line *line, const char *what) {
    if (line_at_end(line))
        line_fail(line, "expected %s at the end of the line", what);
    return line->tokens[line->cursor++];
}

bool line_accept(Line *line, const char *token) {
    bool is_next = !line_at_end(line) && strcmp(line_peek(line), token) == 0;
    line->cursor += is_next;
    return is_next;
}

void line_expect(Line *line, const char *token) {
    if (line_at_end(line))
        line_fail(line, "expected '%s' at the end of the line", token);
    if (!line_accept(line, token))
        line_fail(line, "expected '%s', not '%s'", token, line_peek(line));
}

void line_expect_end(const Line *line) {
    if (!line_at_end(line))
        line_fail(line, "unexpected '%s'", line_peek(line));
}

/* Returns the end of the number at the start of a text, or NULL. */
static const char *scan_number(const char *text, int64_t *value) {
    bool is_negative = *text == '-';
    text += is_negative;
    if (!g_ascii_isdigit(*text))
        return NULL;
    unsigned base = g_str_has_prefix(text, "0x") ? 16 : g_str_has_prefix(text, "0b") ? 2 : 10;
    char *end;
    uint64_t magnitude = g_ascii_strtoull(text + (base == 2 ? 2 : 0), &end, base);
    *value = (int64_t)(is_negative ? -magnitude : magnitude);
    return end;
}

bool token_is_number(const char *token, int64_t *value) {
    const char *end = scan_number(token, value);
    return end && !*end;
}

bool token_is_range(const char *token, Range *range) {
    const char *end = scan_number(token, &range->first);
    if (!end)
        return false;
    range->last = range->first;
    return (!*end || (g_str_has_prefix(end, "..") && token_is_number(end + 2, &range->last))) &&
           range->first == (int32_t)range->first && range->last == (int32_t)range->last;
}

int64_t line_take_number(Line *line) {
    const char *token = line_take(line, "a number");
    int64_t value;
    if (!token_is_number(token, &value))
        line_fail(line, "expected a number, not '%s'", token);
    return value;
}

uint32_t line_take_bounded(Line *line, uint32_t limit) {
    int64_t value = line_take_number(line);
    if (value < 0 || value > limit)
        line_fail(line, "%" G_GINT64_FORMAT " is not within 0..%u", value, limit);
    return (uint32_t)value;
}

Range line_take_range(Line *line, int64_t limit) {
    const char *token = line_take(line, "a range");
    Range range;
    if (!token_is_range(token, &range) || range.first < 0 || range.first > range.last ||
        range.last > limit)
        line_fail(line, "expected a rising range within 0..%d, not '%s'", (int)limit, token);
    return range;
}

int keyword_index(const char *token, const char *const *keywords) {
    for (int i = 0; keywords[i]; i++)
        if (strcmp(keywords[i], token) == 0)
            return i;
    return -1;
}

uint32_t line_take_keyword(Line *line, const char *const *keywords) {
    const char *token = line_take(line, "a keyword");
    int index = keyword_index(token, keywords);
    if (index < 0)
        line_fail(line, "unexpected '%s'; the choices are: %s", token,
                  keep(line->description, g_strjoinv(", ", (char **)keywords)));
    return (uint32_t)index;
}

uint32_t line_take_name(Line *line, uint32_t kind) {
    return find_or_fail(line, kind, line_take(line, "a name"));
}

static void expand_into(const Line *line, const char *token, Names *names) {
    Arena *arena = &line->description->arena;
    const char *open = strchr(token, '{');
    if (!open) {
        if (names->count == MAX_EXPANSION)
            line_fail(line, "braces give more than %d names", MAX_EXPANSION);
        PUSH(arena, *names, token);
        return;
    }
    const char *close = open + 1 + strcspn(open + 1, "{}");
    if (*close != '}')
        line_fail(line, "the braces of '%s' are open or nested", token);
    for (const char *choice = open + 1; choice <= close; choice += strcspn(choice, ",}") + 1)
        expand_into(line,
                    arena_format(arena, "%.*s%.*s%s", (int)(open - token), token,
                                 (int)strcspn(choice, ",}"), choice, close + 1),
                    names);
}

Names expand_braces(const Line *line, const char *token) {
    Names names = {0};
    expand_into(line, token, &names);
    return names;
}
