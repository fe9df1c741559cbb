"""What can be a buffer, and the order of its elements, against NumPy's own copies."""

import array
import ctypes
import mmap
import random

import numpy as np

from gangway import MPI
from support import raises, run

me = MPI.COMM_SELF


def move(source, target):
    me.Sendrecv(source, 0, recvbuf=target)
    return target


class Exporter:
    """Shows an array through DLPack alone."""

    def __init__(self, values):
        self.__dlpack__, self.__dlpack_device__ = values.__dlpack__, values.__dlpack_device__


class OldExporter(Exporter):
    def __init__(self, values):
        super().__init__(values)
        self.__dlpack__ = lambda stream=None: values.__dlpack__()


def random_view(choices):
    shape = [choices.randint(1, 5) for _ in range(choices.randint(0, 4))]
    steps = [choices.choice([1, 1, 2, -1, -3]) for _ in shape]
    key = (..., *(slice(choices.choice([None, None, 1]), None, step) for step in steps))
    order = choices.sample(range(len(shape)), len(shape))
    return shape, lambda whole: whole[key].transpose(order)


def test_elements_travel_in_c_order_and_gaps_are_kept():
    choices = random.Random(1)
    for _ in range(150):
        shape, cut = random_view(choices)
        dtype = choices.choice(["u1", "i2", "f4", "i8", "c16"])
        for show in (np.asarray, memoryview, Exporter, OldExporter):
            whole = np.arange(np.prod(shape, dtype=int)).astype(dtype).reshape(shape)
            flat = move(show(cut(whole)), np.zeros(cut(whole).size, dtype))
            assert np.array_equal(flat, cut(whole).ravel())
            expected = whole.copy()
            cut(expected)[...] = (flat + 1).reshape(cut(whole).shape)
            move(flat + 1, show(cut(whole)))
            assert np.array_equal(whole, expected)


def test_fortran_order_is_only_a_layout():
    values = np.asfortranarray(np.arange(6.0).reshape(2, 3))
    assert np.array_equal(move(values, np.zeros((2, 3))), values)
    assert np.array_equal(move(values.copy("C"), np.zeros((2, 3), order="F")), values)


def test_fortran_order_is_refused_where_mpi4py_would_give_other_values():
    values = np.asfortranarray(np.arange(6.0).reshape(2, 3))
    for name, *arguments in [
        ("Allgather", values, np.zeros((2, 3), order="F")),
        ("Igather", values, np.zeros(6)),
        ("Scatterv_init", np.zeros(6), Exporter(values)),
        ("Alltoall_enqueue", MPI.IN_PLACE, memoryview(values)),
        ("Reduce_scatter", values, np.zeros(6)),
        ("Allreduce", values, np.zeros(6)),
        ("Reduce", values, np.zeros((3, 2), order="F")),
        ("Send", [values, 2, MPI.DOUBLE], MPI.PROC_NULL),
        ("Bcast", [values, 16, MPI.BYTE]),
    ]:
        with raises(ValueError, "Pass a.T") as caught:
            getattr(me, name)(*arguments)
        assert "MPI.COrder(a)" in str(caught[0])
    me.Allgather(values.T, flat := np.zeros(6))
    assert flat.tolist() == [0, 3, 1, 4, 2, 5]
    me.Allgather(MPI.COrder(values), flat)
    assert flat.tolist() == [0, 1, 2, 3, 4, 5]
    me.Allreduce([values, 6], alike := np.zeros_like(values))
    me.Bcast(alike)
    assert np.array_equal(alike, values)


def test_two_types_of_one_size_are_refused_though_both_travel_as_bytes():
    keep, heap = MPI.Op.Create(lambda *_: None), MPI.Heap(me, 4096, "host")
    for types in (("M8[s]", "M8[ms]"), ("S8", "U2"), ("f4, f4", "i4, f4")):
        a, b = (np.zeros(1, name) for name in types)
        for call, *arguments in [
            (me.Allreduce, a, b, keep),
            (me.Iallgather, a, b),
            (me.Alltoallw_init, [a], [b]),
            (me.Bcast_init(a).Rebind, (a, b)),
            (heap.Put, a, heap.Allocate(1, b.dtype), 0),
        ]:
            with raises(TypeError, "needs one type"):
                call(*arguments)
        heap.Put(a, np.asarray(heap.Allocate(1, a.dtype)), 0)


def test_long_double_has_built_in_operators():
    for kind in (np.longdouble, np.clongdouble):
        values = np.array([1, 2], kind) / 3
        for show in (np.asarray, memoryview):
            me.Allreduce(show(values), result := np.zeros(2, kind), MPI.PROD)
            assert np.array_equal(result, values)
    with raises(MPI.Exception, "MISMATCH"):
        me.Allgather(np.zeros(1, np.longdouble), np.zeros(1, "S16"))


def test_a_count_takes_the_first_elements_or_is_refused():
    choices, taken = random.Random(2), 0
    for _ in range(400):
        shape, cut = random_view(choices)
        view = cut(np.arange(np.prod(shape, dtype=int)).reshape(shape))
        first = choices.randint(0, view.size)
        count = choices.randint(0, view.size - first)
        try:
            flat = move([MPI.COrder(view), (count, first)], np.zeros(count, int))
        except ValueError as error:
            assert "fixed strides" in str(error) and view.ndim > 1 and not view.flags.c_contiguous
            continue
        assert np.array_equal(flat, view.ravel()[first : first + count])
        taken += 1
    assert taken > 300


def test_the_forms_of_a_specification():
    values = np.arange(8, dtype="i4")
    for spec, expected in [
        ([values, MPI.INT], range(8)),
        ((values, "i"), range(8)),
        ([values, 3], range(3)),
        ([values, np.int64(3), MPI.INT], range(3)),
        ([values, (2, 5), MPI.INT], [5, 6]),
        ([values, (None, 5)], [5, 6, 7]),
        ([values, 2, 1, MPI.INT], [1, 2]),
        ([values, 8, 4, MPI.BYTE], [1, 2]),
        ([values[::3], MPI.BYTE], [0, 3, 6]),
        ([values.tobytes(), 2, MPI.INT], [0, 1]),
        ([None, 0, MPI.INT], []),
    ]:
        target, status = np.zeros(8, "i4"), MPI.Status()
        me.Sendrecv(spec, 0, recvbuf=target, status=status)
        assert target[: status.Get_count(MPI.INT)].tolist() == list(expected), spec


def test_buffers_of_the_standard_library():
    assert move(b"abc", bytearray(3)) == b"abc"
    assert move(memoryview(b"abcdef")[::-2], bytearray(3)) == b"fdb"
    assert move(ctypes.c_double(2.5), array.array("d", [0]))[0] == 2.5
    assert move(np.float32(1.5), (ctypes.c_float * 1)())[0] == 1.5
    assert move(b"mapped", mmap.mmap(-1, 6))[:] == b"mapped"
    assert move(b"", bytearray()) == b""


def test_records_dates_and_text_travel_as_bytes():
    records = np.array([(1, 2.5, b"x"), (2, 3.5, b"y")], [("a", "i1"), ("b", "f8"), ("c", "S3")])
    for values in (records, np.array(["2026-01-02"], "M8[D]"), np.array(["one", "three"])):
        assert np.array_equal(move(values, np.zeros_like(values)), values)
    move(np.array([7.0, 8.0]), records["b"])
    assert records.tolist() == [(1, 7.0, b"x"), (2, 8.0, b"y")]
    with raises(BufferError, "overwrite the others"):
        move(records, records.copy()[["a", "c"]])
    points = np.zeros((2, 3)).view("f8, f8, f8")
    for names in (["f0", "f2"], ["f0", "f1"], ["f2", "f1"]):
        with raises(BufferError, "overwrite the others"):
            move(np.ones((2, 3)), points[names])
    padded = np.ones(2, np.dtype("f8, i1, i4, i1", align=True))
    assert np.array_equal(move(padded, np.zeros(padded.nbytes, "u1").view(padded.dtype)), padded)


def test_many_axes_and_repeated_elements():
    many = np.arange(2**11).reshape([2] * 11)[..., 1]
    assert np.array_equal(move(many, np.zeros(2**10, int)), many.ravel())
    with raises(ValueError, "10 axes"):
        move(many.T, np.zeros(2**10, int))
    assert move(np.broadcast_to([1, 2], (2, 2)), np.zeros(4, int)).tolist() == [1, 2, 1, 2]


def test_an_array_is_described_afresh_in_each_call():
    values = np.arange(4.0)
    move(values, np.zeros(4))
    values.resize(100, refcheck=False)
    values[-1] = 9
    assert move(values, np.zeros(100))[-1] == 9
    values.flags.writeable = False
    with raises(BufferError, "read-only"):
        move(np.zeros(100), values)


def test_bad_buffers_are_named():
    values, frozen = np.zeros(4), np.broadcast_to(np.zeros(4), 4)
    elsewhere = Exporter(values)
    elsewhere.__dlpack_device__ = lambda: (4, 0)
    broken = Exporter(values)
    broken.__dlpack__ = lambda **keywords: None
    for kind, text, spec in [
        (BufferError, "read-only", b"abcd"),
        (BufferError, "read-only", Exporter(frozen)),
        (BufferError, "device type 4", elsewhere),
        (BufferError, "not an unused DLPack capsule", broken),
        (BufferError, "byte order", values.astype(values.dtype.newbyteorder())),
        (TypeError, "Python objects", np.array([None])),
        (TypeError, "Python objects", memoryview(np.array([None]))),
        (TypeError, "not str", "text"),
        (TypeError, "[array, count]", [1.0, 2.0]),
        (TypeError, "the count must be an integer", [values, 2.0]),
        (ValueError, "5 elements from element 0", [values, 5]),
        (ValueError, "-1 elements", [values, -1]),
        (ValueError, "runs of 8", [values[::2], MPI.DOUBLE_COMPLEX]),
        (ValueError, "no element type", [values, 4, "real"]),
        (ValueError, "IN_PLACE", MPI.IN_PLACE),
        (MPI.Exception, "overlaps itself", np.lib.stride_tricks.as_strided(values, (2,), (0,))),
    ]:
        with raises(kind, text):
            me.Recv(spec, MPI.PROC_NULL if kind is not MPI.Exception else 0)
    assert move(Exporter(frozen), np.ones(4)).tolist() == [0] * 4


run(globals())
