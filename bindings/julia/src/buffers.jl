struct InPlace end

"In place of a buffer: this rank's data is already where it belongs in the other buffer."
const IN_PLACE = InPlace()

"""
    Buffer(data, count = length(data))

The first `count` elements of an array or `Ref`. Calls take these as they are, so a `Buffer` is
needed only to pass a count.
"""
struct Buffer{A}
    data::A
    count::Int

    @inline function Buffer(given, count::Integer)
        data = incoming(given)
        0 <= count <= capacity(data) || too_short(capacity(data), count)
        return new{typeof(data)}(data, count)
    end
end

Buffer(data) = Buffer(data, capacity(incoming(data)))
Buffer(buffer::Union{Buffer,InPlace,Nothing}) = buffer

"`Buffer(data)`, also for a string or a plain value."
Buffer_send(data) = Buffer(outgoing(data))

@noinline too_short(held::Int, needed::Integer) =
    throw(ArgumentError("the call needs $needed elements, but the array holds $held"))

"""
    UBuffer(data, count)

An array divided into blocks of `count` elements, one for each rank. Elements after the last rank's
block are left alone.
"""
struct UBuffer{A}
    data::A
    count::Int
end

UBuffer(data, count::Integer) = UBuffer{typeof(data)}(data, count)
UBuffer(absent::Union{InPlace,Nothing}) = absent
Base.similar(buffer::UBuffer) = UBuffer(similar(buffer.data), buffer.count)

"""
    VBuffer(data, counts, [displs])

An array divided into blocks: rank `r` has `counts[r + 1]` elements, which follow the first
`displs[r + 1]` elements of `data[:]`. By default the blocks follow each other.
"""
struct VBuffer{A}
    data::A
    counts::Vector{Int64}
    displs::Vector{Int64}
end

int64s(values) = vec(Int64[value for value in values])
consecutive(counts::Vector{Int64}) = cumsum(counts) - counts

VBuffer(data, counts, displs = consecutive(int64s(counts))) =
    VBuffer{typeof(data)}(data, int64s(counts), int64s(displs))
VBuffer(absent::Union{InPlace,Nothing}) = absent

const Data = Union{AbstractArray,Base.RefValue,Buffer}

"What a call returns for a buffer argument."
@inline contents(buffer::Union{Buffer,UBuffer,VBuffer}) = buffer.data
@inline contents(data) = data

@inline capacity(data::Union{AbstractArray,Base.RefValue}) = Int(length(data))
@inline capacity(buffer::Buffer) = buffer.count

Base.eltype(::Type{Buffer{A}}) where {A} = eltype(A)
@inline root(buffer::Buffer) = root(buffer.data)
@inline layout(buffer::Buffer) = prefix(layout(buffer.data), buffer.count)

"An argument that receives, as `Data`."
@inline incoming(data::Data) = data
incoming(element::Base.RefArray) = view(element.x, element.i:element.i)
incoming(other) = throw(ArgumentError(not_a_buffer(other)))

not_a_buffer(other) = "expected an array or a Ref, but got a $(typeof(other))"
not_a_buffer(::Ptr) = "a pointer has no length or owner; make an array of it with unsafe_wrap"
not_a_buffer(::InPlace) = "IN_PLACE can't stand for this buffer on this rank"
not_a_buffer(::Nothing) = "this rank needs an array or a Ref, but got nothing"

"An argument that is only read, as `Data`."
@inline outgoing(data::Union{Data,Ref,InPlace,Nothing}) = incoming(data)
@inline outgoing(text::Text) = codeunits(text)
@inline outgoing(value) = isbits(value) ? Ref(value) : incoming(value)

"A number of neighbours, where a communicator would stand for all its ranks."
struct Degree
    count::Int
end

@inline block_count(comm) = Int(known_shape(comm).size)
@inline block_count(degree::Degree) = degree.count

@inline first_blocks(data, count::Int, peers) = Buffer(data, widemul(count, block_count(peers)))

"The blocks of all `peers`. A plain array has blocks as long as `own`, unless that is `IN_PLACE`."
@inline function all_blocks(buffer, own::Union{Data,InPlace}, peers)
    buffer isa UBuffer && return first_blocks(buffer.data, buffer.count, peers)
    return own isa InPlace ? incoming(buffer) : first_blocks(buffer, capacity(own), peers)
end

"`buffer`, once it is certain that the library can read a count and a start for each of `peers`."
function varying_blocks(buffer::VBuffer, peers)
    blocks, counts, displs = block_count(peers), length(buffer.counts), length(buffer.displs)
    min(counts, displs) >= blocks || throw(ArgumentError(
        "the VBuffer has $counts counts and $displs displacements, but there are $blocks " *
        (peers isa Degree ? "neighbours" : "ranks")))
    return buffer
end

varying_blocks(other, _) =
    throw(ArgumentError("expected a VBuffer(array, counts), but got a $(typeof(other))"))
