/* Names, declarations and data as assembly, in the syntax that GNU's and LLVM's assemblers share.
 */
#include "15-object/object.h"

#include "01-target/target.h"

#include <elf.h>
#include <glib.h>
#include <inttypes.h>

void object_print(Object *object, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (object->wants_text)
        write_format_list(object_writer(object), format, arguments);
    va_end(arguments);
}

static bool is_identifier(const char *name) {
    if (g_ascii_isdigit(*name) || !*name || (name[0] == '.' && !g_ascii_isalpha(name[1])))
        return false;
    while (g_ascii_isalnum(*name) || *name == '_' || *name == '.')
        name++;
    return !*name;
}

/* Whether the name, less a number at its end, is one that the target gives to registers. */
static bool looks_like_register(Object *object, const char *name) {
    size_t stem = strcspn(name, "0123456789");
    bool is_numbered = name[stem] && !name[stem + strspn(name + stem, "0123456789.lh")];
    return cgen_image_find(object->compilation->target->image, CGEN_NAME_REGISTER_NAME, name,
                           is_numbered ? stem : strlen(name)) != CGEN_NOT_FOUND;
}

const char *spell_name(Object *object, const char *name) {
    if (is_identifier(name) && !looks_like_register(object, name))
        return name;
    /* Assemblers know no other escape in a name; a line break stands as it is. */
    char *quoted = NEW_ARRAY(object->arena, char, 2 * strlen(name) + 3);
    char *end = quoted;
    *end++ = '"';
    for (; *name; name++) {
        if (*name == '"' || *name == '\\')
            *end++ = '\\';
        *end++ = *name;
    }
    *end = '"';
    return quoted;
}

const char *object_spelling(Object *object, CgenSymbol symbol) {
    ObjectSymbol *spelt = object_symbol(object, symbol);
    if (!spelt->spelling)
        spelt->spelling = spell_name(object, spelt->name);
    return spelt->spelling;
}

void object_print_declaration(Object *object, CgenSymbol symbol) {
    if (!object->wants_text)
        return;
    const ObjectSymbol *declared = object_symbol(object, symbol);
    const char *name = object_spelling(object, symbol);
    if (declared->visibility != STV_DEFAULT)
        object_print(object, "\t.%s %s\n",
                     declared->visibility == STV_HIDDEN ? "hidden" : "protected", name);
    if (declared->binding != STB_LOCAL)
        object_print(object, "\t.%s %s\n", declared->binding == STB_WEAK ? "weak" : "globl", name);
    if (declared->type != STT_NOTYPE)
        object_print(object, "\t.type %s,@%s\n", name,
                     declared->type == STT_FUNC ? "function" : "object");
}

/* One line of little-endian numbers. Tables run to megabytes, hence no printf. */
static void print_numbers(Writer writer, const uint8_t *bytes, size_t count, size_t width) {
    write_text(writer, width == 1 ? "\t.byte " : "\t.long ");
    for (size_t number = 0; number < count; number++, bytes += width) {
        char digits[16] = "0x";
        size_t length = 2;
        for (size_t byte = width; byte--;) {
            digits[length++] = "0123456789abcdef"[bytes[byte] >> 4];
            digits[length++] = "0123456789abcdef"[bytes[byte] & 15];
        }
        write_bytes(writer, digits, length);
        write_text(writer, number + 1 < count ? ", " : "\n");
    }
}

void object_print_bytes(Object *object, const uint8_t *bytes, uint64_t count) {
    enum { WORD = 4, LINE = 8 * WORD };
    for (uint64_t done = 0; object->wants_text && done < count;) {
        uint64_t left = count - done;
        uint64_t step = bytes ? 0 : left;
        while (step < left && !bytes[done + step])
            step++;
        if (step == left || step >= LINE) {
            step = step == left ? step : step - step % WORD;
            object_print(object, "\t.zero %" PRIu64 "\n", step);
        } else {
            size_t width = left < WORD ? 1 : WORD;
            step = MIN(left - left % width, LINE);
            print_numbers(object_writer(object), bytes + done, step / width, width);
        }
        done += step;
    }
}
