/* Exchange plans: lists of a peer, a view to send and a view to receive. */
#include "grid.h"
#include "mpispy.h"

static gw_link link_to(int32_t peer, const gw_view *send, const gw_view *recv)
{
    return (gw_link){.size = sizeof(gw_link), .peer = peer, .send = send, .recv = recv};
}

static gw_status make_plan(int count, const gw_link *links, gw_request *plan)
{
    return gw_exchange_init(count, links, sizeof links[0], 9, WORLD, plan);
}

/* Three links to every rank, this one included, with the peers interleaved. */
UNIT(whole_list_takes_one_launch_each_way_and_no_message_within_a_node)
{
    enum { LINKS = 12 };
    for (call_mode mode = PERSISTENT; in_mode(mode); mode = next_plan_mode(mode)) {
        array sends[LINKS];
        array recvs[LINKS];
        gw_link links[LINKS];
        for (int i = 0; i < LINKS; i++) {
            int64_t count = 6 + 5 * (i / 4);
            sends[i] =
                numbers_in(usual_memory, i % SEND_LAYOUTS, count, from_rank(world_rank) + 50 * i);
            recvs[i] = blank((i + 5) % RECV_LAYOUTS, count);
            links[i] = link_to(i % 4, &sends[i].view, &recvs[i].view);
        }
        gw_request plan;
        MUST(make_plan(LINKS, links, &plan));
        mpi_spy.sends = 0;
        if (sim.version)
            sim.reset_counters();
        run_plan(plan, mode, NULL);
        CHECK_EQ(mpi_spy.sends, 0);
        if (sim.version)
            CHECK_EQ(sim.counter("launches"), memory_is_on_gpu(usual_memory) ? 2 : 0);
        MUST(gw_release(plan));
        for (int i = 0; i < LINKS; i++) {
            FINISH_WITH(&recvs[i], from_rank(i % 4) + 50 * (i / 4 * 4 + world_rank));
            FINISH(&sends[i]);
        }
    }
}

enum { NX = 5, NY = 4 };

static int32_t ocean_value(int x, int y, int step)
{
    return 10000 * step + 100 * y + x;
}

/* The top row is a halo, which across the fold shows the row below it from the far end. */
static void write_ocean(array *a, int32_t ranks, int step, bool with_halo)
{
    for (int i = 0; i < NX * NY; i++) {
        int x = world_rank * NX + i % NX;
        int y = i / NX;
        int32_t value = y < NY - 1  ? ocean_value(x, y, step)
                        : with_halo ? ocean_value(ranks * NX - 1 - x, NY - 2, step)
                                    : -1;
        write_numbers(a, i, 1, value);
    }
}

static void check_fold(gw_comm comm, int32_t ranks, call_mode mode)
{
    const gw_view shape = {
        .type = GW_I32, .axes = 2, .extent = {NX, NY}, .stride = {4, 4 * NX}, .bytes = 4 * NX * NY};
    array arrays[2] = {array_new(usual_memory, shape), array_new(usual_memory, shape)};
    array_wrap(&arrays[0]);
    array_wrap(&arrays[1]);
    gw_view edge = arrays[0].view;
    gw_view halo = arrays[0].view;
    MUST(gw_view_slice(&edge, 1, NY - 2, 1, 1));
    MUST(gw_view_slice(&edge, 0, NX - 1, NX, -1));
    MUST(gw_view_slice(&halo, 1, NY - 1, 1, 1));
    gw_link link = link_to(ranks - 1 - world_rank, &edge, &halo);
    gw_request plan;
    MUST(gw_exchange_init(1, &link, sizeof link, 0, comm, &plan));
    for (int step = 0; step < 4; step++) {
        array *now = &arrays[step % 2];
        write_ocean(now, ranks, step, false);
        array_upload(now);
        run_plan(plan, mode, NULL);
        write_ocean(now, ranks, step, true);
        CHECK_ARRAY(now);
        MUST(gw_rebind(plan, 1, &now->view, &arrays[1 - step % 2].view, sizeof(gw_view)));
    }
    MUST(gw_release(plan));
    FINISH(&arrays[0]);
    FINISH(&arrays[1]);
}

/* With an odd number of ranks, the middle one folds onto itself. */
UNIT(reversed_view_crosses_a_polar_fold_while_the_arrays_are_swapped)
{
    for (int32_t ranks = 1; ranks <= 4; ranks++) {
        grid g = new_grid(1, &ranks, 0);
        for (call_mode mode = PERSISTENT; in_mode(mode); mode = next_plan_mode(mode))
            if (g.comm)
                check_fold(g.comm, ranks, mode);
        MUST(gw_release(g.comm));
    }
}

UNIT(tags_pair_the_views_of_one_peer_whatever_their_order)
{
    array sends[2] = {my_numbers(STEPPED, 4), numbers_in(usual_memory, BLOCK, 6, 70 + world_rank)};
    array recvs[2] = {blank(REVERSED, 6), blank(CONTIGUOUS, 4)};
    gw_link links[2];
    for (int i = 0; i < 2; i++) {
        links[i] = link_to(PEER, &sends[i].view, &recvs[i].view);
        links[i].send_tag = i;
        links[i].recv_tag = 1 - i;
    }
    gw_request plan;
    MUST(make_plan(2, links, &plan));
    run_plan(plan, PERSISTENT, NULL);
    MUST(gw_release(plan));
    FINISH_WITH(&recvs[0], 70 + PEER);
    FINISH_WITH(&recvs[1], from_rank(PEER));
    FINISH(&sends[0]);
    FINISH(&sends[1]);
}

UNIT(links_may_go_one_way_or_nowhere)
{
    for (call_mode mode = PERSISTENT; in_mode(mode); mode = next_plan_mode(mode)) {
        array send = my_numbers(BLOCK, 24);
        array recv = blank(STEPPED, 24);
        array untouched = blank(STEPPED, 24);
        const gw_link links[] = {
            link_to(world_rank < 3 ? world_rank + 1 : GW_PROC_NULL, &send.view, NULL),
            link_to(world_rank > 0 ? world_rank - 1 : GW_PROC_NULL, NULL, &recv.view),
            link_to(GW_PROC_NULL, &send.view, &untouched.view),
        };
        gw_request plans[2];
        MUST(make_plan(LENGTH(links), links, &plans[0]));
        MUST(make_plan(0, links, &plans[1]));
        for (int i = 0; i < 2; i++) {
            run_plan(plans[i], mode, NULL);
            MUST(gw_release(plans[i]));
        }
        write_numbers(&recv, 0, world_rank > 0 ? 24 : 0, from_rank(world_rank - 1));
        FINISH(&recv);
        FINISH(&untouched);
        FINISH(&send);
    }
}

UNIT(same_view_twice_is_replaced)
{
    for (call_mode mode = PERSISTENT; in_mode(mode); mode = next_plan_mode(mode)) {
        array a = my_numbers(CONTIGUOUS, 20000);
        gw_link link = link_to(PEER, &a.view, &a.view);
        gw_request plan;
        MUST(make_plan(1, &link, &plan));
        run_plan(plan, mode, NULL);
        MUST(gw_release(plan));
        FINISH_WITH(&a, from_rank(PEER));
    }
}

UNIT(sizes_that_disagree_fail_on_both_ranks_of_that_pair_alone)
{
    array send = my_numbers(STEPPED, 6);
    array recv = blank(STEPPED, world_rank == 1 ? 7 : 6);
    gw_link link = link_to(PEER, &send.view, &recv.view);
    gw_request plan = GW_NULL;
    gw_status status = make_plan(1, &link, &plan);
    if (world_rank < 2) {
        CHECK_FAILS(status, GW_ERR_MISMATCH, "gw_exchange_init", "24", "28");
        CHECK_EQ(plan, GW_NULL);
    } else {
        MUST(status);
        run_plan(plan, PERSISTENT, NULL);
        write_numbers(&recv, 0, 6, from_rank(PEER));
    }
    MUST(gw_release(plan));
    check_line_is_clear();
    FINISH(&recv);
    FINISH(&send);
}

UNIT(wrong_links_are_errors)
{
    array a = my_numbers(STEPPED, 6);
    array b = blank(STEPPED, 6);
    gw_view borrowed = a.view;
    borrowed.buffer = GW_NULL;
    gw_view part = a.view;
    MUST(gw_view_slice(&part, 0, 1, 5, 1));
    const gw_link twice[] = {link_to(PEER, &a.view, &b.view), link_to(PEER, &a.view, &b.view)};
    const gw_link each[] = {link_to(PEER, &a.view, &part), link_to(4, &a.view, &b.view),
                            link_to(PEER, &borrowed, &b.view)};
    gw_request plan = GW_NULL;
    CHECK_FAILS(make_plan(2, twice, &plan), GW_ERR_OVERLAP, "gw_exchange_init");
    CHECK_FAILS(make_plan(1, &each[0], &plan), GW_ERR_OVERLAP, "gw_exchange_init");
    CHECK_FAILS(make_plan(1, &each[1], &plan), GW_ERR_RANK, "gw_exchange_init", "4");
    CHECK_FAILS(make_plan(1, &each[2], &plan), GW_ERR_ARGUMENT, "gw_exchange_init", "buffer");
    CHECK_FAILS(make_plan(1, NULL, &plan), GW_ERR_ARGUMENT, "gw_exchange_init", "links");
    CHECK_EQ(plan, GW_NULL);
    check_line_is_clear();
    FINISH(&a);
    FINISH(&b);
}

UNIT(plan_released_in_flight_still_completes)
{
    NEED_SIM();
    enum { TOKEN = 91 };
    gw_stream stream = new_stream();
    for (call_mode mode = PERSISTENT; in_mode(mode); mode = next_plan_mode(mode)) {
        array send = blank(BLOCK, 24);
        array recv = blank(STEPPED, 24);
        gw_view dropped = owned_by(recv, TOKEN).view;
        gw_link link = link_to(PEER, &send.view, &dropped);
        driver d = new_driver(mode, stream);
        MUST(make_plan(1, &link, &d.persistent));
        MUST(gw_release(dropped.buffer));
        fill_late(&send, from_rank(world_rank), stream, LATE_MS);
        MUST(driver_run(&d));
        if (mode == PERSISTENT)
            CHECK_FAILS(driver_run(&d), GW_ERR_STATE, "gw_start", "active");
        driver_release(&d);
        CHECK_EQ(await_tokens(), TOKEN);
        FINISH_WITH(&recv, from_rank(PEER));
        FINISH(&send);
    }
    MUST(gw_stream_destroy(stream));
}

UNIT(plans_with_tags_of_their_own_can_start_in_any_order)
{
    array arrays[2];
    gw_request plans[2];
    for (int i = 0; i < 2; i++) {
        arrays[i] = numbers_in(usual_memory, STEPPED, 6, from_rank(world_rank) + 100 * i);
        gw_link link = link_to(PEER, &arrays[i].view, &arrays[i].view);
        MUST(gw_exchange_init(1, &link, sizeof link, GW_ANY_TAG, WORLD, &plans[i]));
    }
    for (int i = 0; i < 2; i++)
        MUST(gw_start(plans[(world_rank + i) % 2], READY));
    MUST(gw_waitall(2, plans, NULL, 0));
    for (int i = 0; i < 2; i++) {
        MUST(gw_release(plans[i]));
        FINISH_WITH(&arrays[i], from_rank(PEER) + 100 * i);
    }
}
