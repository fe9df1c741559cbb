#include "mpi/ucx.h"

#include "base/library.h"
#include "mpi/library.h"
#include "mpi/ucx_abi.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ucx_prepare_environment(void)
{
    if (library_loaded("libucs.so")) /* too late, and UCX would warn that they are unused */
        return;
    /* Julia's collector and the JVM run on SIGSEGV, and raise their own errors from the others. */
    setenv("UCX_ERROR_SIGNALS", "", 0);
    setenv("UCX_DEBUG_SIGNO", "0", 0);
    /* The cache is fed by hooks that miss what was allocated before UCX loaded, or by dlsym. */
    setenv("UCX_MEMTYPE_CACHE", "no", 0);
}

struct functions {
    int8_t (*read_config)(const char *, const char *, void **);
    void (*release_config)(void *);
    int8_t (*init)(unsigned, unsigned, const struct ucx_params *, const void *, void **);
    int8_t (*query)(void *, struct ucx_attributes *);
    void (*cleanup)(void *);
    const char *(*version)(void);
    void (*print)(void *, FILE *);
    int8_t (*query_library)(struct ucx_library_attributes *);
};

static const struct binding bindings[] = {
    {"ucp_config_read", offsetof(struct functions, read_config), false},
    {"ucp_config_release", offsetof(struct functions, release_config), false},
    {"ucp_init_version", offsetof(struct functions, init), false},
    {"ucp_context_query", offsetof(struct functions, query), false},
    {"ucp_cleanup", offsetof(struct functions, cleanup), false},
    {"ucp_get_version_string", offsetof(struct functions, version), false},
    {"ucp_context_print_info", offsetof(struct functions, print), false},
    {"ucp_lib_query", offsetof(struct functions, query_library), true},
};

static void append(char *list, size_t capacity, const char *word)
{
    size_t used = strlen(list);
    snprintf(list + used, capacity - used, "%s%s", used ? ", " : "", word);
}

/* UCX has no query for them, but prints lines such as "# resource 0 : md 0 ... rc/mlx5_0:1". */
static void read_devices(const struct functions *ucp, void *context, struct ucx_facts *facts)
{
    char *text = NULL;
    char *rest = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return;
    ucp->print(context, stream);
    if (fclose(stream) == 0)
        for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
            if (strstr(line, " resource "))
                append(facts->devices, sizeof facts->devices, strrchr(line, ' ') + 1);
    free(text);
}

static void read_context(const struct functions *ucp, struct ucx_facts *facts)
{
    static const char *const names[] = {
        "host", [UCX_MEMORY_CUDA] = "cuda", [UCX_MEMORY_CUDA_MANAGED] = "cuda-managed",
        [UCX_MEMORY_ROCM] = "rocm", [UCX_MEMORY_ROCM_MANAGED] = "rocm-managed"};
    struct ucx_params params = {.field_mask = UCX_PARAM_FEATURES, .features = UCX_FEATURE_TAG};
    struct ucx_attributes attributes = {.field_mask = UCX_ATTR_MEMORY_TYPES};
    void *context = NULL;
    void *config = NULL;
    /* With Open MPI, MPI_UCX_TLS wins over UCX_TLS, and so on. */
    if (ucp->read_config(mpi_library.implementation == OPEN_MPI_ITSELF ? "MPI" : NULL, NULL,
                         &config) != 0)
        return;
    int8_t status = ucp->init(UCX_API_MAJOR, UCX_API_MINOR, &params, config, &context);
    ucp->release_config(config);
    if (status != 0)
        return;
    if (ucp->query(context, &attributes) == 0)
        facts->memory_types = attributes.memory_types;
    for (size_t type = 0; type < COUNT_OF(names); type++)
        if (facts->memory_types >> type & 1)
            append(facts->memory, sizeof facts->memory, names[type]);
    read_devices(ucp, context, facts);
    ucp->cleanup(context);
}

/* The one library of this name that is in the process, to be closed after use; or null. */
static void *open_loaded(const char *name, const char *symbol)
{
    struct providers present = library_providers(name, symbol);
    return present.count == 1 ? dlopen(present.paths[0], RTLD_NOW | RTLD_NOLOAD) : NULL;
}

static struct ucx_facts found = {.threads = "unknown"};

static void examine(void)
{
    struct functions ucp;
    struct ucx_library_attributes attributes = {.field_mask = UCX_LIBRARY_THREAD_LEVEL};
    void *library = open_loaded("libucp", "ucp_init_version");
    if (!library)
        return;
    if (!library_bind(library, bindings, COUNT_OF(bindings), &ucp)) {
        snprintf(found.version, sizeof found.version, "%s", ucp.version());
        if (ucp.query_library && ucp.query_library(&attributes) == 0)
            found.threads = attributes.max_thread_level == UCX_THREADS_MULTIPLE ? "yes" : "no";
        read_context(&ucp, &found);
    }
    dlclose(library);
}

bool ucx_allows_threads(void)
{
    struct functions ucp;
    struct ucx_library_attributes attributes = {.field_mask = UCX_LIBRARY_THREAD_LEVEL};
    char beside_mpi[PATH_MAX];
    library_sibling(dlsym(mpi_library.handle, "PMPI_Init"), "libucp.so.0", beside_mpi);
    /* One that is opened here stays: unloading it would leave its hooks behind. */
    void *library = open_loaded("libucp", "ucp_init_version");
    library = library ? library : dlopen(beside_mpi, RTLD_NOW);
    return library && !library_bind(library, bindings, COUNT_OF(bindings), &ucp) &&
           ucp.query_library && ucp.query_library(&attributes) == 0 &&
           attributes.max_thread_level == UCX_THREADS_MULTIPLE;
}

const struct ucx_facts *ucx_facts(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, examine);
    return &found;
}

static struct hooks {
    void (*unmapped)(const void *address, size_t bytes);
    void (*enter)(void), (*leave)(void);
    void (*dispatch)(int type, struct ucx_memory_event *event);
} hooks;
static bool has_hooks;
static int unknown_type;

static void find_memory_hooks(void)
{
    static const struct binding names[] = {
        {"ucm_vm_munmap", offsetof(struct hooks, unmapped), false},
        {"ucm_event_enter", offsetof(struct hooks, enter), false},
        {"ucm_event_leave", offsetof(struct hooks, leave), false},
        {"ucm_event_dispatch", offsetof(struct hooks, dispatch), false},
    };
    void *library = open_loaded("libucm", "ucm_vm_munmap");
    void *services = open_loaded("libucs", "ucs_memory_type_names");
    has_hooks = library && !library_bind(library, names, COUNT_OF(names), &hooks);
    /* It follows the last real type, so its number grows with UCX's version. */
    const char *const *types = services ? dlsym(services, "ucs_memory_type_names") : NULL;
    unknown_type = UCX_MEMORY_ROCM_MANAGED + 1;
    while (types && types[unknown_type] && strcmp(types[unknown_type], "unknown") != 0)
        unknown_type++;
}

void ucx_announce(const void *address, int64_t bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_memory_hooks);
    if (!has_hooks)
        return;
    hooks.unmapped(address, (size_t)bytes);
    /* As its hook on the allocator does. UCX then asks the runtime for the type and the device. */
    struct ucx_memory_event event = {address, (size_t)bytes, unknown_type, UCX_NO_DEVICE, {0}};
    hooks.enter();
    hooks.dispatch(UCX_EVENT_ALLOCATED, &event);
    hooks.leave();
}
