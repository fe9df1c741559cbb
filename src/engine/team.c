#include "engine/team.h"

#include "base/log.h"
#include "device/ccl.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Both halves of the scratch stay in a core's second-level cache, or in a GPU's. */
#define HOST_SCRATCH_BYTES (INT64_C(256) << 10)
#define GPU_SCRATCH_BYTES  (INT64_C(8) << 20)
#define LEAST_FOR_A_RANK   INT64_C(8192)

/* Leaving one waits for the other ranks, so all are kept until shutdown. The newest comes first. */
static struct membership {
    struct membership *next;
    struct ccl_member ccl;
} * memberships;
static pthread_mutex_t membership_lock = PTHREAD_MUTEX_INITIALIZER;

static gw_status need_team(struct communicator *comm)
{
    if (comm->team)
        return GW_OK;
    struct team *fresh = calloc(1, sizeof *fresh);
    gw_status status = group_share_failure(communicator_group(comm),
                                           fresh ? GW_OK : fail(GW_ERR_NO_MEMORY, "out of memory"));
    if (status == GW_OK)
        comm->team = fresh;
    else
        free(fresh);
    return status;
}

gw_status team_need_node(struct communicator *comm)
{
    TRY(need_team(comm));
    if (!comm->team->has_node)
        TRY(node_open(communicator_group(comm), &comm->team->node));
    comm->team->has_node = true;
    return GW_OK;
}

static gw_status need_scratch(struct team *team, gw_memory memory, int32_t device, int64_t bytes,
                              struct heap **scratch)
{
    if (*scratch)
        return GW_OK;
    communicators_sweep();
    heaps_sweep(memory != GW_MEMORY_HOST && !holds_exist());
    int64_t ranks = team->node.local.size;
    gw_status status =
        heap_create(&team->node, memory, device, MAX(bytes, ranks * LEAST_FOR_A_RANK), scratch);
    if (status != GW_OK)
        status_add_context("the heap protocol can't be used");
    return status;
}

gw_status team_need_host(struct communicator *comm)
{
    TRY(team_need_node(comm));
    return need_scratch(comm->team, GW_MEMORY_HOST, GW_DEVICE_AUTO, HOST_SCRATCH_BYTES,
                        &comm->team->host);
}

gw_status team_need_gpu(struct communicator *comm, int32_t device)
{
    TRY(team_need_host(comm));
    return need_scratch(comm->team, GW_MEMORY_DEVICE, device, GPU_SCRATCH_BYTES,
                        &comm->team->on_gpu);
}

gw_status team_offer_gpu(struct communicator *comm, int32_t device)
{
    TRY(team_need_host(comm));
    struct team *team = comm->team;
    int32_t count = 0;
    if (team->on_gpu)
        return GW_OK;
    int64_t lacks = !node_is_whole(&team->node) || !settings.kernels ||
                    device_find(false, &count) != GW_OK || count == 0;
    TRY(group_agree(communicator_group(comm), &lacks, 1));
    team->lacks_gpus = lacks;
    return lacks ? GW_OK : team_need_gpu(comm, device);
}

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
    team->ccl_device = device;
    pthread_mutex_lock(&membership_lock);
    membership->next = memberships;
    memberships = membership;
    pthread_mutex_unlock(&membership_lock);
    return GW_OK;
}

static gw_status join_ccl(struct team *team, int32_t device, int32_t *previous)
{
    struct device_description own = {0};
    struct membership *membership = malloc(sizeof *membership);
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

void teams_leave_ccl(void)
{
    for (struct membership *newest; (newest = memberships);) {
        memberships = newest->next;
        ccl_leave(&newest->ccl);
        free(newest);
    }
}

gw_status team_need_ccl(struct communicator *comm, int32_t device)
{
    int32_t previous = GW_DEVICE_AUTO;
    TRY(team_need_node(comm));
    gw_status status = comm->team->ccl ? GW_OK : join_ccl(comm->team, device, &previous);
    device_leave(previous);
    if (status != GW_OK)
        status_add_context("the rccl protocol can't be used");
    return status;
}

gw_status team_stream(struct team *team, int32_t device, gw_stream *stream)
{
    if (team->stream && team->stream_device != device) {
        TRY(gpu->stream_destroy(team->stream));
        team->stream = NULL;
    }
    if (!team->stream)
        TRY(gpu->stream_create(true, &team->stream));
    team->stream_device = device;
    *stream = team->stream;
    return GW_OK;
}

void team_close(struct team *team)
{
    if (!team)
        return;
    lane_close(&team->lane);
    if (team->stream)
        gpu->stream_destroy(team->stream);
    if (team->on_gpu)
        heap_retire(team->on_gpu);
    if (team->host)
        heap_retire(team->host);
    if (team->has_node)
        node_close(&team->node);
    free(team);
}
