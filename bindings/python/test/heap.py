"""The symmetric heap, in host memory and on the simulated device, on 2 ranks."""

import ctypes
import sys
import weakref

import numpy as np

import gpu
from gangway import MPI
from support import raises, run

comm = MPI.COMM_WORLD
rank, other = comm.rank, 1 - comm.rank
heaps = {memory: MPI.Heap(comm, 1 << 16, memory) for memory in ("host", "device")}


def read(heap, array, who=rank):
    heap.Get(values := np.empty(array.shape, array.datatype.typestr), array, who)
    return values


def test_put_get_and_slices():
    cube = np.arange(60, dtype="f4").reshape(3, 4, 5)
    for heap in heaps.values():
        array = heap.Allocate(cube.shape, np.float32)
        assert not read(heap, array).any()
        heap.Barrier()
        heap.Put(cube + rank, array, other)
        heap.Barrier()
        for key in np.s_[1, -1, ::-2], np.s_[..., 1:4:2], np.s_[2:, ..., 0], np.s_[0, 1, 2], 1:
            assert np.array_equal(read(heap, array[key]), cube[key] + other)
            assert np.array_equal(read(heap, array[key], other), cube[key] + rank)
        assert array[5:].shape == (0, 4, 5) and len(list(array)) == 3
        comm.Allreduce(array[1, ::2], total := np.zeros((2, 5), "f4"))
        assert np.array_equal(total, 2 * cube[1, ::2] + 1)


def test_signals_and_atomics():
    for heap in heaps.values():
        data, words = heap.Allocate(4), heap.Allocate(3, "uint64")
        heap.Put_signal(np.full(4, rank + 1.0), data, words[0], 5, other)
        heap.Signal_wait(words[0], 5)
        assert read(heap, data).tolist() == [other + 1] * 4
        for who in (0, 1):
            heap.Atomic_add(words[1], 10 + rank, who)
        heap.Fence()
        heap.Signal(words[2], 2**63 + 1, other)
        heap.Signal_wait(words[2], 2**63)
        assert read(heap, words).tolist() == [5, 21, 2**63 + 1]
        heap.Barrier()


def test_a_put_on_a_stream_is_queued():
    heap, stream, source = heaps["device"], gpu.Stream(), gpu.Array(np.zeros(8))
    data, values = heap.Allocate(8), gpu.Array(np.full(8, rank + 1.0))
    alive = weakref.ref(source.memory)
    with stream.held():
        stream.copy(source, values)
        heap.Put(source, data, other, stream=stream)
        del source
        assert alive() is not None
        comm.Barrier()
    heap.Barrier(stream=stream)
    assert read(heap, data).tolist() == [other + 1] * 8


def test_a_host_array_is_shared_with_numpy_and_memoryview():
    heap = heaps["host"]
    array = heap.Allocate((2, 3), "i")
    np.asarray(array[:, ::-2])[...] = [[1, 2], [3, 4 + rank]]
    expected = [[2, 0, 1], [4 + rank, 0, 3]]
    assert np.from_dlpack(array).tolist() == array.data.tolist() == expected
    assert sys.version_info < (3, 12) or memoryview(array[1]).tolist() == expected[1]
    assert np.asarray(heap.Allocate(2, complex)).dtype == complex
    heap.Barrier()
    assert ctypes.c_int32.from_address(heap.Get_address(array[1], other)).value == 4 + other
    heap.Barrier()


def test_a_device_array_is_exported_where_it_is():
    array = heaps["device"].Allocate((4, 6), "float16")[1:, ::2]
    assert array.__dlpack_device__() == (gpu.ROCM, 0)

    class Consumer:
        __dlpack__, __dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    heaps["device"].Put(np.full(9, 1.5, "f2"), array, rank)
    comm.Allreduce(Consumer(), total := np.zeros(9, "f2"))
    assert total.tolist() == [3] * 9
    with raises(BufferError, "on the GPU"):
        np.asarray(array)
    with raises(BufferError, "never as a copy"):
        array.__dlpack__(copy=True)


def test_room_is_used_again_only_when_every_array_over_it_has_gone():
    heap = MPI.Heap(comm, 4096, "host")
    for share in (np.asarray, np.from_dlpack, lambda a: a.data, lambda a: a[1:].__dlpack__()):
        shared = share(heap.Allocate(400))
        with raises(MPI.Exception, "GW_ERR_NO_MEMORY"):
            heap.Allocate(400)
        del shared
    values = np.from_dlpack(heap.Allocate(400))
    del heap
    values += 1
    assert values.sum() == 400


def test_the_context_describes_the_node():
    context = heaps["device"].Get_context()
    assert (context.rank, context.ranks, context.size) == (rank, 2, len(bytes(context)))


def test_bad_arguments_are_named():
    heap = heaps["host"]
    data, word = heap.Allocate(4), heap.Allocate((), "int64")
    for kind, text, call in [
        (ValueError, "'device' or 'host'", lambda: MPI.Heap(comm, 1, "gpu")),
        (ValueError, "negative", lambda: heap.Allocate((2, -1))),
        (ValueError, "no element type", lambda: heap.Allocate(2, "real")),
        (ValueError, "one 64-bit integer", lambda: heap.Signal(data[0], 1, other)),
        (OverflowError, "value is -1", lambda: heap.Signal(word, -1, other)),
        (IndexError, "index 4", lambda: data[4]),
        (IndexError, "2 indices", lambda: data[0, 0]),
        (TypeError, "not a slice", lambda: data[[0, 1]]),
        (MPI.Exception, "heap", lambda: heap.Put(np.zeros(4), np.zeros(4), other)),
        (MPI.Exception, "GW_ERR_MISMATCH", lambda: heap.Put(np.zeros(3), data, other)),
    ]:
        with raises(kind, text):
            call()


run(globals())
