/* What the capture of a stream into a graph forbids. Everything here needs the lock. */
#ifndef HIPSIM_CAPTURE_H
#define HIPSIM_CAPTURE_H

#include "runtime/calls.h"

bool capture_is_on(hipStream_t stream);

/* Forget the capture of a stream that is being destroyed, if there is one. */
void capture_drop(hipStream_t stream);

/* Each of these fails, and spoils the captures that it offends, if there are any. */
hipError_t capture_admit_call(enum call call);
hipError_t capture_admit_null_stream(void);
hipError_t capture_admit_wait(hipStream_t stream, hipError_t error);

#endif
