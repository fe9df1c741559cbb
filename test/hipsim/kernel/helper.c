/*
 * hipsim-helper runs kernels for the process that started it, and ends when that process does.
 *
 * It maps what HIP allocated at the addresses that the program was given, and nothing else of the
 * program's. So a kernel follows any pointer that a GPU could, and faults on any other.
 */
#include "hip.h"
#include "kernel/grid.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

struct module {
    void *library;
    int file; /* kept open, because the loader knows a library by its path */
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t command_done = PTHREAD_COND_INITIALIZER;
static uint64_t commands_done;

static _Thread_local int lane_socket = NO_FILE;

void helper_fail(const char *action)
{
    fprintf(stderr, "hipsim-helper: cannot %s: %s\n", action, strerror(errno));
    _exit(EXIT_FAILURE);
}

/* The runtime knows what the address means, and ends the program. */
static void report_fault(int signal, siginfo_t *info, void *context)
{
    (void)context;
    bool has_address = (signal == SIGSEGV || signal == SIGBUS) && info->si_code != SI_KERNEL;
    struct outcome outcome = {signal, has_address, info->si_addr, hipsim_here};
    if (!message_send(lane_socket, &outcome, sizeof outcome, NO_FILE))
        _exit(EXIT_FAILURE);
    for (;;)
        pause();
}

static void *serve_lane(void *socket)
{
    lane_socket = (int)(intptr_t)socket;
    char signal_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);

    struct launch launch;
    _Alignas(256) char arguments[sizeof launch.arguments];
    const struct outcome success = {0};
    while (message_receive(lane_socket, &launch, sizeof launch, NULL)) {
        pthread_mutex_lock(&mutex);
        while (commands_done < launch.after_commands)
            pthread_cond_wait(&command_done, &mutex);
        pthread_mutex_unlock(&mutex);
        memcpy(arguments, launch.arguments, sizeof arguments);
        grid_run(&launch, arguments);
        fflush(stdout);
        message_send(lane_socket, &success, sizeof success, NO_FILE);
    }
    _exit(EXIT_SUCCESS);
}

static void start_lane(int socket)
{
    pthread_t thread;
    errno = pthread_create(&thread, NULL, serve_lane, (void *)(intptr_t)socket);
    if (errno)
        helper_fail("start a thread");
}

static void map(const struct command *command, int file)
{
    errno = EEXIST; /* in case the address was taken only as a hint */
    if (mmap(command->address, command->bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file,
             command->offset) != command->address)
        helper_fail("map device memory at the program's address");
    close(file);
}

static void unload(struct module *module)
{
    if (module->library)
        dlclose(module->library);
    close(module->file);
    free(module);
}

static void load(int file, struct answer *answer)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    struct module *module = malloc(sizeof *module);
    if (!module)
        helper_fail("load a module");
    *module = (struct module){dlopen(path, RTLD_NOW), file};
    const struct hipsim_module *about =
        module->library ? dlsym(module->library, "hipsim_module") : NULL;
    if (!about || about->abi != HIPSIM_ABI) {
        answer->error = hipErrorInvalidImage;
        snprintf(answer->message, sizeof answer->message, "%s",
                 module->library ? "the image is not from this simulator's hiprtc" : dlerror());
    } else if (strcmp(about->architecture, HIPSIM_ARCHITECTURE) != 0) {
        answer->error = hipErrorNoBinaryForGpu;
        snprintf(answer->message, sizeof answer->message,
                 "the image is for %s, but the device is a " HIPSIM_ARCHITECTURE,
                 about->architecture);
    }
    if (answer->error)
        unload(module);
    else
        answer->module = module;
}

static void find(const struct module *module, const char *name, struct answer *answer)
{
    char symbol[32 + MAX_KERNEL_NAME];
    snprintf(symbol, sizeof symbol, "hipsim_kernel_%s", name);
    const struct hipsim_kernel *kernel = dlsym(module->library, symbol);
    if (kernel && dlsym(module->library, name)) {
        answer->kernel = *kernel;
        return;
    }
    answer->error = hipErrorNotFound;
    snprintf(answer->message, sizeof answer->message,
             "the module has no extern \"C\" kernel called %.200s", name);
}

static void carry_out(const struct command *command, int file)
{
    struct answer answer = {0};
    switch (command->kind) {
    case COMMAND_MAP:
        map(command, file);
        return;
    case COMMAND_UNMAP:
        munmap(command->address, command->bytes);
        return;
    case COMMAND_LANE:
        start_lane(file);
        return;
    case COMMAND_UNLOAD:
        unload(command->address);
        return;
    case COMMAND_LOAD:
        load(file, &answer);
        break;
    case COMMAND_FIND:
        find(command->address, command->name, &answer);
        break;
    }
    message_send(COMMAND_SOCKET, &answer, sizeof answer, NO_FILE);
}

static void set_up_signals(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    struct sigaction action = {.sa_sigaction = report_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    /* Signals to the process group, such as Ctrl-C, are the program's to handle or die of. */
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        sigaction(faults[i], &action, NULL);
        sigdelset(&blocked, faults[i]);
    }
    sigprocmask(SIG_SETMASK, &blocked, NULL);
}

int main(void)
{
#ifdef SYS_close_range
    /* The program's sockets and pipes must close when the program closes them. */
    syscall(SYS_close_range, COMMAND_SOCKET + 1, ~0U, 0);
#endif
    set_up_signals();
    struct command command;
    int file;
    while (message_receive(COMMAND_SOCKET, &command, sizeof command, &file)) {
        carry_out(&command, file);
        pthread_mutex_lock(&mutex);
        commands_done++;
        pthread_mutex_unlock(&mutex);
        pthread_cond_broadcast(&command_done);
    }
    _exit(EXIT_SUCCESS); /* without waiting for kernels that still spin */
}
