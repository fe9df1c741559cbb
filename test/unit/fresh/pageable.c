/* GPUs whose kernels can write ordinary host memory, and those whose kernels can't. */
#include <stdlib.h>

#include "unit.h"

UNIT(whole_device_is_waited_for_where_kernels_can_write_host_memory)
{
    setenv("HIPSIM_PAGEABLE", "1", 1);
    world_start();
    gw_stream kernels = new_stream();
    for (call_mode mode = BLOCKING; in_mode(mode); mode++)
        for (int way = 0; way < 3; way++) {
            array send = numbers_in(GW_MEMORY_HOST, way == 0 ? STEPPED : CONTIGUOUS, 8, -8);
            array recv = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 8, -8);
            driver d = new_driver(mode, GW_STREAM_ALL);
            gw_view borrowed[2] = {send.view, recv.view};
            for (int i = 0; i < 2; i++) {
                borrowed[i].buffer = GW_NULL;
                borrowed[i].memory = GW_MEMORY_HOST;
            }
            fill_late(&send, from_rank(world_rank), kernels, 1);
            if (way == 2 && mode == BLOCKING) {
                MUST(gw_allreduce(&borrowed[0], &borrowed[1], GW_MAX, WORLD, d.stream));
            } else if (way == 2 && mode == PERSISTENT) {
                MUST(gw_allreduce_init(&send.view, &recv.view, GW_MAX, WORLD, &d.persistent));
                MUST(gw_run(d.persistent, d.stream, NULL));
            } else {
                MUST(DRIVE(&d, allreduce, &send.view, &recv.view, GW_MAX, WORLD));
                MUST(driver_wait(&d));
            }
            driver_release(&d);
            FINISH_WITH(&recv, from_rank(1));
            MUST(gw_stream_synchronize(kernels));
            FINISH(&send);
        }
}

UNIT(host_memory_costs_no_call_to_a_gpu_that_cannot_write_it)
{
    world_start();
    int32_t numbers[4] = {0};
    gw_view view = host_view(numbers, GW_I32, 4);
    view.memory = GW_MEMORY_HOST;
    sim.reset_counters();
    MUST(gw_bcast(&view, 0, WORLD, GW_STREAM_ALL));
    MUST(gw_view_slice(&view, 0, 0, 2, 2));
    MUST(gw_bcast(&view, 0, WORLD, GW_STREAM_ALL));
    CHECK_EQ(sim.counter("device_calls"), 0);
}
