/* What a runtime and the command processor do to launch a kernel (LLVM's AMDGPUUsage). */
#ifndef AMDGPU_SIMULATOR_LAUNCH_H
#define AMDGPU_SIMULATOR_LAUNCH_H

#include "../run.h"

typedef struct Bytes {
    const uint8_t *data;
    uint64_t size;
} Bytes;

/* A linked code object has one from each of its inputs. */
typedef struct MetadataNote {
    Bytes document;
    const struct MetadataNote *next;
} MetadataNote;

typedef struct CodeObject {
    uint32_t flags;
    Bytes image; /* as loaded at CODE_OBJECT_ADDRESS */
    uint64_t code_address;
    Bytes code;
    const MetadataNote *metadata;
    Bytes symbols;
    Bytes symbol_names;
} CodeObject;

bool is_code_object(const void *bytes, uint64_t size);
void load_code_object(Run *);
/* The loaded bytes of a symbol, with its address; NULL unless it is there with `size` bytes. */
const void *find_symbol(Run *, const char *name, uint64_t size, uint64_t *address);
/* Writes an address of code as "function+0x10". */
void describe_address(const Run *, uint64_t address, char *text, size_t size);

typedef struct Parameter {
    const char *kind; /* the metadata's .value_kind */
    const char *type_name;
    uint64_t offset;
    uint64_t size;
    uint64_t pointee_alignment;
} Parameter;

typedef struct KernelMetadata {
    const char *symbol;
    uint64_t argument_bytes;
    uint64_t most_work_items;
    uint64_t required_size[3]; /* 0 if any will do */
    Parameter *parameters;
    uint32_t parameter_count;
} KernelMetadata;

KernelMetadata read_metadata(Run *, const char *kernel);

/* As it lies in the code object ("Kernel Descriptor"). */
typedef struct Descriptor {
    uint32_t lds_bytes;
    uint32_t scratch_bytes;
    uint32_t argument_bytes;
    uint32_t reserved;
    int64_t entry_offset;
    uint32_t more_reserved[5];
    uint32_t resources3;
    uint32_t resources1;
    uint32_t resources2;
    uint16_t properties;
    uint16_t preload;
    uint32_t last_reserved;
} Descriptor;

typedef struct Kernel {
    KernelMetadata metadata;
    Descriptor descriptor;
    uint64_t descriptor_address;
    uint64_t entry;
    uint32_t wave_size;
    uint32_t sgpr_count;
    uint32_t vgpr_count;
    uint32_t agpr_count;
    /* The rest belongs to this launch. */
    uint32_t local_size[3];
    uint32_t global_size[3];
    uint32_t lds_bytes;     /* of a workgroup, with the dynamic part */
    uint32_t scratch_bytes; /* of a work-item, with the stack */
    uint64_t arguments_address;
    uint64_t packet_address;
    uint64_t queue_address;
} Kernel;

/* Finds the kernel, chooses the processor and checks the launch against both. */
void open_kernel(Run *);
/* The waves of a workgroup of this size. */
uint32_t waves_for(const Kernel *, const uint32_t size[3]);
/* Maps the buffers, the argument segment, the dispatch packet and the queue. */
void pass_arguments(Run *);
/* Gives a wave the state that the descriptor asks for, and junk for the rest. */
void start_wave(struct Wave *);
void launch_kernel(Run *);

#endif
