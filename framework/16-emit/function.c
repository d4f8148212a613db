/* A function's instructions to bytes, and to text where that is wanted.
 *
 * The code is always encoded, straight into its section, since the text too depends on distances.
 * Fields that name a label or a symbol are noted and filled in afterwards. If the family replaces
 * branches that cannot reach, the function is encoded again; few functions need that. */
#include "16-emit/emit.h"

#include "00-support/bits.h"
#include "02-encoding/stencils.h"
#include "02-encoding/syntax.h"
#include "03-ir/function.h"
#include "16-emit/emitter.h"

enum { WORD_BYTES = 4 };

#define NOT_PLACED UINT32_MAX

static uint32_t current_offset(const Emitter *emitter) {
    return (uint32_t)(current_section(emitter->object)->size - emitter->start) +
           emitter->pending.count;
}

/* Whether the instruction is a label within a block. */
static bool is_label(const MachineInstruction *instruction) {
    return instruction->operation == CGEN_PSEUDO_MARK && instruction->operand_count == 1 &&
           instruction->operands[0].kind == CGEN_OPERAND_BLOCK;
}

static bool is_pair(const MachineInstruction *instruction) {
    return instruction->flags & CGEN_INSTRUCTION_PAIRED;
}

static void place_label(Emitter *emitter, uint32_t label) {
    while (emitter->labels.count <= label)
        PUSH(&emitter->compilation->scratch, emitter->labels, NOT_PLACED);
    emitter->labels.items[label] = current_offset(emitter);
}

static _Noreturn void refuse(const Emitter *emitter, const MachineInstruction *instruction,
                             const char *cause) {
    Compilation *compilation = emitter->compilation;
    Text text = {0};
    if (!is_pseudo(instruction))
        print_instruction(compilation->target, instruction, NULL,
                          (Writer){&compilation->scratch, &text});
    fail(compilation, instruction->location, "cannot encode '%.*s': %s", (int)text.count,
         text.count ? text.items : "", cause);
}

static inline void encode(Emitter *emitter, MachineInstruction *instruction, uint32_t block) {
    const Target *target = emitter->compilation->target;
    Encoding encoding;
    if (!encode_by_stencil(emitter->object->stencils, instruction, &encoding)) {
        const char *cause = check_instruction(target, instruction, NULL).message;
        refuse(emitter, instruction, cause ? cause : "no form takes these operands");
    }

    /* This comes between writing the words and copying them, which would stall if it came at once.
     */
    for (uint32_t half = 0; block != IN_PREAMBLE && half <= is_pair(instruction); half++)
        tally_registers(emitter->tally, instruction + half);
    RESERVE(&emitter->compilation->scratch, emitter->pending,
            (size_t)emitter->pending.count + sizeof encoding.words);
    memcpy(emitter->pending.items + emitter->pending.count, encoding.words, sizeof encoding.words);
    emitter->pending.count += encoding.size;
    instruction->form = encoding.form; /* spares the printer the search */
    if (encoding.fixup.kind == FIXUP_NONE && instruction->operation != emitter->layout.anchor)
        return;
    uint32_t end = current_offset(emitter);
    if (encoding.fixup.kind != FIXUP_NONE)
        PUSH(&emitter->compilation->scratch, emitter->sites,
             (Site){instruction, encoding.fixup, end - encoding.size, end, emitter->anchor, block});
    if (instruction->operation == emitter->layout.anchor)
        emitter->anchor = end;
}

static void encode_code(Emitter *emitter, const Code *code, uint32_t block) {
    for (uint32_t index = 0; index < code->count; index++) {
        MachineInstruction *instruction = &code->items[index];
        if (!is_pseudo(instruction))
            encode(emitter, instruction, block);
        else if (is_label(instruction))
            place_label(emitter, instruction->operands[0].id);
        else if (instruction->operation != CGEN_PSEUDO_MARK)
            refuse(emitter, instruction, "a pseudo-instruction was not expanded");
        else if (block != IN_PREAMBLE)
            tally_registers(emitter->tally, instruction);
        index += is_pair(instruction);
    }
}

static void add_pending_bytes(Emitter *emitter) {
    object_append(emitter->object, emitter->pending.items, emitter->pending.count);
    emitter->pending.count = 0;
}

static void encode_function(Emitter *emitter) {
    Section *section = current_section(emitter->object);
    section->size = emitter->start;
    section->bytes.count = (uint32_t)emitter->start;
    emitter->sites.count = 0;
    encode_code(emitter, &emitter->preamble, IN_PREAMBLE);
    add_pending_bytes(emitter);
    begin_tally(emitter->tally, emitter->compilation->target);
    object_align(emitter->object, emitter->layout.alignment, emitter->hooks->filler);
    for (uint32_t block = 0; block < emitter->machine->blocks.count; block++) {
        place_label(emitter, block);
        encode_code(emitter, &emitter->machine->blocks.items[block].code, block);
    }
    add_pending_bytes(emitter);
}

int64_t label_offset(const Emitter *emitter, const Site *site) {
    const Operand *label = &site->fixup.operand;
    if (label->kind != CGEN_OPERAND_BLOCK || label->id >= emitter->labels.count ||
        emitter->labels.items[label->id] == NOT_PLACED)
        refuse(emitter, site->instruction, "its target is no label of this function");
    return emitter->labels.items[label->id];
}

static void patch(const Emitter *emitter, const Site *site, uint32_t bits) {
    object_patch(current_section(emitter->object),
                 emitter->start + site->start + site->fixup.offset, bits);
}

static void fill_in_branch(const Emitter *emitter, const Site *site) {
    int64_t number;
    if (!branch_number(&site->fixup, label_offset(emitter, site) - site->start,
                       site->end - site->start, &number))
        refuse(emitter, site->instruction, "its target is out of range");
    fill_in_field(emitter->compilation->target, &site->fixup, number,
                  current_section(emitter->object)->bytes.items + emitter->start + site->start);
}

/* The operand is changed to what the text must say. */
static void fill_in_literal(const Emitter *emitter, const Site *site) {
    Operand *operand = fixed_operand(site);
    if (operand->kind == CGEN_OPERAND_BLOCK) {
        *operand = immediate_operand(label_offset(emitter, site) - site->anchor, 1);
        patch(emitter, site, (uint32_t)operand->value);
        return;
    }
    uint32_t field = site->start + site->fixup.offset;
    uint32_t type = operand->modifiers;
    if (!type)
        type = plain_relocation(emitter->object, WORD_BYTES, CGEN_RELOCATION_RELATIVE);
    if (emitter->hooks->relocations[type].flags & CGEN_RELOCATION_RELATIVE &&
        !(site->instruction->flags & CGEN_INSTRUCTION_VERBATIM))
        operand->value += field - site->anchor;
    object_relocate(emitter->object, emitter->start + field, type, operand->id, operand->value);
}

static void fill_in(const Emitter *emitter, const Site *site) {
    const Operand *operand = &site->fixup.operand;
    if (site->fixup.kind == FIXUP_BRANCH)
        fill_in_branch(emitter, site);
    else if (site->fixup.kind == FIXUP_LITERAL)
        fill_in_literal(emitter, site);
    else
        object_relocate(emitter->object, emitter->start + site->start, operand->modifiers,
                        operand->id, operand->value);
}

static void write_label(const Emitter *emitter, uint32_t label) {
    write_format(object_writer(emitter->object), ".LBB%u_%u", emitter->symbol, label);
}

static void write_name(void *data, Writer writer, const Operand *operand) {
    const Emitter *emitter = data;
    if (operand->kind == CGEN_OPERAND_BLOCK)
        write_label(emitter, operand->id);
    else
        write_text(writer, object_spelling(emitter->object, operand->id));
}

static void print_label(const Emitter *emitter, const uint64_t *targets, uint32_t label) {
    if (!bitset_has(targets, label))
        return;
    write_label(emitter, label);
    write_text(object_writer(emitter->object), ":\n");
}

static void print_code(Emitter *emitter, const uint64_t *targets, const Code *code) {
    Writer writer = object_writer(emitter->object);
    Namer namer = {.data = emitter, .write_name = write_name};
    for (uint32_t index = 0; index < code->count; index++) {
        const MachineInstruction *instruction = &code->items[index];
        if (is_label(instruction))
            print_label(emitter, targets, instruction->operands[0].id);
        if (is_pseudo(instruction))
            continue;
        write_text(writer, "\t");
        print_instruction(emitter->compilation->target, instruction, &namer, writer);
        write_text(writer, "\n");
        index += is_pair(instruction);
    }
}

static void print_blocks(Emitter *emitter) {
    uint64_t *targets = bitset_new(&emitter->compilation->scratch, emitter->labels.count);
    for (uint32_t index = 0; index < emitter->sites.count; index++)
        if (emitter->sites.items[index].fixup.operand.kind == CGEN_OPERAND_BLOCK)
            bitset_add(targets, emitter->sites.items[index].fixup.operand.id);
    print_code(emitter, targets, &emitter->preamble);
    if (emitter->preamble.count)
        object_print(emitter->object, "\t.p2align %d\n", __builtin_ctz(emitter->layout.alignment));
    for (uint32_t block = 0; block < emitter->machine->blocks.count; block++) {
        print_label(emitter, targets, block);
        print_code(emitter, targets, &emitter->machine->blocks.items[block].code);
    }
}

static void print_function_text(Emitter *emitter) {
    Object *object = emitter->object;
    const char *name = object_spelling(object, emitter->symbol);
    object_print_declaration(object, emitter->symbol);
    object_print(object, "\t.p2align %d\n%s:\n", __builtin_ctz(emitter->layout.alignment), name);
    print_blocks(emitter);
    object_print(object, ".Lfunc_end%u:\n\t.size %s, .Lfunc_end%u-%s\n\n", emitter->symbol, name,
                 emitter->symbol, name);
}

static void begin_function(Emitter *emitter) {
    Object *object = emitter->object;
    const Symbol *symbol = symbol_at(emitter->compilation->module, emitter->symbol);
    if (emitter->layout.alignment < symbol->alignment)
        emitter->layout.alignment = symbol->alignment;
    object_enter_section(object,
                         symbol->section ? symbol->section : usual_section_name(CGEN_CONTENTS_CODE),
                         CGEN_CONTENTS_CODE);
    if (current_section(object)->kind != CGEN_CONTENTS_CODE)
        fail(emitter->compilation, symbol->location, "section '%s' cannot hold code",
             symbol->section);
    object_align(object, emitter->layout.alignment, emitter->hooks->filler);
    object_define(object, emitter->symbol);
    emitter->start = current_section(object)->size;
    emitter->machine->output = &emitter->preamble;
    emitter->hooks->preamble(&emitter->compilation->context);
    emitter->machine->output = NULL;
}

void emit_function(Compilation *compilation) {
    const CgenProgramHooks *hooks = compilation->family->program;
    Emitter emitter = {.compilation = compilation,
                       .machine = compilation->machine,
                       .object = compilation->object,
                       .hooks = hooks,
                       .tally = NEW_UNSET(&compilation->scratch, Tally, 1),
                       .symbol = compilation->function->symbol,
                       .layout = hooks->code_layout(&compilation->context)};
    if (!emitter.object->stencils)
        emitter.object->stencils = stencils_new(compilation->target, emitter.object->arena);
    begin_function(&emitter);
    do
        encode_function(&emitter);
    while (relax_branches(&emitter));
    for (uint32_t index = 0; index < emitter.sites.count; index++)
        fill_in(&emitter, &emitter.sites.items[index]);
    uint32_t size = current_offset(&emitter);
    object_symbol(emitter.object, emitter.symbol)->size = size;
    if (emitter.object->wants_text)
        print_function_text(&emitter);

    CgenRegisterUse use = finish_tally(emitter.tally);
    hooks->end_function(&compilation->context, &use, size);
}
