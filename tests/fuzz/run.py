#!/usr/bin/env python3
"""Seeds the fuzzers from the project's tests, and runs each for so many seconds of CPU time.

It is started by scripts/fuzz. All that it makes is in BUILD/fuzz/NAME: the corpus, which later runs
go on from, the log, and each input that failed. `BUILD/bin/fuzz-NAME INPUT` repeats a failure.
"""

import argparse
import hashlib
import math
import os
import re
import resource
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LARGEST_INPUT = 8192
SMALL = 1500
# As in harness.c, where an input's last byte chooses among them.
PROCESSORS = ["gfx700", "gfx803", "gfx900", "gfx90a", "gfx950", "gfx1010", "gfx1100", "gfx1200"]


def output_of(command, given):
    return subprocess.run(command, input=given, capture_output=True).stdout


def parts(suffix):
    """The tests' files of a kind, and those within them, each with the processor that it names."""
    for path in sorted(ROOT.glob("tests/**/*")):
        if path.suffix not in (suffix, ".test"):
            continue
        text = path.read_bytes()
        pieces = re.split(rb"(?m)^\W*--- (\S+)\n", text)
        named = [index for index, name in enumerate(PROCESSORS) if name.encode() in text]
        for name, piece in zip([bytes(path), *pieces[1::2]], pieces[::2]):
            if name.endswith(suffix.encode()):
                yield re.sub(rb"(?m)^\s*(;|# |//).*\n", b"", piece), (named or [7])[-1]


def small_modules(text):
    """A small input runs faster, so each function of a large one stands alone."""
    if len(text) <= SMALL:
        return [text]
    definition = re.compile(rb"(?ms)^define [^\n]*\{\n.*?^\}\n")
    others = re.sub(rb"(?m)^(declare [^\n]*@llvm\..*)?\n", b"", definition.sub(b"", text))
    functions = definition.findall(text)
    callees = {re.search(rb'@("[^"]*"|[^(]*)\(', each).group(): each for each in functions}
    return [others + b"".join(body for name, body in callees.items() if name in function)
            for function in functions]


def modules():
    return [(module, choice) for text, choice in parts(".ll") for module in small_modules(text)]


def with_options(inputs):
    return [text + bytes([choice + 8 * (number % 32)])
            for number, (text, choice) in enumerate(inputs) if text]


def compiled(programs, kind):
    for text, choice in [each for each in modules() if b"amdgpu_kernel" in each[0]][::3]:
        command = [programs / "cgen", f"-mcpu={PROCESSORS[choice]}", f"-filetype={kind}"]
        yield output_of(command, text), choice


def text_seeds(_):
    return with_options(modules())


def bitcode_seeds(_):
    assembled = [(output_of(["llvm-as-22"], text), choice) for text, choice in modules()]
    return with_options(assembled + [(path.read_bytes(), 2) for path in ROOT.glob("tests/**/*.bc")])


def assembly_seeds(programs):
    inputs = [*parts(".s"), *compiled(programs, "asm")]
    for text, choice in list(inputs):
        lines = text.splitlines(keepends=True)
        inputs += [(b"".join(lines[at:at + 8]), choice) for at in range(0, len(lines), 8)]
    for text, choice in parts(".s"):
        command = [programs / "cgen-mc", f"-mcpu={PROCESSORS[choice]}", "-show-encoding"]
        inputs += [(each, choice) for each in re.findall(rb"\[(0x.*)\]", output_of(command, text))]
    return with_options(inputs)


def description_seeds(_):
    return [text for text, _ in parts(".desc")]


def code_object_seeds(programs):
    objects = [code for code, _ in compiled(programs, "hsaco")]
    return objects + [code[:9] + b"\1" + code[10:] for code in objects[::3]]


# The seeds of each fuzzer, and the sources whose strings are its dictionary.
FUZZERS = {
    "text": (text_seeds, ["framework/04-read/**/*.c", "plugins/amdgpu/program/*.c"]),
    "bitcode": (bitcode_seeds, []),
    "assembly": (assembly_seeds, ["framework/17-assembler/*.c", "framework/02-encoding/*.c",
                                  "plugins/amdgpu/program/d*.c", "plugins/amdgpu/syntax/*.c"]),
    "description": (description_seeds, ["framework/description/*.c"]),
    "code-object": (code_object_seeds, ["plugins/amdgpu/simulator/launch/*.c"]),
}


def prepare(name, folder, programs):
    seeds, sources = FUZZERS[name]
    if not (folder / "corpus").exists():
        inputs = [seed for seed in seeds(programs) if 0 < len(seed) <= LARGEST_INPUT]
        (folder / "corpus").mkdir(parents=True)
        for seed in inputs:
            (folder / "corpus" / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    words = {word for pattern in sources for path in ROOT.glob(pattern)
             for word in re.findall(r'"[\w.-]{2,40}"', path.read_text())}
    (folder / "dictionary").write_text("\n".join(sorted(words) or ['"BC"']) + "\n")


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_until_failure(program, folder, seconds, log):
    """Keeping fewer freed blocks and no old frames makes it faster."""
    options = "quarantine_size_mb=16:detect_stack_use_after_return=0:max_allocation_size_mb=256:"
    return subprocess.run(
        [program, "corpus", "-dict=dictionary", f"-max_len={LARGEST_INPUT}", "-entropic=0",
         "-mutate_depth=2", "-len_control=0",
         "-malloc_limit_mb=4096", "-report_slow_units=1000",
         "-print_funcs=0", "-print_final_stats=1"],
        cwd=folder, stderr=log,
        env=os.environ | {"ASAN_OPTIONS": options + os.environ.get("ASAN_OPTIONS", ""),
                          "FUZZ_SECONDS": str(seconds)}
    ).returncode


def fuzz(name, build, seconds):
    """It goes on after a failure, so that one run collects many."""
    folder = build / "fuzz" / name
    prepare(name, folder, build / "bin")
    start = cpu_seconds()
    failures = 0
    with open(folder / "log", "wb") as log:
        while (left := math.ceil(start + seconds - cpu_seconds())) > 0:
            failures += bool(run_until_failure(build / "bin" / f"fuzz-{name}", folder, left, log))
    text = (folder / "log").read_text(errors="replace")
    runs = sum(map(int, re.findall(r"number_of_executed_units: (\d+)", text)))
    edges = max(map(int, re.findall(r" cov: (\d+)", text)), default=0)
    print(f"{name}: {f'{failures} FAILED, see {folder}/log' if failures else 'clean'}; "
          f"{runs} inputs, {edges} edges, {cpu_seconds() - start:.0f} s of CPU time", flush=True)
    return not failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("seconds", type=int)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(FUZZERS))
    options = parser.parse_args()
    if set(options.names) - set(FUZZERS):
        parser.error(f"the fuzzers are {', '.join(FUZZERS)}")
    build = options.build.resolve()
    return not all([fuzz(name, build, options.seconds) for name in options.names or FUZZERS])


if __name__ == "__main__":
    sys.exit(main())
