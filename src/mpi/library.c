#include "mpi/library.h"

#include <string.h>

const struct mpi_module *mpi;
struct mpi_library mpi_library;

gw_status mpi_failure(int code)
{
    char text[MPI_TEXT];
    gw_status status = mpi->explain(code, text);
    for (char *end = text; (end = strchr(end, '\n'));) /* MPICH gives a whole stack */
        *end = ' ';
    return fail(status, "%s reports: %s", mpi_library.name, text);
}
