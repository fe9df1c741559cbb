/* Which GPU runtime a process uses. One thread at a time may search. */
#ifndef GW_DEVICE_CHOICE_H
#define GW_DEVICE_CHOICE_H

#include "device/runtime.h"

/*
 * Find the runtime that has GPUs: in the process, and with `load` also among those installed. With
 * `load`, finding no GPU is GW_ERR_NO_DEVICE. `*runtime` may still be set then, with a count of 0.
 */
gw_status choice_search(bool load, const struct runtime **runtime, int32_t *count);

/* Whether a search of the process could find more than the last did. Cheap, and thread-safe. */
bool choice_is_stale(void);

/* Whether it can become stale without a library being loaded. */
bool choice_has_sleeper(void);

#endif
