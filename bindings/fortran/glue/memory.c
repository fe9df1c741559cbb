/* Devices, copies and streams. */
#include <inttypes.h>

#include "array.h"

void gwf2_device_count(const Descriptor *count, STAT)
{
    Call call;
    call_begin(&call, "gw_device_count", NULL, NULL);
    int32_t *result = call_result(&call, "count", count);
    RUN(&call, gw_device_count(result));
    call_end(&call, stat, errmsg);
}

void gwf2_device_select(const Descriptor *device, STAT)
{
    Call call;
    call_begin(&call, "gw_device_select", NULL, NULL);
    const int32_t wanted = call_int(&call, "device", device);
    RUN(&call, gw_device_select(wanted));
    call_end(&call, stat, errmsg);
}

void gwf2_device_current(const Descriptor *device, STAT)
{
    Call call;
    call_begin(&call, "gw_device_current", NULL, NULL);
    int32_t *result = call_result(&call, "device", device);
    RUN(&call, gw_device_current(result));
    call_end(&call, stat, errmsg);
}

void gwf2_local_rank(const Descriptor *rank, STAT)
{
    Call call;
    call_begin(&call, "gw_local_rank", NULL, NULL);
    int32_t *result = call_result(&call, "rank", rank);
    RUN(&call, gw_local_rank(result));
    call_end(&call, stat, errmsg);
}

void gwf2_copy(const Descriptor *to, const Descriptor *from, TRAILING, const Descriptor *count)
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
    array_match(&call, &target, &source);
    RUN(&call, gw_copy(a->base, b->base, a->bytes, call.stream));
    call_end(&call, stat, errmsg);
}

void gwf2_memory_query(const Descriptor *buffer, const Descriptor *memory, const Descriptor *device,
                       STAT)
{
    Call call;
    call_begin(&call, "gw_memory_query", NULL, NULL);
    const void *address = array_address(&call, "buffer", buffer);
    int32_t *kind = call_result(&call, "memory", memory);
    int32_t *holder = call_result(&call, "device", device);
    RUN(&call, gw_memory_query(address, kind, holder));
    call_end(&call, stat, errmsg);
}

void gwf2_stream_create(const Descriptor *stream, STAT)
{
    Call call;
    call_begin(&call, "gw_stream_create", NULL, NULL);
    if (!descriptor_holds_address(stream))
        call_fail(&call, GW_ERR_ARGUMENT, "stream must be a type(c_ptr) or an integer(c_intptr_t)");
    RUN(&call, gw_stream_create(stream->base_addr));
    call_end(&call, stat, errmsg);
}

void gwf2_stream_destroy(const Descriptor *stream, STAT)
{
    Call call;
    call_begin(&call, "gw_stream_destroy", NULL, stream);
    RUN(&call, gw_stream_destroy(call.stream));
    call_end(&call, stat, errmsg);
}

void gwf2_stream_synchronize(const Descriptor *stream, STAT)
{
    Call call;
    call_begin(&call, "gw_stream_synchronize", NULL, stream);
    RUN(&call, gw_stream_synchronize(call.stream));
    call_end(&call, stat, errmsg);
}
