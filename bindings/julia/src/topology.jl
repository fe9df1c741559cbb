int32s(values) = Int32[value for value in values]

"A copy of `dims` with its zeros filled in, as evenly as can be, to make a grid of `ranks`."
function Dims_create(ranks::Integer, dims)
    filled = vec(int32s(dims))
    @call gw_dims_create(ranks, length(filled), filled)
    return filled
end

"Collective. Arrange the ranks in a grid of `dims`. Those beyond it get `COMM_NULL`."
function Cart_create(comm, dims; periodic = map(_ -> false, dims), reorder = false)
    length(dims) == length(periodic) ||
        throw(ArgumentError("dims has $(length(dims)) axes but periodic has $(length(periodic))"))
    return new_comm() do cart
        @blocking gw_cart_create(comm, length(dims), int32s(dims), int32s(periodic), reorder, cart)
    end
end

"The number of axes of the grid."
function Cartdim_get(comm)
    own = own_comm(comm)
    own.axes >= 0 && own.handle != NULL && return Int(own.axes)
    axes = output(axes -> @waiting(gw_cart_axes(comm, axes)), Int32)
    axes == UNDEFINED &&
        throw(ArgumentError("the communicator is not Cartesian; make one with Cart_create"))
    own.axes = axes
    return Int(axes)
end

"The grid's `(dims, periods, coords)`, where `coords` are this rank's, from 0."
function Cart_get(comm)
    axes = Cartdim_get(comm)
    dims, periods, coords = ntuple(_ -> zeros(Int32, axes), 3)
    @waiting gw_cart_get(comm, axes, dims, periods, coords)
    return dims, periods, coords
end

"The coordinates of `rank` in the grid, from 0."
function Cart_coords(comm, rank::Integer = Comm_rank(comm))
    coords = zeros(Int32, Cartdim_get(comm))
    @waiting gw_cart_coords(comm, rank, length(coords), coords)
    return Int.(coords)
end

"The rank at `coords`, which count from 0 and wrap round on periodic axes."
function Cart_rank(comm, coords)
    return Int(output(Int32) do rank
        @waiting gw_cart_rank(comm, length(coords), int32s(coords), rank)
    end)
end

"The ranks `(source, dest)` that lie `step` before and after this one along `axis`, from 0."
function Cart_shift(comm, axis::Integer, step::Integer)
    source, dest = Ref{Int32}(), Ref{Int32}()
    @waiting gw_cart_shift(comm, axis, step, source, dest)
    return Int(lift_rank(source[])), Int(lift_rank(dest[]))
end

"Collective. Split the grid into sub-grids of the axes for which `keep` is true."
function Cart_sub(comm, keep)
    return new_comm() do sub
        @blocking gw_cart_sub(comm, length(keep), int32s(keep), sub)
    end
end

struct Unweighted end

"In place of weights: the graph has none."
const UNWEIGHTED = Unweighted()

"In place of weights: the graph has them, but this rank has no such edges."
const WEIGHTS_EMPTY = ()

function check_weights(given, ranks)
    weights = native(given)
    weights isa Unweighted && return Ptr{Int32}(0)
    length(weights) == length(ranks) ||
        throw(ArgumentError("there are $(length(weights)) weights for $(length(ranks)) neighbours"))
    return weights
end

# The spare value gives an empty list an address.
weights_in(weights::Ptr) = weights
weights_in(weights) = Int32[int32s(weights); 0]

"""
    Dist_graph_create_adjacent(comm, sources, destinations; source_weights = UNWEIGHTED,
                               destination_weights = UNWEIGHTED, reorder = false)

Collective. A distributed graph, in which this rank receives from `sources` and sends to
`destinations`. Other keywords are hints to MPI, and are ignored.
"""
function Dist_graph_create_adjacent(comm, sources, destinations; source_weights = UNWEIGHTED,
    destination_weights = UNWEIGHTED, reorder = false, hints...)
    inward = weights_in(check_weights(source_weights, sources))
    outward = weights_in(check_weights(destination_weights, destinations))
    return new_comm() do graph
        @blocking gw_dist_graph_create_adjacent(comm, length(sources), int32s(sources), inward,
            length(destinations), int32s(destinations), outward, reorder, graph)
    end
end

"""
    Dist_graph_create(comm, sources, degrees, destinations; weights = UNWEIGHTED, reorder = false)

Collective. A distributed graph of which any rank may name any edge: `sources[i]` sends to the next
`degrees[i]` of `destinations`. A rank's neighbours are in the order of the ranks that named them.
"""
function Dist_graph_create(comm, sources, degrees, destinations; weights = UNWEIGHTED,
    reorder = false, hints...)
    ranks, weighted = Comm_size(comm), !(native(weights) isa Unweighted)
    lists = refusing(_ -> edges_by_rank(ranks, sources, degrees, destinations, weights), comm, true)
    counts = Alltoall(map(length, lists), comm)
    edges = Alltoallv!(VBuffer(reduce(vcat, lists), map(length, lists)),
        VBuffer(Vector{Edge}(undef, sum(counts)), counts), comm)
    inward, outward = filter(edge -> !edge.leaves, edges), filter(edge -> edge.leaves, edges)
    peers(list) = [edge.peer for edge in list]
    weights_of(list) = weighted ? [edge.weight for edge in list] : UNWEIGHTED
    return Dist_graph_create_adjacent(comm, peers(inward), peers(outward); reorder,
        source_weights = weights_of(inward), destination_weights = weights_of(outward))
end

"An edge, as one of its ends sees it."
const Edge = @NamedTuple{peer::Int32, weight::Int32, leaves::Bool}

function edges_by_rank(ranks::Int, sources, degrees, destinations, given)
    length(degrees) == length(sources) && all(>=(0), degrees) && sum(degrees; init = 0) == length(destinations) ||
        throw(ArgumentError("each of the $(length(sources)) sources needs a degree, and those must \
            add up to the $(length(destinations)) destinations"))
    weights = check_weights(given, destinations)
    froms = [source for (source, degree) in zip(sources, degrees) for _ in 1:degree]
    lists = [Edge[] for _ in 1:ranks]
    for (from, to, weight) in zip(froms, destinations, weights isa Ptr ? Iterators.repeated(0) : weights)
        0 <= from < ranks && 0 <= to < ranks ||
            throw(ArgumentError("the edge from $from to $to is not within the $ranks ranks"))
        push!(lists[from + 1], (peer = to, weight, leaves = true))
        push!(lists[to + 1], (peer = from, weight, leaves = false))
    end
    return lists
end

"This rank's `(indegree, outdegree, weighted)` in a distributed graph, or on a grid."
function Dist_graph_neighbors_count(comm)
    indegree, outdegree, weighted = Ref{Int32}(), Ref{Int32}(), Ref{Int32}()
    @waiting gw_dist_graph_neighbors_count(comm, indegree, outdegree, weighted)
    return indegree[], outdegree[], weighted[] != 0
end

"""
    Dist_graph_neighbors!(comm, sources, [source_weights], destinations, [destination_weights])

`Dist_graph_neighbors` into vectors of `Int32`, as far as they have room.
"""
function Dist_graph_neighbors!(comm, sources::Vector{Int32}, source_weights,
    destinations::Vector{Int32}, destination_weights)
    inward::Union{Ptr,Vector{Int32}} = check_weights(source_weights, sources)
    outward::Union{Ptr,Vector{Int32}} = check_weights(destination_weights, destinations)
    @waiting gw_dist_graph_neighbors(comm, length(sources), sources, inward, length(destinations),
        destinations, outward)
    indegree, outdegree, _ = Dist_graph_neighbors_count(comm)
    for (ranks, degree) in ((sources, indegree), (destinations, outdegree))
        replace!(lift_rank, view(ranks, 1:min(degree, length(ranks))))
    end
    return sources, source_weights, destinations, destination_weights
end

Dist_graph_neighbors!(comm, sources, destinations) =
    Dist_graph_neighbors!(comm, sources, UNWEIGHTED, destinations, UNWEIGHTED)

"This rank's `(sources, source_weights, destinations, destination_weights)`."
function Dist_graph_neighbors(comm)
    indegree, outdegree, weighted = Dist_graph_neighbors_count(comm)
    room(degree) = zeros(Int32, degree), weighted ? zeros(Int32, degree) : UNWEIGHTED
    return Dist_graph_neighbors!(comm, room(indegree)..., room(outdegree)...)
end
