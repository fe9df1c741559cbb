"""Memory in flight stays alive in this table, under a token that the library hands back.

Requests don't own their arrays, so they can be dropped at any time.
"""

from __future__ import annotations

import ctypes
import itertools
from ctypes import byref, c_int64, c_uint64
from typing import Any, TypeVar

from ._arguments import int64, word
from ._library import library, new_handle

_T = TypeVar("_T")


def immortal(value: _T) -> _T:
    """Keep `value` through the interpreter's shutdown, after which C code may still use it."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(value))
    return value


owners: dict[int, Any] = immortal({})
tokens = itertools.count(1)

_BATCH = 64
_CAPACITY = int64(_BATCH)
_Batch = c_uint64 * _BATCH


def own(owner: object, token: int, function: Any, *arguments: object) -> int:
    """Make a handle with gw_buffer_wrap or gw_op_create, which keeps `owner` under `token`."""
    handle = new_handle(function, *arguments, word(token), None)
    owners[token] = owner
    return handle


def collect() -> None:
    """Let go of the owners whose transfers have ended."""
    while owners:
        batch, count = _Batch(), c_int64()
        library().gw_owners_collect(_CAPACITY, batch, byref(count))
        for token in batch[: count.value]:
            owners.pop(token, None)
        if count.value < _BATCH:
            return
