/*
 * The pack kernel. The build puts word.h and segment.h in front of it: hiprtc has no include path.
 *
 * A block serves one segment, so all its reads of the table are scalar. Neighbouring threads take
 * neighbouring words on the wire, so that side is always coalesced.
 */

__device__ __forceinline__ const segment_entry &entry_of_block(const char *table, int count)
{
    const segment_entry *entries = (const segment_entry *)table;
    int low = 0;
    for (int high = count; high - low > 1;) {
        const int middle = (low + high) / 2;
        if (entries[middle].first_block <= blockIdx.x)
            low = middle;
        else
            high = middle;
    }
    return entries[low];
}

__device__ __forceinline__ unsigned divide(unsigned number, const segment_axis &axis)
{
    return (unsigned)((unsigned long long)number * axis.inverse.factor >> axis.inverse.shift);
}

__device__ __forceinline__ unsigned long long divide(unsigned long long number,
                                                     const segment_axis &axis)
{
    return number / axis.divisor;
}

template <typename Index>
__device__ __forceinline__ long long offset_of(Index number, const segment &s,
                                               const segment_axis *axes)
{
    unsigned long long offset = (unsigned long long)number * (unsigned)s.word;
#pragma unroll 1
    for (int axis = 0; axis < s.axes; axis++) {
        number = divide(number, axes[axis]);
        offset += number * axes[axis].jump;
    }
    return (long long)offset;
}

__device__ __forceinline__ void move_word(char *to, const char *from, int bytes)
{
    if (bytes == 16)
        *(Word16 *)to = *(const Word16 *)from;
    else if (bytes == 8)
        *(unsigned long long *)to = *(const unsigned long long *)from;
    else if (bytes == 4)
        *(unsigned *)to = *(const unsigned *)from;
    else if (bytes == 2)
        *(unsigned short *)to = *(const unsigned short *)from;
    else
        *to = *from;
}

__device__ __forceinline__ void move_share(const char *table, int count, bool unpack, char *wire,
                                           long long end)
{
    const segment_entry entry = entry_of_block(table, count);
    const segment s = *(const segment *)(table + entry.offset);
    const segment_axis *axes = (const segment_axis *)(table + entry.offset + sizeof s);
    const long long threads = (long long)s.blocks * PACK_THREADS;
#pragma unroll 1
    for (long long i = (long long)(blockIdx.x - entry.first_block) * PACK_THREADS + threadIdx.x;
         i < s.words; i += threads) {
        const long long at = s.at + i * s.word;
        char *memory = s.origin + (s.wide ? offset_of((unsigned long long)(s.first + i), s, axes)
                                          : offset_of((unsigned)(s.first + i), s, axes));
        if (at + s.word > end) {
            /* The message ends before this word does. */
#pragma unroll 1
            for (long long byte = 0; at + byte < end; byte++)
                memory[byte] = wire[at + byte];
            return;
        }
        move_word(unpack ? memory : wire + at, unpack ? wire + at : memory, s.word);
    }
}

/* The word is in the host's memory, so one thread fetches it for its block. */
__device__ __forceinline__ long long read_limit(const long long *limit)
{
    __shared__ long long fetched;
    if (threadIdx.x == 0)
        fetched = *limit;
    __syncthreads();
    return fetched;
}

/*
 * Moves the `count` segments of `large`, or if that is null of `small`. With a `limit`, it unpacks
 * only that many bytes from the start of the wire.
 */
extern "C" __global__ void __launch_bounds__(PACK_THREADS)
    gw_pack(const char *__restrict__ large, int count, int unpack, char *wire,
            const long long *limit, const small_table small)
{
    const long long end = limit ? read_limit(limit) : 0x7fffffffffffffffLL;
    /* One pointer to either would make the compiler copy `small` for each thread. */
    if (large)
        move_share(large, count, unpack, wire, end);
    else
        move_share((const char *)small.cells, count, unpack, wire, end);
}
