/* A message that is too long for its receive. The guard bytes round each view show an overrun. */
#include "unit.h"

/* In elements: on both sides of MPI's eager limit, and of the change from a guard to a probe. */
static const struct {
    int room, sent;
} lengths[] = {{0, 3000},    {1, 2},        {1, 3000},     {1024, 2048},
               {4096, 4097}, {5000, 10000}, {5000, 100000}};

static void check_too_long(call_mode mode, array recv, int sent, bool arrives_first)
{
    array send = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, sent, 1);
    gw_request request = GW_NULL;
    driver d = new_driver(mode, READY);
    if (arrives_first) {
        request = start_send(&send, 3, READY);
        MUST(gw_probe(PEER, 3, WORLD, NULL));
    }
    gw_status status = DRIVE_RECEIVING(&d, recv, &recv.view, PEER, 3, WORLD);
    if (!arrives_first) {
        barrier();
        request = start_send(&send, 3, READY);
    }
    CHECK_FAILS(status == GW_OK ? driver_wait(&d) : status, GW_ERR_TRUNCATED, "too long");
    MUST(gw_wait(&request, NULL));
    driver_release(&d);
    array_accept_from(&recv, 0);
    FINISH(&recv);
    FINISH(&send);
}

UNIT(receive_is_not_overrun_in_any_mode_layout_or_memory)
{
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        bool can_wait = mode == NONBLOCKING || mode == PERSISTENT;
        for (int i = 0; i < LENGTH(lengths) * memory_count * 4; i++) {
            int room = lengths[i / 4 / memory_count].room;
            int sent = lengths[i / 4 / memory_count].sent;
            gw_memory memory = memories[i / 4 % memory_count];
            layout_kind layout = i & 1 ? STEPPED : CONTIGUOUS;
            check_step("%s, %d into %d of %s %s memory", mode_name(mode), sent, room,
                       layout_name(layout), memory_name(memory));
            if (i & 2 || can_wait)
                check_too_long(mode, numbers_in(memory, layout, room, -500), sent, i & 2);
        }
    }
    check_line_is_clear();
}

UNIT(plan_is_not_overrun_by_another_with_its_tag)
{
    array send[2];
    array recv[2];
    gw_request plans[2];
    for (int i = 0; i < 2; i++) {
        send[i] = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 1024 << i, 1);
        recv[i] = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 1024 << i, -500);
        gw_link link = {sizeof link, PEER, &send[i].view, .recv = &recv[i].view};
        MUST(gw_exchange_init(1, &link, sizeof link, 9, WORLD, &plans[i]));
    }
    MUST(gw_start(plans[world_rank], READY));
    CHECK_EQ(gw_wait(&plans[world_rank], NULL),
             world_rank == 0 ? GW_ERR_TRUNCATED : GW_ERR_MISMATCH);
    for (int i = 0; i < 2; i++) {
        MUST(gw_release(plans[i]));
        array_accept_from(&recv[i], 0);
        FINISH(&recv[i]);
        FINISH(&send[i]);
    }
}

UNIT(receives_of_more_lengths_than_have_kept_datatypes_are_right)
{
    enum { MOST = 1500 };
    static int32_t sent[MOST + 1], got[MOST + 1];
    for (int count = 1; count <= MOST; count++) {
        gw_view send = host_view(sent, GW_I32, count + count % 2);
        gw_view recv = host_view(got, GW_I32, count);
        sent[count - 1] = count;
        gw_status status = gw_sendrecv(&send, PEER, 0, &recv, PEER, 0, WORLD, READY, NULL);
        CHECK_EQ(status, count % 2 ? GW_ERR_TRUNCATED : GW_OK);
        CHECK(count % 2 || memcmp(sent, got, sizeof got) == 0);
        CHECK_EQ(got[count], 0);
    }
}
