/* The C behind module/transfers.inc. Written by ci/generate: don't edit. */
#include "operands.h"
#include "transfer.h"
/* clang-format off */

static void transfer_send(Call *call, const Descriptor *send, const Descriptor *dest,
                          const Descriptor *tag, const Descriptor *count)
{
    const int32_t c_dest = call_peer(call, "dest", dest);
    const int32_t c_tag = call_tag(call, "tag", tag);
    Operands x;
    read_one(call, "send", EVEN(send, count), SEND, &x);
    DRIVE(call, send, x.view[SEND], c_dest, c_tag, call->comm);
}

FLAT_ENTRY void gwf2_send(const Descriptor *send, const Descriptor *dest, const Descriptor *tag,
                          const Descriptor *comm, const Descriptor *stat, const Descriptor *errmsg,
                          const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_send", comm, stream);
    transfer_send(&call, send, dest, tag, count);
    call_end(&call, stat, errmsg);
}

void gwf2_isend(const Descriptor *send, const Descriptor *dest, const Descriptor *tag,
                const Descriptor *comm, gw_request *request, const Descriptor *stat,
                const Descriptor *errmsg, const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_isend", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_send(&call, send, dest, tag, count);
    call_end(&call, stat, errmsg);
}

void gwf2_send_enqueue(const Descriptor *send, const Descriptor *dest, const Descriptor *tag,
                       const Descriptor *comm, const Descriptor *stream, gw_request *request,
                       const Descriptor *stat, const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_send_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_send(&call, send, dest, tag, count);
    call_end(&call, stat, errmsg);
}

void gwf2_send_init(const Descriptor *send, const Descriptor *dest, const Descriptor *tag,
                    const Descriptor *comm, gw_request *request, const Descriptor *stat,
                    const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_send_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_send(&call, send, dest, tag, count);
    call_end(&call, stat, errmsg);
}

static void transfer_ssend(Call *call, const Descriptor *send, const Descriptor *dest,
                           const Descriptor *tag, const Descriptor *count)
{
    const int32_t c_dest = call_peer(call, "dest", dest);
    const int32_t c_tag = call_tag(call, "tag", tag);
    Operands x;
    read_one(call, "send", EVEN(send, count), SEND, &x);
    DRIVE(call, ssend, x.view[SEND], c_dest, c_tag, call->comm);
}

FLAT_ENTRY void gwf2_ssend(const Descriptor *send, const Descriptor *dest, const Descriptor *tag,
                           const Descriptor *comm, const Descriptor *stat, const Descriptor *errmsg,
                           const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_ssend", comm, stream);
    transfer_ssend(&call, send, dest, tag, count);
    call_end(&call, stat, errmsg);
}

void gwf2_issend(const Descriptor *send, const Descriptor *dest, const Descriptor *tag,
                 const Descriptor *comm, gw_request *request, const Descriptor *stat,
                 const Descriptor *errmsg, const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_issend", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_ssend(&call, send, dest, tag, count);
    call_end(&call, stat, errmsg);
}

void gwf2_ssend_enqueue(const Descriptor *send, const Descriptor *dest, const Descriptor *tag,
                        const Descriptor *comm, const Descriptor *stream, gw_request *request,
                        const Descriptor *stat, const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_ssend_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_ssend(&call, send, dest, tag, count);
    call_end(&call, stat, errmsg);
}

void gwf2_ssend_init(const Descriptor *send, const Descriptor *dest, const Descriptor *tag,
                     const Descriptor *comm, gw_request *request, const Descriptor *stat,
                     const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_ssend_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_ssend(&call, send, dest, tag, count);
    call_end(&call, stat, errmsg);
}

static void transfer_recv(Call *call, const Descriptor *recv, const Descriptor *source,
                          const Descriptor *tag, gw_envelope *envelope, const Descriptor *count)
{
    const int32_t c_source = call_peer(call, "source", source);
    const int32_t c_tag = call_tag(call, "tag", tag);
    Operands x;
    read_one(call, "recv", EVEN(recv, count), RECV, &x);
    DRIVE_RECEIVING(call, recv, envelope, x.view[RECV], c_source, c_tag, call->comm);
}

FLAT_ENTRY void gwf2_recv(const Descriptor *recv, const Descriptor *source, const Descriptor *tag,
                          const Descriptor *comm, gw_envelope *envelope, const Descriptor *stat,
                          const Descriptor *errmsg, const Descriptor *stream,
                          const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_recv", comm, stream);
    transfer_recv(&call, recv, source, tag, envelope, count);
    call_end(&call, stat, errmsg);
}

void gwf2_irecv(const Descriptor *recv, const Descriptor *source, const Descriptor *tag,
                const Descriptor *comm, gw_request *request, const Descriptor *stat,
                const Descriptor *errmsg, const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_irecv", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_recv(&call, recv, source, tag, NULL, count);
    call_end(&call, stat, errmsg);
}

void gwf2_recv_enqueue(const Descriptor *recv, const Descriptor *source, const Descriptor *tag,
                       const Descriptor *comm, const Descriptor *stream, gw_request *request,
                       const Descriptor *stat, const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_recv_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_recv(&call, recv, source, tag, NULL, count);
    call_end(&call, stat, errmsg);
}

void gwf2_recv_init(const Descriptor *recv, const Descriptor *source, const Descriptor *tag,
                    const Descriptor *comm, gw_request *request, const Descriptor *stat,
                    const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_recv_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_recv(&call, recv, source, tag, NULL, count);
    call_end(&call, stat, errmsg);
}

static void transfer_sendrecv(Call *call, const Descriptor *send, const Descriptor *dest,
                              const Descriptor *send_tag, const Descriptor *recv,
                              const Descriptor *source, const Descriptor *recv_tag,
                              gw_envelope *envelope, const Descriptor *count,
                              const Descriptor *recv_count)
{
    const int32_t c_dest = call_peer(call, "dest", dest);
    const int32_t c_send_tag = call_tag(call, "send_tag", send_tag);
    const int32_t c_source = call_peer(call, "source", source);
    const int32_t c_recv_tag = call_tag(call, "recv_tag", recv_tag);
    Operands x;
    read_pair(call, EVEN(send, count), EVEN(recv, recv_count ? recv_count : count), &x);
    DRIVE_RECEIVING(call, sendrecv, envelope, x.view[SEND], c_dest, c_send_tag, x.view[RECV],
                    c_source, c_recv_tag, call->comm);
}

FLAT_ENTRY void gwf2_sendrecv(const Descriptor *send, const Descriptor *dest,
                              const Descriptor *send_tag, const Descriptor *recv,
                              const Descriptor *source, const Descriptor *recv_tag,
                              const Descriptor *comm, gw_envelope *envelope, const Descriptor *stat,
                              const Descriptor *errmsg, const Descriptor *stream,
                              const Descriptor *count, const Descriptor *recv_count)
{
    Call call;
    call_begin(&call, "gw_sendrecv", comm, stream);
    transfer_sendrecv(&call, send, dest, send_tag, recv, source, recv_tag, envelope, count,
                      recv_count);
    call_end(&call, stat, errmsg);
}

void gwf2_isendrecv(const Descriptor *send, const Descriptor *dest, const Descriptor *send_tag,
                    const Descriptor *recv, const Descriptor *source, const Descriptor *recv_tag,
                    const Descriptor *comm, gw_request *request, const Descriptor *stat,
                    const Descriptor *errmsg, const Descriptor *stream, const Descriptor *count,
                    const Descriptor *recv_count)
{
    Call call;
    call_begin(&call, "gw_isendrecv", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_sendrecv(&call, send, dest, send_tag, recv, source, recv_tag, NULL, count, recv_count);
    call_end(&call, stat, errmsg);
}

void gwf2_sendrecv_enqueue(const Descriptor *send, const Descriptor *dest,
                           const Descriptor *send_tag, const Descriptor *recv,
                           const Descriptor *source, const Descriptor *recv_tag,
                           const Descriptor *comm, const Descriptor *stream, gw_request *request,
                           const Descriptor *stat, const Descriptor *errmsg,
                           const Descriptor *count, const Descriptor *recv_count)
{
    Call call;
    call_begin(&call, "gw_sendrecv_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_sendrecv(&call, send, dest, send_tag, recv, source, recv_tag, NULL, count, recv_count);
    call_end(&call, stat, errmsg);
}

void gwf2_sendrecv_init(const Descriptor *send, const Descriptor *dest, const Descriptor *send_tag,
                        const Descriptor *recv, const Descriptor *source,
                        const Descriptor *recv_tag, const Descriptor *comm, gw_request *request,
                        const Descriptor *stat, const Descriptor *errmsg, const Descriptor *count,
                        const Descriptor *recv_count)
{
    Call call;
    call_begin(&call, "gw_sendrecv_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_sendrecv(&call, send, dest, send_tag, recv, source, recv_tag, NULL, count, recv_count);
    call_end(&call, stat, errmsg);
}

static void transfer_barrier(Call *call)
{
    DRIVE_COLLECTIVE(call, barrier, call->comm);
}

FLAT_ENTRY void gwf2_barrier(const Descriptor *comm, const Descriptor *stat,
                             const Descriptor *errmsg, const Descriptor *stream)
{
    Call call;
    call_begin(&call, "gw_barrier", comm, stream);
    transfer_barrier(&call);
    call_end(&call, stat, errmsg);
}

void gwf2_ibarrier(const Descriptor *comm, gw_request *request, const Descriptor *stat,
                   const Descriptor *errmsg, const Descriptor *stream)
{
    Call call;
    call_begin(&call, "gw_ibarrier", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_barrier(&call);
    call_end(&call, stat, errmsg);
}

void gwf2_barrier_enqueue(const Descriptor *comm, const Descriptor *stream, gw_request *request,
                          const Descriptor *stat, const Descriptor *errmsg)
{
    Call call;
    call_begin(&call, "gw_barrier_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_barrier(&call);
    call_end(&call, stat, errmsg);
}

void gwf2_barrier_init(const Descriptor *comm, gw_request *request, const Descriptor *stat,
                       const Descriptor *errmsg)
{
    Call call;
    call_begin(&call, "gw_barrier_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_barrier(&call);
    call_end(&call, stat, errmsg);
}

static void transfer_bcast(Call *call, const Descriptor *buffer, const Descriptor *root,
                           const Descriptor *count)
{
    const int32_t c_root = call_int(call, "root", root);
    Operands x;
    read_one(call, "buffer", EVEN(buffer, count), SEND, &x);
    DRIVE_COLLECTIVE(call, bcast, x.view[SEND], c_root, call->comm);
}

FLAT_ENTRY void gwf2_bcast(const Descriptor *buffer, const Descriptor *root, const Descriptor *comm,
                           const Descriptor *stat, const Descriptor *errmsg,
                           const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_bcast", comm, stream);
    transfer_bcast(&call, buffer, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_ibcast(const Descriptor *buffer, const Descriptor *root, const Descriptor *comm,
                 gw_request *request, const Descriptor *stat, const Descriptor *errmsg,
                 const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_ibcast", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_bcast(&call, buffer, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_bcast_enqueue(const Descriptor *buffer, const Descriptor *root, const Descriptor *comm,
                        const Descriptor *stream, gw_request *request, const Descriptor *stat,
                        const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_bcast_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_bcast(&call, buffer, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_bcast_init(const Descriptor *buffer, const Descriptor *root, const Descriptor *comm,
                     gw_request *request, const Descriptor *stat, const Descriptor *errmsg,
                     const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_bcast_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_bcast(&call, buffer, root, count);
    call_end(&call, stat, errmsg);
}

static void transfer_gather(Call *call, const Descriptor *send, const Descriptor *recv,
                            const Descriptor *root, const Descriptor *count)
{
    const int32_t c_root = call_int(call, "root", root);
    Operands x;
    static const Shape shape = {{OWN_BLOCK, ALL_BLOCKS | AT_ROOT}, RECV};
    read_collective(call, &shape, EVEN(send, count), EVEN(recv, count), c_root, &x);
    DRIVE_COLLECTIVE(call, gather, x.view[SEND], x.view[RECV], c_root, call->comm);
}

FLAT_ENTRY void gwf2_gather(const Descriptor *send, const Descriptor *recv, const Descriptor *root,
                            const Descriptor *comm, const Descriptor *stat,
                            const Descriptor *errmsg, const Descriptor *stream,
                            const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_gather", comm, stream);
    transfer_gather(&call, send, recv, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_igather(const Descriptor *send, const Descriptor *recv, const Descriptor *root,
                  const Descriptor *comm, gw_request *request, const Descriptor *stat,
                  const Descriptor *errmsg, const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_igather", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_gather(&call, send, recv, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_gather_enqueue(const Descriptor *send, const Descriptor *recv, const Descriptor *root,
                         const Descriptor *comm, const Descriptor *stream, gw_request *request,
                         const Descriptor *stat, const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_gather_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_gather(&call, send, recv, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_gather_init(const Descriptor *send, const Descriptor *recv, const Descriptor *root,
                      const Descriptor *comm, gw_request *request, const Descriptor *stat,
                      const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_gather_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_gather(&call, send, recv, root, count);
    call_end(&call, stat, errmsg);
}

static void transfer_gatherv(Call *call, const Descriptor *send, const Descriptor *recv,
                             const Descriptor *counts, const Descriptor *starts,
                             const Descriptor *root, const Descriptor *count)
{
    const int32_t c_root = call_int(call, "root", root);
    Operands x;
    static const Shape shape = {{OWN_BLOCK, ALL_BLOCKS | AT_ROOT}, RECV};
    read_collective(call, &shape, EVEN(send, count), VARYING(recv, count, counts, starts), c_root,
                    &x);
    DRIVE_COLLECTIVE(call, gatherv, x.view[SEND], x.view[RECV], x.counts[RECV], x.starts[RECV],
                     c_root, call->comm);
}

FLAT_ENTRY void gwf2_gatherv(const Descriptor *send, const Descriptor *recv,
                             const Descriptor *counts, const Descriptor *starts,
                             const Descriptor *root, const Descriptor *comm, const Descriptor *stat,
                             const Descriptor *errmsg, const Descriptor *stream,
                             const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_gatherv", comm, stream);
    transfer_gatherv(&call, send, recv, counts, starts, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_igatherv(const Descriptor *send, const Descriptor *recv, const Descriptor *counts,
                   const Descriptor *starts, const Descriptor *root, const Descriptor *comm,
                   gw_request *request, const Descriptor *stat, const Descriptor *errmsg,
                   const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_igatherv", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_gatherv(&call, send, recv, counts, starts, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_gatherv_enqueue(const Descriptor *send, const Descriptor *recv, const Descriptor *counts,
                          const Descriptor *starts, const Descriptor *root, const Descriptor *comm,
                          const Descriptor *stream, gw_request *request, const Descriptor *stat,
                          const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_gatherv_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_gatherv(&call, send, recv, counts, starts, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_gatherv_init(const Descriptor *send, const Descriptor *recv, const Descriptor *counts,
                       const Descriptor *starts, const Descriptor *root, const Descriptor *comm,
                       gw_request *request, const Descriptor *stat, const Descriptor *errmsg,
                       const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_gatherv_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_gatherv(&call, send, recv, counts, starts, root, count);
    call_end(&call, stat, errmsg);
}

static void transfer_scatter(Call *call, const Descriptor *send, const Descriptor *recv,
                             const Descriptor *root, const Descriptor *count)
{
    const int32_t c_root = call_int(call, "root", root);
    Operands x;
    static const Shape shape = {{ALL_BLOCKS | AT_ROOT, OWN_BLOCK}, SEND};
    read_collective(call, &shape, EVEN(send, count), EVEN(recv, count), c_root, &x);
    DRIVE_COLLECTIVE(call, scatter, x.view[SEND], x.view[RECV], c_root, call->comm);
}

FLAT_ENTRY void gwf2_scatter(const Descriptor *send, const Descriptor *recv, const Descriptor *root,
                             const Descriptor *comm, const Descriptor *stat,
                             const Descriptor *errmsg, const Descriptor *stream,
                             const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_scatter", comm, stream);
    transfer_scatter(&call, send, recv, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_iscatter(const Descriptor *send, const Descriptor *recv, const Descriptor *root,
                   const Descriptor *comm, gw_request *request, const Descriptor *stat,
                   const Descriptor *errmsg, const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_iscatter", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_scatter(&call, send, recv, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_scatter_enqueue(const Descriptor *send, const Descriptor *recv, const Descriptor *root,
                          const Descriptor *comm, const Descriptor *stream, gw_request *request,
                          const Descriptor *stat, const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_scatter_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_scatter(&call, send, recv, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_scatter_init(const Descriptor *send, const Descriptor *recv, const Descriptor *root,
                       const Descriptor *comm, gw_request *request, const Descriptor *stat,
                       const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_scatter_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_scatter(&call, send, recv, root, count);
    call_end(&call, stat, errmsg);
}

static void transfer_scatterv(Call *call, const Descriptor *send, const Descriptor *counts,
                              const Descriptor *starts, const Descriptor *recv,
                              const Descriptor *root, const Descriptor *count)
{
    const int32_t c_root = call_int(call, "root", root);
    Operands x;
    static const Shape shape = {{ALL_BLOCKS | AT_ROOT, OWN_BLOCK}, SEND};
    read_collective(call, &shape, VARYING(send, count, counts, starts), EVEN(recv, count), c_root,
                    &x);
    DRIVE_COLLECTIVE(call, scatterv, x.view[SEND], x.counts[SEND], x.starts[SEND], x.view[RECV],
                     c_root, call->comm);
}

FLAT_ENTRY void gwf2_scatterv(const Descriptor *send, const Descriptor *counts,
                              const Descriptor *starts, const Descriptor *recv,
                              const Descriptor *root, const Descriptor *comm,
                              const Descriptor *stat, const Descriptor *errmsg,
                              const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_scatterv", comm, stream);
    transfer_scatterv(&call, send, counts, starts, recv, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_iscatterv(const Descriptor *send, const Descriptor *counts, const Descriptor *starts,
                    const Descriptor *recv, const Descriptor *root, const Descriptor *comm,
                    gw_request *request, const Descriptor *stat, const Descriptor *errmsg,
                    const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_iscatterv", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_scatterv(&call, send, counts, starts, recv, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_scatterv_enqueue(const Descriptor *send, const Descriptor *counts,
                           const Descriptor *starts, const Descriptor *recv, const Descriptor *root,
                           const Descriptor *comm, const Descriptor *stream, gw_request *request,
                           const Descriptor *stat, const Descriptor *errmsg,
                           const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_scatterv_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_scatterv(&call, send, counts, starts, recv, root, count);
    call_end(&call, stat, errmsg);
}

void gwf2_scatterv_init(const Descriptor *send, const Descriptor *counts, const Descriptor *starts,
                        const Descriptor *recv, const Descriptor *root, const Descriptor *comm,
                        gw_request *request, const Descriptor *stat, const Descriptor *errmsg,
                        const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_scatterv_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_scatterv(&call, send, counts, starts, recv, root, count);
    call_end(&call, stat, errmsg);
}

static void transfer_allgather(Call *call, const Descriptor *send, const Descriptor *recv,
                               const Descriptor *count)
{
    Operands x;
    static const Shape shape = {{OWN_BLOCK, ALL_BLOCKS}, RECV};
    read_collective(call, &shape, EVEN(send, count), EVEN(recv, count), NO_ROOT, &x);
    DRIVE_COLLECTIVE(call, allgather, x.view[SEND], x.view[RECV], call->comm);
}

FLAT_ENTRY void gwf2_allgather(const Descriptor *send, const Descriptor *recv,
                               const Descriptor *comm, const Descriptor *stat,
                               const Descriptor *errmsg, const Descriptor *stream,
                               const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_allgather", comm, stream);
    transfer_allgather(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

void gwf2_iallgather(const Descriptor *send, const Descriptor *recv, const Descriptor *comm,
                     gw_request *request, const Descriptor *stat, const Descriptor *errmsg,
                     const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_iallgather", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_allgather(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

void gwf2_allgather_enqueue(const Descriptor *send, const Descriptor *recv, const Descriptor *comm,
                            const Descriptor *stream, gw_request *request, const Descriptor *stat,
                            const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_allgather_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_allgather(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

void gwf2_allgather_init(const Descriptor *send, const Descriptor *recv, const Descriptor *comm,
                         gw_request *request, const Descriptor *stat, const Descriptor *errmsg,
                         const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_allgather_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_allgather(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

static void transfer_allgatherv(Call *call, const Descriptor *send, const Descriptor *recv,
                                const Descriptor *counts, const Descriptor *starts,
                                const Descriptor *count)
{
    Operands x;
    static const Shape shape = {{OWN_BLOCK, ALL_BLOCKS}, RECV};
    read_collective(call, &shape, EVEN(send, count), VARYING(recv, count, counts, starts), NO_ROOT,
                    &x);
    DRIVE_COLLECTIVE(call, allgatherv, x.view[SEND], x.view[RECV], x.counts[RECV], x.starts[RECV],
                     call->comm);
}

FLAT_ENTRY void gwf2_allgatherv(const Descriptor *send, const Descriptor *recv,
                                const Descriptor *counts, const Descriptor *starts,
                                const Descriptor *comm, const Descriptor *stat,
                                const Descriptor *errmsg, const Descriptor *stream,
                                const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_allgatherv", comm, stream);
    transfer_allgatherv(&call, send, recv, counts, starts, count);
    call_end(&call, stat, errmsg);
}

void gwf2_iallgatherv(const Descriptor *send, const Descriptor *recv, const Descriptor *counts,
                      const Descriptor *starts, const Descriptor *comm, gw_request *request,
                      const Descriptor *stat, const Descriptor *errmsg, const Descriptor *stream,
                      const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_iallgatherv", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_allgatherv(&call, send, recv, counts, starts, count);
    call_end(&call, stat, errmsg);
}

void gwf2_allgatherv_enqueue(const Descriptor *send, const Descriptor *recv,
                             const Descriptor *counts, const Descriptor *starts,
                             const Descriptor *comm, const Descriptor *stream, gw_request *request,
                             const Descriptor *stat, const Descriptor *errmsg,
                             const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_allgatherv_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_allgatherv(&call, send, recv, counts, starts, count);
    call_end(&call, stat, errmsg);
}

void gwf2_allgatherv_init(const Descriptor *send, const Descriptor *recv, const Descriptor *counts,
                          const Descriptor *starts, const Descriptor *comm, gw_request *request,
                          const Descriptor *stat, const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_allgatherv_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_allgatherv(&call, send, recv, counts, starts, count);
    call_end(&call, stat, errmsg);
}

static void transfer_alltoall(Call *call, const Descriptor *send, const Descriptor *recv,
                              const Descriptor *count)
{
    Operands x;
    static const Shape shape = {{ALL_BLOCKS, ALL_BLOCKS}, RECV};
    read_collective(call, &shape, EVEN(send, count), EVEN(recv, count), NO_ROOT, &x);
    DRIVE_COLLECTIVE(call, alltoall, x.view[SEND], x.view[RECV], call->comm);
}

FLAT_ENTRY void gwf2_alltoall(const Descriptor *send, const Descriptor *recv,
                              const Descriptor *comm, const Descriptor *stat,
                              const Descriptor *errmsg, const Descriptor *stream,
                              const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_alltoall", comm, stream);
    transfer_alltoall(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

void gwf2_ialltoall(const Descriptor *send, const Descriptor *recv, const Descriptor *comm,
                    gw_request *request, const Descriptor *stat, const Descriptor *errmsg,
                    const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_ialltoall", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_alltoall(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

void gwf2_alltoall_enqueue(const Descriptor *send, const Descriptor *recv, const Descriptor *comm,
                           const Descriptor *stream, gw_request *request, const Descriptor *stat,
                           const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_alltoall_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_alltoall(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

void gwf2_alltoall_init(const Descriptor *send, const Descriptor *recv, const Descriptor *comm,
                        gw_request *request, const Descriptor *stat, const Descriptor *errmsg,
                        const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_alltoall_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_alltoall(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

static void transfer_alltoallv(Call *call, const Descriptor *send, const Descriptor *send_counts,
                               const Descriptor *send_starts, const Descriptor *recv,
                               const Descriptor *recv_counts, const Descriptor *recv_starts,
                               const Descriptor *count, const Descriptor *recv_count)
{
    Operands x;
    read_varying(call, VARYING(send, count, send_counts, send_starts),
                 VARYING(recv, recv_count ? recv_count : count, recv_counts, recv_starts), &x);
    DRIVE_COLLECTIVE(call, alltoallv, x.view[SEND], x.counts[SEND], x.starts[SEND], x.view[RECV],
                     x.counts[RECV], x.starts[RECV], call->comm);
}

FLAT_ENTRY void gwf2_alltoallv(const Descriptor *send, const Descriptor *send_counts,
                               const Descriptor *send_starts, const Descriptor *recv,
                               const Descriptor *recv_counts, const Descriptor *recv_starts,
                               const Descriptor *comm, const Descriptor *stat,
                               const Descriptor *errmsg, const Descriptor *stream,
                               const Descriptor *count, const Descriptor *recv_count)
{
    Call call;
    call_begin(&call, "gw_alltoallv", comm, stream);
    transfer_alltoallv(&call, send, send_counts, send_starts, recv, recv_counts, recv_starts, count,
                       recv_count);
    call_end(&call, stat, errmsg);
}

void gwf2_ialltoallv(const Descriptor *send, const Descriptor *send_counts,
                     const Descriptor *send_starts, const Descriptor *recv,
                     const Descriptor *recv_counts, const Descriptor *recv_starts,
                     const Descriptor *comm, gw_request *request, const Descriptor *stat,
                     const Descriptor *errmsg, const Descriptor *stream, const Descriptor *count,
                     const Descriptor *recv_count)
{
    Call call;
    call_begin(&call, "gw_ialltoallv", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_alltoallv(&call, send, send_counts, send_starts, recv, recv_counts, recv_starts, count,
                       recv_count);
    call_end(&call, stat, errmsg);
}

void gwf2_alltoallv_enqueue(const Descriptor *send, const Descriptor *send_counts,
                            const Descriptor *send_starts, const Descriptor *recv,
                            const Descriptor *recv_counts, const Descriptor *recv_starts,
                            const Descriptor *comm, const Descriptor *stream, gw_request *request,
                            const Descriptor *stat, const Descriptor *errmsg,
                            const Descriptor *count, const Descriptor *recv_count)
{
    Call call;
    call_begin(&call, "gw_alltoallv_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_alltoallv(&call, send, send_counts, send_starts, recv, recv_counts, recv_starts, count,
                       recv_count);
    call_end(&call, stat, errmsg);
}

void gwf2_alltoallv_init(const Descriptor *send, const Descriptor *send_counts,
                         const Descriptor *send_starts, const Descriptor *recv,
                         const Descriptor *recv_counts, const Descriptor *recv_starts,
                         const Descriptor *comm, gw_request *request, const Descriptor *stat,
                         const Descriptor *errmsg, const Descriptor *count,
                         const Descriptor *recv_count)
{
    Call call;
    call_begin(&call, "gw_alltoallv_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_alltoallv(&call, send, send_counts, send_starts, recv, recv_counts, recv_starts, count,
                       recv_count);
    call_end(&call, stat, errmsg);
}

static void transfer_alltoallw(Call *call, const Descriptor *sends, const Descriptor *recvs)
{
    Operands x;
    read_lists(call, sends, recvs, &x);
    DRIVE_COLLECTIVE(call, alltoallw, x.view[SEND], x.view[RECV], sizeof(gw_view), call->comm);
}

FLAT_ENTRY void gwf2_alltoallw(const Descriptor *sends, const Descriptor *recvs,
                               const Descriptor *comm, const Descriptor *stat,
                               const Descriptor *errmsg, const Descriptor *stream)
{
    Call call;
    call_begin(&call, "gw_alltoallw", comm, stream);
    transfer_alltoallw(&call, sends, recvs);
    call_end(&call, stat, errmsg);
}

void gwf2_ialltoallw(const Descriptor *sends, const Descriptor *recvs, const Descriptor *comm,
                     gw_request *request, const Descriptor *stat, const Descriptor *errmsg,
                     const Descriptor *stream)
{
    Call call;
    call_begin(&call, "gw_ialltoallw", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_alltoallw(&call, sends, recvs);
    call_end(&call, stat, errmsg);
}

void gwf2_alltoallw_enqueue(const Descriptor *sends, const Descriptor *recvs,
                            const Descriptor *comm, const Descriptor *stream, gw_request *request,
                            const Descriptor *stat, const Descriptor *errmsg)
{
    Call call;
    call_begin(&call, "gw_alltoallw_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_alltoallw(&call, sends, recvs);
    call_end(&call, stat, errmsg);
}

void gwf2_alltoallw_init(const Descriptor *sends, const Descriptor *recvs, const Descriptor *comm,
                         gw_request *request, const Descriptor *stat, const Descriptor *errmsg)
{
    Call call;
    call_begin(&call, "gw_alltoallw_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_alltoallw(&call, sends, recvs);
    call_end(&call, stat, errmsg);
}

static void transfer_neighbor_alltoallv(Call *call, const Descriptor *send,
                                        const Descriptor *send_counts,
                                        const Descriptor *send_starts, const Descriptor *recv,
                                        const Descriptor *recv_counts,
                                        const Descriptor *recv_starts, const Descriptor *count,
                                        const Descriptor *recv_count)
{
    Operands x;
    read_neighbours(call, ALL_BLOCKS, ALL_BLOCKS, VARYING(send, count, send_counts, send_starts),
                    VARYING(recv, recv_count ? recv_count : count, recv_counts, recv_starts), &x);
    DRIVE_COLLECTIVE(call, neighbor_alltoallv, x.view[SEND], x.counts[SEND], x.starts[SEND],
                     x.view[RECV], x.counts[RECV], x.starts[RECV], call->comm);
}

FLAT_ENTRY void gwf2_neighbor_alltoallv(const Descriptor *send, const Descriptor *send_counts,
                                        const Descriptor *send_starts, const Descriptor *recv,
                                        const Descriptor *recv_counts,
                                        const Descriptor *recv_starts, const Descriptor *comm,
                                        const Descriptor *stat, const Descriptor *errmsg,
                                        const Descriptor *stream, const Descriptor *count,
                                        const Descriptor *recv_count)
{
    Call call;
    call_begin(&call, "gw_neighbor_alltoallv", comm, stream);
    transfer_neighbor_alltoallv(&call, send, send_counts, send_starts, recv, recv_counts,
                                recv_starts, count, recv_count);
    call_end(&call, stat, errmsg);
}

void gwf2_ineighbor_alltoallv(const Descriptor *send, const Descriptor *send_counts,
                              const Descriptor *send_starts, const Descriptor *recv,
                              const Descriptor *recv_counts, const Descriptor *recv_starts,
                              const Descriptor *comm, gw_request *request, const Descriptor *stat,
                              const Descriptor *errmsg, const Descriptor *stream,
                              const Descriptor *count, const Descriptor *recv_count)
{
    Call call;
    call_begin(&call, "gw_ineighbor_alltoallv", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_neighbor_alltoallv(&call, send, send_counts, send_starts, recv, recv_counts,
                                recv_starts, count, recv_count);
    call_end(&call, stat, errmsg);
}

void gwf2_neighbor_alltoallv_enqueue(const Descriptor *send, const Descriptor *send_counts,
                                     const Descriptor *send_starts, const Descriptor *recv,
                                     const Descriptor *recv_counts, const Descriptor *recv_starts,
                                     const Descriptor *comm, const Descriptor *stream,
                                     gw_request *request, const Descriptor *stat,
                                     const Descriptor *errmsg, const Descriptor *count,
                                     const Descriptor *recv_count)
{
    Call call;
    call_begin(&call, "gw_neighbor_alltoallv_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_neighbor_alltoallv(&call, send, send_counts, send_starts, recv, recv_counts,
                                recv_starts, count, recv_count);
    call_end(&call, stat, errmsg);
}

void gwf2_neighbor_alltoallv_init(const Descriptor *send, const Descriptor *send_counts,
                                  const Descriptor *send_starts, const Descriptor *recv,
                                  const Descriptor *recv_counts, const Descriptor *recv_starts,
                                  const Descriptor *comm, gw_request *request,
                                  const Descriptor *stat, const Descriptor *errmsg,
                                  const Descriptor *count, const Descriptor *recv_count)
{
    Call call;
    call_begin(&call, "gw_neighbor_alltoallv_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_neighbor_alltoallv(&call, send, send_counts, send_starts, recv, recv_counts,
                                recv_starts, count, recv_count);
    call_end(&call, stat, errmsg);
}

static void transfer_neighbor_alltoall(Call *call, const Descriptor *send, const Descriptor *recv,
                                       const Descriptor *count)
{
    Operands x;
    read_neighbours(call, ALL_BLOCKS, ALL_BLOCKS, EVEN(send, count), EVEN(recv, count), &x);
    DRIVE_COLLECTIVE(call, neighbor_alltoall, x.view[SEND], x.view[RECV], call->comm);
}

FLAT_ENTRY void gwf2_neighbor_alltoall(const Descriptor *send, const Descriptor *recv,
                                       const Descriptor *comm, const Descriptor *stat,
                                       const Descriptor *errmsg, const Descriptor *stream,
                                       const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_neighbor_alltoall", comm, stream);
    transfer_neighbor_alltoall(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

void gwf2_ineighbor_alltoall(const Descriptor *send, const Descriptor *recv, const Descriptor *comm,
                             gw_request *request, const Descriptor *stat, const Descriptor *errmsg,
                             const Descriptor *stream, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_ineighbor_alltoall", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_neighbor_alltoall(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

void gwf2_neighbor_alltoall_enqueue(const Descriptor *send, const Descriptor *recv,
                                    const Descriptor *comm, const Descriptor *stream,
                                    gw_request *request, const Descriptor *stat,
                                    const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_neighbor_alltoall_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_neighbor_alltoall(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

void gwf2_neighbor_alltoall_init(const Descriptor *send, const Descriptor *recv,
                                 const Descriptor *comm, gw_request *request,
                                 const Descriptor *stat, const Descriptor *errmsg,
                                 const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_neighbor_alltoall_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_neighbor_alltoall(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

static void transfer_neighbor_allgather(Call *call, const Descriptor *send, const Descriptor *recv,
                                        const Descriptor *count)
{
    Operands x;
    read_neighbours(call, OWN_BLOCK, ALL_BLOCKS, EVEN(send, count), EVEN(recv, count), &x);
    DRIVE_COLLECTIVE(call, neighbor_allgather, x.view[SEND], x.view[RECV], call->comm);
}

FLAT_ENTRY void gwf2_neighbor_allgather(const Descriptor *send, const Descriptor *recv,
                                        const Descriptor *comm, const Descriptor *stat,
                                        const Descriptor *errmsg, const Descriptor *stream,
                                        const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_neighbor_allgather", comm, stream);
    transfer_neighbor_allgather(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

void gwf2_ineighbor_allgather(const Descriptor *send, const Descriptor *recv,
                              const Descriptor *comm, gw_request *request, const Descriptor *stat,
                              const Descriptor *errmsg, const Descriptor *stream,
                              const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_ineighbor_allgather", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_neighbor_allgather(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

void gwf2_neighbor_allgather_enqueue(const Descriptor *send, const Descriptor *recv,
                                     const Descriptor *comm, const Descriptor *stream,
                                     gw_request *request, const Descriptor *stat,
                                     const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_neighbor_allgather_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_neighbor_allgather(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

void gwf2_neighbor_allgather_init(const Descriptor *send, const Descriptor *recv,
                                  const Descriptor *comm, gw_request *request,
                                  const Descriptor *stat, const Descriptor *errmsg,
                                  const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_neighbor_allgather_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_neighbor_allgather(&call, send, recv, count);
    call_end(&call, stat, errmsg);
}

static void transfer_neighbor_allgatherv(Call *call, const Descriptor *send, const Descriptor *recv,
                                         const Descriptor *counts, const Descriptor *starts,
                                         const Descriptor *count)
{
    Operands x;
    read_neighbours(call, OWN_BLOCK, ALL_BLOCKS, EVEN(send, count),
                    VARYING(recv, count, counts, starts), &x);
    DRIVE_COLLECTIVE(call, neighbor_allgatherv, x.view[SEND], x.view[RECV], x.counts[RECV],
                     x.starts[RECV], call->comm);
}

FLAT_ENTRY void gwf2_neighbor_allgatherv(const Descriptor *send, const Descriptor *recv,
                                         const Descriptor *counts, const Descriptor *starts,
                                         const Descriptor *comm, const Descriptor *stat,
                                         const Descriptor *errmsg, const Descriptor *stream,
                                         const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_neighbor_allgatherv", comm, stream);
    transfer_neighbor_allgatherv(&call, send, recv, counts, starts, count);
    call_end(&call, stat, errmsg);
}

void gwf2_ineighbor_allgatherv(const Descriptor *send, const Descriptor *recv,
                               const Descriptor *counts, const Descriptor *starts,
                               const Descriptor *comm, gw_request *request, const Descriptor *stat,
                               const Descriptor *errmsg, const Descriptor *stream,
                               const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_ineighbor_allgatherv", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_neighbor_allgatherv(&call, send, recv, counts, starts, count);
    call_end(&call, stat, errmsg);
}

void gwf2_neighbor_allgatherv_enqueue(const Descriptor *send, const Descriptor *recv,
                                      const Descriptor *counts, const Descriptor *starts,
                                      const Descriptor *comm, const Descriptor *stream,
                                      gw_request *request, const Descriptor *stat,
                                      const Descriptor *errmsg, const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_neighbor_allgatherv_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_neighbor_allgatherv(&call, send, recv, counts, starts, count);
    call_end(&call, stat, errmsg);
}

void gwf2_neighbor_allgatherv_init(const Descriptor *send, const Descriptor *recv,
                                   const Descriptor *counts, const Descriptor *starts,
                                   const Descriptor *comm, gw_request *request,
                                   const Descriptor *stat, const Descriptor *errmsg,
                                   const Descriptor *count)
{
    Call call;
    call_begin(&call, "gw_neighbor_allgatherv_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_neighbor_allgatherv(&call, send, recv, counts, starts, count);
    call_end(&call, stat, errmsg);
}

static void transfer_reduce(Call *call, const Descriptor *send, const Descriptor *recv,
                            const Descriptor *op, const Descriptor *root, const Descriptor *count,
                            const gw_type *type)
{
    const gw_op c_op = call_op(call, op);
    const int32_t c_root = call_int(call, "root", root);
    Operands x;
    static const Shape shape = {{OWN_BLOCK, OWN_BLOCK | AT_ROOT}, RECV};
    read_collective(call, &shape, reduced(EVEN(send, count), c_op, type),
                    reduced(EVEN(recv, count), c_op, type), c_root, &x);
    fit_operator(call, &x, c_op, type);
    DRIVE_COLLECTIVE(call, reduce, x.view[SEND], x.view[RECV], c_op, c_root, call->comm);
}

FLAT_ENTRY void gwf2_reduce(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                            const Descriptor *root, const Descriptor *comm, const Descriptor *stat,
                            const Descriptor *errmsg, const Descriptor *stream,
                            const Descriptor *count, const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_reduce", comm, stream);
    transfer_reduce(&call, send, recv, op, root, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_ireduce(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                  const Descriptor *root, const Descriptor *comm, gw_request *request,
                  const Descriptor *stat, const Descriptor *errmsg, const Descriptor *stream,
                  const Descriptor *count, const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_ireduce", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_reduce(&call, send, recv, op, root, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_reduce_enqueue(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                         const Descriptor *root, const Descriptor *comm, const Descriptor *stream,
                         gw_request *request, const Descriptor *stat, const Descriptor *errmsg,
                         const Descriptor *count, const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_reduce_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_reduce(&call, send, recv, op, root, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_reduce_init(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                      const Descriptor *root, const Descriptor *comm, gw_request *request,
                      const Descriptor *stat, const Descriptor *errmsg, const Descriptor *count,
                      const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_reduce_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_reduce(&call, send, recv, op, root, count, type);
    call_end(&call, stat, errmsg);
}

static void transfer_allreduce(Call *call, const Descriptor *send, const Descriptor *recv,
                               const Descriptor *op, const Descriptor *count, const gw_type *type)
{
    const gw_op c_op = call_op(call, op);
    Operands x;
    static const Shape shape = {{OWN_BLOCK, OWN_BLOCK}, RECV};
    read_collective(call, &shape, reduced(EVEN(send, count), c_op, type),
                    reduced(EVEN(recv, count), c_op, type), NO_ROOT, &x);
    fit_operator(call, &x, c_op, type);
    DRIVE_COLLECTIVE(call, allreduce, x.view[SEND], x.view[RECV], c_op, call->comm);
}

FLAT_ENTRY void gwf2_allreduce(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                               const Descriptor *comm, const Descriptor *stat,
                               const Descriptor *errmsg, const Descriptor *stream,
                               const Descriptor *count, const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_allreduce", comm, stream);
    transfer_allreduce(&call, send, recv, op, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_iallreduce(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                     const Descriptor *comm, gw_request *request, const Descriptor *stat,
                     const Descriptor *errmsg, const Descriptor *stream, const Descriptor *count,
                     const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_iallreduce", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_allreduce(&call, send, recv, op, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_allreduce_enqueue(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                            const Descriptor *comm, const Descriptor *stream, gw_request *request,
                            const Descriptor *stat, const Descriptor *errmsg,
                            const Descriptor *count, const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_allreduce_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_allreduce(&call, send, recv, op, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_allreduce_init(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                         const Descriptor *comm, gw_request *request, const Descriptor *stat,
                         const Descriptor *errmsg, const Descriptor *count, const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_allreduce_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_allreduce(&call, send, recv, op, count, type);
    call_end(&call, stat, errmsg);
}

static void transfer_reduce_scatter(Call *call, const Descriptor *send, const Descriptor *recv,
                                    const Descriptor *counts, const Descriptor *op,
                                    const Descriptor *count, const gw_type *type)
{
    const gw_op c_op = call_op(call, op);
    Operands x;
    static const Shape shape = {{ALL_BLOCKS, OWN_BLOCK}, RECV};
    read_collective(call, &shape,
                    reduced(counts ? VARYING(send, count, counts, NULL) : EVEN(send, count), c_op, type),
                    reduced(EVEN(recv, count), c_op, type), NO_ROOT, &x);
    fit_operator(call, &x, c_op, type);
    DRIVE_COLLECTIVE(call, reduce_scatter, x.view[SEND], x.view[RECV], x.counts[SEND], c_op,
                     call->comm);
}

FLAT_ENTRY void gwf2_reduce_scatter(const Descriptor *send, const Descriptor *recv,
                                    const Descriptor *counts, const Descriptor *op,
                                    const Descriptor *comm, const Descriptor *stat,
                                    const Descriptor *errmsg, const Descriptor *stream,
                                    const Descriptor *count, const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_reduce_scatter", comm, stream);
    transfer_reduce_scatter(&call, send, recv, counts, op, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_ireduce_scatter(const Descriptor *send, const Descriptor *recv, const Descriptor *counts,
                          const Descriptor *op, const Descriptor *comm, gw_request *request,
                          const Descriptor *stat, const Descriptor *errmsg,
                          const Descriptor *stream, const Descriptor *count, const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_ireduce_scatter", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_reduce_scatter(&call, send, recv, counts, op, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_reduce_scatter_enqueue(const Descriptor *send, const Descriptor *recv,
                                 const Descriptor *counts, const Descriptor *op,
                                 const Descriptor *comm, const Descriptor *stream,
                                 gw_request *request, const Descriptor *stat,
                                 const Descriptor *errmsg, const Descriptor *count,
                                 const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_reduce_scatter_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_reduce_scatter(&call, send, recv, counts, op, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_reduce_scatter_init(const Descriptor *send, const Descriptor *recv,
                              const Descriptor *counts, const Descriptor *op,
                              const Descriptor *comm, gw_request *request, const Descriptor *stat,
                              const Descriptor *errmsg, const Descriptor *count,
                              const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_reduce_scatter_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_reduce_scatter(&call, send, recv, counts, op, count, type);
    call_end(&call, stat, errmsg);
}

static void transfer_scan(Call *call, const Descriptor *send, const Descriptor *recv,
                          const Descriptor *op, const Descriptor *count, const gw_type *type)
{
    const gw_op c_op = call_op(call, op);
    Operands x;
    static const Shape shape = {{OWN_BLOCK, OWN_BLOCK}, RECV};
    read_collective(call, &shape, reduced(EVEN(send, count), c_op, type),
                    reduced(EVEN(recv, count), c_op, type), NO_ROOT, &x);
    fit_operator(call, &x, c_op, type);
    DRIVE_COLLECTIVE(call, scan, x.view[SEND], x.view[RECV], c_op, call->comm);
}

FLAT_ENTRY void gwf2_scan(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                          const Descriptor *comm, const Descriptor *stat, const Descriptor *errmsg,
                          const Descriptor *stream, const Descriptor *count, const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_scan", comm, stream);
    transfer_scan(&call, send, recv, op, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_iscan(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                const Descriptor *comm, gw_request *request, const Descriptor *stat,
                const Descriptor *errmsg, const Descriptor *stream, const Descriptor *count,
                const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_iscan", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_scan(&call, send, recv, op, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_scan_enqueue(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                       const Descriptor *comm, const Descriptor *stream, gw_request *request,
                       const Descriptor *stat, const Descriptor *errmsg, const Descriptor *count,
                       const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_scan_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_scan(&call, send, recv, op, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_scan_init(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                    const Descriptor *comm, gw_request *request, const Descriptor *stat,
                    const Descriptor *errmsg, const Descriptor *count, const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_scan_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_scan(&call, send, recv, op, count, type);
    call_end(&call, stat, errmsg);
}

static void transfer_exscan(Call *call, const Descriptor *send, const Descriptor *recv,
                            const Descriptor *op, const Descriptor *count, const gw_type *type)
{
    const gw_op c_op = call_op(call, op);
    Operands x;
    static const Shape shape = {{OWN_BLOCK, OWN_BLOCK}, RECV};
    read_collective(call, &shape, reduced(EVEN(send, count), c_op, type),
                    reduced(EVEN(recv, count), c_op, type), NO_ROOT, &x);
    fit_operator(call, &x, c_op, type);
    DRIVE_COLLECTIVE(call, exscan, x.view[SEND], x.view[RECV], c_op, call->comm);
}

FLAT_ENTRY void gwf2_exscan(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                            const Descriptor *comm, const Descriptor *stat,
                            const Descriptor *errmsg, const Descriptor *stream,
                            const Descriptor *count, const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_exscan", comm, stream);
    transfer_exscan(&call, send, recv, op, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_iexscan(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                  const Descriptor *comm, gw_request *request, const Descriptor *stat,
                  const Descriptor *errmsg, const Descriptor *stream, const Descriptor *count,
                  const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_iexscan", comm, stream);
    call_set_mode(&call, MODE_NONBLOCKING, request);
    transfer_exscan(&call, send, recv, op, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_exscan_enqueue(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                         const Descriptor *comm, const Descriptor *stream, gw_request *request,
                         const Descriptor *stat, const Descriptor *errmsg, const Descriptor *count,
                         const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_exscan_enqueue", comm, stream);
    call_set_mode(&call, MODE_ENQUEUED, request);
    transfer_exscan(&call, send, recv, op, count, type);
    call_end(&call, stat, errmsg);
}

void gwf2_exscan_init(const Descriptor *send, const Descriptor *recv, const Descriptor *op,
                      const Descriptor *comm, gw_request *request, const Descriptor *stat,
                      const Descriptor *errmsg, const Descriptor *count, const gw_type *type)
{
    Call call;
    call_begin(&call, "gw_exscan_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, request);
    transfer_exscan(&call, send, recv, op, count, type);
    call_end(&call, stat, errmsg);
}
