/* What Gangway knows about each MPI communicator. All handles to one share one record. */
#ifndef GW_OBJECT_COMMUNICATOR_H
#define GW_OBJECT_COMMUNICATOR_H

#include "base/handle.h"
#include "base/inbox.h"
#include "mpi/awareness.h"
#include "mpi/group.h"
#include "mpi/topology.h"
#include "object/threads.h"

/* What a higher layer keeps for a communicator. */
struct attachment {
    void (*close)(struct attachment *attachment);
};

struct communicator {
    mpi_handle native;
    int32_t rank, size;
    bool reproducible;

    /* Requests' comparisons with the other ranks, which are numbered from 1. */
    _Atomic int64_t comparisons, open_comparisons;
    /* The first that comes after a mismatch in a collective that MPI had been given, or 0. */
    _Atomic int64_t spoilt_from;

    /* Null until they are needed. */
    struct board *board;
    struct attachment *halo_cache;
    struct communicator *channel, *next_channel;
    uint64_t name;     /* alike on its ranks, and unlike others'; once it has a channel */
    uint64_t children; /* how many communicators have been made from it */

    /* Agreed by all ranks at the first blocking collective. The chunk is 0 before. */
    int64_t chunk;
    gw_protocol protocol;
    int64_t obvious_below; /* bytes under which a collective needs no vote, and has no chunks */
    struct team *team;     /* null until a protocol needs one */
    struct topology *_Atomic topology; /* null until it is needed */

    bool predefined;
    bool owned;           /* Gangway made it, and frees it */
    _Atomic bool visible; /* the host has its MPI handle, and so its own error handler on it */
    _Atomic bool freed;   /* by the host */
    _Atomic int32_t references;

    int32_t users;           /* calls between communicator_begin_mpi and its end */
    mpi_handle host_handler; /* while there are any; 0 if MPI failed to tell it */
    struct inbox_link link;
};

/* What a handle names. */
struct communicator_entry {
    struct slot slot;
    struct communicator *communicator;
};

extern struct handle_table communicator_table;
extern struct communicator communicator_world;

/* These are called when the host finalises MPI or frees a communicator, while that still works. */
struct host_hooks {
    void (*finalizing)(void);
    void (*freeing)(const struct communicator *communicator);
};

gw_status communicators_start(struct host_hooks hooks);

/* Free what has been released. It calls MPI, so no finalizer may. */
void communicators_sweep(void);

/* The same when MPI is about to end, for what the predefined ones hold too. */
void communicators_stop(void);

gw_status communicator_look_up(gw_comm handle, struct communicator **communicator);
void communicator_retain(struct communicator *communicator);
void communicator_release(struct communicator *communicator);

static inline gw_status communicator_acquire(gw_comm handle, struct communicator **communicator)
{
    if (handle != GW_COMM_WORLD)
        return communicator_look_up(handle, communicator);
    *communicator = &communicator_world;
    return GW_OK;
}

static inline void communicator_drop(struct communicator *communicator)
{
    if (!communicator->predefined)
        communicator_release(communicator);
}

/* Local. Set its `topology`, or fail if it has none. */
gw_status communicator_need_topology(struct communicator *communicator);

/* Take over a communicator that Gangway has just made, or free it if that fails. */
gw_status communicator_take(mpi_handle native, struct communicator **communicator);

/* The same for the user, who gets GW_NULL for MPI's null communicator. */
gw_status communicator_own(struct communicator *parent, mpi_handle native, gw_comm *handle);

/* A handle for the host's communicator, and the reverse. */
gw_status communicator_import(int32_t fortran, gw_comm *handle);
gw_status communicator_export(struct communicator *communicator, int32_t *fortran);

/*
 * Between these two, MPI's errors on the communicator come back as codes; outside them the host has
 * its own handler. They nest, and cost nothing on a communicator that the host can't see. They also
 * keep other threads out of MPI, if that must be. "Within MPI" means between them.
 */
void communicator_count_users(struct communicator *communicator, int32_t change);

static inline void communicator_begin_mpi(struct communicator *communicator)
{
    if (UNLIKELY(threads.serialized))
        threads_lock();
    if (communicator->visible)
        communicator_count_users(communicator, 1);
}

static inline void communicator_end_mpi(struct communicator *communicator)
{
    if (communicator->visible)
        communicator_count_users(communicator, -1);
    if (UNLIKELY(threads.serialized))
        threads_unlock();
}

/* The same for calls that complete requests, whose errors some MPIs raise on the world. */
static inline void communicator_begin_completion(struct communicator *communicator)
{
    communicator_begin_mpi(communicator);
    if (communicator != &communicator_world && mpi_faults.errors_on_world)
        communicator_begin_mpi(&communicator_world);
}

static inline void communicator_end_completion(struct communicator *communicator)
{
    if (communicator != &communicator_world && mpi_faults.errors_on_world)
        communicator_end_mpi(&communicator_world);
    communicator_end_mpi(communicator);
}

/* Whether a thread of the host's could see a swap. See `errors_catch` for what is done then. */
static inline bool communicators_share_handlers(void)
{
    return mpi_library.facts.thread_level == GW_THREAD_MULTIPLE;
}

/* Whether completing its requests touches a handler of the host's. */
static inline bool communicator_exposed(const struct communicator *communicator)
{
    return communicator->visible || mpi_faults.errors_on_world;
}

/* Let MPI make progress, by a call that can't fail. */
void communicators_poke(void);

static inline gw_status communicator_check_alive(const struct communicator *communicator)
{
    if (atomic_load_explicit(&communicator->freed, memory_order_relaxed))
        return fail(GW_ERR_HANDLE, "the host has freed this communicator with MPI_Comm_free");
    return GW_OK;
}

/* For use within MPI. */
static inline struct group communicator_group(const struct communicator *communicator)
{
    return (struct group){communicator->native, communicator->rank, communicator->size};
}

#endif
