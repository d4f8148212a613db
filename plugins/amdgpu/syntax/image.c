/* The operands of image instructions, whose sizes follow from their attributes.
 *
 * An address is one tuple, or in a form that is `addressed_apart` a list of parts. The operand is
 * then the first part, and the attribute addrN is the number of the register where part N starts.
 */
#include "registers.h"
#include "syntax/syntax.h"

enum { DATA, ADDRESS, RESOURCE };
enum { MAX_PARTS = 13, MULTISAMPLED = 6, MULTISAMPLED_ARRAY = 7 };

typedef struct Parts {
    uint32_t count;
    uint32_t sizes[MAX_PARTS];
} Parts;

static const char *const part_names[MAX_PARTS] = {NULL,     "addr1",  "addr2", "addr3", "addr4",
                                                  "addr5",  "addr6",  "addr7", "addr8", "addr9",
                                                  "addr10", "addr11", "addr12"};

static uint32_t data_size(Syntax *syntax) {
    if (syntax_has_trait(syntax, "ray"))
        return syntax_has_trait(syntax, "ray_instance") ? 10 : 4;
    uint32_t mask = (uint32_t)syntax_attribute(syntax, "dmask");
    uint32_t size =
        syntax_has_trait(syntax, "gathers") ? 4 : (uint32_t)__builtin_popcount(mask ? mask : 1);
    if (syntax_attribute(syntax, "d16") && !syntax_has_feature(syntax, "unpacked-d16-vmem"))
        size = (size + 1) / 2;
    return size + (syntax_attribute(syntax, "tfe") != 0);
}

/* A node, an extent, then the ray's origin, direction and inverse direction. */
static Parts ray_parts(Syntax *syntax) {
    uint32_t node = 1 + syntax_has_trait(syntax, "wide_node");
    if (syntax_has_trait(syntax, "ray_instance"))
        return (Parts){5, {2, 2, 3, 3, 1 + syntax_has_trait(syntax, "two_nodes")}};
    return (Parts){syntax_attribute(syntax, "a16") ? 4 : 5, {node, 1, 3, 3, 3}};
}

static uint32_t total_size(Parts parts) {
    uint32_t size = 0;
    for (uint32_t i = 0; i < parts.count; i++)
        size += parts.sizes[i];
    return size;
}

/* Without `dim`, the address is as long as the resource needs. This is then the least. */
static uint32_t address_size(Syntax *syntax) {
    static const uint32_t coordinates_of[] = {1, 2, 3, 3, 2, 3, 3, 4},
                          gradients_of[] = {1, 2, 3, 2, 1, 2, 2, 2};
    if (syntax_has_trait(syntax, "ray"))
        return total_size(ray_parts(syntax));
    uint32_t extra = syntax_has_trait(syntax, "with_offset") +
                     syntax_has_trait(syntax, "with_bias") +
                     syntax_has_trait(syntax, "with_compare");
    if (!syntax_form_has(syntax, "dim"))
        return extra + syntax_has_trait(syntax, "gradients") + 1;
    int64_t dimension = syntax_attribute(syntax, "dim") & 7;
    uint32_t coordinates =
        syntax_has_trait(syntax, "no_coordinates") ? 0 : coordinates_of[dimension];
    coordinates += syntax_has_trait(syntax, "with_level");
    uint32_t gradients = syntax_has_trait(syntax, "gradients") ? gradients_of[dimension] : 0;
    if (syntax_has_trait(syntax, "short_gradients"))
        gradients = (gradients + 1) / 2;
    return extra + 2 * gradients +
           (syntax_attribute(syntax, "a16") ? (coordinates + 1) / 2 : coordinates);
}

static uint32_t part_capacity(Syntax *syntax) {
    uint32_t count = 1;
    while (count < MAX_PARTS && syntax_form_has(syntax, part_names[count]))
        count++;
    return count;
}

/* Each part is one register. Where the list may be partial, the last takes all that are left. */
static Parts address_parts(Syntax *syntax) {
    uint32_t size = address_size(syntax), capacity = part_capacity(syntax);
    bool may_be_partial = syntax_has_feature(syntax, "partial-nsa-encoding");
    if (capacity == 1)
        return (Parts){1, {size}};
    if (may_be_partial && syntax_has_trait(syntax, "ray"))
        return ray_parts(syntax);
    Parts parts = {.count = may_be_partial && size > capacity ? capacity : size};
    for (uint32_t i = 0; i < parts.count; i++)
        parts.sizes[i] = i + 1 < parts.count ? 1 : size - i;
    return parts;
}

uint32_t image_operand_size(Syntax *syntax, uint32_t position) {
    if (position == ADDRESS)
        return address_parts(syntax).sizes[0];
    if (position == RESOURCE)
        return syntax_has_trait(syntax, "ray") ? 4 : 8;
    return data_size(syntax);
}

static void add_part(Syntax *syntax, CgenInstruction *instruction, uint32_t part, uint32_t index,
                     uint32_t size) {
    instruction->operands[instruction->operand_count++] = (CgenOperand){
        .kind = CGEN_OPERAND_ATTRIBUTE,
        .size = (uint8_t)size,
        .id = (uint32_t)syntax->host->find(syntax, CGEN_NAME_ATTRIBUTE, part_names[part]),
        .value = index};
}

void complete_image(Syntax *syntax, CgenInstruction *instruction, uint32_t capacity) {
    CgenOperand *address = &instruction->operands[ADDRESS];
    Parts parts = address_parts(syntax);
    if (address->kind != CGEN_OPERAND_REGISTER || address->size != total_size(parts) ||
        syntax_attribute_index(syntax, part_names[1]) != CGEN_NOT_FOUND ||
        instruction->operand_count + parts.count > capacity)
        return;
    uint32_t index = address->id - REGISTER_V0;
    address->size = (uint8_t)parts.sizes[0];
    for (uint32_t i = 1; i < parts.count; i++)
        add_part(syntax, instruction, i, index += parts.sizes[i - 1], parts.sizes[i]);
}

bool print_addresses(Syntax *syntax, int64_t value, char *text) {
    const CgenOperand *address = &syntax->instruction->operands[value];
    Parts parts = address_parts(syntax);
    if (address->kind != CGEN_OPERAND_REGISTER)
        return append(text, "%%[%u:%u]", address->id, address->id + address->size - 1);
    for (uint32_t i = 0; i < parts.count; i++) {
        uint32_t index =
            i ? (uint32_t)syntax_attribute(syntax, part_names[i]) : address->id - REGISTER_V0;
        append(text, "%s", i ? ", " : parts.count > 1 ? "[" : "");
        append(text, parts.sizes[i] > 1 ? "v[%u:%u]" : "v%u", index, index + parts.sizes[i] - 1);
    }
    return parts.count == 1 || append(text, "]");
}

CgenParseResult parse_addresses(Syntax *syntax, CgenScanner *scanner, int64_t *value) {
    CgenInstruction *instruction = scanner->instruction;
    if (!scanner->accept(scanner, "[")) {
        /* An empty second part says that the text has no list, so nothing is to be split. */
        if (part_capacity(syntax) > 1)
            add_part(syntax, instruction, 1, 0, 0);
        return CGEN_PARSE_OTHER;
    }
    for (uint32_t part = 0; !part || scanner->accept(scanner, ","); part++) {
        CgenOperand operand;
        if (!scanner->registers(scanner, &operand))
            return CGEN_PARSE_FAILED;
        if (operand.id < REGISTER_V0 || operand.id >= REGISTER_A0 || operand.modifiers)
            return scanner->fail(scanner, "an address lies in whole vector registers");
        if (part == part_capacity(syntax))
            return scanner->fail(scanner, "the address has too many parts");
        if (part)
            add_part(syntax, instruction, part, operand.id - REGISTER_V0, operand.size);
        else
            instruction->operands[*value] = operand;
    }
    return expect(scanner, "]");
}

/* A parsed part has its size, and a decoded one has not. */
static bool has_right_address(Syntax *syntax) {
    const CgenOperand *operands = syntax->instruction->operands;
    Parts parts = address_parts(syntax);
    uint32_t size = operands[ADDRESS].size, needed = total_size(parts);
    if (!syntax_form_has(syntax, "dim") && !syntax_has_trait(syntax, "ray"))
        return size >= needed && size <= (syntax_position(syntax, "ssamp") < 0 ? 4 : 16);
    if (syntax_attribute_index(syntax, part_names[1]) == CGEN_NOT_FOUND)
        return size == needed || (size == 8 && needed >= 5 && needed < 8);
    for (uint32_t i = 1; i < MAX_PARTS; i++) {
        int32_t index = syntax_attribute_index(syntax, part_names[i]);
        uint32_t wanted = i < parts.count ? parts.sizes[i] : 0;
        CgenOperand part = index < 0 ? (CgenOperand){0} : operands[index];
        if (wanted ? index < 0 || (part.size && part.size != wanted) : part.size || part.value)
            return false;
    }
    return size == parts.sizes[0];
}

const char *check_image(Syntax *syntax, int32_t *blamed) {
    const CgenOperand *operands = syntax->instruction->operands;
    int64_t mask = syntax_attribute(syntax, "dmask");
    bool is_multisample = syntax_has_trait(syntax, "multisample");
    *blamed = syntax_attribute_index(syntax, "dmask");
    if (syntax_has_trait(syntax, "atomic") &&
        (syntax_has_trait(syntax, "swaps_pair") ? mask != 3 && mask != 15 : mask != 1 && mask != 3))
        return "an atomic operation's dmask covers exactly its data";
    if (syntax_has_trait(syntax, "gathers") && __builtin_popcountll((uint64_t)mask) != 1)
        return "a gather's dmask has exactly one bit";
    *blamed = syntax_attribute_index(syntax, "dim");
    if (is_multisample && syntax_attribute(syntax, "dim") < MULTISAMPLED)
        return "the dimension must be a multisampled one";
    if (!is_multisample && syntax_has_trait(syntax, "gathers") &&
        syntax_attribute(syntax, "dim") == MULTISAMPLED_ARRAY)
        return "a gather cannot read an array of multisampled images";
    *blamed = DATA;
    if (syntax_has_trait(syntax, "gathers") && !is_multisample && data_size(syntax) == 3)
        return "a gather of packed halves cannot have tfe";
    if (operands[DATA].size != data_size(syntax))
        return "the size of the data does not match dmask, d16 and tfe";
    *blamed = RESOURCE;
    if (operands[RESOURCE].size != image_operand_size(syntax, RESOURCE))
        return "the operand has the wrong number of registers";
    *blamed = ADDRESS;
    return has_right_address(syntax) ? NULL : "the size of the address does not match dim and a16";
}
