/* The device's address space: a few regions far apart, with nothing between them. */
#ifndef AMDGPU_SIMULATOR_MEMORY_H
#define AMDGPU_SIMULATOR_MEMORY_H

#include "../run.h"

/* Flat addresses whose upper word is one of these reach LDS and scratch. */
enum { SHARED_APERTURE = 0x10000, PRIVATE_APERTURE = 0x20000 };

/* Where waves share scratch, its flat addresses have this from bit 58 on. */
enum { SCRATCH_TAG = 1, SCRATCH_TAG_SHIFT = 58 };

#define CODE_OBJECT_ADDRESS 0x7f0000000000ULL
#define SCRATCH_ADDRESS 0x7e0000000000ULL
#define RUNTIME_ADDRESS 0x7d0000000000ULL /* packets, arguments and descriptors */

typedef enum Permission { READ_ONLY, WRITABLE } Permission;

void create_memory(Run *);

/* Puts the bytes at an address. A read may go on to the next multiple of 64, and finds junk there,
 * since compilers widen aligned loads. */
void map_region(Run *, const char *name, uint64_t address, void *bytes, uint64_t size, Permission);
/* Maps read-only bytes at the next free place among the runtime's, and returns it. */
uint64_t map_runtime_data(Run *, const char *name, void *bytes, uint64_t size);

void read_memory(Run *, int lane, uint64_t address, void *bytes, uint32_t size);
void write_memory(Run *, int lane, uint64_t address, const void *bytes, uint32_t size);

/* In a synthetic run, all that lies outside the regions. */
struct SyntheticMemory *create_synthetic_memory(Run *);
void read_synthetic(struct SyntheticMemory *, uint64_t address, uint8_t *bytes, uint32_t size);
void write_synthetic(struct SyntheticMemory *, uint64_t address, const uint8_t *bytes,
                     uint32_t size);
void report_synthetic_writes(struct SyntheticMemory *);

/* If the launch asks for races, it runs once after each of these. */
void begin_finding_races(Run *);
void begin_showing_races(Run *);
/* After bytes of LDS or synthetic memory are read, which this may change, or written. */
void watch_read(Run *, int lane, uint64_t address, uint8_t *bytes, uint32_t size);
void watch_write(Run *, int lane, uint64_t address, const uint8_t *bytes, uint32_t size);

typedef struct Memory {
    struct Region *regions;
    const struct Region *recent;
    uint64_t next_runtime_address;
    struct SyntheticMemory *synthetic; /* or NULL */
    struct Races *races;               /* or NULL */
    bool is_commuting; /* during an atomic whose order with others of its kind has no effect */
} Memory;

#endif
