#include "reduce/frame.h"

#include <string.h>

#define LARGEST_PAYLOAD 4096
#define ALIGNMENT       16

struct header {
    int64_t stride;
    int32_t count;
    int32_t failed;
};

_Static_assert(sizeof(struct header) == ALIGNMENT, "the elements follow the header");

struct framing frame_choose(int64_t element, int64_t bytes)
{
    int64_t payload = element;
    while (payload < bytes && 2 * payload <= LARGEST_PAYLOAD)
        payload *= 2;
    int64_t padded = round_up(payload, ALIGNMENT);
    return (struct framing){element, payload, (int64_t)sizeof(struct header) + padded};
}

char *frame_write(const struct framing *framing, char *frames, const char *from, int64_t bytes)
{
    for (int64_t at = 0; at < bytes; at += framing->payload, frames += framing->stride) {
        int64_t used = MIN(framing->payload, bytes - at);
        struct header *header = (struct header *)frames;
        *header = (struct header){framing->stride, (int32_t)(used / framing->element), false};
        memcpy(header + 1, from + at, (size_t)used);
        memset((char *)(header + 1) + used, 0, (size_t)(framing->stride - used) - sizeof *header);
    }
    return frames;
}

bool frame_read(const struct framing *framing, const char *frames, char *to, int64_t bytes)
{
    const char *frame = frames;
    for (int64_t at = 0; at < bytes; at += framing->payload, frame += framing->stride)
        if (((const struct header *)frame)->failed)
            return false;
    for (int64_t at = 0; at < bytes; at += framing->payload, frames += framing->stride)
        memcpy(to + at, frames + sizeof(struct header), (size_t)MIN(framing->payload, bytes - at));
    return true;
}

bool frame_combine(const struct user_function *user, const char *in, char *inout, int64_t count)
{
    bool fine = true;
    for (int64_t i = 0; i < count; i++) {
        const struct header *a = (const struct header *)in;
        struct header *b = (struct header *)inout;
        if (fine && !a->failed && !b->failed)
            fine = user->function(a + 1, b + 1, MIN(a->count, b->count), user->context) == 0;
        b->failed |= a->failed || !fine;
        in += b->stride;
        inout += b->stride;
    }
    return fine;
}
