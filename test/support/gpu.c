#include "gpu.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

#include "world.h"

struct sim_controls sim;
int32_t gpu_count;
gw_memory memories[5];
int memory_count;
gw_memory usual_memory;

static int find_runtime(struct dl_phdr_info *library, size_t size, void *path)
{
    (void)size;
    if (!strstr(library->dlpi_name, "libamdhip64"))
        return 0;
    *(const char **)path = library->dlpi_name;
    return 1;
}

void *gpu_symbol(const char *name)
{
    const char *path = NULL;
    if (!dl_iterate_phdr(find_runtime, (void *)&path))
        return NULL;
    void *runtime = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    return runtime ? dlsym(runtime, name) : NULL;
}

const char *memory_name(gw_memory memory)
{
    static const char *const names[] = {"auto", "host", "pinned", "managed", "device", "pool"};
    return names[memory];
}

bool memory_is_on_gpu(gw_memory memory)
{
    return memory != GW_MEMORY_HOST && memory != GW_MEMORY_PINNED;
}

static void choose_memories(void)
{
    const char *wanted = getenv("GANGWAY_TEST_ARRAYTYPE");
    bool all = !wanted || !*wanted;
    gw_memory last = gpu_count > 0 ? GW_MEMORY_POOL : GW_MEMORY_HOST;
    memory_count = 0;
    for (gw_memory memory = GW_MEMORY_HOST; memory <= last; memory++)
        if (all || strcmp(wanted, memory_name(memory)) == 0)
            memories[memory_count++] = memory;
    if (memory_count == 0)
        give_up("GANGWAY_TEST_ARRAYTYPE is %s; it must be %s", wanted,
                gpu_count > 0 ? "host, pinned, managed, device or pool" : "host without a GPU");
    usual_memory = memory_count > 1 ? GW_MEMORY_DEVICE : memories[0];
}

void gpu_open(void)
{
    MUST(gw_device_count(&gpu_count));
#define X(name) *(void **)&sim.name = gpu_count > 0 ? gpu_symbol("hipsim_" #name) : NULL;
    SIM_CONTROLS(X)
#undef X
    choose_memories();
}

void copy_now(void *to, const void *from, int64_t bytes)
{
    if (sim.version)
        CHECK_EQ(sim.copy_now(to, from, (size_t)bytes), 0);
    else
        MUST(gw_copy(to, from, bytes, GW_STREAM_NONE));
}
