/* Choosing what goes on the wire for a collective. Unlike a route, all ranks must choose alike. */
#ifndef GW_ENGINE_PROTOCOL_H
#define GW_ENGINE_PROTOCOL_H

#include "engine/call.h"

/* Collective, for a blocking call; needs a shield. Agrees on the settings first if that is due. */
gw_status protocol_choose(struct call *call);

/*
 * The same for the other modes, without a shield. It is local, except for the first call that needs
 * the rccl protocol, or enqueued the heap protocol, where only GANGWAY_ROUTE has asked for that.
 */
gw_status protocol_choose_posted(struct call *call, bool enqueued);

/* Collective; needs a shield. Set up `protocol`, and use it from now on. */
gw_status protocol_set(struct communicator *comm, gw_protocol protocol);

/* Fail if the call needs a protocol that only a blocking call can have. */
gw_status protocol_check_posted_whole(const struct call *call);

const char *protocol_name(gw_protocol protocol);

#endif
