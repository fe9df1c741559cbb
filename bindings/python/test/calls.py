"""Requests, probes, communicators, operators, plans, lifetimes and errors, on 2 ranks."""

import array
import copy
import os
import threading
import time
import weakref

import numpy as np

import gangway
from support import raises, run

gangway.rc(initialize=False)
from fields import field  # noqa: E402
from gangway import MPI  # noqa: E402

assert not MPI.Is_initialized()
with raises(MPI.Exception, "MPI.Init()"):
    MPI.COMM_WORLD.Barrier()
with raises(AttributeError, "MPI.Init()"):
    print(MPI.PROC_NULL)
assert MPI.Init_thread(MPI.THREAD_MULTIPLE) == MPI.THREAD_MULTIPLE

comm, me = MPI.COMM_WORLD, MPI.COMM_SELF
rank, other = comm.Get_rank(), 1 - comm.Get_rank()


def test_statuses_and_special_ranks():
    status, target = MPI.Status(), np.zeros(8, "i4")
    comm.Sendrecv(np.ones(3, "i4"), np.int64(other), np.int32(7), target, status=status)
    assert (status.source, status.tag, status.count) == (other, 7, 12)
    assert status.Get_count(MPI.INT) == 3 and status.Get_count(MPI.DOUBLE) == MPI.UNDEFINED
    comm.Sendrecv(target[:1], other, recvbuf=target[1:], source=MPI.ANY_SOURCE, status=status)
    assert (status.source, status.count) == (other, 4)
    comm.Sendrecv(target, MPI.PROC_NULL, source=MPI.PROC_NULL, status=status)
    assert (status.source, status.count) == (MPI.PROC_NULL, 0)
    is_mpich = os.environ["GANGWAY_TEST_MPI"] == "mpich"
    assert ((-1, -2) if is_mpich else (-2, -1)) == (MPI.PROC_NULL, MPI.ANY_SOURCE)


def test_probes():
    status, target = MPI.Status(), np.zeros(2)
    assert not me.Iprobe() and me.Improbe() is None
    sends = [comm.Isend(np.full(2, float(tag)), other, tag) for tag in (1, 2, 3)]
    assert comm.Probe(tag=2, status=status) and comm.Iprobe(other, 2) and status.count == 16
    message = MPI.Message.Probe(comm, tag=2)
    with raises(MPI.Exception, "GW_ERR_TRUNCATED"):
        message.Recv(target[:1])
    message.Recv(target, status)
    assert message == MPI.MESSAGE_NULL and target.tolist() == [2, 2] and status.tag == 2
    while not (message := comm.Improbe(other, 3)):
        pass
    message.Irecv(target).Wait()
    assert target.tolist() == [3, 3]
    comm.Recv(target)
    MPI.Request.Waitall(sends)


def test_completing_several_requests():
    Request, targets, statuses = MPI.Request, np.zeros((4, 1)), []
    requests = [me.Irecv(targets[tag], 0, tag) for tag in range(4)]
    assert Request.Testany(requests) == (MPI.UNDEFINED, False)
    assert Request.Testsome(requests) == [] and not requests[0].Test()
    me.Send(np.ones(1), 0, 2)
    assert not Request.Testall(requests, statuses) and not statuses
    assert Request.Waitany(requests, status := MPI.Status()) == status.tag == 2
    assert requests[2] == MPI.REQUEST_NULL and [*map(bool, requests)] == [True, True, False, True]
    me.Send(np.ones(1), 0, 3)
    assert Request.Waitsome(requests, statuses) == [3] and [s.tag for s in statuses] == [3]
    me.Send(np.ones(1), 0, 1)
    requests[0].Cancel()
    assert Request.Waitall(requests, statuses) and targets.ravel().tolist() == [0, 1, 1, 1]
    assert statuses[0].Is_cancelled() and statuses[1].tag == 1 and len(statuses) == 4
    assert Request.Waitsome(requests) is None and Request.Waitany(requests) == MPI.UNDEFINED
    assert Request.Testany(requests) == (MPI.UNDEFINED, True)


def test_persistent_requests_run_again_and_rebind():
    source, first, second = np.zeros(1), np.zeros(1), np.zeros(1)
    pair = [comm.Recv_init(first, other), comm.Send_init(source, other)]
    for step in (1, 2):
        source[0] = step
        MPI.Prequest.Startall(pair)
        MPI.Request.Waitall(pair)
        assert all(pair)
        if step == 1:
            pair[0].Rebind((first, second))
    assert (first[0], second[0]) == (1, 2)
    pair[0].Free()
    with raises(MPI.Exception, "GW_ERR_HANDLE"):
        pair[0].Start()


def test_memory_in_flight_stays_alive_and_no_longer():
    target = np.zeros(100_000)
    alive, signal = weakref.ref(target), bytearray(1)
    me.Irecv(target, 0, 1)
    request = me.Irecv(signal, 0, 2)
    del target
    gangway.progress()
    assert alive() is not None
    with raises(BufferError, "re-sized"):
        signal.extend(b"more")
    me.Isend(np.ones(100_000), 0, 1).Wait()
    me.Send(b"!", 0, 2)
    request.Wait()
    signal.extend(b"more")
    gangway.progress()
    assert alive() is None

    alive = weakref.ref(source := np.zeros(1))
    with raises(MPI.Exception, "GW_ERR_RANK"):
        me.Isend(source, 5)
    request = me.Send_init(source, 0)
    del source
    gangway.progress()
    assert alive() is not None
    request.Free()
    assert alive() is None


def test_other_threads_run_while_a_call_waits():
    def answer():
        time.sleep(0.02)
        comm.Send(np.ones(1), other)

    for receive in (comm.Recv, lambda target: comm.Irecv(target).Wait()):
        (thread := threading.Thread(target=answer)).start()
        receive(target := np.zeros(1))
        thread.join()
        assert target[0] == 1


def test_built_in_operators_on_every_type():
    for dtype in "bhilBHILefdFD":
        values = [np.array([3, 5], dtype), np.array([6, 7], dtype)]
        for show in (np.asarray, memoryview):
            comm.Allreduce(show(values[rank]), show(target := np.zeros(2, dtype)), MPI.PROD)
            assert target.tolist() == [18, 35], dtype
    values = np.array([[0, 0, 6, 6], [0, 3, 0, 3]])
    for op, function in [
        (MPI.SUM, np.add),
        (MPI.MIN, np.minimum),
        (MPI.MAX, np.maximum),
        (MPI.LAND, np.logical_and),
        (MPI.LOR, np.logical_or),
        (MPI.LXOR, np.logical_xor),
        (MPI.BAND, np.bitwise_and),
        (MPI.BOR, np.bitwise_or),
        (MPI.BXOR, np.bitwise_xor),
    ]:
        comm.Allreduce(values[rank], target := np.zeros(4, int), op=op)
        assert np.array_equal(target, function(*values)), op
    comm.Allreduce(MPI.IN_PLACE, flag := np.array(rank == 1), MPI.LOR)
    assert flag
    for value in ("i4", "i8", "f4", "f8"):
        for index in ("i4", "i8"):
            dtype = np.dtype([("value", value), ("index", index)], align=True)
            for op, expected in ((MPI.MINLOC, (-5, 11)), (MPI.MAXLOC, (-4, 10))):
                comm.Allreduce(MPI.IN_PLACE, pair := np.array([(-4 - rank, 10 + rank)], dtype), op)
                assert pair.tolist() == [expected]


def test_a_user_operator_outlives_its_object_and_may_fail():
    def subtract(inbuf, inoutbuf, datatype):
        assert inbuf.readonly and datatype is MPI.INT
        inoutbuf.cast("i")[0] = inbuf.cast("i")[0] - inoutbuf.cast("i")[0]

    op, alive = MPI.Op.Create(subtract), weakref.ref(subtract)
    request = comm.Iallreduce(MPI.IN_PLACE, value := array.array("i", [10 - 7 * rank]), op)
    op.Free()
    del subtract
    request.Wait()
    assert value[0] == 7 and op == MPI.OP_NULL and alive() is None
    with raises(ValueError, "freed"):
        comm.Allreduce(MPI.IN_PLACE, value, op)

    with raises(MPI.Exception, "GW_ERR_OPERATOR") as caught:
        comm.Allreduce(MPI.IN_PLACE, value, MPI.Op.Create(lambda *_: 1 / 0, commute=True))
    assert any(comm.allgather(isinstance(caught[0].__cause__, ZeroDivisionError)))


def test_communicators():
    twin, reverse = comm.Dup(), comm.Split(0, -rank)
    relations = [comm.Compare(each) for each in (comm, twin, reverse, me)]
    assert relations == [MPI.IDENT, MPI.CONGRUENT, MPI.SIMILAR, MPI.UNEQUAL]
    assert reverse.rank == other and comm.Split_type(MPI.COMM_TYPE_SHARED, -rank).rank == other
    assert (comm.Split(MPI.UNDEFINED if rank else 0) == MPI.COMM_NULL) == (rank == 1)
    assert MPI.Comm.f2py(reverse.py2f()).rank == other
    twin.Set_reproducible(True)
    twin.Set_protocol("exchange")
    assert twin.Is_reproducible() and not comm.Is_reproducible()
    twin.Allreduce(MPI.IN_PLACE, values := np.ones(4))
    assert gangway.query("protocol") == "exchange" and values.tolist() == [2] * 4
    assert copy.copy(twin).size == copy.deepcopy([twin, MPI.SUM])[0].size == twin.Dup().size
    twin.Free()
    with raises(MPI.Exception, "GW_ERR_HANDLE"):
        twin.Get_rank()


def test_grids():
    assert MPI.Compute_dims(12, 2) == [4, 3] and MPI.Compute_dims(12, [0, 2, 0]) == [3, 2, 2]
    grid = comm.Create_cart([1, 2], periods=[True, False])
    assert grid.topo == ([1, 2], [1, 0], [0, rank]) and isinstance(grid.Dup(), MPI.Cartcomm)
    assert grid.Get_coords(other) == [0, other] and grid.Get_cart_rank([5, other]) == other
    assert grid.Shift(1, 1) == [(MPI.PROC_NULL, 1), (0, MPI.PROC_NULL)][rank]
    assert grid.Sub([False, True]).dims == [2] and bool(comm.Create_cart([1])) == (rank == 0)


def test_halos_hold_their_global_indices():
    grid = comm.Create_cart([2, 1], periods=True)

    (a, whole_a), (b, whole_b), (c, whole_c) = field(1), field(2), field(1, stagger=1)
    b, c = np.asfortranarray(b), np.stack([c, c])
    fields = [a, MPI.HaloField(b, width=2), MPI.HaloField(c, stagger=(1, 0), first_axis=1)]
    plan = grid.Halo_init(fields, corners=True)
    plan.Run()
    assert np.array_equal(a, whole_a) and np.array_equal(b, whole_b) and (c == whole_c).all()
    plan.Rebind((a, fresh := field(1)[0]))
    plan.Run()
    assert np.array_equal(fresh, whole_a)

    grid.Halo_init(a := field(1)[0], axes=[0]).Run()
    assert np.array_equal(a[:, 1:-1], whole_a[:, 1:-1]) and (a[:, [0, -1]] == -1).all()
    with raises(ValueError, "width has 3 values"):
        grid.Halo_init(a, width=(1, 1, 1))
    with raises(MPI.Exception, "too wide"):
        grid.Halo_init(a, width=3)


def test_a_halo_travels_in_numpys_order():
    face = 6000  # less would be copied through shared memory
    a = np.arange(4.0 * face).reshape(4, 2, -1) + 100 * rank
    edge, halo = (2, 3) if rank == 0 else (1, 0)
    comm.Create_cart([2]).Halo_init(a).Run()
    assert np.array_equal(a[halo], a[edge] + (100 - face if rank == 0 else face - 100))
    assert gangway.last_routes() == ("direct", "direct")  # in any other order it would be packed


def test_run_is_a_blocking_call():
    mine, total, status = np.array([rank + 1.0]), np.zeros(1), MPI.Status()
    if rank == 0:
        comm.Allreduce_init(mine, total).Run()
    else:
        comm.Allreduce(mine, total)
    assert total[0] == 3
    comm.Sendrecv_init(mine, other, 5 + rank, total, other).Run(status)
    assert total[0] == other + 1 and (status.source, status.tag) == (other, 5 + other)


def test_nonblocking_calls_on_plain_arrays():
    mine, theirs, total = np.arange(6.0) + 10 * rank, np.zeros((2, 3)), np.zeros(6)
    alive = weakref.ref(dropped := mine.copy())
    requests = [comm.Irecv(theirs, other, 1), comm.Isend(dropped, other, 1)]
    del dropped
    assert alive() is not None
    MPI.Request.Waitall([*requests, comm.Iallreduce(mine, total)])
    assert alive() is None and np.array_equal(theirs.ravel(), np.arange(6) + 10 * other)
    comm.Iallreduce(MPI.IN_PLACE, mine, MPI.MAX).Wait()
    assert np.array_equal(total, 2 * np.arange(6) + 10) and np.array_equal(mine, np.arange(10, 16))


def test_an_exchange_plan():
    rows = np.arange(12.0).reshape(4, 3) + 100 * rank
    links = [(other, rows[0, ::-1], None, 1), MPI.Link(other, rows[1], rows[2], recvtag=1)]
    comm.Exchange_init([*links, (other, None, rows[3])]).Run()
    assert (rows[2:] - 100 * other).tolist() == [[2, 1, 0], [3, 4, 5]]


def test_python_objects():
    assert comm.bcast({"rank": rank}, root=1) == {"rank": 1}
    assert comm.allgather("x" * rank) == ["", "x"]
    assert comm.gather([rank], 1) == ([[0], [1]] if rank else None)
    assert comm.scatter(None if rank else ["a", ("b", 2)]) == ["a", ("b", 2)][rank]
    comm.send(range(3), 1, tag=4) if rank == 0 else None
    assert comm.recv(source=0 if rank else MPI.PROC_NULL) == (range(3) if rank else None)


def test_settings_and_routes():
    me.Sendrecv(np.zeros(2), 0, recvbuf=np.zeros(4)[::2])
    assert gangway.last_routes() == ("direct", "packed")
    gangway.trim_scratch()
    assert gangway.query("scratch.bytes") == "0" and gangway.local_rank() == rank
    with raises(MPI.Exception, "GW_ERR_SETTING"):
        gangway.configure("rout", "staged")


def test_a_synchronous_send_waits_for_its_receive():
    request = me.Issend(np.ones(1), 0)
    me.Probe()
    assert not request.Test()
    me.Recv(np.zeros(1))
    request.Wait()
    assert (comm.recv() if rank else comm.ssend("word", 1)) == ("word" if rank else None)


def test_graphs_know_their_edges():
    edges = ([], [1, 1], MPI.WEIGHTS_EMPTY, [3, 4]) if rank == 0 else ([0, 0], [], [3, 4], [])
    graph = comm.Create_dist_graph_adjacent(*edges).Dup()
    assert graph.Get_dist_neighbors() == (*edges[:2], (list(edges[2]), edges[3]))
    assert graph.Get_dist_neighbors_count() == (2 * rank, 2 * other, True)
    assert graph.topology == MPI.DIST_GRAPH and not comm.is_topo
    line = comm.Create_cart([2])
    assert line.inedges == [[MPI.PROC_NULL, 1], [0, MPI.PROC_NULL]][rank] and line.outdegree == 2
    values = np.zeros(2)
    for kind, text, call in [
        (ValueError, "in place", lambda: line.Neighbor_alltoall(MPI.IN_PLACE, values)),
        (
            ValueError,
            "1 counts for 2 sources",
            lambda: line.Neighbor_allgatherv(None, [values, [1]]),
        ),
        (ValueError, "0 weights for 1", lambda: comm.Create_dist_graph_adjacent([0], [], [])),
        (MPI.Exception, "neither Cartesian", lambda: comm.Neighbor_allgather(values, values)),
    ]:
        with raises(kind, text):
            call()


def test_bad_arguments_are_named():
    values = np.zeros(4)
    for kind, text, call in [
        (OverflowError, "tag is 4294967297", lambda: comm.Send(values, 0, 2**32 + 1)),
        (OverflowError, "dest is 4294967296", lambda: comm.Isend(values, 2**32)),
        (TypeError, "root must be an integer", lambda: comm.Bcast(values, "0")),
        (TypeError, "op must be", lambda: comm.Allreduce(MPI.IN_PLACE, values, max)),
        (TypeError, "status must be", lambda: comm.Recv(values, status=[])),
        (TypeError, "stream must be", lambda: comm.Barrier(stream="default")),
        (TypeError, "requests must", lambda: MPI.Request.Waitall([None])),
        (TypeError, "pairs", lambda: me.Send_init(values, 0).Rebind((values, values), values)),
        (MPI.Exception, "only a plan", lambda: me.Send_init(values, 0).Rebind(values, values)),
        (ValueError, "3 counts for 2", lambda: comm.Allgatherv(values, [values, [1, 1, 1]])),
        (ValueError, "1 buffers for 2", lambda: comm.Alltoallw([values], [values])),
        (ValueError, "one of auto", lambda: comm.Set_protocol("fast")),
        (ValueError, "periods has 1", lambda: comm.Create_cart([2, 1], [True])),
        (ValueError, "can't be freed", comm.Free),
        (MPI.Exception, "one type", lambda: comm.Allreduce(values, values.astype("f4"))),
        (AttributeError, "mpi4py", lambda: MPI.Win),
    ]:
        with raises(kind, text):
            call()
    with raises(MPI.Exception, "dest is 2") as caught:
        comm.Send(values, 2)
    assert caught[0].Get_error_class() == MPI.ERR_RANK


run(globals())
MPI.Finalize()
assert MPI.Is_finalized()
