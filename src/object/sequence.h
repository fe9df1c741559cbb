/* Work that must run in the order of its calls, whichever streams they name. */
#ifndef GW_OBJECT_SEQUENCE_H
#define GW_OBJECT_SEQUENCE_H

#include "device/device.h"

/* All zero at first. */
struct sequence {
    struct event *last;
};

/* Make `stream`, of `device`, wait for the work so far. With GW_STREAM_NONE the host waits. */
gw_status sequence_follow(const struct sequence *sequence, int32_t device, gw_stream stream);

/* Make the work now on `stream` the last. `device` must be current. */
gw_status sequence_mark(struct sequence *sequence, int32_t device, gw_stream stream);

void sequence_close(struct sequence *sequence);

#endif
