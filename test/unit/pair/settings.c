/* Settings, forced routes and the log. */
#include <stdlib.h>
#include <sys/mman.h>

#include "unit.h"

UNIT(configure_overrides_a_setting_and_null_restores_it)
{
    CHECK_TEXT(query("route"), "auto");
    MUST(gw_configure("route", "staged"));
    CHECK_TEXT(query("route"), "staged");
    MUST(gw_configure("route", NULL));
    CHECK_TEXT(query("route"), "auto");
}

UNIT(bad_setting_is_refused_with_the_choices)
{
    CHECK_FAILS(gw_configure("route", "scenic"), GW_ERR_SETTING, "GANGWAY_ROUTE", "scenic",
                "direct, packed, staged");
    CHECK_TEXT(query("route"), "auto");
    CHECK_FAILS(gw_configure("rout", "auto"), GW_ERR_SETTING, "\"rout\"");
    CHECK_FAILS(gw_configure("aware", "p2p,magic"), GW_ERR_SETTING, "magic", "reduce_scatter");
    static const char *const chunks[] = {
        "63", "268435457", "1G", "-1", "4X", "M", "99999999999999999999", "9999999T"};
    for (int i = 0; i < LENGTH(chunks); i++)
        CHECK_FAILS(gw_configure("chunk", chunks[i]), GW_ERR_SETTING, "GANGWAY_CHUNK", chunks[i]);
    CHECK_FAILS(gw_query("mpi.colour", 8, (char[8]){0}), GW_ERR_ARGUMENT, "mpi.colour");
}

UNIT(misspelt_name_or_value_is_answered_with_the_nearest)
{
    CHECK_FAILS(gw_configure("rout", "auto"), GW_ERR_SETTING, "did you mean ROUTE?");
    CHECK_FAILS(gw_configure("GANGWAY_CACHE", "x"), GW_ERR_SETTING, "did you mean CACHE_DIR?");
    CHECK_FAILS(gw_configure("colour", "x"), GW_ERR_SETTING, "the settings are ROUTE, ");
    CHECK_FAILS(gw_configure("route", "stagde"), GW_ERR_SETTING, "did you mean staged?");
    CHECK_FAILS(gw_configure("route", "staged,HEPA"), GW_ERR_SETTING, "did you mean heap?");
    CHECK_FAILS(gw_configure("aware", "p2p, reducescatter"), GW_ERR_SETTING,
                "did you mean reduce_scatter?");
    CHECK_FAILS(gw_configure("log", "nome"), GW_ERR_SETTING, "did you mean none?");
    CHECK_FAILS(gw_configure("route", "scenic"), GW_ERR_SETTING, "\"scenic\"; it must be");
}

UNIT(letter_case_and_units_of_size_are_free)
{
    static const char *const chunks[] = {"64",  "64b",  "64K", "64 KiB",
                                         "1mb", "4MiB", "64M", "64MiB"};
    for (int i = 0; i < LENGTH(chunks); i++)
        CHECK_EQ(gw_configure("Chunk", chunks[i]), GW_OK);
    MUST(gw_configure("chunk", NULL));
    setenv("gangway_Route", " Staged ", 1);
    MUST(gw_configure("route", NULL));
    CHECK_TEXT(query("route"), "Staged");
    CHECK_TEXT(query("settings.unknown"), "none");
    unsetenv("gangway_Route");
    MUST(gw_configure("route", NULL));
}

UNIT(route_fact_needs_a_class_and_a_kind_of_memory)
{
    CHECK_TEXT(query("route.move.pinned"), "direct: every MPI takes host memory");
    static const char *const keys[] = {"route.", "route.p2p", "route.p2p.", "route.all.host"};
    for (int i = 0; i < LENGTH(keys); i++)
        CHECK_FAILS(gw_query(keys[i], 8, (char[8]){0}), GW_ERR_ARGUMENT, "route.CLASS.MEMORY");
}

UNIT(query_cuts_its_answer_to_fit)
{
    char text[] = "#####";
    MUST(gw_query("route", 3, text));
    CHECK(memcmp(text, "au\0##", sizeof text) == 0);
}

static void check_routes(gw_route send, gw_route recv)
{
    gw_route routes[2];
    MUST(gw_route_last(&routes[0], &routes[1]));
    CHECK_TEXT(gw_route_name(routes[0]), gw_route_name(send));
    CHECK_TEXT(gw_route_name(routes[1]), gw_route_name(recv));
}

UNIT(unaware_mpi_gets_staged_data_or_the_call_fails)
{
    NEED_GPU();
    MUST(gw_configure("aware", "none"));
    array send = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 8, from_rank(world_rank));
    array recv = numbers_in(GW_MEMORY_DEVICE, STEPPED, 8, 0);
    static const char *const forced[] = {"direct", "packed"};
    for (int i = 0; i < LENGTH(forced); i++) {
        MUST(gw_configure("route", forced[i]));
        CHECK_FAILS(gw_sendrecv(&send.view, PEER, 0, &recv.view, PEER, 0, WORLD, NULL, NULL),
                    GW_ERR_UNSUPPORTED, "gw_sendrecv", "GANGWAY_ROUTE", forced[i], "device memory");
    }
    CHECK_ARRAY(&recv);
    MUST(gw_configure("route", NULL));
    swap_with_peer(&send, &recv, NULL);
    check_routes(GW_ROUTE_STAGED, GW_ROUTE_STAGED);
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
    MUST(gw_configure("aware", NULL));
}

UNIT(awareness_can_be_granted_to_one_class_of_call)
{
    NEED_GPU();
    /* The host can touch managed memory, so granting too much does no harm. */
    MUST(gw_configure("aware", "move"));
    array a = numbers_in(GW_MEMORY_MANAGED, CONTIGUOUS, 8, from_rank(world_rank));
    MUST(gw_allreduce(&a.view, &a.view, GW_MAX, WORLD, NULL));
    check_routes(GW_ROUTE_STAGED, GW_ROUTE_STAGED);
    MUST(gw_bcast(&a.view, 0, GW_COMM_SELF, NULL));
    check_routes(GW_ROUTE_DIRECT, GW_ROUTE_NONE);
    FINISH_WITH(&a, from_rank(1));
    MUST(gw_configure("aware", NULL));
}

UNIT(kernels_can_be_turned_off)
{
    NEED_SIM();
    MUST(gw_configure("kernels", "off"));
    array send = numbers_in(GW_MEMORY_DEVICE, BLOCK, 240, from_rank(world_rank));
    array recv = numbers_in(GW_MEMORY_DEVICE, STEPPED, 240, 0);
    sim.reset_counters();
    swap_with_peer(&send, &recv, NULL);
    CHECK_EQ(sim.counter("launches"), 0);
    /* Within a device, CUDA may refuse a 2D copy for its pitch. Each row is then a copy. */
    CHECK(gpu_is_cuda() || sim.counter("copies") < 24);
    CHECK_TEXT(query("device.kernels"), "copies");
    MUST(gw_configure("kernels", NULL));
    CHECK_TEXT(query("device.kernels"), gpu_is_cuda() ? "nvrtc" : "hiprtc");
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}

/* What an allreduce prints. */
static const char *log_of_allreduce(const array *send, const array *recv)
{
    static char text[2048];
    int file = memfd_create("log", 0);
    int saved = dup(STDERR_FILENO);
    dup2(file, STDERR_FILENO);
    gw_status status = gw_allreduce(&send->view, &recv->view, GW_MAX, WORLD, NULL);
    (void)fflush(stderr);
    dup2(saved, STDERR_FILENO);
    MUST(status);
    memset(text, 0, sizeof text);
    CHECK(pread(file, text, sizeof text - 1, 0) >= 0);
    close(file);
    close(saved);
    return text;
}

UNIT(log_names_the_route_of_each_side_and_why)
{
    NEED_GPU();
    MUST(gw_configure("aware", "none"));
    array send = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 1024, 1);
    array recv = numbers_in(GW_MEMORY_HOST, STEPPED, 1024, 0);
    CHECK_TEXT(log_of_allreduce(&send, &recv), "");
    MUST(gw_configure("log", "route"));
    const char *log = log_of_allreduce(&send, &recv);
    MUST(gw_configure("log", NULL));
    CHECK_CONTAINS(log, world_rank == 0 ? "gangway[0]: " : "gangway[1]: ");
    CHECK_CONTAINS(log, "gw_allreduce: send staged (device memory, 4096 bytes): ");
    CHECK_CONTAINS(log, "GANGWAY_AWARE");
    CHECK_CONTAINS(log, "gw_allreduce: recv packed (host memory, 4096 bytes): ");
    FINISH_WITH(&recv, 1);
    FINISH(&send);
    MUST(gw_configure("aware", NULL));
}

UNIT(ranks_with_different_chunk_sizes_agree_on_one)
{
    MUST(gw_configure("chunk", world_rank == 0 ? "100" : "1K"));
    gw_comm comm;
    MUST(gw_comm_dup(WORLD, &comm));
    for (int round = 0; round < 2; round++) {
        array a = my_numbers(world_rank == 0 ? STEPPED : CONTIGUOUS, 700);
        MUST(gw_allreduce(&a.view, &a.view, GW_MAX, comm, NULL));
        FINISH_WITH(&a, from_rank(1));
        /* A later change on one rank must not break the agreement. */
        if (world_rank == 0)
            MUST(gw_configure("chunk", NULL));
    }
    MUST(gw_configure("chunk", NULL));
    MUST(gw_release(comm));
}
