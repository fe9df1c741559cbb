"""The terms in which an operation is described."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple


class DescriptionError(Exception):
    """Something in the generator's input that it can't make sense of."""


class Mode(NamedTuple):
    name: str
    pattern: str  # makes the name of an operation's form in this mode

    def of(self, operation: str) -> str:
        return self.pattern.format(operation)


BLOCKING = Mode("blocking", "{}")
NONBLOCKING = Mode("nonblocking", "i{}")
ENQUEUED = Mode("enqueued", "{}_enqueue")
PERSISTENT = Mode("persistent", "{}_init")
MODES = (BLOCKING, NONBLOCKING, ENQUEUED, PERSISTENT)


class Side(NamedTuple):
    """What is sent or received, as the library's `enum shape` and `enum where` name it."""

    shape: str
    where: str = "EVERYWHERE"


NONE, ONE, EQUAL, VARIED, LIST = map(Side, ("NONE", "ONE", "EQUAL", "VARIED", "LIST"))
SEND, RECV = SIDES = "SEND", "RECV"


def at_root(side: Side) -> Side:
    return side._replace(where="AT_ROOT")


def off_root(side: Side) -> Side:
    return side._replace(where="OFF_ROOT")


class Argument(NamedTuple):
    name: str
    role: str  # its field in the library's `struct arguments`, or in that of a side
    sides: tuple[str, ...]
    optional: bool


# The role of each name, and the sides that it can serve. It serves those that have a use for it.
ROLES = {
    "send": ("view", [SEND]),
    "recv": ("view", [RECV]),
    "view": ("view", [SEND, RECV]),
    "sends": ("view", [SEND]),
    "recvs": ("view", [RECV]),
    "counts": ("counts", [SEND, RECV]),
    "starts": ("starts", [SEND, RECV]),
    "send_counts": ("counts", [SEND]),
    "send_starts": ("starts", [SEND]),
    "recv_counts": ("counts", [RECV]),
    "recv_starts": ("starts", [RECV]),
    "dest": ("peer", [SEND]),
    "source": ("peer", [RECV]),
    "tag": ("tag", [SEND, RECV]),
    "send_tag": ("tag", [SEND]),
    "recv_tag": ("tag", [RECV]),
    "view_size": ("view_size", []),
    "op": ("op", []),
    "root": ("root", []),
}

FIRST_VERSION = "1.0"


@dataclass(frozen=True)
class Operation:
    name: str
    call_class: str  # the library's `enum call_class`
    send: Side
    recv: Side
    signature: str  # the names before `comm`, from ROLES; `?` marks what a caller may not need

    since: str = FIRST_VERSION  # the release that added it
    travels_as: str = ""  # the MPI collective that carries it, if that has another name
    without_counts: str = ""  # null counts make it this operation, whose blocks are equal
    synchronous: bool = False  # a send that completes only once it has been matched
    neighbours: bool = False  # its blocks go by the topology's sources and destinations

    @property
    def sides(self) -> dict[str, Side]:
        return {SEND: self.send, RECV: self.recv}

    @property
    def is_collective(self) -> bool:
        return self.call_class != "P2P"

    @property
    def gives_envelope(self) -> bool:
        return not self.is_collective and self.recv != NONE

    @property
    def arguments(self) -> list[Argument]:
        return [self._argument(word) for word in self.signature.split()]

    def _argument(self, word: str) -> Argument:
        name = word.rstrip("?")
        if name not in ROLES:
            raise DescriptionError(f"{self.name} has the argument {name}, which is not in ROLES")
        role, possible = ROLES[name]
        shapes = [VARIED] if role in ("counts", "starts") else [ONE, EQUAL, VARIED, LIST]
        sides = tuple(side for side in possible if Side(self.sides[side].shape) in shapes)
        if possible and not sides:
            raise DescriptionError(f"the shapes of {self.name} have no use for its {name}")
        return Argument(name, role, sides, optional=word != name)

    def of_side(self, side: str) -> dict[str, str]:
        """The name of the argument in each of that side's roles."""
        return {each.role: each.name for each in self.arguments if side in each.sides}

    def takes(self, role: str) -> bool:
        return any(each.role == role for each in self.arguments)

    def forms(self) -> list[Operation]:
        """Itself, and what it becomes without counts."""
        if not self.without_counts:
            return [self]
        send, recv = (EQUAL if side == VARIED else side for side in self.sides.values())
        return [replace(self, name=self.without_counts, send=send, recv=recv), self]
