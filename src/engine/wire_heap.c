/* The heap protocol as the pipeline's communicate step. heap/schedule.h says how it works. */
#include "engine/progress.h"
#include "engine/reduction.h"
#include "engine/symmetric.h"
#include "engine/wire.h"
#include "heap/collective.h"

static void find_home(const struct call *call, int64_t send_bytes, struct heap_call *own)
{
    const struct symmetric *home = symmetric_find(call->comm, own->send, send_bytes);
    if (!home || (home->heap->memory != GW_MEMORY_HOST) != call->on_gpu ||
        (own->kind == COLLECTIVE_ALLREDUCE && !heap_holds(home->heap, own->recv, own->length)))
        return;
    own->home = home->heap;
    own->home_number = home->number;
}

static struct heap_call describe(const struct transfer *transfer)
{
    const struct call *call = transfer->call;
    const struct transfer_side *send = &transfer->sides[SEND];
    struct heap_call own = {call->operation->kind,      send->wire,
                            transfer->sides[RECV].wire, transfer->block,
                            .type = call->type,         .op = call->op,
                            .root = call->root,         .round = call->comm->chunk};
    if (own.kind == COLLECTIVE_BCAST)
        own.send = own.recv = call->comm->rank == call->root ? own.send : own.recv;
    if (own.kind == COLLECTIVE_REDUCE_SCATTER) {
        own.first = send->pieces.items[call->comm->rank].at;
        own.bytes = transfer->block;
        own.length = send->pieces.bytes;
    }
    if (own.length > 0)
        find_home(call, MAX(send->pieces.bytes, own.length), &own);
    return own;
}

static gw_status on_gpu(const struct transfer *transfer)
{
    struct team *team = transfer->call->comm->team;
    struct heap_call call = describe(transfer);
    struct patience patience = {.idle = progress_spin};
    TRY(device_own_stream(transfer->device, &patience.stream));
    TRY(progress_await_lane(&team->lane));
    return heap_collective(team->on_gpu, &call, &patience);
}

/* Within each node, then among the nodes' first ranks, and then from those to the others. */
static gw_status finish_across_nodes(const struct transfer *transfer, struct heap_call own)
{
    struct team *team = transfer->call->comm->team;
    const int64_t most = INT64_C(1) << 30; /* bytes, so that the count fits an int */
    int64_t element = type_bytes(own.type);
    gw_status status = GW_OK;
    for (int64_t at = 0; team->node.local.rank == 0 && at < own.length && status == GW_OK;
         at += most) {
        struct mpi_collective native = {COLLECTIVE_ALLREDUCE, .recv = own.recv + at,
                                        .in_place = true,
                                        .count = MIN(most, own.length - at) / element};
        status = reduction_describe(transfer->call, element, &native);
        if (status == GW_OK)
            status = wire_collective_check(mpi->collective(&native, team->node.leaders, NULL));
    }
    int64_t worst = status;
    heap_meet(team->host, &worst, 1, progress_spin);
    if (worst != GW_OK)
        return status != GW_OK ? status
                               : fail(worst, "the reduction between the nodes failed on rank %d",
                                      node_member(&team->node, 0));
    own.kind = COLLECTIVE_BCAST;
    own.op = OP_NONE;
    own.send = own.recv;
    own.root = 0;
    return heap_collective(team->host, &own, &(struct patience){.idle = progress_spin});
}

gw_status wire_heap(struct transfer *transfer)
{
    struct team *team = transfer->call->comm->team;
    gw_status status = GW_OK;
    if (transfer->call->on_gpu) {
        ON_DEVICE(status, transfer->device, on_gpu(transfer));
        return status;
    }
    struct heap_call call = describe(transfer);
    TRY(heap_collective(team->host, &call, &(struct patience){.idle = progress_spin}));
    return node_is_whole(&team->node) ? GW_OK : finish_across_nodes(transfer, call);
}

gw_status wire_heap_queue(struct transfer *transfer, gw_stream stream)
{
    struct heap_call call = describe(transfer);
    return heap_collective_queue(transfer->call->comm->team->on_gpu, &call,
                                 &(struct patience){progress_spin, stream, progress_allows_spin()});
}
