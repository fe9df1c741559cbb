#include "device/runtime.h"

#include <string.h>

const struct runtime *gpu;

static free_function *(*_Atomic find_free)(void);

gw_status device_reaches(const char *address,
                         gw_status (*is_peer)(int32_t device, int32_t other, bool *peer),
                         bool *reaches)
{
    int32_t own = 0;
    int32_t count = 0;
    TRY(gpu->count(&count));
    TRY(gpu->get_device(&own));
    *reaches = false;
    for (int32_t device = 0; device < count && !*reaches; device++) {
        struct device_description description;
        TRY(gpu->describe(device, &description));
        *reaches = strcmp(description.address, address) == 0;
        if (*reaches && device != own)
            TRY(is_peer(own, device, reaches));
    }
    return GW_OK;
}

void device_offer_frees(free_function *(*finder)(void))
{
    find_free = finder;
}

free_function *device_interposed_free(void)
{
    free_function *(*finder)(void) = find_free;
    return finder ? finder() : NULL;
}
