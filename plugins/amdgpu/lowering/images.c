/* Image intrinsics. A name is an operation and a dimension; the operands are data, a mask of
 * components, the address in the hardware's order, the resource, perhaps a sampler, and controls.
 */
#include "lowering/lowering.h"
#include "lowering/select.h"

/* The operands of amdgpu.image.load and .update. */
enum { RESOURCE, SAMPLER, ADDRESS, CONTROL, POLICY, DATA };

/* Offset, bias and depth, six gradients and four coordinates. */
enum { ADDRESS_LIMIT = 3 + 6 + 4 };
enum { MOST_COMPONENTS = 8 };

/* What CONTROL holds. */
typedef union Control {
    uint64_t bits;
    struct {
        uint16_t operation;
        uint8_t components, dimension;
        bool is_sampled : 1, is_unnormalised : 1, has_short_address : 1, has_short_data : 1;
    };
} Control;

/* In the hardware's order. */
static const struct {
    const char *name;
    uint8_t coordinates;
    uint8_t gradients; /* in each direction */
    bool is_layered;
} dimensions[] = {{"1d", 1, 1, false},     {"2d", 2, 2, false},        {"3d", 3, 3, false},
                  {"cube", 3, 2, true},    {"1darray", 2, 1, true},    {"2darray", 3, 2, true},
                  {"2dmsaa", 3, 0, false}, {"2darraymsaa", 4, 0, true}};

typedef struct Image {
    CgenContext *context;
    const CgenNode *node;
    char name[48]; /* the operation's, between "image" and the dimension, as in "_sample_lz_" */
    Control control;
    uint32_t next; /* operand */
    CgenValue address[ADDRESS_LIMIT];
    uint32_t words;
} Image;

static bool has_part(const Image *image, const char *part) {
    return strstr(image->name, part);
}

static void read_name(Image *image) {
    const char *name = strchr(intrinsic_name(image->context, image->node), '.');
    const char *dimension = strrchr(name, '.') + 1;
    for (size_t index = 0; name + index < dimension; index++)
        image->name[index] = (char)(name[index] == '.' ? '_' : name[index]);
    while (strcmp(dimensions[image->control.dimension].name, dimension) != 0)
        image->control.dimension++;
    image->control.is_sampled =
        has_part(image, "sample") || has_part(image, "gather4") || has_part(image, "getlod");
}

/* The types that the name ends in are not checked when it is read. */
static bool holds_numbers(CgenType type) {
    CgenTypeKind kind = CGEN_KIND_OF(type);
    return (kind == CGEN_KIND_INTEGER || kind == CGEN_KIND_FLOAT || kind == CGEN_KIND_BFLOAT) &&
           (CGEN_WIDTH_OF(type) == 16 || CGEN_WIDTH_OF(type) == 32);
}

static CgenValue take_address_part(Image *image, bool is_short) {
    CgenValue part = operand_of(image->context, image->node, image->next++);
    CgenType type = ir_type(image->context, part);
    if (!holds_numbers(type) || CGEN_LENGTH_OF(type) || (CGEN_WIDTH_OF(type) == 16) != is_short)
        refuse_intrinsic(image->context, image->node, "takes coordinates of 32 bits, or all of 16");
    return part;
}

static CgenValue descriptor_at(const Image *image, uint32_t index, uint32_t words) {
    CgenValue descriptor = operand_of(image->context, image->node, index);
    if (ir_type(image->context, descriptor) != tuple_of(words))
        refuse_intrinsic(image->context, image->node,
                         "takes an image as <8 x i32>, and a sampler as <4 x i32>");
    return descriptor;
}

/* Adds a group of operands to the address. Within a group, 16-bit ones go in pairs. Returns whether
 * they are such. */
static bool add_group(Image *image, uint32_t count) {
    CgenContext *context = image->context;
    bool is_short =
        count && bits_in(ir_type(context, operand_of(context, image->node, image->next))) == 16;
    while (count) {
        CgenValue word = take_address_part(image, is_short);
        if (--count && is_short) {
            CgenValue high = take_address_part(image, is_short);
            if (ir_type(context, high) != ir_type(context, word))
                refuse_intrinsic(context, image->node, "takes coordinates of one type");
            word = IR_BUILD(context, CGEN_OP_COMPOSE, CGEN_VECTOR(ir_type(context, word), 2),
                            IR_OPERANDS(word, high));
            count--;
        }

        image->address[image->words++] = word;
    }
    return is_short;
}

/* With the level of detail or its clamp. */
static uint32_t coordinate_count(const Image *image) {
    if (has_part(image, "getresinfo"))
        return 1;
    return dimensions[image->control.dimension].coordinates +
           (has_part(image, "_l_") || has_part(image, "_cl_") || has_part(image, "_mip_"));
}

/* Returns whether the gradients are shorter than the coordinates. */
static bool read_address(Image *image) {
    const char *const singles[] = {"_o_", "_b_", "_c_"};
    for (size_t index = 0; index < COUNT_OF(singles); index++)
        add_group(image, has_part(image, singles[index]));
    bool has_short_gradients = false;
    for (uint32_t direction = 0;
         direction < 2 && (has_part(image, "_d_") || has_part(image, "_cd_")); direction++)
        has_short_gradients = add_group(image, dimensions[image->control.dimension].gradients);
    uint32_t wanted = image->next + coordinate_count(image) + (image->control.is_sampled ? 5 : 3);
    if (image->node->operand_count != wanted)
        refuse_intrinsic(image->context, image->node,
                         image->node->operand_count < wanted ? "takes more arguments"
                                                             : "takes fewer arguments");
    image->control.has_short_address = add_group(image, coordinate_count(image));
    return has_short_gradients && !image->control.has_short_address;
}

static uint16_t find_operation(Image *image, bool has_short_gradients) {
    CgenContext *context = image->context;
    static const char *const renamed[][2] = {
        {"getresinfo", "get_resinfo"},     {"getlod", "get_lod"},
        {"atomic_add", "atomic_add_uint"}, {"atomic_sub", "atomic_sub_uint"},
        {"atomic_smin", "atomic_min_int"}, {"atomic_umin", "atomic_min_uint"},
        {"atomic_smax", "atomic_max_int"}, {"atomic_umax", "atomic_max_uint"},
        {"atomic_inc", "atomic_inc_uint"}, {"atomic_dec", "atomic_dec_uint"},
        {"atomic_fmin", "atomic_min_flt"}, {"atomic_fmax", "atomic_max_flt"}};
    image->name[strlen(image->name) - 1] = '\0';
    const char *name = image->name + 1;
    for (size_t index = 0; index < COUNT_OF(renamed); index++)
        if (strcmp(name, renamed[index][0]) == 0)
            name = renamed[index][1];
    return operation_named(context, "image_%s%s", name,
                           has_short_gradients         ? "_g16"
                           : has_part(image, "atomic") ? "_rtn"
                                                       : "");
}

/* Returns what is written, or 0, and sets the mask of components. */
static CgenValue read_data(Image *image) {
    CgenContext *context = image->context;
    const CgenNode *node = image->node;
    if (!has_part(image, "atomic")) {
        image->next = has_part(image, "store");
        CgenValue data = image->next ? operand_of(context, node, 0) : 0;
        CgenType type = data ? ir_type(context, data) : node->type;
        if (!holds_numbers(type) || CGEN_LENGTH_OF(type) > MOST_COMPONENTS || (data && node->type))
            refuse_intrinsic(context, node, "moves a few components of 16 or 32 bits");
        image->control.components = immediate_operand(context, node, image->next++) & 15;
        return data ? to_component_layout(context, data) : 0;
    }
    if (bits_in(node->type) != 32 && bits_in(node->type) != 64)
        refuse_intrinsic(context, node, "takes values of 32 or 64 bits");
    image->next = 1 + has_part(image, "cmpswap");
    uint32_t words = bits_in(node->type) / 32 * image->next;
    for (uint32_t index = 0; index < image->next; index++)
        if (ir_type(context, operand_of(context, node, index)) != node->type)
            refuse_intrinsic(context, node, "takes values of the type that it gives");
    image->control.components = (uint8_t)((1U << words) - 1);
    return IR_BUILD(context, CGEN_OP_PACK, tuple_of(words), .operands = node->operands,
                    .operand_count = image->next);
}

/* The type of as many components as the instruction moves. */
static CgenType moved_type(const Image *image, CgenType declared) {
    uint32_t count = has_part(image, "gather4") || has_part(image, "msaa_load")
                         ? 4
                         : (uint32_t)__builtin_popcount(image->control.components);
    return component_layout(image->context, CGEN_VECTOR(CGEN_ELEMENT_OF(declared), count));
}

/* Some processors count the registers of 16-bit data as if it were not packed. */
static bool miscounts_short_data(const Image *image) {
    return (has_part(image, "gather4") && has_feature(image->context, "image-gather4-d16-bug")) ||
           (has_part(image, "store") && has_feature(image->context, "image-store-d16-bug"));
}

/* The first words of a value, with undefined ones behind it as needed. */
static CgenValue padded(CgenContext *context, CgenType type, CgenValue value) {
    return ir_part(context, type,
                   ir_pack(context, tuple_of(MOST_COMPONENTS), value,
                           ir_undef(context, tuple_of(MOST_COMPONENTS))),
                   0);
}

CgenValue rewrite_image_intrinsic(CgenContext *context, const CgenNode *node) {
    Image image = {.context = context, .node = node};
    read_name(&image);
    if (CGEN_KIND_OF(node->type) == CGEN_KIND_AGGREGATE)
        refuse_intrinsic(context, node, "is not supported with a status result");
    CgenValue data = read_data(&image);
    if (!image.control.components)
        return ir_undef(context, node->type ? node->type : CGEN_I32);
    bool has_short_gradients = read_address(&image);
    if (immediate_operand(context, node, node->operand_count - 2))
        refuse_intrinsic(context, node, "is not supported with a status result");
    bool is_atomic = has_part(&image, "atomic");
    CgenType declared = node->type ? node->type : ir_type(context, node->operands[0]);
    CgenType moved = is_atomic ? declared : moved_type(&image, declared);
    image.control.has_short_data = !is_atomic && CGEN_WIDTH_OF(declared) == 16;
    if (image.control.has_short_data && miscounts_short_data(&image))
        refuse_intrinsic(context, node, "cannot move 16-bit data on this processor; use 32 bits");
    image.control.is_unnormalised =
        image.control.is_sampled && immediate_operand(context, node, image.next + 2);
    image.control.operation = find_operation(&image, has_short_gradients);
    CgenValue operands[] = {descriptor_at(&image, image.next, 8),
                            image.control.is_sampled ? descriptor_at(&image, image.next + 1, 4)
                                                     : ir_word(context, 0),
                            IR_BUILD(context, CGEN_OP_PACK, tuple_of(image.words),
                                     .operands = image.address, .operand_count = image.words),
                            ir_constant(context, CGEN_I64, image.control.bits),
                            node->operands[node->operand_count - 1],
                            data && !is_atomic ? padded(context, moved, data) : data};
    CgenValue result = IR_BUILD(
        context, intrinsic_operator(context, data ? "amdgpu.image.update" : "amdgpu.image.load"),
        node->type ? moved : CGEN_VOID, .operands = operands, .operand_count = DATA + (data != 0));
    if (!node->type || is_atomic)
        return result;
    return from_component_layout(context, declared,
                                 padded(context, component_layout(context, declared), result));
}

void select_image_access(CgenContext *context, CgenValue value, const CgenNode *node) {
    Control control = {immediate_operand(context, node, CONTROL)};
    bool has_data = node->operand_count > DATA;
    bool is_atomic = has_data && node->type != CGEN_VOID;
    CgenOperand data =
        has_data ? source_of(context, node->operands[DATA]) : result_of(context, value);
    OperandList list = {{is_atomic ? new_virtual(context, BANK_VGPR, data.size) : data,
                         source_of(context, node->operands[ADDRESS]),
                         source_of(context, node->operands[RESOURCE])},
                        3};
    if (control.is_sampled || is_atomic)
        add_operand(&list, is_atomic ? data : source_of(context, node->operands[SAMPLER]));
    add_attribute(context, &list, "dmask", control.components);
    if (has_feature(context, "image-dimensions"))
        add_operand(&list, attribute(context, "dim", control.dimension));
    else
        add_attribute(context, &list, "da", dimensions[control.dimension].is_layered);
    add_attribute(context, &list, "unorm",
                  control.is_sampled ? control.is_unnormalised
                                     : !has_feature(context, "temporal-hints"));
    add_attribute(context, &list, "a16", control.has_short_address);
    add_attribute(context, &list, "d16", control.has_short_data);
    add_cache_policy(context, &list, immediate_operand(context, node, POLICY),
                     is_atomic                 ? POLICY_OF_RETURNING_ATOMIC
                     : node->type == CGEN_VOID ? POLICY_OF_STORE
                                               : POLICY_OF_LOAD);
    emit_access(context, value, control.operation, &list);
}
