/* Small calls, made for callgrind to count. ../instructions.py reads what it writes. */
#include "../c/arrays.h"
#include "rows.h"
#include "tally.h"

#include <string.h>

enum { WARM_UP = 100, CALLS = 1000 };

/* Callgrind counts only inside this function, and writes a file each time that it returns. */
__attribute__((noipa)) static void counted_calls(void (*call)(void *work), vectors *v)
{
    for (int i = 0; i < CALLS; i++)
        call(v);
}

/* `which` is CALL/MEMORY. Device arrays come with a stream, which is idle. */
void row_instructions(const char *which)
{
    void (*call)(void *) = strstr(which, "sendrecv/")   ? sendrecv_by_gangway
                           : strstr(which, "requests/") ? requests_by_gangway
                                                        : allreduce_by_gangway;
    bool on_device = strstr(which, "/device") != NULL;
    vectors host = vectors_new(sizeof(double));
    vectors v = host;
    need_simulator();
    if (on_device) {
        v.send_view = with_buffer(vector_in(GW_MEMORY_DEVICE, 1));
        v.recv_view = with_buffer(vector_in(GW_MEMORY_DEVICE, 1));
        MUST(gw_copy(v.send_view.base, host.send, sizeof(double), NULL));
        MUST(gw_stream_create(&v.stream));
    }
    for (int i = 0; i < WARM_UP; i++)
        call(&v);
    counted_calls(call, &v);

    gw_route routes[2];
    MUST(gw_route_last(&routes[0], &routes[1]));
    report_count("calls", CALLS);
    report_note("%s", gw_route_name(routes[0]));
    if (on_device) {
        MUST(gw_copy(host.recv, v.recv_view.base, sizeof(double), NULL));
        MUST(gw_stream_destroy(v.stream));
        for (int i = 0; i < 2; i++) {
            const gw_view *view = i ? &v.recv_view : &v.send_view;
            MUST(gw_release(view->buffer));
            MUST(gw_free(GW_MEMORY_DEVICE, view->base));
        }
    }
    if (!(call == allreduce_by_gangway ? holds_sum : holds_peers_data)(&host))
        die("the result is wrong");
    vectors_free(&host);
}
