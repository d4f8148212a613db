/* Mutations for the languages that are text. A changed byte is nearly always a syntax error, so
 * these change a whole word or line. */
#include "mutation.h"

typedef struct Span {
    size_t start, length;
} Span;

static const char *const numbers[] = {"0",
                                      "1",
                                      "-1",
                                      "2",
                                      "3",
                                      "7",
                                      "8",
                                      "16",
                                      "31",
                                      "32",
                                      "33",
                                      "63",
                                      "64",
                                      "65",
                                      "128",
                                      "255",
                                      "256",
                                      "1024",
                                      "4096",
                                      "8192",
                                      "65535",
                                      "65536",
                                      "-4097",
                                      "2147483647",
                                      "2147483648",
                                      "4294967295",
                                      "-2147483648",
                                      "4294967296",
                                      "9223372036854775807",
                                      "-9223372036854775808",
                                      "18446744073709551615"};

static bool is_in_line(char letter) {
    return letter != '\n';
}

static bool is_in_word(char letter) {
    return g_ascii_isalnum(letter) || (letter && strchr("_.%@$!#-", letter));
}

static bool is_in_number(char letter) {
    return g_ascii_isdigit(letter);
}

/* The first run of such letters from a random place on. */
static Span some_run(GRand *random, const GString *text, bool (*belongs)(char)) {
    size_t start = below(random, text->len);
    while (start < text->len && !belongs(text->str[start]))
        start++;
    size_t end = start;
    while (start && belongs(text->str[start - 1]))
        start--;
    while (end < text->len && belongs(text->str[end]))
        end++;
    return (Span){start, end - start};
}

static void replace(GString *text, Span span, const char *with) {
    g_string_erase(text, (gssize)span.start, (gssize)span.length);
    g_string_insert(text, (gssize)span.start, with);
}

static char *copy_of(const GString *text, Span span) {
    return g_strndup(text->str + span.start, span.length);
}

/* Words that start alike, as two values or two types do, can often stand for each other. */
static void replace_word(GRand *random, GString *text) {
    Span word = some_run(random, text, is_in_word);
    Span other = some_run(random, text, is_in_word);
    for (uint32_t tries = below(random, 30); tries--;)
        if (text->str[other.start] != text->str[word.start] || other.start == word.start)
            other = some_run(random, text, is_in_word);
    g_autofree char *copy = copy_of(text, other);
    replace(text, word, copy);
}

/* Everywhere, so that a type stays consistent. */
static void replace_number_throughout(GRand *random, GString *text) {
    Span span = some_run(random, text, is_in_number);
    size_t lead = MIN(span.start, 1);
    g_autofree char *old = copy_of(text, (Span){span.start - lead, span.length + lead});
    g_autofree char *new =
        g_strdup_printf("%.*s%s", (int)lead, old, numbers[below(random, G_N_ELEMENTS(numbers))]);
    if (*old)
        g_string_replace(text, old, new, 0);
}

static void replace_number(GRand *random, GString *text) {
    Span span = some_run(random, text, is_in_number);
    replace(text, span, numbers[below(random, G_N_ELEMENTS(numbers))]);
}

static void drop_word(GRand *random, GString *text) {
    replace(text, some_run(random, text, is_in_word), "");
}

static void drop_line(GRand *random, GString *text) {
    replace(text, some_run(random, text, is_in_line), "");
}

static void copy_line(GRand *random, GString *text) {
    g_autofree char *line = copy_of(text, some_run(random, text, is_in_line));
    size_t place = some_run(random, text, is_in_line).start;
    g_string_insert_c(text, (gssize)place, '\n');
    g_string_insert(text, (gssize)place, line);
}

size_t mutate(GRand *random, uint8_t *bytes, size_t size, size_t room) {
    static void (*const mutations[])(GRand *, GString *) = {
        replace_word, replace_word, replace_word, replace_number,           replace_number,
        drop_word,    drop_line,    copy_line,    replace_number_throughout};
    g_autoptr(GString) text = g_string_new_len((const char *)bytes, (gssize)size);
    mutations[below(random, G_N_ELEMENTS(mutations))](random, text);
    size = MIN(text->len, room);
    memcpy(bytes, text->str, size);
    return size;
}
