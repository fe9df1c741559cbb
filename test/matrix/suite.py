"""The matrix on each MPI. Each run has its own seed, and so its own choice of cases.

Every run covers all pairs of axis values. Covering them for each operation apart takes longer, so
the runs share that out, unless GANGWAY_TEST_THOROUGH=1.
"""

import os

from harness import BUILD, Job, has_gpu

# The MPI, the version of the simulated HIP, the calls that take GPU memory, and what is selected.
RUNS = [
    ("openmpi", 7, "none", ["mpi.family:openmpi", "mpi.transport:ob1"]),
    ("ucx", 6, "none", ["mpi.family:openmpi", "mpi.transport:ucx"]),
    ("mpich", 5, "none", ["mpi.family:mpich"]),
    ("rocm", 5, "p2p,move,reduce", ["mpi.library:Open MPI 5", "device.kernels:hiprtc"]),
    ("rocm-nocuda", 5, "p2p,move", ["mpi.library:Open MPI 5"]),
]


def matrix(name, mpi, arguments, **options):
    share = 1 if os.environ.get("GANGWAY_TEST_THOROUGH") == "1" else 3
    command = [BUILD / "test/matrix", f"--share={share}", *arguments]
    return Job(f"matrix/{name}", command, mpi=mpi, ranks=4, timeout=400, **options)


def jobs():
    for seed, (mpi, hip, aware, facts) in enumerate(RUNS, start=1):
        arguments = [f"--seed={seed}", *facts]
        # A machine with a GPU has its own runtime, and MPIs that may know about it.
        if not has_gpu():
            arguments += [f"--aware={aware}", f"device.runtime:HIP {hip}"]
        yield matrix(mpi, mpi, arguments, device="any", env={"HIPSIM_VERSION": hip})

    yield matrix(
        "without-hiprtc",
        "rocm",
        ["--seed=6", "--aware=p2p,move,reduce", "device.kernels:copies"],
        device="sim",
        env={"HIPSIM_VERSION": 5, "HIPSIM_NO_HIPRTC": 1},
    )

    kind = os.environ.get("GANGWAY_TEST_ARRAYTYPE") or "host"
    yield matrix(
        "without-gpu",
        "mpich",
        ["--seed=7"],
        device="sim",
        env={"HIPSIM_DEVICES": 0},
        skip=None if kind == "host" else f"{kind} memory needs a GPU",
    )
