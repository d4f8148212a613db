"""Writes FOLDER/PROCESSOR/SUITE/NAME.ll, and keeps what is there."""

import os
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common.llc import CACHE, spread

from .packages import ensure_all
from .suites import SUITES
from .toolchain import Program, Rejected, Suite, Target, verify


def write_atomically(path: Path, text: str) -> None:
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)


def rename_module(ir: str, name: str) -> str:
    body = re.sub(r"^(; ModuleID|source_filename) = .*\n", "", ir, flags=re.MULTILINE)
    return f'source_filename = "{name}"\n{body}'


def build_program(program: Program, target: Target, folder: Path) -> str:
    """Write NAME.ll or NAME.dropped unless one exists; return the outcome."""
    output = folder / f"{program.name}.ll"
    dropped = folder / f"{program.name}.dropped"
    if output.exists():
        return "kept"
    if dropped.exists():
        return "dropped"
    try:
        ir = rename_module(program.compile(), f"{folder.name}/{program.name}")
        verify(target, ir)
    except Rejected as reason:
        write_atomically(dropped, f"{reason}\n")
        return "dropped"
    write_atomically(output, ir)
    return "built"


def build_suite(suite: Suite, target: Target, folder: Path, most: int | None) -> None:
    if suite.unsupported(target):
        return
    if problems := ensure_all(suite.packages, target.cache):
        sys.exit("\n".join(f"{suite.name}: {problem}" for problem in problems))
    folder.mkdir(parents=True, exist_ok=True)
    start = time.monotonic()
    programs = spread(sorted(suite.programs(target), key=lambda program: program.name), most)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(lambda program: build_program(program, target, folder), programs))
    counts = ", ".join(f"{outcomes.count(kind)} {kind}" for kind in ("built", "kept", "dropped"))
    print(f"{target.cpu}/{suite.name}: {counts} in {time.monotonic() - start:.0f} s",
          file=sys.stderr, flush=True)


def build_corpus(cpus: list[str], suites: list[str] | None, most: int | None) -> Path:
    """A sample has a folder of its own, so that it is the same whatever was built before."""
    root = CACHE / (f"corpus-{most}" if most else "corpus")
    for cpu in cpus:
        for name in suites or SUITES:
            build_suite(SUITES[name], Target(cpu, CACHE / "packages"), root / cpu / name, most)
    return root
