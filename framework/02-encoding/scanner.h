/* The words, expressions and registers of one line of assembly. */
#ifndef CGEN_ENCODING_SCANNER_H
#define CGEN_ENCODING_SCANNER_H

#include "02-encoding/internal.h"
#include "02-encoding/syntax.h"

typedef struct Scanner {
    CgenScanner text; /* first, so that a hook's scanner leads back here */
    const Target *target;
    const Resolver *resolver;
    SyntaxError error;
    uint32_t depth;   /* of the expression */
    bool bar_closes;  /* `|` ends an absolute value, and is no operator */
    bool is_deferred; /* the expression cannot be worked out yet */
} Scanner;

void scanner_init(Scanner *scanner, const Target *target, const Resolver *resolver,
                  const char *text, const char *end);

/* Skips white space and returns the next character, or 0 at the end. */
char scan_peek(Scanner *scanner);
/* As the functions of CgenScanner. */
bool scan_accept(Scanner *scanner, const char *token);
size_t scan_name(Scanner *scanner);
bool scan_integer(Scanner *scanner, int64_t *value);
bool scan_fail(Scanner *scanner, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool scan_expect(Scanner *scanner, const char *token);

/* An immediate, a symbol or a block. */
bool scan_expression(Scanner *scanner, CgenOperand *operand);
/* Takes a number with a point or an exponent, if that is next. */
bool scan_fraction(Scanner *scanner, double *value);
/* A register, a tuple or a half. */
CgenParseResult scan_register(Scanner *scanner, CgenOperand *operand);

#endif
