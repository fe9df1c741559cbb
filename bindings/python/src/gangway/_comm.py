"""Communicators, Cartesian grids and graphs: making them, and sharing them with mpi4py."""

from __future__ import annotations

import importlib
from ctypes import Array, byref, c_int32
from typing import Any, Iterable, NoReturn, Sequence, TypeVar, cast

from . import _abi, _arguments, _boxes, _constants, _lifecycle, _plans, _vendor
from ._arguments import int32, int32s
from ._boxes import Boxes
from ._communicator import check_info
from ._constants import ANY_TAG, UNDEFINED
from ._core import Prequest, Request, Transfers, user_rank
from ._graph import GRAPH, Graph
from ._library import check, library, output
from ._loans import Loans, make_plan
from ._mpi4py import is_mpi4py, leave_to_mpi4py
from ._object_reductions import ObjectReductions
from ._ops import Op
from ._pickling import not_predefined
from ._plans import HaloField, PerAxis
from ._specs import BufSpec, as_bytes
from ._streams import Stream
from ._waiting import new_handle, waited, with_room

lib = library()

_C = TypeVar("_C", bound="Comm")

_PROTOCOLS = {
    "auto": _abi.PROTOCOL_AUTO,
    "rccl": _abi.PROTOCOL_RCCL,
    "heap": _abi.PROTOCOL_HEAP,
    "exchange": _abi.PROTOCOL_EXCHANGE,
    "mpi": _abi.PROTOCOL_MPI,
}


def _wrap(kind: type[_C], handle: int, graph: Graph | None = None) -> _C:
    comm = object.__new__(kind)
    comm._become(handle)
    comm._graph = graph
    return comm


def _new_comm(function: Any, *arguments: object) -> int:
    return with_room(lambda: new_handle(function, *arguments), _abi.ERR_MPI)


class Comm(ObjectReductions):
    """An intracommunicator.

    `Comm(comm)` shares one of mpi4py's, so that a send of either package can match a receive of the
    other. With `duplicate=True` it is collective, and keeps their messages apart. A Cartesian
    communicator comes back as a `Cartcomm`, and a distributed graph as a `Distgraphcomm`.
    """

    __slots__ = ("_graph",)

    _graph: Graph | None  # of a Graphcomm

    def __new__(cls: type[_C], comm: Any = None, *, duplicate: bool = False) -> _C:
        if comm is not None and not isinstance(comm, Comm) and not is_mpi4py(comm, "Comm"):
            raise TypeError(f"comm must be a communicator of Gangway or mpi4py, not {type(comm)}")
        if not comm:
            return _wrap(cls, _abi.NULL)
        if isinstance(comm, Comm):
            made = comm.Dup() if duplicate else comm
        else:
            if _lifecycle.state() == _abi.STATE_NEW:
                _lifecycle.start(_lifecycle.THREAD_LEVELS.index("serialized"))
            made = Comm.f2py(comm.py2f(), duplicate=duplicate)
            made._host = None if duplicate else comm
        if made is not comm and isinstance(made, cls):
            return made
        ours = next(kind for kind in cls.__mro__ if kind.__module__ == __name__)
        if not isinstance(made, ours):
            raise TypeError(f"the communicator is not a {ours.__name__}")
        copy: Any = _wrap(type(made) if isinstance(made, cls) else cls, made._handle, made._graph)
        copy._host, copy._exported = made, True
        return cast(_C, copy)

    def __reduce__(self) -> str | tuple[object, ...]:
        for name in ("COMM_NULL", "COMM_SELF", "COMM_WORLD"):
            if self == (predefined := globals()[name]):
                return name if self is predefined else (type(self), (predefined,))
        raise not_predefined(self)

    @property
    def handle(self) -> int:
        """The MPI_Comm, for C code. From now on only `Free` releases the communicator."""
        return _vendor.comm_handle(self.py2f())

    def tohandle(self) -> int:
        return self.handle

    # A ready send may always be an ordinary one.
    Rsend, Irsend, Rsend_init = Transfers.Send, Transfers.Isend, Transfers.Send_init

    @classmethod
    def f2py(cls, arg: int, *, duplicate: bool = False) -> Comm:
        """The communicator with this Fortran handle. Unless duplicated, it stays its maker's."""
        adoption = _abi.ADOPT_DUPLICATE if duplicate else _abi.ADOPT_SHARE
        make = _new_comm if duplicate else new_handle
        handle = make(lib.gw_comm_from_fortran, int32(arg, "the handle"), adoption)
        return _wrap(_KINDS[output(lib.gw_topo_test, _arguments.word(handle))], handle)

    def to_mpi4py(self) -> Any:
        """The same communicator, for mpi4py's calls. Don't free that: free this one."""
        theirs = importlib.import_module("mpi4py.MPI")
        if not self:
            return theirs.COMM_NULL
        kinds = {_abi.CART: theirs.Cartcomm, _abi.DIST_GRAPH: theirs.Distgraphcomm}
        kind = kinds.get(output(lib.gw_topo_test, self._argument), theirs.Intracomm)
        return kind(theirs.Comm.f2py(self.py2f()))

    def Compare(self, comm: Any) -> int:
        """IDENT, CONGRUENT, SIMILAR or UNEQUAL."""
        other = Comm(comm)
        return output(lib.gw_comm_compare, self._argument, other._argument)

    def Dup(self: _C, info: None = None) -> _C:
        with self._refusing():
            check_info(info)
        return _wrap(type(self), _new_comm(lib.gw_comm_dup, self._argument), self._graph)

    def Clone(self: _C) -> _C:
        return self.Dup()

    def Split(self, color: int = 0, key: int = 0) -> Comm:
        """A rank whose `color` is UNDEFINED gets COMM_NULL."""
        with self._refusing():
            color, key = int32(color, "color"), int32(key, "key")
            if color < 0 and color != UNDEFINED:
                raise ValueError(f"color is {color}; it must be UNDEFINED, or not negative")
        color = _abi.UNDEFINED if color == UNDEFINED else color
        return _wrap(Comm, _new_comm(lib.gw_comm_split, self._argument, color, key))

    def Split_type(self, split_type: int, key: int = 0, info: None = None) -> Comm:
        """With COMM_TYPE_SHARED, group the ranks of each node. UNDEFINED gives COMM_NULL."""
        with self._refusing():
            check_info(info)
            key = int32(key, "key")
            if split_type not in (_constants.values["COMM_TYPE_SHARED"], UNDEFINED):
                raise ValueError(
                    f"split_type is {split_type}; it must be COMM_TYPE_SHARED or UNDEFINED"
                )
        node = _wrap(Comm, _new_comm(lib.gw_comm_split_node, self._argument, key))
        return node.Split(UNDEFINED if split_type == UNDEFINED else 0)

    def Create_cart(
        self,
        dims: Sequence[int],
        periods: Sequence[bool] | bool | None = None,
        reorder: bool = False,
    ) -> Cartcomm:
        """Ranks beyond the grid get COMM_NULL."""
        with self._refusing():
            extents = int32s(dims, "dims")
            if periods is None or isinstance(periods, int):
                periods = [bool(periods)] * len(extents)
            periodic = _for_axes(map(bool, periods), len(extents), "periods")
            grid = len(extents), extents, periodic, int(bool(reorder))
        return _wrap(Cartcomm, _new_comm(lib.gw_cart_create, self._argument, *grid))

    def Create_graph(
        self, index: Sequence[int], edges: Sequence[int], reorder: bool = False
    ) -> Graphcomm:
        """Ranks beyond the graph get COMM_NULL, and the others keep their numbers."""
        with self._refusing():
            graph = Graph(index, edges, self.size)
        nodes = self.Split(0 if self.rank < len(graph.index) else UNDEFINED)
        if not nodes:
            return _wrap(Graphcomm, _abi.NULL)
        sides = graph.sources(self.rank), graph.neighbors(self.rank)
        adjacent = [part for ranks in sides for part in _edges(ranks, None, "edges")]
        handle = _new_comm(lib.gw_dist_graph_create_adjacent, nodes._argument, *adjacent, 0)
        return _wrap(Graphcomm, handle, graph)

    def Create_dist_graph_adjacent(
        self,
        sources: Sequence[int],
        destinations: Sequence[int],
        sourceweights: Sequence[int] | None = None,
        destweights: Sequence[int] | None = None,
        info: None = None,
        reorder: bool = False,
    ) -> Distgraphcomm:
        """A graph in which this rank receives from `sources` and sends to `destinations`."""
        with self._refusing():
            check_info(info)
            inward = _edges(sources, sourceweights, "sources")
            outward = _edges(destinations, destweights, "destinations")
            graph = self._argument, *inward, *outward, int(bool(reorder))
        return _wrap(Distgraphcomm, _new_comm(lib.gw_dist_graph_create_adjacent, *graph))

    def Get_topology(self) -> int:
        """CART, GRAPH, DIST_GRAPH or UNDEFINED."""
        kind = output(lib.gw_topo_test, self._argument)
        return GRAPH if self._graph else UNDEFINED if kind == _abi.UNDEFINED else kind

    @property
    def topology(self) -> int:
        return self.Get_topology()

    @property
    def is_topo(self) -> bool:
        return self.Get_topology() != UNDEFINED

    def Set_reproducible(self, flag: bool = True) -> None:
        """Collective. Make reductions combine in rank order, for the same bits on every run."""
        with self._refusing():
            enabled = int(bool(flag))
        waited(lib.gw_comm_set_reproducible, self._argument, enabled)

    def Is_reproducible(self) -> bool:
        return bool(output(lib.gw_comm_reproducible, self._argument))

    def Set_protocol(self, protocol: str) -> None:
        """Collective. Use "rccl", "heap", "exchange" or "mpi" where it serves, or "auto"."""
        with self._refusing():
            if protocol not in _PROTOCOLS:
                names = ", ".join(_PROTOCOLS)
                raise ValueError(f"protocol is {protocol!r}; it must be one of {names}")
        waited(lib.gw_comm_set_protocol, self._argument, _PROTOCOLS[protocol])

    def Exchange_init(
        self, links: Iterable[Sequence[Any]], tag: int = ANY_TAG, *, op: Op | None = None
    ) -> Prequest:
        """A plan that moves a list of `(peer, sendbuf, recvbuf)`, in one message for each peer.

        A buffer may be `Indexed`. With a built-in `op`, what arrives is combined into the receiver
        in a fixed order, and an index may repeat. What is sent is the value before the run.
        """
        return _plans.exchange_init(self, links, op, tag)

    def Redistribute_init(
        self,
        have: Boxes,
        want: Boxes,
        *,
        period: PerAxis = 0,
        allow_holes: bool = False,
        tag: int = ANY_TAG,
    ) -> Prequest:
        """Collective. A plan that fills the `Box` that each rank wants from those that they have.

        Either side may be None, or a list with a `Box` or None for each field. `period` has the
        global length along each periodic axis, and 0 along the others. Wanted elements beyond the
        edge of what the ranks have are left alone, as are holes within it if they are allowed.
        """
        given = have, want, period, allow_holes, tag
        return make_plan(lib.gw_redistribute_init, _boxes.redistribute, self, *given, of_grid=True)

    def Abort(self, errorcode: int = 0) -> NoReturn:
        """End every rank of the job."""
        _lifecycle.abort(int32(errorcode, "errorcode"))


def _for_axes(values: Iterable[int], axes: int, name: str) -> Array[c_int32]:
    numbers = int32s(values, name)
    if len(numbers) != axes:
        raise ValueError(f"{name} has {len(numbers)} values, but the grid has {axes} axes")
    return numbers


def _edges(ranks: Sequence[int] | None, weights: Any, name: str) -> tuple[object, ...]:
    """The degree, the ranks and the weights, as the library takes them."""
    peers = int32s(() if ranks is None else ranks, name)
    if weights is None:
        return len(peers), peers, None
    numbers = int32s(weights, f"the weights of {name}")
    if len(numbers) != len(peers):
        raise ValueError(f"there are {len(numbers)} weights for {len(peers)} {name}")
    return len(peers), peers, numbers


class Topocomm(Comm):
    """A communicator whose ranks have neighbours, for the neighbourhood collectives."""

    __slots__ = ()

    def _neighbors(self) -> tuple[list[int], list[int], tuple[list[int], list[int]] | None]:
        indegree, outdegree, weighted = self._graph_shape()
        inward = (c_int32 * indegree)(), (c_int32 * indegree)()
        outward = (c_int32 * outdegree)(), (c_int32 * outdegree)()
        check(lib.gw_dist_graph_neighbors(self._argument, indegree, *inward, outdegree, *outward))
        weights = (list(inward[1]), list(outward[1])) if weighted else None
        return list(map(user_rank, inward[0])), list(map(user_rank, outward[0])), weights

    def _in_bytes(self, sendbuf: BufSpec, recvbuf: BufSpec, blocking: bool) -> tuple[Any, Any]:
        with self._refusing(blocking):
            return as_bytes(sendbuf, self.outdegree), as_bytes(recvbuf, self.indegree)

    def Neighbor_alltoallw(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> None:
        """Each buffer is `[array, counts, displacements in bytes, predefined datatypes]`."""
        self.Neighbor_alltoallv(*self._in_bytes(sendbuf, recvbuf, True), stream=stream)

    def Ineighbor_alltoallw(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        return self.Ineighbor_alltoallv(*self._in_bytes(sendbuf, recvbuf, False), stream=stream)

    def Neighbor_alltoallw_enqueue(
        self, sendbuf: BufSpec, recvbuf: BufSpec, *, stream: Stream | None = None
    ) -> Request:
        buffers = self._in_bytes(sendbuf, recvbuf, False)
        return self.Neighbor_alltoallv_enqueue(*buffers, stream=stream)

    def Neighbor_alltoallw_init(
        self, sendbuf: BufSpec, recvbuf: BufSpec, info: None = None
    ) -> Prequest:
        return self.Neighbor_alltoallv_init(*self._in_bytes(sendbuf, recvbuf, False), info)

    @property
    def degrees(self) -> tuple[int, int]:
        return self._graph_shape()[:2]

    @property
    def indegree(self) -> int:
        return self.degrees[0]

    @property
    def outdegree(self) -> int:
        return self.degrees[1]

    @property
    def inoutedges(self) -> tuple[list[int], list[int]]:
        return self._neighbors()[:2]

    @property
    def inedges(self) -> list[int]:
        return self.inoutedges[0]

    @property
    def outedges(self) -> list[int]:
        return self.inoutedges[1]


class Graphcomm(Topocomm):
    """A graph that every rank knows whole. To MPI it is a distributed one."""

    __slots__ = ()

    def _whole(self) -> Graph:
        if not self or self._graph is None:
            raise ValueError("the communicator is COMM_NULL, or has been freed")
        return self._graph

    def Get_topo(self) -> tuple[list[int], list[int]]:
        """The index and the edges."""
        return list(self._whole().index), list(self._whole().edges)

    def Get_dims(self) -> tuple[int, int]:
        return len(self._whole().index), len(self._whole().edges)

    def Get_neighbors(self, rank: int) -> list[int]:
        return self._whole().neighbors(rank)

    def Get_neighbors_count(self, rank: int) -> int:
        return len(self.Get_neighbors(rank))

    topo, dims = property(Get_topo), property(Get_dims)
    index, edges = property(lambda self: self.topo[0]), property(lambda self: self.topo[1])
    nnodes, nedges = property(lambda self: self.dims[0]), property(lambda self: self.dims[1])
    neighbors = property(lambda self: self.Get_neighbors(self.rank))
    nneighbors = property(lambda self: len(self.neighbors))


class Distgraphcomm(Topocomm):
    """A communicator in which each rank has a list of sources and one of destinations."""

    __slots__ = ()

    def Get_dist_neighbors_count(self) -> tuple[int, int, bool]:
        """The numbers of sources and of destinations, and whether they have weights."""
        return self._graph_shape()

    def Get_dist_neighbors(self) -> tuple[list[int], list[int], tuple[list[int], list[int]] | None]:
        """The sources, the destinations, and the weights of both if they have any."""
        return self._neighbors()


class Cartcomm(Topocomm):
    """A communicator whose ranks form a grid, numbered with the last axis fastest."""

    __slots__ = ()

    def Get_dim(self) -> int:
        return output(lib.gw_cart_axes, self._argument)

    def Get_topo(self) -> tuple[list[int], list[int], list[int]]:
        """The dimensions, the periods, and this rank's coordinates."""
        axes = self.Get_dim()
        dims, periods, coords = ((c_int32 * axes)() for _ in range(3))
        check(lib.gw_cart_get(self._argument, axes, dims, periods, coords))
        return list(dims), list(periods), list(coords)

    @property
    def dim(self) -> int:
        return self.Get_dim()

    ndim = dim

    @property
    def topo(self) -> tuple[list[int], list[int], list[int]]:
        return self.Get_topo()

    @property
    def dims(self) -> list[int]:
        return self.Get_topo()[0]

    @property
    def periods(self) -> list[int]:
        return self.Get_topo()[1]

    @property
    def coords(self) -> list[int]:
        return self.Get_topo()[2]

    def Get_cart_rank(self, coords: Sequence[int]) -> int:
        place = _for_axes(coords, self.Get_dim(), "coords")
        return output(lib.gw_cart_rank, self._argument, len(place), place)

    def Get_coords(self, rank: int) -> list[int]:
        coords = (c_int32 * self.Get_dim())()
        check(lib.gw_cart_coords(self._argument, int32(rank, "rank"), len(coords), coords))
        return list(coords)

    def Shift(self, direction: int, disp: int) -> tuple[int, int]:
        """The ranks `disp` places before and after this one; PROC_NULL off the edge."""
        source, dest = c_int32(), c_int32()
        step = int32(direction, "direction"), int32(disp, "disp")
        check(lib.gw_cart_shift(self._argument, *step, byref(source), byref(dest)))
        return user_rank(source.value), user_rank(dest.value)

    def Sub(self, remain_dims: Sequence[bool]) -> Cartcomm:
        with self._refusing():
            keep = _for_axes(map(bool, remain_dims), self.Get_dim(), "remain_dims")
        return _wrap(Cartcomm, _new_comm(lib.gw_cart_sub, self._argument, len(keep), keep))

    def Halo_init(
        self,
        fields: BufSpec,
        *,
        width: PerAxis = 1,
        overlap: PerAxis | None = None,
        stagger: PerAxis = 0,
        first_axis: int = 0,
        array_axes: Sequence[int | None] | None = None,
        layers: PerAxis | None = None,
        grid_size: PerAxis | None = None,
        axes: Iterable[int] | None = None,
        corners: bool = False,
        tag: int = ANY_TAG,
    ) -> Prequest:
        """Collective. A plan that fills the halos of an array, or of a list of them.

        Axis `first_axis + g` of each, or `array_axes[g]`, is split along axis g of the grid; None
        there is an axis that it lacks. Neighbours have `overlap` cells in common, halos included:
        twice the width by default, plus `stagger`, plus what the array has beyond `grid_size`. Only
        the innermost `layers` are filled. A `HaloField` gives one array settings of its own.
        """
        keywords = width, overlap, stagger, first_axis, array_axes, layers, grid_size
        given = tag, self.Get_dim(), fields, keywords, axes, corners
        return make_plan(lib.gw_halo_init, _plans.halo, self, *given, of_grid=True)

    def Update_halo(
        self,
        *fields: BufSpec | HaloField,
        width: PerAxis = 1,
        overlap: PerAxis | None = None,
        stagger: PerAxis = 0,
        first_axis: int = 0,
        array_axes: Sequence[int | None] | None = None,
        layers: PerAxis | None = None,
        grid_size: PerAxis | None = None,
        axes: Iterable[int] | None = None,
        corners: bool = False,
        stream: Stream | None = None,
    ) -> None:
        """Collective. Fill the halos now, as a plan from `Halo_init` would.

        The communicator keeps the plans for the last 32 kinds of call, and no array.
        """
        keywords = width, overlap, stagger, first_axis, array_axes, layers, grid_size
        given = self.Get_dim(), fields[0] if len(fields) == 1 else fields, keywords, axes, corners
        with self._refusing():
            loans = Loans(stream)
            arguments = _plans.halo_update(self, loans.borrow, *given)
            after = _arguments.pointer(loans.queue()[0])
        waited(lib.gw_halo_update, *arguments, after)


def Compute_dims(nnodes: int, dims: int | Sequence[int]) -> list[int]:
    """A grid for `nnodes` ranks: with this many axes, or with the zeros of `dims` filled in."""
    extents = int32s(dims if isinstance(dims, Iterable) else [0] * int32(dims, "dims"), "dims")
    check(lib.gw_dims_create(int32(nnodes, "nnodes"), len(extents), extents))
    return list(extents)


leave_to_mpi4py(
    Comm,
    """Accept Attach_buffer Bsend Bsend_init Call_errhandler Cart_map Connect Create
    Create_errhandler Create_from_group Create_group Create_intercomm Create_keyval Delete_attr
    Detach_buffer Disconnect Dup_with_info Flush_buffer Free_keyval Get_attr Get_errhandler
    Get_group Get_info Get_name Get_parent Graph_map Ibsend Idup Idup_with_info Join Precv_init
    Psend_init Set_attr Set_errhandler Set_info Set_name Spawn Spawn_multiple bsend group ibsend
    info name Create_dist_graph""",
)

_KINDS = {_abi.UNDEFINED: Comm, _abi.CART: Cartcomm, _abi.DIST_GRAPH: Distgraphcomm}

COMM_NULL = _wrap(Comm, _abi.NULL)
COMM_SELF = _wrap(Comm, _abi.COMM_SELF)
COMM_WORLD = _wrap(Comm, _abi.COMM_WORLD)
