"""Machine-learning kernels, lowered to LLVM IR by Triton's AMD back end."""

import os
from collections.abc import Iterator
from functools import partial

from ..packages import Conda
from ..toolchain import SOURCES, Program, Suite, Target, run

TRITON = Conda("triton", "3.6.0", ("python=3.13",))


def _script(target: Target, *arguments: str) -> str:
    python = TRITON.root(target.cache) / "bin/python"
    environment = {**os.environ, "TRITON_HOME": str(target.cache)}
    output = run([str(python), "-B", str(SOURCES / "triton_kernels.py"), *arguments],
                 env=environment)
    # Line tables name source files; keep them free of this installation's paths.
    return output.replace(str(SOURCES), "sources").replace(str(python.parent.parent), "triton")


def _programs(target: Target) -> Iterator[Program]:
    for name in _script(target, target.cpu).split():
        yield Program(name, partial(_script, target, target.cpu, name))


def _unsupported(target: Target) -> str | None:
    if target.cpu in ("gfx700", "gfx803", "gfx900"):
        return "Triton does not support the processor"
    return None


SUITE = Suite("triton", (TRITON,), _programs, _unsupported)
