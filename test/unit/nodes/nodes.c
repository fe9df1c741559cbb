/* The heap on a communicator that spans two hosts, which two_hosts.py makes. */
#include <math.h>
#include <time.h>

#include "../heap/heap.h"
#include "numbers.h"

enum { NAME_BYTES = 64, LARGE = (1 << 20) / 4 };

/*
 * The world has three ranks on one host and then two on the other. Each of these lists the world's
 * ranks in a new order: as they are, interleaved, with one rank on a host, and with one on each.
 */
static const char *const orders[] = {"01234", "30412", "140", "32"};

typedef struct spread {
    int next;
    gw_comm comm;
    int32_t rank, ranks;
    bool is_here[MAX_RANKS];
} spread;

static void find_neighbours(spread *s)
{
    char names[MAX_RANKS][NAME_BYTES] = {""};
    CHECK_EQ(gethostname(names[s->rank], NAME_BYTES - 1), 0);
    gw_view view = host_view(names, GW_U8, (int64_t)s->ranks * NAME_BYTES);
    MUST(gw_allgather(&view, &view, s->comm, READY));
    int here = 0;
    for (int32_t rank = 0; rank < s->ranks; rank++)
        here += s->is_here[rank] = strcmp(names[rank], names[s->rank]) == 0;
    if (here == s->ranks)
        give_up("all ranks are on %s", names[0]);
}

/* The condition of a loop over the communicators that this rank is in. */
static bool next_spread(spread *s)
{
    MUST(gw_release(s->comm));
    for (s->comm = GW_NULL; s->comm == GW_NULL && s->next < LENGTH(orders); s->next++) {
        const char *place = strchr(orders[s->next], '0' + world_rank);
        s->rank = place ? (int32_t)(place - orders[s->next]) : 0;
        s->ranks = (int32_t)strlen(orders[s->next]);
        MUST(gw_comm_split(WORLD, place ? 0 : GW_UNDEFINED, s->rank, &s->comm));
    }
    if (s->comm != GW_NULL)
        find_neighbours(s);
    return s->comm != GW_NULL;
}

static void check_context(const spread *s, gw_heap heap)
{
    gw_heap_context context = {.size = sizeof context};
    MUST(gw_heap_get_context(heap, &context));
    int32_t before = 0;
    int32_t here = 0;
    for (int32_t rank = 0; rank < s->ranks; rank++) {
        before += s->is_here[rank] && rank < s->rank;
        here += s->is_here[rank];
    }
    CHECK_EQ(context.rank, before);
    CHECK_EQ(context.ranks, here);
}

UNIT(only_ranks_on_this_node_have_an_address_and_can_be_reached)
{
    for (spread s = {0}; next_spread(&s);) {
        for (fixture f = {.comm = s.comm}; next_heap(&f);) {
            array remote = shared_numbers(&f, CONTIGUOUS, 6, from_rank(s.rank));
            array local = blank(STEPPED, 6);
            uint64_t *word = heap_memory(&f, sizeof *word);
            uint64_t expected = 0;
            check_context(&s, f.heap);
            for (int32_t rank = 0; rank < s.ranks; rank++) {
                void *address = &s;
                MUST(gw_heap_address(f.heap, word, rank, &address));
                CHECK_EQ(address != NULL, s.is_here[rank]);
                if (s.is_here[rank]) {
                    MUST(gw_get(&local.view, &remote.view, rank, f.heap, READY));
                    MUST(gw_atomic_add(word, 1 << s.rank, rank, f.heap, f.stream));
                    CHECK_HOLDS(&local, from_rank(rank));
                    expected += 1U << rank;
                    continue;
                }
                const gw_view *l = &local.view;
                const gw_view *r = &remote.view;
                const gw_status statuses[] = {gw_put(l, r, rank, f.heap, f.stream),
                                              gw_get(l, r, rank, f.heap, f.stream),
                                              gw_put_signal(l, r, word, 1, rank, f.heap, f.stream),
                                              gw_atomic_add(word, 1, rank, f.heap, f.stream)};
                for (int i = 0; i < LENGTH(statuses); i++)
                    CHECK_FAILS(statuses[i], GW_ERR_UNSUPPORTED, "another node");
            }
            MUST(gw_heap_barrier(f.heap, f.stream));
            CHECK_EQ(word_now(word), expected);
            FINISH(&remote);
            FINISH(&local);
        }
    }
}

/* Both hosts have this machine's clock. */
static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

UNIT(no_rank_leaves_a_barrier_before_the_last_on_any_node_has_come)
{
    for (spread s = {0}; next_spread(&s);) {
        MUST(gw_comm_set_protocol(s.comm, GW_PROTOCOL_HEAP));
        for (fixture f = {.comm = s.comm}; next_heap(&f);) {
            for (int32_t late = 0; late < s.ranks; late++) {
                usleep(late == s.rank ? 5000 : 0);
                int64_t came = now();
                MUST(late % 2 ? gw_barrier(s.comm, f.stream) : gw_heap_barrier(f.heap, f.stream));
                int64_t left = now();
                gw_view view = host_view(&came, GW_I64, 1);
                MUST(gw_allreduce(&view, &view, GW_MAX, s.comm, READY));
                CHECK(left >= came);
            }
        }
    }
}

UNIT(errors_reach_the_other_node)
{
    for (spread s = {0}; next_spread(&s);) {
        gw_heap heap;
        CHECK_FAILS(gw_heap_create(s.comm, GW_MEMORY_HOST, s.is_here[0] ? 8 : 9, &heap),
                    GW_ERR_MISMATCH, "from 8 to 9");
        if (!sim.version || gpu_is_cuda())
            continue;
        if (s.rank == s.ranks - 1)
            sim.fail_call("hipIpcGetMemHandle", 1, 0);
        CHECK_FAILS(gw_heap_create(s.comm, GW_MEMORY_DEVICE, 8, &heap), GW_ERR_DEVICE,
                    "hipIpcGetMemHandle");
    }
}

UNIT(protocol_must_be_asked_for_and_then_serves_only_a_blocking_allreduce)
{
    for (spread s = {0}; next_spread(&s);) {
        check_sample(AN_ALLREDUCE, s.comm, LARGE, GW_MEMORY_HOST, "mpi");
        MUST(gw_comm_set_protocol(s.comm, GW_PROTOCOL_HEAP));
        for (sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
            sample one = sample_new(kind, s.comm, 50, usual_memory, STEPPED);
            sample_run(&one, BLOCKING, NULL, kind == AN_ALLREDUCE ? "heap" : "mpi");
            sample_run(&one, ENQUEUED, NULL, "mpi");
            sample_free(&one);
        }
    }
}

UNIT(allreduce_goes_within_and_between_nodes)
{
    static const int64_t counts[] = {0, 1, 1000, 100001};
    for (spread s = {0}; next_spread(&s);) {
        MUST(gw_configure("chunk", s.next % 2 ? NULL : "64K"));
        MUST(gw_comm_set_protocol(s.comm, GW_PROTOCOL_HEAP));
        for (int i = 0; i < LENGTH(counts); i++) {
            check_sample(AN_ALLREDUCE, s.comm, counts[i], GW_MEMORY_HOST, "heap");
            sample mixed = sample_new(AN_ALLREDUCE, s.comm, counts[i],
                                      memories[(i + s.rank) % memory_count], s.rank % 2 * REVERSED);
            sample_run(&mixed, BLOCKING, NULL, "heap");
            sample_free(&mixed);
        }
        /* In a heap on both nodes, and then on one alone. */
        for (fixture f = {.comm = s.comm}; next_heap(&f);) {
            sample shared = sample_plan(AN_ALLREDUCE, s.comm, 5000);
            sample own = sample_new(AN_ALLREDUCE, s.comm, 5000, f.memory, CONTIGUOUS);
            shared.send = shared_numbers(&f, CONTIGUOUS, 5000, 0);
            shared.recv = shared_numbers(&f, CONTIGUOUS, 5000, 0);
            sample_run(&shared, BLOCKING, READY, "heap");
            own.first = shared.first;
            sample_run(s.is_here[0] ? &shared : &own, BLOCKING, READY, "heap");
            sample_free(&shared);
            sample_free(&own);
        }
    }
    MUST(gw_configure("chunk", NULL));
}

/* Reduce one value from each rank, and hold the call to `protocol`. */
static double reduce_one(gw_comm comm, gw_type type, gw_op op, double own, const char *protocol)
{
    double element = 0;
    gw_view view = host_view(&element, type, 1);
    number_store(type, own, &element);
    MUST(gw_allreduce(&view, &view, op, comm, READY));
    CHECK_TEXT(query("protocol"), protocol);
    return number_load(type, &element);
}

UNIT(two_steps_keep_the_rules_of_one)
{
    for (spread s = {0}; next_spread(&s);) {
        bool last = s.rank == s.ranks - 1;
        MUST(gw_comm_set_protocol(s.comm, GW_PROTOCOL_HEAP));
        CHECK(isnan(reduce_one(s.comm, GW_F64, GW_MIN, last ? NAN : 1, "heap")));
        CHECK(signbit(reduce_one(s.comm, GW_F32, GW_MIN, last ? -0.0 : 0.0, "heap")));

        located best = {s.rank > 0, s.rank};
        gw_view view = host_view(&best, GW_F64_I64, 1);
        MUST(gw_allreduce(&view, &view, GW_MAXLOC, s.comm, READY));
        CHECK(best.value == 1 && best.index == 1);

        /* Rounding on each node first would lose ones that these keep, or keep ones they lose. */
        CHECK(reduce_one(s.comm, GW_F16, GW_SUM, s.rank ? 1 : 2048, "mpi") ==
              (s.ranks == 2 ? 2048 : 2047 + s.ranks));
        MUST(gw_comm_set_reproducible(s.comm, 1));
        CHECK(reduce_one(s.comm, GW_F32, GW_SUM, s.rank ? 1 : 0x1p24, "exchange") == 0x1p24);
    }
}
