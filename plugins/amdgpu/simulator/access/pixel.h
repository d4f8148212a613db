/* Formatted data, for images and buffers: one to four channels of 8, 16 or 32 bits. */
#ifndef AMDGPU_SIMULATOR_PIXEL_H
#define AMDGPU_SIMULATOR_PIXEL_H

#include "../wave/wave.h"

/* Numbered as the split formats are. */
typedef enum Numbers {
    NUMBERS_UNORM = 0,
    NUMBERS_SNORM = 1,
    NUMBERS_USCALED = 2,
    NUMBERS_SSCALED = 3,
    NUMBERS_UINT = 4,
    NUMBERS_SINT = 5,
    NUMBERS_FLOAT = 7,
} Numbers;

typedef struct Format {
    uint32_t channel_count;
    uint32_t bits;
    Numbers numbers;
} Format;

/* A split format's code is its layout, and from bit 4 on its numbers. Both fail on what is not
 * simulated. */
Format decode_format(Run *, uint32_t code);
uint32_t encode_format(Run *, Format);

static inline uint32_t pixel_bytes(Format format) {
    return format.channel_count * format.bits / 8;
}

typedef struct Pixel {
    double channels[4];
} Pixel;

/* Three bits for each result: 0, 1, or 4 plus a channel. */
enum { IDENTITY_SELECTS = 4 | 5 << 3 | 6 << 6 | 7 << 9 };

/* How an instruction moves pixels between memory and registers. */
typedef struct Texels {
    Format format;
    uint32_t selects;
    uint32_t channels; /* a bit for each one that has a place in the registers */
    bool is_half;
    uint32_t first_register;
} Texels;

/* Channels that the format lacks are 0, but alpha is 1. */
Pixel load_pixel(Wave *, const Texels *, int lane, uint64_t address);
double selected_channel(const Texels *, Pixel, uint32_t channel);
void deliver_pixel(Wave *, const Texels *, int lane, Pixel);
void store_pixel(Wave *, const Texels *, int lane, uint64_t address);

#endif
