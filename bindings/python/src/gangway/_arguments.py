"""The forms in which arguments cross to C through ctypes, in the calls that set things up.

The library's functions have no `argtypes`, which would convert each argument again in every call.
ctypes then passes an int as an int32_t, so a wider one must be wrapped, and none is range-checked:
hence `int32`, `int64` and `word`.
"""

from __future__ import annotations

import operator
from ctypes import Array, c_int32, c_int64, c_uint64, c_void_p
from typing import Iterable, SupportsIndex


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
