#include "api/life.h"

#include "base/library.h"
#include "base/log.h"
#include "device/table.h"
#include "driver/deferred.h"
#include "driver/drain.h"
#include "driver/plain.h"
#include "driver/progress_thread.h"
#include "driver/waiting.h"
#include "driver/watchdog.h"
#include "mpi/alone.h"
#include "mpi/linked_runtime.h"
#include "object/channel.h"
#include "object/mailbox.h"
#include "object/state.h"
#include "object/symmetric.h"
#include "object/threads.h"
#include "onesided/heaps.h"
#include "protocol/agreement.h"
#include "protocol/protocols.h"
#include "protocol/reduction.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool owns_mpi;

static void stop(void)
{
    if (life_state != GW_STATE_RUNNING)
        return;
    WATCH("MPI_Finalize");
    watch_step("waiting for requests, or for the other ranks");
    progress_thread_stop();
    drain(owns_mpi);
    matched_sweep();
    plains_sweep();
    life_state = GW_STATE_FINALIZED;
    symmetric_sweep();
    communicators_sweep();
    heaps_sweep(true);
    user_operators_sweep();
    reductions_stop();
    mpi->shapes_free();
    mpi->typemaps_free();
    tables_sweep();
    mailboxes_trim();
    scratch_trim();
}

/*
 * What the ranks have set up together lasts as long as MPI does: gw_finalize is not collective if
 * the host has started MPI, and a heap or a communicator may live on into the next gw_init.
 */
static void leave_mpi(void)
{
    communicators_stop();
    progress_all(); /* buries the plans that they kept, which hold their channels */
    channels_sweep();
    communicators_sweep();
    heaps_sweep(true);
    agreement_stop();
    protocol_leave_rccl();
}

static void host_is_finalizing(void)
{
    stop();
    leave_mpi();
    owns_mpi = false;
}

static void host_is_freeing(const struct communicator *comm)
{
    WATCH("MPI_Comm_free");
    watch_step("waiting for earlier requests to reach MPI");
    waiting_post_all(comm);
}

static gw_status start(int32_t thread_level, const char *mpi_path)
{
    struct communicator *world = NULL;
    TRY(settings_load());
    WATCH("gw_init");
    watch_step("starting MPI");
    alone_before_mpi();
    TRY(mpi_load(mpi_path));
    linked_runtime_prepare();
    TRY(mpi_start(thread_level, &owns_mpi));
    awareness_start();
    threads_configure(mpi_library.level_is_ours);
    waiting = (struct waiting){waiting_idle, waiting_spin, waiting_allows_spin};
    TRY(communicators_start((struct host_hooks){host_is_finalizing, host_is_freeing}));
    TRY(communicator_acquire(GW_COMM_WORLD, &world));
    log_set_rank(world->rank);
    if (owns_mpi) {
        communicator_begin_mpi(world);
        gw_status status = channel_need(world);
        if (status == GW_OK) /* or a program that only makes requests would never have it */
            agreement_set_up(world);
        communicator_end_mpi(world);
        TRY(status);
    }
    alone_after_mpi(owns_mpi);
    LOG(LOG_INIT, "%s %s over %s, with %d ranks", owns_mpi ? "started" : "joined", mpi_library.name,
        mpi_library.transport, world->size);
    library_mark_end();
    life_state = GW_STATE_RUNNING;
    return GW_OK;
}

gw_status life_start(int32_t thread_level, const char *mpi_path)
{
    pthread_mutex_lock(&lock);
    gw_status status = life_state == GW_STATE_RUNNING ? GW_OK : start(thread_level, mpi_path);
    pthread_mutex_unlock(&lock);
    return status;
}

gw_status life_stop(void)
{
    if (life_state == GW_STATE_NEW)
        return life_check();
    WATCH("gw_finalize");
    pthread_mutex_lock(&lock);
    stop();
    while (deferred_count() > 1 && deferred_raise(false) != GW_OK)
        log_line("warning: %s", status_message());
    gw_status status = deferred_raise(false);
    if (owns_mpi)
        leave_mpi();
    if (owns_mpi && mpi->finalize() != 0)
        status = fail(GW_ERR_MPI, "%s failed to finalise", mpi_library.name);
    owns_mpi = false;
    pthread_mutex_unlock(&lock);
    return status;
}
