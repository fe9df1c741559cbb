/*
 * The pack kernel. The build puts word.h and segment.h in front of it: hiprtc has no include path.
 *
 * Neighbouring threads take neighbouring words on the wire, so that side is always coalesced.
 */

template <typename Word, typename Index>
__device__ __forceinline__ void move_words(const segment &s, bool unpack, const char *end)
{
    const long long threads = (long long)gridDim.x * blockDim.x;
    for (long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x; i < s.words;
         i += threads) {
        const Index word = Index(s.first + i);
        Index rest = word / Index(s.run);
        long long offset = (long long)(word - rest * Index(s.run)) * (long long)sizeof(Word);
        /* Unrolled, so that the extents and strides stay in registers. */
#pragma unroll
        for (int axis = 0; axis < SEGMENT_AXES; axis++) {
            if (axis < s.axes) {
                const Index outer = axis + 1 < s.axes ? rest / Index(s.extent[axis]) : 0;
                offset += (long long)(rest - outer * Index(s.extent[axis])) * s.stride[axis];
                rest = outer;
            }
        }
        Word *memory = (Word *)(s.origin + offset);
        Word *wire = (Word *)s.wire + i;
        if (end && (const char *)(wire + 1) > end) {
            /* The message ends before this word does. */
            for (long long byte = 0; (const char *)wire + byte < end; byte++)
                ((char *)memory)[byte] = ((const char *)wire)[byte];
            return;
        }
        if (unpack)
            *memory = *wire;
        else
            *wire = *memory;
    }
}

template <typename Index>
__device__ __forceinline__ void move_segment(const segment &s, bool unpack, const char *end)
{
    switch (s.word) {
    case 16:
        return move_words<Word16, Index>(s, unpack, end);
    case 8:
        return move_words<unsigned long long, Index>(s, unpack, end);
    case 4:
        return move_words<unsigned, Index>(s, unpack, end);
    case 2:
        return move_words<unsigned short, Index>(s, unpack, end);
    default:
        return move_words<unsigned char, Index>(s, unpack, end);
    }
}

/*
 * Moves `only` if there is no table. GPUs divide slowly in 64 bits, so that needs `wide`. With a
 * `limit`, it unpacks only that many bytes from the start of the wire.
 */
extern "C" __global__ void __launch_bounds__(PACK_THREADS)
    gw_pack(segment only, const segment *table, int count, int unpack, int wide, const char *wire,
            const long long *limit)
{
    const char *end = limit ? wire + *limit : nullptr;
    for (int n = blockIdx.y; n < count; n += gridDim.y) {
        segment s = only;
        if (table)
            s = table[n];
        if (wide)
            move_segment<unsigned long long>(s, unpack, end);
        else
            move_segment<unsigned>(s, unpack, end);
    }
}
