/* Paths that a program can reach, but no random one does. */
#include "unit.h"

UNIT(message_that_is_taken_and_released_lets_its_sender_finish)
{
    enum { BEYOND_EAGER = 100000 };
    array a = my_numbers(CONTIGUOUS, BEYOND_EAGER);
    int32_t before = (world_rank + world_size - 1) % world_size, done = 0, found = 1;
    gw_request sending = GW_NULL;
    gw_message message = GW_NULL;
    MUST(gw_isend(&a.view, (world_rank + 1) % world_size, 5, WORLD, READY, &sending));
    MUST(gw_mprobe(before, 5, WORLD, &message, NULL));
    MUST(gw_release(message));
    MUST(gw_improbe(before, 5, WORLD, &found, &message, NULL));
    CHECK(!found);
    while (!done)
        MUST(gw_test(&sending, &done, NULL));
    barrier();
    FINISH(&a);
}

UNIT(ranks_that_disagree_on_reproducible_mode_all_fail)
{
    int32_t on = 1;
    if (world_size < 2)
        SKIP("needs 2 ranks");
    CHECK_FAILS(gw_comm_set_reproducible(WORLD, world_rank == 0), GW_ERR_MISMATCH, "some ranks");
    MUST(gw_comm_reproducible(WORLD, &on));
    CHECK_EQ(on, 0);
}

UNIT(counts_of_a_reduce_scatter_must_cover_the_view)
{
    array send = my_numbers(STEPPED, 4), recv = blank(STEPPED, 3);
    CHECK_FAILS(
        gw_reduce_scatter(&send.view, &recv.view, (int64_t[]){3}, GW_SUM, GW_COMM_SELF, READY),
        GW_ERR_MISMATCH, "add up to 3");
    FINISH(&send);
    FINISH(&recv);
}

UNIT(halo_refuses_a_field_given_twice_or_a_missing_axis)
{
    array a = my_numbers(CONTIGUOUS, 8);
    gw_field field = {sizeof field, .view = &a.view, .width = {1}};
    gw_comm ring = GW_NULL;
    gw_request plan = GW_NULL;
    MUST(gw_cart_create(GW_COMM_SELF, 1, (int32_t[]){1}, (int32_t[]){1}, 0, &ring));
    CHECK_FAILS(
        gw_halo_init(2, (gw_field[]){field, field}, sizeof field, GW_HALO_X, 0, ring, &plan),
        GW_ERR_OVERLAP, "once");
    field.first_axis = -1;
    CHECK_FAILS(gw_halo_init(1, &field, sizeof field, GW_HALO_X, 0, ring, &plan), GW_ERR_ARGUMENT,
                "first_axis");
    MUST(gw_release(ring));
    FINISH(&a);
}

UNIT(rebinding_that_is_refused_changes_nothing)
{
    array send = my_numbers(CONTIGUOUS, 8), recv = blank(CONTIGUOUS, 8);
    array other = blank(CONTIGUOUS, 8);
    gw_view half = recv.view, other_half = other.view;
    gw_request copy = GW_NULL;
    MUST(gw_sendrecv_init(&send.view, 0, 0, &recv.view, 0, 0, GW_COMM_SELF, &copy));
    CHECK_FAILS(gw_rebind(copy, 2, (gw_view[]){send.view, recv.view},
                          (gw_view[]){other.view, other.view}, sizeof half),
                GW_ERR_OVERLAP, "overlaps");
    half.extent[0] = other_half.extent[0] = 4;
    CHECK_FAILS(gw_rebind(copy, 1, &half, &other_half, sizeof half), GW_ERR_BOUNDS, "only part");
    MUST(gw_run(copy, READY, NULL));
    MUST(gw_release(copy));
    FINISH(&send);
    FINISH(&other);
    FINISH_WITH(&recv, from_rank(world_rank));
}

UNIT(view_from_a_later_version_is_taken_only_without_new_fields)
{
    array a = my_numbers(REVERSED, 3);
    struct {
        gw_view view;
        int64_t added;
    } later = {a.view, 0};
    later.view.size = sizeof later;
    MUST(gw_bcast(&later.view, 0, GW_COMM_SELF, READY));
    later.added = 1;
    CHECK_FAILS(gw_bcast(&later.view, 0, GW_COMM_SELF, READY), GW_ERR_UNSUPPORTED, "view");
    FINISH(&a);
}
