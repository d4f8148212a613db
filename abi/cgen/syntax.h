/* Assembly syntax and operand rules that a description's tables cannot say.
 *
 * These hooks also serve the disassembler and the simulator, so they get no CgenContext. They keep
 * no state, may run on any thread, and report trouble by their results. */
#ifndef CGEN_ABI_SYNTAX_H
#define CGEN_ABI_SYNTAX_H

#include <cgen/instruction.h>

/* An instruction on a target. It lasts for a hook's call. To ask about the second instruction of a
 * pair, a hook may copy it and change `instruction`. */
typedef struct CgenSyntaxContext {
    const struct CgenSyntaxServices *host;
    const void *target; /* the host's */
    /* The instruction, with its form. While it is being parsed it lacks some operands. */
    const CgenInstruction *instruction;
    bool has_literal; /* set for `check` */
} CgenSyntaxContext;

/* A word of a vocabulary of the description. */
typedef struct CgenTerm {
    const char *name;
    uint32_t value;
    bool is_available; /* on this processor */
    const void *place; /* the host's */
} CgenTerm;

/* What the description says of the target and of the instruction. None of these fails, and texts
 * last as long as the plugin. */
typedef struct CgenSyntaxServices {
    uint32_t size;
    /* As in CgenHost. */
    int32_t (*find)(const CgenSyntaxContext *, CgenNameKind, const char *name);
    /* Moves a term on to a vocabulary's next word; a zeroed one to the first. Returns false after
     * the last, or if there is no such vocabulary. */
    bool (*next_term)(const CgenSyntaxContext *, const char *vocabulary, CgenTerm *);
    const char *(*operation_name)(const CgenSyntaxContext *);
    /* How many positional operands the operation has. */
    uint32_t (*operand_count)(const CgenSyntaxContext *);
    /* The position of the operand of this name, or CGEN_NOT_FOUND. */
    int32_t (*position)(const CgenSyntaxContext *, const char *operand);
    /* Whether the operand's size is for `operand_size` to say. */
    bool (*is_variable)(const CgenSyntaxContext *, uint32_t position);
    /* Whether the operation or its form has the trait. */
    bool (*has_trait)(const CgenSyntaxContext *, const char *trait);
    /* Whether the form has a place for the attribute. */
    bool (*takes_attribute)(const CgenSyntaxContext *, const char *attribute);
} CgenSyntaxServices;

/* Text that is being parsed. Each function first skips white space. */
typedef struct CgenScanner {
    uint32_t size;
    const char *cursor, *end;     /* a hook may move the cursor back to where it has been */
    CgenInstruction *instruction; /* a hook may add the attributes that its form hides */
    /* Takes this punctuation, or this whole name, if it is next. */
    bool (*accept)(struct CgenScanner *, const char *token);
    /* Takes a name and returns its length, or returns 0. It ends at the cursor. */
    size_t (*name)(struct CgenScanner *);
    /* Takes an expression with a constant value, or records an error and returns false. */
    bool (*integer)(struct CgenScanner *, int64_t *value);
    /* Takes a register or a tuple, or records an error and returns false. */
    bool (*registers)(struct CgenScanner *, CgenOperand *);
    /* Records an error at the cursor, and returns false. The message is copied. */
    bool (*fail)(struct CgenScanner *, const char *message);
} CgenScanner;

/* What a notation made of the text. After a failure the scanner has recorded an error. */
typedef enum CgenParseResult {
    CGEN_PARSE_FAILED = 0,
    CGEN_PARSE_DONE = 1,
    CGEN_PARSE_OTHER = 2, /* the text is something else; the host moves the cursor back */
} CgenParseResult;

/* The bytes that a notation may print into. */
enum { CGEN_NOTATION_CAPACITY = 256 };

/* A way to write a number, which a description asks for with `hook NAME`. For an attribute it
 * covers the attribute's name too. Where an operand's text is CGEN_PARSE_OTHER, the host tries an
 * expression. For a register operand the value is the operand's position, and the hook reads or
 * sets the operand itself. */
typedef struct CgenNotation {
    const char *name;
    /* Fills an empty text, to fewer than CGEN_NOTATION_CAPACITY bytes. Returns false if the
     * value means nothing, in which case its instruction is not decoded or encoded. */
    bool (*print)(const CgenSyntaxContext *, int64_t value, char *text);
    CgenParseResult (*parse)(const CgenSyntaxContext *, CgenScanner *, int64_t *value);
} CgenNotation;

/* None is required. */
typedef struct CgenSyntaxHooks {
    uint32_t size;
    uint32_t notation_count;
    const CgenNotation *notations;
    /* The registers in a positional operand of variable size; 0 if it is to be left out. By
     * default 1. */
    uint32_t (*operand_size)(const CgenSyntaxContext *, uint32_t position);
    /* For a form that is `hooked`: rewrites a copy of the instruction into what its slots take.
     * There is room for `capacity` operands. */
    void (*complete)(const CgenSyntaxContext *, CgenInstruction *, uint32_t capacity);
    /* The rules beyond the tables, among them the sizes of variable operands. Returns NULL, or a
     * constant message and perhaps the index of the operand to blame. A pair is checked through
     * its first instruction. Operands may be virtual. */
    const char *(*check)(const CgenSyntaxContext *, int32_t *blamed);
} CgenSyntaxHooks;

#endif
