#include "device/claim.h"

#include "base/thread.h"
#include "device/cache.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

enum { NAP_MS = 20, KNOCKS = 25, SEND_SECONDS = 2 };

/* Anyone on the node can take any name or connect to it, and the GPU runs what is handed over. */
static bool is_same_user(int connection, pid_t *process)
{
    struct ucred peer = {0};
    bool known =
        getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0;
    *process = peer.pid;
    return known && peer.uid == geteuid();
}

/* As far as can be told: a process in another container has no number here. */
static bool is_running(pid_t process)
{
    char path[32];
    char line[128] = "";
    if (process == 0)
        return true;
    snprintf(path, sizeof path, "/proc/%d/stat", process);
    FILE *file = fopen(path, "re");
    if (!file)
        return kill(process, 0) == 0;
    size_t length = fread(line, 1, sizeof line - 1, file);
    fclose(file);
    const char *name_end = memrchr(line, ')', length);
    /* The state follows the name: stopped, traced, or dead with a child that has the socket. */
    return !name_end || strlen(name_end) < 3 || !strchr("TtZX", name_end[2]);
}

static int64_t milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

struct waiting {
    int connection;
    pid_t holder;
    int64_t deadline;
};

static bool receive(const struct waiting *waiting, void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t got = recv(waiting->connection, (char *)data + done, bytes - done, 0);
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EAGAIN || !is_running(waiting->holder) ||
                 milliseconds() >= waiting->deadline)
            return false;
        else
            poll(&(struct pollfd){.fd = waiting->connection, .events = POLLIN}, 1, NAP_MS);
    }
    return true;
}

static void *await_image(int connection, int patience_ms, size_t *bytes)
{
    struct waiting waiting = {connection, .deadline = milliseconds() + patience_ms};
    uint64_t length = 0;
    if (!is_same_user(connection, &waiting.holder) || !receive(&waiting, &length, sizeof length) ||
        length == 0 || length > LARGEST_IMAGE)
        return NULL;
    *bytes = length;
    void *image = malloc(length);
    if (image && receive(&waiting, image, length))
        return image;
    free(image);
    return NULL;
}

int claim_or_wait(uint64_t name, int patience_ms, void **image, size_t *bytes)
{
    struct sockaddr_un place = {.sun_family = AF_UNIX};
    const struct sockaddr *address = (const struct sockaddr *)&place;
    int letters = snprintf(place.sun_path + 1, sizeof place.sun_path - 1, "gangway-%u-%016" PRIx64,
                           geteuid(), name);
    socklen_t length = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)letters);
    *image = NULL;
    int own = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (own < 0)
        return NO_CLAIM;

    /* The holder refuses connections just after it has taken the name. */
    for (int knock = 0; knock < KNOCKS; knock++) {
        if (bind(own, address, length) == 0 && listen(own, SOMAXCONN) == 0)
            return own;
        if (errno != EADDRINUSE)
            break;
        if (connect(own, address, length) == 0) {
            *image = await_image(own, patience_ms, bytes);
            break;
        }
        poll(NULL, 0, NAP_MS);
    }
    close(own);
    return NO_CLAIM;
}

static int accept_next(int claim)
{
    return accept4(claim, NULL, NULL, SOCK_CLOEXEC);
}

/* Closing would not do, if a child that was forked meanwhile has the socket too. */
void claim_drop(int claim)
{
    if (claim == NO_CLAIM)
        return;
    shutdown(claim, SHUT_RDWR);
    for (int connection; (connection = accept_next(claim)) >= 0;)
        close(connection);
    close(claim);
}

struct service {
    int claim, linger_ms;
    uint64_t length; /* goes first, so that a part of an image is never taken for the whole */
    char image[];
};

static void hand_over(const struct service *service, int connection)
{
    struct timeval patience = {.tv_sec = SEND_SECONDS};
    if (is_same_user(connection, &(pid_t){0}) &&
        setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
        send(connection, &service->length, sizeof service->length, MSG_NOSIGNAL) ==
            sizeof service->length)
        send(connection, service->image, service->length, MSG_NOSIGNAL);
    close(connection);
}

static void *serve(void *argument)
{
    struct service *service = argument;
    struct pollfd door = {.fd = service->claim, .events = POLLIN};
    for (int connection;
         poll(&door, 1, service->linger_ms) > 0 && (connection = accept_next(door.fd)) >= 0;)
        hand_over(service, connection);
    claim_drop(service->claim);
    free(service);
    return NULL;
}

void claim_serve(int claim, const void *image, size_t bytes, int linger_ms)
{
    pthread_t thread;
    struct service *service = claim == NO_CLAIM ? NULL : malloc(sizeof *service + bytes);
    if (service) {
        *service = (struct service){claim, linger_ms, bytes};
        memcpy(service->image, image, bytes);
    }
    if (service && thread_create(serve, service, "gangway-kernel", &thread)) {
        pthread_detach(thread);
        return;
    }
    claim_drop(claim);
    free(service);
}
