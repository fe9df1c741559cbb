/* Devices, copies and streams. */
#include <inttypes.h>

#include "array.h"

void gwf_device_count(int32_t *count, STAT)
{
    FORWARD(gw_device_count, count);
}

void gwf_device_select(int32_t device, STAT)
{
    FORWARD(gw_device_select, device);
}

void gwf_device_current(int32_t *device, STAT)
{
    FORWARD(gw_device_current, device);
}

void gwf_local_rank(int32_t *rank, STAT)
{
    FORWARD(gw_local_rank, rank);
}

void gwf_copy(const Descriptor *to, const Descriptor *from, TRAILING, const Descriptor *count)
{
    Call call;
    Array target;
    Array source;
    call_begin(&call, "gw_copy", NULL, stream);
    const gw_view *a = array_counted(&call, "to", to, count, &target);
    const gw_view *b = array_counted(&call, "from", from, count, &source);
    if (!array_is_contiguous(&target) || !array_is_contiguous(&source))
        call_fail(&call, GW_ERR_ARGUMENT,
                  "%s is not contiguous; copy sections with gw_sendrecv on GW_COMM_SELF",
                  array_is_contiguous(&target) ? "from" : "to");
    else if (a->type != b->type)
        call_fail(&call, GW_ERR_MISMATCH, "to and from must have the same type and kind");
    else if (a->bytes != b->bytes)
        call_fail(&call, GW_ERR_MISMATCH,
                  "to holds %" PRId64 " elements but from holds %" PRId64 "; they must be equal",
                  a->bytes / target.element_bytes, b->bytes / source.element_bytes);
    RUN(&call, gw_copy(a->base, b->base, a->bytes, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_memory_query(const Descriptor *buffer, gw_memory *memory, int32_t *device, STAT)
{
    Call call;
    call_begin(&call, "gw_memory_query", NULL, NULL);
    const void *address = array_address(&call, "buffer", buffer);
    RUN(&call, gw_memory_query(address, memory, device));
    call_end(&call, stat, errmsg);
}

void gwf_stream_create(const Descriptor *stream, STAT)
{
    Call call;
    call_begin(&call, "gw_stream_create", NULL, NULL);
    if (!descriptor_holds_address(stream))
        call_fail(&call, GW_ERR_ARGUMENT, "stream must be a type(c_ptr) or an integer(c_intptr_t)");
    RUN(&call, gw_stream_create(stream->base_addr));
    call_end(&call, stat, errmsg);
}

void gwf_stream_destroy(const Descriptor *stream, STAT)
{
    Call call;
    call_begin(&call, "gw_stream_destroy", NULL, stream);
    RUN(&call, gw_stream_destroy(call.stream));
    call_end(&call, stat, errmsg);
}

void gwf_stream_synchronize(const Descriptor *stream, STAT)
{
    Call call;
    call_begin(&call, "gw_stream_synchronize", NULL, stream);
    RUN(&call, gw_stream_synchronize(call.stream));
    call_end(&call, stat, errmsg);
}
