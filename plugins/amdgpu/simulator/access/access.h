/* What loads, stores and atomics share, whichever memory they reach. */
#ifndef AMDGPU_SIMULATOR_ACCESS_H
#define AMDGPU_SIMULATOR_ACCESS_H

#include "../alu/number.h"
#include "../wave/wave.h"

typedef enum Action { ACTION_LOAD, ACTION_STORE, ACTION_ATOMIC } Action;
typedef enum Portion { WHOLE_REGISTER, LOW_HALF, HIGH_HALF } Portion;

typedef struct Access {
    Action action;
    uint32_t bytes;
    const Type *type; /* NULL past 64 bits */
    Portion portion;
    const struct Atomic *atomic;
    bool returns;
    bool to_lds;   /* a load whose result goes to LDS */
    Halves loaded; /* empty unless it returns */
    /* Those that the instruction lacks are left out. */
    CgenOperand result, data, second_data, address, base, resource;
    int32_t offset;
    const int32_t *attributes;
} Access;

/* Reads the action and the data's shape from the operation's name, and makes it the instruction's
 * plan. `layout` has a letter for each operand: r result, d data, e second data, a address, b base,
 * s resource, and v for one that is both result and data. r, d and e are skipped if the access has
 * no use for them. */
Access *plan_access(Run *, Instruction *, const char *layout);

/* What the offset register is multiplied by. */
static inline uint64_t offset_scale(const Access *access) {
    return access->attributes[ATTRIBUTE_SCALE_OFFSET] ? access->bytes : 1;
}

/* Where a buffer resource in the scalar registers from `first` on says that its records lie. */
typedef struct Extent {
    uint64_t base, stride, records;
} Extent;

Extent buffer_extent(const Wave *, uint32_t first);

typedef enum Direction { READ, WRITE } Direction;

/* Moves a lane's bytes from or to an address of some kind. */
typedef void Port(Wave *, const Access *, int lane, uint64_t address, uint8_t *bytes, Direction);

Port global_port, lds_port;

void access_lane(Wave *, const Access *, int lane, Port *, uint64_t address);
void move_global(Wave *, int lane, uint64_t address, uint8_t *bytes, uint32_t size, Direction);
/* Between a lane's registers from `first` on, and bytes. */
void move_registers(Wave *, uint32_t first, int lane, void *bytes, uint32_t size, Direction);

/* The atomic that an operation's name speaks of, or NULL. */
const struct Atomic *find_atomic(const char *name);
bool takes_second_data(const struct Atomic *);
/* Whether several of them leave the same value in any order. */
bool commutes(const struct Atomic *, const Type *);
/* What memory holds afterwards. */
uint64_t apply_atomic(const struct Atomic *, const Type *, uint64_t old, uint64_t data,
                      uint64_t second_data);

#define ATOMIC_NAMES(prefix)                                                             \
    prefix "_atomic_fcmpswap_x2{,_rtn} " prefix                                          \
           "_atomic_{swap,cmpswap,and,or,xor}_{b32,b64,f32,f64}{,_rtn} " prefix          \
           "_atomic_{add,sub,inc,dec,min,max,min_num,max_num,sub_clamp,cond_sub,pk_add}" \
           "_{u32,i32,u64,i64,f16,bf16,f32,f64}{,_rtn}"

#define TO_LDS_NAMES(prefix)                                \
    prefix "_load_{u8,i8,u16,i16,b32,b96,b128}_lds " prefix \
           "_load_lds_{ubyte,sbyte,ushort,sshort,dword,dwordx3,dwordx4}"

#define TRANSFER_NAMES(prefix) \
    prefix "_{load,store}_{,d16_,d16_hi_}{u8,i8,b8,u16,i16,b16,b32,b64,b96,b128}"

#endif
