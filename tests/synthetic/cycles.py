#!/usr/bin/env python3
"""Compares the estimated cycles of cgen's code with those of llc's at -O2, kernel by kernel.

Each kernel runs as one workgroup on made-up data, the same for both compilers. Its integer
arguments are the largest of 256, 16 and 2 with which llc's code ends in time. Means are geometric,
and each suite weighs the same. By default it gives at most 60 files, and a file 8 kernels, evenly
spread. docs/simulator.md states the model behind the estimate.
"""

import argparse
import json
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from statistics import geometric_mean

from launch import (FLOATS, INTEGERS, Launch, Program, add_common_options, compile_with_cgen,
                    is_too_long, kernels_of, local_size_of)
from common.llc import Failure, Target, corpus_files, reference_code_object

SIZES = [256, 16, 2]
FLOAT_WORK = re.compile(r"= (fadd|fmul) |@llvm\.(fmuladd|fma|amdgcn\.(mfma|wmma))\.")


@dataclass
class Row:
    suite: str
    file: str
    kernel: str
    launch: str = ""  # empty if llc's code ends with none
    error: str = ""
    llc: dict[str, int] = field(default_factory=dict)
    cgen: dict[str, int] = field(default_factory=dict)

    def ratio(self, statistic: str = "estimated-cycles") -> float:
        return self.cgen[statistic] / self.llc[statistic]

    def time(self, side: dict[str, int]) -> int:
        return sum(value for name, value in side.items() if name.startswith("time-"))


def choose_launch(theirs: Program, kernel: str, text: str, steps: int) -> Launch | None:
    """Floats suit code that computes with them, unless it also takes counts from memory.
    An empty kernel gets no launch, as it would only draw the mean towards 1."""
    local_size = local_size_of(text, kernel)
    for seed in [FLOATS, INTEGERS] if FLOAT_WORK.search(text) else [INTEGERS]:
        for size in SIZES:
            try:
                launch = theirs.with_lds(Launch(kernel, seed, steps, local_size, size), text)
                statistics = theirs.run(launch).statistics
                return launch if statistics["instructions"] > statistics["waves"] else None
            except Failure as failure:
                if not is_too_long(failure):
                    break
    return None


def measure_file(options: argparse.Namespace, source: Path) -> list[Row]:
    text = source.read_text(errors="replace")
    target = Target(options.cpu, options.mattr)
    rows = [Row(source.resolve().parent.name, source.name, kernel)
            for kernel in kernels_of(options, text)]
    with tempfile.TemporaryDirectory() as folder:
        try:
            theirs = Program(options, reference_code_object(target, source))
            ours = Program(options, compile_with_cgen(options, target, source, Path(folder, "a")))
        except Failure as failure:
            return [replace(row, error=str(failure)) for row in rows]
        for row in rows:
            launch = choose_launch(theirs, row.kernel, text, options.steps)
            if launch:
                row.launch = " ".join(launch.words)
                row.llc = theirs.run(launch).statistics
                try:
                    row.cgen = ours.run(replace(launch, steps=10 * launch.steps)).statistics
                except Failure as failure:
                    row.error = str(failure)
    return rows


def print_split(row: Row) -> None:
    print(f"{row.suite}/{row.file} {row.launch}\n  {'':30}{'llc':>10}{'cgen':>10}")
    for name, theirs in row.llc.items():
        ours = row.cgen[name]
        if (theirs or ours) and not name.startswith("lds-"):
            print(f"  {name:30}{theirs:10}{ours:10}" + (f"{ours / theirs:8.2f}" if theirs else ""))


def print_worst(rows: list[Row], count: int) -> None:
    """With the cause in which cgen's waves lose most time, as a share of llc's whole time."""
    print(f"\n{'cycles':>6} {'instr.':>6} {'waves':>7}  {'most time lost':32} kernel")
    for row in sorted(rows, key=Row.ratio, reverse=True)[:count]:
        lost, cause = max((row.cgen[name] - row.llc[name], name)
                          for name in row.llc if name.startswith("time-"))
        waves = f"{row.llc['waves-per-simd']}>{row.cgen['waves-per-simd']}"
        print(f"{row.ratio():6.2f} {row.ratio('instructions'):6.2f} {waves:>7}  "
              f"{lost / row.time(row.llc):+5.0%} {cause[5:]:26} "
              f"{row.suite}/{row.file} {row.kernel[:50]}")


def summarise(rows: list[Row]) -> dict[str, dict[str, float]]:
    suites = {}
    for suite in dict.fromkeys(row.suite for row in rows if row.cgen):
        measured = [row for row in rows if row.suite == suite and row.cgen]
        suites[suite] = {
            "kernels": len(measured),
            "left_out": sum(row.suite == suite for row in rows) - len(measured),
            "instructions": geometric_mean(row.ratio("instructions") for row in measured),
            "cycles": geometric_mean(row.ratio() for row in measured)}
    return suites


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add_common_options(parser)
    parser.add_argument("--cpu", required=True)
    parser.add_argument("--steps", type=int, default=200000, help="for a run of llc's code")
    parser.add_argument("--worst", type=int, default=15, metavar="N", help="kernels to list")
    parser.add_argument("--split", action="store_true", help="show where each kernel's time goes")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write all figures there")
    parser.set_defaults(most_files=60, most_kernels=8)
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    with ThreadPoolExecutor(options.jobs) as pool:
        files = corpus_files(options.paths, options.every, options.most_files)
        rows = sum(pool.map(lambda source: measure_file(options, source), files), [])
    for row in rows:
        if row.error:
            print(f"left out: {row.suite}/{row.file} {row.kernel}: {row.error}")
        elif options.split and row.cgen:
            print_split(row)
    suites = summarise(rows) or sys.exit("no kernel runs to its end")
    print_worst([row for row in rows if row.cgen], options.worst)
    print(f"\n{'cgen / llc':12}{'kernels':>8}{'left out':>10}{'instructions':>14}"
          f"{'estimated cycles':>18}")
    for suite, figures in suites.items():
        print("{:12}{kernels:8}{left_out:10}{instructions:14.3f}{cycles:18.3f}".format(
            suite, **figures))
    mean = geometric_mean(figures["cycles"] for figures in suites.values())
    print(f"{options.cpu}: an estimated {mean:.3f} of llc's cycles")
    if options.json:
        options.json.write_text(json.dumps(
            {"cycles": mean, "suites": suites, "kernels": [asdict(row) for row in rows]}))
    return 0


if __name__ == "__main__":
    sys.exit(main())
