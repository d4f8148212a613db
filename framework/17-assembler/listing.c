/* Instructions as llvm-mc lists them, and the disassembler. */
#include "17-assembler/assemble.h"
#include "17-assembler/assembler.h"

#include <glib.h>

enum { WORD_BYTES = 4, COMMENT_COLUMN = 32 };

void list_instruction(Writer writer, const Target *target, const CgenInstruction *instruction,
                      const Namer *namer, const Encoding *shown) {
    write_text(writer, "\t");
    uint32_t start = writer.text->count;
    print_instruction(target, instruction, namer, writer);
    if (shown) {
        const Fixup *fixup = &shown->fixup;
        uint32_t unknown =
            fixup->kind == FIXUP_LITERAL || fixup->kind == FIXUP_BRANCH ? fixup->width / 8 : 0;
        write_format(writer, "%*s; encoding: [",
                     MAX(COMMENT_COLUMN - (int)(writer.text->count - start), 1), "");
        for (uint32_t index = 0; index < shown->size; index++) {
            if (index - fixup->offset < unknown)
                write_text(writer, "A");
            else
                write_format(writer, "0x%02x", ((const uint8_t *)shown->words)[index]);
            write_text(writer, index + 1 < shown->size ? "," : "]");
        }
    }
    write_text(writer, "\n");
}

typedef struct Input {
    ARRAY(uint8_t) bytes;
    Ids locations; /* by byte */
    Ids line_ends; /* for each line, the number of bytes up to its end */
} Input;

static Input read_bytes(Compilation *compilation) {
    Arena *arena = &compilation->scratch;
    const char *text = compilation->source.text;
    Input input = {0};
    for (const char *next = text; *(next += strspn(next, " \t\r,[]"));) {
        CgenLocation location = (CgenLocation)(next - text) + 1;
        char *end = NULL;
        uint64_t number = g_ascii_isdigit(*next) ? g_ascii_strtoull(next, &end, 0) : UINT64_MAX;
        if (number <= UINT8_MAX) {
            PUSH(arena, input.bytes, (uint8_t)number);
            PUSH(arena, input.locations, location);
            next = end;
        } else if (*next == '\n') {
            PUSH(arena, input.line_ends, input.bytes.count);
            next++;
        } else {
            if (!strchr("#;/", *next))
                report(compilation, SEVERITY_ERROR, location, "expected a byte, such as 0x7e");
            next += strcspn(next, "\n");
        }
    }
    PUSH(arena, input.line_ends, input.bytes.count);
    return input;
}

Text disassemble_source(Compilation *compilation, bool shows_encoding) {
    Input input = read_bytes(compilation);
    Text listing = {0};
    const uint32_t *line_end = input.line_ends.items;
    for (uint32_t done = 0; done < input.bytes.count;) {
        InstructionBuffer buffer;
        Encoding encoding = {.size =
                                 decode_instruction(compilation->target, input.bytes.items + done,
                                                    input.bytes.count - done, &buffer)};
        while (*line_end <= done)
            line_end++;
        if (!encoding.size) {
            /* The rest of a line that is no longer than an instruction belongs to the bad one. */
            report(compilation, SEVERITY_WARNING, input.locations.items[done],
                   "invalid instruction encoding");
            uint32_t rest = *line_end - done;
            done += rest % WORD_BYTES == 0 && rest <= MAX_INSTRUCTION_BYTES ? rest : WORD_BYTES;
            continue;
        }
        memcpy(encoding.words, input.bytes.items + done, encoding.size);
        list_instruction((Writer){&compilation->module_arena, &listing}, compilation->target,
                         buffer.instructions, NULL, shows_encoding ? &encoding : NULL);
        done += encoding.size;
    }
    return listing;
}
