/* A compiled description: one block of constant little-endian data that is used where it lies.
 *
 * A header lists the sections, each an array of one of the structs below. Records refer to each
 * other by index, and to text by its offset in the section of strings, where 0 is "".
 * docs/descriptions.md describes the language that an image is compiled from.
 *
 * Plugins carry images without looking into them, so the format is the host's alone. It must still
 * open those of every earlier version: see docs/interface.md. */
#ifndef CGEN_TARGET_IMAGE_H
#define CGEN_TARGET_IMAGE_H

#include <cgen/allocation.h>
#include <string.h>

#define CGEN_IMAGE_MAGIC 0x6e656763u /* "cgen" */
#define CGEN_IMAGE_VERSION 1u

typedef enum CgenSectionId {
    CGEN_SECTION_STRINGS = 0,          /* char */
    CGEN_SECTION_NAMES = 1,            /* CgenName: a hash table, whose size is a power of two */
    CGEN_SECTION_FEATURES = 2,         /* CgenFeature */
    CGEN_SECTION_PROCESSORS = 3,       /* CgenProcessor; the first is the default */
    CGEN_SECTION_REQUIREMENTS = 4,     /* CgenRequirement; the first always holds */
    CGEN_SECTION_PARAMETERS = 5,       /* CgenTunable */
    CGEN_SECTION_SETTINGS = 6,         /* CgenSetting */
    CGEN_SECTION_TRAITS = 7,           /* uint32_t: names */
    CGEN_SECTION_INTRINSICS = 8,       /* CgenIntrinsic */
    CGEN_SECTION_BANKS = 9,            /* CgenBank */
    CGEN_SECTION_ALIGNMENTS = 10,      /* CgenAlignment */
    CGEN_SECTION_REGISTERS = 11,       /* CgenRegister, by number */
    CGEN_SECTION_REGISTER_NAMES = 12,  /* CgenRegisterName */
    CGEN_SECTION_CONSTANTS = 13,       /* CgenConstant */
    CGEN_SECTION_CODES = 14,           /* uint16_t by operand code: see CGEN_CODE_CONSTANT */
    CGEN_SECTION_OPERATIONS = 15,      /* CgenOperation; the first is no operation */
    CGEN_SECTION_OPERANDS = 16,        /* CgenOperandInfo */
    CGEN_SECTION_IMPLICITS = 17,       /* CgenImplicit */
    CGEN_SECTION_ATTRIBUTES = 18,      /* CgenAttribute */
    CGEN_SECTION_WORDS = 19,           /* CgenWord */
    CGEN_SECTION_FORMS = 20,           /* CgenForm; the first is no form */
    CGEN_SECTION_LAYOUTS = 21,         /* CgenLayout */
    CGEN_SECTION_SLOTS = 22,           /* CgenSlot */
    CGEN_SECTION_PIECES = 23,          /* CgenPiece */
    CGEN_SECTION_DECODE_GROUPS = 24,   /* CgenDecodeGroup */
    CGEN_SECTION_DECODE_ENTRIES = 25,  /* CgenDecodeEntry */
    CGEN_SECTION_MNEMONIC_FORMS = 26,  /* uint16_t: lists of forms, each ended by 0 */
    CGEN_SECTION_RELOCATIONS = 27,     /* CgenRelocationName */
    CGEN_SECTION_SIGNATURES = 28,      /* uint32_t: a CgenType or a CgenTypeRule */
    CGEN_SECTION_FIRST_SELECTION = 32, /* eight sections for patterns */
    CGEN_SECTION_FIRST_TIMING = 40,    /* eight sections for counters and hazards */
    CGEN_SECTION_COUNT = 56,
} CgenSectionId;

typedef struct CgenSection {
    uint32_t offset; /* from the start of the image, a multiple of 8 */
    uint32_t count;  /* of records */
} CgenSection;

typedef struct CgenImage {
    uint32_t magic, version;
    uint32_t size; /* of the whole image, in bytes */
    uint32_t name;
    uint32_t literal_code; /* the operand code that says "in the word after the instruction" */
    /* The code that says "in the two words after it", for a 64-bit operand of a form that has at
     * most `wide_literal_after` words. That is 0 where there are no such literals. */
    uint32_t wide_literal_code, wide_literal_after;
    /* The integers of this range are inline constants, and the first records of their section. */
    int32_t least_constant, greatest_constant;
    uint32_t halves_requirement; /* under which the syntax names halves of registers */
    CgenSection sections[CGEN_SECTION_COUNT];
} CgenImage;

#define CGEN_RECORDS(image, Type, section) \
    ((const Type *)((const char *)(image) + (image)->sections[section].offset))

static inline const char *cgen_image_text(const CgenImage *image, uint32_t offset) {
    return CGEN_RECORDS(image, char, CGEN_SECTION_STRINGS) + offset;
}

/* Names. Beside those of CgenNameKind, an image has these kinds. */

enum {
    CGEN_NAME_MNEMONIC = 32,      /* the start of a list in CGEN_SECTION_MNEMONIC_FORMS */
    CGEN_NAME_VOCABULARY = 33,    /* the first CgenWord of a vocabulary */
    CGEN_NAME_REGISTER_NAME = 34, /* a CgenRegisterName; CGEN_NAME_REGISTER gives its number */
};

typedef struct CgenName {
    uint32_t text; /* 0 in an empty place */
    uint16_t kind, id;
} CgenName;

static inline uint32_t cgen_name_hash(uint32_t kind, const char *name, size_t length) {
    uint32_t hash = 2166136261u + kind;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (uint8_t)name[i]) * 16777619u;
    return hash ^ hash >> 15;
}

/* The id of a name, whether or not a processor has what it names, or CGEN_NOT_FOUND. */
static inline int32_t cgen_image_find(const CgenImage *image, uint32_t kind, const char *name,
                                      size_t length) {
    const CgenName *names = CGEN_RECORDS(image, CgenName, CGEN_SECTION_NAMES);
    uint32_t mask = image->sections[CGEN_SECTION_NAMES].count - 1;
    for (uint32_t at = cgen_name_hash(kind, name, length) & mask; names[at].text;
         at = (at + 1) & mask) {
        const char *text = cgen_image_text(image, names[at].text);
        if (names[at].kind == kind && strncmp(text, name, length) == 0 && !text[length])
            return names[at].id;
    }
    return CGEN_NOT_FOUND;
}

/* Features, processors and parameters. */

enum { CGEN_FEATURE_WORDS = 6, CGEN_MAX_REQUIREMENTS = 1024 };

typedef struct CgenFeatureSet {
    uint64_t words[CGEN_FEATURE_WORDS];
} CgenFeatureSet;

typedef struct CgenFeature {
    uint32_t name;
    uint32_t is_fixed;       /* part of what a processor is: no option changes it */
    CgenFeatureSet implied;  /* itself, and all that follows from it */
    CgenFeatureSet excluded; /* turned off when it is turned on */
} CgenFeature;

typedef struct CgenProcessor {
    uint32_t name;
    uint32_t canonical; /* its own index, or that of the processor whose other name this is */
    CgenFeatureSet features;
} CgenProcessor;

typedef struct CgenRequirement {
    CgenFeatureSet present, absent;
} CgenRequirement;

/* Its value is that of the last of its settings that applies, or 0. */
typedef struct CgenTunable {
    uint32_t name;
    uint16_t first_setting, setting_count;
} CgenTunable;

#define CGEN_ANY_PROCESSOR 0xffffffffu

typedef struct CgenSetting {
    int64_t value;
    uint32_t requirement, processor;
} CgenSetting;

/* Intrinsics. */

typedef enum CgenOperatorProperty {
    CGEN_OPERATOR_READS_MEMORY = 1 << 0,
    CGEN_OPERATOR_WRITES_MEMORY = 1 << 1,
    CGEN_OPERATOR_HAS_EFFECTS = 1 << 2, /* kept though unused, and kept in order */
    CGEN_OPERATOR_CONVERGENT = 1 << 3,  /* depends on which lanes are active */
    CGEN_OPERATOR_DIVERGENT = 1 << 4,   /* differs between lanes whatever its operands */
    CGEN_OPERATOR_UNIFORM = 1 << 5,     /* is the same in all lanes whatever its operands */
    CGEN_OPERATOR_COMMUTATIVE = 1 << 6, /* in its first two operands */
    CGEN_OPERATOR_ELEMENTWISE = 1 << 7, /* on vectors, works on each element apart */
    CGEN_OPERATOR_TERMINATOR = 1 << 8,
} CgenOperatorProperty;

/* What a signature may have in place of a type. No type has these numbers. */
typedef enum CgenTypeRule {
    CGEN_TYPE_ANY = 13,
    CGEN_TYPE_SAME = 14,    /* as the result */
    CGEN_TYPE_PRIVATE = 15, /* for a result: the input may not call the intrinsic at all */
} CgenTypeRule;

typedef struct CgenIntrinsic {
    uint32_t name;            /* without "llvm." and type suffixes */
    uint32_t properties;      /* CgenOperatorProperty */
    uint32_t scalar_operands; /* bit N: operand N must lie in a scalar bank */
    uint32_t requirement;
    /* The result and the arguments, in the section of signatures. With none, calls go unchecked. */
    uint16_t first_type, type_count;
} CgenIntrinsic;

/* Registers and constants. */

typedef enum CgenBankFlag {
    CGEN_BANK_FOR_SCALAR = 1 << 0, /* holds uniform values */
    CGEN_BANK_FOR_VECTOR = 1 << 1, /* holds divergent values */
    CGEN_BANK_FOR_MASK = 1 << 2,   /* holds lane masks */
    CGEN_BANK_PER_LANE = 1 << 3,   /* each lane has its own */
} CgenBankFlag;

enum { CGEN_MAX_BANKS = 4, CGEN_MAX_GROUPS = 24, CGEN_MAX_TUPLE = 32 };

/* Registers that the allocator may hand out. Bank N is also register group N. */
typedef struct CgenBank {
    uint32_t name;
    uint16_t first, count;
    uint16_t roles; /* CgenBankFlag */
    uint16_t requirement;
} CgenBank;

/* Tuples of a group with `size` registers or more start at a multiple of `alignment`. */
typedef struct CgenAlignment {
    uint16_t group, size, alignment, requirement;
} CgenAlignment;

typedef enum CgenRegisterFlag {
    CGEN_REGISTER_EXISTS = 1 << 0,
    CGEN_REGISTER_SCALAR_READ = 1 << 1, /* reading it counts against a form's `scalar_limit` */
    CGEN_REGISTER_PER_LANE = 1 << 2,
    CGEN_REGISTER_ANY_SIZE = 1 << 3, /* stands for a tuple of any size */
} CgenRegisterFlag;

typedef struct CgenRegister {
    uint16_t code; /* what encodings call it */
    uint16_t requirement;
    uint16_t file; /* one more than the CgenRegisterName of its numbered file, or 0 */
    uint8_t group; /* operands accept registers by group */
    uint8_t flags; /* CgenRegisterFlag */
} CgenRegister;

/* A name for `size` registers (0: any size), or the prefix of a file of `size` numbered ones. */
typedef struct CgenRegisterName {
    uint32_t name;
    uint16_t number, size;
    uint16_t requirement;
    uint16_t is_file;
} CgenRegisterName;

/* How an operand's bits are read, which decides its inline constants and literals. */
typedef enum CgenValueType {
    CGEN_VALUE_I32 = 0,
    CGEN_VALUE_F32 = 1,
    CGEN_VALUE_I64 = 2,
    CGEN_VALUE_F64 = 3,
    CGEN_VALUE_I16 = 4,
    CGEN_VALUE_F16 = 5,
    CGEN_VALUE_BF16 = 6,
    CGEN_VALUE_V2I16 = 7,
    CGEN_VALUE_V2F16 = 8,
    CGEN_VALUE_V2BF16 = 9,
} CgenValueType;

/* A value that an operand code stands for. */
typedef struct CgenConstant {
    uint64_t f64;
    uint32_t f32;
    uint16_t f16, bf16;
    uint32_t text, wide_text; /* as printed, and as printed in 64 bits */
    uint16_t code, requirement;
    uint32_t reserved;
} CgenConstant;

/* An entry of CGEN_SECTION_CODES is a register's number, or this plus a constant's index. */
enum { CGEN_CODE_CONSTANT = 0x8000, CGEN_CODE_UNUSED = 0xffff };

/* Operations. */

/* What an operand may be: bit N for register group N, and these. */
enum {
    CGEN_ACCEPTS_REGISTERS = (1 << CGEN_MAX_GROUPS) - 1,
    CGEN_ACCEPTS_INLINE = 1 << 24,
    CGEN_ACCEPTS_LITERAL = 1 << 25,
    CGEN_ACCEPTS_NUMBER = 1 << 26, /* an immediate that stands in a field as it is */
    CGEN_ACCEPTS_NONE = 1 << 27,
    CGEN_ACCEPTS_LABEL = 1 << 28,      /* a block or symbol, as words from the instruction's end */
    CGEN_ACCEPTS_BYTE_LABEL = 1 << 29, /* with LABEL: as bytes from the instruction's start */
    CGEN_ACCEPTS_RELOCATED = 1 << 30,  /* a symbol, under a relocation that knows the field */
};

/* CGEN_SIZE_SPREAD + N is N registers for 32 lanes, and fewer in proportion for more. */
enum { CGEN_SIZE_SPREAD = 0x80, CGEN_SIZE_MASK = 0xfe, CGEN_SIZE_VARIABLE = 0xff };

typedef struct CgenOperandInfo {
    uint32_t name;
    uint32_t accepts;  /* by some plain form on some processor of the description */
    uint8_t size;      /* in registers; or a lane mask's; or as attributes and operands decide */
    uint8_t type;      /* CgenValueType */
    uint8_t flags;     /* CGEN_OPERAND_DEFINE, _EARLY and _TIED */
    uint8_t modifiers; /* the CGEN_MODIFIER_NEGATE, _ABSOLUTE and _SIGN_EXTEND that it takes */
} CgenOperandInfo;

typedef struct CgenImplicit {
    uint16_t number; /* of the first register */
    uint8_t size;    /* may be CGEN_SIZE_MASK */
    uint8_t is_written;
} CgenImplicit;

/* The traits that mean something to the host. A description's own follow. */
typedef enum CgenTrait {
    CGEN_TRAIT_READS_MEMORY = 0,
    CGEN_TRAIT_WRITES_MEMORY = 1,
    CGEN_TRAIT_HAS_EFFECTS = 2,
    CGEN_TRAIT_BRANCH = 3,
    CGEN_TRAIT_CALL = 4,
    CGEN_TRAIT_RETURN = 5, /* or ends the program */
    CGEN_TRAIT_FIRST_DESCRIBED = 6,
} CgenTrait;

static inline bool cgen_has_trait(const CgenTraitSet *set, uint32_t trait) {
    return set->words[trait / 64] >> trait % 64 & 1;
}

typedef struct CgenOperation {
    CgenTraitSet traits; /* its own, its group's and those of the formats that it is bound to */
    uint32_t name;
    uint16_t first_operand, first_implicit;
    uint8_t operand_count, result_count, implicit_count;
    uint8_t form_count;  /* 0 if the description does not bind it */
    uint16_t first_form; /* plain forms come first, shortest first */
    /* The operation that does the same with its first two sources swapped: itself if it commutes,
     * 0 if there is none. The processor may lack it. */
    uint16_t swapped;
    uint16_t requirement;
    uint16_t first_pair_form; /* 0 if it has none */
    uint16_t reserved[2];
} CgenOperation;

/* Syntax. */

typedef enum CgenStyle {
    CGEN_STYLE_DECIMAL = 0,
    CGEN_STYLE_HEX = 1,
    CGEN_STYLE_SMALL = 2, /* decimal in the range of the inline integers, else hexadecimal */
    CGEN_STYLE_FLAG = 3,  /* the name alone */
    CGEN_STYLE_BITS = 4,  /* [0,1,1]: the bits that the form has, lowest first */
    CGEN_STYLE_WORD = 5,  /* a word of the vocabulary whose name is the slot's `notation` */
    CGEN_STYLE_HOOK = 6,  /* the family's CgenNotation whose name is the slot's `notation` */
} CgenStyle;

typedef struct CgenAttribute {
    uint32_t name;
    uint32_t zero_matters; /* so that a form without it cannot take it even as 0 */
} CgenAttribute;

/* A vocabulary is a run of these that ends in one without a name. The first word that the
 * processor has for a value is the one that is printed. */
typedef struct CgenWord {
    uint32_t name;
    uint32_t value;
    uint32_t requirement;
} CgenWord;

/* How the relocation in a CGEN_OPERAND_SYMBOL's `modifiers` is written: as `symbol@name`, or as
 * `%name(symbol)` if the name starts with that sign. */
typedef struct CgenRelocationName {
    uint32_t name;
    uint32_t relocation;
} CgenRelocationName;

/* Encodings. */

enum { CGEN_MAX_WORDS = 5 }; /* of 32 bits in an instruction, not counting a literal */

/* An operation in one format, or in one variant of that format. */
typedef struct CgenForm {
    uint32_t mnemonic; /* without the layout's suffix */
    uint16_t operation, layout, requirement, opcode;
} CgenForm;

typedef enum CgenLayoutFlag {
    CGEN_LAYOUT_PLAIN = 1 << 0,         /* needs no attribute and no partner to be chosen */
    CGEN_LAYOUT_FIRST_OF_PAIR = 1 << 1, /* shares its words with a second instruction */
    CGEN_LAYOUT_SECOND_OF_PAIR = 1 << 2,
    CGEN_LAYOUT_HIDES_SUFFIX = 1 << 3, /* the suffix is accepted, and not printed */
    CGEN_LAYOUT_HOOKED = 1 << 4,       /* the family's `complete` hook runs before it is used */
} CgenLayoutFlag;

/* All that the forms with the same format, variant and kinds of operand have in common. */
typedef struct CgenLayout {
    CgenTraitSet traits;                                 /* of the format and the variant */
    uint32_t bits[CGEN_MAX_WORDS], mask[CGEN_MAX_WORDS]; /* the fixed fields */
    uint32_t format, variant, suffix;                    /* names */
    uint16_t first_slot;                                 /* in the order of the syntax */
    uint16_t first_opcode_piece;
    uint8_t slot_count, opcode_piece_count;
    uint8_t word_count;
    uint8_t scalar_limit;    /* on the scalar registers and literals that are read; 0 for none */
    uint16_t flags;          /* CgenLayoutFlag */
    uint16_t implied_scalar; /* one more than a register that always counts against the limit */
} CgenLayout;

/* A slot turns an operand into a value: a number as it is, or a code together with these bits. */
enum {
    CGEN_SLOT_CODE_MASK = 0xffff,
    CGEN_SLOT_MODIFIER_SHIFT = 16, /* CgenModifier */
    CGEN_SLOT_PRESENT = 1 << 24,   /* the operand is not CGEN_OPERAND_NONE */
};

typedef enum CgenSlotFlag {
    CGEN_SLOT_ATTRIBUTE = 1 << 0,  /* `index` is an attribute, not a position */
    CGEN_SLOT_SIGNED = 1 << 1,     /* a number that is sign-extended */
    CGEN_SLOT_WRAPS = 1 << 2,      /* a number that may be written signed or unsigned */
    CGEN_SLOT_REQUIRED = 1 << 3,   /* an attribute without which this is not the form */
    CGEN_SLOT_SHOWN = 1 << 4,      /* an attribute that is printed though it has its default */
    CGEN_SLOT_HIDDEN = 1 << 5,     /* neither printed nor parsed; an operand is then `preset` */
    CGEN_SLOT_OPTIONAL = 1 << 6,   /* an operand that is `preset` if the text leaves it out */
    CGEN_SLOT_REPEATED = 1 << 7,   /* an attribute that the next slot holds too */
    CGEN_SLOT_PACKS_HALF = 1 << 8, /* a per-lane code's bit 7 says which half is meant */
    CGEN_SLOT_NO_COMMA = 1 << 9,   /* follows the operand before it after a space */
    CGEN_SLOT_WRITTEN = 1 << 10,   /* an attribute that the text must give */
    CGEN_SLOT_BARE = 1 << 11,      /* an attribute that is written as one more operand */
    CGEN_SLOT_BANK_BIT = 1 << 12,  /* a constant leaves the code's top bit to other slots */
    CGEN_SLOT_CONSTANT = 1 << 13,  /* an attribute that can only have its default */
    CGEN_SLOT_ENCLOSED = 1 << 14,  /* follows the operand before it in parentheses: 8(sp) */
} CgenSlotFlag;

/* Where one operand or attribute goes. After `flip`, bits of its value outside `covered` must be
 * 0. Slots that share bits of the instruction must agree on them. A slot whose requirement does
 * not hold is not there. */
typedef struct CgenSlot {
    uint32_t accepts;
    uint32_t flip, covered;
    uint32_t preset;   /* an attribute's default, or the code of an operand that is left out */
    uint32_t notation; /* a name: see CgenStyle */
    uint32_t spelling; /* of an attribute */
    uint16_t index, requirement;
    uint16_t flags; /* CgenSlotFlag */
    uint16_t first_piece;
    uint8_t piece_count;
    uint8_t style;      /* CgenStyle */
    uint8_t modifiers;  /* the CgenModifier that it takes */
    uint8_t shown_bits; /* under CGEN_STYLE_BITS, those in the text */
} CgenSlot;

/* `width` bits of a value, from bit `from` on, lie at bit `position` of one word. */
typedef struct CgenPiece {
    uint8_t from, width, word, position;
    uint32_t field; /* those bits of the word */
} CgenPiece;

static inline uint32_t cgen_piece_mask(CgenPiece piece) {
    return piece.field >> piece.position;
}

/* The forms that fix the same bits of the first word. Groups that fix more come first. */
typedef struct CgenDecodeGroup {
    uint32_t mask;
    uint32_t common_mask, common_bits; /* on which all its forms agree */
    uint16_t first_entry, entry_count; /* sorted by `bits` */
} CgenDecodeGroup;

typedef struct CgenDecodeEntry {
    uint32_t bits, form;
} CgenDecodeEntry;

#endif
