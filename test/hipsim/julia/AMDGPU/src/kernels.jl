# Launches, and the two ways in which a kernel turns to the host: exceptions and hostcalls.

include("launch.jl")

device_pointer(A::ROCArray{T}) where {T} = Ptr{T}(A.buf[].mem.ptr) + A.offset

"`@roc [stream = s] kernel(arguments...)`"
macro roc(options...)
    return launch_call(launch, options...)
end

function launch(kernel, arguments...; stream::HIPStream = AMDGPU.stream())
    throw_if_exception(stream.device)
    return run_kernel(kernel, arguments, stream, RELEASE >= v"2.7.3" ? stream : AMDGPU.stream())
end

# As in the real package, the table has no lock, and asking adds to it.
const GLOBAL_EXCEPTION_INFO = Dict{HIPDevice,Base.RefValue{Int}}()

exception_flag(device::HIPDevice) = get!(() -> Ref(0), GLOBAL_EXCEPTION_INFO, device)
exception_flag(stream::HIPStream) = exception_flag(stream.device)
has_exception(device::HIPDevice) = exception_flag(device)[] != 0

function throw_if_exception(device::HIPDevice)
    has_exception(device) || return nothing
    exception_flag(device)[] = 0
    error("GPU Kernel Exception")
end

module Device

using ..AMDGPU: AMDGPU, HIP, HIPDevice, HIPStream, Runtime

"A function that kernels can call. A task runs it, and so only when a thread is free for that."
struct HostCallHolder
    calls::Vector{Tuple{HIPStream,Base.RefValue{Int},Tuple}}
    finish::Base.RefValue{Bool}
    task::Task
end

function HostCallHolder(f)
    calls, finish = Tuple{HIPStream,Base.RefValue{Int},Tuple}[], Ref(false)
    task = Threads.@spawn while !finish[] && !Runtime.RT_EXITING[]
        call = @lock Runtime.RT_LOCK begin
            reached = findfirst(call -> call[2][] != 0, calls)
            reached === nothing ? nothing : popat!(calls, reached)
        end
        if call !== nothing
            f(call[3]...)
            HIP.@hip hipsim_stream_release(call[1]::Ptr{Cvoid})
        end
        Libc.systemsleep(0.001)
        yield()
    end
    return HostCallHolder(calls, finish, errormonitor(task))
end

finish!(holder::HostCallHolder) = holder.finish[] = true

"In a kernel: stop until the host has run the holder's function."
function hostcall!(holder::HostCallHolder, arguments...)
    stream, reached = AMDGPU.launch_stream(), Ref(0)
    AMDGPU.queue_raise(stream, reached)
    HIP.@hip hipsim_stream_hold(stream::Ptr{Cvoid})
    @lock Runtime.RT_LOCK push!(holder.calls, (stream, reached, arguments))
    return nothing
end

"Those that serve printing and `malloc`. They last from their first launch until they are stopped."
const NAMED_PERDEVICE_HOSTCALLS = Dict{HIPDevice,Dict{Symbol,Tuple{HostCallHolder,Nothing}}}()

named_hostcalls(device::HIPDevice) =
    get!(valtype(NAMED_PERDEVICE_HOSTCALLS), NAMED_PERDEVICE_HOSTCALLS, device)

function print_line(text::String)
    holder, _ = @lock Runtime.RT_LOCK get!(() -> (HostCallHolder(Core.println), nothing),
        named_hostcalls(AMDGPU.device()), :print_hostcall)
    return hostcall!(holder, text)
end

function stop_hostcalls(device::HIPDevice)
    @lock Runtime.RT_LOCK begin
        foreach(finish! ∘ first, values(named_hostcalls(device)))
        empty!(named_hostcalls(device))
    end
    return nothing
end

end

macro rocprintln(text)
    return :(Device.print_line($(esc(text))))
end
