/* Reads the statements, and reads them again until every symbol keeps its value. Only the errors of
 * the last reading count. Text that uses no name before its definition is read once. */
#include "17-assembler/assemble.h"

#include "00-support/bits.h"
#include "03-ir/module.h"
#include "15-object/elf.h"
#include "17-assembler/assembler.h"

#include <glib.h>
#include <inttypes.h>

enum { WORD_BYTES = 4, READING_LIMIT = 100 };

static bool resolve(void *data, const char *name, size_t length, CgenOperand *operand) {
    Assembler *assembler = data;
    char *plain = NEW_ARRAY(&assembler->compilation->scratch, char, length + 1);
    for (size_t from = 0, to = 0; from < length; from++) {
        from += name[from] == '\\' && from + 1 < length && strchr("\"\\", name[from + 1]);
        plain[to++] = name[from];
    }
    Expression value = value_of_name(assembler, plain);
    *operand = (CgenOperand){.kind = value.symbol ? CGEN_OPERAND_SYMBOL : CGEN_OPERAND_IMMEDIATE,
                             .size = 1,
                             .id = value.symbol,
                             .value = value.number};
    return true;
}

static void write_name(void *data, Writer writer, const CgenOperand *operand) {
    write_text(writer, object_spelling(data, operand->id));
}

/* A last operand such as (target-origin)>>32 is worked out here, and becomes a literal so that the
 * instruction's size does not depend on it. Returns NULL if the instruction has no such operand. */
static const char *fold_label_difference(Assembler *assembler) {
    const char *start = assembler->next;
    const char *operand = assembler->end;
    while (operand > start && operand[-1] != ',')
        operand--;
    assembler->next = operand;
    if (operand == start || peek(assembler) != '(')
        return NULL;
    Expression value = take_expression(assembler);
    if (value.symbol || !value.has_labels || peek(assembler))
        return NULL;
    return arena_format(&assembler->compilation->scratch, "%.*s lit(0x%" PRIx32 ")",
                        (int)(operand - start), start, (uint32_t)value.number);
}

static void parse(Assembler *assembler, InstructionBuffer *buffer) {
    const Target *target = assembler->compilation->target;
    Resolver resolver = {assembler, resolve, NULL};
    const char *start = assembler->next;
    SyntaxError error;
    SyntaxError ignored;
    if (parse_instruction(target, start, assembler->end, &resolver, buffer, &error))
        return;
    const char *folded = fold_label_difference(assembler);
    if (!folded ||
        !parse_instruction(target, folded, folded + strlen(folded), &resolver, buffer, &ignored))
        refuse_at(assembler, error.place, "%s", error.message);
}

static void note_registers(Assembler *assembler, const CgenInstruction *instruction) {
    for (uint32_t index = 0; index < instruction->operand_count; index++)
        if (instruction->operands[index].kind == CGEN_OPERAND_REGISTER)
            cgen_set_add(&assembler->named, instruction->operands[index].id,
                         instruction->operands[index].size);
}

static void add_fixup(Assembler *assembler, const Encoding *encoding, const char *place) {
    Object *object = assembler->object;
    const CgenOperand *operand = &encoding->fixup.operand;
    uint64_t end = current_section(object)->size;
    uint64_t start = end - encoding->size;
    if (encoding->fixup.kind == FIXUP_FIELD) {
        object_relocate(object, start, operand->modifiers, operand->id, operand->value);
        return;
    }
    if (encoding->fixup.kind == FIXUP_LITERAL) {
        uint32_t type = operand->modifiers ? operand->modifiers
                                           : plain_relocation(object, encoding->fixup.width / 8U,
                                                              CGEN_RELOCATION_RELATIVE);
        object_relocate(object, start + encoding->fixup.offset, type, operand->id, operand->value);
        return;
    }
    PUSH(object->arena, assembler->branches,
         (Branch){encoding->fixup, object->current, start, end, place});
    if (bitset_has(assembler->padded_branches, (uint32_t)(place - assembler->text)))
        object_append(object, &assembler->hooks->filler, WORD_BYTES);
}

static void assemble_instruction(Assembler *assembler) {
    const Target *target = assembler->compilation->target;
    const char *place = assembler->next;
    InstructionBuffer buffer;
    Encoding encoding;
    parse(assembler, &buffer);
    if (!encode_instruction(target, buffer.instructions, &encoding))
        refuse_at(assembler, place, "no encoding takes these operands");
    if (assembler->placements)
        PUSH(assembler->object->arena, *assembler->placements,
             (Placement){current_section(assembler->object)->size, assembler->object->current,
                         location_of(assembler, place)});
    object_append(assembler->object, encoding.words, encoding.size);
    if (encoding.fixup.kind != FIXUP_NONE)
        add_fixup(assembler, &encoding, place);
    note_registers(assembler, buffer.instructions);
    if (buffer.instructions[0].flags & CGEN_INSTRUCTION_PAIRED)
        note_registers(assembler, buffer.instructions + 1);
    if (assembler->wants_listing)
        list_instruction((Writer){assembler->object->arena, &assembler->listing}, target,
                         buffer.instructions,
                         &(Namer){.data = assembler->object, .write_name = write_name},
                         assembler->shows_encoding ? &encoding : NULL);
}

/* Labels and directives are listed as they were written. */
static void list_text(Assembler *assembler, const char *indent, const char *start) {
    if (assembler->wants_listing)
        write_format((Writer){assembler->object->arena, &assembler->listing}, "%s%.*s\n", indent,
                     (int)(assembler->next - start), start);
}

static CgenSymbol symbol_to_define(Assembler *assembler, const char *name, const char *place) {
    CgenSymbol symbol = object_symbol_named(assembler->object, name, strlen(name));
    if (!assembler->is_embedded)
        object_symbol(assembler->object, symbol)->location = location_of(assembler, place);
    return symbol;
}

static void assemble_statement(Assembler *assembler) {
    while (peek(assembler)) {
        const char *start = assembler->next;
        const char *name = take_name(assembler);
        if (name && accept(assembler, ":")) {
            object_define(assembler->object, symbol_to_define(assembler, name, start));
            list_text(assembler, "", start);
            continue;
        }
        if (name && accept(assembler, "=")) {
            assign_symbol(assembler, symbol_to_define(assembler, name, start));
        } else if (name && *start == '.') {
            assemble_directive(assembler, name, start);
        } else {
            assembler->next = start;
            assemble_instruction(assembler);
            return;
        }
        if (peek(assembler))
            refuse_at(assembler, assembler->next, "expected the end of the line");
        list_text(assembler, "\t", start);
    }
}

/* Returns false if the branch needs padding that it lacks. */
static bool fill_in_branch(Assembler *assembler, const Branch *branch) {
    Compilation *compilation = assembler->compilation;
    const ObjectSymbol *label = object_symbol(assembler->object, branch->fixup.operand.id);
    int64_t bytes = (int64_t)(label->value - branch->start + (uint64_t)branch->fixup.operand.value);
    int64_t number = 0;
    const char *problem = NULL;
    if (label->section != branch->section)
        problem = label->section ? "lies in another section" : "is not defined";
    else if (!branch_number(&branch->fixup, bytes, (uint32_t)(branch->end - branch->start),
                            &number))
        problem = "is out of this branch's reach";
    if (problem) {
        if (!assembler->wants_listing)
            report(compilation, SEVERITY_ERROR, location_of(assembler, branch->place),
                   "label '%s' %s", label->name, problem);
        return true;
    }
    uint32_t place = (uint32_t)(branch->place - assembler->text);
    if (assembler->hooks->pads_branch(&compilation->context, number) &&
        !bitset_has(assembler->padded_branches, place)) {
        bitset_add(assembler->padded_branches, place);
        return false;
    }
    fill_in_field(compilation->target, &branch->fixup, number,
                  assembler->object->sections.items[branch->section].bytes.items + branch->start);
    return true;
}

/* An error leaves by `fail`, and lands here. */
static void read_statements(Assembler *assembler) {
    Compilation *compilation = assembler->compilation;
    jmp_buf outer;
    memcpy(outer, compilation->failure, sizeof outer);
    ArenaMark mark = arena_mark(&compilation->scratch);
    volatile uint32_t reported = compilation->messages.diagnostics.count;
    if (setjmp(compilation->failure) && compilation->messages.diagnostics.count == reported)
        longjmp(outer, 1); /* out of memory */
    if (compilation->messages.diagnostics.count > reported &&
        !LAST(compilation->messages.diagnostics).location)
        LAST(compilation->messages.diagnostics).location = location_of(assembler, assembler->next);
    reported = compilation->messages.diagnostics.count;
    while (next_statement(assembler)) {
        assemble_statement(assembler);
        arena_release(&compilation->scratch, mark);
    }
    memcpy(compilation->failure, outer, sizeof outer);
}

static void begin_reading(Assembler *assembler) {
    Object *object = assembler->object;
    for (CgenSymbol symbol = 1; symbol < object->symbols.count; symbol++) {
        object_symbol(object, symbol)->section = SECTION_UNDEFINED;
        object_symbol(object, symbol)->is_referenced = false;
    }
    for (uint32_t index = 1; index < object->sections.count; index++) {
        Section *section = &object->sections.items[index];
        section->size = section->bytes.count = section->relocations.count = 0;
    }
    object->current = assembler->previous_section = 1;
    assembler->next_line = assembler->text;
    assembler->has_looked_ahead = false;
    assembler->listing.count = assembler->branches.count = assembler->section_stack.count = 0;
    if (assembler->placements)
        assembler->placements->count = 0;
    assembler->named = (CgenRegisterSet){0};
    assembler->hooks->begin_assembly(&assembler->compilation->context);
}

/* Whether the values that this reading took from the one before were right. */
static bool has_settled(const Assembler *assembler) {
    if (!assembler->has_looked_ahead)
        return true;
    for (CgenSymbol symbol = 1; symbol < assembler->earlier_count; symbol++) {
        const ObjectSymbol *now = object_symbol(assembler->object, symbol);
        const ObjectSymbol *before = &assembler->earlier[symbol];
        bool is_nameless = !strcmp(now->name, HERE_NAME); /* each reading makes its own */
        if (!is_nameless && (now->section != before->section || now->value != before->value))
            return false;
    }
    return assembler->earlier;
}

static void assemble(Assembler *assembler, const char *text) {
    Compilation *compilation = assembler->compilation;
    Object *object = assembler->object;
    uint32_t reported = compilation->messages.diagnostics.count;
    assembler->hooks = compilation->family->program;
    assembler->text = arena_text(object->arena, text, strlen(text));
    if (!strchr(text, '\n'))
        g_strdelimit(assembler->text, "\r", '\n');
    assembler->padded_branches = bitset_new(object->arena, strlen(text));
    object->assembler = assembler;
    for (uint32_t readings = 1;; readings++) {
        compilation->messages.diagnostics.count = reported;
        begin_reading(assembler);
        read_statements(assembler);
        bool is_final = has_settled(assembler);
        for (uint32_t index = 0; index < assembler->branches.count; index++)
            is_final &= fill_in_branch(assembler, &assembler->branches.items[index]);
        if (is_final)
            break;
        if (readings == READING_LIMIT)
            fail(compilation, 0, "the symbols' values depend on each other and do not settle");
        assembler->earlier_count = object->symbols.count;
        assembler->earlier = arena_copy(object->arena, object->symbols.items,
                                        object->symbols.count * sizeof(ObjectSymbol));
    }
    object->assembler = NULL;
    assembler->hooks->end_assembly(&compilation->context);
}

Text assemble_source(Compilation *compilation, bool shows_encoding, Placements *placements) {
    Assembler assembler = {.compilation = compilation,
                           .placements = placements,
                           .object = object_new(compilation, false),
                           .wants_listing = compilation->options.output == OUTPUT_ASSEMBLY,
                           .shows_encoding = shows_encoding};
    size_t length = strlen(compilation->source.text);
    if (length != compilation->source.length)
        fail(compilation, (CgenLocation)length + 1, "a zero byte: this is not assembly");
    assemble(&assembler, compilation->source.text);
    if (assembler.wants_listing)
        return assembler.listing;
    for (uint32_t index = 0; index < compilation->messages.diagnostics.count; index++)
        if (compilation->messages.diagnostics.items[index].severity == SEVERITY_ERROR)
            return (Text){0};
    return write_object(assembler.object);
}

void assemble_module_text(Compilation *compilation) {
    const char *text = compilation->module->assembly;
    Object *object = compilation->object;
    if (!text)
        return;
    bool wants_text = object->wants_text;
    object->wants_text = false;
    assemble(&(Assembler){.compilation = compilation, .object = object, .is_embedded = true}, text);
    object->wants_text = wants_text;
    object->current = 1;
    object_print(object, "%s\n\t.text\n", text);
}
