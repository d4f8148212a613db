"""The rules by which cgen's code may write other words than llc's.

No rule looks at a name, or excuses a kernel for what it contains. Each runs witnesses: llc's code
for the same kernel and data, with choices that the IR leaves open made otherwise. A word is open
if a witness writes it otherwise, and a whole run is undefined if a witness cannot end.
"""

import argparse
import math
import re
import struct
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from approximate import approximate_witness
from launch import Launch, Program, Result, Words, extract
from common.llc import LLVM, Crash, Failure, Target, cached, reference_code_object, run
from rewriting import FLOAT_BITS
from undefined import CHOICES, undefined_witness

TRIALS = 12
# Stands for the access at which cgen's code has faulted: no witness writes here.
FAULT = -1
# How many times as far from llc's value as the farthest witness an approximate one may be.
MARGIN = 4
# For each type: its format, and its bytes. A bfloat is the upper half of a float.
FORMATS = {"half": ("e", 2), "bfloat": ("f", 2), "float": ("f", 4), "double": ("d", 8),
           "i8": ("B", 1), "i16": ("h", 2), "i32": ("i", 4), "i64": ("q", 8)}
STORED_TYPE = re.compile(
    r"(?:store(?: atomic| volatile)*|atomicrmw [^,]*,|\.(?:store|atomic)\.[\w.]*\()"
    r" ?(?:<\d+ x )?(\w+)\b(?![^,\n]*, ptr addrspace\([35]\))")
LANES_IN_STEP = re.compile(r'@llvm\.amdgcn\.wave\.barrier|fence syncscope\("wavefront')


class NoWitness(Exception):
    """llc cannot compile it, so its rule explains nothing."""


class Undefined(Exception):
    """The IR says nothing of this run."""


@dataclass
class Subject:
    """A kernel, and llc's code for it."""
    options: argparse.Namespace
    target: Target
    source: Path
    kernel: str
    unlinked: Path
    theirs: Program

    @cached_property
    def text(self) -> str:
        return extract(self.target, self.source, self.kernel)

    @cached_property
    def floats(self) -> list[str]:
        return [name for name in FLOAT_BITS if re.search(rf"\b{name}\b", self.text)]

    @cached_property
    def stored_types(self) -> list[str]:
        """An integer or a copy may hold the bits of any of its floats."""
        stored = set(STORED_TYPE.findall(self.text)) & FORMATS.keys()
        hides_floats = not stored <= FLOAT_BITS.keys() or "@llvm.memcpy" in self.text
        return sorted(stored.union(self.floats if hides_floats else []))

    def compile(self, witness: str, level: str = "-O1") -> Program:
        with tempfile.NamedTemporaryFile("w", suffix=".ll") as file:
            file.write(witness)
            file.flush()
            try:
                return Program(self.options,
                               reference_code_object(self.target, Path(file.name), level))
            except Failure as failure:
                raise NoWitness from failure

    @cached_property
    def approximate(self) -> Program:
        return self.compile(approximate_witness(self.text))

    def defined(self, choice: int) -> Program:
        checked = extract(self.target, self.source, self.kernel,
                          "always-inline,function(bounds-checking<trap>)")
        return self.compile(undefined_witness(checked, choice))


def numbers_at(words: Words, address: int, type_: str) -> list[float]:
    """The numbers of a type that overlap a word."""
    code, size = FORMATS[type_]
    start = address - address % max(size, 4)
    raw = b"".join(struct.pack("<I", words.get(start + at, 0)) for at in range(0, size, 4))
    if type_ == "bfloat":
        raw = b"\0\0" + raw[:2] + b"\0\0" + raw[2:]
    return [number for (number,) in struct.iter_unpack("<" + code, raw)]


def distance(first: float, second: float) -> float:
    if first == second or (math.isnan(first) and math.isnan(second)):
        return 0
    return abs(first - second) if math.isfinite(first - second) else math.inf


@dataclass
class Case:
    """A launch in which the two disagree. `left` has the words that no rule has explained yet."""
    subject: Subject
    launch: Launch
    theirs: Result
    ours: Words
    left: set[int]

    def witness(self, program: Program, junk: int, *more: str) -> Words:
        steps = 100 * self.theirs.statistics["instructions"] + 10000
        try:
            return program.run(replace(self.launch, steps=steps, junk=junk,
                                       more=(*self.launch.more, *more))).words
        except Crash:
            raise
        except Failure as failure:
            raise Undefined(failure) from None

    def allow_changed(self, base: Words, witnesses: Iterator[Words]) -> None:
        """Allows the words in which a witness differs from the base. If one writes to a new place,
        then so may cgen's code."""
        for trial, words in enumerate(witnesses):
            moves = bool(words.keys() - base.keys())
            self.left = {at for at in self.left
                         if words.get(at) == base.get(at) and (at in base or not moves)}
            if not self.left or (trial > 0 and words == base):
                return

    def is_close(self, address: int, witnesses: list[Words]) -> bool:
        theirs = self.theirs.words
        if address not in theirs or address not in self.ours:
            return any(words.get(address) != theirs.get(address) for words in witnesses)
        for type_ in self.subject.stored_types:
            centres, ours, *others = (numbers_at(words, address, type_)
                                      for words in (theirs, self.ours, *witnesses))
            reaches = [max(distance(centre, other[index]) for other in others)
                       for index, centre in enumerate(centres)]
            if any(words.get(address) != theirs[address] for words in witnesses) and all(
                    distance(centre, our) <= MARGIN * reach
                    for centre, our, reach in zip(centres, ours, reaches)):
                return True
        return False


def any_nan(case: Case) -> None:
    """The IR leaves the sign and the payload of a NaN open."""
    def are_nans(address: int, type_: str) -> bool:
        theirs, ours = (numbers_at(words, address, type_)
                        for words in (case.theirs.words, case.ours))
        return all(repr(first) == repr(second) for first, second in zip(theirs, ours))

    floats = FLOAT_BITS.keys() & case.subject.stored_types
    case.left = {at for at in case.left if at not in case.ours or at not in case.theirs.words
                 or not any(are_nans(at, type_) for type_ in floats)}


def approximate_floats(case: Case) -> None:
    """Fast-math, fmuladd, library functions: see approximate.py."""
    if not case.subject.floats:
        return
    program, witnesses = case.subject.approximate, []
    while case.left and len(witnesses) < TRIALS:
        try:
            witnesses += [case.witness(program, len(witnesses) + junk) for junk in range(3)]
        except Undefined:
            return
        case.left = {at for at in case.left if not case.is_close(at, witnesses)}
        if witnesses[0] == witnesses[1] == witnesses[2]:
            return


def unset_memory(case: Case) -> None:
    """The same code, with other junk in LDS, scratch and registers, and waves in another order."""
    if case.theirs.statistics["lds-out-of-range"]:
        raise Undefined("llc's code leaves its LDS")
    case.allow_changed(case.theirs.words,
                       (case.witness(case.subject.theirs, junk) for junk in range(1, TRIALS)))


def undefined_values(case: Case) -> None:
    """Poison, undef, division by zero, indices out of range, misalignment: see undefined.py.
    These witnesses round otherwise than llc's code may, so they are held against each other."""
    base = case.witness(case.subject.defined(0), 0)
    case.left = {at for at in case.left if at == FAULT or base.get(at) != case.ours.get(at)}
    case.allow_changed(base, (case.witness(case.subject.defined(choice), 0)
                              for choice in range(1, CHOICES) if case.left))


def races(case: Case) -> None:
    """The same code, with junk in the bytes for which the simulator finds a race."""
    scope = "waves" if LANES_IN_STEP.search(case.subject.text) else "items"
    case.allow_changed(case.theirs.words,
                       (case.witness(case.subject.theirs, junk, f"--races={scope}")
                        for junk in range(TRIALS)))


def unoptimised(case: Case) -> None:
    """Where llc's code at -O0 writes what cgen's does, llc's at -O2 is no better a reference."""
    try:
        words = case.witness(case.subject.compile(case.subject.text, "-O0"), 0)
    except Undefined:
        return
    case.left = {at for at in case.left if at == FAULT or words.get(at) != case.ours.get(at)}


def addresses(case: Case) -> None:
    """The same code, linked to lie elsewhere: the IR does not say where functions and data are."""
    subject = case.subject
    moved = cached(f"{subject.theirs.key}.moved", lambda path: run(
        LLVM / "ld.lld", "-shared", "--image-base=0x5000", subject.unlinked, "-o", path))
    case.allow_changed(case.theirs.words, iter([case.witness(Program(subject.options, moved), 0)]))


RULES: dict[str, Callable[[Case], None]] = {
    "NaN": any_nan, "unset": unset_memory, "approximate": approximate_floats,
    "undefined": undefined_values, "race": races, "address": addresses, "llc -O0": unoptimised}
