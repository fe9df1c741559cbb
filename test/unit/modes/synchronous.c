/* A synchronous send completes only once its receive has begun. */
#include "unit.h"

#include <unistd.h>

enum { DATA_TAG = 1, WORD_TAG = 2, TRIPS = 3, LOOKS = 200 };

static void say(int32_t word)
{
    gw_view view = host_view(&word, GW_I32, 1);
    MUST(gw_send(&view, PEER, WORD_TAG, WORLD, READY));
}

static int32_t hear(void)
{
    int32_t word = 0;
    gw_view view = host_view(&word, GW_I32, 1);
    MUST(gw_recv(&view, PEER, WORD_TAG, WORLD, READY, NULL));
    return word;
}

/* Where the call returns at once, its request must stay open for as long as the peer chooses. */
static void send_and_say_so(call_mode mode, const array *a, gw_stream stream)
{
    driver d = new_driver(mode, stream);
    MUST(DRIVE(&d, ssend, &a->view, PEER, DATA_TAG, WORLD));
    for (int trip = 0; trip < TRIPS && mode_returns_at_once(mode); trip++) {
        int32_t done = 0;
        hear();
        MUST(gw_test(mode == PERSISTENT ? &d.persistent : &d.request, &done, NULL));
        say(done);
    }
    MUST(driver_wait(&d));
    say(1);
    driver_release(&d);
}

/* A probe sees the message without beginning to receive it. */
static void receive_late(call_mode mode, const array *a)
{
    int32_t finished = 0;
    MUST(gw_probe(PEER, DATA_TAG, WORLD, NULL));
    for (int trip = 0; trip < TRIPS && mode_returns_at_once(mode); trip++) {
        say(0);
        CHECK_EQ(hear(), 0);
    }
    for (int look = 0; look < LOOKS && !finished; look++) {
        usleep(10);
        MUST(gw_iprobe(PEER, WORD_TAG, WORLD, &finished, NULL));
    }
    CHECK(!finished);
    MUST(gw_recv(&a->view, PEER, DATA_TAG, WORLD, READY, NULL));
    hear();
}

UNIT(send_waits_for_its_receive_in_every_mode_and_on_every_route)
{
    gw_stream stream = gpu_count > 0 ? new_stream() : NULL;
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        for (int i = 0; i < 5; i++) {
            gw_memory memory = i % 2 && gpu_count > 0 ? GW_MEMORY_DEVICE : GW_MEMORY_HOST;
            array a = numbers_in(memory, i < 2 ? CONTIGUOUS : STEPPED, i < 4 ? 4 : 0,
                                 from_rank(world_rank));
            if (world_rank == 0)
                send_and_say_so(mode, &a, stream);
            else
                receive_late(mode, &a);
            FINISH_WITH(&a, from_rank(0));
        }
    }
    if (stream)
        MUST(gw_stream_destroy(stream));
}

UNIT(send_to_nobody_completes)
{
    array a = my_numbers(STEPPED, 4);
    for (call_mode mode = BLOCKING; in_mode(mode); mode++) {
        driver d = new_driver(mode, NULL);
        CHECK_EQ(DRIVE(&d, ssend, &a.view, GW_PROC_NULL, DATA_TAG, WORLD), GW_OK);
        CHECK_EQ(driver_wait(&d), GW_OK);
        driver_release(&d);
    }
    FINISH(&a);
}
