/* The wave, as the semantics that a plugin adds see it. */
#include "../access/access.h"
#include "alu.h"

enum { SPACE_GLOBAL = 1, SPACE_LOCAL = 3, MOST_BYTES = 64 };

static Wave *wave_of(const CgenExecution *execution) {
    return ((const Execution *)execution)->wave;
}

static const Instruction *instruction_of(const CgenExecution *execution) {
    return ((const Execution *)execution)->instruction;
}

static void end_run(const CgenExecution *execution, const char *message) {
    fail(wave_of(execution)->run, "%s", message);
}

static int64_t attribute(const CgenExecution *execution, const char *name) {
    CgenSimulatorHost *host = wave_of(execution)->run->host;
    const Addition *addition = instruction_of(execution)->addition;
    int32_t id = host->find(host, CGEN_NAME_ATTRIBUTE, name);
    for (uint32_t i = 0; i < addition->attribute_count; i++)
        if ((int32_t)addition->attributes[i].id == id)
            return addition->attributes[i].value;
    return 0;
}

/* NULL unless the operand has such a register. */
static uint32_t *register_of(const CgenExecution *execution, uint32_t position, uint32_t lane,
                             uint32_t word) {
    Wave *wave = wave_of(execution);
    if (position >= instruction_of(execution)->operand_count || lane >= wave->size)
        fail(wave->run, "a plugin's semantics ask for operand %u in lane %u", position, lane);
    const CgenOperand *operand = &execution->operands[position];
    if (!is_register(operand) || word >= operand->size)
        return NULL;
    return is_vector_register(operand) ? &vector_register(wave, operand->id + word)[lane]
                                       : &wave->scalars[operand->id + word];
}

static uint32_t read_word(const CgenExecution *execution, uint32_t position, uint32_t lane,
                          uint32_t word) {
    const uint32_t *place = register_of(execution, position, lane, word);
    if (place || word > 1)
        return place ? *place : 0;
    return (uint32_t)(read_lane(wave_of(execution), &execution->operands[position], lane) >>
                      32 * word);
}

static void write_word(const CgenExecution *execution, uint32_t position, uint32_t lane,
                       uint32_t word, uint32_t bits) {
    uint32_t *place = register_of(execution, position, lane, word);
    if (place)
        *place = bits;
}

static const Type *float_type(const CgenExecution *execution, const char *name) {
    Run *run = wave_of(execution)->run;
    const Type *type = find_type(&run->processor, name, strlen(name));
    if (!type || type->kind != TYPE_FLOAT)
        fail(run, "a plugin's semantics ask for the float type '%s'", name);
    return type;
}

static double decode(const CgenExecution *execution, const char *type, uint64_t bits) {
    return decode_float(bits, float_type(execution, type));
}

static uint64_t encode(const CgenExecution *execution, const char *type, double value) {
    return encode_element(wave_of(execution), NO_LANE, value, float_type(execution, type));
}

static Port *port_of(const CgenExecution *execution, uint32_t space, uint32_t size) {
    if ((space != SPACE_GLOBAL && space != SPACE_LOCAL) || size - 1 >= MOST_BYTES)
        fail(wave_of(execution)->run, "a plugin's semantics ask for %u bytes of address space %u",
             size, space);
    return space == SPACE_LOCAL ? lds_port : global_port;
}

static void load(const CgenExecution *execution, uint32_t lane, uint32_t space, uint64_t address,
                 void *bytes, uint32_t size) {
    Port *port = port_of(execution, space, size);
    port(wave_of(execution), &(Access){.bytes = size}, (int)lane, address, memset(bytes, 0, size),
         READ);
}

static void store(const CgenExecution *execution, uint32_t lane, uint32_t space, uint64_t address,
                  const void *bytes, uint32_t size) {
    uint8_t copy[MOST_BYTES];
    Port *port = port_of(execution, space, size);
    port(wave_of(execution), &(Access){.bytes = size}, (int)lane, address,
         memcpy(copy, bytes, size), WRITE);
}

static void jump(const CgenExecution *execution, int64_t bytes) {
    wave_of(execution)->next_address += (uint64_t)bytes;
}

Execution begin_execution(Wave *wave, const Instruction *instruction) {
    return (Execution){{sizeof(CgenExecution), instruction->name, instruction->operands,
                        active_lanes(wave), attribute, read_word, write_word, decode, encode, load,
                        store, jump, end_run},
                       wave,
                       instruction};
}
