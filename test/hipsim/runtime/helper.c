#include "runtime/helper.h"

#include "runtime/queue.h"
#include "runtime/spawn.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static int command_socket = NO_FILE;
static uint64_t commands_sent;

static struct {
    bool open;
    int socket;
} lanes[MAX_QUEUES];

static void require_alive(bool alive)
{
    if (!alive)
        sim_abort("hipsim-helper, the process that runs kernels, has ended");
}

static void open_sockets(int ends[2])
{
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        sim_abort("cannot make a socket for hipsim-helper: %s", strerror(errno));
}

static void start(void)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/hipsim-helper", simulator_folder());
    int ends[2];
    open_sockets(ends);
    if (spawn((const char *[]){path, NULL}, ends[1], COMMAND_SOCKET) < 0)
        sim_abort("cannot start %s: %s", path, strerror(errno));
    close(ends[1]);
    command_socket = ends[0];

    size_t cursor = 0;
    for (const struct allocation *allocation; (allocation = memory_next(&cursor));)
        helper_map(allocation);
}

void helper_tell(const struct command *command, int file)
{
    if (command_socket == NO_FILE)
        return;
    require_alive(message_send(command_socket, command, sizeof *command, file));
    commands_sent++;
}

hipError_t helper_ask(const struct command *command, int file, struct answer *answer)
{
    if (command_socket == NO_FILE)
        start();
    helper_tell(command, file);
    require_alive(message_receive(command_socket, answer, sizeof *answer, NULL));
    return answer->error ? REFUSE(answer->error, "%s", answer->message) : hipSuccess;
}

void helper_map(const struct allocation *allocation)
{
    struct command command = {COMMAND_MAP, allocation->pages, allocation->span, allocation->offset,
                              ""};
    helper_tell(&command, allocation->file);
}

void helper_unmap(const struct allocation *allocation)
{
    struct command command = {COMMAND_UNMAP, allocation->pages, allocation->span, 0, ""};
    helper_tell(&command, NO_FILE);
}

struct outcome helper_launch(int queue, struct launch *launch, size_t bytes,
                             bool (*attend)(const struct launch *launch, size_t bytes))
{
    if (!lanes[queue].open) {
        int ends[2];
        open_sockets(ends);
        helper_tell(&(struct command){.kind = COMMAND_LANE}, ends[1]);
        close(ends[1]);
        lanes[queue].socket = ends[0];
        lanes[queue].open = true;
    }
    int socket = lanes[queue].socket;
    launch->after_commands = commands_sent;
    struct outcome outcome;
    pthread_mutex_unlock(&sim_mutex);
    require_alive(message_send(socket, launch, bytes, NO_FILE));
    while (attend && ppoll(&(struct pollfd){socket, POLLIN, 0}, 1,
                           &(struct timespec){.tv_nsec = 200000}, NULL) <= 0) {
        pthread_mutex_lock(&sim_mutex);
        attend(launch, bytes);
        pthread_mutex_unlock(&sim_mutex);
    }
    require_alive(message_receive(socket, &outcome, sizeof outcome, NULL));
    pthread_mutex_lock(&sim_mutex);
    return outcome;
}
