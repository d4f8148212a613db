/* Decodes through the host, finds what each operation does by its name, and keeps the result. */
#include <string.h>

#include "../access/memory.h"
#include "../alu/alu.h"
#include "../launch/launch.h"

enum { MEANING_COUNT = 509 };

typedef struct Meaning {
    uint32_t id;
    const Operation *operation;
} Meaning;

typedef struct Decoder {
    const Instruction **instructions; /* by word of the code */
    Meaning meanings[MEANING_COUNT];  /* a cache by the host's number, as matching names is slow */
    int32_t attribute_ids[ATTRIBUTE_COUNT];
    uint32_t sgprs_used;
    uint32_t hidden_sgprs_used;
} Decoder;

enum { VCC_SGPRS = 2 };

/* Recursion is bounded by the groups in a pattern. */
bool name_matches(const char *pattern, const char *name) { // NOLINT(misc-no-recursion)
    for (; *pattern != '{'; pattern++, name++) {
        if (*pattern == ' ' || !*pattern)
            return !*name;
        if (*pattern != *name)
            return false;
    }
    const char *rest = strchr(pattern, '}') + 1;
    for (const char *choice = pattern + 1; choice < rest;) {
        size_t length = strcspn(choice, ",}");
        if (strncmp(choice, name, length) == 0 && name_matches(rest, name + length))
            return true;
        choice += length + 1;
    }
    return false;
}

/* An entry may have several patterns, with spaces between them. */
static bool has_name(const Operation *operation, const char *name) {
    for (const char *pattern = operation->names;; pattern++) {
        if (name_matches(pattern, name))
            return true;
        pattern = strchr(pattern, ' ');
        if (!pattern)
            return false;
    }
}

const Operation *find_operation(const char *name) {
    static const Operation *const tables[] = {
        wait_operations,  control_operations,    integer_operations,       compare_operations,
        float_operations, conversion_operations, scalar_memory_operations, lds_operations,
        flat_operations,  buffer_operations,     lane_operations,          matrix_operations,
        image_operations, scaled_operations,     wave_sync_operations};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Operation *operation = tables[i]; operation->names; operation++)
            if (has_name(operation, name))
                return operation;
    return NULL;
}

bool has_semantics(const char *operation) {
    return find_operation(operation) != NULL;
}

static Statistic statistic_of(const Operation *operation, const char *name) {
    if (name[0] == 'v')
        return STATISTIC_VECTOR_ALU;
    if (strncmp(name, "s_", 2) != 0)
        return name[0] == 'd' ? STATISTIC_LDS : STATISTIC_VECTOR_MEMORY;
    if (strstr(name, "_load_"))
        return STATISTIC_SCALAR_MEMORY;
    return operation->prepare ? STATISTIC_SCALAR_ALU : STATISTIC_CONTROL;
}

static void check_scalar_allocation(Run *run, uint32_t first, uint32_t count) {
    Decoder *decoder = run->decoder;
    if (first < REGISTER_VCC && first + count > decoder->sgprs_used)
        decoder->sgprs_used = first + count;
    if (first - REGISTER_VCC < 2 && decoder->hidden_sgprs_used < VCC_SGPRS)
        decoder->hidden_sgprs_used = VCC_SGPRS;
    if (first - REGISTER_FLAT_SCRATCH < 2)
        decoder->hidden_sgprs_used = run->processor.flat_scratch_sgprs;
    if (decoder->sgprs_used + decoder->hidden_sgprs_used > run->kernel->sgpr_count)
        fail(run, "the code uses %u SGPRs and %u hidden ones, but the descriptor gives %u",
             decoder->sgprs_used, decoder->hidden_sgprs_used, run->kernel->sgpr_count);
}

void check_allocation(Run *run, uint32_t first, uint32_t count) {
    if (first < REGISTER_V0) {
        check_scalar_allocation(run, first, count);
        return;
    }
    bool is_accumulator = first >= REGISTER_A0;
    uint64_t end = (uint64_t)first + count - (is_accumulator ? REGISTER_A0 : REGISTER_V0);
    uint32_t given = is_accumulator ? run->kernel->agpr_count : run->kernel->vgpr_count;
    if (end > given || end > BANK_SIZE)
        fail(run, "%c%u is beyond the %u %s that the descriptor gives", is_accumulator ? 'a' : 'v',
             (uint32_t)end - 1, given, is_accumulator ? "AGPRs" : "VGPRs");
}

/* Registers that always read the same become constants. An aperture's base and limit have their
 * upper word only in a 64-bit read. */
static CgenOperand fold_register(CgenOperand operand) {
    uint32_t aperture = operand.id - REGISTER_SHARED_BASE;
    if (!is_register(&operand) || (operand.id != REGISTER_NULL && aperture >= 4))
        return operand;
    uint64_t value = 0;
    if (operand.id != REGISTER_NULL)
        value = (uint64_t)(aperture < 2 ? SHARED_APERTURE : PRIVATE_APERTURE) << 32 |
                (aperture % 2 ? UINT32_MAX : 0);
    operand.kind = operand.id == REGISTER_NULL ? CGEN_OPERAND_NONE : CGEN_OPERAND_IMMEDIATE;
    operand.value = (int64_t)(operand.size > 1 ? value : (uint32_t)value);
    return operand;
}

static void add_operand(Run *run, Instruction *instruction, CgenOperand operand) {
    if (instruction->operand_count == MOST_OPERANDS)
        fail(run, "the instruction has more than %d operands", MOST_OPERANDS);
    operand = fold_register(operand);
    if (is_register(&operand)) {
        check_allocation(run, operand.id, operand.size);
        instruction->awaited[instruction->operand_count] = halves_of(operand.id, operand.size);
    }
    instruction->operands[instruction->operand_count++] = operand;
}

static void add_attribute(const Decoder *decoder, Instruction *instruction, CgenOperand operand) {
    for (uint32_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (decoder->attribute_ids[i] == (int32_t)operand.id) {
            instruction->present |= 1ULL << i;
            instruction->attributes[i] = (int32_t)operand.value;
        }
    }
}

static void give_meaning(Run *run, Instruction *instruction, const CgenInstruction *decoded) {
    const Operation *added = find_added_operation(run, instruction, decoded);
    Meaning *own = &run->decoder->meanings[decoded->operation % MEANING_COUNT];
    if (!added && (!own->operation || own->id != decoded->operation))
        *own = (Meaning){decoded->operation, find_operation(instruction->name)};
    const Operation *operation = added ? added : own->operation;
    if (!operation)
        fail(run, "the simulator does not know what %s does", instruction->name);
    instruction->operation = operation;
    instruction->statistic = statistic_of(operation, instruction->name);
    instruction->execute = operation->execute;
    if (operation->prepare)
        operation->prepare(run, instruction);
}

static Instruction *translate(Run *run, const CgenInstruction *decoded) {
    Instruction *instruction = allocate(run, sizeof *instruction);
    instruction->name = run->host->operation_name(run->host, decoded->operation);
    for (uint32_t i = 0; i < decoded->operand_count; i++) {
        CgenOperand operand = decoded->operands[i];
        if (operand.kind == CGEN_OPERAND_ATTRIBUTE)
            add_attribute(run->decoder, instruction, operand);
        else if (!(operand.flags & CGEN_OPERAND_IMPLICIT))
            add_operand(run, instruction, operand);
    }
    give_meaning(run, instruction, decoded);
    return instruction;
}

static bool is_in_code(const CodeObject *object, uint64_t address) {
    return address % 4 == 0 && address - object->code_address < object->code.size;
}

static uint32_t decode(const Run *run, uint64_t address, CgenDecoded *decoded) {
    Bytes code = run->object->code;
    uint64_t offset = address - run->object->code_address;
    return run->host->decode(run->host, code.data + offset, code.size - offset, decoded);
}

static const Instruction *decode_first_time(Run *run, uint64_t address) {
    CgenDecoded decoded;
    uint32_t size = decode(run, address, &decoded);
    if (!size)
        fail(run, "these bytes are no instruction of %s", run->processor.name);
    Instruction *instruction = translate(run, &decoded.instructions[0]);
    instruction->size = size;
    if (decoded.instructions[0].flags & CGEN_INSTRUCTION_PAIRED)
        pair_instructions(run, instruction, translate(run, &decoded.instructions[1]));
    if (run->estimate)
        instruction->cost = cost_of(run, instruction);
    return instruction;
}

const Instruction *instruction_at(Run *run, uint64_t address) {
    if (!is_in_code(run->object, address))
        fail(run, "control has left the code");
    const Instruction **kept =
        &run->decoder->instructions[(address - run->object->code_address) / 4];
    if (!*kept)
        *kept = decode_first_time(run, address);
    return *kept;
}

const char *instruction_text(const Run *run, uint64_t address) {
    CgenDecoded decoded;
    if (!is_in_code(run->object, address) || !decode(run, address, &decoded))
        return NULL;
    return run->host->print(run->host, decoded.instructions);
}

void create_decoder(Run *run) {
#define ATTRIBUTE_NAME(NAME, name) #name,
    static const char *const names[] = {ATTRIBUTES(ATTRIBUTE_NAME)};
    Decoder *decoder = run->decoder = allocate(run, sizeof *decoder);
    decoder->instructions = allocate(run, (run->object->code.size / 4 + 1) * sizeof(void *));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        decoder->attribute_ids[i] = run->host->find(run->host, CGEN_NAME_ATTRIBUTE, names[i]);
}
