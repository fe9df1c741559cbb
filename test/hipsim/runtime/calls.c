#include "runtime/calls.h"

#include "nccl.h"
#include "rtc/rtc.h"
#include "runtime/capture.h"
#include "runtime/counters.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum call_class { QUIET, DEVICE, ALLOCATES, RTC, COLLECTIVES };

static const struct {
    const char *name;
    enum call_class class;
} calls[] = {
#define VERSION(node)
#define FUNCTION(name, class, parameters)      {#name, class},
#define OTHER(result, name, class, parameters) {#name, class},
#include "functions.def"
#define CCL(result, name, parameters, arguments) {#name, COLLECTIVES},
#include "ccl/functions.def"
#define DRIVER(name, needs, parameters) {#name, QUIET},
#include "cuda/functions.def"
};

static const struct error {
    hipError_t value;
    const char *name, *description;
} errors[] = {
#define ERROR(name, value, description) {value, #name, description},
#include "errors.def"
};

/* One for each function, and a last one for any function. */
static struct failure {
    int64_t countdown;
    int error;
} failures[CALL_COUNT + 1];

pthread_mutex_t sim_mutex = PTHREAD_MUTEX_INITIALIZER;
_Thread_local int current_device;
_Thread_local bool inside_callback;

static _Thread_local hipError_t last_error;
static _Thread_local const char *call_name;
static _Thread_local bool in_control_call;

int sim_lock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, settings_read);
    return pthread_mutex_lock(&sim_mutex);
}

void sim_unlock(const int *guard)
{
    (void)guard;
    pthread_mutex_unlock(&sim_mutex);
}

void *sim_resize(void *memory, size_t bytes)
{
    void *resized = realloc(memory, bytes);
    if (!resized)
        sim_abort("the host has no memory left for %zu bytes", bytes);
    return resized;
}

void *sim_new(size_t bytes)
{
    return memset(sim_resize(NULL, bytes), 0, bytes);
}

void sim_abort(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "hipsim: %s\n", message);
    abort();
}

static const struct error *find_error(hipError_t value)
{
    const struct error *error = errors;
    while (error->value != value && error->value != hipErrorUnknown)
        error++;
    return error;
}

void sim_note(hipError_t error, bool loud, const char *format, ...)
{
    bool failed = error != hipErrorNotReady;
    if (!in_control_call) {
        if (failed || !since_hip(7))
            last_error = error;
        counters[COUNT_ERRORS] += failed;
    }
    if (!failed || !(loud || settings.log))
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "hipsim: %s: %s (%s)\n", call_name, message, find_error(error)->name);
}

const char *sim_call_name(void)
{
    return call_name;
}

const char *call_name_of(enum call call)
{
    return calls[call].name;
}

bool sim_in_control_call(void)
{
    return in_control_call;
}

static int find_call(const char *name)
{
    for (int call = 0; call < CALL_COUNT; call++)
        if (strcmp(calls[call].name, name) == 0)
            return call;
    return -1;
}

int64_t *calls_counter(const char *name)
{
    int call = find_call(name);
    return call < 0 ? NULL : &counters[COUNT_CALLS + call];
}

static int failure_due(struct failure *failure, enum call_class class)
{
    if (failure->countdown == 0 || --failure->countdown > 0)
        return 0;
    if (failure->error)
        return failure->error;
    if (class == RTC)
        return HIPRTC_ERROR_INTERNAL_ERROR;
    if (class == COLLECTIVES)
        return ncclSystemError;
    return class == ALLOCATES ? hipErrorOutOfMemory : hipErrorUnknown;
}

/* Count a call, and return the error that a test has asked it to give. */
static int count_call(enum call call)
{
    enum call_class class = calls[call].class;
    counters[COUNT_CALLS + call]++;
    int error = failure_due(&failures[call], class);
    if (class == QUIET)
        return error;
    counters[COUNT_DEVICE_CALLS]++;
    int any = failure_due(&failures[CALL_COUNT], class);
    return error ? error : any;
}

static hipError_t require_devices(bool counting)
{
    if (settings.device_count > 0)
        return hipSuccess;
    hipError_t error = counting || since_hip(6) ? hipErrorNoDevice : hipErrorInvalidDevice;
    return REFUSE(error, "no simulated device is visible");
}

hipError_t sim_enter(enum call call)
{
    if (!hipsim_is_cuda()) /* where the program has called the driver's twin of it */
        call_name = calls[call].name;
    in_control_call = false;
    if (inside_callback && calls[call].class != QUIET)
        sim_abort("%s: a stream callback must not call HIP", call_name);
    if (!since_hip(7))
        last_error = hipSuccess;
    int injected = count_call(call);
    if (injected)
        return REFUSE(injected, "made to fail by hipsim_fail_call");
    TRY(capture_admit_call(call));
    return calls[call].class == QUIET ? hipSuccess
                                      : require_devices(call == CALL_hipGetDeviceCount);
}

hipError_t sim_enter_control(const char *name)
{
    call_name = name;
    in_control_call = true;
    return require_devices(true);
}

int sim_enter_library(enum call call)
{
    call_name = calls[call].name;
    in_control_call = false;
    if (inside_callback)
        sim_abort("%s: a stream callback must not call it", call_name);
    return count_call(call);
}

hiprtcResult hipsim_enter_rtc(const char *function)
{
    LOCKED;
    int call = find_call(function);
    hiprtcResult result = count_call((enum call)call);
    if (call == CALL_hiprtcCreateProgram && settings.no_hiprtc)
        result = HIPRTC_ERROR_PROGRAM_CREATION_FAILURE;
    counters[COUNT_ERRORS] += result != HIPRTC_SUCCESS;
    counters[COUNT_COMPILATIONS] += result == HIPRTC_SUCCESS && call == CALL_hiprtcCompileProgram;
    return result;
}

hipError_t sim_check_device(int device)
{
    if (device < 0 || device >= settings.device_count)
        return REFUSE(hipErrorInvalidDevice, "there is no device %d among %d", device,
                      settings.device_count);
    return hipSuccess;
}

int hipsim_fail_call(const char *function, int64_t nth, int error)
{
    LOCKED;
    int call = !function || strcmp(function, "*") == 0 ? CALL_COUNT : find_call(function);
    if (call < 0 || nth < 0)
        return hipErrorInvalidValue;
    failures[call] = (struct failure){nth, error};
    return hipSuccess;
}

int hipsim_cancel_failures(void)
{
    LOCKED;
    int pending = 0;
    for (size_t i = 0; i < LENGTH(failures); i++) {
        pending += failures[i].countdown > 0;
        failures[i].countdown = 0;
    }
    return pending;
}

hipError_t hipGetLastError(void)
{
    hipError_t error = last_error;
    ENTER(hipGetLastError);
    last_error = hipSuccess;
    return error;
}

hipError_t hipPeekAtLastError(void)
{
    hipError_t error = last_error;
    ENTER(hipPeekAtLastError);
    last_error = error;
    return error;
}

const char *hipGetErrorName(hipError_t error)
{
    LOCKED;
    counters[COUNT_CALLS + CALL_hipGetErrorName]++;
    return find_error(error)->name;
}

const char *hipGetErrorString(hipError_t error)
{
    LOCKED;
    counters[COUNT_CALLS + CALL_hipGetErrorString]++;
    return since_hip(6) ? find_error(error)->description : find_error(error)->name;
}
