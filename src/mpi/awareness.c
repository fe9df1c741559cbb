/*
 * The awareness table. Everything that Gangway believes about a particular MPI is in this file.
 * A wrong "no" costs a copy and a wrong "yes" a crash, so what isn't known is "no".
 */
#include "mpi/awareness.h"

#include "base/library.h"
#include "mpi/library.h"
#include "mpi/ucx.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define EVERY_CLASS ((1U << CALL_CLASSES) - 1)
#define EVERY_KIND  (1U << GW_MEMORY_MANAGED | 1U << GW_MEMORY_DEVICE | 1U << GW_MEMORY_POOL)
#define ONLY(bit)   (1U << (bit))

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

static void judge_open_mpi(void)
{
    bool aware = mpi_says("MPIX_Query_rocm_support");
    rule(EVERY_CLASS, EVERY_KIND, aware,
         aware ? "Open MPI is ROCm-aware" : "this Open MPI is not ROCm-aware");

    /* The query ignores UCX, which is what touches the memory in a send or receive. */
    if (transport_is("ucx")) {
        struct ucx_memory ucx = ucx_memory_types();
        if (!ucx.device)
            rule(EVERY_CLASS, EVERY_KIND, false, "this UCX was built without ROCm");
        else if (!aware) /* collectives also copy locally, with memcpy */
            rule(ONLY(CLASS_P2P), EVERY_KIND, true, "UCX takes ROCm memory");
        if (!ucx.managed)
            rule(EVERY_CLASS, ONLY(GW_MEMORY_MANAGED), false, "this UCX has no managed memory");
    }

    /* The CPU does the arithmetic, unless a component that stages for it is there. */
    if (!has_collectives("cuda") && !has_collectives("accelerator"))
        rule(ONLY(CLASS_REDUCE), EVERY_KIND, false, "this Open MPI reduces on the CPU");
    rule(ONLY(CLASS_REDUCE_SCATTER), EVERY_KIND, false, "Open MPI reduce-scatters on the CPU");
    rule(ONLY(CLASS_IREDUCE), EVERY_KIND, false, "Open MPI's nonblocking reductions use the CPU");

    /* In 5.0, ob1 copies through the host and never exports the memory. */
    if (!transport_is("ob1") || mpi_library.major != 5 || mpi_library.minor != 0)
        rule(EVERY_CLASS, ONLY(GW_MEMORY_POOL), false, "pool memory can't be exported for IPC");
}

static void judge_cray_mpich(void)
{
    const char *managed = getenv("MPICH_GPU_MANAGED_MEMORY_SUPPORT_ENABLED");
    if (!mpi_cray_gpu_wanted())
        rule(EVERY_CLASS, EVERY_KIND, false, "MPICH_GPU_SUPPORT_ENABLED is not 1");
    else if (!library_loaded("libmpi_gtl_hsa"))
        rule(EVERY_CLASS, EVERY_KIND, false, "libmpi_gtl_hsa is not loaded");
    else
        rule(EVERY_CLASS, EVERY_KIND, true, "Cray MPICH has its GPU support on");
    rule(ONLY(CLASS_IREDUCE), EVERY_KIND, false, "its nonblocking reductions are untested");
    if (!managed || strcmp(managed, "1") != 0)
        rule(EVERY_CLASS, ONLY(GW_MEMORY_MANAGED), false,
             "MPICH_GPU_MANAGED_MEMORY_SUPPORT_ENABLED is not 1");
}

static void judge_mpich(void)
{
    if (mpi_library.cray) {
        judge_cray_mpich();
    } else {
        bool aware = mpi_says("MPIX_Query_hip_support");
        rule(EVERY_CLASS, EVERY_KIND, aware,
             aware ? "MPICH is HIP-aware" : "this MPICH is not ROCm-aware");
    }
    rule(EVERY_CLASS, ONLY(GW_MEMORY_POOL), false, "pool memory can't be exported for IPC");
}

static void judge(void)
{
    if (mpi_library.family == FAMILY_OPENMPI)
        judge_open_mpi();
    else
        judge_mpich();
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
    bool open_mpi = mpi_library.family == FAMILY_OPENMPI;
    mpi_faults = (struct faults){
        .overruns = open_mpi && !transport_is("ucx"), /* seen in 4.1 and 5.0 over shared memory */
        .cpu_self_copy = transport_is("ob1"),         /* seen in 5.0, above the eager limit */
        .errors_on_world = !open_mpi,                 /* seen in MPICH 4.0 */
        .in_place_reduce = !open_mpi,                 /* seen in MPICH 4.0, above 2 KiB */
        .saturating_sums = open_mpi,                  /* its op/avx component; seen in 4.1 */
        .signed_min_max = !open_mpi,                  /* seen in MPICH 4.0 */
    };
}
