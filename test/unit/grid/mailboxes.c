/* Plans whose peers are on this node, and get their messages with no help from MPI. */
#include <stdlib.h>
#include <sys/resource.h>

#include "grid.h"
#include "mpispy.h"
#include "segments.h"

enum { COUNT = 24, TAG = 5, STEPS = 7 };

typedef struct swap {
    array send, recv;
    gw_request plan;
} swap;

static swap new_swap(gw_memory memory, layout_kind layout, int64_t count, int32_t tag)
{
    swap s = {numbers_in(memory, layout, count, 0), numbers_in(memory, layout, count, 0), GW_NULL};
    gw_link link = {sizeof link, .peer = PEER, &s.send.view, &s.recv.view};
    MUST(gw_exchange_init(1, &link, sizeof link, tag, WORLD, &s.plan));
    return s;
}

static void free_swap(swap *s)
{
    MUST(gw_release(s->plan));
    FINISH(&s->send);
    FINISH(&s->recv);
}

/* Steps go round the modes. */
static void run_step(gw_request plan, int step, gw_stream stream)
{
    if (step % 3 == 0)
        MUST(gw_run(plan, stream, NULL));
    else
        run_plan(plan, step % 3 == 1 ? PERSISTENT : PERSISTENT_ENQUEUED, stream);
}

/* Returns how many messages MPI got in each step. The two ranks are in different modes. */
static int check_swaps(swap *s)
{
    gw_stream stream = gpu_count > 0 ? new_stream() : READY;
    mpi_spy.sends = 0;
    for (int step = 0; step < STEPS; step++) {
        fill_now(&s->send, from_rank(world_rank) + step);
        run_step(s->plan, step + world_rank, stream);
        CHECK_HOLDS(&s->recv, from_rank(PEER) + step);
    }
    if (stream != READY)
        MUST(gw_stream_destroy(stream));
    CHECK_EQ(mpi_spy.sends % STEPS, 0);
    return mpi_spy.sends / STEPS;
}

static int messages_of(gw_memory memory, layout_kind layout, int64_t count)
{
    swap s = new_swap(memory, layout, count, GW_ANY_TAG);
    int messages = check_swaps(&s);
    free_swap(&s);
    return messages;
}

UNIT(every_kind_of_memory_in_every_mode_takes_no_message)
{
    for (int i = 0; i < memory_count; i++) {
        check_step("%s", memory_name(memories[i]));
        CHECK_EQ(messages_of(memories[i], STEPPED, COUNT), 0);
        CHECK_TEXT(query("protocol"), "node");
    }
}

UNIT(pair_that_differs_in_memory_or_settings_uses_mpi)
{
    NEED_GPU();
    CHECK_EQ(messages_of(world_rank == 1 ? GW_MEMORY_HOST : GW_MEMORY_DEVICE, STEPPED, COUNT),
             world_rank < 2);
    if (world_rank == 2)
        MUST(gw_configure("route", "packed"));
    CHECK_EQ(messages_of(GW_MEMORY_HOST, STEPPED, COUNT), world_rank >= 2);
    MUST(gw_configure("route", NULL));
}

UNIT(large_contiguous_link_is_left_to_mpis_single_copy)
{
    CHECK_EQ(messages_of(GW_MEMORY_HOST, CONTIGUOUS, COUNT), 0);
    CHECK_EQ(messages_of(GW_MEMORY_HOST, CONTIGUOUS, 1 << 16), 1);
    gw_route routes[2];
    MUST(gw_route_last(&routes[0], &routes[1]));
    CHECK(routes[0] == GW_ROUTE_DIRECT && routes[1] == GW_ROUTE_DIRECT);
}

static void set_limit(int resource, rlim_t limit, struct rlimit *before)
{
    CHECK_EQ(getrlimit(resource, before), 0);
    CHECK_EQ(setrlimit(resource, &(struct rlimit){limit, before->rlim_max}), 0);
}

/* Rank 1 can make no shared memory. Rank 2 has some, but can open no more, and so not its peer's.
 */
UNIT(pair_without_shared_memory_uses_mpi)
{
    struct rlimit before;
    int resource = world_rank == 1 ? RLIMIT_FSIZE : RLIMIT_NOFILE;
    array own = my_numbers(STEPPED, COUNT);
    gw_link link = {sizeof link, .peer = 0, &own.view, &own.view};
    gw_request keeps_a_slab = GW_NULL;
    for (int round = 0; round < 2; round++) {
        MUST(gw_progress());
        barrier();
        MUST(gw_scratch_trim());
    }
    if (world_rank == 2)
        MUST(gw_exchange_init(1, &link, sizeof link, GW_ANY_TAG, GW_COMM_SELF, &keeps_a_slab));
    if (world_rank == 1 || world_rank == 2)
        set_limit(resource, 0, &before);
    swap s = new_swap(GW_MEMORY_HOST, STEPPED, COUNT, GW_ANY_TAG);
    if (world_rank == 1 || world_rank == 2)
        CHECK_EQ(setrlimit(resource, &before), 0);
    CHECK_EQ(check_swaps(&s), 1);
    free_swap(&s);
    MUST(gw_release(keeps_a_slab));
    FINISH(&own);
}

UNIT(pair_without_ipc_uses_mpi)
{
    NEED_SIM();
    for (int round = 0; round < 3; round++) {
        MUST(gw_progress());
        barrier();
        MUST(gw_scratch_trim());
    }
    if (world_rank == 1 || world_rank == 2)
        sim.fail_call(world_rank == 1 ? "hipIpcGetMemHandle" : "hipIpcOpenMemHandle", 1, 0);
    swap s = new_swap(GW_MEMORY_DEVICE, STEPPED, COUNT, GW_ANY_TAG);
    sim.cancel_failures();
    CHECK_EQ(check_swaps(&s), 1);
    free_swap(&s);
}

/* Rank 1 has its arrays on the host, so each other rank has one message by MPI, among three not. */
static void check_both_sorts(gw_memory usual, gw_memory of_rank_1, gw_stream stream)
{
    array sends[MAX_RANKS] = {0};
    array recvs[MAX_RANKS] = {0};
    gw_link links[MAX_RANKS];
    gw_request plan;
    for (int peer = 0; peer < world_size; peer++) {
        gw_memory memory = world_rank == 1 && peer != 3 ? of_rank_1 : usual;
        sends[peer] = numbers_in(memory, peer % 2 ? BLOCK : STEPPED, COUNT, 0);
        recvs[peer] = numbers_in(memory, REVERSED, COUNT, 0);
        links[peer] = (gw_link){sizeof *links, .peer = peer, &sends[peer].view, &recvs[peer].view};
    }
    MUST(gw_exchange_init(world_size, links, sizeof *links, GW_ANY_TAG, WORLD, &plan));
    for (int step = 0; step < STEPS; step++) {
        for (int peer = 0; peer < world_size; peer++)
            fill_now(&sends[peer], from_rank(world_rank) + 100 * peer + step);
        mpi_spy.sends = 0;
        sim.reset_counters();
        run_step(plan, step, stream);
        CHECK_EQ(mpi_spy.sends, world_rank == 1 ? 2 : world_rank != 3);
        CHECK(sim.counter("launches") <= 2);
        for (int peer = 0; peer < world_size; peer++)
            CHECK_HOLDS(&recvs[peer], from_rank(peer) + 100 * world_rank + step);
    }
    MUST(gw_release(plan));
    for (int peer = 0; peer < world_size; peer++) {
        FINISH(&sends[peer]);
        FINISH(&recvs[peer]);
    }
}

UNIT(one_plan_has_peers_of_both_sorts)
{
    NEED_SIM();
    gw_stream stream = new_stream();
    check_both_sorts(GW_MEMORY_DEVICE, GW_MEMORY_HOST, stream);
    check_both_sorts(GW_MEMORY_HOST, GW_MEMORY_DEVICE, stream);
    MUST(gw_stream_destroy(stream));
}

static gw_request one_way(array *a, int32_t tag)
{
    gw_request plan;
    bool sends = world_rank % 2 == 0;
    gw_link link = {sizeof link, .peer = PEER, sends ? &a->view : NULL, sends ? NULL : &a->view};
    MUST(gw_exchange_init(1, &link, sizeof link, tag, WORLD, &plan));
    return plan;
}

/* Each step has an array of its own, so that the sender can enqueue all at once. */
static void check_sender_ahead(gw_memory memory, gw_stream stream)
{
    enum { AHEAD = 12 };
    bool sends = world_rank % 2 == 0;
    array arrays[AHEAD];
    for (int step = 0; step < AHEAD; step++)
        arrays[step] = numbers_in(memory, STEPPED, COUNT, sends ? 100 * step : -COUNT);
    gw_request plan = one_way(&arrays[0], GW_ANY_TAG);
    for (int step = 0; step < AHEAD; step++) {
        if (step > 0)
            MUST(gw_rebind(plan, 1, &arrays[step - 1].view, &arrays[step].view, sizeof(gw_view)));
        if (!sends && step % 4 == 0)
            usleep(2000);
        if (!sends && step % 4 == 2 && stream != READY && sim.version)
            sim.stream_delay(stream, 2);
        if (sends || step % 2 == 0)
            MUST(gw_enqueue(plan, stream, NULL));
        else
            run_plan(plan, PERSISTENT, stream);
    }
    if (stream != READY)
        MUST(gw_stream_synchronize(stream));
    MUST(gw_release(plan));
    for (int step = 0; step < AHEAD; step++)
        FINISH_WITH(&arrays[step], 100 * step);
}

UNIT(sender_that_is_far_ahead_overwrites_nothing)
{
    check_sender_ahead(GW_MEMORY_HOST, READY);
    if (gpu_count == 0)
        return;
    gw_stream stream = new_stream();
    check_sender_ahead(GW_MEMORY_HOST, stream);
    check_sender_ahead(GW_MEMORY_DEVICE, stream);
    MUST(gw_stream_destroy(stream));
}

UNIT(message_outlives_its_senders_plan_and_none_waits_for_a_released_receiver)
{
    bool sends = world_rank % 2 == 0;
    array a = my_numbers(STEPPED, COUNT);
    gw_request plans[2] = {one_way(&a, GW_ANY_TAG), one_way(&a, GW_ANY_TAG)};
    if (sends)
        MUST(gw_run(plans[0], READY, NULL));
    MUST(gw_release(plans[!sends]));
    MUST(gw_progress());
    MUST(gw_scratch_trim());
    barrier();
    CHECK_EQ(messages_of(usual_memory, STEPPED, COUNT), 0); /* it must not get the same slots */
    for (int step = 0; step < (sends ? STEPS : 1); step++)
        MUST(gw_run(plans[sends], READY, NULL));
    MUST(gw_release(plans[sends]));
    FINISH_WITH(&a, from_rank(world_rank & ~1));
}

UNIT(second_plan_with_a_tag_hands_both_over_to_mpi)
{
    swap first = new_swap(usual_memory, STEPPED, COUNT, TAG);
    CHECK_EQ(check_swaps(&first), 0);
    swap second = new_swap(usual_memory, BLOCK, COUNT, TAG);
    CHECK_EQ(check_swaps(world_rank % 2 ? &first : &second), 1);
    CHECK_EQ(check_swaps(world_rank % 2 ? &second : &first), 1);
    free_swap(&first);
    free_swap(&second);
    swap alone_again = new_swap(usual_memory, STEPPED, COUNT, TAG);
    CHECK_EQ(check_swaps(&alone_again), 0);
    free_swap(&alone_again);
}

/* One rank has started the first plan before there is a second, which the other then runs. */
UNIT(run_that_is_under_way_matches_a_later_plan_with_its_tag)
{
    bool is_early = world_rank == 0 || world_rank == 3;
    swap first = new_swap(usual_memory, STEPPED, COUNT, TAG);
    fill_now(&first.send, from_rank(world_rank));
    if (is_early)
        MUST(gw_start(first.plan, READY));
    swap second = new_swap(usual_memory, BLOCK, COUNT, TAG);
    fill_now(&second.send, from_rank(world_rank) + 100);
    MUST(gw_start(second.plan, READY));
    if (!is_early)
        MUST(gw_start(first.plan, READY));
    MUST(gw_waitall(2, (gw_request[]){first.plan, second.plan}, NULL, 0));
    CHECK_HOLDS(&first.recv, from_rank(PEER) + 100);
    CHECK_HOLDS(&second.recv, from_rank(PEER));
    CHECK_EQ(check_swaps(&first), 1);
    free_swap(&first);
    free_swap(&second);
}

UNIT(thousands_of_plans_take_a_few_descriptors_and_mappings)
{
    enum { PLANS = 2000, FEW = 16 };
    int32_t(*numbers)[2] = allocate(PLANS * sizeof *numbers);
    gw_request *plans = allocate(PLANS * sizeof *plans);
    gw_buffer buffer;
    MUST(gw_buffer_wrap(numbers, PLANS * sizeof *numbers, GW_MEMORY_HOST, GW_DEVICE_AUTO, 0, NULL,
                        &buffer));
    int files = open_files();
    int mappings = segments_now().count;
    for (int i = 0; i < PLANS; i++) {
        gw_view views[2] = {host_view(numbers, GW_I32, 2 * PLANS)};
        views[0].buffer = buffer;
        views[1] = views[0];
        MUST(gw_view_slice(&views[0], 0, 2 * i, 1, 1));
        MUST(gw_view_slice(&views[1], 0, 2 * i + 1, 1, 1));
        gw_link link = {sizeof link, .peer = PEER, &views[0], &views[1]};
        numbers[i][0] = PLANS * world_rank + i;
        MUST(gw_exchange_init(1, &link, sizeof link, GW_ANY_TAG, WORLD, &plans[i]));
    }
    CHECK(open_files() <= files + FEW);
    CHECK(segments_now().count <= mappings + FEW);
    mpi_spy.sends = 0;
    MUST(gw_startall(PLANS, plans, READY));
    MUST(gw_waitall(PLANS, plans, NULL, 0));
    CHECK_EQ(mpi_spy.sends, 0);
    for (int i = 0; i < PLANS; i++) {
        CHECK_EQ(numbers[i][1], PLANS * PEER + i);
        MUST(gw_release(plans[i]));
    }
    MUST(gw_release(buffer));
    MUST(gw_progress());
    barrier();
    MUST(gw_scratch_trim());
    CHECK(open_files() <= files);
    CHECK(segments_now().count <= mappings);
    free(plans);
    free(numbers);
}

UNIT(receives_are_posted_before_the_stream_is_waited_for)
{
    NEED_HELD_STREAMS();
    MUST(gw_configure("route", "staged"));
    swap s = new_swap(GW_MEMORY_DEVICE, STEPPED, COUNT, GW_ANY_TAG);
    gw_stream stream = new_stream();
    for (int step = 0; step < 2; step++) {
        fill_now(&s.send, from_rank(world_rank) + step);
        sim.stream_hold(stream);
        mpi_spy.count = mpi_spy.sends = 0;
        MUST(gw_start(s.plan, stream));
        CHECK_EQ(mpi_spy.count, 1);
        CHECK_EQ(mpi_spy.sends, 0);
        sim.stream_release(stream);
        MUST(gw_wait(&s.plan, NULL));
        CHECK_EQ(mpi_spy.count, 2);
        CHECK_HOLDS(&s.recv, from_rank(PEER) + step);
    }
    MUST(gw_stream_destroy(stream));
    free_swap(&s);
    MUST(gw_configure("route", NULL));
}
