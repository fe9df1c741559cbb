/* Usage: rows SECONDS ROW...    ../rows.py lists the rows, and ../workers.py reads the output. */
#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void run_row(void)
{
    const char *rest = strchr(row_name, '/');
    for (int i = 0; rest && families[i].name; i++) {
        size_t length = strlen(families[i].name);
        if (strncmp(rest, families[i].name, length) == 0) {
            families[i].run(rest + length);
            return;
        }
    }
    die("there is no such row");
}

int main(int argc, char **argv)
{
    int ranks = 0;
    char library[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    /* Not gw_init, which might ask for a thread level that slows the baselines down. */
    MPI_Init_thread(&argc, &argv, thread_level, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks != 2 || argc < 3)
        die("usage, on 2 ranks: %s SECONDS ROW...", argv[0]);
    peer = 1 - rank;
    seconds_per_row = strtod(argv[1], NULL);
    MUST(gw_init(NULL));

    MPI_Get_library_version(library, &length);
    if (rank == 0)
        printf("library %.*s\n", (int)strcspn(library, ",\n"), library);
    for (int i = 2; i < argc; i++) {
        row_name = argv[i];
        run_row();
        fflush(stdout);
    }
    MPI_Finalize();
    return 0;
}
