/* Regions of device memory. An access that no region holds whole is a fault. */
#include "memory.h"

#include <inttypes.h>
#include <string.h>

enum { READ_PADDING = 64, RUNTIME_GAP = 1 << 20 };

typedef struct Region {
    const char *name;
    uint64_t address;
    uint64_t size;
    uint64_t readable_size;
    uint8_t *bytes;
    Permission permission;
    struct Region *next;
} Region;

void create_memory(Run *run) {
    run->memory = allocate(run, sizeof(Memory));
    run->memory->next_runtime_address = RUNTIME_ADDRESS;
    if (run->launch->synthetic_seed)
        run->memory->synthetic = create_synthetic_memory(run);
}

void map_region(Run *run, const char *name, uint64_t address, void *bytes, uint64_t size,
                Permission permission) {
    Memory *memory = run->memory;
    Region *region = allocate(run, sizeof *region);
    uint64_t readable_size = round_up(address + size, READ_PADDING) - address;
    *region = (Region){name, address, size, readable_size, bytes, permission, memory->regions};
    memory->recent = memory->regions = region;
}

uint64_t map_runtime_data(Run *run, const char *name, void *bytes, uint64_t size) {
    uint64_t address = run->memory->next_runtime_address;
    run->memory->next_runtime_address += round_up(size, RUNTIME_GAP) + RUNTIME_GAP;
    map_region(run, name, address, bytes, size, READ_ONLY);
    return address;
}

static const Region *find_region(Memory *memory, uint64_t address) {
    if (address - memory->recent->address < memory->recent->readable_size)
        return memory->recent;
    for (const Region *region = memory->regions; region; region = region->next)
        if (address - region->address < region->readable_size)
            return memory->recent = region;
    return NULL;
}

static uint64_t distance(const Region *region, uint64_t address) {
    if (address < region->address)
        return region->address - address;
    return address - region->address < region->size ? 0 : address - region->address - region->size;
}

static _Noreturn void fault(Run *run, int lane, const char *access, uint64_t address,
                            uint32_t size) {
    const Region *nearest = run->memory->regions;
    for (const Region *region = nearest; region; region = region->next)
        if (distance(region, address) < distance(nearest, address))
            nearest = region;
    if (distance(nearest, address) > UINT32_MAX)
        fail_in_lane(run, lane, "%s of %u bytes at unmapped address 0x%" PRIx64, access, size,
                     address);
    fail_in_lane(run, lane, "%s of %u bytes at offset %" PRId64 " of %s, which has %" PRIu64,
                 access, size, (int64_t)(address - nearest->address), nearest->name, nearest->size);
}

/* What the runtime placed keeps its gaps, even in a synthetic run. */
static bool is_synthetic(const Memory *memory, uint64_t address) {
    return memory->synthetic && (address < RUNTIME_ADDRESS || address >> 47);
}

void read_memory(Run *run, int lane, uint64_t address, void *bytes, uint32_t size) {
    if (is_synthetic(run->memory, address)) {
        read_synthetic(run->memory->synthetic, address, bytes, size);
        watch_read(run, lane, address, bytes, size);
        return;
    }
    const Region *region = find_region(run->memory, address);
    uint64_t offset = region ? address - region->address : 0;
    if (!region || offset + size > region->readable_size)
        fault(run, lane, "read", address, size);
    if (offset + size > region->size) {
        fill_with_junk(run, bytes, size);
        if (offset >= region->size)
            return;
        size = (uint32_t)(region->size - offset);
    }
    memcpy(bytes, region->bytes + offset, size);
}

void write_memory(Run *run, int lane, uint64_t address, const void *bytes, uint32_t size) {
    if (is_synthetic(run->memory, address)) {
        write_synthetic(run->memory->synthetic, address, bytes, size);
        watch_write(run, lane, address, bytes, size);
        return;
    }
    const Region *region = find_region(run->memory, address);
    if (!region || address - region->address + size > region->size)
        fault(run, lane, "write", address, size);
    if (region->permission != WRITABLE)
        fail_in_lane(run, lane, "write to %s, which is read-only", region->name);
    memcpy(region->bytes + (address - region->address), bytes, size);
}
