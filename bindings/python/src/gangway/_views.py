"""An array as the library sees it: an address, a shape and strides."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import prod
from typing import Protocol

from . import _abi, _arguments
from ._datatypes import Datatype

_PADDING = (0,) * _abi.MAX_AXES


class Source(Protocol):
    """Whatever may have queued GPU work on an array."""

    def current_stream(self) -> int | None:
        """The stream of that work, and of the work to come, if it is known."""

    def order(self, stream: int | None) -> int:
        """A stream that follows that work: `stream` if it is given and can be made to."""


def dense_strides(shape: tuple[int, ...], size: int) -> tuple[int, ...]:
    return tuple(size * prod(shape[axis + 1 :]) for axis in range(len(shape)))


def ambiguous_order(where: str) -> ValueError:
    return ValueError(
        f"an array in Fortran order can mean two things in {where}. Pass a.T to take its elements "
        "as they lie in memory, as mpi4py does, or MPI.COrder(a) to take them as in a.ravel()"
    )


@dataclass
class View:
    """Elements travel with the last axis fastest, whatever the strides."""

    address: int  # of the element whose indices are all 0
    datatype: Datatype
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes
    owner: object
    memory: int = _abi.MEMORY_HOST
    device: int = _abi.DEVICE_AUTO
    source: Source | None = None
    fortran_shape: tuple[int, ...] = ()  # see `shape_in_fortran_order`

    @property
    def count(self) -> int:
        return prod(self.shape)

    def span(self) -> tuple[int, int]:
        """The lowest address of any element, and the bytes from there to the end of the highest."""
        low, size = self.address, self.datatype.size
        for extent, stride in zip(self.shape, self.strides):
            if extent == 0:
                return self.address, 0
            reach = (extent - 1) * stride
            if reach < 0:
                low += reach
                size -= reach
            else:
                size += reach
        return low, size

    def is_dense(self) -> bool:
        """Whether the elements follow each other in memory as they travel."""
        return self.merged().strides == (self.datatype.size,)

    def shape_in_fortran_order(self) -> tuple[int, ...]:
        """The extents above 1, if mpi4py takes this array, but in another order. Otherwise ()."""
        extents, expected = [], self.datatype.size
        for extent, stride in zip(self.shape, self.strides):
            if extent != 1:
                if stride != expected or extent == 0:
                    return ()
                extents.append(extent)
                expected *= extent
        return tuple(extents) if len(extents) > 1 else ()

    def merged(self) -> View:
        """The same elements in the same order, on as few axes as can be."""
        if self.count == 0:
            return replace(self, shape=(0,), strides=(self.datatype.size,))
        axes: list[tuple[int, int]] = []
        for extent, stride in zip(self.shape, self.strides):
            if axes and axes[-1][1] == extent * stride:
                axes[-1] = (axes[-1][0] * extent, stride)
            elif extent != 1:
                axes.append((extent, stride))
        shape, strides = zip(*axes or [(1, self.datatype.size)])
        return replace(self, shape=shape, strides=strides)

    def as_type(self, datatype: Datatype) -> View:
        """The same bytes as elements of another type."""
        size = self.datatype.size
        if datatype.size == size or self.count == 0:
            return replace(self, datatype=datatype)
        flat = replace(self, shape=(*self.shape, size), strides=(*self.strides, 1)).merged()
        if flat.strides[-1] != 1:
            flat = replace(flat, shape=(*flat.shape, 1), strides=(*flat.strides, 1))
        if flat.shape[-1] % datatype.size:
            raise ValueError(
                f"the array's bytes lie in runs of {flat.shape[-1]}, which is not a multiple of "
                f"the {datatype.size} in a {datatype.name}"
            )
        return replace(
            flat,
            datatype=datatype,
            shape=(*flat.shape[:-1], flat.shape[-1] // datatype.size),
            strides=(*flat.strides[:-1], datatype.size),
        )

    def window(self, first: int, count: int) -> View:
        """`count` elements from element `first` on, in travelling order."""
        if first < 0 or count < 0 or first + count > self.count:
            raise ValueError(
                f"{count} elements from element {first} are asked for, "
                f"but the array holds {self.count}"
            )
        if count == self.count:
            return self
        if self.fortran_shape and count:
            raise ambiguous_order("a buffer with a count or a displacement")
        flat = self.merged()
        address, start = flat.address, first
        for axis, stride in enumerate(flat.strides):
            inner = flat.shape[axis + 1 :]
            row = prod(inner)
            index, start = divmod(start, row)
            address += index * stride
            if count == 0 or (start == 0 and count % row == 0):
                shape = (count // row, *inner)
                return replace(flat, address=address, shape=shape, strides=flat.strides[axis:])
            if start + count > row:
                break
        raise ValueError(
            f"{count} elements from element {first} don't lie at fixed strides in this view; "
            "slice the array instead of giving a count"
        )

    def transposed(self) -> View:
        return replace(self, shape=self.shape[::-1], strides=self.strides[::-1])

    def packed(self, buffer: int = _abi.NULL) -> bytes:
        """The gw_view, whose first axis is the fastest. `buffer` is a handle for the span."""
        view = self if len(self.shape) <= _abi.MAX_AXES else self.merged()
        axes = len(view.shape)
        if axes > _abi.MAX_AXES:
            raise ValueError(
                f"the array has {axes} axes that can't be merged, and a view has at most "
                f"{_abi.MAX_AXES}"
            )
        low, size = view.span()
        padding = _PADDING[axes:]
        return _arguments.VIEW.pack(
            _arguments.VIEW.size,
            axes,
            view.datatype._code,
            buffer,
            low,
            size,
            view.memory,
            view.device,
            view.address - low,
            *view.shape[::-1],
            *padding,
            *view.strides[::-1],
            *padding,
        )
