"""The plain protocol and the PMPI library, against MPI itself on host memory."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import BUILD, Job
from harness.machine import locate

HERE = Path(__file__).parent
GANGWAY = BUILD / "bin/gangway"
FAMILIES = {"mpich": "mpich", "mpich-hip": "mpich", "abi": "abi"}


def program(name: str, mpi: str) -> Path:
    return BUILD / f"test/plain_{name}_{FAMILIES.get(mpi, 'openmpi')}"


def ends(status: int | None, *patterns: str) -> Callable[[int, str], None]:
    """With that status, or if it is None with any failure but a crash."""

    def check(actual: int, output: str) -> None:
        assert actual == status if status is not None else actual != 0, f"the status is {actual}"
        assert "Segmentation" not in output, "it crashed"
        for pattern in patterns:
            assert re.search(pattern, output), f"nothing matches {pattern}"

    return check


def writes_nothing_beyond(status: int, output: str) -> None:
    """A wire on the simulated device ends at a guard page, of which Open MPI only complains."""
    ends(0, "ok errors/a_replacement")(status, output)
    assert "Read -1" not in output, "Open MPI has overrun a wire"


def in_c() -> Iterator[Job]:
    for mpi in ("openmpi", "mpich", "rocm-ucx", "abi"):
        command = [program("protocol", mpi)]
        yield Job(f"plain/protocol/{mpi}", command, mpi, 2, device="any", slow=mpi != "mpich")
    for mpi in ("openmpi", "mpich", "rocm", "rocm-ucx", "abi", "mpich-hip"):
        command = [HERE / "first-two", GANGWAY, program("layer", mpi)]
        # That MPICH spins, so on three ranks it gets only a few of the collectives.
        chosen = "collectives/on_a_graph" if mpi == "abi" else "collectives/"
        slow = mpi != "mpich"
        yield Job(f"plain/collectives/{mpi}", [*command, chosen], mpi, 3, device="any", slow=slow)
        command += ["messages/", "requests/", "errors/", "costs/"]
        yield Job(f"plain/layer/{mpi}", command, mpi, 2, device="any", slow=mpi != "openmpi")
    command = [GANGWAY, "run", program("layer", "openmpi"), "errors/a_replacement"]
    yield Job("plain/overrun", command, "openmpi", 2, device="sim", check=writes_nothing_beyond)
    command = [GANGWAY, "run", program("layer", "rocm-ucx"), "messages/the_buffers"]
    yield Job("plain/two-devices", command, "rocm-ucx", 2, device="sim", env={"HIPSIM_DEVICES": 2})
    command = [HERE / "first-two", GANGWAY, program("layer", "rocm-ucx"), "costs/"]
    yield Job("plain/costs/rocm-ucx", command, "rocm-ucx", 2, device="sim")


def in_other_languages() -> Iterator[Job]:
    for mpi in ("openmpi", "mpich", "rocm-ucx"):
        for module in ("mpi", "mpi_f08"):
            fortran = program(module, mpi)
            yield Job(
                f"plain/{module}/{mpi}",
                [GANGWAY, "run", fortran],
                mpi,
                2,
                device="any",
                requires=[fortran],
                slow=(mpi, module) not in (("openmpi", "mpi"), ("mpich", "mpi_f08")),
            )
    python = locate("TEST_PYTHON") or "python3"
    command = [GANGWAY, "run", python, HERE / "programs/unported.py"]
    yield Job("plain/mpi4py", command, "openmpi", 2, device="any", requires=[python])


def of_the_command() -> Iterator[Job]:
    ring = program("ring", "openmpi")
    rows = [
        r"rank 1: untouched +2 +8  host memory",
        r"rank 0: staged +6 +4800  this .* not \w+-aware",
    ]
    direct = r"rank 0: direct +6 +4800  "
    cases = [
        ("report", "openmpi", [GANGWAY, "run", "--report", ring], ends(0, *rows)),
        ("report-aware", "rocm-ucx", [GANGWAY, "run", "--report", "--", ring], ends(0, direct)),
        ("script", "mpich", [GANGWAY, "run", "sh", "-c", program("ring", "mpich")], ends(0)),
        ("linked", "mpich", [program("linked", "mpich")], ends(0)),
        ("fatal", "openmpi", [GANGWAY, "run", ring, "window"], ends(None, "MPI_Win_create: this")),
        (
            "other-mpi",
            "openmpi",
            [GANGWAY, "run", "--mpi=mpich", ring],
            ends(None, "--mpi openmpi"),
        ),
    ]
    for name, mpi, command, check in cases:
        needs = ["mpich"] if name == "other-mpi" else []
        job = Job(f"plain/run/{name}", command, mpi, 2, device="sim", check=check, requires=needs)
        job.slow = name not in ("report", "linked")
        yield job
    alone = [
        ("nothing", [], ends(2, "needs a program")),
        ("missing", ["./no-such-program"], ends(127, "can't run ./no-such-program")),
        ("unknown-mpi", ["--mpi", "lam", "true"], ends(2, "openmpi, mpich or abi")),
        ("without-mpi", ["sh", "-c", 'echo "$0"; exit 7', "--report"], ends(7, "--report")),
    ]
    for name, arguments, check in alone:
        yield Job(f"plain/run/{name}", [GANGWAY, "run", *arguments], check=check)


def jobs() -> Iterator[Job]:
    yield from in_c()
    yield from in_other_languages()
    yield from of_the_command()
