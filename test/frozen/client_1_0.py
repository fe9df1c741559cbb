"""A program written for Gangway 1.0. Never edit it: every later 1.x must run it as it is."""

from array import array

import gangway
from gangway import MPI

comm = MPI.COMM_WORLD.Dup()
rank, ranks = comm.Get_rank(), comm.size
left, right = (rank - 1) % ranks, (rank + 1) % ranks
total = ranks * (ranks + 1) // 2


def longs(*values):
    return array("q", values)


def basics():
    gangway.configure("route", "auto")
    assert MPI.Is_initialized() and not MPI.Is_finalized()
    assert gangway.__version__.startswith("1.")
    assert gangway.query("mpi.family") in ("openmpi", "mpich")
    assert comm.Compare(MPI.COMM_WORLD) == MPI.CONGRUENT
    assert comm.Split(color=rank, key=0).size == 1
    try:
        comm.Send(longs(1), dest=ranks)
    except MPI.Exception as error:
        assert error.error_code == error.Get_error_code() == MPI.ERR_RANK and str(error)
    else:
        raise AssertionError("a send to no rank succeeded")


def messages():
    a, status = longs(rank, 1, rank + 2, 3), MPI.Status()
    got = longs(-1, -1, -1, -1)
    comm.Sendrecv(memoryview(a)[::2], right, 5, recvbuf=memoryview(got)[::-2], status=status)
    assert got == longs(-1, left + 2, -1, left)
    assert (status.source, status.tag, status.Get_count(MPI.INT64_T)) == (left, 5, 2)

    MPI.Request.Waitall([comm.Irecv(got, source=left), comm.Isend([a, 1], dest=right)])
    assert got == longs(left, left + 2, -1, left)
    request = comm.Isend(a, right, tag=2)
    comm.Mprobe(MPI.ANY_SOURCE, 2).Recv(got)
    request.Wait()
    assert got == longs(left, 1, left + 2, 3)
    assert comm.bcast("text" if rank == 0 else None, root=0) == "text"


def collectives():
    one, each = longs(rank), longs(*[0] * ranks)
    comm.Allgather(one, each)
    assert each == longs(*range(ranks))
    comm.Bcast(one, root=ranks - 1)
    assert one[0] == ranks - 1
    comm.Scatter(each, one, root=0)
    assert one[0] == rank
    blocks = longs(*[0] * total)
    comm.Allgatherv(longs(*[rank] * (rank + 1)), [blocks, range(1, ranks + 1)])
    assert list(blocks) == [r for r in range(ranks) for _ in range(r + 1)]
    comm.Alltoall(MPI.IN_PLACE, each)
    assert list(each) == [rank] * ranks
    comm.Barrier()


def keep_the_first(inbuf, inoutbuf, datatype):
    memoryview(inoutbuf)[:] = memoryview(inbuf)


def reductions():
    mine, result = longs(rank + 1), longs(0)
    comm.Allreduce(mine, result, op=MPI.SUM)
    assert result[0] == total
    comm.Scan(longs(1), result)
    assert result[0] == rank + 1
    comm.Reduce_scatter_block(longs(*range(ranks)), result)
    assert result[0] == ranks * rank
    comm.Allreduce(mine, result, MPI.Op.Create(keep_the_first, commute=False))
    assert result[0] == 1


def modes():
    mine, sums, other = longs(rank + 1), longs(0), longs(0)
    comm.Iallreduce(mine, sums).Wait()
    assert sums[0] == total
    comm.Allreduce_enqueue(mine, sums, MPI.MAX).Wait()
    assert sums[0] == ranks
    persistent = comm.Allreduce_init(mine, sums, MPI.MIN)
    persistent.Start(stream=MPI.STREAM_NONE)
    persistent.Wait()
    persistent.Rebind((sums, other))
    persistent.Run()
    assert sums[0] == other[0] == 1
    persistent.Free()


def plans():
    grid = comm.Create_cart(MPI.Compute_dims(ranks, 1), periods=True)
    assert tuple(grid.Shift(0, 1)) == (left, right)
    u, got = longs(*range(10 * rank, 10 * rank + 5)), longs(0, 0)
    grid.Halo_init([MPI.HaloField(u, stagger=1)], width=1).Run()
    assert (u[0], u[4]) == (10 * left + 2, 10 * right + 2)
    comm.Exchange_init([(right, memoryview(u)[2:0:-1], None), MPI.Link(left, None, got)]).Run()
    assert got == longs(10 * left + 2, 10 * left + 1)


def heap():
    memory, got = MPI.Heap(comm, 4096, "host"), longs(0)
    slot, words = memory.Allocate(1, "int64"), memory.Allocate(2, "uint64")
    memory.Put_signal(longs(rank + 1), slot, words[:1], 1, right)
    memory.Signal_wait(words[:1], 1)
    memory.Atomic_add(words[1:], rank + 1, 0)
    memory.Barrier()
    assert slot.data[0] == left + 1 and words.data[1] == (total if rank == 0 else 0)
    memory.Get(got, slot, right)
    assert got[0] == rank + 1 and memory.Get_context().ranks == ranks
    memory.Barrier()


for part in (basics, messages, collectives, reductions, modes, plans, heap):
    part()
    if rank == 0:
        print("ok", part.__name__)
MPI.Finalize()
