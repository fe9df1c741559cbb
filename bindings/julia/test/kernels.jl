# Kernels on streams of their own, and kernels that print or throw, on two ranks of one thread each.
# The arguments are the folder of a stand-in for AMDGPU.jl or CUDA.jl, and `exclusive` or `shared`.

# Julia keeps a compiled package for each project, so versions don't displace each other.
Base.set_active_project(joinpath(ARGS[1], "Project.toml"))
pushfirst!(LOAD_PATH, ARGS[1])

include("support.jl")
import Gangway as MPI

const ON_CUDA = startswith(basename(ARGS[1]), "CUDA")

if ON_CUDA
    using CUDA
    const GPU, GPUArray, RECORDS_LAUNCHES = CUDA, CuArray, pkgversion(CUDA) > v"6.2.2"
    hipsim(name) = dlsym(dlopen(CUDA.libcuda), name)
    Base.unsafe_convert(::Type{Ptr{Cvoid}}, stream::CuStream) = Ptr{Cvoid}(stream.handle)
    new_stream() = CuStream(; flags = CUDA.STREAM_NON_BLOCKING)
    @eval on(stream, kernel, arguments...) = @cuda stream = stream kernel(arguments...)
    is_kernel_exception(err) = err isa CUDA.KernelException
else
    const GPU, GPUArray, RECORDS_LAUNCHES = AMDGPU, ROCArray, pkgversion(AMDGPU) > v"2.7.2"
    new_stream() = HIPStream()
    @eval on(stream, kernel, arguments...) = @roc stream = stream kernel(arguments...)
    is_kernel_exception(err) = err isa ErrorException && startswith(err.msg, "GPU Kernel Exception")
end

MPI.select_device()
const world, rank, _, peer, _ = start(exclusive = ARGS[2] == "exclusive")
const heap = MPI.Heap_create(GPUArray, 1 << 20, world)
const ring = MPI.Cart_create(world, (2,); periodic = (true,))

"A stream that doesn't share a queue with `others`."
apart_from(others...) = first(s for s in (new_stream() for _ in 1:8) if queue(s) ∉ queue.(others))

const side = apart_from(GPU.stream())

"A new array on which nothing is pending."
settled(values) = (A = GPUArray(values); GPU.synchronize(); A)

"Send `from` to the peer and receive into `to`, in one of the modes."
function swap!(mode, from, to; options...)
    peers = (dest = peer, source = peer)
    mode === :blocking && return MPI.Sendrecv!(from, to, world; peers..., options...)
    mode === :run && return MPI.Run(MPI.Sendrecv_init(from, to, world; peers...); options...)
    return MPI.Wait(launch(mode, :Sendrecv!, from, to, world; peers..., options...))
end

const ALL_MODES = (:blocking, :run, MODES...)

include("kernels/streams.jl")
include("kernels/exceptions.jl")
ON_CUDA || include("kernels/hostcalls.jl")

ON_CUDA && test("Finalize throws the exception of a kernel that a send was behind") do
    A = settled([rank])
    @check throws_once(A) do
        MPI.free(MPI.Isendrecv!(A, [0], world; dest = peer, source = peer))
        MPI.Finalize()
    end
    @check MPI.Finalized()
end

finish()
