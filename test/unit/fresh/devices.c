/* Finding the GPU runtime, and choosing among its devices. */
#include <dlfcn.h>
#include <stdlib.h>

#include "unit.h"

static int32_t current_device(void)
{
    int32_t device = -1;
    MUST(gw_device_current(&device));
    return device;
}

UNIT(host_program_never_loads_hip)
{
    MUST(gw_init(NULL));
    int32_t numbers[4] = {1, 2, 3, 4};
    gw_view view = host_view(numbers, GW_I32, 4);
    view.memory = GW_MEMORY_AUTO;
    MUST(gw_view_slice(&view, 0, 0, 2, 2));
    MUST(gw_allreduce(&view, &view, GW_SUM, WORLD, NULL));
    MUST(gw_barrier(WORLD, GW_STREAM_ALL));
    CHECK(numbers[0] == 2 && numbers[1] == 2 && numbers[2] == 6);
    CHECK(!gpu_symbol("hipMalloc"));
}

static void *load_runtime(const char *variable)
{
    void *runtime = dlopen(getenv(variable), RTLD_NOW | RTLD_LOCAL);
    if (!runtime)
        give_up("%s: %s", variable, dlerror());
    return runtime;
}

UNIT(start_up_touches_no_device)
{
    *(void **)&sim.counter = dlsym(load_runtime("HOST_RUNTIME"), "hipsim_counter");
    CHECK_EQ(sim.counter("device_calls"), 0);
    MUST(gw_init(NULL));
    CHECK_EQ(sim.counter("device_calls"), 0);
}

UNIT(local_ranks_are_dealt_the_devices_in_turn)
{
    int32_t local_rank = -1;
    MUST(gw_local_rank(&local_rank));
    world_start();
    CHECK_EQ(gpu_count, 2);
    CHECK_EQ(local_rank, world_rank);
    CHECK_EQ(current_device(), world_rank % 2);
    array a = numbers_in(GW_MEMORY_DEVICE, STEPPED, 8, from_rank(world_rank));
    MUST(gw_allreduce(&a.view, &a.view, GW_MAX, WORLD, NULL));
    FINISH_WITH(&a, from_rank(3));
}

UNIT(views_need_not_be_on_the_current_device)
{
    world_start();
    array sends[2];
    array recvs[2];
    gw_stream streams[2];
    for (int device = 0; device < 2; device++) {
        MUST(gw_device_select(device));
        streams[device] = new_stream();
        sends[device] = numbers_in(GW_MEMORY_DEVICE, STEPPED, 8, -1);
        recvs[device] = numbers_in(GW_MEMORY_DEVICE, BLOCK, 8, -1);
    }
    for (int i = 0; i < 6; i++) {
        int device = i % 2;
        const gw_stream waits[] = {streams[device], NULL, GW_STREAM_ALL};
        MUST(gw_device_select(device));
        gw_stream producer = i / 2 == 1 ? NULL : streams[device];
        write_numbers(&sends[device], 0, 8, from_rank(world_rank) + 10 * i);
        sim.stream_delay(producer, 10);
        array_upload_on(&sends[device], producer);

        MUST(gw_device_select(!device));
        swap_with_peer(&sends[device], &recvs[device], waits[i / 2]);
        CHECK_EQ(current_device(), !device);
        write_numbers(&recvs[device], 0, 8, from_rank(PEER) + 10 * i);
        CHECK_ARRAY(&recvs[device]);
    }
    gw_memory memory;
    int32_t device = -1;
    MUST(gw_memory_query(sends[1].view.base, &memory, &device));
    CHECK_EQ(device, 1);
    CHECK_FAILS(gw_allreduce(&sends[0].view, &recvs[1].view, GW_SUM, WORLD, NULL),
                GW_ERR_UNSUPPORTED, "device 0", "device 1");
}

UNIT(runtime_that_the_host_loaded_is_the_one_used)
{
    load_runtime("HOST_RUNTIME"); /* HIP 7, while the library path leads to HIP 5 */
    world_start();
    CHECK_CONTAINS(query("device.runtime"), "HIP 7");
    array a = numbers_in(GW_MEMORY_DEVICE, STEPPED, 8, from_rank(world_rank));
    swap_with_peer(&a, &a, NULL);
    FINISH_WITH(&a, from_rank(PEER));
}

UNIT(two_runtimes_in_the_process_are_both_named)
{
    load_runtime("HOST_RUNTIME");
    load_runtime("OTHER_RUNTIME");
    void *pointer;
    CHECK_FAILS(gw_malloc(GW_MEMORY_DEVICE, 8, &pointer), GW_ERR_DEVICE, "libamdhip64.so.7",
                "libamdhip64.so.6");
}

UNIT(real_runtime_without_a_gpu_says_no_device)
{
    world_start();
    CHECK(gpu_symbol("hipMalloc") && !gpu_symbol("hipsim_version"));
    CHECK_EQ(gpu_count, 0);
    void *pointer;
    int32_t device;
    for (gw_memory memory = GW_MEMORY_PINNED; memory <= GW_MEMORY_POOL; memory++)
        CHECK_FAILS(gw_malloc(memory, 8, &pointer), GW_ERR_NO_DEVICE, "gw_malloc", "no device");
    CHECK_FAILS(gw_device_select(GW_DEVICE_AUTO), GW_ERR_NO_DEVICE, "no device");
    CHECK_FAILS(gw_device_current(&device), GW_ERR_NO_DEVICE, "no device");
    CHECK_FAILS(gw_stream_create(&pointer), GW_ERR_NO_DEVICE, "no device");

    array a = numbers_in(GW_MEMORY_HOST, STEPPED, 8, from_rank(world_rank));
    gw_view view = a.view;
    view.buffer = GW_NULL;
    view.memory = GW_MEMORY_DEVICE;
    CHECK_FAILS(gw_send(&view, PEER, 0, WORLD, NULL), GW_ERR_NO_DEVICE, "no device");
    view.memory = GW_MEMORY_AUTO;
    MUST(gw_allreduce(&view, &view, GW_MAX, WORLD, NULL));
    MUST(gw_barrier(WORLD, GW_STREAM_ALL));
    FINISH_WITH(&a, from_rank(1));
}
