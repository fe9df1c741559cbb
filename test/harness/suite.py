"""The harness itself, and the demo."""

import re

from harness import BUILD, LAUNCH, MPIS, ROOT, Job
from harness.script import script_job


def three_ranks_ran(mpi):
    def check(status, output):
        assert status == 0 and output.splitlines().count(mpi) == 3

    return check


def demo_matched(status, output):
    assert status == 0 and output.count("matches the one-rank run") == 2
    assert "went straight to MPI" in output


def rehearsal_reported(status, output):
    report = (BUILD / "gpu-rehearsal.txt").read_text()
    summary = report.partition("== summary")[2]
    assert status == 1, "a pattern that matches no test must fail the run"
    assert report.startswith("A REHEARSAL") and "A REHEARSAL" in summary
    assert "FAILED  tests" in summary and "no job matches absent" in report
    assert summary.count("passed  gangway") == 3 and "Open MPI" in report
    assert re.search(r"^[1-9]\d* passed, 1 failed", report, re.MULTILINE), "the matrix did not run"


def revisions_compared(status, output):
    assert status == 0 and "allreduce" in output.rpartition("Measuring .")[2]
    files = {path.name for path in (BUILD / "compare").iterdir()}
    assert files >= {"old.json", "new.json", "heatmap.svg"} and "sources" not in files


def slow_scripts():
    launch = f"{LAUNCH} --mpi openmpi -n 2"
    options = {"cores": 2, "timeout": 400, "slow": True}
    yield Job(
        "harness/gpu-rehearsal",
        [ROOT / "test/gpu", "--sim", "--launcher", launch, "matrix/mpich/enqueued-m", "absent"],
        requires=["openmpi", "mpich"],
        check=rehearsal_reported,
        **options,
    )
    yield Job(
        "harness/compare",
        [ROOT / "ci/compare", "HEAD", ".", "--quick", "--operations", "allreduce"],
        env={"LAUNCHER": launch, "CFLAGS": "-O0"},
        device="sim",
        requires=["openmpi", "git"],
        skip=None if (ROOT / ".git").exists() else "this is not a git checkout",
        check=revisions_compared,
        **options,
    )


def jobs():
    yield from slow_scripts()
    yield script_job("harness/tools", "harness.selftest", requires=["openmpi"])
    yield script_job("harness/orphans", "harness.orphans", requires=["openmpi", "mpich"])
    for mpi in MPIS:
        command = ["printenv", "GANGWAY_TEST_MPI"]
        yield Job(
            f"harness/launch/{mpi}",
            command,
            mpi,
            3,
            check=three_ranks_ran(mpi),
            slow=mpi == "mpich-hip",
        )
    for language, needs in (("julia", "julia"), ("fortran", BUILD / "examples/heat2d")):
        yield Job(
            f"demo/{language}",
            [ROOT / "test/demo", "--only", language],
            requires=[needs, "openmpi", "rocm-ucx"],
            timeout=300,
            cores=4,
            check=demo_matched,
        )
