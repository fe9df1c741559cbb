/* gw_query: facts as text, so that adding one does not touch the ABI. */
#include "api/api.h"
#include "device/device.h"
#include "engine/hold.h"
#include "engine/protocol.h"
#include "engine/threads.h"
#include "layout/pack.h"
#include "mpi/awareness.h"
#include "mpi/library.h"
#include "reduce/loops.h"

#include <stdio.h>
#include <string.h>

struct answer {
    char text[DEVICE_TEXT];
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

static gw_status runtime(struct answer *answer)
{
    int32_t count = 0;
    TRY(device_find(true, &count));
    return gpu ? ANSWER("%s %d.%d", gpu->name, gpu->major, gpu->minor) : ANSWER("none");
}

static gw_status device_name(struct answer *answer)
{
    int32_t device = 0;
    struct device_description description;
    TRY(gpu->get_device(&device));
    TRY(gpu->describe(device, &description));
    return ANSWER("%s", description.name);
}

static gw_status kernels(struct answer *answer)
{
    int32_t device = 0;
    TRY(gpu->get_device(&device));
    return ANSWER("%s", pack_has_kernel(device) ? "hiprtc" : "copies");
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
    {"device.runtime", NULL, runtime},
    {"device.name", device_require, device_name},
    {"device.kernels", device_require, kernels},
    {"enqueue.blocks", life_check, enqueue_blocks},
    {"protocol", NULL, protocol},
    {"host.simd", NULL, host_loops},
    {"scratch.bytes", NULL, scratch_bytes},
    {"scratch.peak", NULL, scratch_peak},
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
