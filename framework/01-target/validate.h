/* Whether an image can be trusted. All other code takes its indices and offsets as they come. */
#ifndef CGEN_TARGET_VALIDATE_H
#define CGEN_TARGET_VALIDATE_H

#include "01-target/image.h"

/* An image's last eight bytes hold this sum of all before them. */
static inline uint64_t image_checksum(const CgenImage *image) {
    const uint64_t *words = (const uint64_t *)image;
    uint64_t sum = 0;
    for (uint32_t index = 0; index + 1 < image->size / sizeof sum; index++)
        sum = ((sum ^ sum >> 32) + words[index]) * UINT64_C(0x9e3779b97f4a7c15);
    return sum;
}

/* Looks at every byte of an image that has passed `image_problem`, which looks only at where the
 * tables lie and at those that choosing a processor reads. Returns NULL, or the first fault as a
 * text that the caller frees with g_free. */
char *image_fault(const CgenImage *image);

#endif
