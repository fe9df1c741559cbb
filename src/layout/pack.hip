/*
 * The pack kernel. The build puts its headers in front of it: hiprtc has no include path.
 *
 * A block serves one segment, so all its reads of the table are scalar. Neighbouring threads take
 * neighbouring words on the wire, so that side is always coalesced. A permuted layout goes through
 * tiles in shared memory, so that its side is too.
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
__device__ __forceinline__ long long offset_of(Index number, int word, const segment_axis *axes,
                                               int count)
{
    unsigned long long offset = (unsigned long long)number * (unsigned)word;
#pragma unroll 1
    for (int axis = 0; axis < count; axis++) {
        number = divide(number, axes[axis]);
        offset += number * axes[axis].jump;
    }
    return (long long)offset;
}

/* Where a segment's words are read or written. The wire is an end without axes. */
struct segment_end {
    char *origin;
    long long first;
    const segment_axis *axes;
    int count;
    bool wide;
};

__device__ __forceinline__ segment_end end_of(const segment *s)
{
    return {s->origin, s->first, (const segment_axis *)(s + 1), s->axes,
            (s->form & SEGMENT_WIDE) != 0};
}

__device__ __forceinline__ char *address_of(const segment_end &end, long long i, int word)
{
    return end.origin +
           (end.wide ? offset_of((unsigned long long)(end.first + i), word, end.axes, end.count)
                     : offset_of((unsigned)(end.first + i), word, end.axes, end.count));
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

__device__ __forceinline__ unsigned long long read_word(const char *from, int bytes)
{
    return bytes == 8   ? *(const unsigned long long *)from
           : bytes == 4 ? *(const unsigned *)from
           : bytes == 2 ? *(const unsigned short *)from
                        : *(const unsigned char *)from;
}

__device__ __forceinline__ void write_word(char *to, unsigned long long value, int bytes)
{
    if (bytes == 8)
        *(unsigned long long *)to = value;
    else if (bytes == 4)
        *(unsigned *)to = (unsigned)value;
    else if (bytes == 2)
        *(unsigned short *)to = (unsigned short)value;
    else
        *to = (char)value;
}

/* One block's part in moving a segment. */
struct share {
    segment_end to, from;
    long long words;
    int word;
    unsigned block, blocks;
};

__device__ __forceinline__ void move_words(const share &s)
{
#pragma unroll 1
    for (long long i = (long long)s.block * PACK_THREADS + threadIdx.x; i < s.words;
         i += (long long)s.blocks * PACK_THREADS)
        move_word(address_of(s.to, i, s.word), address_of(s.from, i, s.word), s.word);
}

/* Fill or empty the tile whose first word is `corner`, and which has `width` columns. */
template <bool fills>
__device__ __forceinline__ void pass_tile(const share &s, const segment_tiles &tiles, bool down,
                                          long long corner, unsigned width,
                                          unsigned (*cells)[TILE_CELLS])
{
#pragma unroll 1
    for (unsigned line = threadIdx.x / TILE_LINE; line < tile_lines(&tiles, down);
         line += PACK_THREADS / TILE_LINE) {
        const tile_place place = tile_place_of(&tiles, down, line, threadIdx.x % TILE_LINE);
        const long long i = corner + place.row * tiles.pitch + place.column;
        if (place.column >= width || (unsigned long long)i >= (unsigned long long)s.words)
            continue;
        const unsigned cell = tile_cell(&tiles, place);
        char *address = address_of(fills ? s.from : s.to, i, s.word);
        if (fills) {
            const unsigned long long value = read_word(address, s.word);
            cells[0][cell] = (unsigned)value;
            cells[1][cell] = (unsigned)(value >> 32);
        } else {
            write_word(address, cells[0][cell] | (unsigned long long)cells[1][cell] << 32, s.word);
        }
    }
    __syncthreads();
}

__device__ __forceinline__ void move_tiles(const share &s, const segment_tiles tiles,
                                           bool writes_down)
{
    __shared__ unsigned cells[2][TILE_CELLS];
#pragma unroll 1
    for (unsigned tile = s.block; tile < tiles.count; tile += s.blocks) {
        const long long column = (long long)(tile % tiles.band) * tiles.width;
        const long long corner =
            tiles.start + (long long)(tile / tiles.band) * tiles.rows * tiles.pitch + column;
        const unsigned width =
            tiles.pitch - column < tiles.width ? (unsigned)(tiles.pitch - column) : tiles.width;
        pass_tile<true>(s, tiles, !writes_down, corner, width, cells);
        pass_tile<false>(s, tiles, writes_down, corner, width, cells);
    }
}

/* Leave out all beyond the first `bytes`. One thread moves the word that they end in. */
__device__ __forceinline__ void cut_short(share &s, long long bytes)
{
    if (bytes >= s.words * s.word)
        return;
    const int shift = (s.word > 1) + (s.word > 2) + (s.word > 4) + (s.word > 8);
    s.words = bytes > 0 ? bytes >> shift : 0;
    if (bytes <= 0 || s.block != 0 || threadIdx.x != 0)
        return;
    char *to = address_of(s.to, s.words, s.word);
    const char *from = address_of(s.from, s.words, s.word);
#pragma unroll 1
    for (int byte = 0; byte < (bytes & (s.word - 1)); byte++)
        to[byte] = from[byte];
}

/* Only plans have lists, and a plan's message arrives whole or not at all. */
__device__ __forceinline__ void move_listed(const segment *s, unsigned block, bool unpack,
                                            char *wire)
{
    const segment_axis *axis = (const segment_axis *)(s + 1);
    const long long *places = *(const long long *const *)(axis + 1);
#pragma unroll 1
    for (long long i = (long long)block * PACK_THREADS + threadIdx.x; i < s->words;
         i += (long long)s->blocks * PACK_THREADS) {
        const unsigned long long number = s->first + i;
        const unsigned long long run =
            s->form & SEGMENT_WIDE ? divide(number, *axis) : divide((unsigned)number, *axis);
        char *memory = s->origin + places[run] + (long long)(number * s->word + run * axis->jump);
        char *packed = wire + s->at + i * s->word;
        move_word(unpack ? memory : packed, unpack ? packed : memory, s->word);
    }
}

__device__ __forceinline__ void move_share(const char *table, int count, bool unpack, char *wire,
                                           long long end)
{
    const segment_entry entry = entry_of_block(table, count);
    const segment *s = (const segment *)(table + entry.offset);
    if (s->form & SEGMENT_LISTED) {
        if (end != 0)
            move_listed(s, blockIdx.x - entry.first_block, unpack, wire);
        return;
    }
    const segment_end own = end_of(s);
    const segment_tiles *tiles = (const segment_tiles *)(own.axes + own.count);
    const bool tiled = s->form & SEGMENT_TILED;
    const bool across = s->form & SEGMENT_ACROSS;
    if (across && end == 0)
        return;
    const segment_end other = across ? end_of((const segment *)(tiles + tiled))
                                     : segment_end{wire + s->at, 0, own.axes, 0, true};
    const bool written = across ? s->form & SEGMENT_WRITTEN : unpack;
    share mine = {own, other, s->words, s->word, blockIdx.x - entry.first_block, s->blocks};
    if (!written) {
        mine.to = other;
        mine.from = own;
    }
    if (!across)
        cut_short(mine, end - s->at);
    if (tiled)
        move_tiles(mine, *tiles, written);
    else
        move_words(mine);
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
 * only that many bytes from the start of the wire, and if that is 0 it copies nothing across
 * either.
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
