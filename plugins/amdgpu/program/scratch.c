/* Accesses to the frame, by buffer or by scratch instructions.
 *
 * The frame holds the parameters that came on the stack, and then the locals: allocas, spills and
 * saved registers. A kernel's starts at address 0. Another function's starts at the stack pointer,
 * or at the frame pointer if the function moves that. */
#include "state.h"

bool scratch_is_buffer(CgenContext *context) {
    return !has_feature(context, "architected-flat-scratch") &&
           !has_feature(context, "enable-flat-scratch");
}

CgenOperand scratch_resource(void) {
    return physical(REGISTER_S0, 4);
}

uint32_t stack_scale(CgenContext *context) {
    return scratch_is_buffer(context) ? family_of(context)->wave_size : 1;
}

bool is_reserved_register(CgenContext *context, uint32_t number) {
    if (number < scratch_resource().size)
        return scratch_is_buffer(context);
    if (number == REGISTER_STACK || number == REGISTER_FRAME) {
        const Current *current = current_function(context);
        return !current->kernel || (number == REGISTER_STACK && has_stack_above(current));
    }
    return number == REGISTER_SPARE || number == REGISTER_SPARE + 1;
}

uint32_t frame_allocate(CgenContext *context, uint32_t bytes, uint32_t alignment) {
    Current *current = current_function(context);
    uint64_t offset = align_up(current->local_bytes, alignment);
    check_stack_bytes(context, current->symbol, offset + bytes);
    current->local_bytes = (uint32_t)(offset + bytes);
    return (uint32_t)offset;
}

void check_stack_bytes(CgenContext *context, CgenSymbol function, uint64_t bytes) {
    uint64_t limit =
        (uint64_t)parameter(context, "wave_scratch_limit") / family_of(context)->wave_size;
    const CgenSymbolSummary *summary = summary_of(context, function);
    if (bytes > limit)
        FAIL(context, summary->location,
             "'%s' needs %llu bytes of private memory for each lane, and %s has %llu",
             summary->name, (unsigned long long)bytes, context->host->processor(context),
             (unsigned long long)limit);
}

ScratchAddress frame_start(CgenContext *context) {
    const Current *current = current_function(context);
    if (current->kernel)
        return (ScratchAddress){0};
    return (ScratchAddress){
        .base = physical(has_stack_above(current) ? REGISTER_FRAME : REGISTER_STACK, 1)};
}

ScratchAddress locals_start(CgenContext *context) {
    ScratchAddress address = frame_start(context);
    address.offset = current_function(context)->incoming_bytes;
    return address;
}

void emit_private_address(CgenContext *context, CgenOperand result, ScratchAddress address) {
    CgenOperand base = address.base;
    if (scratch_is_buffer(context)) {
        base = address.offset ? new_virtual(context, BANK_SGPR, 1) : result;
        EMIT(context, "s_lshr_b32", base, address.base,
             immediate(__builtin_ctz(stack_scale(context))));
    } else if (!address.offset) {
        EMIT(context, "s_mov_b32", result, base);
    }
    if (address.offset)
        EMIT(context, "s_add_co_i32", result, base, immediate(address.offset));
}

/* The sum goes to the spare register. It is even, so its lowest bit can carry SCC past the add. */
static CgenOperand add_keeping_scc(CgenContext *context, CgenOperand base, int64_t amount) {
    CgenOperand sum = physical(REGISTER_SPARE, 1);
    EMIT(context, "s_add_co_ci_u32", sum, base, immediate(amount));
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_GLUED, "s_bitcmp1_b32", sum, immediate(0));
    EMIT_FLAGGED(context, CGEN_INSTRUCTION_GLUED, "s_bitset0_b32", sum, immediate(0), sum);
    return sum;
}

static CgenOperand add_to_base(CgenContext *context, CgenOperand base, uint32_t bytes,
                               bool is_assigned) {
    int64_t amount = (int32_t)(bytes * stack_scale(context));
    if (is_assigned && base.kind != CGEN_OPERAND_NONE)
        return add_keeping_scc(context, base, amount);
    CgenOperand sum =
        is_assigned ? physical(REGISTER_SPARE, 1) : new_virtual(context, BANK_SGPR, 1);
    if (base.kind == CGEN_OPERAND_NONE)
        EMIT(context, "s_mov_b32", sum, immediate(amount));
    else
        EMIT_FLAGGED(context, CGEN_INSTRUCTION_ORDERED, "s_add_co_i32", sum, base,
                     immediate(amount));
    return sum;
}

static CgenOperand add_to_lanes(CgenContext *context, CgenOperand lane, uint32_t bytes) {
    CgenOperand sum = new_virtual(context, BANK_VGPR, 1);
    CgenOperand amount = context->selection->move_to_bank(context, immediate(bytes), BANK_VGPR);
    if (has_operation(context, "v_add_nc_u32"))
        EMIT(context, "v_add_nc_u32", sum, amount, lane);
    else
        EMIT(context, "v_add_co_u32", sum, new_virtual(context, BANK_SGPR, mask_size(context)),
             amount, lane);
    return sum;
}

/* Brings the offset into the range of the instruction's field. */
static ScratchAddress within_reach(CgenContext *context, ScratchAddress address, bool is_assigned) {
    uint32_t excess = address.offset & ~(uint32_t)parameter(context, "scratch_offset_mask");
    address.offset -= excess;
    bool lacks_register = address.base.kind == CGEN_OPERAND_NONE && !scratch_is_buffer(context) &&
                          !has_feature(context, "scratch-without-address");
    if (address.lane.kind != CGEN_OPERAND_NONE)
        address.lane = excess ? add_to_lanes(context, address.lane, excess) : address.lane;
    else if (excess || lacks_register)
        address.base = add_to_base(context, address.base, excess, is_assigned);
    return address;
}

/* `width` is the number of words, or 0 for a byte. */
static void emit_access(CgenContext *context, bool is_store, uint32_t width, CgenOperand data,
                        ScratchAddress address) {
    static const char *const buffer_names[][2] = {{"buffer_load_u8", "buffer_store_b8"},
                                                  {"buffer_load_b32", "buffer_store_b32"}};
    static const char *const scratch_names[][2] = {{"scratch_load_u8", "scratch_store_b8"},
                                                   {"scratch_load_b32", "scratch_store_b32"},
                                                   {"scratch_load_b64", "scratch_store_b64"},
                                                   {"scratch_load_b96", "scratch_store_b96"},
                                                   {"scratch_load_b128", "scratch_store_b128"}};
    address = within_reach(context, address, data.kind == CGEN_OPERAND_REGISTER);
    CgenOperand offset = attribute(context, "offset", address.offset);
    if (scratch_is_buffer(context))
        EMIT_FLAGGED(context, CGEN_INSTRUCTION_ORDERED, buffer_names[width][is_store], data,
                     address.lane, scratch_resource(),
                     address.base.kind == CGEN_OPERAND_NONE ? immediate(0) : address.base, offset,
                     attribute(context, "offen", address.lane.kind != CGEN_OPERAND_NONE));
    else
        EMIT_FLAGGED(context, CGEN_INSTRUCTION_ORDERED, scratch_names[width][is_store],
                     is_store ? address.lane : data, is_store ? data : address.lane, address.base,
                     offset);
}

void scratch_move(CgenContext *context, bool is_store, CgenOperand data, ScratchAddress address) {
    /* A buffer interleaves the lanes word by word. */
    uint32_t widest = scratch_is_buffer(context) ? 1 : 4;
    for (uint32_t done = 0; done < data.size;) {
        uint32_t width = data.size - done < widest ? data.size - done : widest;
        if (data.kind == CGEN_OPERAND_REGISTER && (data.id + done) % 2 &&
            has_feature(context, "vgpr-align2"))
            width = 1;
        emit_access(context, is_store, width, part_of(data, done, width), address);
        address.offset += width * WORD_BYTES;
        done += width;
    }
}

void scratch_move_byte(CgenContext *context, bool is_store, CgenOperand data,
                       ScratchAddress address) {
    emit_access(context, is_store, 0, data, address);
}

static void move_local(CgenContext *context, bool is_store, CgenOperand registers,
                       uint32_t offset) {
    ScratchAddress address = locals_start(context);
    address.offset += offset;
    scratch_move(context, is_store, registers, address);
}

void frame_store(CgenContext *context, CgenOperand registers, uint32_t offset) {
    move_local(context, true, registers, offset);
}

void frame_load(CgenContext *context, CgenOperand registers, uint32_t offset) {
    move_local(context, false, registers, offset);
}
