"""mpi4py's everyday calls: objects, copies, pickles and graphs, on any number of ranks above 1."""

import copy
import ctypes
import functools
import gc
import inspect
import json
import os
import pickle
import sys
import types
import weakref

import numpy as np

import gangway
from gangway import MPI
from support import raises, run

comm, me = MPI.COMM_WORLD, MPI.COMM_SELF
rank, size = comm.rank, comm.size
after, before = (rank + 1) % size, (rank - 1) % size


def test_objects_without_blocking():
    requests = [comm.irecv(source=before, tag=11), comm.isend({"a": rank}, dest=after, tag=11)]
    assert [request.wait() for request in requests] == [{"a": before}, None]
    assert comm.sendrecv("x" * 10**6 + str(rank), after, source=before)[-2:] == f"x{before}"
    request, sent = me.irecv(10**5), me.issend("y" * 50_000, 0)
    assert MPI.Request.waitall([sent, request]) == [None, "y" * 50_000]
    request, sent = me.irecv(), me.isend("y" * 50_000, 0)
    with raises(MPI.Exception, "GW_ERR_TRUNCATED: gw_irecv: "):
        request.wait()
    sent.wait()
    assert me.irecv(np.int64(100), MPI.PROC_NULL).wait() is None
    assert me.irecv(bytearray(pickle.dumps("stale")), MPI.PROC_NULL).wait() is None


def test_every_way_to_complete_an_object():
    Request, requests = MPI.Request, [me.irecv(tag=tag) for tag in range(6)]
    assert requests[0].test() == Request.testall(requests) == (False, None)
    assert Request.testany(requests) == (MPI.UNDEFINED, False, None)
    assert Request.testsome(requests) == ([], [])
    for tag, complete, expected in [
        (4, Request.waitany, (4, "4")),
        (2, Request.testany, (2, True, "2")),
        (5, Request.waitsome, ([5], ["5"])),
        (1, Request.testsome, ([1], ["1"])),
        (3, lambda _: requests[3].test(), (True, "3")),
        (0, Request.testall, (True, ["0", *[None] * 5])),
    ]:
        me.ssend(str(tag), 0, tag)
        assert complete(requests) == expected, tag
    assert Request.waitsome(requests) == (None, None)


def test_get_status_leaves_the_request_to_be_completed():
    status, target = MPI.Status(), np.zeros(1)
    for request in (me.Irecv(target), me.Recv_init(target)):
        if isinstance(request, MPI.Prequest):
            assert request.Get_status() and MPI.Request.Waitany([request]) == MPI.UNDEFINED
            request.Start()
        assert not request.Get_status()
        me.Ssend(np.ones(1), 0, 7)
        assert request.Get_status() and request.Get_status(status) and request and status.tag == 7
        assert MPI.Request.Waitany([MPI.REQUEST_NULL, request], status := MPI.Status()) == 1
        assert (status.tag, status.count) == (7, 8)
        assert bool(request) == isinstance(request, MPI.Prequest)


def test_many_requests_at_once():
    targets, statuses = np.zeros((100, 1)), []
    requests = [comm.Irecv(targets[tag], before, tag) for tag in range(100)]
    requests += [comm.Isend(np.full(1, float(tag)), after, tag) for tag in reversed(range(100))]
    MPI.Request.Waitall(requests, statuses)
    assert targets.ravel().tolist() == [each.tag for each in statuses[:100]] == list(range(100))
    assert not any(requests)


def test_startall_takes_a_generator():
    requests = [me.Recv_init(target := np.zeros(1)), me.Send_init(np.ones(1), 0)]
    MPI.Prequest.Startall(request for request in requests)
    MPI.Request.Waitall(requests)
    assert target[0] == 1


def test_matched_objects():
    sends = [comm.isend([rank, tag], after, tag) for tag in range(2)]
    assert comm.mprobe(before, 1).irecv().wait() == [before, 1]
    assert MPI.Message.probe(comm, before).recv() == [before, 0]
    MPI.Request.waitall(sends)
    message = comm.improbe(MPI.PROC_NULL)
    assert message == MPI.MESSAGE_NO_PROC != MPI.MESSAGE_NULL
    assert message.recv(status := MPI.Status()) is None and status.source == MPI.PROC_NULL
    assert not message and MPI.MESSAGE_NO_PROC.recv() is None and MPI.MESSAGE_NO_PROC


def test_reductions_of_objects_keep_the_order_of_ranks():
    def nest(x, y):
        return [*x, *y]

    def extend(x, y):
        x += y
        return x

    mine, user = [rank], MPI.Op.Create(lambda x, y, datatype: x + y)
    for op in (MPI.SUM, nest, extend, user):
        assert comm.allreduce(mine, op) == list(range(size)) and mine == [rank]
        assert comm.scan(mine, op) == list(range(rank + 1))
        assert comm.exscan(mine, op) == (list(range(rank)) or None)
        for root in range(size):
            assert comm.reduce(mine, op, root) == (list(range(size)) if rank == root else None)
    values = [(7 * each + 5) % 4 + 1 for each in range(size)]
    for op, expected in [
        (MPI.PROD, np.prod(values)),
        (MPI.MIN, min(values)),
        (MPI.MAX, max(values)),
        (MPI.BXOR, np.bitwise_xor.reduce(values)),
        (MPI.REPLACE, values[-1]),
    ]:
        assert comm.allreduce(values[rank], op) == expected, op
    assert comm.allreduce((rank > 0, rank), MPI.MAXLOC) == (True, 1)
    assert (MPI.Comm(comm) if rank else comm).allreduce(1) == size


def test_a_reduction_takes_no_message_of_the_program():
    request = comm.irecv()
    assert comm.allreduce(1) == size and not request.Test()
    comm.Barrier()
    comm.send("later", after)
    assert request.wait() == "later"


def test_a_failure_on_one_rank_is_raised_on_all():
    for call in (comm.reduce, comm.allreduce, comm.scan, comm.exscan):
        with raises(TypeError if rank == 1 else MPI.Exception, "pickle"):
            call((i for i in ()) if rank == 1 else 1)
        with raises((TypeError, MPI.Exception), "unsupported operand"):
            call(None if rank == size - 1 else 1)
    with raises(ValueError if rank == 0 else MPI.Exception, "objects for"):
        comm.alltoall(range(size + (rank == 0)))
    with raises(MPI.Exception, "root is") as caught:
        comm.reduce(1, root=size)
    assert caught[0].Get_error_class() == MPI.ERR_ROOT and comm.allreduce(1) == size


def test_objects_to_all_and_to_neighbours():
    assert comm.alltoall((rank, to) for to in range(size)) == [(i, rank) for i in range(size)]
    line = comm.Create_cart([size])
    ends = [rank - 1 if rank else None, after or None]
    assert line.neighbor_allgather(rank) == ends
    words = [None if end is None else word for end, word in zip(ends, ("up", "down"))]
    assert line.neighbor_alltoall(["down", "up"]) == words


def test_a_graph():
    star = comm.Create_graph(
        [size - 1 + i for i in range(size)], [*range(1, size)] + [0] * (size - 1)
    )
    spokes = [0] if rank else list(range(1, size))
    assert star.Dup().neighbors == spokes and star.topology == MPI.GRAPH and star.nnodes == size
    assert star.neighbor_allgather(rank) == spokes and star.Get_neighbors_count(0) == size - 1
    count = len(spokes)
    target, kinds = np.zeros((count, 2)), [MPI.DOUBLE] * count
    source = [np.array([0.0, rank + 1]), [1] * count, [8] * count, kinds]
    star.Ineighbor_alltoallw(
        source, [target, ([1] * count, range(0, 16 * count, 16)), kinds]
    ).Wait()
    assert target.tolist() == [[spoke + 1, 0] for spoke in spokes]
    arrow = comm.Create_graph([1, 1], [1])
    assert not arrow if rank > 1 else arrow.neighbor_allgather("a") == ["a"] * rank
    with raises(ValueError, "edges must be nodes"):
        comm.Create_graph([1], [1])


def test_reduce_local():
    for dtype in "bhilBHILefdgFDG":
        given, result = np.arange(6).astype(dtype)[::-2], np.full(6, 3, dtype)
        MPI.PROD.Reduce_local(given, result[::2])
        assert result.tolist() == [15, 3, 9, 3, 3, 3], dtype
    pair = np.dtype("f8, i4", align=True)
    MPI.MINLOC.Reduce_local(np.array([(1, 5), (4, 6)], pair), best := np.array([(2, 7)] * 2, pair))
    assert best.tolist() == [(1, 5), (2, 7)]

    def subtract(inbuf, inoutbuf, datatype):
        a, b = (np.frombuffer(each, datatype.typestr) for each in (inbuf, inoutbuf))
        b[:] = a - b

    MPI.Op.Create(subtract).Reduce_local(np.array([10.0, 20]), (result := np.arange(4.0))[1::2])
    assert result.tolist() == [0, 9, 2, 17]
    MPI.SUM.Reduce_local(np.zeros(0), np.zeros(0))
    with raises(ValueError, "inbuf holds 2"):
        MPI.SUM.Reduce_local(np.zeros(2), np.zeros(3))


def test_the_version_the_vendor_and_the_handle():
    library = ctypes.CDLL(gangway.query("mpi.path"))
    name, release = MPI.get_vendor()
    library.MPI_Get_library_version(text := ctypes.create_string_buffer(8192), (ctypes.c_int * 1)())
    assert name == ("MPICH" if os.environ["GANGWAY_TEST_MPI"] == "mpich" else "Open MPI")
    assert "{}.{}.{}".format(*release) in text.value.decode() and (3, 0) <= MPI.Get_version() < (
        9,
        0,
    )
    reverse, found = comm.Split(0, -rank), ctypes.c_int()
    library.MPI_Comm_rank(ctypes.c_void_p(reverse.handle), ctypes.byref(found))
    assert found.value == size - 1 - rank and reverse.tohandle() == reverse.handle
    assert MPI.Get_abi_version() == (-1, -1)
    reverse.Free()


def test_copies_share_a_handle():
    class Mine(MPI.Intracomm):
        def total(self):
            return self.allreduce(1)

    twin = Mine(comm.Dup())
    assert Mine(comm) == comm and twin.total() == size and type(twin.Dup()) is Mine
    assert type(MPI.Comm(comm.Create_cart([size]))) is MPI.Cartcomm
    request = me.Irecv(target := np.zeros(1))
    assert MPI.Request(request) == request == MPI.Request.fromhandle(request.tohandle())
    request = MPI.Request(request)
    me.Send(np.ones(1), 0, 3)
    request.Wait(status := MPI.Status())
    assert target[0] == 1 and MPI.Status(status).tag == 3
    assert MPI.Status(status) == status != MPI.Status() and twin.is_intra and not twin.is_inter
    assert MPI.Op(MPI.SUM) == MPI.SUM != MPI.Op(MPI.MAX) and MPI.Datatype(MPI.INT) == MPI.INT
    assert not MPI.Datatype() and copy.deepcopy(request) is request
    with raises(ValueError, "DATATYPE_NULL"):
        me.Send([target, MPI.DATATYPE_NULL], MPI.PROC_NULL)


def test_predefined_objects_are_pickled_by_name():
    names = "COMM_WORLD COMM_SELF COMM_NULL SUM OP_NULL DOUBLE DATATYPE_NULL REQUEST_NULL IN_PLACE"
    for name in (*names.split(), "MESSAGE_NULL", "MESSAGE_NO_PROC"):
        assert comm.bcast(getattr(MPI, name)) is getattr(MPI, name), name
    me.Sendrecv(b"abc", 0, 5, bytearray(3), status=(status := MPI.Status()))
    assert (comm.bcast(status).tag, comm.bcast(status).count) == (5, 3)
    for value in (comm.Dup(), me.Send_init(b"", 0)):
        with raises(ValueError, "can't be pickled"):
            pickle.dumps(value)


def test_another_library_may_pickle():
    MPI.pickle.__init__(lambda obj: json.dumps(obj).encode(), lambda data: json.loads(bytes(data)))
    assert comm.allgather((1, 2)) == [[1, 2]] * size
    MPI.pickle.__init__()


def test_what_is_left_to_mpi4py_says_how_to_get_there():
    for owner, name in [(MPI, "File"), (comm, "Get_group"), (MPI.INT, "Create_vector")]:
        with raises(AttributeError, "comm.to_mpi4py()"):
            getattr(owner, name)
    with raises(TypeError, "comm.to_mpi4py()"):
        me.Send([MPI.BOTTOM, 1, MPI.INT], 0)


def test_arguments_are_sorted_as_python_would():
    values = np.zeros(1)
    me.Send(**{"".join(["de", "st"]): MPI.PROC_NULL}, buf=values)
    for text, arguments, keywords in [
        ("missing the argument 'dest'", [values], {}),
        ("at most 3", [values, 0, 0, None], {}),
        ("unexpected keyword argument 'root'", [values, 0], {"root": 0}),
        ("multiple values for argument 'dest'", [values, 0], {"dest": 0}),
    ]:
        with raises(TypeError, text):
            me.Send(*arguments, **keywords)
    assert list(inspect.signature(me.Send).parameters) == ["buf", "dest", "tag", "stream"]
    assert isinstance(sys.exit, types.BuiltinFunctionType)


def test_calls_leak_nothing():
    a, b, raw, counts = np.zeros(4), np.zeros(4), bytearray(32), [4]
    tensor = types.SimpleNamespace(__dlpack__=a.__dlpack__, __dlpack_device__=a.__dlpack_device__)
    square, op = np.zeros((2, 2), order="F"), MPI.Op.Create(lambda *_: None)

    def refused(call, *arguments):
        with raises(Exception, ""):
            call(*arguments)

    calls = [
        lambda: me.Sendrecv([a, (4, 0), MPI.DOUBLE], 0, 1000, raw, status=MPI.Status()),
        lambda: MPI.Request.Waitall([me.Irecv(b), me.Isend(tensor, 0)], []),
        lambda: me.Iallgatherv(a, [b, (counts, [0])]).Wait(),
        lambda: me.Alltoallw_init([a], [b]).Run(),
        lambda: me.Allreduce_enqueue(square, square.copy("F"), op),
        lambda: me.Reduce_scatter(a, b),
        lambda: me.sendrecv(counts, 0),
        functools.partial(refused, me.Iallgatherv, [a, 9], [b, counts]),
        functools.partial(refused, me.Isend, a, 5),
    ]

    def census(rounds):
        for call in calls * rounds:
            call()
        gangway.progress()
        gc.collect()
        return [*map(sys.getrefcount, (a, b, raw, counts, square))], sys.getallocatedblocks()

    (references, blocks), (later_references, later_blocks) = census(50), census(300)
    assert references == later_references and later_blocks - blocks < 150
    assert weakref.ref(me.Isend(a, MPI.PROC_NULL))() is None


run(globals())
