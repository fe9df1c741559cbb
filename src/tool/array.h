/* Arrays of doubles in any kind of memory, for transfers that are checked or timed. */
#ifndef GW_TOOL_ARRAY_H
#define GW_TOOL_ARRAY_H

#include "tool/tool.h"

struct array {
    gw_memory memory;
    int64_t count;
    double *base;
    gw_buffer buffer;
};

gw_status array_create(gw_memory memory, int64_t count, struct array *array);
void array_destroy(struct array *array);

/* Copy the first `count` elements from or to host memory. */
void array_write(const struct array *array, const double *values, int64_t count);
void array_read(const struct array *array, double *values, int64_t count);

/*
 * Block number `block` of those with `count` elements. Unless `run` is 0, they lie in runs of that
 * many, which must divide `count`, with a gap as long after each.
 */
gw_view array_view(const struct array *array, int64_t block, int64_t count, int64_t run);

/* The elements that such a block covers, gaps included. */
static inline int64_t array_span(int64_t count, int64_t run)
{
    return run ? 2 * count : count;
}

#endif
