/*
 * An MPI may bring both vendors' libraries into the process, on a node with GPUs of one vendor or
 * of none. So being there counts for nothing, and only a runtime with a GPU ends the search.
 */
#include "device/choice.h"

#include "base/library.h"
#include "base/log.h"

#include <stdio.h>

enum reach { RUNNING, LOADED, INSTALLED };

static struct candidate {
    int64_t setting;
    gw_status (*open)(bool load, const struct runtime **runtime);

    const struct runtime *runtime;
    bool counted;
    int32_t count;
    gw_status status;
    char reason[MESSAGE_CAPACITY / 2]; /* why it gives no GPU */
} candidates[VENDORS] = {
    [VENDOR_AMD] = {.setting = RUNTIME_HIP, .open = hip_open},
    [VENDOR_NVIDIA] = {.setting = RUNTIME_CUDA, .open = cuda_open},
};

static _Atomic uint64_t searched_epoch;
static _Atomic(const struct runtime *) dormant; /* in the process, but not started by its host */

static bool allowed(const struct candidate *candidate)
{
    if (settings.runtime != RUNTIME_AUTO)
        return settings.runtime == candidate->setting;
    return !settings.hip_library || candidate->setting == RUNTIME_HIP;
}

static gw_status examine(struct candidate *candidate, enum reach reach)
{
    if (!candidate->runtime)
        TRY(candidate->open(reach == INSTALLED, &candidate->runtime));
    const struct runtime *runtime = candidate->runtime;
    if (!runtime)
        return GW_OK;
    if (!candidate->counted) {
        if (reach == RUNNING && runtime->started && !runtime->started()) {
            dormant = runtime;
            return GW_OK;
        }
        TRY(runtime->count(&candidate->count));
        candidate->counted = true;
        LOG(LOG_INIT, "%s %d.%d with %d devices", runtime->name, runtime->major, runtime->minor,
            candidate->count);
    }
    if (candidate->count == 0)
        return fail(GW_ERR_NO_DEVICE, "%s %d.%d finds no GPU; check the job's GPU allocation, %s",
                    runtime->name, runtime->major, runtime->minor, runtime->access);
    return GW_OK;
}

/* `*chosen` stays null if no runtime within reach has a GPU. */
static gw_status search(enum reach reach, const struct candidate **chosen)
{
    const struct candidate *broken = NULL;
    for (struct candidate *each = candidates; each < candidates + VENDORS; each++) {
        if (!allowed(each) || (reach == INSTALLED && (*chosen || each->runtime)))
            continue;
        each->status = examine(each, reach);
        snprintf(each->reason, sizeof each->reason, "%.*s", (int)sizeof each->reason - 1,
                 each->status == GW_OK ? "" : status_message());
        if (each->status != GW_OK && each->status != GW_ERR_NO_DEVICE && !broken)
            broken = each;
        if (each->count > 0 && *chosen)
            return fail(GW_ERR_DEVICE,
                        "%s and %s are both in the process, and both have GPUs; name the one that "
                        "owns your arrays with GANGWAY_RUNTIME=hip or GANGWAY_RUNTIME=cuda",
                        (*chosen)->runtime->name, each->runtime->name);
        if (each->count > 0)
            *chosen = each;
    }
    return broken && !*chosen ? fail(broken->status, "%s", broken->reason) : GW_OK;
}

gw_status choice_search(bool load, const struct runtime **runtime, int32_t *count)
{
    const struct candidate *chosen = NULL;
    uint64_t epoch = library_epoch();
    searched_epoch = 0; /* so that a failure is met again */
    dormant = NULL;
    TRY(settings_load());
    for (enum reach reach = RUNNING; reach <= (load ? INSTALLED : RUNNING) && !chosen; reach++)
        TRY(search(reach, &chosen));
    if (chosen) {
        *runtime = chosen->runtime;
        *count = chosen->count;
        return GW_OK;
    }

    searched_epoch = epoch;
    for (const struct candidate *each = candidates; each < candidates + VENDORS; each++)
        if (each->counted && allowed(each) && !*runtime)
            *runtime = each->runtime;
    const char *first = candidates[VENDOR_AMD].reason;
    const char *second = candidates[VENDOR_NVIDIA].reason;
    return load ? fail(GW_ERR_NO_DEVICE, "no device: %s%s%s", first, *first && *second ? ". " : "",
                       second)
                : GW_OK;
}

bool choice_has_sleeper(void)
{
    return dormant != NULL;
}

bool choice_is_stale(void)
{
    const struct runtime *sleeper = dormant;
    return library_epoch() != searched_epoch || (sleeper && sleeper->started());
}
