/* Buffer instructions: addresses from a descriptor, with swizzling and range checks (RDNA4 ISA 9.4,
 * Vega ISA 8.1.5). What is out of range reads as zero and is not written. */
#include "access.h"
#include "memory.h"
#include "pixel.h"

typedef enum RangeCheck {
    CHECK_STRUCTURED,
    CHECK_INDEX,
    CHECK_EMPTY,
    CHECK_RAW,
    CHECK_BYTES,
    CHECK_BYTES_AND_STRIDE
} RangeCheck;

/* A buffer as one lane sees it. */
typedef struct View {
    uint64_t base;
    uint64_t stride;
    uint64_t records;
    uint64_t index;
    uint64_t index_stride; /* 0 unless it is swizzled */
    uint64_t scalar_offset;
    RangeCheck check;
    bool is_checked;
} View;

Extent buffer_extent(const Wave *wave, uint32_t first) {
    uint64_t low = read_scalar_pair(wave, first);
    uint64_t high = read_scalar_pair(wave, first + 2);
    if (wave->run->processor.wide_resources)
        return (Extent){bit_field(low, 0, 57), bit_field(high, 44, 14),
                        low >> 57 | bit_field(high, 0, 38) << 7};
    return (Extent){bit_field(low, 0, 48), bit_field(low, 48, 14), (uint32_t)high};
}

/* CDNA5 ISA 9.4 and 9.6. The size counts bytes, whatever the stride. */
static View wide_view_of(Wave *wave, const Access *access, int lane) {
    static const uint32_t stride_scales[] = {1, 4, 8, 32};
    Extent extent = buffer_extent(wave, access->resource.id);
    uint32_t last = wave->scalars[access->resource.id + 3];
    if (last >> 28 & 1)
        fail(wave->run, "swizzled buffers are not simulated on %s", wave->run->processor.name);
    return (View){.base = extent.base,
                  .stride = extent.stride * stride_scales[bit_field(last, 26, 2)],
                  .records = extent.records,
                  .index = access->attributes[ATTRIBUTE_IDXEN]
                               ? vector_register(wave, access->address.id)[lane]
                               : 0,
                  .scalar_offset = (uint32_t)read_scalar(wave, &access->base),
                  .check = last >> 29 & 1 ? CHECK_BYTES_AND_STRIDE : CHECK_BYTES,
                  .is_checked = true};
}

static View view_of(Wave *wave, const Access *access, int lane) {
    if (wave->run->processor.wide_resources)
        return wide_view_of(wave, access, lane);
    const int32_t *attributes = access->attributes;
    Extent extent = buffer_extent(wave, access->resource.id);
    uint64_t low = read_scalar(wave, &access->resource);
    uint32_t last = wave->scalars[access->resource.id + 3];
    bool adds_lane = last >> 23 & 1;
    bool is_swizzled = low >> 62 & (wave->run->processor.formats == FORMATS_COMPACT ? 3 : 2);
    View view = {.base = extent.base,
                 .stride = extent.stride,
                 .records = extent.records,
                 .index = adds_lane ? (uint64_t)lane : 0,
                 .index_stride = is_swizzled ? 8U << bit_field(last, 21, 2) : 0,
                 .scalar_offset = (uint32_t)read_scalar(wave, &access->base),
                 .check = bit_field(last, 28, 2),
                 .is_checked = true};
    if (attributes[ATTRIBUTE_IDXEN])
        view.index += vector_register(wave, access->address.id)[lane];
    if (wave->run->processor.formats == FORMATS_SPLIT) {
        view.check = attributes[ATTRIBUTE_IDXEN] && view.stride ? CHECK_INDEX : CHECK_RAW;
        view.is_checked = !adds_lane && !attributes[ATTRIBUTE_ADDR64];
    }
    if (attributes[ATTRIBUTE_ADDR64])
        view.base += read_lane(wave, &access->address, (uint64_t)lane);
    return view;
}

static bool is_in_range(const View *view, uint64_t offset, uint32_t size) {
    bool is_structured = view->index < view->records && offset + size <= view->stride;
    uint64_t end = view->scalar_offset + offset + size;
    switch (view->check) {
    case CHECK_BYTES:
    case CHECK_BYTES_AND_STRIDE:
        return view->index * view->stride + end <= view->records &&
               (view->check == CHECK_BYTES || end <= view->stride);
    case CHECK_STRUCTURED:
        return is_structured;
    case CHECK_INDEX:
        return view->index < view->records;
    case CHECK_EMPTY:
        return view->records != 0;
    default:
        return view->index_stride && view->stride ? is_structured : end <= view->records;
    }
}

static uint64_t address_of(const View *view, uint64_t offset) {
    uint64_t base = view->base + view->scalar_offset;
    if (!view->index_stride)
        return base + view->index * view->stride + offset;
    uint64_t row = view->index / view->index_stride * view->stride + offset - offset % 4;
    return base + row * view->index_stride + view->index % view->index_stride * 4 + offset % 4;
}

/* Loads and stores are checked word by word. */
static void buffer_port(Wave *wave, const Access *access, int lane, uint64_t offset, uint8_t *bytes,
                        Direction direction) {
    View view = view_of(wave, access, lane);
    for (uint32_t done = 0, size = 0; done < access->bytes; done += size) {
        uint64_t at = offset + done;
        size = view.index_stride ? 4 - at % 4 : 4;
        size = size < access->bytes - done ? size : access->bytes - done;
        bool is_inside = access->action == ACTION_ATOMIC ? is_in_range(&view, offset, access->bytes)
                                                         : is_in_range(&view, at, size);
        if (is_inside || !view.is_checked)
            move_global(wave, lane, address_of(&view, at), bytes + done, size, direction);
    }
}

static uint32_t offset_of(Wave *wave, const Instruction *instruction, uint64_t lane) {
    const Access *access = instruction->plan;
    const int32_t *attributes = instruction->attributes;
    uint32_t number = access->address.id + (attributes[ATTRIBUTE_IDXEN] != 0);
    return (uint32_t)access->offset +
           (attributes[ATTRIBUTE_OFFEN] ? vector_register(wave, number)[lane] : 0);
}

static void access_untyped(Wave *wave, const Instruction *instruction) {
    const Access *access = instruction->plan;
    issue_vector_access(wave, access->loaded, false);
    FOR_EACH_LANE(lane, active_lanes(wave))
        access_lane(wave, access, (int)lane, buffer_port, offset_of(wave, instruction, lane));
}

/* The name has the channels: x, xy, xyz or xyzw. A typed instruction brings its own format. */
static void access_formatted(Wave *wave, const Instruction *instruction) {
    const Access *access = instruction->plan;
    const Processor *processor = &wave->run->processor;
    uint32_t last = wave->scalars[access->resource.id + 3];
    uint32_t code = (uint32_t)bit_field(last, 12, processor->formats == FORMATS_COMPACT ? 6 : 7);
    if (processor->formats == FORMATS_SPLIT)
        code = code >> 3 | (code & 7) << 4;
    bool is_typed = instruction->name[0] == 't';
    Texels texels = {
        .format = decode_format(
            wave->run, is_typed ? (uint32_t)instruction->attributes[ATTRIBUTE_FORMAT] : code),
        .selects = is_typed ? IDENTITY_SELECTS : (uint32_t)bit_field(last, 0, 12),
        .channels =
            (uint32_t)low_bits((uint32_t)strspn(strstr(instruction->name, "_x") + 1, "xyzw")),
        .is_half = access->portion != WHOLE_REGISTER,
        .first_register = access->data.id};
    issue_vector_access(wave, access->loaded, false);
    FOR_EACH_LANE(lane, active_lanes(wave)) {
        View view = view_of(wave, access, (int)lane);
        uint64_t offset = offset_of(wave, instruction, lane);
        bool is_inside = !view.is_checked || is_in_range(&view, offset, pixel_bytes(texels.format));
        Pixel pixel = {0};
        if (is_inside && !access->returns)
            store_pixel(wave, &texels, (int)lane, address_of(&view, offset));
        else if (is_inside)
            pixel = load_pixel(wave, &texels, (int)lane, address_of(&view, offset));
        if (access->returns)
            deliver_pixel(wave, &texels, (int)lane, pixel);
    }
}

static void prepare(Run *run, Instruction *instruction) {
    plan_access(run, instruction, "vasb");
}

/* No load faults here, so the status that tfe asks for is never written. */
const Operation buffer_operations[] = {
    {.names = TRANSFER_NAMES("buffer") " " ATOMIC_NAMES("buffer") " " TO_LDS_NAMES("buffer"),
     .prepare = prepare,
     .execute = access_untyped},
    {.names = "buffer_load_{u8,i8,u16,i16,b32,b64,b96,b128}_tfe",
     .prepare = prepare,
     .execute = access_untyped},
    {.names = "{,t}buffer_{load,store}_{,d16_}format_{x,xy,xyz,xyzw}{,_tfe}",
     .prepare = prepare,
     .execute = access_formatted},
    {0},
};
