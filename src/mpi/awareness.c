#include "mpi/awareness.h"

#include "device/device.h"
#include "device/scratch.h"
#include "mpi/judge.h"
#include "mpi/library.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct faults mpi_faults;
static struct judgement judgement;

static bool is_open_mpi(void)
{
    return mpi_library.implementation == OPEN_MPI_ITSELF;
}

static void judge(void)
{
    int32_t count = 0;
    enum vendor vendor = device_find(true, &count) == GW_OK && gpu ? gpu->vendor : VENDOR_AMD;
    (is_open_mpi() ? judge_open_mpi : judge_mpich)(&judgement, vendor);
    if (judgement.handling.keeps_handles)
        scratch_vet_addresses();
}

/* Not at start-up: asking UCX is slow, and a program without GPU arrays never needs it. */
static const struct judgement *judged(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, judge);
    return &judgement;
}

struct verdict awareness_of(enum call_class class, gw_memory memory)
{
    struct verdict verdict =
        settings.aware != AWARE_AUTO
            ? (struct verdict){settings.aware >> class & 1, "GANGWAY_AWARE says so"}
            : judged()->table[class][memory == GW_MEMORY_POOL ? GW_MEMORY_DEVICE : memory];
    /* No setting lifts a fault that ruins the memory beside a view and reports success. */
    if (verdict.takes && class == CLASS_REDUCE_SCATTER && mpi_faults.spills_blocks)
        return (struct verdict){false, "MPICH would copy every rank's block into this one's"};
    return verdict;
}

struct beyond_calls awareness_beyond_calls(void)
{
    const char *io = getenv("OMPI_MCA_io");
    bool aware = awareness_of(CLASS_MOVE, GW_MEMORY_DEVICE).takes;
    if (settings.aware != AWARE_AUTO)
        return (struct beyond_calls){aware, aware};
    /* Open MPI's windows are the CPU's business, and so is ROMIO's buffer. Its own OMPIO stages. */
    return (struct beyond_calls){aware && !is_open_mpi(), aware && is_open_mpi() &&
                                                              mpi_library.major >= 5 &&
                                                              (!io || strcmp(io, "ompio") == 0)};
}

const struct handling *awareness_handling(void)
{
    return &judged()->handling;
}

/* An MPI of an unknown maker is taken to have everyone's faults. */
void awareness_start(void)
{
    if (is_open_mpi() || mpi_library.implementation == OTHER_MPI)
        open_mpi_add_faults(&mpi_faults);
    if (!is_open_mpi())
        mpich_add_faults(&mpi_faults);
}
