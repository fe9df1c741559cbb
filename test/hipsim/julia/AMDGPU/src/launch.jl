# What the stand-ins share of a kernel launch. The kernel's function runs at once on the host, and
# each thing that it does is queued on the launch's stream.
#
# The package defines `queue_copy(stream, to, from, bytes)`, `exception_flag(stream)` and
# `device_pointer(array)`.

"An array as a kernel sees it. It can be filled and copied."
struct DeviceArray{T}
    pointer::Ptr{T}
    length::Int
end

launch_stream() = task_local_storage(:launch_stream)

function Base.fill!(A::DeviceArray{T}, value) where {T}
    values = Base.fill(T(value), A.length)
    GC.@preserve values queue_copy(launch_stream(), A.pointer, pointer(values), sizeof(values))
    return A
end

function Base.copyto!(to::DeviceArray{T}, from::DeviceArray{T}) where {T}
    queue_copy(launch_stream(), to.pointer, from.pointer, from.length * sizeof(T))
    return to
end

"Set a word of the host's when the stream gets here."
function queue_raise(stream, flag::Base.RefValue{Int})
    one = Ref(1)
    GC.@preserve one queue_copy(stream, pointer_from_objref(flag), pointer_from_objref(one), 8)
end

"""
The arrays go to `owner`. Older versions of both packages pass the task's stream for that, whichever
stream the kernel runs on.
"""
function run_kernel(kernel, arguments::Tuple, stream, owner)
    converted = map(arguments) do argument
        argument isa AbstractGPUArray || return argument
        take_ownership!(GPUArrays.storage(argument)[]; stream = owner)
        return DeviceArray(device_pointer(argument), length(argument))
    end
    try
        task_local_storage(() -> kernel(converted...), :launch_stream, stream)
    catch err
        err isa BoundsError || rethrow()
        queue_raise(stream, exception_flag(stream))
    end
    return nothing
end

"The expansion of `@roc` or `@cuda`."
function launch_call(launch::Function, options...)
    keywords = [Expr(:kw, option.args...) for option in options[1:(end - 1)]]
    return esc(:($launch($(last(options).args...); $(keywords...))))
end
