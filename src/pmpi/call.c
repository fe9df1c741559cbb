/* Serving a call: which buffers this rank has in it, and the plain protocol round MPI's own call.
 */
#include "pmpi/guard.h"
#include "pmpi/operand.h"
#include "pmpi/report.h"
#include "pmpi/requests.h"

static bool is_message(const struct call *call)
{
    return call->has_dest || call->has_source || call->message;
}

static bool has_buffer(const struct call *call, const struct place *place, enum side side)
{
    enum who who = call->rule->sides[side].who;
    if (who == NOBODY || call->sides[side].address == MPI_IN_PLACE)
        return false;
    if (call->message)
        return *call->message != MPI_MESSAGE_NO_PROC;
    if (is_message(call)) {
        bool sends = call->has_dest && call->dest != MPI_PROC_NULL;
        bool receives = call->has_source && call->source != MPI_PROC_NULL;
        return side == SEND ? sends : receives || (sends && call->rule->sides[SEND].who == NOBODY);
    }
    if (who == EVERYONE)
        return true;
    bool is_root = call->root == (place->inter ? MPI_ROOT : place->rank);
    if (who == ROOT)
        return is_root;
    return place->inter ? !is_root && call->root != MPI_PROC_NULL : !is_root || who != ALL_BUT_ROOT;
}

static bool is_predefined(MPI_Op op)
{
    const MPI_Op all[] = {MPI_SUM,  MPI_MAX,  MPI_MIN, MPI_PROD, MPI_LAND,   MPI_LOR,
                          MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MAXLOC, MPI_MINLOC};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (op == all[i])
            return true;
    return false;
}

static int32_t flags_of(const struct call *call, const struct place *place)
{
    const struct rule *rule = call->rule;
    bool in_place = call->sides[SEND].address == MPI_IN_PLACE;
    /* In place, a gather's root only leaves its own block alone. */
    bool reads_recv =
        rule->updates || (in_place && (call->has_op || rule->sides[RECV].who != ROOT));
    bool from_self = rule->to_self || call->message ||
                     (call->has_source && (call->source == MPI_ANY_SOURCE ||
                                           (!place->inter && call->source == place->rank)));
    /* No MPI is known to do a local reduction on a GPU. */
    bool on_host = call->has_op && (!call->has_comm || !is_predefined(call->op));
    return (reads_recv ? GW_PLAIN_IN_PLACE : 0) | (from_self ? GW_PLAIN_FROM_SELF : 0) |
           (on_host ? GW_PLAIN_ON_HOST : 0) |
           (rule->exclusive && place->rank == 0 ? GW_PLAIN_NO_RESULT : 0);
}

/* One plain call, for either operand or both. */
static int begin_plain(struct call *call, int32_t flags, struct operand *send, struct operand *recv,
                       gw_plain *plain)
{
    int32_t kind = call->has_op && call->request ? GW_PLAIN_IREDUCE : call->rule->kind;
    const gw_side *sides[] = {send ? &send->side : NULL, recv ? &recv->side : NULL};
    gw_wires wires = {.size = sizeof wires};
    if (!send && !recv)
        return MPI_SUCCESS;
    TRY(layer_check(call->name,
                    call->persistent
                        ? gw_plain_init(call->name, kind, flags, sides[0], sides[1], &wires, plain)
                        : gw_plain_begin(call->name, kind, flags, sides[0], sides[1],
                                         GW_STREAM_NONE, &wires, plain)));
    if (send && wires.send_route != GW_ROUTE_NONE && !(wires.as_given & GW_SEND_AS_GIVEN))
        TRY(operand_move(call, send, wires.send));
    if (!recv || wires.recv_route == GW_ROUTE_NONE || wires.as_given & GW_RECV_AS_GIVEN)
        return MPI_SUCCESS;
    TRY(operand_move(call, recv, wires.recv));
    call->pending.bytes = wires.recv_bytes;
    call->pending.asks_status = is_message(call) && !call->rule->updates;
    return is_message(call) && wires.recv_route == GW_ROUTE_STAGED ? guard_receive(call)
                                                                   : MPI_SUCCESS;
}

/* In place, all of a reduce-scatter's buffer is read, but the result is only the first share. */
static void limit_to_own_share(struct call *call, const struct place *place,
                               const struct operand *recv)
{
    const struct buffer *buffer = recv->buffer;
    int64_t own = !buffer->counts ? buffer->count
                  : call->large   ? ((const MPI_Count *)buffer->counts)[place->rank]
                                  : ((const int *)buffer->counts)[place->rank];
    call->pending.bytes = call->pending.bytes / recv->only.count * own;
}

static bool is_on_device(const struct operand *operand)
{
    return operand->view.memory >= GW_MEMORY_MANAGED;
}

static int begin_served(struct call *call, const struct place *place, struct operand *send,
                        struct operand *recv)
{
    int32_t flags = flags_of(call, place);
    TRY(layer_check(call->name, layer_start()));
    /* A plain call has one device, and an MPI may count on that too. */
    bool on_two_devices = send && recv && is_on_device(send) && is_on_device(recv) &&
                          send->view.device != recv->view.device;
    if (on_two_devices)
        flags |= GW_PLAIN_ON_HOST;
    if (flags & GW_PLAIN_IN_PLACE || on_two_devices) {
        TRY(begin_plain(call, flags & GW_PLAIN_ON_HOST, send, NULL, &call->pending.plains[1]));
        send = NULL;
    }
    TRY(begin_plain(call, flags, send, recv, call->pending.plains));
    if (recv && call->rule->sides[RECV].blocks == OWN_SHARE)
        limit_to_own_share(call, place, recv);
    return MPI_SUCCESS;
}

static int begin(struct call *call)
{
    const struct rule *rule = call->rule;
    struct place place = {0};
    struct operand send, recv;
    send.buffer = recv.buffer = NULL;
    if (call->has_comm && (!call->comm || call->comm == MPI_COMM_NULL))
        return MPI_SUCCESS;
    if (call->has_comm && (call->has_source || !call->has_dest))
        TRY(place_find(call, &place));
    /* A reduction's buffers share one count and one datatype. */
    if (call->has_op) {
        const void *address = call->sides[SEND].address;
        call->sides[SEND] = call->sides[RECV];
        call->sides[SEND].address = address;
    }
    if (has_buffer(call, &place, SEND))
        TRY(operand_describe(call, &place, SEND, &call->sides[rule->one_buffer ? RECV : SEND],
                             &send));
    if (has_buffer(call, &place, RECV))
        TRY(operand_describe(call, &place, RECV, &call->sides[RECV], &recv));
    /* A GPU-aware MPICH would stage even the buffers that a reduction leaves unused here. */
    static const char unused;
    for (enum side side = SEND; call->has_op && side < SIDES; side++)
        if (!has_buffer(call, &place, side) && call->sides[side].address != MPI_IN_PLACE)
            call->sides[side].address = side == SEND ? &unused : NULL;

    bool serves_recv = operand_may_be_on_gpu(&recv);
    /* Where a rank's own block comes from decides the route of where it goes to. */
    bool serves_send =
        operand_may_be_on_gpu(&send) || (send.buffer && serves_recv && rule->to_self);
    if (report_is_wanted()) {
        report_host(serves_send ? NULL : &send, &call->pending);
        report_host(serves_recv ? NULL : &recv, &call->pending);
    }
    return serves_send || serves_recv
               ? begin_served(call, &place, serves_send ? &send : NULL, serves_recv ? &recv : NULL)
               : MPI_SUCCESS;
}

/*
 * With MPI_PROC_NULL at one end, Open MPI hands a replacement on to PMPI_Sendrecv or
 * PMPI_Isendrecv, which are the layer's too. Its request would then have two records.
 */
static _Thread_local struct {
    bool in_mpi;
    const void *wire;
} replacement;

/* The wire is compared too, since an error handler may have left that call by a jump. */
static bool is_handed_on(const struct call *call)
{
    return call->has_dest && call->has_source && replacement.in_mpi && !call_is_replacement(call) &&
           call->sides[SEND].address == replacement.wire &&
           call->sides[RECV].address == replacement.wire;
}

int call_begin(struct call *call)
{
    if (call->rule->refused_unless)
        return call_refuse_on_gpu(call);
    struct pending *pending = &call->pending;
    pending->name = call->name;
    pending->comm = call->has_comm ? call->comm : MPI_COMM_WORLD;
    pending->persistent = call->persistent;
    int code = is_handed_on(call) ? MPI_SUCCESS : begin(call);
    if (code != MPI_SUCCESS) {
        pending_release(pending);
        return layer_raise(pending->comm, code);
    }
    if (pending->asks_status && call->has_status && call->status == MPI_STATUS_IGNORE)
        call->status = &call->own_status;
    if (!call->persistent)
        report_start(pending);
    if (call_is_replacement(call)) {
        replacement.in_mpi = true;
        replacement.wire = call->sides[RECV].address;
    }
    return MPI_SUCCESS;
}

int call_end(struct call *call, int code)
{
    struct pending *pending = &call->pending;
    bool is_served = pending->plains[0] || pending->plains[1];
    if (call_is_replacement(call))
        replacement.in_mpi = false;
    guard_posted(call);
    if (code == MPI_SUCCESS && call->request &&
        (is_served || (call->persistent && pending->host_buffers > 0))) {
        code = layer_raise(pending->comm, request_adopt(*call->request, pending));
    } else {
        if (code == MPI_SUCCESS && is_served)
            code = layer_raise(
                pending->comm,
                pending_end(pending, pending->asks_status ? call->status : &call->own_status));
        pending_release(pending);
    }
    requests_tend_orphans();
    return code;
}
