/* Probes, and receiving what they have matched. */
#include "array.h"

void gwf2_probe(const Descriptor *source, const Descriptor *tag, const Descriptor *comm,
                gw_envelope *envelope, STAT)
{
    Call call;
    call_begin(&call, "gw_probe", comm, NULL);
    const int32_t from = call_peer(&call, "source", source);
    const int32_t wanted = call_tag(&call, "tag", tag);
    sized(envelope);
    RUN(&call, gw_probe(from, wanted, call.comm, envelope));
    envelope_to_fortran(envelope);
    call_end(&call, stat, errmsg);
}

void gwf2_iprobe(const Descriptor *source, const Descriptor *tag, const Descriptor *comm,
                 const Descriptor *found, gw_envelope *envelope, STAT)
{
    Call call;
    call_begin(&call, "gw_iprobe", comm, NULL);
    const int32_t from = call_peer(&call, "source", source);
    const int32_t wanted = call_tag(&call, "tag", tag);
    int32_t *flag = call_flags(&call, "found", found, 1);
    sized(envelope);
    RUN(&call, gw_iprobe(from, wanted, call.comm, flag, envelope));
    assign_flags(found, flag, 1);
    envelope_to_fortran(envelope);
    call_end(&call, stat, errmsg);
}

void gwf2_mprobe(const Descriptor *source, const Descriptor *tag, const Descriptor *comm,
                 gw_message *message, gw_envelope *envelope, STAT)
{
    Call call;
    call_begin(&call, "gw_mprobe", comm, NULL);
    call.request = message;
    *message = GW_NULL;
    const int32_t from = call_peer(&call, "source", source);
    const int32_t wanted = call_tag(&call, "tag", tag);
    sized(envelope);
    RUN(&call, gw_mprobe(from, wanted, call.comm, message, envelope));
    envelope_to_fortran(envelope);
    call_end(&call, stat, errmsg);
}

void gwf2_improbe(const Descriptor *source, const Descriptor *tag, const Descriptor *comm,
                  const Descriptor *found, gw_message *message, gw_envelope *envelope, STAT)
{
    Call call;
    call_begin(&call, "gw_improbe", comm, NULL);
    call.request = message;
    *message = GW_NULL;
    const int32_t from = call_peer(&call, "source", source);
    const int32_t wanted = call_tag(&call, "tag", tag);
    int32_t *flag = call_flags(&call, "found", found, 1);
    sized(envelope);
    RUN(&call, gw_improbe(from, wanted, call.comm, flag, message, envelope));
    assign_flags(found, flag, 1);
    envelope_to_fortran(envelope);
    call_end(&call, stat, errmsg);
}

void gwf2_mrecv(const Descriptor *recv, gw_message *message, gw_envelope *envelope, TRAILING,
                const Descriptor *count)
{
    Call call;
    Array array;
    call_begin(&call, "gw_mrecv", NULL, stream);
    call_watch(&call, message, 1);
    sized(envelope);
    const gw_view *view = array_counted(&call, "recv", recv, count, &array);
    RUN(&call, gw_mrecv(view, message, call.stream, envelope));
    envelope_to_fortran(envelope);
    call_end(&call, stat, errmsg);
}

void gwf2_imrecv(const Descriptor *recv, gw_message *message, gw_request *request, TRAILING,
                 const Descriptor *count)
{
    Call call;
    Array array;
    call_begin(&call, "gw_imrecv", NULL, stream);
    call_watch(&call, message, 1);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    const gw_view *view = array_counted(&call, "recv", recv, count, &array);
    RUN(&call, gw_imrecv(view, message, call.stream, request));
    call_end(&call, stat, errmsg);
}
