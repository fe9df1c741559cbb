/*
 * What `gangway bench` measures Gangway against: the same transfers, as someone who knows MPI would
 * write them. It is built for each family, as libgangway_plain_FAMILY.so, and opened by the
 * command.
 */
#ifndef GW_MPI_PLAIN_PLAIN_H
#define GW_MPI_PLAIN_PLAIN_H

#include <gangway.h>

#define PLAIN_SYMBOL  "gw_plain_module"
#define PLAIN_VERSION (GW_VERSION_MAJOR * 10000 + GW_VERSION_MINOR * 100 + GW_VERSION_PATCH)

enum pattern { LATENCY, BANDWIDTH, BCAST, ALLGATHER, ALLTOALL, ALLREDUCE, HALO, PATTERNS };

/* The messages in flight at once for BANDWIDTH, each into a block of its own. */
enum { WINDOW = 16 };

/*
 * Elements are doubles. LATENCY and BANDWIDTH run between the first rank and the last. The root of
 * BCAST goes round from rank 0, since one that stayed would run ahead of the others.
 */
struct plain_case {
    enum pattern pattern;
    int32_t comm; /* as a Fortran handle; for HALO a periodic grid of three axes */
    double *send, *recv;
    int count; /* in one block; for HALO, along an edge of the cube in `recv`, without its halos */
    int run;   /* 0 if contiguous, else the length of the runs, which have equally long gaps */

    /* Where MPI can't take the arrays: copy contiguous ones through these. Otherwise null. */
    double *host_send, *host_recv;
    void (*copy)(void *to, const void *from, int64_t bytes);
};

struct plain;

/* An error in MPI ends the job. */
struct plain_module {
    int32_t version;
    /* Collective. Makes the datatypes and persistent requests; null if out of memory. */
    struct plain *(*open)(const struct plain_case *what);
    void (*run)(struct plain *plain, int64_t iterations);
    void (*close)(struct plain *plain);
};

#endif
