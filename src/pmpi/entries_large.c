/* Their large-count forms. A program may take it from these symbols that its MPI has them. */
#include "pmpi/native.h"

#if MPI_VERSION >= 4
#define COUNT MPI_Count
#define START MPI_Aint
#define PLACE MPI_Count
#define CALL(...)
#define SIZED(name, ...) DEFINE(name##_c, __VA_ARGS__)

#include "pmpi/entries.h"

#include "pmpi/calls.def"
#endif
