"""Run the programs that measure, and read what they print.

A worker takes the seconds to spend on each row, and the rows' names. Its rank 0 prints:

    time ROW SIDE SECONDS...    the slowest rank's time for one call, in each round
    count ROW SIDE NUMBER
    note ROW TEXT
    skip ROW REASON
    library TEXT                the MPI's own name for itself
"""

from __future__ import annotations

import os
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Sequence

from harness import BUILD, LAUNCH, locate, missing

from .figures import Samples
from .instructions import own_instructions, under_callgrind
from .rows import Row

HERE = Path(__file__).resolve().parent

# Each name here, and the name that test/launch has for it. Open MPI 5's coll/cuda is left out,
# because it looks at every buffer of a reduction.
MPIS = {
    "openmpi": "openmpi",
    "openmpi5": "rocm-nocuda",
    "mpich": "mpich",
    "ucx": "ucx",
    "rocm-ucx": "rocm-ucx",
}
EXPERTS_MPI = "rocm-ucx"
USUAL_MPIS = ("openmpi", "openmpi5", "mpich", EXPERTS_MPI)
ON_EXPERTS_MPI = ("expert", "instructions")
ON_DEVICE = ("device", *ON_EXPERTS_MPI)
SIMULATED = ("crowd", *ON_DEVICE)


class WorkerError(Exception):
    """A worker failed, or gave a wrong result."""


@dataclass(frozen=True)
class Effort:
    seconds: float
    """For each row, over all launches."""
    launches: int
    """Where a process's memory happens to lie shifts its times, so several are pooled."""


@dataclass
class Run:
    """All that was measured on one MPI."""

    mpi: str
    library: str = ""
    disturbed: bool = False
    samples: dict[str, Samples] = field(default_factory=lambda: defaultdict(Samples))

    @property
    def title(self) -> str:
        return (self.library or self.mpi) + (" over UCX" if self.mpi == "ucx" else "")

    def read(self, output: str) -> None:
        for line in output.splitlines():
            if len(line.split()) < 3:
                continue
            kind, name, *rest = line.split()
            if kind == "time":
                self.samples[name].seconds.setdefault(rest[0], []).extend(map(float, rest[1:]))
            elif kind == "count":
                counts = self.samples[name].counts
                counts[rest[0]] = max(int(rest[1]), counts.get(rest[0], 0))
            elif kind == "note":
                self.samples[name].note = " ".join(rest)
            elif kind == "skip":
                self.samples[name].skipped = " ".join(rest)
            elif kind == "library":
                self.library = " ".join(w.lstrip("v") for w in [name, *rest] if w != "Version:")


def runs_on(row: Row, mpi: str) -> bool:
    """The stack on which device arrays go direct is here only for counts."""
    return (row.worker in ON_EXPERTS_MPI) == (mpi == EXPERTS_MPI)


def family(mpi: str) -> str:
    return "mpich" if mpi == "mpich" else "openmpi"


def packages(mpi: str) -> Path | None:
    """The folder that has MPI.jl, mpi4py or both, set up for this MPI."""
    root = os.environ.get("BENCH_PACKAGES")
    return Path(root).resolve() / family(mpi) if root else None


def program(worker: str, mpi: str) -> tuple[list[str | Path], list[str | Path]]:
    """A worker's command, and what that needs."""
    if worker == "python":
        return [str(locate("python")), HERE / "small.py"], ["python"]
    if worker in ("julia", "start-up"):
        script = HERE / ("small.jl" if worker == "julia" else "start.jl")
        return ["julia", "--startup-file=no", script], ["julia"]
    built = (
        BUILD / "test" / "bench" / f"{'device' if worker in ON_DEVICE else worker}-{family(mpi)}"
    )
    needs: list[str | Path] = [built, *([BUILD / "sim" / "hip5"] if worker in SIMULATED else [])]
    return [built], [*needs, "valgrind"] if worker == "instructions" else needs


def reason_to_skip(row: Row, mpi: str) -> str | None:
    reason = next(filter(None, map(missing, program(row.worker, mpi)[1])), None)
    if reason or row.baseline != "MPI.jl":
        return reason
    folder = packages(mpi)
    if folder is None:
        return "MPI.jl is not installed for it; see BENCH_PACKAGES in docs/internals/benchmark.md"
    return missing(folder / "Project.toml")


def launch(
    worker: str, mpi: str, arguments: list[str], seconds: float, tool: Sequence[str] = ()
) -> str:
    # The first run of Julia may have to precompile.
    limit = f"{300 + 4 * seconds:.0f}"
    if worker in SIMULATED:
        prefix = [LAUNCH, "--mpi", MPIS[mpi], "--sim", "--timeout", limit, "-n", "2"]
    else:
        prefix = [HERE / "launch", MPIS[mpi], limit]
    # Of the user's own Julia projects, none may choose another MPI.
    paths = [str(folder) for folder in [packages(mpi)] if folder]
    env = {
        **os.environ,
        "HIPSIM_VERSION": "5",
        "JULIA_LOAD_PATH": ":".join([*paths, "@stdlib"]),
        "PYTHONPATH": ":".join(filter(None, [*paths, os.environ.get("PYTHONPATH")])),
    }
    if worker == "device":  # RCCL needs one for each rank.
        env["HIPSIM_DEVICES"] = "2"
    if worker == "crowd":  # Requests pile up behind a stream only where Gangway is alone.
        env["GANGWAY_PROGRESS"] = "exclusive"
    done = subprocess.run(
        [sys.executable, *prefix, *tool, *program(worker, mpi)[0], *arguments],
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        raise WorkerError(f"{worker} on {mpi} ended with status {done.returncode}\n{done.stderr}")
    return done.stdout


def measure_start_up(run: Run, name: str, effort: Effort) -> None:
    """Here a sample is a whole launch. The first round only fills the caches."""
    sides = ["gangway", "MPI.jl"]
    for index in range(effort.launches + 2):
        for side in sides:
            output = launch("start-up", run.mpi, [name, side], 0)
            run.read(output if index > 0 else "")
        sides.reverse()


def count_instructions(run: Run, names: list[str]) -> None:
    with TemporaryDirectory() as folder:
        run.read(launch("instructions", run.mpi, ["0", *names], 0, under_callgrind(Path(folder))))
        for number, name in enumerate(names, 1):
            counts = run.samples[name].counts
            total = own_instructions(Path(folder, f"0.{number}").read_text(encoding="utf-8"))
            counts["gangway"] = round(total / counts["calls"])


def measure(run: Run, worker: str, rows: list[Row], effort: Effort) -> None:
    for row in rows:
        run.samples[row.name].skipped = reason_to_skip(row, run.mpi) or ""
    names = [row.name for row in rows if not run.samples[row.name].skipped]
    if names and worker == "start-up":
        measure_start_up(run, *names, effort)
    elif names and worker == "instructions":
        count_instructions(run, names)
    elif names:
        launches = 1 if worker in ON_DEVICE else effort.launches
        seconds = effort.seconds / launches
        for _ in range(launches):
            run.read(launch(worker, run.mpi, [f"{seconds:g}", *names], seconds * len(names)))
    silent = [name for name in names if run.samples[name] == Samples()]
    if silent:
        raise WorkerError(f"{worker} on {run.mpi} said nothing about {', '.join(silent)}")
