"""Element types, and how NumPy, the buffer protocol and mpi4py name them."""

from __future__ import annotations

import re
import sys
from functools import lru_cache
from typing import Any, Optional, Tuple

from . import _abi
from ._core import Element
from ._mpi4py import handle_in_mpi4py, is_mpi4py, leave_to_mpi4py
from ._unique import Unique

Meaning = Optional[Tuple[str, object]]  # see `opaque`


class Datatype(Element, Unique):
    """The type of an element. There are no derived datatypes: pass the view itself."""

    __slots__ = ("_meaning", "name", "typestr")

    _meaning: Meaning
    name: str
    typestr: str  # for numpy.dtype

    def __new__(cls, datatype: Any = None) -> Datatype:
        """A datatype never changes, so it is its own copy. `Datatype()` is DATATYPE_NULL."""
        return as_datatype(datatype) if datatype else DATATYPE_NULL

    def __bool__(self) -> bool:
        return self.size > 0

    def __reduce__(self) -> str | tuple[object, ...]:
        return self._constant() or (opaque, (self.size, self._meaning))

    def _constant(self) -> str | None:
        return next((name for name, each in _CONSTANTS.items() if each is self), None)

    @property
    def handle(self) -> int:
        """The MPI_Datatype, which comes from mpi4py."""
        return handle_in_mpi4py(self._constant() or self.name)

    def tohandle(self) -> int:
        return self.handle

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


leave_to_mpi4py(
    Datatype,
    """Commit Create_contiguous Create_darray Create_hindexed Create_hindexed_block Create_hvector
    Create_indexed Create_indexed_block Create_resized Create_struct Create_subarray Create_vector
    Dup Pack Pack_size Unpack""",
)


def _make(code: int, name: str, size: int, kind: str = "V", meaning: Meaning = None) -> Datatype:
    datatype = Element.__new__(Datatype, code, size, meaning is not None)
    order = "|" if kind == "V" or size == 1 else "<" if sys.byteorder == "little" else ">"
    datatype._meaning, datatype.name, datatype.typestr = meaning, name, f"{order}{kind}{size}"
    return datatype


INT8_T = _make(_abi.I8, "int8", 1, "i")
INT16_T = _make(_abi.I16, "int16", 2, "i")
INT32_T = _make(_abi.I32, "int32", 4, "i")
INT64_T = _make(_abi.I64, "int64", 8, "i")
UINT8_T = _make(_abi.U8, "uint8", 1, "u")
UINT16_T = _make(_abi.U16, "uint16", 2, "u")
UINT32_T = _make(_abi.U32, "uint32", 4, "u")
UINT64_T = _make(_abi.U64, "uint64", 8, "u")
FLOAT = _make(_abi.F32, "float32", 4, "f")
DOUBLE = _make(_abi.F64, "float64", 8, "f")
C_FLOAT_COMPLEX = _make(_abi.C32, "complex64", 8, "c")
C_DOUBLE_COMPLEX = _make(_abi.C64, "complex128", 16, "c")
LONG_DOUBLE = _make(_abi.LONG_DOUBLE, "longdouble", 16, "f")
C_LONG_DOUBLE_COMPLEX = _make(_abi.LONG_DOUBLE_COMPLEX, "clongdouble", 32, "c")
C_BOOL = _make(_abi.BOOL, "bool", 1, "b")
FLOAT16_T = _make(_abi.F16, "float16", 2, "f")
BFLOAT16_T = _make(_abi.BF16, "bfloat16", 2)
TWOINT = _make(_abi.I32_I32, "int32_int32", 8)
LONG_INT = _make(_abi.I64_I32, "int64_int32", 16)
FLOAT_INT = _make(_abi.F32_I32, "float32_int32", 8)
DOUBLE_INT = _make(_abi.F64_I32, "float64_int32", 16)
INT_LONG = _make(_abi.I32_I64, "int32_int64", 16)
TWOLONG = _make(_abi.I64_I64, "int64_int64", 16)
FLOAT_LONG = _make(_abi.F32_I64, "float32_int64", 16)
DOUBLE_LONG = _make(_abi.F64_I64, "float64_int64", 16)

BY_NAME = {value.name: value for value in globals().values() if isinstance(value, Datatype)}

DATATYPE_NULL = _make(0, "DATATYPE_NULL", 0)
CHAR = SIGNED_CHAR = INT8_T
SHORT = INT16_T
INT = INT32_T
LONG = LONG_LONG = AINT = COUNT = OFFSET = INT64_T
BYTE: Datatype = UINT8_T
UNSIGNED_CHAR = UINT8_T
UNSIGNED_SHORT = UINT16_T
UNSIGNED = UNSIGNED_INT = UINT32_T
UNSIGNED_LONG = UNSIGNED_LONG_LONG = UINT64_T
COMPLEX = C_COMPLEX = C_FLOAT_COMPLEX
DOUBLE_COMPLEX = C_DOUBLE_COMPLEX
BOOL = C_BOOL
INT_INT = TWOINT

_CONSTANTS = {name: value for name, value in globals().items() if isinstance(value, Datatype)}


@lru_cache(maxsize=None)
def opaque(size: int, meaning: Meaning = None) -> Datatype:
    """Elements that travel as bytes, and have no built-in operator.

    `meaning` is the name of a notation for types, and what that calls this one.
    """
    if size == 0:
        raise BufferError("the array's elements have no size")
    return _make(-size, f"opaque{size}", size, meaning=meaning)


def sized(family: str, size: int) -> Datatype:
    """The type such as "float" or "int" with `size` bytes, or else an opaque one."""
    return BY_NAME.get(family) or BY_NAME.get(f"{family}{8 * size}") or opaque(size)


def is_datatype(value: object) -> bool:
    return isinstance(value, (Datatype, str)) or is_mpi4py(value, "Datatype")


def as_datatype(value: Any) -> Datatype:
    """From one of ours or of mpi4py's, a name such as "float32", a type code or a dtype."""
    if value is DATATYPE_NULL:
        raise ValueError("the datatype is DATATYPE_NULL")
    if isinstance(value, Datatype):
        return value
    if is_mpi4py(value, "Datatype"):
        theirs = sys.modules["mpi4py.MPI"]
        for name, datatype in _CONSTANTS.items():
            if value == getattr(theirs, name, None):
                return as_datatype(datatype)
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
DLPACK_FAMILIES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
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


def of_dlpack(code: int, bits: int, lanes: int) -> Datatype:
    if bits * lanes % 8:
        raise BufferError(f"the array's elements have {bits} bits, which is not whole bytes")
    size = bits * lanes // 8
    if lanes == 1 and code in DLPACK_FAMILIES:
        return sized(DLPACK_FAMILIES[code], size)
    return opaque(size, ("dlpack", f"DLPack's type {code} in {lanes} lanes"))


@lru_cache(maxsize=256)
def of_typestr(text: str) -> Datatype:
    """From an array interface."""
    order, kind, size = text[0], text[1], int(text[2:].partition("[")[0] or 0)
    if kind == "O":
        raise TypeError(_HOLDS_OBJECTS)
    if order in _FOREIGN_ORDER and size > 1:
        raise BufferError(_SWAPPED)
    known = (each for each in BY_NAME.values() if each.typestr[1:] == text[1:] and kind != "V")
    meaning = None if kind == "V" else ("typestr", text[1:])
    return next(known, None) or opaque(4 * size if kind == "U" else size, meaning)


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
