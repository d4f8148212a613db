/* How the modifiers of vector operations, and the movements of data between lanes, are written. */
#include "syntax/syntax.h"

bool print_omod(Syntax *syntax, int64_t value, char *text) {
    (void)syntax;
    return append(text, "%s", (const char *[]){"", "mul:2", "mul:4", "div:2"}[value & 3]);
}

CgenParseResult parse_omod(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    (void)syntax;
    bool divides = scanner->accept(scanner, "div");
    if (!divides && !scanner->accept(scanner, "mul"))
        return CGEN_PARSE_OTHER;
    int64_t factor;
    if (!expect(scanner, ":") || !take_bounded(scanner, 1, divides ? 2 : 4, &factor))
        return CGEN_PARSE_FAILED;
    *value = divides && factor == 2 ? 3 : factor / 2;
    return factor != 3 || scanner->fail(scanner, "the factor is 1, 2 or 4");
}

/* `count` lane numbers of `width` bits each, with commas between. */
static void print_lanes(int64_t value, int count, int width, char *text) {
    for (int i = 0; i < count; i++)
        append(text, "%s%d", i ? "," : "", (int)(value >> i * width) & ((1 << width) - 1));
}

static bool take_lanes(CgenScanner *scanner, int count, int width, int64_t *value) {
    *value = 0;
    for (int i = 0; i < count; i++) {
        int64_t lane;
        if ((i && !expect(scanner, ",")) || !take_bounded(scanner, 0, (1 << width) - 1, &lane))
            return false;
        *value |= lane << i * width;
    }
    return true;
}

static bool take_lane_list(CgenScanner *scanner, int count, int width, int64_t *value) {
    return expect(scanner, ":") && expect(scanner, "[") &&
           take_lanes(scanner, count, width, value) && expect(scanner, "]");
}

/* DPP. A word's value is its first control, then in the upper bytes the least and the greatest
 * argument that go with it. Both are 0 for a word without an argument. */

static int64_t first_control(CgenTerm word) {
    return word.value & 0xffff;
}

static int least_argument(CgenTerm word) {
    return (int)(word.value >> 16 & 0xff);
}

static int greatest_argument(CgenTerm word) {
    return (int)(word.value >> 24);
}

bool print_dpp(Syntax *syntax, int64_t value, char *text) {
    if (value < 0x100) {
        append(text, "quad_perm:[");
        print_lanes(value, 4, 2, text);
        return append(text, "]");
    }
    FOR_EACH_WORD(word, syntax, "dpp") {
        int argument = (int)(value - first_control(word)) + least_argument(word);
        if (value < first_control(word) || argument > greatest_argument(word))
            continue;
        append(text, "%s", word.name);
        return !greatest_argument(word) || append(text, ":%d", argument);
    }
    return false;
}

CgenParseResult parse_dpp(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    if (scanner->accept(scanner, "quad_perm"))
        return take_lane_list(scanner, 4, 2, value);
    CgenParseResult result = CGEN_PARSE_OTHER;
    const char *start = scanner->cursor;
    FOR_EACH_WORD(word, syntax, "dpp") {
        scanner->cursor = start;
        if (!scanner->accept(scanner, word.name))
            continue;
        int64_t argument = 0;
        result = !greatest_argument(word) ||
                 (expect(scanner, ":") &&
                  take_bounded(scanner, least_argument(word), greatest_argument(word), &argument));
        *value = first_control(word) + argument - least_argument(word);
        if (result == CGEN_PARSE_DONE)
            break;
    }
    return result;
}

bool print_dpp8(Syntax *syntax, int64_t value, char *text) {
    (void)syntax;
    append(text, "dpp8:[");
    print_lanes(value, 8, 3, text);
    return append(text, "]");
}

CgenParseResult parse_dpp8(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    (void)syntax;
    return scanner->accept(scanner, "dpp8") ? take_lane_list(scanner, 8, 3, value)
                                            : CGEN_PARSE_OTHER;
}

bool print_bound_ctrl(Syntax *syntax, int64_t value, char *text) {
    (void)syntax;
    return !value || append(text, "bound_ctrl:1");
}

/* The oldest assemblers wrote `bound_ctrl:0` to set the bit, and up to gfx10 it still means that.
 */
CgenParseResult parse_bound_ctrl(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    if (!scanner->accept(scanner, "bound_ctrl"))
        return CGEN_PARSE_OTHER;
    if (!expect(scanner, ":") || !take_bounded(scanner, 0, 1, value))
        return CGEN_PARSE_FAILED;
    *value |= !syntax_has_feature(syntax, "bound-ctrl-is-literal");
    return CGEN_PARSE_DONE;
}

/* ds_swizzle_b32. Without its top bit, the offset is three masks for the lane's number. */

enum { QUAD_MODE = 0x8000, ROTATE_MODE = 0xc000, FFT_MODE = 0xe000, LANE_BITS = 5, LANE_MASK = 31 };

static bool is_power_of_two(int64_t number) {
    return number > 0 && !(number & (number - 1));
}

static int64_t lane_masks(int64_t keep, int64_t set, int64_t flip) {
    return keep | set << LANE_BITS | flip << 2 * LANE_BITS;
}

static bool print_masks(int value, char *text) {
    int keep = value & LANE_MASK, set = value >> LANE_BITS & LANE_MASK,
        flip = value >> 2 * LANE_BITS;
    int group = LANE_MASK + 1 - keep;
    if (keep == LANE_MASK && !set && is_power_of_two(flip))
        return append(text, "swizzle(SWAP,%d)", flip);
    if (keep == LANE_MASK && !set && flip && is_power_of_two(flip + 1))
        return append(text, "swizzle(REVERSE,%d)", flip + 1);
    if (group > 1 && is_power_of_two(group) && set < group && !flip)
        return append(text, "swizzle(BROADCAST,%d,%d)", group, set);
    if ((keep & set) || (flip & ~keep))
        return append(text, "%d", value); /* the letters would assemble to other bits */
    append(text, "swizzle(BITMASK_PERM,\"");
    for (int bit = LANE_BITS; bit-- > 0;)
        append(text, "%c", keep >> bit & 1 ? "pi"[flip >> bit & 1] : "01"[set >> bit & 1]);
    return append(text, "\")");
}

bool print_swizzle(Syntax *syntax, int64_t value, char *text) {
    int bits = (int)value;
    bool has_more_modes = syntax_has_feature(syntax, "swizzle-rotates");
    append(text, "offset:");
    if (bits < QUAD_MODE)
        return print_masks(bits, text);
    if (has_more_modes && (bits & ~LANE_MASK) == FFT_MODE)
        return append(text, "swizzle(FFT,%d)", bits & LANE_MASK);
    if (has_more_modes && (bits & ~0x7e0) == ROTATE_MODE)
        return append(text, "swizzle(ROTATE,%d,%d)", bits >> 10 & 1, bits >> LANE_BITS & LANE_MASK);
    if ((bits & ~0xff) != QUAD_MODE)
        return append(text, "%d", bits);
    append(text, "swizzle(QUAD_PERM,");
    print_lanes(bits, 4, 2, text);
    return append(text, ")");
}

static bool take_argument(CgenScanner *scanner, int64_t least, int64_t most, int64_t *value) {
    return expect(scanner, ",") && take_bounded(scanner, least, most, value);
}

static bool take_group(CgenScanner *scanner, int64_t least, int64_t most, int64_t *size) {
    return take_argument(scanner, least, most, size) &&
           (is_power_of_two(*size) ||
            scanner->fail(scanner, "the size of a group is a power of two"));
}

static bool take_letters(CgenScanner *scanner, int64_t *value) {
    if (!expect(scanner, ",") || !expect(scanner, "\""))
        return false;
    *value = 0;
    for (int bit = LANE_BITS; bit-- > 0; scanner->cursor++) {
        char letter = scanner->cursor < scanner->end ? *scanner->cursor : ' ';
        if (!letter || !strchr("01pi", letter))
            return scanner->fail(scanner, "expected five of the letters 0, 1, p and i");
        *value |= lane_masks(letter == 'p' || letter == 'i', letter == '1', letter == 'i') << bit;
    }
    return expect(scanner, "\"");
}

static bool take_swizzle(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    bool has_more_modes = syntax_has_feature(syntax, "swizzle-rotates"), is_read;
    int64_t first = 0, second = 0;
    if (scanner->accept(scanner, "BITMASK_PERM"))
        return take_letters(scanner, value);
    if (scanner->accept(scanner, "QUAD_PERM")) {
        is_read = expect(scanner, ",") && take_lanes(scanner, 4, 2, &first);
        *value = QUAD_MODE | first;
    } else if (scanner->accept(scanner, "BROADCAST")) {
        is_read =
            take_group(scanner, 2, 32, &first) && take_argument(scanner, 0, first - 1, &second);
        *value = is_read ? lane_masks(LANE_MASK + 1 - first, second, 0) : 0;
    } else if (scanner->accept(scanner, "SWAP")) {
        is_read = take_group(scanner, 1, 16, &first);
        *value = is_read ? lane_masks(LANE_MASK, 0, first) : 0;
    } else if (scanner->accept(scanner, "REVERSE")) {
        is_read = take_group(scanner, 2, 32, &first);
        *value = is_read ? lane_masks(LANE_MASK, 0, first - 1) : 0;
    } else if (has_more_modes && scanner->accept(scanner, "FFT")) {
        is_read = take_argument(scanner, 0, LANE_MASK, &first);
        *value = FFT_MODE | first;
    } else if (has_more_modes && scanner->accept(scanner, "ROTATE")) {
        is_read =
            take_argument(scanner, 0, 1, &first) && take_argument(scanner, 0, LANE_MASK, &second);
        *value = is_read ? ROTATE_MODE | lane_masks(0, second, first) : 0;
    } else {
        return scanner->fail(scanner, "this is no swizzle mode of the processor");
    }
    return is_read;
}

CgenParseResult parse_swizzle(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    if (!scanner->accept(scanner, "offset"))
        return CGEN_PARSE_OTHER;
    if (!expect(scanner, ":"))
        return CGEN_PARSE_FAILED;
    if (!scanner->accept(scanner, "swizzle"))
        return scanner->integer(scanner, value);
    return expect(scanner, "(") && take_swizzle(syntax, scanner, value) && expect(scanner, ")");
}

/* attr3.y: a pixel shader's input and its channel. */

static const char channels[] = "xyzw";

bool print_attribute(Syntax *syntax, int64_t value, char *text) {
    (void)syntax;
    return append(text, "attr%d.%c", (int)value >> 2, channels[value & 3]);
}

CgenParseResult parse_attribute(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    enum { LAST_INPUT = 32 };
    size_t length = scanner->name(scanner);
    const char *name = scanner->cursor - length;
    for (*value = 0; *value < 4 * (LAST_INPUT + 1L); ++*value) {
        char text[CGEN_NOTATION_CAPACITY] = "";
        print_attribute(syntax, *value, text);
        if (strlen(text) == length && memcmp(text, name, length) == 0)
            return CGEN_PARSE_DONE;
    }
    scanner->cursor = name;
    return scanner->fail(scanner, "expected an input from attr0.x to attr32.w");
}
