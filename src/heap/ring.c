#include "heap/ring.h"

int64_t ring_bytes(int32_t size)
{
    return ((int64_t)size + 1) * ((1 + RING_ROUNDS) * CACHE_PAIR + 2 * RING_PARCEL);
}

struct ring ring_open(void *memory, int32_t rank, int32_t size)
{
    struct ring_word *words = memory;
    struct ring_line *lines = (struct ring_line *)(words + 1 + size);
    return (struct ring){words,
                         words + 1,
                         lines,
                         (char *)(lines + ((ptrdiff_t)size + 1) * RING_ROUNDS),
                         rank,
                         size,
                         .room_below = RING_ROUNDS};
}

static uint64_t room_below(const struct ring *ring)
{
    uint64_t least = ring->finished;
    for (int32_t rank = 0; rank < ring->size; rank++) {
        uint64_t finished = atomic_load_explicit(&ring->counts[rank].value, memory_order_acquire);
        least = MIN(least, finished);
    }
    return least + RING_ROUNDS;
}

bool ring_has_room(const struct ring *ring)
{
    return ring->next < ring->room_below || ring->next < room_below(ring);
}

/* The first rank to come to a round decides for all. It passes on what it has acquired. */
bool ring_ask_gate(struct ring *ring)
{
    uint64_t shut = 2 * ring->next + 1;
    uint64_t gate = atomic_load_explicit(&ring->gate->value, memory_order_acquire);
    while (gate < shut) {
        uint64_t room = room_below(ring);
        uint64_t moved = room > ring->next ? 2 * room : shut;
        if (atomic_compare_exchange_weak_explicit(&ring->gate->value, &gate, moved,
                                                  memory_order_acq_rel, memory_order_acquire))
            gate = moved;
    }
    ring->room_below = gate / 2;
    return gate != shut;
}
