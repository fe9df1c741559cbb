/*
 * An index of the requests that wait to be posted, by what MPI orders. Among thousands, it finds
 * the few that could hold a call back. LOCK_REQUESTS guards it.
 */
#ifndef GW_DRIVER_BACKLOG_H
#define GW_DRIVER_BACKLOG_H

#include "driver/request.h"

/* Enter the requests up to `last` that are not in it yet. False if there is no memory for that. */
bool backlog_catch_up(struct request *last);

/* Take out one that has `entries`. */
void backlog_remove(struct request *request);

/* Whether one that came before `end`, which may be null, must be posted before `call`. */
bool backlog_holds_back(const struct call *call, const struct request *end);

bool backlog_has(const struct communicator *comm);

#endif
