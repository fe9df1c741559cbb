# Gangway and MPI.jl in one program, on two ranks. The argument names the package that initialises.
# It runs on the stand-in beside it, or on the real MPI.jl if that is on the load path instead.

include("support.jl")
const stored_null = Gangway.PROC_NULL
ARGS[1] == "Gangway" && Gangway.configure(:alone, :on) # which opens the library before MPI.jl comes
import MPI

const hook_ran = Ref(false)
MPI.add_init_hook!(() -> hook_ran[] = true)

const first_package = getglobal(Main, Symbol(ARGS[1]))
first_package.Init()
MPI.Init()

const comm = MPI.Comm_dup(MPI.COMM_WORLD)
const rank = Gangway.Comm_rank(comm)
const peer = 1 - rank

test("MPI.jl is set up, whichever package initialises") do
    @check hook_ran[] && rank == MPI.Comm_rank(comm)
    @check Gangway.query(:alone) == "off"
    @check Gangway.Init(threadlevel = MPI.THREAD_FUNNELED) == MPI.Query_thread()
end

test("MPI.jl receives a view that Gangway sends on its communicator") do
    request = Gangway.Isend(view([1 2; 3 4] .+ rank, 2, :), comm; dest = peer)
    @check MPI.Recv!(zeros(Int, 2), comm; source = peer) == [3, 4] .+ peer
    Gangway.Wait(request)
end

test("operators, buffers and IN_PLACE of MPI.jl are understood") do
    @check Gangway.Allreduce!(MPI.IN_PLACE, [rank + 2], MPI.PROD, comm) == [6]
    @check Gangway.Allgather!(MPI.Buffer([rank]), MPI.UBuffer(fill(7, 3), 1), MPI.COMM_WORLD) == [0, 1, 7]
    @check Gangway.Allgatherv!(fill(rank, rank + 1), MPI.VBuffer(fill(7, 3), [1, 2]), comm) == [0, 1, 1]
    @check_throws "only these values" Gangway.Allreduce(1, MPI.REPLACE, comm)
    @check_throws "no derived datatypes" Gangway.Bcast!(MPI.Buffer(view(zeros(4), 1:2:3)), comm)
end

test("wildcards and null ranks are the same in both") do
    @check Gangway.Cart_shift(Gangway.Cart_create(comm, [2]), 0, 1)[rank + 1] == MPI.PROC_NULL
    @check Gangway.Recv!([5], comm; source = MPI.PROC_NULL) == [5]
    @check Gangway.Recv!([5], comm; source = stored_null) == [5] && Gangway.recv(comm; source = stored_null) === nothing
    got, status = Gangway.Sendrecv!(rank, [5], comm, Gangway.Status; dest = peer, source = MPI.ANY_SOURCE, recvtag = MPI.ANY_TAG)
    @check got == [peer] && status.source == peer
end

test("communicators convert both ways") do
    @check Gangway.Comm_compare(Gangway.Comm(comm), comm) == MPI.IDENT
    @check Gangway.Comm_compare(Gangway.Comm(comm; duplicate = true), comm) == MPI.CONGRUENT
    @check Gangway.Comm(MPI.COMM_NULL) == Gangway.COMM_NULL
    backwards = MPI.Comm(Gangway.Comm_split(comm, 0, -rank))
    GC.gc()
    @check Gangway.Comm_size(Gangway.Comm_split_type(comm, MPI.COMM_TYPE_SHARED, 0)) == 2
    @check MPI.Comm_rank(backwards) == Gangway.Comm_rank(backwards) == peer
end

test("MPI.jl's calls take Gangway's communicators") do
    backwards = Gangway.Comm_split(comm, 0, -rank)
    @check MPI.Comm_rank(backwards) == peer && MPI.Comm_rank(MPI.Comm_dup(backwards)) == peer
    request = MPI.Isend([rank + 5], backwards; dest = rank, tag = 3)
    @check Gangway.Recv!([0], backwards; source = rank, tag = 3) == [peer + 5]
    MPI.Wait(request)
    found = Ref{Cint}()
    MPI.API.MPI_Comm_rank(backwards.val, found)
    @check found[] == peer
    @check MPI.Comm[backwards][1] == backwards && backwards != comm
    MPI.free(backwards)
    @check backwards == Gangway.COMM_NULL
end

append_digit(a, b) = 10a + b

test("Gangway reduces with an operator that MPI.jl has made") do
    op = MPI.Op(append_digit, Int)
    @check Gangway.Allreduce([rank + 1, rank + 3], op, comm) == [12, 34]
    bare = MPI.Op(op.val, Base.unsafe_convert(Ptr{Cvoid}, op.fptr)) # as @RegisterOp makes them
    @check GC.@preserve op Gangway.Scan(rank + 1, bare, comm) == (1, 12)[rank + 1]
    @check_throws "thrown" Gangway.Allreduce(1, MPI.Op((a, b) -> error("thrown"), Int), comm)
end

test("Gangway's waits and tests take MPI.jl's requests, among its own") do
    theirs, ours = [0, 0], [0]
    requests = Any[MPI.Irecv!(theirs, comm; source = peer, tag = 1), Gangway.Irecv!(ours, comm; source = peer, tag = 2),
        MPI.Recv_init([0], comm; source = peer, tag = 3)]
    @check Gangway.Testany(requests) == (false, nothing) && Gangway.Testsome(requests) == []
    @check !Gangway.Test(requests[1])
    Gangway.Barrier(comm)
    Gangway.Send([rank, 8], comm; dest = peer, tag = 1)
    @check !Gangway.Testall(requests) && !Gangway.isnull(requests[1])
    index, status = Gangway.Waitany(requests, Gangway.Status)
    @check index == 1 && status.tag == 1 && Gangway.Get_count(status, Int) == 2 && theirs == [peer, 8]
    Gangway.Barrier(comm)
    Gangway.Startall(requests[3:3])
    foreach(tag -> Gangway.Wait(MPI.Isend([tag], comm; dest = peer, tag)), 2:3)
    @check [status.tag for status in Gangway.Waitall(requests, Gangway.Status)] == [MPI.ANY_TAG, 2, 3] && ours == [2]
    @check Gangway.Waitany(requests) === nothing && Gangway.Waitsome(requests) === nothing
    Gangway.Start(requests[3])
    Gangway.Cancel!(requests[3])
    @check Gangway.Test_cancelled(Gangway.Wait(requests[3], Gangway.Status))
    Gangway.free(requests[3])
    @check MPI.isnull(requests[3])
end

test("Gangway's calls take MPI.jl's statuses") do
    got, status = Gangway.Sendrecv!([1, 2], [0, 0, 0], comm, MPI.Status; dest = peer, sendtag = 6)
    @check got == [1, 2, 0] && status isa MPI.Status && MPI.Get_count(status, Int) == 2
    @check (Gangway.Get_source(status), Gangway.Get_tag(status), Gangway.Get_count(status, Int32)) == (peer, 6, 4)
    slot, slots = Ref(MPI.STATUS_ZERO), [MPI.STATUS_ZERO]
    @check Gangway.Recv!([5], comm, slot; source = MPI.PROC_NULL) == [5] && slot[].MPI_SOURCE == MPI.PROC_NULL
    request = Gangway.Irecv!([0], comm)
    Gangway.Send(1, comm; dest = peer, tag = 9)
    @check Gangway.Waitall([request], slots) === nothing && slots[1].MPI_TAG == 9
end

test("only a known version of MPI.jl can be accelerated") do
    if !(v"0.20.20" <= pkgversion(MPI) <= v"0.20.26")
        @check_throws "this is $(pkgversion(MPI))" Gangway.accelerate_mpi!()
    else
        Gangway.accelerate_mpi!()
        @check MPI.has_rocm()
    end
    Gangway.accelerate_mpi!(false)
    @check !haskey(ENV, "JULIA_MPI_HAS_ROCM")
end

test("a communicator that MPI.jl has freed is an error") do
    shared = Gangway.Comm(comm)
    MPI.free(comm)
    @check_throws "GW_ERR_HANDLE" Gangway.Barrier(comm)
    @check_throws "GW_ERR_HANDLE" Gangway.Barrier(shared)
end

first_package.Finalize()
MPI.Finalized() && Gangway.Finalized() || error("finalising one package must finalise both")
finish()
