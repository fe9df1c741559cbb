/*
 * The CUDA face. A function checks what the driver is stricter about, and then calls its twin in
 * HIP, which this library does not export. So counters and injected failures work under both names.
 */
#ifndef HIPSIM_CUDA_DRIVER_H
#define HIPSIM_CUDA_DRIVER_H

#include "cuda_api.h"
#include "runtime/calls.h"

/* It takes the lock, and gives it back. */
CUresult driver_enter(enum call call);
#define ENTER_DRIVER(name) TRY(driver_enter(CALL_##name))

/* HIP numbers its errors as the driver does, but has more of them. */
CUresult driver_result(hipError_t error);

/* The handle of a device's primary context. */
void *context_of(int device);

/* Check something under the lock, which a note needs. */
#define DEMAND(condition)                                                                          \
    do {                                                                                           \
        LOCKED;                                                                                    \
        REQUIRE(condition);                                                                        \
    } while (0)

static inline void *pointer_to(CUdeviceptr address)
{
    return (void *)(uintptr_t)address;
}

#endif
