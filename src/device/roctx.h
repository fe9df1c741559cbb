/* Ranges for AMD's profilers, if GANGWAY_LOG asks for them and a ROCTx library is found. */
#ifndef GW_DEVICE_ROCTX_H
#define GW_DEVICE_ROCTX_H

#include "base/settings.h"

/* Any thread may stop a range. One that is all zero was never started. */
struct range {
    uint64_t id;
    bool open;
};

static inline bool roctx_is_on(void)
{
    return UNLIKELY(settings.log & LOG_ROCTX);
}

struct range roctx_start(const char *text);
void roctx_stop(struct range *range);

#endif
