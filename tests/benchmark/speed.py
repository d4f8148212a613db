"""Time and memory. Both compilers run here and now, one process at a time."""

import re
import subprocess
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

from bench import LLC, Bench, Table, cpu_clock, cpu_seconds, median_times
from common.llc import LLVM, ROOT, Failure, run
from shapes import SHAPES, kernel, large_kernels

SMALL_KERNEL = ROOT / "sdk/examples/collatz.ll"


def size_of(file: Path) -> int:
    return file.stat().st_size


def net_of(seconds: float, start_up: float) -> float:
    """A tenth of the whole is the floor, so that noise cannot make a ratio explode."""
    return max(seconds - start_up, seconds / 10)


def speed(bench: Bench) -> None:
    empty = bench.write("empty.ll", kernel("empty", ["ret void"]))
    table = Table(f"Speed and memory at -O{bench.level}", "Inputs", ("Files", "d"),
                  ("cgen ms", ".1f"), ("llc ms", ".0f"), ("Times as fast", ".1f"),
                  ("Net of start-up", ".1f"), ("cgen MiB", ".1f"), ("llc MiB", ".0f"),
                  ("Share of memory", ".2f"))
    rows = []
    for cpu, suites in bench.inputs.items():
        our_start, their_start = (cpu_seconds(bench.command(compiler, cpu, empty), 15)
                                  for compiler in (bench.cgen, LLC))
        table.row(f"{cpu} empty kernel", 1, our_start * 1000, their_start * 1000, *[None] * 5)
        for suite, files in suites.items():
            ours = theirs = 0.0
            for file in files:
                ours += cpu_seconds(bench.command(bench.cgen, cpu, file), 3)
                theirs += cpu_seconds(bench.command(LLC, cpu, file), 1)
            net = net_of(theirs, their_start * len(files)) / net_of(ours, our_start * len(files))
            peaks = [bench.peak_mebibytes(bench.command(compiler, cpu, max(files, key=size_of)))
                     for compiler in (bench.cgen, LLC)]
            rows.append((theirs / ours, net, peaks[0] / peaks[1]))
            table.row(f"{cpu} {suite}", len(files), ours * 1000, theirs * 1000, *rows[-1][:2],
                      *peaks, rows[-1][2])
    whole, nets, shares = zip(*rows)
    print(f"\ncgen is {geometric_mean(whole):.1f} times as fast as llc, {geometric_mean(nets):.1f} "
          f"net of start-up, in at most {max(shares):.2f} of its memory.")


def passes(bench: Bench) -> None:
    times: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for cpu, _, files in bench.suites():
        for file in files:
            done = subprocess.run(bench.command(bench.cgen, cpu, file, "-time-passes"),
                                  capture_output=True, text=True, errors="replace")
            log = done.stderr
            if done.returncode:
                raise Failure(log)
            for milliseconds, name in re.findall(r"^ *([\d.]+) ms +(\S+)$", log, re.MULTILINE):
                times[name][cpu] += float(milliseconds)
    totals = {cpu: sum(row[cpu] for row in times.values()) for cpu in bench.inputs}
    table = Table("Time of each pass", "Pass", *(
        column for cpu in totals for column in ((f"{cpu} ms", ".1f"), ("Share", ".1%"))))
    for name, row in [*times.items(), ("all", totals)]:
        table.row(name, *(value for cpu in totals for value in (row[cpu], row[cpu] / totals[cpu])))


def latency(bench: Bench) -> None:
    table = Table(f"Latency of {SMALL_KERNEL.name} at -O2", "Processor",
                  ("cgen in process, ms", ".3f"), ("llc's process, ms", ".1f"),
                  ("Times as fast", ".0f"))
    for cpu in bench.inputs:
        ours = int(run(bench.bin / "benchmark-latency", cpu, SMALL_KERNEL)) / 1000
        theirs = cpu_seconds(replace(bench, level="2").command(LLC, cpu, SMALL_KERNEL), 15) * 1000
        table.row(cpu, ours, theirs, theirs / ours)


def count_kernels(file: Path) -> int:
    return len(re.findall(rb"^define [^@]*amdgpu_kernel ", file.read_bytes(), re.MULTILINE))


def modules_of_many_kernels(bench: Bench, suites: dict[str, list[Path]]) -> list[Path]:
    modules = [bench.write("generated.ll", large_kernels(32))]
    if "hashcat" in suites:
        modules.append(bench.scratch / "all-of-hashcat.ll")
        run(LLVM / "llvm-link", "-S", *suites["hashcat"], "-o", modules[-1])
    rich = [file for files in suites.values() for file in files if count_kernels(file) >= 8]
    return modules + sorted(rich, key=size_of)[-1:]


def threads(bench: Bench) -> None:
    table = Table("Two threads, by the clock", "Module", ("Kernels", "d"), ("-j 1, ms", ".1f"),
                  ("-j 2, ms", ".1f"), ("Times as fast", ".2f"))
    for cpu, suites in bench.inputs.items():
        for file in modules_of_many_kernels(bench, suites):
            commands = [bench.command(bench.cgen, cpu, file, flag) for flag in ("-j1", "-j2")]
            one, two = median_times(time.perf_counter, commands, 31)
            table.row(f"{cpu} {file.stem}", count_kernels(file), one * 1000, two * 1000, one / two)


def scaling(bench: Bench) -> None:
    table = Table("Ten times the input", "Shape", ("Small, ms", ".1f"), ("Large, ms", ".1f"),
                  ("Times the time", ".1f"), ("Times the memory", ".1f"))
    for cpu in bench.inputs:
        for shape, size in SHAPES:
            commands = [bench.command(bench.cgen, cpu, bench.write(f"{count}.ll", shape(count)))
                        for count in (size, 10 * size)]
            small, large = median_times(cpu_clock, commands, 21)
            small_peak, large_peak = map(bench.peak_mebibytes, commands)
            table.row(f"{cpu} {shape.__name__}", small * 1000, large * 1000, large / small,
                      large_peak / small_peak)
