"""The constants and structs of gangway.h, and the forms in which arguments cross to C.

The library's functions have no `argtypes`, which would convert each argument again in every call.
ctypes then passes an int as an int32_t, so a wider one must be wrapped, and none is range-checked:
hence `int32`, `int64` and `word`.
"""

from __future__ import annotations

import operator
import struct
from ctypes import CFUNCTYPE, Array, Structure, c_int32, c_int64, c_uint32, c_uint64, c_void_p
from typing import Iterable, SupportsIndex

VERSION = 10000

ERR_ARGUMENT = 1
ERR_HANDLE = 2
ERR_STATE = 3
ERR_BOUNDS = 4
ERR_OVERLAP = 5
ERR_MISMATCH = 6
ERR_RANK = 7
ERR_TRUNCATED = 8
ERR_UNSUPPORTED = 9
ERR_NO_MEMORY = 10
ERR_NO_DEVICE = 11
ERR_DEVICE = 12
ERR_MPI = 13
ERR_SETTING = 14
ERR_OPERATOR = 15

NULL = 0
COMM_WORLD = 0x0100000000000001
COMM_SELF = 0x0100000000000002
SUM = 0x0400000000000001

THREAD_SINGLE = 1
STATE_NEW = 0
STATE_RUNNING = 1
STATE_FINALIZED = 2

MEMORY_AUTO = 0
MEMORY_HOST = 1
MEMORY_PINNED = 2
MEMORY_MANAGED = 3
MEMORY_DEVICE = 4
STREAM_NONE = -1
STREAM_ALL = -2
DEVICE_AUTO = -1
MAX_AXES = 8

ANY_SOURCE = -1
PROC_NULL = -2
ANY_TAG = -1
UNDEFINED = -3

PROTOCOL_AUTO = 0
PROTOCOL_RCCL = 1
PROTOCOL_HEAP = 2
PROTOCOL_EXCHANGE = 3
PROTOCOL_MPI = 4
ADOPT_SHARE = 0
ADOPT_DUPLICATE = 1
OP_COMMUTATIVE = 1
HALO_AXES = 3
HALO_CORNERS = 256
HALO_ROW_MAJOR = 512

# A gw_view is only ever read by the library, so it is passed as bytes, which are quicker to make
# than a Structure. The second form is the same struct with one axis.
VIEW = struct.Struct("=IiqQQqiiq8q8q")
FLAT_VIEW = struct.Struct("=IiqQQqiiqq56xq56x")

OpFunction = CFUNCTYPE(c_int32, c_void_p, c_void_p, c_int64, c_void_p)


class InitOptions(Structure):
    _fields_ = (("size", c_uint32), ("thread_level", c_int32), ("mpi_library", c_void_p))


class Envelope(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("status", c_int32),
        ("source", c_int32),
        ("tag", c_int32),
        ("bytes", c_int64),
        ("cancelled", c_int32),
        ("reserved", c_int32),
    )


class Link(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("peer", c_int32),
        ("send", c_void_p),
        ("recv", c_void_p),
        ("send_tag", c_int32),
        ("recv_tag", c_int32),
    )


class Field(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("first_axis", c_int32),
        ("view", c_void_p),
        ("width", c_int64 * HALO_AXES),
        ("overlap", c_int64 * HALO_AXES),
    )


class HeapContext(Structure):
    """The `gw_heap_context` that a kernel takes by value. `bytes(context)` gives its bytes."""

    _fields_ = (
        ("size", c_uint32),
        ("rank", c_int32),
        ("ranks", c_int32),
        ("reserved", c_int32),
        ("base", c_void_p),
        ("peers", c_void_p),
        ("arrivals", c_void_p),
        ("barriers", c_void_p),
        ("scratch", c_void_p),
        ("scratch_bytes", c_int64),
    )


def integer(value: SupportsIndex, name: str, bits: int = 64) -> int:
    """`value` as a plain int that fits in a signed C integer."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not -(1 << bits - 1) <= number < 1 << bits - 1:
        raise OverflowError(f"{name} is {number}, which does not fit in {bits} bits")
    return number


def int32(value: SupportsIndex, name: str) -> int:
    if type(value) is int and -0x3FFFFFFF < value < 0x3FFFFFFF:
        return value
    return integer(value, name, 32)


def int32s(values: Iterable[SupportsIndex], name: str) -> Array[c_int32]:
    numbers = [integer(value, f"each of {name}", 32) for value in values]
    return (c_int32 * len(numbers))(*numbers)


def int64s(values: Iterable[SupportsIndex], name: str) -> Array[c_int64]:
    numbers = [integer(value, f"each of {name}") for value in values]
    return (c_int64 * len(numbers))(*numbers)


# These give ctypes' own form of an argument, which it passes on without looking at it again.
int64 = c_int64.from_param
word = c_uint64.from_param
pointer = c_void_p.from_param

NO_STREAM = pointer(STREAM_NONE)
VIEW_SIZE = int64(VIEW.size)
