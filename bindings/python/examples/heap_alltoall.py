"""An all-to-all from inside a kernel: each rank puts its rank at its own index in every peer.

    test/launch --sim -n 4 python3 bindings/python/examples/heap_alltoall.py

It needs only Gangway and HIP, whose hiprtc compiles the kernel. All ranks must be on one node.
"""

from __future__ import annotations

import ctypes
from array import array
from ctypes import byref, c_char_p, c_size_t, c_void_p
from typing import Any

import gangway

SOURCE = b"""
#include <gangway_device.h>

extern "C" __global__ void alltoall(gw_heap_context heap, int *table)
{
    const int me = gw::rank(heap);
    for (int peer = threadIdx.x; peer < gw::size(heap); peer += blockDim.x)
        gw::put(heap, &me, &table[me], 1, peer);
    gw::group::barrier(heap);
}
"""


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(f"HIP reported error {status}")


def compile_kernel(hip: ctypes.CDLL, source: bytes, name: bytes) -> c_void_p:
    rtc = hip if hasattr(hip, "hiprtcCreateProgram") else ctypes.CDLL("libhiprtc.so")
    program, size, module, kernel = c_void_p(), c_size_t(), c_void_p(), c_void_p()
    flags = [flag.encode() for flag in gangway.compile_flags()]
    check(rtc.hiprtcCreateProgram(byref(program), source, name + b".hip", 0, None, None))
    if rtc.hiprtcCompileProgram(program, len(flags), (c_char_p * len(flags))(*flags)) != 0:
        check(rtc.hiprtcGetProgramLogSize(program, byref(size)))
        check(rtc.hiprtcGetProgramLog(program, log := ctypes.create_string_buffer(size.value + 1)))
        raise RuntimeError(log.value.decode())
    check(rtc.hiprtcGetCodeSize(program, byref(size)))
    check(rtc.hiprtcGetCode(program, code := ctypes.create_string_buffer(size.value)))
    check(rtc.hiprtcDestroyProgram(byref(program)))
    check(hip.hipModuleLoadData(byref(module), code))
    check(hip.hipModuleGetFunction(byref(kernel), module, name))
    return kernel


def launch(hip: ctypes.CDLL, kernel: c_void_p, threads: int, *arguments: Any) -> None:
    """One workgroup, on the null stream."""
    addresses = (c_void_p * len(arguments))(*map(ctypes.addressof, arguments))
    check(hip.hipModuleLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, None, addresses, None))


def main() -> None:
    hip = ctypes.CDLL("libamdhip64.so")
    gangway.select_device()
    from gangway import MPI

    comm = MPI.COMM_WORLD
    heap = MPI.Heap(comm, 1 << 20)
    table = heap.Allocate(comm.size, MPI.INT)

    kernel = compile_kernel(hip, SOURCE, b"alltoall")
    launch(hip, kernel, 64, heap.Get_context(), c_void_p(table.address))

    received = array("i", [-1] * comm.size)
    heap.Get(received, table, comm.rank)  # after the kernel, whose barrier has met every rank
    tables = comm.gather(received.tolist())
    if tables is not None:
        for rank, row in enumerate(tables):
            print(f"rank {rank} has {row}")


if __name__ == "__main__":
    main()
