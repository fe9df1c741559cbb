/* An MPI that links the GPU runtime, with ../fakes/gpu_mpich.c. */
#include <dlfcn.h>
#include <stdlib.h>

#include "unit.h"

static int frees_seen(void)
{
    return *(int *)dlsym(RTLD_DEFAULT, "fake_frees_seen");
}

static void start_as(const char *version)
{
    setenv("FAKE_MPICH", version, 1);
    world_start();
}

/* Free an array, and scratch. `seen` is how many of the two MPI should see. */
static void check_frees(int seen)
{
    void *memory = NULL;
    MUST(gw_malloc(GW_MEMORY_DEVICE, 8, &memory));
    MUST(gw_configure("route", "staged"));
    array a = numbers_in(GW_MEMORY_DEVICE, STEPPED, 8, 1);
    MUST(gw_bcast(&a.view, 0, WORLD, NULL));
    sim.reset_counters();
    int before = frees_seen();
    MUST(gw_free(GW_MEMORY_DEVICE, memory));
    MUST(gw_scratch_trim());
    CHECK_EQ(frees_seen() - before, seen);
    CHECK_EQ(sim.counter("frees.device"), 2);
    FINISH(&a);
}

UNIT(mpi_that_watches_frees_sees_gangways_while_it_runs)
{
    void *memory = NULL;
    start_as("4.1.2");
    check_frees(2);
    MUST(gw_malloc(GW_MEMORY_DEVICE, 8, &memory));
    check_state.any_rank = NULL;
    MUST(gw_finalize());
    MUST(gw_free(GW_MEMORY_DEVICE, memory));
}

UNIT(free_goes_round_an_mpi_whose_gpu_support_is_off)
{
    setenv("MPIR_CVAR_ENABLE_GPU", "0", 1);
    start_as("4.1.2");
    check_frees(0);
}

UNIT(free_goes_round_an_mpi_in_which_it_would_hang)
{
    start_as("4.2.1");
    check_frees(0);
}

UNIT(free_goes_round_an_mpi_that_links_another_hip)
{
    CHECK(dlopen(getenv("GANGWAY_HIP_LIBRARY"), RTLD_NOW));
    setenv("FAKE_MPICH", "4.1.2", 1);
    void *memory = NULL;
    MUST(gw_init(NULL));
    MUST(gw_malloc(GW_MEMORY_DEVICE, 8, &memory));
    MUST(gw_free(GW_MEMORY_DEVICE, memory));
    CHECK_EQ(frees_seen(), 0);
}

UNIT(hip_starts_before_an_mpi_that_links_it_and_no_device_is_chosen)
{
    int32_t local_rank = -1;
    int32_t device = -1;
    setenv("FAKE_MPICH", "4.1.2", 1);
    MUST(gw_init(NULL));
    CHECK_EQ(*(int64_t *)dlsym(RTLD_DEFAULT, "fake_device_calls_before_init"), 1);
    gpu_open();
    CHECK_EQ(sim.counter("calls.hipInit"), 1);
    MUST(gw_device_select(GW_DEVICE_AUTO));
    MUST(gw_local_rank(&local_rank));
    MUST(gw_device_current(&device));
    CHECK_EQ(device, local_rank % 2);
}
