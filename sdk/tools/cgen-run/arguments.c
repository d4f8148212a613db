/* From the forms that --help lists to bytes, and back. */
#include "arguments.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <tool.h>

enum { MOST_ELEMENTS = 1 << 26 };

typedef struct Element {
    const char *name; /* its first letter is its kind */
    uint32_t bytes;
} Element;

static const Element elements[] = {
    {"i8", 1},  {"i16", 2}, {"i32", 4}, {"i64", 8}, {"u8", 1},  {"u16", 2}, {"u32", 4},
    {"u64", 8}, {"x8", 1},  {"x16", 2}, {"x32", 4}, {"x64", 8}, {"f32", 4}, {"f64", 8},
};

typedef union Number {
    uint64_t bits;
    float single;
    double real;
} Number;

uint64_t parse_unsigned(const char *what, const char *text, uint64_t most) {
    bool is_hexadecimal = g_str_has_prefix(text, "0x");
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(is_hexadecimal ? text + 2 : text, is_hexadecimal ? 16 : 10, 0,
                                    most, &value, NULL))
        die("%s: '%s' is not a number from 0 to %" PRIu64, what, text, most);
    return value;
}

uint32_t parse_sizes(const char *what, const char *text, char separator, uint64_t most,
                     uint64_t sizes[3]) {
    g_auto(GStrv) parts = g_strsplit(text, (char[]){separator, 0}, -1);
    uint32_t count = g_strv_length(parts);
    if (count < 1 || count > 3)
        die("%s takes one to three numbers, not '%s'", what, text);
    for (uint32_t i = 0; i < count; i++)
        sizes[i] = parse_unsigned(what, parts[i], most);
    return count;
}

static Number from_real(const Element *element, double value) {
    Number number = {0};
    if (element->bytes == sizeof(float))
        number.single = (float)value;
    else
        number.real = value;
    return number;
}

static double to_real(const Element *element, Number number) {
    return element->bytes == sizeof(float) ? number.single : number.real;
}

static Number parse_element(const Element *element, const char *text) {
    uint64_t all_ones = UINT64_MAX >> (64 - 8 * element->bytes);
    if (*element->name == 'i' && *text == '-')
        return (Number){-parse_unsigned(element->name, text + 1, all_ones / 2 + 1)};
    if (*element->name != 'f')
        return (Number){parse_unsigned(element->name, text, all_ones)};
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    if (end == text || *end)
        die("%s: '%s' is not a number", element->name, text);
    return from_real(element, value);
}

static Number element_at(const Element *element, const uint8_t *bytes, uint64_t index) {
    Number number = {0};
    memcpy(&number, bytes + index * element->bytes, element->bytes);
    return number;
}

/* The element that continues the two before it by the same step. */
static Number continued(const Element *element, const uint8_t *bytes, uint64_t index) {
    Number earlier = element_at(element, bytes, index - 2);
    Number last = element_at(element, bytes, index - 1);
    if (*element->name == 'f')
        return from_real(element, 2 * to_real(element, last) - to_real(element, earlier));
    return (Number){2 * last.bits - earlier.bits};
}

/* A list shorter than `count` repeats, or goes on evenly if it ends in "...". */
static CgenArgument parse_list(const Element *element, const char *text, uint64_t count) {
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    uint64_t given = g_strv_length(words);
    bool continues = given > 2 && strcmp(words[given - 1], "...") == 0;
    given -= continues;
    count = count ? count : given;
    if (!count || given > count)
        die("%" PRIu64 " values are given for %" PRIu64 " of %s", given, count, element->name);
    uint8_t *bytes = g_malloc0_n(count, element->bytes);
    for (uint64_t i = 0; given && i < count; i++) {
        Number number = element_at(element, bytes, i % given);
        if (i < given)
            number = parse_element(element, words[i]);
        else if (continues)
            number = continued(element, bytes, i);
        memcpy(bytes + i * element->bytes, &number, element->bytes);
    }
    return (CgenArgument){.data = bytes, .size = count * element->bytes};
}

static CgenArgument parse_bytes(const char *text) {
    size_t length = strlen(text);
    if (length % 2 || strspn(text, "0123456789abcdefABCDEF") != length)
        die("bytes: takes pairs of hexadecimal digits, not '%s'", text);
    uint8_t *bytes = g_malloc(length / 2 + 1);
    for (size_t i = 0; i < length; i += 2)
        bytes[i / 2] =
            (uint8_t)(g_ascii_xdigit_value(text[i]) << 4 | g_ascii_xdigit_value(text[i + 1]));
    return (CgenArgument){.data = bytes, .size = length / 2};
}

/* TYPE:LIST or TYPE[COUNT]:LIST, given as the parts around the colon. */
static CgenArgument parse_typed(char *form, const char *list, Destination *destination) {
    char *count = strchr(form, '[');
    bool is_buffer = count && g_str_has_suffix(form, "]");
    if (is_buffer) {
        form[strlen(form) - 1] = 0;
        *count++ = 0;
    }
    for (const Element *element = elements; element < elements + G_N_ELEMENTS(elements);
         element++) {
        if (strcmp(element->name, form) != 0)
            continue;
        CgenArgument argument =
            parse_list(element, list,
                       is_buffer && *count ? parse_unsigned("a count", count, MOST_ELEMENTS) : 0);
        argument.kind = is_buffer ? CGEN_ARGUMENT_BUFFER : CGEN_ARGUMENT_VALUE;
        destination->element = is_buffer ? element : NULL;
        return argument;
    }
    die("'%s' is no form of argument; there are bytes, buffer, local, null, image, sampler, and "
        "types such as i32, u8, x64 and f32",
        form);
}

static CgenArgument parse_plain(const char *text, Destination *destination) {
    size_t length = strcspn(text, ":");
    g_autofree char *form = g_strndup(text, length);
    const char *rest = text + length + (text[length] == ':');
    if (strcmp(text, "null") == 0)
        return (CgenArgument){.kind = CGEN_ARGUMENT_NULL};
    if (strcmp(form, "bytes") == 0)
        return parse_bytes(rest);
    if (strcmp(form, "local") == 0)
        return (CgenArgument){.kind = CGEN_ARGUMENT_LOCAL,
                              .size = parse_unsigned(form, rest, UINT32_MAX)};
    if (strcmp(form, "sampler") == 0)
        return (CgenArgument){.kind = CGEN_ARGUMENT_SAMPLER, .format = g_strdup(rest)};
    if (strcmp(form, "buffer") != 0)
        return parse_typed(form, rest, destination);
    CgenSource file = read_input(rest);
    destination->path = g_strdup(rest);
    return (CgenArgument){
        .kind = CGEN_ARGUMENT_BUFFER, .data = (void *)file.bytes, .size = file.size - 1};
}

static CgenArgument parse_image(const char *text, Destination *destination) {
    g_auto(GStrv) parts = g_strsplit(text, ":", 4);
    CgenArgument image =
        g_strv_length(parts) == 4 ? parse_plain(parts[3], destination) : (CgenArgument){0};
    if (image.kind != CGEN_ARGUMENT_BUFFER)
        die("an image is image:FORMAT:WIDTHxHEIGHT:BUFFER, not '%s'", text);
    uint64_t extent[3] = {0};
    parse_sizes("an image's size", parts[2], 'x', UINT32_MAX, extent);
    for (int axis = 0; axis < 3; axis++)
        image.extent[axis] = (uint32_t)extent[axis];
    image.kind = CGEN_ARGUMENT_IMAGE;
    image.format = g_strdup(parts[1]);
    return image;
}

CgenArgument parse_argument(const char *text, Destination *destination) {
    CgenArgument argument = g_str_has_prefix(text, "image:") ? parse_image(text, destination)
                                                             : parse_plain(text, destination);
    if (destination->path || destination->element)
        destination->before = g_memdup2(argument.data, argument.size);
    return argument;
}

static void print_element(const Element *element, Number number) {
    uint32_t unused_bits = 64 - 8 * element->bytes;
    if (*element->name == 'f')
        printf(" %.*g", element->bytes == sizeof(float) ? 9 : 17, to_real(element, number));
    else if (*element->name == 'i')
        printf(" %" PRId64, (int64_t)(number.bits << unused_bits) >> unused_bits);
    else
        printf(*element->name == 'x' ? " 0x%" PRIx64 : " %" PRIu64, number.bits);
}

void deliver_argument(uint32_t index, const CgenArgument *argument,
                      const Destination *destination) {
    if (!destination->before || memcmp(destination->before, argument->data, argument->size) == 0)
        return;
    if (destination->path) {
        write_output(destination->path, argument->data, argument->size);
        return;
    }
    printf("argument %u:", index);
    for (uint64_t i = 0; i < argument->size / destination->element->bytes; i++)
        print_element(destination->element, element_at(destination->element, argument->data, i));
    printf("\n");
}
