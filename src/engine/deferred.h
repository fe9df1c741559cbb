/* The failure of an enqueued call, kept until a wait or a synchronise can report it. Thread-safe.
 */
#ifndef GW_ENGINE_DEFERRED_H
#define GW_ENGINE_DEFERRED_H

#include "engine/outcome.h"

/* `request` is the handle that the caller got, or GW_NULL. Only one is kept; others are printed. */
void deferred_note(const char *name, const struct outcome *outcome, gw_request request);

/* The wait for `request` has reported its failure. */
void deferred_forget(gw_request request);

/* Return the failure and forget it. With `ownerless`, only one that no request can report. */
gw_status deferred_raise(bool ownerless);

#endif
