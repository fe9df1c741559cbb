#include "tool/check/operations.h"

#include "tool/session.h"

#define NEXT     ((session.rank + 1) % session.ranks)
#define PREVIOUS ((session.rank + session.ranks - 1) % session.ranks)
#define STREAM   GW_STREAM_ALL

/* Round the ring, with every other rank receiving first. */
static gw_status send(const struct operands *o, gw_request *request)
{
    gw_status status = GW_OK;
    if (request) {
        gw_request sent = GW_NULL;
        status = gw_irecv(&o->recv, PREVIOUS, 0, o->comm, STREAM, request);
        status = status ? status : gw_isend(&o->send, NEXT, 0, o->comm, STREAM, &sent);
        return status ? status : gw_wait(&sent, NULL);
    }
    for (int turn = 0; turn < 2 && status == GW_OK; turn++)
        status = turn == session.rank % 2 ? gw_send(&o->send, NEXT, 0, o->comm, STREAM)
                                          : gw_recv(&o->recv, PREVIOUS, 0, o->comm, STREAM, NULL);
    return status;
}

static gw_status sendrecv(const struct operands *o, gw_request *request)
{
    if (request)
        return gw_isendrecv(&o->send, NEXT, 0, &o->recv, PREVIOUS, 0, o->comm, STREAM, request);
    return gw_sendrecv(&o->send, NEXT, 0, &o->recv, PREVIOUS, 0, o->comm, STREAM, NULL);
}

#define COLLECTIVE(function, call, ...)                                                            \
    static gw_status function(const struct operands *o, gw_request *request)                       \
    {                                                                                              \
        return request ? gw_i##call(__VA_ARGS__, o->comm, STREAM, request)                         \
                       : gw_##call(__VA_ARGS__, o->comm, STREAM);                                  \
    }

COLLECTIVE(bcast, bcast, session.rank == 0 ? &o->send : &o->recv, 0)
COLLECTIVE(gather, gather, &o->send, &o->recv, 0)
COLLECTIVE(gatherv, gatherv, &o->send, &o->recv, o->counts, NULL, 0)
COLLECTIVE(scatter, scatter, &o->send, &o->recv, 0)
COLLECTIVE(scatterv, scatterv, &o->send, o->counts, NULL, &o->recv, 0)
COLLECTIVE(allgather, allgather, &o->send, &o->recv)
COLLECTIVE(allgatherv, allgatherv, &o->send, &o->recv, o->counts, NULL)
COLLECTIVE(alltoall, alltoall, &o->send, &o->recv)
COLLECTIVE(alltoallv, alltoallv, &o->send, o->counts, NULL, &o->recv, o->counts, NULL)
COLLECTIVE(alltoallw, alltoallw, o->sends, o->recvs, sizeof(gw_view))
COLLECTIVE(reduce, reduce, &o->send, &o->recv, GW_SUM, 0)
COLLECTIVE(allreduce, allreduce, &o->send, &o->recv, GW_SUM)
COLLECTIVE(scan, scan, &o->send, &o->recv, GW_SUM)
COLLECTIVE(exscan, exscan, &o->send, &o->recv, GW_SUM)
COLLECTIVE(reduce_scatter, reduce_scatter, &o->send, &o->recv, o->counts, GW_SUM)
COLLECTIVE(reduce_scatter_block, reduce_scatter, &o->send, &o->recv, NULL, GW_SUM)

/* clang-format off */
#define BOTH(name, class, iclass, ...) \
    {#name, class, false, __VA_ARGS__, name}, {"i" #name, iclass, true, __VA_ARGS__, name}

const struct operation operations[] = {
    /*   name                  class           nonblocking  to each  source           receivers */
    BOTH(send,                 P2P,            P2P,         false,   PREVIOUS_RANK,   EVERY_RANK),
    BOTH(sendrecv,             P2P,            P2P,         false,   PREVIOUS_RANK,   EVERY_RANK),
    BOTH(bcast,                MOVE,           MOVE,        false,   THE_ROOT,        ALL_BUT_ROOT),
    BOTH(gather,               MOVE,           MOVE,        false,   EACH_RANK,       ONLY_ROOT),
    BOTH(gatherv,              MOVE,           MOVE,        false,   EACH_RANK,       ONLY_ROOT),
    BOTH(scatter,              MOVE,           MOVE,        true,    THE_ROOT,        EVERY_RANK),
    BOTH(scatterv,             MOVE,           MOVE,        true,    THE_ROOT,        EVERY_RANK),
    BOTH(allgather,            MOVE,           MOVE,        false,   EACH_RANK,       EVERY_RANK),
    BOTH(allgatherv,           MOVE,           MOVE,        false,   EACH_RANK,       EVERY_RANK),
    BOTH(alltoall,             MOVE,           MOVE,        true,    EACH_RANK,       EVERY_RANK),
    BOTH(alltoallv,            MOVE,           MOVE,        true,    EACH_RANK,       EVERY_RANK),
    BOTH(alltoallw,            MOVE,           MOVE,        true,    EACH_RANK,       EVERY_RANK),
    BOTH(reduce,               REDUCE,         IREDUCE,     false,   SUM_OF_ALL,      ONLY_ROOT),
    BOTH(allreduce,            REDUCE,         IREDUCE,     false,   SUM_OF_ALL,      EVERY_RANK),
    BOTH(scan,                 REDUCE,         IREDUCE,     false,   SUM_TO_HERE,     EVERY_RANK),
    BOTH(exscan,               REDUCE,         IREDUCE,     false,   SUM_BEFORE_HERE, ALL_BUT_ROOT),
    BOTH(reduce_scatter,       REDUCE_SCATTER, IREDUCE,     true,    SUM_OF_ALL,      EVERY_RANK),
    BOTH(reduce_scatter_block, REDUCE_SCATTER, IREDUCE,     true,    SUM_OF_ALL,      EVERY_RANK),
};
/* clang-format on */

gw_status operation_run(const struct operation *operation, const struct operands *operands)
{
    gw_request request = GW_NULL;
    /* A blocking send to oneself need never return. */
    bool nonblocking = operation->nonblocking || (operation->start == send && session.ranks == 1);
    gw_status status = operation->start(operands, nonblocking ? &request : NULL);
    return status == GW_OK && nonblocking ? gw_wait(&request, NULL) : status;
}
