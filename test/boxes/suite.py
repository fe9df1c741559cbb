"""Plans made from boxes: random ones against a serial reference, mistakes, and 65,536 ranks."""

from harness import BUILD, Job

PROGRAM = BUILD / "test/boxes"


def jobs():
    host = {"HIPSIM_DEVICES": 0, "GANGWAY_TEST_ARRAYTYPE": "host"}
    for mpi, ranks, env, slow in [
        ("openmpi", 4, {"GANGWAY_TEST_THREADS": "multiple"}, False),
        ("mpich", 3, host, False),
        ("openmpi", 1, {}, False),
        ("rocm", 6, {"GANGWAY_PROGRESS": "exclusive"}, True),
        ("ucx", 8, {"GANGWAY_TEST_THREADS": "funneled"}, True),
        ("abi", 2, {"GANGWAY_CHECK": 0}, True),
    ]:
        name = f"boxes/{mpi}-{ranks}"
        yield Job(name, [PROGRAM], mpi=mpi, ranks=ranks, device="any", env=env, slow=slow)
    yield Job("boxes/scale", [BUILD / "test/boxes_scale"])
