#include "layout/layout.h"

#include <string.h>

static gw_status count_bytes(const gw_view *view, int64_t element, int64_t *bytes)
{
    bool empty = false;
    bool overflow = false;
    *bytes = element;
    for (int32_t axis = 0; axis < view->axes; axis++) {
        int64_t extent = view->extent[axis];
        if (extent < 0)
            return fail(GW_ERR_ARGUMENT, "extent[%d] is %" PRId64 "; it can't be negative", axis,
                        extent);
        empty |= extent == 0;
        overflow |= __builtin_mul_overflow(*bytes, extent, bytes);
    }
    if (overflow && !empty)
        return fail(GW_ERR_BOUNDS, "the view's size overflows 64 bits");
    return GW_OK;
}

static gw_status check_bounds(const gw_view *view, int64_t element, const struct region *region,
                              struct layout *layout)
{
    int64_t low = view->offset;
    int64_t high = 0;
    bool overflow = __builtin_add_overflow(low, element, &high);
    for (int32_t axis = 0; axis < view->axes; axis++) {
        int64_t reach = 0;
        overflow |= __builtin_mul_overflow(view->extent[axis] - 1, view->stride[axis], &reach);
        int64_t *end = reach < 0 ? &low : &high;
        overflow |= __builtin_add_overflow(*end, reach, end);
    }
    if (overflow)
        return fail(GW_ERR_BOUNDS, "the view is outside its buffer: its strides overflow 64 bits");
    if (low < 0 || high > region->bytes)
        return fail(GW_ERR_BOUNDS,
                    "the view is outside its buffer: it spans bytes %" PRId64 " to %" PRId64
                    ", and the buffer holds %" PRId64 " bytes",
                    low, high - 1, region->bytes);
    layout->origin = region->base + view->offset;
    layout->low = region->base + low;
    layout->high = region->base + high;
    return GW_OK;
}

/* Axes are only dropped or merged, never reordered: their order is the order on the wire. */
static void merge_axes(const gw_view *view, struct axis *axes, struct layout *layout)
{
    for (int32_t axis = 0; axis < view->axes; axis++) {
        int64_t extent = view->extent[axis];
        int64_t stride = view->stride[axis];
        int32_t last = layout->axes - 1;
        int64_t beyond = 0;
        if (extent == 1)
            continue;
        if (last < 0 && stride == layout->run) {
            layout->run *= extent;
        } else if (last >= 0 &&
                   !__builtin_mul_overflow(axes[last].extent, axes[last].stride, &beyond) &&
                   stride == beyond) {
            axes[last].extent *= extent;
        } else {
            axes[layout->axes++] = (struct axis){extent, stride};
        }
    }
}

/* The parts become the elements, along a new first axis. */
NEVER_INLINE gw_status make_from_parts(const gw_view *view, int64_t element,
                                       const struct region *region, struct axis room[GW_MAX_AXES],
                                       struct layout *layout)
{
    int64_t parts = view->extent[PARTS_AXIS];
    if (view->axes < 0 || view->axes > PARTS_AXIS || parts <= 0 || element % parts != 0)
        return fail(GW_ERR_ARGUMENT,
                    "with GW_IN_PARTS, axes must be from 0 to %d and extent[%d] must divide the "
                    "element's %" PRId64 " bytes, but they are %d and %" PRId64,
                    PARTS_AXIS, PARTS_AXIS, element, view->axes, parts);
    gw_view wider = {.axes = view->axes + 1,
                     .offset = view->offset,
                     .extent = {parts},
                     .stride = {view->stride[PARTS_AXIS]}};
    memcpy(wider.extent + 1, view->extent, (size_t)view->axes * sizeof *view->extent);
    memcpy(wider.stride + 1, view->stride, (size_t)view->axes * sizeof *view->stride);
    return layout_make(&wider, element / parts, region, room, layout);
}

gw_status layout_make(const gw_view *view, int64_t element, const struct region *region,
                      struct axis room[GW_MAX_AXES], struct layout *layout)
{
    if (view_is_in_parts(view))
        return make_from_parts(view, element, region, room, layout);
    if (layout_make_run(view, element, region, layout))
        return GW_OK;
    TRY(layout_check_axes(view->axes));
    *layout = (struct layout){region->base,
                              region->base,
                              .low = region->base,
                              .high = region->base,
                              .memory = (int16_t)region->memory,
                              .device = (int16_t)region->device};
    TRY(count_bytes(view, element, &layout->bytes));
    if (layout->bytes == 0)
        return GW_OK;
    TRY(check_bounds(view, element, region, layout));
    layout->run = element;
    merge_axes(view, room, layout);
    layout->axis = layout->axes > 0 ? room : NULL;
    return GW_OK;
}

bool layout_congruent(const struct layout *a, const struct layout *b)
{
    return a->run == b->run && a->axes == b->axes &&
           (a->axes == 0 || memcmp(a->axis, b->axis, (size_t)a->axes * sizeof *a->axis) == 0);
}

char *layout_seek(const struct layout *layout, int64_t run, int64_t index[GW_MAX_AXES])
{
    char *address = layout->origin;
    for (int32_t axis = 0; axis < layout->axes; axis++) {
        index[axis] = run ? run % layout->axis[axis].extent : 0;
        run = run ? run / layout->axis[axis].extent : 0;
        address += index[axis] * layout->axis[axis].stride;
    }
    return address;
}
