# What the test programs share. They run under test/launch, and rank 0 prints a line for each test.

import Gangway
using Libdl

const WANTED = get(ENV, "GANGWAY_TEST_ARRAYTYPE", "")
const HAS_AMDGPU = Base.find_package("AMDGPU") !== nothing
HAS_AMDGPU && @eval using AMDGPU

function skip_reason(name)
    names = name === :Array ? ("", "host", "Array") : ("", "device", "ROCArray")
    WANTED in names || return "GANGWAY_TEST_ARRAYTYPE is $WANTED"
    name === :ROCArray && !HAS_AMDGPU && return "AMDGPU.jl is not installed"
    return nothing
end

const problems = String[]
const failed = Ref(false)
const reported = Ref(0)
const unprinted = String[] # until Init tells which rank this is
const world_rank = Ref(0) # kept for after Finalize

macro check(condition)
    place = "$(basename(string(__source__.file))):$(__source__.line): $condition"
    return :($(esc(condition)) || push!(problems, $place))
end

"Check that `call` throws an error whose text holds `fragment`."
macro check_throws(fragment, call)
    return :(expect_error(() -> $(esc(call)), $(esc(fragment)), $(string(call))))
end

function expect_error(@nospecialize(f), fragment, call)
    try
        f()
        push!(problems, "$call did not throw")
    catch err
        text = hasproperty(err, :msg) ? err.msg : err isa Union{Gangway.GangwayError,InexactError,MethodError} ? sprint(showerror, err) : rethrow()
        occursin(fragment, text) || push!(problems, "$call threw \"$text\", without \"$fragment\"")
    end
end

running() = Gangway.Initialized() && !Gangway.Finalized()

function print_lines()
    running() && (world_rank[] = Gangway.Comm_rank(Gangway.COMM_WORLD))
    world_rank[] == 0 && print(join(unprinted))
    empty!(unprinted)
end

function report(line)
    reported[] += 1
    push!(unprinted, "$line\n")
    Gangway.Initialized() && print_lines()
end

"Run one test on every rank. An exception ends the job, since other ranks may be waiting."
function test(@nospecialize(body), name; skip = nothing)
    skip === nothing || return report("ok $name # SKIP $skip")
    try
        body()
    catch
        print("not ok $name\n")
        rethrow()
    end
    foreach(problem -> print("# $problem\n"), problems)
    count = running() ? Gangway.Allreduce(length(problems), +, Gangway.COMM_WORLD) : length(problems)
    report(count == 0 ? "ok $name" : "not ok $name")
    failed[] |= count > 0
    empty!(problems)
end

"Run `body(ArrayType)` as a test for each array type."
function test_arrays(@nospecialize(body), name; types = (:Array, :ROCArray), skip = nothing)
    for type in types
        reason = something(skip_reason(type), Some(skip))
        test(() -> body(getglobal(Main, type)), "$name ($type)"; skip = reason)
    end
end

test_device(@nospecialize(body), name; skip = nothing) = test_arrays(_ -> body(), name; types = (:ROCArray,), skip)

"Start Gangway, and return the world, this rank, and the ranks before and after it in a ring."
function start(; options...)
    skip_reason(:ROCArray) === nothing && Gangway.select_device()
    Gangway.Init(; options...)
    world = Gangway.COMM_WORLD
    rank, ranks = Gangway.Comm_rank(world), Gangway.Comm_size(world)
    return world, rank, ranks, mod(rank - 1, ranks), mod(rank + 1, ranks)
end

function finish()
    push!(unprinted, "1..$(reported[])\n")
    print_lines()
    running() && Gangway.Finalize() # so that no rank's failure ends the others' output
    exit(Int(failed[]))
end

# The modes that return before their transfer is complete.

const MODES = (:nonblocking, :persistent, :enqueued)

"Begin the call whose blocking form is `name`, and return a request to wait for."
function launch(mode, name, @nospecialize(arguments...); stream = nothing, keywords...)
    stem, bang = match(r"(\w+)(!?)", string(name)).captures
    form(parts...) = getglobal(Gangway, Symbol(parts...))
    mode === :nonblocking && return form("I", lowercase(stem), bang)(arguments...; stream, keywords...)
    mode === :enqueued && return form(stem, "_enqueue", bang)(arguments..., Gangway.Request(); stream, keywords...)
    request = form(stem, "_init")(arguments...; keywords...)
    Gangway.Start(request; stream)
    return request
end

function allocated(call)
    call()
    return @allocated call()
end

# Control of the simulated device.

const NEEDS_SIM = get(ENV, "GANGWAY_TEST_SIM", "0") == "1" ? nothing : "it needs the simulated device"

hipsim(name) = dlsym(dlopen(AMDGPU.libhip), name)
succeeds(code) = code == 0 || error("the simulated device reported error $code")
delay(stream, ms = 60) = succeeds(ccall(hipsim(:hipsim_stream_delay), Cint, (Ptr{Cvoid}, Cint), stream, ms))
hold(stream) = succeeds(ccall(hipsim(:hipsim_stream_hold), Cint, (Ptr{Cvoid},), stream))
unhold(stream) = succeeds(ccall(hipsim(:hipsim_stream_release), Cint, (Ptr{Cvoid},), stream))
queue(stream) = ccall(hipsim(:hipsim_stream_queue), Cint, (Ptr{Cvoid},), stream)
pending(stream) = ccall(hipsim(:hipsim_stream_pending), Cint, (Ptr{Cvoid},), stream)
counter(name) = ccall(hipsim(:hipsim_counter), Int64, (Cstring,), name)
