#include "view.h"

#include "hooks.h"

void view_copy(struct view *to, const struct view *from)
{
    memcpy(to, from, offsetof(struct view, axis) + (size_t)from->axes * sizeof *from->axis);
    Py_XINCREF(to->owner);
    Py_XINCREF(to->source);
    Py_XINCREF(to->fortran_shape);
}

/* Wrapping round restores the sign of a stride that CuPy has exported as an unsigned number. */
static int64_t times(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

bool view_set_axes(struct view *view, int64_t axes, const int64_t *shape, const int64_t *strides,
                   int64_t stride_unit)
{
    if (UNLIKELY(axes < 0 || axes > VIEW_AXES))
        return FAIL(ValueError, "the array has %ld axes; the most is %d", axes, VIEW_AXES);
    view->axes = (int)axes;
    for (int64_t i = axes, dense = view->datatype->size; i-- > 0; dense = times(dense, shape[i]))
        view->axis[i] = (struct axis){shape[i], strides ? times(strides[i], stride_unit) : dense};
    return true;
}

bool view_note_order(struct view *view)
{
    int64_t expected = view->datatype->size;
    Py_ssize_t long_axes = 0;
    for (const struct axis *axis = view->axis; axis < view->axis + view->axes; axis++) {
        if (axis->extent != 1 && (axis->stride != expected || axis->extent == 0))
            return true;
        long_axes += axis->extent != 1;
        expected = times(expected, axis->extent);
    }
    if (long_axes < 2)
        return true;
    view->fortran_shape = PyTuple_New(long_axes);
    for (int i = view->axes; view->fortran_shape && i-- > 0;) {
        if (view->axis[i].extent == 1)
            continue;
        PyObject *extent = PyLong_FromLong(view->axis[i].extent);
        if (!extent || PyTuple_SetItem(view->fortran_shape, --long_axes, extent) < 0)
            return false;
    }
    return view->fortran_shape;
}

void view_merge(struct view *view)
{
    int64_t count = view_count(view);
    int kept = 0;
    for (int i = 0; i < view->axes && count > 0; i++) {
        struct axis next = view->axis[i];
        if (kept > 0 && view->axis[kept - 1].stride == times(next.extent, next.stride))
            view->axis[kept - 1] =
                (struct axis){view->axis[kept - 1].extent * next.extent, next.stride};
        else if (next.extent != 1)
            view->axis[kept++] = next;
    }
    if (kept == 0)
        view->axis[kept++] = (struct axis){count, view->datatype->size};
    view->axes = kept;
}

bool view_as_type(struct view *view, struct element *datatype)
{
    if (datatype->size != view->datatype->size && view_count(view) > 0) {
        view->axis[view->axes++] = (struct axis){view->datatype->size, 1};
        view_merge(view);
        if (view->axis[view->axes - 1].stride != 1)
            view->axis[view->axes++] = (struct axis){1, 1};
        struct axis *run = &view->axis[view->axes - 1];
        if (run->extent % datatype->size)
            return FAIL(ValueError,
                        "the array's bytes lie in runs of %ld, which is not a multiple of the %ld "
                        "in %R",
                        run->extent, datatype->size, datatype);
        *run = (struct axis){run->extent / datatype->size, datatype->size};
    }
    view->datatype = datatype;
    return true;
}

bool view_window(struct view *view, int64_t first, int64_t count)
{
    int64_t row = view_count(view), start = first;
    if (first < 0 || count < 0 || count > row - first)
        return FAIL(ValueError,
                    "%ld elements from element %ld are asked for, but the array holds %ld", count,
                    first, row);
    if (count == row)
        return true;
    if (view->fortran_shape && count > 0)
        return hook_raise(
            hook_call(HOOK_ambiguous_order, "(s)", "a buffer with a count or a displacement"));
    view_merge(view);
    for (int i = 0; i < view->axes; i++) {
        row /= view->axis[i].extent;
        view->address += start / row * view->axis[i].stride;
        start %= row;
        if (count == 0 || (start == 0 && count % row == 0)) {
            view->axis[i].extent = count / row;
            view->axes -= i;
            memmove(view->axis, view->axis + i, (size_t)view->axes * sizeof *view->axis);
            return true;
        }
        if (start + count > row)
            break;
    }
    return FAIL(ValueError,
                "%ld elements from element %ld don't lie at fixed strides in this view; slice the "
                "array instead of giving a count",
                count, first);
}

inline bool view_span(const struct view *view, char **low, int64_t *bytes)
{
    uintptr_t lowest = (uintptr_t)view->address;
    int64_t size = view->datatype->size, reach = 0;
    bool overflows = false;
    *low = view->address;
    *bytes = 0;
    for (const struct axis *axis = view->axis; axis < view->axis + view->axes; axis++) {
        if (axis->extent == 0)
            return true;
        overflows |= __builtin_mul_overflow(axis->extent - 1, axis->stride, &reach);
        overflows |= reach < 0 ? __builtin_sub_overflow(size, reach, &size)
                               : __builtin_add_overflow(size, reach, &size);
        lowest += reach < 0 ? (uintptr_t)reach : 0;
    }
    *low = (char *)lowest;
    *bytes = size;
    return !UNLIKELY(overflows) || FAIL(OverflowError, "the array's strides span over 2**63 bytes");
}

bool view_pack(struct view *view, bool look, gw_view *packed)
{
    if (UNLIKELY(view->axes > GW_MAX_AXES))
        view_merge(view);
    if (UNLIKELY(view->axes > GW_MAX_AXES))
        return FAIL(ValueError,
                    "the array has %d axes that can't be merged, and a view has at most %d",
                    view->axes, GW_MAX_AXES);
    char *low = NULL;
    if (!view_span(view, &low, &packed->bytes))
        return false;
    packed->size = sizeof *packed;
    packed->axes = view->axes;
    packed->type = view->datatype->code;
    packed->buffer = GW_NULL;
    packed->base = low;
    packed->memory = look && view->memory == GW_MEMORY_HOST ? GW_MEMORY_AUTO : view->memory;
    packed->device = view->device;
    packed->offset = view->address - low;
    for (int i = 0; i < view->axes; i++) { /* the library's first axis is the fastest */
        packed->extent[i] = view->axis[view->axes - 1 - i].extent;
        packed->stride[i] = view->axis[view->axes - 1 - i].stride;
    }
    return true;
}
