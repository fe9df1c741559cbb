#include "mpi/ipc.h"

#include "base/settings.h"
#include "device/allocation.h"
#include "device/device.h"
#include "device/scratch.h"
#include "mpi/awareness.h"
#include "mpi/ucx.h"

#include <pthread.h>

#define STALE "MPI may still have the IPC handle of freed memory at this address"

static const char *why_not_exported(const struct allocation_facts *facts)
{
    const struct handling *handling = awareness_handling();
    if (handling->exporter == EXPORTED_BY_NOBODY || settings.aware != AWARE_AUTO)
        return NULL;
    if (facts->foreign && handling->exporter == EXPORTED_BY_RUNTIME)
        return "HIP can't export what OpenMP or OpenACC allocated for IPC";
    return facts->exportable ? NULL : "this pool's memory can't be exported for IPC";
}

gw_status ipc_admit(const void *address, const char **objection)
{
    /* No thread may find an allocation known while another has yet to clear the caches for it. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const struct handling *handling = awareness_handling();
    struct allocation_facts facts;
    *objection = NULL;
    if (handling->exporter == EXPORTED_BY_NOBODY)
        return GW_OK;

    pthread_mutex_lock(&lock);
    gw_status status = allocation_examine(address, &facts);
    if (status == GW_OK && facts.first_seen)
        ucx_announce(facts.base, facts.bytes);
    pthread_mutex_unlock(&lock);
    TRY(status);
    /*
     * Gangway isn't shown what the program sends by itself, so scratch is trusted only on a forced
     * route. To clear its address with MPI's own hipFree would wait for the whole device, held
     * streams and all, and in some versions hangs.
     */
    bool stale =
        handling->keeps_handles && (facts.reuses_address || scratch_is_unvetted(facts.base));
    *objection = stale ? STALE : why_not_exported(&facts);
    return GW_OK;
}

const char *ipc_objection_to_scratch(void)
{
    return settings.route == ROUTE_AUTO && awareness_handling()->keeps_handles
               ? "MPI may still have the IPC handle of freed memory where scratch would lie"
               : NULL;
}

static struct allocation_facts pools = {.exportable = true};

static void try_a_pool(void)
{
    void *trial = NULL;
    if (device_allocate(GW_MEMORY_POOL, 1, &trial) != GW_OK)
        return;
    gpu->examine(trial, &pools);
    device_free(GW_MEMORY_POOL, trial);
}

const char *ipc_objection_to_pools(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, try_a_pool);
    return why_not_exported(&pools);
}
