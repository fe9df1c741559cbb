/* How the ranks of a blocking collective settle what none of them can know alone. */
#ifndef GW_ENGINE_VOTE_H
#define GW_ENGINE_VOTE_H

#include "engine/call.h"

/*
 * Collective; needs a shield. Replace each of up to three `votes` by its largest over the ranks.
 * The ranks' counts are compared on the way, since that costs nothing more.
 */
gw_status vote_on(const struct call *call, int64_t *votes, int32_t count);

#endif
