"""What is measured, and the target that each row is held to.

The first part of a row's name is the worker that measures it. The worker times several sides: one
is judged, and the fastest of the others is its baseline.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Iterator


@dataclass(frozen=True)
class Target:
    bound: float
    speedup: bool = False
    """The figure is the baseline's time over ours, and must reach the bound."""

    def holds(self, figure: float) -> bool:
        return figure >= self.bound if self.speedup else figure <= self.bound


@dataclass(frozen=True)
class Row:
    name: str
    work: str
    baseline: str
    target: Target | None
    table: str = "times"
    side: str = "gangway"
    own_time: bool = False
    """From each side's time, take that of the side SIDE:mpi."""

    @property
    def worker(self) -> str:
        return self.name.split("/")[0]

    @property
    def is_count(self) -> bool:
        return self.table in COUNT_TABLES

    @property
    def is_judged(self) -> bool:
        return self.target is not None or self.table == "expert"

    @property
    def speedup(self) -> bool:
        return self.target is not None and self.target.speedup


OPERATIONS = ("bcast", "allgather", "alltoall", "reduce_scatter", "allreduce")
BLOCKS = ("4K", "16K", "64K", "256K", "1M", "4M", "16M")
CALLS = ("sendrecv", "allreduce")
COUNT_TABLES = ("counts", "expert", "instructions")
COUNTED_CALLS = {
    "sendrecv": "Sendrecv",
    "requests": "Irecv, isend and waitall",
    "allreduce": "Allreduce",
}

# The name, the work, the expert's code, and whether it is a contiguous transfer.
DUELS = (
    ("sendrecv", "Sendrecv, 1 MiB", "Synchronize, `MPI_Sendrecv`", True),
    ("irecv-isend", "Irecv, isend and their waits, 1 MiB", "Synchronize, the same in MPI", True),
    ("alltoall", "Alltoall, 1 MiB", "Synchronize, `MPI_Alltoall`", True),
    ("small-allreduce", "Allreduce, 8 bytes", "`MPI_Allreduce` in pinned memory", False),
    ("large-allreduce", "Allreduce, 16 MiB", "Swap halves, add in a kernel, swap the sums", False),
    ("halo", "Halo plan, 3 fields of 32³", "One kernel packs, one message, one unpacks", False),
)
# What is counted, and the most that a contiguous transfer may need.
DUEL_COUNTS = {"copies": 0, "launches": 0, "waits": 1}


def spelt(size: str) -> str:
    return f"{size[:-1]} {size[-1]}iB"


def faster(times: float) -> Target:
    return Target(times, speedup=True)


def in_step(name: str, work: str, baseline: str, most: float) -> Row:
    """A row of the table "A time step"."""
    return Row(name, work, baseline, Target(most), "step")


def reductions() -> Iterator[Row]:
    small, plain = "8-byte allreduce", "MPI_Allreduce"
    yield in_step("c/barrier/world", "Barrier", "MPI_Barrier", 0.7)
    yield in_step("c/small-allreduce/world", f"{small}, sum", plain, 0.7)
    yield in_step("c/small-allreduce/dup", f"{small}, sum, on a duplicate", plain, 0.7)
    yield in_step("c/small-min/world", f"{small}, min", plain, 0.7)
    yield in_step("fortran/allreduce", f"{small}, Fortran", "mpi_f08", 0.7)
    yield in_step("julia/allreduce/ccall", f"{small}, Julia", "ccall", 0.7)
    yield in_step("julia/allreduce/MPI.jl", f"{small}, Julia", "MPI.jl", 0.7)
    yield in_step("c/small-iallreduce/world", "8-byte iallreduce and wait", "the same in MPI", 1)
    for size, most in (("4K", 0.6), ("64K", 0.25), ("1M", 0.3), ("16M", 0.3)):
        yield in_step(f"c/allreduce/{size}", f"{spelt(size)} allreduce", plain, most)


def transposes() -> Iterator[Row]:
    for side in (256, 2048):
        for views in ("send", "recv"):
            work = f"Transpose of {side}² f64, {views} views permuted"
            yield in_step(f"c/transpose/{side}/{views}", work, "tiled loops and a sendrecv", 0.8)
    for planes in (16, 128):
        work = f"Pencils of {planes} planes of 128² f64 from boxes, there and back"
        yield in_step(f"c/pencils/128/{planes}", work, "tiled loops and a sendrecv", 0.8)


def halo_steps() -> Iterator[Row]:
    by_hand = "loops and 2 messages, or datatypes"
    for shape, words in (("60x60", "60²"), ("500x500", "500²"), ("64x64x64", "64³")):
        work = f"Halo plan, 3 fields of {words} split across the fastest axis"
        yield in_step(f"c/halo-step/{shape}", work, by_hand, 0.7)
    for n in (60, 500):
        work = f"Halo plan, 3 fields of {n}²"
        yield in_step(f"fortran/halo-step/{n}", f"{work}, Fortran", "mpi_f08", 0.7)
        for baseline in ("ccall", "MPI.jl"):
            yield in_step(f"julia/halo-step/{n}/{baseline}", f"{work}, Julia", baseline, 0.7)


def gather_scatters() -> Iterator[Row]:
    by_hand = "loops and 2 messages, or a datatype"
    for side, components in ((16, 1), (64, 1), (64, 3), (128, 1)):
        work = f"Gather-scatter on a mesh of {side}³ vertices, {components} f64 at each"
        yield in_step(f"c/gather-scatter/{side}/{components}", work, by_hand, 0.8)


def halo_updates() -> Iterator[Row]:
    for edge in (8, 32):
        work, plan = f"Halos of 3 fields of {edge}³ in one call", "a plan's run"
        yield in_step(f"c/halo-update/{edge}", work, plan, 1.1)
        yield in_step(f"c/halo-update-swapped/{edge}", f"{work}, on swapped arrays", plan, 1.1)
        yield in_step(f"julia/halo-update/{edge}", f"{work}, Julia", plan, 1.1)


def small_calls() -> Iterator[Row]:
    for size, words, most in (("8", "8-byte", 1.4), ("4K", "4 KiB", 1.15)):
        work = f"{words} irecv, isend and waitall, C"
        yield Row(f"c/small-requests/{size}", work, "the same in MPI", Target(most))
    for call, words in COUNTED_CALLS.items():
        work = f"{words} of 8 bytes on the host, under `gangway run`"
        yield Row(f"c/layer/{call}", work, "the same in MPI", Target(1.10))
    work = "8-byte sendrecv"
    yield Row("c/small-sendrecv/world", f"{work}, C", "MPI_Sendrecv", Target(1.25))
    yield Row("c/small-sendrecv/dup", f"{work}, C, on a duplicate", "MPI_Sendrecv", Target(1.25))
    yield Row("fortran/sendrecv", f"{work}, Fortran", "mpi_f08", Target(1.10))
    yield Row("julia/sendrecv/ccall", f"{work}, Julia", "ccall", Target(1.20))
    yield Row("julia/sendrecv/MPI.jl", f"{work}, Julia", "MPI.jl", Target(1.0))
    for call in CALLS:
        work = f"8-byte {call}"
        yield Row(f"python/{call}/persistent", f"{work}, Python, persistent", "mpi4py", Target(1.0))
        yield Row(f"python/{call}/start-wait", f"{work}, Python, Start and Wait", "mpi4py", None)
    for call in (*CALLS, "nonblocking"):
        work = "8-byte " + call.replace("nonblocking", "Irecv, Isend and Wait")
        yield Row(f"python/{call}/plain", f"{work}, Python", "mpi4py", Target(1.0))
        yield Row(f"python/{call}/torch", f"{work}, Python, PyTorch", "mpi4py", Target(1.0))


def large_calls() -> Iterator[Row]:
    for size in ("64K", "256K", "1M", "4M", "16M", "64M"):
        yield Row(f"c/contiguous/{size}", f"Sendrecv, {spelt(size)}", "MPI_Sendrecv", Target(1.02))
    yield Row("c/strided/1M", "Every second f64 of 1 MiB", "MPI_Type_vector", faster(2.5))
    for axis in "xyz":
        yield Row(f"c/face/{axis}", f"{axis} face of 128³ f64", "subarray, or a loop", faster(1))
    yield Row("c/halo/64", "Halo plan, 3 fields of 64³", "subarrays", faster(1.5))
    for size in ("1M", "16M"):
        work = f"f64 allreduce, {spelt(size)}, in the heap"
        yield Row(f"c/heap-allreduce/{size}", work, "MPI_Allreduce", faster(2.8))
    for half in ("f16", "bf16"):
        yield Row(f"c/{half}/1M", f"{half} allreduce, 1 MiB", "widen, reduce, narrow", faster(3))


def others() -> Iterator[Row]:
    yield Row("julia/closure", "8-byte allreduce, Julia closure", "built-in sum", Target(1.5))
    for name, work in (
        ("buffers/100000", "Each of 100,000 live buffers"),
        ("requests/10000", "Each of 10,000 requests in flight"),
    ):
        yield Row(f"c/{name}", work, "a tenth as many", Target(1.2), side="many", own_time=True)
    # These times include MPI's and the simulated device's. Quadratic growth would give 10.
    for name, work in (
        ("late-receives/2000", "2,000 receives behind a late stream"),
        ("late-sends/2000", "2,000 sends behind a late stream"),
        ("late-collectives/2000", "2,000 collectives behind a late stream"),
        ("enqueued/2000", "2,000 enqueued calls"),
        ("released/2000", "2,000 released requests"),
        ("persistent/5000", "5,000 persistent requests"),
        ("plans/5000", "5,000 plans"),
        ("links/5000", "5,000 links of a plan"),
        ("rebound/2000", "2,000 arrays that are rebound"),
        ("communicators/1000", "1,000 communicators"),
    ):
        yield Row(f"crowd/{name}", f"Each of {work}", "a tenth as many", Target(2), side="many")
    yield Row("start-up/julia", "Julia: load, start, first allreduce", "MPI.jl", Target(1.0))


def counts() -> Iterator[Row]:
    for name, work, most in (
        ("device/transfer/launches", "Strided device transfer: kernel launches", 1),
        ("device/transfer/copies", "Strided device transfer: copies", 1),
        ("device/transfer/waits", "Strided device transfer: host waits", 1),
        ("device/transfer/allocations", "Strided device transfer: allocations", 0),
        ("device/staging/1G", "1 GiB device allreduce: MiB of staging memory", 64),
        *((f"julia/{c}/allocated", f"8-byte {c}, Julia: bytes allocated", 0) for c in CALLS),
        ("julia/halo-update/allocated", "Halos in one call, Julia: bytes allocated", 0),
    ):
        yield Row(name, work, "", Target(most), "counts")
    for protocol, launches in (("heap", 3), ("rccl", 2)):
        for count, words, most in (
            ("launches", "kernel launches", launches),
            ("copies", "copies", 0),
            ("waits", "host waits", 0),
            ("allocations", "allocations", 0),
        ):
            work = f"Enqueued halo step, {protocol} protocol: {words}"
            yield Row(f"device/enqueued/{protocol}/{count}", work, "", Target(most), "counts")


def against_expert() -> Iterator[Row]:
    for name, work, by_hand, contiguous in DUELS:
        for count, most in DUEL_COUNTS.items():
            target = Target(most) if contiguous else None
            yield Row(f"expert/{name}/{count}", f"{work}: {count}", by_hand, target, "expert")


def instructions() -> Iterator[Row]:
    for call, work in COUNTED_CALLS.items():
        for memory in ("host", "device"):
            name = f"instructions/8/{call}/{memory}"
            yield Row(name, f"{work}, {memory} memory", "", None, "instructions")


def without_targets() -> Iterator[Row]:
    for name, work in (
        ("overlap", "Receiving through a type that overlaps itself"),
        ("probe", "A matched probe before a longer receive"),
        ("handler", "Swapping the error handler"),
    ):
        yield Row(f"c/guard/{name}", work, "8-byte sendrecv", None, "guards", "guarded")
    for operation in OPERATIONS:
        for size in BLOCKS:
            work = f"{operation}, blocks of {spelt(size)}"
            yield Row(f"c/protocol/{operation}/{size}", work, "", None, "protocols", "heap")


ROWS = (
    *reductions(),
    *halo_steps(),
    *transposes(),
    *gather_scatters(),
    *halo_updates(),
    *small_calls(),
    *large_calls(),
    *others(),
    *counts(),
    *against_expert(),
    *instructions(),
    *without_targets(),
)
