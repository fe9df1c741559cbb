/* Open MPI. Its queries say how it was built; what counts is the components that it has chosen. */
#include "base/library.h"
#include "mpi/judge.h"
#include "mpi/libfabric.h"
#include "mpi/library.h"
#include "mpi/mca.h"

#include <dlfcn.h>
#include <string.h>

/* The most that ob1 sends in one piece over shared memory. Each piece is a copy and a wait. */
#define OB1_PIECE (INT64_C(32) << 10)

static bool pml_is(const char *name)
{
    return strcmp(mpi_library.transport, name) == 0;
}

static bool flag(const char *symbol, bool otherwise)
{
    const bool *value = dlsym(mpi_library.handle, symbol);
    return value ? *value : otherwise;
}

static bool judge_build(struct judgement *judgement, enum vendor vendor)
{
    bool amd = vendor == VENDOR_AMD;
    /* The standard ABI's library lacks the queries, which read these flags. */
    bool aware =
        mpi_library.family == FAMILY_ABI
            ? flag(amd ? "opal_rocm_runtime_initialized" : "opal_cuda_runtime_initialized", false)
            : judge_ask(amd ? "MPIX_Query_rocm_support" : "MPIX_Query_cuda_support");
    const char *reason = aware ? ON_PLATFORM("Open MPI is ", "-aware")
                               : ON_PLATFORM("this Open MPI is not ", "-aware");
    /* Before 5.0, a build with CUDA may start with it off. */
    if (!amd && aware && !flag("opal_cuda_support", true)) {
        aware = false;
        reason = "OMPI_MCA_opal_cuda_support is 0";
    }
    judge_rule(judgement, EVERY_CLASS, EVERY_KIND, aware, reason);
    return aware;
}

/*
 * Of ob1's transports only smcuda and ofi take device memory, and smcuda no ROCm before 6.0. Even
 * without them, 5.0 drops the thread's CUDA context when it meets memory that can't be exported.
 */
static void judge_ob1(struct handling *handling, enum vendor vendor)
{
    bool has_ipc =
        mca_in_use("btl", "smcuda") && (vendor == VENDOR_NVIDIA || mpi_library.major >= 6);
    bool bounces = !has_ipc && !mca_btl_asks_for_hmem();
    if (has_ipc || vendor == VENDOR_NVIDIA)
        handling->exporter = EXPORTED_BY_RUNTIME;
    else if (bounces)
        handling->exporter = EXPORTED_BY_NOBODY;
    if (bounces) {
        handling->bounces = "Open MPI's ob1 would copy it through the host in small pieces";
        handling->bounces_above = OB1_PIECE;
    }
}

/*
 * The cm pml over libfabric, as on Slingshot. It passes the pointer on if the provider has FI_HMEM,
 * which says nothing of whether libfabric was built for this GPU. Otherwise it stages, and in a
 * matched receive forgets to copy the data back (seen in 5.0).
 */
static const char *why_not_over_cm(enum vendor vendor)
{
    if (mpi_library.major < 5 || !mca_in_use("mtl", "ofi"))
        return "Open MPI's cm is known to take it only over libfabric, from version 5";
    if (!mca_mtl_takes_device_memory())
        return "libfabric's provider has no FI_HMEM";
    return libfabric_knows(vendor) ? NULL : ON_PLATFORM("this libfabric was built without ", "");
}

static void judge_messages(struct judgement *judgement, enum vendor vendor, bool aware)
{
    judgement->handling.exporter = EXPORTED_BY_HSA;
    if (pml_is("ucx")) {
        /* Collectives also copy within a rank, which an unaware Open MPI does with memcpy. */
        if (!aware)
            judge_rule(judgement, ONLY(CLASS_P2P), EVERY_KIND, true,
                       ON_PLATFORM("UCX takes ", " memory"));
        judge_ucx(judgement, vendor);
    } else if (pml_is("ob1")) {
        judge_ob1(&judgement->handling, vendor);
    } else {
        const char *objection =
            pml_is("cm") ? why_not_over_cm(vendor) : "Open MPI's pml is unknown";
        if (objection)
            judge_rule(judgement, EVERY_CLASS, EVERY_KIND, false, objection);
    }
}

/* The priority of a component for collectives, or -1 if it takes none. */
static int priority(const char *component)
{
    return mca_integer("coll", component, "enable", 1)
               ? mca_integer("coll", component, "priority", -1)
               : -1;
}

/* The component with the highest priority gets a call. Only two stage a reduction for the rest. */
static const char *why_no_reductions(void)
{
    static const struct {
        const char *component, *reason;
    } rivals[] = {
#define RIVAL(name) {name, "Open MPI's coll/" name " outranks the component that stages reductions"}
        RIVAL("ucc"),   RIVAL("hcoll"), RIVAL("han"), RIVAL("tuned"), RIVAL("adapt"),
        RIVAL("acoll"), RIVAL("xhc"),   RIVAL("sm"),  RIVAL("basic"), RIVAL("portals4"),
#undef RIVAL
    };
    int staging = MAX(priority("cuda"), priority("accelerator"));
    if (staging < 0)
        return "this Open MPI reduces on the CPU";
    for (size_t i = 0; i < COUNT_OF(rivals); i++)
        if (priority(rivals[i].component) >= staging)
            return rivals[i].reason;
    return NULL;
}

/* UCC and hcoll are libraries of their own, which know of a GPU only if they were built for it. */
static const char *why_no_collectives(enum vendor vendor)
{
    if (priority("hcoll") >= 0)
        return "hcoll runs Open MPI's collectives, and is not known to take GPU memory";
    if (priority("ucc") < 0)
        return NULL;
    if (!library_loaded(vendor == VENDOR_AMD ? "libucc_mc_rocm" : "libucc_mc_cuda"))
        return ON_PLATFORM("UCC runs Open MPI's collectives, and was built without ", "");
    return pml_is("ucx") ? NULL : "UCC runs Open MPI's collectives, over a UCX of its own";
}

void judge_open_mpi(struct judgement *judgement, enum vendor vendor)
{
    judge_messages(judgement, vendor, judge_build(judgement, vendor));
    const char *objections[CALL_CLASSES] = {
        [CLASS_MOVE] = why_no_collectives(vendor),
        [CLASS_REDUCE] = why_no_reductions(),
        [CLASS_REDUCE_SCATTER] = "Open MPI reduce-scatters on the CPU",
        [CLASS_IREDUCE] = "Open MPI's nonblocking reductions use the CPU",
    };
    for (int class = 0; class < CALL_CLASSES; class ++)
        if (objections[class])
            judge_rule(judgement, ONLY(class), EVERY_KIND, false, objections[class]);
}

void open_mpi_add_faults(struct faults *faults)
{
    faults->overruns = !pml_is("ucx") && !pml_is("cm"); /* ob1's; seen in 4.1 to 6.0 */
    faults->tells_length = pml_is("ob1") || pml_is("ucx");
    faults->cpu_self_copy = pml_is("ob1");      /* seen in 5.0, above the eager limit */
    faults->saturating_sums = true;             /* its op/avx component; seen in 4.1 to 6.0 */
    faults->empty_hangs = priority("ucc") >= 0; /* seen in 5.0 with UCC 1.4 */
}
