/* Settings from the environment. */
#include "runtime/calls.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct settings settings;

static int64_t number(const char *name, int64_t fallback, int64_t greatest)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return fallback;
    char *end;
    errno = 0;
    long long value = strtoll(text, &end, 10);
    if (*end || errno || value < 0 || value > greatest)
        sim_abort("%s is \"%s\"; it must be a number from 0 to %lld", name, text,
                  (long long)greatest);
    return value;
}

/* Keep the devices whose indices `list` gives. As in ROCm, a bad entry ends the list. */
static void keep_visible(const char *list)
{
    int kept[MAX_DEVICES] = {0};
    int count = 0;
    unsigned seen = 0;
    for (;;) {
        char *end;
        long index = strtol(list, &end, 10);
        if (end == list || (*end && *end != ',') || index < 0 || index >= settings.device_count ||
            seen & 1U << index)
            break;
        seen |= 1U << index;
        kept[count++] = settings.physical[index];
        list = *end ? end + 1 : end;
    }
    memcpy(settings.physical, kept, sizeof kept);
    settings.device_count = count;
}

void settings_read(void)
{
    settings.device_count = (int)number("HIPSIM_DEVICES", 1, MAX_DEVICES);
    settings.seed = (uint64_t)number("HIPSIM_SEED", 1, INT64_MAX);
    settings.late_ns = number("HIPSIM_LATE_MS", 50, 3600000) * 1000000;
    settings.memory_bytes = (size_t)number("HIPSIM_MEMORY_MB", 16384, 131072) << 20;
    settings.log = number("HIPSIM_LOG", 0, 1);
    settings.no_hiprtc = number("HIPSIM_NO_HIPRTC", 0, 1);
    settings.pageable = number("HIPSIM_PAGEABLE", 0, 1);
    settings.pcie = number("HIPSIM_PCIE", 0, 1);
    settings.ipc_attribute = since_hip(7) && number("HIPSIM_IPC_ATTRIBUTE", 0, 1);
    settings.virtual_pools =
        hipsim_is_cuda() || (since_hip(7) && number("DEBUG_HIP_MEM_POOL_VMHEAP", 1, 1));

    for (int device = 0; device < settings.device_count; device++)
        settings.physical[device] = device;
    const char *list = getenv(hipsim_is_cuda() ? "CUDA_VISIBLE_DEVICES" : "ROCR_VISIBLE_DEVICES");
    if (list)
        keep_visible(list);
    if (hipsim_is_cuda())
        return;
    list = getenv("HIP_VISIBLE_DEVICES");
    if (!list || !*list)
        list = getenv("CUDA_VISIBLE_DEVICES");
    if (list && *list)
        keep_visible(list);
}
