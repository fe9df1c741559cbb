/* What the files of an MPI module share. Only they include mpi.h. */
#ifndef GW_MPI_MODULE_NATIVE_H
#define GW_MPI_MODULE_NATIVE_H

#include "base/status.h"
#include "mpi/module.h"

#include <limits.h>
#include <mpi.h>

/* Open MPI's own mpi.h defines it too, as -1. */
#if defined(MPI_ABI_VERSION) && MPI_ABI_VERSION > 0
#define STANDARD_ABI
#endif

#define COMM(handle) ((MPI_Comm)(handle))

#define TRY_MPI(call)                                                                              \
    do {                                                                                           \
        int code_ = (call);                                                                        \
        if (code_ != MPI_SUCCESS)                                                                  \
            return code_;                                                                          \
    } while (0)

/* A collective, which is nonblocking if there is a `request`. */
#define CALL(Name, name, ...)                                                                      \
    (request ? MPI_I##name(__VA_ARGS__, request) : MPI_##Name(__VA_ARGS__))

/*
 * The large-count functions are weak, because one module serves a whole family: it may be compiled
 * against MPICH 4 and run on a Cray MPICH that lacks them.
 */
#if MPI_VERSION >= 4
#pragma weak MPI_Isend_c
#pragma weak MPI_Issend_c
#pragma weak MPI_Irecv_c
#pragma weak MPI_Imrecv_c
#pragma weak MPI_Gatherv_c
#pragma weak MPI_Scatterv_c
#pragma weak MPI_Allgatherv_c
#pragma weak MPI_Alltoallv_c
#pragma weak MPI_Neighbor_alltoallv_c
#pragma weak MPI_Igatherv_c
#pragma weak MPI_Iscatterv_c
#pragma weak MPI_Iallgatherv_c
#pragma weak MPI_Ialltoallv_c
#pragma weak MPI_Ineighbor_alltoallv_c
#define LARGE_COUNTS (MPI_Alltoallv_c != NULL)
#else
#define LARGE_COUNTS false
#endif

static inline MPI_Datatype native_type(gw_type type)
{
    static const MPI_Datatype types[] = {
        [GW_I8] = MPI_INT8_T,    [GW_I16] = MPI_INT16_T,         [GW_I32] = MPI_INT32_T,
        [GW_I64] = MPI_INT64_T,  [GW_U8] = MPI_UINT8_T,          [GW_U16] = MPI_UINT16_T,
        [GW_U32] = MPI_UINT32_T, [GW_U64] = MPI_UINT64_T,        [GW_F32] = MPI_FLOAT,
        [GW_F64] = MPI_DOUBLE,   [GW_C32] = MPI_C_FLOAT_COMPLEX, [GW_C64] = MPI_C_DOUBLE_COMPLEX,
        [GW_BOOL] = MPI_C_BOOL,  [GW_F16] = MPI_UINT16_T,        [GW_BF16] = MPI_UINT16_T,
    };
    return type > 0 && type <= GW_BF16 ? types[type] : MPI_BYTE;
}

static inline int commit_type(MPI_Datatype *type)
{
    int code = MPI_Type_commit(type);
    if (code != MPI_SUCCESS)
        MPI_Type_free(type);
    return code;
}

/*
 * One datatype for any number of elements, from `offset` bytes on. It has no gaps, so MPI treats it
 * as plain memory.
 */
int large_type(int64_t count, MPI_Datatype element, int64_t offset, MPI_Datatype *large);

int typed_collective(const struct mpi_collective *c, MPI_Comm comm, MPI_Request *request);

/*
 * The datatype of a message that has runs, or else of a guarded one: all its elements, with an
 * extent of 0. Finding gives 0 if there is none. Free one that is made, unless it is `kept`.
 */
MPI_Datatype shape_find(const struct mpi_message *message);
int shape_make(const struct mpi_message *message, MPI_Datatype *type, bool *kept);
void shapes_free(void);

/* Each fills in its part of the table. */
void export_communicators(struct mpi_module *module);
/*
 * Once a handler other than MPI_ERRORS_RETURN has returned, MPICH 5 reports success. This says that
 * Gangway's calls may meet one. errors_recall gives the code that Gangway's own has just heard.
 */
extern _Atomic bool handlers_may_swallow;
int errors_recall(int code);

void export_errors(struct mpi_module *module);
void export_messages(struct mpi_module *module);
void export_collectives(struct mpi_module *module);
void export_typed(struct mpi_module *module);
void export_typemap(struct mpi_module *module);

#endif
