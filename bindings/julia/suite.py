"""The Julia package, with its programs spread over the MPIs."""

import os
from pathlib import Path

from harness import Job, locate

TESTS = Path(__file__).with_name("test")
STAND_INS = Path(__file__).parents[2] / "test" / "hipsim" / "julia"
MPICH_LIBRARY = "libmpich.so.12"

# These programs run most lines once, so interpreting them is several times faster than compiling.
INTERPRET = ["-O0", "--compile=min"]


def julia(name, program, *arguments, options=INTERPRET, requires=("julia",), **settings):
    command = ["julia", "--startup-file=no", *options, TESTS / f"{program}.jl", *arguments]
    return Job(f"julia/{name}", command, requires=list(requires), timeout=120, **settings)


def ends_with_the_error(status, output):
    assert status not in (0, 124), f"the job must fail at once, but its status is {status}"
    assert "the solver diverged" in output, "the error is not shown"
    assert "the barrier was passed" not in output


def kernels():
    """Each package has a version that notes a kernel's own stream, and one that doesn't."""
    for package, progress, slow in (
        ("AMDGPU", "shared", False),
        ("AMDGPU-2.7.2", "exclusive", False),
        ("CUDA", "exclusive", True),
        ("CUDA-6.3.0", "shared", True),
    ):
        yield julia(
            f"kernels/{package}",
            "kernels",
            STAND_INS / package,
            progress,
            options=[*INTERPRET, "--threads=1"],
            mpi="mpich",
            ranks=2,
            device="sim",
            env={"HIPSIM_VERSION": "cuda"} if package.startswith("CUDA") else {},
            slow=slow,
        )


def jobs():
    yield julia("layouts/rocm", "layouts", mpi="rocm", device="any")
    yield julia("calls/mpich", "calls", mpi="mpich", ranks=3, device="any")
    for mpi in ("openmpi", "rocm"):
        two_devices = {"HIPSIM_DEVICES": "2"}
        yield julia(f"device/{mpi}", "device", mpi=mpi, ranks=2, device="any", env=two_devices)

    # The way to let the collector run during a call changed in Julia 1.12.
    for version in ("julia", "julia-newest"):
        yield julia(
            f"runtime/{version}",
            "runtime",
            options=["--threads=4"],
            requires=[version],
            mpi="ucx",
            ranks=2,
            env={"JULIA": locate(version) or ""},
            slow=version != "julia",
        )

    # What a reshaped Array keeps alive changed in Julia 1.11.
    for version, mpi, ranks in (("julia", "openmpi", 3), ("julia-newest", "mpich", 2)):
        yield julia(
            f"heap/{version}",
            "heap",
            requires=[version],
            mpi=mpi,
            ranks=ranks,
            device="any",
            env={"JULIA": locate(version) or "", "HIPSIM_DEVICES": str(ranks)},
            slow=version != "julia",
        )

    yield julia("modes/rocm", "modes", mpi="rocm", ranks=2, device="any")
    if not os.environ.get("GANGWAY_TEST_ARRAYTYPE"):
        yield from kernels()
    yield julia("reductions/rocm", "reductions", mpi="rocm", ranks=4, device="any")
    yield julia("funneled/openmpi", "funneled", mpi="openmpi", ranks=2, device="any")
    yield julia("diffusion/mpich", "diffusion", options=["-O0"], mpi="mpich", ranks=2, device="any")
    yield julia(
        "threads/mpich",
        "threads",
        options=["--threads=4"],
        mpi="mpich",
        cores=2,
        device="any",
        env={"HIPSIM_SEED": "0"},
    )

    pair = {"mpi": "mpich", "ranks": 2}
    yield julia("refusals/mpich", "refusals", **pair)
    yield julia("lifetimes/mpich", "lifetimes", options=["-O0"], **pair)
    for version in ("julia", "julia-newest"):
        yield julia(
            f"tasks/{version}",
            "tasks",
            options=["-O0", "--threads=2"],
            requires=[version],
            env={"JULIA": locate(version) or ""},
            slow=version != "julia",
            **pair,
        )

    for mpi in ("openmpi", "mpich"):
        yield julia(f"dies/{mpi}", "dies", mpi=mpi, ranks=2, check=ends_with_the_error)

    wrappers = ":".join(str(package) for package in sorted((TESTS / "wrappers").iterdir()))
    yield julia(
        "wrappers/rocm",
        "wrappers",
        mpi="rocm",
        ranks=2,
        device="any",
        env={"JULIA_LOAD_PATH": f"{wrappers}:{os.environ.get('JULIA_LOAD_PATH', '')}"},
        slow=True,
    )

    yield julia("loading", "loading", MPICH_LIBRARY, mpi="mpich")
    yield julia("no-gpu", "no_gpu", mpi="mpich", device="sim", env={"HIPSIM_DEVICES": "0"})

    stand_in = {"JULIA_LOAD_PATH": f"{TESTS / 'MPI'}:{os.environ.get('JULIA_LOAD_PATH', '')}"}
    for first in ("MPI", "Gangway"):
        yield julia(f"mixing/{first}-first", "mixing", first, mpi="mpich", ranks=2, env=stand_in)

    # The preference is read from a project that depends on Gangway.
    preferring = {"JULIA_LOAD_PATH": f"{TESTS / 'layer'}:{stand_in['JULIA_LOAD_PATH']}"}
    signals = {"UCX_ERROR_SIGNALS": "SIGILL,SIGBUS,SIGFPE"}  # Julia's threads need SIGSEGV
    for mpi, switch, env in (("mpich", "call", stand_in), ("mpich-hip", "preference", preferring)):
        yield julia(
            f"layer/{mpi}",
            "layer",
            switch,
            options=[*INTERPRET, "--threads=2"],
            mpi=mpi,
            ranks=3,
            device="any",
            env={**env, **signals},
            slow=mpi != "mpich",
        )
