/* A call in words, for the report of GANGWAY_TIMEOUT. */
#ifndef GW_CALL_SUMMARY_H
#define GW_CALL_SUMMARY_H

#include "call/call.h"
#include "object/watch.h"

/* Such as "gw_recv as rank 1 of 4, from rank 0 with tag 7". */
void call_summarize(const struct call *call, char text[WATCH_TEXT]);

void call_update_watch(const struct call *call, const char *step);

/* watch_step, on behalf of `call`. */
static inline void watch_call(const struct call *call, const char *step)
{
    if (UNLIKELY(settings.timeout))
        call_update_watch(call, step);
}

#endif
