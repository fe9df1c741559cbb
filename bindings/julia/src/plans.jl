# Exchange plans, which are persistent requests.

"""
    Link(peer, send, recv; sendtag = 0, recvtag = 0)

What a plan sends to one rank and receives from it; either may be `nothing`. Between two ranks,
sends meet receives in the order of their tags, and for equal tags in the order of the list.
"""
struct Link
    peer::Int32
    send::Any # both are checked by Exchange_init, which can tell the peer of a fault
    recv::Any
    sendtag::Int32
    recvtag::Int32

    function Link(peer::Integer, send, recv; sendtag::Integer = 0, recvtag::Integer = 0)
        @nospecialize
        return new(lower_rank(peer), send, recv, sendtag, recvtag)
    end
end

Link(link::Link) = link
Link(@nospecialize(link::Tuple{Integer,Any,Any})) = Link(link[1], link[2], link[3])
Link(other) =
    throw(ArgumentError("expected (peer, send, recv) or a Link, but got a $(typeof(other))"))

"The library's `gw_link`."
struct RawLink
    size::UInt32
    peer::Int32
    send::Ptr{View}
    recv::Ptr{View}
    send_tag::Int32
    recv_tag::Int32
    send_indices::Ptr{RawIndices}
    recv_indices::Ptr{RawIndices}
end

"The address of view `i` in a list, which describes `data`."
view_at(views::Ptr{View}, i::Int, @nospecialize(data)) =
    data === nothing ? Ptr{View}(0) : views + (i - 1) * sizeof(View)

"Like `transfer_lists`, for a call that makes `request` a plan."
function new_plan(call::F, request::AbstractRequest, sends, recvs, comm) where {F}
    make_room()
    transfer_lists(call, Persistent(nothing, request), sends, recvs, comm)
    binding(request).is_plan = true
    return count_made()
end

"""
    Exchange_init(links, comm, [request]; op = nothing, tag = ANY_TAG) -> plan

A plan that moves a list of `(peer, send, recv)` or `Link`s with one pack launch, one unpack launch
and one message for each peer. A peer may be this rank or `PROC_NULL`, and may come more than once.
It waits for the peers to make their plans, and throws on both sides if their sizes disagree.

A side may be a view by a list of indices, such as `view(A, indices)` or `view(A, :, indices)`. The
list is checked and copied now. With `op`, such as `+` or `max`, what arrives is combined into the
receiver in a fixed order, and an index may repeat. What is sent is the value before the run.

Use it with `Run`, with `Start` and `Wait`, or with `Enqueue`. `Rebind!` swaps its arrays. With
`ANY_TAG` each plan gets tags of its own, so plans may be started in any order.
"""
function Exchange_init(given, comm, request::AbstractRequest = Request(); op = nothing,
    tag::Integer = ANY_TAG)
    @nospecialize op
    entries, own = vec(Any[entry for entry in given]), own_comm(comm)
    before = own.collectives
    try
        links = Link[Link(entry) for entry in entries]
        sides = Any[link_side(outgoing, link.send) for link in links]
        append!(sides, (link_side(incoming, link.recv) for link in links))
        foreach(check_selection, sides)
        exchange_init(links, sides, op === nothing ? NULL : plan_operator(op), tag, comm, request)
    catch
        own.collectives == before && refuse_links(entries, tag, comm)
        rethrow()
    end
    return request
end

link_side(accept, @nospecialize(given)) =
    given === nothing ? nothing : select_listed(accept(native(given)))

"`sides` holds what all links send, and then what they receive."
function exchange_init(links::Vector{Link}, sides::Vector{Any}, op::Handle, tag, comm, request)
    n, size = length(links), sizeof(RawLink)
    arrays = Any[array_of(side) for side in sides]
    new_plan(request, arrays[1:n], arrays[n+1:end], comm) do from, to, via
        with_indices(sides) do indices
            raw = map(enumerate(links)) do (i, link)
                RawLink(size, link.peer, view_at(from, i, link.send), view_at(to, i, link.recv),
                    link.sendtag, link.recvtag, indices[i], indices[n+i])
            end
            if op == NULL
                @blocking gw_exchange_init(n, raw, size, lower_tag(tag), Issuing(comm), via.request)
            else
                @blocking gw_combine_init(n, raw, size, op, lower_tag(tag), Issuing(comm), via.request)
            end
        end
    end
end

"The peer of what was meant to be a link, as far as it can be made out."
known_peer(link::Link) = link.peer
function known_peer(@nospecialize(entry))
    peer = entry isa Union{Tuple,Vector{Any}} && !isempty(entry) ? first(entry) : nothing
    return peer isa Integer && 0 <= peer <= typemax(Int32) ? Int32(peer) : Int32(GW_PROC_NULL)
end

"Fail the peers' plans, by one that the library refuses for its lack of an operator."
function refuse_links(entries::Vector{Any}, tag, comm)
    size = sizeof(RawLink)
    raw = RawLink[RawLink(size, known_peer(entry), C_NULL, C_NULL, 0, 0, C_NULL, C_NULL) for entry in entries]
    failing() do
        @blocking gw_combine_init(length(raw), raw, size, NULL, lower_tag(tag), comm, Ref(NULL))
    end
end
