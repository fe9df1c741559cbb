# Devices, contexts and streams. Each task has a device, and a stream of its own on every device.

const libcuda = "libcuda.so.1"

symbol(name::Symbol) = Libdl.dlsym(Libdl.dlopen(libcuda), name)

const _driver_version = Ref(v"12.5")

driver_version() = _driver_version[]

function functional()
    library = Libdl.dlopen(libcuda; throw_error = false)
    library === nothing && return false
    Libdl.dlsym(library, :hipsim_version; throw_error = false) === nothing && return false
    return ccall(symbol(:cuInit), Cint, (Cuint,), 0) == 0
end

"`@driver name(argument::Type, ...)` calls the driver, and throws if that fails."
macro driver(call::Expr)
    name = QuoteNode(call.args[1])
    values, types = (map(argument -> argument.args[i], call.args[2:end]) for i in 1:2)
    return esc(quote
        let code = ccall($symbol($name), Cint, ($(types...),), $(values...))
            code == 0 || error($name, " failed with error ", code)
            nothing
        end
    end)
end

struct CuDevice
    handle::Cint
end

deviceid(device::CuDevice = device()) = Int(device.handle)

struct CuContext
    handle::Ptr{Cvoid}
    id::UInt64
end

function context(device::CuDevice = device())
    functional() || error("this stand-in for CUDA.jl needs the simulated device's CUDA face")
    handle = Ref(C_NULL)
    @driver cuDevicePrimaryCtxRetain(handle::Ptr{Ptr{Cvoid}}, device.handle::Cint)
    return CuContext(handle[], device.handle)
end

"Run `f` in a context, and leave the thread's own as it was."
function context!(f::Function, ctx::CuContext)
    @driver cuCtxPushCurrent_v2(ctx.handle::Ptr{Cvoid})
    try
        return f()
    finally
        @driver cuCtxPopCurrent_v2(C_NULL::Ptr{Cvoid})
    end
end

mutable struct CUstream_st end

mutable struct CuStream
    const handle::Ptr{CUstream_st}
    @atomic valid::Bool
    const ctx::Union{Nothing,CuContext}
end

const STREAM_DEFAULT, STREAM_NON_BLOCKING = 0, 1
const STREAMS = WeakRef[]

function CuStream(; flags::Integer = STREAM_DEFAULT, priority::Integer = 0)
    handle = Ref{Ptr{CUstream_st}}()
    context!(context()) do
        @driver cuStreamCreateWithPriority(
            handle::Ptr{Ptr{CUstream_st}}, flags::Cuint, priority::Cint)
    end
    created = finalizer(unsafe_destroy!, CuStream(handle[], true, context()))
    push!(STREAMS, WeakRef(created))
    return created
end

function unsafe_destroy!(stream::CuStream)
    context!(() -> @driver(cuStreamDestroy_v2(stream.handle::Ptr{Cvoid})), stream.ctx)
    @atomic stream.valid = false
end

default_stream() = CuStream(C_NULL, true, nothing)
isvalid(stream::CuStream) = stream.valid
Base.:(==)(a::CuStream, b::CuStream) = a.handle == b.handle

function synchronize(s::CuStream = stream())
    context!(() -> @driver(cuStreamSynchronize(s.handle::Ptr{Cvoid})), something(s.ctx, context()))
    return check_exceptions()
end

function device_synchronize()
    context!(() -> @driver(cuCtxSynchronize()), context())
    return check_exceptions()
end

mutable struct TaskLocalState
    device::CuDevice
    const streams::Dict{CuDevice,CuStream}
end

const default_device = Ref(CuDevice(0))

task_local_state!()::TaskLocalState =
    get!(() -> TaskLocalState(default_device[], Dict()), task_local_storage(), :CUDA)

device() = task_local_state!().device

function device!(id::Integer)
    default_device[] = task_local_state!().device = CuDevice(id)
    @driver cuCtxSetCurrent(context().handle::Ptr{Cvoid})
    return device()
end

stream() = get!(CuStream, task_local_state!().streams, device())

function stream!(f::Function, new::CuStream)
    old, streams = stream(), task_local_state!().streams
    streams[device()] = new
    try
        return f()
    finally
        streams[device()] = old
    end
end
