#include "protocol/notices.h"

#include "object/tags.h"

#include <pthread.h>
#include <stdlib.h>

struct round {
    struct round *next;
    struct exchange {
        uint64_t told, heard;
        mpi_handle send, receive;
    } with[][NOTICE_STAGES];
};

struct notices {
    struct notices *next;
    _Atomic bool closed;
    struct communicator *channel;
    struct round *oldest, *latest, *spare;
    int32_t tag, count;
    struct address {
        int32_t rank, tag;
    } peers[];
};

/* All that MPI may still be using. */
static struct notices *all;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_done(mpi_handle *request)
{
    if (*request != mpi_library.facts.null_request)
        mpi->complete(request, false, false, NULL);
    return *request == mpi_library.facts.null_request;
}

static bool has_ended(const struct notices *notices, struct round *round)
{
    for (int32_t i = 0; i < notices->count; i++)
        for (struct exchange *e = round->with[i]; e < round->with[i] + NOTICE_STAGES; e++)
            if (!is_done(&e->send) || !is_done(&e->receive))
                return false;
    return true;
}

static void reap(struct notices *notices)
{
    for (struct round *round; (round = notices->oldest) && has_ended(notices, round);) {
        notices->oldest = round->next;
        round->next = notices->spare;
        notices->spare = round;
    }
}

static void let_go(struct notices *notices)
{
    for (struct round *round; (round = notices->spare); free(round))
        notices->spare = round->next;
    tag_give(notices->tag);
    communicator_drop(notices->channel);
}

/* With both locks. */
static void sweep(void)
{
    for (struct notices **link = &all, *notices; (notices = *link);) {
        bool closed = notices->closed;
        if (closed)
            reap(notices);
        if (!closed || notices->oldest) {
            link = &notices->next;
            continue;
        }
        *link = notices->next;
        let_go(notices);
        free(notices);
    }
}

gw_status notices_open(struct communicator *channel, int32_t most_peers, uint64_t key, int32_t *tag,
                       struct notices **notices)
{
    struct notices *fresh = calloc(1, sizeof *fresh + (size_t)most_peers * sizeof *fresh->peers);
    gw_status status = fresh ? tag_take(key, tag) : fail(GW_ERR_NO_MEMORY, "out of memory");
    if (!fresh || status != GW_OK) {
        free(fresh);
        return status;
    }
    communicator_retain(channel);
    fresh->channel = channel;
    fresh->tag = *tag;
    LOCK_MPI;
    pthread_mutex_lock(&lock);
    sweep();
    fresh->next = all;
    *notices = all = fresh;
    pthread_mutex_unlock(&lock);
    return GW_OK;
}

int32_t notices_add_peer(struct notices *notices, int32_t rank, int32_t tag)
{
    notices->peers[notices->count] = (struct address){rank, tag};
    return notices->count++;
}

gw_status notices_begin(struct notices *notices)
{
    const mpi_handle none = mpi_library.facts.null_request;
    LOCK_MPI;
    reap(notices);
    struct round *round = notices->spare;
    if (round)
        notices->spare = round->next;
    else if (!(round = malloc(sizeof *round + (size_t)notices->count * sizeof *round->with)))
        return fail(GW_ERR_NO_MEMORY, "out of memory");
    round->next = NULL;
    *(notices->oldest ? &notices->latest->next : &notices->oldest) = round;
    notices->latest = round;
    int code = 0;
    for (int32_t i = 0; i < notices->count; i++)
        for (struct exchange *e = round->with[i]; e < round->with[i] + NOTICE_STAGES; e++) {
            struct mpi_message message = {&e->heard, sizeof e->heard, GW_U8, notices->peers[i].rank,
                                          .tag = notices->tag};
            *e = (struct exchange){.send = none, .receive = none};
            if (code == 0)
                code = mpi->irecv(&message, notices->channel->native, NULL, &e->receive);
        }
    return mpi_check(code);
}

gw_status notices_tell(struct notices *notices, enum notice_stage stage, int32_t peer,
                       uint64_t notice)
{
    struct exchange *exchange = &notices->latest->with[peer][stage];
    struct mpi_message message = {&exchange->told, sizeof notice, GW_U8, notices->peers[peer].rank,
                                  .tag = notices->peers[peer].tag};
    exchange->told = notice;
    LOCK_MPI;
    return mpi_check(mpi->isend(&message, notices->channel->native, &exchange->send));
}

const uint64_t *notices_hear(struct notices *notices, enum notice_stage stage, int32_t peer)
{
    struct exchange *exchange = &notices->latest->with[peer][stage];
    LOCK_MPI;
    return is_done(&exchange->receive) ? &exchange->heard : NULL;
}

void notices_close(struct notices *notices)
{
    if (notices)
        notices->closed = true;
}

static void withdraw(const struct notices *notices, struct round *round)
{
    for (int32_t i = 0; i < notices->count; i++)
        for (struct exchange *e = round->with[i]; e < round->with[i] + NOTICE_STAGES; e++)
            if (!is_done(&e->receive) && mpi->cancel(e->receive) == 0)
                mpi->complete(&e->receive, true, true, &(gw_envelope){0});
}

/* What remains belongs to a plan that was never released, and stays in the list. */
void notices_stop(void)
{
    LOCK_MPI;
    pthread_mutex_lock(&lock);
    for (struct notices *notices = all; notices; notices = notices->next)
        for (struct round *round = notices->oldest; round; round = round->next)
            withdraw(notices, round);
    sweep();
    pthread_mutex_unlock(&lock);
}
