/* Turns inline assembly into instructions, so that later passes see what it really does: they wait
 * for its loads, and keep hazards from its first and last instructions.
 *
 * Its labels are its own. A branch to one becomes a distance here, and so the piece is sealed:
 * nothing may be put within it. The same goes for a piece with an instruction that has the trait
 * `measures_code`, which the description gives to whatever counts instructions or bytes. */
#include "13-allocate/inline_assembly.h"

#include "02-encoding/syntax.h"
#include "03-ir/function.h"

#include <glib.h>

typedef struct Piece {
    MachineFunction *machine;
    Compilation *compilation;
    const Target *target;
    const MachineInstruction *pseudo;
    Statements statements;
    uint32_t current; /* statement */
    uint32_t *starts; /* by statement: the index of its first instruction */
    Code code;
    bool has_labels;
} Piece;

_Noreturn static void refuse(const Piece *piece, const char *why) {
    Statement statement = piece->statements.items[piece->current];
    fail(piece->compilation, piece->pseudo->location, "in inline assembly '%.*s': %s",
         (int)(statement.end - statement.text), statement.text, why);
}

static bool is_label(const Piece *piece, uint32_t index, const char *name, size_t length) {
    Statement statement = piece->statements.items[index];
    return statement.is_label && (size_t)(statement.end - statement.text) == length &&
           !memcmp(statement.text, name, length);
}

/* `1f` and `1b` are the next and the last label `1`. A label is given as a block, numbered by its
 * statement. */
static bool resolve_label(const Piece *piece, const char *name, size_t length, Operand *operand) {
    bool is_numeric = g_ascii_isdigit(*name);
    uint32_t step = is_numeric && name[length - 1] == 'b' ? UINT32_MAX : 1;
    for (uint32_t index = is_numeric ? piece->current : 0; index < piece->statements.count;
         index += step) {
        if (is_label(piece, index, name, length - is_numeric)) {
            *operand = (Operand){.kind = CGEN_OPERAND_BLOCK, .size = 1, .id = index};
            return true;
        }
    }
    return false;
}

static bool resolve(void *data, const char *name, size_t length, Operand *operand) {
    const Piece *piece = data;
    if (resolve_label(piece, name, length, operand))
        return true;
    const Module *module = piece->compilation->module;
    for (CgenSymbol symbol = 1; symbol < module->symbols.count; symbol++) {
        const char *known = symbol_at(module, symbol)->name;
        if (known && !strncmp(known, name, length) && !known[length]) {
            *operand = (Operand){.kind = CGEN_OPERAND_SYMBOL, .size = 1, .id = symbol};
            return true;
        }
    }
    return false;
}

/* An attribute with a size names further per-lane registers, by their number in the bank. Each
 * becomes an implicit operand too, so that it is awaited and counted like any other source. */
static void keep_operands(const Piece *piece, MachineInstruction *instruction) {
    uint32_t count = instruction->operand_count;
    uint32_t first = piece->target->banks[piece->target->vector_bank].first;
    Operand *operands = NEW_UNSET(piece->machine->arena, Operand, 2 * count);
    for (uint32_t index = 0; index < count; index++) {
        Operand operand = operands[index] = instruction->operands[index];
        if (operand.kind == CGEN_OPERAND_ATTRIBUTE && operand.size)
            operands[instruction->operand_count++] =
                (Operand){.kind = CGEN_OPERAND_REGISTER,
                          .size = operand.size,
                          .flags = CGEN_OPERAND_IMPLICIT,
                          .id = first + (uint32_t)operand.value};
    }
    instruction->operands = operands;
}

static void add_instructions(Piece *piece, const InstructionBuffer *buffer) {
    uint32_t count = buffer->instructions[0].flags & CGEN_INSTRUCTION_PAIRED ? 2 : 1;
    for (uint32_t index = 0; index < count; index++) {
        MachineInstruction instruction = buffer->instructions[index];
        keep_operands(piece, &instruction);
        PUSH(&piece->compilation->scratch, piece->code, instruction);
    }
}

static const char *words_of(const Piece *piece, uint32_t index) {
    Statement statement = piece->statements.items[index];
    const char *words = directive_arguments(statement, ".long");
    return words ? words : directive_arguments(statement, ".int");
}

/* Instructions that are given as numbers. One may go on over several statements. */
static void read_words(Piece *piece) {
    Ids words = {0};
    for (; piece->current < piece->statements.count && words_of(piece, piece->current);
         piece->current++) {
        const char *text = words_of(piece, piece->current);
        const char *end = piece->statements.items[piece->current].end;
        while (text < end) {
            char *next = NULL;
            uint64_t word = g_ascii_strtoull(text, &next, 0);
            if (!g_ascii_isdigit(*text) || word > UINT32_MAX)
                refuse(piece, "expected a number of 32 bits");
            PUSH(&piece->compilation->scratch, words, (uint32_t)word);
            text = next + strspn(next, ", \t");
        }
    }
    piece->current--;
    for (uint32_t at = 0, bytes; at < words.count; at += bytes / sizeof(uint32_t)) {
        InstructionBuffer buffer;
        bytes = decode_instruction(piece->target, (const uint8_t *)(words.items + at),
                                   (words.count - at) * sizeof(uint32_t), &buffer);
        if (!bytes)
            refuse(piece, "these words are no instruction of this processor");
        add_instructions(piece, &buffer);
    }
}

static void read_statement(Piece *piece) {
    Statement statement = piece->statements.items[piece->current];
    piece->starts[piece->current] = piece->code.count;
    if (statement.is_label) {
        piece->has_labels = true;
    } else if (*statement.text != '.') {
        InstructionBuffer buffer;
        SyntaxError error;
        if (!parse_instruction(piece->target, statement.text, statement.end,
                               &(Resolver){piece, resolve, NULL}, &buffer, &error))
            refuse(piece, error.message);
        add_instructions(piece, &buffer);
    } else if (words_of(piece, piece->current)) {
        read_words(piece);
    } else {
        refuse(piece, "the directives that a function can hold are .rept, .endr, .long and .int");
    }
}

/* By instruction, and for the end. */
static uint32_t *measure_offsets(const Piece *piece) {
    uint32_t *offsets = NEW_ARRAY(&piece->compilation->scratch, uint32_t, piece->code.count + 1);
    for (uint32_t index = 0; index < piece->code.count; index++) {
        bool is_partner = index && piece->code.items[index - 1].flags & CGEN_INSTRUCTION_PAIRED;
        offsets[index + 1] =
            offsets[index] +
            (is_partner ? 0 : instruction_size(piece->target, &piece->code.items[index]));
    }
    return offsets;
}

static void resolve_branches(const Piece *piece) {
    const uint32_t *offsets = measure_offsets(piece);
    for (uint32_t index = 0; index < piece->code.count; index++) {
        MachineInstruction *instruction = &piece->code.items[index];
        for (uint32_t at = 0; at < instruction->operand_count; at++) {
            Operand *operand = &instruction->operands[at];
            if (operand->kind != CGEN_OPERAND_BLOCK)
                continue;
            Encoding encoding;
            int64_t bytes =
                (int64_t)offsets[piece->starts[operand->id]] + operand->value - offsets[index];
            int64_t number;
            if (!encode_instruction(piece->target, instruction, &encoding) ||
                encoding.fixup.kind != FIXUP_BRANCH ||
                !branch_number(&encoding.fixup, bytes, encoding.size, &number))
                fail(piece->compilation, piece->pseudo->location,
                     "in inline assembly, a label can only be the target of a branch in reach");
            *operand = immediate_operand(number, 1);
        }
    }
}

static bool needs_seal(const Piece *piece) {
    if (piece->code.count < 2)
        return false;
    int32_t trait = target_find(piece->target, CGEN_NAME_TRAIT, "measures_code");
    for (uint32_t index = 0; index < piece->code.count; index++) {
        uint32_t operation = piece->code.items[index].operation;
        if (operation_has_trait(piece->target, operation, CGEN_TRAIT_BRANCH) ||
            (trait != CGEN_NOT_FOUND &&
             operation_has_trait(piece->target, operation, (uint32_t)trait)))
            return true;
    }
    return false;
}

static bool is_mentioned(const Piece *piece, const Operand *wanted) {
    for (uint32_t index = 0; index < piece->code.count; index++) {
        const MachineInstruction *instruction = &piece->code.items[index];
        for (uint32_t at = 0; at < instruction->operand_count; at++) {
            const Operand *operand = &instruction->operands[at];
            if (operand->kind == CGEN_OPERAND_REGISTER && operand->id == wanted->id &&
                operand->size >= wanted->size)
                return true;
        }
    }
    return false;
}

/* The text may reach an input in ways that its operands do not show, as by an index. The first
 * instruction is made to read any such input, so that it is ready in time. */
static void read_hidden_inputs(const Piece *piece) {
    MachineInstruction *first = &piece->code.items[0];
    for (uint32_t index = 0; index < piece->pseudo->operand_count; index++) {
        Operand input = piece->pseudo->operands[index];
        if (input.kind != CGEN_OPERAND_REGISTER ||
            input.flags & (CGEN_OPERAND_DEFINE | CGEN_OPERAND_CLOBBER) ||
            is_mentioned(piece, &input))
            continue;
        Operand *operands = NEW_UNSET(piece->machine->arena, Operand, first->operand_count + 1u);
        memcpy(operands, first->operands, first->operand_count * sizeof(Operand));
        input.flags = CGEN_OPERAND_IMPLICIT;
        operands[first->operand_count++] = input;
        first->operands = operands;
    }
}

/* All but a lone instruction follow a mark that has the operands and the clobbers, which the count
 * of registers includes whether or not the text uses them. */
static void emit_piece(const Piece *piece) {
    MachineFunction *machine = piece->machine;
    const MachineInstruction *pseudo = piece->pseudo;
    uint32_t flags = pseudo->flags | CGEN_INSTRUCTION_VERBATIM;
    uint32_t seal = needs_seal(piece) ? INSTRUCTION_SEALED : 0;
    if (piece->code.count != 1 ||
        (pseudo->operand_count &&
         pseudo->operands[pseudo->operand_count - 1].flags & CGEN_OPERAND_CLOBBER)) {
        PUSH(machine->arena, *machine->output, *pseudo);
        LAST(*machine->output).operation = CGEN_PSEUDO_MARK;
        flags |= CGEN_INSTRUCTION_GLUED;
    }
    for (uint32_t index = 0; index < piece->code.count; index++) {
        MachineInstruction instruction = piece->code.items[index];
        instruction.flags |= (uint16_t)(flags | (index ? seal : 0));
        instruction.location = pseudo->location;
        instruction.origin = pseudo->origin;
        PUSH(machine->arena, *machine->output, instruction);
    }
}

static void read_text(Piece *piece) {
    Compilation *compilation = piece->compilation;
    piece->statements = split_statements(compilation, piece->pseudo->location,
                                         substitute_operands(piece->machine, piece->pseudo));
    piece->starts = NEW_UNSET(&compilation->scratch, uint32_t, piece->statements.count);
    for (; piece->current < piece->statements.count; piece->current++)
        read_statement(piece);
    if (piece->has_labels)
        resolve_branches(piece);
}

void expand_inline_assembly(MachineFunction *machine, const MachineInstruction *pseudo,
                            Precedent *precedent) {
    Compilation *compilation = machine->compilation;
    ArenaMark mark = arena_mark(&compilation->scratch);
    Piece piece = {.machine = machine,
                   .compilation = compilation,
                   .target = compilation->target,
                   .pseudo = pseudo};
    InstructionBuffer buffer;
    if (follow_precedent(precedent, compilation, pseudo, &buffer)) {
        add_instructions(&piece, &buffer);
    } else {
        read_text(&piece);
        if (piece.code.count == 1)
            set_precedent(precedent, compilation, pseudo, piece.code.items);
    }
    if (piece.code.count)
        read_hidden_inputs(&piece);
    emit_piece(&piece);
    arena_release(&compilation->scratch, mark);
}
