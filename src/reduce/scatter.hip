/*
 * The scatter kernel. The build puts scalar.h and scatter_job.h in front of this text.
 *
 * Each thread takes one element through all its terms, so no atomics are needed and the order is
 * the host's. Elements are held as bits, so that one loop serves every type at any alignment.
 */

struct Bits {
    t_u64 low, high;
};

__device__ __forceinline__ Bits load(const char *from, int bytes, int word)
{
    Bits bits = {0, 0};
#pragma unroll 1
    for (int at = 0; at < bytes; at += word) {
        const t_u64 part = word == 8   ? *(const t_u64 *)(from + at)
                           : word == 4 ? *(const t_u32 *)(from + at)
                           : word == 2 ? *(const t_u16 *)(from + at)
                                       : *(const t_u8 *)(from + at);
        bits.low |= at < 8 ? part << 8 * (at & 7) : 0;
        bits.high |= at < 8 ? 0 : part << 8 * (at & 7);
    }
    return bits;
}

__device__ __forceinline__ void store(char *to, int bytes, int word, t_u64 low, t_u64 high)
{
#pragma unroll 1
    for (int at = 0; at < bytes; at += word) {
        const t_u64 part = (at < 8 ? low : high) >> 8 * (at & 7);
        if (word == 8)
            *(t_u64 *)(to + at) = part;
        else if (word == 4)
            *(t_u32 *)(to + at) = (t_u32)part;
        else if (word == 2)
            *(t_u16 *)(to + at) = (t_u16)part;
        else
            *(t_u8 *)(to + at) = (t_u8)part;
    }
}

template <typename T> __device__ __forceinline__ T value_of(Bits bits)
{
    T value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

template <typename T> __device__ __forceinline__ Bits bits_of(T value)
{
    Bits bits = {0, 0};
    __builtin_memcpy(&bits, &value, sizeof value);
    return bits;
}

#define APPLY_ROW(OP, op, T, t)                                                                    \
    case ROW_##OP##_##T:                                                                           \
        return bits_of(op##_##t(value_of<t_##t>(a), value_of<t_##t>(b)));

__device__ __forceinline__ Bits apply(int row, Bits a, Bits b)
{
    switch (row) {
        SCALAR_ROWS(APPLY_ROW)
    }
    return a;
}

__device__ __forceinline__ Bits widen(Bits bits, int half)
{
    const t_u16 narrow = (t_u16)bits.low;
    if (half != NOT_HALF)
        bits.low = bits_f32(half == HALF_F16 ? widen_f16(narrow) : widen_bf16(narrow));
    return bits;
}

__device__ __forceinline__ Bits narrow(Bits bits, int half)
{
    const t_f32 wide = f32_from((t_u32)bits.low);
    if (half != NOT_HALF)
        bits.low = half == HALF_F16 ? narrow_f16(wide) : narrow_bf16(wide);
    return bits;
}

/* The word is in the host's memory, so one thread fetches it for its block. */
__device__ __forceinline__ bool has_arrived(const long long *limit)
{
    __shared__ long long fetched;
    if (threadIdx.x == 0)
        fetched = *limit;
    __syncthreads();
    return fetched != 0;
}

__device__ __forceinline__ scatter_group group_of_block(const scatter_group *groups, int count)
{
    int low = 0;
    for (int high = count; high - low > 1;) {
        const int middle = (low + high) / 2;
        if (groups[middle].first_block <= blockIdx.x)
            low = middle;
        else
            high = middle;
    }
    return groups[low];
}

__device__ __forceinline__ void combine_share(const scatter_group *groups, int count)
{
    const scatter_group g = group_of_block(groups, count);
    const char *const *sources = (const char *const *)(groups + count);
#pragma unroll 1
    for (long long i = (long long)(blockIdx.x - g.first_block) * SCATTER_THREADS + threadIdx.x;
         i < g.count; i += (long long)g.blocks * SCATTER_THREADS) {
        const long long target = g.elements == 1 ? i : i / g.elements;
        const long long into = (i - target * g.elements) * g.element;
        char *memory = g.origin + g.places[target] + into;
        Bits total = load(memory, g.element, g.word);
#pragma unroll 1
        for (long long t = g.firsts[target], end = g.firsts[target + 1]; t < end; t++) {
            const long long term = g.terms[t];
            const char *from = sources[term >> TERM_SHIFT] + (term & ((1LL << TERM_SHIFT) - 1));
            const Bits value = widen(load(from + into, g.element, g.word), g.half);
            total = narrow(apply(g.row, widen(total, g.half), value), g.half);
        }
        store(memory, g.element, g.word, total.low, total.high);
    }
}

/*
 * Combines the `count` groups of `large`, or if that is null of `small`. With a `limit`, it does so
 * only if that is not 0.
 */
extern "C" __global__ void __launch_bounds__(SCATTER_THREADS)
    gw_combine(const char *__restrict__ large, int count, const long long *limit,
               const scatter_table small)
{
    if (limit && !has_arrived(limit))
        return;
    /* One pointer to either would make the compiler copy `small` for each thread. */
    if (large)
        combine_share((const scatter_group *)large, count);
    else
        combine_share((const scatter_group *)small.cells, count);
}
