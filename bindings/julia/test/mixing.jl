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

test("a communicator that MPI.jl has freed is an error") do
    shared = Gangway.Comm(comm)
    MPI.free(comm)
    @check_throws "GW_ERR_HANDLE" Gangway.Barrier(comm)
    @check_throws "GW_ERR_HANDLE" Gangway.Barrier(shared)
end

first_package.Finalize()
MPI.Finalized() && Gangway.Finalized() || error("finalising one package must finalise both")
finish()
