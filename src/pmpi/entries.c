/* The calls of calls.def, with MPI's usual counts. */
#include "pmpi/native.h"

#define COUNT int
#define START int
#define PLACE MPI_Aint
#define CALL  DEFINE
#define SIZED DEFINE

/* Open MPI 4 has the persistent collectives under these names. */
#if defined(OPEN_MPI) && MPI_VERSION < 4
#define AS_EXTENSION(name, ...)                                                                    \
    __attribute__((visibility("default"),                                                          \
                   alias("MPI_" #name))) __typeof__(MPI_##name) MPIX_##name,                       \
        PMPIX_##name;
#endif

#include "pmpi/entries.h"

#include "pmpi/calls.def"
