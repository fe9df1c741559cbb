/* What all entry points share. */
#ifndef GW_API_API_H
#define GW_API_API_H

#include "engine/life.h"
#include "engine/watch.h"

/* The last act of an entry point: put its name before the message of a failure. */
#define RESULT(status) api_result(__func__, status)

static inline gw_status api_result(const char *name, gw_status status)
{
    if (__builtin_expect(status != GW_OK, 0))
        status_add_context("%s", name);
    return status;
}

/* Return from the caller if a pointer argument is null. */
#define NEED(pointer)                                                                              \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return fail(GW_ERR_ARGUMENT, "%s is null", #pointer);                                  \
    } while (0)

static inline gw_status api_check_length(const char *argument, int64_t value)
{
    if (value < 0)
        return fail(GW_ERR_ARGUMENT, "%s is %" PRId64 "; it can't be negative", argument, value);
    return GW_OK;
}

/* The most links, fields or arrays in one call. */
#define MOST_ITEMS (1 << 20)

/* Check the arguments that make up an array of structs. */
gw_status api_check_array(const char *argument, const void *array, int64_t count, int64_t size,
                          size_t known);

static inline const void *api_element(const void *array, int64_t index, int64_t size)
{
    return (const char *)array + index * size;
}

/*
 * Check the size that the caller gave for a struct. A later library takes an earlier program's
 * smaller struct, down to `oldest`. A larger one is taken if the fields unknown here are all zero,
 * which only matters, and is only checked, for an `input`.
 */
gw_status api_check_size(const char *argument, const void *input, int64_t size, size_t oldest,
                         size_t known);

/* Envelopes are outputs. `size` is that of an array's element, or 0 to use the envelope's own. */
gw_status api_check_envelope(const gw_envelope *envelope, int64_t size);
void api_write_envelope(gw_envelope *envelope, int64_t size, const gw_envelope *value);

#endif
