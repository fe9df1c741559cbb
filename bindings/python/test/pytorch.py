"""Real PyTorch tensors, on the CPU, on 2 ranks."""

import weakref

import torch
from torch.multiprocessing.reductions import StorageWeakRef

from gangway import MPI
from support import raises, run

comm = MPI.COMM_WORLD
rank, other = comm.rank, 1 - comm.rank


def test_views_travel_in_the_order_of_flatten():
    cube = torch.arange(60.0).reshape(3, 4, 5)
    for cut in (
        lambda t: t.permute(2, 0, 1)[1::2],
        lambda t: t[1, :, None, 2].expand(4, 3),
        lambda t: t.diagonal(dim1=1, dim2=2),
        lambda t: t[2, 1, 3],
        lambda t: t[:0],
    ):
        target = torch.zeros(cut(cube).numel(), 2)
        comm.Sendrecv(cut(cube + rank), other, recvbuf=target[:, 1])
        assert torch.equal(target[:, 1], cut(cube + other).flatten()) and not target[:, 0].any()


def test_reductions_of_each_type():
    reals = "float16", "bfloat16", "float32", "float64"
    for name in ("uint8", "int8", "int16", "int32", "int64", *reals, "complex64"):
        values = [torch.tensor(pair, dtype=getattr(torch, name)) for pair in ([3, 5], [6, 7])]
        expected = values[0] * values[1]
        comm.Iallreduce(MPI.IN_PLACE, values[rank], MPI.PROD).Wait()
        assert torch.equal(values[rank], expected), name
    comm.Allreduce(MPI.IN_PLACE, flag := torch.tensor(rank == 1), MPI.LOR)
    assert flag
    comm.Bcast(small := torch.tensor([1.5 + rank]).to(torch.float8_e4m3fn))
    assert small.float().item() == 1.5


def test_counts_may_be_tensors():
    counts = torch.tensor([1, 2])
    comm.Allgatherv(torch.full((rank + 1,), rank + 1.0), [target := torch.zeros(3), counts])
    assert target.tolist() == [1, 2, 2]


def test_tensors_whose_memory_is_not_their_value_are_refused():
    numbers = torch.tensor([1 + 2j])
    for text, tensor in [
        ("strided", torch.eye(2).to_sparse()),
        ("detach", torch.zeros(1, requires_grad=True)),
        ("conjugate", numbers.conj()),
        ("resolve_neg", numbers.conj().imag),
    ]:
        with raises(BufferError, text):
            comm.Send(tensor, MPI.PROC_NULL)


def test_parameters_and_dropped_tensors():
    weights = torch.nn.Parameter(torch.full((2,), rank + 1.0), requires_grad=False)
    requests = [comm.Irecv(weights, other), comm.Isend(torch.full((2,), rank + 5.0), other)]
    MPI.Request.Waitall(requests)
    assert weights.tolist() == [other + 5] * 2


def test_a_transfer_keeps_the_memory_that_a_tensor_has_given_up():
    me = MPI.COMM_SELF
    for start in (me.Issend, me.Ssend_init):
        for tensor in (torch.ones(9), torch.nn.Parameter(torch.ones(9), requires_grad=False)):
            memory, request = StorageWeakRef(tensor.untyped_storage()), start(tensor, 0)
            tensor.data = torch.zeros(9)
            assert not memory.expired()
            if isinstance(request, MPI.Prequest):
                request.Start()
            me.Recv(target := torch.zeros(9))
            request.Wait()
            request.Free()
            assert target.all() and memory.expired()


def test_a_reversed_slice_of_the_heap_is_refused():
    with raises(BufferError, "negative strides"):
        torch.from_dlpack(MPI.Heap(comm, 4096, "host").Allocate(4)[::-1])


def test_a_tensor_over_the_heap_keeps_it_alive():
    heap = MPI.Heap(comm, 4096, "host")
    array = heap.Allocate((2, 3), torch.bfloat16)
    tensor, alive = torch.from_dlpack(array[:, 1:]), weakref.ref(array._view.owner)
    heap.Put(torch.full((2, 2), rank + 1.5, dtype=torch.bfloat16), tensor, other)
    heap.Barrier()
    del array
    heap.Free()
    assert alive() is not None and tensor.tolist() == [[other + 1.5] * 2] * 2
    del tensor
    MPI.Heap(comm, 4096, "host")
    assert alive() is None


run(globals())
