/* What the assembler's files share. */
#ifndef CGEN_ASSEMBLER_ASSEMBLER_H
#define CGEN_ASSEMBLER_ASSEMBLER_H

#include "02-encoding/syntax.h"
#include "15-object/object.h"
#include "17-assembler/assemble.h"

/* The name of the symbols that stand for ".". */
#define HERE_NAME ".L"

/* A number, or a symbol's address plus that number. */
typedef struct Expression {
    int64_t number;
    CgenSymbol symbol;
    bool is_relative; /* less the address of the place where it is stored */
    bool has_labels;  /* it depends on the layout */
} Expression;

typedef struct Branch {
    Fixup fixup;
    uint32_t section;
    uint64_t start, end;
    const char *place;
} Branch;

typedef struct Assembler {
    Compilation *compilation;
    Object *object;
    const CgenProgramHooks *hooks;
    char *text;       /* a copy, whose comments are blanked as they are passed */
    bool is_embedded; /* the text is not the compilation's source */
    bool wants_listing, shows_encoding;
    Text listing;
    Placements *placements; /* or NULL */

    const char *next, *end; /* what is left of the statement */
    char *next_line;

    /* A name may be used before its definition. It then has its value of the reading before. */
    ObjectSymbol *earlier;
    uint32_t earlier_count;
    bool has_looked_ahead;
    ARRAY(Branch) branches;
    uint64_t *padded_branches; /* by the offset in the text */
    CgenRegisterSet named;
    uint32_t previous_section;
    Ids section_stack;
} Assembler;

/* statement.c */

CgenLocation location_of(const Assembler *assembler, const char *place);
_Noreturn void refuse_at(Assembler *assembler, const char *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Moves to the next line. Returns false at the end of the text. */
bool next_statement(Assembler *assembler);
/* The next character that is no space, which is not taken; 0 at the end of the statement. */
char peek(Assembler *assembler);
bool accept(Assembler *assembler, const char *token);
void expect(Assembler *assembler, const char *token);
/* A name, plain or in quotes, in the scratch arena; NULL if none is next. */
const char *take_name(Assembler *assembler);
CgenSymbol take_symbol(Assembler *assembler);
/* With its escapes replaced, in the scratch arena, and terminated. */
Text take_string(Assembler *assembler);

/* expression.c */

Expression take_expression(Assembler *assembler);
int64_t take_number(Assembler *assembler);
/* What a name stands for. */
Expression value_of_name(Assembler *assembler, const char *name);
/* The symbol as it is defined, by now or else in the reading before. */
const ObjectSymbol *look_up(Assembler *assembler, CgenSymbol symbol);

/* directives.c */

void assemble_directive(Assembler *assembler, const char *name, const char *place);
/* Takes an expression, and makes the symbol stand for it. */
void assign_symbol(Assembler *assembler, CgenSymbol symbol);

/* listing.c */

/* One line. The bytes of a fixup are shown as letters. */
void list_instruction(Writer writer, const Target *target, const CgenInstruction *instruction,
                      const Namer *namer, const Encoding *shown);

#endif
