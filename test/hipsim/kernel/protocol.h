/*
 * Messages between the runtime and hipsim-helper, the process that runs its kernels.
 *
 * Commands travel in order on one socket. Each queue has a socket of its own, a lane, on which it
 * sends a launch and waits for the outcome.
 */
#ifndef HIPSIM_PROTOCOL_H
#define HIPSIM_PROTOCOL_H

#include "kernel/abi.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum { COMMAND_SOCKET = 3, NO_FILE = -1, MAX_KERNEL_NAME = 256 };

enum command_kind {
    COMMAND_MAP, /* with the memory's file */
    COMMAND_UNMAP,
    COMMAND_LANE, /* with the lane's socket */
    COMMAND_LOAD, /* with the module's file; answered */
    COMMAND_FIND, /* answered */
    COMMAND_UNLOAD,
};

struct command {
    enum command_kind kind;
    void *address; /* of pages, or of a module in the helper */
    size_t bytes;
    off_t offset;
    char name[MAX_KERNEL_NAME];
};

struct answer {
    int error;
    void *module;
    struct hipsim_kernel kernel;
    char message[256];
};

/* Sent without the unused end of `arguments`. */
struct launch {
    uint64_t after_commands; /* how many must have been carried out first */
    void (*run_thread)(const char *arguments);
    struct hipsim_xyz grid, block;
    char arguments[HIPSIM_MAX_ARGUMENT_BYTES];
};

struct outcome {
    int signal; /* 0 if the kernel ended well */
    bool has_address;
    void *address;
    struct hipsim_position position;
};

/* Each returns false once the other side has gone. `file` may be NO_FILE, or NULL. */
bool message_send(int socket, const void *message, size_t bytes, int file);
bool message_receive(int socket, void *message, size_t capacity, int *file);

#endif
