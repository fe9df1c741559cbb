@enum ThreadLevel::Int32 begin
    THREAD_SINGLE = GW_THREAD_SINGLE
    THREAD_FUNNELED = GW_THREAD_FUNNELED
    THREAD_SERIALIZED = GW_THREAD_SERIALIZED
    THREAD_MULTIPLE = GW_THREAD_MULTIPLE
end

ThreadLevel(level::ThreadLevel) = level
function ThreadLevel(name::Symbol)
    names = (:single, :funneled, :serialized, :multiple)
    level = findfirst(==(name), names)
    level === nothing && throw(ArgumentError("the thread level must be one of $names, not :$name"))
    return instances(ThreadLevel)[level]
end

struct InitOptions
    size::UInt32
    thread_level::ThreadLevel
    mpi_library::Ptr{UInt8}
end

@enum State::Int32 NEW = GW_STATE_NEW RUNNING = GW_STATE_RUNNING FINALIZED = GW_STATE_FINALIZED

state() = isloaded() ? State(output(state -> @call(gw_state(state)), Int32)) : NEW

"Whether `Init` has been called. It stays true after `Finalize`."
Initialized() = state() != NEW

"Whether Gangway has been finalised, by `Finalize` or by the host's `MPI_Finalize`."
Finalized() = state() == FINALIZED

# Extensions add the functions that keep their packages in step with Gangway.
const HOOKS = (started = Function[], stopping = Function[], device = Function[], layer = Function[])

run_hooks(hooks::Vector{Function}, arguments...) =
    foreach(hook -> Base.invokelatest(hook, arguments...), hooks)

"""
    Init(; threadlevel = :serialized, exclusive = false, finalize_atexit = true)

Start Gangway, and return the thread level that MPI provides. Joins an MPI that is already
initialised; otherwise it initialises one, which is collective. Further calls do nothing.

`exclusive = true` declares that all the program's MPI calls go through Gangway. That allows a
progress thread, and so enqueued calls that don't block, without `threadlevel = :multiple`.

From here on, an uncaught exception or a non-zero exit on any rank ends the whole job. Failures
are always thrown, so MPI.jl's keyword `errors_return` has no effect.
"""
function Init(; threadlevel = :serialized, exclusive::Bool = false, finalize_atexit::Bool = true,
    errors_return::Bool = true)
    requested = ThreadLevel(native(threadlevel))
    exclusive && declare_exclusive(requested)
    state() == RUNNING || start(requested, finalize_atexit)
    provided = Query_thread()
    provided < requested && warn_thread_level(requested, provided)
    return provided
end

function declare_exclusive(level::ThreadLevel)
    level >= THREAD_SERIALIZED ||
        throw(ArgumentError("exclusive = true needs the thread level :serialized or :multiple"))
    state() == RUNNING || return configure(:progress, :exclusive)
    query(:progress) == "exclusive" ||
        throw(ArgumentError("Gangway is running already; pass exclusive = true to the first Init"))
    return nothing
end

@noinline warn_thread_level(requested::ThreadLevel, provided::ThreadLevel) =
    @warn "MPI provides $provided, but $requested was requested"

const BESIDE_MPI = Ref(false)

"Tell the library that MPI.jl is loaded. It can't see that, since MPI.jl opens MPI by `dlopen`."
function declare_beside_mpi()
    BESIDE_MPI[] = true
    return isloaded() ? configure(:alone, :off) : nothing
end

function start(level::ThreadLevel, finalize_atexit::Bool)
    @call gw_prepare_environment() # a preload or a JLL may bring UCX in
    BESIDE_MPI[] && configure(:alone, :off)
    mpi = preferred_mpi()
    GC.@preserve mpi begin
        options = InitOptions(sizeof(InitOptions), level, mpi === nothing ? C_NULL : pointer(mpi))
        @waiting gw_init(Ref(options))
    end
    identify_mpi()
    has_peers = Comm_size(COMM_WORLD) > 1
    atexit(ExitHook(false, has_peers))
    # Hooks run in the reverse order of `atexit`, and the earlier ones may communicate too.
    @lock Base._atexit_hooks_lock push!(Base.atexit_hooks, ExitHook(finalize_atexit, has_peers))
    run_hooks(HOOKS.started)
    return nothing
end

"The MPI's name as MPI.jl spells it, such as `\"OpenMPI\"`. It is `\"unknown\"` until `Init`."
MPI_LIBRARY::String = "unknown"

"Likewise its version."
MPI_LIBRARY_VERSION::VersionNumber = v"0"

const MAIN_THREAD = Ref(0)

function identify_mpi()
    parts = match(r"^(\D+?) v?(\d+(?:\.\d+){0,2})", Get_library_version())
    if parts !== nothing
        global MPI_LIBRARY = replace(parts[1], " " => "")
        global MPI_LIBRARY_VERSION = VersionNumber(parts[2])
    end
    MAIN_THREAD[] = Threads.threadid()
    return nothing
end

"The name and version of the running MPI."
Get_library_version() = query("mpi.library")

"Whether this is the thread that started Gangway."
Is_thread_main() = Threads.threadid() == MAIN_THREAD[]

struct ExitHook <: Function
    finalize::Bool
    has_peers::Bool
end

function (hook::ExitHook)(code::Cint)
    state() == RUNNING || return nothing
    if code != 0
        # Finalising would wait for ranks that are waiting for this one.
        hook.has_peers && Abort(COMM_WORLD, code)
    elseif hook.finalize
        Finalize()
    end
    return nothing
end

"""
    Finalize()

Finish the sends in flight and stop. Finalises MPI if `Init` initialised it, and is collective
then. It runs by itself when Julia exits, after all other exit hooks.
"""
function Finalize()
    Finalized() && return nothing
    Initialized() && run_hooks(HOOKS.stopping)
    @waiting gw_finalize()
    collect_owners()
    return check_kernels()
end

"Have `Finalize` call `f()` first, while Gangway still runs. The latest hook runs first."
function add_finalize_hook!(f)
    pushfirst!(HOOKS.stopping, () -> f())
    return nothing
end

"End every rank of the job with the exit status `code`."
function Abort(comm, code::Integer)
    for stream in (stdout, stderr)
        isopen(stream) && flush(stream)
    end
    @waiting gw_abort(comm, code)
end

"The `ThreadLevel` that MPI provides."
Query_thread() = ThreadLevel(output(level -> @call(gw_thread_level(level)), Int32))

"The version of the C library, which may be later than this package's."
function library_version()
    number = @unchecked gw_version()
    return VersionNumber(number ÷ 10000, number ÷ 100 % 100, number % 100)
end

"The name of this node."
Get_processor_name() = gethostname()

"Seconds since some fixed time in the past, on this node's monotonic clock."
Wtime() = time_ns() / 1e9

"The unit of `Wtime`'s clock, in seconds."
Wtick() = 1e-9

"""
    configure(name, value)

Override a setting: `configure(:route, :staged)` acts as `GANGWAY_ROUTE=staged`. A value of
`nothing` restores the default.
"""
function configure(name::Union{AbstractString,Symbol}, value)
    text = value === nothing ? C_NULL : string(value)
    @call gw_configure(string(name), text)
end

"A fact or a setting as text, such as `query(\"mpi.library\")` or `query(\"device.name\")`."
function query(key::Union{AbstractString,Symbol})
    text = zeros(UInt8, 4096)
    @waiting gw_query(string(key), length(text), text)
    return GC.@preserve text unsafe_string(pointer(text))
end

"""
    last_routes() -> (; send, recv)

How the transfer that this thread started last moved its data: `:direct`, `:packed`, `:staged` or
`:none` for each side.
"""
function last_routes()
    send, recv = Ref{Int32}(), Ref{Int32}()
    @call gw_route_last(send, recv)
    name(route) = Symbol(unsafe_string(@unchecked gw_route_name(route)))
    return (send = name(send[]), recv = name(recv[]))
end
