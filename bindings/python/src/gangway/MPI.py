"""mpi4py's interface to Gangway. Importing it starts MPI, unless `gangway.rc` says otherwise."""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING

from . import _abi, _constants, _lifecycle, _mpi4py, _objects
from ._abi import (
    CART,
    CONGRUENT,
    DIST_GRAPH,
    ERR_BOUNDS,
    ERR_DEVICE,
    ERR_HANDLE,
    ERR_MISMATCH,
    ERR_MPI,
    ERR_NO_DEVICE,
    ERR_OPERATOR,
    ERR_OVERLAP,
    ERR_RANK,
    ERR_SETTING,
    ERR_STATE,
    IDENT,
    SIMILAR,
    STREAM_ALL,
    STREAM_NONE,
    UNEQUAL,
    HeapContext,
)
from ._boxes import Box
from ._comm import (
    COMM_NULL,
    COMM_SELF,
    COMM_WORLD,
    Cartcomm,
    Comm,
    Compute_dims,
    Distgraphcomm,
    Graphcomm,
    Topocomm,
)
from ._constants import UNDEFINED
from ._core import Prequest, Request
from ._datatypes import (
    AINT,
    BFLOAT16_T,
    BOOL,
    BYTE,
    C_BOOL,
    C_COMPLEX,
    C_DOUBLE_COMPLEX,
    C_FLOAT_COMPLEX,
    C_LONG_DOUBLE_COMPLEX,
    CHAR,
    COMPLEX,
    COUNT,
    DATATYPE_NULL,
    DOUBLE,
    DOUBLE_COMPLEX,
    DOUBLE_INT,
    DOUBLE_LONG,
    FLOAT,
    FLOAT16_T,
    FLOAT_INT,
    FLOAT_LONG,
    INT,
    INT8_T,
    INT16_T,
    INT32_T,
    INT64_T,
    INT_INT,
    INT_LONG,
    LONG,
    LONG_DOUBLE,
    LONG_INT,
    LONG_LONG,
    OFFSET,
    SHORT,
    SIGNED_CHAR,
    TWOINT,
    TWOLONG,
    UINT8_T,
    UINT16_T,
    UINT32_T,
    UINT64_T,
    UNSIGNED,
    UNSIGNED_CHAR,
    UNSIGNED_INT,
    UNSIGNED_LONG,
    UNSIGNED_LONG_LONG,
    UNSIGNED_SHORT,
    Datatype,
)
from ._graph import GRAPH
from ._heap import Heap
from ._heap_array import HeapArray
from ._library import Error as _Error
from ._library import library as _library
from ._library import output as _output
from ._lists import Indexed
from ._ops import (
    BAND,
    BOR,
    BXOR,
    LAND,
    LOR,
    LXOR,
    MAX,
    MAXLOC,
    MIN,
    MINLOC,
    NO_OP,
    OP_NULL,
    PROD,
    REPLACE,
    SUM,
    Op,
)
from ._pickling import Pickle, pickle
from ._plans import HaloField, Link
from ._probes import MESSAGE_NO_PROC, MESSAGE_NULL, Message
from ._requests import REQUEST_NULL, Grequest
from ._runtime import query as _query
from ._runtime import rc as _rc
from ._specs import BOTTOM, IN_PLACE, COrder
from ._status import Status
from ._vendor import Get_abi_version, Get_version, get_vendor

# fmt: off
__all__ = [  # noqa: RUF022
    "AINT", "ANY_SOURCE", "ANY_TAG", "BAND", "BFLOAT16_T", "BOOL", "BOR", "BXOR", "BYTE", "Box",
    "CART",
    "CHAR", "COMM_NULL", "COMM_SELF", "COMM_TYPE_SHARED", "COMM_WORLD", "COMPLEX", "CONGRUENT",
    "COUNT", "C_BOOL", "C_COMPLEX", "C_DOUBLE_COMPLEX", "C_FLOAT_COMPLEX", "C_LONG_DOUBLE_COMPLEX",
    "DIST_GRAPH", "DOUBLE", "DOUBLE_COMPLEX", "DOUBLE_INT", "DOUBLE_LONG", "ERR_ARG", "ERR_BOUNDS",
    "ERR_DEVICE", "ERR_HANDLE", "ERR_MISMATCH", "ERR_MPI", "ERR_NO_DEVICE", "ERR_NO_MEM",
    "ERR_OPERATOR", "ERR_OVERLAP", "ERR_RANK", "ERR_SETTING", "ERR_STATE", "ERR_TRUNCATE",
    "ERR_UNSUPPORTED_OPERATION", "FLOAT", "FLOAT16_T", "FLOAT_INT", "FLOAT_LONG", "IDENT",
    "INFO_NULL", "INT", "INT16_T", "INT32_T", "INT64_T", "INT8_T", "INT_INT", "INT_LONG",
    "IN_PLACE", "LAND", "LONG", "LONG_DOUBLE", "LONG_INT", "LONG_LONG", "LOR", "LXOR", "MAX",
    "MAXLOC", "MESSAGE_NULL", "MIN", "MINLOC", "OFFSET", "OP_NULL", "PROC_NULL", "PROD",
    "REQUEST_NULL", "SHORT", "SIGNED_CHAR", "SIMILAR", "STREAM_ALL", "STREAM_NONE", "SUCCESS",
    "SUM", "THREAD_FUNNELED", "THREAD_MULTIPLE", "THREAD_SERIALIZED", "THREAD_SINGLE", "TWOINT",
    "TWOLONG", "UINT16_T", "UINT32_T", "UINT64_T", "UINT8_T", "UNDEFINED", "UNEQUAL", "UNSIGNED",
    "UNSIGNED_CHAR", "UNSIGNED_INT", "UNSIGNED_LONG", "UNSIGNED_LONG_LONG", "UNSIGNED_SHORT",
    "UNWEIGHTED", "WEIGHTS_EMPTY", "COrder", "Cartcomm", "Comm", "Compute_dims", "Datatype",
    "Distgraphcomm", "Exception", "Finalize", "Get_library_version", "Get_processor_name",
    "HaloField", "Heap", "HeapArray", "HeapContext", "Indexed", "Init", "Init_thread",
    "Intracomm", "Is_finalized", "Is_initialized", "Link", "Message", "Op", "Prequest",
    "Query_thread", "Request", "Status", "Topocomm", "Wtick", "Wtime",
    "BOTTOM", "DATATYPE_NULL", "ERR_ROOT", "Get_version", "MESSAGE_NO_PROC", "NO_OP", "Pickle",
    "GRAPH", "Get_abi_version", "Graphcomm", "Grequest", "REPLACE", "get_vendor", "pickle",
]
# fmt: on

Intracomm = Comm
Exception = _Error
_comm_lock_table = _objects.lock_table
INFO_NULL = None
UNWEIGHTED = None
WEIGHTS_EMPTY = ()

THREAD_SINGLE, THREAD_FUNNELED, THREAD_SERIALIZED, THREAD_MULTIPLE = range(4)

SUCCESS = _abi.OK
ERR_ARG = _abi.ERR_ARGUMENT
ERR_TRUNCATE = _abi.ERR_TRUNCATED
ERR_UNSUPPORTED_OPERATION = _abi.ERR_UNSUPPORTED
ERR_ROOT = ERR_RANK
ERR_NO_MEM = _abi.ERR_NO_MEMORY

# These take the values of the MPI in use, and all but ANY_TAG exist only once it has started.
ANY_TAG: int
ANY_SOURCE: int
PROC_NULL: int
COMM_TYPE_SHARED: int

if not TYPE_CHECKING:  # which would then take any name for an attribute

    def __getattr__(name: str) -> int:
        if name not in _constants.values:
            raise AttributeError(_mpi4py.left_to_mpi4py(f"MPI.{name}"))
        if name != "ANY_TAG" and not Is_initialized():
            raise AttributeError(f"MPI.{name} depends on the MPI in use; call MPI.Init() first")
        return _constants.values[name]


def Init_thread(required: int = THREAD_MULTIPLE) -> int:
    """Start, or join an MPI that is running, and return the thread level that it provides."""
    _lifecycle.start(required)
    globals().update(_constants.values)
    return Query_thread()


def Init() -> None:
    """The same, with the level of `gangway.rc.thread_level`."""
    if _rc.thread_level not in _lifecycle.THREAD_LEVELS:
        raise ValueError(
            f"gangway.rc.thread_level is {_rc.thread_level!r}; "
            f"it must be one of {', '.join(_lifecycle.THREAD_LEVELS)}"
        )
    Init_thread(_lifecycle.THREAD_LEVELS.index(_rc.thread_level))


def Finalize() -> None:
    """Finish the sends in flight and stop. Finalises MPI if Gangway started it. Runs at exit."""
    _lifecycle.stop()


def Is_initialized() -> bool:
    return _lifecycle.state() != _abi.STATE_NEW


def Is_finalized() -> bool:
    return _lifecycle.state() == _abi.STATE_FINALIZED


def Query_thread() -> int:
    return _output(_library().gw_thread_level) - _abi.THREAD_SINGLE


def Get_library_version() -> str:
    return _query("mpi.library")


def Get_processor_name() -> str:
    return os.uname().nodename


def Wtime() -> float:
    """Seconds on this node's monotonic clock."""
    return time.monotonic()


def Wtick() -> float:
    return time.get_clock_info("monotonic").resolution


if _rc.initialize:
    Init()
