/*
 * Combining values into scattered targets, each of which may come more than once. The host and the
 * device give the same bits: both take the terms in order, and round to the type after each.
 */
#ifndef GW_REDUCE_SCATTER_H
#define GW_REDUCE_SCATTER_H

#include "reduce/operator.h"
#include "reduce/scatter_job.h"

/*
 * Combine `runs` runs of `width` bytes, which follow each other in `from`, into those at `places`,
 * in turn. Nothing needs to be aligned.
 */
typedef void scatter_loop(char *origin, const int64_t *places, int64_t runs, int64_t width,
                          const char *from);

/* For an operator that fits the type. */
scatter_loop *scatter_host_loop(enum builtin op, gw_type type);

/* Whether there is a kernel on `device`; it must be current, for scatter_device too. */
bool scatter_has_kernel(int32_t device);

/* Give each group its share of the grid, and return how many blocks that has. */
uint32_t scatter_share_out(struct scatter_group *groups, int count, bool limited);

/* The table is `large`, on the device, or if that is null `small`. `limit` may be null. */
gw_status scatter_device(const char *large, struct scatter_table *small, int count, uint32_t blocks,
                         const int64_t *limit, int32_t device, gw_stream stream);

#endif
