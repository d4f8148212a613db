/* The words that are told apart by lookup, and not by where they stand. */
#include "04-read/text/parser.h"

#include <glib.h>

static const struct {
    char name[24];
    Keyword keyword;
} keywords[] = {
    /* These are only listed so that their lookup is quick. */
    {"ptr", {KEYWORD_NONE, 0}},
    {"float", {KEYWORD_NONE, 0}},
    {"void", {KEYWORD_NONE, 0}},
    {"double", {KEYWORD_NONE, 0}},
    {"i32", {KEYWORD_NONE, 0}},
    {"add", {KEYWORD_BINARY, CGEN_OP_ADD}},
    {"sub", {KEYWORD_BINARY, CGEN_OP_SUB}},
    {"mul", {KEYWORD_BINARY, CGEN_OP_MUL}},
    {"udiv", {KEYWORD_BINARY, CGEN_OP_UDIV}},
    {"sdiv", {KEYWORD_BINARY, CGEN_OP_SDIV}},
    {"urem", {KEYWORD_BINARY, CGEN_OP_UREM}},
    {"srem", {KEYWORD_BINARY, CGEN_OP_SREM}},
    {"and", {KEYWORD_BINARY, CGEN_OP_AND}},
    {"or", {KEYWORD_BINARY, CGEN_OP_OR}},
    {"xor", {KEYWORD_BINARY, CGEN_OP_XOR}},
    {"shl", {KEYWORD_BINARY, CGEN_OP_SHL}},
    {"lshr", {KEYWORD_BINARY, CGEN_OP_LSHR}},
    {"ashr", {KEYWORD_BINARY, CGEN_OP_ASHR}},
    {"fadd", {KEYWORD_BINARY, CGEN_OP_FADD}},
    {"fsub", {KEYWORD_BINARY, CGEN_OP_FSUB}},
    {"fmul", {KEYWORD_BINARY, CGEN_OP_FMUL}},
    {"fdiv", {KEYWORD_BINARY, CGEN_OP_FDIV}},
    {"frem", {KEYWORD_BINARY, CGEN_OP_FREM}},
    {"trunc", {KEYWORD_CAST, CGEN_OP_TRUNC}},
    {"zext", {KEYWORD_CAST, CGEN_OP_ZEXT}},
    {"sext", {KEYWORD_CAST, CGEN_OP_SEXT}},
    {"bitcast", {KEYWORD_CAST, CGEN_OP_BITCAST}},
    {"addrspacecast", {KEYWORD_CAST, CGEN_OP_SPACE_CAST}},
    {"fptrunc", {KEYWORD_CAST, CGEN_OP_FPTRUNC}},
    {"fpext", {KEYWORD_CAST, CGEN_OP_FPEXT}},
    {"fptoui", {KEYWORD_CAST, CGEN_OP_FPTOUI}},
    {"fptosi", {KEYWORD_CAST, CGEN_OP_FPTOSI}},
    {"uitofp", {KEYWORD_CAST, CGEN_OP_UITOFP}},
    {"sitofp", {KEYWORD_CAST, CGEN_OP_SITOFP}},
    {"ptrtoint", {KEYWORD_CAST, LLVM_POINTER_TO_INTEGER}},
    {"ptrtoaddr", {KEYWORD_CAST, LLVM_POINTER_TO_INTEGER}},
    {"inttoptr", {KEYWORD_CAST, LLVM_INTEGER_TO_POINTER}},
    {"getelementptr", {KEYWORD_INSTRUCTION, LLVM_ELEMENT_ADDRESS}},
    {"icmp", {KEYWORD_INSTRUCTION, CGEN_OP_ICMP}},
    {"fcmp", {KEYWORD_INSTRUCTION, CGEN_OP_FCMP}},
    {"select", {KEYWORD_INSTRUCTION, CGEN_OP_SELECT}},
    {"fneg", {KEYWORD_INSTRUCTION, CGEN_OP_FNEG}},
    {"freeze", {KEYWORD_INSTRUCTION, CGEN_OP_FREEZE}},
    {"phi", {KEYWORD_INSTRUCTION, CGEN_OP_PHI}},
    {"call", {KEYWORD_INSTRUCTION, CGEN_OP_CALL}},
    {"tail", {KEYWORD_INSTRUCTION, CGEN_OP_CALL}},
    {"musttail", {KEYWORD_INSTRUCTION, CGEN_OP_CALL}},
    {"notail", {KEYWORD_INSTRUCTION, CGEN_OP_CALL}},
    {"br", {KEYWORD_INSTRUCTION, CGEN_OP_BRANCH}},
    {"switch", {KEYWORD_INSTRUCTION, CGEN_OP_SWITCH}},
    {"ret", {KEYWORD_INSTRUCTION, CGEN_OP_RETURN}},
    {"unreachable", {KEYWORD_INSTRUCTION, CGEN_OP_UNREACHABLE}},
    {"alloca", {KEYWORD_INSTRUCTION, CGEN_OP_ALLOCA}},
    {"load", {KEYWORD_INSTRUCTION, CGEN_OP_LOAD}},
    {"store", {KEYWORD_INSTRUCTION, CGEN_OP_STORE}},
    {"atomicrmw", {KEYWORD_INSTRUCTION, CGEN_OP_ATOMIC}},
    {"cmpxchg", {KEYWORD_INSTRUCTION, CGEN_OP_COMPARE_SWAP}},
    {"fence", {KEYWORD_INSTRUCTION, CGEN_OP_FENCE}},
    {"extractelement", {KEYWORD_INSTRUCTION, CGEN_OP_EXTRACT_ELEMENT}},
    {"insertelement", {KEYWORD_INSTRUCTION, CGEN_OP_INSERT_ELEMENT}},
    {"shufflevector", {KEYWORD_INSTRUCTION, CGEN_OP_SHUFFLE}},
    {"extractvalue", {KEYWORD_INSTRUCTION, CGEN_OP_EXTRACT_MEMBER}},
    {"insertvalue", {KEYWORD_INSTRUCTION, CGEN_OP_INSERT_MEMBER}},
    {"invoke", {KEYWORD_UNSUPPORTED, 0}},
    {"resume", {KEYWORD_UNSUPPORTED, 0}},
    {"landingpad", {KEYWORD_UNSUPPORTED, 0}},
    {"catchswitch", {KEYWORD_UNSUPPORTED, 0}},
    {"catchret", {KEYWORD_UNSUPPORTED, 0}},
    {"catchpad", {KEYWORD_UNSUPPORTED, 0}},
    {"cleanupret", {KEYWORD_UNSUPPORTED, 0}},
    {"cleanuppad", {KEYWORD_UNSUPPORTED, 0}},
    {"callbr", {KEYWORD_UNSUPPORTED, 0}},
    {"indirectbr", {KEYWORD_UNSUPPORTED, 0}},
    {"va_arg", {KEYWORD_UNSUPPORTED, 0}},
    {"blockaddress", {KEYWORD_UNSUPPORTED, 0}},
    {"dso_local_equivalent", {KEYWORD_UNSUPPORTED, 0}},
    {"no_cfi", {KEYWORD_UNSUPPORTED, 0}},
    {"ptrauth", {KEYWORD_UNSUPPORTED, 0}},
    {"ifunc", {KEYWORD_UNSUPPORTED, 0}},
    {"thread_local", {KEYWORD_UNSUPPORTED, 0}},
    {"prefix", {KEYWORD_UNSUPPORTED, 0}},
    {"prologue", {KEYWORD_UNSUPPORTED, 0}},
    {"personality", {KEYWORD_UNSUPPORTED, 0}},
    {"gc", {KEYWORD_UNSUPPORTED, 0}},
    {"fp128", {KEYWORD_UNSUPPORTED, 0}},
    {"x86_fp80", {KEYWORD_UNSUPPORTED, 0}},
    {"ppc_fp128", {KEYWORD_UNSUPPORTED, 0}},
    {"x86_amx", {KEYWORD_UNSUPPORTED, 0}},
    {"nuw", {KEYWORD_FLAG, CGEN_FLAG_NO_UNSIGNED_WRAP}},
    {"nsw", {KEYWORD_FLAG, CGEN_FLAG_NO_SIGNED_WRAP}},
    {"inbounds", {KEYWORD_FLAG, CGEN_FLAG_NO_SIGNED_WRAP}},
    {"nusw", {KEYWORD_FLAG, 0}}, /* less than what the flag of "inbounds" promises */
    {"exact", {KEYWORD_FLAG, CGEN_FLAG_EXACT}},
    {"disjoint", {KEYWORD_FLAG, CGEN_FLAG_DISJOINT}},
    {"nneg", {KEYWORD_FLAG, CGEN_FLAG_NOT_NEGATIVE}},
    {"samesign", {KEYWORD_FLAG, 0}},
    {"nnan", {KEYWORD_FLAG, CGEN_FLAG_NO_NANS}},
    {"ninf", {KEYWORD_FLAG, CGEN_FLAG_NO_INFINITIES}},
    {"nsz", {KEYWORD_FLAG, CGEN_FLAG_NO_SIGNED_ZEROS}},
    {"arcp", {KEYWORD_FLAG, CGEN_FLAG_ALLOW_RECIPROCAL}},
    {"contract", {KEYWORD_FLAG, CGEN_FLAG_CONTRACT}},
    {"afn", {KEYWORD_FLAG, CGEN_FLAG_APPROXIMATE}},
    {"reassoc", {KEYWORD_FLAG, CGEN_FLAG_REASSOCIATE}},
    {"fast", {KEYWORD_FLAG, FLAG_FAST_MATH}},
    {"unordered", {KEYWORD_ORDERING, CGEN_ORDER_UNORDERED}},
    {"monotonic", {KEYWORD_ORDERING, CGEN_ORDER_MONOTONIC}},
    {"acquire", {KEYWORD_ORDERING, CGEN_ORDER_ACQUIRE}},
    {"release", {KEYWORD_ORDERING, CGEN_ORDER_RELEASE}},
    {"acq_rel", {KEYWORD_ORDERING, CGEN_ORDER_ACQUIRE_RELEASE}},
    {"seq_cst", {KEYWORD_ORDERING, CGEN_ORDER_SEQUENTIAL}},
    {"external", {KEYWORD_LINKAGE, LLVM_EXTERNAL}},
    {"extern_weak", {KEYWORD_LINKAGE, LLVM_EXTERN_WEAK}},
    {"available_externally", {KEYWORD_LINKAGE, LLVM_AVAILABLE_EXTERNALLY}},
    {"internal", {KEYWORD_LINKAGE, LLVM_INTERNAL}},
    {"private", {KEYWORD_LINKAGE, LLVM_PRIVATE}},
    {"weak", {KEYWORD_LINKAGE, LLVM_WEAK}},
    {"weak_odr", {KEYWORD_LINKAGE, LLVM_WEAK_ODR}},
    {"linkonce", {KEYWORD_LINKAGE, LLVM_LINKONCE}},
    {"linkonce_odr", {KEYWORD_LINKAGE, LLVM_LINKONCE_ODR}},
    {"appending", {KEYWORD_LINKAGE, LLVM_APPENDING}},
    {"common", {KEYWORD_LINKAGE, LLVM_WEAK}},
    {"default", {KEYWORD_VISIBILITY, VISIBILITY_DEFAULT}},
    {"hidden", {KEYWORD_VISIBILITY, VISIBILITY_HIDDEN}},
    {"protected", {KEYWORD_VISIBILITY, VISIBILITY_PROTECTED}},
    {"dso_local", {KEYWORD_LOCAL, true}},
    {"dso_preemptable", {KEYWORD_LOCAL, 0}},
    {"dllimport", {KEYWORD_LOCAL, 0}},
    {"dllexport", {KEYWORD_LOCAL, 0}},
    {"unnamed_addr", {KEYWORD_LOCAL, 0}},
    {"local_unnamed_addr", {KEYWORD_LOCAL, 0}},
};

/* Words are short and many, so they have a table of their own, whose hash falls out of the scan for
 * their end and whose entries are compared as numbers. */
typedef struct KeywordEntry {
    uint64_t tail; /* the last eight letters, the last in the highest byte */
    const char *name;
    uint32_t length;
    Keyword keyword;
} KeywordEntry;

enum { TABLE_BITS = 9 };

static uint64_t first_place(uint64_t tail) {
    return (tail ^ tail >> 32) * HASH_MULTIPLIER >> (64 - TABLE_BITS);
}

/* The word, as an entry without a keyword. */
static inline KeywordEntry scan_word(const char *word) {
    uint64_t tail = 0;
    const char *at = word;
    for (; is_in_class(*at, CHARACTER_NAME); at++)
        tail = tail >> 8 | (uint64_t)(uint8_t)*at << 56;
    return (KeywordEntry){.tail = tail, .name = word, .length = (uint32_t)(at - word)};
}

static inline KeywordEntry *entry_for(KeywordEntry *table, KeywordEntry word) {
    for (uint64_t index = first_place(word.tail);; index++) {
        KeywordEntry *entry = &table[index % (1 << TABLE_BITS)];
        if (!entry->name ||
            (entry->tail == word.tail && entry->length == word.length &&
             (word.length <= sizeof word.tail || !memcmp(entry->name, word.name, word.length))))
            return entry;
    }
}

static inline uint64_t eight_letters(const char *at) {
    uint64_t letters;
    memcpy(&letters, at, sizeof letters);
    return GUINT64_FROM_LE(letters);
}

static inline uint64_t last_letters(const char *word, uint32_t length) {
    return length > 8 ? eight_letters(word + length - 8)
                      : eight_letters(word) << (64 - 8 * length) % 64;
}

/* The name lies in an array of at least eight characters. */
static void add_keyword(Parser *parser, const char *name, Keyword keyword) {
    uint32_t length = (uint32_t)strlen(name);
    KeywordEntry word = {last_letters(name, length), name, length, keyword};
    *entry_for(parser->keywords, word) = word;
}

void index_keywords(Parser *parser) {
    parser->keywords = NEW_ARRAY(parser->reader->file, KeywordEntry, 1 << TABLE_BITS);
    for (size_t index = 0; index < COUNT_OF(keywords); index++)
        add_keyword(parser, keywords[index].name, keywords[index].keyword);
    for (uint32_t number = 1; number < ATTRIBUTE_COUNT; number++)
        add_keyword(parser, attribute_name(number), (Keyword){KEYWORD_ATTRIBUTE, number});
}

/* A word before a colon is a label. */
OUT_OF_LINE static Keyword look_up_any_word(Parser *parser) {
    KeywordEntry word = scan_word(parser->at);
    const KeywordEntry *entry = entry_for(parser->keywords, word);
    parser->word_end = parser->at + word.length;
    parser->word_start = parser->at;
    return parser->word = *parser->word_end == ':' ? (Keyword){KEYWORD_NONE, 0} : entry->keyword;
}

/* How many of them come before a space. */
static inline uint32_t count_before_space(uint64_t letters) {
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    letters ^= ' ' * ones;
    uint64_t spaces = (letters - ones) & ~letters & 0x80 * ones;
    return spaces ? (uint32_t)__builtin_ctzll(spaces) / 8 : 8;
}

/* Most words are keywords before a space, and a load or two has them whole. */
Keyword look_up_word(Parser *parser) {
    const char *word = parser->at;
    if (parser->end - word < 16)
        return look_up_any_word(parser);
    uint64_t head = eight_letters(word);
    uint32_t length = count_before_space(head);
    if (length == 8)
        length += count_before_space(eight_letters(word + 8));
    uint64_t tail = last_letters(word, length);
    const KeywordEntry *entry = &parser->keywords[first_place(tail)];
    while ((entry->tail != tail || entry->length != length) && entry->name)
        entry = &parser->keywords[(entry + 1 - parser->keywords) % (1 << TABLE_BITS)];
    if (length % 16 == 0 || !entry->name || (length > 8 && eight_letters(entry->name) != head))
        return look_up_any_word(parser);
    parser->word_start = word;
    parser->word_end = word + length;
    return parser->word = entry->keyword;
}
