/* An array as the library sees it: an address, a shape and strides. */
#ifndef VIEW_H
#define VIEW_H

#include "element.h"

#define VIEW_AXES 64 /* as many as NumPy has */

/* Elements travel with the last axis fastest, whatever the strides. */
struct view {
    PyObject *owner;
    PyObject *source;        /* whatever may have queued GPU work on it, or null */
    PyObject *fortran_shape; /* see view_note_order; or null */
    char *address;           /* of the element whose indices are all 0 */
    struct element *datatype;
    gw_memory memory;
    int32_t device;
    int axes;
    struct axis {
        int64_t extent, stride; /* in bytes */
    } axis[VIEW_AXES + 2];      /* view_as_type needs two more */
};

/* An open view must be closed, whether or not it could be filled in. */
static inline void view_open(struct view *view)
{
    view->owner = view->source = view->fortran_shape = NULL;
    view->memory = GW_MEMORY_HOST;
    view->device = GW_DEVICE_AUTO;
}

static inline void view_close(struct view *view)
{
    Py_XDECREF(view->owner);
    Py_XDECREF(view->source);
    Py_XDECREF(view->fortran_shape);
}

static inline int64_t view_count(const struct view *view)
{
    uint64_t count = 1;
    for (int i = 0; i < view->axes; i++)
        count *= (uint64_t)view->axis[i].extent;
    return (int64_t)count;
}

/* Into one that has just been opened. */
void view_copy(struct view *to, const struct view *from);

/* After the datatype. Null `strides` are those of an array without gaps. */
bool view_set_axes(struct view *view, int64_t axes, const int64_t *shape, const int64_t *strides,
                   int64_t stride_unit);

/* Keep the extents above 1, if mpi4py takes this array, but in another order. */
bool view_note_order(struct view *view);

/* The same elements in the same order, on as few axes as can be. */
void view_merge(struct view *view);

/* The same bytes as elements of another type. */
bool view_as_type(struct view *view, struct element *datatype);

/* `count` elements from element `first` on, in travelling order. */
bool view_window(struct view *view, int64_t first, int64_t count);

/* The lowest address of any element, and the bytes from there to the end of the highest. */
bool view_span(const struct view *view, char **low, int64_t *bytes);

/*
 * As a gw_view that borrows the memory. GW_STREAM_ALL passes over ordinary host memory, and a
 * buffer may be pinned or managed: so if the call may be given that, the library must `look`.
 */
bool view_pack(struct view *view, bool look, gw_view *packed);

#endif
