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


# Whether the host starts MPI matters only to a program that calls it.
MIXED_RUNS = [
    ("openmpi", 3, "serialized", True),
    ("openmpi", 2, "multiple", False),
    ("mpich", 2, "serialized", False),
    ("mpich", 3, "multiple", True),
]


def beside_and_mistaken():
    for number, (mpi, ranks, level, host_starts) in enumerate(MIXED_RUNS):
        for slow in (False, True):
            env = {
                "GANGWAY_TEST_THREADS": level,
                "GANGWAY_TEST_SEED": number * 1_000_000 + slow * 1000 + 1,
                "GANGWAY_TEST_CASES": 50 if slow else 5,
                # MPICH can pretend that its ranks are on several nodes.
                **({"MPIR_CVAR_NUM_CLIQUES": 2} if mpi == "mpich" and ranks > 2 else {}),
                **({"GANGWAY_TEST_HOST_STARTS": 1} if host_starts != slow else {}),
            }
            for name, command in [
                ("beside", [BUILD / f"test/properties_with_{mpi}"]),
                ("mistakes", [BUILD / "test/properties", "mistakes/"]),
            ]:
                yield Job(
                    f"properties/{'long-' if slow else ''}{name}/{mpi}-{level}",
                    command,
                    mpi=mpi,
                    ranks=ranks + slow,
                    device="sim",
                    env=env,
                    timeout=300,
                    slow=slow,
                )


def jobs():
    yield from beside_and_mistaken()
    for number, (mpi, ranks, env) in enumerate(RUNS):
        yield Job(
            f"properties/{mpi}-{ranks}-ranks",
            [BUILD / "test/properties", "corners/", "limits/", "programs/", "views/"],
            mpi=mpi,
            ranks=ranks,
            device="sim",
            env={"GANGWAY_TEST_SEED": number * 1_000_000 + 1, **env},
            slow=number >= 4,
        )
