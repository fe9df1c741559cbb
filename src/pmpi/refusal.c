/* Calls that have no wire to be given: they may touch their memory at any time, or from afar. */
#include "pmpi/operand.h"

#include <strings.h>

static int check(const struct call *call, const void *address, MPI_Datatype type)
{
    const char *fact = call->rule->refused_unless;
    gw_view view;
    TRY(layer_check(call->name, buffer_locate(address, type, false, &view)));
    /* The CPU can work on managed memory. */
    if (view.memory <= GW_MEMORY_MANAGED)
        return MPI_SUCCESS;
    TRY(layer_check(call->name, layer_start()));
    char aware[8] = "";
    gw_query("aware", sizeof aware, aware);
    if (*fact ? layer_fact(fact) : strcasecmp(aware, "all") == 0)
        return MPI_SUCCESS;
    return layer_error(
        MPI_ERR_BUFFER,
        "%s: this MPI can't take device memory in this call, and Gangway can't copy "
        "for it; use host or managed memory, or set GANGWAY_AWARE=all if you know better",
        call->name);
}

/* An argument that the call lacks is all zeros. One with no count of its own is one element. */
static bool is_used(const struct call *call, const struct buffer *buffer)
{
    if (buffer == &call->sides[SEND] && call->has_op && call->op == MPI_NO_OP)
        return false;
    return (buffer->address || buffer->type) && (buffer->count > 0 || !buffer->has_count);
}

int call_refuse_on_gpu(const struct call *call)
{
    int code = call->third ? check(call, call->third, 0) : MPI_SUCCESS;
    for (const struct buffer *buffer = call->sides; buffer < call->sides + SIDES; buffer++)
        if (code == MPI_SUCCESS && is_used(call, buffer))
            code = check(call, buffer->address, buffer->type);
    if (code != MPI_SUCCESS && call->has_window)
        NATIVE(Win_call_errhandler)(call->window, code);
    else if (code != MPI_SUCCESS && call->has_file)
        NATIVE(File_call_errhandler)(call->file, code);
    else
        layer_raise(call->has_comm ? call->comm : MPI_COMM_WORLD, code);
    return code;
}
