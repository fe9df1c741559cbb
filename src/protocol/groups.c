/*
 * The mpi protocol for a chunk that moves the blocks of only some ranks. MPI's v-collectives could,
 * but each call costs them a look at every rank, and in a ring or pairwise also a step.
 */
#include "protocol/groups.h"

#include "protocol/local.h"
#include "protocol/protocols.h"
#include "protocol/relay.h"

static struct slices slices_of(const struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    int32_t count = peers_below(transfer->peers, call->comm->size);
    return (struct slices){call->comm->size, transfer->peers, call->block, count * call->block};
}

/* The side that has one block. */
static enum side narrow_side(const struct call *call)
{
    return call->operation->sides[SEND].shape == SHAPE_ONE ? SEND : RECV;
}

static bool forwards(const struct call *call)
{
    return operation_has_root(call->operation) && call->comm->rank != call->root;
}

/* The first chunk is the largest. */
static gw_status prepare(struct transfer *transfer)
{
    struct call *call = &transfer->call;
    struct workspace *workspace = transfer->workspace;
    int64_t count = peers_below(transfer->peers, call->comm->size);
    if (!workspace->posted)
        TRY(call_array(call, MAX(2 * count, RELAY_MESSAGES), sizeof *workspace->posted,
                       (void **)&workspace->posted));
    if (workspace->work || !forwards(call))
        return GW_OK;
    bool on_gpu = route_wire_on_gpu(&transfer->routes[narrow_side(call)]);
    return scratch_take(on_gpu ? GW_MEMORY_DEVICE : GW_MEMORY_HOST, transfer->device,
                        (count / 2 + 1) * call->block, &workspace->work);
}

static gw_status copy_block(struct transfer *transfer, char *to, const char *from)
{
    struct local local = {transfer, .on_gpu = route_wire_on_gpu(&transfer->routes[SEND]) ||
                                              route_wire_on_gpu(&transfer->routes[RECV])};
    local_copy(&local, to, from, transfer->call.block);
    return local_finish(&local);
}

/* From this rank's send wire to its receive wire, if the chunk has its block. */
static gw_status keep_own(struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    char *places[SIDES];
    if (!peers_include(transfer->peers, call->comm->rank) || call->keeps_recv)
        return GW_OK;
    for (enum side side = SEND; side < SIDES; side++) {
        places[side] = transfer->routes[side].wire;
        if (call->operation->sides[side].shape == SHAPE_EQUAL)
            places[side] += peers_below(transfer->peers, call->comm->rank) * call->block;
    }
    return copy_block(transfer, places[RECV], places[SEND]);
}

/* Each rank starts with another of its peers, so that they don't all send to one at a time. */
static gw_status trade(struct transfer *transfer, struct relay *relay)
{
    const struct call *call = &transfer->call;
    const struct peers peers = transfer->peers;
    int32_t count = peers_below(peers, call->comm->size);
    for (int side = RECV; side >= SEND; side--)
        for (int32_t i = 0; i < count; i++) {
            int32_t place = (i + call->comm->rank / peers.every) % count;
            int32_t peer = peers.first + place * peers.every;
            if (peer != call->comm->rank)
                (side == RECV ? relay_receive : relay_send)(
                    relay, peer, transfer->routes[side].wire + place * call->block, call->block);
        }
    return relay_wait(relay);
}

static gw_status through_tree(struct transfer *transfer, struct relay *relay)
{
    const struct call *call = &transfer->call;
    const struct slices slices = slices_of(transfer);
    struct tree tree;
    tree_make(&slices, call->root, call->comm->rank, &tree);
    enum side narrow = narrow_side(call);
    enum side wide = narrow == SEND ? RECV : SEND;
    char *own = transfer->routes[forwards(call) ? narrow : wide].wire;
    char *data = forwards(call) && tree.child_count > 0 ? transfer->workspace->work->data : own;
    if (narrow == RECV) {
        TRY(relay_scatter(relay, &tree, data));
        return copy_block(transfer, own, data);
    }
    TRY(copy_block(transfer, data, own));
    return relay_gather(relay, &tree, data);
}

static gw_status post(struct transfer *transfer)
{
    const struct call *call = &transfer->call;
    struct relay relay = {call->comm, .requests = transfer->workspace->posted};
    TRY(communicator_check_alive(call->comm));
    if (!forwards(call))
        TRY(keep_own(transfer));
    if (operation_has_root(call->operation))
        return through_tree(transfer, &relay);
    if (call->operation->sides[SEND].shape == SHAPE_EQUAL)
        return trade(transfer, &relay);
    const struct slices slices = slices_of(transfer);
    return relay_share(&relay, &slices, transfer->routes[RECV].wire);
}

const struct protocol protocol_mpi_in_groups = {
    .name = "mpi",
    .prepare = prepare,
    .post = post,
};
