/* GANGWAY_LOG=roctx, with the stand-in in roctx.c. */
#include <dlfcn.h>

#include "unit.h"

UNIT(calls_and_requests_are_ranges)
{
    char *record = dlsym(dlopen("libroctx64.so.4", RTLD_NOW), "roctx_record");
    if (!record)
        give_up("the stand-in for ROCTx is not on the library path");
    array send = my_numbers(CONTIGUOUS, 4);
    array recv = blank(CONTIGUOUS, 4);
    barrier();
    record[0] = 0;
    barrier();
    CHECK_TEXT(record, "");

    MUST(gw_configure("log", "roctx"));
    gw_request request = start_recv(&recv, 0, READY);
    MUST(gw_send(&send.view, PEER, 0, WORLD, READY));
    MUST(gw_wait(&request, NULL));
    MUST(gw_configure("log", NULL));
    CHECK_TEXT(record,
               "+gw_irecv +gw_irecv -gw_irecv +gw_send -gw_send +gw_wait -gw_irecv -gw_wait ");
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}

UNIT(calls_work_without_the_library)
{
    MUST(gw_configure("log", "roctx"));
    check_line_is_clear();
    MUST(gw_configure("log", NULL));
}
