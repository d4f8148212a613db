/* Which bits of an integer are known, and how many repeat its sign. Answers are kept by value.
 * Optimisation records them in order, so that nothing is searched; at other times a question looks
 * a bounded way up. */
#include "05-simplify/rules.h"

#include <cgen/memory.h>

enum { SEARCH_DEPTH = 8, PHI_OPERAND_LIMIT = 8 };

static Facts search(Function *function, Value value, uint32_t depth);

static uint32_t smaller(uint32_t left, uint32_t right) {
    return left < right ? left : right;
}

static uint32_t trailing_ones(uint64_t bits) {
    return ~bits ? (uint32_t)__builtin_ctzll(~bits) : 64;
}

static uint32_t leading_ones(uint64_t bits, uint32_t width) {
    uint64_t others = ~(bits << (64 - width));
    return others ? (uint32_t)__builtin_clzll(others) : 64;
}

static uint32_t width_of(Facts facts) {
    return CGEN_WIDTH_OF(facts.type);
}

static uint64_t sign_of(Facts facts) {
    return UINT64_C(1) << (width_of(facts) - 1);
}

static uint64_t largest(Facts facts) {
    return ~facts.zeros & low_bits(width_of(facts));
}

/* The zeros above every number up to this one. */
static uint64_t zeros_above(uint64_t number) {
    return number ? ~(UINT64_MAX >> __builtin_clzll(number)) : UINT64_MAX;
}

/* Trims the facts to a type, lets the bits speak for the sign, and makes them last. */
static inline const Facts *complete(const Function *function, Facts facts, Type type) {
    uint32_t width = CGEN_WIDTH_OF(type);
    facts.type = type;
    facts.zeros &= low_bits(width);
    facts.ones &= low_bits(width) & ~facts.zeros;
    uint32_t known = leading_ones(facts.zeros & sign_of(facts) ? facts.zeros : facts.ones, width);
    facts.sign_bits = smaller(known > facts.sign_bits ? known : facts.sign_bits, width);
    facts.sign_bits += !facts.sign_bits;
    Facts *lasting = NEW_UNSET(function->arena, Facts, 1);
    *lasting = facts;
    return lasting;
}

static Facts either(Facts left, Facts right) {
    return (Facts){left.zeros & right.zeros, left.ones & right.ones,
                   smaller(left.sign_bits, right.sign_bits), left.type};
}

/* A bit of a sum is known where both addends' are, and the least and greatest sums agree on the
 * carry into it. */
static Facts sum(Facts left, Facts right, uint64_t carry, uint32_t flags) {
    uint64_t greatest = ~left.zeros + ~right.zeros + carry;
    uint64_t least = left.ones + right.ones + carry;
    uint64_t carries = ~(greatest ^ left.zeros ^ right.zeros) | (least ^ left.ones ^ right.ones);
    uint64_t known = (left.zeros | left.ones) & (right.zeros | right.ones) & carries;
    Facts facts = {~greatest & known, least & known, smaller(left.sign_bits, right.sign_bits) - 1,
                   left.type};
    if (flags & CGEN_FLAG_NO_SIGNED_WRAP)
        facts.zeros |= left.zeros & right.zeros & sign_of(left);
    return facts;
}

static Facts product(Facts left, Facts right, uint32_t flags) {
    Facts facts = {.zeros = low_bits(trailing_ones(left.zeros) + trailing_ones(right.zeros))};
    uint64_t greatest;
    if (!__builtin_mul_overflow(largest(left), largest(right), &greatest))
        facts.zeros |= zeros_above(greatest);
    if (left.sign_bits + right.sign_bits > width_of(left) + 1)
        facts.sign_bits = left.sign_bits + right.sign_bits - width_of(left) - 1;
    if (flags & CGEN_FLAG_NO_SIGNED_WRAP)
        facts.zeros |= left.zeros & right.zeros & sign_of(left);
    return facts;
}

static Facts shifted_by(uint32_t operation, Facts facts, uint32_t amount) {
    uint32_t width = width_of(facts);
    if (operation == CGEN_OP_SHL)
        return (Facts){facts.zeros << amount | low_bits(amount), facts.ones << amount,
                       facts.sign_bits > amount ? facts.sign_bits - amount : 1, facts.type};
    if (operation == CGEN_OP_LSHR)
        return (Facts){facts.zeros >> amount | ~low_bits(width - amount), facts.ones >> amount, 1,
                       facts.type};
    return (Facts){(uint64_t)(sign_extend(facts.zeros, width) >> amount),
                   (uint64_t)(sign_extend(facts.ones, width) >> amount), facts.sign_bits + amount,
                   facts.type};
}

static Facts shifted(const Node *node, Facts value, Facts amount) {
    uint32_t width = width_of(value);
    if (!is_power_of_two(width) && largest(amount) >= width)
        return (Facts){0};
    uint64_t reach = is_power_of_two(width) ? width - 1 : UINT64_MAX;
    uint32_t least = (uint32_t)(amount.ones & reach);
    uint32_t most = (uint32_t)(largest(amount) & reach);
    Facts facts = shifted_by(node->operation, value, least);
    if (least != most && node->operation == CGEN_OP_SHL) {
        facts = (Facts){.zeros = low_bits(trailing_ones(facts.zeros))};
        if (leading_ones(value.zeros, width) > most)
            facts.zeros |= zeros_above(largest(value) << most);
    } else if (least != most) {
        facts.zeros = zeros_above(largest(facts));
        facts.ones = 0;
    }
    if (node->operation == CGEN_OP_SHL && node->flags & CGEN_FLAG_NO_SIGNED_WRAP)
        facts.zeros |= value.zeros & sign_of(value);
    return facts;
}

static Facts of_binary(const Node *node, Facts left, Facts right) {
    uint32_t signs = smaller(left.sign_bits, right.sign_bits);
    Facts facts = either(left, right);
    switch (node->operation) {
    case CGEN_OP_AND:
        return (Facts){left.zeros | right.zeros, left.ones & right.ones, signs, 0};
    case CGEN_OP_OR:
        return (Facts){left.zeros & right.zeros, left.ones | right.ones, signs, 0};
    case CGEN_OP_XOR:
        return (Facts){facts.zeros | facts.ones,
                       (left.zeros & right.ones) | (left.ones & right.zeros), signs, 0};
    case CGEN_OP_POINTER_ADD:
        return sum(left, right, 0, 0);
    case CGEN_OP_ADD:
        return sum(left, right, 0, node->flags);
    case CGEN_OP_SUB:
        facts = sum(left, (Facts){right.ones, right.zeros, right.sign_bits, 0}, 1, node->flags);
        if (node->flags & CGEN_FLAG_NO_UNSIGNED_WRAP)
            facts.zeros |= zeros_above(largest(left));
        return facts;
    case CGEN_OP_MUL:
        return product(left, right, node->flags);
    case CGEN_OP_UMUL_HIGH:
        if (width_of(left) > 32)
            return (Facts){0};
        return (Facts){.zeros = zeros_above(largest(left) * largest(right) >> width_of(left))};
    case CGEN_OP_UDIV:
        return (Facts){.zeros = zeros_above(largest(left) / (right.ones ? right.ones : 1))};
    case CGEN_OP_SHL:
    case CGEN_OP_LSHR:
    case CGEN_OP_ASHR:
        return shifted(node, left, right);
    case CGEN_OP_UREM:
        return (Facts){.zeros = zeros_above(largest(left)) | zeros_above(largest(right))};
    case CGEN_OP_UMIN:
        facts.zeros |= zeros_above(largest(left)) | zeros_above(largest(right));
        return facts;
    case CGEN_OP_SMIN:
        if (facts.zeros & sign_of(left))
            facts.zeros |= zeros_above(largest(left)) | zeros_above(largest(right));
        return facts;
    case CGEN_OP_SMAX:
        facts.zeros |= (left.zeros | right.zeros) & sign_of(left);
        return facts;
    case CGEN_OP_UMAX:
        return facts;
    default:
        return (Facts){0};
    }
}

static Facts of_conversion(const Node *node, Facts source) {
    uint32_t from = width_of(source);
    uint32_t to = CGEN_WIDTH_OF(node->type);
    if (node->operation == CGEN_OP_ZEXT)
        return (Facts){source.zeros | ~low_bits(from), source.ones, 1, 0};
    if (node->operation == CGEN_OP_SEXT)
        return (Facts){(uint64_t)sign_extend(source.zeros, from),
                       (uint64_t)sign_extend(source.ones, from), source.sign_bits + to - from, 0};
    uint32_t below = node->operation == CGEN_OP_PART ? node->detail.index * 32 : 0;
    if (below + to > from)
        return (Facts){0};
    uint32_t above = from - below - to;
    return (Facts){source.zeros >> below, source.ones >> below,
                   source.sign_bits > above ? source.sign_bits - above : 1, 0};
}

static Facts of_pair(Function *function, const Node *node, uint32_t depth) {
    if (node->operand_count != 2 || node->type != CGEN_I64)
        return (Facts){0};
    Value low_word = value_resolve(function, node->operands[0]);
    Value high_word = value_resolve(function, node->operands[1]);
    Facts low = search(function, low_word, depth);
    Facts high = search(function, high_word, depth);
    Form form = form_of(function, high_word);
    if (is_with_constant(&form, CGEN_OP_ASHR) && form.constant == 31 && form.left == low_word)
        high.sign_bits = 32 + low.sign_bits;
    return (Facts){low.zeros | high.zeros << 32, low.ones | high.ones << 32, high.sign_bits, 0};
}

static Facts of_load(const Node *node) {
    uint32_t bits = node->detail.access.bytes * 8U;
    uint32_t width = CGEN_WIDTH_OF(node->type);
    if (!bits || bits >= width)
        return (Facts){0};
    return node->flags & CGEN_FLAG_SIGNED ? (Facts){.sign_bits = width - bits + 1}
                                          : (Facts){.zeros = ~low_bits(bits)};
}

static Facts derive(Function *function, const Node *node, uint32_t depth) {
    const Value *operands = node->operands;
    switch (node->operation) {
    case CGEN_OP_COPY:
        return search(function, operands[0], depth);
    case CGEN_OP_SELECT:
        return either(search(function, operands[1], depth), search(function, operands[2], depth));
    case CGEN_OP_LOAD:
        return of_load(node);
    case CGEN_OP_PACK:
        return of_pair(function, node, depth);
    case CGEN_OP_PART:
    case CGEN_OP_TRUNC:
    case CGEN_OP_ZEXT:
    case CGEN_OP_SEXT: {
        Facts source = search(function, operands[0], depth);
        return source.type ? of_conversion(node, source) : (Facts){0};
    }
    case CGEN_OP_CTPOP:
    case CGEN_OP_CTLZ:
    case CGEN_OP_CTTZ:
        return (Facts){.zeros = zeros_above(CGEN_WIDTH_OF(node->type))};
    default:
        break;
    }
    Compilation *compilation = function->compilation;
    if (node->operation >= CGEN_OP_INTRINSIC)
        return (Facts){.zeros =
                           compilation->family->memory->known_zeros(&compilation->context, node)};
    if (node->operation != CGEN_OP_POINTER_ADD &&
        (node->operation < CGEN_OP_ADD || node->operation > CGEN_OP_SMAX))
        return (Facts){0};
    Facts left = search(function, operands[0], depth);
    Facts right = search(function, operands[1], depth);
    return left.type && right.type ? of_binary(node, left, right) : (Facts){0};
}

/* What a counter keeps from its start when it advances by a step. */
static Facts kept_by_step(Function *function, const Form *advance, uint32_t depth) {
    Facts step = search(function, advance->right, depth);
    Facts facts = {.zeros = low_bits(trailing_ones(step.zeros))};
    if (advance->operation == CGEN_OP_ADD && advance->flags & CGEN_FLAG_NO_SIGNED_WRAP)
        facts.zeros |= step.zeros & sign_of(step);
    return facts;
}

static Facts of_phi(Function *function, Value phi, uint32_t depth) {
    uint32_t count = node_at(function, phi)->operand_count;
    if (!function->folder->is_legal || count > PHI_OPERAND_LIMIT)
        return (Facts){0};
    Facts facts = {UINT64_MAX, UINT64_MAX, 64, 0};
    bool is_counter = false;
    for (uint32_t index = 0; index < count; index++) {
        Value operand = operand_of(function, phi, index);
        Form form = form_of(function, operand);
        if ((form.operation == CGEN_OP_ADD || form.operation == CGEN_OP_POINTER_ADD) &&
            form.left == phi) {
            facts = either(facts, kept_by_step(function, &form, depth));
            is_counter = true;
        } else {
            facts = either(facts, search(function, operand, depth));
        }
    }
    if (is_counter) {
        uint64_t sign = UINT64_C(1) << (CGEN_WIDTH_OF(type_of(function, phi)) - 1);
        facts.zeros &= low_bits(trailing_ones(facts.zeros)) | sign;
    }
    return facts;
}

void facts_record(Function *function, Value value, const Facts *facts) {
    Folder *folder = folder_of(function);
    if (value >= folder->facts.count)
        EXTEND(function->arena, folder->facts, function->values.count + function->values.count / 4);
    folder->facts.items[value] = facts;
}

void forget_facts(Function *function, Value value) {
    if (function->folder && value < function->folder->facts.count)
        function->folder->facts.items[value] = NULL;
}

OUT_OF_LINE static const Facts *work_out(Function *function, Value value, uint32_t depth) {
    static const Facts no_integer = {.sign_bits = 1};
    const Node *node = node_at(function, value);
    if (!is_small_integer(node->type))
        return &no_integer;
    const Facts *facts;
    if (node->operation == CGEN_OP_CONSTANT) {
        facts = complete(function, (Facts){.zeros = ~node->detail.bits, .ones = node->detail.bits},
                         node->type);
    } else if (!depth) {
        return complete(function, (Facts){0}, node->type);
    } else if (node->operation == CGEN_OP_PHI) {
        /* For a cycle that leads back here. */
        facts_record(function, value, complete(function, (Facts){0}, node->type));
        facts = complete(function, of_phi(function, value, depth - 1), node->type);
    } else {
        facts = complete(function, derive(function, node, depth - 1), node->type);
    }
    facts_record(function, value, facts);
    return facts;
}

static inline Facts search(Function *function, Value value, uint32_t depth) {
    const Folder *folder = function->folder;
    value = value_resolve(function, value);
    const Facts *known = value < folder->facts.count ? folder->facts.items[value] : NULL;
    return *(known && known->type == type_of(function, value) ? known
                                                              : work_out(function, value, depth));
}

Facts facts_of(Function *function, Value value) {
    folder_of(function);
    return search(function, value, SEARCH_DEPTH);
}

const Facts *facts_of_node(Function *function, const Node *node) {
    return complete(function, derive(function, node, SEARCH_DEPTH), node->type);
}

KnownBits known_bits(Function *function, Value value) {
    Facts facts = facts_of(function, value);
    return (KnownBits){facts.zeros, facts.ones};
}

uint32_t sign_bits(Function *function, Value value) {
    return facts_of(function, value).sign_bits;
}
