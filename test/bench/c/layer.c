/* The PMPI library on host memory. It is opened privately, so that MPI's own names stay MPI's. */
#include "arrays.h"
#include "rows.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

struct calls {
    vectors vectors;
    __typeof__(&MPI_Sendrecv) sendrecv;
    __typeof__(&MPI_Irecv) irecv;
    __typeof__(&MPI_Isend) isend;
    __typeof__(&MPI_Waitall) waitall;
    __typeof__(&MPI_Allreduce) allreduce;
};

static struct calls calls_of(void *library, vectors v)
{
    return (struct calls){v,
                          dlsym(library, "MPI_Sendrecv"),
                          dlsym(library, "MPI_Irecv"),
                          dlsym(library, "MPI_Isend"),
                          dlsym(library, "MPI_Waitall"),
                          dlsym(library, "MPI_Allreduce")};
}

static void sendrecv(void *work)
{
    const struct calls *c = work;
    const vectors *v = &c->vectors;
    c->sendrecv(v->send, 1, MPI_DOUBLE, peer, 0, v->recv, 1, MPI_DOUBLE, peer, 0, v->mpi_comm,
                MPI_STATUS_IGNORE);
}

static void requests(void *work)
{
    const struct calls *c = work;
    const vectors *v = &c->vectors;
    MPI_Request both[2];
    MPI_Status statuses[2];
    c->irecv(v->recv, 1, MPI_DOUBLE, peer, 0, v->mpi_comm, &both[0]);
    c->isend(v->send, 1, MPI_DOUBLE, peer, 0, v->mpi_comm, &both[1]);
    c->waitall(2, both, statuses);
}

static void allreduce(void *work)
{
    const struct calls *c = work;
    const vectors *v = &c->vectors;
    c->allreduce(v->send, v->recv, 1, MPI_DOUBLE, MPI_SUM, v->mpi_comm);
}

void row_layer(const char *call)
{
    char family_name[16];
    char file[64];
    MUST(gw_query("mpi.family", sizeof family_name, family_name));
    (void)snprintf(file, sizeof file, "libgangway_pmpi_%s.so", family_name);
    void *layer = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!layer)
        die("%s", dlerror());
    void (*run)(void *) = strcmp(call, "sendrecv") == 0    ? sendrecv
                          : strcmp(call, "requests") == 0  ? requests
                          : strcmp(call, "allreduce") == 0 ? allreduce
                                                           : NULL;
    if (!run)
        die("the call must be sendrecv, requests or allreduce");
    vectors v = vectors_new(sizeof(double));
    struct calls layered = calls_of(layer, v);
    struct calls own = calls_of(RTLD_DEFAULT, v);
    measure(&(contest){spoil_vectors,
                       run == allreduce ? holds_sum : holds_peers_data,
                       {{"gangway", run, &layered, 0}, {"mpi", run, &own, 0}}});
    vectors_free(&v);
}
