"""Real mpi4py beside Gangway, on 2 ranks. The argument says which package starts MPI."""

import inspect
import sys

import numpy as np

import gangway
from support import raises, run

if sys.argv[1] == "mpi4py":
    import mpi4py.MPI  # noqa: F401
from gangway import MPI

# isort: split
from mpi4py import MPI as THEIRS

world = THEIRS.COMM_WORLD
rank, other = world.rank, 1 - world.rank


def test_a_shared_communicator_matches_their_messages():
    reverse = world.Split(0, -rank)
    comm, column = MPI.Comm(reverse), np.arange(6.0).reshape(3, 2)[:, rank]
    request = comm.Isend(column, rank, 3)
    reverse.Recv(target := np.zeros(3), rank, 3)
    request.Wait()
    assert comm.rank == other and target.tolist() == [other, other + 2, other + 4]
    reverse.Free()
    with raises(MPI.Exception, "GW_ERR_HANDLE"):
        comm.Barrier()


def test_the_library_is_told_that_it_is_not_alone():
    assert gangway.query("alone") == "off"


def test_a_message_in_fortran_order_needs_a_spelling():
    values = np.asfortranarray(np.arange(6.0).reshape(2, 3))
    with raises(ValueError, "mpi4py may"):
        MPI.COMM_WORLD.Isend(values, other)
    request = MPI.COMM_WORLD.Isend(values.T, other)
    world.Recv(target := np.zeros_like(values), other)
    request.Wait()
    assert np.array_equal(target, values)


def test_long_double_sums_are_theirs():
    for kind in (np.longdouble, np.clongdouble):
        values, ours, theirs = np.array([rank + 1], kind) / 3, np.zeros(1, kind), np.zeros(1, kind)
        MPI.COMM_WORLD.Allreduce(values, ours)
        world.Allreduce(values, theirs)
        assert ours == theirs and ours.any()


def test_a_duplicate_keeps_them_apart():
    apart = MPI.Comm(world, duplicate=True)
    request = apart.Isend(np.ones(1), other)
    apart.Probe(other)
    assert not world.Iprobe() and apart.Compare(world) == MPI.CONGRUENT
    apart.Recv(np.zeros(1))
    request.Wait()
    assert MPI.Comm(THEIRS.COMM_NULL) == MPI.COMM_NULL


def test_grids_go_both_ways():
    theirs = world.Create_cart([2], [False])
    ours = MPI.Comm(theirs)
    assert ours.Shift(0, 1) == theirs.Shift(0, 1) and ours.topo == theirs.topo
    back = MPI.COMM_WORLD.Create_cart([1, 2]).to_mpi4py()
    assert back.coords == [0, rank] and back.allreduce(1) == 2
    with raises(TypeError, "not a Cartcomm"):
        MPI.Cartcomm(world)


def test_graphs_go_both_ways():
    theirs = world.Create_dist_graph([rank], [2], [other, rank], [5, 6])
    ours = MPI.Distgraphcomm(theirs)
    assert ours.Get_dist_neighbors() == theirs.Get_dist_neighbors()
    ours.Neighbor_allgather(np.array([rank]), target := np.full(2, -1))
    assert target.tolist() == theirs.inedges
    back = MPI.COMM_WORLD.Create_dist_graph_adjacent([other], [other]).to_mpi4py()
    assert back.Get_dist_neighbors() == ([other], [other], None)


def test_their_constants_are_taken():
    values = np.array([rank + 1, 9], "i4")
    MPI.COMM_WORLD.Allreduce(THEIRS.IN_PLACE, [values, 1, THEIRS.INT], THEIRS.MAX)
    assert values.tolist() == [2, 9]
    names = "ANY_SOURCE ANY_TAG PROC_NULL UNDEFINED COMM_TYPE_SHARED"
    if MPI.PROC_NULL != -3:  # not the standard ABI
        names += " THREAD_FUNNELED SIMILAR"
    for name in names.split():
        assert getattr(MPI, name) == getattr(THEIRS, name), name
    with raises(ValueError, "derived"):
        MPI.COMM_WORLD.Send([values, THEIRS.INT.Create_contiguous(2)], 0)
    with raises(ValueError, "built-in"):
        MPI.COMM_WORLD.Allreduce(MPI.IN_PLACE, values, THEIRS.Op.Create(print))
    for name in MPI.__all__:
        ours, theirs = getattr(MPI, name), getattr(THEIRS, name, None)
        # Open MPI 4 has no 16-bit floats.
        if isinstance(ours, MPI.Datatype) and theirs and "FLOAT16" not in name:
            assert ours.extent == theirs.extent, name


def test_specifications_mean_the_same():
    source, doubles = np.arange(12.0) + 100 * rank, [THEIRS.DOUBLE] * 2
    for name, send, recv in [
        ("Allgather", [source, 2], lambda t: [t, 2]),
        ("Allgather", [source, (2, 3)], lambda t: [t, (2, 1), THEIRS.DOUBLE]),
        ("Alltoall", [source, 3, "d"], lambda t: [t, 3, 2, "d"]),
        ("Allgatherv", source[: 4 - rank], lambda t: t[:7]),
        ("Allgatherv", source[:2], lambda t: [t, (2, 5)]),
        ("Allgatherv", source[: rank + 1], lambda t: [t, [1, 2]]),
        ("Allgatherv", source[: rank + 1], lambda t: [t, np.array([1, 2]), None, THEIRS.DOUBLE]),
        ("Reduce_scatter_block", [source, 2], lambda t: [t, 2]),
        ("Reduce_scatter", source[:5], lambda t: t[: rank + 2]),
        (
            "Alltoallw",
            [source, [2, 2], [32, 8], doubles],
            lambda t: [t, ([2, 2], [0, 40]), doubles],
        ),
    ]:
        ours, theirs = np.zeros(12), np.zeros(12)
        getattr(MPI.COMM_WORLD, name)(send, recv(ours))
        getattr(world, name)(send, recv(theirs))
        assert np.array_equal(ours, theirs) and ours.any(), (name, ours, theirs)


def test_methods_have_their_keywords_in_their_order():
    def positional(function):
        parameters = inspect.signature(function).parameters.values()
        return [p.name for p in parameters if p.kind != p.KEYWORD_ONLY and p.name != "self"]

    compared = 0
    for kind in ("Cartcomm", "Prequest", "Message", "Op", "Status"):
        for name, ours in inspect.getmembers(getattr(MPI, kind), inspect.isroutine):
            theirs = getattr(getattr(THEIRS, kind), name, None)
            if theirs and callable(ours) and not name.startswith("_"):
                assert positional(ours) == positional(theirs), f"{kind}.{name}"
                compared += 1
    assert compared > 110


run(globals())
