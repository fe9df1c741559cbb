/* The steps by which a plan with an operator combines what has arrived into its receives. */
#ifndef GW_PIPELINE_COMBINE_H
#define GW_PIPELINE_COMBINE_H

#include "call/call.h"
#include "call/combination.h"

/* Whether the host combines for the GPU, and so must be able to read all that arrives. */
static inline bool combine_uses_mirror(const struct call *call)
{
    return UNLIKELY(call->combination) && call->combination->mirror;
}

/* Do now whatever combine_device would have to compile or allocate. */
gw_status combine_prepare(const struct call *call, struct table_user *table);

/* Queue the filling of the mirror. */
gw_status combine_fetch(const struct call *call, gw_stream stream);

/* Combine the pieces that are on the host, and with a mirror the others into that. */
void combine_host(const struct call *call, const struct pieces *pieces, const char *wire);

/*
 * Queue the combining of the pieces that are on the GPU, with one launch, or the unpacking of the
 * mirror. If there is a `limit`, nothing is written when the GPU finds that 0. `table` is as for
 * pack_device.
 */
gw_status combine_device(const struct call *call, const struct pieces *pieces, const char *wire,
                         const int64_t *limit, gw_stream stream, struct table_user *table);

#endif
