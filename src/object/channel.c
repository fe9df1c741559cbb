#include "object/channel.h"

#include <pthread.h>
#include <string.h>

/* Linked by `next_channel`. The list has a reference to each. */
static struct communicator *channels;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void channels_sweep(void)
{
    pthread_mutex_lock(&lock);
    for (struct communicator **link = &channels, *channel; (channel = *link);)
        if (channel->references == 1) {
            *link = channel->next_channel;
            communicator_drop(channel);
        } else {
            link = &channel->next_channel;
        }
    pthread_mutex_unlock(&lock);
}

/* A reference to one that could serve, or null. */
static struct communicator *find(const struct communicator *comm)
{
    pthread_mutex_lock(&lock);
    struct communicator *found = communicator_world.channel;
    for (struct communicator *next = channels; next && !found; next = next->next_channel) {
        int32_t relation = GW_UNEQUAL;
        mpi->comm_compare(comm->native, next->native, &relation);
        found = relation == GW_CONGRUENT ? next : NULL;
    }
    if (found)
        communicator_retain(found);
    pthread_mutex_unlock(&lock);
    return found;
}

/* Not a duplicate, which would run the host's callbacks that copy attributes. */
static gw_status create(struct communicator *comm, uint64_t name)
{
    mpi_handle native = 0;
    struct communicator *channel = NULL;
    TRY(mpi_check(mpi->comm_split(comm->native, 0, comm->rank, &native)));
    gw_status status =
        group_share_failure(communicator_group(comm), communicator_take(native, &channel));
    if (status != GW_OK) {
        if (channel)
            communicator_drop(channel);
        return status;
    }
    channel->name = name;
    communicator_retain(channel);
    pthread_mutex_lock(&lock);
    channel->next_channel = channels;
    channels = comm->channel = channel;
    pthread_mutex_unlock(&lock);
    return GW_OK;
}

gw_status channel_need(struct communicator *comm)
{
    static _Atomic uint32_t named;
    if (comm->channel)
        return GW_OK;
    channels_sweep();
    communicators_sweep();
    struct communicator *found = find(comm);
    int64_t name = found ? (int64_t)found->name : 0;
    int64_t values[] = {name, -name,
                        comm->rank == 0 ? (int64_t)communicator_world.rank << 32 | ++named : 0};
    gw_status status = group_agree(communicator_group(comm), values, COUNT_OF(values));
    comm->name = (uint64_t)values[2];
    if (status == GW_OK && found && values[0] == -values[1]) {
        comm->channel = found;
        return GW_OK;
    }
    if (found)
        communicator_drop(found);
    return status == GW_OK ? create(comm, comm->name) : status;
}

gw_status channel_translate(const struct communicator *comm, int32_t count, const int32_t *ranks,
                            int32_t *translated)
{
    /* MPI may search for each rank in turn, which is slow for the root of a large gather. */
    if (comm == &communicator_world) {
        memcpy(translated, ranks, (size_t)count * sizeof *ranks);
        return GW_OK;
    }
    LOCK_MPI;
    return mpi_check(
        mpi->comm_translate(comm->native, count, ranks, comm->channel->native, translated));
}
