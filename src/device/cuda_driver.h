/*
 * CUDA's driver, and its contexts as devices. Gangway works in each device's primary context, which
 * it shares with the runtime API. A thread that has a context keeps it. One that has none is given
 * one for good, as by the runtime API: any later MPI call may need it for a transfer in flight.
 */
#ifndef GW_DEVICE_CUDA_DRIVER_H
#define GW_DEVICE_CUDA_DRIVER_H

#include "device/cuda_abi.h"
#include "device/functions.h"

extern struct cuda_functions {
    CUDA_FUNCTIONS(DECLARE)
} cuda;

/* Only this may be called before cuda_start. */
bool cuda_started(void *library);
gw_status cuda_start(void *library, int32_t *version, int32_t *devices);

/* These are entries of the runtime's table. */
gw_status cuda_get_device(int32_t *device);
gw_status cuda_set_device(int32_t device);
gw_status cuda_enter(int32_t device, int32_t *previous);
void cuda_leave(int32_t previous);
bool cuda_adopt(void);
bool cuda_in_use(void);

gw_status cuda_check(const char *function, int code);

/* Give the thread a context if it has none, and return the driver's code. */
int cuda_bind(void);

/* For a function that needs no context. */
#define DRIVER(function, ...) cuda_check(#function, cuda.function(__VA_ARGS__))

/* For one that does: its code, and its status. */
#define CUDA_CODE(call)                                                                            \
    __extension__({                                                                                \
        int bound_ = cuda_bind();                                                                  \
        bound_ == CUDA_OK ? cuda.call : bound_;                                                    \
    })
#define CUDA(function, ...) cuda_check(#function, CUDA_CODE(function(__VA_ARGS__)))

#endif
