/* Formats and variants: lists of rules from which an operation's layout is worked out. */
#ifndef CGEN_DESCRIPTION_FORMATS_H
#define CGEN_DESCRIPTION_FORMATS_H

#include "description/internal.h"

typedef enum RuleKind {
    RULE_BITS,
    RULE_FIXED,
    RULE_OPCODE,
    RULE_OPERAND,
    RULE_ATTRIBUTE,
    RULE_SUFFIX,
    RULE_LIMIT,
    RULE_TRAITS,
    RULE_READS,
    RULE_WRITES,
    RULE_ONLY,
    RULE_PAIR,
    RULE_HOOKED,
    RULE_SPECIAL,
    RULE_USE,
} RuleKind;

typedef enum TermKind { TERM_TRAIT, TERM_OPERAND, TERM_NARROW, TERM_WIDE } TermKind;

/* One word of a rule's `if`. */
typedef struct Term {
    TermKind kind;
    bool is_negated;
    uint32_t subject; /* a trait, or an operand's name; 0 for any operand */
} Term;

typedef ARRAY(CgenPiece) Pieces;

typedef struct Rule {
    const Line *line;
    RuleKind kind;
    ARRAY(Term) condition;
    uint32_t requirement;
    uint32_t value; /* the number, name or flag that the kind has */
    CgenSlot slot;
    Pieces pieces;
    bool is_shared;  /* its bits may be another field's too */
    bool is_dropped; /* an attribute that a variant takes away */
    bool is_implied; /* an operand that can only be the register `slot.preset` */
    CgenTraitSet traits;
    CgenImplicit implicit;
} Rule;

typedef struct Format {
    const Line *line;
    const char *name;
    ARRAY(Rule) rules;
    /* Of a variant: the formats that have it, and the one whose rules replace theirs, or NULL. */
    Names bases;
    const char *replacement;
    bool is_dropped;
} Format;

/* A format and up to two variants on top of it, as the rules that hold, the strongest first. */
typedef struct Recipe {
    ARRAY(const Rule *) rules;
    uint32_t first_base_rule; /* those before it are the variants' */
    const char *format, *variant;
} Recipe;

typedef ARRAY(Recipe) Recipes;

/* The format's own recipe, then those of its variants. Empty if the format was dropped. */
Recipes format_recipes(Description *description, uint32_t format);

/* Gives an operation the traits and implicit registers of a format that it is bound to. */
void inherit_from_format(Description *description, uint32_t operation, const Recipe *recipe);

/* Fills in the form's layout, opcode and requirement. False if it is a variant that the operation
 * does not have. `line` is that of the binding. */
bool derive_form(const Line *line, const Recipe *recipe, CgenForm *form);

#endif
