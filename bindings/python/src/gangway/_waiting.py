"""Calls through ctypes that may wait for other ranks, which Ctrl-C and the exit must know of."""

from __future__ import annotations

import gc
from ctypes import byref, c_uint64
from typing import Any, Callable

from ._core import call_inside
from ._library import Error, check


def waited(function: Any, *arguments: object) -> None:
    check(call_inside(function, arguments))


def new_handle(function: Any, *arguments: object) -> int:
    """Call a function whose last argument receives a handle, and return that."""
    result = c_uint64()
    waited(function, *arguments, byref(result))
    return result.value


def with_room(create: Callable[[], int], shortage: int) -> int:
    """Objects in reference cycles may hold what has run out. All ranks fail, and try again."""
    try:
        return create()
    except Error as error:
        if error.error_code != shortage:
            raise
    gc.collect()
    return create()
