#include "device/kernel.h"

#include "base/log.h"
#include "device/cache.h"
#include "device/claim.h"

#include <pthread.h>
#include <stdlib.h>

/* A compiler that is read from a busy file system can take many seconds to start. */
enum { PATIENCE_MS = 60000, TURNS = 2 };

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

/*
 * An image from the cache, or from the process on this node that is compiling it. If that one
 * fails, a second gets its turn, and then each is on its own. Without an image, `*claim` may be
 * set.
 */
static void *find_image(uint64_t key, int *claim)
{
    size_t bytes = 0;
    void *image = cache_read(key, &bytes);
    for (uint64_t turn = 0; turn < TURNS && !image && *claim == NO_CLAIM; turn++) {
        *claim = claim_or_wait(cache_place(key) + turn, PATIENCE_MS, &image, &bytes);
        if (!image)
            image = cache_read(key, &bytes);
    }
    return image;
}

/* Takes `*claim` over if the cache is of no use. A file that was written may still be untrusted. */
static void share_image(uint64_t key, const void *image, size_t bytes, int *claim)
{
    cache_write(key, image, bytes);
    void *kept = cache_read(key, &(size_t){0});
    if (!kept) {
        claim_serve(*claim, image, bytes, PATIENCE_MS);
        *claim = NO_CLAIM;
    }
    free(kept);
}

static gw_status find_or_compile(struct kernel *kernel, int32_t device, const char *architecture,
                                 int *claim, void **function)
{
    const char *inputs[] = {gpu->compiler(), architecture, kernel->source};
    uint64_t key = cache_key(inputs, COUNT_OF(inputs));
    void *image = find_image(key, claim);
    if (image && load(kernel, device, image, function) == GW_OK)
        return GW_OK;

    size_t bytes = 0;
    LOG(LOG_INIT, "compiling %s for %s", kernel->name, architecture);
    TRY(gpu->compile(kernel->source, architecture, &image, &bytes));
    TRY(load(kernel, device, image, function));
    share_image(key, image, bytes, claim);
    return GW_OK;
}

static gw_status build(struct kernel *kernel, int32_t device, void **function)
{
    struct device_description description;
    if (!gpu->compiler())
        return fail(GW_ERR_UNSUPPORTED,
                    "%s's run-time compiler lib%s was not found; add its folder to LD_LIBRARY_PATH",
                    gpu->name, gpu->compiler_name);
    TRY(gpu->describe(device, &description));
    int claim = NO_CLAIM;
    gw_status status = find_or_compile(kernel, device, description.architecture, &claim, function);
    claim_drop(claim);
    return status;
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
