#!/usr/bin/env python3
"""Runs each kernel on made-up data, and compares the words that llc's code and cgen's write.

A difference is allowed only where a rule of rules.py shows that the IR leaves the word open.
docs/evidence.md has the method. The exit status is 1 if any difference is unexplained.
"""

import argparse
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from drivers import calling_kernels, observe_comparisons
from launch import (ANY_BITS, FLOATS, FLOATS_AND_MODES, INTEGERS, Launch, Program, Result,
                    add_common_options, compile_with_cgen, extract, is_too_long, kernels_of,
                    local_size_of)
from common.llc import Crash, Failure, Target, corpus_files, spread
from common.llc import reference_code_object, reference_object
from rules import FAULT, RULES, Case, NoWitness, Subject, Undefined

# The data of each launch: the seed, and the value of all integer arguments unless they differ.
DATA = [(INTEGERS, 0), (FLOATS_AND_MODES, 0), (ANY_BITS, 0), (FLOATS, 0), (FLOATS, 64)]
ALONE = ("--global-size=1", "--local-size=1")


@dataclass
class Verdict:
    """What the launches of a kernel have shown."""
    suite: str
    name: str
    compared: list[Launch] = field(default_factory=list)  # those that end, and are defined
    words: Counter[str] = field(default_factory=Counter)  # by the rule that allows them, or "same"
    notes: list[str] = field(default_factory=list)  # why launches were not compared
    faults: list[str] = field(default_factory=list)


@dataclass
class Module:
    """An IR file, and both compilers' code for it."""
    options: argparse.Namespace
    target: Target
    source: Path
    folder: Path
    llc_options: tuple[str, ...] = ()

    @cached_property
    def text(self) -> str:
        return self.source.read_text(errors="replace")

    @cached_property
    def theirs(self) -> Program:
        return Program(self.options,
                       reference_code_object(self.target, self.source, *self.llc_options))

    @cached_property
    def ours(self) -> Program:
        output = self.folder / f"{self.source.name}.hsaco"
        return Program(self.options,
                       compile_with_cgen(self.options, self.target, self.source, output))

    def subject(self, kernel: str) -> Subject:
        unlinked = reference_object(self.target, self.source, *self.llc_options)
        return Subject(self.options, self.target, self.source, kernel, unlinked, self.theirs)

    def changed(self, name: str, text: str, *llc_options: str) -> "Module":
        (self.folder / name).write_text(text)
        return replace(self, source=self.folder / name, llc_options=llc_options)

    @cached_property
    def observed(self) -> "Module":
        return self.changed("observed.ll", observe_comparisons(self.text),
                            "-amdgpu-atomic-optimizer-strategy=None")


def describe(case: Case) -> str:
    address = min(case.left)
    ours, theirs = (f"{words[address]:#x}" if address in words else "unchanged"
                    for words in (case.ours, case.theirs.words))
    return (f"{len(case.left)} of {len(case.theirs.words)} words; "
            f"{address:#x} is {ours}, with llc {theirs}")


def judge(subject: Subject, ours: Program, launch: Launch, theirs: Result) -> Counter[str]:
    """Counts the words by rule. Raises Failure at what no rule explains, or Undefined."""
    fault = None
    try:
        result = ours.run(replace(launch, steps=10 * theirs.statistics["instructions"] + 10000))
        if result.written == theirs.written:
            return Counter(same=result.written.count("\n"))
        case = Case(subject, launch, theirs, result.words,
                    {address for address, _ in result.words.items() ^ theirs.words.items()})
    except Failure as failure:
        fault, case = failure, Case(subject, launch, theirs, {}, {FAULT})
    counts = Counter(same=len(theirs.words.keys() - case.left))
    for name, rule in RULES.items():
        before = len(case.left)
        with suppress(NoWitness):
            if before:
                rule(case)
        counts[name] += before - len(case.left)
    if case.left:
        raise fault or Failure(describe(case))
    if fault:
        raise Undefined("where it writes is open")
    return counts


def compare_launch(module: Module, subject: Subject, launch: Launch, verdict: Verdict) -> int:
    """Returns the steps that llc's code takes, or 0 if it faults."""
    try:
        launch = module.theirs.with_lds(launch, module.text)
        theirs = module.theirs.run(launch)
    except Failure as failure:
        verdict.notes.append(f"llc's code fails: {failure}")
        return launch.steps if is_too_long(failure) else 0
    ours = module.ours
    try:
        verdict.words += judge(subject, ours, launch, theirs)
        verdict.compared.append(launch)
    except Undefined as undefined:
        verdict.notes.append(f"undefined: {undefined}")
    except Failure as failure:
        verdict.faults.append(f"{' '.join(launch.words[1:])}: {failure}")
    return theirs.statistics["instructions"]


def compare_kernel(module: Module, kernel: str, verdict: Verdict) -> None:
    """A single work-item has nobody to race with, ends sooner, and has fewer chances to go out of
    bounds. A kernel that takes counts from memory ends only with small integers there."""
    subject = module.subject(kernel)
    steps, local_size = module.options.steps, local_size_of(module.text, kernel)
    for seed, size in DATA[:module.options.launches]:
        launch, races = Launch(kernel, seed, steps, local_size, size), verdict.words["race"]
        taken = compare_launch(module, subject, launch, verdict)
        if taken == steps and seed != INTEGERS:
            break
        if not verdict.compared or verdict.words["race"] > races:
            compare_launch(module, subject, replace(launch, steps=2 * steps, more=ALONE), verdict)
        steps = min(steps, 2 * taken + 20000) if taken else steps


def with_callers(module: Module) -> Module:
    """Kernels that call some of the module's functions, and nothing that they do not need."""
    callers = spread(calling_kernels(module.text), module.options.most_kernels)
    if not callers:
        return module.changed("empty.ll", "")
    whole = module.changed("whole.ll", module.text + "".join(callers))
    called = [name.removeprefix("calls.") for name in kernels_of(module.options, "".join(callers))]
    return module.changed("callers.ll", extract(module.target, whole.source,
                                                ",".join(["calls.*", *called])))


def compare_module(module: Module, suite: str, name: str) -> list[Verdict]:
    verdicts = []
    for kernel in kernels_of(module.options, module.text):
        verdict = Verdict(suite, f"{name} {kernel}")
        compare_kernel(module, kernel, verdict)
        if verdict.compared and not verdict.words and module.options.observe:
            observed = module.observed
            compare_launch(observed, observed.subject(kernel), verdict.compared[0], verdict)
        verdicts.append(verdict)
    return verdicts


def compare_file(options: argparse.Namespace, source: Path, target: Target) -> list[Verdict]:
    """A file that either compiler refuses is not compared; a crash is a fault."""
    suite, name = source.resolve().parent.name, f"{source} {target.cpu}"
    with tempfile.TemporaryDirectory() as folder:
        module = Module(options, target, source, Path(folder))
        try:
            module = with_callers(module) if options.call_functions else module
            return compare_module(module, suite, name)
        except Failure as failure:
            is_ours = isinstance(failure, Crash) and str(failure).startswith("cgen")
            refusal = Verdict(suite, name, notes=[str(failure)], faults=[str(failure)] * is_ours)
            return [refusal] * len(kernels_of(options, module.text))


def targets_of(options: argparse.Namespace, files: list[Path]) -> list[tuple[Path, Target]]:
    if not options.index:
        return [(file, Target(options.cpu, options.mattr)) for file in files]
    rows = defaultdict(list)
    for name, cpu, features in (line.split("\t") for line in options.index.read_text().split("\n")
                                if "\tgfx" in line):
        if cpu not in options.skip:
            rows[name].append(Target(cpu, features))
    return [(file, rows[file.name][(number + options.row) % len(rows[file.name])])
            for number, file in enumerate(files) if rows[file.name]]


def print_table(verdicts: list[Verdict]) -> None:
    """Kernels on the left; words on the right."""
    kinds = ["same", *RULES]
    widths = {kind: max(len(kind), 7) + 1 for kind in kinds}
    print(f"{'':10}{'kernels':>8}{'agree':>7}{'write':>7}{'differ':>7} |"
          + "".join(f"{kind:>{widths[kind]}}" for kind in kinds))
    for suite in [*dict.fromkeys(verdict.suite for verdict in verdicts), "all"]:
        own = [verdict for verdict in verdicts if suite in (verdict.suite, "all")]
        agreeing = [verdict for verdict in own if verdict.compared and not verdict.faults]
        writing = sum(bool(verdict.words["same"] or verdict.words["approximate"])
                      for verdict in agreeing)
        print(f"{suite:10}{len(own):8}{len(agreeing):7}{writing:7}"
              f"{sum(bool(verdict.faults) for verdict in own):7} |"
              + "".join(f"{sum(verdict.words[kind] for verdict in own):{widths[kind]}}"
                        for kind in kinds))
    print(f"{len(agreeing) / max(len(own), 1):.1%} of the kernels run to their end with no "
          "unexplained difference")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add_common_options(parser)
    processors = parser.add_mutually_exclusive_group(required=True)
    processors.add_argument("--cpu")
    processors.add_argument("--index", type=Path, metavar="TSV",
                            help="rows of file, processor and features; a file gets one of its own")
    parser.add_argument("--row", type=int, default=0, help="varies which")
    parser.add_argument("--skip", action="append", default=[], metavar="CPU", help="in the index")
    parser.add_argument("--launches", type=int, default=len(DATA), help="of each kernel")
    parser.add_argument("--steps", type=int, default=300000, help="for a run of llc's code")
    parser.add_argument("--no-observe", dest="observe", action="store_false",
                        help="do not sum up what a kernel compares if it writes nothing")
    parser.add_argument("--call-functions", action="store_true",
                        help="run functions with plain parameters, in place of kernels")
    parser.add_argument("--verbose", action="store_true", help="list every kernel")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    cases = targets_of(options, corpus_files(options.paths, options.every, options.most_files))
    verdicts = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for results in pool.map(lambda case: compare_file(options, *case), cases):
            verdicts += results
            for verdict in results:
                if verdict.faults:
                    print(f"differs: {verdict.name} {verdict.faults[0]}", flush=True)
                elif options.verbose:
                    print(f"{'agrees' if verdict.compared else 'not compared'}: {verdict.name}",
                          dict(verdict.words), *verdict.notes[:1], flush=True)
    print_table(verdicts)
    return any(verdict.faults for verdict in verdicts)


if __name__ == "__main__":
    sys.exit(main())
