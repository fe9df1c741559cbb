/* Every test has a fresh process, with the runtime that HIPSIM_VERSION names on the library path.
 */
#ifndef TEST_DEVICE_SIMULATED_H
#define TEST_DEVICE_SIMULATED_H

#include <dlfcn.h>

#include "device/device.h"
#undef fail
#include "tests/check.h"

/* The simulator's control function hipsim_NAME. */
#define SIM(name) (__extension__(__typeof__(hipsim_##name) *) dlsym(gpu->library, "hipsim_" #name))

/* Call a function of the runtime, by its two names, whose arguments are integers and pointers. */
#define RUNTIME(hip, cuda, ...)                                                                    \
    (__extension__(int (*)()) dlsym(gpu->library, SIM(is_cuda)() ? #cuda : #hip))(__VA_ARGS__)

static inline char *allocate(gw_memory memory, int64_t bytes)
{
    void *pointer = NULL;
    OK(device_allocate(memory, bytes, &pointer));
    return pointer;
}

#endif
