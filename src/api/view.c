/* Entry points for buffers and views. */
#include "api/api.h"
#include "call/views.h"

gw_status gw_buffer_wrap(void *base, int64_t bytes, gw_memory memory, int32_t device,
                         uint64_t owner, gw_owner_callback callback, gw_buffer *buffer)
{
    struct region region;
    ENTRY_NEED(buffer);
    *buffer = GW_NULL;
    ENTRY_TRY(view_make_region(base, bytes, memory, device, &region));
    return RESULT(buffer_create(&region, owner, callback, buffer));
}

gw_status gw_owners_collect(int64_t capacity, uint64_t *owners, int64_t *count)
{
    ENTRY_NEED(count);
    ENTRY_TRY(argument_check_length("capacity", capacity));
    if (capacity > 0)
        ENTRY_NEED(owners);
    *count = buffer_collect(capacity, owners);
    return GW_OK;
}

gw_status gw_view_dense(void *base, gw_type type, int32_t axes, const int64_t *extent,
                        gw_view *view)
{
    ENTRY_NEED(view);
    ENTRY_TRY(type_check(type));
    ENTRY_TRY(layout_check_axes(axes));
    if (axes > 0)
        ENTRY_NEED(extent);
    gw_view dense = {.size = sizeof dense,
                     .axes = axes,
                     .type = type,
                     .base = base,
                     .bytes = type_bytes(type),
                     .device = GW_DEVICE_AUTO};
    for (int32_t axis = 0; axis < axes; axis++) {
        ENTRY_TRY(argument_check_length("an extent", extent[axis]));
        dense.extent[axis] = extent[axis];
        dense.stride[axis] = dense.bytes;
        if (__builtin_mul_overflow(dense.bytes, extent[axis], &dense.bytes))
            return RESULT(fail(GW_ERR_BOUNDS, "the array's size overflows 64 bits"));
    }
    *view = dense;
    return GW_OK;
}

gw_status gw_view_slice(gw_view *view, int32_t axis, int64_t first, int64_t count, int64_t step)
{
    return RESULT(view_slice(view, axis, first, count, step));
}
