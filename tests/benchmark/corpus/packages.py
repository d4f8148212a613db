"""Unpacks the source packages into a cache directory."""

import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


class MissingPackage(Exception):
    """A package is unavailable; the message holds the line that installs it."""


def _fetch(name: str, command: list[str], advice: str, cwd: Path | None = None) -> None:
    try:
        subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True)
    except FileNotFoundError:
        raise MissingPackage(f"missing {name} (no {command[0]} found); run: {advice}") from None
    except subprocess.CalledProcessError as error:
        detail = error.stderr.strip().splitlines()[-1:]
        raise MissingPackage(f"missing {name} {detail}; run: {advice}") from None


@dataclass(frozen=True)
class Debian:
    """A Debian package, unpacked without its dependencies."""

    name: str

    def root(self, cache: Path) -> Path:
        return cache / "debian" / self.name

    def ensure(self, cache: Path) -> None:
        root = self.root(cache)
        if root.is_dir():
            return
        root.parent.mkdir(parents=True, exist_ok=True)
        advice = (f"apt-get update && apt-get download {self.name}"
                  f" && dpkg -x {self.name}_*.deb {root}")
        with tempfile.TemporaryDirectory(dir=root.parent) as name:
            scratch = Path(name)
            _fetch(self.name, ["apt-get", "download", self.name], advice, scratch)
            archive = next(scratch.glob("*.deb"))
            _fetch(self.name, ["dpkg", "-x", archive.name, "tree"], advice, scratch)
            (scratch / "tree").rename(root)


@dataclass(frozen=True)
class Conda:
    """A conda-forge package in a prefix of its own."""

    name: str
    version: str
    extra_arguments: tuple[str, ...] = ()

    def root(self, cache: Path) -> Path:
        return cache / "conda" / f"{self.name}-{self.version}"

    def ensure(self, cache: Path) -> None:
        root = self.root(cache)
        if any(root.glob(f"conda-meta/{self.name}-{self.version}-*.json")):
            return
        command = ["micromamba", "create", "-y", "-p", str(root), "-c", "conda-forge",
                   f"{self.name}={self.version}", *self.extra_arguments]
        _fetch(self.name, command, " ".join(command))


Package = Debian | Conda

DEVICE_LIBS = Conda("rocm-device-libs", "6.4.3", ("--no-deps",))


def ensure_all(packages: Iterable[Package], cache: Path) -> list[str]:
    """Fetch what the cache lacks, and return one message per package that stays missing."""
    problems = []
    for package in packages:
        try:
            package.ensure(cache)
        except MissingPackage as error:
            problems.append(str(error))
    return problems
