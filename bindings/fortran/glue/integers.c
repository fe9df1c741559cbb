#include "integers.h"

#include <inttypes.h>
#include <string.h>

static int64_t value_at(Call *call, const char *name, const Descriptor *list, int64_t index)
{
    int64_t value = 0;
    if (!descriptor_integer(list, index, &value))
        call_fail(call, GW_ERR_ARGUMENT, "%s does not fit in 64 bits", name);
    return value;
}

static int32_t narrow(Call *call, const char *name, int64_t value)
{
    if (value >= INT32_MIN && value <= INT32_MAX)
        return (int32_t)value;
    call_fail(call, GW_ERR_ARGUMENT, "%s is %" PRId64 ", which does not fit in 32 bits", name,
              value);
    return 0;
}

int64_t call_integer(Call *call, const char *name, const Descriptor *scalar)
{
    if (descriptor_is_integer(scalar, 0) && scalar->base_addr)
        return value_at(call, name, scalar, 0);
    call_fail(call, GW_ERR_ARGUMENT, "%s must be a scalar integer", name);
    return 0;
}

int64_t call_natural(Call *call, const char *name, const Descriptor *scalar)
{
    const int64_t value = call_integer(call, name, scalar);
    if (value >= 0)
        return value;
    call_fail(call, GW_ERR_ARGUMENT, "%s is %" PRId64 "; it must not be negative", name, value);
    return 0;
}

int32_t call_narrowed(Call *call, const char *name, const Descriptor *scalar)
{
    return narrow(call, name, call_integer(call, name, scalar));
}

const int64_t *call_integers(Call *call, const char *name, const Descriptor *list, int64_t length)
{
    if (!list)
        return NULL;
    if (!descriptor_is_integer(list, 1))
        call_fail(call, GW_ERR_ARGUMENT, "%s must be a vector of integers", name);
    else if (!list->base_addr || !descriptor_is_assumed_size(list))
        call_require_length(call, name, list, length);
    int64_t *values = call_scratch(call, (size_t)length * sizeof *values);
    for (int64_t i = 0; values && i < length; i++)
        values[i] = value_at(call, name, list, i);
    return values;
}

int32_t *call_ints(Call *call, const char *name, const Descriptor *vector, int64_t length)
{
    call_vector(call, name, vector, length);
    const int64_t *wide = call_integers(call, name, vector, length);
    int32_t *values = wide ? call_scratch(call, (size_t)length * sizeof *values) : NULL;
    for (int64_t i = 0; values && i < length; i++)
        values[i] = narrow(call, name, wide[i]);
    return values;
}

int32_t *call_results(Call *call, const char *name, const Descriptor *variable, int64_t length)
{
    if (!variable)
        return NULL;
    if (!descriptor_takes_result(variable))
        call_fail(call, GW_ERR_ARGUMENT, "%s must be an integer variable of 4 or 8 bytes", name);
    call_vector(call, name, variable, length);
    Results *results = call_scratch(call, sizeof *results + (size_t)length * sizeof(int32_t));
    if (!results)
        return NULL;
    *results = (Results){variable, length, call->results};
    for (int64_t i = 0; i < length; i++)
        results->values[i] = NO_RESULT;
    call->results = results;
    return results->values;
}

int32_t *call_result(Call *call, const char *name, const Descriptor *variable)
{
    if (descriptor_is_int32(variable))
        return variable->base_addr;
    if (variable->rank > 0)
        call_fail(call, GW_ERR_ARGUMENT, "%s must be a scalar integer", name);
    return call_results(call, name, variable, 1);
}

bool call_mpi_handle(Call *call, const char *name, const Descriptor *handle, int32_t *value)
{
    if (descriptor_is_integer(handle, 0))
        *value = call_int(call, name, handle);
    else if (descriptor_is_mpi_type(handle))
        memcpy(value, handle->base_addr, sizeof *value);
    else
        return false;
    return true;
}
