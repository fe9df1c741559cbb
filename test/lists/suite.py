"""Plans with index lists and operators, against a serial reference."""

from collections.abc import Iterator

from harness import BUILD, Job

MULTIPLE = {"GANGWAY_TEST_THREADS": "multiple"}
MANY = {"GANGWAY_TEST_CASES": 120}


def jobs() -> Iterator[Job]:
    runs: list[tuple[str, str, int, list[str], dict[str, object], bool]] = [
        ("openmpi", "openmpi", 2, [], MULTIPLE, False),
        ("mpich", "mpich", 3, ["random/"], {"GANGWAY_TEST_SEED": 100}, False),
        ("no-kernels", "openmpi", 2, ["random/", "operators/"], {"GANGWAY_KERNELS": "off"}, False),
        ("rocm", "rocm", 2, [], {"GANGWAY_TEST_SEED": 200, **MULTIPLE}, True),
        ("cuda", "mpich", 2, [], {"HIPSIM_VERSION": "cuda", **MULTIPLE}, True),
        ("many", "ucx", 4, ["random/"], {"GANGWAY_TEST_SEED": 1000, **MANY, **MULTIPLE}, True),
    ]
    for name, mpi, ranks, tests, env, slow in runs:
        command = [BUILD / "test/lists", *tests]
        yield Job(f"lists/{name}", command, mpi=mpi, ranks=ranks, device="any", env=env, slow=slow)
