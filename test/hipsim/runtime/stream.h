/* Streams. Everything here needs the lock. */
#ifndef HIPSIM_STREAM_H
#define HIPSIM_STREAM_H

#include "runtime/queue.h"

struct stream {
    hipStream_t handle;
    int device, queue, priority, polls;
    unsigned flags;
    struct ticket last;
    /* How far it already waits for each queue of its device, by the null stream's rules. */
    uint64_t awaited[QUEUES_PER_DEVICE];
};

/* Another thread may destroy the stream as soon as the lock is dropped. */
hipError_t stream_find(hipStream_t handle, struct stream **stream);

struct ticket stream_push(struct stream *stream, struct work *work);

/* Whether new work on `stream` would have nothing to wait for. */
bool stream_idle(struct stream *stream);

/* Make later work on `stream` wait for `ticket`. */
void stream_follow(struct stream *stream, struct ticket ticket);

#endif
