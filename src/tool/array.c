#include "tool/array.h"

#define ELEMENT ((int64_t)sizeof(double))

gw_status array_create(gw_memory memory, int64_t count, struct array *array)
{
    void *base = NULL;
    gw_status status = gw_malloc(memory, count * ELEMENT, &base);
    *array = (struct array){memory, count, base, GW_NULL};
    if (status != GW_OK)
        return status;
    return gw_buffer_wrap(base, count * ELEMENT, memory, GW_DEVICE_AUTO, 0, NULL, &array->buffer);
}

void array_destroy(struct array *array)
{
    MUST(gw_release(array->buffer));
    if (array->base)
        MUST(gw_free(array->memory, array->base));
    *array = (struct array){0};
}

static void copy(gw_memory memory, void *to, const void *from, int64_t count)
{
    if (memory < GW_MEMORY_MANAGED)
        memcpy(to, from, (size_t)(count * ELEMENT));
    else
        MUST(gw_copy(to, from, count * ELEMENT, GW_STREAM_ALL));
}

void array_write(const struct array *array, const double *values, int64_t count)
{
    copy(array->memory, array->base, values, count);
}

void array_read(const struct array *array, double *values, int64_t count)
{
    copy(array->memory, values, array->base, count);
}

gw_view array_view(const struct array *array, int64_t block, int64_t count, int64_t run)
{
    return (gw_view){.size = sizeof(gw_view),
                     .axes = run ? 2 : 1,
                     .type = GW_F64,
                     .buffer = array->buffer,
                     .offset = block * array_span(count, run) * ELEMENT,
                     .extent = {run ? run : count, run ? count / run : 0},
                     .stride = {ELEMENT, 2 * run * ELEMENT}};
}
