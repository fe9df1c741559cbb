/*
 * The awareness table. Everything that Gangway believes about a particular MPI is in this file.
 * A wrong "no" costs a copy and a wrong "yes" a crash, so what isn't known is "no".
 */
#include "mpi/awareness.h"

#include "base/library.h"
#include "device/device.h"
#include "mpi/library.h"
#include "mpi/ucx.h"
#include "mpi/ucx_abi.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define EVERY_CLASS ((1U << CALL_CLASSES) - 1)
#define EVERY_KIND  (1U << GW_MEMORY_MANAGED | 1U << GW_MEMORY_DEVICE | 1U << GW_MEMORY_POOL)
#define ONLY(bit)   (1U << (bit))

/* What differs between the GPUs' makers. Each pair of reasons is for "no" and for "yes". */
static const struct platform {
    const char *open_mpi_query, *mpich_query, *cray_library;
    int ucx_device, ucx_managed;
    const char *open_mpi[2], *ucx[2], *mpich[2], *cray_missing;
} platforms[VENDORS] = {
    [VENDOR_AMD] = {"MPIX_Query_rocm_support",
                    "MPIX_Query_hip_support",
                    "libmpi_gtl_hsa",
                    UCX_MEMORY_ROCM,
                    UCX_MEMORY_ROCM_MANAGED,
                    {"this Open MPI is not ROCm-aware", "Open MPI is ROCm-aware"},
                    {"this UCX was built without ROCm", "UCX takes ROCm memory"},
                    {"this MPICH is not ROCm-aware", "MPICH is HIP-aware"},
                    "libmpi_gtl_hsa is not loaded"},
    [VENDOR_NVIDIA] = {"MPIX_Query_cuda_support",
                       "MPIX_Query_cuda_support",
                       "libmpi_gtl_cuda",
                       UCX_MEMORY_CUDA,
                       UCX_MEMORY_CUDA_MANAGED,
                       {"this Open MPI is not CUDA-aware", "Open MPI is CUDA-aware"},
                       {"this UCX was built without CUDA", "UCX takes CUDA memory"},
                       {"this MPICH is not CUDA-aware", "MPICH is CUDA-aware"},
                       "libmpi_gtl_cuda is not loaded"},
};

struct faults mpi_faults;
static struct verdict table[CALL_CLASSES][MEMORY_KINDS];

/* A "yes" overwrites everything; a "no" leaves an earlier, more basic reason in place. */
static void rule(unsigned classes, unsigned kinds, bool takes, const char *reason)
{
    for (int class = 0; class < CALL_CLASSES; class ++)
        for (int kind = 0; kind < MEMORY_KINDS; kind++) {
            struct verdict *cell = &table[class][kind];
            if (classes >> class & kinds >> kind & 1 && (takes || cell->takes || !cell->reason))
                *cell = (struct verdict){takes, reason};
        }
}

static bool mpi_says(const char *query)
{
    int (*ask)(void) = NULL;
    *(void **)&ask = dlsym(mpi_library.handle, query);
    return ask && ask();
}

static bool transport_is(const char *name)
{
    return strcmp(mpi_library.transport, name) == 0;
}

/* Whether built in or a plug-in, a component has its parameters only while it is in use. */
static bool has_collectives(const char *component)
{
    int (*find)(const char *, const char *, const char *, const char *) = NULL;
    *(void **)&find = dlsym(mpi_library.handle, "mca_base_var_find");
    return find && find("ompi", "coll", component, "priority") >= 0;
}

static void judge_open_mpi(enum vendor vendor)
{
    const struct platform *platform = &platforms[vendor];
    bool aware = mpi_says(platform->open_mpi_query);
    rule(EVERY_CLASS, EVERY_KIND, aware, platform->open_mpi[aware]);

    /* Before 5.0 the query says only how it was built, and a build may start with it off. */
    const bool *switched_on = dlsym(mpi_library.handle, "opal_cuda_support");
    if (vendor == VENDOR_NVIDIA && aware && switched_on && !*switched_on) {
        aware = false;
        rule(EVERY_CLASS, EVERY_KIND, false, "OMPI_MCA_opal_cuda_support is 0");
    }

    /* The query ignores UCX, which is what touches the memory in a send or receive. */
    if (transport_is("ucx")) {
        struct ucx_facts ucx;
        ucx_examine(&ucx);
        if (!(ucx.memory_types >> platform->ucx_device & 1))
            rule(EVERY_CLASS, EVERY_KIND, false, platform->ucx[false]);
        else if (!aware) /* collectives also copy locally, with memcpy */
            rule(ONLY(CLASS_P2P), EVERY_KIND, true, platform->ucx[true]);
        if (!(ucx.memory_types >> platform->ucx_managed & 1))
            rule(EVERY_CLASS, ONLY(GW_MEMORY_MANAGED), false, "this UCX has no managed memory");
    }

    /* The CPU does the arithmetic, unless a component that stages for it is there. */
    if (!has_collectives("cuda") && !has_collectives("accelerator"))
        rule(ONLY(CLASS_REDUCE), EVERY_KIND, false, "this Open MPI reduces on the CPU");
    rule(ONLY(CLASS_REDUCE_SCATTER), EVERY_KIND, false, "Open MPI reduce-scatters on the CPU");
    rule(ONLY(CLASS_IREDUCE), EVERY_KIND, false, "Open MPI's nonblocking reductions use the CPU");

    /* In 5.0, ob1 copies ROCm memory through the host and never exports it. */
    if (vendor != VENDOR_AMD || !transport_is("ob1") || mpi_library.major != 5 ||
        mpi_library.minor != 0)
        rule(EVERY_CLASS, ONLY(GW_MEMORY_POOL), false, "pool memory can't be exported for IPC");
}

static void judge_cray_mpich(const struct platform *platform)
{
    const char *managed = getenv("MPICH_GPU_MANAGED_MEMORY_SUPPORT_ENABLED");
    if (!mpi_cray_gpu_wanted())
        rule(EVERY_CLASS, EVERY_KIND, false, "MPICH_GPU_SUPPORT_ENABLED is not 1");
    else if (!library_loaded(platform->cray_library))
        rule(EVERY_CLASS, EVERY_KIND, false, platform->cray_missing);
    else
        rule(EVERY_CLASS, EVERY_KIND, true, "Cray MPICH has its GPU support on");
    rule(ONLY(CLASS_IREDUCE), EVERY_KIND, false, "its nonblocking reductions are untested");
    if (!managed || strcmp(managed, "1") != 0)
        rule(EVERY_CLASS, ONLY(GW_MEMORY_MANAGED), false,
             "MPICH_GPU_MANAGED_MEMORY_SUPPORT_ENABLED is not 1");
}

static void judge_mpich(const struct platform *platform)
{
    if (mpi_library.implementation == CRAY_MPICH) {
        judge_cray_mpich(platform);
    } else {
        bool aware = mpi_says(platform->mpich_query);
        rule(EVERY_CLASS, EVERY_KIND, aware, platform->mpich[aware]);
    }
    rule(EVERY_CLASS, ONLY(GW_MEMORY_POOL), false, "pool memory can't be exported for IPC");
}

static void judge(void)
{
    int32_t count = 0;
    enum vendor vendor = device_find(true, &count) == GW_OK && gpu ? gpu->vendor : VENDOR_AMD;
    if (mpi_library.implementation == OPEN_MPI_ITSELF)
        judge_open_mpi(vendor);
    else
        judge_mpich(&platforms[vendor]);
}

struct verdict awareness_of(enum call_class class, gw_memory memory)
{
    if (settings.aware != AWARE_AUTO)
        return (struct verdict){settings.aware >> class & 1, "GANGWAY_AWARE says so"};
    /* Not at start-up: asking UCX is slow, and a program without GPU arrays never needs it. */
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, judge);
    return table[class][memory];
}

void awareness_start(void)
{
    bool open_mpi = mpi_library.implementation == OPEN_MPI_ITSELF;
    mpi_faults = (struct faults){
        .overruns = open_mpi && !transport_is("ucx"), /* seen in 4.1 and 5.0 over shared memory */
        .cpu_self_copy = transport_is("ob1"),         /* seen in 5.0, above the eager limit */
        .errors_on_world = !open_mpi,                 /* seen in MPICH 4.0 */
        .in_place_reduce = !open_mpi,                 /* seen in MPICH 4.0, above 2 KiB */
        .saturating_sums = open_mpi,                  /* its op/avx component; seen in 4.1 */
        .signed_min_max = !open_mpi,                  /* seen in MPICH 4.0 */
    };
}
