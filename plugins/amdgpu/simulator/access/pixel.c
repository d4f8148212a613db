/* The codes of data formats, and conversion between formats and registers (RDNA4 ISA 10.7). */
#include "pixel.h"

#include <math.h>

#include "../alu/alu.h"
#include "memory.h"

/* Unified codes count through the numbers that a layout has, from its first code. */
static const struct {
    uint8_t channel_count, bits;
    uint8_t codes[3]; /* by FormatCoding */
} layouts[] = {
    {1, 8, {1, 1, 1}},     {1, 16, {2, 7, 7}},    {2, 8, {3, 14, 14}},   {1, 32, {4, 20, 20}},
    {2, 16, {5, 23, 23}},  {4, 8, {10, 56, 42}},  {2, 32, {11, 62, 48}}, {4, 16, {12, 65, 51}},
    {3, 32, {13, 72, 58}}, {4, 32, {14, 75, 61}},
};

/* 0 if there is no such format. */
static uint32_t code_of(FormatCoding coding, size_t layout, Numbers numbers) {
    uint32_t bits = layouts[layout].bits;
    uint32_t first = bits == 32 ? NUMBERS_UINT : NUMBERS_UNORM;
    if (numbers < first || (numbers > NUMBERS_SINT && (numbers != NUMBERS_FLOAT || bits == 8)))
        return 0;
    if (coding == FORMATS_SPLIT)
        return layouts[layout].codes[coding] | numbers << 4;
    return layouts[layout].codes[coding] + numbers - first - (numbers == NUMBERS_FLOAT);
}

Format decode_format(Run *run, uint32_t code) {
    for (size_t i = 0; code && i < COUNT_OF(layouts); i++)
        for (Numbers numbers = NUMBERS_UNORM; numbers <= NUMBERS_FLOAT; numbers++)
            if (code_of(run->processor.formats, i, numbers) == code)
                return (Format){layouts[i].channel_count, layouts[i].bits, numbers};
    fail(run, "data format %u is not simulated", code);
}

uint32_t encode_format(Run *run, Format format) {
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        uint32_t code = code_of(run->processor.formats, i, format.numbers);
        if (code && layouts[i].channel_count == format.channel_count &&
            layouts[i].bits == format.bits)
            return code;
    }
    fail(run, "%s has no such pixel format", run->processor.name);
}

static Type stored_type(Format format) {
    if (format.numbers == NUMBERS_FLOAT)
        return format.bits == 16 ? f16_type : f32_type;
    return (Type){.kind = format.numbers % 2 ? TYPE_SIGNED : TYPE_UNSIGNED, .bits = format.bits};
}

static Type register_type(const Texels *texels) {
    Numbers numbers = texels->format.numbers;
    bool is_integer = numbers == NUMBERS_UINT || numbers == NUMBERS_SINT;
    return stored_type(
        (Format){1, texels->is_half ? 16 : 32, is_integer ? numbers : NUMBERS_FLOAT});
}

/* What 1.0 is stored as. */
static double unit_of(Format format) {
    Type type = stored_type(format);
    return format.numbers <= NUMBERS_SNORM ? (double)saturate(UINT32_MAX, &type) : 1;
}

static double value_of(uint64_t bits, Type type) {
    bits &= low_bits(type.bits);
    if (type.kind == TYPE_FLOAT)
        return decode_float(bits, &type);
    return type.kind == TYPE_SIGNED ? (double)sign_extend(bits, type.bits) : (double)bits;
}

static uint32_t bits_of(double value, Type type) {
    if (type.kind == TYPE_FLOAT)
        return (uint32_t)encode_float(value, &type);
    double bounded = isnan(value) ? 0 : fmax(-0x1p32, fmin(nearbyint(value), 0x1p32));
    return (uint32_t)(saturate((Integer)bounded, &type) & low_bits(type.bits));
}

Pixel load_pixel(Wave *wave, const Texels *texels, int lane, uint64_t address) {
    Format format = texels->format;
    Pixel pixel = {{0, 0, 0, 1}};
    for (uint32_t i = 0; i < format.channel_count; i++) {
        uint32_t bits = 0;
        read_memory(wave->run, lane, address + i * format.bits / 8, &bits, format.bits / 8);
        double value = value_of(bits, stored_type(format));
        pixel.channels[i] =
            format.numbers <= NUMBERS_SNORM ? fmax(value / unit_of(format), -1) : value;
    }
    return pixel;
}

/* The register of the Nth channel that has one, and where in it the channel starts. */
static uint32_t *place_of(Wave *wave, const Texels *texels, int lane, uint32_t index,
                          uint32_t *shift) {
    bool is_packed = texels->is_half && wave->run->processor.packs_half_channels;
    *shift = is_packed ? 16 * (index % 2) : 0;
    return &vector_register(wave, texels->first_register + (is_packed ? index / 2 : index))[lane];
}

double selected_channel(const Texels *texels, Pixel pixel, uint32_t channel) {
    uint32_t select = texels->selects >> 3 * channel & 7;
    return select < 4 ? select % 2 : pixel.channels[select - 4];
}

void deliver_pixel(Wave *wave, const Texels *texels, int lane, Pixel pixel) {
    uint32_t index = 0;
    FOR_EACH_LANE(channel, texels->channels) {
        uint32_t shift;
        uint32_t *word = place_of(wave, texels, lane, index++, &shift);
        uint32_t bits =
            bits_of(selected_channel(texels, pixel, (uint32_t)channel), register_type(texels));
        *word = (shift ? *word : 0) | bits << shift;
    }
}

void store_pixel(Wave *wave, const Texels *texels, int lane, uint64_t address) {
    Format format = texels->format;
    for (uint32_t i = 0, index = 0; i < format.channel_count; i++) {
        double value = 0;
        if (texels->channels >> i & 1) {
            uint32_t shift;
            const uint32_t *word = place_of(wave, texels, lane, index++, &shift);
            value = value_of(*word >> shift, register_type(texels));
        }
        if (format.numbers <= NUMBERS_SNORM && !isnan(value))
            value = fmax(value, -1) * unit_of(format);
        uint32_t bits = bits_of(value, stored_type(format));
        write_memory(wave->run, lane, address + i * format.bits / 8, &bits, format.bits / 8);
    }
}
