/* Allocations, what is known of a pointer, and IPC. */
#include "hsasim.h"

/* Managed memory belongs to the kernel's driver, and HSA doesn't know it. */
hsa_status_t hsa_amd_pointer_info(const void *ptr, hsa_amd_pointer_info_t *info,
                                  void *(*alloc)(size_t), uint32_t *num_agents_accessible,
                                  hsa_agent_t **accessible)
{
    struct hipsim_allocation found;
    (void)alloc, (void)accessible;
    if (num_agents_accessible)
        *num_agents_accessible = 0;
    *info = (hsa_amd_pointer_info_t){.size = sizeof *info, .type = HSA_EXT_POINTER_TYPE_UNKNOWN};
    if (hipsim_allocation_at(ptr, &found) != 0 || found.kind == HIPSIM_MANAGED ||
        found.kind == HIPSIM_REGISTERED)
        return HSA_STATUS_SUCCESS;
    info->type = found.kind == HIPSIM_IPC ? HSA_EXT_POINTER_TYPE_IPC : HSA_EXT_POINTER_TYPE_HSA;
    info->agentBaseAddress = found.base;
    info->hostBaseAddress = found.host_base;
    info->sizeInBytes = found.bytes;
    info->agentOwner.handle = found.host_base ? CPU_AGENT : FIRST_GPU_AGENT + found.device;
    return HSA_STATUS_SUCCESS;
}

/* The real hipMalloc and hipFree end in HSA's, which UCX hooks. Here either may be called first. */
static _Thread_local bool allocating, freeing;

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t memory_pool, size_t size,
                                          uint32_t flags, void **ptr)
{
    (void)memory_pool, (void)flags;
    if (allocating)
        return HSA_STATUS_SUCCESS;
    allocating = true;
    int error = ((int (*)(void **, size_t))hip_function("hipMalloc"))(ptr, size);
    allocating = false;
    return from_hip(error);
}

static void pass_allocation_on(void *pointer, size_t bytes)
{
    if (allocating)
        return;
    allocating = true;
    hsa_amd_memory_pool_allocate((hsa_amd_memory_pool_t){FIRST_GPU_AGENT}, bytes, 0, &pointer);
    allocating = false;
}

hsa_status_t hsa_amd_memory_pool_free(void *ptr)
{
    if (freeing)
        return HSA_STATUS_SUCCESS;
    freeing = true;
    int error = ((int (*)(void *))hip_function("hipFree"))(ptr);
    freeing = false;
    return from_hip(error);
}

static void pass_hip_free_on(void *pointer, size_t bytes)
{
    (void)bytes;
    if (freeing)
        return;
    freeing = true;
    hsa_amd_memory_pool_free(pointer);
    freeing = false;
}

__attribute__((constructor)) static void watch_hip(void)
{
    hipsim_on_allocate(pass_allocation_on);
    hipsim_on_free(pass_hip_free_on);
}

hsa_status_t hsa_amd_agents_allow_access(uint32_t num_agents, const hsa_agent_t *agents,
                                         const uint32_t *flags, const void *ptr)
{
    (void)num_agents, (void)agents, (void)flags, (void)ptr;
    return HSA_STATUS_SUCCESS;
}

/* A copy reaches any host memory, so there is nothing to pin. */
hsa_status_t hsa_amd_memory_lock(void *host_ptr, size_t size, hsa_agent_t *agents, int num_agent,
                                 void **agent_ptr)
{
    (void)size, (void)agents, (void)num_agent;
    *agent_ptr = host_ptr;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_unlock(void *host_ptr)
{
    (void)host_ptr;
    return HSA_STATUS_SUCCESS;
}

/* Only network cards want it. Its arguments are left out, since HSA 5's header lacks it. */
hsa_status_t hsa_amd_portable_export_dmabuf(void)
{
    return HSA_STATUS_ERROR;
}

_Static_assert(sizeof(struct hipsim_ipc_handle) == sizeof(hsa_amd_ipc_memory_t), "handles differ");

hsa_status_t hsa_amd_ipc_memory_create(void *ptr, size_t len, hsa_amd_ipc_memory_t *handle)
{
    (void)len;
    return from_hip(hipsim_ipc_export(ptr, (struct hipsim_ipc_handle *)handle));
}

hsa_status_t hsa_amd_ipc_memory_attach(const hsa_amd_ipc_memory_t *handle, size_t len,
                                       uint32_t num_agents, const hsa_agent_t *mapping_agents,
                                       void **mapped_ptr)
{
    (void)len, (void)num_agents, (void)mapping_agents;
    return from_hip(hipsim_ipc_open((const struct hipsim_ipc_handle *)handle, 0, mapped_ptr));
}

hsa_status_t hsa_amd_ipc_memory_detach(void *mapped_ptr)
{
    return from_hip(hipsim_ipc_close(mapped_ptr));
}
