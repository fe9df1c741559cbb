"""
    Status

What a completed transfer reports: `source`, `tag` and `error`. See also `Get_count` and
`Test_cancelled`.

A call that has a `status` argument takes `nothing`, a `Ref{Status}` to fill in, or the type
`Status`, which adds the status to its results.
"""
struct Status
    size::UInt32
    error::Int32
    source::Int32
    tag::Int32
    bytes::Int64
    cancelled::Int32
    reserved::Int32
end

const STATUS_ZERO = Status(sizeof(Status), 0, 0, 0, 0, 0, 0)
const SUCCESS = GW_OK

@inline function Base.getproperty(status::Status, name::Symbol)
    name in (:source, :MPI_SOURCE) && return lift_rank(getfield(status, :source))
    name in (:tag, :MPI_TAG) && return lift_tag(getfield(status, :tag))
    return getfield(status, name === :MPI_ERROR ? :error : name)
end

Base.show(io::IO, status::Status) = print(io, "Status(source = ", status.source, ", tag = ",
    status.tag, ", bytes = ", status.bytes, ", error = ", status.error, ")")

Get_source(status::Status) = Int(status.source)
Get_tag(status::Status) = Int(status.tag)
Get_error(status::Status) = Int(status.error)

"The number of elements of type `T` in the message, or `UNDEFINED` if that is no whole number."
Get_count(status::Status, ::Type{T}) where {T} =
    status.bytes % sizeof(T) == 0 ? Int(status.bytes ÷ sizeof(T)) : Int(UNDEFINED)

"Whether `Cancel!` withdrew the transfer."
Test_cancelled(status::Status) = status.cancelled != 0

const StatusArgument = Union{Nothing,Ref{Status},Type{Status}}
const StatusesArgument = Union{Nothing,Vector{Status},Type{Status}}

"Where the library writes the status, or the statuses of `count` requests."
@inline status_slot(::Nothing, count::Int = 1) = Ptr{Status}(0)
@inline status_slot(::Type{Status}) = Ref(STATUS_ZERO)
@inline status_slot(status::Ref{Status}) = (status[] = STATUS_ZERO; status)
status_slot(::Type{Status}, count::Int) = fill(STATUS_ZERO, count)
function status_slot(statuses::Vector{Status}, count::Int)
    length(statuses) >= count ||
        throw(ArgumentError("there are $count requests, but room for $(length(statuses)) statuses"))
    return statuses
end

"The `results` of a call, followed by the status in `slot` if the caller asked for it by type."
@inline function with_status(status, slot, results...)
    all = status isa Type ? (results..., slot isa Vector ? slot : slot[]) : results
    return length(all) == 0 ? nothing : length(all) == 1 ? all[1] : all
end
