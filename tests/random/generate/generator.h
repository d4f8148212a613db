/* What the parts of the generator share.
 *
 * It writes SSA form directly. Values go into a pool, from which any block that their own dominates
 * may take them, and what nobody takes is stored to the output in the end. Nothing is ever poison,
 * every loop has a bound, and lanes share memory only in ways that no order can change.
 *
 * A seed must give the same program with any C compiler, so no call has two arguments that draw
 * random numbers. */
#ifndef RANDOM_GENERATOR_H
#define RANDOM_GENERATOR_H

#include "program.h"

typedef enum Kind { INTEGER, REAL, POINTER } Kind;
typedef enum Space { FLAT = 0, GLOBAL = 1, LOCAL = 3, CONSTANT = 4, PRIVATE = 5 } Space;

typedef struct Type {
    Kind kind;
    int bits;   /* of an element; of a pointer, its Space */
    int length; /* 0 for a scalar */
} Type;

#define INT(bits) ((Type){INTEGER, bits, 0})
#define POINTER_TO(space) ((Type){POINTER, space, 0})

/* A pointer in the pool has this many bytes after it, which are set and the lane's own. */
enum { SPAN = 64 };

typedef struct Value {
    Type type;
    const char *text;
} Value;

enum { MOST_PHIS = 6, MOST_PARAMETERS = 6, MOST_CALLEES = 3, PALETTE_SIZE = 6 };

typedef struct Phi {
    Value value;
    bool is_uniform;
    GString *sources;
} Phi;

typedef struct Block {
    const char *label;
    struct Block *dominator;     /* NULL until an edge leads here */
    const struct Block *seen_by; /* the last block to be entered that this one dominates */
    int depth;                   /* in the tree of dominators */
    Phi phis[MOST_PHIS];
    int phi_count;
    GString *body;
    const char *terminator;
} Block;

typedef struct Pooled {
    Value value;
    Block *block;
    bool is_uniform; /* a guess that steers choices; no result depends on it */
    bool is_used;
} Pooled;

typedef struct Signature {
    Type result, parameters[MOST_PARAMETERS];
    int parameter_count;
} Signature;

typedef enum Sharing { SHARING_NONE, SHARING_READS, SHARING_ATOMICS } Sharing;

/* What the enclosing statements allow. */
typedef struct Context {
    int depth;
    int repeats;        /* how often a lane may get here */
    bool has_everyone;  /* all lanes of the workgroup get here together */
    bool is_structured; /* every compiler agrees on which lanes get here together */
    Block *break_to, *continue_to;
    Value counter; /* of the innermost loop; as an unsigned number, below `counter_limit` */
    int counter_limit;
    Value cursor;    /* a pointer into the input that steps with the loop, or no text */
    Sharing sharing; /* between two barriers, what lanes may do to the words at `exchange` */
    Value exchange;
    int contention;
} Context;

typedef struct Generator {
    Program *program;
    uint64_t state;
    GStringChunk *strings;
    GString *line;
    uint32_t allowed; /* the traits that this program may have */
    Type palette[PALETTE_SIZE];
    uint64_t favourites; /* picks the idioms and statements that this program uses most */
    int uniform_share;   /* in percent */
    bool is_terse;       /* operands are seldom computed, which leaves room for more control flow */
    int results[TABLE_COUNT]; /* the bytes taken of each section */
    Signature signature;      /* of all callees, so that a pointer may lead to any */
    int callee_count;

    /* Of the function that is being written. */
    bool is_kernel;
    bool has_exited; /* some lanes may have returned */
    bool is_uniform; /* operands are to be the same in all lanes */
    int serial;
    GPtrArray *blocks;
    GArray *pool;
    Block *block;
    Context context;
} Generator;

/* ---- choices.c ---- */

uint64_t next_random(uint64_t *state);
int below(Generator *, int limit);
bool chance(Generator *, int percent);
#define PICK(g, array) ((array)[below(g, G_N_ELEMENTS(array))])
#define ONE_OF(g, ...) PICK(g, ((const int[]){__VA_ARGS__}))
#define WORD_OF(g, ...) PICK(g, ((const char *const[]){__VA_ARGS__}))

bool allows(const Generator *, Trait);
void note(Generator *, Trait);
/* Decides whether the next operands are uniform. */
void choose_uniformity(Generator *);
void choose_palette(Generator *);
Type any_type(Generator *);
Type any_scalar(Generator *, Kind);

static inline bool same_type(Type a, Type b) {
    return a.kind == b.kind && a.bits == b.bits && a.length == b.length;
}

static inline int total_bits(Type type) {
    return type.bits * MAX(type.length, 1);
}

/* ---- builder.c ----
 * In a format, %T is a Type, %M its suffix for an intrinsic, %v a Value, %V one with its type, %B a
 * block as a target, %s a text, %d an int and %N the seed. Any other % stands for itself. */

const char *format(Generator *, const char *pattern, ...);
Value emit(Generator *, Type, const char *pattern, ...);
void emit_effect(Generator *, const char *pattern, ...);
Value new_name(Generator *, Type);

void begin_function(Generator *, bool is_kernel);
/* Stores the unused values, and adds the function to the program. */
void end_function(Generator *, const char *head);
Block *new_block(Generator *);
/* A block with some phis. */
Block *new_join(Generator *, bool is_uniform);
/* Finds values for the target's phis, for `count` edges from this block. */
void add_edges(Generator *, Block *target, int count);
void terminate(Generator *, const char *terminator);
void jump(Generator *, Block *target);
void branch(Generator *, Value condition, Block *taken, Block *other);
/* Edges that are added later must come from blocks that the block's dominator dominates. */
void enter(Generator *, Block *);

Value offer(Generator *, Value);
/* Offers a value that has a use already. */
Value share(Generator *, Value);
/* Takes a value of this type from the pool, or gives one without text. */
Value take(Generator *, Type);
/* Likewise for any scalar integer. */
Value take_integer(Generator *);

/* ---- expressions.c, constants.c, idioms.c ---- */

Value operand(Generator *, Type, int depth);
/* The value of an idiom in the notation of idioms.c. */
Value expand(Generator *, Type, const char *idiom, int depth);
Value resize(Generator *, Value, Type);
const char *choose_idiom(Generator *, Type);
Value number(Generator *, Type, int64_t);
/* The constant that a word of an idiom asks for, or a value without text. */
Value named_constant(Generator *, Type, const char *word);

/* ---- memory.c, sharing.c, lanes.c, flow.c, program.c ---- */

void set_up_memory(Generator *);
Value any_pointer(Generator *);
Value pointer_into(Generator *, Space);
/* An aligned place for `bytes` in memory that is the lane's own. */
Value own_place(Generator *, int bytes, int alignment);
Value load_input(Generator *, Type);
void store_result(Generator *, Value);

/* A statement returns false if it is out of place, and has then written nothing. */
bool load_statement(Generator *);
bool store_statement(Generator *);
bool neighbours_statement(Generator *);
bool copy_statement(Generator *);
bool strided_statement(Generator *);
bool crowd_statement(Generator *);
bool own_atomic_statement(Generator *);
bool shared_statement(Generator *);
bool barrier_statement(Generator *);
bool lane_statement(Generator *);
bool if_statement(Generator *);
bool switch_statement(Generator *);
bool loop_statement(Generator *);
bool graph_statement(Generator *);
bool leave_statement(Generator *);
bool call_statement(Generator *);

/* Writes statements of about `size` instructions. */
void statements(Generator *, int size);
void return_from_function(Generator *);

#endif
