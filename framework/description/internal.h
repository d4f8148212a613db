/* What the files of the description compiler share. */
#ifndef CGEN_DESCRIPTION_INTERNAL_H
#define CGEN_DESCRIPTION_INTERNAL_H

#include "description/description.h"

#include <glib.h>
#include <setjmp.h>

/* Kinds of name that exist only while compiling. */
enum {
    NAME_PRIVATE = 64,
    NAME_GROUP = NAME_PRIVATE,
    NAME_CLASS,
    NAME_TYPE,
    NAME_PROFILE,
    NAME_PROCESSOR,
    NAME_FIELDS,
    NAME_FORMAT,
    NAME_VARIANT,
    NAME_KIND_COUNT,
};

typedef struct Section {
    ARRAY(char) bytes;
    uint32_t count;
} Section;

typedef struct Statement {
    Line *line;
    bool is_own; /* not from a description that this one extends or includes */
} Statement;

typedef struct Profile {
    ARRAY(CgenOperandInfo) operands;
} Profile;

/* What is known of an operation beside its record. */
typedef struct OperationSource {
    const Line *line;
    const char *name;
    const Profile *profile;
    ARRAY(CgenImplicit) implicits;
    Ids siblings;    /* bound wherever it is, under the same mnemonic */
    bool is_sibling; /* of another */
    const char *spelling;
    Names aliases;
} OperationSource;

struct Description {
    Arena arena;
    jmp_buf failure;
    char *error;
    const char *installed; /* the folder of the descriptions that have names, or NULL */
    ARRAY(Statement) statements;
    bool statement_is_own; /* of the one that is being read */
    CgenImage header;
    Section sections[CGEN_SECTION_COUNT];
    GHashTable *names[NAME_KIND_COUNT]; /* text to id plus one */
    GHashTable *strings, *runs, *states;
    ARRAY(CgenName) public_names;
    ARRAY(OperationSource) operations;
    CgenFeatureSet fixed_features;
};

/* Kinds of statement, in the order of reading. */
extern const StatementKind feature_statements[], register_statements[], operation_statements[],
    format_statements[], binding_statements[], signature_statements[];

_Noreturn void description_fail(Description *description, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Reads a folder or a file, after those that it names, into `statements`. */
void load_statements(Description *description, const char *path);

typedef struct Range {
    int64_t first, last;
} Range;

/* `3..7`, or `3` for a range of one. */
bool token_is_range(const char *token, Range *range);
/* Takes a range that lies within 0 to `limit`. */
Range line_take_range(Line *line, int64_t limit);
/* Takes a number from 0 to `limit`. */
uint32_t line_take_bounded(Line *line, uint32_t limit);
/* The index of a token in a list that ends in NULL, or -1. */
int keyword_index(const char *token, const char *const *keywords);
/* Takes one of the keywords and returns its index. */
uint32_t line_take_keyword(Line *line, const char *const *keywords);

/* As description_declare, but the newest meaning of a name replaces the older. */
void description_redeclare(Description *description, uint32_t kind, const char *name, uint32_t id);
uint32_t find_or_fail(const Line *line, uint32_t kind, const char *name);
/* Lays out the finished image in memory from g_malloc. */
void *build_image(Description *description, size_t *size);

/* Holds where a requirement of one feature does not. */
uint32_t requirement_opposite(const Line *line, uint32_t requirement);
/* Whether it holds on some processor as that comes, without options. */
bool requirement_is_met(Description *description, uint32_t requirement);

/* The registers that a name stands for. */
CgenImplicit take_named_register(Line *line);
/* Takes the name of a class, and returns what it accepts. */
uint32_t line_take_class(Line *line);
/* The code bits that are set in everything that an operand accepts. */
uint32_t common_code_bits(Description *description, uint32_t accepts);
/* The trait's id; it is declared if it is new. */
uint32_t declare_trait(const Line *line, const char *name);

static inline void add_trait(CgenTraitSet *set, uint32_t trait) {
    set->words[trait / 64] |= UINT64_C(1) << trait % 64;
}

static inline void add_traits(CgenTraitSet *set, const CgenTraitSet *more) {
    for (uint32_t i = 0; i < CGEN_TRAIT_WORDS; i++)
        set->words[i] |= more->words[i];
}

static inline CgenOperation *operation_record(Description *description, uint32_t operation) {
    return &RECORDS(description, CgenOperation, CGEN_SECTION_OPERATIONS)[operation];
}

#define STATE(description, Type, key) ((Type *)description_state(description, key, sizeof(Type)))
#define FOR_EACH_CHILD(child, line) for (Line *child = (line)->children; child; child = child->next)

#endif
