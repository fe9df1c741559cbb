/* The rccl protocol: collectives by RCCL or NCCL, which are work on a stream. */
#include "protocol/rccl.h"

#include "base/log.h"
#include "object/state.h"
#include "pipeline/workspace.h"
#include "protocol/notices.h"
#include "protocol/protocols.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    bool served;
    enum ccl_kind kind;
} kinds[COLLECTIVE_KINDS] = {
    [COLLECTIVE_BCAST] = {true, CCL_BCAST},
    [COLLECTIVE_ALLGATHER] = {true, CCL_ALLGATHER},
    [COLLECTIVE_ALLTOALL] = {true, CCL_ALLTOALL},
    [COLLECTIVE_ALLTOALLV] = {true, CCL_ALLTOALL},
    [COLLECTIVE_REDUCE] = {true, CCL_REDUCE},
    [COLLECTIVE_ALLREDUCE] = {true, CCL_ALLREDUCE},
    [COLLECTIVE_REDUCE_SCATTER_BLOCK] = {true, CCL_REDUCE_SCATTER},
};

/* The newest comes first. */
static struct membership *memberships;
static pthread_mutex_t membership_lock = PTHREAD_MUTEX_INITIALIZER;

static gw_status find_ccl(int32_t *device, int32_t *previous, struct device_description *own)
{
    TRY(device_require());
    TRY(ccl_require());
    if (*device == GW_DEVICE_AUTO)
        TRY(gpu->get_device(device));
    TRY(device_enter(*device, previous));
    return gpu->describe(*device, own);
}

/* The library would find this out too, but late, and without saying which ranks. */
static gw_status check_gpus_differ(const struct node *node, const struct device_description *own)
{
    char(*addresses)[sizeof own->address] = malloc((size_t)node->local.size * sizeof *addresses);
    gw_status status =
        group_share_failure(node->all, addresses ? GW_OK : fail(GW_ERR_NO_MEMORY, "out of memory"));
    if (status == GW_OK)
        status = group_gather(node->local, own->address, sizeof own->address, addresses);
    for (int32_t r = 0; addresses && r < node->local.rank && status == GW_OK; r++)
        if (strcmp(addresses[r], own->address) == 0)
            status = fail(GW_ERR_UNSUPPORTED,
                          "it shares the GPU at %s with rank %d, but %s needs a GPU for each rank; "
                          "start fewer ranks on a node, or choose with gw_device_select",
                          own->address, node_member(node, r), ccl_name());
    free(addresses);
    return group_share_failure(node->all, status);
}

static gw_status join(struct team *team, int32_t device, struct membership *membership)
{
    const struct group all = team->node.all;
    struct ccl_id id = {0};
    membership->ccl.device = device;
    TRY(group_share_failure(all, all.rank == 0 ? ccl_make_id(&id) : GW_OK));
    TRY(group_broadcast(all, &id, sizeof id, 0));
    TRY(group_share_failure(all, ccl_join(&id, all.rank, all.size, &membership->ccl)));
    LOG(LOG_INIT, "joined %s with %d ranks, on device %d", ccl_name(), all.size, device);
    team->ccl = &membership->ccl;
    pthread_mutex_lock(&membership_lock);
    membership->next = memberships;
    memberships = membership;
    pthread_mutex_unlock(&membership_lock);
    return GW_OK;
}

static gw_status join_ccl(struct team *team, int32_t device, int32_t *previous)
{
    struct device_description own = {0};
    struct membership *membership =
        calloc(1, sizeof *membership + (size_t)team->node.all.size * sizeof *membership->traffic);
    gw_status status =
        group_share_failure(team->node.all, membership ? find_ccl(&device, previous, &own)
                                                       : fail(GW_ERR_NO_MEMORY, "out of memory"));
    if (status == GW_OK)
        status = check_gpus_differ(&team->node, &own);
    if (status == GW_OK && membership)
        status = join(team, device, membership);
    if (status != GW_OK)
        free(membership);
    return status;
}

void protocol_leave_rccl(void)
{
    notices_stop();
    for (struct membership *newest; (newest = memberships);) {
        memberships = newest->next;
        ccl_leave(&newest->ccl);
        free(newest);
    }
}

static gw_status set_up(struct communicator *comm, int32_t device)
{
    int32_t previous = GW_DEVICE_AUTO;
    TRY(team_need_node(comm));
    gw_status status = comm->team->ccl ? GW_OK : join_ccl(comm->team, device, &previous);
    device_leave(previous);
    if (status != GW_OK)
        status_add_context("the rccl protocol can't be used");
    return status;
}

static bool is_set_up(const struct team *team, int32_t *device)
{
    *device = team->ccl ? team->ccl->device : GW_DEVICE_AUTO;
    return team->ccl;
}

static bool serves(const struct call *call, bool enqueued)
{
    (void)enqueued;
    return kinds[call->operation->kind].served && !needs_rank_order(call) &&
           (call->op == OP_NONE ||
            (call->op != OP_USER && ccl_reduces(call->type, operator_handle(call->op))));
}

/*
 * A peer may need a message of ours before it can call, and MPI's GPU copies for that could be
 * stuck behind the library's kernel. So a blocking call launches none until all ranks have come.
 */
static gw_status bid(struct call *call, struct bid *bid)
{
    if (call->comm->protocol != GW_PROTOCOL_RCCL || !serves(call, false))
        return GW_OK;
    *bid = (struct bid){.made = true, .firm = true, .needs_vote = true};
    if (call->comm->team && call->comm->team->ccl)
        return GW_OK;
    TRY(protocol_may_set_up(call));
    return set_up(call->comm, call->device);
}

static gw_status take(struct call *call, int64_t vote)
{
    (void)vote;
    return run_on_gpu(call, &protocol_rccl, call->comm->team->ccl->device);
}

static gw_status list_blocks(struct transfer *transfer, enum side side,
                             const struct ccl_block **listed)
{
    struct call *call = &transfer->call;
    TRY(workspace_need(transfer));
    struct workspace_side *own = &transfer->workspace->sides[side];
    if (!own->blocks)
        TRY(call_array(call, call->comm->size, sizeof(struct ccl_block), &own->blocks));
    struct ccl_block *blocks = own->blocks;
    for (int32_t r = 0; r < call->comm->size; r++)
        blocks[r] = call->operation->sides[side].shape == SHAPE_EQUAL
                        ? (struct ccl_block){r * call->block, call->block}
                        : (struct ccl_block){block_start(transfer, side, r),
                                             call->sides[side].pieces.items[r].bytes};
    *listed = blocks;
    return GW_OK;
}

static gw_status enqueue(struct transfer *transfer, gw_stream stream)
{
    const struct call *call = &transfer->call;
    struct ccl_call own = {kinds[call->operation->kind].kind, .bytes = call->block,
                           .type = call->type, .root = call->root, .ranks = call->comm->size};
    own.send = wire_if_any(transfer, SEND);
    own.recv = wire_if_any(transfer, RECV);
    if (own.kind == CCL_BCAST)
        own.send = own.recv = own.send ? own.send : own.recv;
    if (call->op != OP_NONE)
        own.op = operator_handle(call->op);
    if (own.kind == CCL_ALLTOALL) {
        TRY(list_blocks(transfer, SEND, &own.send_blocks));
        TRY(list_blocks(transfer, RECV, &own.recv_blocks));
    } else if (own.bytes == 0) {
        return GW_OK;
    }
    /* Another thread's plan may be about to queue its group, and keeps the library only briefly. */
    struct membership *membership = membership_of(call->comm);
    for (unsigned polls = 0; atomic_exchange(&membership->taken, true);)
        waiting.idle(&polls);
    gw_status status = ccl_queue(&own, &membership->ccl, stream);
    membership->collectives += status == GW_OK;
    membership->taken = false;
    return status;
}

const struct protocol protocol_rccl = {
    .name = "rccl",
    .account = ",",
    .bid = bid,
    .take = take,
    .serves_request = serves,
    .set_up = set_up,
    .is_set_up = is_set_up,
    .enqueue = enqueue,
    .spins = true,
};
