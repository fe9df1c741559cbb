"""Reduction operators, built in and written in Python."""

from __future__ import annotations

import sys
from ctypes import c_char
from typing import Any, Callable

from . import _abi, _arguments, _owners
from ._datatypes import Datatype
from ._library import library, operator_failure
from ._mpi4py import is_mpi4py
from ._unique import Unique

lib = library()

Function = Callable[[memoryview, memoryview, Datatype], object]


def _combine(source: int, target: int, count: int, token: int) -> int:
    try:
        function, datatype = _owners.owners[token]
        block = c_char * (count * datatype.size)
        # Copies, because the function may keep them, if only in a traceback.
        given, result = bytes(block.from_address(source)), block.from_address(target)
        combined = memoryview(bytearray(result))
        function(memoryview(given), combined[:], datatype)
        result.raw = combined
    except BaseException as error:
        operator_failure[:] = [error]
        return 1
    return 0


_COMBINE = _owners.immortal(_abi.OpFunction(_combine))


class Op(Unique):
    """An operator. `Op()` is OP_NULL."""

    __slots__ = ("_builtin", "_commute", "_function", "_handles", "_name")

    def __init__(self) -> None:
        self._name = "OP_NULL"
        self._builtin: object = None
        self._function: Function | None = None
        self._commute = True
        self._handles: dict[Datatype, object] = {}

    @classmethod
    def Create(cls, function: Function, commute: bool = False) -> Op:
        """An operator from `function(inbuf, inoutbuf, datatype)`, which combines into `inoutbuf`.

        The buffers are bytes in host memory, and `inbuf` comes from the lower ranks. The function
        runs inside MPI, so it must not call Gangway or MPI.
        """
        if not callable(function):
            raise TypeError(f"function must be callable, not {type(function).__name__}")
        op = cls()
        op._name, op._function, op._commute = repr(function), function, bool(commute)
        return op

    def Free(self) -> None:
        """Release a user operator. Reductions in flight still complete."""
        self._function = None
        while self._handles:
            lib.gw_release(self._handles.popitem()[1])

    free = Free

    def __del__(self, release: Any = lib.gw_release) -> None:
        for handle in self._handles.values():
            release(handle)

    def Is_commutative(self) -> bool:
        return self._commute

    @property
    def is_commutative(self) -> bool:
        return self._commute

    @property
    def is_predefined(self) -> bool:
        return self._function is None

    def __bool__(self) -> bool:
        return self._builtin is not None or self._function is not None

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Op) and not self and not other)

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"<Op {self._name if self else 'OP_NULL'}>"

    def _handle_for(self, datatype: Datatype) -> object:
        if self._builtin is not None:
            return self._builtin
        if self._function is None:
            raise ValueError("op is OP_NULL, or has been freed")
        if datatype not in self._handles:
            token = next(_owners.tokens)
            flags = _abi.OP_COMMUTATIVE if self._commute else 0
            arguments = _COMBINE, _arguments.pointer(token), _arguments.int64(datatype._code), flags
            made = _owners.own((self._function, datatype), token, lib.gw_op_create, *arguments)
            self._handles[datatype] = _arguments.word(made)
        return self._handles[datatype]


_builtins: list[Op] = []


def _builtin(name: str) -> Op:
    op = Op()
    op._name, op._builtin = name, _arguments.word(getattr(_abi, name))
    _builtins.append(op)
    return op


OP_NULL = Op()
SUM = _builtin("SUM")
PROD = _builtin("PROD")
MIN = _builtin("MIN")
MAX = _builtin("MAX")
LAND = _builtin("LAND")
LOR = _builtin("LOR")
LXOR = _builtin("LXOR")
BAND = _builtin("BAND")
BOR = _builtin("BOR")
BXOR = _builtin("BXOR")
MINLOC = _builtin("MINLOC")
MAXLOC = _builtin("MAXLOC")


def handle_of(op: object, datatype: Datatype) -> object:
    """The library's operator for elements of `datatype`."""
    if isinstance(op, Op):
        return op._handle_for(datatype)
    if not is_mpi4py(op, "Op"):
        raise TypeError(f"op must be an operator such as MPI.SUM or from MPI.Op.Create, not {op!r}")
    for ours in _builtins:
        if op == getattr(sys.modules["mpi4py.MPI"], ours._name):
            return ours._builtin
    raise ValueError("of mpi4py's operators Gangway takes only the built-in ones; use Op.Create")
