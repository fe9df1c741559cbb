#include "unit.h"

enum { MAX_TESTS = 512 };

static check_test tests[MAX_TESTS];
static char names[MAX_TESTS][128];
static int test_count;

void unit_enlist(const char *file, const char *name, void (*run)(void))
{
    if (test_count == MAX_TESTS)
        give_up("there are more than MAX_TESTS tests");
    const char *topic = strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
    (void)snprintf(names[test_count], sizeof names[0], "%.*s/%s", (int)strcspn(topic, "."), topic,
                   name);
    tests[test_count] = (check_test){names[test_count], run};
    test_count++;
}

int unit_run(int argc, char **argv)
{
    return check_main(argc, argv, tests, test_count);
}

void write_numbers(array *a, int64_t start, int64_t count, int32_t first)
{
    for (int64_t i = 0; i < count; i++, first++)
        memcpy(array_at(a, start + i), &first, sizeof first);
}

static array make(gw_memory memory, layout_kind layout, int64_t count, int64_t filled,
                  int32_t first)
{
    array a = array_new(memory, layout_shape(layout, GW_I32, count));
    write_numbers(&a, 0, filled, first);
    array_upload(&a);
    array_wrap(&a);
    return a;
}

array numbers_in(gw_memory memory, layout_kind layout, int64_t count, int32_t first)
{
    return make(memory, layout, count, count, first);
}

array my_numbers(layout_kind layout, int64_t count)
{
    return numbers_in(usual_memory, layout, count, from_rank(world_rank));
}

array blank(layout_kind layout, int64_t count)
{
    return make(usual_memory, layout, count, 0, 0);
}

void fill_now(array *a, int32_t first)
{
    write_numbers(a, 0, a->count, first);
    array_upload(a);
}

void fill_late(array *a, int32_t first, gw_stream stream, int milliseconds)
{
    write_numbers(a, 0, a->count, first);
    sim.stream_delay(stream, milliseconds);
    array_upload_on(a, stream);
}

gw_view host_view(void *base, gw_type type, int64_t count)
{
    gw_view view;
    MUST(gw_view_dense(base, type, 1, &count, &view));
    view.memory = GW_MEMORY_HOST;
    return view;
}

gw_envelope new_envelope(void)
{
    return (gw_envelope){sizeof(gw_envelope), 77, 77, 77, 77, 77, 0};
}

void swap_with_peer(const array *send, const array *recv, gw_stream stream)
{
    MUST(gw_sendrecv(&send->view, PEER, 0, &recv->view, PEER, 0, WORLD, stream, NULL));
}

void check_line_is_clear(void)
{
    enum { TAG = 999 };
    int32_t number = from_rank(world_rank);
    gw_view view = host_view(&number, GW_I32, 1);
    gw_envelope envelope = new_envelope();
    MUST(gw_sendrecv(&view, PEER, TAG, &view, PEER, GW_ANY_TAG, WORLD, READY, &envelope));
    CHECK_ENVELOPE(envelope, PEER, TAG, sizeof number);
    CHECK_EQ(number, from_rank(PEER));
}

gw_status drive_swap(driver *d, const array *send, const array *recv, int32_t tag)
{
    return DRIVE_RECEIVING(d, sendrecv, &send->view, PEER, tag, &recv->view, PEER, tag, WORLD);
}

uint64_t collect(void)
{
    uint64_t tokens[8];
    uint64_t sum = 0;
    int64_t count = 0;
    do {
        MUST(gw_owners_collect(LENGTH(tokens), tokens, &count));
        for (int64_t i = 0; i < count; i++)
            sum += tokens[i];
    } while (count > 0);
    return sum;
}

uint64_t await_tokens(void)
{
    uint64_t tokens;
    while ((tokens = collect()) == 0)
        MUST(gw_progress());
    return tokens;
}

array owned_by(array a, uint64_t token)
{
    MUST(gw_buffer_wrap(a.view.base, a.view.bytes, a.memory, GW_DEVICE_AUTO, token, NULL,
                        &a.view.buffer));
    return a;
}

bool in_mode(call_mode mode)
{
    if (mode < MODES)
        check_step("%s", mode_name(mode));
    return mode < MODES;
}

void watch_until_idle(gw_stream stream)
{
    while (sim.stream_pending(stream) > 0)
        usleep(200);
}

gw_request start_send(const array *a, int32_t tag, gw_stream stream)
{
    gw_request request = GW_NULL;
    MUST(gw_isend(&a->view, PEER, tag, WORLD, stream, &request));
    return request;
}

gw_request start_recv(const array *a, int32_t tag, gw_stream stream)
{
    gw_request request = GW_NULL;
    MUST(gw_irecv(&a->view, PEER, tag, WORLD, stream, &request));
    return request;
}

gw_stream new_stream(void)
{
    gw_stream stream = NULL;
    MUST(gw_stream_create(&stream));
    return stream;
}

void barrier(void)
{
    MUST(gw_barrier(WORLD, READY));
}
