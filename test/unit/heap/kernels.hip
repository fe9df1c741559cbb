/* Kernels for kernels.c, which has the text of the header in front of this. */
#ifndef GANGWAY_DEVICE_H
#include "gangway_device.h"
#endif

#define RIGHT ((gw::rank(heap) + 1) % gw::size(heap))

/* Each thread passes `count` numbers of its own to the right, and fetches them back. */
extern "C" __global__ void by_threads(gw_heap_context heap, const int *own, int *inbox, int *kept,
                                      int *fetched, long count, gw::word_t *words)
{
    const long at = threadIdx.x * count;
    gw::put(heap, own + at, inbox + at, count, RIGHT);
    gw::signal(heap, words + 1 + threadIdx.x, 7, RIGHT);
    gw::wait(words + 1 + threadIdx.x, 7);
    for (long i = at; i < at + count; i++)
        kept[i] = inbox[i];
    gw::get(heap, fetched + at, inbox + at, count, RIGHT);
    for (int rank = 0; rank < gw::size(heap); rank++)
        gw::add(heap, words, 1 + threadIdx.x, rank);
}

/* The same by all threads together. Each reads what another wrote, so a missing barrier shows. */
extern "C" __global__ void by_group(gw_heap_context heap, const int *own, int *inbox, int *kept,
                                    int *fetched, long count, gw::word_t *words)
{
    const long total = count * gw::group::threads();
    const long mirror = (gw::group::threads() - 1 - gw::group::thread()) * count;
    for (long i = mirror; i < mirror + count; i++)
        kept[i] = own[i];
    gw::group::put(heap, kept, inbox, total, RIGHT);
    if (gw::group::thread() == gw::group::threads() - 1)
        gw::signal(heap, words + 1, 7, RIGHT);
    gw::group::wait(words + 1, 7);
    for (long i = mirror; i < mirror + count; i++)
        kept[i] = -inbox[i];
    gw::group::get(heap, fetched, inbox, total, RIGHT);
    for (long i = mirror; i < mirror + count; i++) {
        kept[i] = -kept[i];
        for (int rank = 0; rank < gw::size(heap) && i == mirror; rank++)
            gw::add(heap, words, fetched[i] == own[i] ? 1 + gw::group::thread() : 0, rank);
    }
}

/* The numbers in `ring` move one rank to the right, and one thread on, in each step. */
extern "C" __global__ void rotate(gw_heap_context heap, int *ring, int steps)
{
    for (int step = 0; step < steps; step++) {
        const int number = ring[threadIdx.x];
        gw::group::barrier(heap);
        *gw::peer(heap, ring + (threadIdx.x + 1) % blockDim.x, RIGHT) = number;
        gw::group::barrier(heap);
    }
}

/* Answers a signal from the left rank's host with one to the right rank's. */
extern "C" __global__ void relay(gw_heap_context heap, int *inbox, int *outbox, gw::word_t *words)
{
    gw::wait(words, 1);
    *gw::peer(heap, outbox, RIGHT) = *inbox + 1;
    gw::fence();
    *(volatile gw::word_t *)gw::peer(heap, words + 1, RIGHT) = 1;
}

extern "C" __global__ void sums(gw_heap_context heap, float *values, float *twice, long count)
{
    gw::group::allreduce(heap, values, values, count, gw::sum());
    gw::group::allreduce(heap, values, twice, count, gw::sum());
}

/* Twelve bytes, which don't divide the scratch. Appending one to another is not commutative. */
struct digits {
    int value, scale, count;
};

extern "C" __global__ void appends(gw_heap_context heap, const digits *own, digits *all, long count)
{
    gw::group::allreduce(heap, own, all, count, [](digits a, digits b) {
        return digits{a.value * b.scale + b.value, a.scale * b.scale, a.count + b.count};
    });
}
