# Launches and their exceptions. No kernel waits for the host: the driver buffers what one prints.

include("../../AMDGPU/src/launch.jl")

device_pointer(A::CuArray{T}) where {T} = Ptr{T}(UInt(pointer(A.data[].mem))) + A.offset

"`@cuda [stream = s] kernel(arguments...)`"
macro cuda(options...)
    return launch_call(launch, options...)
end

launch(kernel, arguments...; stream::CuStream = CUDA.stream()) =
    run_kernel(kernel, arguments, stream, RELEASE >= v"6.3" ? stream : CUDA.stream())

struct KernelException <: Exception
    dev::CuDevice
end

const exception_infos = Dict{CuContext,Base.RefValue{Int}}()

exception_flag(::CuStream) = get!(() -> Ref(0), exception_infos, context())

function check_exceptions()
    for (ctx, flag) in exception_infos
        flag[] == 0 && continue
        flag[] = 0
        throw(KernelException(CuDevice(ctx.id)))
    end
end
