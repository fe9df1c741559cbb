/* Each operation's entry points. Written by ci/generate: don't edit. */
#include "api/drive.h"
/* clang-format off */

#define SEND_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_send, .sides[SEND] = {.view = send, .peer = dest, .tag = tag}}
gw_status gw_send(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm, gw_stream stream)
{ return drive_blocking(__func__, SEND_ARGUMENTS, stream, NULL); }
gw_status gw_isend(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm, gw_stream stream,
    gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, SEND_ARGUMENTS, stream, request); }
gw_status gw_send_enqueue(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, SEND_ARGUMENTS, stream, request); }
gw_status gw_send_init(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm,
    gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, SEND_ARGUMENTS, GW_STREAM_NONE, request); }

#define SSEND_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_ssend, .sides[SEND] = {.view = send, .peer = dest, .tag = tag}}
gw_status gw_ssend(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm, gw_stream stream)
{ return drive_blocking(__func__, SSEND_ARGUMENTS, stream, NULL); }
gw_status gw_issend(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm, gw_stream stream,
    gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, SSEND_ARGUMENTS, stream, request); }
gw_status gw_ssend_enqueue(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, SSEND_ARGUMENTS, stream, request); }
gw_status gw_ssend_init(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm,
    gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, SSEND_ARGUMENTS, GW_STREAM_NONE, request); }

#define RECV_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_recv, .sides[RECV] = {.view = recv, .peer = source, .tag = tag}}
gw_status gw_recv(const gw_view *recv, int32_t source, int32_t tag, gw_comm comm, gw_stream stream,
    gw_envelope *envelope)
{ return drive_blocking(__func__, RECV_ARGUMENTS, stream, envelope); }
gw_status gw_irecv(const gw_view *recv, int32_t source, int32_t tag, gw_comm comm, gw_stream stream,
    gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, RECV_ARGUMENTS, stream, request); }
gw_status gw_recv_enqueue(const gw_view *recv, int32_t source, int32_t tag, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, RECV_ARGUMENTS, stream, request); }
gw_status gw_recv_init(const gw_view *recv, int32_t source, int32_t tag, gw_comm comm,
    gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, RECV_ARGUMENTS, GW_STREAM_NONE, request); }

#define SENDRECV_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_sendrecv, \
    .sides[SEND] = {.view = send, .peer = dest, .tag = send_tag}, \
    .sides[RECV] = {.view = recv, .peer = source, .tag = recv_tag}}
gw_status gw_sendrecv(const gw_view *send, int32_t dest, int32_t send_tag, const gw_view *recv,
    int32_t source, int32_t recv_tag, gw_comm comm, gw_stream stream, gw_envelope *envelope)
{ return drive_blocking(__func__, SENDRECV_ARGUMENTS, stream, envelope); }
gw_status gw_isendrecv(const gw_view *send, int32_t dest, int32_t send_tag, const gw_view *recv,
    int32_t source, int32_t recv_tag, gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, SENDRECV_ARGUMENTS, stream, request); }
gw_status gw_sendrecv_enqueue(const gw_view *send, int32_t dest, int32_t send_tag,
    const gw_view *recv, int32_t source, int32_t recv_tag, gw_comm comm, gw_stream stream,
    gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, SENDRECV_ARGUMENTS, stream, request); }
gw_status gw_sendrecv_init(const gw_view *send, int32_t dest, int32_t send_tag, const gw_view *recv,
    int32_t source, int32_t recv_tag, gw_comm comm, gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, SENDRECV_ARGUMENTS, GW_STREAM_NONE, request); }

#define BARRIER_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_barrier}
gw_status gw_barrier(gw_comm comm, gw_stream stream)
{ return drive_blocking(__func__, BARRIER_ARGUMENTS, stream, NULL); }
gw_status gw_ibarrier(gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, BARRIER_ARGUMENTS, stream, request); }
gw_status gw_barrier_enqueue(gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, BARRIER_ARGUMENTS, stream, request); }
gw_status gw_barrier_init(gw_comm comm, gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, BARRIER_ARGUMENTS, GW_STREAM_NONE, request); }

#define BCAST_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_bcast, .root = root, .sides[SEND] = {.view = view}, \
    .sides[RECV] = {.view = view}}
gw_status gw_bcast(const gw_view *view, int32_t root, gw_comm comm, gw_stream stream)
{ return drive_blocking(__func__, BCAST_ARGUMENTS, stream, NULL); }
gw_status gw_ibcast(const gw_view *view, int32_t root, gw_comm comm, gw_stream stream,
    gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, BCAST_ARGUMENTS, stream, request); }
gw_status gw_bcast_enqueue(const gw_view *view, int32_t root, gw_comm comm, gw_stream stream,
    gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, BCAST_ARGUMENTS, stream, request); }
gw_status gw_bcast_init(const gw_view *view, int32_t root, gw_comm comm, gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, BCAST_ARGUMENTS, GW_STREAM_NONE, request); }

#define GATHER_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_gather, .root = root, .sides[SEND] = {.view = send}, \
    .sides[RECV] = {.view = recv}}
gw_status gw_gather(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
    gw_stream stream)
{ return drive_blocking(__func__, GATHER_ARGUMENTS, stream, NULL); }
gw_status gw_igather(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, GATHER_ARGUMENTS, stream, request); }
gw_status gw_gather_enqueue(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, GATHER_ARGUMENTS, stream, request); }
gw_status gw_gather_init(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
    gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, GATHER_ARGUMENTS, GW_STREAM_NONE, request); }

#define GATHERV_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_gatherv, .root = root, .sides[SEND] = {.view = send}, \
    .sides[RECV] = {.view = recv, .counts = counts, .starts = starts}}
gw_status gw_gatherv(const gw_view *send, const gw_view *recv, const int64_t *counts,
    const int64_t *starts, int32_t root, gw_comm comm, gw_stream stream)
{ return drive_blocking(__func__, GATHERV_ARGUMENTS, stream, NULL); }
gw_status gw_igatherv(const gw_view *send, const gw_view *recv, const int64_t *counts,
    const int64_t *starts, int32_t root, gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, GATHERV_ARGUMENTS, stream, request); }
gw_status gw_gatherv_enqueue(const gw_view *send, const gw_view *recv, const int64_t *counts,
    const int64_t *starts, int32_t root, gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, GATHERV_ARGUMENTS, stream, request); }
gw_status gw_gatherv_init(const gw_view *send, const gw_view *recv, const int64_t *counts,
    const int64_t *starts, int32_t root, gw_comm comm, gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, GATHERV_ARGUMENTS, GW_STREAM_NONE, request); }

#define SCATTER_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_scatter, .root = root, .sides[SEND] = {.view = send}, \
    .sides[RECV] = {.view = recv}}
gw_status gw_scatter(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
    gw_stream stream)
{ return drive_blocking(__func__, SCATTER_ARGUMENTS, stream, NULL); }
gw_status gw_iscatter(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, SCATTER_ARGUMENTS, stream, request); }
gw_status gw_scatter_enqueue(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, SCATTER_ARGUMENTS, stream, request); }
gw_status gw_scatter_init(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
    gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, SCATTER_ARGUMENTS, GW_STREAM_NONE, request); }

#define SCATTERV_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_scatterv, .root = root, \
    .sides[SEND] = {.view = send, .counts = counts, .starts = starts}, \
    .sides[RECV] = {.view = recv}}
gw_status gw_scatterv(const gw_view *send, const int64_t *counts, const int64_t *starts,
    const gw_view *recv, int32_t root, gw_comm comm, gw_stream stream)
{ return drive_blocking(__func__, SCATTERV_ARGUMENTS, stream, NULL); }
gw_status gw_iscatterv(const gw_view *send, const int64_t *counts, const int64_t *starts,
    const gw_view *recv, int32_t root, gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, SCATTERV_ARGUMENTS, stream, request); }
gw_status gw_scatterv_enqueue(const gw_view *send, const int64_t *counts, const int64_t *starts,
    const gw_view *recv, int32_t root, gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, SCATTERV_ARGUMENTS, stream, request); }
gw_status gw_scatterv_init(const gw_view *send, const int64_t *counts, const int64_t *starts,
    const gw_view *recv, int32_t root, gw_comm comm, gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, SCATTERV_ARGUMENTS, GW_STREAM_NONE, request); }

#define ALLGATHER_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_allgather, .sides[SEND] = {.view = send}, \
    .sides[RECV] = {.view = recv}}
gw_status gw_allgather(const gw_view *send, const gw_view *recv, gw_comm comm, gw_stream stream)
{ return drive_blocking(__func__, ALLGATHER_ARGUMENTS, stream, NULL); }
gw_status gw_iallgather(const gw_view *send, const gw_view *recv, gw_comm comm, gw_stream stream,
    gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, ALLGATHER_ARGUMENTS, stream, request); }
gw_status gw_allgather_enqueue(const gw_view *send, const gw_view *recv, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, ALLGATHER_ARGUMENTS, stream, request); }
gw_status gw_allgather_init(const gw_view *send, const gw_view *recv, gw_comm comm,
    gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, ALLGATHER_ARGUMENTS, GW_STREAM_NONE, request); }

#define ALLGATHERV_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_allgatherv, .sides[SEND] = {.view = send}, \
    .sides[RECV] = {.view = recv, .counts = counts, .starts = starts}}
gw_status gw_allgatherv(const gw_view *send, const gw_view *recv, const int64_t *counts,
    const int64_t *starts, gw_comm comm, gw_stream stream)
{ return drive_blocking(__func__, ALLGATHERV_ARGUMENTS, stream, NULL); }
gw_status gw_iallgatherv(const gw_view *send, const gw_view *recv, const int64_t *counts,
    const int64_t *starts, gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, ALLGATHERV_ARGUMENTS, stream, request); }
gw_status gw_allgatherv_enqueue(const gw_view *send, const gw_view *recv, const int64_t *counts,
    const int64_t *starts, gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, ALLGATHERV_ARGUMENTS, stream, request); }
gw_status gw_allgatherv_init(const gw_view *send, const gw_view *recv, const int64_t *counts,
    const int64_t *starts, gw_comm comm, gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, ALLGATHERV_ARGUMENTS, GW_STREAM_NONE, request); }

#define ALLTOALL_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_alltoall, .sides[SEND] = {.view = send}, \
    .sides[RECV] = {.view = recv}}
gw_status gw_alltoall(const gw_view *send, const gw_view *recv, gw_comm comm, gw_stream stream)
{ return drive_blocking(__func__, ALLTOALL_ARGUMENTS, stream, NULL); }
gw_status gw_ialltoall(const gw_view *send, const gw_view *recv, gw_comm comm, gw_stream stream,
    gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, ALLTOALL_ARGUMENTS, stream, request); }
gw_status gw_alltoall_enqueue(const gw_view *send, const gw_view *recv, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, ALLTOALL_ARGUMENTS, stream, request); }
gw_status gw_alltoall_init(const gw_view *send, const gw_view *recv, gw_comm comm,
    gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, ALLTOALL_ARGUMENTS, GW_STREAM_NONE, request); }

#define ALLTOALLV_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_alltoallv, \
    .sides[SEND] = {.view = send, .counts = send_counts, .starts = send_starts}, \
    .sides[RECV] = {.view = recv, .counts = recv_counts, .starts = recv_starts}}
gw_status gw_alltoallv(const gw_view *send, const int64_t *send_counts, const int64_t *send_starts,
    const gw_view *recv, const int64_t *recv_counts, const int64_t *recv_starts, gw_comm comm,
    gw_stream stream)
{ return drive_blocking(__func__, ALLTOALLV_ARGUMENTS, stream, NULL); }
gw_status gw_ialltoallv(const gw_view *send, const int64_t *send_counts, const int64_t *send_starts,
    const gw_view *recv, const int64_t *recv_counts, const int64_t *recv_starts, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, ALLTOALLV_ARGUMENTS, stream, request); }
gw_status gw_alltoallv_enqueue(const gw_view *send, const int64_t *send_counts,
    const int64_t *send_starts, const gw_view *recv, const int64_t *recv_counts,
    const int64_t *recv_starts, gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, ALLTOALLV_ARGUMENTS, stream, request); }
gw_status gw_alltoallv_init(const gw_view *send, const int64_t *send_counts,
    const int64_t *send_starts, const gw_view *recv, const int64_t *recv_counts,
    const int64_t *recv_starts, gw_comm comm, gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, ALLTOALLV_ARGUMENTS, GW_STREAM_NONE, request); }

#define ALLTOALLW_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_alltoallw, .view_size = view_size, .sides[SEND] = {.view = sends}, \
    .sides[RECV] = {.view = recvs}}
gw_status gw_alltoallw(const gw_view *sends, const gw_view *recvs, int64_t view_size, gw_comm comm,
    gw_stream stream)
{ return drive_blocking(__func__, ALLTOALLW_ARGUMENTS, stream, NULL); }
gw_status gw_ialltoallw(const gw_view *sends, const gw_view *recvs, int64_t view_size, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, ALLTOALLW_ARGUMENTS, stream, request); }
gw_status gw_alltoallw_enqueue(const gw_view *sends, const gw_view *recvs, int64_t view_size,
    gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, ALLTOALLW_ARGUMENTS, stream, request); }
gw_status gw_alltoallw_init(const gw_view *sends, const gw_view *recvs, int64_t view_size,
    gw_comm comm, gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, ALLTOALLW_ARGUMENTS, GW_STREAM_NONE, request); }

#define NEIGHBOR_ALLTOALLV_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_neighbor_alltoallv, \
    .sides[SEND] = {.view = send, .counts = send_counts, .starts = send_starts}, \
    .sides[RECV] = {.view = recv, .counts = recv_counts, .starts = recv_starts}}
gw_status gw_neighbor_alltoallv(const gw_view *send, const int64_t *send_counts,
    const int64_t *send_starts, const gw_view *recv, const int64_t *recv_counts,
    const int64_t *recv_starts, gw_comm comm, gw_stream stream)
{ return drive_blocking(__func__, NEIGHBOR_ALLTOALLV_ARGUMENTS, stream, NULL); }
gw_status gw_ineighbor_alltoallv(const gw_view *send, const int64_t *send_counts,
    const int64_t *send_starts, const gw_view *recv, const int64_t *recv_counts,
    const int64_t *recv_starts, gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, NEIGHBOR_ALLTOALLV_ARGUMENTS, stream, request); }
gw_status gw_neighbor_alltoallv_enqueue(const gw_view *send, const int64_t *send_counts,
    const int64_t *send_starts, const gw_view *recv, const int64_t *recv_counts,
    const int64_t *recv_starts, gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, NEIGHBOR_ALLTOALLV_ARGUMENTS, stream, request); }
gw_status gw_neighbor_alltoallv_init(const gw_view *send, const int64_t *send_counts,
    const int64_t *send_starts, const gw_view *recv, const int64_t *recv_counts,
    const int64_t *recv_starts, gw_comm comm, gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, NEIGHBOR_ALLTOALLV_ARGUMENTS, GW_STREAM_NONE,
    request); }

#define NEIGHBOR_ALLTOALL_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_neighbor_alltoall, .sides[SEND] = {.view = send}, \
    .sides[RECV] = {.view = recv}}
gw_status gw_neighbor_alltoall(const gw_view *send, const gw_view *recv, gw_comm comm,
    gw_stream stream)
{ return drive_blocking(__func__, NEIGHBOR_ALLTOALL_ARGUMENTS, stream, NULL); }
gw_status gw_ineighbor_alltoall(const gw_view *send, const gw_view *recv, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, NEIGHBOR_ALLTOALL_ARGUMENTS, stream, request); }
gw_status gw_neighbor_alltoall_enqueue(const gw_view *send, const gw_view *recv, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, NEIGHBOR_ALLTOALL_ARGUMENTS, stream, request); }
gw_status gw_neighbor_alltoall_init(const gw_view *send, const gw_view *recv, gw_comm comm,
    gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, NEIGHBOR_ALLTOALL_ARGUMENTS, GW_STREAM_NONE,
    request); }

#define NEIGHBOR_ALLGATHER_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_neighbor_allgather, .sides[SEND] = {.view = send}, \
    .sides[RECV] = {.view = recv}}
gw_status gw_neighbor_allgather(const gw_view *send, const gw_view *recv, gw_comm comm,
    gw_stream stream)
{ return drive_blocking(__func__, NEIGHBOR_ALLGATHER_ARGUMENTS, stream, NULL); }
gw_status gw_ineighbor_allgather(const gw_view *send, const gw_view *recv, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, NEIGHBOR_ALLGATHER_ARGUMENTS, stream, request); }
gw_status gw_neighbor_allgather_enqueue(const gw_view *send, const gw_view *recv, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, NEIGHBOR_ALLGATHER_ARGUMENTS, stream, request); }
gw_status gw_neighbor_allgather_init(const gw_view *send, const gw_view *recv, gw_comm comm,
    gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, NEIGHBOR_ALLGATHER_ARGUMENTS, GW_STREAM_NONE,
    request); }

#define NEIGHBOR_ALLGATHERV_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_neighbor_allgatherv, .sides[SEND] = {.view = send}, \
    .sides[RECV] = {.view = recv, .counts = counts, .starts = starts}}
gw_status gw_neighbor_allgatherv(const gw_view *send, const gw_view *recv, const int64_t *counts,
    const int64_t *starts, gw_comm comm, gw_stream stream)
{ return drive_blocking(__func__, NEIGHBOR_ALLGATHERV_ARGUMENTS, stream, NULL); }
gw_status gw_ineighbor_allgatherv(const gw_view *send, const gw_view *recv, const int64_t *counts,
    const int64_t *starts, gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, NEIGHBOR_ALLGATHERV_ARGUMENTS, stream,
    request); }
gw_status gw_neighbor_allgatherv_enqueue(const gw_view *send, const gw_view *recv,
    const int64_t *counts, const int64_t *starts, gw_comm comm, gw_stream stream,
    gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, NEIGHBOR_ALLGATHERV_ARGUMENTS, stream, request); }
gw_status gw_neighbor_allgatherv_init(const gw_view *send, const gw_view *recv,
    const int64_t *counts, const int64_t *starts, gw_comm comm, gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, NEIGHBOR_ALLGATHERV_ARGUMENTS, GW_STREAM_NONE,
    request); }

#define REDUCE_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_reduce, .op = op, .root = root, .sides[SEND] = {.view = send}, \
    .sides[RECV] = {.view = recv}}
gw_status gw_reduce(const gw_view *send, const gw_view *recv, gw_op op, int32_t root, gw_comm comm,
    gw_stream stream)
{ return drive_blocking(__func__, REDUCE_ARGUMENTS, stream, NULL); }
gw_status gw_ireduce(const gw_view *send, const gw_view *recv, gw_op op, int32_t root, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, REDUCE_ARGUMENTS, stream, request); }
gw_status gw_reduce_enqueue(const gw_view *send, const gw_view *recv, gw_op op, int32_t root,
    gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, REDUCE_ARGUMENTS, stream, request); }
gw_status gw_reduce_init(const gw_view *send, const gw_view *recv, gw_op op, int32_t root,
    gw_comm comm, gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, REDUCE_ARGUMENTS, GW_STREAM_NONE, request); }

#define ALLREDUCE_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_allreduce, .op = op, .sides[SEND] = {.view = send}, \
    .sides[RECV] = {.view = recv}}
gw_status gw_allreduce(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
    gw_stream stream)
{ return drive_blocking(__func__, ALLREDUCE_ARGUMENTS, stream, NULL); }
gw_status gw_iallreduce(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, ALLREDUCE_ARGUMENTS, stream, request); }
gw_status gw_allreduce_enqueue(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, ALLREDUCE_ARGUMENTS, stream, request); }
gw_status gw_allreduce_init(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
    gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, ALLREDUCE_ARGUMENTS, GW_STREAM_NONE, request); }

#define REDUCE_SCATTER_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = counts ? &operation_reduce_scatter : &operation_reduce_scatter_block, .op = op, \
    .sides[SEND] = {.view = send, .counts = counts}, .sides[RECV] = {.view = recv}}
gw_status gw_reduce_scatter(const gw_view *send, const gw_view *recv, const int64_t *counts,
    gw_op op, gw_comm comm, gw_stream stream)
{ return drive_blocking(__func__, REDUCE_SCATTER_ARGUMENTS, stream, NULL); }
gw_status gw_ireduce_scatter(const gw_view *send, const gw_view *recv, const int64_t *counts,
    gw_op op, gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, REDUCE_SCATTER_ARGUMENTS, stream, request); }
gw_status gw_reduce_scatter_enqueue(const gw_view *send, const gw_view *recv, const int64_t *counts,
    gw_op op, gw_comm comm, gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, REDUCE_SCATTER_ARGUMENTS, stream, request); }
gw_status gw_reduce_scatter_init(const gw_view *send, const gw_view *recv, const int64_t *counts,
    gw_op op, gw_comm comm, gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, REDUCE_SCATTER_ARGUMENTS, GW_STREAM_NONE,
    request); }

#define SCAN_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_scan, .op = op, .sides[SEND] = {.view = send}, \
    .sides[RECV] = {.view = recv}}
gw_status gw_scan(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
    gw_stream stream)
{ return drive_blocking(__func__, SCAN_ARGUMENTS, stream, NULL); }
gw_status gw_iscan(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, SCAN_ARGUMENTS, stream, request); }
gw_status gw_scan_enqueue(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, SCAN_ARGUMENTS, stream, request); }
gw_status gw_scan_init(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
    gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, SCAN_ARGUMENTS, GW_STREAM_NONE, request); }

#define EXSCAN_ARGUMENTS &(struct arguments){.comm = comm, \
    .operation = &operation_exscan, .op = op, .sides[SEND] = {.view = send}, \
    .sides[RECV] = {.view = recv}}
gw_status gw_exscan(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
    gw_stream stream)
{ return drive_blocking(__func__, EXSCAN_ARGUMENTS, stream, NULL); }
gw_status gw_iexscan(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_NONBLOCKING, EXSCAN_ARGUMENTS, stream, request); }
gw_status gw_exscan_enqueue(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
    gw_stream stream, gw_request *request)
{ return drive_request(__func__, MODE_ENQUEUED, EXSCAN_ARGUMENTS, stream, request); }
gw_status gw_exscan_init(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
    gw_request *request)
{ return drive_request(__func__, MODE_PERSISTENT, EXSCAN_ARGUMENTS, GW_STREAM_NONE, request); }
