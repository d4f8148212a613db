"""The witness of approximate floats: IR in which each result that may be inexact is so.

The error is up to two units in the last place, and differs with each execution and junk seed.
"""

import re

from rewriting import FLOAT_BITS, Line, bits_of, element_of, rewrite, shaped, splat

ONE = {"half": 0x3c00, "bfloat": 0x3f80, "float": 0x3f800000, "double": 0x3ff << 52}
INEXACT_FLAGS = {"reassoc", "contract", "arcp", "afn"}
INEXACT_BY_FLAG = {"fadd", "fsub", "fmul", "fdiv", "frem", "fma", "sqrt", "fptrunc", "amdgcn.rcp",
                   "amdgcn.sqrt"}
ALWAYS_INEXACT = {"fmuladd", "exp", "exp2", "exp10", "log", "log2", "log10", "sin", "cos", "pow",
                  "powi"}
# Two bits of a hardware register that the simulator does not have, and fills with junk.
TWO_JUNK_BITS = "call i32 @llvm.amdgcn.s.getreg(i32 2052)"
# A function that may flush denormals need not.
FLUSHING = re.compile(r' "denormal-fp-math(?:-f32)?"="[^"]*"')


def nudge(line: Line, type_: str, value: str, lines: list[str]) -> str:
    """Multiplies by a float that is 2 or 4 steps below 1, or 1 or 2 steps above."""
    element, integer = element_of(type_), f"i{bits_of(type_)}"
    junk = line.add(TWO_JUNK_BITS, lines)
    table = line.add(f"lshr i32 {0x6520}, " + line.add(f"shl i32 {junk}, 2", lines), lines)
    steps = line.add(f"and i32 {table}, 15", lines)
    if integer != "i32":
        steps = line.add(f"{'zext' if integer == 'i64' else 'trunc'} i32 {steps} to {integer}",
                         lines)
    bits = line.add(f"add {integer} {steps}, {ONE[element] - 4}", lines)
    factor = line.add(f"bitcast {integer} {bits} to {element}", lines)
    if type_ != element:
        first = line.add(f"insertelement {type_} poison, {element} {factor}, i32 0", lines)
        factor = line.add(f"shufflevector {type_} {first}, {type_} poison, "
                          f"{shaped(type_, 'i32')} zeroinitializer", lines)
    return line.add(f"fmul {type_} {value}, {factor}", lines)


def flip_zero(line: Line) -> None:
    type_, mask = line.type, shaped(line.type, "i1")
    heads = line.add(f"icmp ult i32 {line.add(TWO_JUNK_BITS)}, 2")
    negated = line.add(f"fneg {type_} {line.value}")
    either = line.add(f"select i1 {heads}, {type_} {negated}, {type_} {line.value}")
    is_zero = line.add(f"fcmp oeq {type_} {line.value}, zeroinitializer")
    line.value = line.add(f"select {mask} {is_zero}, {type_} {either}, {type_} {line.value}")


def use_reciprocal(line: Line) -> None:
    """It may overflow where the quotient does not."""
    type_, (dividend, divisor) = line.type, line.values[:2]
    reciprocal = line.add(f"fdiv {type_} {splat(type_, 1.0)}, {divisor}", line.before)
    line.text = f"fmul {type_} {dividend}, {reciprocal}"
    if line.operation == "frem":
        quotient = line.add(f"call {type_} @llvm.trunc({type_} "
                            f"{nudge(line, type_, line.value, line.after)})")
        product = line.add(f"fmul {type_} {quotient}, {divisor}")
        line.value = line.add(f"fsub {type_} {dividend}, {product}")


def loosen(line: Line) -> None:
    type_, operation = line.type, line.operation
    if element_of(type_) not in FLOAT_BITS:
        return
    if operation == "fmuladd" or (operation in ("fadd", "fsub") and "reassoc" in line.flags):
        # An error in a term outlasts a sum that cancels.
        first = f"{type_} {line.values[0]}"
        line.text = line.text.replace(
            first, f"{type_} {nudge(line, type_, line.values[0], line.before)}", 1)
    if operation in ("fdiv", "frem") and line.flags & {"arcp", "afn"}:
        use_reciprocal(line)
    may_be_inexact = line.flags & INEXACT_FLAGS or "!fpmath" in line.text
    if operation in ALWAYS_INEXACT or (operation in INEXACT_BY_FLAG and may_be_inexact):
        line.value = nudge(line, type_, line.value, line.after)
    has_any_zero = "nsz" in line.flags and operation not in ("fcmp", "phi")
    if has_any_zero or operation in ("minnum", "maxnum"):
        flip_zero(line)


def approximate_witness(text: str) -> str:
    return rewrite(FLUSHING.sub(' "keeps-denormals"', text), loosen)
