#include "heap/window.h"

#include "device/device.h"
#include "heap/shm.h"

#include <stdlib.h>
#include <string.h>

/* What a rank tells the others about its block. */
struct offer {
    struct shm_handle shm;
    struct ipc_handle ipc;
    char address[sizeof((struct device_description *)NULL)->address];
};

static gw_status create(struct window *window, struct offer *offer)
{
    void *own = NULL;
    if (window->memory == GW_MEMORY_HOST) {
        TRY(shm_create(window->bytes, &offer->shm, &own));
    } else {
        int32_t device = 0;
        struct device_description description;
        TRY(gpu->get_device(&device));
        TRY(gpu->describe(device, &description));
        memcpy(offer->address, description.address, sizeof offer->address);
        gw_status status = gpu->allocate_shared(window->bytes, &own, &offer->ipc);
        if (status != GW_OK) {
            status_add_context("can't have %" PRId64 " bytes of device memory to share",
                               window->bytes);
            return status;
        }
    }
    window->peers[window->rank] = own;
    return GW_OK;
}

static gw_status map(const struct window *window, const struct offer *offer, void **pointer)
{
    if (window->memory == GW_MEMORY_HOST)
        return shm_map(&offer->shm, window->bytes, pointer);
    bool reached = false;
    TRY(gpu->reaches(offer->address, &reached));
    if (!reached)
        return fail(GW_ERR_UNSUPPORTED,
                    "there is no peer access to its GPU, at %s; if the launcher shows each rank "
                    "only its own GPU, show it all and choose with gw_device_select",
                    offer->address);
    return gpu->map(&offer->ipc, pointer);
}

static gw_status map_peers(const struct node *node, struct window *window, const struct offer *own,
                           struct offer *offers)
{
    TRY(group_gather(node->local, own, sizeof *own, offers));
    for (int32_t r = 0; r < window->ranks; r++) {
        void *pointer = window->peers[r];
        gw_status status = pointer ? GW_OK : map(window, &offers[r], &pointer);
        if (status != GW_OK) {
            status_add_context("can't map the memory of rank %d", node_member(node, r));
            return status;
        }
        window->peers[r] = pointer;
    }
    return GW_OK;
}

gw_status window_open(const struct node *node, gw_memory memory, int64_t bytes,
                      struct window *window)
{
    size_t ranks = (size_t)node->local.size;
    struct offer own = {0};
    struct offer *offers = malloc(ranks * sizeof *offers);
    *window = (struct window){memory, bytes, node->local.rank, node->local.size,
                              calloc(ranks, sizeof *window->peers)};
    gw_status created =
        offers && window->peers ? create(window, &own) : fail(GW_ERR_NO_MEMORY, "out of memory");
    gw_status status = group_share_failure(node->all, created);
    if (status == GW_OK && created == GW_OK)
        status = group_share_failure(node->all, map_peers(node, window, &own, offers));
    if (created == GW_OK && memory == GW_MEMORY_HOST)
        shm_withdraw(&own.shm);
    free(offers);
    if (status != GW_OK) {
        window_unmap_peers(window);
        group_agree(node->all, &(int64_t){0}, 1);
        window_close(window);
    }
    return status;
}

void window_unmap_peers(struct window *window)
{
    for (int32_t r = 0; window->peers && r < window->ranks; r++) {
        if (r == window->rank || !window->peers[r])
            continue;
        if (window->memory == GW_MEMORY_HOST)
            shm_unmap(window->peers[r], window->bytes);
        else
            gpu->unmap(window->peers[r]);
        window->peers[r] = NULL;
    }
}

void window_close(struct window *window)
{
    window_unmap_peers(window);
    char *own = window->peers ? window->peers[window->rank] : NULL;
    if (own && window->memory == GW_MEMORY_HOST)
        shm_unmap(own, window->bytes);
    else if (own)
        gpu->free(GW_MEMORY_DEVICE, own);
    free(window->peers);
    window->peers = NULL;
}
