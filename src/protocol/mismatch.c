#include "protocol/mismatch.h"

#include <stdio.h>
#include <string.h>

#define RANKS_NAMED 8
#define NO_OPINION  INT64_MIN /* agrees with every value */
#define VALUE_TEXT  48

static const char *const field_names[FIELDS] = {"operation",    "mode",     "root",
                                                "element type", "operator", "count"};

static int64_t value_of(const struct call *call, const struct signature *own, enum field field)
{
    gw_type type = call ? call->type : own->type;
    const int64_t values[FIELDS] = {[OPERATION] = own->kind,
                                    [ROOT] = own->root,
                                    [TYPE] = own->type ? type : NO_OPINION,
                                    [OPERATOR] = own->op,
                                    [COUNT] = own->type ? own->bytes / type_bytes(type) : 0};
    return values[field];
}

static const char *value_name(enum field field, int64_t value, char text[VALUE_TEXT])
{
    _Static_assert(TYPE_TEXT <= VALUE_TEXT, "a type's name must fit");
    switch (field) {
    case OPERATION:
        return value == MEETING_COMMUNICATOR ? "making a communicator"
               : value == MEETING_PLAN       ? "making a plan"
               : value == MEETING_HALOS      ? "a halo update"
               : value == MEETING_SETTING    ? "setting up the communicator"
                                             : operation_name((enum collective)value);
    case TYPE:
        return type_name(value, text);
    case OPERATOR:
        return operator_name((enum builtin)value);
    default:
        snprintf(text, VALUE_TEXT, "%" PRId64, value);
        return text;
    }
}

/* The value that more than half of the opinions have, or else some rank's. */
static int64_t usual_value(const int64_t *values, int32_t ranks)
{
    int64_t usual = NO_OPINION;
    for (int32_t r = ranks - 1, lead = 0; r >= 0; r--) {
        if (values[r] == NO_OPINION)
            continue;
        lead += values[r] == usual ? 1 : -1;
        if (lead <= 0) {
            usual = values[r];
            lead = 1;
        }
    }
    return usual;
}

/* Collective. Room for `each` values for every rank. */
static gw_status take_values(struct group group, int64_t each, struct scratch **room)
{
    int64_t bytes = each * group.size * (int64_t)sizeof(int64_t);
    gw_status own = scratch_take(GW_MEMORY_HOST, GW_DEVICE_AUTO, bytes, room);
    TRY(group_share_failure(group, own));
    return own;
}

static gw_status name_ranks(struct group group, enum field field, int64_t own,
                            struct scratch **room)
{
    char list[MESSAGE_CAPACITY / 2] = "";
    char text[VALUE_TEXT];
    TRY(take_values(group, 1, room));
    int64_t *values = (int64_t *)(*room)->data;
    TRY(group_gather(group, &own, sizeof own, values));
    int64_t usual = usual_value(values, group.size);
    int32_t first = -1;
    int32_t others = 0;
    for (int32_t r = 0; r < group.size; r++) {
        if (values[r] == usual)
            first = first < 0 ? r : first;
        else if (values[r] != NO_OPINION && others++ < RANKS_NAMED)
            snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s on rank %d",
                     others > 1 ? ", " : "", value_name(field, values[r], text), r);
    }
    if (others > RANKS_NAMED)
        snprintf(list + strlen(list), sizeof list - strlen(list), ", and %d more ranks differ",
                 others - RANKS_NAMED);
    return fail(GW_ERR_MISMATCH, "the ranks differ in the %s: it is %s on rank %d%s, but %s",
                field_names[field], value_name(field, usual, text), first,
                group.size - others > 1 ? " and the rest" : "", list);
}

static int64_t traffic(const struct call *call, enum side side, int32_t peer)
{
    return signature_traffic(call, side, peer) / type_bytes(call->type);
}

static gw_status compare_blocks(const struct call *call, struct scratch **room)
{
    struct group group = communicator_group(call->comm);
    TRY(take_values(group, 2, room));
    int64_t *offered = (int64_t *)(*room)->data;
    int64_t *coming = offered + group.size;
    for (int32_t r = 0; r < group.size; r++)
        offered[r] = traffic(call, SEND, r);
    TRY(group_transpose(group, offered, sizeof *offered, coming));
    gw_status status = GW_OK;
    for (int32_t r = 0; r < group.size && status == GW_OK; r++)
        if (coming[r] != traffic(call, RECV, r))
            status = fail(GW_ERR_MISMATCH,
                          "the counts differ: rank %d sends %" PRId64
                          " elements to rank %d, which expects %" PRId64,
                          r, coming[r], group.rank, traffic(call, RECV, r));
    TRY(group_share_failure(group, status));
    return fail(GW_ERR_MISMATCH, "the counts differ along the edges between two ranks");
}

static enum field first_difference(const struct signature *all)
{
    return (enum field)__builtin_ctz(all->differs | 1U << BALLOT);
}

gw_status mismatch_summarize(const struct signature *all)
{
    if (all->status)
        return fail(all->status, "the call was refused on rank %d, or failed there (%s)",
                    all->culprit, status_name(all->status));
    if (all->differs & 1 << MODE)
        return fail(GW_ERR_MISMATCH, "the ranks differ in the mode: a blocking collective matches "
                                     "only a blocking one");
    if (first_difference(all) == BALLOT)
        return fail(GW_ERR_MISMATCH, "the counts differ: some rank sends another number of "
                                     "elements than its peer expects");
    return fail(GW_ERR_MISMATCH, "the ranks differ in the %s", field_names[first_difference(all)]);
}

gw_status mismatch_explain(struct communicator *comm, const struct call *call,
                           const struct signature *own, const struct signature *all)
{
    struct group group = communicator_group(comm);
    struct scratch *room = NULL;
    enum field field = first_difference(all);
    if (all->committed)
        comm->spoilt_from = comm->comparisons + 1;
    if (all->differs & 1 << MODE) /* some rank is not here to be asked */
        return own->status ? own->status : mismatch_summarize(all);
    communicator_begin_mpi(comm);
    gw_status status = all->status ? group_share_failure(group, own->status)
                       : field == BALLOT
                           ? compare_blocks(call, &room)
                           : name_ranks(group, field, value_of(call, own, field), &room);
    communicator_end_mpi(comm);
    scratch_give(&room);
    return status;
}
