#include "device/roctx.h"

#include "base/library.h"
#include "base/log.h"
#include "device/toolkit.h"

#include <pthread.h>

static struct functions {
    uint64_t (*start)(const char *);
    void (*stop)(uint64_t);
} roctx;

/* rocprofv3 preloads the newer library; rocprof listens to the older. */
static void find(void)
{
    static const char *const files[] = {"libroctx64.so.4", "librocprofiler-sdk-roctx.so.1"};
    static const struct binding bindings[] = {
        {"roctxRangeStop", offsetof(struct functions, stop), false},
        {"roctxRangeStartA", offsetof(struct functions, start), false}};
    void *library = toolkit_present("librocprofiler-sdk-roctx", "roctxRangeStartA");
    if (!library)
        library = toolkit_open(VENDOR_AMD, files, COUNT_OF(files), NULL);
    if (!library || library_bind(library, bindings, COUNT_OF(bindings), &roctx))
        LOG(LOG_INIT, "there are no ROCTx ranges, because neither %s nor %s was found", files[0],
            files[1]);
}

struct range roctx_start(const char *text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!roctx_is_on())
        return (struct range){0};
    pthread_once(&once, find);
    return roctx.start ? (struct range){roctx.start(text), true} : (struct range){0};
}

void roctx_stop(struct range *range)
{
    if (range->open)
        roctx.stop(range->id);
    range->open = false;
}
