/* Turns Fortran's buffers into views. No element is ever read: it may be in device memory. */
#ifndef GWF_ARRAY_H
#define GWF_ARRAY_H

#include "call.h"

#pragma GCC visibility push(hidden)

/** The length of a buffer when no count= is given. */
#define WHOLE (-1)

typedef enum Form {
    FORM_ARRAY,        /* its extents are known, so a count is checked against them */
    FORM_SCALAR,       /* with a count, it is the first of that many elements */
    FORM_ASSUMED_SIZE, /* needs a count */
    FORM_IN_PLACE,     /* GW_IN_PLACE */
    FORM_MISSING       /* absent, not allocated or not associated */
} Form;

typedef struct Array {
    gw_view view; /* `base` is the first element, until array_view sets the bounds */
    int64_t element_bytes;
    Form form;
    bool logical; /* those wider than a byte travel as integers */
} Array;

/** Describe `buffer`, which may be null. */
void array_read(Call *call, const char *name, const Descriptor *buffer, Array *array);

/** Take the elements to be of `*type`, which must have their size. A null `type` changes nothing.
 */
void array_retype(Call *call, const char *name, Array *array, const gw_type *type);

/** Whether both are the same elements in the same order. */
bool array_same(const Array *a, const Array *b);

/** The view of the first `length` elements, or of the WHOLE array, fit for the call's mode. Call it
 * once. */
gw_view *array_view(Call *call, const char *name, Array *array, int64_t length);

/** array_read, then array_view with the length in `count`, which may be null. */
gw_view *array_counted(Call *call, const char *name, const Descriptor *buffer,
                       const Descriptor *count, Array *array);

/** The view of a whole array, with an axis for each of its dimensions. */
gw_view *array_shaped(Call *call, const char *name, const Descriptor *buffer, Array *array);

/** The views of a vector of type(gw_view), or the one view of any other buffer. */
gw_view *array_list(Call *call, const char *name, const Descriptor *list, int64_t *count);

/** The address of the first element, or the one that a c_ptr holds. */
void *array_address(Call *call, const char *name, const Descriptor *buffer);

/** Whether the elements follow each other without gaps. */
bool array_is_contiguous(const Array *array);

#pragma GCC visibility pop

#endif
