"""The Python package, with its programs spread over the MPIs."""

import re
import sys
from pathlib import Path

from harness import Job, locate

HERE = Path(__file__).parent


def python(name, program, *arguments, bare=False, env=(), **settings):
    """A `bare` job runs on the harness's own Python, with nothing but the standard library."""
    interpreter = sys.executable if bare else locate("python") or "python"
    return Job(
        f"python/{name}",
        [interpreter, HERE / f"{program}.py", *arguments],
        requires=[] if bare else ["python"],
        env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **dict(env)},
        timeout=60,
        **settings,
    )


def ends_with(expected):
    def check(status, output):
        assert status == expected, f"the job's status is {status}"
        assert "the solver diverged" in output, "the error is not shown"
        assert "the barrier was passed" not in output and "the result is wrong" not in output

    return check


def survives(status, output):
    assert status == 0 and output.count("the barrier was passed") == 2, f"its status is {status}"
    assert output.count("the last sum is 2") == 4, "an exit hook could not communicate"


def has_every_rank(status, output):
    assert status == 0, f"the job's status is {status}"
    assert all(f"rank {rank} has [0, 1, 2]" in output for rank in range(3))


def is_accurate(status, output):
    assert status == 0, f"the job's status is {status}"
    assert float(re.search(r"steps: (\S+)", output)[1]) < 1e-12


def jobs():
    yield python("package", "test/package", bare=True)
    yield python("arrays/openmpi", "test/arrays", mpi="openmpi")
    yield python("operations/mpich", "test/operations", mpi="mpich", ranks=3, device="sim")
    yield python("calls/mpich", "test/calls", mpi="mpich", ranks=2)
    yield python("everyday/mpich", "test/everyday", mpi="mpich", ranks=3)
    yield python("interrupts/openmpi", "test/interrupts", mpi="openmpi", ranks=2, bare=True)
    yield python("boxes/openmpi", "test/boxes", mpi="openmpi", ranks=2)
    yield python("halos/openmpi", "test/halos", mpi="openmpi", ranks=2)
    yield python("lists/mpich", "test/lists", mpi="mpich", ranks=2)
    yield python("refusals/mpich", "test/refusals", mpi="mpich", ranks=2)
    yield python("device/rocm", "test/device", mpi="rocm", ranks=2, device="sim")
    yield python("heap/openmpi", "test/heap", mpi="openmpi", ranks=2, device="sim")
    yield python("pytorch/openmpi", "test/pytorch", mpi="openmpi", ranks=2)
    yield python("mixing/mpi4py-first", "test/mixing", "mpi4py", mpi="openmpi", ranks=2)
    example = {"ranks": 3, "device": "any", "bare": True, "check": has_every_rank}
    yield python("heap-alltoall/mpich", "examples/heap_alltoall", mpi="mpich", **example)
    yield python("heat2d/mpich", "examples/heat2d", mpi="mpich", ranks=4, check=is_accurate)

    failures = {"exception": 1, "thread": 1, "replaced_hook": 1, "exit_status": 3, "interrupt": 1}
    failures.update(system_exit=1, builtin_exit=4, imported_exit=5, hook_that_waits=6, daemon=1)
    for mpi in ("mpich", "openmpi"):
        # On two Pythons, since an exit is noticed in another way from 3.12 on.
        settings = {"mpi": mpi, "ranks": 2, "bare": mpi == "mpich", "slow": mpi != "mpich"}
        for how, status in failures.items():
            yield python(f"dies/{how}/{mpi}", "test/dies", how, check=ends_with(status), **settings)
        yield python(f"dies/nothing/{mpi}", "test/dies", "nothing", check=survives, **settings)

    slow = {"ranks": 2, "slow": True}
    for how, status in {"stuck": 130, "stuck_on_a_heap": 130, "outlives_ctrl_c": 7}.items():
        settings = {"mpi": "mpich", "bare": True, "check": ends_with(status), **slow}
        yield python(f"dies/{how}/mpich", "test/dies", how, **settings)
    yield python("everyday/openmpi", "test/everyday", mpi="openmpi", ranks=5, slow=True)
    yield python("operations/rocm", "test/operations", mpi="rocm", ranks=3, device="sim", slow=True)
    yield python("calls/openmpi", "test/calls", mpi="openmpi", **slow)
    yield python("mixing/gangway-first", "test/mixing", "gangway", mpi="openmpi", **slow)
    yield python("heat2d/torch", "examples/heat2d", "--torch", mpi="ucx", check=is_accurate, **slow)
