/* gw_query: facts as text, so that adding one does not touch the ABI. */
#include "api/api.h"
#include "base/launcher.h"
#include "base/library.h"
#include "base/words.h"
#include "device/device.h"
#include "engine/hold.h"
#include "engine/protocol.h"
#include "engine/threads.h"
#include "layout/pack.h"
#include "mpi/awareness.h"
#include "mpi/library.h"
#include "mpi/ucx.h"
#include "reduce/loops.h"

#include <stdio.h>
#include <string.h>

struct answer {
    char text[2048];
};

#define ANSWER(...) (snprintf(answer->text, sizeof answer->text, __VA_ARGS__), GW_OK)

static gw_status library(struct answer *answer)
{
    return ANSWER("%s", mpi_library.name);
}

static gw_status family(struct answer *answer)
{
    return ANSWER("%s", mpi_family_name(mpi_library.family));
}

static gw_status transport(struct answer *answer)
{
    return ANSWER("%s", mpi_library.transport);
}

static gw_status overruns(struct answer *answer)
{
    return ANSWER("%s", mpi_faults.overruns ? "yes" : "no");
}

static gw_status aware(struct answer *answer)
{
    return ANSWER("%s", awareness_of(CLASS_P2P, GW_MEMORY_DEVICE).takes ? "yes" : "no");
}

static gw_status paths(struct providers found, struct answer *answer)
{
    return found.count > 1 ? ANSWER("%s, %s", found.paths[0], found.paths[1])
                           : ANSWER("%s", found.count ? found.paths[0] : "none");
}

static gw_status mpi_path(struct answer *answer)
{
    return paths(library_providers("libmpi", "PMPI_Init"), answer);
}

static gw_status launcher(struct answer *answer)
{
    const char *name = launcher_detect().name;
    return ANSWER("%s", name ? name : "none");
}

static gw_status or_none(const char *text, struct answer *answer)
{
    return ANSWER("%s", *text ? text : "none");
}

static gw_status ucx_version(struct answer *answer)
{
    return or_none(ucx_facts()->version, answer);
}

static gw_status ucx_memory(struct answer *answer)
{
    return or_none(ucx_facts()->memory, answer);
}

static gw_status ucx_devices(struct answer *answer)
{
    return or_none(ucx_facts()->devices, answer);
}

static gw_status ucx_threads(struct answer *answer)
{
    return ANSWER("%s", ucx_facts()->threads);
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
    TRY(gpu->get_device(&device));
    return gpu->describe(device, description);
}

static gw_status device_name(struct answer *answer)
{
    struct device_description description;
    TRY(describe_device(&description));
    return ANSWER("%s", description.name);
}

static gw_status architecture(struct answer *answer)
{
    struct device_description description;
    TRY(describe_device(&description));
    return ANSWER("%s", description.architecture);
}

static gw_status address(struct answer *answer)
{
    struct device_description description;
    TRY(describe_device(&description));
    return ANSWER("%s", description.address);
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
    return ANSWER("%s", count > 0 && hold_possible(device) ? "no" : "yes");
}

static gw_status protocol(struct answer *answer)
{
    return ANSWER("%s", protocol_name(route_last_protocol()));
}

static gw_status host_loops(struct answer *answer)
{
    return ANSWER("%s", loops_best()->name);
}

static gw_status scratch_bytes(struct answer *answer)
{
    return ANSWER("%" PRId64, scratch_usage().bytes);
}

static gw_status scratch_peak(struct answer *answer)
{
    return ANSWER("%" PRId64, scratch_usage().peak);
}

static gw_status setting_names(struct answer *answer)
{
    settings_names(answer->text, sizeof answer->text);
    return GW_OK;
}

static gw_status unknown_settings(struct answer *answer)
{
    char strays[MESSAGE_CAPACITY];
    settings_strays(strays, sizeof strays);
    return or_none(strays, answer);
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
            return ANSWER("%s: %s", allowed ? route_name(usual.kind) : "refused", usual.reason);
        }
    return fail(GW_ERR_ARGUMENT,
                "there is no fact \"route.%s\"; ask for route.CLASS.MEMORY, with one of %s and one "
                "of host, pinned, managed, device, pool",
                key, CALL_CLASS_WORDS);
}

static const struct {
    const char *key;
    gw_status (*needs)(void);
    gw_status (*find)(struct answer *);
} facts[] = {
    {"mpi.library", life_check, library},
    {"mpi.family", life_check, family},
    {"mpi.transport", life_check, transport},
    {"mpi.aware", life_check, aware},
    {"mpi.overruns", life_check, overruns},
    {"mpi.path", NULL, mpi_path},
    {"launcher", NULL, launcher},
    {"ucx.version", life_check, ucx_version},
    {"ucx.memory", life_check, ucx_memory},
    {"ucx.devices", life_check, ucx_devices},
    {"ucx.threads", life_check, ucx_threads},
    {"device.runtime", NULL, runtime},
    {"device.path", NULL, runtime_path},
    {"device.architecture", device_require, architecture},
    {"device.address", device_require, address},
    {"device.name", device_require, device_name},
    {"device.kernels", device_require, kernels},
    {"enqueue.blocks", life_check, enqueue_blocks},
    {"protocol", NULL, protocol},
    {"host.simd", NULL, host_loops},
    {"scratch.bytes", NULL, scratch_bytes},
    {"scratch.peak", NULL, scratch_peak},
    {"settings", NULL, setting_names},
    {"settings.unknown", NULL, unknown_settings},
};

static gw_status query(const char *key, int64_t capacity, char *text)
{
    NEED(key);
    NEED(text);
    if (capacity < 1)
        return fail(GW_ERR_ARGUMENT, "capacity is %" PRId64 "; it must be at least 1", capacity);

    struct answer answer;
    const char *value = NULL;
    for (size_t i = 0; i < COUNT_OF(facts) && !value; i++)
        if (strcmp(key, facts[i].key) == 0) {
            TRY(facts[i].needs ? facts[i].needs() : GW_OK);
            TRY(facts[i].find(&answer));
            value = answer.text;
        }
    if (strncmp(key, "route.", strlen("route.")) == 0) {
        TRY(route(key + strlen("route."), &answer));
        value = answer.text;
    }
    if (!value && life_state == GW_STATE_NEW)
        TRY(settings_load());
    if (!value && !(value = settings_text(key)))
        return fail(GW_ERR_ARGUMENT, "there is no fact or setting \"%s\"", key);
    snprintf(text, (size_t)capacity, "%s", value);
    return GW_OK;
}

gw_status gw_query(const char *key, int64_t capacity, char *text)
{
    return RESULT(query(key, capacity, text));
}
