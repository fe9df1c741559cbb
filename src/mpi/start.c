/* Starting an MPI that is loaded, and learning what it turned out to be. */
#include "base/launcher.h"
#include "base/library.h"
#include "mpi/library.h"
#include "mpi/mca.h"
#include "mpi/ucx.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A launcher goes with an MPI's maker, whichever ABI the library has. */
static int64_t makers_family(void)
{
    return mpi_library.implementation == OTHER_MPI         ? FAMILY_AUTO
           : mpi_library.implementation == OPEN_MPI_ITSELF ? FAMILY_OPENMPI
                                                           : FAMILY_MPICH;
}

/* Under another MPI's launcher, each rank starts a job of its own and would compute alone. */
static gw_status check_launcher(void)
{
    struct launcher launcher = launcher_detect();
    int32_t rank = 0;
    int32_t size = 0;
    bool inter = false;
    TRY(mpi_check(mpi->comm_shape(mpi_library.facts.world, &rank, &size, &inter)));
    if (rank == 0)
        settings_warn_of_strays();
    if (size > 1 || launcher.ranks <= 1)
        return GW_OK;
    if (launcher.family == FAMILY_AUTO || launcher.family == makers_family())
        return fail(GW_ERR_MPI,
                    "the launcher (%s) started %d ranks but %s sees 1; start it with that MPI's "
                    "own mpiexec, or choose the matching PMI (srun --mpi=list)",
                    launcher.name, launcher.ranks, mpi_library.name);
    return fail(GW_ERR_MPI,
                "the launcher (%s) started %d ranks but %s sees 1; start it with that MPI's own "
                "mpiexec, or %sset GANGWAY_MPI=%s",
                launcher.name, launcher.ranks, mpi_library.name,
                mpi_library.family == FAMILY_ABI
                    ? "put the launcher's own libmpi_abi first on LD_LIBRARY_PATH, or "
                    : "",
                mpi_family_name(launcher.family));
}

/*
 * Whether to ask for MPI_THREAD_MULTIPLE unbidden, so that enqueued calls can have a thread. MPI's
 * locks add to the time of a small message on the host, but not measurably to one that involves a
 * GPU. Open MPI 4 would lose its windows over TCP, and any Open MPI a UCX that lacks threads.
 */
static bool multiple_is_free(void)
{
    bool has_gpu = library_loaded("libamdhip64") || library_loaded("libcuda.so") ||
                   access("/dev/kfd", F_OK) == 0 || access("/dev/nvidiactl", F_OK) == 0;
    if (!has_gpu || settings.progress != PROGRESS_AUTO || mpi_library.implementation == OTHER_MPI)
        return false;
    return mpi_library.implementation != OPEN_MPI_ITSELF ||
           (mpi_library.major >= 5 && ucx_allows_threads());
}

gw_status mpi_start(int32_t thread_level, bool *started_here)
{
    bool initialized = false;
    bool finalized = false;
    TRY(mpi_check(mpi->life(&initialized, &finalized)));
    if (finalized)
        return fail(GW_ERR_STATE, "MPI has been finalised, and can't be started again");
    if (!initialized && mpi_library.implementation == CRAY_MPICH && mpi_cray_gpu_wanted() &&
        !mpi_cray_gpu_loaded())
        return fail(GW_ERR_MPI,
                    "MPICH_GPU_SUPPORT_ENABLED=1, but %s's GPU library libmpi_gtl_hsa.so (AMD) or "
                    "libmpi_gtl_cuda.so (NVIDIA) was not found; load the craype-accel module for "
                    "your GPU and add "
                    "$CRAY_MPICH_ROOTDIR/gtl/lib to LD_LIBRARY_PATH, or unset the variable",
                    mpi_library.name);
    bool open_mpi = mpi_library.implementation == OPEN_MPI_ITSELF;
    if (!initialized && open_mpi)
        mca_prepare_environment();
    /* Julia and Python give the default by its name. */
    bool is_default = thread_level == GW_THREAD_DEFAULT || thread_level == GW_THREAD_SERIALIZED;
    if (!initialized)
        mpi_library.level_is_ours = is_default && multiple_is_free();
    if (!initialized &&
        mpi->init(mpi_library.level_is_ours ? GW_THREAD_MULTIPLE : thread_level) != 0)
        return fail(GW_ERR_MPI, "%s failed to initialise", mpi_library.name);
    *started_here |= !initialized;

    TRY(mpi_check(mpi->facts(&mpi_library.facts)));
    if (open_mpi && mca_pml())
        snprintf(mpi_library.transport, sizeof mpi_library.transport, "%.63s", mca_pml());
    gw_status status = check_launcher();
    if (status != GW_OK && *started_here)
        mpi->finalize();
    return status;
}
