/* The sockets between ranks. Their names are abstract, so a killed job leaves nothing behind. */
#include "ccl/ccl.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define SOCKET (SOCK_STREAM | SOCK_CLOEXEC)

static struct sockaddr_un address_of(const ncclUniqueId *id, int rank)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%.80s-%d", id->internal, rank);
    return address;
}

static bool connect_to(struct comm *comm, const ncclUniqueId *id, int peer, bool for_data)
{
    struct sockaddr_un address = address_of(id, peer);
    int file = socket(AF_UNIX, SOCKET, 0);
    (for_data ? comm->to : comm->unconnected[1])[peer] = file;
    while (connect(file, (struct sockaddr *)&address, sizeof address) != 0) {
        if (errno != ECONNREFUSED && errno != EINTR)
            return false;
        usleep(500);
    }
    const int greeting[] = {comm->rank, comm->ranks, for_data};
    return send(file, greeting, sizeof greeting, MSG_NOSIGNAL) == sizeof greeting;
}

static bool accept_one(struct comm *comm, int listener)
{
    int greeting[3];
    int file = (int)TEMP_FAILURE_RETRY(accept4(listener, NULL, NULL, SOCK_CLOEXEC));
    if (file < 0 ||
        TEMP_FAILURE_RETRY(recv(file, greeting, sizeof greeting, MSG_WAITALL)) != sizeof greeting)
        return false;
    if (greeting[1] != comm->ranks)
        sim_abort("ncclCommInitRank: rank %d says that there are %d ranks, but rank %d says %d",
                  comm->rank, comm->ranks, greeting[0], greeting[1]);
    (greeting[2] ? comm->from : comm->unconnected[0])[greeting[0]] = file;
    return true;
}

bool link_open(struct comm *comm, const ncclUniqueId *id)
{
    struct sockaddr_un address = address_of(id, comm->rank);
    int listener = socket(AF_UNIX, SOCKET, 0);
    bool sound = bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                 listen(listener, 2 * MAX_RANKS) == 0;
    for (int peer = 0; peer < comm->ranks && sound; peer++)
        sound = peer == comm->rank ||
                (connect_to(comm, id, peer, true) && connect_to(comm, id, peer, false));
    for (int left = 2 * (comm->ranks - 1); left > 0 && sound; left--)
        sound = accept_one(comm, listener);
    close(listener);
    comm->unconnected[0][comm->rank] = comm->unconnected[1][comm->rank] = -1;
    return sound;
}

void link_connect(struct comm *comm, bool wanted[2][MAX_RANKS])
{
    char byte = 0;
    for (int i = 0; i < 2 * comm->ranks; i++)
        if (wanted[i % 2][i / 2] && comm->unconnected[i % 2][i / 2] >= 0)
            send(comm->unconnected[i % 2][i / 2], &byte, 1, MSG_NOSIGNAL);
    for (int i = 0; i < 2 * comm->ranks; i++) {
        int *file = &comm->unconnected[i % 2][i / 2];
        if (!wanted[i % 2][i / 2] || *file < 0)
            continue;
        if (TEMP_FAILURE_RETRY(recv(*file, &byte, 1, 0)) != 1)
            sim_abort("rank %d is connecting to rank %d, which has ended or destroyed the "
                      "communicator",
                      comm->rank, i / 2);
        close(*file);
        *file = -1;
    }
}

/* The real library's helper thread ends only when the node's other ranks have let go of it. */
void link_close(const struct comm *comm)
{
    for (int peer = 0; peer < comm->ranks; peer++)
        if (peer != comm->rank)
            close(comm->to[peer]);
    for (int i = 0; i < 2 * comm->ranks; i++)
        if (comm->unconnected[i % 2][i / 2] >= 0)
            close(comm->unconnected[i % 2][i / 2]);
    for (int peer = 0; peer < comm->ranks; peer++) {
        char byte;
        if (peer == comm->rank)
            continue;
        (void)TEMP_FAILURE_RETRY(recv(comm->from[peer], &byte, 1, 0));
        close(comm->from[peer]);
    }
}

static const char *describe(const struct terms *terms, char text[128])
{
    snprintf(text, 128, "%s with count %ld, type %ld, operator %ld and root %ld",
             terms->call == CALL_ncclSend ? "ncclSend or ncclRecv"
                                          : call_name_of((enum call)terms->call),
             terms->count, terms->type, terms->op, terms->root);
    return text;
}

static void require_agreement(const struct comm *comm, const struct leg *leg)
{
    char ours[128], theirs[128];
    if (memcmp(&leg->terms, &leg->theirs, sizeof leg->terms) != 0)
        sim_abort("calls don't match: rank %d is in %s, but rank %d is in %s", comm->rank,
                  describe(&leg->terms, ours), leg->peer, describe(&leg->theirs, theirs));
}

static bool finished(const struct leg *leg)
{
    return leg->done == 2 * sizeof leg->terms + leg->bytes;
}

/* Tell the terms, hear the peer's, and move the data. Return the event to wait for, if any. */
static short advance(const struct comm *comm, struct leg *leg, int file)
{
    const size_t terms = sizeof leg->terms;
    while (!finished(leg)) {
        size_t stage = leg->done < 2 * terms ? leg->done / terms : 2;
        size_t offset = leg->done - stage * terms;
        char *start = (char *[]){(char *)&leg->terms, (char *)&leg->theirs, leg->data}[stage];
        size_t left = (stage == 2 ? leg->bytes : terms) - offset;
        bool writes = stage == 0 || (stage == 2 && leg->sends);
        ssize_t moved = writes ? send(file, start + offset, left, MSG_DONTWAIT | MSG_NOSIGNAL)
                               : recv(file, start + offset, left, MSG_DONTWAIT);
        if (moved < 0 && (errno == EAGAIN || errno == EINTR))
            return writes ? POLLOUT : POLLIN;
        if (moved <= 0)
            sim_abort("rank %d is in %s, but rank %d has ended or destroyed the communicator",
                      comm->rank, describe(&leg->terms, (char[128]){0}), leg->peer);
        leg->done += (size_t)moved;
        if (leg->done == 2 * terms)
            require_agreement(comm, leg);
    }
    return 0;
}

static void move_own(const struct comm *comm, struct leg *legs, int count)
{
    struct leg *out = legs;
    for (struct leg *in = legs; in < legs + count; in++) {
        if (in->peer != comm->rank || in->sends)
            continue;
        while (out->peer != comm->rank || !out->sends)
            out++;
        in->theirs = out->terms;
        require_agreement(comm, in);
        if (in->bytes > 0)
            memmove(in->data, out->data, in->bytes);
        out++;
    }
}

void link_move(const struct comm *comm, struct leg *legs, int count)
{
    move_own(comm, legs, count);
    for (;;) {
        struct pollfd waits[2 * MAX_RANKS];
        bool busy[MAX_RANKS][2] = {{false}};
        nfds_t waiting = 0;
        for (struct leg *leg = legs; leg < legs + count; leg++) {
            if (leg->peer == comm->rank || busy[leg->peer][leg->sends])
                continue;
            int file = leg->sends ? comm->to[leg->peer] : comm->from[leg->peer];
            short event = advance(comm, leg, file);
            busy[leg->peer][leg->sends] = event != 0;
            if (event)
                waits[waiting++] = (struct pollfd){file, event, 0};
        }
        if (waiting == 0)
            return;
        poll(waits, waiting, -1);
    }
}
