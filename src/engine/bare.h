/*
 * Blocking calls that skip every step of the pipeline but "communicate": their views are single
 * stretches of host memory, there is no stream to wait for, and no request needs us meanwhile.
 *
 * Such a call costs little more than MPI's, so it is not described first. Nothing here refuses one:
 * whatever is wrong or unusual is NOT_BARE, and takes the whole pipeline with all its checks.
 */
#ifndef GW_ENGINE_BARE_H
#define GW_ENGINE_BARE_H

#include "engine/life.h"
#include "engine/progress.h"
#include "engine/reduction.h"
#include "engine/wire.h"

#include <limits.h>

/* In place of a status: nothing has been done. */
#define NOT_BARE (-1)

struct stretch {
    char *data;
    int64_t bytes; /* 0 for a side without a view */
    gw_type type;
};

struct address {
    int32_t peer, tag;
};

/* While MPI has GPU memory, a thread that calls it may need what life_check does. */
ALWAYS_INLINE bool bare_is_possible(void)
{
    return atomic_load_explicit(&life_state, memory_order_acquire) == GW_STATE_RUNNING &&
           !(settings.log | settings.timeout | settings.check) &&
           settings.route != GW_ROUTE_PACKED && !threads.take_turns && progress_is_quiet() &&
           !holds_are_forbidden();
}

ALWAYS_INLINE bool stretches_are_apart(const struct stretch sides[SIDES])
{
    uintptr_t send = (uintptr_t)sides[SEND].data;
    uintptr_t recv = (uintptr_t)sides[RECV].data;
    return send + (uintptr_t)sides[SEND].bytes <= recv ||
           recv + (uintptr_t)sides[RECV].bytes <= send;
}

/* The bytes of a block, if the views agree on that and on their type; else -1. */
ALWAYS_INLINE int64_t bare_block(const struct operation *operation,
                                 const struct stretch sides[SIDES], int32_t ranks)
{
    int64_t blocks[SIDES];
    for (enum side side = SEND; side < SIDES; side++) {
        bool equal = operation->sides[side].shape == SHAPE_EQUAL;
        blocks[side] = equal ? sides[side].bytes / ranks : sides[side].bytes;
        if (equal && sides[side].bytes / type_bytes(sides[side].type) % ranks != 0)
            return -1;
    }
    if (blocks[SEND] == 0 || blocks[RECV] == 0)
        return blocks[SEND] + blocks[RECV];
    return blocks[SEND] == blocks[RECV] && sides[SEND].type == sides[RECV].type ? blocks[SEND] : -1;
}

ALWAYS_INLINE gw_status bare_communicate(struct communicator *comm,
                                         const struct mpi_collective *native)
{
    bool needs_shield = comm->inner == comm->native;
    if (needs_shield)
        communicator_shield(comm);
    int code = mpi->collective(native, comm->inner, NULL);
    gw_status status = code == 0 ? GW_OK : wire_collective_check(code);
    if (needs_shield)
        communicator_unshield(comm);
    return status;
}

/* An allreduce of `bytes` with a user operator, if they fit in one small frame. */
gw_status bare_in_frame(struct communicator *comm, struct user_operator *user, int64_t bytes,
                        struct mpi_collective *native);

/* `sides` has the views that count on this rank. */
ALWAYS_INLINE gw_status bare_collective(struct communicator *comm,
                                        const struct operation *operation,
                                        const struct stretch sides[SIDES], enum builtin op,
                                        struct user_operator *user, int32_t root)
{
    bool is_allreduce = operation->kind == COLLECTIVE_ALLREDUCE;
    gw_type type = sides[SEND].bytes > 0 ? sides[SEND].type : sides[RECV].type;
    int64_t block = bare_block(operation, sides, comm->size);
    bool in_place = !stretches_are_apart(sides);
    if (UNLIKELY(
            block < 0 || block >= comm->bare_below ||
            (operation_shape(operation) == SHAPE_EQUAL && block * comm->size >= comm->bare_below) ||
            (in_place && !(is_allreduce && sides[SEND].data == sides[RECV].data)) ||
            (user && !is_allreduce)))
        return NOT_BARE;

    struct mpi_collective native;
    mpi_collective_clear(&native);
    native.kind = operation->kind;
    native.send = sides[SEND].data;
    native.recv = sides[RECV].data;
    native.in_place = in_place;
    native.count = type_units(type, block);
    native.type = type;
    native.root = root;
    uintptr_t addresses = (uintptr_t)native.send | (uintptr_t)native.recv;
    if (UNLIKELY(operation_reduces(operation) && !user &&
                 (!(native.op = reduction_known(op, type)) ||
                  addresses & (uintptr_t)(type_facts(type)->alignment - 1))))
        return NOT_BARE;
    route_report_direct(sides[SEND].bytes > 0, sides[RECV].bytes > 0);
    return user ? bare_in_frame(comm, user, block, &native) : bare_communicate(comm, &native);
}

/* MPI's description of one side, which has a view. */
ALWAYS_INLINE bool bare_message(const struct communicator *comm, enum side side, struct stretch own,
                                struct address to, struct mpi_message *message)
{
    *message = (struct mpi_message){own.data, type_units(own.type, own.bytes), own.type, to.peer,
                                    .tag = to.tag};
    return ((uint32_t)to.peer < (uint32_t)comm->size ||
            (side == RECV && to.peer == GW_ANY_SOURCE)) &&
           ((uint32_t)to.tag <= (uint32_t)mpi_library.facts.largest_tag ||
            (side == RECV && to.tag == GW_ANY_TAG)) &&
           own.bytes <= INT_MAX;
}

/* At least one side has a view. `envelope` is filled in only if something is received. */
ALWAYS_INLINE gw_status bare_messages(struct communicator *comm, const struct stretch sides[SIDES],
                                      const struct address addresses[SIDES], gw_envelope *envelope)
{
    struct mpi_message send;
    struct mpi_message recv;
    bool sends = sides[SEND].bytes > 0;
    bool receives = sides[RECV].bytes > 0;
    if (UNLIKELY((sends && !bare_message(comm, SEND, sides[SEND], addresses[SEND], &send)) ||
                 (receives && !bare_message(comm, RECV, sides[RECV], addresses[RECV], &recv)) ||
                 !stretches_are_apart(sides)))
        return NOT_BARE;
    route_report_direct(sends, receives);
    communicator_shield(comm);
    gw_status status =
        wire_messages_now(comm, sends ? &send : NULL, receives ? &recv : NULL, envelope);
    communicator_unshield(comm);
    return status;
}

/* The same for a call that has been described, and whose stream need not be waited for. */
gw_status bare_call(const struct call *call, gw_envelope *envelope);

#endif
