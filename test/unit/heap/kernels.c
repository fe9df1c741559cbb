/* Every function of gangway_device.h, through the kernels in kernels.hip. */
#include "heap.h"

enum { THREADS = 70, EACH = 3, COUNT = THREADS * EACH };

static const char source[] = {
#include "heap_test_source.inc"
};

static void *first(const array *a)
{
    return a->data + a->places[0];
}

/* The last rank is late, so that a wait which doesn't wait shows. */
static void launch(const fixture *f, const char *name, unsigned threads, void **arguments)
{
    gw_heap_context context = {.size = sizeof context};
    MUST(gw_heap_get_context(f->heap, &context));
    arguments[0] = &context;
    void *kernel = gpu_load_kernel(source, name);
    barrier();
    delay(f->stream, world_rank == LAST ? LATE_MS : 0);
    gpu_launch(kernel, 1, threads, f->stream, arguments);
}

static void finish(const fixture *f)
{
    MUST(gw_stream_synchronize(f->stream));
    barrier();
}

static void pass_to_the_right(const char *kernel)
{
    fixture f = {0};
    open_heap(&f, GW_MEMORY_DEVICE);
    uint64_t *words = heap_memory(&f, (1 + THREADS) * sizeof *words);
    array inbox = shared_numbers(&f, CONTIGUOUS, COUNT, 0);
    array own = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, COUNT, from_rank(world_rank));
    array kept = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, COUNT, 0);
    array fetched = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, COUNT, 0);
    void *at[] = {first(&own), first(&inbox), first(&kept), first(&fetched)};
    launch(&f, kernel, THREADS,
           (void *[]){NULL, &at[0], &at[1], &at[2], &at[3], &(long){EACH}, (void *)&words});
    finish(&f);
    CHECK_EQ(word_now(&words[0]), world_size * THREADS * (THREADS + 1) / 2);
    CHECK_EQ(word_now(&words[1]), 7);
    FINISH_WITH(&inbox, from_rank(LEFT));
    FINISH_WITH(&kept, from_rank(LEFT));
    FINISH_WITH(&fetched, from_rank(world_rank));
    FINISH(&own);
    close_heap(&f);
}

UNIT(one_thread_puts_gets_signals_adds_and_waits)
{
    NEED_GPU();
    pass_to_the_right("by_threads");
}

UNIT(workgroup_puts_gets_and_waits)
{
    NEED_GPU();
    pass_to_the_right("by_group");
}

UNIT(barrier_holds_across_launches_and_beside_the_hosts)
{
    NEED_GPU();
    enum { STEPS = 5, LAUNCHES = 2 };
    fixture f = {0};
    open_heap(&f, GW_MEMORY_DEVICE);
    array ring = shared_numbers(&f, CONTIGUOUS, THREADS, from_rank(world_rank));
    for (int i = 0; i < LAUNCHES; i++) {
        launch(&f, "rotate", THREADS, (void *[]){NULL, &(void *){first(&ring)}, &(int){STEPS}});
        MUST(gw_heap_barrier(f.heap, f.stream));
    }
    finish(&f);
    int32_t origin = (world_rank + LAUNCHES * STEPS * LAST) % world_size;
    for (int i = 0; i < THREADS; i++)
        write_numbers(&ring, (i + LAUNCHES * STEPS) % THREADS, 1, from_rank(origin) + i);
    FINISH(&ring);
    close_heap(&f);
}

UNIT(running_kernel_and_hosts_signal_each_other)
{
    NEED_GPU();
    fixture f = {0};
    open_heap(&f, GW_MEMORY_DEVICE);
    uint64_t *words = heap_memory(&f, 2 * sizeof *words);
    array inbox = shared_numbers(&f, CONTIGUOUS, 1, 0);
    array outbox = shared_numbers(&f, CONTIGUOUS, 1, 0);
    array own = numbers_in(GW_MEMORY_HOST, CONTIGUOUS, 1, from_rank(world_rank));
    /* Nothing may have to be allocated or loaded behind the kernel. */
    MUST(gw_put_signal(&own.view, &inbox.view, &words[0], 0, world_rank, f.heap, READY));
    MUST(gw_signal_wait(&words[1], 0, f.heap, READY));
    void *at[] = {first(&inbox), first(&outbox)};
    launch(&f, "relay", 1, (void *[]){NULL, &at[0], &at[1], (void *)&words});
    MUST(gw_put_signal(&own.view, &inbox.view, &words[0], 1, RIGHT, f.heap, READY));
    MUST(gw_signal_wait(&words[1], 1, f.heap, READY));
    CHECK_HOLDS(&outbox, from_rank((LEFT + LAST) % world_size) + 1);
    close_heap(&f);
    array_free(&inbox);
    array_free(&outbox);
    array_free(&own);
}

static float term(int32_t rank, int64_t index)
{
    uint64_t bits = scramble((uint64_t)index * MAX_RANKS + (uint64_t)rank);
    return (float)(bits >> 40) / (float)(1 << bits % 20);
}

UNIT(allreduce_sums_any_count_in_rank_order)
{
    NEED_GPU();
    static const long counts[] = {0, 1, 2048, 3 * 2048 + 5};
    fixture f = {0};
    open_heap(&f, GW_MEMORY_DEVICE);
    for (int c = 0; c < LENGTH(counts); c++) {
        check_step("%ld elements", counts[c]);
        array values = array_new(GW_MEMORY_DEVICE, layout_shape(CONTIGUOUS, GW_F32, counts[c]));
        array twice = array_new(GW_MEMORY_MANAGED, layout_shape(CONTIGUOUS, GW_F32, counts[c]));
        for (int64_t i = 0; i < values.count; i++)
            *(float *)array_at(&values, i) = term(world_rank, i);
        array_upload(&values);
        array_upload(&twice);
        void *at[] = {first(&values), first(&twice)};
        launch(&f, "sums", THREADS, (void *[]){NULL, &at[0], &at[1], (void *)&counts[c]});
        finish(&f);
        for (int64_t i = 0; i < values.count; i++) {
            float *sum = array_at(&values, i);
            float *again = array_at(&twice, i);
            *sum = *again = 0;
            for (int32_t rank = 0; rank < world_size; rank++)
                *sum += term(rank, i);
            for (int32_t rank = 0; rank < world_size; rank++)
                *again += *sum;
        }
        FINISH(&values);
        FINISH(&twice);
    }
    close_heap(&f);
}

UNIT(allreduce_takes_any_type_and_operator)
{
    NEED_GPU();
    const long count = 1500;
    fixture f = {0};
    open_heap(&f, GW_MEMORY_DEVICE);
    array own = shared_numbers(&f, CONTIGUOUS, 3 * count, 0);
    array all = numbers_in(GW_MEMORY_DEVICE, CONTIGUOUS, 3 * count, 0);
    for (int32_t i = 0; i < count; i++) {
        int32_t whole[] = {0, 1, world_size};
        for (int32_t rank = 0; rank < world_size; rank++) {
            whole[0] = 10 * whole[0] + (i + rank) % 10;
            whole[1] *= 10;
        }
        memcpy(array_at(&own, 3L * i), (int32_t[]){(i + world_rank) % 10, 10, 1}, sizeof whole);
        memcpy(array_at(&all, 3L * i), whole, sizeof whole);
    }
    array_upload(&own);
    void *at[] = {first(&own), first(&all)};
    launch(&f, "appends", THREADS, (void *[]){NULL, &at[0], &at[1], (void *)&count});
    finish(&f);
    FINISH(&own);
    FINISH(&all);
    close_heap(&f);
}
