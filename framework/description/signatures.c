/* `signature NAME...: RESULT (ARGUMENT...)` says with which types the input may call intrinsics. A
 * name may have braces and `*`. A type is `void`, `any`, `same`, or spelt as in an intrinsic's
 * suffix: i32, f16, bf16, p4, v4f32. `private` in place of the types forbids all calls. */
#include "description/internal.h"

#include <cgen/ir.h>

static uint32_t take_type(Line *line) {
    static const char *const words[] = {"void", "any", "same", NULL};
    static const uint32_t meanings[] = {CGEN_VOID, CGEN_TYPE_ANY, CGEN_TYPE_SAME};
    static const char *const prefixes[] = {[CGEN_KIND_INTEGER] = "i",
                                           [CGEN_KIND_FLOAT] = "f",
                                           [CGEN_KIND_BFLOAT] = "bf",
                                           [CGEN_KIND_POINTER] = "p"};
    const char *token = line_take(line, "a type");
    int word = keyword_index(token, words);
    if (word >= 0)
        return meanings[word];
    char *rest = (char *)token;
    uint64_t length = *token == 'v' ? g_ascii_strtoull(token + 1, &rest, 10) : 0;
    for (uint32_t kind = CGEN_KIND_INTEGER; kind < COUNT_OF(prefixes); kind++) {
        guint64 width;
        if (length <= CGEN_TYPE_FIELD_MAX && g_str_has_prefix(rest, prefixes[kind]) &&
            g_ascii_string_to_unsigned(rest + strlen(prefixes[kind]), 10, 0, CGEN_TYPE_FIELD_MAX,
                                       &width, NULL))
            return CGEN_VECTOR(CGEN_SCALAR(kind, width), length);
    }
    line_fail(line, "'%s' is not a type, as are void, any, same, i32, bf16, p4 and v4f32", token);
}

static Ids take_types(Line *line) {
    Arena *arena = description_arena(line->description);
    Ids types = {0};
    bool is_private = line_accept(line, "private");
    PUSH(arena, types, is_private ? CGEN_TYPE_PRIVATE : take_type(line));
    if (is_private)
        return types;
    line_expect(line, "(");
    while (!line_accept(line, ")"))
        PUSH(arena, types, take_type(line));
    return types;
}

static void give_signature(const Line *line, const char *pattern, uint32_t first, uint32_t count) {
    Description *description = line->description;
    CgenIntrinsic *intrinsics = RECORDS(description, CgenIntrinsic, CGEN_SECTION_INTRINSICS);
    GPatternSpec *spec = g_pattern_spec_new(pattern);
    bool has_matched = false;
    for (uint32_t id = 0; id < description_count(description, CGEN_SECTION_INTRINSICS); id++) {
        if (g_pattern_spec_match_string(spec, description_text(description, intrinsics[id].name))) {
            intrinsics[id].first_type = (uint16_t)first;
            intrinsics[id].type_count = (uint16_t)count;
            has_matched = true;
        }
    }
    g_pattern_spec_free(spec);
    if (!has_matched)
        line_fail(line, "no intrinsic is named '%s'", pattern);
}

static void read_signature(Description *description, Line *line) {
    uint32_t first_name = line->cursor;
    do
        line_take(line, "':'");
    while (!line_accept(line, ":"));
    uint32_t name_end = line->cursor - 1;
    Ids types = take_types(line);
    uint32_t first = description_share(description, CGEN_SECTION_SIGNATURES, types.items,
                                       sizeof *types.items, types.count);
    for (uint32_t index = first_name; index < name_end; index++) {
        Names names = expand_braces(line, line->tokens[index]);
        for (uint32_t name = 0; name < names.count; name++)
            give_signature(line, names.items[name], first, types.count);
    }
}

const StatementKind signature_statements[] = {{"signature", read_signature, NULL}, {0}};
