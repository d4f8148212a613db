"""What the parts of the benchmark share: its inputs, clocks and tables."""

import resource
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from common.llc import LLVM, Target, run

Command = Sequence[str | Path]
LLC = LLVM / "llc"


@dataclass(frozen=True)
class Bench:
    bin: Path
    inputs: dict[str, dict[str, list[Path]]]  # by processor and suite
    level: str
    scratch: Path

    @property
    def cgen(self) -> Path:
        return self.bin / "cgen"

    def suites(self) -> Iterator[tuple[str, str, list[Path]]]:
        """The processor, a name for the table, and the files."""
        for cpu, suites in self.inputs.items():
            for suite, files in suites.items():
                yield cpu, f"{cpu} {suite}", files

    def command(self, compiler: Path, cpu: str, source: Path, *more: str) -> Command:
        """From IR text to an object. It is the same for cgen and llc."""
        return [compiler, f"-O{self.level}", *Target(cpu).flags, "-filetype=obj", *more, source,
                "-o", self.scratch / "a.o"]

    def write(self, name: str, text: str) -> Path:
        (self.scratch / name).write_text(text)
        return self.scratch / name

    def peak_mebibytes(self, command: Command) -> float:
        """A child of Python's would count the memory that it had before `exec`."""
        run("/usr/bin/time", "-f", "%M", "-o", self.scratch / "peak", *command)
        return int((self.scratch / "peak").read_text()) / 1024


def cpu_clock() -> float:
    """User and system time of all threads of the programs that have run."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def median_times(clock: Callable[[], float], commands: Sequence[Command], runs: int) -> list[float]:
    """The commands take turns, so that a change in the machine's speed meets them alike."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(runs):
        for command, own in zip(commands, times):
            start = clock()
            run(*command)
            own.append(clock() - start)
    return [median(own) for own in times]


def cpu_seconds(command: Command, runs: int) -> float:
    return median_times(cpu_clock, [command], runs)[0]


class Table:
    """Prints Markdown, a row as soon as it is known. A column is a heading and a format."""

    def __init__(self, title: str, first: str, *columns: tuple[str, str]) -> None:
        self.columns = columns
        self.widths = [22, *(max(len(heading), 7) for heading, _ in columns)]
        print(f"\n## {title}\n")
        self.print([first, *(heading for heading, _ in columns)])
        self.print(["-" * self.widths[0], *("-" * (width - 1) + ":" for width in self.widths[1:])])

    def print(self, cells: list[str]) -> None:
        padded = [cells[0].ljust(self.widths[0]), *map(str.rjust, cells[1:], self.widths[1:])]
        print("| " + " | ".join(padded) + " |", flush=True)

    def row(self, name: str, *values: float | None) -> None:
        self.print([name, *("" if value is None else format(value, form)
                            for value, (_, form) in zip(values, self.columns, strict=True))])
