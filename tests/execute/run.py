#!/usr/bin/env python3
"""Runs the kernels of an IR file on the simulator, with llc's code and with cgen's.
cgen's must also pass the checker of waits and hazards.

usage: run.py BIN_DIR FILE.ll [--target gfx900] [--compiler llc]

Comments in the file say what to do. Expressions are Python, in which `wave` is the wave's size and
the functions of `math` are known. A line that ends in a backslash goes on in the next comment.

    ; TARGETS: gfx942 gfx1100:+wavefrontsize64    in place of the usual processors
    ; SKIP: gfx700 gfx803                         the usual ones but for these
    ; FLAGS: -x=y                                 for both compilers
    ; CGEN: --link x.bc                           for cgen; llc's code is then not run
    ; LINK: Inputs/callee.ll                      compiled by the other compiler, and linked in
    ; LET: a = [i * i for i in range(64)]         a statement, for use in later lines
    ; LAUNCH: kernel --global-size 64 --local-size 64 i32[64] i32[]:{a}
    ; EXPECT 0: [x + 1 for x in a]                argument 0 after that launch
    ; NEAR 0: [sin(x) for x in a]                 likewise, within a relative 1e-6

A launch is cgen-run's command line, in which {expression} stands for a number or a list. Integers
compare modulo their width. None matches anything. A buffer without an expectation must not change.
"""

import argparse
import math
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

TARGETS = ["gfx700", "gfx700:-flat-for-global", "gfx803", "gfx900", "gfx90a", "gfx942", "gfx1010",
           "gfx1030", "gfx1030:+wavefrontsize64", "gfx1100", "gfx1100:+wavefrontsize64", "gfx1200",
           "gfx1200:+wavefrontsize64"]
COMPILERS = ["llc", "cgen -O0", "cgen -O2"]


class Failure(Exception):
    pass


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    if done.returncode:
        raise Failure(f"{Path(command[0]).name}, status {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def read_directives(source):
    text = re.sub(r"\\\n;", " ", source.read_text())
    return re.findall(r"^; (TARGETS|SKIP|FLAGS|CGEN|LINK|LET|LAUNCH|EXPECT|NEAR) ?(\d*): *(.*)$",
                      text, re.MULTILINE)


def words_of(directives, wanted):
    return [word for kind, _, text in directives if kind == wanted for word in text.split()]


def compile_file(options, compiler, target, source, flags, filetype, output):
    processor, _, features = target.partition(":")
    name, *level = compiler.split()
    program = ["llc-22"] if name == "llc" else [options.bin / "cgen", "-verify-machineinstrs"]
    run(*program, *level, "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={processor}", f"-mattr={features}",
        *flags, f"-filetype={filetype}", source, "-o", output)
    return output


def build(options, directives, compiler, target, folder):
    flags = words_of(directives, "FLAGS") + words_of(directives, "CGEN")
    linked = [options.file.parent / name for name in words_of(directives, "LINK")]
    code_object = folder / "kernel.hsaco"
    if compiler != "llc" and not linked:
        return compile_file(options, compiler, target, options.file, flags, "hsaco", code_object)
    other = "cgen" if compiler == "llc" else "llc"
    objects = [compile_file(options, other if index else compiler, target, source, flags, "obj",
                            folder / f"{index}.o")
               for index, source in enumerate([options.file, *linked])]
    run("ld.lld-22", "-shared", *objects, "-o", code_object)
    return code_object


def check_waits(options, code_object):
    try:
        run(options.bin / "cgen-mc", "-check", code_object)
    except Failure as failure:
        if "does not know the rules" not in str(failure):
            raise


def to_single(value):
    return struct.unpack("f", struct.pack("f", value))[0]


def matches(element, printed, wanted, tolerance):
    if wanted is None:
        return True
    if element[0] != "f":
        return (int(printed, 0) - wanted) % 2 ** int(element[1:]) == 0
    got = float(printed)
    if element == "f32":
        got, wanted = to_single(got), to_single(wanted)
    return math.isclose(got, wanted, rel_tol=tolerance) or math.isnan(got) and math.isnan(wanted)


def spell(value):
    return ",".join(map(repr, value)) if hasattr(value, "__iter__") else repr(value)


class Launch:
    def __init__(self, options, code_object, line, names):
        words = re.sub(r"\{(.*?)\}", lambda match: spell(eval(match[1], names)), line).split()
        self.kernel = words[0]
        self.arguments = [word for before, word in zip(words, words[1:])
                          if not (before.startswith("--") or word.startswith("--"))]
        output = run(options.bin / "cgen-run", code_object, *words)
        self.unchecked = dict(re.findall(r"^argument (\d+): (.*)$", output, re.MULTILINE))

    def check(self, index, wanted, tolerance):
        place = f"{self.kernel}: argument {index}"
        if index not in self.unchecked:
            raise Failure(f"{place} has not changed")
        printed = self.unchecked.pop(index).split()
        element = re.search(r"(\w+)\[", self.arguments[int(index)])[1]
        if len(printed) != len(wanted):
            raise Failure(f"{place} has {len(printed)} elements, expected {len(wanted)}")
        for position, (got, value) in enumerate(zip(printed, wanted)):
            if not matches(element, got, value, tolerance):
                raise Failure(f"{place} element {position} is {got}, expected {value}")


def check(options, directives, code_object, target):
    is_wave32 = re.match(r"gfx\d{4}", target) and "+wavefrontsize64" not in target
    names = {**vars(math), "wave": 32 if is_wave32 else 64, "single": to_single}
    launches = []
    for kind, index, text in directives:
        if kind == "LET":
            exec(text, names)
        elif kind == "LAUNCH":
            launches.append(Launch(options, code_object, text, names))
        elif kind in ("EXPECT", "NEAR"):
            launches[-1].check(index, list(eval(text, names)), 1e-6 if kind == "NEAR" else 0)
    if not launches:
        raise Failure("the file has no launch")
    for launch in launches:
        if launch.unchecked:
            raise Failure(f"{launch.kernel}: argument {min(launch.unchecked)} has changed")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("bin", type=Path)
    parser.add_argument("file", type=Path)
    parser.add_argument("--target", action="append")
    parser.add_argument("--compiler", action="append")
    options = parser.parse_args()
    directives = read_directives(options.file)
    targets = [target for target in options.target or words_of(directives, "TARGETS") or TARGETS
               if target.partition(":")[0] not in words_of(directives, "SKIP")]
    compilers = options.compiler or COMPILERS[bool(words_of(directives, "CGEN")):]
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for target in targets:
            for compiler in compilers:
                try:
                    code_object = build(options, directives, compiler, target, Path(folder))
                    if compiler != "llc":
                        check_waits(options, code_object)
                    check(options, directives, code_object, target)
                except Failure as failure:
                    print(f"{options.file.name}, {target}, {compiler}: {failure}")
                    failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
