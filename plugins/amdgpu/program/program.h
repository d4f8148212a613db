/* The AMDHSA ABI, as the rest of the family sees it. All of this is about the function that is
 * being compiled, unless it names another. */
#ifndef AMDGPU_PROGRAM_PROGRAM_H
#define AMDGPU_PROGRAM_PROGRAM_H

#include "../family.h"

bool is_kernel(CgenContext *context);
bool symbol_is_kernel(CgenContext *context, CgenSymbol symbol);
/* The most work-items that a work-group has, and the largest id in one of its dimensions. */
uint32_t largest_workgroup(CgenContext *context);
uint32_t largest_workitem_id(CgenContext *context, uint32_t dimension);
/* The static LDS of a kernel, with that of its callees; 0 in other functions. */
uint32_t lds_bytes(CgenContext *context);

/* Lowering. */

/* Replaces a kernel's PARAMETER, a SYMBOL, an ALLOCA, or an intrinsic that the ABI answers. Returns
 * 0 for all else. An ALLOCA of the entry block has CGEN_FLAG_INVARIANT. */
CgenValue lower_program_node(CgenContext *context, const CgenNode *node);
/* The upper half, as an i32, of the flat addresses of SPACE_LOCAL or SPACE_PRIVATE. */
CgenValue aperture_base(CgenContext *context, AddressSpace space);

/* Selection. */

/* Selects PARAMETER, CALL, RETURN, UNREACHABLE, the traps, the stack operations and the intrinsics
 * of the ABI. Returns false for all else. */
bool select_program(CgenContext *context, CgenValue value);
/* Defines the parameters and the inputs that the function turned out to need. */
void select_entry(CgenContext *context);
/* A private address counts the bytes of one lane from the start of the wave's scratch. Where
 * scratch is a buffer, an access takes this resource and a scalar offset of 0. */
bool scratch_is_buffer(CgenContext *context);
CgenOperand scratch_resource(void);

/* Allocation, once the function has been selected. */

/* Whether the ABI keeps a register from the allocator. */
bool is_reserved_register(CgenContext *context, uint32_t number);
/* Whether the function pays for writing a register, by having to save it. */
bool is_costly_register(CgenContext *context, uint32_t number);
/* The offset of `bytes` new bytes in each lane's frame. */
uint32_t frame_allocate(CgenContext *context, uint32_t bytes, uint32_t alignment);
/* Move the active lanes of any number of assigned vector registers. SCC, VCC and M0 stay. */
void frame_store(CgenContext *context, CgenOperand registers, uint32_t offset);
void frame_load(CgenContext *context, CgenOperand registers, uint32_t offset);
/* Declares that inactive lanes of a VGPR are written, so that the prologue saves all of it. */
void note_whole_wave_register(CgenContext *context, uint32_t number);
/* Adds to the counts of spilled registers that the metadata reports. */
void note_spills(CgenContext *context, uint32_t scalar, uint32_t vector);

#endif
