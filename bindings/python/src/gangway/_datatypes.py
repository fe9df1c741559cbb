"""Element types, and how NumPy, the buffer protocol and mpi4py name them."""

from __future__ import annotations

import re
import sys
from functools import lru_cache
from typing import Any

from . import _abi
from ._mpi4py import is_mpi4py
from ._unique import Unique


class Datatype(Unique):
    """The type of an element. There are no derived datatypes: pass the view itself."""

    __slots__ = ("_code", "_meaning", "name", "size", "typestr")

    def __init__(self, code: int, name: str, size: int, kind: str = "V") -> None:
        self._code = code
        self._meaning: tuple[str, object] | None = None  # see `opaque`
        self.name = name
        self.size = size
        order = "|" if kind == "V" or size == 1 else "<" if sys.byteorder == "little" else ">"
        self.typestr = f"{order}{kind}{size}"  # for numpy.dtype

    def __repr__(self) -> str:
        return f"<Datatype {self.name}>"

    def Get_name(self) -> str:
        return self.name

    def Get_size(self) -> int:
        """The bytes in an element, any padding included."""
        return self.size

    def Get_extent(self) -> tuple[int, int]:
        return 0, self.size

    @property
    def extent(self) -> int:
        return self.size


INT8_T = Datatype(_abi.I8, "int8", 1, "i")
INT16_T = Datatype(_abi.I16, "int16", 2, "i")
INT32_T = Datatype(_abi.I32, "int32", 4, "i")
INT64_T = Datatype(_abi.I64, "int64", 8, "i")
UINT8_T = Datatype(_abi.U8, "uint8", 1, "u")
UINT16_T = Datatype(_abi.U16, "uint16", 2, "u")
UINT32_T = Datatype(_abi.U32, "uint32", 4, "u")
UINT64_T = Datatype(_abi.U64, "uint64", 8, "u")
FLOAT = Datatype(_abi.F32, "float32", 4, "f")
DOUBLE = Datatype(_abi.F64, "float64", 8, "f")
C_FLOAT_COMPLEX = Datatype(_abi.C32, "complex64", 8, "c")
C_DOUBLE_COMPLEX = Datatype(_abi.C64, "complex128", 16, "c")
LONG_DOUBLE = Datatype(_abi.LONG_DOUBLE, "longdouble", 16, "f")
C_LONG_DOUBLE_COMPLEX = Datatype(_abi.LONG_DOUBLE_COMPLEX, "clongdouble", 32, "c")
C_BOOL = Datatype(_abi.BOOL, "bool", 1, "b")
FLOAT16_T = Datatype(_abi.F16, "float16", 2, "f")
BFLOAT16_T = Datatype(_abi.BF16, "bfloat16", 2)
TWOINT = Datatype(_abi.I32_I32, "int32_int32", 8)
LONG_INT = Datatype(_abi.I64_I32, "int64_int32", 16)
FLOAT_INT = Datatype(_abi.F32_I32, "float32_int32", 8)
DOUBLE_INT = Datatype(_abi.F64_I32, "float64_int32", 16)
INT_LONG = Datatype(_abi.I32_I64, "int32_int64", 16)
TWOLONG = Datatype(_abi.I64_I64, "int64_int64", 16)
FLOAT_LONG = Datatype(_abi.F32_I64, "float32_int64", 16)
DOUBLE_LONG = Datatype(_abi.F64_I64, "float64_int64", 16)

BY_NAME = {value.name: value for value in globals().values() if isinstance(value, Datatype)}

CHAR = SIGNED_CHAR = INT8_T
SHORT = INT16_T
INT = INT32_T
LONG = LONG_LONG = AINT = COUNT = OFFSET = INT64_T
BYTE = UNSIGNED_CHAR = UINT8_T
UNSIGNED_SHORT = UINT16_T
UNSIGNED = UNSIGNED_INT = UINT32_T
UNSIGNED_LONG = UNSIGNED_LONG_LONG = UINT64_T
COMPLEX = C_COMPLEX = C_FLOAT_COMPLEX
DOUBLE_COMPLEX = C_DOUBLE_COMPLEX
BOOL = C_BOOL
INT_INT = TWOINT

_CONSTANTS = {name: value for name, value in globals().items() if isinstance(value, Datatype)}


@lru_cache(maxsize=None)
def opaque(size: int, meaning: tuple[str, object] | None = None) -> Datatype:
    """Elements that travel as bytes, and have no built-in operator.

    `meaning` is the name of a notation for types, and what that calls this one.
    """
    if size == 0:
        raise BufferError("the array's elements have no size")
    datatype = Datatype(-size, f"opaque{size}", size)
    datatype._meaning = meaning
    return datatype


def sized(family: str, size: int) -> Datatype:
    """The type such as "float" or "int" with `size` bytes, or else an opaque one."""
    return BY_NAME.get(family) or BY_NAME.get(f"{family}{8 * size}") or opaque(size)


def is_datatype(value: object) -> bool:
    return isinstance(value, (Datatype, str)) or is_mpi4py(value, "Datatype")


def as_datatype(value: Any) -> Datatype:
    """From one of ours or of mpi4py's, a name such as "float32", a type code or a dtype."""
    if isinstance(value, Datatype):
        return value
    if is_mpi4py(value, "Datatype"):
        theirs = sys.modules["mpi4py.MPI"]
        for name, datatype in _CONSTANTS.items():
            if value == getattr(theirs, name, None):
                return datatype
        raise ValueError("Gangway takes no derived or Fortran datatypes; pass the view itself")
    if hasattr(value, "isnative"):
        return of_dtype(value)
    name = value.__name__ if isinstance(value, type) else str(value).rpartition(".")[2]
    name = {"int": "int64", "float": "float64", "complex": "complex128", **_NUMPY}.get(name, name)
    if name in BY_NAME:
        return BY_NAME[name]
    if name in _CODES:
        return sized(*_CODES[name])
    raise ValueError(f"{value!r} is no element type; give one such as MPI.DOUBLE or 'float64'")


# NumPy names C's long double by its size, which to DLPack would mean IEEE's binary128.
_NUMPY = {"float128": "longdouble", "complex256": "clongdouble"}
_CODES = {
    **{code: ("int", size) for code, size in zip("bhilqn", (1, 2, 4, 8, 8, 8))},
    **{code: ("uint", size) for code, size in zip("BHILQNc", (1, 2, 4, 8, 8, 8, 1))},
    **{code: ("float", size) for code, size in zip("efd", (2, 4, 8))},
    **{code: ("complex", size) for code, size in (("F", 8), ("D", 16), ("Zf", 8), ("Zd", 16))},
    **dict.fromkeys(("G", "Zg"), ("clongdouble", 32)),
    "g": ("longdouble", 16),
    "?": ("bool", 1),
}
_FOREIGN_ORDER = ">!" if sys.byteorder == "little" else "<"
_HOLDS_OBJECTS = "the array holds Python objects, which can't travel as a buffer"
_SWAPPED = "the array's byte order is not this machine's; convert it, or view it as bytes"


@lru_cache(maxsize=256)
def of_format(text: str, size: int) -> Datatype:
    """From a format of the buffer protocol."""
    if "O" in re.sub(":[^:]*:", "", text):
        raise TypeError(_HOLDS_OBJECTS)
    if text[0] in _FOREIGN_ORDER and size > 1:
        raise BufferError(_SWAPPED)
    code = text.lstrip("@=<>!")
    return sized(_CODES[code][0], size) if code in _CODES else opaque(size, ("format", code))


@lru_cache(maxsize=256)
def of_dtype(dtype: Any) -> Datatype:
    """From a NumPy dtype."""
    if dtype.hasobject:
        raise TypeError(_HOLDS_OBJECTS)
    if not dtype.isnative:
        raise BufferError(_SWAPPED)
    if dtype.names and len(dtype.names) == 2:
        (value, start), (index, offset) = (dtype.fields[name][:2] for name in dtype.names)
        pair = BY_NAME.get(f"{value.name}_{index.name}")
        if pair and (start, offset, dtype.itemsize) == (0, pair.size // 2, pair.size):
            return pair
    is_raw = dtype.kind == "V" and dtype.names is None and dtype.name.startswith("void")
    known = BY_NAME.get(_NUMPY.get(dtype.name, dtype.name))
    return known or opaque(dtype.itemsize, None if is_raw else ("dtype", dtype))
