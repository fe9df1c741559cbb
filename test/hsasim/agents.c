/* The machine as HSA sees it: agents and their memory pools. */
#include <dlfcn.h>
#include <string.h>

#include "hsasim.h"

void *hip_function(const char *name)
{
    Dl_info hip;
    dladdr((void *)hipsim_version, &hip);
    return dlsym(dlopen(hip.dli_fname, RTLD_NOW | RTLD_NOLOAD), name);
}

static int gpu_count(void)
{
    int count = 0;
    ((int (*)(int *))hip_function("hipGetDeviceCount"))(&count);
    return count;
}

hsa_status_t hsa_init(void)
{
    return gpu_count() > 0 ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*callback)(hsa_agent_t, void *), void *data)
{
    hsa_status_t status = HSA_STATUS_SUCCESS;
    uint64_t end = FIRST_GPU_AGENT + (uint64_t)gpu_count();
    for (uint64_t agent = CPU_AGENT; agent < end && status == HSA_STATUS_SUCCESS; agent++)
        status = callback((hsa_agent_t){agent}, data);
    return status;
}

/* Without a PCI address, UCX takes the topology for unknown. */
hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void *value)
{
    static const char architecture[] = "gfx90a", product[] = "AMD Instinct MI250X";
    if (agent.handle < CPU_AGENT)
        return HSA_STATUS_ERROR_INVALID_AGENT;
    switch ((int)attribute) {
    case HSA_AGENT_INFO_DEVICE:
        *(hsa_device_type_t *)value =
            agent.handle == CPU_AGENT ? HSA_DEVICE_TYPE_CPU : HSA_DEVICE_TYPE_GPU;
        return HSA_STATUS_SUCCESS;
    case HSA_AGENT_INFO_NAME:
        memcpy(value, architecture, sizeof architecture);
        return HSA_STATUS_SUCCESS;
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
        memcpy(value, product, sizeof product);
        return HSA_STATUS_SUCCESS;
    default:
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t agent, hsa_status_t (*callback)(hsa_amd_memory_pool_t, void *), void *data)
{
    return callback((hsa_amd_memory_pool_t){agent.handle}, data);
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t memory_pool,
                                          hsa_amd_memory_pool_info_t attribute, void *value)
{
    (void)memory_pool;
    switch (attribute) {
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED:
        *(bool *)value = true;
        return HSA_STATUS_SUCCESS;
    case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
        *(hsa_amd_segment_t *)value = HSA_AMD_SEGMENT_GLOBAL;
        return HSA_STATUS_SUCCESS;
    case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
        *(uint32_t *)value = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
        return HSA_STATUS_SUCCESS;
    default:
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent,
                                                hsa_amd_memory_pool_t memory_pool,
                                                hsa_amd_agent_memory_pool_info_t attribute,
                                                void *value)
{
    (void)agent, (void)memory_pool;
    if (attribute != HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO)
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    ((hsa_amd_memory_pool_link_info_t *)value)->link_type = HSA_AMD_LINK_INFO_TYPE_XGMI;
    return HSA_STATUS_SUCCESS;
}
