"""darktable's image-processing kernels, one file per OpenCL program."""

from collections.abc import Iterator
from functools import partial

from ..packages import DEVICE_LIBS, Debian
from ..toolchain import WHOLE_PROGRAM, Program, Suite, Target, opencl

DARKTABLE = Debian("darktable")
FLAGS = ("-cl-fast-relaxed-math", "-DAMD=1", *WHOLE_PROGRAM)


def _programs(target: Target) -> Iterator[Program]:
    folder = DARKTABLE.root(target.cache) / "usr/share/darktable/kernels"
    for path in sorted(folder.glob("*.cl")):
        source = path.read_text(encoding="utf-8")
        yield Program(path.stem, partial(opencl, target, source, FLAGS, folder))


def _unsupported(target: Target) -> str | None:
    return "the processor has no image instructions" if target.cpu == "gfx942" else None


SUITE = Suite("darktable", (DARKTABLE, DEVICE_LIBS), _programs, _unsupported)
