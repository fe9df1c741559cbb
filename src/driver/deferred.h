/* The failures of enqueued calls, kept for a wait or a synchronise to report. Thread-safe. */
#ifndef GW_DRIVER_DEFERRED_H
#define GW_DRIVER_DEFERRED_H

#include "call/outcome.h"

/* `request` is the handle that the caller got, or GW_NULL. Beyond 64, they are printed instead. */
void deferred_note(const char *name, const struct outcome *outcome, gw_request request);

int32_t deferred_count(void);

/* The wait for `request` has reported its failure. */
void deferred_forget(gw_request request);

/* Return the oldest and forget it. With `ownerless`, only one whose request nobody holds. */
gw_status deferred_raise(bool ownerless);

#endif
