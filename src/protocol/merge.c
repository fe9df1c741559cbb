#include "protocol/merge.h"

#include "object/board.h"
#include "object/state.h"
#include "object/watch.h"
#include "protocol/parcel.h"

#include <pthread.h>
#include <string.h>

#define POLLS_BEFORE_POKES 16

/* ---- Through MPI's nonblocking reduction ---- */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic mpi_handle merge_op, signature_type;

static void merge_for_mpi(void *in, void *inout, int *count, void *datatype)
{
    struct signature pair[2]; /* MPI's buffers needn't be aligned */
    (void)datatype;
    for (size_t at = 0; at < (size_t)*count * sizeof *pair; at += sizeof *pair) {
        memcpy(&pair[0], (char *)in + at, sizeof *pair);
        memcpy(&pair[1], (char *)inout + at, sizeof *pair);
        signature_merge(&pair[0], &pair[1]);
        memcpy((char *)inout + at, &pair[0], sizeof *pair);
    }
}

static gw_status define_merge_op(void)
{
    mpi_handle made = 0;
    int code = 0;
    pthread_mutex_lock(&lock);
    if (!signature_type && (code = mpi->bytes_type(sizeof(struct signature), &made)) == 0)
        signature_type = made;
    if (code == 0 && !merge_op && (code = mpi->op_create(merge_for_mpi, true, &made)) == 0)
        merge_op = made;
    pthread_mutex_unlock(&lock);
    return mpi_check(code);
}

void merge_stop(void)
{
    if (merge_op)
        mpi->op_free(merge_op);
    if (signature_type)
        mpi->type_free(signature_type);
    merge_op = signature_type = 0;
}

static gw_status post_to_mpi(const struct communicator *comm, void *signature, mpi_handle *request)
{
    LOCK_MPI;
    if (!merge_op)
        TRY(define_merge_op());
    struct mpi_collective native = {COLLECTIVE_ALLREDUCE,       .recv = signature,
                                    .in_place = true,           .count = 1,
                                    .datatype = signature_type, .op = merge_op};
    return mpi_check(mpi->collective(&native, comm->native, request));
}

static bool has_ended(mpi_handle *request, gw_status *status)
{
    LOCK_MPI;
    if (*request != mpi_library.facts.null_request)
        *status = mpi_check(mpi->complete(request, false, false, NULL));
    return *request == mpi_library.facts.null_request;
}

static gw_status await(mpi_handle request)
{
    gw_status status = GW_OK;
    for (unsigned polls = 0; !has_ended(&request, &status);)
        waiting.idle(&polls);
    return status;
}

/* ---- Among the nodes' leaders ---- */

/* What they send: the signature, and if it has parcels, the total of those behind it. */
struct letter {
    struct signature signature;
    char parcel[PARCEL_ACROSS_NODES];
};

static bool has_parcel(const struct signature *signature)
{
    return signature->parcels && !signature_objects(signature);
}

static int64_t letter_bytes(const struct letter *letter)
{
    const struct signature *signature = &letter->signature;
    return (int64_t)sizeof *signature + (has_parcel(signature) ? signature->bytes : 0);
}

static void merge_letters(struct letter *all, const struct letter *next)
{
    signature_merge(&all->signature, &next->signature);
    if (has_parcel(&all->signature))
        parcel_combine(&all->signature, all->parcel, next->parcel);
}

/* Send `out` to a leader and receive `in` from it. Either may be null. */
static gw_status trade(const struct communicator *comm, int32_t leader, struct letter *out,
                       struct letter *in)
{
    const struct board *board = comm->board;
    struct address peer = board->leaders[leader];
    mpi_handle send = mpi_library.facts.null_request;
    mpi_handle recv = send;
    {
        LOCK_MPI;
        struct mpi_message message = {out, out ? letter_bytes(out) : 0, GW_U8, peer.rank,
                                      .tag = peer.tag};
        TRY(mpi_check(out ? mpi->isend(&message, comm->channel->native, &send) : 0));
        message = (struct mpi_message){in, sizeof *in, GW_U8, peer.rank,
                                       .tag = board->leaders[board->leader].tag};
        TRY(mpi_check(in ? mpi->irecv(&message, comm->channel->native, NULL, &recv) : 0));
    }
    gw_status status = await(send);
    gw_status received = await(recv);
    return status == GW_OK ? received : status;
}

/* Recursive doubling. Leaders beyond a power of two first hand theirs to a neighbour. */
static gw_status merge_nodes(const struct communicator *comm, struct letter *all)
{
    int32_t own = comm->board->leader;
    int32_t power = 1 << (31 - __builtin_clz((unsigned)comm->board->leader_count));
    int32_t spare = comm->board->leader_count - power;
    struct letter theirs;
    if (own < 2 * spare && own % 2 == 1) {
        TRY(trade(comm, own - 1, all, NULL));
        return trade(comm, own - 1, NULL, all);
    }
    if (own < 2 * spare) {
        TRY(trade(comm, own + 1, NULL, &theirs));
        merge_letters(all, &theirs);
    }
    int32_t place = own < 2 * spare ? own / 2 : own - spare;
    for (int32_t bit = 1; bit < power; bit *= 2) {
        int32_t other = place ^ bit;
        TRY(trade(comm, other < spare ? 2 * other : other + spare, all, &theirs));
        merge_letters(other < place ? &theirs : all, other < place ? all : &theirs);
        if (other < place)
            memcpy(all, &theirs, (size_t)letter_bytes(&theirs));
    }
    return own < 2 * spare ? trade(comm, own + 1, all, NULL) : GW_OK;
}

/* Turn the node's signature into that of all ranks, and show it to the node. */
NEVER_INLINE gw_status lead(const struct communicator *comm, uint64_t round, struct signature *all)
{
    const struct ring *ring = &comm->board->ring;
    struct letter letter;
    letter.signature = *all;
    if (has_parcel(all))
        parcel_total_of_node(comm->board, all, letter.parcel);
    gw_status status = merge_nodes(comm, &letter);
    *all = letter.signature;
    if (status != GW_OK) /* nobody can be told more, but the node's ranks must not wait on */
        *all = (struct signature){
            .status = (uint8_t)status, .culprit = comm->rank, .differs = 1 << MODE};
    if (has_parcel(all))
        memcpy(ring_parcels_to_come(ring).result, letter.parcel, (size_t)all->bytes);
    ring_show(ring, ring->size, round, all);
    return status;
}

/* ---- Within a node ---- */

NEVER_INLINE const struct signature *await_late_line(const struct board *board, int32_t place,
                                                     uint64_t round)
{
    const struct signature *line = NULL;
    if (place < board->ring.size)
        watch_peer(board->members ? board->members[place] : place);
    for (unsigned polls = 0; !(line = ring_look(&board->ring, place, round));)
        waiting.spin(&polls);
    return line;
}

static inline const struct signature *await_line(const struct board *board, int32_t place,
                                                 uint64_t round)
{
    const struct signature *line = ring_look(&board->ring, place, round);
    return line ? line : await_late_line(board, place, round);
}

/*
 * Every rank merges in the same order, and so gets the same sum to the last bit. It doesn't read
 * its own line back, which a peer may be taking from it just then.
 */
ALWAYS_INLINE void merge_node(const struct board *board, uint64_t round,
                              const struct signature *own, struct signature *all)
{
    const struct ring *ring = &board->ring;
    for (int32_t rank = 2; rank < ring->size; rank++)
        __builtin_prefetch(ring_line(ring, rank, round));
    *all = *(ring->rank == 0 ? own : await_line(board, 0, round));
    for (int32_t rank = 1; rank < ring->size; rank++)
        signature_merge(all, rank == ring->rank ? own : await_line(board, rank, round));
}

ALWAYS_INLINE gw_status merge_on_board(const struct communicator *comm, const struct signature *own,
                                       struct signature *all)
{
    const struct board *board = comm->board;
    struct ring *ring = &comm->board->ring;
    gw_status status = GW_OK;
    for (unsigned polls = 0; UNLIKELY(ring->next >= ring->room_below) && !ring_has_room(ring);)
        waiting.spin(&polls);
    uint64_t round = ring_take(ring);
    ring_show(ring, ring->rank, round, own);
    if (board->members && ring->rank > 0)
        *all = *await_line(board, ring->size, round);
    else
        merge_node(board, round, own, all);
    watch_peer(WATCH_NOBODY);
    if (board->members && ring->rank == 0)
        status = lead(comm, round, all);
    ring_finish(ring, round);
    if (!(all->differs & 1 << MODE))
        ring_in_step(ring, round);
    return status;
}

gw_status merge_now(const struct communicator *comm, const struct signature *own,
                    struct signature *all)
{
    mpi_handle request = 0;
    if (comm->board)
        return merge_on_board(comm, own, all);
    *all = *own;
    TRY(post_to_mpi(comm, all, &request));
    return await(request);
}

/* ---- For requests ---- */

/* A leader might be in the host's MPI when its node needs it, so several nodes go through MPI. */
gw_status merge_post(const struct communicator *comm, const struct signature *own,
                     struct merging *merging)
{
    struct board *board = comm->board;
    memcpy(merging->signature, own, sizeof *own);
    merging->on_board = board && !board->members && ring_admits(&board->ring);
    if (!merging->on_board)
        return post_to_mpi(comm, merging->signature, &merging->request);
    merging->round = ring_take(&board->ring);
    merging->seen = merging->polls = 0;
    ring_show(&board->ring, board->ring.rank, merging->round, own);
    return GW_OK;
}

bool merge_test(const struct communicator *comm, struct merging *merging, struct signature *all,
                gw_status *status)
{
    struct signature own;
    if (!merging->on_board) {
        bool ended = has_ended(&merging->request, status);
        if (ended)
            memcpy(all, merging->signature, sizeof *all);
        return ended;
    }
    struct ring *ring = &comm->board->ring;
    for (; merging->seen < ring->size; merging->seen++)
        if (merging->seen != ring->rank && !ring_look(ring, merging->seen, merging->round)) {
            /* A test of MPI's would move the host's own messages, which the peer may need first. */
            if (merging->polls++ >= POLLS_BEFORE_POKES) {
                merging->polls--;
                communicators_poke();
            }
            return false;
        }
    memcpy(&own, merging->signature, sizeof own);
    merge_node(comm->board, merging->round, &own, all);
    ring_finish(ring, merging->round);
    return true;
}
