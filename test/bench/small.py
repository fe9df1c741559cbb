"""The 8-byte calls from Python, against mpi4py. workers.py describes the arguments and output."""

from __future__ import annotations

import os
import sys
import timeit
from time import perf_counter

MIN_ROUNDS, MAX_ROUNDS, CALLS = 6, 2000, 1000

# As statements, which timeit repeats with no function call round them.
CALL = {
    "sendrecv": "Sendrecv{}(send, peer, 0, recv, peer, 0)",
    "allreduce": "Allreduce{}(send, recv)",
}
NONBLOCKING = "r = {0}.Irecv(recv, peer, 0); s = {0}.Isend(send, peer, 0); r.Wait(); s.Wait()"


def reason_to_skip() -> str | None:
    try:
        import mpi4py

        # By default it asks for MPI_THREAD_MULTIPLE, which would slow MPI down for both sides.
        mpi4py.rc(initialize=False, finalize=False)
        from mpi4py import MPI
    except ImportError as error:
        return f"mpi4py can't be imported: {error}"
    vendor = MPI.get_vendor()[0]
    if (vendor == "Open MPI") == (os.environ["GANGWAY_TEST_MPI"] == "mpich"):
        return f"this mpi4py is built for {vendor}"
    return None


def measure(row: str, budget: float) -> None:
    import mpi4py
    import numpy as np
    from mpi4py import MPI as theirs

    from gangway import MPI as ours

    world = theirs.COMM_WORLD
    _, call, mode = row.split("/")
    rank, peer = world.rank, 1 - world.rank
    send, recv = np.array([rank + 1.0]), np.zeros(1)
    if mode == "torch":
        import torch

        send, recv = torch.from_numpy(send), torch.from_numpy(recv)
    names = {"send": send, "recv": recv, "peer": peer, "ours": ours.COMM_WORLD, "theirs": world}
    plain = NONBLOCKING if call == "nonblocking" else "{0}." + CALL[call].format("")
    setup, statement = "pass", plain.format("ours")
    if mode in ("persistent", "start-wait"):
        setup = "request = ours." + CALL[call].format("_init")
        statement = "request.Run()" if mode == "persistent" else "request.Start(); request.Wait()"
    exec(setup, names)
    timers = {
        "gangway": timeit.Timer(statement, globals=names),
        "mpi4py": timeit.Timer(plain.format("theirs"), globals=names),
    }

    def sample(side: str) -> float:
        timers[side].timeit(1)
        recv[0] = -1
        world.Barrier()
        seconds = world.allreduce(timers[side].timeit(CALLS), theirs.MAX) / CALLS
        if recv[0] != (3 if call == "allreduce" else peer + 1):
            raise RuntimeError(f"{row}: {side} gives a wrong result")
        return seconds

    samples: dict[str, list[float]] = {side: [] for side in timers}
    for side in timers:
        sample(side)
    start = perf_counter()
    for rounds in range(2, MAX_ROUNDS + 1, 2):
        for side in (*timers, *reversed(timers)):
            samples[side].append(sample(side))
        if world.allreduce(perf_counter() - start, theirs.MAX) > budget and rounds >= MIN_ROUNDS:
            break
    if rank == 0:
        for side, seconds in samples.items():
            print("time", row, side, *seconds)
        print("note", row, "mpi4py", mpi4py.__version__)


def main() -> None:
    budget, *rows = sys.argv[1:]
    reason = reason_to_skip()
    if reason:
        # Both ranks get here, so each says it all in one write.
        print("".join(f"skip {row} {reason}\n" for row in rows), end="")
        return
    import gangway.MPI  # noqa: F401 (it starts MPI)

    for row in rows:
        measure(row, float(budget))


main()
