/* src/mpi/ucx_abi.h against UCX's real headers, and src/mpi/ucx.c against the real library. */
#include <stdlib.h>
#include <ucm/api/ucm.h>
#include <ucp/api/ucp.h>
#include <ucs/sys/topo/base/topo.h>

#include "check.h"
#include "mpi/ucx.h"
#include "mpi/ucx_abi.h"

static void constants_have_the_real_values(void)
{
    CHECK_EQ(UCX_API_MAJOR, UCP_API_MAJOR);
    CHECK(UCX_API_MINOR <= UCP_API_MINOR); /* UCX serves every earlier minor version */
    CHECK_EQ(UCX_PARAM_FEATURES, UCP_PARAM_FIELD_FEATURES);
    CHECK_EQ(UCX_FEATURE_TAG, UCP_FEATURE_TAG);
    CHECK_EQ(UCX_ATTR_MEMORY_TYPES, UCP_ATTR_FIELD_MEMORY_TYPES);
    CHECK_EQ(UCX_LIBRARY_THREAD_LEVEL, UCP_LIB_ATTR_FIELD_MAX_THREAD_LEVEL);
    CHECK_EQ(UCX_THREADS_MULTIPLE, UCS_THREAD_MODE_MULTI);
    CHECK_EQ(UCX_MEMORY_CUDA, UCS_MEMORY_TYPE_CUDA);
    CHECK_EQ(UCX_MEMORY_CUDA_MANAGED, UCS_MEMORY_TYPE_CUDA_MANAGED);
    CHECK_EQ(UCX_MEMORY_ROCM, UCS_MEMORY_TYPE_ROCM);
    CHECK_EQ(UCX_MEMORY_ROCM_MANAGED, UCS_MEMORY_TYPE_ROCM_MANAGED);
    CHECK_EQ(UCX_EVENT_ALLOCATED, UCM_EVENT_MEM_TYPE_ALLOC);
    CHECK_EQ(UCX_NO_DEVICE, UCS_SYS_DEVICE_ID_UNKNOWN);
}

static void structs_have_the_real_layout(void)
{
#define FIELD(ours, real, name)                                                                    \
    CHECK_EQ(offsetof(struct ours, name), offsetof(struct real, name));                            \
    CHECK_EQ(sizeof((struct ours){0}.name), sizeof((struct real){0}.name))
    FIELD(ucx_params, ucp_params, field_mask);
    FIELD(ucx_params, ucp_params, features);
    CHECK(sizeof(struct ucx_params) >= sizeof(ucp_params_t));

    FIELD(ucx_attributes, ucp_context_attr, field_mask);
    FIELD(ucx_attributes, ucp_context_attr, request_size);
    FIELD(ucx_attributes, ucp_context_attr, thread_mode);
    FIELD(ucx_attributes, ucp_context_attr, memory_types);
    CHECK(sizeof(struct ucx_attributes) >= sizeof(ucp_context_attr_t));

    FIELD(ucx_library_attributes, ucp_lib_attr, field_mask);
    FIELD(ucx_library_attributes, ucp_lib_attr, max_thread_level);
    CHECK(sizeof(struct ucx_library_attributes) >= sizeof(ucp_lib_attr_t));

    CHECK_EQ(offsetof(struct ucx_memory_event, address), offsetof(ucm_event_t, mem_type.address));
    CHECK_EQ(offsetof(struct ucx_memory_event, size), offsetof(ucm_event_t, mem_type.size));
    CHECK_EQ(offsetof(struct ucx_memory_event, mem_type), offsetof(ucm_event_t, mem_type.mem_type));
    CHECK(sizeof(struct ucx_memory_event) >= sizeof(ucm_event_t));
}

static void functions_have_the_real_signatures(void)
{
#define HAS_TYPE(function, ...) __builtin_types_compatible_p(__typeof__(function), __VA_ARGS__)
    CHECK(HAS_TYPE(ucp_init_version, ucs_status_t(unsigned, unsigned, const ucp_params_t *,
                                                  const ucp_config_t *, ucp_context_h *)));
    CHECK(HAS_TYPE(ucp_context_query, ucs_status_t(ucp_context_h, ucp_context_attr_t *)));
    CHECK(HAS_TYPE(ucp_config_read, ucs_status_t(const char *, const char *, ucp_config_t **)));
    CHECK(HAS_TYPE(ucp_config_release, void(ucp_config_t *)));
    CHECK(HAS_TYPE(ucm_vm_munmap, void(void *, size_t)));
    CHECK(HAS_TYPE(ucp_cleanup, void(ucp_context_h)));
    CHECK(HAS_TYPE(ucp_get_version_string, const char *(void)));
    CHECK(HAS_TYPE(ucp_context_print_info, void(ucp_context_h, FILE *)));
    CHECK(HAS_TYPE(ucp_lib_query, ucs_status_t(ucp_lib_attr_t *)));
    CHECK_EQ(sizeof(ucs_status_t), sizeof(int8_t));
    CHECK_EQ(UCS_OK, 0);
}

static void facts_are_those_that_ucx_reports(void)
{
    ucp_params_t params = {.field_mask = UCP_PARAM_FIELD_FEATURES, .features = UCP_FEATURE_TAG};
    ucp_context_attr_t real = {.field_mask = UCP_ATTR_FIELD_MEMORY_TYPES};
    ucp_context_h context = NULL;
    if (!CHECK_EQ(ucp_init(&params, NULL, &context), UCS_OK))
        return;
    CHECK_EQ(ucp_context_query(context, &real), UCS_OK);
    CHECK(real.memory_types & UCS_BIT(UCS_MEMORY_TYPE_HOST));

    /* With another context open, as under an MPI. */
    struct ucx_facts found = *ucx_facts();
    CHECK_EQ(found.memory_types, real.memory_types);
    CHECK_CONTAINS(found.memory, "host");
    CHECK_TEXT(found.version, ucp_get_version_string());
    CHECK_CONTAINS(found.devices, "self/memory");
    CHECK_CONTAINS(found.devices, ", posix/memory");
    CHECK(!strstr(found.devices, "tcp"));
    ucp_cleanup(context);
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(constants_have_the_real_values),
        TEST(structs_have_the_real_layout),
        TEST(functions_have_the_real_signatures),
        TEST(facts_are_those_that_ucx_reports),
    };
    setenv("UCX_TLS", "self,sm", 1); /* no network is opened */
    return check_main(argc, argv, tests, LENGTH(tests));
}
