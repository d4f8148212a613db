/* The LP64 calling convention. The host has split every value into parts of one register, and
 * turned those of more than two into addresses. The first eight parts go in a0 to a7, and the rest
 * on the stack. The allocator learns of all this through operands that are fixed to a register. */
#include "riscv.h"

enum { ARGUMENT_REGISTERS = 8 };

typedef struct Place {
    uint32_t number; /* of the register, or 0 */
    int64_t offset;  /* from the caller's sp */
} Place;

/* The operands of a call or a return: the target, and a source and a result a register. */
typedef struct Transfer {
    CgenOperand operands[2 * REGISTER_COUNT];
    uint16_t count;
} Transfer;

static void check_signature(CgenContext *context, CgenValue value, const CgenSignature *signature) {
    if (strcmp(signature->convention, "ccc") != 0 && strcmp(signature->convention, "fastcc") != 0)
        REFUSE(context, value, "the convention '%s' is not supported", signature->convention);
    for (uint32_t index = 0; index <= signature->parameter_count; index++) {
        const CgenParameter *part = index ? &signature->parameters[index - 1] : &signature->result;
        bool is_vector = CGEN_KIND_OF(part->whole_type) != CGEN_KIND_AGGREGATE &&
                         CGEN_LENGTH_OF(part->whole_type);
        if (is_vector || part->passing & CGEN_PASS_BY_VALUE)
            REFUSE(context, value, "vectors and 'byval' cannot be passed; pass a pointer");
    }
}

/* Returns a place for each part, and one more whose offset is the size of those on the stack. */
static Place *place_parts(CgenContext *context, const CgenSignature *signature) {
    uint32_t count = signature->parameter_count;
    Place *places =
        context->host->allocate(context, CGEN_LIFETIME_FUNCTION, (count + 1) * sizeof(Place));
    bool opens_pair = false;
    for (uint32_t index = 0; index < count; index++) {
        opens_pair = !opens_pair && CGEN_WIDTH_OF(signature->parameters[index].whole_type) > 64;
        if (index < ARGUMENT_REGISTERS) {
            places[index].number = A0 + index;
            continue;
        }
        if (opens_pair)
            places[index].offset = round_up(places[index].offset, STACK_ALIGNMENT);
        places[index + 1].offset = places[index].offset + REGISTER_BYTES;
    }
    return places;
}

static CgenOperand fixed(CgenOperand unit, uint32_t number, uint32_t flags) {
    unit.value = number + 1;
    unit.flags = (uint8_t)(flags | CGEN_OPERAND_IMPLICIT);
    return unit;
}

void select_parameter(CgenContext *context, CgenValue value) {
    Frame *frame = frame_of(context);
    if (!frame->places)
        frame->places = place_parts(context, context->selection->signature(context));
    Place place = frame->places[context->ir->node(context, value)->detail.index];
    CgenOperand result = context->selection->result(context, value);
    if (!place.number) {
        access_stack(context, "ld", result, FP, place.offset);
        return;
    }
    CgenOperand unit = new_unit(context);
    frame->arrivals[frame->arrival_count++] = fixed(unit, place.number, CGEN_OPERAND_DEFINE);
    emit(context, CGEN_PSEUDO_COPY, OPERANDS(result, unit));
}

void enter_function(CgenContext *context) {
    check_signature(context, 0, context->selection->signature(context));
    emit(context, CGEN_PSEUDO_MARK, frame_of(context)->arrivals, frame_of(context)->arrival_count);
}

/* A copy of its own keeps a value that is passed twice, or lives on, free of the constraint. */
static void pass(CgenContext *context, Transfer *transfer, CgenValue value, uint32_t number) {
    CgenOperand unit = new_unit(context);
    emit(context, CGEN_PSEUDO_COPY, OPERANDS(unit, source_of(context, value)));
    transfer->operands[transfer->count++] = fixed(unit, number, 0);
}

static void pass_arguments(CgenContext *context, Transfer *transfer, const CgenNode *call) {
    const Place *places = place_parts(context, call->detail.call);
    uint32_t count = call->detail.call->parameter_count;
    for (uint32_t index = count; index--;) {
        CgenValue argument = call->operands[1 + index];
        if (places[index].number)
            pass(context, transfer, argument, places[index].number);
        else
            access_stack(context, "sd",
                         context->selection->move_to_bank(context, source_of(context, argument), 0),
                         SP, places[index].offset);
    }
    if (frame_of(context)->outgoing_bytes < places[count].offset)
        frame_of(context)->outgoing_bytes = places[count].offset;
}

/* Gives the first `count` of a0 and a1 to new units, and declares ra and the other temporaries
 * lost. */
static void take_results(CgenContext *context, Transfer *transfer, CgenOperand *results,
                         uint32_t count) {
    for (uint32_t number = 0; number < REGISTER_COUNT; number++) {
        CgenOperand operand = x(number);
        operand.flags = CGEN_OPERAND_CLOBBER | CGEN_OPERAND_IMPLICIT;
        if (number - A0 < count) {
            results[number - A0] = new_unit(context);
            operand = fixed(results[number - A0], number, CGEN_OPERAND_DEFINE);
        }
        if (number == RA || TEMPORARY >> number & 1)
            transfer->operands[transfer->count++] = operand;
    }
}

static void emit_transfer(CgenContext *context, const char *name, Transfer *transfer) {
    context->machine->emit(context, &(CgenInstruction){.operation = operation_named(context, name),
                                                       .flags = CGEN_INSTRUCTION_BARRIER,
                                                       .operands = transfer->operands,
                                                       .operand_count = transfer->count});
}

void select_call(CgenContext *context, CgenValue value) {
    const CgenNode *call = context->ir->node(context, value);
    const CgenNode *callee = context->ir->node(context, call->operands[0]);
    check_signature(context, value, call->detail.call);
    if (call->flags & CGEN_FLAG_MUST_TAIL)
        REFUSE(context, value, "'musttail' is not supported");
    bool is_direct = callee->operation == CGEN_OP_SYMBOL;
    Transfer transfer = {.count = 1};
    transfer.operands[0] =
        is_direct ? symbol(callee, RELOCATE_JAL) : source_of(context, call->operands[0]);
    pass_arguments(context, &transfer, call);
    uint32_t count = CGEN_LENGTH_OF(call->type) / 2;
    CgenOperand copy[3];
    take_results(context, &transfer, copy + 1, count);
    emit_transfer(context, is_direct ? "jal" : "jalr", &transfer);
    if (count && context->selection->is_used(context, value)) {
        copy[0] = context->selection->result(context, value);
        emit(context, CGEN_PSEUDO_COPY, copy, 1 + count);
    }
}

void select_return(CgenContext *context, CgenValue value) {
    const CgenNode *node = context->ir->node(context, value);
    Transfer transfer = {.count = 0};
    for (uint32_t index = 0; index < node->operand_count; index++)
        pass(context, &transfer, node->operands[index], A0 + index);
    emit_transfer(context, "ret", &transfer);
}
