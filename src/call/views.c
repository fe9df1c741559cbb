#include "call/views.h"

#include "base/arguments.h"
#include "device/device.h"

#include <string.h>

gw_status view_make_region(void *base, int64_t bytes, gw_memory memory, int32_t device,
                           struct region *region)
{
    TRY(argument_check_length("bytes", bytes));
    if (!base && bytes > 0)
        return fail(GW_ERR_ARGUMENT, "base is null, but bytes is %" PRId64, bytes);
    /* No address space is this large, and the overlap search counts on it. */
    if (bytes > INT64_MAX / 8 || (uintptr_t)base + (uintptr_t)bytes < (uintptr_t)base)
        return fail(GW_ERR_BOUNDS, "%" PRId64 " bytes at %p overflow the address space", bytes,
                    base);
    *region = (struct region){base, bytes, memory, device};
    if (memory != GW_MEMORY_HOST)
        return device_locate(bytes > 0 ? base : NULL, &region->memory, &region->device);
    return GW_OK;
}

gw_status view_slice(gw_view *view, int32_t axis, int64_t first, int64_t count, int64_t step)
{
    NEED(view);
    TRY(argument_check_size("view", view, view->size, sizeof *view, sizeof *view));
    TRY(layout_check_axes(view->axes));
    if (axis < 0 || axis >= view->axes)
        return fail(GW_ERR_ARGUMENT, "axis is %d, but the view has %d axes", axis, view->axes);
    TRY(argument_check_length("count", count));
    int64_t extent = view->extent[axis];
    int64_t last = 0;
    int64_t offset = view->offset;
    int64_t stride = view->stride[axis];
    if (count > 0 && (first < 0 || first >= extent ||
                      __builtin_mul_overflow(count - 1, step, &last) || last < -first ||
                      last >= extent - first || __builtin_mul_overflow(first, stride, &offset) ||
                      __builtin_add_overflow(view->offset, offset, &offset) ||
                      __builtin_mul_overflow(stride, count > 1 ? step : 1, &stride)))
        return fail(GW_ERR_BOUNDS,
                    "%" PRId64 " indices from %" PRId64 " in steps of %" PRId64
                    " go outside axis %d, whose extent is %" PRId64,
                    count, first, step, axis, extent);
    view->offset = offset;
    view->extent[axis] = count;
    view->stride[axis] = stride;
    return GW_OK;
}

static gw_status note_memory(struct call *call, const struct layout *layout)
{
    call->beyond_host = true;
    if (!memory_on_gpu(layout->memory) || layout->bytes == 0)
        return GW_OK;
    if (call->device != GW_DEVICE_AUTO && call->device != layout->device)
        return fail(
            GW_ERR_UNSUPPORTED,
            "it is on device %d, but another view is on device %d; one call uses one device",
            layout->device, call->device);
    call->device = layout->device;
    return GW_OK;
}

gw_status view_lay_out(struct call *call, const gw_view *view, struct operand *operand)
{
    struct layout *layout = &operand->layout;
    struct region borrowed;
    struct axis axes[GW_MAX_AXES];
    if (!operand->buffer)
        TRY(view_make_region(view->base, view->bytes, view->memory, view->device, &borrowed));
    TRY(layout_make(view, type_bytes(operand->type),
                    operand->buffer ? &operand->buffer->region : &borrowed, axes, layout));
    call->borrows_memory |= !operand->buffer && layout->bytes > 0;
    if (layout->axes > 0) {
        struct axis *kept = NULL;
        TRY(call_array(call, layout->axes, sizeof *kept, (void **)&kept));
        layout->axis = memcpy(kept, axes, (size_t)layout->axes * sizeof *kept);
    }
    return layout->memory == GW_MEMORY_HOST ? GW_OK : note_memory(call, layout);
}

gw_status view_resolve_list(struct call *call, enum side side, const gw_view *views, int32_t count,
                            int64_t size, const char *argument)
{
    struct call_side *own = &call->sides[side];
    if (!views)
        return fail(GW_ERR_ARGUMENT, "%s is null", argument);
    TRY(argument_check_size("view_size", NULL, size, sizeof *views, sizeof *views));
    TRY(call_array(call, count, sizeof *own->operands, (void **)&own->operands));
    for (int32_t i = 0; i < count; i++) {
        gw_status status = view_resolve(call, own, argument_element(views, i, size), size);
        if (status != GW_OK) {
            status_add_context("%s[%d]", argument, i);
            return status;
        }
    }
    return GW_OK;
}
