/* Communicators, and errors. */
#include "ccl/ccl.h"
#include "runtime/handles.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ID_PREFIX "hipsim-ccl-"

static char last_warning[1024];

void ccl_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last_warning, sizeof last_warning, format, arguments);
    va_end(arguments);
    counters[COUNT_ERRORS]++;
    if (settings.log)
        fprintf(stderr, "hipsim: %s: %s\n", sim_call_name(), last_warning);
}

ncclResult_t ccl_enter(enum call call)
{
    ncclResult_t injected = sim_enter_library(call);
    return injected ? WARN(injected, "made to fail by hipsim_fail_call") : ncclSuccess;
}

const char *hipsim_ncclGetErrorString(ncclResult_t result)
{
    static const char *const texts[] = {
        "no error",       "unhandled cuda error", "unhandled system error",
        "internal error", "invalid argument",     "invalid usage"};
    return result >= 0 && result < (int)LENGTH(texts) ? texts[result] : "unknown result code";
}

const char *hipsim_ncclGetLastError(ncclComm_t comm)
{
    (void)comm;
    return last_warning;
}

ncclResult_t hipsim_ncclGetVersion(int *version)
{
    ENTER_CCL(ncclGetVersion);
    if (!version)
        return ncclInvalidArgument;
    *version = 22005;
    return ncclSuccess;
}

ncclResult_t hipsim_ncclGetUniqueId(ncclUniqueId *id)
{
    ENTER_CCL(ncclGetUniqueId);
    if (!id)
        return WARN(ncclInvalidArgument, "the id is NULL");
    memset(id, 0, sizeof *id);
    snprintf(id->internal, sizeof id->internal, ID_PREFIX "%d-%ld", (int)getpid(), now_ns());
    return ncclSuccess;
}

ncclResult_t comm_find(ncclComm_t handle, struct comm **comm)
{
    *comm = handle_find(HANDLE_COMM, handle);
    if (!*comm)
        return WARN(ncclInvalidArgument, "communicator %p was destroyed or never made", handle);
    return ncclSuccess;
}

/* Give every rank each rank's place in the simulated machine. */
static bool meet(struct comm *comm, const ncclUniqueId *id, int *places)
{
    if (!link_open(comm, id))
        return false;
    struct leg legs[2 * MAX_RANKS];
    for (int i = 0; i < 2 * comm->ranks; i++)
        legs[i] = (struct leg){
            .peer = i / 2,
            .sends = i % 2,
            .terms = {.call = CALL_ncclCommInitRank},
            .data = (char *)(i % 2 ? &settings.physical[comm->device] : &places[i / 2]),
            .bytes = sizeof *places};
    link_move(comm, legs, 2 * comm->ranks);
    return true;
}

ncclResult_t hipsim_ncclCommInitRank(ncclComm_t *comm, int ranks, ncclUniqueId id, int rank)
{
    ENTER_CCL(ncclCommInitRank);
    if (!comm || ranks < 1 || rank < 0 || rank >= ranks)
        return WARN(ncclInvalidArgument, "there is no rank %d of %d", rank, ranks);
    if (settings.device_count == 0)
        return WARN(ncclUnhandledCudaError, "no simulated device is visible");
    if (strncmp(id.internal, ID_PREFIX, strlen(ID_PREFIX)) != 0)
        return WARN(ncclSystemError, "the id is not from ncclGetUniqueId");
    if (ranks > MAX_RANKS || in_group())
        return WARN(ncclInvalidUsage, "the stand-in takes up to %d ranks, and not in a group",
                    MAX_RANKS);

    struct comm made = {.rank = rank, .ranks = ranks, .device = current_device};
    int places[MAX_RANKS] = {0};
    pthread_mutex_unlock(&sim_mutex);
    bool met = meet(&made, &id, places);
    int error = errno, twin = -1;
    bool any_twins = false;
    for (int a = 0; a < ranks && met; a++)
        for (int b = 0; b < ranks; b++) {
            any_twins |= a != b && places[a] == places[b];
            twin = a == rank && b != rank && places[a] == places[b] ? b : twin;
        }
    if (any_twins)
        link_close(&made);
    pthread_mutex_lock(&sim_mutex);
    if (!met)
        return WARN(ncclSystemError, "rank %d cannot reach the others: %s", rank, strerror(error));
    if (any_twins && twin < 0)
        sim_abort("ncclCommInitRank: other ranks share a GPU, so rank %d would wait for ever",
                  rank);
    if (twin >= 0)
        return WARN(ncclInvalidUsage, "Duplicate GPU detected: ranks %d and %d are both on GPU %d",
                    rank, twin, places[rank]);
    *comm = handle_open(HANDLE_COMM, memcpy(sim_new(sizeof made), &made, sizeof made));
    return ncclSuccess;
}

ncclResult_t hipsim_ncclCommDestroy(ncclComm_t comm)
{
    ENTER_CCL(ncclCommDestroy);
    struct comm *found;
    if (!comm)
        return ncclSuccess;
    TRY(comm_find(comm, &found));
    handle_close(comm);
    ticket_wait(found->last);
    queues_drain(found->device); /* it frees device memory */
    pthread_mutex_unlock(&sim_mutex);
    link_close(found);
    pthread_mutex_lock(&sim_mutex);
    free(found);
    return ncclSuccess;
}
