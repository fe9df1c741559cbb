"""Random views and random programs, each against a plain reference. Every run has its own seeds."""

from harness import BUILD, Job

MULTIPLE = {"GANGWAY_TEST_THREADS": "multiple"}
EXCLUSIVE = {"GANGWAY_PROGRESS": "exclusive"}

# With a device for each rank, programs use the rccl protocol too.
RUNS = [
    ("openmpi", 2, {"HIPSIM_VERSION": 7, "HIPSIM_DEVICES": 2, **MULTIPLE}),
    ("mpich", 3, {"HIPSIM_VERSION": 6}),
    ("rocm", 4, EXCLUSIVE),
    ("rocm", 2, {}),
    ("ucx", 3, {"HIPSIM_VERSION": "cuda", "HIPSIM_DEVICES": 3, **EXCLUSIVE}),
    ("rocm-nocuda", 3, MULTIPLE),
]


def jobs():
    for number, (mpi, ranks, env) in enumerate(RUNS):
        yield Job(
            f"properties/{mpi}-{ranks}-ranks",
            [BUILD / "test/properties"],
            mpi=mpi,
            ranks=ranks,
            device="sim",
            env={"GANGWAY_TEST_SEED": number * 1_000_000 + 1, **env},
            slow=number >= 4,
        )
