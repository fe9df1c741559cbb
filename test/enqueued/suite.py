"""Enqueued plans by the heap and the rccl protocol, with a simulated GPU for each rank."""

from collections.abc import Iterator

from harness import BUILD, Job


def jobs() -> Iterator[Job]:
    threadless, multiple = {"GANGWAY_PROGRESS": "off"}, {"GANGWAY_TEST_THREADS": "multiple"}
    for face, mpi, ranks, env, slow in [
        (6, "mpich", 4, multiple, False),
        ("cuda", "openmpi", 3, threadless, False),
        (5, "rocm", 4, threadless, True),
        (7, "rocm-ucx", 3, {"GANGWAY_PROGRESS": "exclusive"}, True),
    ]:
        yield Job(
            f"stream-plans/{mpi}",
            [BUILD / "test/enqueued_plans"],
            mpi=mpi,
            ranks=ranks,
            device="sim",
            env={"HIPSIM_VERSION": face, "HIPSIM_DEVICES": ranks, **env},
            slow=slow,
        )
    # Random plans in every mode and memory. Only collective ones set RCCL up for the variable.
    scenes = ["halos_of", "pencils_along", "gathers", "scatters", "changes_of", "wanted_boxes"]
    boxes = [f"random/{scene}" for scene in scenes]
    for program, protocol, tests in [
        ("lists", "heap", ["random/"]),
        ("boxes", "heap", boxes),
        ("boxes", "rccl", boxes),
    ]:
        yield Job(
            f"stream-plans/{program}-{protocol}",
            [BUILD / "test" / program, *tests],
            mpi="openmpi",
            ranks=3,
            device="sim",
            env={"GANGWAY_ROUTE": protocol, "HIPSIM_DEVICES": 3, **multiple},
            slow=True,
        )
