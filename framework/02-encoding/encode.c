/* Fitting an instruction into a form. One walk over the form's slots both builds the bits and finds
 * what is wrong, so the encoder, the selector, the verifier and the assembler cannot disagree.
 * The stencils are a short cut to the same bits, which a test holds them to. */
#include "02-encoding/internal.h"

#include "00-support/bits.h"

/* What a fault weighs when the form that comes nearest is chosen. */
typedef enum Weight {
    WEIGHT_MOVABLE = 1,     /* a copy into a register would cure it */
    WEIGHT_OPERAND = 16,    /* the operand is of no use to this form */
    WEIGHT_ATTRIBUTE = 256, /* nor is the instruction */
} Weight;

enum { MAX_SCALARS = 16 };

typedef struct Fitting {
    const Target *target;
    const uint8_t *unit_banks;
    bool is_thorough; /* go on after the first fault, to weigh them all */
    const CgenInstruction *instruction;
    Encoding *encoding;
    uint32_t written[CGEN_MAX_WORDS];
    const CgenOperand *literal; /* the first operand that is one */
    uint64_t literal_bits;
    uint32_t literal_size; /* in bytes */
    uint32_t form;         /* the one that is being tried */
    uint32_t weight;
    Objection objection; /* the heaviest */
    uint32_t objection_weight;
    InstructionBuffer completed;
} Fitting;

static void object(Fitting *fitting, Weight weight, int32_t operand, const char *message) {
    fitting->weight += weight;
    if (weight > fitting->objection_weight) {
        fitting->objection = (Objection){message, operand};
        fitting->objection_weight = weight;
    }
}

/* Writes the bits of `value` under `mask`. False if another field has said otherwise. */
static inline bool deposit(Fitting *fitting, uint32_t first, uint32_t count, uint32_t value,
                           uint32_t mask) {
    uint32_t conflict = 0, *words = fitting->encoding->words;
    for (const CgenPiece *piece = fitting->target->pieces + first; count--; piece++) {
        uint32_t turn = piece->position - piece->from;
        uint32_t field = rotate_left(mask, turn) & piece->field;
        uint32_t bits = rotate_left(value, turn) & field;
        conflict |= (words[piece->word] ^ bits) & fitting->written[piece->word] & field;
        words[piece->word] |= bits;
        fitting->written[piece->word] |= field;
    }
    return !conflict;
}

static const char *place_number(Fitting *fitting, const CgenSlot *slot, int64_t value) {
    const char *problem = number_problem(slot, &value);
    if (problem)
        return problem;
    return deposit(fitting, slot->first_piece, slot->piece_count, (uint32_t)value ^ slot->flip,
                   UINT32_MAX)
               ? NULL
               : "this contradicts the instruction or another of its operands";
}

/* Operands. */

static const char *register_code(const Target *target, const CgenSlot *slot,
                                 const CgenOperand *operand, uint32_t *code) {
    if (!register_is_available(target, operand->id))
        return "the register is not available on this processor";
    const CgenRegister *record = &target->registers[operand->id];
    *code = record->code;
    if (!(slot->accepts >> record->group & 1))
        return "the instruction cannot take this kind of register here";
    if ((slot->flags & CGEN_SLOT_PACKS_HALF) && (record->flags & CGEN_REGISTER_PER_LANE)) {
        if (*code & PACKED_HALF_BIT)
            return "this form reaches only the first 128 registers with a 16-bit operand";
        *code |= operand->modifiers & CGEN_MODIFIER_HIGH_HALF ? PACKED_HALF_BIT : 0;
    }
    return tuple_problem(target, operand);
}

static const char *take_literal(Fitting *fitting, const CgenSlot *slot, const CgenOperand *operand,
                                uint32_t type, uint32_t *code) {
    uint32_t word = 0;
    bool is_number = operand->kind == CGEN_OPERAND_IMMEDIATE;
    if (!(slot->accepts & CGEN_ACCEPTS_LITERAL))
        return slot->accepts & CGEN_ACCEPTS_INLINE ? "literal operands are not supported here"
                                                   : "the instruction needs a register here";
    LiteralWidth width = literal_width(fitting->target, fitting->form, type);
    bool fits_word = is_number ? literal_word(operand, type, &word) &&
                                     !(operand->modifiers & CGEN_MODIFIER_WIDE_LITERAL)
                               : width == LITERAL_NARROW;
    if (!fits_word && width == LITERAL_NARROW)
        return "the value does not fit in a literal";
    bool is_wide = !fits_word || width == LITERAL_WIDE;
    uint64_t bits = is_wide && is_number ? (uint64_t)operand->value : word;
    uint32_t size = is_wide ? 8 : 4;
    const CgenOperand *other = fitting->literal;
    if (other && (!is_number || other->kind != CGEN_OPERAND_IMMEDIATE ||
                  bits != fitting->literal_bits || size != fitting->literal_size))
        return "only one unique literal operand is allowed";
    fitting->literal = operand;
    fitting->literal_bits = bits;
    fitting->literal_size = size;
    const CgenImage *image = fitting->target->image;
    *code = is_wide && slot->piece_count ? image->wide_literal_code : image->literal_code;
    return NULL;
}

static const CgenConstant *as_inline(const Target *target, const CgenSlot *slot,
                                     const CgenOperand *operand, uint32_t type) {
    if (operand->kind != CGEN_OPERAND_IMMEDIATE || !(slot->accepts & CGEN_ACCEPTS_INLINE) ||
        (operand->modifiers & LITERAL_MODIFIERS))
        return NULL;
    return inline_constant(target, type, operand->value);
}

static const char *operand_code(Fitting *fitting, const CgenSlot *slot, const CgenOperand *operand,
                                const CgenOperandInfo *info, uint32_t *code) {
    const Target *target = fitting->target;
    const CgenConstant *constant;
    switch (operand->kind) {
    case CGEN_OPERAND_REGISTER:
        return register_code(target, slot, operand, code);
    case CGEN_OPERAND_VIRTUAL:
        *code = slot->flip & CGEN_SLOT_CODE_MASK;
        return slot->accepts >> fitting->unit_banks[operand->id] & 1
                   ? NULL
                   : "the instruction cannot take this kind of register here";
    case CGEN_OPERAND_ATTRIBUTE:
        return "an attribute stands where an operand should";
    default:
        if (!(constant = as_inline(target, slot, operand, info->type)))
            return take_literal(fitting, slot, operand, info->type, code);
        *code = constant->code;
        return NULL;
    }
}

static bool has_wrong_size(const Target *target, const CgenOperand *operand,
                           const CgenOperandInfo *info) {
    if (operand->kind != CGEN_OPERAND_REGISTER && operand->kind != CGEN_OPERAND_VIRTUAL)
        return false;
    if (info->size == CGEN_SIZE_VARIABLE || operand->size == target_size(target, info->size))
        return false;
    return operand->kind == CGEN_OPERAND_VIRTUAL || !register_is_available(target, operand->id) ||
           !(target->registers[operand->id].flags & CGEN_REGISTER_ANY_SIZE);
}

static const char *place_immediate(Fitting *fitting, const CgenSlot *slot,
                                   const CgenOperand *operand) {
    if (operand->kind == CGEN_OPERAND_IMMEDIATE)
        return place_number(fitting, slot, operand->value);
    bool is_relocated = (slot->accepts & CGEN_ACCEPTS_RELOCATED) &&
                        operand->kind == CGEN_OPERAND_SYMBOL && operand->modifiers;
    if (!(is_relocated || (slot->accepts & CGEN_ACCEPTS_LABEL)) ||
        (operand->kind != CGEN_OPERAND_SYMBOL && operand->kind != CGEN_OPERAND_BLOCK))
        return "the instruction needs a constant here";
    fitting->encoding->fixup =
        field_fixup(fitting->target, is_relocated ? FIXUP_FIELD : FIXUP_BRANCH, slot, operand);
    return NULL;
}

bool branch_number(const Fixup *fixup, int64_t distance, uint32_t size, int64_t *number) {
    uint32_t covered = fixup->slot->covered;
    bool counts_bytes = fixup->slot->accepts & CGEN_ACCEPTS_BYTE_LABEL;
    int64_t half = INT64_C(1) << (31 - __builtin_clz(covered | 1));
    *number = counts_bytes ? distance : (distance - size) / 4;
    return *number >= -half && *number < half && !(*number & (2 * half - 1) & ~(int64_t)covered) &&
           (counts_bytes || distance % 4 == 0);
}

void fill_in_field(const Target *target, const Fixup *fixup, int64_t number, char *bytes) {
    const CgenPiece *piece = &target->pieces[fixup->slot->first_piece];
    for (uint32_t left = fixup->slot->piece_count; left--; piece++) {
        uint32_t word;
        memcpy(&word, bytes + piece->word * sizeof word, sizeof word);
        word |= ((uint32_t)number >> piece->from & cgen_piece_mask(*piece)) << piece->position;
        memcpy(bytes + piece->word * sizeof word, &word, sizeof word);
    }
}

/* The faults that no copy cures. */
static const char *form_problem(const Target *target, const CgenSlot *slot,
                                const CgenOperand *operand, const CgenOperandInfo *info,
                                uint32_t modifiers) {
    if (modifiers & ~slot->modifiers)
        return "the operand cannot have this modifier here";
    if (has_wrong_size(target, operand, info))
        return "the operand has the wrong number of registers";
    if (slot->accepts == CGEN_ACCEPTS_NONE)
        return "this form takes no operand here";
    bool is_implied = !slot->piece_count && !(slot->accepts & CGEN_ACCEPTS_LITERAL);
    if (is_implied &&
        (operand->kind != CGEN_OPERAND_REGISTER || !register_is_available(target, operand->id) ||
         target->registers[operand->id].code != slot->flip))
        return "this form implies another register here";
    return NULL;
}

static const char disagreement[] =
    "the operand must agree with another in its bank, parity or half";

static void object_to_operand(Fitting *fitting, const CgenSlot *slot, const CgenOperandInfo *info,
                              const char *problem) {
    object(fitting, info->flags & CGEN_OPERAND_DEFINE ? WEIGHT_OPERAND : WEIGHT_MOVABLE,
           slot->index, problem);
}

static void place_operand(Fitting *fitting, const CgenSlot *slot, const CgenOperandInfo *info) {
    const CgenOperand *operand = &fitting->instruction->operands[slot->index];
    const char *problem;
    if (operand->kind == CGEN_OPERAND_NONE) {
        if (!(slot->accepts & CGEN_ACCEPTS_NONE))
            object(fitting, WEIGHT_OPERAND, slot->index, "the operand cannot be left out");
        else if (!deposit(fitting, slot->first_piece, slot->piece_count, slot->preset,
                          CGEN_SLOT_PRESENT | (slot->preset ? CGEN_SLOT_CODE_MASK : 0)))
            object(fitting, WEIGHT_OPERAND, slot->index, "the operand must agree with another");
        return;
    }
    if (slot->accepts & CGEN_ACCEPTS_NUMBER) {
        if ((problem = place_immediate(fitting, slot, operand)))
            object(fitting, WEIGHT_OPERAND, slot->index, problem);
        return;
    }
    bool is_address = operand->kind == CGEN_OPERAND_SYMBOL || operand->kind == CGEN_OPERAND_BLOCK;
    uint32_t modifiers = is_address ? 0 : operand->modifiers & ~(uint32_t)LITERAL_MODIFIERS;
    if ((problem = form_problem(fitting->target, slot, operand, info, modifiers))) {
        object(fitting, WEIGHT_OPERAND, slot->index, problem);
        return;
    }
    uint32_t code = 0;
    problem = operand_code(fitting, slot, operand, info, &code);
    uint32_t value =
        (code ^ slot->flip) | modifiers << CGEN_SLOT_MODIFIER_SHIFT | CGEN_SLOT_PRESENT;
    uint32_t mask = modifiers & HALF_MODIFIERS ? UINT32_MAX : ~(uint32_t)HALF_BIT;
    if (operand->kind == CGEN_OPERAND_IMMEDIATE && (slot->flags & CGEN_SLOT_BANK_BIT))
        mask &= ~slot_bank_bit(slot);
    if (operand->kind == CGEN_OPERAND_VIRTUAL)
        mask &= ~(uint32_t)CGEN_SLOT_CODE_MASK;
    if (!problem && (value & CGEN_SLOT_CODE_MASK & ~slot->covered))
        problem = "the field cannot hold this operand";
    if (!problem && !deposit(fitting, slot->first_piece, slot->piece_count, value, mask))
        problem = disagreement;
    if (problem)
        object_to_operand(fitting, slot, info, problem);
}

/* Attributes. */

/* Returns the attribute's index among the operands, or -1. */
static int32_t place_attribute(Fitting *fitting, const CgenSlot *slot, uint32_t first) {
    const CgenInstruction *instruction = fitting->instruction;
    for (uint32_t i = first; i < instruction->operand_count; i++) {
        const CgenOperand *operand = &instruction->operands[i];
        if (operand->kind != CGEN_OPERAND_ATTRIBUTE || operand->id != slot->index)
            continue;
        const char *problem = place_number(fitting, slot, operand->value);
        if (problem)
            object(fitting, WEIGHT_ATTRIBUTE, (int32_t)i, problem);
        return (int32_t)i;
    }
    if (slot->flags & CGEN_SLOT_REQUIRED)
        object(fitting, WEIGHT_ATTRIBUTE, -1, "an attribute that this form needs is missing");
    else if (slot->preset | slot->flip)
        place_number(fitting, slot, slot->preset);
    return -1;
}

static void check_leftovers(Fitting *fitting, uint32_t first, uint64_t placed) {
    const CgenAttribute *attributes =
        TARGET_RECORDS(fitting->target, CgenAttribute, CGEN_SECTION_ATTRIBUTES);
    for (uint32_t i = first; i < fitting->instruction->operand_count; i++) {
        const CgenOperand *operand = &fitting->instruction->operands[i];
        if (operand->kind == CGEN_OPERAND_ATTRIBUTE && !(placed >> i % 64 & 1) &&
            (operand->value || attributes[operand->id].zero_matters))
            object(fitting, WEIGHT_ATTRIBUTE, (int32_t)i, "the instruction has no such attribute");
    }
}

/* The limit on scalars. */

typedef struct Scalars {
    uint64_t keys[MAX_SCALARS];
    uint32_t count;
} Scalars;

static uint64_t register_key(uint32_t kind, uint32_t id, uint32_t size) {
    return (uint64_t)kind << 40 | (uint64_t)size << 32 | id;
}

/* A register that an operation implies is a lane mask if the allocator could hand it out. */
static uint64_t implied_key(const Target *target, uint32_t number) {
    return register_key(CGEN_OPERAND_REGISTER, number,
                        register_bank(target, number) < 0 ? 1 : target->mask_size);
}

/* What tells one scalar source from another, or 0 for a source that is none. */
static uint64_t scalar_key(const Fitting *fitting, const CgenSlot *slot) {
    const Target *target = fitting->target;
    const CgenOperandInfo *info =
        &operation_operands(target, fitting->instruction->operation)[slot->index];
    const CgenOperand *operand = &fitting->instruction->operands[slot->index];
    uint64_t key = register_key(operand->kind, operand->id, operand->size);
    if ((info->flags & CGEN_OPERAND_DEFINE) || operand->kind == CGEN_OPERAND_NONE)
        return 0;
    if (operand->kind == CGEN_OPERAND_VIRTUAL)
        return bank_is_per_lane(target, fitting->unit_banks[operand->id]) ? 0 : key;
    if (operand->kind == CGEN_OPERAND_REGISTER) {
        uint32_t flags =
            register_is_available(target, operand->id) ? target->registers[operand->id].flags : 0;
        if (!(flags & CGEN_REGISTER_SCALAR_READ))
            return 0;
        return flags & CGEN_REGISTER_ANY_SIZE ? register_key(operand->kind, operand->id, 0) : key;
    }
    if (!fitting->literal || as_inline(target, slot, operand, info->type))
        return 0;
    return info->size == 2 ? 2 : 1;
}

/* A quick upper bound of the scalars, which spares most instructions the count. */
static uint32_t most_scalars(const Fitting *fitting, const CgenOperation *operation) {
    const Target *target = fitting->target;
    uint32_t count = 0;
    for (uint32_t i = operation->result_count; i < operation->operand_count; i++) {
        const CgenOperand *operand = &fitting->instruction->operands[i];
        if (operand->kind == CGEN_OPERAND_VIRTUAL)
            count += !bank_is_per_lane(target, fitting->unit_banks[operand->id]);
        else if (operand->kind == CGEN_OPERAND_REGISTER)
            count += register_is_available(target, operand->id) &&
                     target->registers[operand->id].flags & CGEN_REGISTER_SCALAR_READ;
        else
            count += fitting->literal != NULL;
    }
    return count;
}

/* Counts first what has to be scalar, so that the blame falls on what need not be. */
static void count_scalars(Fitting *fitting, const CgenLayout *layout) {
    const Target *target = fitting->target;
    Scalars scalars;
    scalars.count = 0;
    if (layout->implied_scalar)
        scalars.keys[scalars.count++] = implied_key(target, layout->implied_scalar - 1u);
    for (uint32_t may_move = 0; may_move < 2; may_move++)
        FOR_EACH_SLOT(slot, target, layout) {
            if ((slot->flags & CGEN_SLOT_ATTRIBUTE) || (slot->accepts & CGEN_ACCEPTS_NUMBER) ||
                (slot->accepts >> target->vector_bank & 1) != may_move)
                continue;
            uint64_t key = scalar_key(fitting, slot);
            for (uint32_t i = 0; i < scalars.count; i++)
                key = scalars.keys[i] == key ? 0 : key;
            if (key && scalars.count >= layout->scalar_limit)
                object(fitting, WEIGHT_MOVABLE, slot->index,
                       "too many scalar operands (violates constant bus restrictions)");
            else if (key && scalars.count < MAX_SCALARS)
                scalars.keys[scalars.count++] = key;
        }
}

/* Forms. */

static void begin_fitting(Fitting *fitting) {
    memset(fitting->encoding->words, 0, sizeof fitting->encoding->words);
    memset(fitting->written, 0, sizeof fitting->written);
    fitting->encoding->fixup.kind = FIXUP_NONE;
    fitting->literal = NULL;
    fitting->weight = fitting->objection_weight = 0;
    fitting->objection = (Objection){NULL, -1};
}

static void place_slots(Fitting *fitting, const CgenLayout *layout) {
    const Target *target = fitting->target;
    const CgenOperation *operation = target_operation(target, fitting->instruction->operation);
    const CgenOperandInfo *infos = target->operands + operation->first_operand;
    uint64_t placed = 0;
    FOR_EACH_SLOT(slot, target, layout) {
        if (slot->flags & CGEN_SLOT_ATTRIBUTE) {
            int32_t index = place_attribute(fitting, slot, operation->operand_count);
            placed |= index < 0 ? 0 : UINT64_C(1) << index % 64;
        } else {
            place_operand(fitting, slot, &infos[slot->index]);
        }
        if (fitting->weight && !fitting->is_thorough)
            return;
    }
    check_leftovers(fitting, operation->operand_count, placed);
    if (layout->scalar_limit &&
        most_scalars(fitting, operation) + !!layout->implied_scalar > layout->scalar_limit)
        count_scalars(fitting, layout);
}

/* Adds an instruction in a form to what the fitting has. */
static void fit(Fitting *fitting, const CgenInstruction *instruction, uint32_t form) {
    const Target *target = fitting->target;
    const CgenLayout *layout = form_layout(target, form);
    for (uint32_t i = 0; i < CGEN_MAX_WORDS; i++) {
        fitting->encoding->words[i] |= layout->bits[i];
        fitting->written[i] |= layout->mask[i];
    }
    deposit(fitting, layout->first_opcode_piece, layout->opcode_piece_count,
            target->forms[form].opcode, UINT32_MAX);
    fitting->form = form;
    fitting->instruction =
        layout->flags & CGEN_LAYOUT_HOOKED
            ? complete_instruction(target, instruction, form, &fitting->completed)
            : instruction;
    place_slots(fitting, layout);
    fitting->encoding->size = 4u * layout->word_count;
}

static bool is_candidate(const Target *target, uint32_t form, uint32_t pair_flag) {
    return target->holds[target->forms[form].requirement] &&
           (form_layout(target, form)->flags & PAIR_FLAGS) == pair_flag;
}

uint32_t pair_form(const Target *target, uint32_t operation, uint32_t pair_flag, uint32_t least,
                   uint32_t most) {
    const CgenOperation *record = target_operation(target, operation);
    uint32_t end = record->first_pair_form ? record->first_form + record->form_count : 0;
    for (uint32_t form = record->first_pair_form; form < end; form++)
        if (is_candidate(target, form, pair_flag) &&
            form_layout(target, form)->word_count - least <= most - least)
            return form;
    return 0;
}

bool operation_pairs(const Target *target, uint32_t operation, bool as_second) {
    return pair_form(target, operation,
                     as_second ? CGEN_LAYOUT_SECOND_OF_PAIR : CGEN_LAYOUT_FIRST_OF_PAIR, 1,
                     CGEN_MAX_WORDS);
}

static bool has_operands(const Target *target, const CgenInstruction *instruction) {
    return instruction->operand_count >=
           target_operation(target, instruction->operation)->operand_count;
}

/* The halves take forms of one size: that of the first one's form, or else the least that fits. */
static void fit_pair(Fitting *fitting, const CgenInstruction *pair) {
    const Target *target = fitting->target;
    Encoding *encoding = fitting->encoding;
    uint32_t least = 1, most = CGEN_MAX_WORDS, form;
    if (pair->form && is_candidate(target, pair->form, CGEN_LAYOUT_FIRST_OF_PAIR))
        least = most = form_layout(target, pair->form)->word_count;
    object(fitting, WEIGHT_ATTRIBUTE, -1, "these instructions cannot be paired");
    while (fitting->weight && least <= most && has_operands(target, &pair[1]) &&
           (form = pair_form(target, pair[0].operation, CGEN_LAYOUT_FIRST_OF_PAIR, least, most))) {
        uint32_t size = form_layout(target, form)->word_count;
        uint32_t partner =
            pair_form(target, pair[1].operation, CGEN_LAYOUT_SECOND_OF_PAIR, size, size);
        least = size + 1;
        if (!partner)
            continue;
        begin_fitting(fitting);
        fit(fitting, &pair[0], encoding->form = (uint16_t)form);
        if (fitting->weight)
            continue;
        fit(fitting, &pair[1], encoding->partner_form = (uint16_t)partner);
        fitting->objection.operand = -1;
    }
}

/* Tries the forms in order. If none fits, the fitting is left with the nearest one's objection. */
static void fit_best(Fitting *fitting, const CgenInstruction *instruction) {
    const Target *target = fitting->target;
    const CgenOperation *operation = target_operation(target, instruction->operation);
    uint32_t first = instruction->form ? instruction->form : operation->first_form;
    uint32_t end = instruction->form ? first + 1 : first + operation->form_count;
    Objection nearest = {"the processor does not have the instruction", -1};
    uint32_t least = UINT32_MAX;
    for (uint32_t form = first; form < end; form++) {
        if (!is_candidate(target, form, 0))
            continue;
        if (!(form_layout(target, form)->flags & CGEN_LAYOUT_PLAIN) && least < WEIGHT_OPERAND &&
            fitting->is_thorough)
            break;
        fit(fitting, instruction, fitting->encoding->form = (uint16_t)form);
        if (!fitting->weight)
            return;
        if (fitting->weight < least) {
            least = fitting->weight;
            nearest = fitting->objection;
        }
        begin_fitting(fitting);
    }
    fitting->weight = least;
    fitting->objection = nearest;
}

typedef enum Purpose { TO_ENCODE, TO_WEIGH } Purpose;

static bool fit_instruction(Fitting *fitting, const Target *target,
                            const CgenInstruction *instruction, const uint8_t *unit_banks,
                            Encoding *encoding, Purpose purpose) {
    fitting->target = target;
    fitting->unit_banks = unit_banks;
    fitting->encoding = encoding;
    fitting->is_thorough = purpose == TO_WEIGH;
    encoding->partner_form = 0;
    begin_fitting(fitting);
    if (!has_operands(target, instruction))
        object(fitting, WEIGHT_ATTRIBUTE, -1, "too few operands for the instruction");
    else if (instruction->flags & CGEN_INSTRUCTION_PAIRED)
        fit_pair(fitting, instruction);
    else
        fit_best(fitting, instruction);
    return !fitting->weight;
}

bool encode_virtual(const Target *target, const CgenInstruction *instruction,
                    const uint8_t *unit_banks, Encoding *encoding) {
    Fitting fitting;
    if (!fit_instruction(&fitting, target, instruction, unit_banks, encoding, TO_ENCODE))
        return false;
    if (fitting.literal) {
        if (fitting.literal->kind != CGEN_OPERAND_IMMEDIATE)
            encoding->fixup = (Fixup){FIXUP_LITERAL, (uint8_t)encoding->size,
                                      (uint8_t)(8 * fitting.literal_size), *fitting.literal, NULL};
        for (uint32_t done = 0; done < fitting.literal_size; done += 4, encoding->size += 4)
            encoding->words[encoding->size / 4] = (uint32_t)(fitting.literal_bits >> 8 * done);
    }
    return true;
}

uint32_t instruction_size(const Target *target, const CgenInstruction *instruction) {
    Encoding encoding;
    return encode_instruction(target, instruction, &encoding) ? encoding.size : 0;
}

bool encode_instruction(const Target *target, const CgenInstruction *instruction,
                        Encoding *encoding) {
    return encode_virtual(target, instruction, NULL, encoding);
}

int32_t misfit_operand(const Target *target, const CgenInstruction *instruction,
                       const uint8_t *unit_banks) {
    Fitting fitting;
    Encoding encoding;
    if (fit_instruction(&fitting, target, instruction, unit_banks, &encoding, TO_WEIGH))
        return OPERANDS_FIT;
    return fitting.weight >= WEIGHT_ATTRIBUTE ? OPERANDS_NEVER_FIT : fitting.objection.operand;
}

Objection nearest_objection(const Target *target, const CgenInstruction *instruction,
                            const uint8_t *unit_banks) {
    Fitting fitting;
    Encoding encoding;
    fit_instruction(&fitting, target, instruction, unit_banks, &encoding, TO_WEIGH);
    return fitting.objection;
}
