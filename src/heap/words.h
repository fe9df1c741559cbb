/* Synchronising through words in a heap: signals, waits and barriers, on the host or a stream. */
#ifndef GW_HEAP_WORDS_H
#define GW_HEAP_WORDS_H

#include "heap/heap.h"

/* How to wait. Work on a device heap is queued on `stream`, and its device must be current. */
struct patience {
    void (*idle)(unsigned *polls); /* one poll of a loop on the host; `polls` starts at 0 */
    gw_stream stream;
    bool may_spin; /* a kernel may do the waiting, and hold the stream; else the host polls */
};

enum signal { SIGNAL_FENCE, SIGNAL_SET, SIGNAL_ADD };

/* A fence, and then the change to `word` on `rank` of the node. */
gw_status heap_signal(const struct heap *heap, enum signal signal, uint64_t *word, uint64_t value,
                      int32_t rank, gw_stream stream);

/* Until this rank's `word` is at least `value`. */
gw_status heap_wait(const struct heap *heap, const uint64_t *word, uint64_t value,
                    const struct patience *patience);

/*
 * A barrier among the node's hosts, in either kind of heap. On the way, each of up to HEAP_VALUES
 * `values` is replaced by its largest over the ranks.
 */
void heap_meet(struct heap *heap, int64_t *values, int32_t count, void (*idle)(unsigned *polls));

/*
 * A barrier among the streams of a device heap, which must run in the order of the calls. With a
 * `key`, the header's `keys_agree` then tells whether all ranks gave the same.
 */
gw_status heap_barrier(struct heap *heap, const int64_t key[HEAP_KEY_WORDS],
                       const struct patience *patience);

#endif
