/* Dense products of 16 by 16 matrices whose factors have one width (CDNA5 ISA 7.12.2).
 *
 * Lanes N and N + 16 share row N of A, and likewise column N of B. Both factors spread the depth
 * over those lanes and their registers in the same way, so its order does not matter here. Lane N
 * has the first eight rows of column N of C and D, and lane N + 16 the others. */
#include "semantics.h"

#include <math.h>
#include <string.h>

enum { SIDE = 16, ROWS_IN_LANE = 8, RESULT = 0, LEFT = 1, RIGHT = 2, SUM = 3, SUM_BIT = 4 };

typedef struct Product {
    Execution *execution;
    Word types[4]; /* by operand */
    bool is_integer;
    int64_t signs, high_signs;
} Product;

/* The name is v_wmma_SUM_SHAPE_FACTOR, or ends in two factors. A sum "bf16f32" is read as f32. */
static Product describe(Execution *execution) {
    Word last = word_from_end(execution, 0);
    Word before = word_from_end(execution, 1);
    bool has_two = !strchr(before.text, 'x');
    Word sum = word_from_end(execution, has_two ? 3 : 2);
    Product product = {execution,
                       {sum, has_two ? before : last, last, sum},
                       sum.text[0] == 'i',
                       execution->attribute(execution, "neg_lo"),
                       execution->attribute(execution, "neg_hi")};
    if (!strcmp(sum.text, "bf16f32")) {
        product.types[RESULT] = (Word){"bf16"};
        product.types[SUM] = (Word){"f32"};
    }
    if (!product.is_integer && (product.signs | product.high_signs) & ~SUM_BIT)
        execution->fail(execution, "a factor that is a float cannot be negated");
    return product;
}

static double element(const Product *product, uint32_t position, uint32_t lane, uint32_t index) {
    Execution *execution = product->execution;
    Word type = product->types[position];
    bool is_constant = execution->operands[position].kind != CGEN_OPERAND_REGISTER;
    uint32_t bits =
        read_element(execution, position, lane, is_constant ? 0 : index, number_in(type));
    if (!product->is_integer)
        return execution->decode(execution, type.text, bits);
    if (position == SUM)
        return (int32_t)bits;
    return product->signs >> (position - LEFT) & 1 ? (int8_t)bits : (double)bits;
}

static double entry(const Product *product, uint32_t lane, uint32_t index) {
    uint32_t row = lane / SIDE * ROWS_IN_LANE + index;
    uint32_t count =
        product->execution->operands[LEFT].size * 32U / number_in(product->types[LEFT]);
    double sum = element(product, SUM, lane, index);
    sum = product->high_signs & SUM_BIT ? fabs(sum) : sum;
    sum = product->signs & SUM_BIT ? -sum : sum;
    for (uint32_t half = 0; half < LANES; half += SIDE)
        for (uint32_t step = 0; step < count; step++)
            sum += element(product, LEFT, half + row, step) *
                   element(product, RIGHT, half + lane % SIDE, step);
    return sum;
}

static uint32_t result_bits(const Product *product, double value) {
    Execution *execution = product->execution;
    if (!product->is_integer)
        return (uint32_t)execution->encode(execution, product->types[RESULT].text, value);
    if (execution->attribute(execution, "clamp"))
        value = fmin(fmax(value, INT32_MIN), INT32_MAX);
    return (uint32_t)(int64_t)value;
}

void multiply_matrices(Execution *execution) {
    if (execution->active_lanes != UINT32_MAX)
        execution->fail(execution, "a matrix product needs all lanes");
    Product product = describe(execution);
    for (uint32_t lane = 0; lane < LANES; lane++) {
        double values[ROWS_IN_LANE];
        for (uint32_t index = 0; index < ROWS_IN_LANE; index++)
            values[index] = entry(&product, lane, index);
        for (uint32_t index = 0; index < ROWS_IN_LANE; index++)
            write_element(execution, lane, index, number_in(product.types[RESULT]),
                          result_bits(&product, values[index]));
    }
}
