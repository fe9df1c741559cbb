/* Making MPI's errors return for a while, on a communicator that has the host's handler. */
#include "mpi/module/native.h"

#include <stdio.h>
#include <unistd.h>

static MPI_Errhandler stand_in;
static bool (*returns_here)(void);
static _Thread_local int heard;
_Atomic bool handlers_may_swallow;

/*
 * Stands in for the fatal handler. Another thread may meet it meanwhile, and a copy that one makes
 * keeps it for good. MPICH holds its lock here, and so allows no call that communicates.
 */
// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
static void end_unless_ours(MPI_Comm *comm, int *code, ...)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    if (returns_here()) {
        heard = *code;
        return;
    }
    MPI_Error_string(*code, text, &(int){0});
    fprintf(stderr, "Fatal error in a call to MPI (MPI_ERRORS_ARE_FATAL): %s\n", text);
    fflush(NULL);
#ifdef OPEN_MPI
    MPI_Abort(*comm, 1);
#endif
    (void)comm;
    _exit(1);
}

int errors_recall(int code)
{
    code = code == MPI_SUCCESS ? heard : code;
    heard = MPI_SUCCESS;
    return code;
}

static bool is_fatal(MPI_Errhandler handler)
{
#if defined(MPI_ERRORS_ABORT) && !defined(OPEN_MPI) /* there it is a symbol that version 4 lacks   \
                                                     */
    if (handler == MPI_ERRORS_ABORT)
        return true;
#endif
    return handler == MPI_ERRORS_ARE_FATAL;
}

static int errors_catch(mpi_handle comm, bool (*ours)(void), mpi_handle *handler)
{
    MPI_Errhandler current = MPI_ERRHANDLER_NULL;
    TRY_MPI(MPI_Comm_get_errhandler(COMM(comm), &current));
    *handler = (mpi_handle)current;
#if !defined(OPEN_MPI) || defined(STANDARD_ABI)
    if (ours) {
        handlers_may_swallow = true;
        heard = MPI_SUCCESS;
    }
#endif
    if (ours ? !is_fatal(current) : current == MPI_ERRORS_RETURN)
        return MPI_SUCCESS;
    if (ours && !stand_in) {
        returns_here = ours;
        TRY_MPI(MPI_Comm_create_errhandler(end_unless_ours, &stand_in));
    }
    return MPI_Comm_set_errhandler(COMM(comm), ours ? stand_in : MPI_ERRORS_RETURN);
}

/* Another thread may have set a handler since. If MPI won't tell, take it that none has. */
static bool still_stands_in(MPI_Comm comm)
{
    MPI_Errhandler current = MPI_ERRHANDLER_NULL;
    if (MPI_Comm_get_errhandler(comm, &current) != MPI_SUCCESS)
        return true;
    bool same = current == stand_in;
    MPI_Errhandler_free(&current);
    return same;
}

static int errors_restore(mpi_handle comm, bool shared, mpi_handle handler)
{
    MPI_Errhandler previous = (MPI_Errhandler)handler;
    int code = MPI_SUCCESS;
    if (COMM(comm) != MPI_COMM_NULL && (shared ? is_fatal(previous) && still_stands_in(COMM(comm))
                                               : previous != MPI_ERRORS_RETURN))
        code = MPI_Comm_set_errhandler(COMM(comm), previous);
    MPI_Errhandler_free(&previous);
    return code;
}

static int errors_set(mpi_handle comm, mpi_handle handler)
{
    return MPI_Comm_set_errhandler(COMM(comm), (MPI_Errhandler)handler);
}

void export_errors(struct mpi_module *module)
{
    module->errors_catch = errors_catch;
    module->errors_restore = errors_restore;
    module->errors_set = errors_set;
}
