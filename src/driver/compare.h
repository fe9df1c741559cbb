/* GANGWAY_CHECK: comparing a collective's arguments across the ranks, before anything moves. */
#ifndef GW_DRIVER_COMPARE_H
#define GW_DRIVER_COMPARE_H

#include "call/call.h"

gw_status compare_ranks(const struct call *call, bool blocking, gw_status described);

/*
 * `described` is how this rank's arguments checked out. That is the result, unless the setting is
 * on: then this waits for all ranks, and gives each the same.
 */
static inline gw_status compare_if_asked(const struct call *call, bool blocking,
                                         gw_status described)
{
    return UNLIKELY(settings.check) ? compare_ranks(call, blocking, described) : described;
}

#endif
