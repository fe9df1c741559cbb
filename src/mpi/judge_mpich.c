/* MPICH, and what derives from it. Cray's has a GPU layer of its own. */
#include "base/library.h"
#include "mpi/judge.h"
#include "mpi/library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static bool has(const char *symbol)
{
    return dlsym(mpi_library.handle, symbol) != NULL;
}

/* Whether the MPI library itself defines `symbol`, and not one that it links. */
static bool defines(const char *symbol)
{
    Dl_info theirs;
    Dl_info own;
    return dladdr(dlsym(mpi_library.handle, symbol), &theirs) &&
           dladdr(dlsym(mpi_library.handle, "PMPI_Init"), &own) &&
           theirs.dli_fbase == own.dli_fbase;
}

static void judge_cray(struct judgement *judgement, enum vendor vendor)
{
    bool amd = vendor == VENDOR_AMD;
    const char *managed = getenv("MPICH_GPU_MANAGED_MEMORY_SUPPORT_ENABLED");
    if (!mpi_cray_gpu_wanted())
        judge_rule(judgement, EVERY_CLASS, EVERY_KIND, false, "MPICH_GPU_SUPPORT_ENABLED is not 1");
    else if (!library_loaded(amd ? "libmpi_gtl_hsa" : "libmpi_gtl_cuda"))
        judge_rule(judgement, EVERY_CLASS, EVERY_KIND, false,
                   amd ? "libmpi_gtl_hsa is not loaded" : "libmpi_gtl_cuda is not loaded");
    else
        judge_rule(judgement, EVERY_CLASS, EVERY_KIND, true, "Cray MPICH has its GPU support on");
    judge_rule(judgement, ONLY(CLASS_IREDUCE), EVERY_KIND, false,
               "its nonblocking reductions are untested");
    if (!managed || strcmp(managed, "1") != 0)
        judge_rule(judgement, EVERY_CLASS, ONLY(GW_MEMORY_MANAGED), false,
                   "MPICH_GPU_MANAGED_MEMORY_SUPPORT_ENABLED is not 1");
    judgement->handling.exporter = EXPORTED_BY_HSA;
}

static const char *why_not_asked(void)
{
    if (has("MPIX_Query_hip_support"))
        return NULL;
    /* In 3.4 and what derives from it, the query for CUDA fails an assertion when it succeeds. */
    if (has("MPIX_GPU_query_support"))
        return "MPICH before 4.0 can't be asked about GPUs";
    return mpi_library.family == FAMILY_ABI
               ? "this libmpi_abi can't be asked about GPUs; see GANGWAY_AWARE"
               : NULL;
}

static void judge_argonne(struct judgement *judgement, enum vendor vendor)
{
    if (why_not_asked()) {
        judge_rule(judgement, EVERY_CLASS, EVERY_KIND, false, why_not_asked());
        return;
    }
    bool aware =
        judge_ask(vendor == VENDOR_AMD ? "MPIX_Query_hip_support" : "MPIX_Query_cuda_support");
    judge_rule(judgement, EVERY_CLASS, EVERY_KIND, aware,
               aware ? ON_PLATFORM("MPICH is ", "-aware")
                     : ON_PLATFORM("this MPICH is not ", "-aware"));
    /* It hands UCX a device pointer whether or not UCX can take one. Over OFI it stages. */
    if (aware && !strstr(mpi_library.transport, "ofi") && library_loaded("libucp.so"))
        judge_ucx(judgement, vendor);
}

/* Up to 4.3.0. The variable is a number in 4.1 and a word from 4.2, and MPICH refuses the other. */
static bool keeps_handles(enum vendor vendor)
{
    const char *cache = getenv("MPIR_CVAR_CH4_IPC_GPU_HANDLE_CACHE");
    if (cache && (strcmp(cache, "disabled") == 0 || strcmp(cache, "0") == 0))
        return false;
    return defines(vendor == VENDOR_AMD ? "hipFree" : "cudaFree");
}

void judge_mpich(struct judgement *judgement, enum vendor vendor)
{
    judgement->handling = (struct handling){
        .exporter = EXPORTED_BY_RUNTIME,
        .keeps_handles = keeps_handles(vendor),
    };
    (mpi_library.implementation == CRAY_MPICH ? judge_cray : judge_argonne)(judgement, vendor);
}

void mpich_add_faults(struct faults *faults)
{
    faults->exscan_writes = true; /* seen in 4.2: it copies back a buffer that it never filled */
    /* Cray's version 8 comes from MPICH 3.4, which is right. */
    faults->spills_blocks =
        strncmp(mpi_library.name, "Cray MPICH 8.", strlen("Cray MPICH 8.")) != 0;
    /* Seen in 4.0, the second above 2 KiB, and gone from 5.0. */
    faults->errors_on_world = faults->in_place_reduce = faults->signed_min_max =
        mpi_library.major < 5;
}
