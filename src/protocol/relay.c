#include "protocol/relay.h"

#include "object/channel.h"
#include "object/tags.h"
#include "object/team.h"
#include "protocol/protocols.h"

#include <stdlib.h>

static gw_status tell_addresses(struct communicator *comm)
{
    TRY(team_need(comm));
    TRY(channel_need(comm));
    struct team_address own = {comm->channel->rank, 0};
    struct team_address *all = malloc((size_t)comm->size * sizeof *all);
    gw_status status =
        group_share_failure(communicator_group(comm),
                            all ? tag_take(0, &own.tag) : fail(GW_ERR_NO_MEMORY, "out of memory"));
    if (status == GW_OK)
        status = group_gather(communicator_group(comm), &own, sizeof own, all);
    if (status == GW_OK) {
        comm->team->addresses = all;
        comm->team->own_tag = own.tag;
    } else {
        tag_give(own.tag);
        free(all);
    }
    return status;
}

gw_status relay_set_up(struct call *call)
{
    const struct team *team = call->comm->team;
    if (call->comm->size == 1 || (team && team->addresses))
        return GW_OK;
    TRY(protocol_may_set_up(call));
    return tell_addresses(call->comm);
}

static void post(struct relay *relay, enum side side, int32_t peer, char *data, int64_t bytes)
{
    const struct communicator *comm = relay->comm;
    if (bytes == 0 || relay->status != GW_OK)
        return;
    struct team_address theirs = comm->team->addresses[peer];
    struct mpi_message message = {data, bytes, GW_U8, theirs.rank,
                                  .tag = side == SEND ? theirs.tag : comm->team->own_tag};
    mpi_handle *request = &relay->requests[relay->count];
    relay->status =
        mpi_check(side == SEND ? mpi->isend(&message, comm->channel->native, request)
                               : mpi->irecv(&message, comm->channel->native, NULL, request));
    relay->count += relay->status == GW_OK;
    if (side == RECV)
        relay->receives = relay->count;
}

void relay_receive(struct relay *relay, int32_t from, char *data, int64_t bytes)
{
    post(relay, RECV, from, data, bytes);
}

void relay_send(struct relay *relay, int32_t to, char *data, int64_t bytes)
{
    post(relay, SEND, to, data, bytes);
}

/* Whatever has failed, MPI must have let go of the memory before that is given back. */
gw_status relay_wait(struct relay *relay)
{
    bool cancels = relay->status != GW_OK;
    for (int32_t i = 0; cancels && i < relay->receives; i++)
        mpi->cancel(relay->requests[i]);
    for (int32_t i = 0; i < relay->count; i++)
        while (relay->requests[i] != mpi_library.facts.null_request) {
            int code = mpi->complete(&relay->requests[i], true, false, NULL);
            if (relay->status == GW_OK)
                relay->status = collective_check(code);
        }
    relay->count = relay->receives = 0;
    return relay->status;
}

/* A rank that has the slices of `had` ranks from its own on gets the next ones from that far away.
 */
gw_status relay_share(struct relay *relay, const struct slices *slices, char *wire)
{
    int32_t ranks = slices->ranks;
    int32_t rank = relay->comm->rank;
    for (int32_t level = halvings(ranks); level > 0; level--) {
        int32_t had = halved(ranks, level);
        int32_t count = halved(ranks, level - 1) - had;
        struct arc in = slices_arc(slices, rank + had, count);
        struct arc out = slices_arc(slices, rank, count);
        for (const struct span *part = in.parts; part < in.parts + 2; part++)
            relay_receive(relay, (rank + had) % ranks, wire + part->at, part->bytes);
        for (const struct span *part = out.parts; part < out.parts + 2; part++)
            relay_send(relay, (rank + ranks - had) % ranks, wire + part->at, part->bytes);
        TRY(relay_wait(relay));
    }
    return GW_OK;
}

/*
 * A range of places is halved again and again. The half without its leader gets its first place as
 * one, so every branch carries one span. A root that is no owner has a place after the last.
 */
void tree_make(const struct slices *slices, int32_t root, int32_t rank, struct tree *tree)
{
    const struct peers owners = slices->owners;
    const int32_t count = peers_below(owners, slices->ranks);
    const struct slices by_place = {count + 1, ALL_PEERS, slices->width, slices->bytes};
    int32_t leader = peers_include(owners, root) ? peers_below(owners, root) : count;
    int32_t own = rank == root ? leader : peers_below(owners, rank);
    int32_t leading_rank = root;
    tree->child_count = 0;
    tree->parent = (struct branch){root, {0, 0}};
    for (int32_t low = 0, high = MAX(count, leader + 1); high - low > 1;) {
        int32_t middle = low + (high - low + 1) / 2;
        int32_t first = leader < middle ? middle : low;
        int32_t end = leader < middle ? high : middle;
        struct branch branch = {owners.first + first * owners.every,
                                slices_between(&by_place, first, end)};
        if (own == leader)
            tree->children[tree->child_count++] = branch;
        if (own == first)
            tree->parent = (struct branch){leading_rank, branch.span};
        if (own >= first && own < end) {
            leader = first;
            leading_rank = branch.rank;
        }
        *(own < middle ? &high : &low) = middle;
    }
}

static gw_status with_children(struct relay *relay, enum side side, const struct tree *tree,
                               char *data)
{
    for (const struct branch *child = tree->children; child < tree->children + tree->child_count;
         child++)
        post(relay, side, child->rank, data + (child->span.at - tree->parent.span.at),
             child->span.bytes);
    return relay_wait(relay);
}

gw_status relay_gather(struct relay *relay, const struct tree *tree, char *data)
{
    TRY(with_children(relay, RECV, tree, data));
    relay_send(relay, tree->parent.rank, data, tree->parent.span.bytes);
    return relay_wait(relay);
}

gw_status relay_scatter(struct relay *relay, const struct tree *tree, char *data)
{
    relay_receive(relay, tree->parent.rank, data, tree->parent.span.bytes);
    TRY(relay_wait(relay));
    return with_children(relay, SEND, tree, data);
}
