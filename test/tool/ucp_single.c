/* Stands for a UCX that was built without threads, under an MPI that does not use it. */
#include "mpi/ucx_abi.h"

#include <stdio.h>

int8_t ucp_config_read(const char *prefix, const char *file, void **config)
{
    (void)prefix, (void)file;
    *config = NULL;
    return 0;
}

void ucp_config_release(void *config)
{
    (void)config;
}

int8_t ucp_init_version(unsigned major, unsigned minor, const void *params, const void *config,
                        void **context)
{
    (void)major, (void)minor, (void)params, (void)config;
    *context = NULL;
    return 0;
}

int8_t ucp_context_query(void *context, struct ucx_attributes *attributes)
{
    (void)context;
    attributes->memory_types = 1 | 1 << UCX_MEMORY_ROCM;
    return 0;
}

void ucp_context_print_info(void *context, FILE *stream)
{
    (void)context;
    fputs("#      resource 0  :  md 0  dev 0  flags -- rc_mlx5/mlx5_0:1\n", stream);
}

void ucp_cleanup(void *context)
{
    (void)context;
}

const char *ucp_get_version_string(void)
{
    return "1.99.0";
}

int8_t ucp_lib_query(struct ucx_library_attributes *attributes)
{
    attributes->max_thread_level = UCX_THREADS_MULTIPLE - 1;
    return 0;
}
