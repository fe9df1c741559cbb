/* What a run costs, when it reads its arrays, and what it leaves if it doesn't succeed. */
#include <stddef.h>

#include "lists.h"
#include "mpispy.h"

enum { COUNT = 600, STEPS = 5 };

/* A mailbox has two slots, each with its own tables, and the third run takes spares for them. */
enum { FIRST_STEADY_STEP = 3 };

/* A list for each of the first `lists` elements, and a strided view for the last two. */
static gw_request swap_everything(const array *a, int lists, gw_op op)
{
    static index_list each[COUNT];
    static gw_link links[COUNT];
    gw_view last = a->view;
    gw_request plan = GW_NULL;
    MUST(gw_view_slice(&last, 0, COUNT - 1, 2, -1));
    for (int i = 0; i < lists; i++) {
        list_open(&each[i], GW_MEMORY_HOST, CONTIGUOUS, GW_I32, &(int64_t){i}, 1, 0);
        links[i] = (gw_link){sizeof(gw_link),
                             PEER,
                             &a->view,
                             &a->view,
                             .send_indices = &each[i].indices,
                             .recv_indices = &each[i].indices};
    }
    links[lists] = (gw_link){sizeof(gw_link), PEER, &last, .recv = &last};
    MUST(make_plan(lists + 1, links, op, &plan));
    for (int i = 0; i < lists; i++)
        list_close(&each[i]);
    return plan;
}

static void expect_swap(array *a, int lists, gw_op op)
{
    for (int32_t i = 0; i < COUNT; i++)
        if (i < lists || i >= COUNT - 2)
            write_numbers(a, i, 1, from_rank(PEER) + i + (op ? from_rank(world_rank) + i : 0));
}

/* With 200 links, neither kernel's table fits in its arguments. */
UNIT(a_step_has_two_launches_and_no_message_copy_or_allocation)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    for (int variant = 0; variant < 4; variant++) {
        int lists = variant < 2 ? 3 : 200;
        gw_op op = variant % 2 ? GW_SUM : GW_NULL;
        array a = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, COUNT, 0);
        gw_request plan = swap_everything(&a, lists, op);
        for (call_mode mode = BLOCKING; in_mode(mode); mode = next_mode(mode))
            for (int step = 0; step < STEPS; step++) {
                fill_now(&a, from_rank(world_rank));
                sim.reset_counters();
                mpi_spy.sends = 0;
                run_in_mode(plan, mode, stream);
                CHECK_EQ(sim.counter("launches"), 2);
                CHECK_EQ(sim.counter("device_syncs"), 0);
                CHECK(step < FIRST_STEADY_STEP ||
                      sim.counter("allocations") + sim.counter("copies") == 0);
                CHECK_EQ(mpi_spy.sends, 0);
                expect_swap(&a, lists, op);
                CHECK_ARRAY(&a);
            }
        MUST(gw_release(plan));
        array_free(&a);
    }
    MUST(gw_stream_destroy(stream));
}

UNIT(runs_that_are_enqueued_together_each_see_the_last_result)
{
    NEED_HELD_STREAMS();
    gw_stream stream = new_stream();
    array a = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, COUNT, from_rank(world_rank));
    gw_request plan = swap_everything(&a, 3, GW_SUM);
    for (int step = 0; step < STEPS; step++)
        MUST(gw_enqueue(plan, stream, NULL));
    MUST(gw_release(plan));
    MUST(gw_stream_synchronize(stream));
    for (int32_t i = 0; i < COUNT; i++)
        if (i < 3 || i >= COUNT - 2)
            write_numbers(&a, i, 1, (from_rank(0) + from_rank(1) + 2 * i) << (STEPS - 1));
    FINISH(&a);
    MUST(gw_stream_destroy(stream));
}

UNIT(a_plan_can_be_pointed_at_new_arrays_without_the_old)
{
    array a = my_numbers(CONTIGUOUS, COUNT);
    array b = my_numbers(CONTIGUOUS, COUNT);
    gw_request plan = swap_everything(&a, 1, GW_SUM);
    gw_view views[] = {b.view, b.view, b.view, b.view};
    for (int i = 2; i < 4; i++)
        MUST(gw_view_slice(&views[i], 0, COUNT - 1, 2, -1));
    MUST(gw_rebind(plan, 4, NULL, views, sizeof *views));
    MUST(gw_run(plan, READY, NULL));
    MUST(gw_release(plan));
    expect_swap(&b, 1, GW_SUM);
    FINISH(&a);
    FINISH(&b);
}

/* Three elements, each an i32 in either half of the array, of which the list picks two. */
UNIT(elements_in_parts_travel_whole)
{
    array a = my_numbers(CONTIGUOUS, 6);
    array b = blank(CONTIGUOUS, 4);
    gw_view views[] = {a.view, b.view};
    index_list list;
    views[0].type = GW_IN_PARTS(8);
    views[0].extent[0] = 3;
    views[0].extent[GW_MAX_AXES - 1] = 2;
    views[0].stride[GW_MAX_AXES - 1] = 12;
    views[1].type = GW_OPAQUE(8);
    views[1].extent[0] = 2;
    views[1].stride[0] = 8;
    list_open(&list, GW_MEMORY_HOST, CONTIGUOUS, GW_I32, (int64_t[]){2, 0}, 2, 0);
    gw_link link = {sizeof link, PEER, &views[0], &views[1], .send_indices = &list.indices};
    gw_request plan = GW_NULL;
    MUST(make_plan(1, &link, GW_NULL, &plan));
    MUST(gw_run(plan, READY, NULL));
    MUST(gw_release(plan));
    for (int i = 0; i < 4; i++)
        write_numbers(&b, i, 1, from_rank(PEER) + (int32_t[]){2, 5, 0, 3}[i]);
    list_close(&list);
    FINISH(&a);
    FINISH(&b);
}

UNIT(indices_are_read_after_their_stream)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    array a = my_numbers(CONTIGUOUS, 8);
    array list = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 8, 100);
    gw_indices indices = {sizeof indices, .list = &list.view, .stream = stream};
    gw_link link = {sizeof link, PEER, &a.view, &a.view, .send_indices = &indices};
    gw_request plan = GW_NULL;
    fill_late(&list, 0, stream, LATE_MS);
    sim.reset_counters();
    MUST(make_plan(1, &link, GW_NULL, &plan));
    CHECK_EQ(sim.counter("device_syncs"), 0);
    MUST(gw_run(plan, READY, NULL));
    MUST(gw_release(plan));
    FINISH_WITH(&a, from_rank(PEER));
    array_free(&list);
    MUST(gw_stream_destroy(stream));
}

static void write_small(array *a, unsigned char value)
{
    for (int64_t i = 0; i < a->count; i++)
        *(unsigned char *)memset(array_at(a, i), 0, (size_t)type_size(a->view.type)) = value;
}

/* Rank 0 has its own message long before rank 1's. The peers count on a plan, so it goes on. */
static void cancel_a_run(gw_memory memory, gw_type type, call_mode mode, gw_stream stream)
{
    check_step("%s, type %d, %s", memory_name(memory), (int)type, mode_name(mode));
    array a = array_new(memory, layout_shape(CONTIGUOUS, type, 8));
    gw_link links[] = {{sizeof(gw_link), 0, &a.view, .recv = &a.view},
                       {sizeof(gw_link), 1, .recv = &a.view},
                       {sizeof(gw_link), 0, .send = &a.view}};
    gw_view signal = host_view(&(int32_t){0}, GW_I32, 1);
    driver d = new_driver(mode, stream);
    array_wrap(&a);
    write_small(&a, world_rank == 0 ? 3 : 10);
    array_upload(&a);
    MUST(make_plan(world_rank == 0 ? 2 : 1, world_rank == 0 ? links : links + 2, GW_SUM,
                   &d.persistent));
    if (world_rank == 1)
        MUST(gw_recv(&signal, 0, 0, WORLD, READY, NULL));
    MUST(driver_run(&d));
    if (world_rank == 0) {
        gw_request *run = mode == PERSISTENT ? &d.persistent : &d.request;
        for (int32_t polls = 0, done = 0; polls < 100; polls++) {
            MUST(polls == 50 ? gw_cancel(*run) : gw_test(run, &done, NULL));
            CHECK(!done);
        }
        CHECK_ARRAY(&a);
        MUST(gw_send(&signal, 1, 0, WORLD, READY));
        write_small(&a, 3 + 3 + 10);
    }
    MUST(driver_wait(&d));
    CHECK(!d.envelope.cancelled);
    driver_release(&d);
    FINISH(&a);
}

UNIT(nothing_is_combined_until_all_has_come_even_if_the_run_is_cancelled)
{
    gw_stream stream = gpu_count > 0 ? new_stream() : READY;
    for (int i = 0; i < 4; i++) {
        gw_memory memory = i % 2 ? usual_memory : memories[0];
        gw_type type = i < 2 ? GW_I32 : GW_I128;
        cancel_a_run(memory, type, PERSISTENT, stream);
        if (sim.version && mode_returns_at_once(ENQUEUED))
            cancel_a_run(memory, type, PERSISTENT_ENQUEUED, stream);
    }
    if (gpu_count > 0)
        MUST(gw_stream_destroy(stream));
}

/* Plans with one tag match each other, so the two ranks can run plans of different sizes. */
UNIT(a_failed_run_combines_nothing)
{
    gw_stream stream = gpu_count > 0 ? new_stream() : READY;
    for (call_mode mode = PERSISTENT; in_mode(mode); mode = next_mode(mode))
        for (int i = 0; i < 2; i++) {
            array a = numbers_in(i ? usual_memory : memories[0], CONTIGUOUS, 8, 5);
            gw_request plans[2];
            for (int p = 0; p < 2; p++) {
                gw_view part = a.view;
                MUST(gw_view_slice(&part, 0, 0, 4 + p, 1));
                gw_link links[] = {{sizeof(gw_link), world_rank, &part, .recv = &part},
                                   {sizeof(gw_link), PEER, &part, .recv = &part}};
                MUST(gw_combine_init(2, links, sizeof *links, GW_SUM, 7, WORLD, &plans[p]));
            }
            driver d = new_driver(mode, stream);
            d.persistent = plans[world_rank];
            gw_status status = driver_run(&d);
            CHECK((status == GW_OK ? driver_wait(&d) : status) != GW_OK);
            barrier();
            MUST(gw_release(plans[0]));
            MUST(gw_release(plans[1]));
            if (stream != READY)
                MUST(gw_stream_synchronize(stream));
            FINISH(&a);
        }
    if (gpu_count > 0)
        MUST(gw_stream_destroy(stream));
}

UNIT(links_of_version_1_0_have_no_lists)
{
    enum { OLD = offsetof(gw_link, send_indices) };
    array a = my_numbers(STEPPED, 8);
    array b = blank(CONTIGUOUS, 8);
    gw_link links[] = {{OLD, PEER, .send = &a.view}, {OLD, PEER, .recv = &b.view}};
    _Alignas(gw_link) char packed[3 * OLD];
    gw_request plan = GW_NULL;
    memset(packed, 0x55, sizeof packed);
    memcpy(packed, &links[0], OLD);
    memcpy(packed + OLD, &links[1], OLD);
    MUST(gw_exchange_init(2, (gw_link *)packed, OLD, GW_ANY_TAG, WORLD, &plan));
    MUST(gw_run(plan, READY, NULL));
    MUST(gw_release(plan));
    FINISH(&a);
    FINISH_WITH(&b, from_rank(PEER));
}
