/* Pages of the host's own memory that kernels can reach, for the flags in them. Thread-safe. */
#ifndef GW_DEVICE_PAGES_H
#define GW_DEVICE_PAGES_H

#include "base/status.h"

/* Where kernels of `device`, which is current, find `pointer` and the rest of its page. */
gw_status pages_reach(void *pointer, int32_t device, void **on_device);

/* Before memory is unmapped. If kernels could reach any of it, that waits for the device. */
void pages_forget(const void *low, int64_t bytes);

#endif
