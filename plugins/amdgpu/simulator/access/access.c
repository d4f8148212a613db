/* A lane's load, store or atomic, from its registers to a port and back. */
#include "access.h"

#include <inttypes.h>
#include <stdlib.h>

#include "memory.h"

enum { MOST_LANE_BYTES = 16 };

/* Operations that the newest generations lack still have older words for their data. */
static const char *data_word(const char *name) {
    static const char *const words[][2] = {
        {"ubyte", "_u8"},    {"sbyte", "_i8"},     {"ushort", "_u16"}, {"sshort", "_i16"},
        {"dwordx3", "_b96"}, {"dwordx4", "_b128"}, {"dword", "_b32"},  {"fcmpswap_x2", "_f64"}};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr(name, words[i][0]))
            return words[i][1];
    return name;
}

static void read_name(Run *run, const char *name, Access *access) {
    const char *data = data_word(name);
    access->to_lds = strstr(name, "_lds");
    access->atomic = find_atomic(name);
    access->action = strstr(name, "_load") ? ACTION_LOAD : ACTION_STORE;
    access->action = access->atomic ? ACTION_ATOMIC : access->action;
    access->returns = (access->action == ACTION_LOAD && !access->to_lds) || strstr(name, "_rtn");
    access->type = type_in_name(&run->processor, data, 0);
    if (access->type)
        access->bytes = access->type->bits / 8 * (strstr(name, "_pk_") ? 2 : 1);
    else if (strstr(data, "_b"))
        access->bytes = (uint32_t)strtoul(strstr(data, "_b") + 2, NULL, 10) / 8;
    if (strstr(name, "_d16"))
        access->portion = strstr(name, "_d16_hi") ? HIGH_HALF : LOW_HALF;
}

static CgenOperand *operand_for(Access *access, char letter, const char *name) {
    bool has_second =
        access->atomic ? takes_second_data(access->atomic) : access->action == ACTION_STORE;
    switch (letter) {
    case 'r':
        return access->returns ? &access->result : NULL;
    case 'd':
        return access->action != ACTION_LOAD ? &access->data : NULL;
    case 'e':
        return has_second || strstr(name, "xchg_2addr") ? &access->second_data : NULL;
    case 'v':
        return access->to_lds ? NULL : &access->data;
    case 'a':
        return &access->address;
    default:
        return letter == 'b' ? &access->base : &access->resource;
    }
}

/* A result is checked by the order of writes instead, and so is a source that is tied to it. */
static void note_result(Run *run, Instruction *instruction, Access *access,
                        uint32_t operands_used) {
    for (uint32_t i = operands_used; i < instruction->operand_count; i++)
        if (instruction->operands[i].flags & CGEN_OPERAND_TIED && access->action == ACTION_LOAD)
            instruction->awaited[i] = (Halves){0};
    access->result = instruction->operands[0];
    access->loaded = instruction->awaited[0];
    if (access->portion != WHOLE_REGISTER && access->bytes && run->processor.loads_keep_other_half)
        access->loaded = one_half(access->result.id, access->portion == HIGH_HALF);
    if (access->action == ACTION_LOAD || !is_register(&access->data) ||
        access->data.id != access->result.id)
        instruction->awaited[0] = (Halves){0};
}

Access *plan_access(Run *run, Instruction *instruction, const char *layout) {
    const int32_t *attributes = instruction->attributes;
    if (attributes[ATTRIBUTE_GDS])
        fail(run, "gds is not simulated");
    Access *access = allocate(run, sizeof *access);
    read_name(run, instruction->name, access);
    access->offset = attributes[ATTRIBUTE_OFFSET];
    access->attributes = attributes;
    uint32_t next = 0;
    for (; *layout && next < instruction->operand_count; layout++) {
        CgenOperand *operand = operand_for(access, *layout, instruction->name);
        if (operand && operand == &access->data && access->action == ACTION_STORE &&
            access->bytes - 1 < 2) {
            const CgenOperand *data = &instruction->operands[next];
            access->portion =
                data->modifiers & CGEN_MODIFIER_HIGH_HALF ? HIGH_HALF : access->portion;
            instruction->awaited[next] = one_half(data->id, access->portion == HIGH_HALF);
        }
        if (operand)
            *operand = instruction->operands[next++];
    }
    if (access->returns)
        note_result(run, instruction, access, next);
    instruction->plan = access;
    return access;
}

void move_registers(Wave *wave, uint32_t first, int lane, void *bytes, uint32_t size,
                    Direction direction) {
    for (uint32_t at = 0; at < size; at += 4) {
        uint32_t *word = &vector_register(wave, first + at / 4)[lane];
        if (direction == READ)
            memcpy((uint8_t *)bytes + at, word, sizeof *word);
        else
            memcpy(word, (uint8_t *)bytes + at, sizeof *word);
    }
}

void move_global(Wave *wave, int lane, uint64_t address, uint8_t *bytes, uint32_t size,
                 Direction direction) {
    if (direction == READ)
        read_memory(wave->run, lane, address, bytes, size);
    else
        write_memory(wave->run, lane, address, bytes, size);
}

void global_port(Wave *wave, const Access *access, int lane, uint64_t address, uint8_t *bytes,
                 Direction direction) {
    move_global(wave, lane, address, bytes, access->bytes, direction);
}

static uint32_t widen_loaded(Wave *wave, const Access *access, int lane, uint32_t word) {
    if (access->type->kind == TYPE_SIGNED)
        word = (uint32_t)sign_extend(word, access->type->bits);
    if (access->portion == WHOLE_REGISTER)
        return word;
    uint32_t old = vector_register(wave, access->result.id)[lane];
    old = wave->run->processor.loads_keep_other_half ? old : 0;
    return access->portion == LOW_HALF ? (old & 0xffff0000) | (uint16_t)word
                                       : (uint16_t)old | word << 16;
}

/* An exchange that compares has its second value after the first, if it has no operand for it. */
static void update(Wave *wave, const Access *access, int lane, Port *port, uint64_t address) {
    if (address % access->bytes)
        fail_in_lane(wave->run, lane, "an atomic of %u bytes at 0x%" PRIx64 " is misaligned",
                     access->bytes, address);
    uint64_t old = 0;
    uint64_t data = 0;
    uint64_t second = 0;
    move_registers(wave, access->data.id, lane, &data, access->bytes, READ);
    if (takes_second_data(access->atomic))
        move_registers(wave,
                       is_register(&access->second_data) ? access->second_data.id
                                                         : access->data.id + access->bytes / 4,
                       lane, &second, access->bytes, READ);
    wave->run->memory->is_commuting = !access->returns && commutes(access->atomic, access->type);
    port(wave, access, lane, address, (uint8_t *)&old, READ);
    uint64_t updated = apply_atomic(access->atomic, access->type, old, data, second);
    port(wave, access, lane, address, (uint8_t *)&updated, WRITE);
    wave->run->memory->is_commuting = false;
    if (access->returns)
        move_registers(wave, access->result.id, lane, &old, access->bytes, WRITE);
}

/* CDNA4 ISA 9.1.9: each lane has a word or four after M0 and the instruction's offset. */
static void send_to_lds(Wave *wave, const Access *access, int lane, uint32_t *words) {
    const Access store = {.bytes = (uint32_t)round_up(access->bytes, 4)};
    uint64_t base = bit_field(wave->scalars[REGISTER_M0], 0, 18) + (uint64_t)access->offset;
    lds_port(wave, &store, lane, base + (uint64_t)lane * (store.bytes > 4 ? 16 : 4),
             (uint8_t *)words, WRITE);
}

void access_lane(Wave *wave, const Access *access, int lane, Port *port, uint64_t address) {
    uint32_t words[MOST_LANE_BYTES / 4] = {0};
    if (access->action == ACTION_ATOMIC) {
        update(wave, access, lane, port, address);
    } else if (access->action == ACTION_STORE) {
        move_registers(wave, access->data.id, lane, words, access->bytes, READ);
        words[0] >>= access->portion == HIGH_HALF ? 16 : 0;
        port(wave, access, lane, address, (uint8_t *)words, WRITE);
    } else {
        port(wave, access, lane, address, (uint8_t *)words, READ);
        if (access->bytes < 4)
            words[0] = widen_loaded(wave, access, lane, words[0]);
        if (access->to_lds)
            send_to_lds(wave, access, lane, words);
        else
            move_registers(wave, access->result.id, lane, words, access->bytes, WRITE);
    }
}
