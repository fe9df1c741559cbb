"""That the benchmark runs, and that its counts meet their targets. No time is judged."""

import re
import sys

from bench.workers import MPIS
from harness import BUILD, ROOT, Job
from harness.machine import cores

HERE = ROOT / "test" / "bench"


def printed_each(rows):
    """The exit status says whether results were right and counts met their targets."""

    def check(status, output):
        lines = [line for line in output.splitlines() if "not measured:" not in line]
        absent = [row for row in rows if not any(line.startswith(row) for line in lines)]
        if status != 0:
            return "a result is wrong, or a count misses its target"
        return f"has no figure for {', '.join(absent)}" if absent else None

    return check


def stayed_within_twelve_chunks(status, output):
    """The program checks the sum, which takes two whole rounds on the GPU and a short one."""
    assert status == 0 and "exchange protocol" in output
    assert 0 < int(re.search(r"^count \S+ gangway (\d+)$", output, re.MULTILINE)[1]) <= 12


def bench(name, mpi, rows, *requires, slow=False):
    return Job(
        f"bench/{name}/{mpi}",
        [sys.executable, HERE / "run", "--mpi", mpi, "--seconds", "0", "--launches", "1", *rows],
        requires=[MPIS[mpi], *requires],
        skip=None if cores() >= 2 else "the benchmark needs 2 cores",
        check=printed_each(rows),
        cores=2,
        timeout=300,
        slow=slow,
    )


def jobs():
    yield Job("bench/figures", [sys.executable, HERE / "selftest.py"])
    yield bench("counts", "openmpi", ["c/small", "c/halo", "device/transfer", "device/enqueued"])
    yield bench("expert", "rocm-ucx", ["expert/"])
    yield Job(
        "bench/rounds/rocm-ucx",
        [BUILD / "test/bench/device-openmpi", "0", "device/staging/21M"],
        "rocm-ucx",
        2,
        env={"GANGWAY_CHUNK": "1M"},
        device="sim",
        requires=["openmpi"],
        check=stayed_within_twelve_chunks,
    )
    yield Job(
        "bench/skew/openmpi",
        [BUILD / "test/bench/skew-openmpi", "1"],
        "openmpi",
        2,
        check=printed_each(["bcast", "reduce", "allreduce"]),
        slow=True,
    )
    yield bench("rows", "mpich", ["c/", "crowd/", "fortran/", "device/"], "gfortran", slow=True)
    yield bench("instructions", "rocm-ucx", ["instructions/"], "valgrind", slow=True)
    yield bench("counts", "openmpi5", ["device/"], slow=True)
    julia = [f"julia/{c}/{r}" for c in ("sendrecv", "allreduce") for r in ("ccall", "allocated")]
    yield bench("julia", "openmpi", [*julia, "julia/closure"], "julia", slow=True)
    yield bench("python", "openmpi", ["python/"], "python", slow=True)
