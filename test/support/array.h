/*
 * A view in any kind of memory, with guard bytes round and between its elements, and an image in
 * host memory of what all those bytes should hold.
 *
 * Write the image and upload it, run a transfer, write what should have changed into the image,
 * and CHECK_ARRAY.
 */
#ifndef TEST_ARRAY_H
#define TEST_ARRAY_H

#include "layouts.h"

typedef struct array {
    gw_view view;
    gw_memory memory;
    bool is_lent; /* its memory is someone else's to free */
    int64_t count;
    int64_t bytes;        /* guards included */
    unsigned char *data;  /* the allocation, which starts with a guard */
    unsigned char *image; /* what it should hold */
    int64_t *places;      /* of the elements in both, in travelling order */
} array;

/** Give memory to `shape`, which needs its `bytes`. The image is all guard, and not uploaded. */
array array_new(gw_memory memory, gw_view shape);

/** The same at `data`, which has room for array_bytes and stays the caller's. */
array array_on(void *data, gw_memory memory, gw_view shape);
int64_t array_bytes(const gw_view *shape);

/** Give the view a buffer handle, which array_free releases. */
void array_wrap(array *a);
void array_free(array *a);

/** Element `index` of the image. */
static inline void *array_at(const array *a, int64_t index)
{
    return a->image + a->places[index];
}

bool array_is_contiguous(const array *a);
bool array_contains(const array *a, const void *pointer);

void array_upload(const array *a);

/** Upload as a kernel on `stream` would. Only the simulated device does it later than now. */
void array_upload_on(const array *a, gw_stream stream);

/** Take the elements from `first` on into the image as they are, where their value is undefined. */
void array_accept_from(array *a, int64_t first);

/** Do the same with the padding of all elements, which are value-index pairs. */
void array_accept_padding(array *a);

/** Check that the memory equals the image right now, without waiting for any stream. */
#define CHECK_ARRAY(a) check_array(a, #a, __FILE__, __LINE__)
bool check_array(const array *a, const char *name, const char *file, int line);

#endif
