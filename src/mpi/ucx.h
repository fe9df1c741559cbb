/* UCX, which lies under many MPIs and is never linked or loaded by Gangway. */
#ifndef GW_MPI_UCX_H
#define GW_MPI_UCX_H

#include "base/status.h"

/* Has an effect only before UCX is loaded: it reads these in a constructor. */
void ucx_prepare_environment(void);

struct ucx_facts {
    char version[32];      /* empty if there is no UCX in the process */
    const char *threads;   /* "yes" if it was built for several, "no" or "unknown" */
    uint64_t memory_types; /* a bit for each UCX_MEMORY_* that it can move */
    char memory[128];      /* the same by name */
    char devices[1024];    /* as transport/device, separated by ", " */
};

/* The UCX in this process, with the settings that MPI gave it. The first call opens every
 * transport.
 */
const struct ucx_facts *ucx_facts(void);

/*
 * Tell UCX of a new allocation of device memory, which its hooks may have missed, as they may the
 * end of the last one there. It would use the old IPC handle, or take the memory for the host's.
 */
void ucx_announce(const void *address, int64_t bytes);

/* Before Open MPI starts: whether the UCX that it will use is found, and was built with threads. */
bool ucx_allows_threads(void);

#endif
