/* Operands that are packed with small elements, and the operations that convert or replace them. */
#include "semantics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Word word_from_end(Execution *execution, uint32_t index) {
    const char *start = execution->operation + strlen(execution->operation);
    for (uint32_t passed = 0; passed <= index;)
        passed += *--start == '_';
    Word word = {0};
    memcpy(word.text, start + 1, strcspn(start + 1, "_"));
    return word;
}

uint32_t number_in(Word word) {
    return (uint32_t)strtoul(word.text + strcspn(word.text, "0123456789"), NULL, 10);
}

uint32_t read_element(Execution *execution, uint32_t position, uint32_t lane, uint32_t index,
                      uint32_t width) {
    uint32_t bits = 0;
    for (uint32_t bit = 0, at = index * width; bit < width; bit++, at++)
        bits |= (execution->read(execution, position, lane, at / 32) >> at % 32 & 1) << bit;
    return bits;
}

void write_element(Execution *execution, uint32_t lane, uint32_t index, uint32_t width,
                   uint32_t bits) {
    for (uint32_t bit = 0, at = index * width; bit < width; bit++, at++) {
        uint32_t others = execution->read(execution, 0, lane, at / 32) & ~(1U << at % 32);
        execution->write(execution, 0, lane, at / 32, others | (bits >> bit & 1) << at % 32);
    }
}

/* Converts `count` elements of the source, from element `first` on, into the result from element
 * `place` on. The operation's name ends in the two types. */
static void convert(Execution *execution, uint32_t lane, uint32_t count, uint32_t first,
                    uint32_t place, double divisor) {
    Word from = word_from_end(execution, 0);
    Word to = word_from_end(execution, 1);
    double values[16];
    for (uint32_t index = 0; index < count; index++)
        values[index] = execution->decode(
            execution, from.text, read_element(execution, 1, lane, first + index, number_in(from)));
    for (uint32_t index = 0; index < count; index++)
        write_element(execution, lane, place + index, number_in(to),
                      (uint32_t)execution->encode(execution, to.text, values[index] / divisor));
}

void widen_pair(Execution *execution) {
    bool is_high = execution->attribute(execution, "op_sel") & 1;
    FOR_EACH_ACTIVE_LANE(lane, execution)
    convert(execution, lane, 2, is_high ? 2 : 0, 0, 1);
}

void narrow_pair(Execution *execution) {
    if (execution->attribute(execution, "clamp"))
        execution->fail(execution, "the manual does not say what clamp does here");
    bool is_high = execution->attribute(execution, "op_sel") & 8;
    FOR_EACH_ACTIVE_LANE(lane, execution)
    convert(execution, lane, 2, 0, is_high ? 2 : 0, 1);
}

/* CDNA5 ISA 7.6.3: only the exponent of the scale counts. */
void narrow_block(Execution *execution) {
    FOR_EACH_ACTIVE_LANE(lane, execution) {
        int exponent = (int)(execution->read(execution, 2, lane, 0) >> 23 & 0xff);
        convert(execution, lane, number_in(word_from_end(execution, 2)), 0, 0,
                exponent == 0xff ? NAN : ldexp(1, exponent - 127));
    }
}

/* The second source has the lower bits of the table, and the first the upper ones. */
void look_up(Execution *execution) {
    enum { ENTRIES = 16 };
    uint32_t width = number_in(word_from_end(execution, 1));
    uint32_t lower_bits = width == 4 ? 32 : 64;
    FOR_EACH_ACTIVE_LANE(lane, execution) {
        uint32_t found[ENTRIES] = {0};
        for (uint32_t index = 0; index < ENTRIES; index++) {
            uint32_t at = read_element(execution, 3, lane, index, 4) * width;
            for (uint32_t bit = 0; bit < width; bit++, at++)
                found[index] |=
                    read_element(execution, at < lower_bits ? 2 : 1, lane, at % lower_bits, 1)
                    << bit;
        }
        for (uint32_t index = 0; index < ENTRIES; index++)
            write_element(execution, lane, index, width, found[index]);
    }
}
