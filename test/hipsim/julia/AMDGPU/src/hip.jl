module HIP

using Libdl: Libdl
using ..AMDGPU: AMDGPU, libhip

struct HIPError <: Exception
    call::Symbol
    code::Cint
end

const LIBRARY = Ref(C_NULL)

function available()
    if LIBRARY[] == C_NULL
        opened = Libdl.dlopen(libhip; throw_error = false)
        opened === nothing && return false
        Libdl.dlsym(opened, :hipsim_version; throw_error = false) === nothing && return false
        LIBRARY[] = opened
    end
    return true
end

function symbol(name::Symbol)
    available() ||
        error("this stand-in for AMDGPU.jl needs the simulated device: use test/launch --sim")
    return Libdl.dlsym(LIBRARY[], name)::Ptr{Cvoid}
end

"`@hip name(argument::Type, ...)` calls the runtime, and throws if that fails."
macro hip(call::Expr)
    name = QuoteNode(call.args[1])
    values, types = (map(argument -> argument.args[i], call.args[2:end]) for i in 1:2)
    return esc(quote
        let code = ccall($symbol($name), Cint, ($(types...),), $(values...))
            code == 0 || throw($HIPError($name, code))
            nothing
        end
    end)
end

struct HIPDevice
    device_id::Cint # from 1
end

"The number that HIP knows the device by, from 0."
device_id(device::HIPDevice) = device.device_id - 1

function ndevices()
    count = Ref{Cint}(0)
    ccall(symbol(:hipGetDeviceCount), Cint, (Ptr{Cint},), count) # fails where there are none
    return Int(count[])
end

devices() = [HIPDevice(id) for id in 1:ndevices()]
activate(device::HIPDevice) = @hip hipSetDevice(device_id(device)::Cint)

function device()
    id = Ref{Cint}()
    @hip hipGetDevice(id::Ptr{Cint})
    return HIPDevice(id[] + 1)
end

function name(device::HIPDevice)
    text = zeros(UInt8, 256)
    @hip hipDeviceGetName(text::Ptr{UInt8}, length(text)::Cint, device_id(device)::Cint)
    return GC.@preserve text unsafe_string(pointer(text))
end

mutable struct ihipStream_t end
const hipStream_t = Ptr{ihipStream_t}

mutable struct HIPStream
    stream::hipStream_t
    priority::Symbol
    device::HIPDevice
    @atomic valid::Bool
end

function HIPStream(priority::Symbol = :normal)
    created, level = Ref{hipStream_t}(), (high = -1, normal = 0, low = 1)[priority]
    @hip hipStreamCreateWithPriority(created::Ptr{hipStream_t}, 0::Cuint, level::Cint)
    return finalizer(destroy, HIPStream(created[], priority, device(), true))
end

function destroy(stream::HIPStream)
    @atomic stream.valid = false
    @hip hipStreamDestroy(stream::hipStream_t)
end

default_stream() = HIPStream(C_NULL, :normal, device(), true)
isvalid(stream::HIPStream) = stream.valid

Base.unsafe_convert(::Type{hipStream_t}, stream::HIPStream) = stream.stream
Base.unsafe_convert(::Type{Ptr{Cvoid}}, stream::HIPStream) = Ptr{Cvoid}(stream.stream)
Base.:(==)(a::HIPStream, b::HIPStream) = a.stream == b.stream
Base.hash(stream::HIPStream, seed::UInt) = hash(stream.stream, seed)

const NOT_READY = 600

is_ready(call::Symbol, code::Cint) =
    code in (0, NOT_READY) ? code == 0 : throw(HIPError(call, code))

isdone(stream::HIPStream) = !isvalid(stream) ||
    is_ready(:hipStreamQuery, ccall(symbol(:hipStreamQuery), Cint, (hipStream_t,), stream))

# As in the real package, other tasks and the collector run during a wait that is not `blocking`.
function synchronize(stream::HIPStream; blocking::Bool = false)
    while !blocking && !isdone(stream)
        Libc.systemsleep(1e-5)
        yield()
    end
    isvalid(stream) && @hip hipStreamSynchronize(stream::hipStream_t)
    return nothing
end

mutable struct HIPEvent
    handle::Ptr{Cvoid}
    stream::hipStream_t
end

function HIPEvent(stream::hipStream_t; do_record::Bool = true)
    created = Ref(C_NULL)
    activate(AMDGPU.device())
    @hip hipEventCreateWithFlags(created::Ptr{Ptr{Cvoid}}, 2::Cuint) # without timing
    event = finalizer(destroy, HIPEvent(created[], stream))
    return do_record ? record(event) : event
end

destroy(event::HIPEvent) = @hip hipEventDestroy(event.handle::Ptr{Cvoid})

function record(event::HIPEvent)
    activate(AMDGPU.device())
    @hip hipEventRecord(event.handle::Ptr{Cvoid}, event.stream::hipStream_t)
    return event
end

isdone(event::HIPEvent) =
    is_ready(:hipEventQuery, ccall(symbol(:hipEventQuery), Cint, (Ptr{Cvoid},), event.handle))

device_synchronize() = @hip hipDeviceSynchronize()

end
