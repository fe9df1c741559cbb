#include "sample.h"

enum { RANK_STEP = 1 << 24 };

const char *sample_name(sample_kind kind)
{
    static const char *const names[] = {"bcast", "allgather", "alltoall", "reduce_scatter",
                                        "allreduce"};
    return names[kind];
}

sample sample_plan(sample_kind kind, gw_comm comm, int64_t block)
{
    sample s = {comm, kind, .block = block};
    MUST(gw_comm_rank(comm, &s.rank));
    MUST(gw_comm_size(comm, &s.ranks));
    s.send_count = kind == AN_ALLTOALL || kind == A_REDUCE_SCATTER ? s.ranks * block : block;
    s.recv_count = kind == AN_ALLTOALL || kind == AN_ALLGATHER ? s.ranks * block : block;
    /* So that numbers which an earlier sample left in scratch are wrong ones. */
    s.first = (int32_t)(scramble((uint64_t)block * SAMPLE_KINDS + kind) % 100000);
    return s;
}

sample sample_new(sample_kind kind, gw_comm comm, int64_t block, gw_memory memory,
                  layout_kind layout)
{
    sample s = sample_plan(kind, comm, block);
    s.send = numbers_in(memory, layout, s.send_count, 0);
    s.recv = numbers_in(memory, layout, s.recv_count, 0);
    return s;
}

static int32_t number(const sample *s, int32_t rank, int64_t index)
{
    return s->first + rank * RANK_STEP + (int32_t)index;
}

static void upload(const array *a, gw_stream stream)
{
    if (stream == READY)
        array_upload(a);
    else
        array_upload_on(a, stream);
}

void sample_fill(sample *s, gw_stream stream)
{
    s->first += 77;
    write_numbers(&s->send, 0, s->send_count, number(s, s->rank, 0));
    write_numbers(&s->recv, 0, s->recv_count, -RANK_STEP);
    upload(&s->send, stream);
    upload(&s->recv, stream);
}

static bool is_root(const sample *s)
{
    return s->kind == A_BCAST && s->rank == s->ranks - 1;
}

gw_status sample_drive(const sample *s, driver *d)
{
    const gw_view *send = &s->send.view;
    const gw_view *recv = &s->recv.view;
    switch (s->kind) {
    case A_BCAST:
        return DRIVE(d, bcast, is_root(s) ? send : recv, s->ranks - 1, s->comm);
    case AN_ALLGATHER:
        return DRIVE(d, allgather, send, recv, s->comm);
    case AN_ALLTOALL:
        return DRIVE(d, alltoall, send, recv, s->comm);
    case A_REDUCE_SCATTER:
        return DRIVE(d, reduce_scatter, send, recv, NULL, GW_SUM, s->comm);
    default:
        return DRIVE(d, allreduce, send, recv, GW_SUM, s->comm);
    }
}

static int32_t result(const sample *s, int64_t index)
{
    int64_t at = index % s->block + (s->send_count > s->block ? s->rank * s->block : 0);
    if (s->kind < A_REDUCE_SCATTER)
        return number(s, s->kind == A_BCAST ? s->ranks - 1 : (int32_t)(index / s->block), at);
    int32_t sum = 0;
    for (int32_t rank = 0; rank < s->ranks; rank++)
        sum += number(s, rank, at);
    return sum;
}

void sample_check(sample *s)
{
    for (int64_t i = 0; i < s->recv_count && !is_root(s); i++)
        write_numbers(&s->recv, i, 1, result(s, i));
    CHECK_ARRAY(&s->send);
    CHECK_ARRAY(&s->recv);
}

void sample_free(sample *s)
{
    array_free(&s->send);
    array_free(&s->recv);
}

void sample_run(sample *s, call_mode mode, gw_stream stream, const char *protocol)
{
    check_step("%s %s of %lld from %s memory, on %d ranks", mode_name(mode), sample_name(s->kind),
               (long long)s->block, memory_name(s->send.memory), s->ranks);
    driver d = new_driver(mode, stream);
    sample_fill(s, stream);
    MUST(sample_drive(s, &d));
    /* Where no protocol is asked for, the smallest allreduces travel with the comparison. */
    bool is_tiny = s->kind == AN_ALLREDUCE && s->block <= 8 && strcmp(protocol, "mpi") == 0;
    if (!is_tiny || strcmp(query("protocol"), "agreement") != 0)
        CHECK_TEXT(query("protocol"), protocol);
    MUST(driver_wait(&d));
    /* A call that needs nothing from an array may return while its upload is still queued. */
    if (stream != READY && (s->kind == A_BCAST || s->block == 0))
        MUST(gw_stream_synchronize(stream));
    sample_check(s);
    driver_release(&d);
}

void check_sample(sample_kind kind, gw_comm comm, int64_t block, gw_memory memory,
                  const char *protocol)
{
    sample s = sample_new(kind, comm, block, memory, CONTIGUOUS);
    sample_run(&s, BLOCKING, READY, protocol);
    sample_free(&s);
}

gw_comm comm_with(gw_protocol protocol)
{
    gw_comm comm;
    MUST(gw_comm_dup(WORLD, &comm));
    MUST(gw_comm_set_protocol(comm, protocol));
    return comm;
}

void check_messages_are_equal(void)
{
    char own[1024] = "";
    char first[sizeof own];
    (void)snprintf(own, sizeof own, "%s", gw_error_message());
    memcpy(first, own, sizeof own);
    gw_view view = host_view(first, GW_U8, sizeof first);
    MUST(gw_bcast(&view, 0, WORLD, READY));
    CHECK_TEXT(own, first);
}
