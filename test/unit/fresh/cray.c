/* Cray MPICH's GPU transport library, with the fakes in ../fakes. */
#include <dlfcn.h>
#include <stdlib.h>

#include "unit.h"

UNIT(gpu_library_is_loaded_before_mpi_init)
{
    world_start();
    CHECK_CONTAINS(query("mpi.library"), "Cray MPICH 8.1.28");
    CHECK(dlsym(RTLD_DEFAULT, "fake_gtl_is_loaded"));
    check_line_is_clear();
}

UNIT(missing_gpu_library_is_named_before_mpi_init)
{
    CHECK_FAILS(gw_init(NULL), GW_ERR_MPI, "libmpi_gtl_hsa", "MPICH_GPU_SUPPORT_ENABLED");
}

UNIT(device_memory_is_staged_unless_gpu_support_is_enabled)
{
    unsetenv("MPICH_GPU_SUPPORT_ENABLED");
    world_start();
    CHECK_CONTAINS(query("mpi.library"), "Cray MPICH 8.1.28");
    array a = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 8, from_rank(world_rank));
    MUST(gw_bcast(&a.view, 1, WORLD, NULL));
    gw_route routes[2];
    MUST(gw_route_last(&routes[0], &routes[1]));
    CHECK_EQ(routes[world_rank == 0], GW_ROUTE_STAGED);
    FINISH_WITH(&a, from_rank(1));
}
