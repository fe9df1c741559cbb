"""What the library does when libc, the GPU runtime or MPI fails, and when a rank is killed.

scenarios.c lists what the faults strike. A name with a comma and a full stop picks one mode.
"""

from harness import BUILD, Job

PROGRAM = BUILD / "test/faults/faults"
THREAD = {"GANGWAY_TEST_THREADS": "multiple"}
NO_THREAD = {"GANGWAY_PROGRESS": "off"}
NEED_AWARE_MPI = ["/direct", "/packed", "exchange/device"]


def sweep(name, mpi, ranks, hip, scenarios=(), slow=False, **env):
    return Job(
        f"faults/sweep/{name}",
        [PROGRAM, "sweep", *scenarios],
        mpi=mpi,
        ranks=ranks,
        device="sim",
        env={"HIPSIM_VERSION": hip, "HIPSIM_DEVICES": ranks, **env},
        timeout=600,
        slow=slow,
    )


def cold(name, mpi, scenarios, **env):
    # A launcher lets only one process start MPI. With no cache, every kernel is compiled.
    return Job(
        f"faults/cold/{name}",
        [PROGRAM, "cold", *scenarios],
        device="sim",
        requires=[mpi],
        env={"GANGWAY_MPI": mpi, "GANGWAY_CACHE_DIR": f"/dev/null/{name}", **THREAD, **env},
        timeout=300,
        slow=True,
    )


def ends_the_job(status, output):
    assert output.count("begins the call") == 2, "the ranks did not get as far as the call"
    assert status != 0 and "not ok" not in output
    # The stand-in RCCL aborts when it loses a peer, and the launcher may see that first.
    assert "signal 9" in output or "has ended" in output, "the job ended for another reason"


def kill(scenario, mode, mpi, slow=True):
    return Job(
        f"faults/kill/{scenario}/{mode}/{mpi}",
        [PROGRAM, "kill", f"{scenario},{mode}."],
        mpi=mpi,
        ranks=2,
        device="sim",
        env={"HIPSIM_DEVICES": 2, **THREAD},
        check=ends_the_job,
        slow=slow,
    )


def jobs():
    yield sweep("one-rank", "mpich", 1, 7, slow=True, **THREAD)
    yield sweep("aware", "rocm", 2, 5, ["borrowed/", "/matched", *NEED_AWARE_MPI], **NO_THREAD)
    yield sweep("peers", "openmpi", 2, 6, ["heap/turns", "heap/in-place", "making/rccl"])
    yield sweep("two-ranks", "openmpi", 2, 6, slow=True, **THREAD)
    yield sweep("threadless", "rocm", 1, 5, **NO_THREAD)
    yield sweep("cuda", "mpich", 1, "cuda", slow=True, **THREAD)

    yield cold("life", "mpich", ["start-up", "shutdown"])
    yield cold("operators", "mpich", ["borrowed/user-operator", "own-operator,blocking."])
    yield cold("kernels", "mpich", ["messages/staged,enqueued.", "making/heap-protocol"])
    yield cold("openmpi", "openmpi", ["borrowed/short"], OMPI_MCA_pml="ob1")

    yield kill("messages/staged", "enqueued", "mpich", slow=False)
    yield kill("heap/host", "blocking", "mpich", slow=False)
    yield kill("heap/device", "enqueued", "mpich", slow=False)
    for scenario, mode, mpi in [
        ("borrowed/short", "blocking", "mpich"),
        ("messages/host-view", "nonblocking", "mpich"),
        ("messages/staged", "blocking", "ucx"),
        ("messages/direct", "blocking", "rocm"),
        ("messages/packed", "persistent", "rocm"),
        ("plan/node", "persistent", "openmpi"),
        ("plan/halo", "persistent-enqueued", "mpich"),
        ("mpi/staged", "enqueued", "openmpi"),
        ("mpi/chunks", "blocking", "mpich"),
        ("exchange/staged", "blocking", "mpich"),
        ("exchange/device", "blocking", "rocm"),
        ("heap/device", "blocking", "mpich"),
        ("heap/put-host", "blocking", "openmpi"),
        ("heap/put-device", "blocking", "mpich"),
        ("rccl/allreduce", "blocking", "mpich"),
        ("rccl/allreduce", "enqueued", "mpich"),
    ]:
        yield kill(scenario, mode, mpi)
