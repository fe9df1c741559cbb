"""Mapped axes, layers, inferred staggers and halos in one call, on two ranks."""

import weakref

import numpy as np

from fields import field
from gangway import MPI
from support import raises, run

comm = MPI.COMM_WORLD
rank = comm.rank
grid = comm.Create_cart([2, 1], periods=True)


def test_one_call_infers_staggers_and_skips_absent_axes():
    for _ in range(2):
        (a, whole_a), (b, whole_b), (c, whole_c) = field(1), field(1, stagger=1), field(1)
        line = c[:, 1].copy()
        grid.Update_halo(a, b, line, grid_size=(6, 7), corners=True)
        assert np.array_equal(a, whole_a) and np.array_equal(b, whole_b)
        assert np.array_equal(line, whole_c[:, 1])


def test_the_grid_splits_any_axes():
    a, whole = (np.stack([part.T, part.T], axis=1) for part in field(1))
    b = a.copy()
    grid.Halo_init(a, array_axes=(2, 0), corners=True).Run()
    grid.Update_halo([MPI.HaloField(b, array_axes=[-1, None])], first_axis=1)
    assert np.array_equal(a, whole)
    assert np.array_equal(b[1:-1], whole[1:-1]) and (b[[0, -1]] == -1).all()


def test_only_the_inner_layers_are_filled_if_asked():
    a, whole = field(2)
    whole[[0, -1]] = -1
    grid.Update_halo(a, width=2, layers=(1, 2), corners=True)
    assert np.array_equal(a, whole)


def test_a_plan_takes_new_arrays_without_the_old_ones():
    (a, whole), b = field(1), field(1)[0]
    plan = grid.Halo_init(a, corners=True)
    plan.Rebind(b)
    plan.Run()
    assert np.array_equal(b, whole) and not np.array_equal(a, whole)
    with raises(MPI.Exception, "differs"):
        plan.Rebind(a.reshape(7, 6))

    plan, got = comm.Exchange_init([(1 - rank, np.zeros((2, 3)), np.zeros(6))]), np.zeros(6)
    plan.Rebind(np.arange(6.0).reshape(2, 3) + rank, got)
    plan.Run()
    assert np.array_equal(got, np.arange(6) + 1 - rank)

    plan = comm.Redistribute_init(MPI.Box(a, (6 * rank, 0)), MPI.Box(b, (6 - 6 * rank, 0)))
    plan.Rebind(np.full_like(a, rank), got := np.empty_like(a))
    plan.Run()
    assert (got == 1 - rank).all()


def test_one_call_keeps_no_array_alive():
    alive = weakref.ref(a := field(1)[0])
    grid.Update_halo(a)
    del a
    assert alive() is None


def test_a_mistake_on_one_rank_fails_on_both():
    a = field(1)[0]
    grid.Update_halo(a)
    with raises(Exception, "array_axes is (0, 2)"):
        grid.Update_halo(a, array_axes=(0, 2 - rank))
    with raises(MPI.Exception, "bytes"):
        grid.Update_halo(*[a, a.copy()][: 1 + rank])


run(globals())
