"""piglit's OpenCL execution tests."""

import re
import shlex
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ..packages import DEVICE_LIBS, Debian
from ..toolchain import Program, Suite, Target, opencl

PIGLIT = Debian("piglit")
FLAGS = (
    "-D__OPENCL_VERSION__=200",  # A runtime defines this, the compiler does not.
    "-Wno-incompatible-pointer-types",  # An error by default in clang 22.
)

# Folder under generated_tests/cl -> every how many files one is taken. No stride shares a
# factor with the number of variants per type, so that the sample covers all the variants.
STRIDES = {
    "builtin/common": 1,
    "builtin/math": 1,
    "builtin/relational": 1,
    "builtin/int": 2,
    "builtin/misc": 3,
    "store": 7,
    "vload": 3,
    "vstore": 2,
}


def _test_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in (".cl", ".program_test"))


def _config(path: Path) -> dict[str, str]:
    """The settings that stand before the first test, in a comment if the file is a program."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".cl":
        text = text.partition("/*!")[2].partition("!*/")[0]
    text = re.sub(r"\\[ \t]*\n", " ", re.sub(r"#.*", "", text)).partition("[test]")[0]
    return dict(re.findall(r"^[ \t]*(\w+)[ \t]*:[ \t]*(.*?)[ \t]*$", text, re.MULTILINE))


def _compile(target: Target, path: Path) -> str:
    config = _config(path)
    flags = [*FLAGS, *shlex.split(config.get("build_options", ""))]
    if int(config.get("clc_version_min", "10")) >= 20:
        flags.append("-cl-std=CL2.0")
    source = path.with_name(config.get("program_source_file", path.name))
    return opencl(target, source.read_text(encoding="utf-8"), flags, path.parent)


def _programs(target: Target) -> Iterator[Program]:
    root = next(PIGLIT.root(target.cache).glob("usr/lib/*/piglit"))
    paths = [(path.stem, path) for path in _test_files(root / "tests/cl/program/execute")]
    for folder, stride in STRIDES.items():
        for path in _test_files(root / "generated_tests/cl" / folder)[::stride]:
            paths.append(("gen-" + path.stem.removesuffix(".generated"), path))
    for name, path in paths:
        yield Program(name, partial(_compile, target, path))


SUITE = Suite("piglit", (PIGLIT, DEVICE_LIBS), _programs)
