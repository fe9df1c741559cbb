#include <dlfcn.h>

#include "layer.h"

bool under_layer;

any_function mpi_function(const char *name)
{
    void *found = NULL;
    const char *prefixes[] = {"MPI_", "MPIX_"};
    Dl_info own;
    dladdr(dlsym(RTLD_DEFAULT, "PMPI_Init"), &own);
    for (int i = 0; i < LENGTH(prefixes) && !found; i++) {
        char symbol[64];
        (void)snprintf(symbol, sizeof symbol, "%s%s", prefixes[i], name);
        if (dlsym(dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD), symbol))
            found = dlsym(RTLD_DEFAULT, symbol);
    }
    return (any_function)found;
}

MPI_Datatype every_third_int(int count)
{
    MPI_Datatype vector, type;
    MPI_Type_vector(count, 1, 3, MPI_INT, &vector);
    MPI_Type_create_resized(vector, 0, 12L * count, &type);
    MPI_Type_free(&vector);
    MPI_Type_commit(&type);
    return type;
}

void swap_twins(const twins *from, twins *to, int count, MPI_Datatype type)
{
    MPI_Sendrecv(from->host, count, type, PEER, 99, to->host, count, type, PEER, 99, ALL,
                 MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    Dl_info holder;
    int provided;
    under_layer = dladdr(dlsym(RTLD_DEFAULT, "MPI_Send"), &holder) &&
                  strstr(holder.dli_fname, "gangway_pmpi");
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
    world_start();
    if (under_layer != (world_rank < 2))
        give_up("ranks 0 and 1 must be under the layer, and no others");
    int failed = unit_run(argc, argv);
    MPI_Finalize();
    return failed;
}
