#include "03-ir/constraints.h"

#include "02-encoding/syntax.h"

#include <cgen/inline_assembly.h>
#include <glib.h>

typedef struct Reader {
    Compilation *compilation;
    CgenLocation location;
    const CgenSignature *call;
    Constraints constraints;
} Reader;

_Noreturn static void refuse(const Reader *reader, const Constraint *constraint, const char *why) {
    fail(reader->compilation, reader->location, "the constraint '%.*s' %s", constraint->length,
         constraint->text, why);
}

/* `text` and `end` enclose what is between the braces. */
static bool read_register(const Reader *reader, Constraint *constraint, const char *text,
                          const char *end) {
    const Target *target = reader->compilation->target;
    char *name = arena_text(&reader->compilation->scratch, text, (size_t)(end - text));
    char *name_end = name;
    for (; *name_end; name_end++)
        *name_end = g_ascii_tolower(*name_end);
    if (parse_register(target, name, name_end, &constraint->named) != name_end)
        return false;
    int32_t bank = register_bank(target, constraint->named.id);
    constraint->banks = bank == CGEN_NOT_FOUND ? 0 : 1u << bank;
    return true;
}

static void read_code(const Reader *reader, Constraint *constraint, const char *code,
                      size_t length) {
    if (length == 1 && (*code == 'i' || *code == 'n')) {
        constraint->constants |= ANY_CONSTANT;
        return;
    }
    const CgenInlineAssemblyHooks *hooks = reader->compilation->family->inline_assembly;
    for (uint32_t index = 0; hooks && hooks->codes[index].code; index++) {
        const CgenConstraintCode *known = &hooks->codes[index];
        if (known->code[0] == *code && !strncmp(known->code, code, length) &&
            !known->code[length]) {
            constraint->banks |= known->banks;
            constraint->constants |= known->takes ? 1u << index : 0;
        }
    }
}

_Noreturn static void refuse_codes(const Reader *reader, const Constraint *constraint) {
    const CgenInlineAssemblyHooks *hooks = reader->compilation->family->inline_assembly;
    Arena *arena = &reader->compilation->scratch;
    const char *why = "has no known code; the codes are i, n";
    for (uint32_t index = 0; hooks && hooks->codes[index].code; index++)
        why = arena_format(arena, "%s, %s", why, hooks->codes[index].code);
    refuse(reader, constraint, why);
}

static const char *read_partner(Reader *reader, Constraint *constraint, const char *text) {
    Constraints *constraints = &reader->constraints;
    char *end = NULL;
    uint64_t number = g_ascii_strtoull(text, &end, 10);
    if (number >= constraints->output_count || *constraint->text == '=' ||
        constraints->all.items[number].partner != CGEN_NOT_FOUND)
        refuse(reader, constraint, "must be an input that matches an output of its own");
    constraints->all.items[number].partner = (int32_t)constraints->all.count;
    constraint->partner = (int32_t)number;
    return end;
}

/* Of several alternatives, the first is taken. Within it, one known code is enough. */
static void read_codes(Reader *reader, Constraint *constraint, const char *text, const char *end) {
    while (text < end && *text != '|') {
        if (*text == '{') {
            const char *brace = memchr(text, '}', (size_t)(end - text));
            if (!brace || !read_register(reader, constraint, text + 1, brace))
                refuse(reader, constraint, "names no register of this processor");
            text = brace + 1;
        } else if (g_ascii_isdigit(*text)) {
            text = read_partner(reader, constraint, text);
        } else if (*text == '^' && end - text >= 3) {
            read_code(reader, constraint, text + 1, 2);
            text += 3;
        } else if (*text == '*') {
            refuse(reader, constraint, "is indirect; pass the pointer in a register instead");
        } else {
            read_code(reader, constraint, text++, 1);
        }
    }
    if (!constraint->banks && !constraint->constants && !constraint->named.kind &&
        constraint->partner == CGEN_NOT_FOUND)
        refuse_codes(reader, constraint);
}

static Type output_type(const Reader *reader, const Constraint *constraint, uint32_t index) {
    const Module *module = reader->compilation->module;
    Type result = reader->call->result.type;
    bool is_aggregate = CGEN_KIND_OF(result) == CGEN_KIND_AGGREGATE;
    if (index >= (is_aggregate ? type_member_count(module, result) : result != CGEN_VOID))
        refuse(reader, constraint, "is an output for which the call has no result");
    return is_aggregate ? type_member(module, result, index) : result;
}

/* Front ends add clobbers that other machines have, which mean nothing here. */
static bool read_clobber(Reader *reader, Constraint *constraint) {
    const char *name = constraint->text + 2,
               *end = memchr(constraint->text, '}', (size_t)constraint->length);
    if (!end || name[-1] != '{')
        refuse(reader, constraint, "should have a name in braces");
    reader->constraints.clobbers_memory |= !strncmp(name, "memory}", strlen("memory}"));
    return read_register(reader, constraint, name, end);
}

static void read_constraint(Reader *reader, const char *text, const char *end) {
    Constraints *constraints = &reader->constraints;
    while (text < end && g_ascii_isspace(*text))
        text++;
    while (text < end && g_ascii_isspace(end[-1]))
        end--;
    Constraint constraint = {.text = text, .length = (int)(end - text), .partner = CGEN_NOT_FOUND};
    uint32_t numbered = constraints->output_count + constraints->input_count;
    if (*text == '~') {
        if (!read_clobber(reader, &constraint))
            return;
    } else if (constraints->all.count > (*text == '=' ? constraints->output_count : numbered)) {
        refuse(reader, &constraint, "is out of order: outputs, inputs and clobbers come in turn");
    } else if (*text == '=') {
        constraint.is_early = text[1] == '&';
        read_codes(reader, &constraint, text + 1 + constraint.is_early, end);
        constraint.type = output_type(reader, &constraint, constraints->output_count++);
    } else {
        if (constraints->input_count == reader->call->parameter_count)
            refuse(reader, &constraint, "is an input for which the call has no argument");
        read_codes(reader, &constraint, text, end);
        constraint.type = reader->call->parameters[constraints->input_count++].type;
    }
    if (CGEN_KIND_OF(constraint.type) == CGEN_KIND_AGGREGATE)
        refuse(reader, &constraint, "is for an aggregate, which no register can hold");
    PUSH(&reader->compilation->function_arena, constraints->all, constraint);
}

static Constraints read_anew(const Function *function, Value value) {
    Reader reader = {.compilation = function->compilation,
                     .location = instruction_at(function, value)->location,
                     .call = node_at(function, value)->detail.call,
                     .constraints.all = {function->constraints->all.items, 0,
                                         function->constraints->all.capacity}};
    reader.constraints.call = reader.call;
    for (const char *text = reader.call->constraints; *text;) {
        const char *end = text;
        while (*end && *end != ',')
            end++;
        read_constraint(&reader, text, end);
        text = end + (*end == ',');
    }
    Type result = reader.call->result.type;
    uint64_t results = CGEN_KIND_OF(result) == CGEN_KIND_AGGREGATE
                           ? type_member_count(reader.compilation->module, result)
                           : result != CGEN_VOID;
    if (reader.constraints.output_count != results ||
        reader.constraints.input_count != reader.call->parameter_count)
        fail(reader.compilation, reader.location,
             "each result and each argument of inline assembly needs a constraint");
    return reader.constraints;
}

Constraints read_constraints(Function *function, Value value) {
    if (!function->constraints)
        function->constraints = NEW(&function->compilation->function_arena, Constraints);
    if (function->constraints->call != node_at(function, value)->detail.call)
        *function->constraints = read_anew(function, value);
    return *function->constraints;
}

/* An output that could lie in either kind of bank is put in the scalar one. An i1 is a lane mask.
 */
bool inline_assembly_is_divergent(Function *function, Value value) {
    Constraints constraints = read_constraints(function, value);
    uint32_t scalar = 1u << function->compilation->target->scalar_bank;
    bool is_divergent = false;
    for (uint32_t index = 0; index < constraints.output_count; index++) {
        const Constraint *output = &constraints.all.items[index];
        is_divergent |= output->type == CGEN_I1 || (output->banks && !(output->banks & scalar));
    }

    return is_divergent;
}
