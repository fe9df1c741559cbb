#include "object/matched.h"

#include <stdlib.h>

static struct inbox unwanted;

static void recycle(struct matched *matched)
{
    communicator_drop(matched->comm);
    handle_recycle(&matched->slot);
}

static void expire(void *object)
{
    struct matched *matched = object;
    if (matched->received)
        recycle(matched);
    else
        inbox_put(&unwanted, &matched->link);
}

struct handle_table matched_table = {
    .kind = HANDLE_MESSAGE, .object_size = sizeof(struct matched), .expire = expire};

gw_status matched_discard(struct communicator *comm, mpi_handle native, int64_t bytes)
{
    struct mpi_message message = {.data = malloc((size_t)bytes + 1), bytes, GW_U8};
    mpi_handle request = 0;
    LOCK_MPI;
    if (!message.data)
        return fail(GW_ERR_NO_MEMORY, "out of memory for %" PRId64 " unwanted bytes", bytes);
    gw_status status = mpi_check(mpi->irecv(&message, comm->native, &native, &request));
    if (status == GW_OK)
        status = mpi_check(mpi->complete(&request, true, false, NULL));
    free(message.data);
    return status;
}

void matched_sweep(void)
{
    for (struct inbox_link *link = inbox_take(&unwanted); link;) {
        struct matched *matched = CONTAINER_OF(link, struct matched, link);
        link = link->next;
        matched_discard(matched->comm, matched->native, matched->envelope.bytes);
        recycle(matched);
    }
}
