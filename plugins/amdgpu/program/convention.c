/* LLVM's calling convention, so that calls link with its code in both directions.
 *
 * Arguments come as words. They go in v0 to v30, or with `inreg` in the scalar registers below s30
 * that carry no input, and then on the stack, from the callee's stack pointer up. Results come back
 * in v0 to v31. A call destroys what its callee is known to write, else all that is not saved. */
#include "state.h"

/* LLVM's input for a table of LDS addresses, which cgen does not need. */
enum { LDS_KERNEL_ID = REGISTER_S0 + 15 };

/* Saved and unsaved registers alternate in eights, so that any budget has some of both. */
static bool is_callee_saved(uint32_t number) {
    if (number >= REGISTER_A0)
        return number - REGISTER_A0 >= 32;
    if (number >= REGISTER_V0)
        return number - REGISTER_V0 >= 40 && (number - REGISTER_V0) / 8 % 2 == 1;
    if (number >= REGISTER_VCC)
        return false;
    return number >= 96 || (number >= REGISTER_STACK && number / 8 % 2 == 0);
}

/* Accumulators that are a file of their own are never saved. */
bool callee_saves(CgenContext *context, uint32_t number) {
    return is_callee_saved(number) &&
           (number < REGISTER_A0 || has_feature(context, "unified-accumulators"));
}

bool is_costly_register(CgenContext *context, uint32_t number) {
    const Current *current = current_function(context);
    return !current->kernel && !current->saves_nothing && callee_saves(context, number);
}

/* Bit N: whether scalar register N may take an argument. LLVM hands on the registers of the inputs
 * that the callee's attributes rule out. */
static uint32_t scalar_argument_registers(CgenContext *context, CgenSymbol callee) {
    uint32_t registers = (1u << REGISTER_RETURN_ADDRESS) - 1;
    Inputs excluded = callee ? excluded_inputs(context, callee) : 0;
    if (excluded)
        excluded &= ~usage_of(context, callee)->inputs;
    for (Input input = 0; input < INPUT_COUNT; input++)
        if (!(excluded & INPUT_BIT(input)))
            registers &= ~(((1u << input_register(input).size) - 1) << input_register(input).id);
    if (!callee || !context->ir->attribute(context, callee, "amdgpu-no-lds-kernel-id"))
        registers &= ~(1u << LDS_KERNEL_ID);
    if (scratch_is_buffer(context))
        registers &= ~((1u << scratch_resource().size) - 1);
    return registers;
}

static bool has_scalar_arguments(const CgenSignature *signature) {
    uint32_t passing = 0;
    for (uint32_t index = 0; index < signature->parameter_count; index++)
        passing |= signature->parameters[index].passing;
    return passing & CGEN_PASS_IN_REGISTER;
}

Place *place_arguments(CgenContext *context, const CgenSignature *signature, CgenSymbol callee,
                       uint32_t *stack_bytes) {
    Place *places = allocate_in_function(context, signature->parameter_count * sizeof(Place));
    uint32_t scalars =
        has_scalar_arguments(signature) ? scalar_argument_registers(context, callee) : 0;
    uint32_t vector = REGISTER_V0;
    uint32_t top = 0;
    for (uint32_t index = 0; index < signature->parameter_count; index++) {
        const CgenParameter *parameter = &signature->parameters[index];
        if (parameter->passing & CGEN_PASS_BY_VALUE) {
            places[index].offset =
                (uint32_t)align_up(top, larger_of(parameter->alignment, WORD_BYTES));
            top = places[index].offset +
                  (uint32_t)align_up(larger_of(parameter->pointee_size, 1), WORD_BYTES);
        } else if (parameter->passing & CGEN_PASS_IN_REGISTER && scalars) {
            places[index] =
                (Place){.is_register = true, .number = (uint32_t)__builtin_ctz(scalars)};
            scalars &= scalars - 1;
        } else if (vector < REGISTER_WORKITEM_IDS) {
            places[index] = (Place){.is_register = true, .number = vector++};
        } else {
            places[index].offset = top;
            top += WORD_BYTES;
        }
    }
    *stack_bytes = top;
    return places;
}

void place_parameters(CgenContext *context) {
    Current *current = current_function(context);
    if (current->places)
        return;
    const CgenSignature *signature = context->selection->signature(context);
    uint32_t bytes;
    current->places = place_arguments(context, signature, current->symbol, &bytes);
    current->incoming_bytes = (uint32_t)align_up(bytes, STACK_ALIGNMENT);
    current->parameter_count = signature->parameter_count;
    current->parameters =
        allocate_in_function(context, signature->parameter_count * sizeof(CgenOperand));
}

bool is_clobbered(CgenContext *context, const CgenRegisterSet *known, uint32_t number) {
    if (number == REGISTER_SCC || number == REGISTER_M0)
        return true;
    if ((number >= REGISTER_TTMP0 && number < REGISTER_V0) || is_reserved_register(context, number))
        return false;
    if (known)
        return cgen_set_has(known, number);
    return !callee_saves(context, number) &&
           (number < REGISTER_A0 || has_feature(context, "mai-insts"));
}
