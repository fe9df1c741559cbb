#include "inject.h"

#include "gpu.h"
#include "world.h"

/* The simulator counts its own functions, and makes them fail. */
static const char *const simulated[] = {
#define VERSION(node)
#define FUNCTION(name, class, parameters)      #name,
#define OTHER(result, name, class, parameters) #name,
#include "../hipsim/functions.def"
#define CCL(result, name, parameters, arguments) #name,
#include "../hipsim/ccl/functions.def"
#define DRIVER(name, needs, parameters) #name,
#include "../hipsim/cuda/functions.def"
};
enum { SIMULATED = LENGTH(simulated) };

static const char *wrapped[MAX_FUNCTIONS];
static int count = SIMULATED;

static fault armed;
static atomic_bool counting, struck;
static _Atomic int64_t made[MAX_FUNCTIONS];
static int64_t calls_before, calls_left;

bool inject_spares_mpi;
_Atomic int64_t held[RESOURCES];
const char *const resource_names[RESOURCES] = {
    "blocks of host memory", "mappings",     "files",         "closures",
    "communicators",         "MPI requests", "MPI datatypes", "MPI operators",
    "MPI error handlers",    "running MPIs"};

int function_count(void)
{
    return count;
}

const char *function_name(int function)
{
    return function < SIMULATED ? simulated[function] : wrapped[function];
}

int function_enlist(const char *name)
{
    if (count == MAX_FUNCTIONS)
        give_up("there are more than MAX_FUNCTIONS functions");
    wrapped[count] = name;
    return count++;
}

static int64_t simulated_calls(int function)
{
    char name[96];
    (void)snprintf(name, sizeof name, "calls.%s", simulated[function]);
    return sim.counter(name);
}

static bool device_is_armed(void)
{
    return armed.nth > 0 && armed.function < SIMULATED;
}

static void arm_device(void)
{
    calls_before = simulated_calls(armed.function);
    sim.fail_call(simulated[armed.function], calls_left, 0);
}

void inject_begin(fault f)
{
    for (int i = SIMULATED; i < count; i++)
        made[i] = 0;
    sim.reset_counters();
    armed = f;
    struck = false;
    calls_left = f.nth;
    if (device_is_armed())
        arm_device();
    counting = true;
}

bool inject_end(int64_t calls[MAX_FUNCTIONS])
{
    counting = false;
    if (device_is_armed())
        struck = sim.cancel_failures() == 0;
    for (int i = 0; calls && i < count; i++)
        calls[i] += i < SIMULATED ? simulated_calls(i) : made[i];
    return struck;
}

bool inject_strikes(int function)
{
    if (!counting || ++made[function] != armed.nth || function != armed.function)
        return false;
    struck = true;
    return true;
}

void inject_enter_mpi(void)
{
    if (!inject_spares_mpi || !counting || !device_is_armed())
        return;
    bool pending = sim.cancel_failures() > 0;
    calls_left = pending ? calls_left - (simulated_calls(armed.function) - calls_before) : 0;
}

void inject_leave_mpi(void)
{
    if (inject_spares_mpi && counting && device_is_armed())
        arm_device();
}
