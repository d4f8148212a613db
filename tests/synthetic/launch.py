"""Finds a file's kernels, compiles it with cgen, and runs a kernel in synthetic mode."""

import argparse
import os
import re
import sys
import zlib
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from common.llc import LLVM, ROOT, Crash, Failure, Target  # noqa: E402
from common.llc import cached, digest, run, spread  # noqa: E402

KERNEL = re.compile(r'^define [^@]*amdgpu_kernel [^@]*@(?:"([^"\\]*)"|([-\w$.]+))\(', re.MULTILINE)
DYNAMIC_LDS = re.compile(r"= external [\w ]*addrspace\(3\) global \[0 x")
# Seeds of cgen-run --synthetic, by the data that they give.
INTEGERS, FLOATS_AND_MODES, ANY_BITS, FLOATS = 1, 2, 3, 5

Words = dict[int, int]


def add_common_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", type=Path, nargs="+", metavar="PATH",
                        help="an IR file, a suite's folder, or a folder of suites")
    parser.add_argument("--mattr", default="")
    parser.add_argument("-O", dest="level", default="2", help="of cgen")
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--every", type=int, default=1, metavar="N",
                        help="take every Nth file of a suite")
    parser.add_argument("--most-files", type=int, metavar="N", help="of a suite; 0 for all")
    parser.add_argument("--most-kernels", type=int, metavar="N", help="of a file; 0 for all")
    parser.add_argument("--kernel", default="", metavar="REGEX", help="only those that match")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())


def kernels_of(options: argparse.Namespace, text: str) -> list[str]:
    names = [quoted or plain for quoted, plain in KERNEL.findall(text)
             if re.search(options.kernel, quoted or plain)]
    return spread(names, options.most_kernels)


def extract(target: Target, source: Path, kernels: str, *passes: str) -> str:
    """The kernels that a glob names and what they need, as opt prints them after further passes."""
    flags = ["-S", "-strip-debug", f"-internalize-public-api-list={kernels}", *target.flags,
             "-passes=" + ",".join(["internalize,globaldce", *passes])]
    return cached(digest(*flags, source.read_bytes()) + ".ll", lambda path: run(
        LLVM / "opt", *flags, source, "-o", path)).read_text(errors="replace")


def compile_with_cgen(options: argparse.Namespace, target: Target, source: Path,
                      output: Path) -> Path:
    run(options.bin / "cgen", f"-O{options.level}", *target.flags, "-filetype=hsaco", source,
        "-o", output, "-verify-machineinstrs")
    return output


def local_size_of(text: str, kernel: str) -> str:
    """Work-items that meet at barriers mostly count on being as many as the kernel takes."""
    start = re.search(rf'^define [^@]*@"?{re.escape(kernel)}"?\(', text, re.MULTILINE)
    body = text[start.end():text.find("\n}", start.end())] if start else ""
    if re.search(r"call [^@\n]*@(?!llvm\.)", body):
        body = text
    count = 512 if ".s.barrier" in body else 64
    return f"16,{count // 16}" if "workitem.id.y" in body else str(count)


@dataclass(frozen=True)
class Launch:
    kernel: str
    seed: int
    steps: int
    local_size: str  # unless the kernel takes fewer work-items, or requires others
    size: int = 0  # of every integer argument; 0 for small ones that differ
    dynamic_lds: int = 0
    junk: int = 0
    more: tuple[str, ...] = ()

    @property
    def words(self) -> list[str]:
        return [self.kernel, f"--synthetic={self.seed}", f"--size={self.size}",
                f"--local-size={self.local_size}",
                f"--dynamic-lds={self.dynamic_lds}", f"--junk={self.junk}",
                f"--steps={self.steps}", *self.more]


def is_too_long(failure: Failure) -> bool:
    return "has not ended after" in str(failure)


class Result:
    """What cgen-run prints: the words that changed, then the statistics."""

    def __init__(self, output: str):
        start = output.index("waves: ")
        self.written = output[:start]
        self.statistics = {name: int(value) for name, value in
                           (line.split(": ") for line in output[start:].splitlines())}

    @cached_property
    def words(self) -> Words:
        numbers = [int(word, 16) for word in self.written.replace(":", "").split()]
        return dict(zip(numbers[::2], numbers[1::2]))


@cache
def simulator_digest(folder: Path) -> str:
    """What results depend on, so that they outlast a change to the compiler alone."""
    descriptions = ROOT / "plugins/amdgpu/description"
    plugin = (folder / "cgen-run").resolve().parents[1] / "lib/cgen/amdgpu-simulator.so"
    return digest(*(path.read_bytes() for path in (
        plugin, descriptions / "simulator.desc", descriptions / "cycles.desc")))


class Program:
    """A code object. The results of its runs are cached by its bytes, whoever compiled it."""

    def __init__(self, options: argparse.Namespace, path: Path):
        self.command = [options.bin / "cgen-run", "--stats", path]
        self.key = digest(simulator_digest(options.bin), path.read_bytes())

    def run(self, launch: Launch) -> Result:
        """Raises Failure unless the kernel runs to its end."""
        def simulate(path: Path) -> None:
            try:
                output = run(*self.command, *launch.words)
            except Crash:  # it may have been killed, which is no result to keep
                raise
            except Failure as failure:
                output = f"!{failure}"
            path.write_bytes(zlib.compress(output.encode(), 1))

        kept = cached(digest(self.key, *launch.words) + ".run", simulate)
        output = zlib.decompress(kept.read_bytes()).decode()
        if output.startswith("!"):
            raise Failure(output[1:])
        return Result(output)

    def with_lds(self, launch: Launch, text: str) -> Launch:
        """The IR does not say how much dynamic LDS a kernel wants, but a trial shows it."""
        if not DYNAMIC_LDS.search(text):
            return launch
        trial = self.run(replace(launch, dynamic_lds=4)).statistics
        return replace(launch, dynamic_lds=trial["lds-reach"] if trial["lds-out-of-range"] else 4)
