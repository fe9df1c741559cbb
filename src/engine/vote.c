#include "engine/vote.h"

#include "engine/progress.h"
#include "engine/team.h"
#include "heap/words.h"

#include <string.h>

gw_status vote_on(const struct call *call, int64_t *votes, int32_t count)
{
    int64_t bytes = call->op == OP_NONE ? call->block : call->sides[SEND].pieces.bytes;
    int64_t type = call->op == OP_NONE ? 0 : call->type;
    int64_t values[HEAP_VALUES] = {bytes, -bytes, type, -type};
    memcpy(values + 4, votes, (size_t)count * sizeof *votes);
    if (team_shares_memory(call->comm->team))
        heap_meet(call->comm->team->host, values, HEAP_VALUES, progress_spin);
    else
        TRY(group_agree(communicator_group(call->comm), values, HEAP_VALUES));
    memcpy(votes, values + 4, (size_t)count * sizeof *votes);
    if (values[0] != -values[1])
        return fail(GW_ERR_MISMATCH,
                    "the ranks' counts differ: they pass from %" PRId64 " to %" PRId64
                    " bytes, and this one %" PRId64 "; they must be equal",
                    -values[1], values[0], bytes);
    return values[2] == -values[3] ? GW_OK
                                   : fail(GW_ERR_MISMATCH, "the ranks' element types differ");
}
