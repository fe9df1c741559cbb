/* Probes, and receiving what they have matched. */
#include "array.h"

void gwf_probe(int32_t source, int32_t tag, const Descriptor *comm, gw_envelope *envelope, STAT)
{
    FORWARD_ON(comm, gw_probe, source, tag, call.comm, sized(envelope));
}

void gwf_iprobe(int32_t source, int32_t tag, const Descriptor *comm, const Descriptor *found,
                gw_envelope *envelope, STAT)
{
    Call call;
    call_begin(&call, "gw_iprobe", comm, NULL);
    int32_t *flag = call_flags(&call, "found", found, 1);
    RUN(&call, gw_iprobe(source, tag, call.comm, flag, sized(envelope)));
    assign_flags(found, flag, 1);
    call_end(&call, stat, errmsg);
}

void gwf_mprobe(int32_t source, int32_t tag, const Descriptor *comm, gw_message *message,
                gw_envelope *envelope, STAT)
{
    *message = GW_NULL;
    FORWARD_ON(comm, gw_mprobe, source, tag, call.comm, message, sized(envelope));
}

void gwf_improbe(int32_t source, int32_t tag, const Descriptor *comm, const Descriptor *found,
                 gw_message *message, gw_envelope *envelope, STAT)
{
    Call call;
    call_begin(&call, "gw_improbe", comm, NULL);
    int32_t *flag = call_flags(&call, "found", found, 1);
    *message = GW_NULL;
    RUN(&call, gw_improbe(source, tag, call.comm, flag, message, sized(envelope)));
    assign_flags(found, flag, 1);
    call_end(&call, stat, errmsg);
}

void gwf_mrecv(const Descriptor *recv, gw_message *message, gw_envelope *envelope, TRAILING,
               const Descriptor *count)
{
    Call call;
    Array array;
    call_begin(&call, "gw_mrecv", NULL, stream);
    const gw_view *view = array_counted(&call, "recv", recv, count, &array);
    RUN(&call, gw_mrecv(view, message, call.stream, sized(envelope)));
    call_end(&call, stat, errmsg);
}

void gwf_imrecv(const Descriptor *recv, gw_message *message, gw_request *request, TRAILING,
                const Descriptor *count)
{
    Call call;
    Array array;
    call_begin(&call, "gw_imrecv", NULL, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    const gw_view *view = array_counted(&call, "recv", recv, count, &array);
    RUN(&call, gw_imrecv(view, message, call.stream, request));
    call_end(&call, stat, errmsg);
}
