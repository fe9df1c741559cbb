/* Copies, and the signals that they lower. A copy has ended when its call returns. */
#include <stdatomic.h>
#include <stdlib.h>

#include "hsasim.h"

static _Atomic hsa_signal_value_t *word_of(hsa_signal_t signal)
{
    return (_Atomic hsa_signal_value_t *)signal.handle; /* NOLINT(performance-no-int-to-ptr) */
}

hsa_status_t hsa_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers,
                               const hsa_agent_t *consumers, hsa_signal_t *signal)
{
    (void)num_consumers, (void)consumers;
    if (!(signal->handle = (uintptr_t)malloc(sizeof initial_value)))
        return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    *word_of(*signal) = initial_value;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_signal_destroy(hsa_signal_t signal)
{
    free((void *)word_of(signal));
    return HSA_STATUS_SUCCESS;
}

hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t signal)
{
    return *word_of(signal);
}

void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value)
{
    *word_of(signal) = value;
}

/* HSA may return before the condition holds, so its callers ask again. */
hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
                                             hsa_signal_value_t compare_value,
                                             uint64_t timeout_hint,
                                             hsa_wait_state_t wait_state_hint)
{
    (void)condition, (void)compare_value, (void)timeout_hint, (void)wait_state_hint;
    return *word_of(signal);
}

hsa_status_t hsa_amd_memory_async_copy(void *dst, hsa_agent_t dst_agent, const void *src,
                                       hsa_agent_t src_agent, size_t size, uint32_t num_dep_signals,
                                       const hsa_signal_t *dep_signals,
                                       hsa_signal_t completion_signal)
{
    (void)dst_agent, (void)src_agent, (void)dep_signals;
    if (num_dep_signals > 0 || hipsim_copy_now(dst, src, size) != 0)
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    --*word_of(completion_signal);
    return HSA_STATUS_SUCCESS;
}
