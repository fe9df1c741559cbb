/* The usual faults of a cluster's software, as far as the survey shows them. */
#include "base/words.h"
#include "tool/findings.h"
#include "tool/survey.h"

#include <link.h>

/* The library's messages start with the entry point, which means nothing to the reader here. */
static const char *without_caller(const char *message)
{
    const char *colon = strstr(message, ": ");
    return colon && strncmp(message, "gw_", strlen("gw_")) == 0 ? colon + 2 : message;
}

static bool is(const char *key, const char *value)
{
    return strcmp(survey_fact(key), value) == 0;
}

static void diagnose_start(enum level without_mpi)
{
    char *unknown = session_ask("settings.unknown");
    if (unknown && strcmp(unknown, "none") != 0)
        findings_add(WARNING, "unknown-setting", "Unknown settings are ignored: %s", unknown);
    free(unknown);

    const char *why = without_caller(session.failure);
    if (session.status == GW_ERR_SETTING)
        findings_add(ERROR, "wrong-setting", "%s.", why);
    else if (!session.running && is("mpi.path", "none"))
        findings_add(is("launcher", "none") ? without_mpi : ERROR, "no-mpi",
                     "There is no MPI to use: %s.", why);
    else if (!session.running)
        findings_add(ERROR, "mpi-did-not-start", "MPI did not start: %s.", why);
}

static int by_gpu(const void *left, const void *right)
{
    const struct place *a = &survey.places[*(const int32_t *)left];
    const struct place *b = &survey.places[*(const int32_t *)right];
    return a->node != b->node ? a->node - b->node : strcmp(a->address, b->address);
}

/* A device's number says nothing, since a launcher may show each rank another GPU as number 0. */
static void diagnose_sharing(void)
{
    int32_t *order = allocate((size_t)session.ranks, sizeof *order);
    int32_t count = 0;
    int32_t extra = 0;
    int32_t first = 0;
    for (int32_t rank = 0; rank < session.ranks; rank++)
        if (survey.places[rank].device >= 0)
            order[count++] = rank;
    qsort(order, (size_t)count, sizeof *order, by_gpu);
    for (int32_t i = 1; i < count; i++)
        if (by_gpu(&order[i - 1], &order[i]) == 0 && extra++ == 0)
            first = i;
    if (extra > 0) {
        int32_t a = order[first - 1];
        int32_t b = order[first];
        const struct place *place = &survey.places[a];
        findings_add(WARNING, "shared-gpu",
                     "Ranks %d and %d share the GPU at %s on %s; %d ranks have %d GPU%s between "
                     "them. That is slow, and RCCL and NCCL refuse it.",
                     MIN(a, b), MAX(a, b), place->address, place->host, count, count - extra,
                     count - extra == 1 ? "" : "s");
        findings_remedy("Start no more ranks on a node than it has GPUs, and let each see all of "
                        "them (srun --gpus-per-node). Rank %d sees %d.",
                        a, place->visible_devices);
    }
    free(order);
}

static void diagnose_devices(void)
{
    const char *why = without_caller(survey.device_failure);
    if (survey.device_status == GW_ERR_SETTING) {
        /* gw_init succeeds with a GANGWAY_HIP_LIBRARY that can't be loaded. */
        if (session.status != GW_ERR_SETTING)
            findings_add(ERROR, "wrong-setting", "%s.", why);
        return;
    }
    if (survey.device_status != GW_OK && survey.device_status != GW_ERR_NO_DEVICE) {
        findings_add(ERROR, "gpu-runtime", "The GPU runtime can't be used: %s.", why);
    } else if (survey.ranks_with_gpu == 0) {
        findings_add(WARNING, "no-gpu", "Only host memory can be used: %s.", why);
    } else if (survey.ranks_with_gpu < session.ranks) {
        int32_t rank = 0;
        while (survey.places[rank].device >= 0)
            rank++;
        findings_add(ERROR, "some-without-gpu",
                     "Only %d of %d ranks have a GPU; rank %d, on %s, has none.",
                     survey.ranks_with_gpu, session.ranks, rank, survey.places[rank].host);
        findings_remedy("Ask the scheduler for GPUs on every node, and run `gangway info` there.");
    }
    if (survey.device_status != GW_OK)
        return;
    diagnose_sharing();
    if (strstr(survey_fact("device.path"), ", ")) {
        findings_add(ERROR, "two-runtimes", "Two GPU runtimes are in the process: %s.",
                     survey_fact("device.path"));
        findings_remedy("Load the module of the one that MPI was built with, and no other.");
    }
    char *kernels = session_ask("kernels");
    if (is("device.kernels", "copies") && kernels && strcasecmp(kernels, "on") == 0) {
        findings_add(WARNING, "no-kernels",
                     "Kernels can't be compiled, so strided views are packed by slower copies.");
        findings_remedy("Put the runtime's compiler library (hiprtc or NVRTC) on the library "
                        "path; GANGWAY_LOG=init shows what was tried.");
    }
    free(kernels);
    if (survey.simulated)
        findings_add(NOTE, "simulated", "The device is simulated: this says nothing about a GPU.");
}

static int is_named(struct dl_phdr_info *library, size_t size, void *name)
{
    (void)size;
    return strstr(library->dlpi_name, name) != NULL;
}

/* Returns whether it has explained why MPI takes no GPU memory. */
static bool diagnose_ucx(const char *platform)
{
    if (!strstr(survey_fact("mpi.transport"), "ucx") || is("ucx.version", "none"))
        return false;
    if (survey.device_status != GW_OK ||
        words_find(survey_fact("ucx.memory"), platform, strlen(platform)) >= 0)
        return false;
    bool for_mpi = strstr(survey_fact("mpi.library"), "Open MPI") && getenv("MPI_UCX_TLS");
    const char *variable = for_mpi ? "MPI_UCX_TLS" : "UCX_TLS";
    const char *transports = getenv(variable);
    char module[32] = "";
    APPEND(module, "", "libuct_%s", platform);
    findings_add(WARNING, "ucx-without-gpu",
                 "UCX %s moves no %s memory (it has: %s), so GPU memory must be staged.",
                 survey_fact("ucx.version"), platform, survey_fact("ucx.memory"));
    bool left_out = transports && (strstr(transports, platform) != NULL) == (*transports == '^') &&
                    strcmp(transports, "all") != 0;
    if (left_out)
        findings_remedy("%s=%s leaves out %s: allow it, or unset the variable.", variable,
                        transports, platform);
    /* UCX loads its modules whether or not their transports are allowed. */
    if (!dl_iterate_phdr(is_named, module))
        findings_remedy("UCX must be configured --with-%s, and find that runtime's libraries.",
                        platform);
    else if (!left_out)
        findings_remedy("UCX has %s_copy, but doesn't use it: %s must allow it, and `ucx_info -d` "
                        "list it.",
                        platform, variable);
    return true;
}

static void diagnose_mpi(void)
{
    const char *platform = strstr(survey_fact("device.runtime"), "CUDA") ? "cuda" : "rocm";
    if (is("ucx.threads", "no")) {
        findings_add(WARNING, "ucx-without-threads",
                     "UCX %s was built without threads. A program that asks for "
                     "MPI_THREAD_MULTIPLE gets another transport, or fails to start.",
                     survey_fact("ucx.version"));
        findings_remedy("Configure UCX with --enable-mt, or ask for less and give Gangway its "
                        "progress thread with GANGWAY_PROGRESS=exclusive.");
    }
    if (diagnose_ucx(platform) || survey.device_status != GW_OK)
        return;
    char reason[FACT_TEXT];
    session_route(P2P, GW_MEMORY_DEVICE, reason);
    const char *when_staged = strstr(reason, "; above ");
    if (when_staged) {
        findings_add(NOTE, "large-is-staged", "GPU memory goes to MPI only in small calls:%s.",
                     when_staged + 1);
        findings_remedy("For large ones to go direct, use a UCX that was configured --with-%s.",
                        platform);
    }
    if (is("mpi.aware", "yes") || strstr(reason, "GANGWAY_"))
        return;
    findings_add(WARNING, "not-gpu-aware",
                 "MPI gets no GPU memory, so it is staged through the host: %s.", reason);
    if (strstr(survey_fact("mpi.library"), "Cray")) {
        findings_remedy("Load the craype-accel module for your GPU, and turn Cray's support on:");
        findings_command("export MPICH_GPU_SUPPORT_ENABLED=1");
    } else if (is("mpi.family", "openmpi") || strstr(survey_fact("mpi.library"), "Open MPI")) {
        findings_remedy("That is correct, but slower. Use an Open MPI 5 and a UCX that were both "
                        "configured --with-%s.",
                        platform);
    } else {
        findings_remedy("That is correct, but slower. Use an MPICH that was configured --with-%s, "
                        "and don't set MPIR_CVAR_ENABLE_GPU=0.",
                        strcmp(platform, "rocm") == 0 ? "hip" : platform);
    }
}

void findings_diagnose(enum level without_mpi)
{
    diagnose_start(without_mpi);
    diagnose_devices();
    if (session.running)
        diagnose_mpi();
}
