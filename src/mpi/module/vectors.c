/*
 * Datatypes for strided and for guarded messages. Making one costs more than all of a call's
 * checks, and a solver sends the same few shapes in every step. So the first are kept until Gangway
 * stops.
 */
#include "mpi/module/native.h"

#include <stdatomic.h>

#define TABLE_BITS 10
#define TRIES      8

/* An entry is written once, by the thread that claimed it, and `type` last. */
static struct entry {
    int64_t count, runs, stride;
    gw_type element;
    atomic_bool claimed;
    _Atomic(MPI_Datatype) type;
} table[(1 << TABLE_BITS) + TRIES];

static struct entry *first_entry(const struct mpi_message *m)
{
    uint64_t key = (uint64_t)m->count + ((uint64_t)m->stride << 20);
    return &table[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - TABLE_BITS)];
}

MPI_Datatype shape_find(const struct mpi_message *m)
{
    for (struct entry *entry = first_entry(m), *end = entry + TRIES; entry < end; entry++) {
        MPI_Datatype type = entry->type;
        if (type && entry->count == m->count && entry->runs == m->runs &&
            entry->stride == m->stride && entry->element == m->type)
            return type;
    }
    return 0;
}

/* Two threads may both keep a shape, which only wastes an entry. */
static bool keep(const struct mpi_message *m, MPI_Datatype type)
{
    for (struct entry *entry = first_entry(m), *end = entry + TRIES; entry < end; entry++) {
        if (entry->claimed || atomic_exchange(&entry->claimed, true))
            continue;
        entry->count = m->count;
        entry->runs = m->runs;
        entry->stride = m->stride;
        entry->element = m->type;
        entry->type = type;
        return true;
    }
    return false;
}

static int make_guard(const struct mpi_message *m, MPI_Datatype *guard)
{
    MPI_Datatype whole = MPI_DATATYPE_NULL;
    TRY_MPI(m->count > INT_MAX ? large_type(m->count, native_type(m->type), 0, &whole)
                               : MPI_Type_contiguous((int)m->count, native_type(m->type), &whole));
    int code = MPI_Type_create_resized(whole, 0, 0, guard);
    MPI_Type_free(&whole);
    return code;
}

int shape_make(const struct mpi_message *m, MPI_Datatype *type, bool *kept)
{
    TRY_MPI(m->runs == 0 ? make_guard(m, type)
                         : MPI_Type_create_hvector((int)m->runs, (int)(m->count / m->runs),
                                                   m->stride, native_type(m->type), type));
    TRY_MPI(commit_type(type));
    *kept = keep(m, *type);
    return MPI_SUCCESS;
}

void shapes_free(void)
{
    for (struct entry *entry = table; entry < table + COUNT_OF(table); entry++) {
        MPI_Datatype type = entry->type;
        if (!type)
            continue;
        MPI_Type_free(&type);
        entry->type = 0;
        entry->claimed = false;
    }
}
