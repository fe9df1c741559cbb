/* Rank 0 makes a mistake, and both ranks of its pair hear of it. */
#include "lists.h"

enum { COUNT = 10, LISTED = 3 };

static const int64_t sound[LISTED] = {4, 0, 9};

typedef struct pair {
    array a;
    index_list lists[2];
    gw_link links[2];
    gw_request plan;
} pair;

/* The second link receives into `wrong` on rank 0. */
static void pair_open(pair *p, gw_memory memory, gw_type type, const int64_t *wrong, int64_t origin)
{
    p->a = my_numbers(CONTIGUOUS, COUNT);
    p->plan = GW_NULL;
    list_open(&p->lists[0], GW_MEMORY_HOST, CONTIGUOUS, GW_I32, sound, LISTED, origin);
    list_open(&p->lists[1], memory, CONTIGUOUS, type, world_rank == 0 ? wrong : sound, LISTED,
              origin);
    p->links[0] =
        (gw_link){sizeof(gw_link), PEER, .send = &p->a.view, .send_indices = &p->lists[0].indices};
    p->links[1] =
        (gw_link){sizeof(gw_link), PEER, .recv = &p->a.view, .recv_indices = &p->lists[1].indices};
}

static void pair_close(pair *p)
{
    MUST(gw_release(p->plan));
    list_close(&p->lists[0]);
    list_close(&p->lists[1]);
    FINISH(&p->a);
}

static void refuse(pair *p, gw_op op, gw_status expected, const char *words)
{
    CHECK_FAILS(make_plan(2, p->links, op, &p->plan), expected,
                world_rank == 0 ? "" : "rank 0 could not make its part", words);
    CHECK(p->plan == GW_NULL);
    pair_close(p);
}

UNIT(an_index_out_of_bounds_is_named_as_it_was_given)
{
    pair p;
    pair_open(&p, usual_memory, GW_I32, (int64_t[]){1, 10, 2}, 0);
    refuse(
        &p, GW_NULL, GW_ERR_BOUNDS,
        "index 10 (the 2nd of the 2nd link's recv) is outside its array, whose indices are 0 to 9");
    pair_open(&p, GW_MEMORY_HOST, GW_I64, (int64_t[]){1, 2, -1}, 1);
    refuse(
        &p, GW_SUM, GW_ERR_BOUNDS,
        "index 0 (the 3rd of the 2nd link's recv) is outside its array, whose indices are 1 to 10");
    pair_open(&p, GW_MEMORY_HOST, GW_I64, (int64_t[]){INT64_C(1) << 32, 1, 2}, 0);
    refuse(&p, GW_NULL, GW_ERR_BOUNDS, "index 4294967296 (the 1st");
    pair_open(&p, GW_MEMORY_HOST, GW_I32, (int64_t[]){1, -1, 2}, 0);
    refuse(&p, GW_NULL, GW_ERR_BOUNDS, "index -1 (the 2nd");
    pair_open(&p, GW_MEMORY_HOST, GW_I64, (int64_t[]){1, -1, 2}, 0);
    p.lists[1].numbers.view.type = GW_U64;
    refuse(&p, GW_NULL, GW_ERR_BOUNDS, "index 18446744073709551615 (the 2nd");
}

UNIT(without_an_operator_nothing_may_be_received_twice)
{
    pair p;
    pair_open(&p, usual_memory, GW_I32, (int64_t[]){7, 2, 7}, 1);
    refuse(&p, GW_NULL, GW_ERR_OVERLAP,
           "index 8 (the 1st of the 2nd link's recv) and index 8 (the 3rd of the 2nd link's recv)");
    pair_open(&p, GW_MEMORY_HOST, GW_I32, (int64_t[]){7, 2, 5}, 0);
    gw_view slice = p.a.view;
    MUST(gw_view_slice(&slice, 0, 1, LISTED, 1));
    p.links[0].recv = &slice;
    p.links[1].send = &slice;
    refuse(&p, GW_NULL, GW_ERR_OVERLAP,
           "the 1st link's recv and index 2 (the 2nd of the 2nd link's recv)");
}

UNIT(lists_of_the_wrong_form_are_refused)
{
    static const char *const words[] = {"of type f32", "its list of indices is null",
                                        "no array",    "first_axis 1",
                                        "axes 2",      "has size 8"};
    for (int i = 0; i < LENGTH(words); i++) {
        pair p;
        pair_open(&p, GW_MEMORY_HOST, GW_I32, sound, 0);
        int fault = world_rank == 0 ? i : -1;
        gw_indices *indices = &p.lists[1].indices;
        p.lists[1].numbers.view.type = fault == 0 ? GW_F32 : GW_I32;
        indices->list = fault == 1 ? NULL : indices->list;
        p.links[1].recv = fault == 2 ? NULL : &p.a.view;
        indices->first_axis = fault == 3;
        indices->axes = fault == 4 ? 2 : 0;
        indices->size = fault == 5 ? 8 : sizeof *indices;
        refuse(&p, GW_NULL, GW_ERR_ARGUMENT, words[i]);
    }
}

UNIT(an_operator_must_be_built_in_and_fit)
{
    pair p;
    pair_open(&p, GW_MEMORY_HOST, GW_I32, sound, 0);
    refuse(&p, world_rank == 0 ? WORLD : GW_SUM, GW_ERR_ARGUMENT, "built-in operator");
    pair_open(&p, GW_MEMORY_HOST, GW_I32, sound, 0);
    refuse(&p, world_rank == 0 ? GW_MAXLOC : GW_SUM, GW_ERR_MISMATCH,
           "the 2nd link's recv: the operator maxloc");
    pair_open(&p, GW_MEMORY_HOST, GW_I32, sound, 0);
    CHECK_FAILS(gw_combine_init(2, p.links, sizeof(gw_link), GW_NULL, 0, WORLD, &p.plan),
                GW_ERR_ARGUMENT, "built-in operator");
    pair_close(&p);
}

UNIT(receives_may_share_only_whole_elements_of_one_type)
{
    for (int shifted = 0; shifted < 2; shifted++) {
        pair p;
        pair_open(&p, GW_MEMORY_HOST, GW_I32, sound, 0);
        gw_view odd = p.a.view;
        MUST(gw_view_slice(&odd, 0, 3, LISTED, 1));
        odd.offset += world_rank == 0 && shifted;
        odd.type = world_rank == 0 && !shifted ? GW_F32 : GW_I32;
        p.links[0].recv = p.links[1].send = &odd;
        refuse(&p, GW_SUM, GW_ERR_OVERLAP, "not in whole elements of one type");
    }
}

UNIT(lists_of_different_lengths_fail_both_ranks)
{
    pair p;
    pair_open(&p, GW_MEMORY_HOST, GW_I32, sound, 0);
    p.lists[1].numbers.view.extent[0] -= world_rank == 0;
    CHECK_FAILS(make_plan(2, p.links, GW_SUM, &p.plan), GW_ERR_MISMATCH,
                "rank 1 sends 12 bytes to rank 0, which expects 8");
    pair_close(&p);
}

/* The first lies in both arrays, and the second only in the later one. */
UNIT(receives_that_share_an_element_cannot_be_rebound_apart)
{
    array a = my_numbers(CONTIGUOUS, COUNT);
    array others[] = {blank(CONTIGUOUS, 6), blank(CONTIGUOUS, COUNT)};
    gw_view halves[] = {a.view, a.view};
    MUST(gw_view_slice(&halves[0], 0, 0, 6, 1));
    MUST(gw_view_slice(&halves[1], 0, 4, 6, 1));
    gw_link links[] = {{sizeof(gw_link), PEER, &halves[0], .recv = &halves[0]},
                       {sizeof(gw_link), PEER, &halves[1], .recv = &halves[1]}};
    gw_request plan = GW_NULL;
    MUST(make_plan(2, links, GW_MAX, &plan));
    CHECK_FAILS(gw_rebind(plan, 2, (gw_view[]){halves[0], a.view},
                          (gw_view[]){others[0].view, others[1].view}, sizeof(gw_view)),
                GW_ERR_OVERLAP, "share elements");
    MUST(gw_run(plan, READY, NULL));
    MUST(gw_release(plan));
    FINISH_WITH(&a, from_rank(1));
    FINISH(&others[0]);
    FINISH(&others[1]);
}
