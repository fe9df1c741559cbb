#include "kernel/protocol.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

union attachment {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
};

bool message_send(int socket, const void *message, size_t bytes, int file)
{
    struct iovec part = {(void *)message, bytes};
    struct msghdr header = {.msg_iov = &part, .msg_iovlen = 1};
    union attachment attachment = {.space = {0}};
    if (file != NO_FILE) {
        attachment.header.cmsg_len = CMSG_LEN(sizeof file);
        attachment.header.cmsg_level = SOL_SOCKET;
        attachment.header.cmsg_type = SCM_RIGHTS;
        memcpy(attachment.space + CMSG_LEN(0), &file, sizeof file);
        header.msg_control = &attachment;
        header.msg_controllen = sizeof attachment;
    }
    ssize_t sent;
    do
        sent = sendmsg(socket, &header, MSG_NOSIGNAL);
    while (sent < 0 && errno == EINTR);
    return sent > 0;
}

bool message_receive(int socket, void *message, size_t capacity, int *file)
{
    struct iovec part = {message, capacity};
    union attachment attachment = {.space = {0}};
    struct msghdr header = {.msg_iov = &part,
                            .msg_iovlen = 1,
                            .msg_control = &attachment,
                            .msg_controllen = sizeof attachment};
    ssize_t received;
    do
        received = recvmsg(socket, &header, 0);
    while (received < 0 && errno == EINTR);
    if (file) {
        *file = NO_FILE;
        if (attachment.header.cmsg_type == SCM_RIGHTS)
            memcpy(file, attachment.space + CMSG_LEN(0), sizeof *file);
    }
    return received > 0;
}
