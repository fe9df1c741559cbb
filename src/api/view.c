/* Entry points for buffers and views, and the checks that every transfer makes on them. */
#include "api/view.h"

#include "api/api.h"
#include "device/device.h"

static gw_status make_region(void *base, int64_t bytes, gw_memory memory, int32_t device,
                             struct region *region)
{
    TRY(api_check_length("bytes", bytes));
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

static gw_status wrap(void *base, int64_t bytes, gw_memory memory, int32_t device, uint64_t owner,
                      gw_owner_callback callback, gw_buffer *buffer)
{
    struct region region;
    NEED(buffer);
    *buffer = GW_NULL;
    TRY(make_region(base, bytes, memory, device, &region));
    return buffer_create(&region, owner, callback, buffer);
}

gw_status gw_buffer_wrap(void *base, int64_t bytes, gw_memory memory, int32_t device,
                         uint64_t owner, gw_owner_callback callback, gw_buffer *buffer)
{
    return RESULT(wrap(base, bytes, memory, device, owner, callback, buffer));
}

static gw_status collect(int64_t capacity, uint64_t *owners, int64_t *count)
{
    NEED(count);
    TRY(api_check_length("capacity", capacity));
    if (capacity > 0)
        NEED(owners);
    *count = buffer_collect(capacity, owners);
    return GW_OK;
}

gw_status gw_owners_collect(int64_t capacity, uint64_t *owners, int64_t *count)
{
    return RESULT(collect(capacity, owners, count));
}

static gw_status make_dense(void *base, gw_type type, int32_t axes, const int64_t *extent,
                            gw_view *view)
{
    NEED(view);
    TRY(type_check(type));
    TRY(layout_check_axes(axes));
    if (axes > 0)
        NEED(extent);
    gw_view dense = {.size = sizeof dense,
                     .axes = axes,
                     .type = type,
                     .base = base,
                     .bytes = type_bytes(type),
                     .device = GW_DEVICE_AUTO};
    for (int32_t axis = 0; axis < axes; axis++) {
        TRY(api_check_length("an extent", extent[axis]));
        dense.extent[axis] = extent[axis];
        dense.stride[axis] = dense.bytes;
        if (__builtin_mul_overflow(dense.bytes, extent[axis], &dense.bytes))
            return fail(GW_ERR_BOUNDS, "the array's size overflows 64 bits");
    }
    *view = dense;
    return GW_OK;
}

gw_status gw_view_dense(void *base, gw_type type, int32_t axes, const int64_t *extent,
                        gw_view *view)
{
    return RESULT(make_dense(base, type, axes, extent, view));
}

static gw_status slice(gw_view *view, int32_t axis, int64_t first, int64_t count, int64_t step)
{
    NEED(view);
    TRY(api_check_size("view", view, view->size, sizeof *view, sizeof *view));
    TRY(layout_check_axes(view->axes));
    if (axis < 0 || axis >= view->axes)
        return fail(GW_ERR_ARGUMENT, "axis is %d, but the view has %d axes", axis, view->axes);
    TRY(api_check_length("count", count));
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

gw_status gw_view_slice(gw_view *view, int32_t axis, int64_t first, int64_t count, int64_t step)
{
    return RESULT(slice(view, axis, first, count, step));
}

gw_status view_resolve(struct call *call, enum side side, const gw_view *view, int64_t size)
{
    size = size ? size : view->size;
    if (size != sizeof *view)
        TRY(api_check_size("the view", view, size, sizeof *view, sizeof *view));
    TRY(type_check(view->type));

    struct operand *operand = &call->sides[side].operands[call->sides[side].operand_count];
    struct region borrowed;
    operand->type = view->type;
    operand->buffer = NULL;
    if (view->buffer == GW_NULL)
        TRY(make_region(view->base, view->bytes, view->memory, view->device, &borrowed));
    else
        TRY(handle_acquire(&buffer_table, view->buffer, "buffer", (void **)&operand->buffer));
    call->sides[side].operand_count++;

    const struct layout *layout = &operand->layout;
    TRY(layout_make(view, type_bytes(view->type),
                    operand->buffer ? &operand->buffer->region : &borrowed, &operand->layout));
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

gw_status view_resolve_one(struct call *call, enum side side, const gw_view *view,
                           const char *argument)
{
    if (!view)
        return fail(GW_ERR_ARGUMENT, "%s is null", argument);
    return api_result(argument, view_resolve(call, side, view, 0));
}

gw_status view_resolve_list(struct call *call, enum side side, const gw_view *views, int32_t count,
                            int64_t size, const char *argument)
{
    if (!views)
        return fail(GW_ERR_ARGUMENT, "%s is null", argument);
    TRY(api_check_size("view_size", NULL, size, sizeof *views, sizeof *views));
    TRY(call_array(call, count, sizeof(struct operand), (void **)&call->sides[side].operands));
    for (int32_t i = 0; i < count; i++) {
        gw_status status = view_resolve(call, side, api_element(views, i, size), size);
        if (status != GW_OK) {
            status_add_context("%s[%d]", argument, i);
            return status;
        }
    }
    return GW_OK;
}

gw_status views_require_buffers(const struct call *call)
{
    for (const struct call_side *side = call->sides; side < call->sides + SIDES; side++)
        for (int32_t i = 0; i < side->operand_count; i++)
            if (!side->operands[i].buffer && side->operands[i].layout.bytes > 0)
                return fail(GW_ERR_ARGUMENT,
                            "only a blocking call can borrow memory; set the view's buffer to a "
                            "handle from gw_buffer_wrap, which keeps the memory alive");
    return GW_OK;
}
