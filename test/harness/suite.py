"""The harness itself, and the demo."""

from harness import BUILD, MPIS, ROOT, Job
from harness.script import script_job


def three_ranks_ran(mpi):
    def check(status, output):
        assert status == 0 and output.splitlines().count(mpi) == 3

    return check


def demo_matched(status, output):
    assert status == 0 and output.count("matches the one-rank run") == 2


def jobs():
    yield script_job("harness/tools", "harness.selftest", requires=["openmpi"])
    for mpi in MPIS:
        command = ["printenv", "GANGWAY_TEST_MPI"]
        yield Job(f"harness/launch/{mpi}", command, mpi, 3, check=three_ranks_ran(mpi))
    for language, needs in (("julia", "julia"), ("fortran", BUILD / "examples/heat2d")):
        yield Job(
            f"demo/{language}",
            [ROOT / "test/demo", "--only", language],
            requires=[needs, "openmpi", "rocm"],
            timeout=300,
            cores=4,
            check=demo_matched,
        )
