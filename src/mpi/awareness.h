/*
 * What the running MPI can be trusted with: which memory for which calls, and its known faults.
 * A wrong "no" costs a copy and a wrong "yes" a crash, so what isn't known is "no".
 */
#ifndef GW_MPI_AWARENESS_H
#define GW_MPI_AWARENESS_H

#include "base/memory.h"

/* Calls that every MPI treats alike, in the order of the words of GANGWAY_AWARE. */
enum call_class {
    CLASS_P2P,
    CLASS_MOVE,
    CLASS_REDUCE,
    CLASS_REDUCE_SCATTER,
    CLASS_IREDUCE, /* the nonblocking forms of the last two */
    CALL_CLASSES
};

struct verdict {
    bool takes;
    const char *reason;
};

/* Whether MPI can be handed this kind of GPU memory in this class of call. Thread-safe. */
struct verdict awareness_of(enum call_class class, gw_memory memory);

/* Whether MPI takes device memory in what Gangway has no call for. */
struct beyond_calls {
    bool windows;
    bool files; /* in independent reads and writes */
};

struct beyond_calls awareness_beyond_calls(void);

/* How MPI moves the device memory that it takes. */
struct handling {
    /* Who exports it for a peer to map. HSA can also export what OpenMP allocated. */
    enum { EXPORTED_BY_NOBODY, EXPORTED_BY_HSA, EXPORTED_BY_RUNTIME } exporter;
    /* It caches handles by address, and drops one only in its own hipFree or cudaFree. */
    bool keeps_handles;
    /* Unless null: why a call of more than `bounces_above` bytes is quicker when staged. */
    const char *bounces;
    int64_t bounces_above;
};

const struct handling *awareness_handling(void);

struct faults {
    bool overruns;        /* writes a whole message into a receive that is too short */
    bool tells_length;    /* no fault: the status of such a receive has the whole length */
    bool cpu_self_copy;   /* delivers a host message to its own rank with memcpy, even to a GPU */
    bool errors_on_world; /* raises a request's error on MPI_COMM_WORLD */
    bool in_place_reduce; /* crashes on MPI_IN_PLACE in a reduce whose root is not rank 0 */
    bool saturating_sums; /* of 8- and 16-bit integers */
    bool signed_min_max;  /* of unsigned integers */
    bool empty_hangs;     /* never completes a nonblocking collective of no elements */
    bool exscan_writes;   /* to the GPU memory of rank 0, which has no result */
    bool spills_blocks;   /* a blocking reduce_scatter writes all ranks' blocks to GPU memory */
};

/* Valid after awareness_start, which needs MPI to be running. */
extern struct faults mpi_faults;
void awareness_start(void);

#endif
