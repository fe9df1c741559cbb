"""The matrix on each MPI. Each run has its own seed, and so its own choice of cases.

Every run covers all pairs of axis values. Covering them for each operation apart takes longer, so
the runs share that out, unless GANGWAY_TEST_THOROUGH=1.

Enqueued calls depend on the progress thread, so each MPI runs them again with it or without.
"""

import os

from harness import BUILD, Job, has_gpu

THOROUGH = os.environ.get("GANGWAY_TEST_THOROUGH") == "1"

PROGRESS = {
    "threadless": {"GANGWAY_PROGRESS": "off"},
    "multiple": {"GANGWAY_TEST_THREADS": "multiple"},
    "exclusive": {"GANGWAY_PROGRESS": "exclusive"},
}

# The MPI, the version of the simulated HIP, the calls that take GPU memory, the progress of the
# main run, and what is selected.
RUNS = [
    ("openmpi", 7, "none", "multiple", ["mpi.family:openmpi", "mpi.transport:ob1"]),
    ("ucx", 6, "none", "threadless", ["mpi.family:openmpi", "mpi.transport:ucx"]),
    ("mpich", 5, "none", "threadless", ["mpi.family:mpich"]),
    (
        "rocm",
        5,
        "p2p,move,reduce",
        "exclusive",
        ["mpi.library:Open MPI 5", "device.kernels:hiprtc"],
    ),
    ("rocm-nocuda", 5, "p2p,move", "threadless", ["mpi.library:Open MPI 5"]),
    ("rocm-ucx", 5, "p2p,move", "multiple", ["mpi.transport:ucx", "ucx.devices:rocm_ipc"]),
    ("mpich-hip", 5, "p2p,move,reduce,ireduce", "threadless", ["mpi.library:MPICH 4.2"]),
]

# The cases are small. With these, those that aren't tiny go by IPC, as large messages do.
EARLY_IPC = {"UCX_RNDV_THRESH": 512, "MPIR_CVAR_CH4_IPC_GPU_P2P_THRESHOLD": 512}
STACK_OPTIONS = {"rocm-ucx": (EARLY_IPC, False), "mpich-hip": (EARLY_IPC, True)}


def matrix(name, mpi, arguments, share=7, **options):
    command = [BUILD / "test/matrix", f"--share={1 if THOROUGH else share}", *arguments]
    return Job(f"matrix/{name}", command, mpi=mpi, ranks=4, timeout=400, **options)


def protocols():
    """The protocols that must be asked for. Each falls back on MPI, so that varies too."""
    for seed, (protocol, mpi, hip, aware, devices, progress, slow) in enumerate(
        [
            ("heap", "rocm", 5, "p2p,move,reduce", 2, "threadless", False),
            ("heap", "mpich", 7, "none", 1, "multiple", True),
            ("rccl", "mpich", 6, "none", 4, "threadless", True),
            ("rccl", "rocm", 5, "p2p,move,reduce", 4, "multiple", True),
        ],
        start=8,
    ):
        # RCCL needs a GPU for each of the four ranks.
        device = "sim" if protocol == "rccl" else "any"
        arguments = [f"--seed={seed}", f"--protocol={protocol}"]
        if device == "sim" or not has_gpu():
            arguments.append(f"--aware={aware}")
        env = {"HIPSIM_VERSION": hip, "HIPSIM_DEVICES": devices, **PROGRESS[progress]}
        options = {"share": 7, "device": device, "env": env, "slow": slow}
        yield matrix(f"{mpi}/{protocol}-{progress}", mpi, arguments, **options)
    yield matrix(
        "heap-without-gpu",
        "openmpi",
        ["--seed=12", "--protocol=heap"],
        share=3,
        device="sim",
        env={"HIPSIM_DEVICES": 0},
        skip=needs_no_gpu(),
        slow=True,
    )


def needs_no_gpu():
    kind = os.environ.get("GANGWAY_TEST_ARRAYTYPE") or "host"
    return None if kind == "host" else f"{kind} memory needs a GPU"


def jobs():
    yield from protocols()
    for seed, (mpi, hip, aware, main, facts) in enumerate(RUNS, start=1):
        for progress, threads in PROGRESS.items():
            arguments = [f"--seed={seed}"]
            # A machine with a GPU has its own runtime, and MPIs that may know about it.
            if not has_gpu():
                blocks = "yes" if progress == "threadless" else "no"
                arguments += [
                    f"--aware={aware}",
                    f"device.runtime:HIP {hip}",
                    f"enqueue.blocks:{blocks}",
                ]
            settings, slow = STACK_OPTIONS.get(mpi, ({}, False))
            env = {"HIPSIM_VERSION": hip, **threads, **settings}
            options = {"device": "any", "env": env, "slow": slow}
            if progress == main:
                yield matrix(f"{mpi}/all-{progress}", mpi, [*arguments, *facts], **options)
            else:
                arguments.append("--only=enqueued")
                options["slow"] = slow or mpi in ("ucx", "rocm-nocuda")
                yield matrix(f"{mpi}/enqueued-{progress}", mpi, arguments, share=0, **options)

    # Only UCX knows of the GPU here, and pool memory can't be exported.
    env = {"HIPSIM_VERSION": 7, **EARLY_IPC}
    yield matrix("rocm-ucx/hip7", "rocm-ucx", ["--aware=p2p"], share=0, device="sim", env=env)

    # A kernel that an earlier run has cached would need no hiprtc.
    yield matrix(
        "without-hiprtc",
        "rocm",
        ["--seed=6", "--aware=p2p,move,reduce", "device.kernels:copies", "enqueue.blocks:yes"],
        device="sim",
        env={
            "HIPSIM_VERSION": 5,
            "HIPSIM_NO_HIPRTC": 1,
            "GANGWAY_CACHE_DIR": "/dev/null/none",
            **PROGRESS["multiple"],
        },
    )

    yield matrix(
        "without-gpu",
        "mpich",
        ["--seed=7", "enqueue.blocks:yes"],
        device="sim",
        env={"HIPSIM_DEVICES": 0, **PROGRESS["multiple"]},
        skip=needs_no_gpu(),
    )
