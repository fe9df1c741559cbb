/* Turns Fortran's buffers into views. No element is ever read: it may be in device memory. */
#ifndef GWF_ARRAY_H
#define GWF_ARRAY_H

#include <string.h>

#include "constants.h"

#pragma GCC visibility push(hidden)

/** The length of a buffer when no count= is given. */
#define WHOLE (-1)

typedef enum Form {
    FORM_ARRAY,        /* its extents are known, so a count is checked against them */
    FORM_SCALAR,       /* with a count, it is the first of that many elements */
    FORM_ASSUMED_SIZE, /* needs a count */
    FORM_IN_PLACE,     /* GW_IN_PLACE or MPI_IN_PLACE */
    FORM_UNPAIRED,     /* GW_MINLOC or GW_MAXLOC can't make pairs of it */
    FORM_MISSING       /* absent, not allocated or not associated */
} Form;

typedef struct Array {
    gw_view view; /* `base` is the first element, until array_view sets the bounds */
    int64_t element_bytes;
    Form form;
    CFI_type_t code; /* the compiler's for its type, or 0 if the program has named another */
    bool logical;    /* those wider than a byte travel as integers */
    bool bounded;    /* it is one axis, whose bounds are set already */
} Array;

/** array_read for what array_read_dense doesn't take. */
void array_read_general(Call *call, const char *name, const Descriptor *buffer, Array *array);

/** Keep the first `length` elements, or the WHOLE array, and set the view's bounds. */
void array_bound(Call *call, const char *name, Array *array, int64_t length);

/** Take the elements to be of `type`, which must have their size. */
void array_retype(Call *call, const char *name, Array *array, gw_type type);

/**
 * Take reals or integers two at a time, as a value and its index. `counted` says that a count will
 * give the number of pairs. If there are none, array_bound fails, so a buffer that is ignored
 * won't.
 */
void array_pair(Array *array, bool counted);

/** The view of a whole array, with an axis for each of its dimensions. */
gw_view *array_shaped(Call *call, const char *name, const Descriptor *buffer, Array *array);

/** The views of a vector of type(gw_view), or the one view of any other buffer. */
gw_view *array_list(Call *call, const char *name, const Descriptor *list, int64_t *count);

/** The address of the first element, or the one that a c_ptr holds. */
void *array_address(Call *call, const char *name, const Descriptor *buffer);

/** Whether the elements follow each other without gaps. */
bool array_is_contiguous(const Array *array);

/** The type of a number or a logical; 0 for anything else. */
static inline gw_type array_builtin_type(Category category, size_t bytes)
{
    enum { LARGEST = 32 };
    static const uint8_t types[LARGEST + 1][CATEGORIES] = {
        [1] = {[CATEGORY_INTEGER] = GW_I8, [CATEGORY_LOGICAL] = GW_BOOL},
        [2] = {[CATEGORY_INTEGER] = GW_I16,
               [CATEGORY_LOGICAL] = GW_I16,
               [CATEGORY_REAL] = GW_F16,
               [CATEGORY_BFLOAT] = GW_BF16},
        [4] = {[CATEGORY_INTEGER] = GW_I32, [CATEGORY_LOGICAL] = GW_I32, [CATEGORY_REAL] = GW_F32},
        [8] = {[CATEGORY_INTEGER] = GW_I64,
               [CATEGORY_LOGICAL] = GW_I64,
               [CATEGORY_REAL] = GW_F64,
               [CATEGORY_COMPLEX] = GW_C32},
        [16] = {[CATEGORY_INTEGER] = GW_I128,
                [CATEGORY_LOGICAL] = GW_I128,
                [CATEGORY_REAL] = GW_F128,
                [CATEGORY_LONG_DOUBLE] = GW_LONG_DOUBLE,
                [CATEGORY_COMPLEX] = GW_C64},
        [32] =
            {[CATEGORY_COMPLEX] = GW_C128, [CATEGORY_LONG_DOUBLE_COMPLEX] = GW_LONG_DOUBLE_COMPLEX},
    };
    return bytes <= LARGEST ? types[bytes][category] : 0;
}

/* Leaves out the extents and strides, of which only those of the view's axes are ever read. */
static inline void array_clear(Array *array)
{
    memset(&array->view, 0, offsetof(gw_view, extent));
    array->view.size = sizeof array->view;
    array->view.device = GW_DEVICE_AUTO;
    array->element_bytes = 1;
    array->form = FORM_MISSING;
    array->code = 0;
    array->logical = false;
    array->bounded = false;
}

/** Describe numbers or logicals without gaps, as one axis. Returns false for anything else. */
ALWAYS_INLINE bool array_read_dense(const Descriptor *buffer, Array *array)
{
    const Category category = descriptor_category(buffer);
    const gw_type type = array_builtin_type(category, buffer->elem_len);
    if (!LIKELY(type && buffer->base_addr) || (may_be_marker(buffer) && marker_of(buffer)))
        return false;
    const int64_t each = (int64_t)buffer->elem_len;
    int64_t count = 1;
    int64_t bytes = each;
    const CFI_dim_t *dim = buffer->dim;
    for (int left = (uint8_t)buffer->rank; left > 0; left--, dim++) {
        if (!LIKELY(dim->extent > 0 && dim->sm == bytes))
            return false;
        count *= dim->extent;
        bytes *= dim->extent;
    }
    gw_view *view = &array->view;
    view->size = sizeof *view;
    view->axes = count > 1;
    view->type = type;
    view->buffer = GW_NULL;
    view->base = buffer->base_addr;
    view->bytes = bytes;
    view->memory = GW_MEMORY_AUTO;
    view->device = GW_DEVICE_AUTO;
    view->offset = 0;
    view->extent[0] = count;
    view->stride[0] = each;
    array->element_bytes = each;
    array->code = buffer->type;
    array->form = buffer->rank == 0 ? FORM_SCALAR : FORM_ARRAY;
    array->logical = category == CATEGORY_LOGICAL;
    array->bounded = true;
    return true;
}

/** Describe `buffer`, which may be null. */
ALWAYS_INLINE void array_read(Call *call, const char *name, const Descriptor *buffer, Array *array)
{
    if (!LIKELY(buffer && array_read_dense(buffer, array)))
        array_read_general(call, name, buffer, array);
}

/** The view of the first `length` elements, or of the WHOLE array, fit for the call's mode. Call it
 * once. */
ALWAYS_INLINE gw_view *array_view(Call *call, const char *name, Array *array, int64_t length)
{
    if (!LIKELY(length == WHOLE && array->bounded))
        array_bound(call, name, array, length);
    return call_keep(call, &array->view);
}

/** array_read, then array_view with the length in `count`, which may be null. */
ALWAYS_INLINE gw_view *array_counted(Call *call, const char *name, const Descriptor *buffer,
                                     const Descriptor *count, Array *array)
{
    array_read(call, name, buffer, array);
    return array_view(call, name, array, call_count(call, "count", count, WHOLE));
}

/** Refuse two types that travel alike, such as logicals and integers. C tells the others apart. */
static inline void array_match(Call *call, const Array *a, const Array *b)
{
    if (!LIKELY(a->code == b->code) && a->code && b->code && a->view.type == b->view.type &&
        a->view.bytes > 0 && b->view.bytes > 0)
        call_fail(call, GW_ERR_MISMATCH, "both buffers must have the same type and kind");
}

/** Whether both are the same elements in the same order. */
static inline bool array_same(const Array *a, const Array *b)
{
    const gw_view *x = &a->view;
    const gw_view *y = &b->view;
    if (x->base != y->base || !x->base || a->form != b->form || x->type != y->type ||
        x->axes != y->axes)
        return false;
    for (int32_t axis = 0; axis < x->axes; axis++)
        if (x->extent[axis] != y->extent[axis] || x->stride[axis] != y->stride[axis])
            return false;
    return true;
}

#pragma GCC visibility pop

#endif
