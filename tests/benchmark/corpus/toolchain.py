"""What a suite is, and the compiler invocations that suites share."""

import re
import signal
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .packages import DEVICE_LIBS, Package

SOURCES = Path(__file__).resolve().parent / "sources"
TRIPLE = "amdgcn-amd-amdhsa"
# Lets the optimiser see that only kernels are entry points, as ROCm's OpenCL runtime does.
WHOLE_PROGRAM = ("-mllvm", "-amdgpu-internalize-symbols")


class Rejected(Exception):
    """A program does not make it into the corpus; the message says why."""


@dataclass(frozen=True)
class Target:
    cpu: str
    cache: Path

    @property
    def generation(self) -> int:
        return int(self.cpu[3:-2])

    @property
    def wave_size(self) -> int:
        return 32 if self.generation >= 10 else 64


@dataclass(frozen=True)
class Program:
    """One corpus file: how to get its IR."""

    name: str
    compile: Callable[[], str]


@dataclass(frozen=True)
class Suite:
    name: str
    packages: tuple[Package, ...]
    programs: Callable[[Target], Iterable[Program]]
    # Why the suite cannot serve a target, or None when it can.
    unsupported: Callable[[Target], str | None] = lambda target: None


def run(command: Sequence[str], stdin: str = "", cwd: Path | None = None,
        env: Mapping[str, str] | None = None) -> str:
    result = subprocess.run(command, input=stdin, cwd=cwd, env=env, capture_output=True,
                            encoding="utf-8", errors="replace")
    if -result.returncode in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        result.check_returncode()  # Stopped from outside, which says nothing about the program.
    if result.returncode != 0:
        lines = result.stderr.strip().splitlines() or [f"exit status {result.returncode}"]
        errors = [line for line in lines if "error" in line.lower()] or lines[-1:]
        raise Rejected(f"{Path(command[0]).name}: {errors[0][:300]}")
    return result.stdout


def clang(target: Target, source: str, flags: Sequence[str], cwd: Path | None = None) -> str:
    """Compile with the device libraries linked in, and keep only what kernels reach."""
    bitcode = DEVICE_LIBS.root(target.cache) / "lib/amdgcn/bitcode"
    ir = run(["clang-22", *flags, f"--rocm-device-lib-path={bitcode}",
              "-O3", "-w", "-S", "-emit-llvm", "-o", "-", "-"],
             source, cwd)
    kernels = re.findall(r"^define .*?amdgpu_kernel void @([\w.$]+)\(", ir, re.MULTILINE)
    if not kernels:
        raise Rejected("no kernel")
    # Internalising after optimisation leaves the signatures of called functions as written.
    return run(["opt-22", "-S", "-passes=internalize,globaldce",
                "-internalize-public-api-list=" + ",".join(kernels)], ir)


def opencl(target: Target, source: str, flags: Sequence[str] = (), cwd: Path | None = None) -> str:
    return clang(target, source, ["-x", "cl", "-cl-std=CL1.2", f"--target={TRIPLE}",
                                  f"-mcpu={target.cpu}", "-I.", *flags], cwd)


def defines(values: Mapping[str, object]) -> list[str]:
    return [f"-D{name}={value}" for name, value in values.items()]


def verify(target: Target, ir: str) -> None:
    """Reject IR that is not self-contained or that LLVM does not compile and assemble."""
    undefined = re.findall(r"^declare [^@\n]*@(?!llvm\.)([\w.$]+)", ir, re.MULTILINE)
    if undefined:
        raise Rejected("undefined: " + " ".join(undefined))
    assembly = run(["llc-22", "-O2", f"-mcpu={target.cpu}"], ir)
    run(["llvm-mc-22", f"-triple={TRIPLE}", f"-mcpu={target.cpu}", "-filetype=null"], assembly)
