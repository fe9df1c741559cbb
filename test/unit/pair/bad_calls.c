/* Bad ranks, tags, handles, operators and pointers are named, and leave Gangway usable. */
#include <pthread.h>

#include "unit.h"

static int32_t numbers[2];

UNIT(rank_outside_the_communicator_is_refused)
{
    array a = my_numbers(CONTIGUOUS, 2);
    const gw_view *v = &a.view;
    gw_request request = GW_NULL;
    int32_t found;
    static const struct {
        int32_t rank;
        const char *text;
    } bad[] = {{2, "is 2"}, {-5, "is -5"}, {INT32_MAX, "is 2147483647"}};
    for (int i = 0; i < LENGTH(bad); i++) {
        int32_t rank = bad[i].rank;
        const char *text = bad[i].text;
        CHECK_FAILS(gw_send(v, rank, 0, WORLD, NULL), GW_ERR_RANK, "gw_send", "dest", text);
        CHECK_FAILS(gw_recv(v, rank, 0, WORLD, NULL, NULL), GW_ERR_RANK, "source", text);
        CHECK_FAILS(gw_isend(v, rank, 0, WORLD, NULL, &request), GW_ERR_RANK, "dest", text);
        CHECK_FAILS(gw_irecv(v, rank, 0, WORLD, NULL, &request), GW_ERR_RANK, "source", text);
        CHECK_FAILS(gw_sendrecv(v, rank, 0, v, PEER, 0, WORLD, NULL, NULL), GW_ERR_RANK, "dest");
        CHECK_FAILS(gw_sendrecv(v, PEER, 0, v, rank, 0, WORLD, NULL, NULL), GW_ERR_RANK, "source");
        CHECK_FAILS(gw_probe(rank, 0, WORLD, NULL), GW_ERR_RANK, "source", text);
        CHECK_FAILS(gw_iprobe(rank, 0, WORLD, &found, NULL), GW_ERR_RANK, "source", text);
        CHECK_FAILS(gw_bcast(v, rank, WORLD, NULL), GW_ERR_RANK, "root", text);
        CHECK_FAILS(gw_gather(v, v, rank, WORLD, NULL), GW_ERR_RANK, "root", text);
        CHECK_FAILS(gw_scatter(v, v, rank, WORLD, NULL), GW_ERR_RANK, "root", text);
        CHECK_FAILS(gw_reduce(v, v, GW_SUM, rank, WORLD, NULL), GW_ERR_RANK, "root", text);
    }
    CHECK_FAILS(gw_send(v, GW_ANY_SOURCE, 0, WORLD, NULL), GW_ERR_RANK, "dest");
    CHECK_FAILS(gw_bcast(v, GW_PROC_NULL, WORLD, NULL), GW_ERR_RANK, "root");
    CHECK_EQ(request, GW_NULL);
    FINISH(&a);
    check_line_is_clear();
}

UNIT(tag_out_of_range_is_refused)
{
    gw_view v = host_view(numbers, GW_I32, 2);
    CHECK_FAILS(gw_send(&v, PEER, GW_ANY_TAG, WORLD, NULL), GW_ERR_ARGUMENT, "tag is -1");
    CHECK_FAILS(gw_recv(&v, PEER, -2, WORLD, NULL, NULL), GW_ERR_ARGUMENT, "tag is -2");
    CHECK_FAILS(gw_probe(PEER, -2, WORLD, NULL), GW_ERR_ARGUMENT, "tag is -2");
    CHECK_FAILS(gw_sendrecv(&v, PEER, 0, &v, PEER, -2, WORLD, NULL, NULL), GW_ERR_ARGUMENT, "tag");
    if (strcmp(query("mpi.family"), "mpich") == 0) /* its tags end below 2^31 - 1 */
        CHECK_FAILS(gw_send(&v, PEER, INT32_MAX, WORLD, NULL), GW_ERR_ARGUMENT, "2147483647");
    check_line_is_clear();
}

UNIT(bad_communicator_is_refused)
{
    gw_comm stale;
    gw_comm successor;
    MUST(gw_comm_dup(GW_COMM_SELF, &stale));
    MUST(gw_release(stale));
    MUST(gw_comm_dup(GW_COMM_SELF, &successor));
    array a = my_numbers(CONTIGUOUS, 2);
    const struct {
        gw_comm comm;
        const char *words;
    } bad[] = {{GW_NULL, "GW_NULL"},
               {stale, "released"},
               {WORLD + 100000, "not a communicator handle"},
               {UINT64_MAX, "not a communicator handle"},
               {a.view.buffer, "is a buffer handle"},
               {GW_SUM, "is an operator handle"}};
    for (int i = 0; i < LENGTH(bad); i++) {
        gw_comm comm = bad[i].comm;
        gw_comm out;
        CHECK_FAILS(gw_comm_rank(comm, numbers), GW_ERR_HANDLE, "gw_comm_rank", bad[i].words);
        CHECK_FAILS(gw_comm_dup(comm, &out), GW_ERR_HANDLE, bad[i].words);
        CHECK_FAILS(gw_comm_compare(WORLD, comm, numbers), GW_ERR_HANDLE, bad[i].words);
        CHECK_FAILS(gw_comm_to_fortran(comm, numbers), GW_ERR_HANDLE, bad[i].words);
        CHECK_FAILS(gw_send(&a.view, 0, 0, comm, NULL), GW_ERR_HANDLE, bad[i].words);
        CHECK_FAILS(gw_probe(0, 0, comm, NULL), GW_ERR_HANDLE, bad[i].words);
        CHECK_FAILS(gw_barrier(comm, NULL), GW_ERR_HANDLE, bad[i].words);
    }
    MUST(gw_release(successor));
    FINISH(&a);
}

UNIT(bad_request_is_refused_and_spares_the_good_ones)
{
    array a = blank(CONTIGUOUS, 2);
    gw_request stale;
    MUST(gw_irecv(&a.view, GW_PROC_NULL, 0, WORLD, READY, &stale));
    MUST(gw_wait(&(gw_request){stale}, NULL));
    gw_request good;
    MUST(gw_irecv(&a.view, GW_PROC_NULL, 0, WORLD, READY, &good));
    const gw_request bad[] = {stale, WORLD, a.view.buffer, 12345};
    for (int i = 0; i < LENGTH(bad); i++) {
        gw_request list[2] = {good, bad[i]};
        int64_t indices[2];
        int64_t count;
        CHECK_FAILS(gw_wait(&list[1], NULL), GW_ERR_HANDLE, "gw_wait", "a request handle");
        CHECK_FAILS(gw_test(&list[1], numbers, NULL), GW_ERR_HANDLE, "a request handle");
        CHECK_FAILS(gw_cancel(bad[i]), GW_ERR_HANDLE, "a request handle");
        CHECK_FAILS(gw_waitall(2, list, NULL, 0), GW_ERR_HANDLE, "requests[1]");
        CHECK_FAILS(gw_waitsome(2, list, &count, indices, NULL, 0), GW_ERR_HANDLE, "requests[1]");
        CHECK_EQ(list[0], good);
    }
    MUST(gw_wait(&good, NULL));
    FINISH(&a);
}

UNIT(request_that_is_listed_twice_is_completed_once)
{
    array a = blank(CONTIGUOUS, 2);
    gw_request list[2];
    MUST(gw_irecv(&a.view, GW_PROC_NULL, 0, WORLD, READY, &list[0]));
    gw_request request = list[1] = list[0];
    CHECK(gw_waitall(2, list, NULL, 0) != GW_OK);
    CHECK_CONTAINS(gw_error_message(), "requests[1]");
    if (list[0] != GW_NULL)
        MUST(gw_wait(&list[0], NULL));
    CHECK_FAILS(gw_wait(&request, NULL), GW_ERR_HANDLE, "released");
    FINISH(&a);
}

UNIT(release_ignores_predefined_handles_and_refuses_forged_ones)
{
    static const gw_handle predefined[] = {GW_NULL, WORLD, GW_COMM_SELF, GW_SUM, GW_BXOR};
    for (int i = 0; i < LENGTH(predefined); i++)
        MUST(gw_release(predefined[i]));
    for (uint64_t i = 0; i < 1000; i++)
        CHECK_FAILS(gw_release((i % 6) << 56 | scramble(i) >> 8), GW_ERR_HANDLE, "gw_release");
    check_line_is_clear();
}

UNIT(operator_that_does_not_fit_the_type_is_refused)
{
    static const struct {
        gw_op op;
        gw_type type;
        const char *op_name, *type_name;
    } bad[] = {{GW_MIN, GW_C32, "min", "c32"},
               {GW_MAX, GW_C64, "max", "c64"},
               {GW_BAND, GW_F32, "band", "f32"},
               {GW_LOR, GW_F64, "lor", "f64"},
               {GW_SUM, GW_BOOL, "sum", "bool"},
               {GW_PROD, GW_BOOL, "prod", "bool"},
               {GW_BXOR, GW_OPAQUE(8), "bxor", "opaque"},
               {GW_BOR, GW_F16, "bor", "f16"},
               {GW_LAND, GW_BF16, "land", "bf16"},
               {GW_MINLOC, GW_F64, "minloc", "f64"},
               {GW_MAXLOC, GW_OPAQUE(16), "maxloc", "opaque"},
               {GW_MAX, GW_F64_I32, "max", "f64"},
               {GW_SUM, GW_I32_I64, "sum", "i64"}};
    double data[4] = {0};
    for (int i = 0; i < LENGTH(bad); i++) {
        gw_view v = host_view(data, bad[i].type, 2);
        CHECK_FAILS(gw_allreduce(&v, &v, bad[i].op, WORLD, NULL), GW_ERR_MISMATCH, bad[i].op_name,
                    bad[i].type_name);
    }
    gw_view v = host_view(data, GW_F64, 2);
    static const gw_op no_operators[] = {GW_NULL, WORLD, GW_SUM + 5000};
    for (int i = 0; i < LENGTH(no_operators); i++)
        CHECK_FAILS(gw_scan(&v, &v, no_operators[i], WORLD, NULL), GW_ERR_HANDLE, "an operator");
    check_line_is_clear();
}

#define CHECK_NULL_REFUSED(call, argument) CHECK_FAILS(call, GW_ERR_ARGUMENT, argument, "null")

UNIT(null_output_is_refused)
{
    array a = blank(CONTIGUOUS, 2);
    gw_request none = GW_NULL;
    int64_t count;
    CHECK_NULL_REFUSED(gw_state(NULL), "state");
    CHECK_NULL_REFUSED(gw_thread_level(NULL), "level");
    CHECK_NULL_REFUSED(gw_query(NULL, 8, (char[8]){0}), "key");
    CHECK_NULL_REFUSED(gw_query("route", 8, NULL), "text");
    CHECK_NULL_REFUSED(gw_configure(NULL, "auto"), "name");
    CHECK_NULL_REFUSED(gw_device_count(NULL), "count");
    CHECK_NULL_REFUSED(gw_device_current(NULL), "device");
    CHECK_NULL_REFUSED(gw_local_rank(NULL), "rank");
    CHECK_NULL_REFUSED(gw_malloc(GW_MEMORY_HOST, 8, NULL), "pointer");
    CHECK_NULL_REFUSED(gw_copy(NULL, numbers, 4, READY), "to");
    CHECK_NULL_REFUSED(gw_copy(numbers, NULL, 4, READY), "from");
    CHECK_NULL_REFUSED(gw_stream_create(NULL), "stream");
    CHECK_NULL_REFUSED(gw_buffer_wrap(numbers, 8, GW_MEMORY_HOST, 0, 0, NULL, NULL), "buffer");
    CHECK_NULL_REFUSED(gw_buffer_wrap(NULL, 8, GW_MEMORY_HOST, 0, 0, NULL, &none), "base");
    CHECK_NULL_REFUSED(gw_owners_collect(1, NULL, &count), "owners");
    CHECK_NULL_REFUSED(gw_view_dense(numbers, GW_I32, 0, NULL, NULL), "view");
    CHECK_NULL_REFUSED(gw_view_dense(numbers, GW_I32, 1, NULL, &(gw_view){0}), "extent");
    CHECK_NULL_REFUSED(gw_view_slice(NULL, 0, 0, 1, 1), "view");
    CHECK_NULL_REFUSED(gw_comm_rank(WORLD, NULL), "rank");
    CHECK_NULL_REFUSED(gw_comm_size(WORLD, NULL), "size");
    CHECK_NULL_REFUSED(gw_comm_dup(WORLD, NULL), "communicator");
    CHECK_NULL_REFUSED(gw_comm_split(WORLD, 0, 0, NULL), "communicator");
    CHECK_NULL_REFUSED(gw_comm_split_node(WORLD, 0, NULL), "communicator");
    CHECK_NULL_REFUSED(gw_comm_compare(WORLD, WORLD, NULL), "relation");
    CHECK_NULL_REFUSED(gw_comm_to_fortran(WORLD, NULL), "handle");
    CHECK_NULL_REFUSED(gw_dims_create(4, 2, NULL), "dims");
    CHECK_NULL_REFUSED(gw_cart_axes(WORLD, NULL), "axes");
    CHECK_NULL_REFUSED(gw_isend(&a.view, PEER, 0, WORLD, NULL, NULL), "request");
    CHECK_NULL_REFUSED(gw_irecv(&a.view, PEER, 0, WORLD, NULL, NULL), "request");
    CHECK_NULL_REFUSED(gw_iprobe(PEER, 0, WORLD, NULL, NULL), "found");
    CHECK_NULL_REFUSED(gw_wait(NULL, NULL), "request");
    CHECK_NULL_REFUSED(gw_test(&none, NULL, NULL), "done");
    CHECK_NULL_REFUSED(gw_waitall(2, NULL, NULL, 0), "requests");
    CHECK_NULL_REFUSED(gw_waitany(1, &none, NULL, NULL), "index");
    CHECK_NULL_REFUSED(gw_waitsome(1, &none, &count, NULL, NULL, 0), "indices");
    FINISH(&a);
    check_line_is_clear();
}

UNIT(value_out_of_range_is_refused)
{
    gw_view v = host_view(numbers, GW_I32, 2);
    gw_handle out = GW_NULL;
    gw_envelope unsized = {0};
    void *pointer;
    CHECK_FAILS(gw_malloc(GW_MEMORY_HOST, -1, &pointer), GW_ERR_ARGUMENT, "bytes is -1");
    CHECK_FAILS(gw_malloc(GW_MEMORY_AUTO, 8, &pointer), GW_ERR_ARGUMENT, "memory");
    CHECK_FAILS(gw_malloc(6, 8, &pointer), GW_ERR_ARGUMENT, "memory is 6");
    CHECK_FAILS(gw_copy(numbers, numbers + 1, -4, READY), GW_ERR_ARGUMENT, "bytes is -4");
    CHECK_FAILS(gw_buffer_wrap(numbers, -8, GW_MEMORY_HOST, 0, 0, NULL, &out), GW_ERR_ARGUMENT,
                "bytes is -8");
    CHECK_FAILS(gw_comm_split(WORLD, -7, 0, &out), GW_ERR_ARGUMENT, "color is -7");
    CHECK_FAILS(gw_waitall(-1, &out, NULL, 0), GW_ERR_ARGUMENT, "count is -1");
    CHECK_FAILS(gw_waitall(1, &out, &unsized, 4), GW_ERR_ARGUMENT, "size");
    CHECK_FAILS(gw_recv(&v, PEER, 0, WORLD, READY, &unsized), GW_ERR_ARGUMENT, "size");
    CHECK_FAILS(gw_alltoallw(&v, &v, 8, GW_COMM_SELF, READY), GW_ERR_ARGUMENT, "size");
    check_line_is_clear();
}

UNIT(device_that_does_not_exist_is_refused)
{
    NEED_GPU();
    CHECK_FAILS(gw_device_select(99), GW_ERR_ARGUMENT, "device is 99");
    CHECK_FAILS(gw_device_select(-2), GW_ERR_ARGUMENT, "device is -2");
    gw_buffer buffer;
    CHECK_FAILS(gw_buffer_wrap(numbers, 8, GW_MEMORY_DEVICE, 99, 0, NULL, &buffer), GW_ERR_ARGUMENT,
                "device is 99");
    CHECK_FAILS(gw_buffer_wrap(numbers, 8, GW_MEMORY_DEVICE, GW_DEVICE_AUTO, 0, NULL, &buffer),
                GW_ERR_ARGUMENT, "device memory");
}

static void *fail_elsewhere(void *unused)
{
    CHECK_TEXT(gw_error_message(), "");
    CHECK_FAILS(gw_release(12345), GW_ERR_HANDLE, "gw_release");
    return unused;
}

UNIT(each_thread_has_its_own_message)
{
    CHECK_EQ(gw_state(NULL), GW_ERR_ARGUMENT);
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, NULL, fail_elsewhere, NULL), 0);
    pthread_join(thread, NULL);
    CHECK_CONTAINS(gw_error_message(), "gw_state");
}
