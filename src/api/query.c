/* gw_query: facts as text, so that adding one does not touch the ABI. */
#include "api/api.h"
#include "base/launcher.h"
#include "base/library.h"
#include "base/words.h"
#include "device/device.h"
#include "driver/progress_thread.h"
#include "layout/pack.h"
#include "mpi/awareness.h"
#include "mpi/library.h"
#include "mpi/ucx.h"
#include "object/threads.h"
#include "pipeline/hold.h"
#include "pipeline/route.h"
#include "reduce/loops.h"

#include <stdio.h>
#include <string.h>

struct answer {
    char text[2048];
};

#define ANSWER(...) (snprintf(answer->text, sizeof answer->text, __VA_ARGS__), GW_OK)
#define TEXT(text)  ANSWER("%s", or_none(text))

static const char *or_none(const char *text)
{
    return text && *text ? text : "none";
}

static gw_status paths(struct providers found, struct answer *answer)
{
    return found.count > 1 ? ANSWER("%s, %s", found.paths[0], found.paths[1])
                           : ANSWER("%s", found.count ? found.paths[0] : "none");
}

static gw_status runtime_path(struct answer *answer)
{
    int32_t count = 0;
    bool cuda = device_find(true, &count) == GW_OK && gpu && gpu->vendor == VENDOR_NVIDIA;
    return paths(cuda ? library_providers("libcuda.so", "cuInit")
                      : library_providers("libamdhip64", "hipGetDeviceCount"),
                 answer);
}

static gw_status runtime(struct answer *answer)
{
    int32_t count = 0;
    TRY(device_find(true, &count));
    return gpu ? ANSWER("%s %d.%d", gpu->name, gpu->major, gpu->minor) : ANSWER("none");
}

static gw_status describe_device(struct device_description *description)
{
    int32_t device = 0;
    TRY(device_require());
    TRY(gpu->get_device(&device));
    return gpu->describe(device, description);
}

static gw_status kernels(struct answer *answer)
{
    int32_t device = 0;
    TRY(gpu->get_device(&device));
    return ANSWER("%s", pack_has_kernel(device) ? gpu->compiler_name : "copies");
}

static gw_status enqueue_blocks(struct answer *answer)
{
    int32_t count = 0;
    int32_t device = 0;
    TRY(threads.may_progress ? device_find(true, &count) : GW_OK);
    TRY(count > 0 ? gpu->get_device(&device) : GW_OK);
    return ANSWER("%s",
                  count > 0 && progress_thread_start() && hold_possible(device) ? "no" : "yes");
}

static gw_status unknown_settings(struct answer *answer)
{
    char strays[MESSAGE_CAPACITY];
    settings_strays(strays, sizeof strays);
    return TEXT(strays);
}

/* Of the side that is copied more. */
static gw_status last_route(struct answer *answer)
{
    enum side side = last_choice.routes[RECV] > last_choice.routes[SEND] ? RECV : SEND;
    const char *reason = last_choice.reasons[side];
    return ANSWER("%s: %s", route_name(last_choice.routes[side]),
                  last_choice.routes[side] == GW_ROUTE_NONE ? "nothing was moved" : reason);
}

/* `key` is what follows "route." in "route.CLASS.MEMORY". */
static gw_status route(const char *key, struct answer *answer)
{
    size_t length = strcspn(key, ".");
    int class = words_find(CALL_CLASS_WORDS, key, length);
    for (gw_memory memory = GW_MEMORY_HOST; memory < MEMORY_KINDS; memory++)
        if (class >= 0 && key[length] && strcmp(key + length + 1, memory_name(memory)) == 0) {
            TRY(life_check());
            struct route usual;
            bool allowed = route_usual(class, memory, &usual);
            const struct handling *handling =
                route_wire_on_gpu(&usual) ? awareness_handling() : NULL;
            if (handling && handling->bounces && settings.route == ROUTE_AUTO &&
                memory != GW_MEMORY_MANAGED)
                return ANSWER("%s: %s; above %" PRId64 " KiB it is staged, since %s",
                              route_name(usual.kind), usual.reason, handling->bounces_above >> 10,
                              handling->bounces);
            return ANSWER("%s: %s", allowed ? route_name(usual.kind) : "refused", usual.reason);
        }
    return fail(GW_ERR_ARGUMENT,
                "there is no fact \"route.%s\"; ask for route.CLASS.MEMORY, with one of %s and one "
                "of host, pinned, managed, device, pool",
                key, CALL_CLASS_WORDS);
}

static gw_status expected_abi(struct answer *answer)
{
    int64_t family = FAMILY_AUTO;
    TRY(mpi_expected_family(&family));
    return TEXT(mpi_family_name(family));
}

static gw_status read_settings(void)
{
    return life_state == GW_STATE_NEW ? settings_load() : GW_OK;
}

#define FACT(name, needs, value)                                                                   \
    if (strcmp(key, name) == 0) {                                                                  \
        TRY(needs);                                                                                \
        return value;                                                                              \
    }

static gw_status find(const char *key, struct answer *answer)
{
    struct device_description device;
    FACT("mpi.library", life_check(), TEXT(mpi_library.name))
    FACT("mpi.family", life_check(), TEXT(mpi_family_name(mpi_library.family)))
    FACT("mpi.transport", life_check(), TEXT(mpi_library.transport))
    FACT("mpi.aware", life_check(),
         TEXT(awareness_of(CLASS_P2P, GW_MEMORY_DEVICE).takes ? "yes" : "no"))
    FACT("mpi.overruns", life_check(), TEXT(mpi_faults.overruns ? "yes" : "no"))
    FACT("mpi.windows", life_check(), TEXT(awareness_beyond_calls().windows ? "yes" : "no"))
    FACT("mpi.files", life_check(), TEXT(awareness_beyond_calls().files ? "yes" : "no"))
    FACT("mpi.abi", read_settings(), expected_abi(answer))
    FACT("plain.report", read_settings(), TEXT(settings.report ? "yes" : "no"))
    FACT("mpi.path", GW_OK, paths(library_providers("libmpi", "PMPI_Init"), answer))
    FACT("launcher", GW_OK, TEXT(launcher_detect().name))
    FACT("ucx.version", life_check(), TEXT(ucx_facts()->version))
    FACT("ucx.memory", life_check(), TEXT(ucx_facts()->memory))
    FACT("ucx.devices", life_check(), TEXT(ucx_facts()->devices))
    FACT("ucx.threads", life_check(), TEXT(ucx_facts()->threads))
    FACT("device.runtime", GW_OK, runtime(answer))
    FACT("device.path", GW_OK, runtime_path(answer))
    FACT("device.architecture", describe_device(&device), TEXT(device.architecture))
    FACT("device.address", describe_device(&device), TEXT(device.address))
    FACT("device.name", describe_device(&device), TEXT(device.name))
    FACT("device.kernels", device_require(), kernels(answer))
    FACT("enqueue.blocks", life_check(), enqueue_blocks(answer))
    FACT("protocol", GW_OK, TEXT(last_choice.protocol ? last_choice.protocol->name : "mpi"))
    FACT("route.last", GW_OK, last_route(answer))
    FACT("host.simd", GW_OK, TEXT(loops_best()->name))
    FACT("scratch.bytes", GW_OK, ANSWER("%" PRId64, scratch_usage().bytes))
    FACT("scratch.peak", GW_OK, ANSWER("%" PRId64, scratch_usage().peak))
    FACT("settings", GW_OK, (settings_names(answer->text, sizeof answer->text), GW_OK))
    FACT("settings.unknown", GW_OK, unknown_settings(answer))
    if (strncmp(key, "route.", strlen("route.")) == 0)
        return route(key + strlen("route."), answer);
    TRY(read_settings());
    const char *setting = settings_text(key);
    return setting ? ANSWER("%s", setting)
                   : fail(GW_ERR_ARGUMENT, "there is no fact or setting \"%s\"", key);
}

gw_status gw_query(const char *key, int64_t capacity, char *text)
{
    ENTRY_NEED(key);
    ENTRY_NEED(text);
    if (capacity < 1)
        return RESULT(
            fail(GW_ERR_ARGUMENT, "capacity is %" PRId64 "; it must be at least 1", capacity));
    struct answer answer;
    ENTRY_TRY(find(key, &answer));
    snprintf(text, (size_t)capacity, "%s", answer.text);
    return GW_OK;
}
