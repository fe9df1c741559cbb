/*
 * Gangway's symmetric heap from inside a kernel, among the ranks of one node.
 *
 * Pass the gw_heap_context of a heap in device memory to the kernel, by value. `remote` and `word`
 * point into this rank's heap, and stand for the same place in `rank`'s. Nothing is checked.
 *
 * It is C++ for HIP and CUDA. Under hiprtc and NVRTC it includes nothing.
 */
#ifndef GANGWAY_DEVICE_H
#define GANGWAY_DEVICE_H

#if defined(__HIPCC_RTC__) || defined(__CUDACC_RTC__)
struct gw_heap_context {
    unsigned size;
    int rank, ranks;
    int reserved;
    char *base;
    char *const *peers;
    unsigned long *arrivals;
    unsigned long *barriers;
    char *scratch;
    long scratch_bytes;
};
#else
#include "gangway.h"
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#endif

namespace gw
{

typedef unsigned long word_t; /* uint64_t */

__device__ inline int rank(const gw_heap_context &heap)
{
    return heap.rank;
}

__device__ inline int size(const gw_heap_context &heap)
{
    return heap.ranks;
}

/** The address of `rank`'s copy of `remote`, for plain loads and stores. */
template <typename T> __device__ inline T *peer(const gw_heap_context &heap, T *remote, int rank)
{
    return (T *)(heap.peers[rank] + ((const char *)remote - heap.base));
}

/* ---- For one thread ------------------------------------------------------------------------- */

template <typename T>
__device__ inline void put(const gw_heap_context &heap, const T *local, T *remote, long count,
                           int rank)
{
    T *to = peer(heap, remote, rank);
    for (long i = 0; i < count; i++)
        to[i] = local[i];
}

template <typename T>
__device__ inline void get(const gw_heap_context &heap, T *local, const T *remote, long count,
                           int rank)
{
    const T *from = peer(heap, remote, rank);
    for (long i = 0; i < count; i++)
        local[i] = from[i];
}

/** Make this thread's earlier writes visible to every rank before its later ones. */
__device__ inline void fence()
{
    __threadfence_system();
}

/** Set `word` on `rank`. Whoever waits for that then sees this thread's earlier writes. */
__device__ inline void signal(const gw_heap_context &heap, word_t *word, word_t value, int rank)
{
    fence();
    atomicExch_system((unsigned long long *)peer(heap, word, rank), (unsigned long long)value);
}

/** The same, but add to it. */
__device__ inline void add(const gw_heap_context &heap, word_t *word, word_t value, int rank)
{
    fence();
    atomicAdd_system((unsigned long long *)peer(heap, word, rank), (unsigned long long)value);
}

/** Wait until this rank's own `word` is at least `value`. Its writer must be able to run. */
__device__ inline void wait(const word_t *word, word_t value)
{
#ifdef __HIP__
    while (__hip_atomic_load(word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM) < value)
        __builtin_amdgcn_s_sleep(1);
#else
    while (*(const volatile word_t *)word < value)
        __threadfence_system();
#endif
    fence();
}

struct sum {
    template <typename T> __device__ T operator()(T a, T b) const
    {
        return a + b;
    }
};

/* ---- For all threads of one workgroup, with the same arguments ------------------------------ */

namespace group
{

/** This thread's number in its workgroup, and how many there are. */
__device__ inline int thread()
{
    return (int)(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z));
}

__device__ inline int threads()
{
    return (int)(blockDim.x * blockDim.y * blockDim.z);
}

/** On return any of the threads may signal for all of the data. */
template <typename T>
__device__ inline void put(const gw_heap_context &heap, const T *local, T *remote, long count,
                           int rank)
{
    T *to = peer(heap, remote, rank);
    __syncthreads();
    for (long i = thread(); i < count; i += threads())
        to[i] = local[i];
    fence();
    __syncthreads();
}

template <typename T>
__device__ inline void get(const gw_heap_context &heap, T *local, const T *remote, long count,
                           int rank)
{
    const T *from = peer(heap, remote, rank);
    __syncthreads();
    for (long i = thread(); i < count; i += threads())
        local[i] = from[i];
    __syncthreads();
}

__device__ inline void wait(const word_t *word, word_t value)
{
    if (thread() == 0)
        gw::wait(word, value);
    __syncthreads();
    fence();
}

/**
 * Collective, over one workgroup on each rank; only one at a time may be in a heap's collectives.
 * Afterwards each thread sees what all of them wrote before.
 */
__device__ inline void barrier(const gw_heap_context &heap)
{
    fence();
    __syncthreads();
    if (thread() == 0) {
        for (int r = 0; r < heap.ranks; r++)
            add(heap, heap.arrivals, 1, r);
        gw::wait(heap.arrivals, ++*heap.barriers * (word_t)heap.ranks);
    }
    __syncthreads();
    fence();
}

/**
 * Collective, like the barrier. `result[i]` becomes the ranks' `values[i]`, combined in rank order,
 * so it has the same bits on each. Both may be in any memory, and may be the same array.
 */
template <typename T, typename Combine>
__device__ inline void allreduce(const gw_heap_context &heap, const T *values, T *result,
                                 long count, Combine combine)
{
    static_assert(sizeof(T) <= 4096, "an element must fit in the heap's scratch");
    const long half = heap.scratch_bytes / 2;
    const long tile = half / (long)sizeof(T);
    for (long first = 0; first < count; first += tile) {
        const long length = count - first < tile ? count - first : tile;
        __syncthreads();
        /* Peers may still be reading the last tile, but not the one before it. */
        T *mine = (T *)(heap.scratch + (long)(*heap.barriers % 2) * half);
        for (long i = thread(); i < length; i += threads())
            mine[i] = values[first + i];
        barrier(heap);
        for (long i = thread(); i < length; i += threads()) {
            T total = peer(heap, mine, 0)[i];
            for (int r = 1; r < heap.ranks; r++)
                total = combine(total, peer(heap, mine, r)[i]);
            result[first + i] = total;
        }
    }
    __syncthreads();
}

} // namespace group
} // namespace gw

#endif
