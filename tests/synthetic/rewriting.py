"""Takes apart the lines of IR as opt prints it, and builds those that replace one."""

import re
from collections.abc import Callable
from itertools import count

SCALAR = r"(?:i\d+|half|bfloat|float|double|ptr(?: addrspace\(\d+\))?)"
TYPE = rf"(?:<\d+ x {SCALAR}>|\b{SCALAR}(?![\w.]))"
FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64}
FAST_MATH = {"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"}
FLAGS = FAST_MATH | {"fast", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign"}
FLAG = re.compile(rf" ({'|'.join(FLAGS)})(?= )")
# What a call or a function promises of its values, which a witness must not count on.
PROMISE = re.compile(r' (?:noundef|(?:range|nofpclass)\([^)]*\)|"no-[a-z-]*-fp-math"="true")')
INSTRUCTION = re.compile(r'  (?:(%(?:[-\w$.]+|"[^"]*")) = )?(?:(?:must|no)?tail )?([a-z]+)(.*)')
CALLEE = re.compile(r"(.*?) @llvm\.([\w.]+)\((.*)\)")
SUFFIX = re.compile(r"(\.(v\d+)?(i\d+|b?f\d+|p\d+))+$")

serial_numbers = count()


def split_operands(text: str) -> list[str]:
    """At the commas outside brackets."""
    operands, depth = [""], 0
    for character in text:
        depth += (character in "([{<") - (character in ")]}>")
        if character == "," and depth == 0:
            operands.append("")
        else:
            operands[-1] += character
    return [operand.strip() for operand in operands]


def element_of(type_: str) -> str:
    return type_.partition(" x ")[2][:-1] or type_


def length_of(type_: str) -> int:
    return int(type_[1:].split()[0]) if type_.startswith("<") else 1


def shaped(type_: str, element: str) -> str:
    """The type with other elements."""
    return f"{type_.partition(' x ')[0]} x {element}>" if type_.startswith("<") else element


def bits_of(type_: str) -> int:
    element = element_of(type_)
    return FLOAT_BITS.get(element) or int(element[1:])


def splat(type_: str, value: object) -> str:
    return f"splat ({element_of(type_)} {value})" if type_.startswith("<") else str(value)


class Line:
    """An instruction. An intrinsic counts as an operation, named without `llvm.` and its types.

    `types` and `values` are those of the operands; `type` is that of a call's or a cast's result,
    else that of the first operand. Types other than scalars and vectors are empty."""

    def __init__(self, match: re.Match[str]):
        self.result, self.operation, rest = match.groups()
        self.flags = set(FLAG.findall(rest))
        self.flags |= FAST_MATH if "fast" in self.flags else set()
        self.text = FLAG.sub("", match[0].partition(" = ")[2] if self.result else match[0])
        self.before: list[str] = []
        self.after: list[str] = []
        self.value = self.fresh_name()  # the result as it stands
        self.first_value = self.value
        self.read_operands(FLAG.sub("", rest))

    def read_operands(self, rest: str) -> None:
        outer = ""
        if self.operation == "call" and (call := CALLEE.match(rest)):
            outer, self.operation, rest = call[1], SUFFIX.sub("", call[2]), call[3]
        elif cast := re.fullmatch(rf"(.*) to ({TYPE})(?:, !.*)?", rest):
            rest, outer = cast.groups()
        self.types: list[str] = []
        self.values: list[str] = []
        for operand in split_operands(rest):
            typed = re.match(rf"(?:[a-z]+ )*?({TYPE}) ?(.*)", operand)
            self.types.append(typed[1] if typed else "".join(self.types[-1:]))
            self.values.append(typed[2] if typed else operand)
        result_type = re.search(rf"({TYPE})$", outer)
        self.type = result_type[1] if result_type else "" if outer else self.types[0]

    @staticmethod
    def fresh_name() -> str:
        return f"%witness.{next(serial_numbers)}"

    def add(self, text: str, lines: list[str] | None = None) -> str:
        """Adds an instruction, by default after this one, and returns its result."""
        name = self.fresh_name()
        (self.after if lines is None else lines).append(f"{name} = {text}")
        return name

    def __str__(self) -> str:
        own = f"{self.first_value} = {self.text}" if self.result else self.text
        text = "\n  ".join(["", *self.before, own, *self.after])[1:]
        return re.sub(rf"{self.value}\b", lambda _: self.result, text)


def rewrite(text: str, change: Callable[[Line], None]) -> str:
    """Lets `change` add to each instruction. All flags and promises go."""
    lines = PROMISE.sub("", text).split("\n")
    for index, source in enumerate(lines):
        if match := INSTRUCTION.fullmatch(source):
            line = Line(match)
            change(line)
            lines[index] = str(line)
    return "\n".join(lines)
