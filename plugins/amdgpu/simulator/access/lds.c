/* The local data share, and the permutes that go through its crossbar (RDNA4 ISA 3.3.5, 12.5). */
#include "access.h"
#include "memory.h"

/* Bytes out of range read as zero and are not written. */
void lds_port(Wave *wave, const Access *access, int lane, uint64_t address, uint8_t *bytes,
              Direction direction) {
    const Processor *processor = &wave->run->processor;
    uint64_t limit = wave->group->lds_bytes;
    if (processor->lds_limited_by_m0 && wave->scalars[REGISTER_M0] != UINT32_MAX) {
        uint64_t m0 = bit_field(wave->scalars[REGISTER_M0], 0, 17);
        limit = m0 < limit ? m0 : limit;
    }
    address = (uint32_t)address;
    if (!processor->unaligned_lds)
        address -= address % (access->bytes > 8 ? 16 : access->bytes);
    uint64_t *reach = &wave->run->statistics[STATISTIC_LDS_REACH];
    if (address + access->bytes > *reach && address < processor->lds_bytes)
        *reach = address + access->bytes;
    uint64_t inside = address < limit ? limit - address : 0;
    if (inside >= access->bytes)
        inside = access->bytes;
    else
        wave->run->statistics[STATISTIC_LDS_OUT_OF_RANGE]++;
    uint64_t flat_address = (uint64_t)SHARED_APERTURE << 32 | address;
    if (inside && direction == READ) {
        memcpy(bytes, wave->group->lds + address, inside);
        watch_read(wave->run, lane, flat_address, bytes, (uint32_t)inside);
    } else if (inside) {
        memcpy(wave->group->lds + address, bytes, inside);
        watch_write(wave->run, lane, flat_address, bytes, (uint32_t)inside);
    }
}

static void issue_lds(Wave *wave, Halves loaded) {
    check_write_order(wave, loaded, WRITES_AS_LDS);
    issue(wave, STREAM_LDS, loaded, WRITES_AS_LDS);
}

static void access_one_address(Wave *wave, const Instruction *instruction) {
    const Access *access = instruction->plan;
    issue_lds(wave, access->loaded);
    FOR_EACH_LANE(lane, active_lanes(wave))
        access_lane(wave, access, (int)lane, lds_port,
                    (uint32_t)(read_lane(wave, &access->address, lane) + (uint32_t)access->offset));
}

/* The offsets count in elements, times the variant. */
static void access_two_addresses(Wave *wave, const Instruction *instruction) {
    const Access *first = instruction->plan;
    Access second = *first;
    second.data = first->second_data;
    second.result.id += first->bytes / 4;
    uint32_t unit = first->bytes * instruction->operation->variant;
    uint32_t first_offset = unit * (uint32_t)instruction->attributes[ATTRIBUTE_OFFSET0];
    uint32_t second_offset = unit * (uint32_t)instruction->attributes[ATTRIBUTE_OFFSET1];
    issue_lds(wave, first->loaded);
    FOR_EACH_LANE(lane, active_lanes(wave)) {
        uint32_t address = (uint32_t)read_lane(wave, &first->address, lane);
        access_lane(wave, first, (int)lane, lds_port, address + first_offset);
        access_lane(wave, &second, (int)lane, lds_port, address + second_offset);
    }
}

static void access_by_lane(Wave *wave, const Instruction *instruction) {
    const Access *access = instruction->plan;
    uint64_t base = (uint16_t)wave->scalars[REGISTER_M0] + (uint64_t)access->offset;
    issue_lds(wave, access->loaded);
    FOR_EACH_LANE(lane, active_lanes(wave))
        access_lane(wave, access, (int)lane, lds_port, base + 4 * lane);
}

static void deliver(Wave *wave, const Instruction *instruction, const uint32_t *words) {
    FOR_EACH_LANE(lane, active_lanes(wave))
        vector_register(wave, instruction->operands[0].id)[lane] = words[lane];
    issue_lds(wave, halves_of(instruction->operands[0].id, 1));
}

/* Adds the variant times the count of active lanes to a counter at M0, and returns the old value.
 */
static void count_lanes(Wave *wave, const Instruction *instruction) {
    const Access word = {.bytes = 4};
    uint64_t address =
        (uint16_t)wave->scalars[REGISTER_M0] + (uint64_t)instruction->attributes[ATTRIBUTE_OFFSET];
    uint32_t words[MOST_LANES] = {0};
    lds_port(wave, &word, NO_LANE, address, (uint8_t *)words, READ);
    uint32_t count = words[0] + instruction->operation->variant *
                                    (uint32_t)__builtin_popcountll(active_lanes(wave));
    lds_port(wave, &word, NO_LANE, address, (uint8_t *)&count, WRITE);
    FOR_EACH_LANE(lane, active_lanes(wave))
        words[lane] = words[0];
    deliver(wave, instruction, words);
}

/* What a lane offers: an inactive one gives zero. */
static uint32_t offered(Wave *wave, const Instruction *instruction, uint64_t lane) {
    const CgenOperand *data = &instruction->operands[instruction->operand_count - 1];
    bool is_offered = active_lanes(wave) >> lane & 1 || strstr(instruction->name, "_fi_");
    return is_offered ? (uint32_t)read_lane(wave, data, lane) : 0;
}

static void permute(Wave *wave, const Instruction *instruction) {
    uint64_t span = wave->run->processor.permute_span;
    span = span < wave->size ? span : wave->size;
    uint32_t words[MOST_LANES] = {0};
    FOR_EACH_LANE(lane, active_lanes(wave)) {
        uint64_t address = read_lane(wave, &instruction->operands[1], lane) +
                           (uint64_t)instruction->attributes[ATTRIBUTE_OFFSET];
        uint64_t other = lane - lane % span + address / 4 % span;
        if (instruction->operation->variant == READ)
            words[lane] = offered(wave, instruction, other);
        else
            words[other] = offered(wave, instruction, lane);
    }
    deliver(wave, instruction, words);
}

/* The lane that one of a group of 32 reads. */
static uint64_t swizzled(uint64_t pattern, uint64_t lane) {
    enum { QUADS = 0x8000, ROTATE = 0xc000, TRANSFORM = 0xe000 };
    uint64_t mask = bit_field(pattern, 0, 5);
    uint64_t amount = bit_field(pattern, 5, 5);
    if (pattern < QUADS)
        return ((lane & mask) | amount) ^ bit_field(pattern, 10, 5);
    if (pattern < ROTATE)
        return lane - lane % 4 + bit_field(pattern, 2 * (lane % 4), 2);
    if (pattern < TRANSFORM)
        return ((lane & mask) | ((pattern >> 10 & 1 ? lane - amount : lane + amount) & ~mask)) % 32;
    uint64_t reversed = 0;
    FOR_EACH_LANE(bit, lane)
        reversed |= 16U >> bit;
    return reversed >> __builtin_popcountll(mask) | (lane & mask);
}

static void swizzle(Wave *wave, const Instruction *instruction) {
    uint64_t pattern = (uint64_t)instruction->attributes[ATTRIBUTE_OFFSET];
    uint32_t words[MOST_LANES] = {0};
    FOR_EACH_LANE(lane, active_lanes(wave))
        words[lane] = offered(wave, instruction, lane - lane % 32 + swizzled(pattern, lane % 32));
    deliver(wave, instruction, words);
}

static void prepare(Run *run, Instruction *instruction) {
    const char *name = instruction->name;
    bool has_second = strstr(name, "2addr") || find_atomic(name);
    plan_access(run, instruction, strstr(name, "addtid") ? "rd" : (has_second ? "rade" : "rad"));
}

static void prepare_delivery(Run *run, Instruction *instruction) {
    if (instruction->attributes[ATTRIBUTE_GDS])
        fail(run, "gds is not simulated");
    instruction->awaited[0] = (Halves){0};
}

#define ACCESS(pattern, function, value) \
    { .names = (pattern), .prepare = prepare, .execute = (function), .variant = (value) }
#define DELIVERY(pattern, function, value) \
    { .names = (pattern), .prepare = prepare_delivery, .execute = (function), .variant = (value) }

const Operation lds_operations[] = {
    ACCESS("ds_{load,store}_{u8,i8,b8,u16,i16,b16,b32,b64,b96,b128}{,_d16,_d16_hi}",
           access_one_address, 0),
    ACCESS("ds_{add,sub,rsub,inc,dec,min,max,min_num,max_num,and,or,xor,mskor,cmpst,cmpstore,"
           "storexchg,cond_sub,sub_clamp,pk_add}{,_rtn}_{b,u,i,f,bf}{16,32,64}",
           access_one_address, 0),
    ACCESS("ds_{load,store,storexchg}_2addr{,_rtn}_b{32,64}", access_two_addresses, 1),
    ACCESS("ds_{load,store,storexchg}_2addr_stride64{,_rtn}_b{32,64}", access_two_addresses, 64),
    ACCESS("ds_{load,store}_addtid_b32", access_by_lane, 0),
    DELIVERY("ds_append", count_lanes, 1),
    DELIVERY("ds_consume", count_lanes, UINT32_MAX),
    DELIVERY("ds_bpermute{,_fi}_b32", permute, READ),
    DELIVERY("ds_permute_b32", permute, WRITE),
    DELIVERY("ds_swizzle_b32", swizzle, 0),
    {0},
};
