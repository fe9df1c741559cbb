#include "verdict.h"

#include <string.h>

#include "layouts.h"

typedef __int128 wide;

static bool is_empty(const gw_view *view)
{
    for (int axis = 0; axis < view->axes; axis++)
        if (view->extent[axis] == 0)
            return true;
    return false;
}

static bool is_malformed(const gw_view *view)
{
    if (view->size < sizeof *view || view->axes < 0 || view->axes > GW_MAX_AXES ||
        view->type == 0 || view->type == INT64_MIN || view->type > GW_F64_F64)
        return true;
    for (int axis = 0; axis < view->axes; axis++)
        if (view->extent[axis] < 0)
            return true;
    return false;
}

static bool is_inside(const gw_view *view)
{
    wide bytes = type_size(view->type);
    wide low = view->offset;
    wide high = low + bytes;
    for (int axis = 0; axis < view->axes; axis++) {
        wide reach = (wide)(view->extent[axis] - 1) * view->stride[axis];
        *(reach < 0 ? &low : &high) += reach;
        bytes *= view->extent[axis];
        if (bytes > INT64_MAX || low < 0 || high > view->bytes)
            return false;
    }
    return low >= 0 && high <= view->bytes;
}

faults view_faults(const gw_view *view)
{
    faults found = 0;
    if (view->bytes < 0 || (!view->base && view->bytes > 0) || view->memory < GW_MEMORY_AUTO ||
        view->memory > GW_MEMORY_POOL)
        found |= FAULT(GW_ERR_ARGUMENT);
    if (view->bytes >= INT64_C(1) << 60)
        found |= FAULT(GW_ERR_BOUNDS);
    if (is_malformed(view))
        found |= FAULT(GW_ERR_ARGUMENT);
    else if (!is_empty(view) && !is_inside(view))
        found |= FAULT(GW_ERR_BOUNDS);
    return found;
}

int64_t view_count(const gw_view *view)
{
    int64_t count = !is_empty(view);
    for (int axis = 0; axis < view->axes; axis++)
        count *= view->extent[axis];
    return count;
}

int64_t view_place(const gw_view *view, int64_t index)
{
    int64_t place = view->offset;
    for (int axis = 0; axis < view->axes; index /= view->extent[axis++])
        place += index % view->extent[axis] * view->stride[axis];
    return place;
}

footprint footprint_of(const gw_view *view)
{
    footprint all = {{0}};
    if (is_empty(view))
        return all;
    memset(all.times + view->offset, 1, (size_t)type_size(view->type));
    for (int axis = 0; axis < view->axes; axis++) {
        const footprint first = all;
        int64_t stride = view->stride[axis];
        int64_t extent = stride == 0 && view->extent[axis] > 2 ? 2 : view->extent[axis];
        for (int64_t at = 0; at < view->bytes; at++)
            for (int64_t i = 1; first.times[at] && i < extent; i++) {
                unsigned char *times = &all.times[at + i * stride];
                *times = *times ? 2 : first.times[at];
            }
    }
    return all;
}

bool footprint_repeats(const footprint *a)
{
    return memchr(a->times, 2, sizeof a->times) != NULL;
}

bool footprints_meet(const footprint *a, const footprint *b)
{
    for (int at = 0; at < FOOTPRINT_BYTES; at++)
        if (a->times[at] && b->times[at])
            return true;
    return false;
}
