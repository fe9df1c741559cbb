/*
 * Datatypes for strided messages. Making one costs more than all of a call's checks, and a solver
 * sends the same few shapes in every step. So the first shapes are kept until MPI ends.
 */
#include "mpi/module/native.h"

#include <stdatomic.h>

#define MOST_KEPT 32

/* An entry is written once, by the thread that claimed it, and `type` last. */
static struct {
    struct mpi_message shape;
    _Atomic(MPI_Datatype) type;
} table[MOST_KEPT];

static atomic_int claimed;

static bool same_shape(const struct mpi_message *a, const struct mpi_message *b)
{
    return a->count == b->count && a->runs == b->runs && a->stride == b->stride &&
           a->type == b->type;
}

static bool find(const struct mpi_message *message, MPI_Datatype *vector)
{
    for (int i = 0; i < MOST_KEPT; i++)
        if ((*vector = table[i].type) && same_shape(&table[i].shape, message))
            return true;
    return false;
}

/* Two threads may both keep a shape, which only wastes an entry. */
static bool keep(const struct mpi_message *message, MPI_Datatype vector)
{
    int i = claimed < MOST_KEPT ? claimed++ : MOST_KEPT;
    if (i >= MOST_KEPT)
        return false;
    table[i].shape = *message;
    table[i].type = vector;
    return true;
}

int vector_type(const struct mpi_message *message, MPI_Datatype *vector, bool *kept)
{
    if ((*kept = find(message, vector)))
        return MPI_SUCCESS;
    TRY_MPI(MPI_Type_create_hvector((int)message->runs, (int)(message->count / message->runs),
                                    message->stride, native_type(message->type), vector));
    TRY_MPI(commit_type(vector));
    *kept = keep(message, *vector);
    return MPI_SUCCESS;
}
