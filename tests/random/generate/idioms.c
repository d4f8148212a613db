/* The shapes of arithmetic that optimisers look for, and near misses of them. None gives poison for
 * any operand, and every float result is exact or correctly rounded.
 *
 *   (name a b)   an instruction, whose dots are spaces; (@name a b) is an intrinsic, and
 *                (!name a b) the value or the flag of `name.with.overflow`
 *   a|b|c        one of these words
 *   _            any operand; a letter is the same one each time, and `x=...` says which
 *   edge, 7      constants; constants.c has the words
 *   type:...     what follows has this type, and not that of the result; see expressions.c
 *
 * Each idiom comes after what its result's type must be. */
#include "generator.h"

enum {
    BOOL = 1 << 0,
    INTS = 1 << 1, /* of more than one bit */
    REALS = 1 << 2,
    ANY = 0,
    SCALAR = 1 << 3,
    VECTOR = 1 << 4,
    FROM_16 = 1 << 5,
    FROM_32 = 1 << 6,
    TO_32 = 1 << 7,
    TO_64 = 1 << 8,
    PAIRS = 1 << 9,   /* of bytes */
    FLOATS = 1 << 10, /* the program may compute with floats */
    VECTORS = 1 << 11,
    WORD = INTS | FROM_32 | TO_32,
};

#define COMPARE "icmp.eq|icmp.ne|" ORDER
#define ORDER "icmp.ult|icmp.ule|icmp.ugt|icmp.uge|icmp.slt|icmp.sle|icmp.sgt|icmp.sge"
#define REAL_ORDER "fcmp.olt|fcmp.ole|fcmp.ogt|fcmp.oge|fcmp.ult|fcmp.ule|fcmp.ugt|fcmp.uge"
#define REAL_COMPARE "fcmp.oeq|fcmp.one|fcmp.ueq|fcmp.une|fcmp.ord|fcmp.uno|" REAL_ORDER
#define EXTREME "@umin|@umax|@smin|@smax"
#define REAL_EXTREME "@minnum|@maxnum|@minnum|@maxnum|@minimum|@maximum|@minimumnum|@maximumnum"
#define ODD "(sitofp i8:(or _ 1))" /* keeps every promise of fast math */
#define OVERFLOW "!uadd|!usub|!sadd|!ssub"

static const struct {
    int needs;
    const char *text;
} idioms[] = {
    /* Plain operations. */
    {INTS, "(add|sub|xor _ _)"},
    {INTS, "(add|sub|mul _ _)"},
    {INTS, "(add|sub|mul|and|or|xor _ _|edge)"},
    {INTS, "(sub 0|edge _)"},
    {INTS, "(shl|lshr|ashr _ shift)"},
    {INTS, "(shl|lshr|ashr _ (and _ amounts))"},
    {INTS, "(" EXTREME " _ _|edge)"},
    {INTS, "(@uadd.sat|@usub.sat|@sadd.sat|@ssub.sat _ _)"},
    {INTS, "(@ctpop|@bitreverse _)"},
    {INTS, "(@ctlz|@cttz|@abs _ flag:0)"},
    {INTS | PAIRS, "(@bswap _)"},
    {INTS, "(@fshl|@fshr _ _ _|shift)"},
    {INTS, "(@fshl|@fshr x x _|shift|octet)"},
    {INTS, "(" OVERFLOW " _ _)"},
    {INTS, "(@ucmp|@scmp int:x int:y)"},
    {INTS | TO_64, "(udiv|sdiv|urem|srem _ positive)"},
    {INTS | TO_32, "(udiv|sdiv|urem|srem _ (or (lshr _ 1) 1))"},
    {INTS | TO_64 | SCALAR, "(sdiv|srem|udiv|urem (ashr _ shift) (or (lshr (lshr _ 1) shift) 1))"},
    {INTS | TO_64, "(sdiv|srem _ (xor positive -1))"},
    {INTS | TO_32 | FROM_16, "(udiv|urem|sdiv|srem (zext|sext narrow:_) (or (and _ 255) 1))"},
    {ANY, "(select bool|flag:_ _ _)"},
    {ANY, "(select bool|flag:_ _|edge edge)"},
    {ANY, "(select bool:c (select bool:c|_ x _) x|_)"},
    {ANY, "(freeze _)"},

    /* Extensions. */
    {INTS, "(zext|sext narrow|bool:_)"},
    {INTS | TO_64, "(trunc wide:_)"},
    {INTS, "(zext|sext narrow:(trunc T:_))"},
    {INTS, "(zext|sext narrow:(trunc T:(lshr|ashr _ shift|octet)))"},
    {INTS, "(add|sub|mul|and|or|xor (zext|sext narrow:_) (zext|sext narrow:_))"},
    {INTS, "(add|sub|and|or|xor|mul _ (zext|sext bool:_))"},
    {INTS, "(add|sub (add|sub _ _) (zext|sext bool:_))"},
    {INTS, "(zext|sext narrow:(add|sub|mul|" EXTREME " _ _|edge))"},
    {INTS, "(zext|sext narrow:(shl|lshr|ashr _ shift))"},
    {INTS | TO_64, "(trunc wide:(lshr|ashr _ shift|middle))"},
    {INTS | TO_64, "(trunc wide:(add|sub|mul|or (zext|sext T:_) _))"},
    {INTS | FROM_16, "(zext.nneg narrow:(lshr _ 1))"},

    /* Masks, fields and bytes. */
    {INTS, "(and (lshr|ashr|shl _ shift|octet) mask|field|255)"},
    {INTS, "(shl|lshr|ashr (and|or|xor _ mask|field|bytes) shift|octet)"},
    {INTS, "(lshr|ashr|shl (shl|lshr|ashr _ s=shift) s|shift)"},
    {INTS, "(lshr|ashr (shl _ s=(and _ amounts)) s)"},
    {INTS, "(and (lshr _ (and _ amounts)) (add (shl 1 (and _ amounts)) -1))"},
    {INTS, "(and _ (xor (shl -1 (and _ amounts)) -1))"},
    {INTS, "(shl (add (shl.nuw 1 (and _ amounts)) -1) (and _ amounts))"},
    {INTS, "(or|xor|and _ (shl 1 (and _ amounts)))"},
    {INTS, "(or|xor|add (and _ m=_|field|bytes) (and _ (xor m -1)))"},
    {INTS, "(xor (and (xor x y) _|field) x|y)"},
    {INTS, "(or (and x y) (and _ (or|xor x y)))"},
    {INTS, "(and|or|xor _ (xor _ -1))"},
    {INTS, "(xor (and|or|xor _ _) -1|_)"},
    {INTS, "(and|or|xor|add (and|or|xor|add _ _|edge) _|edge)"},
    {INTS, "(and|or|xor (and|or|xor x _) (and|or|xor x _))"},
    {INTS, "(or|add|xor (shl _ shift|octet) _)"},
    {INTS, "(shl (add|sub|or _ _|edge) shift)"},
    {INTS, "(or|xor|add (shl x shift) (lshr x|_ shift))"},
    {INTS | PAIRS, "(or (shl x s=(and _ amounts)) (lshr x (and (sub 0 s) amounts)))"},
    {INTS | FROM_16, "(or|xor|add (shl x s=shift) (lshr (lshr x|_ 1) (sub top s)))"},
    {INTS | PAIRS, "(or.disjoint (shl _ middle) (and _ lower))"},
    {INTS | PAIRS, "(or.disjoint (and _ (xor lower -1)) (lshr _ middle))"},
    {INTS | PAIRS, "(or (shl.nuw (zext halved:_) middle) (zext halved:_))"},
    {INTS | FROM_16, "(or (and (shl|lshr x octet) bytes) (and (shl|lshr x|_ octet) bytes))"},
    {INTS | FROM_16, "(or (shl (and _ 255) octet) (and (lshr|ashr _ octet) 255|bytes))"},
    {INTS | FROM_16, "(or (or (shl (zext i8:_) octet) (and x bytes)) (lshr x|_ octet))"},
    {INTS | FROM_16, "(add|sub|mul|xor|" EXTREME " (and (lshr _ octet) 255|lower) _)"},
    {INTS | PAIRS, "(and|or (@bswap (shl|lshr _ octet)) bytes)"},
    {INTS, "(add (@ctpop _) _)"},
    {INTS, "(select bool:(icmp.eq T:x 0) -1|width|edge (@ctlz|@cttz x flag:0))"},
    {INTS, "(select bool:(icmp.ne T:x 0) (@ctlz|@cttz x flag:1) -1|width)"},

    /* Products and sums. */
    {INTS, "(add|sub (mul _ _|edge) _)"},
    {INTS, "(mul (add|sub _ edge) small|edge)"},
    {INTS, "(add|sub (add|sub x _|edge) x|edge)"},
    {INTS, "(add (mul (and _ mask) (and _ mask)) _)"},
    {INTS | FROM_32, "(add (mul (zext|sext i24|i16|i8:_) (zext|sext i24|i16|i25:_)) _|0)"},
    {INTS | FROM_32, "(mul (ashr|lshr _ 7|8|9) (ashr|lshr _ 7|8|9))"},
    {INTS | PAIRS, "(add (mul.nuw (zext halved:_) (zext halved:_)) _)"},
    {INTS | PAIRS, "(add (mul.nsw (sext halved:_) (sext halved:_)) _)"},
    {INTS | TO_64, "(trunc wide:(lshr (mul (zext|sext T:_) (zext|sext T:_)) middle))"},
    {INTS | TO_32, "(trunc wide:(lshr (add (add (zext T:_) (zext T:_)) 0|1) 1|middle))"},
    {INTS | FROM_16, "(add.nuw.nsw (lshr _ 2) (and _ 255))"},
    {INTS | FROM_16, "(add.nsw|sub.nsw (ashr _ 2) small)"},
    {INTS | FROM_16, "(lshr.exact|ashr.exact (shl _ 3) 1|3)"},
    {INTS, "(add (zext bool:(icmp.ult T:s=(add x _) x)) s|_)"},
    {WORD, "(add (add (mul (ashr x 16) (ashr y 16)) _) (mul (sext i16:(trunc T:x)) (sext "
           "i16:(trunc T:y))))"},
    {INTS | FROM_32 | TO_64, "(udiv|urem (and _ mask) (or (lshr _ 8|9|16) 1))"},
    {WORD, "(sdiv|srem (ashr _ 7|8|9) (or (ashr _ 7|8|9) 1))"},
    {WORD, "(add (mul (and x 255) (and y 255)) (mul (lshr x 24) (lshr y 24)))"},

    /* Minimum, maximum and clamp. */
    {INTS, "(select bool:(" ORDER " T:x y) x|y y|x)"},
    {INTS, "(select bool:(" COMPARE " T:x k=edge) x|k k|x|_)"},
    {INTS, "(" EXTREME " (" EXTREME " _ _|edge) _|edge)"},
    {INTS, "(@smin|@umin (@smax|@umax _ 0|small|-128) 255|127|positive)"},
    {INTS, "(@smax (@smin x y) (@smin (@smax x y) _))"},
    {INTS, "(@umax|@smax (@umin x y) (@umin|@smin (@umax x y) _))"},
    {INTS | TO_32, "(trunc wide:(@smin (@smax _ (sext T:least|0)) (zext T:greatest|-1)))"},
    {INTS, "(add (sub (@umax|@smax x y) (@umin|@smin x y)) _)"},
    {INTS, "(select bool:(icmp.slt|icmp.sgt T:x 0|-1) (sub 0 x) x)"},
    {INTS, "(sub|xor (xor|add x s=(ashr x top)) s)"},
    {INTS, "(select bool:(icmp.ugt|icmp.ult T:x y) (sub x y) 0)"},

    /* Conditions. */
    {BOOL, "(" COMPARE " int:_ _)"},
    {BOOL, "(" COMPARE " int:_ _|edge)"},
    {BOOL, "(" ORDER " int:_ 0|-1|1|small|bit|mask)"},
    {BOOL, "(icmp.eq|icmp.ne int:(and _ b=bit|field) 0|b)"},
    {BOOL, "(" COMPARE " int:(add|sub|xor|and|or x _|edge) x|0|edge)"},
    {BOOL, "(" COMPARE " int:(shl|lshr|ashr _ shift) 0|edge)"},
    {BOOL, "(" COMPARE " i32|i64:(zext|sext i1|i8|i16:_) _|edge|0|small)"},
    {BOOL, "(" COMPARE " i64:(zext|sext i32:_) (zext|sext i32:_))"},
    {BOOL, "(" COMPARE " int:(select bool:_ edge|k k=edge) k)"},
    {BOOL, "(and|or (" COMPARE " int:x _|edge) (" COMPARE " int:x _|edge))"},
    {BOOL, "(and|or|xor|add _ _)"},
    {BOOL, "(and|or|xor (xor _ 1) _)"},
    {BOOL, "(" COMPARE " bool:_ _)"},
    {BOOL, "(select bool:_ _|1 _|0)"},
    {BOOL, "(trunc int:(lshr _ shift))"},
    {BOOL, "(" OVERFLOW " int:_ int:_)"},
    {BOOL | SCALAR, "(!umul|!smul int:(ashr _ shift) int:(lshr _ shift))"},
    {BOOL | FLOATS, "(" REAL_COMPARE " real:_ _|edge)"},
    {BOOL | FLOATS, "(" REAL_COMPARE " real:(@fabs|fneg x) x|edge|0x7FF0000000000000)"},
    {BOOL | FLOATS, "(and|or (" REAL_COMPARE " real:x y|edge) (" REAL_COMPARE " real:x|_ y|edge))"},
    {BOOL | FLOATS, "(@is.fpclass real:_ index:3|96|144|504|516|519|60|264|612|896)"},

    /* Floats. The sign and the payload of a NaN never reach an integer. */
    {REALS, "(fadd|fsub|fmul _ _)"},
    {REALS, "(fadd|fsub|fmul _|edge _|edge)"},
    {REALS, "(fadd|fsub (fmul _ _) _)"},
    {REALS, "(fadd|fsub|fmul (fneg|@fabs _) (fneg|@fabs _))"},
    {REALS, "(fneg (fadd|fsub|fmul|" REAL_EXTREME " _ _))"},
    {REALS, "(fneg|@fabs (fneg|@fabs _))"},
    {REALS, "(fmul (fadd|fmul _ _) 0.5|2.0|4.0|-1.0)"},
    {REALS, "(@fma _ _|edge _|edge)"},
    {REALS, "(fneg|@fabs (@fma (fneg|@fabs _) _ (fneg _)))"},
    {REALS, "(@fmuladd (sitofp i4:(trunc int:_)) (uitofp i4:(trunc int:_)) _)"},
    {REALS, "(fadd.contract|fsub.contract (fmul.contract (sitofp i8:_) 0.5|4.0|-3.0) _)"},
    {REALS, "(fsub.contract _ (fmul.contract (uitofp i8:_) (fneg (uitofp bool:_))))"},
    {REALS | SCALAR, "(fdiv _|1.0 _|edge)"},
    {REALS | SCALAR, "(@sqrt (@fabs|fneg _))"},
    {REALS, "(@floor|@ceil|@trunc|@rint|@round|@roundeven _)"},
    {REALS, "(fsub x (@floor x))"},
    {REALS, "(" REAL_EXTREME " _ _|edge)"},
    {REALS, "(" REAL_EXTREME " (" REAL_EXTREME " _ _|edge) _|edge)"},
    {REALS, "(@minnum (@maxnum (fadd|fmul _ _) 0.0|-1.0) 1.0|4.0)"},
    {REALS, "(@maxnum (@minnum _ 1.0) 0.0)"},
    {REALS, "(@maxnum (@minnum x y) (@minnum (@maxnum x y) _))"},
    {REALS, "(select bool:(" REAL_ORDER " T:x y=_|edge) x|y y|x)"},
    {REALS, "(select.nnan.nsz bool:(fcmp.nnan.olt|fcmp.nnan.uge T:x=" ODD " y=" ODD ") x|y y|x)"},
    {REALS, "(fadd.fast|fsub.fast (fmul.nnan.nsz " ODD " 2.0|-4.0) " ODD ")"},
    {REALS, "(fneg (fadd.nsz|fsub.nsz " ODD " 2.0|-4.0))"},
    {REALS, "(select bool:_ (fneg|@fabs x) x|_|edge)"},
    {REALS, "(@copysign _|edge (select bool:(fcmp.ord T:x 0.0) x -1.0))"},
    {REALS | SCALAR, "(@ldexp _ i32:(ashr _ 24|27|29))"},
    {REALS, "(sitofp|uitofp int|bool:_)"},
    {REALS, "(uitofp|sitofp i32:(and (lshr _ octet) 255|65535))"},
    {REALS, "(bitcast bits:(and _ (xor (lshr least 1) -1)))"},
    {REALS, "(bitcast bits:(xor|or (bitcast T:_) least))"},
    {REALS, "(bitcast bits:(and (bitcast T:_) greatest))"},
    {REALS | FROM_32, "(fpext smaller:_)"},
    {REALS | FROM_32, "(@fma (fpext smaller:_) (fpext smaller:(fneg|@fabs _)) _)"},
    {REALS | FROM_32, "(fadd|fmul (fpext smaller:_) (fpext smaller:_))"},
    {REALS | TO_32, "(fptrunc larger:_)"},
    {REALS | TO_32, "(fptrunc larger:(fadd|fmul (fpext T:_) _))"},
    {REALS | TO_32, "(fptrunc larger:(@fma (fpext T:_) _ (fpext T:_)))"},
    {INTS | TO_64 | FLOATS, "(@fptosi.sat|@fptoui.sat real:_)"},
    {INTS | TO_64 | FROM_16 | FLOATS, "(fptosi real:(@minnum (@maxnum _ -2048.0) 30000.0))"},
    {INTS | TO_64 | FROM_16 | FLOATS, "(fptoui real:(@floor|@rint (@minnum (@fabs _) 255.0)))"},
    {WORD | FLOATS, "(bitcast f32:(select bool:(fcmp.uno f32:x 0.0) edge x))"},
    {WORD | FLOATS, "(zext i16:(bitcast f16:(@maxnum _ -4.0)))"},

    /* Vectors. */
    {SCALAR | VECTORS, "(extractelement vector:_ index:0|1)"},
    {SCALAR | VECTORS, "(extractelement quad:_ index:(and _ 3))"},
    {SCALAR | VECTORS | INTS | TO_64,
     "(@vector.reduce.add|@vector.reduce.xor|@vector.reduce.umax|@vector.reduce.smin vector:_)"},
    {SCALAR | VECTORS | BOOL, "(@vector.reduce.or|@vector.reduce.and vector:_)"},
    {SCALAR | VECTORS | INTS | PAIRS | TO_64, "(bitcast pieces:_)"},
    {VECTOR | INTS | PAIRS, "(bitcast pieces:_)"},
    {VECTOR, "(insertelement _ element:_ index:0|1)"},
    {VECTOR, "(insertelement (insertelement edge element:_ index:0) element:_ index:1)"},
    {VECTOR, "(insertelement _ element:_ index:(and _ 1))"},
    {VECTOR, "(shufflevector _ _)"},
    {VECTOR, "(shufflevector vector:x vector:x|_|edge)"},
    {VECTOR | INTS, "(add|sub|mul|" EXTREME " (shufflevector x x) (shufflevector _ _))"},
    {VECTOR | REALS, "(fadd|fmul (shufflevector x (fneg x)) (shufflevector _ _))"},
};

static int properties_of(const Generator *g, Type type) {
    int kind = type.kind == REAL ? REALS : type.bits == 1 ? BOOL : INTS;
    return kind | (type.length ? VECTOR : SCALAR) | (type.bits >= 16 ? FROM_16 : 0) |
           (type.bits >= 32 ? FROM_32 : 0) | (type.bits <= 32 ? TO_32 : 0) |
           (type.bits <= 64 ? TO_64 : 0) | (type.bits % 16 ? 0 : PAIRS) |
           (allows(g, TRAIT_REAL) ? FLOATS : 0) |
           (allows(g, TRAIT_VECTOR) && type.bits <= 64 ? VECTORS : 0);
}

const char *choose_idiom(Generator *g, Type type) {
    int properties = properties_of(g, type);
    for (;;) {
        int index = below(g, G_N_ELEMENTS(idioms));
        if (!(idioms[index].needs & ~properties) &&
            (g->favourites >> index % 64 & 1 || chance(g, 15)))
            return idioms[index].text;
    }
}
