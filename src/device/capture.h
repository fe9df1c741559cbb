/*
 * Living with the capture of streams into graphs. MPI's part of a transfer can't be captured, so a
 * call that would join a capture is refused, and every other call must leave it intact.
 */
#ifndef GW_DEVICE_CAPTURE_H
#define GW_DEVICE_CAPTURE_H

#include "device/runtime.h"

/*
 * Fail if `stream` of the current device is being captured, or is the null stream and would wait
 * for one that is. Asking does the capture no harm.
 */
gw_status capture_check(gw_stream stream);

/* The failure of a runtime's `function` that says it has met a capture. */
gw_status capture_failure(const char *function);

/*
 * By default, an allocation or a wait on any thread invalidates every capture, even one that it has
 * nothing to do with. This turns that rule off for the thread, until the end of the scope.
 */
#define SPARE_CAPTURES                                                                             \
    __attribute__((cleanup(capture_restore), unused)) int capture_mode_ = capture_relax()

/* Returns the thread's mode until now, or CAPTURE_UNCHANGED after a failure. */
int capture_relax(void);
void capture_restore(const int *mode);

#define CAPTURE_UNCHANGED (-1)

#endif
