/* Images of one to three dimensions and arrays of them, with one level, whose pixels lie packed in
 * rows (RDNA4 ISA 10). With one level, levels of detail and their biases make no difference. */
#include "image.h"

#include <math.h>
#include <stdlib.h>

#include "access.h"
#include "memory.h"
#include "pixel.h"

typedef enum ImageType {
    IMAGE_1D = 8,
    IMAGE_2D,
    IMAGE_3D,
    IMAGE_CUBE,
    IMAGE_1D_ARRAY,
    IMAGE_2D_ARRAY
} ImageType;
typedef enum Wrap { WRAP_REPEAT, WRAP_MIRROR, WRAP_EDGE, WRAP_MIRROR_ONCE, WRAP_BORDER = 6 } Wrap;

enum {
    SIZE_BITS = 14,
    DEPTH_BITS = 13,
    HEIGHT_BIT = 78,
    SELECTS_BIT = 96,
    TYPE_BIT = 124,
    DEPTH_BIT = 128
};
enum { UNNORMALIZED_BIT = 15, FILTER_BIT = 84, BORDER_BIT = 126 };

enum { BLEND, GATHER };

typedef struct Image {
    uint64_t address;
    uint32_t extent[3]; /* slices follow the dimensions that the image has */
    uint32_t dimensions;
    bool is_array;
    uint32_t first_coordinate; /* the words of an address before it */
    Texels texels;
} Image;

static uint32_t width_bit(const Processor *processor) {
    return processor->formats == FORMATS_SPLIT ? 64 : 62;
}

static uint32_t get_field(const uint32_t *words, uint32_t first, uint32_t count) {
    uint64_t high = first % 32 + count > 32 ? words[first / 32 + 1] : 0;
    return (uint32_t)bit_field(words[first / 32] | high << 32, first % 32, count);
}

static void put_field(uint32_t *words, uint32_t first, uint64_t value) {
    FOR_EACH_LANE(bit, value)
        words[(first + bit) / 32] |= 1U << (first + bit) % 32;
}

static Format parse_format(Run *run, const char *name) {
    static const char *const suffixes[] = {[NUMBERS_UNORM] = "",
                                           [NUMBERS_SNORM] = "snorm",
                                           [NUMBERS_UINT] = "u",
                                           [NUMBERS_SINT] = "i",
                                           [NUMBERS_FLOAT] = "f"};
    if (!name_matches("{r,rg,rgba}{8,16,32}{,snorm,u,i,f}", name))
        fail(run, "'%.40s' is no pixel format such as r32f, rg16i, rgba8u or rgba8", name);
    char *suffix = NULL;
    Format format = {.channel_count = (uint32_t)strspn(name, "rgba")};
    format.bits = (uint32_t)strtoul(name + format.channel_count, &suffix, 10);
    while (!suffixes[format.numbers] || strcmp(suffixes[format.numbers], suffix) != 0)
        format.numbers++;
    return format;
}

uint64_t describe_image(Run *run, const CgenArgument *image, uint64_t pixels) {
    enum { DESCRIPTOR_BYTES = 32 };
    Format format = parse_format(run, image->format);
    const uint32_t first_bits[] = {width_bit(&run->processor), HEIGHT_BIT, DEPTH_BIT};
    uint32_t *words = allocate(run, DESCRIPTOR_BYTES);
    uint64_t bytes = pixel_bytes(format);
    uint32_t axis = 0;
    for (; axis < 3 && image->extent[axis]; axis++) {
        if (image->extent[axis] > 1 << DEPTH_BITS)
            fail(run, "an image may have %d pixels to a side", 1 << DEPTH_BITS);
        put_field(words, first_bits[axis], image->extent[axis] - 1);
        bytes *= image->extent[axis];
    }
    if (!axis || bytes != image->size)
        fail(run, "an image of that size and format has %llu bytes, but %llu are given",
             (unsigned long long)bytes, (unsigned long long)image->size);
    uint32_t code = encode_format(run, format);
    put_field(words, 0, pixels >> 8);
    put_field(words, run->processor.image_format_bit,
              run->processor.formats == FORMATS_SPLIT ? code % 16 | code / 16 << 6 : code);
    put_field(words, SELECTS_BIT, IDENTITY_SELECTS);
    put_field(words, TYPE_BIT, IMAGE_1D + axis - 1);
    return map_runtime_data(run, "an image's descriptor", words, DESCRIPTOR_BYTES);
}

uint64_t describe_sampler(Run *run, const char *words) {
    enum { DESCRIPTOR_BYTES = 16, EACH_AXIS = 0111, EACH_FILTER = 5 };
    static const struct {
        const char *word;
        uint32_t first_bit, value;
    } settings[] = {
        {"repeat", 0, EACH_AXIS * WRAP_REPEAT},
        {"mirrored-repeat", 0, EACH_AXIS * WRAP_MIRROR},
        {"clamp-to-edge", 0, EACH_AXIS * WRAP_EDGE},
        {"clamp", 0, EACH_AXIS * WRAP_BORDER},
        {"normalized", UNNORMALIZED_BIT, 1},
        {"linear", FILTER_BIT, EACH_FILTER},
    };
    uint32_t *descriptor = allocate(run, DESCRIPTOR_BYTES);
    for (size_t length = 0; *words; words += length + (words[length] == ',')) {
        length = strcspn(words, ",");
        size_t i = 0;
        while (strncmp(settings[i].word, words, length) != 0 || settings[i].word[length])
            if (++i == COUNT_OF(settings))
                fail(run,
                     "a sampler takes repeat, mirrored-repeat, clamp-to-edge, clamp, "
                     "normalized and linear, not '%.*s'",
                     (int)length, words);
        put_field(descriptor, settings[i].first_bit, settings[i].value);
    }
    descriptor[0] ^= 1U << UNNORMALIZED_BIT;
    return map_runtime_data(run, "a sampler's descriptor", descriptor, DESCRIPTOR_BYTES);
}

static bool has_word(const Instruction *instruction, const char *word) {
    const char *found = strstr(instruction->name, word);
    return found && (found[strlen(word)] == '_' || !found[strlen(word)]);
}

/* An address is {offsets} {bias} {derivatives} coordinates {level}. */
static uint32_t words_before_coordinates(const Instruction *instruction, uint32_t dimensions) {
    uint32_t slope = has_word(instruction, "_g16") ? (dimensions + 1) / 2 : dimensions;
    return has_word(instruction, "_o") + has_word(instruction, "_b") +
           (has_word(instruction, "_d") || has_word(instruction, "_cd") ? 2 * slope : 0);
}

static Image open_image(Wave *wave, const Instruction *instruction) {
    const Processor *processor = &wave->run->processor;
    const uint32_t *words = &wave->scalars[instruction->operands[2].id];
    uint32_t type = get_field(words, TYPE_BIT, 4);
    if (type < IMAGE_1D || type == IMAGE_CUBE || type > IMAGE_2D_ARRAY)
        fail(wave->run, "images of type %u are not simulated", type);
    uint32_t code = get_field(words, processor->image_format_bit, 8);
    if (processor->formats == FORMATS_SPLIT)
        code = code % 16 | get_field(words, processor->image_format_bit + 6, 3) << 4;
    Image image = {.address = ((uint64_t)get_field(words, 32, 8) << 32 | words[0]) << 8,
                   .extent = {get_field(words, width_bit(processor), SIZE_BITS) + 1,
                              get_field(words, HEIGHT_BIT, SIZE_BITS) + 1, 1},
                   .dimensions = type % 4 + 1,
                   .is_array = type >= IMAGE_1D_ARRAY,
                   .texels = {.format = decode_format(wave->run, code),
                              .selects = get_field(words, SELECTS_BIT, 12),
                              .channels = (uint32_t)instruction->attributes[ATTRIBUTE_DMASK],
                              .is_half = instruction->attributes[ATTRIBUTE_D16],
                              .first_register = instruction->operands[0].id}};
    if (image.is_array || type == IMAGE_3D)
        image.extent[type == IMAGE_1D_ARRAY ? 1 : 2] = get_field(words, DEPTH_BIT, DEPTH_BITS) + 1;
    image.first_coordinate = words_before_coordinates(instruction, image.dimensions);
    return image;
}

/* The registers of an address are a tuple, or are named one by one, the last of them a tuple. */
static uint32_t address_word(Wave *wave, const Instruction *instruction, uint32_t index,
                             uint64_t lane) {
    uint32_t named = index;
    while (named && !has_attribute(instruction, ATTRIBUTE_ADDR1 + named - 1))
        named--;
    uint32_t first =
        named ? REGISTER_V0 + (uint32_t)instruction->attributes[ATTRIBUTE_ADDR1 + named - 1]
              : instruction->operands[1].id;
    uint32_t number = first + index - named;
    check_allocation(wave->run, number, 1);
    check_arrived(wave, halves_of(number, 1));
    return vector_register(wave, number)[lane];
}

static uint32_t coordinate(Wave *wave, const Instruction *instruction, const Image *image,
                           uint32_t axis, uint64_t lane) {
    uint32_t first = image->first_coordinate;
    if (!instruction->attributes[ATTRIBUTE_A16])
        return address_word(wave, instruction, first + axis, lane);
    return (uint16_t)(address_word(wave, instruction, first + axis / 2, lane) >> axis % 2 * 16);
}

/* 0 for a place outside the image. */
static uint64_t pixel_address(const Image *image, const int64_t place[3]) {
    uint64_t index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        if (place[axis] < 0 || place[axis] >= image->extent[axis])
            return 0;
        index = index * image->extent[axis] + (uint64_t)place[axis];
    }
    return image->address + index * pixel_bytes(image->texels.format);
}

static void access_pixels(Wave *wave, const Instruction *instruction) {
    const Access *access = instruction->plan;
    Image image = open_image(wave, instruction);
    FOR_EACH_LANE(lane, active_lanes(wave)) {
        int64_t place[3] = {0};
        for (uint32_t axis = 0; axis < image.dimensions + image.is_array; axis++)
            place[axis] = coordinate(wave, instruction, &image, axis, lane);
        uint64_t address = pixel_address(&image, place);
        if (access->atomic && address)
            access_lane(wave, access, (int)lane, global_port, address);
        else if (access->returns)
            deliver_pixel(wave, &image.texels, (int)lane,
                          address ? load_pixel(wave, &image.texels, (int)lane, address)
                                  : (Pixel){0});
        else if (address)
            store_pixel(wave, &image.texels, (int)lane, address);
    }
    issue_vector_access(wave, access->loaded, false);
}

static int64_t wrap(int64_t index, int64_t extent, Wrap mode) {
    int64_t period = mode == WRAP_MIRROR ? 2 * extent : extent;
    if (mode <= WRAP_MIRROR)
        index = (index % period + period) % period;
    else if (mode % 2 && index < 0)
        index = -1 - index;
    if (mode > WRAP_MIRROR_ONCE || (index >= 0 && index < extent))
        return index;
    if (mode == WRAP_MIRROR)
        return period - 1 - index;
    return index < 0 ? 0 : extent - 1;
}

/* In pixels, with their centres at whole numbers. Slices are never filtered. */
static double position_of(Wave *wave, const Instruction *instruction, const Image *image,
                          uint32_t axis, uint64_t lane) {
    const uint32_t *sampler = &wave->scalars[instruction->operands[3].id];
    const Type *type = instruction->attributes[ATTRIBUTE_A16] ? &f16_type : &f32_type;
    double position = decode_float(coordinate(wave, instruction, image, axis, lane), type);
    position = isnan(position) ? 0 : fmax(-0x1p30, fmin(position, 0x1p30));
    if (axis == image->dimensions)
        return fmax(0, fmin(nearbyint(position), image->extent[axis] - 1));
    if (!get_field(sampler, UNNORMALIZED_BIT, 1) && !instruction->attributes[ATTRIBUTE_UNORM])
        position *= image->extent[axis];
    if (has_word(instruction, "_o"))
        position += (double)sign_extend(address_word(wave, instruction, 0, lane) >> 8 * axis, 6);
    bool is_between =
        get_field(sampler, FILTER_BIT, 1) || instruction->operation->variant == GATHER;
    return is_between ? position - 0.5 : floor(position);
}

/* One of the pixels around a position. Bit N of `corner` takes the upper one along axis N. */
static Pixel neighbour(Wave *wave, const uint32_t *sampler, const Image *image,
                       const double position[3], uint32_t corner, uint64_t lane) {
    int64_t place[3];
    for (uint32_t axis = 0; axis < 3; axis++)
        place[axis] = wrap((int64_t)floor(position[axis]) + (corner >> axis & 1),
                           image->extent[axis], get_field(sampler, 3 * axis, 3));
    uint64_t address = pixel_address(image, place);
    uint32_t border = get_field(sampler, BORDER_BIT, 2);
    return address ? load_pixel(wave, &image->texels, (int)lane, address)
                   : (Pixel){{border == 2, border == 2, border == 2, border != 0}};
}

static Pixel blend(Wave *wave, const uint32_t *sampler, const Image *image,
                   const double position[3], uint64_t lane) {
    Pixel sum = {{-0.0, -0.0, -0.0, -0.0}};
    for (uint32_t corner = 0; corner < 8; corner++) {
        double weight = 1;
        for (uint32_t axis = 0; axis < 3; axis++) {
            double fraction = position[axis] - floor(position[axis]);
            weight *= corner >> axis & 1 ? fraction : 1 - fraction;
        }
        if (weight == 0)
            continue;
        Pixel pixel = neighbour(wave, sampler, image, position, corner, lane);
        for (int channel = 0; channel < 4; channel++)
            sum.channels[channel] += weight * pixel.channels[channel];
    }
    return sum;
}

/* One channel of the four pixels, anticlockwise from the lower left. */
static Pixel gather(Wave *wave, const uint32_t *sampler, const Image *image,
                    const double position[3], uint64_t lane) {
    static const uint32_t corners[] = {2, 3, 1, 0};
    Pixel result;
    for (int i = 0; i < 4; i++)
        result.channels[i] = selected_channel(
            &image->texels, neighbour(wave, sampler, image, position, corners[i], lane),
            (uint32_t)__builtin_ctz(image->texels.channels | 8));
    return result;
}

static void sample(Wave *wave, const Instruction *instruction) {
    const uint32_t *sampler = &wave->scalars[instruction->operands[3].id];
    bool gathers = instruction->operation->variant == GATHER;
    Image image = open_image(wave, instruction);
    Texels result = image.texels;
    if (gathers) {
        result.selects = IDENTITY_SELECTS;
        result.channels = 15;
    }
    FOR_EACH_LANE(lane, active_lanes(wave)) {
        double position[3] = {0};
        for (uint32_t axis = 0; axis < image.dimensions + image.is_array; axis++)
            position[axis] = position_of(wave, instruction, &image, axis, lane);
        deliver_pixel(wave, &result, (int)lane,
                      (gathers ? gather : blend)(wave, sampler, &image, position, lane));
    }
    issue_vector_access(wave, ((const Access *)instruction->plan)->loaded, true);
}

static void get_size(Wave *wave, const Instruction *instruction) {
    Image image = open_image(wave, instruction);
    image.texels.format.numbers = NUMBERS_UINT;
    image.texels.selects = IDENTITY_SELECTS;
    FOR_EACH_LANE(lane, active_lanes(wave))
        deliver_pixel(wave, &image.texels, (int)lane,
                      (Pixel){{image.extent[0], image.extent[1], image.extent[2], 1}});
    issue_vector_access(wave, ((const Access *)instruction->plan)->loaded, false);
}

/* No texel faults here, so the status that tfe asks for is never written (RDNA4 ISA 10.1.1). */
static void prepare(Run *run, Instruction *instruction) {
    Access *access = allocate(run, sizeof *access);
    access->returns = !strstr(instruction->name, "_store");
    if (access->returns) {
        access->loaded = instruction->awaited[0];
        instruction->awaited[0] = (Halves){0};
    }
    instruction->plan = access;
}

/* The name tells the kind of number, and the registers its size. */
static void prepare_atomic(Run *run, Instruction *instruction) {
    Access *access = plan_access(run, instruction, "v");
    bool is_wide = access->data.size > 1 + takes_second_data(access->atomic);
    bool is_signed = has_word(instruction, "_int");
    if (has_word(instruction, "_flt") || has_word(instruction, "_fcmpswap"))
        access->type = is_wide ? &f64_type : &f32_type;
    else if (!access->type)
        access->type =
            is_wide ? (is_signed ? &i64_type : &u64_type) : (is_signed ? &i32_type : &u32_type);
    access->bytes = is_wide ? 8 : 4;
}

#define IMAGE(pattern, preparation, function, value) \
    { .names = (pattern), .prepare = (preparation), .execute = (function), .variant = (value) }

const Operation image_operations[] = {
    IMAGE("image_{load,store}{,_mip}", prepare, access_pixels, 0),
    IMAGE("image_atomic_{swap,cmpswap,fcmpswap,and,or,xor,add,sub,inc,dec,min,max,pk_add}{,_int,_"
          "uint,_flt,_f16,_bf16}{,_rtn}",
          prepare_atomic, access_pixels, 0),
    IMAGE("image_sample{,_l,_lz,_b,_d,_cd}{,_cl}{,_o}{,_g16}", prepare, sample, BLEND),
    IMAGE("image_gather4{,_l,_lz,_b}{,_cl}{,_o}", prepare, sample, GATHER),
    IMAGE("image_get_resinfo", prepare, get_size, 0),
    {0},
};
