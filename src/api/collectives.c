/* Entry points for collectives: each names its operation and where its arguments belong. */
#include "api/drive.h"

#define LIST(...) __VA_ARGS__

#define COLLECTIVE(name, parameters, ...)                                                          \
    gw_status gw_##name(LIST parameters gw_comm comm, gw_stream stream)                            \
    {                                                                                              \
        return drive_blocking(__func__, &(struct arguments){.comm = comm, __VA_ARGS__}, stream,    \
                              NULL);                                                               \
    }

/* clang-format off */
#define VIEWS       const gw_view *send, const gw_view *recv,
#define BLOCKS      const int64_t *counts, const int64_t *starts,
#define PLAIN(name) .operation = &operation_##name, .sides = {{.view = send}, {.view = recv}}
#define WITH_BLOCKS(name, send_counts, send_starts, recv_counts, recv_starts)                      \
    .operation = &operation_##name,                                                                \
    .sides = {{.view = send, .counts = (send_counts), .starts = (send_starts)},                    \
              {.view = recv, .counts = (recv_counts), .starts = (recv_starts)}}

COLLECTIVE(barrier, (), .operation = &operation_barrier)

COLLECTIVE(bcast, (const gw_view *view, int32_t root,),
           .operation = &operation_bcast, .sides = {{.view = view}, {.view = view}}, .root = root)

COLLECTIVE(gather,    (VIEWS int32_t root,),           PLAIN(gather), .root = root)
COLLECTIVE(scatter,   (VIEWS int32_t root,),           PLAIN(scatter), .root = root)
COLLECTIVE(allgather, (VIEWS),                         PLAIN(allgather))
COLLECTIVE(alltoall,  (VIEWS),                         PLAIN(alltoall))
COLLECTIVE(reduce,    (VIEWS gw_op op, int32_t root,), PLAIN(reduce), .op = op, .root = root)
COLLECTIVE(allreduce, (VIEWS gw_op op,),               PLAIN(allreduce), .op = op)
COLLECTIVE(scan,      (VIEWS gw_op op,),               PLAIN(scan), .op = op)
COLLECTIVE(exscan,    (VIEWS gw_op op,),               PLAIN(exscan), .op = op)

COLLECTIVE(gatherv, (VIEWS BLOCKS int32_t root,),
           WITH_BLOCKS(gatherv, NULL, NULL, counts, starts), .root = root)

COLLECTIVE(scatterv, (const gw_view *send, BLOCKS const gw_view *recv, int32_t root,),
           WITH_BLOCKS(scatterv, counts, starts, NULL, NULL), .root = root)

COLLECTIVE(allgatherv, (VIEWS BLOCKS),
           WITH_BLOCKS(allgatherv, NULL, NULL, counts, starts))

COLLECTIVE(alltoallv,
           (const gw_view *send, const int64_t *send_counts, const int64_t *send_starts,
            const gw_view *recv, const int64_t *recv_counts, const int64_t *recv_starts,),
           WITH_BLOCKS(alltoallv, send_counts, send_starts, recv_counts, recv_starts))

COLLECTIVE(alltoallw, (const gw_view *sends, const gw_view *recvs, int64_t view_size,),
           .operation = &operation_alltoallw, .sides = {{.view = sends}, {.view = recvs}},
           .view_size = view_size)

COLLECTIVE(reduce_scatter, (VIEWS const int64_t *counts, gw_op op,),
           .operation = counts ? &operation_reduce_scatter : &operation_reduce_scatter_block,
           .sides = {{.view = send, .counts = counts}, {.view = recv}}, .op = op)
/* clang-format on */
