#!/usr/bin/env python3
"""Compares random kernels on the simulator with the same programs on the host."""

import argparse
import random
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from generate import LANES, Program

TARGETS = [
    "gfx700",
    "gfx700:-flat-for-global",
    "gfx803",
    "gfx900",
    "gfx908",
    "gfx90a",
    "gfx942",
    "gfx1010",
    "gfx1030",
    "gfx1030:+wavefrontsize64",
    "gfx1100",
    "gfx1100:+wavefrontsize64",
    "gfx1200",
    "gfx1200:+wavefrontsize64",
]
# What LLVM does to the IR first: nothing, SSA form, or all that a front end would ask for.
PIPELINES = [
    "always-inline",
    "always-inline,function(sroa)",
    "always-inline,function(sroa)",
    "default<O2>",
]


class Failure(Exception):
    pass


def run(*command):
    try:
        done = subprocess.run(command, capture_output=True, timeout=120)
    except subprocess.TimeoutExpired:
        raise Failure(f"{Path(command[0]).name} does not end") from None
    if done.returncode:
        message = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise Failure(f"{Path(command[0]).name}: status {done.returncode}: {message}")
    return done.stdout


def compare(options, seed, folder, flags, pipeline):
    program = Program(seed)
    (folder / "host.ll").write_text(program.host)
    (folder / "source.ll").write_text(program.kernel)
    (folder / "input").write_bytes(struct.pack(f"<{len(program.input)}I", *program.input))
    (folder / "output").write_bytes(bytes(program.output_size))
    expected = run("lli-22", "-O0", "-jit-kind=mcjit", folder / "host.ll")
    (folder / "expected").write_bytes(expected)
    run(
        "opt-22",
        "-S",
        "-mtriple=amdgcn-amd-amdhsa",
        f"-passes={pipeline}",
        folder / "source.ll",
        "-o",
        folder / "kernel.ll",
    )
    run(
        options.bin / "cgen",
        *flags,
        "-verify-machineinstrs",
        "-filetype=hsaco",
        folder / "kernel.ll",
        "-o",
        folder / "kernel.hsaco",
    )
    run(
        options.bin / "cgen-run",
        folder / "kernel.hsaco",
        "kernel",
        "--global-size",
        str(LANES),
        "--local-size",
        str(LANES),
        f"buffer:{folder / 'input'}",
        f"buffer:{folder / 'output'}",
        f"i32:{program.n}",
    )
    if (folder / "output").read_bytes() != expected:
        raise Failure("the output differs from the host's")


def check(options, seed):
    """What went wrong with one program, or None."""
    choices = random.Random(~seed)
    level, pipeline = choices.choice(["-O2", "-O2", "-O2", "-O0"]), choices.choice(PIPELINES)
    processor, _, features = choices.choice(options.target or TARGETS).partition(":")
    flags = [f"-mcpu={processor}", level] + ([f"-mattr={features}"] if features else [])
    with tempfile.TemporaryDirectory() as scratch:
        try:
            compare(options, seed, options.keep or Path(scratch), flags, pipeline)
        except Failure as failure:
            return f"seed {seed} ({' '.join(flags)}): {failure}"
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--bin", type=Path, default=Path("build/bin"), help="folder of cgen and cgen-run"
    )
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument(
        "--target", action="append", help="PROCESSOR[:FEATURES]; default: " + " ".join(TARGETS)
    )
    parser.add_argument("--keep", type=Path, help="a folder for the files of the last program")
    options = parser.parse_args()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    failed = 0
    with ProcessPoolExecutor(options.jobs) as pool:
        for failure in pool.map(
            partial(check, options), range(options.seed, options.seed + options.count)
        ):
            if failure:
                print(failure, flush=True)
                failed += 1
    print(f"{options.count - failed} passed, {failed} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
