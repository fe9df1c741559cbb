#include "base/arguments.h"

/* Beyond this, a size is more likely a field that was never set. */
#define LARGEST_STRUCT 4096

gw_status argument_check_size(const char *argument, const void *input, int64_t size, size_t oldest,
                              size_t known)
{
    if (size < (int64_t)oldest || size > LARGEST_STRUCT || size % 4 != 0)
        return fail(GW_ERR_ARGUMENT, "%s has size %" PRId64 "; set it to sizeof the struct, %zu",
                    argument, size, known);
    for (size_t at = known; input && at < (size_t)size; at++)
        if (((const char *)input)[at] != 0)
            return fail(GW_ERR_UNSUPPORTED,
                        "%s has size %" PRId64 " and sets fields that this version of Gangway "
                        "doesn't know; upgrade the library",
                        argument, size);
    return GW_OK;
}

gw_status argument_check_grown_array(const char *argument, const void *array, int64_t count,
                                     int64_t size, size_t oldest, size_t known)
{
    if (count < 0 || count > MOST_ITEMS)
        return fail(GW_ERR_ARGUMENT, "count is %" PRId64 "; it must be from 0 to %d", count,
                    MOST_ITEMS);
    if (!array && count > 0)
        return fail(GW_ERR_ARGUMENT, "%s is null", argument);
    for (int64_t i = 0; i < count && size != (int64_t)known; i++)
        TRY(status_within(argument,
                          argument_check_size("an element", argument_element(array, i, size), size,
                                              oldest, known)));
    return GW_OK;
}
