"""A small GPU array library over the simulated device, with DLPack's stream protocol."""

import contextlib
import ctypes
import types
from ctypes import byref, c_char_p, c_size_t, c_void_p, py_object

import numpy as np

hip = ctypes.CDLL("libamdhip64.so", ctypes.RTLD_GLOBAL)
contents = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
CUDA, CUDA_HOST, ROCM, ROCM_HOST, CUDA_MANAGED = 2, 3, 10, 11, 13


def check(status):
    assert status == 0, f"HIP error {status}"


class Stream:
    current = None

    def __init__(self):
        self.handle = c_void_p()
        check(hip.hipStreamCreateWithFlags(byref(self.handle), 1))
        self.ptr = self.handle.value

    @contextlib.contextmanager
    def as_current(self):
        previous, Stream.current = Stream.current, self
        yield self
        Stream.current = previous

    def delay(self, milliseconds=30):
        check(hip.hipsim_stream_delay(self.handle, milliseconds))

    @contextlib.contextmanager
    def held(self):
        check(hip.hipsim_stream_hold(self.handle))
        yield
        check(hip.hipsim_stream_release(self.handle))

    def copy(self, target, source):
        """Queue a copy between the whole allocations of two arrays."""
        arguments = target.memory.pointer, source.memory.pointer, c_size_t(source.memory.size)
        check(hip.hipsim_stream_copy(self.handle, *arguments))


class Memory:
    def __init__(self, size, device_type):
        self.size, self.pointer = size, c_void_p()
        arguments = byref(self.pointer), c_size_t(max(size, 1))
        if device_type in (CUDA_HOST, ROCM_HOST):
            check(hip.hipHostMalloc(*arguments, 0))
        elif device_type == CUDA_MANAGED:
            check(hip.hipMallocManaged(*arguments, 1))
        else:
            check(hip.hipMalloc(*arguments))
        self.__array_interface__ = {
            "version": 3,
            "data": (self.pointer.value, False),
            "typestr": "|u1",
            "shape": (size,),
        }


class Array:
    """NumPy does the slicing and makes the capsules, over memory that it never touches."""

    def __init__(self, values, device_type=ROCM):
        values = np.ascontiguousarray(values)
        self.device_type = device_type
        self.memory = Memory(values.nbytes, device_type)
        self.layout = np.asarray(self.memory).view(values.dtype).reshape(values.shape)
        self.asked = []
        self.set(values)

    def derive(self, change):
        view = object.__new__(type(self))
        vars(view).update(vars(self), layout=change(self.layout))
        return view

    def __getitem__(self, key):
        return self.derive(lambda layout: layout[key])

    def set(self, values):
        values = np.ascontiguousarray(values, self.layout.dtype)
        assert values.nbytes == self.memory.size
        source = c_void_p(values.ctypes.data)
        check(hip.hipsim_copy_now(self.memory.pointer, source, c_size_t(values.nbytes)))

    def get(self):
        """The contents now, without waiting for any stream."""
        raw = np.empty(self.memory.size, np.uint8)
        check(
            hip.hipsim_copy_now(c_void_p(raw.ctypes.data), self.memory.pointer, c_size_t(raw.size))
        )
        offset = self.layout.ctypes.data - self.memory.pointer.value
        return np.ndarray(self.layout.shape, self.layout.dtype, raw, offset, self.layout.strides)

    def __dlpack_device__(self):
        return self.device_type, 0

    def __dlpack__(self, *, stream=None, max_version=None, copy=None):
        self.asked.append(stream)
        if self.device_type in (CUDA_HOST, ROCM_HOST):
            assert stream is None
        else:
            assert stream not in ((None, 1, 2) if self.device_type == ROCM else (None, 0))
        if stream not in (None, -1) and Stream.current and stream != Stream.current.ptr:
            event = c_void_p()
            check(hip.hipEventCreate(byref(event)))
            check(hip.hipEventRecord(event, Stream.current.handle))
            check(hip.hipStreamWaitEvent(c_void_p(stream if stream > 2 else 0), event, 0))
        capsule = self.layout.__dlpack__(max_version=max_version)
        name, at = (b"dltensor_versioned", 32) if max_version else (b"dltensor", 0)
        self.adjust(contents(capsule, name) + at)
        return capsule

    def adjust(self, tensor):
        """Change the DLTensor that NumPy has made at this address."""
        ctypes.c_int32.from_address(tensor + 8).value = self.device_type


class OldArray(Array):
    """From before DLPack 1.0."""

    def __dlpack__(self, stream=None):
        return super().__dlpack__(stream=stream)


class Tensor(Array):
    pass


class CupyArray(Array):
    """Divides its strides by a size_t, so as unsigned numbers, and drops any remainder."""

    device = contextlib.nullcontext()

    @property
    def strides(self):
        return self.layout.strides

    def __dlpack__(self, **options):
        # NumPy would refuse a remainder, and may leave out the strides of a dense array.
        whole = (2 * self.layout.itemsize,) * self.layout.ndim
        shown = self.derive(lambda layout: np.lib.stride_tricks.as_strided(layout, strides=whole))
        shown.true_strides = self.strides
        return Array.__dlpack__(shown, **options)

    def adjust(self, tensor):
        super().adjust(tensor)
        strides = ctypes.POINTER(ctypes.c_uint64).from_address(tensor + 32)
        for axis, stride in enumerate(self.true_strides if strides else ()):
            strides[axis] = stride % 2**64 // self.layout.itemsize


class JaxArray(Array):
    """Takes any number for a stream's address, even -1."""

    def __dlpack__(self, *, stream=None, max_version=None, copy=None):
        assert stream != -1, "hipStreamWaitEvent was given -1 as a stream"
        return super().__dlpack__(stream=stream, max_version=max_version, copy=copy)


class InterfaceArray:
    """Shows an array through `__cuda_array_interface__` alone."""

    def __init__(self, array, **entries):
        self.array, self.entries = array, entries

    @property
    def __cuda_array_interface__(self):
        stream = Stream.current and Stream.current.ptr
        return {**self.array.layout.__array_interface__, "stream": stream, **self.entries}


def torch_stream(device=None):
    return types.SimpleNamespace(cuda_stream=Stream.current.ptr if Stream.current else 0)


def cupy_stream():
    return types.SimpleNamespace(ptr=torch_stream().cuda_stream)


# Stand-ins for as much of each library as Gangway asks about.
torch = types.SimpleNamespace(
    Tensor=Tensor, cuda=types.SimpleNamespace(current_stream=torch_stream)
)
cupy = types.SimpleNamespace(
    ndarray=CupyArray, cuda=types.SimpleNamespace(get_current_stream=cupy_stream)
)
jax = types.SimpleNamespace(Array=JaxArray)
