"""The standard ABI of MPI 5, from each language and from the command."""

import sys
from pathlib import Path

from harness import BUILD, ROOT, Job, has_gpu, locate
from harness.script import script_job
from harness.stacks import STACKS
from matrix.suite import PROGRESS, matrix
from tool import suite as tool

HERE = Path(__file__).parent
JULIA = ROOT / "bindings/julia/test"
PYTHON = ROOT / "bindings/python/test"
HOST = BUILD / "test/unit_with_abi"


def job(name, command, ranks=2, **options):
    return Job(f"standard-abi/{name}", command, mpi="abi", ranks=ranks, **options)


def julia(name, program, *arguments, **options):
    command = ["julia", "--startup-file=no", "-O0", "--compile=min", JULIA / program, *arguments]
    return job(f"julia/{name}", command, requires=["julia"], **options)


def matrices():
    arguments = ["--seed=13", "mpi.family:abi", *([] if has_gpu() else ["--aware=none"])]
    options = {"device": "any", "env": {"HIPSIM_VERSION": 6}, "slow": True}
    yield matrix("abi/all-threadless", "abi", arguments, **options)
    for progress in ("multiple", "exclusive"):
        options = {"device": "any", "env": PROGRESS[progress], "share": 0, "slow": True}
        yield matrix(f"abi/enqueued-{progress}", "abi", [*arguments, "--only=enqueued"], **options)


def languages():
    yield job("c/host", [HOST, "communicators/", "sharing/", "heap/"], ranks=4, device="any")
    for test in (
        "finalize_leaves_the_hosts_mpi_running",
        "linked_mpi_is_started_and_stopped_if_the_host_has_not",
    ):
        yield job(f"c/{test}", [HOST, f"joining/{test}"], device="any", slow=True)
    yield job("c/pair", [BUILD / "test/unit_pair"], device="any", slow=True)

    fortran = BUILD / "test/fortran/all"
    sources = sorted(ROOT.glob("bindings/fortran/test/test_*.f90"))
    yield job("fortran", [fortran, "shared"], device="any", requires=[fortran], sources=sources)

    yield julia("calls", "calls.jl", ranks=3, device="any")
    stand_in = {"JULIA_LOAD_PATH": f"{HERE / 'MPI'}:"}
    yield julia("mixing", "mixing.jl", "MPI", env=stand_in, slow=True)

    operations = [locate("python") or "python", PYTHON / "operations.py"]
    yield job("python/operations", operations, ranks=3, device="sim", requires=["python"])
    constants = [sys.executable, HERE / "constants.py", locate("MPICC_ABI")]
    yield job("python/constants", constants, env={"PYTHONPATH": PYTHON})


def command():
    def gangway(name, arguments, verify, **options):
        made = tool.job(name, arguments, verify, mpi="abi", **options)
        made.name = f"standard-abi/{name}"
        return made

    yield gangway("check", "check --json", tool.passes_on(set()))
    bench = "bench --quick --samples 3 --sizes 512 --json --quiet"
    yield gangway("bench", bench, tool.measures({"staged", None}), slow=True)


def jobs():
    yield from matrices()
    yield from languages()
    yield from command()
    loading = script_job("standard-abi/loading", "standard_abi.loading", requires=["abi", "mpich"])
    loading.env = {**loading.env, **STACKS["abi"].settings}
    yield loading
