/* The description compiler, as its kinds of statement see it.
 *
 * A description is a list of statements. Each is a line of tokens, and owns the more deeply
 * indented lines below it. `#` starts a comment, and a line that ends in `\` goes on. A token is
 * one of `( ) [ ] , : = ;`, `->`, `=>`, a "string", or a run of any other characters, so
 * `!dot9-insts`, `$x`, `-4`, `0..7`, `v_cmp_*` and `s_{and,or}_b32` are one token each.
 *
 * Statements are read kind by kind, in the order of the table in compile.c, so that their order
 * matters only within a kind: shared files first, then each ancestor's, then the description's
 * own, and the files of a folder by name. */
#ifndef CGEN_DESCRIPTION_DESCRIPTION_H
#define CGEN_DESCRIPTION_DESCRIPTION_H

#include "00-support/arena.h"

#include "01-target/image.h"
#include <cgen/instruction.h>

typedef struct Description Description;

/* A line, and a cursor in it. */
typedef struct Line {
    Description *description;
    const char *file;
    uint32_t number;
    const char **tokens;
    uint32_t token_count, cursor;
    struct Line *children, *next; /* the first line below it, and the next at its own depth */
} Line;

typedef struct StatementKind {
    const char *keyword;
    /* Called for each statement, with the cursor after the keyword. Tokens that it leaves on the
     * statement's own line are an error. */
    void (*read)(Description *, Line *);
    /* Called once after the kind's last statement, even if there was none. May be NULL. */
    void (*finish)(Description *);
} StatementKind;

/* Lists of kinds that end in one without a keyword. They are read last, when features, registers,
 * traits, intrinsics, attributes, operations and forms are complete. */
extern const StatementKind timing_statements[], pattern_statements[];

/* Reports "file:line: ..." and abandons the compilation. */
_Noreturn void line_fail(const Line *line, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline bool line_at_end(const Line *line) {
    return line->cursor == line->token_count;
}

/* The next token, or "" at the end. */
const char *line_peek(const Line *line);
/* Takes the next token. `what` names it for the error at the end of the line. */
const char *line_take(Line *line, const char *what);
/* Takes the next token if it is this one. */
bool line_accept(Line *line, const char *token);
void line_expect(Line *line, const char *token);
void line_expect_end(const Line *line);
/* Decimal or 0x, with an optional minus sign. */
bool token_is_number(const char *token, int64_t *value);
int64_t line_take_number(Line *line);
/* Takes a name that must have been declared, and returns its id. */
uint32_t line_take_name(Line *line, uint32_t kind);
/* If the next token is `requires`, takes it and the `feature` and `!feature` tokens after it, up to
 * punctuation or the end of the line. Returns a requirement, which is 0 if there was none. */
uint32_t line_take_requirement(Line *line);

typedef ARRAY(const char *) Names;

/* `a{b,c}d{e,f}` gives abde, abdf, acde and acdf. */
Names expand_braces(const Line *line, const char *token);
/* The ids of the operations that a token names through braces and `*`. None is an error. */
Ids matching_operations(const Line *line, const char *token);

/* Lasts as long as the compilation. */
Arena *description_arena(Description *description);
/* A place for the state of a kind of statement, zeroed at first, found by the address `key`. */
void *description_state(Description *description, const void *key, size_t size);

/* The id of a name of a CgenNameKind, or CGEN_NOT_FOUND. */
int32_t description_find(Description *description, uint32_t kind, const char *name);
/* Makes the name findable, here and in the image. Declaring one twice is an error. */
void description_declare(const Line *line, uint32_t kind, const char *name, uint32_t id);
/* The offset of a text in the image, and the way back. */
uint32_t description_intern(Description *description, const char *text);
const char *description_text(Description *description, uint32_t offset);

/* Adds records to a section, and returns the index of the first. */
uint32_t description_append(Description *description, uint32_t section, const void *records,
                            size_t record_size, uint32_t count);
/* As description_append, but a run of records that is there already is used again. */
uint32_t description_share(Description *description, uint32_t section, const void *records,
                           size_t record_size, uint32_t count);
uint32_t description_count(Description *description, uint32_t section);
/* A section's records so far, which move when it grows. */
void *description_records(Description *description, uint32_t section);

#define APPEND_RECORD(description, section, record) \
    description_append(description, section, &(record), sizeof(record), 1)
#define RECORDS(description, Type, section) ((Type *)description_records(description, section))

/* A requirement that holds nowhere. */
uint32_t requirement_never(Description *description);
/* The requirement that holds where both do. */
uint32_t requirement_both(Description *description, uint32_t first, uint32_t second);
/* False if it contradicts itself, or the fixed features of every processor. */
bool requirement_is_possible(Description *description, uint32_t requirement);
/* What all the forms of an operation require. It has none if its `form_count` is 0. */
uint32_t operation_requirement(Description *description, uint32_t operation);

#endif
