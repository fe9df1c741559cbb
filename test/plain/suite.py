"""The plain protocol, against MPI itself on host memory."""

from collections.abc import Iterator

from harness import BUILD, Job

FAMILIES = {"mpich": "mpich", "mpich-hip": "mpich", "abi": "abi"}


def jobs() -> Iterator[Job]:
    for mpi in ("openmpi", "mpich", "rocm-ucx", "abi"):
        command = [BUILD / f"test/plain_protocol_{FAMILIES.get(mpi, 'openmpi')}"]
        slow = mpi in ("rocm-ucx", "abi")
        yield Job(f"plain/protocol/{mpi}", command, mpi=mpi, ranks=2, device="any", slow=slow)
