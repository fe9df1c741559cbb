/* Which neighbours a plan packs straight into, and which it leaves to MPI. */
#include <sched.h>
#include <stdlib.h>
#include <sys/mount.h>

#include "segments.h"
#include "unit.h"

static void swap_by_plan(gw_memory memory)
{
    array send = numbers_in(memory, STEPPED, 100, from_rank(world_rank));
    array recv = numbers_in(memory, STEPPED, 100, 0);
    gw_link link = {sizeof link, .peer = PEER, &send.view, &recv.view};
    gw_request plan;
    MUST(gw_exchange_init(1, &link, sizeof link, GW_ANY_TAG, WORLD, &plan));
    MUST(gw_run(plan, READY, NULL));
    MUST(gw_release(plan));
    FINISH(&send);
    FINISH_WITH(&recv, from_rank(PEER));
}

static void check_gpus(bool linked)
{
    world_start();
    NEED_SIM();
    swap_by_plan(GW_MEMORY_DEVICE);
    CHECK_EQ(sim.counter("calls.hipExtMallocWithFlags") > 0, linked);
    CHECK_EQ(sim.counter("calls.hipIpcOpenMemHandle"), linked);
}

UNIT(plan_packs_into_a_gpu_over_xgmi)
{
    check_gpus(true);
}

UNIT(plan_takes_no_slots_for_a_gpu_over_pcie)
{
    setenv("HIPSIM_PCIE", "1", 1);
    check_gpus(false);
}

UNIT(plan_takes_no_slots_for_a_hidden_gpu)
{
    setenv("ROCR_VISIBLE_DEVICES", check_state.rank ? "1" : "0", 1);
    check_gpus(false);
}

/* In a mount namespace of this thread's own, from which nothing spreads. */
static bool seem_to_be_another_machine(void)
{
    return unshare(CLONE_NEWNS) == 0 && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
           mount("/proc/sys/kernel/random/uuid", "/proc/sys/kernel/random/boot_id", NULL, MS_BIND,
                 NULL) == 0;
}

UNIT(machines_with_one_host_name_share_no_memory)
{
    world_start(); /* MPI would tell them apart too */
    int32_t is_apart = world_rank == 1 && seem_to_be_another_machine();
    gw_view view = host_view(&is_apart, GW_I32, 1);
    MUST(gw_bcast(&view, 1, WORLD, READY));
    if (!is_apart)
        SKIP("this process may not make a mount namespace");
    segments before = segments_now();
    swap_by_plan(GW_MEMORY_HOST);
    CHECK_EQ(segments_since(&before).count, 0);
}
