#include "device/kernel.h"

#include "base/log.h"
#include "device/cache.h"

#include <pthread.h>
#include <stdlib.h>

/* Takes `image` over. */
static gw_status load(struct kernel *kernel, int32_t device, void *image, void **function)
{
    gw_status status = gpu->load(image, kernel->name, function);
    if (status == GW_OK)
        kernel->images[device] = image;
    else
        free(image);
    return status;
}

static gw_status build(struct kernel *kernel, int32_t device, void **function)
{
    struct device_description description;
    if (!gpu->compiler())
        return fail(GW_ERR_UNSUPPORTED,
                    "%s's run-time compiler lib%s was not found; add its folder to LD_LIBRARY_PATH",
                    gpu->name, gpu->compiler_name);
    TRY(gpu->describe(device, &description));
    const char *inputs[] = {gpu->compiler(), description.architecture, kernel->source};
    uint64_t key = cache_key(inputs, COUNT_OF(inputs));

    size_t bytes = 0;
    void *image = cache_read(key, &bytes);
    if (image && load(kernel, device, image, function) == GW_OK)
        return GW_OK;

    LOG(LOG_INIT, "compiling %s for %s", kernel->name, description.architecture);
    TRY(gpu->compile(kernel->source, description.architecture, &image, &bytes));
    TRY(load(kernel, device, image, function));
    cache_write(key, image, bytes);
    return GW_OK;
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static gw_status build_once(struct kernel *kernel, int32_t device)
{
    void *function = kernel->functions[device];
    if (!function)
        TRY(build(kernel, device, &function));
    kernel->functions[device] = function;
    return GW_OK;
}

void *kernel_function(struct kernel *kernel, int32_t device)
{
    if (!settings.kernels)
        return NULL;
    if (kernel->functions[device] || kernel->failed[device])
        return kernel->functions[device];

    pthread_mutex_lock(&lock);
    if (!kernel->failed[device] && build_once(kernel, device) != GW_OK) {
        kernel->failed[device] = true;
        log_line("warning: going on more slowly without the kernel %s (GANGWAY_KERNELS=off "
                 "silences this): %s",
                 kernel->name, status_message());
    }
    pthread_mutex_unlock(&lock);
    return kernel->functions[device];
}

gw_status kernel_require(struct kernel *kernel, int32_t device)
{
    if (!settings.kernels)
        return fail(GW_ERR_UNSUPPORTED, "GANGWAY_KERNELS is off");
    if (kernel->functions[device])
        return GW_OK;
    pthread_mutex_lock(&lock);
    gw_status status = build_once(kernel, device);
    pthread_mutex_unlock(&lock);
    return status;
}
