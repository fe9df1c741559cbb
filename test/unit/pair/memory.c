/* Kinds of memory, the helpers for hosts without a HIP binding, and scratch. */
#include <stdlib.h>
#include <sys/mman.h>

#include "unit.h"

UNIT(every_kind_is_recognised_from_an_interior_pointer)
{
    int32_t current = 0;
    if (gpu_count > 0)
        MUST(gw_device_current(&current));
    for (int i = 0; i < memory_count; i++) {
        array a = numbers_in(memories[i], CONTIGUOUS, 4, 1);
        gw_memory found = GW_MEMORY_AUTO;
        int32_t device = -7;
        MUST(gw_memory_query(a.view.base, &found, &device));
        CHECKF(found == a.memory || (a.memory == GW_MEMORY_POOL && found == GW_MEMORY_DEVICE),
               "%s memory is taken for %s", memory_name(a.memory), memory_name(found));
        CHECK(!memory_is_on_gpu(a.memory) || device == current);
        FINISH(&a);
    }
}

UNIT(asking_about_host_memory_leaves_no_hip_error_behind)
{
    NEED_GPU();
    if (gpu_is_cuda())
        SKIP("CUDA's driver keeps no last error");
    int (*last_error)(void);
    *(void **)&last_error = gpu_symbol("hipGetLastError");
    last_error();
    gw_memory memory;
    int32_t device;
    MUST(gw_memory_query(&device, &memory, &device));
    CHECK_EQ(memory, GW_MEMORY_HOST);
    CHECK_EQ(last_error(), 0);
}

UNIT(copy_joins_any_two_kinds_after_the_stream)
{
    gw_stream stream = gpu_count > 0 ? new_stream() : NULL;
    for (int i = 0; i < memory_count * memory_count; i++) {
        array from = numbers_in(memories[i / memory_count], CONTIGUOUS, 9, -1);
        array to = numbers_in(memories[i % memory_count], CONTIGUOUS, 9, -1);
        write_numbers(&from, 0, 9, 100 * i);
        array_upload_on(&from, stream);
        MUST(gw_copy(to.view.base, from.view.base, to.view.bytes, stream));
        FINISH_WITH(&to, 100 * i);
        FINISH(&from);
    }
    if (stream)
        MUST(gw_stream_destroy(stream));
}

UNIT(allocation_that_is_too_large_is_an_error)
{
    for (int i = 0; i < memory_count; i++) {
        void *pointer = NULL;
        CHECK_FAILS(gw_malloc(memories[i], INT64_C(1) << 60, &pointer), GW_ERR_NO_MEMORY,
                    "gw_malloc", "1152921504606846976");
    }
}

UNIT(pool_memory_is_sent_and_received)
{
    NEED_GPU();
    for (gw_memory told = GW_MEMORY_AUTO; told <= GW_MEMORY_POOL; told += GW_MEMORY_POOL) {
        array send = numbers_in(GW_MEMORY_POOL, CONTIGUOUS, 100000, from_rank(world_rank));
        array recv = numbers_in(GW_MEMORY_POOL, CONTIGUOUS, 100000, 0);
        gw_view views[2] = {send.view, recv.view};
        views[0].buffer = views[1].buffer = GW_NULL;
        views[0].memory = views[1].memory = told;
        MUST(gw_sendrecv(&views[0], PEER, 0, &views[1], PEER, 0, WORLD, NULL, NULL));
        FINISH_WITH(&recv, from_rank(PEER));
        FINISH(&send);
    }
}

static void send_undeclared(int32_t *address, int32_t number)
{
    int32_t got = 0;
    gw_view recv = host_view(&got, GW_I32, 1);
    gw_view send = host_view(address, GW_I32, 1);
    send.memory = GW_MEMORY_AUTO;
    copy_now(address, &number, sizeof number);
    MUST(gw_sendrecv(&send, PEER, 0, &recv, PEER, 0, WORLD, NULL, NULL));
    CHECK_EQ(got, number);
}

UNIT(address_may_come_back_as_another_kind_of_memory)
{
    NEED_SIM();
    enum { BYTES = 1 << 20 };
    void *host = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    send_undeclared(host, 1);
    munmap(host, BYTES);
    void *device = NULL;
    sim.place_next_allocation(host);
    MUST(gw_malloc(GW_MEMORY_DEVICE, 4096, &device));
    CHECK(device == host);
    send_undeclared(device, 2);
    MUST(gw_free(GW_MEMORY_DEVICE, device));
}

UNIT(steady_state_allocates_nothing_and_never_waits_for_the_device)
{
    NEED_SIM();
    static const char *const names[] = {"allocations", "frees",        "device_syncs", "streams",
                                        "events",      "compilations", "modules"};
    gw_stream stream = new_stream();
    for (int round = 0; round < 1000; round++) {
        array send = numbers_in(usual_memory, STEPPED, 100, round);
        array recv = blank(STEPPED, 100);
        if (round == 0) /* an idle stream would take fewer events than a later round may */
            fill_late(&send, round, stream, LATE_MS);
        sim.reset_counters();
        gw_request requests[2] = {start_recv(&recv, 0, stream), start_send(&send, 0, stream)};
        MUST(gw_waitall(2, requests, NULL, 0));
        for (int i = 0; i < LENGTH(names) && round > 0 && !check_state.failed_checks; i++)
            CHECKF(sim.counter(names[i]) == 0, "round %d has %s", round, names[i]);
        FINISH_WITH(&recv, round);
        FINISH(&send);
    }
    MUST(gw_stream_destroy(stream));
}

static int64_t scratch(const char *key)
{
    return strtoll(query(key), NULL, 10);
}

UNIT(trim_frees_the_scratch_that_is_not_in_use)
{
    array send = my_numbers(STEPPED, 5000);
    array recv = blank(STEPPED, 5000);
    gw_request request = start_recv(&recv, 0, READY);
    MUST(gw_scratch_trim());
    MUST(gw_send(&send.view, PEER, 0, WORLD, READY));
    MUST(gw_wait(&request, NULL));
    CHECK(scratch("scratch.bytes") >= 20000);
    CHECK(scratch("scratch.peak") >= scratch("scratch.bytes"));
    MUST(gw_scratch_trim());
    CHECK_EQ(scratch("scratch.bytes"), 0);
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}

UNIT(any_failure_of_the_runtime_is_reported_and_survived)
{
    NEED_SIM();
    /* Staged, so that the calls that fail are Gangway's own and never MPI's. */
    MUST(gw_configure("route", "staged"));
    array send = numbers_in(GW_MEMORY_DEVICE, STEPPED, 8, 1);
    array recv = numbers_in(GW_MEMORY_DEVICE, BLOCK, 8, -20);
    gw_stream stream = new_stream();
    MUST(gw_allreduce(&send.view, &recv.view, GW_SUM, GW_COMM_SELF, stream));
    int failures = 0;
    bool untouched = false;
    for (int nth = 1; !untouched && nth < 200; nth++) {
        check_step("call %d fails", nth);
        MUST(gw_scratch_trim());
        CHECK_EQ(scratch("scratch.bytes"), 0);
        array_upload(&recv);
        sim.fail_call(NULL, nth, 0);
        gw_status status = gw_allreduce(&send.view, &recv.view, GW_SUM, GW_COMM_SELF, stream);
        untouched = sim.cancel_failures() == 1;
        if (status != GW_OK) {
            failures++;
            CHECK(status == GW_ERR_DEVICE || status == GW_ERR_NO_MEMORY);
            CHECK_CONTAINS(gw_error_message(), "gw_allreduce");
            MUST(gw_allreduce(&send.view, &recv.view, GW_SUM, GW_COMM_SELF, stream));
        }
        write_numbers(&recv, 0, 8, 1);
        CHECK_ARRAY(&recv);
        write_numbers(&recv, 0, 8, -20);
    }
    CHECK(failures >= 3);
    array_free(&recv);
    FINISH(&send);
    MUST(gw_stream_destroy(stream));
    MUST(gw_configure("route", NULL));
}
