"""Plans made from boxes, on two ranks."""

import numpy as np

import gangway
from gangway import MPI
from support import raises, run

comm = MPI.COMM_WORLD
rank = comm.rank

# An array of 7 by 4, of which rank 0 has 3 rows and rank 1 the rest.
WHOLE = np.arange(28.0).reshape(7, 4)
LOW, HIGH = (0, 3) if rank == 0 else (3, 7)


def test_boxes_fill_a_periodic_halo_also_after_a_swap():
    a = np.pad(WHOLE[LOW:HIGH], 1, constant_values=-1)
    b, after = a.copy(), a.copy()
    after[:, 1:-1] = WHOLE[np.arange(LOW - 1, HIGH + 1) % 7]
    have, want = MPI.Box(a[1:-1, 1:-1], (LOW, 0)), MPI.Box(a, (LOW - 1, -1))
    halos = comm.Redistribute_init(have, want, period=(7, 0))
    halos.Run()
    assert np.array_equal(a, after) and not np.array_equal(b, after)
    halos.Rebind((a, b))
    halos.Start()
    halos.Wait()
    assert np.array_equal(b, after)


def test_boxes_transpose_and_gather_in_one_plan():
    columns, line = np.zeros((2, 7)), np.zeros(7, "i2")
    have = [MPI.Box(WHOLE[LOW:HIGH], [LOW, 0]), MPI.Box(np.arange(LOW, HIGH, dtype="i2"), LOW)]
    want = [MPI.Box(columns.T, np.array([0, 2 * rank])), MPI.Box(line, 0) if rank == 0 else None]
    comm.Redistribute_init(have, want).Run()
    assert np.array_equal(columns, WHOLE[:, 2 * rank : 2 * rank + 2].T)
    assert np.array_equal(line, np.arange(7) * (rank == 0))


def test_either_order_in_memory_travels_without_packing():
    whole = np.arange(7000.0).reshape(70, 100)  # less would be copied through shared memory
    for order in "CF":
        a = np.array(whole * (rank == 0), order=order)
        box = MPI.Box(a, (0, 0))
        comm.Redistribute_init(*((box, None) if rank == 0 else (None, box))).Run()
        assert np.array_equal(a, whole) and "packed" not in gangway.last_routes()


def test_a_hole_is_an_error_unless_it_is_allowed():
    line = np.zeros(3)
    sides = MPI.Box(np.array([rank + 1.0]), 2 * rank), MPI.Box(line, 0)
    with raises(MPI.Exception, "no rank has element (1)"):
        comm.Redistribute_init(*sides)
    comm.Redistribute_init(*sides, allow_holes=True).Run()
    assert line.tolist() == [1, 0, 2]


def test_one_ranks_bad_box_is_an_error_on_both():
    a = np.zeros((2, 2))
    good = MPI.Box(a, (2 * rank, 0))
    frozen = MPI.Box(np.broadcast_to(0.0, (2, 2)), (0, 0))
    dates, spans = (MPI.Box(np.zeros((2, 2), kind), (2, 0)) for kind in ("M8[s]", "m8[s]"))
    for have, want, options, words in [
        (MPI.Box(a, (1, 0)), None, {}, "ranks 0 and 1 both have element (1, 0)"),
        (MPI.Box(a, (2,)), None, {}, "has 2 axes"),
        (MPI.Box(a, (2.5, 0)), None, {}, "first index"),
        (a, None, {}, "must be a Box"),
        (good, [good, good], {}, "want holds 2"),
        (good, frozen, {}, "read-only"),
        (dates, spans, {}, "one type"),
        (good, None, {"period": (4, 0)}, "differ in the period"),
    ]:
        with raises(Exception, words):
            if rank == 0:
                comm.Redistribute_init(good, None)
            else:
                comm.Redistribute_init(have, want, **options)
    comm.Redistribute_init(good if rank == 0 else None, None).Run()


run(globals())
