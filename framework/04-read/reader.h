/* What the readers of text and of bitcode share: all that turns LLVM's constructs into the IR and
 * checks them. A reader only takes its format apart, so both give the same module. Every function
 * here fails the compilation, at the reader's location, if what it is given is wrong. */
#ifndef CGEN_READ_READER_H
#define CGEN_READ_READER_H

#include "03-ir/function.h"
#include "04-read/names.h"

/* docs/command-line.md states these. */
enum {
    DEEPEST_NESTING = 256,
    WIDEST_INTEGER = 8192,
    LONGEST_VECTOR = 8192,
    MOST_MEMBERS_IN_VALUE = 65536,
    LARGEST_EXPRESSION = 1024,
    LARGEST_INITIALISER = 1 << 30,
};
#define LARGEST_TYPE (UINT64_C(1) << 48)

typedef struct Reader Reader;

/* A metadata node's operand. Nodes are named by handles that only their format understands. */
typedef struct MetadataItem {
    enum { METADATA_OTHER, METADATA_NUMBER, METADATA_STRING, METADATA_NODE } kind;
    Type type;     /* of a constant */
    uint64_t bits; /* a number's, or a node's handle */
    Name text;
} MetadataItem;

typedef ARRAY(MetadataItem) Metadata;

/* Metadata that is looked at when its file has been read, as it may come last. */
typedef struct Annotation {
    uint32_t meaning;
    uint32_t node;
    CgenLocation location;
    CgenSymbol symbol;
    Value value;
    Name name;
} Annotation;

/* The lists of the module that a function's body may add to. */
typedef enum List { LIST_OF_AGGREGATES, LIST_OF_SCOPES, LIST_OF_MARKS, LIST_COUNT } List;

struct Reader {
    Compilation *compilation;
    Module *module;
    Arena *kept;  /* for the module */
    Arena *file;  /* until reading ends */
    Arena *local; /* until the function or variable has been read */
    CgenLocation location;
    bool is_library;
    uint32_t crew_size;    /* the threads that are to read the bodies; 0 if this reader does it */
    struct Member *member; /* of a crew, if it is one */
    /* The operands of a node, in the local arena. The format sets these two. */
    Metadata (*metadata)(Reader *, uint32_t node);
    void *format;

    NameTable listed[LIST_COUNT], intrinsic_names;
    ARRAY(const struct Intrinsic *) intrinsics;
    bool has_constrained, sets_rounding; /* among those intrinsics */
    ARRAY(Annotation) annotations;
    Text assembly;
    const CgenSignature *latest_assembly;    /* that was called */
    ARRAY(const struct UnreadBody *) unread; /* by symbol, as far as there are any */
    Ids declared;                            /* the symbols, in the order of their declarations */

    struct RightTypings *typings;

    Function *function;
    Value principal; /* the instruction that metadata is attached to; 0 if there is none */
    Ids forwards;    /* the values that were used before their definitions */
    Ids masked_accesses;
    Ids block_locations;
    Ids phi_stamps; /* by Block */
};

/* For the compilation's module. */
void reader_init(Reader *reader, Compilation *compilation);

_Noreturn void refuse(Reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* A terminated copy for the module. */
const char *reader_keep(Reader *reader, Name name);

void reader_triple(Reader *reader, Name triple);
/* Adds to the module's assembly. */
void reader_assembly(Reader *reader, Name lines);

/* Returns the number, never 0, of the name's new entry. The name lasts as long as the module. */
typedef uint32_t AddToList(Reader *, Name);
/* The name's number in the list. */
uint32_t reader_enlist(Reader *reader, List list, Name name, AddToList *add);

/* Reading on several threads. */

typedef struct BodySteps {
    /* Returns a copy of the format's state, for the first reader alone. */
    void *(*join)(Reader *, const Reader *leader);
    void (*read)(void *format, uint32_t index);
} BodySteps;

void read_bodies_with_crew(Reader *reader, uint32_t body_count, BodySteps steps);

/* Only with a crew: leaves the input to be read on one thread. */
_Noreturn static inline void reader_give_up(Reader *reader) {
    longjmp(reader->compilation->failure, 1);
}

/* Types. */

/* The only tokens are those of convergence control, whose uses are dropped. */
enum { TOKEN_TYPE = CGEN_I1 };

Type reader_integer_type(Reader *reader, uint64_t width);
Type reader_pointer_type(Reader *reader, uint64_t space);
Type reader_vector_type(Reader *reader, Type element, uint64_t length);
Type reader_array_type(Reader *reader, Type element, uint64_t count);
Type reader_structure_type(Reader *reader, const Type *members, uint32_t count, bool is_packed);
Type reader_opaque_type(Reader *reader);
uint64_t reader_size_of(Reader *reader, Type type);
void reader_check_value_type(Reader *reader, Type type);
void reader_expect_type(Reader *reader, Type found, Type expected);
uint32_t reader_alignment(Reader *reader, uint64_t bytes);

/* Constants, which belong to no function. */

typedef enum ConstantKind {
    CONSTANT_BITS, /* extended with zeros to any type */
    CONSTANT_UNDEF,
    CONSTANT_SYMBOL,
    CONSTANT_WORDS,   /* an integer of more than 64 bits, in as many 32-bit words as it takes */
    CONSTANT_BYTES,   /* an array or vector of numbers, as in memory */
    CONSTANT_MEMBERS, /* all of them */
    CONSTANT_SPLAT,   /* one member for all */
    CONSTANT_EXPRESSION,
} ConstantKind;

/* LLVM's operations that are no operators of the IR. */
enum { LLVM_POINTER_TO_INTEGER = 240, LLVM_INTEGER_TO_POINTER, LLVM_ELEMENT_ADDRESS };

typedef struct Constant {
    uint8_t kind;      /* ConstantKind */
    uint8_t operation; /* of an expression */
    uint16_t weight;   /* of the largest expression in it, in operations */
    Type type;
    uint32_t count;  /* of members or operands */
    uint32_t detail; /* an expression's predicate, or the type that an element address indexes */
    union {
        uint64_t bits; /* or a symbol */
        const uint32_t *words;
        const uint8_t *bytes;
        const struct Constant *members;
    };
} Constant;

/* `words` last as long as the constant. */
Constant constant_integer(Type type, uint32_t *words);
/* Checks a constant of members or an expression, and gives it its simplest form. */
Constant constant_finish(Reader *reader, Constant constant);
/* Builds the constant at the cursor. */
Value constant_value(Reader *reader, const Constant *constant);
int32_t *constant_shuffle_mask(Reader *reader, const Constant *mask, uint32_t limit);
/* Also what an alias stands for. */
void reader_initialise(Reader *reader, CgenSymbol id, const Constant *constant);

/* Symbols. */

typedef enum LlvmLinkage {
    LLVM_EXTERNAL,
    LLVM_EXTERN_WEAK,
    LLVM_AVAILABLE_EXTERNALLY,
    LLVM_INTERNAL,
    LLVM_PRIVATE,
    LLVM_WEAK, /* and common */
    LLVM_WEAK_ODR,
    LLVM_LINKONCE,
    LLVM_LINKONCE_ODR,
    LLVM_APPENDING,
} LlvmLinkage;

/* A symbol that is used, and has yet to be declared. An empty name is given a number later. */
CgenSymbol reader_new_symbol(Reader *reader, Name name, uint32_t space);
/* Takes all but the name from `declaration`. */
void reader_declare(Reader *reader, CgenSymbol id, Symbol declaration, LlvmLinkage linkage);
const char *reader_convention(Reader *reader, uint64_t number);
/* Checks that all symbols are declared, and numbers them: variables, then functions, then aliases.
 * `stands_for`, by symbol, names the one to use for it, or 0 to drop it; it may be NULL. */
void reader_finish_symbols(Reader *reader, const CgenSymbol *stands_for);

/* LLVM's attributes, by their numbers in bitcode. */
enum {
    ATTRIBUTE_ALIGN = 1,
    ATTRIBUTE_BYVAL = 3,
    ATTRIBUTE_BYREF = 69,
    ATTRIBUTE_MEMORY = 86,
    ATTRIBUTE_COUNT = 106,
};

/* NULL for an unknown number. */
const char *attribute_name(uint64_t number);
/* `argument` is an alignment or a type, for those that have one. */
void reader_parameter_attribute(Reader *reader, CgenParameter *parameter, uint64_t number,
                                uint64_t argument);

/* Metadata. */

void reader_attach(Reader *reader, Name name, uint32_t handle);
void reader_attach_to_symbol(Reader *reader, CgenSymbol symbol, Name name, uint32_t node);
void reader_named_metadata(Reader *reader, Name name, uint32_t node);
void reader_name_register(Reader *reader, Value value, uint32_t node);
void reader_apply_metadata(Reader *reader);

/* A function's body. Its parameters are the values from 1 on, and its entry block is open. */

/* For the report: the input has this at the reader's location. Returns its place in the list. */
uint32_t reader_note_name(Reader *reader, NameKind kind, Name name);
/* Likewise for an instruction, whose value may be 0. */
uint32_t reader_note_instruction(Reader *reader, Value value, Name name);

static inline bool reader_wants_names(const Reader *reader) {
    return reader->compilation->options.report;
}

void reader_begin_function(Reader *reader, CgenSymbol symbol, uint32_t expected_values);
void reader_end_function(Reader *reader);
Block reader_new_block(Reader *reader);
void reader_begin_block(Reader *reader, Block block);

/* A terminator closes its block. */
static inline bool reader_is_in_block(const Reader *reader) {
    return reader->function->cursor.block;
}

/* A stand-in for a value that is defined later, and its settlement. */
Value reader_forward(Reader *reader, Type type);
void reader_settle(Reader *reader, Value forward, Value value);

/* Instructions. */

Value reader_add(Reader *reader, const Node *node);

/* The operands follow. */
#define READER_ADD(reader, operator, result, ...)                  \
    reader_add(reader, &(Node){.operation = (operator),            \
                               .type = (result),                   \
                               .operands = (Value[]){__VA_ARGS__}, \
                               .operand_count = COUNT_OF(((Value[]){__VA_ARGS__}))})

/* The number in every element. */
Value reader_number(Reader *reader, Type type, uint64_t bits);
Value reader_splat(Reader *reader, Type vector, Value element);
/* A cast, a comparison, a select, an operation on elements, arithmetic or an element address.
 * `type` is a cast's result; `detail` is as in a Constant. */
Value reader_operation(Reader *reader, uint32_t operation, uint32_t flags, Type type,
                       uint32_t detail, Value *operands, uint32_t count);
Value reader_element_address(Reader *reader, Type indexed, uint32_t flags, const Value *operands,
                             uint32_t count);
Value reader_resize(Reader *reader, Value value, uint32_t width, CgenOperator extension);
Value reader_compare(Reader *reader, uint32_t predicate, Value left, Value right);
Value reader_shuffle(Reader *reader, Value left, Value right, const Constant *mask);
Value reader_extract_member(Reader *reader, Value whole, const uint32_t *path, uint32_t depth);
Value reader_insert_member(Reader *reader, Value whole, Value member, const uint32_t *path,
                           uint32_t depth);
/* The phi's operands are built between these two. */
Cursor reader_begin_phi(Reader *reader);
Value reader_end_phi(Reader *reader, Cursor place, Node phi, const Block *blocks);
void reader_switch(Reader *reader, const Value *operands, const Block *blocks, uint32_t count);

typedef struct MemoryAccess {
    CgenOperator operation;
    Type type; /* what a load gives */
    Value operands[3];
    uint32_t flags;
    uint32_t alignment; /* 0 if it is not stated */
    CgenOrdering ordering, failure_ordering;
    CgenAtomic atomic;
    Name scope;
} MemoryAccess;

/* A load, store, atomic, compare-and-swap or fence. */
Value reader_access(Reader *reader, const MemoryAccess *access);
/* `count` may be 0 for one element. */
Value reader_alloca(Reader *reader, Type element, Value count, uint32_t alignment, uint32_t space);

/* Calls. */

typedef struct Intrinsic Intrinsic;

/* The flags of a `musttail` call. */
enum { FLAGS_MUST_TAIL = CGEN_FLAG_TAIL | CGEN_FLAG_MUST_TAIL };

typedef struct Call {
    const Intrinsic *intrinsic; /* or a callee, or the signature's assembly */
    Value callee;
    CgenSignature signature; /* its parameters are copied */
    Value *arguments;        /* one for each parameter, with room for one more before them */
    uint32_t flags;
    bool is_variadic, has_metadata;
    uint32_t metadata; /* the last such argument, as a node */
    Name text;         /* or as a string */
} Call;

static inline bool is_intrinsic_name(Name name) {
    return name_starts_with(name, "llvm.");
}

const Intrinsic *reader_intrinsic(Reader *reader, Name name);
/* Notes that the module uses the intrinsic, which others may rule out. */
void reader_check_rounding(Reader *reader, const Intrinsic *intrinsic);
/* Whether it is a hint that means nothing here, whose arguments are not to be read. */
bool intrinsic_is_ignored(const Intrinsic *intrinsic);
/* Returns 0 if the call gives nothing. */
Value reader_call(Reader *reader, const Call *call);
/* The call has three arguments, or four with an alignment. */
Value reader_masked_access(Reader *reader, const Call *call, bool is_store);
void reader_expand_masked_accesses(Reader *reader);

#endif
