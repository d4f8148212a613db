"""The witnesses of undefined values: IR that traps at undefined behaviour, and in which poison,
undef and fresh private memory have a chosen value. The conditions are those of LLVM's LangRef."""

import re
from collections.abc import Callable, Iterator

from rewriting import (FLOAT_BITS, TYPE, Line, bits_of, element_of, length_of, rewrite, shaped,
                       splat)

TRAP_IF = """
define internal void @witness.trap.if(i1 %condition) alwaysinline {
  br i1 %condition, label %trap, label %done
trap:
  call void @llvm.trap()
  unreachable
done:
  ret void
}
"""
OPEN_CONSTANT = re.compile(r"(?<![\w.%@])(?:undef|poison)(?![\w.])")
# What an open integer or float is in each witness but the first, where it is zero.
INTEGERS, FLOATS = [int("a5" * 16, 16), 1], [-1.34375, 1000.0]
CHOICES = 1 + len(INTEGERS)
EMPTY_ASSEMBLY = re.compile(rf'call {TYPE} asm (?:sideeffect )?"(?:;[^"\\]*)?", "=(?![^"]*,\d)')
NOT_FINITE = {"nnan": 0x003, "ninf": 0x204}  # as classes of llvm.is.fpclass

# A condition yields instructions that are true, for each element, where the result is poison.
Condition = Callable[[Line], Iterator[str]]


def always(line: Line) -> str:
    return f"icmp eq {shaped(line.type, 'i1')} zeroinitializer, zeroinitializer"


def long_shift(line: Line) -> Iterator[str]:
    yield f"icmp uge {line.type} {line.values[1]}, {splat(line.type, bits_of(line.type))}"


def bad_division(line: Line) -> Iterator[str]:
    type_ = line.type
    yield f"icmp eq {type_} {line.values[1]}, zeroinitializer"
    if line.operation[0] == "s":
        least = line.add(f"xor {type_} {line.values[0]}, {splat(type_, 1 << bits_of(type_) - 1)}")
        minus_one = line.add(f"xor {type_} {line.values[1]}, {splat(type_, -1)}")
        yield f"icmp eq {type_} {line.add(f'or {type_} {least}, {minus_one}')}, zeroinitializer"


def conversion_overflows(line: Line) -> Iterator[str]:
    source, bits = line.types[0], bits_of(line.type)
    wide, value = shaped(source, "double"), line.values[0]
    if wide != source:
        value = line.add(f"fpext {source} {value} to {wide}")
    low, high = (-1 - 2**(bits - 1), 2**(bits - 1)) if line.operation == "fptosi" else (-1, 2**bits)
    yield f"fcmp ule {wide} {value}, {splat(wide, f'{float(low):.1f}')}"
    yield f"fcmp uge {wide} {value}, {splat(wide, f'{float(high):.1f}')}"


def unpicked_elements(line: Line) -> Iterator[str]:
    mask = line.values[2]
    if "poison" in mask:
        picks = mask.replace("poison", "-1") if "<" in mask else splat(line.types[2], -1)
        yield f"icmp slt {line.types[2]} {picks}, zeroinitializer"


def poisonous_operand(line: Line) -> Iterator[str]:
    if line.values[1] == "true":
        operand = 1 << bits_of(line.type) - 1 if line.operation == "abs" else 0
        yield f"icmp eq {line.type} {line.values[0]}, {splat(line.type, operand)}"


def signalling_operand(line: Line) -> Iterator[str]:
    """It may or may not be taken for a quiet NaN."""
    for value in line.values:
        yield f"call {shaped(line.type, 'i1')} @llvm.is.fpclass({line.type} {value}, i32 1)"


def no_predicate(line: Line) -> Iterator[str]:
    if int(line.values[2]) not in (range(32, 42) if "icmp" in line.operation else range(16)):
        yield always(line)


def empty_assembly(line: Line) -> Iterator[str]:
    """A mere comment sets no result, unless that is tied to an input."""
    if EMPTY_ASSEMBLY.search(line.text):
        yield always(line)


def wraps(line: Line, extension: str) -> str:
    type_ = line.type
    if line.operation == "trunc":
        back = line.add(f"{extension} {type_} {line.value} to {line.types[0]}")
        return f"icmp ne {line.types[0]} {back}, {line.values[0]}"
    wide = shaped(type_, f"i{2 * bits_of(type_)}")
    left, right, result = (line.add(f"{extension} {type_} {value} to {wide}")
                           for value in (*line.values[:2], line.value))
    return f"icmp ne {wide} {line.add(f'{line.operation} {wide} {left}, {right}')}, {result}"


def broken_flags(line: Line) -> Iterator[str]:
    type_, values = line.types[0], line.values
    if line.operation in ("add", "sub", "mul", "shl", "trunc"):
        for flag in sorted(line.flags):
            yield wraps(line, "sext" if flag == "nsw" else "zext")
    if "exact" in line.flags:
        inverse = "mul" if "div" in line.operation else "shl"
        back = line.add(f"{inverse} {type_} {line.value}, {values[1]}")
        yield f"icmp ne {type_} {back}, {values[0]}"
    if "disjoint" in line.flags:
        common = line.add(f"and {type_} {values[0]}, {values[1]}")
        yield f"icmp ne {type_} {common}, zeroinitializer"
    if "nneg" in line.flags:
        yield f"icmp slt {type_} {values[0]}, zeroinitializer"
    if "samesign" in line.flags and "ptr" not in type_:
        signs = line.add(f"xor {type_} {values[0]}, {values[1]}")
        yield f"icmp slt {type_} {signs}, zeroinitializer"


def not_finite(line: Line) -> Iterator[str]:
    classes = sum(bits for flag, bits in NOT_FINITE.items() if flag in line.flags)
    operands = [] if line.operation == "select" else list(zip(line.types, line.values))
    for type_, value in [*operands, (result_type(line), line.value)]:
        if classes and element_of(type_) in FLOAT_BITS and not value.startswith("!"):
            yield f"call {shaped(type_, 'i1')} @llvm.is.fpclass({type_} {value}, i32 {classes})"


def no_such_element(line: Line) -> Iterator[str]:
    at = 1 if line.operation == "extractelement" else 2
    yield f"icmp uge {line.types[at]} {line.values[at]}, {length_of(line.type)}"


def set_padding(line: Line) -> Iterator[str]:
    """No store of the same type has left bits there."""
    bits = length_of(line.type) * bits_of(line.type) if element_of(line.type)[0] == "i" else 0
    if bits % 8:
        whole = f"i{bits + -bits % 8}"
        loaded = line.add(f"load {whole}, {line.types[1]} {line.values[1]}, align 1")
        yield f"icmp uge {whole} {loaded}, {1 << bits}"


def lanes_disagree(line: Line) -> Iterator[str]:
    """The number of the lane must be uniform."""
    lane = line.values[1].split()[-1]
    first = line.add(f"call i32 @llvm.amdgcn.readfirstlane.i32(i32 {lane})")
    differs = line.add(f"icmp ne i32 {lane}, {first}")
    others = line.add(f"call i64 @llvm.amdgcn.ballot.i64(i1 {differs})")
    yield f"icmp ne i64 {others}, 0"


# These yield one truth for all elements.
WHOLE_CONDITIONS: dict[str, Condition] = {
    **dict.fromkeys(["extractelement", "insertelement"], no_such_element),
    **dict.fromkeys(["amdgcn.readlane", "amdgcn.writelane"], lanes_disagree),
    "load": set_padding,
}
CONDITIONS: dict[str, Condition] = {
    **dict.fromkeys(["shl", "lshr", "ashr"], long_shift),
    **dict.fromkeys(["udiv", "sdiv", "urem", "srem"], bad_division),
    **dict.fromkeys(["fptosi", "fptoui"], conversion_overflows),
    **dict.fromkeys(["ctlz", "cttz", "abs"], poisonous_operand),
    **dict.fromkeys(["minnum", "maxnum"], signalling_operand),
    **dict.fromkeys(["amdgcn.icmp", "amdgcn.fcmp"], no_predicate),
    "call": empty_assembly,
    "shufflevector": unpicked_elements,
}


def result_type(line: Line) -> str:
    if line.operation in ("icmp", "fcmp"):
        return shaped(line.type, "i1")
    if line.operation == "shufflevector":
        return shaped(line.types[2], element_of(line.type))
    if line.operation == "select":
        return line.types[1]
    return element_of(line.type) if line.operation == "extractelement" else line.type


def chosen(type_: str, choice: int) -> str:
    element = element_of(type_)
    if not choice or not type_:
        return "zeroinitializer"
    if element.startswith("ptr"):
        return splat(type_, f"inttoptr (i32 {256 * choice} to {element})")
    if element in FLOAT_BITS:
        return splat(type_, FLOATS[choice - 1] * (1.1 if element == "double" else 1))
    return splat(type_, INTEGERS[choice - 1] % (1 << bits_of(type_)))


def choose_constants(line: Line, choice: int) -> None:
    """A constant's type is the last before it."""
    def replace(match: re.Match[str]) -> str:
        before = line.text[:match.start()]
        if line.operation == "shufflevector" and len(re.findall(r"<\d+ x ", before)) == 3:
            return "zeroinitializer"
        before = re.sub(r"(?<=[> ] )(<[a-z].*?>|splat \(.*?\))", "", before)
        is_aggregate = re.search(r"(?:[]}]|%[\w.\"]+) $", before) or (
            line.operation == "phi" and not re.match(f"phi {TYPE} ", before))
        return chosen("" if is_aggregate else re.findall(TYPE, before)[-1], choice)

    line.text = OPEN_CONSTANT.sub(replace, line.text)


def replace_poison(line: Line, choice: int) -> None:
    type_ = result_type(line)
    mask = shaped(type_, "i1")
    conditions = [] if line.operation == "call" else [*broken_flags(line), *not_finite(line)]
    if line.operation in CONDITIONS:
        conditions += CONDITIONS[line.operation](line)
    if line.operation in WHOLE_CONDITIONS:
        mask, conditions = "i1", list(WHOLE_CONDITIONS[line.operation](line))
    for condition in conditions:
        line.value = line.add(f"select {mask} {line.add(condition)}, "
                              f"{type_} {chosen(type_, choice)}, {type_} {line.value}")


def trap_if(line: Line, condition: str) -> None:
    line.before.append(f"call void @witness.trap.if(i1 {line.add(condition, line.before)})")


def check_pointer(line: Line) -> None:
    at = 0 if line.operation in ("atomicrmw", "cmpxchg") else 1
    pointer = line.values[at].split()[0]
    alignment = re.search(r", align (\d+)", line.text)
    if OPEN_CONSTANT.match(pointer):
        line.before.append("call void @llvm.trap()")
    elif alignment and pointer.startswith("%"):
        address = line.add(f"ptrtoint {line.types[at]} {pointer} to i32", line.before)
        rest = line.add(f"and i32 {address}, {int(alignment[1]) - 1}", line.before)
        trap_if(line, f"icmp ne i32 {rest}, 0")


def fill_allocation(line: Line, choice: int) -> None:
    if fixed := re.fullmatch(r"alloca (.*[^\d ]|i\d+), align \d+, addrspace\(5\)", line.text):
        end = line.add(f"getelementptr {fixed[1]}, ptr null, i32 1")
        size = line.add(f"ptrtoint ptr {end} to i32")
        line.after.append(f"call void @llvm.memset(ptr addrspace(5) {line.value}, "
                          f"i8 {chosen('i8', choice)}, i32 {size}, i1 false)")


def define(line: Line, choice: int) -> None:
    choose_constants(line, choice)
    if line.operation in ("load", "store", "atomicrmw", "cmpxchg"):
        check_pointer(line)
    if line.operation == "alloca":
        fill_allocation(line, choice)
    elif line.operation == "assume":
        trap_if(line, f"xor i1 {line.values[0]}, true")
    elif line.operation == "unreachable":
        line.before.append("call void @llvm.trap()")
    elif line.result and line.type and line.operation not in ("phi", "getelementptr"):
        replace_poison(line, choice)


def undefined_witness(text: str, choice: int) -> str:
    return rewrite(text, lambda line: define(line, choice)) + TRAP_IF
