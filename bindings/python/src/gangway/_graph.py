"""A graph in the form that `Create_graph` takes."""

from __future__ import annotations

from typing import Sequence

from . import _abi
from ._arguments import int32, int32s

GRAPH = max(_abi.CART, _abi.DIST_GRAPH) + 1


class Graph:
    """The neighbours of node i end at `edges[index[i]]`. As in mpi4py, `index` may start with 0."""

    def __init__(self, index: Sequence[int], edges: Sequence[int], ranks: int) -> None:
        self.index, self.edges = list(int32s(index, "index")), list(int32s(edges, "edges"))
        if self.index[:1] == [0] and self.index[-1] == len(self.edges):
            del self.index[0]
        self._bounds = bounds = [0, *self.index]
        if len(self.index) > ranks:
            raise ValueError(f"the graph has {len(self.index)} nodes, but there are {ranks} ranks")
        if bounds != sorted(bounds) or bounds[-1] != len(self.edges):
            raise ValueError(
                f"index must ascend to the number of edges, which is {len(self.edges)}"
            )
        if not all(0 <= node < len(self.index) for node in self.edges):
            raise ValueError(f"edges must be nodes of the graph, which has {len(self.index)}")

    def neighbors(self, node: int) -> list[int]:
        if not 0 <= int32(node, "rank") < len(self.index):
            raise ValueError(f"rank is {node}, but the graph has {len(self.index)} nodes")
        return self.edges[self._bounds[node] : self._bounds[node + 1]]

    def sources(self, node: int) -> list[int]:
        """Those that list `node`: in the order of its own neighbours, if they are the same."""
        found = [i for i in range(len(self.index)) for each in self.neighbors(i) if each == node]
        return self.neighbors(node) if found == sorted(self.neighbors(node)) else found
