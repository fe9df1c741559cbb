# MPI's buffer arguments: describing them to the library, and what MPI is given in their place.

const ENABLED = Ref(false)

"Whether the layer takes a call that has this buffer. For a host array that is known when compiling."
@inline serves(buffer) = is_on_gpu(buffer) && ENABLED[]

@inline is_on_gpu(A::AbstractArray) = Gangway.ondevice(A) || Gangway.descend(is_on_gpu, A, false)
@inline is_on_gpu(_) = false

"Call the method of `f` that MPI.jl defines."
@inline original(f::F, arguments::Vararg{Any,N}) where {F,N} =
    invoke(f, NTuple{N,Any}, arguments...)

const AnyDatatype = Union{MPI.Datatype,API.MPI_Datatype}

"The plain value that a `ccall` would pass for a handle."
raw(::Type{T}, handle) where {T} = Base.unsafe_convert(T, Base.cconvert(T, handle))::T

as_integer(handle::Union{Ptr,UInt}) = UInt64(UInt(handle))
as_integer(handle::Cint) = UInt64(handle % UInt32)
as_datatype(number::UInt64) =
    API.MPI_Datatype <: Ptr ? API.MPI_Datatype(number) : number % API.MPI_Datatype

"A buffer and its datatype."
struct Place
    holder::Any
    keeper::Any # the datatype's object, which frees it when collected
    datatype::API.MPI_Datatype
    view::View
    element::Int # the size of an element if they count in the order of `A[:]`, and otherwise 0
end

address(place::Place) = place.view.region.base + place.view.offset
is_in_place(place::Place) = address(place) == reinterpret(Ptr{Cvoid}, API.MPI_IN_PLACE[])

function Place(data, datatype)
    handle = raw(API.MPI_Datatype, datatype)
    serves(data) && return gpu_place(data, datatype, handle)
    holder = Base.cconvert(API.MPIPtr, data)
    start = reinterpret(Ptr{Cvoid}, Base.unsafe_convert(API.MPIPtr, holder))
    unbounded = View(sizeof(View), 0, Gangway.GW_U8, Gangway.NULL, Gangway.host_region(start, 0), 0,
        Gangway.pad(()), Gangway.pad(()))
    return Place(holder, datatype, handle, unbounded, 0)
end

# To MPI.jl an array is the address of its first element, from which the datatype takes over. Only
# for a strided array with its elements' own datatype would that name the wrong ones.
function gpu_place(A::AbstractArray{T}, datatype, handle) where {T}
    view = Gangway.describe(A)
    view === nothing && Gangway.describable(A; receives = false) # which throws the reason
    step = Base.elsize(Vector{T})
    holder, is_dense = Gangway.root(A), lies_dense(view, step)
    has_address = A === holder || A isa SubArray && parent(A) === holder
    is_own_type = has_address && is_dense || handle == MPI.Datatype(T).val
    has_address || is_own_type || throw(ArgumentError("""
        a datatype describes memory, and so can't be laid over a $(nameof(typeof(A))); pass the GPU \
        array beneath it"""))
    in_order = is_own_type && !is_dense
    in_order && sizeof(T) != step &&
        throw(ArgumentError("MPI.jl can't take a strided view of $T, which arrays pad; pass a copy"))
    return Place(holder, datatype, handle, view, in_order ? step : 0)
end

function lies_dense(view::View, step::Int)
    view.type > Gangway.IN_PARTS && return false
    for axis in 1:view.axes
        view.extent[axis] == 1 || view.stride[axis] == step || return false
        step *= view.extent[axis]
    end
    return true
end

"What MPI does with a buffer on this rank."
@enum Role UNUSED READ WRITTEN REPLACED

"""
One of MPI's buffer arguments. Block `i` has `counts[i]` items, after the first `displs[i]`. MPI
leaves the `idle` blocks alone.
"""
struct Argument
    place::Place
    role::Role
    counts::Vector{Int}
    displs::Vector{Int}
    idle::Vector{Int}
end

const NONE = Int[]
const AT_START = Int[0]

unused(place::Place) = Argument(place, UNUSED, NONE, NONE, NONE)

whole(place::Place, role::Role, count::Integer) =
    role == UNUSED || is_in_place(place) ? unused(place) :
    Argument(place, role, Int[count], AT_START, NONE)

"An argument with `blocks` of `count` items each."
function divided(place::Place, role::Role, blocks::Int, count::Integer, ::Nothing, idle = NONE)
    isempty(idle) && return whole(place, role, blocks * Int(count))
    return Argument(place, role, fill(Int(count), blocks), Int(count) .* (0:(blocks - 1)), idle)
end

function divided(place::Place, role::Role, blocks::Int, counts, displs, idle = NONE)
    (role == UNUSED || is_in_place(place) || blocks == 0) && return unused(place)
    return Argument(place, role, first_values(counts, blocks), first_values(displs, blocks), idle)
end

first_values(list::Ptr, n::Int) = Int[unsafe_load(Ptr{Cint}(list), i) for i in 1:n]
first_values(list::Ref, n::Int) = first_values([list[]], n)

function first_values(list::AbstractArray, n::Int)
    length(list) >= n ||
        throw(ArgumentError("there are $n blocks, but only $(length(list)) counts or displacements"))
    return Int[list[begin + i] for i in 0:(n - 1)]
end

function extent(datatype::API.MPI_Datatype)
    bytes = Ref{API.MPI_Aint}()
    API.MPI_Type_get_extent(datatype, Ref{API.MPI_Aint}(), bytes)
    return Int(bytes[])
end

function Gangway.Side(argument::Argument)
    (; place, counts, displs, idle) = argument
    blocks = eachindex(counts)
    if place.element > 0
        return Gangway.Side(place.view, RawBlock[RawBlock(i in idle ? -1 : 0,
            displs[i] * place.element, counts[i] * place.element) for i in blocks])
    end
    # To the library, memory of no size is memory of unknown size.
    if place.view.region.bytes == 0 && Gangway.ondevice(place.holder) && any(>(0), counts)
        throw(ArgumentError("the call needs $(sum(counts)) items, but the array is empty"))
    end
    step, datatype = all(iszero, displs) ? 0 : extent(place.datatype), as_integer(place.datatype)
    return Gangway.Side(place.view,
        RawItems[RawItems(displs[i] * step, counts[i], datatype, i in idle) for i in blocks])
end

"What MPI gets for an argument. It keeps its own displacements and count unless they are given here."
struct Wire
    address::Ptr{Cvoid}
    datatype::API.MPI_Datatype
    displs::Union{Vector{Cint},Nothing}
    count::Union{Cint,Nothing}
end

Wire(address, datatype, displs = nothing) = Wire(address, datatype, displs, nothing)

function Wire(argument::Argument, wires::Gangway.Wires, reduces::Bool, is_first::Bool)
    (; place, role, counts) = argument
    # A GPU-aware MPICH would stage even the buffers that a reduction leaves unused on this rank.
    if reduces && role == UNUSED && !is_in_place(place)
        return Wire(is_first ? pointer(AT_START) : C_NULL, place.datatype)
    end
    side = role == READ ? Gangway.GW_SEND_AS_GIVEN : Gangway.GW_RECV_AS_GIVEN
    if role == UNUSED || wires.as_given & side != 0
        return Wire(address(place), place.datatype)
    end
    datatype = reduces || place.element > 0 ? place.datatype :
               as_datatype(Gangway.wire_datatype(as_integer(place.datatype)))
    displs = argument.displs === AT_START ? nothing : Vector{Cint}(Gangway.consecutive(counts))
    return Wire(role == READ ? wires.send : wires.recv, datatype, displs)
end

# MPI.jl's buffers refuse most strided views. These take those of GPU arrays.

const Wrapper{T} = Union{SubArray{T},PermutedDimsArray{T},Base.ReshapedArray{T},
    Base.ReinterpretArray{T},Gangway.Transpose{T},Gangway.Adjoint{T}}

all_elements(A::AbstractArray) = MPI.Buffer(A, length(A), MPI.Datatype(eltype(A)))

MPI.Buffer(A::Wrapper) = serves(A) ? all_elements(A) : throw(MethodError(MPI.Buffer, (A,)))

# For these views MPI.jl makes a datatype that is right only if their parent is dense.
const Rectangle = Tuple{Vararg{Union{Base.ScalarIndex,Base.Slice,AbstractUnitRange}}}
const RectangularView{T,N,P,I<:Rectangle} = SubArray{T,N,P,I,false}

for Kind in (Base.FastContiguousSubArray, Base.FastSubArray, RectangularView)
    @eval MPI.Buffer(A::$Kind{<:Any,<:Any,<:Wrapper}) =
        serves(A) ? all_elements(A) : invoke(MPI.Buffer, Tuple{$Kind}, A)
end

function MPI.UBuffer(A::Wrapper, count::Integer)
    serves(A) || return invoke(MPI.UBuffer, Tuple{AbstractArray,Integer}, A, count)
    return MPI.UBuffer(A, count, length(A) ÷ count, MPI.Datatype(eltype(A)))
end

function MPI.VBuffer(A::Wrapper, counts)
    serves(A) || return invoke(MPI.VBuffer, Tuple{AbstractArray,Any}, A, counts)
    @assert length(A) >= sum(counts)
    return MPI.VBuffer(A, counts, Gangway.consecutive(Gangway.int64s(counts)))
end

for (Send, Recv) in ((:Wrapper, :AbstractArray), (:AbstractArray, :Wrapper), (:Wrapper, :Wrapper))
    @eval MPI.RBuffer(send::$Send{T}, recv::$Recv{T}) where {T} =
        reduction_buffer(send, recv, Tuple{AbstractArray{T},AbstractArray{T}})
end

MPI.RBuffer(send::MPI.InPlace, recv::Wrapper{T}) where {T} =
    reduction_buffer(send, recv, Tuple{MPI.InPlace,AbstractArray{T}})
MPI.RBuffer(send::Wrapper{T}, recv::Nothing) where {T} =
    reduction_buffer(send, recv, Tuple{AbstractArray{T},Nothing})

@inline function reduction_buffer(send, recv, signature::Type)
    serves(send) || serves(recv) || return invoke(MPI.RBuffer, signature, send, recv)
    arrays = filter(A -> A isa AbstractArray, (send, recv))
    @assert all(A -> length(A) == length(arrays[1]) && (serves(A) || stride(A, 1) == 1), arrays)
    return MPI.RBuffer(send, recv, length(arrays[1]), MPI.Datatype(eltype(arrays[1])))
end
