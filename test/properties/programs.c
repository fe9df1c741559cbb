/*
 * Random programs, which must give what the model gives.
 *
 * All ranks take the same steps in the same order, so a program would be free of deadlock if every
 * call blocked. Each rank chooses its own layouts, memory, modes, streams and delays, releases
 * handles early, and waits only where gangway.h says that it must.
 */
#include "calls.h"
#include "shapes.h"
#include "unit.h"

enum { STEPS = 60, STREAMS = 3, NO_STREAM = -1 };

/* A call that has begun. Its buffers have its number plus one as their owner. */
typedef struct flight {
    driver driver;
    bool is_open;
    bool is_awaited; /* else its requests are gone, and only its owners tell that it has ended */
    int owners;      /* not yet handed back */
    int from, to;
    int queue; /* the stream whose later work follows it, or NO_STREAM */
} flight;

/* What a kernel has read from an array, and what it should have. */
typedef struct sight {
    unsigned char *seen, *expected;
    int64_t bytes;
} sight;

static struct program {
    chance shared, own;
    model model;
    gw_comm comms[COMMS];
    gw_protocol protocols[COMMS];
    gw_stream streams[STREAMS];
    array arrays[ARRAYS];
    int kernel_on[ARRAYS]; /* the stream that may still use each */
    flight flights[STEPS];
    sight sights[STEPS];
} p;

static void collect_owners(void)
{
    uint64_t owner = 0;
    for (int64_t count = 1; count > 0;) {
        MUST(gw_owners_collect(1, &owner, &count));
        if (count > 0 && (owner - 1 >= STEPS || p.flights[owner - 1].owners-- == 0))
            give_up("owner %llu came back, but is not out", (unsigned long long)owner);
    }
}

static void land(flight *f)
{
    if (f->is_awaited)
        MUST(driver_wait(&f->driver));
    driver_release(&f->driver);
    for (collect_owners(); f->owners > 0; collect_owners()) {
        MUST(gw_progress());
        usleep(50);
    }
    f->is_open = false;
}

/* Wait for whatever uses an array, unless work on `stream` would follow it anyway. */
static void make_ready(int index, int stream)
{
    for (flight *f = p.flights; f < p.flights + STEPS; f++)
        if (f->is_open && (f->from == index || f->to == index) &&
            (stream == NO_STREAM || f->queue != stream))
            land(f);
    if (p.kernel_on[index] != NO_STREAM && p.kernel_on[index] != stream) {
        MUST(gw_stream_synchronize(p.streams[p.kernel_on[index]]));
        p.kernel_on[index] = NO_STREAM;
    }
    if (stream == NO_STREAM)
        CHECK_ARRAY(&p.arrays[index]);
}

/* Usually the stream that an array is busy on, since that makes the longest chains. */
static int choose_stream(const step *s)
{
    int stream = p.kernel_on[s->from];
    for (const flight *f = p.flights; f < p.flights + STEPS; f++)
        if (f->is_open && f->queue != NO_STREAM && (f->to == s->from || f->from == s->to))
            stream = f->queue;
    return stream == NO_STREAM || one_in(&p.own, 4) ? below(&p.own, STREAMS) : stream;
}

static void delay_by_chance(gw_stream stream)
{
    if (one_in(&p.own, 4))
        sim.stream_delay(stream, 1);
}

static void write_image(int index)
{
    array *a = &p.arrays[index];
    for (int64_t i = 0; i < a->count; i++)
        memcpy(array_at(a, i), &p.model.values[world_rank][index][i], sizeof(uint32_t));
}

static void apply(const step *s)
{
    for (int run = 0; run < s->runs; run++)
        model_apply(&p.model, s);
    write_image(s->to);
}

static void launch_kernel(const step *s, sight *look)
{
    const array *a = &p.arrays[s->to];
    if (s->kind == LOOK && a->memory == GW_MEMORY_HOST) { /* no kernel can read that */
        make_ready(s->to, NO_STREAM);
        return;
    }
    int stream = choose_stream(s);
    make_ready(s->to, stream);
    apply(s);
    delay_by_chance(p.streams[stream]);
    p.kernel_on[s->to] = stream;
    if (s->kind == FILL) {
        array_upload_on(a, p.streams[stream]);
        return;
    }
    *look = (sight){allocate(a->bytes), allocate(a->bytes), a->bytes};
    memcpy(look->expected, a->image, (size_t)a->bytes);
    CHECK_EQ(sim.stream_copy(p.streams[stream], look->seen, a->data, (size_t)a->bytes), 0);
}

/* The old communicator is released with its calls in flight. */
static void split(int comm)
{
    static const gw_protocol protocols[] = {GW_PROTOCOL_AUTO, GW_PROTOCOL_MPI, GW_PROTOCOL_EXCHANGE,
                                            GW_PROTOCOL_HEAP, GW_PROTOCOL_RCCL};
    MUST(gw_release(p.comms[comm]));
    MUST(gw_configure("chunk", one_in(&p.shared, 2) ? "2k" : NULL));
    MUST(gw_comm_split(WORLD, 0, model_rank(&p.model, comm), &p.comms[comm]));
    p.protocols[comm] = protocols[below(&p.shared, LENGTH(protocols) - (gpu_count < world_size))];
    MUST(gw_comm_set_protocol(p.comms[comm], p.protocols[comm]));
}

static call_mode choose_mode(const step *s)
{
    call_mode agreed = below(&p.shared, MODES);
    bool persistent = one_in(&p.own, 3) || s->kind == PLAN;
    bool enqueued = one_in(&p.own, 2);
    if (s->kind >= BARRIER && p.protocols[s->comm] == GW_PROTOCOL_HEAP)
        enqueued = mode_is_enqueued(agreed);
    if (s->kind >= BARRIER ? agreed == BLOCKING : !persistent && one_in(&p.own, 3))
        return BLOCKING;
    return persistent ? (enqueued ? PERSISTENT_ENQUEUED : PERSISTENT)
                      : (enqueued ? ENQUEUED : NONBLOCKING);
}

static gw_view lend(flight *f, int index)
{
    if (f->driver.mode == BLOCKING && one_in(&p.own, 2))
        return p.arrays[index].view;
    f->owners++;
    return owned_by(p.arrays[index], (uint64_t)(f - p.flights) + 1).view;
}

static void begin_call(const step *s, flight *f, call_mode mode)
{
    bool enqueued = mode_is_enqueued(mode);
    int stream = one_in(&p.own, 4) ? NO_STREAM : choose_stream(s);
    make_ready(s->from, stream);
    make_ready(s->to, stream);
    bool is_brief = stream == NO_STREAM && (enqueued || one_in(&p.own, 3));
    gw_stream given = is_brief ? new_stream() : stream == NO_STREAM ? READY : p.streams[stream];
    if (given != READY)
        delay_by_chance(given);

    *f = (flight){new_driver(mode, given), .is_open = true, .from = s->from, .to = s->to};
    f->queue = enqueued ? stream : NO_STREAM;
    f->is_awaited = !one_in(&p.own, 3);
    f->driver.without_request = !f->is_awaited;
    gw_view from = lend(f, s->from), to = lend(f, s->to);
    for (int run = 0; run < s->runs; run++) {
        if (run > 0 && !enqueued)
            MUST(driver_wait(&f->driver));
        /* The runs of a persistent request follow each other, whatever their streams. */
        if (run > 0 && mode == PERSISTENT_ENQUEUED && !is_brief) {
            f->queue = below(&p.own, STREAMS);
            f->driver.stream = p.streams[f->queue];
        }
        MUST(gw_release(f->driver.request));
        MUST(step_call(&p.model, s, &f->driver, &from, &to, p.comms[s->comm]));
    }
    MUST(gw_release(from.buffer));
    MUST(gw_release(to.buffer));
    if (!f->is_awaited)
        driver_release(&f->driver);
    if (is_brief)
        MUST(gw_stream_destroy(given));
}

static void take_step(int number, const step *s)
{
    if (s->kind <= LOOK) {
        launch_kernel(s, &p.sights[number]);
    } else if (s->kind == SPLIT) {
        apply(s);
        split(s->comm);
    } else {
        call_mode mode = choose_mode(s);
        if (step_involves_this_rank(&p.model, s))
            begin_call(s, &p.flights[number], mode);
        apply(s);
    }
}

static void start_program(int64_t seed)
{
    p = (struct program){chance_of(seed, 0), chance_of(seed, 1 + world_rank), .comms = {WORLD}};
    p.model = model_new(&p.shared);
    for (int comm = 1; comm < COMMS; comm++)
        split(comm);
    for (int stream = 1; stream < STREAMS; stream++)
        p.streams[stream] = new_stream();
    for (int i = 0; i < ARRAYS; i++) {
        gw_view shape = random_shape(&p.own, GW_U32, model_count(&p.model, i));
        p.arrays[i] = array_new(memories[below(&p.own, memory_count)], shape);
        p.kernel_on[i] = NO_STREAM;
        write_image(i);
        array_upload(&p.arrays[i]);
    }
}

static void end_program(void)
{
    for (int comm = 0; comm < COMMS; comm++)
        MUST(gw_release(p.comms[comm]));
    for (int i = 0; i < ARRAYS; i++)
        make_ready(i, NO_STREAM);
    for (int number = 0; number < STEPS; number++) {
        sight *look = &p.sights[number];
        CHECKF(!look->seen || memcmp(look->seen, look->expected, (size_t)look->bytes) == 0,
               "the kernel of step %d saw wrong data", number);
        free(look->seen);
        free(look->expected);
    }
    /* Freeing waits for the device, where a peer could wait for our last calls. */
    barrier();
    for (int i = 0; i < ARRAYS; i++)
        array_free(&p.arrays[i]);
    for (int stream = 1; stream < STREAMS; stream++)
        MUST(gw_stream_destroy(p.streams[stream]));
    model_free(&p.model);
    MUST(gw_configure("chunk", NULL));
}

static void run_program(int64_t seed)
{
    step s = {0};
    start_program(seed);
    for (int number = 0; number < STEPS; number++) {
        s = random_step(&p.shared, &s);
        check_step("seed %lld, step %d, %s from %d to %d on communicator %d", (long long)seed,
                   number, step_name(&s), s.from, s.to, s.comm);
        take_step(number, &s);
    }
    check_step("seed %lld, at the end", (long long)seed);
    end_program();
}

UNIT(random_programs_give_what_their_steps_would_one_by_one)
{
    NEED_SIM();
    if (world_size < 2)
        SKIP("needs 2 ranks");
    run_cases(run_program, 8);
}
