"""What only MPI's own library can tell."""

from __future__ import annotations

import ctypes
import os
import re
from typing import Any

from ._runtime import query

# As mpi4py names them, by a word in the library's own text. The first that fits counts.
_VENDORS = {"Open MPI": "Open MPI", "Intel": "Intel MPI", "MVAPICH": "MVAPICH", "MPICH": "MPICH"}


def _function(name: str) -> Any:
    path = query("mpi.path").partition(",")[0]
    return getattr(ctypes.CDLL(path, os.RTLD_NOLOAD | os.RTLD_LAZY), name)


def Get_version() -> tuple[int, int]:
    """Of the MPI standard that the MPI in use follows."""
    version, subversion = ctypes.c_int(), ctypes.c_int()
    _function("MPI_Get_version")(ctypes.byref(version), ctypes.byref(subversion))
    return version.value, subversion.value


def Get_abi_version() -> tuple[int, int]:
    """Of the standard ABI, or (-1, -1) if the MPI in use has an ABI of its own."""
    version, subversion = ctypes.c_int(-1), ctypes.c_int(-1)
    if query("mpi.family") == "abi":
        _function("MPI_Abi_get_version")(ctypes.byref(version), ctypes.byref(subversion))
    return version.value, subversion.value


def get_vendor() -> tuple[str, tuple[int, int, int]]:
    """The name and the release of the MPI in use."""
    text = query("mpi.library")
    name = next((name for word, name in _VENDORS.items() if word in text), "unknown")
    release = re.search(r"(\d+)\.(\d+)(?:\.(\d+))?", text)
    major, minor, patch = (int(part or 0) for part in (release.groups() if release else "000"))
    return name, (major, minor, patch)


def comm_handle(fortran: int) -> int:
    family = query("mpi.family")
    if family == "mpich":
        return fortran & 0xFFFFFFFF
    convert = _function("MPI_Comm_fromint" if family == "abi" else "MPI_Comm_f2c")
    convert.restype = ctypes.c_size_t
    return int(convert(fortran))
