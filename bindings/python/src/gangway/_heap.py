"""The symmetric heap: memory that the ranks of a node read and write in each other."""

from __future__ import annotations

from ctypes import byref, c_uint64, c_void_p, sizeof
from math import prod
from typing import Any, Literal, Sequence

from . import _abi, _arguments, _core, _dlpack
from ._abi import HeapContext
from ._arguments import int64, integer, pointer
from ._comm import Comm
from ._core import View, peer, simple
from ._datatypes import DOUBLE, INT64_T, UINT64_T, as_datatype
from ._heap_array import Allocation, AnyKernel, HeapArray
from ._library import check, library, output
from ._loans import Loans
from ._rules import one_type
from ._specs import BufSpec
from ._streams import Stream
from ._unique import Unique
from ._views import dense_strides
from ._waiting import new_handle, waited, with_room

lib = library()

_MEMORIES = {"host": _abi.MEMORY_HOST, "device": _abi.MEMORY_DEVICE}


def _let_go() -> None:
    """Release the allocations that only finished transfers and dropped tensors still hold."""
    _core.collect()
    _dlpack.sweep()


def _take(function: Any, *arguments: object) -> int:
    """Make a heap or an allocation."""

    def attempt() -> int:
        _let_go()
        return new_handle(function, *arguments)

    return with_room(attempt, _abi.ERR_NO_MEMORY)


_NO_SIZE = int64(-1)


def _refuse(function: Any, *arguments: object) -> None:
    """With `_NO_SIZE`, the call fails on all ranks."""
    function(*arguments, byref(c_uint64()))


def _unsigned(value: int) -> object:
    if not 0 <= integer(value, "value", 65) < 1 << 64:
        raise OverflowError(f"value is {value}, but a word holds 0 to 2**64 - 1")
    return _arguments.word(int(value))


class Heap(Unique):
    """A place in a peer is named by that place in this rank's own heap.

    `remote` and `word` are therefore views of this rank's allocations, as a `HeapArray` or as an
    array of any library over one. A word is one 64-bit integer.
    """

    __slots__ = ("__weakref__", "_argument", "_device", "_memory")

    def __init__(self, comm: Any, nbytes: int, memory: Literal["device", "host"] = "device"):
        """Collective. Make room for `nbytes` on each rank: on the current GPU, or on the host."""
        self._argument = _arguments.word(_abi.NULL)
        comm = Comm(comm)
        try:
            if memory not in _MEMORIES:
                raise ValueError(f"memory is {memory!r}; it must be 'device' or 'host'")
            self._memory, size = _MEMORIES[memory], int64(integer(nbytes, "nbytes"))
        except Exception:
            _refuse(lib.gw_heap_create, comm._argument, _abi.MEMORY_HOST, _NO_SIZE)
            raise
        made = _take(lib.gw_heap_create, comm._argument, self._memory, size)
        self._argument = _arguments.word(made)
        self._device = _abi.DEVICE_AUTO if memory == "host" else output(lib.gw_device_current)

    def __del__(self, release: Any = lib.gw_release) -> None:
        if hasattr(self, "_argument"):
            release(self._argument)

    def Free(self) -> None:
        """Release the heap. It is local, and the memory lasts as long as any allocation."""
        argument, self._argument = self._argument, _arguments.word(_abi.NULL)
        _let_go()
        check(lib.gw_release(argument))

    def Allocate(self, shape: int | Sequence[int], dtype: Any = DOUBLE) -> HeapArray:
        """Collective. An array of zeros, whose room is used again once every rank has dropped it.

        `dtype` is a datatype, a name such as "float32", or a dtype of NumPy or PyTorch.
        """
        base = c_void_p()
        try:
            given = shape if isinstance(shape, Sequence) else [shape]
            extents = tuple(integer(extent, "each extent") for extent in given)
            if any(extent < 0 for extent in extents):
                raise ValueError(f"shape is {extents}; an extent can't be negative")
            datatype = as_datatype(dtype)
            size = int64(integer(prod(extents) * datatype.size, "the array's size"))
        except Exception:
            _refuse(lib.gw_heap_allocate, self._argument, _NO_SIZE, byref(base))
            raise
        owner = Allocation(_take(lib.gw_heap_allocate, self._argument, size, byref(base)))
        strides = dense_strides(extents, datatype.size)
        source = None if self._memory == _abi.MEMORY_HOST else AnyKernel()
        place = self._memory, self._device, source
        return HeapArray(View(base.value or 0, datatype, extents, strides, owner, *place))

    def Get_address(self, array: BufSpec, rank: int) -> int | None:
        """Where this process sees `rank`'s copy of `array`; None if that is on another node."""
        local, address = pointer(simple(array, False).address), c_void_p()
        check(lib.gw_heap_address(self._argument, local, peer(rank, "rank"), byref(address)))
        return address.value

    def Get_context(self) -> HeapContext:
        """What a kernel needs to reach its peers: see gangway_device.h."""
        context = HeapContext(sizeof(HeapContext))
        check(lib.gw_heap_get_context(self._argument, byref(context)))
        return context

    def _call(self, function: Any, loans: Loans, *arguments: object) -> None:
        one_type(loans.views)
        stream, followed = loans.queue()
        if loans.stream is None and not followed:
            # No later kernel would wait for a queued call, so make it one that the host waits for.
            idle = stream == _abi.STREAM_NONE and self._memory == _abi.MEMORY_HOST
            stream = _abi.STREAM_NONE if idle else _abi.STREAM_ALL
        waited(function, *arguments, self._argument, pointer(stream))

    @staticmethod
    def _word(loans: Loans, word: BufSpec) -> object:
        view = simple(word, True)
        if view.count != 1 or view.datatype not in (UINT64_T, INT64_T):
            raise ValueError(
                f"word must be one 64-bit integer, not {view.count} of {view.datatype.name}"
            )
        loans.views.append(view)
        return pointer(view.address)

    def Put(
        self, local: BufSpec, remote: BufSpec, rank: int, *, stream: Stream | None = None
    ) -> None:
        """Copy `local` to `rank`'s `remote`. A later signal, add or barrier tells the peer."""
        loans = Loans(stream)
        with loans:
            views = loans.lend(simple(local, False)), loans.lend(simple(remote, True))
            self._call(lib.gw_put, loans, *views, peer(rank, "rank"))

    def Get(
        self, local: BufSpec, remote: BufSpec, rank: int, *, stream: Stream | None = None
    ) -> None:
        """Copy `rank`'s `remote` to `local`."""
        loans = Loans(stream)
        with loans:
            views = loans.lend(simple(local, True)), loans.lend(simple(remote, False))
            self._call(lib.gw_get, loans, *views, peer(rank, "rank"))

    def Put_signal(
        self,
        local: BufSpec,
        remote: BufSpec,
        word: BufSpec,
        value: int,
        rank: int,
        *,
        stream: Stream | None = None,
    ) -> None:
        """Put, and then set `rank`'s `word` to `value`."""
        loans = Loans(stream)
        with loans:
            views = loans.lend(simple(local, False)), loans.lend(simple(remote, True))
            signal = self._word(loans, word), _unsigned(value)
            self._call(lib.gw_put_signal, loans, *views, *signal, peer(rank, "rank"))

    def Signal(self, word: BufSpec, value: int, rank: int, *, stream: Stream | None = None) -> None:
        """Set `rank`'s `word` to `value`, after the puts before it."""
        loans = Loans(stream)
        signal = self._word(loans, word), _unsigned(value)
        self._call(lib.gw_put_signal, loans, None, None, *signal, peer(rank, "rank"))

    def Atomic_add(
        self, word: BufSpec, value: int, rank: int, *, stream: Stream | None = None
    ) -> None:
        """Add `value` to `rank`'s `word`, after the puts before it."""
        loans = Loans(stream)
        addition = self._word(loans, word), int64(integer(value, "value"))
        self._call(lib.gw_atomic_add, loans, *addition, peer(rank, "rank"))

    def Signal_wait(self, word: BufSpec, value: int, *, stream: Stream | None = None) -> None:
        """Wait until this rank's own `word` is at least `value`."""
        loans = Loans(stream)
        self._call(lib.gw_signal_wait, loans, self._word(loans, word), _unsigned(value))

    def Fence(self, *, stream: Stream | None = None) -> None:
        """Make what was written before it visible to peers before what is written after."""
        self._call(lib.gw_heap_fence, Loans(stream))

    def Barrier(self, *, stream: Stream | None = None) -> None:
        """Collective. Later work sees what every rank wrote before its own call."""
        self._call(lib.gw_heap_barrier, Loans(stream))
