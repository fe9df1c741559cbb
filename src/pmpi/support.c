/* Programs ask these before they pass GPU memory. Gangway itself asks MPI's own. */
#include "pmpi/native.h"

#include <string.h>

static int has_gpu_of(const char *runtime)
{
    char answer[32] = "";
    int32_t count = 0;
    return gw_device_count(&count) == GW_OK && count > 0 &&
           gw_query("device.runtime", sizeof answer, answer) == GW_OK &&
           strncmp(answer, runtime, strlen(runtime)) == 0;
}

#define QUERY(name, runtime)                                                                       \
    __attribute__((visibility("default"))) int MPIX_Query_##name##_support(void);                  \
    int MPIX_Query_##name##_support(void)                                                          \
    {                                                                                              \
        return has_gpu_of(runtime);                                                                \
    }

QUERY(rocm, "HIP")
QUERY(hip, "HIP")
QUERY(cuda, "CUDA")
