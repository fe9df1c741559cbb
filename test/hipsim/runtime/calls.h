/* What every entry point shares: the lock, settings, errors, counters and injected failures. */
#ifndef HIPSIM_CALLS_H
#define HIPSIM_CALLS_H

#include "hip.h"
#include "hipsim.h"
#include "runtime/release.h"

#include <pthread.h>
#include <stdbool.h>

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#define LENGTH(array)      (sizeof(array) / sizeof((array)[0]))

enum call {
#define VERSION(node)
#define FUNCTION(name, class, parameters)      CALL_##name,
#define OTHER(result, name, class, parameters) CALL_##name,
#include "functions.def"
#define CCL(result, name, parameters, arguments) CALL_##name,
#include "ccl/functions.def"
#define DRIVER(name, needs, parameters) CALL_##name,
#include "cuda/functions.def"
    CALL_COUNT
};

enum { MAX_DEVICES = 16 };

struct settings {
    int device_count;          /* the visible ones */
    int physical[MAX_DEVICES]; /* each visible device's place in the simulated machine */
    uint64_t seed;
    int64_t late_ns;
    size_t memory_bytes;
    bool log;
    bool no_hiprtc;
    bool pageable;      /* kernels are said to reach malloc memory */
    bool pcie;          /* the devices are not linked by XGMI */
    bool ipc_attribute; /* IS_LEGACY_HIP_IPC_CAPABLE is answered */
    bool virtual_pools; /* pools are made of virtual memory, which can't be exported */
};

extern struct settings settings;
void settings_read(void);

/* One lock guards all state. It is dropped only to wait, or to run a piece of work. */
extern pthread_mutex_t sim_mutex;
extern _Thread_local int current_device;
extern _Thread_local bool inside_callback;

int sim_lock(void);
void sim_unlock(const int *guard);
hipError_t sim_enter(enum call call);
hipError_t sim_enter_control(const char *name);
/* For a function that is not HIP's: count it, and return the error that a test has asked for. */
int sim_enter_library(enum call call);

/* Hold the lock until the end of the scope. */
#define LOCKED __attribute__((cleanup(sim_unlock), unused)) const int guard = sim_lock()

#define TRY(step)                                                                                  \
    do {                                                                                           \
        hipError_t error_ = (step);                                                                \
        if (error_ != hipSuccess)                                                                  \
            return error_;                                                                         \
    } while (0)

/* The first statement of a HIP function, and of a control function that needs a device. */
#define ENTER(name)                                                                                \
    LOCKED;                                                                                        \
    TRY(sim_enter(CALL_##name))
#define ENTER_CONTROL()                                                                            \
    LOCKED;                                                                                        \
    TRY(sim_enter_control(__func__))

/* Note why the current call fails. A loud note is printed even without HIPSIM_LOG. */
void sim_note(hipError_t error, bool loud, const char *format, ...) PRINTF_LIKE(3);

/* An error that a correct program may meet, and one that shows a bug. Each yields `error`. */
#define REFUSE(error, ...) (sim_note(error, false, __VA_ARGS__), error)
#define MISUSE(error, ...) (sim_note(error, true, __VA_ARGS__), error)

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return REFUSE(hipErrorInvalidValue, "the arguments must satisfy %s", #condition);      \
    } while (0)

/* End the process, as the real runtime does after a fault on the device. */
_Noreturn void sim_abort(const char *format, ...) PRINTF_LIKE(1);
const char *sim_call_name(void);
const char *call_name_of(enum call call);
bool sim_in_control_call(void);
hipError_t sim_check_device(int device);

/* Zeroed memory for the simulator's own records. It aborts where there is none. */
void *sim_new(size_t bytes);
void *sim_resize(void *memory, size_t bytes);

#endif
