"""The code beside that of llc -O2. Nothing is timed here, so llc's is cached and all cores work."""

import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from bench import LLC, Bench, Table
from common.llc import ROOT, Failure, Target, cached, digest, run, spread

INSTRUCTION = re.compile(r"^\s+((?:[sv]|ds|flat|global|scratch|t?buffer|image)_.*)", re.MULTILINE)
# Waits, padding and hints. Leaving them out must not make code look better.
NOT_WORK = ("s_wait", "s_nop", "v_nop", "s_delay_alu", "s_clause", "s_code_end",
            "s_inst_prefetch", "s_set_inst_prefetch", "s_sendmsg sendmsg(MSG_DEALLOC")
LARGE_REGISTER_FILE = ("gfx1100", "gfx1101", "gfx1151", "gfx1200", "gfx1201")
UNIFIED_REGISTER_FILE = ("gfx90a", "gfx942", "gfx950")
MOST_SIMULATED = 60  # files of a suite

Kernel = dict[str, int]


def count_work(assembly: str) -> int:
    return max(sum(not line.startswith(NOT_WORK) for line in INSTRUCTION.findall(assembly)), 1)


def kernels_in(assembly: str) -> dict[str, Kernel]:
    """The numbers in each kernel's metadata."""
    kernels = {}
    for text in assembly.partition("amdhsa.kernels:")[2].split("\n  - ")[1:]:
        fields = dict(re.findall(r"^    \.(\w+): +(.*)", "    " + text, re.MULTILINE))
        if "name" in fields:
            kernels[fields["name"].strip("'\"")] = {
                key: int(value) for key, value in fields.items() if value.isdigit()}
    return kernels


def occupancy(kernel: Kernel, cpu: str) -> int:
    """The waves that a SIMD can hold, as limited by registers and LDS."""
    wave, generation = kernel["wavefront_size"], int(cpu[3:-2])
    if generation >= 10:
        size, granule, most = ((1536, 24, 16) if cpu in LARGE_REGISTER_FILE
                               else (1024, 8, 20) if cpu.startswith("gfx101") else (1024, 16, 16))
        size, granule, lds = size * 32 // wave, granule * 32 // wave, 128 << 10
    elif cpu in UNIFIED_REGISTER_FILE:
        size, granule, most, lds = 512, 8, 8, (160 if cpu == "gfx950" else 64) << 10
    else:
        size, granule, most, lds = 256, 4, 10, 64 << 10
    limits = [most, size // (-(-max(kernel["vgpr_count"], 1) // granule) * granule)]
    if generation < 10:
        steps = (48, 56, 64, 72, 80) if generation == 7 else (80, 88, 100)
        limits.append(10 - sum(kernel["sgpr_count"] > step for step in steps))
    if used := kernel["group_segment_fixed_size"]:
        waves_per_group = -(-kernel["max_flat_workgroup_size"] // wave)
        limits.append(-(-(lds // used) * waves_per_group // 4))
    return max(min(limits), 1)


@dataclass(frozen=True)
class Comparison:
    instructions: float  # cgen's over llc's
    kernels: int
    fewer_waves: int
    more_scratch: int  # a tenth more than llc's, or any where it has none


def compare(bench: Bench, cpu: str, source: Path) -> Comparison:
    flags = Target(cpu).flags
    theirs = cached(digest(*flags, source.read_bytes()) + ".s",
                    lambda path: run(LLC, *flags, source, "-o", path)).read_text(errors="replace")
    ours = run(bench.cgen, *flags, source, "-o", "-")
    own, reference = kernels_in(ours), kernels_in(theirs)
    if own.keys() != reference.keys():
        raise Failure(f"{source}: the kernels in the metadata differ from llc's")
    pairs = [(own[name], reference[name]) for name in own]
    scratch = "private_segment_fixed_size"
    return Comparison(count_work(ours) / count_work(theirs), len(pairs),
                      sum(occupancy(a, cpu) < occupancy(b, cpu) for a, b in pairs),
                      sum(a[scratch] > 1.1 * b[scratch] for a, b in pairs))


def quality(bench: Bench) -> None:
    table = Table("Code at -O2, against llc's", "Inputs", ("Instructions", ".3f"),
                  ("Worst file", ".2f"), ("Kernels", "d"), ("With fewer waves", "d"),
                  ("With more scratch", "d"))
    means = []
    for cpu, name, files in bench.suites():
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            rows = list(pool.map(partial(compare, bench, cpu), files))
        means.append(geometric_mean(row.instructions for row in rows))
        table.row(name, means[-1], max(row.instructions for row in rows),
                  sum(row.kernels for row in rows), sum(row.fewer_waves for row in rows),
                  sum(row.more_scratch for row in rows))
    print(f"\ncgen's code has {geometric_mean(means):.3f} times llc's instructions.")


def cycles(bench: Bench) -> None:
    table = Table("Simulated runs at -O2, against llc's", "Inputs", ("Kernels", "d"),
                  ("Left out", "d"), ("Executed instructions", ".3f"), ("Estimated cycles", ".3f"))
    means = []
    for cpu, suites in bench.inputs.items():
        report = bench.scratch / "cycles.json"
        files = [file for files in suites.values() for file in spread(files, MOST_SIMULATED)]
        run(sys.executable, ROOT / "tests/synthetic/cycles.py", "--bin", bench.bin, "--cpu", cpu,
            "--json", report, *files)
        for suite, figures in json.loads(report.read_text())["suites"].items():
            means.append(figures["cycles"])
            table.row(f"{cpu} {suite}", figures["kernels"], figures["left_out"],
                      figures["instructions"], figures["cycles"])
    print(f"\ncgen's code takes an estimated {geometric_mean(means):.3f} times llc's cycles.")
