#include "streams.h"

#include "hooks.h"
#include "waiting.h"

bool streams_ask(PyObject *given, PyObject *on_gpu, struct ordering *ordering)
{
    long stream = 0;
    int is_followed = false;
    if (is_absent(given)) {
        OWNED *answer = hook_call(HOOK_stream_after, "(O)", on_gpu);
        if (!answer || !PyArg_ParseTuple(answer, "lp", &stream, &is_followed))
            return false;
    } else {
        OWNED *address = hook_call(HOOK_stream_address, "(O)", given);
        if (!address || !PyArg_Parse(address, "l", &stream))
            return false;
        is_followed = stream >= 0;
    }
    *ordering = (struct ordering){(gw_stream)stream, is_followed};
    waiting.may_keep_gil &= ordering->stream == GW_STREAM_NONE;
    return true;
}
