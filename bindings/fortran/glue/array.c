#include "array.h"

#include <inttypes.h>
#include <string.h>

/*
 * The module's type(gw_view). A descriptor doesn't name a derived type, so this one has a size that
 * a program's own are unlikely to share, and a mark that settles it when one does.
 */
typedef struct Wrapper {
    char mark[8];
    char contents[243];
} Wrapper;
_Static_assert(sizeof(Array) <= sizeof((Wrapper *)0)->contents, "an Array must fit in a gw_view");

#define MARK_PREFIX   "gw:"
#define MARK_VIEW     "gw:array"
#define MARK_IN_PLACE "gw:place"

static void make_vector(Array *array, int64_t length)
{
    array->view.axes = 1;
    array->view.extent[0] = length;
    array->view.stride[0] = array->element_bytes;
}

/* Joins axes where it can, so that count= can cut across them and Fortran's 15 dimensions fit. */
static void add_axis(Call *call, const char *name, gw_view *view, int64_t extent, int64_t stride)
{
    if (extent == 1)
        return;
    const int32_t last = view->axes - 1;
    if (last >= 0 && stride == view->stride[last] * view->extent[last]) {
        view->extent[last] *= extent;
    } else if (view->axes < GW_MAX_AXES) {
        view->extent[view->axes] = extent;
        view->stride[view->axes++] = stride;
    } else {
        call_fail(call, GW_ERR_UNSUPPORTED,
                  "%s has gaps in more than %d dimensions; send it in several parts", name,
                  GW_MAX_AXES);
    }
}

static void describe(Call *call, const char *name, const Descriptor *buffer, Array *array)
{
    const Category category = descriptor_category(buffer);
    /* Strings travel as characters, as in MPI, so that a short one fits into a longer one. */
    const bool bytewise = category == CATEGORY_CHARACTER || buffer->elem_len == 0;
    gw_view *view = &array->view;
    array->code = buffer->type;
    array->logical = category == CATEGORY_LOGICAL;
    array->element_bytes = bytewise ? 1 : (int64_t)buffer->elem_len;
    view->type = array_builtin_type(category, (size_t)array->element_bytes);
    if (!view->type)
        view->type = GW_OPAQUE(array->element_bytes);
    view->base = buffer->base_addr;

    const bool assumed_size = descriptor_is_assumed_size(buffer);
    bool empty = buffer->elem_len == 0;
    for (int axis = 0; axis < buffer->rank - assumed_size; axis++)
        empty |= view->base ? buffer->dim[axis].extent <= 0 : buffer->dim[axis].extent == 0;
    if (empty) {
        array->form = FORM_ARRAY;
        make_vector(array, 0);
    } else if (view->base && assumed_size) {
        array->form = FORM_ASSUMED_SIZE;
    } else if (view->base) {
        array->form = buffer->rank == 0 ? FORM_SCALAR : FORM_ARRAY;
        if (bytewise)
            add_axis(call, name, view, (int64_t)buffer->elem_len, 1);
        for (int axis = 0; axis < buffer->rank; axis++)
            add_axis(call, name, view, buffer->dim[axis].extent, buffer->dim[axis].sm);
    }
}

static void unwrap(Call *call, const char *name, const void *wrapper, Array *array)
{
    const Wrapper *from = wrapper;
    if (memcmp(from->mark, MARK_VIEW, sizeof from->mark) == 0)
        memcpy(array, from->contents, sizeof *array);
    else if (memcmp(from->mark, MARK_IN_PLACE, sizeof from->mark) == 0)
        array->form = FORM_IN_PLACE;
    else
        call_fail(call, GW_ERR_ARGUMENT, "%s is a gw_view that was never given a value", name);
}

static bool is_wrapper(const Descriptor *buffer)
{
    return buffer->elem_len == sizeof(Wrapper) && buffer->type == CFI_type_struct &&
           buffer->base_addr && descriptor_length(buffer) > 0 &&
           memcmp(buffer->base_addr, MARK_PREFIX, strlen(MARK_PREFIX)) == 0;
}

void array_read_general(Call *call, const char *name, const Descriptor *buffer, Array *array)
{
    array_clear(array);
    if (!buffer)
        return;
    const Marker marker = marker_of(buffer);
    const bool wrapped = !marker && is_wrapper(buffer);
    if (marker == MARKER_IN_PLACE)
        array->form = FORM_IN_PLACE;
    else if (marker == MARKER_BOTTOM)
        call_fail(call, GW_ERR_ARGUMENT, "%s is MPI_BOTTOM; pass the array itself", name);
    else if (!wrapped && descriptor_is_c_ptr(buffer))
        call_fail(call, GW_ERR_ARGUMENT,
                  "%s is a type(c_ptr), which has no element type or shape; pass "
                  "gw_view(pointer, type, shape), or the array that c_f_pointer makes of it",
                  name);
    else if (!wrapped)
        describe(call, name, buffer, array);
    else if (buffer->rank == 0)
        unwrap(call, name, buffer->base_addr, array);
    else
        call_fail(call, GW_ERR_ARGUMENT,
                  "%s is an array of gw_view; pass one of them, or call gw_alltoallw", name);
}

void array_retype(Call *call, const char *name, Array *array, gw_type type)
{
    gw_view element = {0};
    RUN(call, gw_view_dense(NULL, type, 0, NULL, &element));
    if (element.bytes != array->element_bytes)
        call_fail(call, GW_ERR_MISMATCH,
                  "%s has elements of %" PRId64 " bytes, but those of type= have %" PRId64, name,
                  array->element_bytes, element.bytes);
    array->view.type = type;
    array->code = 0;
    array->logical = false;
}

void array_pair(Array *array, bool counted)
{
    static const gw_type pairs[] = {
        [GW_I32] = GW_I32_I32, [GW_I64] = GW_I64_I64, [GW_F32] = GW_F32_F32, [GW_F64] = GW_F64_F64};
    gw_view *view = &array->view;
    if (view->type <= 0 || view->type > GW_F64 || !pairs[view->type] || array->logical ||
        array->form == FORM_MISSING || array->form == FORM_IN_PLACE)
        return;
    if (array->form == FORM_ARRAY && view->axes == 0)
        make_vector(array, 1);
    const int64_t half = array->element_bytes;
    view->type = pairs[view->type];
    array->element_bytes = 2 * half;
    array->bounded = false;
    if (array->form == FORM_ARRAY && view->stride[0] == half &&
        (view->extent[0] % 2 == 0 || (counted && view->axes == 1))) {
        view->extent[0] /= 2;
        view->stride[0] *= 2;
    } else if (array->form == FORM_ARRAY || (array->form == FORM_SCALAR && !counted)) {
        array->form = FORM_UNPAIRED;
    }
}

static void keep_first(Call *call, const char *name, Array *array, int64_t length)
{
    gw_view *view = &array->view;
    int64_t held = 1;
    for (int32_t axis = 0; axis < view->axes; axis++)
        held *= view->extent[axis];
    if (length > held) {
        call_fail(call, GW_ERR_BOUNDS, "%s holds %" PRId64 " elements but the call needs %" PRId64,
                  name, held, length);
    } else if (length == 0) {
        make_vector(array, 0);
    } else if (length < held) {
        int32_t axis = 0;
        int64_t rest = length;
        for (; rest > view->extent[axis] && rest % view->extent[axis] == 0; axis++)
            rest /= view->extent[axis];
        if (rest > view->extent[axis])
            call_fail(call, GW_ERR_ARGUMENT,
                      "the first %" PRId64 " elements of %s are not a section of it; pass the "
                      "section itself, without count=",
                      length, name);
        view->extent[axis] = rest;
        view->axes = axis + 1;
    }
}

/* The memory of a view runs from its lowest element to its highest. */
static void set_bounds(Call *call, const char *name, Array *array)
{
    gw_view *view = &array->view;
    view->bytes = array->element_bytes;
    for (int32_t axis = 0; axis < view->axes; axis++) {
        int64_t reach;
        if (view->extent[axis] == 0) {
            view->bytes = view->offset = 0;
            return;
        }
        if (__builtin_mul_overflow(view->extent[axis] - 1, view->stride[axis], &reach) ||
            __builtin_add_overflow(view->bytes, imaxabs(reach), &view->bytes)) {
            call_fail(call, GW_ERR_ARGUMENT, "the count for %s is larger than any memory", name);
            return;
        }
        if (reach < 0)
            view->offset -= reach;
    }
    view->base = (char *)view->base - view->offset;
}

static void set_length(Call *call, const char *name, Array *array, int64_t length)
{
    array->bounded = false;
    if (array->form == FORM_MISSING)
        call_fail(call, GW_ERR_ARGUMENT, "%s is absent, not allocated or not associated", name);
    else if (array->form == FORM_IN_PLACE)
        call_fail(call, GW_ERR_ARGUMENT, "%s can't be GW_IN_PLACE in this call", name);
    else if (array->form == FORM_UNPAIRED)
        call_fail(call, GW_ERR_MISMATCH,
                  "GW_MINLOC and GW_MAXLOC take pairs, so %s must have each value followed in "
                  "memory by its index, as in a(2, n)",
                  name);
    else if (length == WHOLE && array->form == FORM_ASSUMED_SIZE)
        call_fail(call, GW_ERR_ARGUMENT,
                  "%s is an assumed-size array, or an empty one such as a(2:0) that the compiler "
                  "describes as one; pass count=",
                  name);
    else if (length != WHOLE && array->form == FORM_ARRAY)
        keep_first(call, name, array, length);
    else if (length != WHOLE)
        make_vector(array, length);
}

void array_bound(Call *call, const char *name, Array *array, int64_t length)
{
    if (array->bounded && length == array->view.extent[0])
        return;
    set_length(call, name, array, length);
    if (call->status == GW_OK)
        set_bounds(call, name, array);
}

gw_view *array_shaped(Call *call, const char *name, const Descriptor *buffer, Array *array)
{
    gw_view *view = &array->view;
    array_read(call, name, buffer, array);
    if (buffer->rank == 0 || array->form == FORM_IN_PLACE || array->form == FORM_ASSUMED_SIZE)
        call_fail(
            call, GW_ERR_ARGUMENT,
            "%s must be an array of known shape, and not a scalar, a gw_view or of assumed size",
            name);
    if (buffer->rank > GW_MAX_AXES)
        call_fail(call, GW_ERR_UNSUPPORTED, "%s has %d dimensions; the most is %d", name,
                  buffer->rank, GW_MAX_AXES);
    if (call->status != GW_OK)
        return view;
    if (descriptor_category(buffer) == CATEGORY_CHARACTER && buffer->elem_len > 1) {
        array->element_bytes = (int64_t)buffer->elem_len;
        view->type = GW_OPAQUE(buffer->elem_len);
    }
    for (view->axes = 0; view->axes < buffer->rank; view->axes++) {
        const CFI_dim_t *dimension = &buffer->dim[view->axes];
        view->extent[view->axes] = dimension->extent > 0 ? dimension->extent : 0;
        view->stride[view->axes] = dimension->sm;
    }
    return array_view(call, name, array, WHOLE);
}

gw_view *array_list(Call *call, const char *name, const Descriptor *list, int64_t *count)
{
    const bool several = list->rank == 1 && is_wrapper(list);
    *count = several ? descriptor_length(list) : 1;
    gw_view *views = call_scratch(call, (size_t)*count * sizeof *views);
    for (int64_t i = 0; i < *count && call->status == GW_OK; i++) {
        Array array;
        array_clear(&array);
        if (several)
            unwrap(call, name, descriptor_element(list, i), &array);
        else
            array_read(call, name, list, &array);
        views[i] = *array_view(call, name, &array, WHOLE);
    }
    return views;
}

void *array_address(Call *call, const char *name, const Descriptor *buffer)
{
    if (descriptor_is_c_ptr(buffer))
        return descriptor_pointer(buffer);
    Array array;
    array_read(call, name, buffer, &array);
    return array_view(call, name, &array, 0)->base;
}

bool array_is_contiguous(const Array *array)
{
    const gw_view *view = &array->view;
    return view->axes == 0 || (view->axes == 1 && view->stride[0] == array->element_bytes);
}

static Wrapper wrap(Call *call, Array *array, STAT)
{
    Wrapper wrapper = {0};
    array->form = call->status == GW_OK ? FORM_ARRAY : FORM_MISSING;
    memcpy(wrapper.mark, MARK_VIEW, sizeof wrapper.mark);
    memcpy(wrapper.contents, array, sizeof *array);
    call_end(call, stat, errmsg);
    return wrapper;
}

Wrapper gwf2_view_array(const Descriptor *buffer, STAT, const Descriptor *count,
                        const gw_type *type)
{
    Call call;
    Array array = {0};
    call_begin(&call, "gw_view", NULL, NULL);
    array_read(&call, "array", buffer, &array);
    set_length(&call, "array", &array, call_count(&call, "count", count, WHOLE));
    if (type)
        array_retype(&call, "array", &array, *type);
    return wrap(&call, &array, stat, errmsg);
}

/* Narrow `axis` to the subscript triplet first:last:step. */
static void take_triplet(Call *call, gw_view *view, int32_t axis, int64_t first, int64_t last,
                         int64_t step)
{
    if (step == 0) {
        call_fail(call, GW_ERR_ARGUMENT, "step(%d) is 0", axis + 1);
    } else if (step > 0 ? first > last : first < last) {
        view->extent[axis] = 0;
    } else if (first < 1 || last < 1 || first > view->extent[axis] || last > view->extent[axis]) {
        call_fail(call, GW_ERR_BOUNDS,
                  "dimension %d runs from 1 to %" PRId64 ", but the section from %" PRId64
                  " to %" PRId64,
                  axis + 1, view->extent[axis], first, last);
    } else {
        RUN(call, gw_view_slice(view, axis, first - 1, (last - first) / step + 1, step));
    }
}

static Wrapper view_pointer(void *pointer, gw_type type, const Descriptor *shape, STAT,
                            const Descriptor *first, const Descriptor *last, const Descriptor *step)
{
    Call call;
    call_begin(&call, "gw_view", NULL, NULL);
    const int32_t axes = (int32_t)descriptor_length(shape);
    const int64_t *extents = call_integers(&call, "shape", shape, axes);
    const int64_t *firsts = call_integers(&call, "first", first, axes);
    const int64_t *lasts = call_integers(&call, "last", last, axes);
    const int64_t *steps = call_integers(&call, "step", step, axes);

    gw_view view = {0};
    Array array = {0};
    array_clear(&array);
    RUN(&call, gw_view_dense(pointer, type, axes, extents, &view));
    array.element_bytes = axes > 0 ? view.stride[0] : view.bytes;
    if (!pointer && view.bytes > 0)
        call_fail(&call, GW_ERR_ARGUMENT, "pointer is null");
    bool empty = false;
    for (int32_t axis = 0; axis < axes && call.status == GW_OK; axis++) {
        take_triplet(&call, &view, axis, firsts ? firsts[axis] : 1,
                     lasts ? lasts[axis] : extents[axis], steps ? steps[axis] : 1);
        add_axis(&call, "pointer", &array.view, view.extent[axis], view.stride[axis]);
        empty |= view.extent[axis] == 0;
    }
    array.view.type = type;
    array.view.base = empty ? pointer : (char *)pointer + view.offset;
    if (empty)
        make_vector(&array, 0);
    return wrap(&call, &array, stat, errmsg);
}

/* The module has one for each kind of `shape`. */
__typeof__(view_pointer) gwf2_view_pointer_i32 __attribute__((alias("view_pointer")));
__typeof__(view_pointer) gwf2_view_pointer_i64 __attribute__((alias("view_pointer")));
