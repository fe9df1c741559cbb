"""One command of a test suite: how to run it, and what its output means."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import sys
import time
import traceback
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Mapping, Sequence

from .declared import unreported
from .machine import MPIS, ROOT, has_gpu, missing
from .supervise import TIMED_OUT

TEST_LINE = re.compile(r"^(ok|not ok) (.*?)(?: # SKIP\b ?(.*))?$", re.MULTILINE)
PLAN_LINE = re.compile(r"^1\.\.(\d+)$", re.MULTILINE)


@dataclass
class Result:
    passed: int = 0
    failures: list[str] = field(default_factory=list)
    skips: list[str] = field(default_factory=list)
    output: str = ""
    seconds: float = 0.0


@dataclass
class Job:
    """`test/run --help` describes the fields."""

    name: str
    command: Sequence[str | Path]
    mpi: str | None = None
    ranks: int = 1
    env: Mapping[str, str | Path] = field(default_factory=dict)
    timeout: float = 120
    device: str | None = None
    requires: Sequence[str | Path] = ()
    skip: str | None = None
    check: Callable[[int, str], str | None] | None = None
    cores: int = 0
    slow: bool = False
    sources: Sequence[Path] = ()

    def __post_init__(self) -> None:
        if isinstance(self.command, (str, Path)) or isinstance(self.requires, (str, Path)):
            raise TypeError(f"{self.name}: command and requires must be lists")
        if self.mpi not in (None, *MPIS):
            raise ValueError(f"{self.name}: mpi is {self.mpi!r}, not one of {', '.join(MPIS)}")
        if self.device not in (None, "any", "sim"):
            raise ValueError(f"{self.name}: device is {self.device!r}, not 'any' or 'sim'")
        if self.ranks != 1 and not self.mpi:
            raise ValueError(f"{self.name}: {self.ranks} ranks need an mpi")
        self.cores = self.cores or self.ranks

    def launch_command(self) -> list[str]:
        sim = self.device == "sim" or (self.device == "any" and not has_gpu())
        return [
            str(ROOT / "test" / "launch"),
            *["--mpi", self.mpi or "none"],
            *(["--sim"] if sim else []),
            *["--timeout", f"{self.timeout:g}", "-n", str(self.ranks)],
            *map(str, self.command),
        ]

    def unmet_requirement(self) -> str | None:
        needs = [*([self.mpi] if self.mpi else []), *self.requires]
        return next(filter(None, map(missing, needs)), None)

    def execute(self) -> tuple[int, str]:
        """The exit status, and standard output and error together."""
        done = subprocess.run(
            [sys.executable, *self.launch_command()],
            cwd=ROOT,
            env={**os.environ, **{name: str(value) for name, value in self.env.items()}},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        return done.returncode, done.stdout.decode(errors="replace")

    def run(self) -> Result:
        if self.skip:
            return Result(skips=[self.skip])
        reason = self.unmet_requirement()
        if reason:
            return Result(failures=[reason]) if in_ci() else Result(skips=[reason])
        start = time.monotonic()
        status, output = self.execute()
        if self.check:
            result = checked(self.check, status, output)
        else:
            scripts = [word for word in self.command if isinstance(word, Path)]
            result = counted(status, output, [*scripts, *self.sources])
        result.output = output
        result.seconds = time.monotonic() - start
        return result


def in_ci() -> bool:
    return os.environ.get("CI", "").lower() in ("true", "1")


def counted(status: int, output: str, sources: Sequence[Path] = ()) -> Result:
    result = Result()
    for line in TEST_LINE.finditer(output):
        verdict, name, skip_reason = line.groups()
        if verdict == "not ok":
            result.failures.append(name)
        elif skip_reason is not None:
            result.skips.append(f"{name}: {skip_reason}")
        else:
            result.passed += 1
    # A plain failing status only repeats what a `not ok` line said.
    if status >= TIMED_OUT or (status != 0 and not result.failures):
        result.failures.append(ending(status))
    elif not (result.passed or result.failures or result.skips):
        result.failures.append("ran no test")
    elif not result.failures:
        result.failures.extend(shortfalls(output, sources))
    return result


def shortfalls(output: str, sources: Sequence[Path]) -> list[str]:
    """How a job in which nothing failed has still run less than it should."""
    names = [name for _, name, _ in TEST_LINE.findall(output)]
    plans = PLAN_LINE.findall(output)
    if not plans:
        return [f'ended after "{names[-1]}" without its closing line, 1..N']
    if plans != [str(len(names))]:
        return [f"has {len(names)} test lines, but closes with 1..{' and 1..'.join(plans)}"]
    return [f"never ran: {name}" for name in unreported(sources, names)]


def checked(check: Callable[[int, str], str | None], status: int, output: str) -> Result:
    # A job that must fail has not done so by hanging, or by never starting.
    if status in (TIMED_OUT, TIMED_OUT + 1):
        return Result(failures=[ending(status)])
    try:
        problem = check(status, output)
    except Exception as error:  # A broken check fails its own job, not the whole run.
        source = traceback.extract_tb(error.__traceback__)[-1].line
        problem = f"{type(error).__name__}: {str(error) or source}"
    return Result(passed=1) if problem is None else Result(failures=[str(problem)])


def ending(status: int) -> str:
    if status == TIMED_OUT:
        return "timed out"
    if status == TIMED_OUT + 1:
        return "could not start"
    if 128 < status < 128 + signal.SIGRTMIN - 2:
        return f"crashed with {signal.Signals(status - 128).name}"
    return f"exited with status {status}"
