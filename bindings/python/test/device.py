"""DLPack arrays on the simulated device: kinds of memory, streams and lifetimes, on 2 ranks."""

import contextlib
import sys
import types
import weakref

import numpy as np

import gangway
import gpu
from support import raises, run

assert gangway.device_count() == 1 and gangway.select_device() == 0
gangway.rc.thread_level = "multiple"
from gangway import MPI  # noqa: E402

sys.modules.update(torch=gpu.torch, cupy=gpu.cupy, jax=gpu.jax)
comm = MPI.COMM_WORLD
rank, other = comm.rank, 1 - comm.rank
first, second = gpu.Stream(), gpu.Stream()
ZEROS, MINE, THEIRS = np.zeros(64), np.arange(64.0) + rank, np.arange(64.0) + other
SUMS = MINE + THEIRS


def write_late(stream, array):
    stream.delay(15)
    stream.copy(array, gpu.Array(MINE))


def test_views_in_every_kind_of_memory():
    cube = np.arange(60.0).reshape(3, 4, 5)
    for device_type in (gpu.ROCM, gpu.CUDA, gpu.CUDA_HOST, gpu.ROCM_HOST, gpu.CUDA_MANAGED):
        for kind in (gpu.Array, gpu.OldArray):
            source, target = kind(cube + rank, device_type), kind(-cube, device_type)
            view = source[::-1, 1:3, ::2].derive(np.transpose)
            comm.Sendrecv(view, other, recvbuf=target[:, :3, 3:])
            expected = -cube
            expected[:, :3, 3:] = (cube + other)[::-1, 1:3, ::2].T.reshape(3, 3, 2)
            assert np.array_equal(target.get(), expected), (device_type, kind)


def test_cupys_reversed_views_of_every_element_size():
    def wrapped(array):
        """Another library's array, which hands on CuPy's capsule."""
        return types.SimpleNamespace(
            __dlpack__=array.__dlpack__, __dlpack_device__=array.__dlpack_device__
        )

    for dtype in ("u1", "f2", "i4", "f8", "c16"):
        values = np.arange(12).astype(dtype).reshape(3, 4)
        for key in (np.s_[::-1], np.s_[:, ::-2], np.s_[::-2, ::-1], np.s_[1:0:-1]):
            for show in (lambda array: array, wrapped):
                source, target = gpu.CupyArray(values + rank), gpu.CupyArray(0 * values)
                flat, expected = np.zeros(values[key].size, dtype), 0 * values
                comm.Sendrecv(show(source[key]), other, recvbuf=flat)
                assert np.array_equal(flat, (values + other)[key].ravel()), (dtype, key)
                comm.Sendrecv(flat, other, recvbuf=show(target[key]))
                expected[key] = (values + rank)[key]
                assert np.array_equal(target.get(), expected), (dtype, key)


def test_cupys_strides_need_not_be_whole_elements():
    def pairs(rows):
        return rows[:, :2].view("c16")

    values = np.arange(12.0).reshape(4, 3)
    flat = np.zeros(4, "c16")
    comm.Sendrecv(gpu.CupyArray(values).derive(pairs), other, recvbuf=flat)
    assert np.array_equal(flat, pairs(values).ravel())


def test_a_rocm_aware_mpi_gets_the_device_pointer():
    comm.Sendrecv(gpu.Array(MINE), other, recvbuf=gpu.Array(ZEROS), source=other)
    assert gangway.last_routes() == ("direct", "direct")


def test_a_call_follows_the_producers_stream():
    cases = [(kind, gpu.ROCM) for kind in (gpu.Array, gpu.OldArray, gpu.Tensor, gpu.CupyArray)]
    cases += [(gpu.Array, gpu.CUDA), (gpu.Array, gpu.ROCM_HOST), (gpu.Tensor, gpu.CUDA_HOST)]
    for kind, device_type in cases:
        array = kind(ZEROS, device_type)
        plan = comm.Allreduce_init(MPI.IN_PLACE, array)
        for call in (
            lambda array=array: comm.Allreduce(MPI.IN_PLACE, array),
            lambda array=array: comm.Iallreduce(MPI.IN_PLACE, array).Wait(),
            plan.Run,
        ):
            array.set(ZEROS)
            with first.as_current():
                write_late(first, array)
                call()
            assert np.array_equal(array.get(), SUMS), (kind, device_type)
        if kind in (gpu.Tensor, gpu.CupyArray):
            assert set(array.asked) <= {-1, None}


def test_arrays_of_two_libraries_are_both_followed():
    for kinds in ((gpu.Tensor, gpu.Array), (gpu.Array, gpu.Tensor)):
        source, target = (kind(ZEROS) for kind in kinds)
        with first.as_current():
            write_late(first, source)
            comm.Allreduce(source, target)
        assert np.array_equal(target.get(), SUMS)


def test_jax_is_always_given_a_real_stream():
    for device_type in (gpu.ROCM, gpu.CUDA):
        source, target = gpu.JaxArray(ZEROS, device_type), gpu.Array(ZEROS)
        with first.as_current():
            write_late(first, source)
            comm.Allreduce(source, target)
        assert np.array_equal(target.get(), SUMS)


def test_a_rebound_request_follows_its_new_arrays():
    old, new = gpu.Array(ZEROS), gpu.Array(ZEROS)
    plan, alive = comm.Allreduce_init(MPI.IN_PLACE, old), weakref.ref(old.memory)
    plan.Rebind((old, new))
    del old
    with first.as_current():
        write_late(first, new)
        plan.Run()
    gangway.progress()
    assert np.array_equal(new.get(), SUMS) and alive() is None


def test_a_given_stream_is_the_only_one_followed():
    class Foreign:
        def __cuda_stream__(self):
            return 0, second.ptr

    for stream in (second, second.ptr, second.handle, Foreign()):
        array = gpu.Array(ZEROS)
        with first.as_current(), first.held():
            write_late(second, array)
            comm.Allreduce(MPI.IN_PLACE, array, stream=stream)
        assert np.array_equal(array.get(), SUMS) and array.asked == [-1]


def test_stream_all_covers_numpy_over_pinned_memory():
    pinned = gpu.Array(ZEROS, gpu.ROCM_HOST)
    plan = comm.Allreduce_init(MPI.IN_PLACE, pinned.layout)
    for call in (lambda **given: comm.Allreduce(MPI.IN_PLACE, pinned.layout, **given), plan.Run):
        pinned.set(ZEROS)
        write_late(first, pinned)
        call(stream=MPI.STREAM_ALL)
        assert np.array_equal(pinned.layout, SUMS)


def test_enqueued_calls_act_like_kernels_on_the_current_stream():
    assert gangway.query("enqueue.blocks") == "no"
    for kind, given in ((gpu.Tensor, {}), (gpu.CupyArray, {}), (gpu.Array, {"stream": first})):
        array, values, copy = kind(ZEROS), gpu.Array(MINE), gpu.Array(ZEROS)
        plan = comm.Allreduce_init(MPI.IN_PLACE, array)
        with first.as_current(), first.held():
            first.copy(array, values)
            comm.Allreduce_enqueue(MPI.IN_PLACE, array, **given)
            plan.Enqueue(**given)
            first.copy(copy, array)
            assert not array.get().any()
        gangway.synchronize(first)
        assert np.array_equal(copy.get(), 2 * SUMS)


def test_an_enqueued_call_blocks_if_its_stream_is_unknown():
    array = gpu.Array(ZEROS)
    with first.as_current():
        write_late(first, array)
        comm.Allreduce_enqueue(MPI.IN_PLACE, array)
    assert np.array_equal(array.get(), SUMS)


def test_a_dropped_array_lives_until_its_transfer_ends():
    source, target = gpu.Array(MINE), gpu.Array(ZEROS)
    alive = weakref.ref(source.memory)
    with first.held():
        request = comm.Isendrecv(source, other, recvbuf=target, stream=first)
        del source
        gangway.progress()
        assert alive() is not None
    request.Wait()
    assert alive() is None and np.array_equal(target.get(), THEIRS)


def test_the_cuda_array_interface_with_strides():
    cube = np.arange(24, dtype="f4").reshape(2, 3, 4)
    for device_type in (gpu.ROCM, gpu.ROCM_HOST, gpu.CUDA_MANAGED):
        source, target = gpu.Array(cube + rank, device_type), gpu.Array(0 * cube, device_type)
        comm.Allreduce(*map(gpu.InterfaceArray, (source[::-1, :, 1], target[..., 3])))
        assert np.array_equal(target.get()[..., 3], 2 * cube[::-1, :, 1] + 1)
        assert not target.get()[..., :3].any()
    for text, entries in [
        ("mask", {"mask": source}),
        ("read-only", {"data": (source.layout.ctypes.data, True)}),
        ("byte order", {"typestr": ">f4"}),
        ("knows the array's address", {"data": (4096, False)}),
    ]:
        with raises(BufferError, text):
            comm.Recv(gpu.InterfaceArray(source, **entries), MPI.PROC_NULL)


def test_the_cuda_array_interface_names_the_stream():
    array = gpu.Array(ZEROS)
    shown, old = gpu.InterfaceArray(array), gpu.InterfaceArray(array, version=2, stream=None)
    for call, others in [
        (lambda: comm.Allreduce(MPI.IN_PLACE, shown), second.held),
        (lambda: comm.Allreduce_enqueue(MPI.IN_PLACE, shown), second.held),
        (comm.Allreduce_init(MPI.IN_PLACE, shown).Run, second.held),
        (lambda: comm.Allreduce(MPI.IN_PLACE, old), contextlib.nullcontext),
    ]:
        array.set(ZEROS)
        values = gpu.Array(MINE)
        with first.as_current(), others():
            first.delay(15)
            first.copy(array, values)
            call()
            assert np.array_equal(array.get(), SUMS)


def test_reduce_local_follows_the_stream():
    given, result = gpu.Tensor(ZEROS), gpu.Tensor(THEIRS)
    with first.as_current():
        write_late(first, given)
        MPI.SUM.Reduce_local(given, result)
    assert np.array_equal(result.get(), SUMS)


def test_a_false_claim_of_device_memory_is_refused():
    array = gpu.Array(ZEROS)
    array.layout = ZEROS.copy()
    with raises(BufferError, "doesn't know its address"):
        comm.Send(array, other)


run(globals())
