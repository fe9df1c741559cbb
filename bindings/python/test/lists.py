"""Plans with lists of indices and operators, on two ranks."""

import numpy as np

from gangway import MPI
from support import raises, run

comm = MPI.COMM_WORLD
rank, peer = comm.rank, 1 - comm.rank


def values(of_rank: int, *shape: int) -> np.ndarray:
    return np.arange(np.prod(shape), dtype=float).reshape(shape) + 1000 * of_rank


def test_a_plan_adds_into_repeated_indices_also_after_a_swap() -> None:
    a, b, expected = values(rank, 6, 3), values(rank, 6, 3), values(rank, 6, 3)
    out, into = [4, 1, 1], np.array([1, 5, 1], "i4")
    np.add.at(expected, into, values(peer, 6, 3)[out])
    plan = comm.Exchange_init([(peer, MPI.Indexed(a, out), MPI.Indexed(a, into))], op=MPI.SUM)
    into[:] = 99
    plan.Run()
    assert np.array_equal(a, expected) and np.array_equal(b, values(rank, 6, 3))
    plan.Rebind((a, b))
    plan.Start()
    plan.Wait()
    assert np.array_equal(a, expected) and np.array_equal(b, expected)


def test_a_list_may_index_any_axis_or_all() -> None:
    indices = np.array([[2, 9, 0], [1, 9, 3]])[:, ::2]
    for axis in (0, 1, -1, None):
        for shape_of in (lambda a: a, lambda a: a[::-1, 1:].T):
            sent = np.take(shape_of(values(peer, 4, 5, 6)), indices, axis)
            got = np.zeros(sent.shape)
            part = MPI.Indexed(shape_of(values(rank, 4, 5, 6)), indices, axis)
            comm.Exchange_init([(peer, part, got)]).Run()
            assert np.array_equal(got, sent)


def test_strided_links_take_an_operator_too() -> None:
    a = np.array([[1, 7, 3], [4, 2, 9]][rank])
    comm.Exchange_init([(peer, a[::-1], a)], op=MPI.MAX).Run()
    assert list(a) == [[9, 7, 4], [4, 7, 9]][rank]


def test_one_ranks_bad_list_or_operator_fails_the_plan_on_both() -> None:
    a = np.zeros(5)
    for indices, axis, op, kind, words in [
        ([0, 5], 0, None, MPI.Exception, "index 5 (the 2nd of the 1st link's recv) is outside"),
        ([-1, 0], 0, None, MPI.Exception, "whose indices are 0 to 4"),
        ([3, 3], 0, None, MPI.Exception, "have an element in common"),
        (np.zeros(2), 0, None, MPI.Exception, "must be integers"),
        ([True, False], 0, None, TypeError, "flatnonzero"),
        ([0, 1], 1, None, ValueError, "axis is 1"),
        ([0, 1], 0, MPI.Op.Create(print), ValueError, "built-in operator"),
    ]:
        if rank == 0:
            with raises(kind, words):
                comm.Exchange_init([(peer, None, MPI.Indexed(a, indices, axis))], op=op)
        else:
            with raises(MPI.Exception, "rank 0 could not make its part"):
                comm.Exchange_init([(peer, a[:2])])
    for links, kind, words in [
        ([(peer, np.zeros([4] * 9, "u1")[(slice(None, None, 3),) * 9])], ValueError, "9 axes"),
        ([MPI.Link(peer, a, None, "x")], TypeError, "sendtag"),
        ([(None, a), (peer, a)], TypeError, "peer"),
        ([(peer, a, None, 0, 0, 0)], TypeError, "arguments"),
    ]:
        with raises(kind, words) if rank == 0 else raises(MPI.Exception, "rank 0 could not make"):
            comm.Exchange_init(links if rank == 0 else [(peer, None, a)])


run(globals())
