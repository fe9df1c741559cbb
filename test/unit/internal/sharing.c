/*
 * Collectives' shared memory under seeded stress, with threads for ranks so that the thread
 * sanitizer sees both ends. It judges by C11's rules, and so for Arm as well as for x86.
 */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "check.h"
#include "heap/collective.h"
#include "heap/ring.h"

enum { MOST_RANKS = 5, CALLS = 1500, SEEDS = 6, SCRATCH = 4096, LONGEST = 3000 };

struct rank {
    pthread_t thread;
    uint64_t program, timing; /* random states: the first is alike on all ranks */
    struct ring ring;
    struct heap heap;
    uint64_t open[RING_ROUNDS];
    int open_count;
    bool admitted[CALLS];
    int64_t faults;
};

static int below(uint64_t *state, int limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 33) % (uint64_t)limit);
}

static uint32_t datum(int rank, uint64_t round, int index)
{
    return (uint32_t)(round * 100003 + (uint64_t)index * 7 + (uint64_t)rank * 1000000007U);
}

static void idle(unsigned *polls)
{
    ++*polls;
    sched_yield();
}

static uint64_t show(struct rank *own)
{
    uint32_t line[CACHE_LINE / 4];
    uint64_t round = ring_take(&own->ring);
    for (int i = 0; i < LENGTH(line); i++)
        line[i] = datum(own->ring.rank, round, i);
    ring_show(&own->ring, own->ring.rank, round, line);
    return round;
}

static bool read_if_all_shown(struct rank *own, uint64_t round)
{
    for (int r = 0; r < own->ring.size; r++) {
        const uint32_t *line = ring_look(&own->ring, r, round);
        if (!line)
            return false;
        for (int i = 1; i < CACHE_LINE / 4; i++)
            own->faults += line[i] != datum(r, round, i);
    }
    ring_finish(&own->ring, round);
    return true;
}

static void test_any_request(struct rank *own)
{
    int i = below(&own->timing, own->open_count);
    if (read_if_all_shown(own, own->open[i]))
        own->open[i] = own->open[--own->open_count];
    else
        sched_yield();
}

static void block_with_parcel(struct rank *own, int words)
{
    struct ring *ring = &own->ring;
    while (own->open_count > 0)
        test_any_request(own);
    uint32_t *parcel = (uint32_t *)parcel_of(ring_parcels_to_come(ring), ring->rank);
    for (int i = 0; i < words; i++)
        parcel[i] = datum(ring->rank, ring->next, i);
    while (!ring_has_room(ring))
        sched_yield();
    uint64_t round = show(own);
    while (!read_if_all_shown(own, round))
        sched_yield();
    ring_in_step(ring, round);
    if (below(&own->timing, 4) == 0)
        sched_yield();
    for (int r = 0; r < ring->size; r++)
        for (int i = 0; i < words; i++)
            own->faults += ((uint32_t *)parcel_of(ring_parcels(ring), r))[i] != datum(r, round, i);
}

/* As in the library, a round of the ring stands in for the first meeting. */
static void use_heap(struct rank *own, enum collective kind, int count)
{
    uint32_t send[LONGEST];
    uint32_t recv[MOST_RANKS * LONGEST];
    uint64_t round = own->ring.next;
    bool sums = kind == COLLECTIVE_ALLREDUCE;
    for (int i = 0; i < count; i++)
        send[i] = datum(own->ring.rank, round, i);
    struct heap_call call = {kind,           (char *)send,
                             (char *)recv,   4 * (int64_t)count,
                             .type = GW_U32, .op = sums ? OP_SUM : OP_NONE,
                             .round = 1024,  .has_met = below(&own->program, 2)};
    if (call.has_met)
        block_with_parcel(own, 0);
    own->faults += heap_collective(&own->heap, &call, &(struct patience){.idle = idle}) != GW_OK;
    for (int i = 0; i < count; i++) {
        uint32_t sum = 0;
        for (int r = 0; r < own->ring.size; r++) {
            sum += datum(r, round, i);
            own->faults += !sums && recv[r * count + i] != datum(r, round, i);
        }
        own->faults += sums && recv[i] != sum;
    }
}

static void *run_rank(void *argument)
{
    struct rank *own = argument;
    for (int call = 0, requests = 0, eagerness = 0; call < CALLS; call++) {
        if (requests-- > 0) {
            if ((own->admitted[call] = ring_admits(&own->ring)))
                own->open[own->open_count++] = show(own);
            while (own->open_count > 0 && below(&own->timing, 8) < eagerness)
                test_any_request(own);
            continue;
        }
        int what = below(&own->program, 8);
        if (what < 2)
            use_heap(own, what ? COLLECTIVE_ALLREDUCE : COLLECTIVE_ALLGATHER,
                     1 + below(&own->program, LONGEST));
        else
            block_with_parcel(own, below(&own->program, 100));
        requests = what == 7 ? below(&own->program, 6 * RING_ROUNDS) : 0;
        eagerness = below(&own->program, 2) ? 8 : below(&own->timing, 8);
    }
    return NULL;
}

static void *zeroed(int64_t bytes)
{
    void *memory = aligned_alloc(CACHE_PAIR, (size_t)round_up(bytes, CACHE_PAIR));
    if (!memory)
        abort();
    return memset(memory, 0, (size_t)bytes);
}

/* Adds to the count of runs of requests, so that the caller can see that there were some. */
static void run_ranks(uint64_t seed, int size, int *bursts)
{
    static struct rank ranks[MOST_RANKS];
    const int64_t start = round_up(sizeof(struct heap_header), CACHE_PAIR);
    char *parts[MOST_RANKS];
    void *memory = zeroed(ring_bytes(size));
    for (int r = 0; r < size; r++) {
        parts[r] = zeroed(start + SCRATCH);
        ranks[r] = (struct rank){
            .program = seed,
            .timing = 100 * seed + (uint64_t)r,
            .ring = ring_open(memory, r, size),
            .heap = {GW_MEMORY_HOST, .start = start, .bytes = SCRATCH,
                     .context = {.rank = r, .ranks = size, .base = parts[r], .peers = parts},
                     .host = {.rank = r, .ranks = size, .peers = parts}}};
    }
    for (int r = 0; r < size; r++)
        if (pthread_create(&ranks[r].thread, NULL, run_rank, &ranks[r]) != 0)
            abort();
    for (int r = 0; r < size; r++)
        pthread_join(ranks[r].thread, NULL);
    for (int r = 0; r < size; r++) {
        CHECK_EQ(ranks[r].faults, 0);
        CHECK(memcmp(ranks[r].admitted, ranks[0].admitted, sizeof ranks->admitted) == 0);
        free(parts[r]);
    }
    for (int call = 1; call < CALLS; call++)
        *bursts += ranks->admitted[call - 1] && !ranks->admitted[call];
    free(memory);
}

static void ranks_read_what_was_shown_and_are_admitted_alike(void)
{
    const char *chosen = getenv("GANGWAY_TEST_SEED");
    uint64_t first = chosen ? strtoull(chosen, NULL, 10) : 1;
    int bursts = 0;
    for (uint64_t seed = first; seed < first + SEEDS; seed++) {
        check_step("GANGWAY_TEST_SEED=%llu", (unsigned long long)seed);
        run_ranks(seed, 2 + (int)(seed % (MOST_RANKS - 1)), &bursts);
    }
    CHECK(bursts > 0);
}

static void full_ring_turns_all_ranks_away_until_they_are_in_step(void)
{
    void *memory = zeroed(ring_bytes(2));
    static struct rank pair[2];
    for (int r = 0; r < 2; r++) {
        pair[r].ring = ring_open(memory, r, 2);
        for (int i = 0; i < RING_ROUNDS; i++)
            CHECK(ring_admits(&pair[r].ring) && show(&pair[r]) == (uint64_t)i);
    }
    CHECK(!ring_admits(&pair[0].ring) && !ring_has_room(&pair[0].ring));
    for (int i = 2 * RING_ROUNDS - 1; i >= 0; i--)
        CHECK(read_if_all_shown(&pair[i % 2], (uint64_t)i / 2));
    CHECK(!ring_admits(&pair[1].ring) && ring_has_room(&pair[1].ring));
    for (int r = 0; r < 2; r++)
        show(&pair[r]);
    for (int r = 0; r < 2; r++) {
        CHECK(read_if_all_shown(&pair[r], RING_ROUNDS));
        ring_in_step(&pair[r].ring, RING_ROUNDS);
    }
    for (int i = 0; i < 6 * RING_ROUNDS; i++) {
        CHECK(ring_admits(&pair[0].ring) && ring_admits(&pair[1].ring));
        uint64_t round = show(&pair[0]);
        CHECK(show(&pair[1]) == round && read_if_all_shown(&pair[0], round) &&
              read_if_all_shown(&pair[1], round));
    }
    CHECK_EQ(pair[0].faults + pair[1].faults, 0);
    free(memory);
}

enum { TRIO = 3 };

/* It orders the threads in time only: being relaxed, it lends the ring no ordering of memory. */
static _Atomic int turn;

static void await_turn(int wanted)
{
    while (atomic_load_explicit(&turn, memory_order_relaxed) < wanted)
        sched_yield();
}

static void end_turn(void)
{
    atomic_fetch_add_explicit(&turn, 1, memory_order_relaxed);
}

/* Rank 0 learns from the counts that its line has been read, and the others from the gate alone. */
static void *go_round_again(void *argument)
{
    struct rank *own = argument;
    for (int i = 0; i < RING_ROUNDS; i++)
        show(own);
    end_turn();
    await_turn(TRIO);
    own->faults += !read_if_all_shown(own, 0);
    end_turn();
    await_turn(2 * TRIO + own->ring.rank);
    own->faults += !ring_admits(&own->ring);
    show(own);
    end_turn();
    return NULL;
}

/* Under stress, some later line nearly always orders these too. */
static void counts_and_gate_alone_put_reading_a_line_before_its_reuse(void)
{
    void *memory = zeroed(ring_bytes(TRIO));
    static struct rank trio[TRIO];
    for (int r = 0; r < TRIO; r++) {
        trio[r].ring = ring_open(memory, r, TRIO);
        if (pthread_create(&trio[r].thread, NULL, go_round_again, &trio[r]) != 0)
            abort();
    }
    for (int r = 0; r < TRIO; r++) {
        pthread_join(trio[r].thread, NULL);
        CHECK_EQ(trio[r].faults, 0);
    }
    free(memory);
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(full_ring_turns_all_ranks_away_until_they_are_in_step),
        TEST(counts_and_gate_alone_put_reading_a_line_before_its_reuse),
        TEST(ranks_read_what_was_shown_and_are_admitted_alike),
    };
    return check_main(argc, argv, tests, LENGTH(tests));
}
