/* Reads what a launch needs from the code object's metadata, which is a MessagePack document. */
#include <stdio.h>
#include <string.h>

#include "launch.h"

typedef enum ItemKind { ITEM_OTHER, ITEM_NUMBER, ITEM_STRING, ITEM_ARRAY, ITEM_MAP } ItemKind;

/* `value` is a number, a string's length, or how many elements or pairs follow. */
typedef struct Item {
    ItemKind kind;
    uint64_t value;
    const uint8_t *text;
} Item;

typedef struct Reader {
    Run *run;
    Bytes rest;
} Reader;

/* What follows the tags from 0xc0 to 0xdf: a big-endian value of so many bytes. */
static const struct {
    uint8_t kind;
    uint8_t bytes;
} tags[32] = {
    [0x04] = {ITEM_STRING, 1}, [0x05] = {ITEM_STRING, 2}, [0x06] = {ITEM_STRING, 4},
    [0x0a] = {ITEM_OTHER, 4},  [0x0b] = {ITEM_OTHER, 8},  [0x0c] = {ITEM_NUMBER, 1},
    [0x0d] = {ITEM_NUMBER, 2}, [0x0e] = {ITEM_NUMBER, 4}, [0x0f] = {ITEM_NUMBER, 8},
    [0x10] = {ITEM_NUMBER, 1}, [0x11] = {ITEM_NUMBER, 2}, [0x12] = {ITEM_NUMBER, 4},
    [0x13] = {ITEM_NUMBER, 8}, [0x19] = {ITEM_STRING, 1}, [0x1a] = {ITEM_STRING, 2},
    [0x1b] = {ITEM_STRING, 4}, [0x1c] = {ITEM_ARRAY, 2},  [0x1d] = {ITEM_ARRAY, 4},
    [0x1e] = {ITEM_MAP, 2},    [0x1f] = {ITEM_MAP, 4},
};

static const uint8_t *take(Reader *reader, uint64_t size) {
    if (size > reader->rest.size)
        fail(reader->run, "the code object's metadata is cut short");
    const uint8_t *taken = reader->rest.data;
    reader->rest = (Bytes){taken + size, reader->rest.size - size};
    return taken;
}

static Item next_item(Reader *reader) {
    uint8_t tag = *take(reader, 1);
    Item item = {.kind = ITEM_NUMBER, .value = tag};
    if (tag >= 0xc0 && tag < 0xe0) {
        item = (Item){.kind = tags[tag - 0xc0].kind};
        for (int i = 0; i < tags[tag - 0xc0].bytes; i++)
            item.value = item.value << 8 | *take(reader, 1);
    } else if (tag >= 0xa0 && tag < 0xc0) {
        item = (Item){.kind = ITEM_STRING, .value = tag & 31};
    } else if (tag >= 0x80 && tag < 0xa0) {
        item = (Item){.kind = tag < 0x90 ? ITEM_MAP : ITEM_ARRAY, .value = tag & 15};
    }
    if (item.kind == ITEM_STRING)
        item.text = take(reader, item.value);
    return item;
}

static Item expect(Reader *reader, ItemKind kind) {
    Item item = next_item(reader);
    bool is_too_long = kind == ITEM_ARRAY && item.value > reader->rest.size;
    if (item.kind != kind || is_too_long)
        fail(reader->run, "the code object's metadata is malformed");
    return item;
}

static void skip_value(Reader *reader) {
    for (uint64_t left = 1; left > 0; left--) {
        Item item = next_item(reader);
        if (item.kind == ITEM_ARRAY || item.kind == ITEM_MAP)
            left += item.kind == ITEM_MAP ? 2 * item.value : item.value;
    }
}

/* Moves a reader that stands at a map to the value of a key, if the map has it. */
static bool enter(Reader *reader, const char *key) {
    for (uint64_t left = expect(reader, ITEM_MAP).value; left > 0; left--) {
        Item name = expect(reader, ITEM_STRING);
        if (name.value == strlen(key) && memcmp(name.text, key, name.value) == 0)
            return true;
        skip_value(reader);
    }
    return false;
}

static uint64_t number_at(Reader map, const char *key) {
    return enter(&map, key) ? expect(&map, ITEM_NUMBER).value : 0;
}

static const char *string_at(Reader map, const char *key) {
    if (!enter(&map, key))
        return "";
    Item string = expect(&map, ITEM_STRING);
    return memcpy(allocate(map.run, string.value + 1), string.text, string.value);
}

/* Moves the reader to the first element of an array in a map, and returns its length. */
static uint32_t enter_array(Reader *map, const char *key) {
    return enter(map, key) ? (uint32_t)expect(map, ITEM_ARRAY).value : 0;
}

static KernelMetadata read_kernel(Reader map) {
    KernelMetadata kernel = {.symbol = string_at(map, ".symbol"),
                             .argument_bytes = number_at(map, ".kernarg_segment_size"),
                             .most_work_items = number_at(map, ".max_flat_workgroup_size")};
    Reader list = map;
    if (enter_array(&list, ".reqd_workgroup_size") == 3)
        for (int i = 0; i < 3; i++)
            kernel.required_size[i] = expect(&list, ITEM_NUMBER).value;
    list = map;
    kernel.parameter_count = enter_array(&list, ".args");
    kernel.parameters = allocate(map.run, kernel.parameter_count * sizeof(Parameter));
    for (uint32_t i = 0; i < kernel.parameter_count; i++, skip_value(&list))
        kernel.parameters[i] = (Parameter){.kind = string_at(list, ".value_kind"),
                                           .type_name = string_at(list, ".type_name"),
                                           .offset = number_at(list, ".offset"),
                                           .size = number_at(list, ".size"),
                                           .pointee_alignment = number_at(list, ".pointee_align")};
    return kernel;
}

KernelMetadata read_metadata(Run *run, const char *kernel) {
    char names[400] = "none";
    size_t length = 0;
    for (const MetadataNote *note = run->object->metadata; note; note = note->next) {
        Reader list = {run, note->document};
        for (uint32_t left = enter_array(&list, "amdhsa.kernels"); left > 0; left--) {
            const char *name = string_at(list, ".name");
            if (strcmp(name, kernel) == 0)
                return read_kernel(list);
            if (length < sizeof names)
                length += (size_t)snprintf(names + length, sizeof names - length, "%s%s",
                                           length ? ", " : "", name);
            skip_value(&list);
        }
    }
    fail(run, "there is no kernel '%.80s'; the code object has %s", kernel, names);
}
