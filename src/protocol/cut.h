/* How a large blocking collective of equal blocks is cut into chunks, from what all ranks know. */
#ifndef GW_PROTOCOL_CUT_H
#define GW_PROTOCOL_CUT_H

#include "pipeline/protocol.h"

/*
 * A chunk has the same stretch of the blocks of one group of ranks. There are as few groups as
 * leave that stretch long enough for a message. Rank r is in group r % groups.
 */
struct cut {
    int64_t width;
    int32_t groups;
};

/* Whether the call is more than a chunk, and of a shape that can be cut. */
bool cut_is_possible(const struct call *call);

/* For such a call, if it had `protocol`. */
struct cut cut_make(const struct call *call, const struct protocol *protocol);

/* The same for the one that it has, with what that needs set up. Collective, within MPI. */
gw_status cut_set_up(struct call *call, struct cut *cut);

/* Turn a copy of the call into what carries out a chunk. That may be another operation. */
void cut_adapt(struct cut cut, struct call *part);

static inline int64_t cut_chunks(const struct call *call, struct cut cut)
{
    return (call->block + cut.width - 1) / cut.width * cut.groups;
}

#endif
