# What the real package does with kernels.

const Wrapped{T,N,P} =
    Union{SubArray{T,N,<:P},Base.ReshapedArray{T,N,<:P},PermutedDimsArray{T,N,<:Any,<:Any,<:P}}
const Flipped{T,P} = Union{Transpose{T,<:P},Adjoint{T,<:P}}
const Parent = Union{ROCArray,Wrapped{<:Any,<:Any,ROCArray}}

"A `ROCArray`, or up to two of Base's wrappers round one."
const AnyROCArray{T} = Union{ROCArray{T},Wrapped{T,<:Any,Parent},Flipped{T,Parent}}

root(A::ROCArray) = A
root(A::AbstractArray) = root(parent(A))

"The wrappers of `A` round `inner` instead of its root."
rewrap(::ROCArray, inner) = inner
rewrap(A::SubArray, inner) = view(rewrap(parent(A), inner), parentindices(A)...)
rewrap(A::Base.ReshapedArray, inner) = reshape(rewrap(parent(A), inner), size(A))
rewrap(A::Transpose, inner) = transpose(rewrap(parent(A), inner))
rewrap(A::Adjoint, inner) = adjoint(rewrap(parent(A), inner))
rewrap(A::PermutedDimsArray{T,N,order}, inner) where {T,N,order} =
    PermutedDimsArray(rewrap(parent(A), inner), order)

download(A::ROCArray{T}) where {T} = copyto!(Array{T}(undef, size(A)), A)

on_host(A::AnyROCArray) = rewrap(A, download(root(A)))

"Queue `A .= values`, writing only the elements of `A`, since others may be in use meanwhile."
function assign!(A::AnyROCArray, values)
    whole = root(A)
    mirror = Array{eltype(whole)}(undef, size(whole))
    rewrap(A, mirror) .= values
    A === whole && return copyto!(A, mirror)
    upload_runs(whole, mirror, sort!(vec(collect(rewrap(A, LinearIndices(whole))))))
    return A
end

function upload_runs(whole::ROCArray, mirror::Array, written::Vector{Int})
    start = 1
    for i in eachindex(written)
        i < length(written) && written[i + 1] == written[i] + 1 && continue
        copyto!(whole, written[start], mirror, written[start], i - start + 1)
        start = i + 1
    end
end

Base.Array{T,N}(A::AnyROCArray) where {T,N} = Array{T,N}(on_host(A))
Base.collect(A::AnyROCArray) = Array(A)
Base.copy(A::ROCArray) = copyto!(similar(A), A)
Base.copy(A::Wrapped{<:Any,<:Any,Parent}) = assign!(similar(A), on_host(A))
Base.copy(A::SubArray{<:Any,<:Any,<:Parent}) = assign!(similar(A), on_host(A))
Base.fill!(A::AnyROCArray, value) = assign!(A, Ref(value))
Base.copyto!(A::SubArray{<:Any,<:Any,<:Parent}, from::Union{Array,AnyROCArray}) =
    assign!(A, reshape(Array(from), size(A)))
Base.copyto!(A::ROCArray, from::SubArray{<:Any,<:Any,<:Parent}) = copyto!(A, Array(from))
Base.:(==)(A::AnyROCArray, B::AnyROCArray) = on_host(A) == on_host(B)
Base.print_array(io::IO, A::AnyROCArray) = Base.print_array(io, Array(A))
Base.show(io::IO, A::AnyROCArray) = show(io, Array(A))

const Index = Union{Real,AbstractArray}

# Indexing by ranges or colons; Base sends single elements elsewhere.
Base._unsafe_getindex(::IndexStyle, A::ROCArray, indices::Vararg{Index,N}) where {N} =
    copy(view(A, indices...))

function Base._unsafe_setindex!(::IndexStyle, A::ROCArray, values,
    indices::Vararg{Index,N}) where {N}
    copyto!(view(A, indices...), values)
    return A
end

function Base.mapreduce(f, op, A::AnyROCArray; dims = :, options...)
    dims isa Colon && return mapreduce(f, op, Array(A); options...)
    return ROCArray(invokelatest(mapreduce, f, op, Array(A); dims, options...))
end

for name in (:any, :all)
    @eval Base.$name(f::Function, A::AnyROCArray) = $name(f, on_host(A))
    @eval Base.$name(A::AnyROCArray{Bool}) = $name(on_host(A))
end

Base.map(f, A::AnyROCArray, others::AnyROCArray...) = f.(A, others...)

struct ROCArrayStyle{N} <: Broadcast.AbstractArrayStyle{N} end

ROCArrayStyle{M}(::Val{N}) where {M,N} = ROCArrayStyle{N}()
Base.BroadcastStyle(R::Type{<:AnyROCArray}) = ROCArrayStyle{ndims(R)}()
Base.similar(::Broadcast.Broadcasted{<:ROCArrayStyle}, ::Type{T}, axes) where {T} =
    ROCArray{T}(undef, map(length, axes))

# One operation at a time on dense arrays, which leaves little to compile for a new expression.
Base.@nospecializeinfer function evaluate(@nospecialize(x))
    x isa Array && error("a host Array can't take part in a broadcast on the GPU")
    x isa AnyROCArray && return invokelatest(Array, x)
    x isa Broadcast.Broadcasted || return x
    arguments = Any[evaluate(argument) for argument in x.args]
    ondevice = x isa Broadcast.Broadcasted{<:ROCArrayStyle}
    return invokelatest(ondevice ? broadcast : Broadcast.broadcasted, x.f, arguments...)
end

function Broadcast.materialize!(::Broadcast.BroadcastStyle, A::AnyROCArray,
    bc::Broadcast.Broadcasted)
    source = first(bc.args)
    alike = A isa ROCArray && source isa ROCArray{eltype(A)} && size(source) == size(A)
    return alike && bc.f === identity ? copyto!(A, source) : invokelatest(assign!, A, evaluate(bc))
end

Base.copy(bc::Broadcast.Broadcasted{<:ROCArrayStyle}) = ROCArray(evaluate(bc))

fill(value, dims...) = fill!(ROCArray{typeof(value)}(undef, dims...), value)

for name in (:zeros, :ones, :rand)
    @eval $name(::Type{T}, dims...) where {T} = ROCArray(Base.$name(T, dims...))
    @eval $name(dims...) = $name(Float32, dims...)
end
