/* Entry points for collectives: each names its operation and where its arguments belong. */
#include "api/bare.h"

/* clang-format off */
#define VIEWS       const gw_view *send, const gw_view *recv,
#define BLOCKS      const int64_t *counts, const int64_t *starts,
#define PLAIN(name) .operation = &operation_##name, .sides = {{.view = send}, {.view = recv}}
#define WITH_BLOCKS(name, send_counts, send_starts, recv_counts, recv_starts)                      \
    .operation = &operation_##name,                                                                \
    .sides = {{.view = send, .counts = (send_counts), .starts = (send_starts)},                    \
              {.view = recv, .counts = (recv_counts), .starts = (recv_starts)}}

ALL_MODES(barrier, (), .operation = &operation_barrier)

ALL_MODES(bcast, (const gw_view *view, int32_t root,),
          .operation = &operation_bcast, .sides = {{.view = view}, {.view = view}}, .root = root)

ALL_MODES(gather,    (VIEWS int32_t root,),           PLAIN(gather), .root = root)
ALL_MODES(scatter,   (VIEWS int32_t root,),           PLAIN(scatter), .root = root)
ALL_MODES(allgather, (VIEWS),                         PLAIN(allgather))
ALL_MODES(alltoall,  (VIEWS),                         PLAIN(alltoall))
ALL_MODES(reduce,    (VIEWS gw_op op, int32_t root,), PLAIN(reduce), .op = op, .root = root)
ALL_MODES(allreduce, (VIEWS gw_op op,),               PLAIN(allreduce), .op = op)
ALL_MODES(scan,      (VIEWS gw_op op,),               PLAIN(scan), .op = op)
ALL_MODES(exscan,    (VIEWS gw_op op,),               PLAIN(exscan), .op = op)

ALL_MODES(gatherv, (VIEWS BLOCKS int32_t root,),
          WITH_BLOCKS(gatherv, NULL, NULL, counts, starts), .root = root)

ALL_MODES(scatterv, (const gw_view *send, BLOCKS const gw_view *recv, int32_t root,),
          WITH_BLOCKS(scatterv, counts, starts, NULL, NULL), .root = root)

ALL_MODES(allgatherv, (VIEWS BLOCKS),
          WITH_BLOCKS(allgatherv, NULL, NULL, counts, starts))

ALL_MODES(alltoallv,
          (const gw_view *send, const int64_t *send_counts, const int64_t *send_starts,
           const gw_view *recv, const int64_t *recv_counts, const int64_t *recv_starts,),
          WITH_BLOCKS(alltoallv, send_counts, send_starts, recv_counts, recv_starts))

ALL_MODES(alltoallw, (const gw_view *sends, const gw_view *recvs, int64_t view_size,),
          .operation = &operation_alltoallw, .sides = {{.view = sends}, {.view = recvs}},
          .view_size = view_size)

ALL_MODES(reduce_scatter, (VIEWS const int64_t *counts, gw_op op,),
          .operation = counts ? &operation_reduce_scatter : &operation_reduce_scatter_block,
          .sides = {{.view = send, .counts = counts}, {.view = recv}}, .op = op)
/* clang-format on */
