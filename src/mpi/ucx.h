/* UCX, which lies under many MPIs and is never linked or loaded by Gangway. */
#ifndef GW_MPI_UCX_H
#define GW_MPI_UCX_H

#include "base/status.h"

/* Has an effect only before UCX is loaded: it reads these in a constructor. */
void ucx_prepare_environment(void);

struct ucx_memory {
    bool device, managed;
};

/* The ROCm memory that the UCX in this process can move. Slow: it opens every transport. */
struct ucx_memory ucx_memory_types(void);

#endif
