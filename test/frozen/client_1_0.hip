/* A kernel written for Gangway 1.0. Never edit it: every later 1.x must compile it as it is. */
#include "gangway_device.h"

static_assert(__builtin_offsetof(gw_heap_context, rank) == 4, "rank");
static_assert(__builtin_offsetof(gw_heap_context, ranks) == 8, "ranks");
static_assert(__builtin_offsetof(gw_heap_context, base) == 16, "base");
static_assert(__builtin_offsetof(gw_heap_context, peers) == 24, "peers");
static_assert(__builtin_offsetof(gw_heap_context, arrivals) == 32, "arrivals");
static_assert(__builtin_offsetof(gw_heap_context, barriers) == 40, "barriers");
static_assert(__builtin_offsetof(gw_heap_context, scratch) == 48, "scratch");
static_assert(__builtin_offsetof(gw_heap_context, scratch_bytes) == 56, "scratch_bytes");
static_assert(sizeof(gw::word_t) == 8, "word_t");

extern "C" __global__ void ring(gw_heap_context heap, float *local, float *remote,
                                gw::word_t *words, long count)
{
    const int right = (gw::rank(heap) + 1) % gw::size(heap);
    gw::group::put(heap, local, remote, count, right);
    if (gw::group::thread() == gw::group::threads() - 1) {
        gw::signal(heap, words, 1, right);
        gw::wait(words, 1);
        gw::get(heap, local, remote, 1, right);
        gw::put(heap, local, remote + 1, 1, right);
        *gw::peer(heap, remote + 2, right) = *local;
        gw::fence();
        gw::add(heap, words + 1, 1, right);
    }
    gw::group::wait(words + 1, 1);
    gw::group::barrier(heap);
    gw::group::get(heap, local, remote, count, right);
    gw::group::allreduce(heap, local, local, count, gw::sum());
}
