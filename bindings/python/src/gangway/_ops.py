"""Reduction operators, built in and written in Python."""

from __future__ import annotations

import operator
import sys
from typing import Any, Callable

from . import _abi, _core, _local
from ._arguments import word
from ._core import Operator, simple
from ._datatypes import Datatype
from ._library import library
from ._mpi4py import handle_in_mpi4py, is_mpi4py
from ._rules import elementwise
from ._specs import READS, WRITES, BufSpec
from ._streams import Stream
from ._unique import Unique

lib = library()

Function = Callable[[Any, Any, Any], Any]


class Op(Operator, Unique):
    """An operator. `Op()` is OP_NULL. Calling one combines two objects."""

    __slots__ = ("_commute", "_function", "_handles", "_name")

    def __init__(self, op: Op | None = None) -> None:
        self._name = "OP_NULL"
        self._function: Function | None = None
        self._commute = True
        self._handles: dict[Datatype, int] = {}
        if op is not None and not isinstance(op, Op):
            raise TypeError(f"op must be a gangway.MPI.Op, not {type(op)}")
        if op is not None:
            self._name, self._builtin = op._name, op._builtin
            self._function, self._commute = op._function, op._commute

    @classmethod
    def Create(cls, function: Function, commute: bool = False) -> Op:
        """An operator from `function(inbuf, inoutbuf, datatype)`, which combines into `inoutbuf`.

        The buffers are bytes in host memory, and `inbuf` comes from the lower ranks. The function
        runs inside MPI, so it must not call Gangway or MPI. For objects, `datatype` is None and the
        function returns the result.
        """
        if not callable(function):
            raise TypeError(f"function must be callable, not {type(function).__name__}")
        op = cls()
        op._name, op._function, op._commute = repr(function), function, bool(commute)
        return op

    def Free(self) -> None:
        """Release a user operator. Reductions in flight still complete."""
        if self._function is not None:
            self._name, self._function = "OP_NULL", None
        while self._handles:
            lib.gw_release(word(self._handles.popitem()[1]))

    free = Free

    def __del__(self, release: Any = lib.gw_release, word: Any = word) -> None:
        for handle in self._handles.values():
            release(word(handle))

    def Is_commutative(self) -> bool:
        return self._commute

    @property
    def is_commutative(self) -> bool:
        return self._commute

    @property
    def is_predefined(self) -> bool:
        return self._function is None

    @property
    def handle(self) -> int:
        """The MPI_Op of a predefined operator, which comes from mpi4py."""
        return handle_in_mpi4py(self._name)

    def tohandle(self) -> int:
        return self.handle

    def __bool__(self) -> bool:
        return self._name != "OP_NULL"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Op) and (self._name, self._function) == (
            other._name,
            other._function,
        )

    __hash__ = object.__hash__

    def __reduce__(self) -> str | tuple[object, ...]:
        if self._function is not None:
            return type(self).Create, (self._function, self._commute)
        predefined = globals()[self._name]
        return self._name if self is predefined else (type(self), (predefined,))

    def __repr__(self) -> str:
        return f"<Op {self._name}>"

    def __call__(self, x: Any, y: Any) -> Any:
        if self._function is not None:
            return self._function(x, y, None)
        if not self:
            raise ValueError("op is OP_NULL, or has been freed")
        return _ON_OBJECTS[self._name](x, y)

    def Reduce_local(
        self, inbuf: BufSpec, inoutbuf: BufSpec, *, stream: Stream | None = None
    ) -> None:
        """Combine `inbuf` into `inoutbuf`, on this rank alone."""
        given, result = simple(inbuf, READS), simple(inoutbuf, WRITES)
        elementwise([given, result])
        if (given.count, given.datatype._code) != (result.count, result.datatype._code):
            raise ValueError(
                f"inbuf holds {given.count} of {given.datatype.name}, "
                f"but inoutbuf holds {result.count} of {result.datatype.name}"
            )
        if self._function is None:
            _local.combine(given, result, handle_of(self, result.datatype), stream)
        else:
            _local.apply(self._function, given, result, stream)


def handle_of(op: object, datatype: Datatype) -> int:
    """The library's operator for elements of `datatype`."""
    ours = as_op(op)
    if ours._builtin:
        return ours._builtin
    if ours._function is None:
        raise ValueError(
            f"op is {ours._name}, " + ("which is only for objects" if ours else "or has been freed")
        )
    if datatype not in ours._handles:
        _core.collect()
        ours._handles[datatype] = _core.create_operator(ours._function, datatype, ours._commute)
    return ours._handles[datatype]


def as_op(op: object) -> Op:
    if isinstance(op, Op):
        return op
    if not is_mpi4py(op, "Op"):
        raise TypeError(f"op must be an operator such as MPI.SUM or from MPI.Op.Create, not {op!r}")
    for name in _ON_OBJECTS:
        if op == getattr(sys.modules["mpi4py.MPI"], name):
            ours: Op = globals()[name]
            return ours
    raise ValueError("of mpi4py's operators Gangway takes only the built-in ones; use Op.Create")


def _located(x: Any, y: Any, better: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    (u, i), (v, j) = x, y
    return (u, i) if better(u, v) else (v, j) if better(v, u) or j < i else (u, i)


_ON_OBJECTS: dict[str, Callable[[Any, Any], Any]] = {
    "SUM": operator.add,
    "PROD": operator.mul,
    "MIN": min,
    "MAX": max,
    "LAND": lambda x, y: x and y,
    "LOR": lambda x, y: x or y,
    "LXOR": lambda x, y: bool(x) != bool(y),
    "BAND": operator.and_,
    "BOR": operator.or_,
    "BXOR": operator.xor,
    "MINLOC": lambda x, y: _located(x, y, operator.lt),
    "MAXLOC": lambda x, y: _located(x, y, operator.gt),
    "REPLACE": lambda x, y: y,
    "NO_OP": lambda x, y: x,
}


def _predefined(name: str) -> Op:
    op = Op()
    op._name, op._builtin = name, getattr(_abi, name, _abi.NULL)
    op._commute = bool(op._builtin)
    return op


OP_NULL = Op()
SUM, PROD, MIN, MAX, LAND, LOR, LXOR, BAND, BOR, BXOR, MINLOC, MAXLOC, REPLACE, NO_OP = map(
    _predefined, _ON_OBJECTS
)
