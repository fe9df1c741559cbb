# The small calls from Julia. workers.py describes the arguments and the output.
import Gangway

const MIN_ROUNDS, MAX_ROUNDS, CALLS = 6, 2000, 2000
const BUDGET = parse(Float64, ARGS[1])

Gangway.Init()
const WORLD = Gangway.COMM_WORLD
const RANK = Gangway.Comm_rank(WORLD)
const PEER = 1 - RANK
const SEND, RECV = [RANK + 1.0], [0.0]
const EXPECTED = Dict("sendrecv" => PEER + 1.0, "allreduce" => 3.0, "closure" => 3.0)

# What mpi.h would say.
if Gangway.query("mpi.family") == "openmpi"
    const Handle = Ptr{Cvoid}
    const COMM_WORLD = cglobal(:ompi_mpi_comm_world)
    const DOUBLE = cglobal(:ompi_mpi_double)
    const SUM = cglobal(:ompi_mpi_op_sum)
    const STATUS_IGNORE = C_NULL
else
    const Handle = Cint
    const COMM_WORLD, DOUBLE, SUM = 0x44000000, 0x4c00080b, 0x58000003
    const STATUS_IGNORE = Ptr{Cvoid}(1)
end

sendrecv_by_ccall() = @ccall MPI_Sendrecv(
    SEND::Ptr{Float64}, 1::Cint, DOUBLE::Handle, PEER::Cint, 0::Cint,
    RECV::Ptr{Float64}, 1::Cint, DOUBLE::Handle, PEER::Cint, 0::Cint,
    COMM_WORLD::Handle, STATUS_IGNORE::Ptr{Cvoid})::Cint

allreduce_by_ccall() = @ccall MPI_Allreduce(
    SEND::Ptr{Float64}, RECV::Ptr{Float64}, 1::Cint, DOUBLE::Handle, SUM::Handle,
    COMM_WORLD::Handle)::Cint

"The calls as they are written for Gangway and for MPI.jl alike."
function calls_of(Package::Module)
    @eval Dict(
        "sendrecv" => () -> $Package.Sendrecv!(SEND, RECV, $Package.COMM_WORLD;
                                               dest = PEER, source = PEER, recvtag = 0),
        "allreduce" => () -> $Package.Allreduce!(SEND, RECV, +, $Package.COMM_WORLD))
end

allreduce_with(limit) = () -> Gangway.Allreduce!(SEND, RECV, (a, b) -> min(a + b, limit), WORLD)

report(words...) = RANK == 0 && println(join(words, ' '))
largest(value) = Gangway.Allreduce(value, max, WORLD)
slowest_since(start) = largest((time_ns() - start) / 1e9)

@noinline function repeat_call(call::F, times) where {F}
    for _ in 1:times
        call()
    end
end

function sample(call, expected, calls)
    repeat_call(call, 1)
    RECV[1] = -1
    Gangway.Barrier(WORLD)
    start = time_ns()
    repeat_call(call, calls)
    seconds = slowest_since(start) / calls
    RECV[1] == expected || error("the result is $(RECV[1]), not $expected")
    return seconds
end

function measure(row, expected, sides::Vector; calls = CALLS)
    seconds = [Float64[] for _ in sides]
    foreach(((_, call),) -> sample(call, expected, calls), sides)
    start = time_ns()
    for rounds in 2:2:MAX_ROUNDS
        for i in (1, 2, 2, 1)
            push!(seconds[i], sample(last(sides[i]), expected, calls))
        end
        slowest_since(start) > BUDGET && rounds >= MIN_ROUNDS && break
    end
    foreach(((name, _), times) -> report("time", row, name, join(times, ' ')), sides, seconds)
end

function allocated(call::F) where {F}
    repeat_call(call, CALLS)
    return @allocated repeat_call(call, CALLS)
end

const OURS = calls_of(Gangway)
const PLAIN = Dict("sendrecv" => sendrecv_by_ccall, "allreduce" => allreduce_by_ccall)

"The one call and a plan's run, on three fields. Each moves a number from the peer to `RECV`."
function halo_calls(edge::Int)
    grid = Gangway.Cart_create(WORLD, (2, 1, 1); periodic = (true, true, true))
    A, B, C = (fill(RANK + 1.0, edge, edge, edge) for _ in 1:3)
    plan = Gangway.Halo_init((A, B, C), grid; corners = true)
    checked(call) = () -> (C[1] = -1; call(); RECV[1] = C[1]; nothing)
    return checked(() -> Gangway.Update_halo!(grid, A, B, C; corners = true)),
    checked(() -> Gangway.Run(plan))
end

include("halo_step.jl")

function run_row(row, baselines)
    call = split(row, '/')[2]
    if call == "halo-update"
        edge = tryparse(Int, basename(row))
        ours, theirs = halo_calls(something(edge, 8))
        edge === nothing ? report("count", row, "gangway", cld(largest(allocated(ours)), CALLS)) :
        measure(row, PEER + 1.0, Pair{String,Any}["gangway" => ours, "plan" => theirs]; calls = 100)
    elseif call == "halo-step"
        measure_halo_step(row, parse(Int, split(row, '/')[3]), baselines[call])
    elseif endswith(row, "/allocated")
        report("count", row, "gangway", cld(largest(allocated(OURS[call])), CALLS))
    else
        ours, theirs = call == "closure" ? (allreduce_with(1e9), OURS["allreduce"]) :
                       (OURS[call], baselines[call])
        measure(row, EXPECTED[call], Pair{String,Any}["gangway" => ours, "baseline" => theirs])
    end
end

foreach(row -> run_row(row, merge(PLAIN, Dict("halo-step" => swap_by_ccall))),
        filter(!endswith("/MPI.jl"), ARGS[2:end]))

# Last, because MPI.Init changes the error handlers under the other rows.
if any(endswith("/MPI.jl"), ARGS)
    import MPI
    MPI.Init()
    const THEIRS = merge(calls_of(MPI), Dict("halo-step" => swap_by(MPI)))
    for row in filter(endswith("/MPI.jl"), ARGS)
        run_row(row, THEIRS)
        report("note", row, "MPI.jl", pkgversion(MPI))
    end
end
