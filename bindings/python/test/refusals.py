"""One rank's arguments are refused by the package, on 2 ranks that compare their collectives."""

import gc

import numpy as np

from gangway import MPI
from support import raises, run

comm = MPI.COMM_WORLD
rank, wrong = comm.rank, comm.rank == 0
ring = comm.Create_dist_graph_adjacent([1 - rank], [1 - rank])


def fails_alike(kind, reason, call, *arguments, shared=None, **keywords):
    """Rank 0 keeps its own exception, rank 1 is told why, and the next call is right."""
    name = getattr(call, "__name__", "")
    if name.startswith("I") or name.endswith(("_init", "_enqueue")):
        shared = "on rank 0"
    with raises(kind, reason) if wrong else raises(MPI.Exception, shared or reason):
        request = call(*arguments, **keywords)
        if isinstance(request, MPI.Prequest):
            request.Start()
        if isinstance(request, MPI.Request):
            request.Wait()
    comm.Allreduce(MPI.IN_PLACE, total := np.array(rank + 1))
    assert total == 3


def modes(on, name):
    return [
        getattr(on, form) for form in (name, f"I{name.lower()}", f"{name}_init", f"{name}_enqueue")
    ]


def test_every_collective_in_every_mode():
    def arrays(*counts):
        return [np.zeros(count, object if wrong else float) for count in counts]

    for on, names, arguments in [
        (comm, "Bcast", arrays(1)),
        (comm, "Gather Gatherv Allgather Allgatherv", arrays(1, 2)),
        (comm, "Scatter Scatterv Reduce_scatter Reduce_scatter_block", arrays(2, 1)),
        (comm, "Reduce_scatter", [*arrays(2, 1), [1, 1]]),
        (comm, "Alltoall Alltoallv Reduce Allreduce Scan Exscan", arrays(2, 2)),
        (comm, "Alltoallw", [arrays(1, 1), arrays(1, 1)]),
        (ring, "Neighbor_allgather Neighbor_allgatherv", arrays(1, 1)),
        (ring, "Neighbor_alltoall Neighbor_alltoallv", arrays(1, 1)),
    ]:
        for name in names.split():
            for call in modes(on, name):
                fails_alike(TypeError, "Python objects", call, *arguments)


def test_every_kind_of_refusal():
    a, b = np.zeros(2), np.zeros(1)
    fails_alike(TypeError, "root must be", comm.Bcast, a, 0.5 if wrong else 0)
    fails_alike(
        TypeError, "op must be", comm.Ireduce_scatter, a, b, None, max if wrong else MPI.MAX
    )
    fails_alike(ValueError, "no hints", comm.Bcast_init, a, 0, {"a": 1} if wrong else None)
    fails_alike(TypeError, "stream", comm.Barrier, stream="a" if wrong else None)
    fails_alike(TypeError, "stream", comm.Ibarrier, stream="a" if wrong else None)
    fails_alike(TypeError, "stream", comm.Ibcast, a, stream="a" if wrong else None)
    fails_alike(MPI.Exception, "MISMATCH", comm.Allreduce, a, b if wrong else a.copy())


def test_every_way_to_run_a_persistent_collective():
    mine, total = np.array(rank + 1), np.array(0)
    first, second = comm.Allreduce_init(mine, total), comm.Barrier_init()
    stream = "a" if wrong else None

    def start_both():
        MPI.Prequest.Startall([first, second], stream=stream)
        MPI.Request.Waitall([first, second])

    def start():
        first.Start(stream=stream)
        first.Wait()

    fails_alike(TypeError, "stream", first.Run, stream=stream)
    fails_alike(TypeError, "tatus", first.Run, 1 if wrong else None)
    for call in (start, start_both, lambda: first.Enqueue(stream=stream)):
        fails_alike(TypeError, "stream", call, shared="on rank 0")
    first.Start()
    first.Wait()
    assert total == 3


def test_a_halo_plan_is_refused_as_a_blocking_collective_is():
    grid = comm.Create_cart([2])
    width = (1, 1) if wrong else 1
    fails_alike(ValueError, "width has 2 values", lambda: grid.Halo_init(np.zeros(8), width=width))


def test_an_object_that_cannot_be_pickled():
    value = (i for i in ()) if wrong else 1
    for call in (comm.bcast, comm.gather, comm.allgather):
        fails_alike(TypeError, "pickle", call, value)
    fails_alike(TypeError, "pickle", comm.scatter, [1, value])
    fails_alike(ValueError, "1 objects for 2", comm.scatter, [1])


def test_making_and_setting_up_a_communicator():
    grid, shared = comm.Create_cart([2]), MPI.COMM_TYPE_SHARED
    for reason, call, bad, good in [
        ("no hints", comm.Dup, [{"a": 1}], []),
        ("color is -5", comm.Split, [-5], [0]),
        ("split_type is", comm.Split_type, [shared + 99], [shared]),
        ("periods has 2", comm.Create_cart, [[2], [0, 0]], [[2]]),
        ("0 weights", comm.Create_dist_graph_adjacent, [[1], [1], []], [[0], [0]]),
        ("edges must be", comm.Create_graph, [[1], [1]], [[1], [0]]),
        ("remain_dims has 2", grid.Sub, [[1, 1]], [[1]]),
        ("protocol is", comm.Set_protocol, ["post"], ["auto"]),
        ("ambiguous", comm.Set_reproducible, [np.ones(2)], [False]),
    ]:
        fails_alike(ValueError, reason, call, *(bad if wrong else good))


def test_a_heap_and_an_allocation():
    memory = "disk" if wrong else "host"
    fails_alike(ValueError, "memory is", MPI.Heap, comm, 4096, memory, shared="bytes")
    heap = MPI.Heap(comm, 4096, "host")
    fails_alike(ValueError, "negative", heap.Allocate, -1 if wrong else 1, shared="bytes")


def test_what_only_a_cycle_holds_is_freed_when_room_is_short():
    heap = MPI.Heap(comm, 4096, "host")
    gc.disable()
    for count, make in ((2500, comm.Dup), (10, lambda: heap.Allocate(256))):
        for _ in range(count):
            cycle = [make()]
            cycle.append(cycle)
    gc.enable()


run(globals())
