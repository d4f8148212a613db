/* Fills the argument segment as the metadata lays it out, and builds the packet and the queue. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../access/image.h"
#include "../access/memory.h"
#include "../alu/number.h"
#include "launch.h"

enum { MOST_ARGUMENT_BYTES = 1 << 20, SYNTHETIC_LOCAL_BYTES = 4096, SYNTHETIC_IMAGE_SIDE = 16 };

/* The HSA kernel dispatch packet. */
typedef struct Packet {
    uint16_t header;
    uint16_t dimensions;
    uint16_t local_size[4];
    uint32_t global_size[3];
    uint32_t scratch_bytes;
    uint32_t lds_bytes;
    uint64_t descriptor;
    uint64_t arguments;
    uint64_t rest[2];
} Packet;

/* Of the queue, code reads only where the apertures are. */
typedef struct Queue {
    uint8_t start[64];
    uint32_t shared_aperture;
    uint32_t private_aperture;
    uint8_t rest[184];
} Queue;

static bool is_hidden(const Parameter *parameter) {
    return strncmp(parameter->kind, "hidden_", strlen("hidden_")) == 0;
}

static bool is_kind(const Parameter *parameter, const char *kind) {
    return strcmp(parameter->kind, kind) == 0;
}

/* A buffer starts just short of a multiple of 4 GiB, so that a lost carry shows. */
static uint64_t buffer_address(uint32_t index) {
    return ((index + 1ULL) << 36) - 256;
}

static uint64_t map_buffer(Run *run, uint32_t index, const CgenArgument *argument) {
    enum { NAME_SIZE = 24 };
    char *name = allocate(run, NAME_SIZE);
    snprintf(name, NAME_SIZE, "argument %u", index);
    if (!run->launch->synthetic_seed)
        map_region(run, name, buffer_address(index), argument->data, argument->size, WRITABLE);
    return buffer_address(index);
}

static uint64_t reserve_lds(Run *run, uint64_t size, uint64_t alignment) {
    uint32_t most = run->processor.lds_bytes;
    uint64_t offset =
        round_up(run->kernel->lds_bytes, alignment && alignment < most ? alignment : 1);
    if (size > most || offset + size > most)
        fail(run, "the workgroup needs %" PRIu64 " bytes of LDS, but %s has %u", offset + size,
             run->processor.name, most);
    run->kernel->lds_bytes = (uint32_t)(offset + size);
    return offset;
}

static uint64_t pointer_argument(Run *run, uint32_t index, const Parameter *parameter,
                                 const CgenArgument *argument) {
    bool is_local = is_kind(parameter, "dynamic_shared_pointer");
    if (argument->kind == CGEN_ARGUMENT_NULL)
        return is_local ? UINT32_MAX : 0;
    if (is_local != (argument->kind == CGEN_ARGUMENT_LOCAL) ||
        parameter->size != (is_local ? 4 : 8))
        fail(run, "argument %u does not suit its parameter, a %s of %" PRIu64 " bytes", index,
             parameter->kind, parameter->size);
    switch (argument->kind) {
    case CGEN_ARGUMENT_LOCAL:
        return reserve_lds(run, argument->size, parameter->pointee_alignment);
    case CGEN_ARGUMENT_IMAGE:
        return describe_image(run, argument, map_buffer(run, index, argument));
    case CGEN_ARGUMENT_SAMPLER:
        return describe_sampler(run, argument->format);
    default:
        return map_buffer(run, index, argument);
    }
}

static void put_number(uint8_t *place, uint64_t size, uint64_t value) {
    memset(place, 0, size);
    memcpy(place, &value, size < sizeof value ? size : sizeof value);
}

static void pass_explicit(Run *run, uint32_t index, const Parameter *parameter,
                          const CgenArgument *argument, uint8_t *place) {
    if (argument->kind != CGEN_ARGUMENT_VALUE)
        put_number(place, parameter->size, pointer_argument(run, index, parameter, argument));
    else if (argument->size == parameter->size)
        memcpy(place, argument->data, argument->size);
    else
        fail(run, "argument %u has %" PRIu64 " bytes, but its parameter has %" PRIu64, index,
             argument->size, parameter->size);
}

/* Small, so that loops end. Many kernels take two sizes and then choices of mode, which an even
 * seed gives them. */
static uint64_t make_up_integer(const CgenLaunch *launch, uint64_t random, uint32_t position) {
    if (launch->synthetic_size)
        return launch->synthetic_size;
    if (launch->synthetic_seed % 2)
        return 1 + random % 48;
    return position < 2 ? 17 + random % 32 : random % 3;
}

static uint32_t values_before(const KernelMetadata *metadata, const Parameter *parameter) {
    uint32_t count = 0;
    for (const Parameter *earlier = metadata->parameters; earlier < parameter; earlier++)
        count += is_kind(earlier, "by_value");
    return count;
}

/* Floats if the metadata says so, else integers. */
static void make_up_value(Run *run, const Parameter *parameter, uint8_t *bytes) {
    static const struct {
        const char *name;
        const Type *type;
    } floats[] = {{"half", &f16_type}, {"float", &f32_type}, {"double", &f64_type}};
    const Type *type = NULL;
    for (size_t i = 0; i < COUNT_OF(floats); i++)
        if (strncmp(parameter->type_name, floats[i].name, strlen(floats[i].name)) == 0)
            type = floats[i].type;
    uint64_t step = parameter->size == 8 ? 8 : 4;
    step = type ? type->bits / 8 : step;
    uint32_t position = values_before(&run->kernel->metadata, parameter);
    for (uint64_t at = 0; at < parameter->size; at += step) {
        uint64_t random = scramble(scramble(run->launch->synthetic_seed) + parameter->offset + at);
        uint64_t value = type ? encode_float((double)(1 + random % 48) / 8, type)
                              : make_up_integer(run->launch, random, position);
        put_number(bytes + at, step < parameter->size - at ? step : parameter->size - at, value);
    }
}

static CgenArgument make_up_argument(Run *run, const Parameter *parameter) {
    if (is_kind(parameter, "global_buffer"))
        return (CgenArgument){.kind = CGEN_ARGUMENT_BUFFER};
    if (is_kind(parameter, "dynamic_shared_pointer"))
        return (CgenArgument){.kind = CGEN_ARGUMENT_LOCAL, .size = SYNTHETIC_LOCAL_BYTES};
    if (is_kind(parameter, "sampler"))
        return (CgenArgument){.kind = CGEN_ARGUMENT_SAMPLER, .format = "clamp-to-edge"};
    if (is_kind(parameter, "image"))
        return (CgenArgument){.kind = CGEN_ARGUMENT_IMAGE,
                              .extent = {SYNTHETIC_IMAGE_SIDE, SYNTHETIC_IMAGE_SIDE},
                              .size = 16ULL * SYNTHETIC_IMAGE_SIDE * SYNTHETIC_IMAGE_SIDE,
                              .format = "rgba32f"};
    CgenArgument value = {.data = allocate(run, parameter->size), .size = parameter->size};
    make_up_value(run, parameter, value.data);
    return value;
}

/* What a runtime gives a hidden parameter. The services that we lack get null. */
static uint64_t hidden_value(const Run *run, const char *kind) {
    const Kernel *kernel = run->kernel;
    size_t length = strlen(kind);
    uint32_t axis = (uint32_t)(kind[length - 1] - 'x') % 3;
    const struct {
        const char *prefix;
        uint64_t value;
    } values[] = {
        {"hidden_block_count_", kernel->global_size[axis] / kernel->local_size[axis]},
        {"hidden_group_size_", kernel->local_size[axis]},
        {"hidden_remainder_", kernel->global_size[axis] % kernel->local_size[axis]},
        {"hidden_global_offset_", run->launch->global_offset[axis]},
        {"hidden_grid_dims", run->launch->dimensions},
        {"hidden_dynamic_lds_size", kernel->lds_bytes - kernel->descriptor.lds_bytes},
        {"hidden_private_base", PRIVATE_APERTURE},
        {"hidden_shared_base", SHARED_APERTURE},
        {"hidden_queue_ptr", kernel->queue_address},
    };
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (strncmp(kind, values[i].prefix, strlen(values[i].prefix)) == 0)
            return values[i].value;
    return 0;
}

static void check_parameters(Run *run, const KernelMetadata *metadata) {
    uint32_t explicit_count = 0;
    if (metadata->argument_bytes > MOST_ARGUMENT_BYTES)
        fail(run, "the argument segment passes the limit of %d bytes", MOST_ARGUMENT_BYTES);
    for (uint32_t i = 0; i < metadata->parameter_count; i++) {
        const Parameter *parameter = &metadata->parameters[i];
        if (parameter->offset > metadata->argument_bytes ||
            parameter->size > metadata->argument_bytes - parameter->offset)
            fail(run, "the metadata puts parameter %u outside the argument segment", i);
        explicit_count += !is_hidden(parameter);
    }
    if (run->launch->synthetic_seed && run->launch->argument_count)
        fail(run, "a synthetic run makes up its own arguments");
    if (!run->launch->synthetic_seed && run->launch->argument_count != explicit_count)
        fail(run, "the kernel takes %u arguments, but %u are given", explicit_count,
             run->launch->argument_count);
}

static void map_arguments(Run *run) {
    const KernelMetadata *metadata = &run->kernel->metadata;
    const Parameter *end = metadata->parameters + metadata->parameter_count;
    uint8_t *segment = allocate(run, metadata->argument_bytes);
    fill_with_junk(run, segment, metadata->argument_bytes);
    uint32_t index = 0;
    for (const Parameter *parameter = metadata->parameters; parameter < end; parameter++) {
        if (is_hidden(parameter))
            continue;
        CgenArgument argument = run->launch->synthetic_seed ? make_up_argument(run, parameter)
                                                            : run->launch->arguments[index];
        pass_explicit(run, index++, parameter, &argument, segment + parameter->offset);
    }
    for (const Parameter *parameter = metadata->parameters; parameter < end; parameter++)
        if (is_hidden(parameter))
            put_number(segment + parameter->offset, parameter->size,
                       hidden_value(run, parameter->kind));
    run->kernel->arguments_address =
        map_runtime_data(run, "the argument segment", segment, metadata->argument_bytes);
}

static void map_packet(Run *run) {
    Kernel *kernel = run->kernel;
    Packet *packet = allocate(run, sizeof *packet);
    *packet = (Packet){.dimensions = (uint16_t)run->launch->dimensions,
                       .scratch_bytes = kernel->scratch_bytes,
                       .lds_bytes = kernel->lds_bytes,
                       .descriptor = kernel->descriptor_address,
                       .arguments = kernel->arguments_address};
    for (int i = 0; i < 3; i++) {
        packet->local_size[i] = (uint16_t)kernel->local_size[i];
        packet->global_size[i] = kernel->global_size[i];
    }
    kernel->packet_address = map_runtime_data(run, "the dispatch packet", packet, sizeof *packet);
}

void pass_arguments(Run *run) {
    Kernel *kernel = run->kernel;
    check_parameters(run, &kernel->metadata);
    reserve_lds(run, (uint64_t)kernel->descriptor.lds_bytes + run->launch->dynamic_local_bytes, 1);
    Queue *queue = allocate(run, sizeof *queue);
    *queue = (Queue){.shared_aperture = SHARED_APERTURE, .private_aperture = PRIVATE_APERTURE};
    kernel->queue_address = map_runtime_data(run, "the queue", queue, sizeof *queue);
    map_arguments(run);
    map_packet(run);
}
