/* Entry points for a binding that takes MPI's own constants, and obeys its error handlers. */
#include "api/api.h"
#include "object/communicator.h"

gw_status gw_mpi_constants(int32_t *proc_null, int32_t *any_source, int32_t *any_tag)
{
    ENTRY_TRY(life_check());
    ENTRY_NEED(proc_null);
    ENTRY_NEED(any_source);
    ENTRY_NEED(any_tag);
    *proc_null = mpi_library.facts.proc_null;
    *any_source = mpi_library.facts.any_source;
    *any_tag = mpi_library.facts.any_tag;
    return GW_OK;
}

gw_status gw_op_from_fortran(int32_t handle, gw_op *op)
{
    ENTRY_TRY(life_check());
    ENTRY_NEED(op);
    for (*op = GW_SUM; *op <= GW_MAXLOC; ++*op)
        if (mpi_library.facts.fortran_ops[*op - GW_SUM] == handle)
            return GW_OK;
    *op = GW_NULL;
    return RESULT(fail(GW_ERR_HANDLE,
                       "op is %d, which is no predefined reduction of %s; make your own operators "
                       "with gw_op_create",
                       handle, mpi_library.name));
}

gw_status gw_comm_call_errhandler(gw_comm comm, gw_status status, const char *message)
{
    struct communicator *on = NULL;
    ENTRY_TRY(life_check());
    ENTRY_NEED(message);
    ENTRY_TRY(communicator_acquire(comm, &on));
    /* Not within MPI, where the handler may be Gangway's. */
    LOCK_MPI;
    int code = mpi->call_errhandler(on->native, status, message);
    communicator_drop(on);
    return RESULT(mpi_check(code));
}
