#include "mpi/ucx.h"

#include "base/library.h"
#include "mpi/ucx_abi.h"

#include <dlfcn.h>
#include <stdlib.h>

void ucx_prepare_environment(void)
{
    if (library_loaded("libucs.so")) /* too late, and UCX would warn that they are unused */
        return;
    /* Julia's collector and the JVM run on SIGSEGV, and raise their own errors from the others. */
    setenv("UCX_ERROR_SIGNALS", "", 0);
    setenv("UCX_DEBUG_SIGNO", "0", 0);
    /* The cache is fed by hooks that miss what was allocated before UCX loaded, or through dlsym.
     */
    setenv("UCX_MEMTYPE_CACHE", "no", 0);
}

struct ucx_memory ucx_memory_types(void)
{
    struct functions {
        int8_t (*init)(unsigned, unsigned, const struct ucx_params *, const void *, void **);
        int8_t (*query)(void *, struct ucx_attributes *);
        void (*cleanup)(void *);
    } ucp;
    static const struct binding bindings[] = {
        {"ucp_init_version", offsetof(struct functions, init), false},
        {"ucp_context_query", offsetof(struct functions, query), false},
        {"ucp_cleanup", offsetof(struct functions, cleanup), false},
    };
    struct ucx_params params = {.field_mask = UCX_PARAM_FEATURES, .features = UCX_FEATURE_TAG};
    struct ucx_attributes attributes = {.field_mask = UCX_ATTR_MEMORY_TYPES};
    void *context = NULL;

    struct providers present = library_providers("libucp", "ucp_init_version");
    void *library = present.count == 1 ? dlopen(present.paths[0], RTLD_NOW | RTLD_NOLOAD) : NULL;
    if (library && !library_bind(library, bindings, COUNT_OF(bindings), &ucp) &&
        ucp.init(UCX_API_MAJOR, UCX_API_MINOR, &params, NULL, &context) == 0) {
        if (ucp.query(context, &attributes) != 0)
            attributes.memory_types = 0;
        ucp.cleanup(context);
    }
    if (library)
        dlclose(library);
    return (struct ucx_memory){attributes.memory_types >> UCX_MEMORY_ROCM & 1,
                               attributes.memory_types >> UCX_MEMORY_ROCM_MANAGED & 1};
}
