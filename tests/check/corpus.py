#!/usr/bin/env python3
"""Puts the checker of waits and hazards (cgen-mc -check) to the test on folders of IR.

  llc      It must accept llc's code.
  removal  It must object when a wait or no-op, drawn at random from all of them, is taken out of
           that code. Those that it lets pass are sorted into kinds.
  cgen     It must accept cgen's code, without even a warning.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from common import llc  # noqa: E402

WAIT = re.compile(r"\t(s_wait(cnt|_alu|_\w+cnt)\w*|s_nop|v_nop)\b")
INSTRUCTION = re.compile(r"\t(?!s_delay_alu|s_clause)[a-z]")
LEAST_CAUGHT = 0.9


@dataclass
class Verdict:
    errors: list[str]
    warnings: list[str]


def check(options: argparse.Namespace, path: Path) -> Verdict:
    done = subprocess.run([options.bin / "cgen-mc", "-check", f"-mcpu={options.cpu}",
                           f"-mattr={options.mattr}", path], capture_output=True, text=True)
    text = done.stderr.replace(f"{path}: ", "")
    verdict = Verdict(*(re.findall(rf"{word}: (.*)", text) for word in ("error", "warning")))
    if done.returncode != bool(verdict.errors):
        sys.exit(f"cgen-mc ends with status {done.returncode} on {path}: {done.stderr}")
    return verdict


def print_kinds(messages: list[tuple[Path, str]], word: str) -> None:
    """Each rule once, with its number and the first example."""
    examples: dict[str, list[str]] = {}
    for source, message in messages:
        examples.setdefault(message.rpartition("': ")[2], []).append(f"{source.name}: {message}")
    for found in examples.values():
        print(f"  {len(found):5} {word}s like {found[0]}")


def accepts(options: argparse.Namespace, name: str, files: list[Path], folder: Path) -> bool:
    errors: list[tuple[Path, str]] = []
    warnings: list[tuple[Path, str]] = []
    for source in files:
        code = folder / "code.o"
        if name == "llc":
            code = llc.reference_object(options.target, source)
        else:
            llc.run(options.bin / "cgen", *options.target.flags, f"-O{options.level}",
                    "-verify-machineinstrs", "-filetype=obj", source, "-o", code)
        verdict = check(options, code)
        errors += [(source, message) for message in verdict.errors]
        warnings += [(source, message) for message in verdict.warnings]
    print(f"{options.cpu} {name}: {len(files)} files, {len(errors)} errors, "
          f"{len(warnings)} warnings")
    print_kinds(errors, "error")
    print_kinds(warnings, "warning")
    return not errors and (name == "llc" or not warnings)


def reference_assembly(target: llc.Target, source: Path) -> Path:
    return llc.cached(llc.digest(*target.flags, source.read_bytes()) + ".s",
                      lambda path: llc.run(llc.LLVM / "llc", *target.flags, source, "-o", path))


# Why llc has a wait that the checker does not ask for. A row has patterns for the instructions
# before it (nearest first), for itself and for those after it, with a line for each. The first
# that fits counts.
COUNTER = r"s_wait(?!_alu|cnt_depctr)"
WAITS = r"(s_wait.*\n)*"
NO_ACCESS = r"((?!.*(load|store|read|write)).*\n){0,12}?"
ORDERED = "after or before a volatile or atomic access, which the bytes do not mark"
FENCE = "at a barrier or fence"
KINDS = [
    (FENCE, "", COUNTER, NO_ACCESS + r"(s_barrier|\w+_(inv|wb|gl\d_inv))"),
    (ORDERED, WAITS + r".*(atomic|glc|dlc|sc1|scope:|buffer_store|flat_store|global_store)",
     r"s_wait\w*(vmcnt|vscnt|loadcnt|storecnt| vmcnt)", ""),
    (ORDERED, "", COUNTER,
     WAITS + r".*(atomic|scope:|ds_(add|sub|inc|dec|min|max|and|or|xor|cmp))"),
    ("at the start or end of a function", "", "s_wait", WAITS + r"s_(set|swap)pc"),
    ("at the start or end of a function", WAITS + r"(s_endpgm|s_setpc|s_code_end|$)", "s_wait", ""),
    ("between two LDS loads into one register, which keep their order", "", COUNTER,
     r"ds_(read|load|bpermute|swizzle)"),
    ("between a load and DPP, where the manual has a VALU", COUNTER, "s_nop", r".*_dpp"),
    ("after packed arithmetic, which llc takes for a moved result",
     r"v_pk_|v_\w+_mix", "s_nop", ""),
]


def waits_of(listing: Path) -> list[int]:
    """The lines of the waits that llc has put in, as opposed to those of inline assembly."""
    indices = []
    is_inline = False
    for index, line in enumerate(listing.read_text().splitlines()):
        if "#ASM" in line:
            is_inline = "#ASMSTART" in line
        elif not is_inline and WAIT.match(line):
            indices.append(index)
    return indices


def kind_of(lines: list[str], index: int) -> str:
    if "s_nop" in lines[index] and "#ASM" in lines[index - 1] + lines[index + 1]:
        return "beside inline assembly, of which llc assumes the worst"
    if "wave barrier" in "".join(lines[index:index + 3]):
        return FENCE
    before, after = ("".join(line.lstrip() for line in part if INSTRUCTION.match(line))
                     for part in (lines[max(index - 60, 0):index][::-1], lines[index + 1:][:60]))
    for kind, *patterns in KINDS:
        if all(map(re.match, patterns, (before, lines[index].lstrip(), after))):
            return kind
    return "other"


def notices_removals(options: argparse.Namespace, files: list[Path], folder: Path) -> bool:
    listings = [reference_assembly(options.target, source) for source in files]
    waits = [(listing, index) for listing in listings for index in waits_of(listing)]
    sample = random.Random(options.seed).sample(waits, min(options.removals, len(waits)))
    outcomes: Counter[str] = Counter()
    intact: dict[Path, Verdict] = {}
    for listing, index in sorted(sample):
        if listing not in intact:
            intact[listing] = check(options, listing)
        lines = listing.read_text().splitlines(keepends=True)
        (folder / "less.s").write_text("".join([*lines[:index], "\n", *lines[index + 1:]]))
        verdict = check(options, folder / "less.s")
        if len(verdict.errors) > len(intact[listing].errors):
            outcomes["error"] += 1
        elif len(verdict.warnings) > len(intact[listing].warnings):
            outcomes["warning"] += 1
        else:
            outcomes[kind_of(lines, index)] += 1
            if options.verbose:
                print(f"{listing}:{index + 1}: {lines[index].strip()}: {kind_of(lines, index)}")
    errors, warnings = outcomes.pop("error", 0), outcomes.pop("warning", 0)
    print(f"{options.cpu} removal: {len(sample)} of {len(waits)} waits, {errors} give an error, "
          f"{warnings} a warning, {outcomes.total()} pass")
    for kind, count in outcomes.most_common():
        print(f"  {count:5} {kind}")
    return errors + warnings >= LEAST_CAUGHT * len(sample)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, help="files or folders of IR")
    parser.add_argument("--cpu", required=True)
    parser.add_argument("--mattr", default="")
    parser.add_argument("--bin", type=Path, default=llc.ROOT / "build/bin")
    parser.add_argument("--only", choices=["llc", "removal", "cgen"], action="append")
    parser.add_argument("--every", type=int, default=1, help="take every Nth file of each folder")
    parser.add_argument("--level", default="2", help="of cgen's optimisation")
    parser.add_argument("--removals", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="list the removals that pass")
    options = parser.parse_args()
    options.target = llc.Target(options.cpu, options.mattr)
    files = llc.corpus_files(options.paths, options.every)
    with tempfile.TemporaryDirectory() as folder:
        holds = [notices_removals(options, files, Path(folder)) if part == "removal"
                 else accepts(options, part, files, Path(folder))
                 for part in options.only or ["llc", "removal", "cgen"]]
    return 0 if all(holds) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except llc.Failure as failure:
        sys.exit(str(failure))
