/* The end of a call, which for a request comes in a wait or a test. */
#include "pmpi/call.h"

int pending_end(struct pending *pending, const MPI_Status *status)
{
    MPI_Count bytes = status ? pending->bytes : 0;
    int cancelled = 0;
    int code = MPI_SUCCESS;
    if (status && pending->asks_status) {
        NATIVE(Test_cancelled)(status, &cancelled);
        NATIVE(Get_elements_x)(status, MPI_BYTE, &bytes);
    }
    if (!cancelled && bytes > pending->bytes)
        code = layer_error(MPI_ERR_TRUNCATE, "%s: a message of %lld bytes is too long for %lld",
                           pending->name, (long long)bytes, (long long)pending->bytes);
    for (size_t i = 0; i < COUNT_OF(pending->plains); i++) {
        bool unpacks = i == 0 && !cancelled && code == MPI_SUCCESS && bytes > 0;
        gw_status ended =
            pending->plains[i] ? gw_plain_end(pending->plains[i], unpacks ? bytes : 0) : GW_OK;
        if (code == MPI_SUCCESS)
            code = layer_check(pending->name, ended);
        if (!pending->persistent)
            pending->plains[i] = GW_NULL;
    }
    return code;
}

void pending_release(struct pending *pending)
{
    for (size_t i = 0; i < COUNT_OF(pending->plains); i++)
        if (pending->plains[i])
            gw_release(pending->plains[i]);
    arena_free(pending->arena);
}
