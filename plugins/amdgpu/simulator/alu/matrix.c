/* Matrix products, D = A B + C: MFMA (CDNA3 ISA 7.1) and WMMA (RDNA3 ISA 7.9, RDNA4 ISA 7.12).
 *
 * A and B spread their K elements over registers and lanes in the same way, so which element is
 * which does not matter, unless their formats differ or A is sparse (CDNA4 ISA 7.5, RDNA4 ISA
 * 7.12.3): then it keeps two elements of every four, and indices say which. The manuals leave the
 * order of the additions open; here the sum is rounded once. */
#include "matrix.h"

#include <math.h>
#include <stdlib.h>

#include "alu.h"

/* A sparse product has its indices in place of C, and adds to D. */
enum { D, A, B, C, SCALE_OF_A, SCALE_OF_B, INDICES = C };

enum { MOST_RESULT_WORDS = 32, MOST_ITEMS = 32, SCALED_BLOCK = 32 };

/* Where an element lies: in which lane, and which of the lane's elements it is. */
typedef struct Place {
    uint32_t lane, item;
} Place;

/* One of the result. */
typedef struct Element {
    uint32_t block, row, column;
    Place place;
} Element;

typedef struct Product {
    uint32_t side;  /* M and N */
    uint32_t depth; /* K, less the zeros of a sparse A */
    uint32_t blocks;
    uint32_t per_lane; /* of the elements of a row of A */
    Type types[4];
    bool is_wmma, is_sparse, has_any_format;
} Product;

/* The elements of A and B, by lane and item. Each is used many times, so all are decoded first. */
typedef struct Factors {
    double a[MOST_LANES][MOST_ITEMS], b[MOST_LANES][MOST_ITEMS];
} Factors;

static Place mfma_result_place(const Product *product, uint32_t block, uint32_t row,
                               uint32_t column) {
    uint32_t side = product->side;
    if (product->types[D].bits == 64 && product->blocks > 1)
        return (Place){column + side * (block + product->blocks * row), 0};
    uint32_t height = product->types[D].bits == 64 ? 1 : 4;
    uint32_t lanes_of_block = side * side / height;
    uint32_t blocks_in_item = (MOST_LANES + lanes_of_block - 1) / lanes_of_block;
    uint32_t rows_in_item = MOST_LANES / blocks_in_item / side;
    uint32_t groups = side / (height * rows_in_item);
    return (Place){
        column + side * (row / height % rows_in_item + rows_in_item * (block % blocks_in_item)),
        row % height +
            height * (row / (height * rows_in_item) + groups * (block / blocks_in_item))};
}

static Place wmma_result_place(const Wave *wave, const Instruction *instruction, uint32_t row,
                               uint32_t column) {
    const Product *product = instruction->plan;
    uint32_t groups = wave->size / 16;
    if (wave->run->processor.replicates_matrices) {
        uint32_t half = instruction->attributes[ATTRIBUTE_OP_SEL] >> 2 & 1;
        uint32_t item = row / groups;
        return (Place){row % groups * 16 + column,
                       product->types[D].bits == 16 ? 2 * item + half : item};
    }
    if (groups == 2)
        return (Place){row / 8 * 16 + column, row % 8};
    return (Place){row / 4 % 2 * 32 + row / 8 * 16 + column, row % 4};
}

static double read_element(Wave *wave, const CgenOperand *operand, const Type *type, Place place) {
    uint32_t first_bit = is_register(operand) ? place.item * type->bits : 0;
    uint64_t bits = read_bits(wave, *operand, place.lane, first_bit, type->bits);
    if (type->kind == TYPE_FLOAT)
        return decode_float(bits, type);
    return type->kind == TYPE_SIGNED ? (double)sign_extend(bits, type->bits) : (double)bits;
}

/* The lane that blgp has stand in for one of B's. */
static uint32_t permuted_lane(uint32_t pattern, uint32_t lane) {
    const uint32_t lanes[] = {lane, lane % 32, lane % 32 + 32, (lane + 16) % MOST_LANES};
    return pattern < COUNT_OF(lanes) ? lanes[pattern] : lane % 16 + 16 * (pattern - 4);
}

/* Only floats have sign modifiers: neg_lo for even elements, and neg_hi for odd ones. */
static void decode_factor(Wave *wave, const Instruction *instruction, uint32_t which,
                          double values[][MOST_ITEMS]) {
    const Type *type = &((const Product *)instruction->plan)->types[which];
    const CgenOperand *operand = &instruction->operands[which];
    for (uint32_t item = 0; item < operand->size * 32U / type->bits && item < MOST_ITEMS; item++) {
        int32_t signs = instruction->attributes[item % 2 ? ATTRIBUTE_NEG_HI : ATTRIBUTE_NEG_LO];
        bool negates = type->kind == TYPE_FLOAT && signs >> (which - A) & 1;
        for (uint32_t lane = 0; lane < wave->size; lane++) {
            double value = read_element(wave, operand, type, (Place){lane, item});
            values[lane][item] = negates ? -value : value;
        }
    }
}

static double addend(Wave *wave, const Instruction *instruction, Place place) {
    const Product *product = instruction->plan;
    double value = read_element(wave, &instruction->operands[product->is_sparse ? D : C],
                                &product->types[C], place);
    value = instruction->attributes[ATTRIBUTE_NEG_HI] >> (C - A) & 1 ? fabs(value) : value;
    return instruction->attributes[ATTRIBUTE_NEG_LO] >> (C - A) & 1 ? -value : value;
}

/* Eight registers of MFMA hold two matrices of half the depth, with `run` elements in each lane. */
static Place place_in_halves(const Product *product, uint32_t line, uint32_t k, uint32_t run) {
    uint32_t half = MOST_LANES / product->side * run;
    return (Place){line + product->side * (k % half / run), k / half * run + k % run};
}

/* Element `k` of a row of A or a column of B, where each has a format of its own and perhaps
 * scales (CDNA4 ISA 7.1.5, 7.2). A block of 32 has its scale in the lane that would hold it whole.
 */
static double small_factor(Wave *wave, const Instruction *instruction, uint32_t which,
                           uint32_t line, uint32_t k) {
    const Product *product = instruction->plan;
    Place whole = {line + product->side * (k / SCALED_BLOCK), k % SCALED_BLOCK};
    Place place = product->types[which].bits == 8
                      ? place_in_halves(product, line, k, SCALED_BLOCK / 2)
                      : whole;
    double value = read_element(wave, &instruction->operands[which], &product->types[which], place);
    if (instruction->operand_count <= SCALE_OF_A)
        return value;
    const CgenOperand *scales = &instruction->operands[SCALE_OF_A + which - A];
    uint32_t byte = (instruction->attributes[ATTRIBUTE_OP_SEL] >> (which - A) & 1) |
                    (instruction->attributes[ATTRIBUTE_OP_SEL_HI] >> (which - A) & 1) << 1;
    uint32_t first = is_register(scales) ? 8 * byte : f32_type.fraction_bits;
    return value * decode_scale((uint32_t)read_bits(wave, *scales, whole.lane, first, 8));
}

/* Which of its four a sparse element is. A register may hold several sets of a lane's indices. */
static uint32_t sparse_index(Wave *wave, const Instruction *instruction, Place a) {
    const Product *product = instruction->plan;
    const int32_t *attributes = instruction->attributes;
    int32_t set = attributes[ATTRIBUTE_CBSZ] & 3 ? 0 : attributes[ATTRIBUTE_ABID];
    uint32_t first = (uint32_t)(set | attributes[ATTRIBUTE_INDEX_KEY]) * 2 * product->per_lane % 32;
    uint64_t pair = bit_field(read_lane(wave, &instruction->operands[INDICES], a.lane),
                              first + a.item / 2 * 4, 4);
    if (pair % 4 >= pair / 4)
        fail_in_lane(wave->run, (int)a.lane, "a pair of sparse indices does not rise");
    return (uint32_t)(a.item % 2 ? pair / 4 : pair % 4);
}

/* The element of B that one of a sparse A meets. It is in the same group of lanes, unless B lies in
 * halves, or fills 64 lanes where A is too small to. */
static Place sparse_partner(Wave *wave, const Instruction *instruction, Place a, uint32_t column) {
    const Product *product = instruction->plan;
    uint32_t group = a.lane / product->side;
    uint32_t item = a.item / 2 * 4 + sparse_index(wave, instruction, a);
    if (!product->is_wmma && instruction->operands[B].size == 8)
        return place_in_halves(product, column, 2 * product->per_lane * group + item,
                               product->per_lane);
    uint32_t items = 2 * product->depth * product->side / wave->size;
    return (Place){column + product->side * group + 32 * (item / items), item % items};
}

/* Adds the terms that one lane of A has, from term `k` on. */
static double add_terms(Wave *wave, const Instruction *instruction, const Factors *factors,
                        Element element, uint32_t k, double sum) {
    const Product *product = instruction->plan;
    const int32_t *attributes = instruction->attributes;
    uint32_t shared = (uint32_t)low_bits((uint32_t)attributes[ATTRIBUTE_CBSZ]);
    uint32_t a_block =
        ((element.block & ~shared) | ((uint32_t)attributes[ATTRIBUTE_ABID] & shared)) %
        product->blocks;
    bool is_replicated = product->is_wmma && wave->run->processor.replicates_matrices;
    uint32_t group =
        is_replicated ? element.place.lane / 16 : product->blocks * (k / product->per_lane);
    uint32_t b_lane = permuted_lane((uint32_t)attributes[ATTRIBUTE_BLGP],
                                    element.column + product->side * (element.block + group));
    Place a = {element.row + product->side * (a_block + group), 0};
    for (; a.item < product->per_lane && k + a.item < product->depth; a.item++) {
        Place b = product->is_sparse ? sparse_partner(wave, instruction, a, element.column)
                                     : (Place){b_lane, a.item};
        double left = factors->a[a.lane][a.item];
        double right = factors->b[b.lane][b.item];
        sum = product->types[A].bits == 64 ? fma(left, right, sum) : sum + left * right;
    }
    return sum;
}

static uint64_t result_bits(Wave *wave, const Instruction *instruction, const Factors *factors,
                            Element element) {
    const Product *product = instruction->plan;
    const int32_t *attributes = instruction->attributes;
    double sum = addend(wave, instruction, element.place);
    if (product->has_any_format)
        for (uint32_t k = 0; k < product->depth; k++)
            sum = fma(small_factor(wave, instruction, A, element.row, k),
                      small_factor(wave, instruction, B, element.column, k), sum);
    else
        for (uint32_t k = 0; k < product->depth; k += product->per_lane)
            sum = add_terms(wave, instruction, factors, element, k, sum);
    if (product->types[D].kind == TYPE_FLOAT)
        return encode_float(sum, &product->types[D]);
    return (uint64_t)(attributes[ATTRIBUTE_CLAMP] ? saturate((Integer)sum, &i32_type)
                                                  : (Integer)sum);
}

/* EXEC is ignored. */
static void multiply(Wave *wave, const Instruction *instruction) {
    const Product *product = instruction->plan;
    const CgenOperand *result = &instruction->operands[D];
    uint32_t bytes = product->types[D].bits / 8;
    uint32_t words[MOST_RESULT_WORDS][MOST_LANES];
    Factors factors;
    decode_factor(wave, instruction, A, factors.a);
    decode_factor(wave, instruction, B, factors.b);
    memcpy(words, vector_register(wave, result->id), result->size * sizeof words[0]);
    for (uint32_t i = 0; i < product->blocks * product->side * product->side; i++) {
        uint32_t column = i % product->side;
        uint32_t row = i / product->side % product->side;
        uint32_t block = i / product->side / product->side;
        Place place = product->is_wmma ? wmma_result_place(wave, instruction, row, column)
                                       : mfma_result_place(product, block, row, column);
        uint64_t bits =
            result_bits(wave, instruction, &factors, (Element){block, row, column, place});
        for (uint32_t at = place.item * bytes; at < (place.item + 1) * bytes; at++, bits >>= 8)
            ((uint8_t *)&words[at / 4][place.lane])[at % 4] = (uint8_t)bits;
    }
    memcpy(vector_register(wave, result->id), words, result->size * sizeof words[0]);
}

bool find_product_shape(const Instruction *instruction, ProductShape *shape) {
    if (instruction->execute != multiply)
        return false;
    const Product *product = instruction->plan;
    const Type *types = product->types;
    *shape = (ProductShape){product->side, product->depth, product->blocks,
                            types[A].bits > types[B].bits ? types[A].bits : types[B].bits,
                            product->is_wmma};
    return true;
}

static Type required_type(Run *run, const char *word) {
    word += *word == 'x'; /* xf32 is an f32 of which the chip may ignore some bits */
    const Type *type = find_type(&run->processor, word, strcspn(word, "_"));
    if (!type)
        fail(run, "the simulator does not know the elements of this matrix product");
    return *type;
}

/* The name's last words, or for f8f6f4 the numbers in cbsz and blgp. */
static void read_factor_types(Run *run, const Instruction *instruction, Product *product,
                              const char *words) {
    static const char *const formats[8] = {"fp8", "bf8", "fp6", "bf6", "fp4", "", "", ""};
    const int32_t *attributes = instruction->attributes;
    product->has_any_format = strcmp(words, "f8f6f4") == 0;
    for (uint32_t which = A; which <= B; which++) {
        const char *word = which == B && strstr(words, "8_") ? strchr(words, '_') + 1 : words;
        if (product->has_any_format)
            word = formats[attributes[which == A ? ATTRIBUTE_CBSZ : ATTRIBUTE_BLGP]];
        product->types[which] = required_type(run, word);
        if (word[1] == 'u' && attributes[ATTRIBUTE_NEG_LO] >> (which - A) & 1)
            product->types[which].kind = TYPE_SIGNED;
    }
}

/* A name is v_KIND_RESULT_MxNxK, perhaps a count of blocks, and one type or two for A and B. */
static void prepare(Run *run, Instruction *instruction) {
    Product *product = allocate(run, sizeof *product);
    const char *kind =
        instruction->name + strlen(strstr(instruction->name, "_scale_") ? "v_mfma_" : "v_");
    char *next = strchr(kind, '_') + 1;
    product->is_wmma = strstr(instruction->name, "wmma");
    product->is_sparse = instruction->name[2] == 's';
    product->types[D] = product->types[C] = required_type(run, next);
    product->side = (uint32_t)strtoul(strchr(next, '_') + 1, &next, 10);
    product->depth = (uint32_t)strtoul(strchr(next + 1, 'x') + 1, &next, 10) >> product->is_sparse;
    next += strspn(next, "_");
    if (*next >= '0' && *next <= '9')
        next = strchr(next, '_') + 1;
    read_factor_types(run, instruction, product, next);
    uint32_t results = instruction->operands[D].size * 32U / product->types[D].bits * MOST_LANES;
    product->blocks = product->is_wmma ? 1 : results / product->side / product->side;
    product->per_lane = instruction->operands[A].size * 32U / product->types[A].bits;
    if (product->types[D].bits == 64) { /* there blgp holds signs */
        instruction->attributes[ATTRIBUTE_NEG_LO] = instruction->attributes[ATTRIBUTE_BLGP];
        instruction->attributes[ATTRIBUTE_BLGP] = 0;
    }
    instruction->plan = product;
}

#define SHAPES "{4x4,16x16,32x32}x{1,2,4,8,16,32,64,128}"
#define ELEMENTS "{f64,f32,xf32,f16,bf16,bf16_1k,i8,iu8,iu4,fp8_fp8,fp8_bf8,bf8_fp8,bf8_bf8}"

const Operation matrix_operations[] = {
    {.names = "v_{mfma,wmma,smfmac,swmmac}_{f64,f32,f16,bf16,i32}_" SHAPES
              "{,_,_2b_,_4b_,_16b_}" ELEMENTS,
     .prepare = prepare,
     .execute = multiply},
    {.names = "v_mfma{,_scale}_f32_{16x16x128,32x32x64}_f8f6f4",
     .prepare = prepare,
     .execute = multiply},
    {0},
};
