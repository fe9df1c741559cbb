"""Every operation in every mode, on NumPy arrays and DLPack arrays on the device, on 3 ranks."""

import numpy as np

import gpu
from gangway import MPI
from support import run

comm = MPI.COMM_WORLD
rank, size = comm.rank, comm.size
after, before = (rank + 1) % size, (rank - 1) % size
ROOT = 1
UNSET = -1.0


def persistently(how):
    def call(name, *arguments, on=comm):
        request = getattr(on, f"{name}_init")(*arguments)
        how(request)
        request.Free()

    return call


MODES = {
    "blocking": lambda name, *given, on=comm: getattr(on, name)(*given),
    "nonblocking": lambda name, *given, on=comm: getattr(on, f"I{name.lower()}")(*given).Wait(),
    "enqueued": lambda name, *given, on=comm: getattr(on, f"{name}_enqueue")(*given).Wait(),
    "started": persistently(lambda request: (request.Start(), request.Wait())),
    "run": persistently(MPI.Prequest.Run),
    "persistent and enqueued": persistently(lambda request: request.Enqueue().Wait()),
}


def backwards(values):
    whole = np.full(2 * len(values), 777.0)
    whole[::-2] = values
    return whole


KINDS = {
    "dense": lambda values: np.array(values, float),
    "strided": lambda values: backwards(values)[::-2],
    "device": lambda values: gpu.Array(backwards(values))[::-2],
}


def of(who, count):
    return [100.0 * (who + 1) + i for i in range(count)]


def holds(array, expected):
    actual = (array.get() if isinstance(array, gpu.Array) else array).tolist()
    assert actual == list(expected), f"{actual} is not {list(expected)}"


def everywhere(test):
    def each():
        for mode, call in MODES.items():
            for kind, make in KINDS.items():
                try:
                    test(call, make, lambda count, make=make: make([UNSET] * count))
                except Exception as error:
                    raise AssertionError(f"{mode}, {kind}") from error

    return each


@everywhere
def test_send_and_recv(call, make, blank):
    if rank == 0:
        call("Send", make(of(0, 3)), 1, 5)
    elif rank == 1:
        call("Recv", target := blank(4), 0, 5)
        holds(target, [*of(0, 3), UNSET])


@everywhere
def test_sendrecv(call, make, blank):
    call("Sendrecv", make(of(rank, 3)), after, rank, target := blank(3), before, before)
    holds(target, of(before, 3))
    call("Sendrecv_replace", both := make(of(rank, 3)), before, rank, after, after)
    holds(both, of(after, 3))


@everywhere
def test_barrier_and_bcast(call, make, blank):
    call("Barrier")
    call("Bcast", values := make(of(rank, 3)), ROOT)
    holds(values, of(ROOT, 3))


ALL = [value for who in range(size) for value in of(who, 2)]


def only_mine(values, first, count):
    return [value if first <= i < first + count else UNSET for i, value in enumerate(values)]


@everywhere
def test_gathers(call, make, blank):
    call("Gather", make(of(rank, 2)), target := blank(2 * size), ROOT)
    holds(target, ALL if rank == ROOT else [UNSET] * 2 * size)
    call("Allgather", make(of(rank, 2)), target := blank(2 * size))
    holds(target, ALL)
    call("Allgather", MPI.IN_PLACE, target := make(only_mine(ALL, 2 * rank, 2)))
    holds(target, ALL)
    if rank == ROOT:
        call("Gather", MPI.IN_PLACE, target := make(only_mine(ALL, 2 * rank, 2)), ROOT)
        holds(target, ALL)
    else:
        call("Gather", make(of(rank, 2)), None, ROOT)


@everywhere
def test_scatter(call, make, blank):
    call("Scatter", make(ALL) if rank == ROOT else None, target := blank(2), ROOT)
    holds(target, of(rank, 2))
    call("Scatter", whole := make(ALL), MPI.IN_PLACE if rank == ROOT else target, ROOT)
    holds(whole, ALL)


COUNTS, STARTS = [1, 2, 3], [7, 4, 0]
SPREAD = [*of(2, 3), UNSET, *of(1, 2), UNSET, *of(0, 1)]


@everywhere
def test_v_forms(call, make, blank):
    mine = of(rank, COUNTS[rank])
    call("Gatherv", make(mine), [target := blank(8), COUNTS, STARTS, MPI.DOUBLE], ROOT)
    holds(target, SPREAD if rank == ROOT else [UNSET] * 8)
    call("Allgatherv", make(mine), [target := blank(8), (COUNTS, STARTS)])
    holds(target, SPREAD)
    target = make(only_mine(SPREAD, STARTS[rank], COUNTS[rank]))
    call("Allgatherv", MPI.IN_PLACE, [target, (COUNTS, STARTS), MPI.DOUBLE])
    holds(target, SPREAD)
    whole = make(SPREAD) if rank == ROOT else None
    call("Scatterv", [whole, COUNTS, STARTS, MPI.DOUBLE], target := blank(len(mine)), ROOT)
    holds(target, mine)


@everywhere
def test_alltoalls(call, make, blank):
    expected = [of(who, size)[rank] for who in range(size)]
    call("Alltoall", make(of(rank, size)), target := blank(size))
    holds(target, expected)
    call("Alltoall", MPI.IN_PLACE, both := make(of(rank, size)))
    holds(both, expected)
    call("Alltoallv", MPI.IN_PLACE, [both := make(of(rank, size)), 1])
    holds(both, expected)

    count, start = COUNTS[rank], STARTS[rank]
    expected = [value for who in range(size) for value in of(who, 8)[start : start + count]]
    source = make(of(rank, 8))
    call("Alltoallv", [source, (COUNTS, STARTS)], [target := blank(count * size), count])
    holds(target, expected)
    target = blank(count * size)
    sends = [source[first : first + n] for first, n in zip(STARTS, COUNTS)]
    call("Alltoallw", sends, [target[count * who : count * (who + 1)] for who in range(size)])
    holds(target, expected)


def total(ranks, count):
    return np.sum([of(who, count) for who in ranks], axis=0).tolist()


@everywhere
def test_reductions(call, make, blank):
    call("Allreduce", make(of(rank, 3)), target := blank(3))
    holds(target, total(range(size), 3))
    call("Allreduce", MPI.IN_PLACE, both := make(of(rank, 3)), MPI.MAX)
    holds(both, of(size - 1, 3))
    call("Reduce", make(of(rank, 3)), (target := blank(3)) if rank == ROOT else None, MPI.MIN, ROOT)
    if rank == ROOT:
        holds(target, of(0, 3))
    call("Scan", make(of(rank, 3)), target := blank(3))
    holds(target, total(range(rank + 1), 3))
    call("Exscan", make(of(rank, 3)), target := blank(3))
    holds(target, total(range(rank), 3) if rank else [UNSET] * 3)


@everywhere
def test_reduce_scatters(call, make, blank):
    sums, first, count = total(range(size), 6), sum(COUNTS[:rank]), COUNTS[rank]
    call("Reduce_scatter_block", make(of(rank, 6)), target := blank(2))
    holds(target, sums[2 * rank : 2 * rank + 2])
    call("Reduce_scatter_block", MPI.IN_PLACE, both := make(of(rank, 6)))
    holds(both[:2], sums[2 * rank : 2 * rank + 2])
    for counts in (COUNTS, None):
        call("Reduce_scatter", make(of(rank, 6)), target := blank(count), counts)
        holds(target, sums[first : first + count])
    call("Reduce_scatter", MPI.IN_PLACE, both := make(of(rank, 6)), COUNTS)
    holds(both[:count], sums[first : first + count])


@everywhere
def test_a_synchronous_send(call, make, blank):
    if rank == 0:
        call("Ssend", make(of(0, 3)), 1, 5)
    elif rank == 1:
        call("Recv", target := blank(3), 0, 5)
        holds(target, of(0, 3))


# Every rank is its own neighbour along the first axis, and has none along the second.
GRID = comm.Create_cart([1, 1, size], [True, False, True])
STAR = comm.Create_dist_graph_adjacent([2, 1, 2] if rank == 0 else [], [0] * rank)


@everywhere
def test_neighbourhood_collectives(call, make, blank):
    own, lower, upper = of(rank, 6), of(before, 6), of(after, 6)
    call("Neighbor_alltoall", make(own), target := blank(6), on=GRID)
    holds(target, [own[1], own[0], UNSET, UNSET, lower[5], upper[4]])
    call("Neighbor_allgather", [make(own), 1], [target := blank(7), 1], on=GRID)
    holds(target, [own[0], own[0], UNSET, UNSET, lower[0], upper[0], UNSET])

    counts = [2, 1, 2] if rank == 0 else []
    call("Neighbor_allgatherv", make(of(rank, rank)), [target := blank(5), counts], on=STAR)
    holds(target, [300, 301, 200, 300, 301] if rank == 0 else [UNSET] * 5)
    blocks = ([1, 1, 2], [3, 2, 0]) if rank == 0 else ([], [])
    sent = [make(of(rank, 3)), [1, 2][:rank]]
    call("Neighbor_alltoallv", sent, [target := blank(4), blocks], on=STAR)
    holds(target, [301, 302, 200, 300] if rank == 0 else [UNSET] * 4)


def digits(inbuf, inoutbuf, datatype):
    left, right = (np.frombuffer(buffer, datatype.typestr) for buffer in (inbuf, inoutbuf))
    right += left * 10 ** (np.floor(np.log10(right)) + 1)


@everywhere
def test_a_user_operator_keeps_rank_order(call, make, blank):
    call("Allreduce", make([rank + 1, rank + 4]), target := blank(2), MPI.Op.Create(digits))
    holds(target, [123, 456])


def test_narrow_and_unsigned_counts_do_not_wrap_round():
    world = MPI.COMM_WORLD
    own, expected = np.full(130, world.rank), np.repeat(range(world.size), 130)
    for kind in (np.uint8, np.uint64):
        count, counts = kind(130), np.full(world.size, 130, kind)
        for call, spec in [
            (world.Allgather, count),
            (world.Allgatherv, counts),
            (world.Allgatherv, (count, count)),
            (world.Allgatherv, (counts, np.array(count))),
        ]:
            call([own, count], [result := np.full(len(expected), -1), spec])
            assert np.array_equal(result, expected), (kind, spec)


def test_an_operator_may_keep_its_buffers():
    world, kept = MPI.COMM_WORLD, []
    keep = MPI.Op.Create(lambda *given: kept.extend((view, bytes(view)) for view in given[:2]))
    for value in range(3):
        world.Allreduce(MPI.IN_PLACE, np.full(4, value), keep)
    assert all(view == contents for view, contents in kept)


run(globals())
