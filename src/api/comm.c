/* Entry points for communicators. */
#include "api/comm.h"

#include "api/drive.h"
#include "driver/blocking.h"
#include "driver/waiting.h"
#include "mpi/alone.h"
#include "object/channel.h"
#include "protocol/choose.h"

gw_status comm_enter(gw_comm handle, struct communicator **communicator)
{
    TRY(life_check());
    TRY(communicator_acquire(handle, communicator));
    communicator_begin_mpi(*communicator);
    return GW_OK;
}

void comm_leave(struct communicator *communicator)
{
    communicator_end_mpi(communicator);
    communicator_drop(communicator);
}

gw_status comm_prepare(struct communicator *on, gw_status checked, gw_comm *result)
{
    if (result)
        *result = GW_NULL;
    else if (checked == GW_OK)
        checked = fail(GW_ERR_ARGUMENT, "the pointer for the new communicator is null");
    TRY(blocking_meet(on, MEETING_COMMUNICATOR, checked));
    communicators_sweep();
    return channel_need(on);
}

gw_status comm_finish(struct communicator *on, int code, const mpi_handle *native, gw_comm *result)
{
    TRY(mpi_check(code));
    return communicator_own(on, *native, result);
}

static gw_status read_shape(gw_comm comm, bool wants_rank, int32_t *value)
{
    struct communicator *communicator = NULL;
    TRY(life_check());
    if (!value)
        return fail(GW_ERR_ARGUMENT, "%s is null", wants_rank ? "rank" : "size");
    TRY(communicator_acquire(comm, &communicator));
    *value = wants_rank ? communicator->rank : communicator->size;
    communicator_drop(communicator);
    return GW_OK;
}

gw_status gw_comm_rank(gw_comm comm, int32_t *rank)
{
    return RESULT(read_shape(comm, true, rank));
}

gw_status gw_comm_size(gw_comm comm, int32_t *size)
{
    return RESULT(read_shape(comm, false, size));
}

static gw_status duplicate(struct communicator *on, gw_comm *copy)
{
    mpi_handle native = 0;
    TRY(comm_prepare(on, GW_OK, copy));
    return comm_finish(on, mpi->comm_dup(on->native, &native), &native, copy);
}

gw_status gw_comm_dup(gw_comm comm, gw_comm *copy)
{
    RETURN_ON(comm, duplicate(on, copy));
}

static gw_status split(struct communicator *on, int32_t color, int32_t key, gw_comm *part)
{
    mpi_handle native = 0;
    gw_status checked = GW_OK;
    if (color < 0 && color != GW_UNDEFINED)
        checked =
            fail(GW_ERR_ARGUMENT, "color is %d; it must be at least 0, or GW_UNDEFINED", color);
    TRY(comm_prepare(on, checked, part));
    return comm_finish(on, mpi->comm_split(on->native, color, key, &native), &native, part);
}

gw_status gw_comm_split(gw_comm comm, int32_t color, int32_t key, gw_comm *part)
{
    RETURN_ON(comm, split(on, color, key, part));
}

static gw_status split_node(struct communicator *on, int32_t key, gw_comm *node)
{
    mpi_handle native = 0;
    TRY(comm_prepare(on, GW_OK, node));
    return comm_finish(on, mpi->comm_split_node(on->native, key, &native), &native, node);
}

gw_status gw_comm_split_node(gw_comm comm, int32_t key, gw_comm *node)
{
    RETURN_ON(comm, split_node(on, key, node));
}

static gw_status set_reproducible(struct communicator *communicator, bool wanted)
{
    int64_t votes[] = {wanted, !wanted};
    TRY(blocking_meet(communicator, MEETING_SETTING, GW_OK));
    TRY(group_agree(communicator_group(communicator), votes, COUNT_OF(votes)));
    if (votes[0] && votes[1])
        return fail(GW_ERR_MISMATCH, "some ranks turn reproducible mode on and others off");
    communicator->reproducible = wanted;
    return GW_OK;
}

gw_status gw_comm_set_reproducible(gw_comm comm, int32_t enabled)
{
    RETURN_ON(comm, set_reproducible(on, enabled != 0));
}

static gw_status read_mode(const struct communicator *on, int32_t *enabled)
{
    NEED(enabled);
    *enabled = on->reproducible;
    return GW_OK;
}

gw_status gw_comm_reproducible(gw_comm comm, int32_t *enabled)
{
    RETURN_ON(comm, read_mode(on, enabled));
}

static gw_status set_protocol(struct communicator *on, gw_protocol protocol)
{
    gw_status checked = GW_OK;
    if (protocol < GW_PROTOCOL_AUTO || protocol > GW_PROTOCOL_MPI)
        checked =
            fail(GW_ERR_ARGUMENT, "protocol is %d, which is no GW_PROTOCOL_* value", protocol);
    TRY(blocking_meet(on, MEETING_SETTING, checked));
    return protocol_set(on, protocol);
}

gw_status gw_comm_set_protocol(gw_comm comm, gw_protocol protocol)
{
    RETURN_ON(comm, set_protocol(on, protocol));
}

gw_status gw_comm_refuse(gw_comm comm, int32_t blocking, gw_status status, const char *message)
{
    WATCH(__func__);
    if (status <= GW_OK || status > UINT8_MAX)
        status = fail(GW_ERR_ARGUMENT, "gw_comm_refuse: status is %d, which is no failure", status);
    else
        status_set_message("%s", message ? message : status_name(status));
    return handle_kind(comm) == HANDLE_REQUEST ? drive_refused_run(comm, blocking, status)
                                               : drive_refusal(comm, blocking, status);
}

static gw_status compare(struct communicator *on, gw_comm handle, int32_t *relation)
{
    struct communicator *other = NULL;
    NEED(relation);
    TRY(communicator_acquire(handle, &other));
    gw_status status = mpi_check(mpi->comm_compare(on->native, other->native, relation));
    communicator_drop(other);
    return status;
}

gw_status gw_comm_compare(gw_comm a, gw_comm b, int32_t *relation)
{
    RETURN_ON(a, compare(on, b, relation));
}

gw_status gw_comm_from_fortran(int32_t handle, int32_t adoption, gw_comm *comm)
{
    ENTRY_TRY(life_check());
    ENTRY_NEED(comm);
    *comm = GW_NULL;
    if (adoption != GW_ADOPT_SHARE && adoption != GW_ADOPT_DUPLICATE)
        return RESULT(fail(GW_ERR_ARGUMENT,
                           "adoption is %d; it must be GW_ADOPT_SHARE or GW_ADOPT_DUPLICATE",
                           adoption));
    if (adoption == GW_ADOPT_SHARE)
        return RESULT(communicator_import(handle, comm));

    gw_comm shared = GW_NULL;
    ENTRY_TRY(communicator_import(handle, &shared));
    gw_status status = gw_comm_dup(shared, comm);
    gw_release(shared);
    return RESULT(status);
}

static gw_status export(struct communicator *on, int32_t *handle)
{
    NEED(handle);
    /* From now on the host can tell what has not been posted. */
    if (mpi_is_ours_alone() || !on->visible)
        waiting_post_now(mpi_is_ours_alone() ? NULL : on);
    return communicator_export(on, handle);
}

gw_status gw_comm_to_fortran(gw_comm comm, int32_t *handle)
{
    RETURN_ON(comm, export(on, handle));
}
