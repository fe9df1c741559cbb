#include "object/communicator.h"

#include "base/hash.h"
#include "mpi/alone.h"
#include "object/board.h"
#include "object/team.h"

#include <pthread.h>
#include <stdlib.h>

struct communicator communicator_world;
static struct communicator self;
static struct inbox retired;
static struct host_hooks host;

static pthread_mutex_t adoption_lock = PTHREAD_MUTEX_INITIALIZER;

static void discard(struct communicator *communicator)
{
    free(communicator->topology);
    free(communicator);
}

void communicator_release(struct communicator *communicator)
{
    if (atomic_fetch_sub(&communicator->references, 1) > 1)
        return;
    if (communicator->owned || communicator->team || communicator->board || communicator->channel ||
        communicator->halo_cache)
        inbox_put(&retired, &communicator->link);
    else /* the last reference went with the host's MPI_Comm_free, or after it */
        discard(communicator);
}

void communicator_retain(struct communicator *communicator)
{
    if (!communicator->predefined)
        atomic_fetch_add(&communicator->references, 1);
}

static void expire(void *object)
{
    struct communicator_entry *entry = object;
    communicator_drop(entry->communicator);
    handle_recycle(&entry->slot);
}

struct handle_table communicator_table = {
    .kind = HANDLE_COMM, .object_size = sizeof(struct communicator_entry), .expire = expire};

/* MPI frees MPI_COMM_SELF first thing in MPI_Finalize. */
static void on_free(void *note)
{
    struct communicator *communicator = note;
    if (communicator == &self) {
        host.finalizing();
        return;
    }
    host.freeing(communicator);
    communicator->freed = true;
    if (!communicator->owned)
        communicator_drop(communicator);
}

static gw_status describe(mpi_handle native, struct communicator *communicator)
{
    bool inter = false;
    communicator->native = native;
    TRY(mpi_check(mpi->comm_shape(native, &communicator->rank, &communicator->size, &inter)));
    return inter ? fail(GW_ERR_UNSUPPORTED, "that is an intercommunicator; merge it first") : GW_OK;
}

gw_status communicators_start(struct host_hooks hooks)
{
    if (host.finalizing)
        return GW_OK;
    communicator_world.predefined = self.predefined = true;
    communicator_world.visible = true;
    self.visible = true;
    TRY(describe(mpi_library.facts.world, &communicator_world));
    TRY(describe(mpi_library.facts.self, &self));
    TRY(mpi_check(mpi->comm_attach(self.native, &self, on_free)));
    host = hooks;
    return GW_OK;
}

static void close_parts(struct communicator *communicator)
{
    if (communicator->halo_cache)
        communicator->halo_cache->close(communicator->halo_cache);
    communicator->halo_cache = NULL;
    team_close(communicator->team);
    board_free(communicator->board);
    if (communicator->channel)
        communicator_drop(communicator->channel);
    communicator->team = NULL;
    communicator->board = NULL;
    communicator->channel = NULL;
}

void communicators_sweep(void)
{
    for (struct inbox_link *link = inbox_take(&retired); link;) {
        struct communicator *communicator = CONTAINER_OF(link, struct communicator, link);
        link = link->next;
        close_parts(communicator);
        if (!communicator->freed)
            mpi->comm_free(communicator->native);
        discard(communicator);
    }
}

void communicators_stop(void)
{
    communicators_sweep();
    close_parts(&communicator_world);
    close_parts(&self);
}

gw_status communicator_look_up(gw_comm handle, struct communicator **communicator)
{
    if (handle == GW_COMM_SELF) {
        *communicator = &self;
        return GW_OK;
    }
    struct communicator_entry *entry = NULL;
    TRY(handle_acquire(&communicator_table, handle, "comm", (void **)&entry));
    gw_status status = communicator_check_alive(entry->communicator);
    if (status == GW_OK) {
        *communicator = entry->communicator;
        communicator_retain(entry->communicator);
    }
    handle_drop(&entry->slot);
    return status;
}

/* Hands one of the caller's references to a new handle, or drops it. */
static gw_status publish(struct communicator *communicator, gw_comm *handle)
{
    struct communicator_entry *entry = NULL;
    gw_status status = handle_reserve(&communicator_table, (void **)&entry);
    if (status != GW_OK) {
        communicator_drop(communicator);
        return status;
    }
    entry->communicator = communicator;
    *handle = handle_publish(&entry->slot);
    return GW_OK;
}

static gw_status create(mpi_handle native, struct communicator **communicator)
{
    struct communicator *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return fail(GW_ERR_NO_MEMORY, "out of memory for a communicator");
    fresh->references = 1;
    gw_status status = describe(native, fresh);
    if (status == GW_OK)
        *communicator = fresh;
    else
        free(fresh);
    return status;
}

gw_status communicator_take(mpi_handle native, struct communicator **communicator)
{
    gw_status status = mpi_check(mpi->errors_set(native, mpi_library.facts.errors_return));
    if (status == GW_OK)
        status = create(native, communicator);
    if (status == GW_OK)
        (*communicator)->owned = true;
    else
        mpi->comm_free(native);
    return status;
}

gw_status communicator_own(struct communicator *parent, mpi_handle native, gw_comm *handle)
{
    struct communicator *communicator = NULL;
    uint64_t name = hash_pair(parent->name, ++parent->children);
    *handle = GW_NULL;
    if (native == mpi_library.facts.null_comm)
        return GW_OK;
    TRY(communicator_take(native, &communicator));
    communicator->reproducible = parent->reproducible;
    communicator->name = name;
    communicator->channel = parent->channel;
    communicator_retain(communicator->channel);
    return publish(communicator, handle);
}

/* Gives a reference to the record of `native`. The record's first belongs to MPI's attribute. */
static gw_status look_up(mpi_handle native, struct communicator **communicator)
{
    if (native == mpi_library.facts.null_comm ||
        mpi->comm_attached(native, (void **)communicator) != 0)
        return GW_ERR_HANDLE;
    if (!*communicator) {
        TRY(create(native, communicator));
        (*communicator)->visible = true;
        gw_status status = mpi_check(mpi->comm_attach(native, *communicator, on_free));
        if (status != GW_OK) {
            free(*communicator);
            return status;
        }
    }
    int32_t references = (*communicator)->references;
    while (references > 0)
        if (atomic_compare_exchange_weak(&(*communicator)->references, &references, references + 1))
            return GW_OK;
    return GW_ERR_HANDLE; /* one of Gangway's own, released but not yet swept */
}

gw_status communicator_import(int32_t fortran, gw_comm *handle)
{
    mpi_handle native = mpi->comm_from_fortran(fortran);
    if (native == communicator_world.native || native == self.native) {
        *handle = native == communicator_world.native ? GW_COMM_WORLD : GW_COMM_SELF;
        return GW_OK;
    }
    /* MPICH can't tell a wrong handle until it is used, and then raises the error on these. */
    struct communicator *communicator = NULL;
    communicator_begin_completion(&self);
    pthread_mutex_lock(&adoption_lock);
    gw_status status = look_up(native, &communicator);
    pthread_mutex_unlock(&adoption_lock);
    communicator_end_completion(&self);
    if (status == GW_ERR_HANDLE)
        return fail(status, "%d is not the Fortran handle of a live communicator of %s", fortran,
                    mpi_library.name);
    TRY(status);
    return publish(communicator, handle);
}

gw_status communicator_export(struct communicator *communicator, int32_t *fortran)
{
    gw_status status = GW_OK;
    alone_end();
    pthread_mutex_lock(&adoption_lock);
    if (!communicator->visible) {
        /* The host's own calls must not find that errors suddenly return. */
        communicator_begin_mpi(&communicator_world);
        mpi_handle handler = communicator_world.host_handler;
        status = handler ? mpi_check(mpi->errors_set(communicator->native, handler))
                         : fail(GW_ERR_MPI, "%s won't tell its error handler", mpi_library.name);
        /* Last, because attaching twice would count as the host's MPI_Comm_free. */
        if (status == GW_OK)
            status = mpi_check(mpi->comm_attach(communicator->native, communicator, on_free));
        if (status != GW_OK)
            mpi->errors_set(communicator->native, mpi_library.facts.errors_return);
        communicator->visible = status == GW_OK;
        communicator_end_mpi(&communicator_world);
    }
    pthread_mutex_unlock(&adoption_lock);
    *fortran = mpi->comm_to_fortran(communicator->native);
    return status;
}

gw_status communicator_need_topology(struct communicator *communicator)
{
    gw_status status = GW_OK;
    struct topology *topology = NULL;
    if (communicator->topology)
        return GW_OK;
    communicator_begin_mpi(communicator);
    communicator_begin_completion(&self);
    pthread_mutex_lock(&adoption_lock);
    if (!communicator->topology &&
        (status = topology_read(communicator->native, &topology)) == GW_OK)
        communicator->topology = topology;
    pthread_mutex_unlock(&adoption_lock);
    communicator_end_completion(&self);
    communicator_end_mpi(communicator);
    return status;
}

void communicators_poke(void)
{
    LOCK_MPI;
    bool found = false;
    gw_envelope envelope;
    /* Not MPI_COMM_SELF: MPICH answers for that without making progress. */
    mpi->probe(communicator_world.rank, mpi_library.facts.largest_tag, communicator_world.native,
               false, &found, NULL, &envelope);
}
