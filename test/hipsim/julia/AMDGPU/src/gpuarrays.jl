"The parts of GPUArrays.jl that AMDGPU.jl's arrays show: counted storage, and no scalar indexing."
module GPUArrays

abstract type AbstractGPUArray{T,N} <: DenseArray{T,N} end

mutable struct RefCounted{D}
    const obj::D
    const finalizer::Function
    @atomic count::Int
end

"One counted reference. It has no finalizer: whoever makes or copies one frees it."
mutable struct DataRef{D}
    const rc::RefCounted{D}
    freed::Bool
end

DataRef(free::Function, data) = DataRef(RefCounted(data, free, 1), false)

function Base.getindex(ref::DataRef)
    ref.freed && throw(ArgumentError("the array has been freed"))
    return ref.rc.obj
end

function Base.copy(ref::DataRef)
    ref[]
    @atomic ref.rc.count += 1
    return DataRef(ref.rc, false)
end

function unsafe_free!(ref::DataRef)
    ref.freed && return nothing
    ref.freed = true
    (@atomic ref.rc.count -= 1) == 0 && ref.rc.finalizer(ref.rc.obj)
    return nothing
end

function storage end

unsafe_free!(A::AbstractGPUArray) = unsafe_free!(storage(A))

"Evaluate an expression that may read and write single elements of GPU arrays."
macro allowscalar(expression)
    return :(task_local_storage(() -> $(esc(expression)), :allowscalar, true))
end

function assertscalar()
    get(task_local_storage(), :allowscalar, false) ||
        error("Scalar indexing is disallowed on a GPU array; use Array or @allowscalar")
    return nothing
end

end
