#include "mpi/linked_runtime.h"

#include "base/library.h"
#include "device/device.h"
#include "mpi/library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *free, *query;
} names[VENDORS] = {[VENDOR_AMD] = {"hipFree", "MPIX_Query_hip_support"},
                    [VENDOR_NVIDIA] = {"cudaFree", "MPIX_Query_cuda_support"}};

/* The library that has MPI's GPU code. It need not be the one that has MPI_Init. */
static void *gpu_part(enum vendor vendor)
{
    void *query = dlsym(RTLD_DEFAULT, names[vendor].query);
    Dl_info holder;
    /* Gangway's own layer answers in MPI's place. */
    if (query && dladdr(query, &holder) && strstr(holder.dli_fname, "libgangway_pmpi_"))
        query = dlsym(mpi_library.handle, names[vendor].query);
    void *library = library_holding(query);
    return library ? library : mpi_library.handle;
}

static bool mpi_has(bool started, bool stopped)
{
    bool initialized = false;
    bool finalized = false;
    return mpi->life(&initialized, &finalized) == 0 && initialized == started &&
           finalized == stopped;
}

/*
 * Cray MPICH has been known to crash where MPI_Init came before HIP's start. If MPI won't start
 * HIP, nor do we: once started, it no longer reads ROCR_VISIBLE_DEVICES, which a
 * program may set after it has learnt its rank. hipInit chooses no device.
 */
static void start_hip(void)
{
    const char *mpich_gpu = getenv("MPIR_CVAR_ENABLE_GPU");
    bool cray = mpi_library.implementation == CRAY_MPICH;
    bool wanted = cray ? mpi_cray_gpu_wanted() : !mpich_gpu || strcmp(mpich_gpu, "0") != 0;
    if (!wanted || settings.runtime == RUNTIME_CUDA || !mpi_has(false, false))
        return;
    /* Cray's link to HIP is in its GPU library. */
    hip_start(cray ? RTLD_DEFAULT : gpu_part(VENDOR_AMD));
}

/*
 * MPICH up to 4.3.0 defines the runtime's function for freeing, to drop its IPC handles there. That
 * finds the real one in MPI_Init, if GPU support is on, and by the library's name alone.
 */
static free_function *find_mpis_free(void)
{
    void *library = gpu_part(gpu->vendor);
    void *found = dlsym(library, names[gpu->vendor].free);
    void *query = dlsym(library, names[gpu->vendor].query);
    if (!library || !query || library_holding(found) != library || !mpi_has(true, false))
        return NULL;
    /* These lock a mutex twice in hipFree. */
    bool hangs = mpi_library.major == 4 && mpi_library.minor == 2 && mpi_library.patch <= 2;
    if (gpu->vendor == VENDOR_AMD &&
        (hangs || library_providers("libamdhip64", "hipRuntimeGetVersion").count > 1))
        return NULL;

    int (*supported)(void) = NULL;
    free_function *function = NULL;
    *(void **)&supported = query;
    *(void **)&function = found;
    return supported() ? function : NULL;
}

void linked_runtime_prepare(void)
{
    start_hip();
    device_offer_frees(find_mpis_free);
}
