/*
 * Preloaded, it makes MPI_Allgather go wrong on device memory as FAULT says, on the rank that
 * FAULT_RANK names or else on all. With FAULT=init, MPI ends the process as it starts.
 */
#include <dlfcn.h>
#include <gangway.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Counts, handles and pointers each take one argument slot in every MPI's ABI. */
typedef void *slot;

static bool fault_is(const char *name)
{
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

static bool strikes(const void *pointer)
{
    __typeof__(gw_memory_query) *query = NULL;
    __typeof__(gw_local_rank) *local_rank = NULL;
    *(void **)&query = dlsym(RTLD_DEFAULT, "gw_memory_query");
    *(void **)&local_rank = dlsym(RTLD_DEFAULT, "gw_local_rank");
    const char *only = getenv("FAULT_RANK");
    gw_memory memory = GW_MEMORY_AUTO;
    int32_t device = 0;
    int32_t rank = 0;
    if (query(pointer, &memory, &device) != GW_OK || local_rank(&rank) != GW_OK)
        abort();
    return memory >= GW_MEMORY_DEVICE && (!only || strtol(only, NULL, 10) == rank);
}

int MPI_Allgather(slot send, slot count, slot type, slot recv, slot recv_count, slot recv_type,
                  slot comm)
{
    static char elsewhere[4 << 20];
    __typeof__(MPI_Allgather) *real = NULL;
    *(void **)&real = dlsym(RTLD_DEFAULT, "PMPI_Allgather");
    if (strikes(recv)) {
        if (fault_is("abort"))
            abort();
        if (fault_is("exit"))
            exit(1);
        while (fault_is("hang"))
            pause();
        if (fault_is("lose") || (fault_is("lose-large") && (int)(intptr_t)count > 1000))
            recv = elsewhere;
        /* A first result, one element out of place, of which the second leaves only that one. */
        if (fault_is("overrun") || fault_is("underrun"))
            real(send, count, type, (double *)recv + (fault_is("overrun") ? 1 : -1), recv_count,
                 recv_type, comm);
    }
    return real(send, count, type, recv, recv_count, recv_type, comm);
}

int MPI_Init_thread(slot argc, slot argv, slot required, slot provided)
{
    __typeof__(MPI_Init_thread) *real = NULL;
    *(void **)&real = dlsym(RTLD_DEFAULT, "PMPI_Init_thread");
    if (fault_is("init"))
        _exit(1);
    return real(argc, argv, required, provided);
}
