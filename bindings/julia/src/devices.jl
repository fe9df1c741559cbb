const DEVICE_AUTO = GW_DEVICE_AUTO

"The number of GPUs; 0 where there is no GPU or no runtime for it."
device_count() = Int(output(count -> @waiting(gw_device_count(count)), Int32))

"This process's rank on its node, from the launcher. It needs no `Init`."
local_rank() = Int(output(rank -> @call(gw_local_rank(rank)), Int32))

"""
    select_device([device]) -> device

Make a GPU current, for AMDGPU.jl or CUDA.jl too, and return its number, from 0. By default the GPUs
are dealt out by `local_rank()`. Call it before `Init`: some MPIs bind to the GPU that is current.
"""
function select_device(device::Integer = DEVICE_AUTO)
    @waiting gw_device_select(device)
    selected = Int(output(current -> @call(gw_device_current(current)), Int32))
    run_hooks(HOOKS.device, selected)
    return selected
end

"Whether calls take `ROCArray`s. With Gangway they do on any MPI, wherever there is an AMD GPU."
has_rocm() = has_gpu() && startswith(query("device.runtime"), "HIP")

"Whether calls take `CuArray`s, which likewise they do wherever there is an NVIDIA GPU."
has_cuda() = has_gpu() && startswith(query("device.runtime"), "CUDA")

"Whether calls take the arrays of some GPU."
has_gpu() = device_count() > 0

"Free the scratch memory that is kept for reuse. It may wait for the device."
function trim_scratch()
    await_device(; advance = false)
    @waiting gw_scratch_trim()
end

"As `stream=`: the data is ready, so wait for nothing."
const STREAM_NONE = GW_STREAM_NONE

"As `stream=`: wait for all work on the device."
const STREAM_ALL = GW_STREAM_ALL

"The `hipStream_t` of a stream object."
stream_pointer(stream::Ptr) = Stream(stream)
stream_pointer(::Nothing) = STREAM_NONE
stream_pointer(other) =
    throw(ArgumentError("stream must be a HIPStream, a CuStream or a Ptr, not a $(typeof(other))"))

"What `ask` says for the GPU package that works here. Its extension adds a method for its name."
@inline function from_gpu_package(ask::F) where {F}
    answer = ask(Val(:AMDGPU))
    return answer === nothing ? ask(Val(:CUDA)) : answer
end

const GPU_PACKAGES = Symbol[]

"Called by the extension of each GPU package as it loads."
function add_gpu_package(name::Symbol, follow_device::Function)
    push!(GPU_PACKAGES, name)
    push!(HOOKS.device, follow_device)
    return run_hooks(HOOKS.layer)
end

"The calling task's stream, or `nothing` without a GPU package."
task_stream() = from_gpu_package(task_stream)
task_stream(::Val) = nothing

"Likewise its device, from 0."
task_device() = from_gpu_package(task_device)
task_device(::Val) = nothing

"""
Make the task's device current and return it, or else `DEVICE_AUTO`. The runtime keeps one for each
thread, and the task may have come to this thread since it chose its own.
"""
function use_task_device()
    device = task_device()
    device === nothing && return DEVICE_AUTO
    @waiting gw_device_select(device)
    return Int32(device)
end

"""
    synchronize([stream])

Wait for `stream`, by default the task's. Then throw the failure of any enqueued call, on any
stream, that has not been reported yet, or the exception of a kernel.
"""
function synchronize(stream = task_stream())
    await_stream(stream)
    return check_kernels_on(stream)
end

function await_stream(stream)
    event = event_for_hostcalls(stream)
    event === nothing || yield_until(() -> is_reached(event)::Bool; advance = false)
    try
        GC.@preserve stream @waiting gw_stream_synchronize(stream_pointer(stream))
    catch err
        rethrow(with_cause(err, ()))
    end
    return collect_owners()
end

"""
Make `stream`, which a GPU package has noted for some arrays, follow all the kernels that may be
using them, and return it.
"""
follow_launches(stream) = stream

"One stream to wait for in place of two, either of which may be `nothing`. `a` is an array's own."
@inline function join_streams(a, b)
    (a === nothing || a === b) && return b
    b === nothing && return a
    stream_pointer(a) == stream_pointer(b) || await_stream(follow_launches(a))
    return b
end
