# The calls of `MPI.API` that take buffers. Each gets one more method, which passes host memory
# straight on. All of MPI.jl's other functions are built on these.

"The ranks that a collective's blocks are for, and this rank's part in one that has a root."
struct Peers
    rank::Int
    count::Int
    is_root::Bool
    has_own::Bool # whether it has a block of its own, unlike the root's group in an intercommunicator
end

function Peers(comm, root::Integer = 0)
    rank, count, between = Ref{Cint}(), Ref{Cint}(), Ref{Cint}()
    API.MPI_Comm_rank(comm, rank)
    API.MPI_Comm_test_inter(comm, between)
    between[] == 0 ? API.MPI_Comm_size(comm, count) : API.MPI_Comm_remote_size(comm, count)
    return Peers(rank[], count[], root == (between[] == 0 ? rank[] : API.MPI_ROOT[]), root >= 0)
end

only_if(condition::Bool, role::Role) = condition ? role : UNUSED
flag_if(condition::Bool, flag::Int32) = condition ? flag : Int32(0)
written_after(send::Place) = is_in_place(send) ? REPLACED : WRITTEN

# Each function below describes the calls of one shape. Equal blocks have `nothing` as displacements.

outgoing(send::Place, count, dest) = whole(send, only_if(dest != MPI.PROC_NULL, READ), count)
incoming(recv::Place, count, source) = whole(recv, only_if(source != MPI.PROC_NULL, WRITTEN), count)

# Without a count in its status all of the wire is delivered, so that must hold the old values.
exchanged(recv::Place, count, source, mode::Symbol) =
    whole(recv, only_if(source != MPI.PROC_NULL, mode === :blocking ? WRITTEN : REPLACED), count)

from_self(source, comm) =
    flag_if(source == MPI.ANY_SOURCE || source == Peers(comm).rank, GW_PLAIN_FROM_SELF)

message(flags::Integer, first::Argument, second = nothing) =
    Call(GW_PLAIN_MESSAGE, flags, first, second)
move(flags::Integer, first::Argument, second = nothing) = Call(GW_PLAIN_MOVE, flags, first, second)

function bcast(buffer::Place, count, peers::Peers)
    return move(0, whole(buffer, peers.is_root ? READ : only_if(peers.has_own, WRITTEN), count))
end

function gather(send::Place, count, recv::Place, counts, displs, peers::Peers)
    idle = peers.is_root && is_in_place(send) ? [peers.rank + 1] : NONE
    return move(0, whole(send, only_if(peers.has_own, READ), count),
        divided(recv, only_if(peers.is_root, WRITTEN), peers.count, counts, displs, idle))
end

function scatter(send::Place, counts, displs, recv::Place, count, peers::Peers)
    return move(0, divided(send, only_if(peers.is_root, READ), peers.count, counts, displs),
        whole(recv, only_if(peers.has_own, WRITTEN), count))
end

function allgather(send::Place, count, recv::Place, counts, displs, comm)
    return move(0, whole(send, READ, count),
        divided(recv, written_after(send), Peers(comm).count, counts, displs))
end

function alltoall(send::Place, sendcounts, sdispls, recv::Place, recvcounts, rdispls, comm)
    blocks = Peers(comm).count
    return move(GW_PLAIN_FROM_SELF, divided(send, READ, blocks, sendcounts, sdispls),
        divided(recv, written_after(send), blocks, recvcounts, rdispls))
end

function neighbours(send::Place, sendcounts, sdispls, recv::Place, recvcounts, rdispls, comm;
    gathers::Bool)
    sources, _, dests, _ =
        Gangway.Dist_graph_neighbors(comm isa API.MPI_Comm ? MPI.Comm(comm) : comm)
    idle = findall(==(MPI.PROC_NULL), sources)
    return move(GW_PLAIN_FROM_SELF,
        divided(send, READ, gathers ? 1 : length(dests), sendcounts, sdispls),
        divided(recv, WRITTEN, length(sources), recvcounts, rdispls, idle))
end

const PREDEFINED = (:SUM, :PROD, :MIN, :MAX, :LAND, :LOR, :LXOR, :BAND, :BOR, :BXOR)

"A program's own operator runs on the CPU."
function operator_flags(op)
    handle = raw(API.MPI_Op, op)
    return flag_if(all(name -> (getglobal(MPI, name)::MPI.Op).val != handle, PREDEFINED),
        GW_PLAIN_ON_HOST)
end

function reduction(send::Place, recv::Place, count, op; sends = true, receives = true, flags = 0)
    return Call(GW_PLAIN_REDUCE, flags | operator_flags(op), whole(send, only_if(sends, READ), count),
        whole(recv, only_if(receives, written_after(send)), count))
end

reduce_to_root(send::Place, recv::Place, count, op, peers::Peers) =
    reduction(send, recv, count, op; sends = peers.has_own, receives = peers.is_root)

function reduce_scatter(send::Place, recv::Place, given, op, comm)
    ranks = Ref{Cint}()
    API.MPI_Comm_size(comm, ranks)
    counts = given isa Integer ? fill(Int(given), ranks[]) : first_values(given, Int(ranks[]))
    kept = is_in_place(send) ? sum(counts) : counts[Peers(comm).rank + 1]
    return Call(GW_PLAIN_REDUCE_SCATTER, operator_flags(op), whole(send, READ, sum(counts)),
        whole(recv, written_after(send), kept))
end

const MESSAGES = [
    [:($name(buffer, count, datatype, dest, tag, comm)) => :(message(0, outgoing(first, count, dest)))
     for name in (:Send, :Ssend, :Rsend)]
    :(Bsend(buffer, count, datatype, dest, tag, comm)) => :(move(0, outgoing(first, count, dest)))
    :(Recv(buffer, count, datatype, source, tag, comm, status)) =>
        :(message(from_self(source, comm), incoming(first, count, source)))
    :(Mrecv(buffer, count, datatype, matched, status)) =>
        :(message(GW_PLAIN_FROM_SELF, whole(first, WRITTEN, count)))
    :(Sendrecv(sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount, recvtype, source,
        recvtag, comm, status)) =>
        :(message(from_self(source, comm), outgoing(first, sendcount, dest),
            exchanged(second, recvcount, source, mode)))
    :(Sendrecv_replace(buffer, count, datatype, dest, sendtag, source, recvtag, comm, status)) =>
        :(message(from_self(source, comm),
            source == MPI.PROC_NULL ? outgoing(first, count, dest) : whole(first, REPLACED, count)))
]

const COLLECTIVES = [
    :(Bcast(buffer, count, datatype, root, comm)) => :(bcast(first, count, Peers(comm, root)))
    :(Gather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm)) =>
        :(gather(first, sendcount, second, recvcount, nothing, Peers(comm, root)))
    :(Gatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype, root, comm)) =>
        :(gather(first, sendcount, second, recvcounts, rdispls, Peers(comm, root)))
    :(Scatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm)) =>
        :(scatter(first, sendcount, nothing, second, recvcount, Peers(comm, root)))
    :(Scatterv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcount, recvtype, root, comm)) =>
        :(scatter(first, sendcounts, sdispls, second, recvcount, Peers(comm, root)))
    :(Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm)) =>
        :(allgather(first, sendcount, second, recvcount, nothing, comm))
    :(Allgatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm)) =>
        :(allgather(first, sendcount, second, recvcounts, rdispls, comm))
    :(Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm)) =>
        :(alltoall(first, sendcount, nothing, second, recvcount, nothing, comm))
    :(Alltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype,
        comm)) => :(alltoall(first, sendcounts, sdispls, second, recvcounts, rdispls, comm))
    :(Neighbor_allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm)) =>
        :(neighbours(first, sendcount, nothing, second, recvcount, nothing, comm; gathers = true))
    :(Neighbor_allgatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype,
        comm)) =>
        :(neighbours(first, sendcount, nothing, second, recvcounts, rdispls, comm; gathers = true))
    :(Neighbor_alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm)) =>
        :(neighbours(first, sendcount, nothing, second, recvcount, nothing, comm; gathers = false))
    :(Neighbor_alltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls,
        recvtype, comm)) =>
        :(neighbours(first, sendcounts, sdispls, second, recvcounts, rdispls, comm; gathers = false))
    :(Reduce(sendbuf, recvbuf, count, datatype, op, root, comm)) =>
        :(reduce_to_root(first, second, count, op, Peers(comm, root)))
    [:($name(sendbuf, recvbuf, count, datatype, op, comm)) => :(reduction(first, second, count, op))
     for name in (:Allreduce, :Scan)]
    :(Exscan(sendbuf, recvbuf, count, datatype, op, comm)) => :(reduction(first, second, count, op;
        flags = flag_if(Peers(comm).rank == 0, GW_PLAIN_NO_RESULT)))
    [:($name(sendbuf, recvbuf, counts, datatype, op, comm)) =>
        :(reduce_scatter(first, second, counts, op, comm))
     for name in (:Reduce_scatter, :Reduce_scatter_block)]
]

const FILES = [
    :($(Symbol(:File_, verb, manner))(file, $(position...), buffer, count, datatype, status)) =>
        :(move(GW_PLAIN_ON_HOST, whole(first, $role, count)))
    for (verb, role) in (:read => WRITTEN, :write => READ)
    for (manner, position) in ("" => (), "_all" => (), "_shared" => (), "_ordered" => (),
        "_at" => (:offset,), "_at_all" => (:offset,))
]

# For each buffer parameter: which of the two arguments it is, its datatype, its displacements, and
# its count if a guard may change that.
const BUFFERS = (buffer = (:first, :datatype, nothing, :count),
    sendbuf = (:first, :sendtype, :sdispls, nothing),
    recvbuf = (:second, :recvtype, :rdispls, :recvcount))

"Define the method of `name`, whose last parameter is the status or the request if it has either."
function define_call(name::Symbol, parameters::Vector, description::Expr, mode::Symbol,
    has_status::Bool)
    isdefined(API, name) || return nothing
    places, wired, tests = Expr[], Any[parameters...], Expr[]
    for (buffer, (argument, own_type, displs, count)) in pairs(BUFFERS)
        buffer in parameters || continue
        datatype = own_type in parameters ? own_type : :datatype
        wire = :(transfer.$argument)
        push!(tests, :(serves($buffer)))
        push!(places, :($argument = Place($buffer, $datatype)))
        replace!(wired, buffer => :($wire.address), datatype => :($wire.datatype),
            displs => :(something($wire.displs, $displs)), count => :(something($wire.count, $count)))
    end
    typed = [p in (:datatype, :sendtype) ? :($p::AnyDatatype) : p for p in parameters]
    run, last = mode !== :blocking ? (:run_request, :request) : (:run_blocking, :status)
    given = last in parameters ? last : :(API.MPI_STATUS_IGNORE[])
    issue = :(original(API.$name, $(wired...)))
    if endswith(string(name), "_replace")
        instead = Symbol(chopsuffix(string(name), "_replace"))
        issue = :(!is_guarded(transfer.second) ? $issue :
                  exchange(API.$instead, transfer, count, dest, sendtag, source, recvtag, comm, $last))
    end
    @eval function API.$name($(typed...))
        |(false, $(tests...)) || return end_freed(original(API.$name, $(parameters...)))
        $(places...)
        mode = $(QuoteNode(mode))
        transfer = Transfer($(string(name)), $description, mode, $has_status)
        return end_freed($run($last -> $issue, transfer, $given))
    end
end

for table in (MESSAGES, COLLECTIVES, FILES), (signature, description) in table
    name, parameters... = signature.args
    has_status, common = :status in parameters, filter(!=(:status), parameters)
    define_call(Symbol(:MPI_, name), parameters, description, :blocking, has_status)
    table === FILES && continue
    define_call(Symbol(:MPI_I, lowercase(string(name))), [common; :request], description,
        :nonblocking, has_status)
    hints = table === COLLECTIVES ? [:info] : []
    define_call(Symbol(:MPI_, name, :_init), [common; hints; :request], description, :persistent,
        has_status)
end

define_call(:MPI_Reduce_local, [:sendbuf, :recvbuf, :count, :datatype, :op],
    :(Call(GW_PLAIN_REDUCE, GW_PLAIN_ON_HOST, whole(first, READ, count), whole(second, REPLACED, count))),
    :blocking, false)
