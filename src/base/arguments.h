/* Checks on the arguments that many calls have. */
#ifndef GW_BASE_ARGUMENTS_H
#define GW_BASE_ARGUMENTS_H

#include "base/status.h"

/* Return from the caller if a pointer argument is null. */
#define NEED(pointer)                                                                              \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return fail(GW_ERR_ARGUMENT, "%s is null", #pointer);                                  \
    } while (0)

static inline gw_status argument_check_length(const char *argument, int64_t value)
{
    if (value < 0)
        return fail(GW_ERR_ARGUMENT, "%s is %" PRId64 "; it can't be negative", argument, value);
    return GW_OK;
}

/* The most links, fields or arrays in one call. */
#define MOST_ITEMS (1 << 20)

/* Check the arguments that make up an array of structs. */
gw_status argument_check_grown_array(const char *argument, const void *array, int64_t count,
                                     int64_t size, size_t oldest, size_t known);

/* The same for a struct that has never grown. */
static inline gw_status argument_check_array(const char *argument, const void *array, int64_t count,
                                             int64_t size, size_t known)
{
    return argument_check_grown_array(argument, array, count, size, known, known);
}

static inline const void *argument_element(const void *array, int64_t index, int64_t size)
{
    return (const char *)array + index * size;
}

/*
 * Check the size that the caller gave for a struct. A later library takes an earlier program's
 * smaller struct, down to `oldest`. A larger one is taken if the fields unknown here are all zero,
 * which only matters, and is only checked, for an `input`.
 */
gw_status argument_check_size(const char *argument, const void *input, int64_t size, size_t oldest,
                              size_t known);

/* Envelopes are outputs. `size` is that of an array's element, or 0 to use the envelope's own. */
static inline gw_status argument_check_envelope(const gw_envelope *envelope, int64_t size)
{
    size = !envelope ? (int64_t)sizeof *envelope : size ? size : envelope->size;
    return size == sizeof *envelope
               ? GW_OK
               : argument_check_size("envelope", NULL, size, sizeof *envelope, sizeof *envelope);
}

static inline void argument_write_envelope(gw_envelope *envelope, int64_t size,
                                           const gw_envelope *value)
{
    if (!envelope)
        return;
    uint32_t kept = size ? (uint32_t)size : envelope->size;
    *envelope = *value;
    envelope->size = kept;
}

#endif
