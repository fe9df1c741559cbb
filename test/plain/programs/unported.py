"""mpi4py on device memory. It loads its MPI privately, and long after the layer."""

import ctypes

import numpy as np
from mpi4py import MPI

DEVICE_MEMORY = 4
comm = MPI.COMM_WORLD
peer = 1 - comm.rank
library = ctypes.CDLL("libgangway.so.1")
mine, theirs = (np.arange(36.0).reshape(6, 6) + 100 * rank for rank in (comm.rank, peer))


class DeviceArray:
    """A copy of `mine`, which shows itself to mpi4py as CuPy's arrays do."""

    def __init__(self) -> None:
        self.address, self.bytes = ctypes.c_void_p(), ctypes.c_int64(mine.nbytes)
        assert library.gw_malloc(DEVICE_MEMORY, self.bytes, ctypes.byref(self.address)) == 0
        assert library.gw_copy(self.address, mine.ctypes, self.bytes, None) == 0
        self.__cuda_array_interface__ = {
            "shape": mine.shape,
            "typestr": "<f8",
            "data": (self.address.value, False),
            "version": 3,
        }

    def holds(self, expected: np.ndarray) -> bool:
        seen = np.empty_like(mine)
        assert library.gw_copy(seen.ctypes, self.address, self.bytes, None) == 0
        return bool((seen == expected).all())


def an_array_is_swapped() -> bool:
    to = DeviceArray()
    comm.Sendrecv(DeviceArray(), peer, recvbuf=to, source=peer)
    return to.holds(theirs)


def a_column_is_swapped_by_requests() -> bool:
    source, to = DeviceArray(), DeviceArray()
    column = MPI.DOUBLE.Create_subarray([6, 6], [6, 1], [0, 2]).Commit()
    requests = [comm.Irecv([to, 1, column], peer), comm.Isend([source, 1, column], peer)]
    column.Free()
    MPI.Request.Waitall(requests)
    return to.holds(np.where(np.arange(6) == 2, theirs, mine))


def a_python_operator_sees_host_memory() -> bool:
    def add(source: MPI.buffer, target: MPI.buffer, _: MPI.Datatype) -> None:
        np.frombuffer(target)[:] += np.frombuffer(source)

    array = DeviceArray()
    comm.Iallreduce(MPI.IN_PLACE, array, MPI.Op.Create(add, commute=True)).Wait()
    return array.holds(mine + theirs)


def mpi_says_that_it_is_aware() -> bool:
    process = ctypes.CDLL(None)
    return bool(process.MPIX_Query_rocm_support() + process.MPIX_Query_cuda_support() == 1)


TESTS = [
    an_array_is_swapped,
    a_column_is_swapped_by_requests,
    a_python_operator_sees_host_memory,
    mpi_says_that_it_is_aware,
]
for test in TESTS:
    passed = comm.allreduce(test(), MPI.LAND)
    if comm.rank == 0:
        print("ok" if passed else "not ok", test.__name__)
if comm.rank == 0:
    print(f"1..{len(TESTS)}")
