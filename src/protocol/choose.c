#include "protocol/choose.h"

#include "heap/words.h"
#include "object/state.h"
#include "object/team.h"
#include "protocol/agreement.h"

#include <string.h>

#define MOST_VOTES 3

/* Those that can be asked for, in the order in which they may take a call. */
static const struct protocol *const table[GW_PROTOCOL_MPI + 1] = {
    [GW_PROTOCOL_AUTO] = &protocol_mpi,
    [GW_PROTOCOL_RCCL] = &protocol_rccl,
    [GW_PROTOCOL_HEAP] = &protocol_heap,
    [GW_PROTOCOL_EXCHANGE] = &protocol_exchange,
    [GW_PROTOCOL_MPI] = &protocol_mpi};

static void adopt(struct communicator *comm, gw_protocol protocol)
{
    bool is_usual = protocol == GW_PROTOCOL_AUTO || protocol == GW_PROTOCOL_MPI;
    comm->protocol = protocol;
    comm->obvious_below =
        is_usual ? MIN(MIN(EXCHANGE_FROM_BYTES, HEAP_FROM_BYTES), comm->chunk) : 0;
}

/* The smallest chunk wins, and so does the most cautious protocol. */
static gw_status agree_on_settings(struct communicator *comm)
{
    int64_t values[] = {-settings.chunk, settings.protocol};
    if (comm->chunk > 0)
        return GW_OK;
    TRY(group_agree(communicator_group(comm), values, COUNT_OF(values)));
    agreement_set_up(comm);
    comm->chunk = -values[0];
    adopt(comm, (gw_protocol)values[1]);
    return GW_OK;
}

gw_status protocol_set(struct communicator *comm, gw_protocol protocol)
{
    int64_t values[] = {protocol, -protocol};
    TRY(agree_on_settings(comm));
    TRY(group_agree(communicator_group(comm), values, COUNT_OF(values)));
    if (values[0] != -values[1])
        return fail(GW_ERR_MISMATCH, "the ranks ask for different protocols");
    if (table[protocol]->set_up)
        TRY(table[protocol]->set_up(comm, GW_DEVICE_AUTO));
    adopt(comm, protocol);
    return GW_OK;
}

gw_status protocol_vote(struct call *call, int64_t *votes, int32_t count)
{
    if (call->ballot) {
        for (int32_t i = 0; i < count && call->ballot != BALLOT_UNREADY; i++)
            call->ballot = (uint8_t)(call->ballot << 1 | votes[i]);
        return GW_OK;
    }
    _Static_assert(4 + MOST_VOTES <= HEAP_VALUES, "the votes must fit");
    int64_t block = operation_shape(call->operation) <= SHAPE_EQUAL ? call->block : 0;
    int64_t bytes = call->op == OP_NONE ? block : call->sides[SEND].pieces.bytes;
    int64_t type = call->op == OP_NONE ? 0 : call->type;
    int64_t values[HEAP_VALUES] = {bytes, -bytes, type, -type};
    memcpy(values + 4, votes, (size_t)count * sizeof *votes);
    if (team_shares_memory(call->comm->team))
        heap_meet(call->comm->team->host, values, HEAP_VALUES, waiting.spin);
    else
        TRY(group_agree(communicator_group(call->comm), values, HEAP_VALUES));
    memcpy(votes, values + 4, (size_t)count * sizeof *votes);
    if (values[0] != -values[1])
        return fail(GW_ERR_MISMATCH,
                    "the ranks' counts differ: they pass from %" PRId64 " to %" PRId64
                    " bytes, and this one %" PRId64 "; they must be equal",
                    -values[1], values[0], bytes);
    return values[2] == -values[3] ? GW_OK
                                   : fail(GW_ERR_MISMATCH, "the ranks' element types differ");
}

gw_status protocol_choose(struct call *call)
{
    struct communicator *comm = call->comm;
    const struct protocol *bidders[MOST_VOTES] = {0};
    int64_t votes[MOST_VOTES] = {call->device != GW_DEVICE_AUTO}; /* and one for each bidder */
    int32_t count = 1;
    bool needs_vote = false;
    if (comm->chunk == 0)
        TRY(protocol_may_set_up(call));
    TRY(agree_on_settings(comm));
    if ((call->protocol = protocol_if_obvious(call)))
        return GW_OK;

    struct bid bid = {0};
    for (size_t row = 0; row < COUNT_OF(table) && !bid.firm && count < MOST_VOTES; row++) {
        bid = (struct bid){0};
        if (table[row]->bid)
            TRY(table[row]->bid(call, &bid));
        needs_vote |= bid.needs_vote;
        bidders[count] = table[row];
        votes[count] = bid.vote;
        count += bid.made;
    }
    if (needs_vote) {
        TRY(protocol_vote(call, votes, count));
        call->any_on_gpu = votes[0];
    }
    for (int32_t i = 1; i < count && !call->protocol; i++)
        TRY(bidders[i]->take(call, votes[i]));
    if (!call->protocol)
        call->protocol = protocol_usual(call);
    return GW_OK;
}

static bool serves_request(const struct call *call, gw_protocol asked, bool enqueued)
{
    return table[asked]->serves_request && table[asked]->serves_request(call, enqueued);
}

bool protocol_compares_requests(const struct communicator *comm)
{
    return settings.check && comm->size > 1 && !table[protocol_asked(comm)]->serves_request;
}

bool protocol_needs_set_up(const struct call *call, gw_protocol asked, bool enqueued)
{
    const struct team *team = call->comm->team;
    return serves_request(call, asked, enqueued) &&
           !(team && table[asked]->is_set_up(team, &(int32_t){0}));
}

static gw_status set_up(const struct call *call, gw_protocol *asked)
{
    struct communicator *comm = call->comm;
    bool fresh = comm->chunk == 0;
    TRY(agree_on_settings(comm));
    if (fresh)
        *asked = comm->protocol;
    return table[*asked]->set_up ? table[*asked]->set_up(comm, call->device) : GW_OK;
}

gw_status protocol_set_up(const struct call *call, gw_protocol *asked)
{
    communicator_begin_mpi(call->comm);
    gw_status status = set_up(call, asked);
    communicator_end_mpi(call->comm);
    return status;
}

gw_status protocol_choose_for_request(struct call *call, const struct call *original,
                                      gw_protocol asked, bool enqueued)
{
    int32_t device = GW_DEVICE_AUTO;
    bool in_signature =
        original ? original->protocol->in_signature
                 : protocol_fits_signature(call) && protocol_compares_requests(call->comm);
    call->protocol = in_signature ? &protocol_agreement : protocol_usual(call);
    if (serves_request(call, asked, enqueued))
        table[asked]->is_set_up(call->comm->team, &device);
    return device == GW_DEVICE_AUTO ? GW_OK : run_on_gpu(call, table[asked], device);
}

gw_status protocol_check_request(const struct call *call)
{
    if (needs_rank_order(call) && !call->protocol->keeps_rank_order)
        return fail(GW_ERR_UNSUPPORTED,
                    "the communicator is reproducible, and only a blocking call can keep that for "
                    "this operator; use one, or a communicator that is not");
    return GW_OK;
}
