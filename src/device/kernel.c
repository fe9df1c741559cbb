#include "device/kernel.h"

#include "base/log.h"
#include "device/cache.h"

#include <pthread.h>
#include <stdlib.h>

static gw_status build(const struct kernel *kernel, int32_t device, void **function)
{
    struct device_description description;
    if (!gpu->compiler())
        return fail(GW_ERR_UNSUPPORTED,
                    "%s's run-time compiler lib%s was not found; add its folder to LD_LIBRARY_PATH",
                    gpu->name, gpu->compiler_name);
    TRY(gpu->describe(device, &description));
    const char *inputs[] = {gpu->compiler(), description.architecture, kernel->source};
    uint64_t key = cache_key(inputs, COUNT_OF(inputs));

    /* An image that loaded is never freed: HIP may read it again at the first launch. */
    size_t bytes = 0;
    void *image = cache_read(key, &bytes);
    if (image && gpu->load(image, kernel->name, function) == GW_OK)
        return GW_OK;
    free(image);

    LOG(LOG_INIT, "compiling %s for %s", kernel->name, description.architecture);
    TRY(gpu->compile(kernel->source, description.architecture, &image, &bytes));
    gw_status status = gpu->load(image, kernel->name, function);
    if (status == GW_OK)
        cache_write(key, image, bytes);
    else
        free(image);
    return status;
}

void *kernel_function(struct kernel *kernel, int32_t device)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!settings.kernels || kernel->failed[device])
        return NULL;
    if (kernel->functions[device])
        return kernel->functions[device];

    pthread_mutex_lock(&lock);
    if (!kernel->functions[device] && !kernel->failed[device]) {
        void *function = NULL;
        if (build(kernel, device, &function) == GW_OK) {
            kernel->functions[device] = function;
        } else {
            kernel->failed[device] = true;
            log_line("warning: going on more slowly without the kernel %s (GANGWAY_KERNELS=off "
                     "silences this): %s",
                     kernel->name, status_message());
        }
    }
    pthread_mutex_unlock(&lock);
    return kernel->functions[device];
}
