/* Ranks that run one plan in different ways, as they may on any communicator. */
#include "ring.h"

#include <pthread.h>

static const call_mode modes[] = {BLOCKING, PERSISTENT, ENQUEUED, ENQUEUED, ENQUEUED};

UNIT(each_rank_may_pick_its_mode_and_stream_anew_for_each_step)
{
    NEED_SIM();
    const gw_stream streams[] = {new_stream(), new_stream(), NULL, READY};
    for (int p = 0; with_protocol(p); p++)
        for (enum shape shape = BOTH_WAYS; shape <= OPEN_LINE; shape++) {
            ring r =
                ring_new(asking(), shape, GW_MEMORY_DEVICE, shape == OPEN_LINE ? 3 : GW_ANY_TAG);
            for (uint64_t step = 0; step < 12; step++) {
                uint64_t chance = scramble((step * 3 + shape) * MAX_RANKS + (uint64_t)world_rank);
                check_step("%s, shape %d, step %d", protocol, shape, (int)step);
                ring_step(&r, modes[chance % LENGTH(modes)],
                          streams[(chance >> 8) % LENGTH(streams)]);
            }
            CHECK(ring_step(&r, ENQUEUED, streams[0]));
            ring_free(&r);
        }
    MUST(gw_stream_destroy(streams[0]));
    MUST(gw_stream_destroy(streams[1]));
}

/* By RCCL, rank 1 keeps all its links on the usual path, and rank 2 only that to rank 1. */
UNIT(one_rank_that_does_not_enqueue_costs_only_its_surroundings_the_protocol)
{
    NEED_THREE_RANKS();
    for (int p = 0; with_protocol(p); p++) {
        ring r = ring_new(asking(), OPEN_LINE, GW_MEMORY_DEVICE, GW_ANY_TAG);
        bool by_rccl = protocol_number() == GW_PROTOCOL_RCCL;
        for (int step = 0; step < 4; step++) {
            sim.reset_counters();
            bool used = ring_step(&r, world_rank == 0 ? modes[step % 2] : ENQUEUED, NULL);
            CHECK_EQ(used, by_rccl ? world_rank > 1 && world_size > 3 : world_rank > 0);
            if (world_rank == 2)
                CHECK_EQ(sim.counter("calls.ncclSend"), by_rccl && world_size > 3);
        }
        ring_free(&r);
    }
}

UNIT(ranks_may_differ_in_memory)
{
    NEED_SIM();
    for (int p = 0; with_protocol(p); p++)
        for (int kind = 0; kind < memory_count; kind++) {
            gw_memory memory = world_rank == 0 ? memories[kind] : GW_MEMORY_DEVICE;
            ring r = ring_new(asking(), OPEN_LINE, memory, kind % 2 ? 5 : GW_ANY_TAG);
            check_step("%s, %s memory", protocol, memory_name(memories[kind]));
            for (int step = 0; step < 3; step++) {
                bool used = ring_step(&r, ENQUEUED, NULL);
                if (world_rank != 2 && kind % 2 == 0)
                    CHECK_EQ(used, world_rank > 2 || memory_is_on_gpu(memories[kind]));
            }
            ring_free(&r);
        }
}

UNIT(peer_may_start_in_another_order_what_this_rank_enqueues)
{
    NEED_SIM();
    gw_stream streams[] = {new_stream(), new_stream()};
    for (int p = 0; with_protocol(p); p++) {
        ring rings[2];
        gw_request requests[2];
        for (int i = 0; i < 2; i++) {
            rings[i] = ring_new(asking(), BOTH_WAYS, GW_MEMORY_DEVICE, GW_ANY_TAG);
            rings[i].step = 10 * i;
            ring_fill(&rings[i], READY);
            requests[i] = rings[i].plan;
        }
        for (int i = 0; i < 2; i++)
            MUST(world_rank == 0 ? gw_start(rings[!i].plan, streams[i])
                                 : gw_enqueue(rings[i].plan, streams[i], &requests[i]));
        MUST(gw_waitall(2, requests, NULL, 0));
        for (int i = 0; i < 2; i++) {
            ring_check(&rings[i]);
            ring_free(&rings[i]);
        }
    }
    MUST(gw_stream_destroy(streams[0]));
    MUST(gw_stream_destroy(streams[1]));
}

UNIT(plans_with_one_tag_still_match_each_other)
{
    NEED_SIM();
    for (int p = 0; with_protocol(p); p++) {
        ring rings[2];
        for (int i = 0; i < 2; i++)
            rings[i] = ring_new(asking(), BOTH_WAYS, GW_MEMORY_DEVICE, 9);
        for (int step = 0; step < 4; step++) {
            ring *r = &rings[(step + world_rank) % 2];
            r->step = step;
            CHECK_EQ(ring_step(r, ENQUEUED, NULL), protocol_number() == GW_PROTOCOL_RCCL);
        }
        ring_free(&rings[0]);
        ring_free(&rings[1]);
    }
}

/* Rank 1 has come, but can't hear from rank 2 before rank 0 has its data. */
UNIT(one_peer_may_call_only_when_another_has_finished)
{
    NEED_THREE_RANKS();
    for (int p = 0; with_protocol(p); p++) {
        ring r = ring_new(asking(), OPEN_LINE, GW_MEMORY_DEVICE, GW_ANY_TAG);
        int32_t token = 0;
        gw_view view = host_view(&token, GW_I32, 1);
        if (world_rank == 2)
            MUST(gw_recv(&view, 0, 0, WORLD, READY, NULL));
        ring_step(&r, ENQUEUED, NULL);
        if (world_rank == 0)
            MUST(gw_send(&view, 2, 0, WORLD, READY));
        barrier();
        CHECK(ring_step(&r, ENQUEUED, NULL));
        ring_free(&r);
    }
}

/* The library would take the plan's message for one of the all-to-all's. */
UNIT(rccl_collective_that_only_one_end_has_queued_keeps_their_link_from_it)
{
    NEED_HELD_STREAMS();
    with_protocol(1);
    gw_stream streams[] = {new_stream(), new_stream()};
    ring r = ring_new(asking(), BOTH_WAYS, GW_MEMORY_DEVICE, GW_ANY_TAG);
    sample s = sample_new(AN_ALLTOALL, asking(), 6, GW_MEMORY_DEVICE, CONTIGUOUS);
    sample_run(&s, ENQUEUED, streams[1], "rccl");
    driver d = new_driver(ENQUEUED, streams[1]);
    sample_fill(&s, READY);
    if (world_rank == 0)
        MUST(sample_drive(&s, &d));
    CHECK(!ring_step(&r, ENQUEUED, streams[0]) || world_rank != 0);
    if (world_rank != 0)
        MUST(sample_drive(&s, &d));
    MUST(driver_wait(&d));
    sample_check(&s);
    sample_free(&s);
    ring_free(&r);
    MUST(gw_stream_destroy(streams[0]));
    MUST(gw_stream_destroy(streams[1]));
}

static void *step_often(void *given)
{
    ring *r = given;
    MUST(gw_device_select(GW_DEVICE_AUTO));
    gw_stream stream = new_stream();
    for (int step = 0; step < 10; step++) {
        gw_request request;
        ring_fill(r, stream);
        MUST(gw_enqueue(r->plan, stream, &request));
        MUST(gw_wait(&request, NULL));
        ring_check(r);
    }
    MUST(gw_stream_destroy(stream));
    return NULL;
}

UNIT(threads_may_each_enqueue_a_plan_of_one_communicator)
{
    NEED_SIM();
    int32_t level = 0;
    MUST(gw_thread_level(&level));
    if (level != GW_THREAD_MULTIPLE)
        SKIP("needs threads");
    for (int p = 0; with_protocol(p); p++) {
        ring rings[2];
        pthread_t other;
        for (int i = 0; i < 2; i++) {
            rings[i] = ring_new(asking(), BOTH_WAYS, GW_MEMORY_DEVICE, GW_ANY_TAG);
            rings[i].step = 100 * i;
        }
        CHECK_EQ(pthread_create(&other, NULL, step_often, &rings[1]), 0);
        step_often(&rings[0]);
        pthread_join(other, NULL);
        ring_free(&rings[0]);
        ring_free(&rings[1]);
    }
}

/* On all ranks at once, since the others would wait for one whose call has failed. */
UNIT(failing_run_is_an_error_and_the_next_one_works)
{
    NEED_SIM();
    for (int p = 0; with_protocol(p); p++) {
        gw_comm comm = comm_with(protocol_number());
        ring r = ring_new(comm, BOTH_WAYS, GW_MEMORY_DEVICE, GW_ANY_TAG);
        CHECK(ring_step(&r, ENQUEUED, NULL));
        sim.fail_call(p ? "ncclSend" : "hipModuleLaunchKernel", p ? 1 : 2, 0);
        CHECK_FAILS(gw_enqueue(r.plan, NULL, NULL), GW_ERR_DEVICE, p ? "ncclSend" : "Launch");
        ring_step(&r, ENQUEUED, NULL);
        ring_free(&r);
        MUST(gw_release(comm));
    }
}

UNIT(heap_step_whose_peer_fails_reports_that_and_leaves_its_views_alone)
{
    NEED_THREE_RANKS();
    with_protocol(0);
    ring r = ring_new(asking(), UPWARDS, GW_MEMORY_DEVICE, GW_ANY_TAG);
    ring_fill(&r, READY);
    if (world_rank == 0) {
        sim.fail_call(gpu_is_cuda() ? "cuEventQuery" : "hipEventElapsedTime", 1, 0);
        MUST(gw_start(r.plan, NULL));
        CHECK_FAILS(gw_wait(&r.plan, NULL), GW_ERR_DEVICE, "Event");
    } else {
        MUST(gw_enqueue(r.plan, NULL, NULL));
        if (world_rank == 1)
            CHECK_FAILS(gw_stream_synchronize(NULL), GW_ERR_STATE, "rank 0 failed");
        MUST(gw_stream_synchronize(NULL));
        CHECK_HOLDS(&r.recv[BELOW], world_rank == 1 ? 0 : ring_number(world_rank - 1, ABOVE, 1));
    }
    CHECK(ring_step(&r, ENQUEUED, NULL));
    ring_free(&r);
}
