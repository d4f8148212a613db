#include "tool.h"

#include <glib.h>

/* How many characters must be added, dropped or changed to make one name of the other. */
static size_t edit_distance(const char *from, const char *to) {
    size_t length = strlen(to);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t column = 0; column <= length; column++)
        row[column] = column;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column <= length; column++) {
            size_t changed = diagonal + (*from != to[column - 1]);
            diagonal = row[column];
            row[column] = MIN(changed, MIN(row[column], row[column - 1]) + 1);
        }
    }
    return row[length];
}

static const Flag *find_flag(const Flag *flags, const char *name) {
    enum { LIKELY_DISTANCE = 2 };
    for (const Flag *flag = flags; flag->name; flag++)
        if (g_str_equal(flag->name, name))
            return flag;
    const Flag *nearest = flags;
    for (const Flag *flag = flags; flag->name; flag++)
        if (edit_distance(name, flag->name) < edit_distance(name, nearest->name))
            nearest = flag;
    if (edit_distance(name, nearest->name) <= LIKELY_DISTANCE)
        die("unknown flag '-%s'; did you mean '-%s'?", name, nearest->name);
    die("unknown flag '-%s'; --help lists the flags", name);
}

static uint32_t choice_of(const Flag *flag, const char *choices, const char *value) {
    g_auto(GStrv) names = g_strsplit(choices, "|", -1);
    for (uint32_t index = 0; names[index]; index++)
        if (g_str_equal(names[index], value))
            return index;
    g_autofree char *list = g_strjoinv(", ", names);
    die("'%s' is not a value of -%s; the choices are %s", value, flag->name, list);
}

Argument next_argument(char ***rest, const Flag *flags) {
    const char *text = *(*rest)++;
    if (text[0] != '-' || !text[1])
        return (Argument){.value = text};
    text += text[1] == '-' ? 2 : 1;
    size_t length = strcspn(text, "=");
    g_autofree char *name = g_strndup(text, length);
    const Flag *flag = find_flag(flags, name);
    const char *value = text[length] ? text + length + 1 : NULL;
    if (flag->kind == FLAG_SWITCH) {
        bool is_on = !value || choice_of(flag, "0|1|false|true", value) % 2;
        return (Argument){flag, is_on ? "1" : "0", is_on};
    }
    if (!value && flag->kind == FLAG_CHOICE)
        return (Argument){flag, "", 0};
    if (!value && !**rest)
        die("-%s needs a value", flag->name);
    if (!value)
        value = *(*rest)++;
    return (Argument){flag, value, flag->choices ? choice_of(flag, flag->choices, value) : 0};
}
