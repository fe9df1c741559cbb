#include "driver/compare.h"

#include "call/summary.h"
#include "driver/waiting.h"

#include <stdio.h>
#include <string.h>

#define RANKS_NAMED 8
#define NO_OPINION  INT64_MIN /* agrees with every value */
#define VALUE_TEXT  48

enum field { OPERATION, MODE, ROOT, TYPE, OPERATOR, COUNT, FIELDS };

static const char *const field_names[FIELDS] = {"operation",    "mode",     "root",
                                                "element type", "operator", "count"};

static void read_fields(const struct call *call, bool blocking, int64_t fields[FIELDS])
{
    const struct operation *operation = call->operation;
    int64_t sent = call->sides[SEND].pieces.bytes;
    int64_t bytes = operation_reduces(operation) ? sent : call->block;
    bool even = operation_reduces(operation) || operation_shape(operation) <= SHAPE_EQUAL;
    fields[OPERATION] = operation->kind;
    fields[MODE] = blocking;
    fields[ROOT] = call->root;
    fields[TYPE] = sent > 0 || call->sides[RECV].pieces.bytes > 0 ? call->type : NO_OPINION;
    fields[OPERATOR] = call->op;
    fields[COUNT] = even ? bytes / type_bytes(call->type) : NO_OPINION;
}

static const char *value_name(enum field field, int64_t value, char text[VALUE_TEXT])
{
    _Static_assert(TYPE_TEXT <= VALUE_TEXT, "a type's name must fit");
    switch (field) {
    case OPERATION:
        return operation_name((enum collective)value);
    case MODE:
        return value ? "blocking" : "not blocking";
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

static int64_t bytes_along_edges(const struct call *call, enum side side, int32_t peer)
{
    const struct mpi_edges *edges = call_edges(call, side);
    const struct pieces *pieces = &call->sides[side].pieces;
    int64_t bytes = 0;
    for (int32_t i = 0; i < edges->count; i++)
        if (edges->ranks[i] == peer)
            bytes += pieces->items[pieces->count > 1 ? i : 0].bytes;
    return bytes;
}

/* The elements that this rank sends to `peer`, or expects from it. */
static int64_t traffic(const struct call *call, enum side side, int32_t peer)
{
    const struct operation *operation = call->operation;
    const struct pieces *pieces = &call->sides[side].pieces;
    enum shape shape = operation_shape_at(operation, side, call->comm->rank == call->root);
    int64_t bytes = operation->neighbours   ? bytes_along_edges(call, side, peer)
                    : shape >= SHAPE_VARIED ? pieces->items[peer].bytes
                    : operation_has_root(operation) && peer != call->root ? 0
                                                                          : pieces->bytes;
    return bytes / type_bytes(call->type);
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
    return group_share_failure(group, status);
}

static gw_status compare(const struct call *call, bool blocking, gw_status described,
                         struct scratch **room)
{
    struct group group = communicator_group(call->comm);
    int64_t own[FIELDS];
    int64_t extremes[2 * FIELDS];
    TRY(group_share_failure(group, described));
    read_fields(call, blocking, own);
    for (enum field field = 0; field < FIELDS; field++) {
        extremes[field] = own[field];
        extremes[FIELDS + field] = own[field] == NO_OPINION ? NO_OPINION : -own[field];
    }
    TRY(group_agree(group, extremes, 2 * FIELDS));
    for (enum field field = 0; field < FIELDS; field++)
        if (extremes[field] != NO_OPINION && extremes[field] != -extremes[FIELDS + field])
            return name_ranks(group, field, own[field], room);
    return operation_shape(call->operation) > SHAPE_EQUAL ? compare_blocks(call, room) : GW_OK;
}

gw_status compare_ranks(const struct call *call, bool blocking, gw_status described)
{
    char message[MESSAGE_CAPACITY];
    struct scratch *room = NULL;
    /* Programs use a barrier that doesn't block to find out when the others have arrived. */
    if (!call->comm || !operation_is_collective(call->operation) ||
        (call->operation == &operation_barrier && !blocking))
        return described;
    snprintf(message, sizeof message, "%s", status_message());
    waiting_flush(call->comm);
    watch_call(call, "waiting for the other ranks, to compare their arguments");
    communicator_begin_mpi(call->comm);
    gw_status status =
        compare(call, blocking, described == GW_OK ? GW_OK : fail(described, "%s", message), &room);
    scratch_give(&room);
    communicator_end_mpi(call->comm);
    return status;
}
