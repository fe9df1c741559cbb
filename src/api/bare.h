/*
 * Recognising the blocking calls that engine/bare.h can take, from their arguments. All of it is
 * inlined into each entry point, where the operation is a constant and most of the tests fall away.
 */
#ifndef GW_API_BARE_H
#define GW_API_BARE_H

#include "api/api.h"
#include "api/drive.h"
#include "engine/bare.h"

#define ROW(name, ...)                                                                             \
    __attribute__((unused)) static const struct operation constant_##name = __VA_ARGS__;
#include "engine/operations.def"

/* Multiply `*bytes` by the extents, if the axes leave no gaps. */
ALWAYS_INLINE bool stretch_axes(const gw_view *view, int64_t *bytes)
{
    if ((uint32_t)view->axes > GW_MAX_AXES)
        return false;
    for (int32_t axis = 0; axis < view->axes; axis++)
        if ((view->stride[axis] != *bytes && view->extent[axis] != 1) ||
            __builtin_mul_overflow(*bytes, view->extent[axis], bytes) || *bytes <= 0)
            return false;
    return true;
}

/*
 * Whether `view` is a valid, borrowed, non-empty stretch. If it doesn't say that it is host memory,
 * `*unsure` is set.
 */
ALWAYS_INLINE bool read_stretch(const gw_view *view, struct stretch *stretch, bool *unsure)
{
    if (UNLIKELY(!view || view->size != sizeof *view || view->buffer != GW_NULL ||
                 (uint32_t)view->memory > GW_MEMORY_HOST))
        return false;
    int64_t bytes = 0;
    if (UNLIKELY((uint64_t)view->type >= TYPE_COUNT || view->type == 0))
        bytes = view->type < 0 && view->type != INT64_MIN ? -view->type : 0;
    else
        bytes = type_table[view->type].bytes;
    if (UNLIKELY(view->axes != 1)) {
        if (!stretch_axes(view, &bytes))
            return false;
    } else if (UNLIKELY(view->stride[0] != bytes ||
                        __builtin_mul_overflow(bytes, view->extent[0], &bytes))) {
        return false;
    }
    /* With these, no sum of an address and a length overflows. */
    if (UNLIKELY(bytes <= 0 || (intptr_t)view->base <= 0 || (uint64_t)view->bytes > INT64_MAX / 8 ||
                 (uint64_t)view->offset > (uint64_t)view->bytes ||
                 bytes > view->bytes - view->offset))
        return false;
    *stretch = (struct stretch){(char *)view->base + view->offset, bytes, view->type};
    *unsure |= view->memory == GW_MEMORY_AUTO;
    return true;
}

/* Where the process has no GPU, all memory is host memory and the null stream is idle. */
ALWAYS_INLINE bool is_all_host(gw_stream stream, bool unsure)
{
    int32_t count = 0;
    if (UNLIKELY(stream && stream_is_real(stream)))
        return false;
    if (stream && !unsure)
        return stream_spares_host(stream);
    return device_find(false, &count) == GW_OK && count == 0;
}

/* Read the views that count on this rank. */
ALWAYS_INLINE bool read_stretches(const struct arguments *given, const bool counts[SIDES],
                                  gw_stream stream, struct stretch sides[SIDES])
{
    bool unsure = false;
    sides[SEND] = sides[RECV] = (struct stretch){NULL, 0, GW_U8};
    return (!counts[SEND] || read_stretch(given->sides[SEND].view, &sides[SEND], &unsure)) &&
           (!counts[RECV] || read_stretch(given->sides[RECV].view, &sides[RECV], &unsure)) &&
           is_all_host(stream, unsure);
}

ALWAYS_INLINE gw_status try_collective(struct communicator *comm, const struct operation *operation,
                                       const struct arguments *given, gw_stream stream)
{
    struct stretch sides[SIDES];
    bool is_root = operation_has_root(operation) && comm->rank == given->root;
    const bool counts[SIDES] = {operation_shape_at(operation, SEND, is_root) != SHAPE_NONE,
                                operation_shape_at(operation, RECV, is_root) != SHAPE_NONE};
    if (UNLIKELY((operation_has_root(operation) && (uint32_t)given->root >= (uint32_t)comm->size) ||
                 !read_stretches(given, counts, stream, sides)))
        return NOT_BARE;
    enum builtin op = operator_of(given->op);
    if (op != OP_NONE || !operation_reduces(operation))
        return bare_collective(comm, operation, sides, op, NULL, given->root);

    struct user_operator *user = handle_try(&user_operator_table, given->op);
    if (UNLIKELY(!user))
        return NOT_BARE;
    gw_status status = bare_collective(comm, operation, sides, OP_USER, user, given->root);
    handle_drop(&user->slot);
    return status;
}

ALWAYS_INLINE gw_status try_messages(struct communicator *comm, const struct arguments *given,
                                     gw_stream stream, gw_envelope *envelope)
{
    struct stretch sides[SIDES];
    const struct side_arguments *send = &given->sides[SEND];
    const struct side_arguments *recv = &given->sides[RECV];
    if ((envelope && envelope->size != sizeof *envelope) ||
        !read_stretches(given, (const bool[]){send->addressed, recv->addressed}, stream, sides))
        return NOT_BARE;
    gw_envelope received = EMPTY_ENVELOPE;
    gw_status status = bare_messages(
        comm, sides, (const struct address[]){{send->peer, send->tag}, {recv->peer, recv->tag}},
        &received);
    received.status = status;
    if (envelope && status != NOT_BARE)
        *envelope = received;
    return status;
}

/* `collective` is a constant_* row, or null for messages. */
ALWAYS_INLINE gw_status try_bare(const struct operation *collective, const struct arguments *given,
                                 gw_stream stream, gw_envelope *envelope)
{
    struct communicator_entry *entry = NULL;
    if (UNLIKELY((collective && operation_shape(collective) > SHAPE_EQUAL) || !bare_is_possible()))
        return NOT_BARE;
    struct communicator *comm = communicator_borrow(given->comm, &entry);
    gw_status status = !comm        ? NOT_BARE
                       : collective ? try_collective(comm, collective, given, stream)
                                    : try_messages(comm, given, stream, envelope);
    if (entry)
        handle_drop(&entry->slot);
    return status;
}

#endif
