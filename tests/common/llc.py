"""Runs programs, and keeps what llc makes of a source in a cache that is keyed by content."""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
ROOT = Path(__file__).resolve().parents[2]
LLVM = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cgen-tests"


class Failure(Exception):
    """A program has failed; the message is its first error."""


class Crash(Failure):
    """It gave no error."""


def run(*command: str | Path, stdin: str = "") -> str:
    """What the command prints."""
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, errors="replace")
    if done.returncode:
        error = re.search(r"error: (.*)", done.stderr)
        if error and done.returncode > 0:
            raise Failure(error[1])
        raise Crash(f"{Path(command[0]).name}: status {done.returncode}: {done.stderr[:200]}")
    return done.stdout


@dataclass(frozen=True)
class Target:
    cpu: str
    features: str = ""

    @property
    def flags(self) -> list[str]:
        """They are the same for cgen and llc."""
        return ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={self.cpu}", f"-mattr={self.features}"]


def digest(*parts: str | bytes) -> str:
    """A name for whatever depends on these alone."""
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """The cache's file of this name, which `make` writes to the given path if it is missing."""
    path = CACHE / name[:2] / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            make(Path(folder, name))
            Path(folder, name).replace(path)
    return path


def reference_object(target: Target, source: Path, *options: str) -> Path:
    """llc's object for a source, at -O2 unless the options say otherwise."""
    flags = [*target.flags, *options]
    return cached(digest(*flags, source.read_bytes()) + ".o",
                  lambda path: run(LLVM / "llc", *flags, "-filetype=obj", source, "-o", path))


def reference_code_object(target: Target, source: Path, *options: str) -> Path:
    """Likewise, linked."""
    unlinked = reference_object(target, source, *options)
    return cached(unlinked.stem + ".hsaco",
                  lambda path: run(LLVM / "ld.lld", "-shared", unlinked, "-o", path))


def spread(items: list[T], most: int | None) -> list[T]:
    """At most so many of the items, evenly apart."""
    count = min(len(items), most or len(items))
    return [items[len(items) * index // count] for index in range(count)]


def corpus_files(paths: list[Path], every: int = 1, most: int | None = None) -> list[Path]:
    """The given files, and a sample of each suite, which is a folder of IR under those given."""
    files = []
    for path in paths:
        suites = sorted({file.parent for file in path.rglob("*.ll")})
        files += [path] if path.is_file() else [
            file for suite in suites for file in spread(sorted(suite.glob("*.ll")), most)[::every]]
    return files or sys.exit("no IR in " + ", ".join(map(str, paths)))
