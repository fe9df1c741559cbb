/* Modules, and launches of their kernels. */
#include "runtime/device.h"
#include "runtime/handles.h"
#include "runtime/helper.h"
#include "runtime/stream.h"

#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct function {
    struct function *next;
    hipFunction_t handle;
    struct module *module;
    struct hipsim_kernel kernel;
    char name[MAX_KERNEL_NAME];
};

struct module {
    void *in_helper;
    int device;
    int references; /* its handle, and each queued launch */
    struct function *functions;
};

/* Allocated without the unused end of the launch's arguments. */
struct queued_launch {
    struct work work;
    const struct function *function;
    struct launch launch;
};

static hipError_t module_find(hipModule_t handle, struct module **module)
{
    *module = handle_find(HANDLE_MODULE, handle);
    if (!*module)
        return MISUSE(hipErrorInvalidHandle, "module %p was unloaded or never loaded", handle);
    return hipSuccess;
}

static void module_release(struct module *module)
{
    if (--module->references > 0)
        return;
    helper_tell(&(struct command){.kind = COMMAND_UNLOAD, .address = module->in_helper}, NO_FILE);
    for (struct function *function = module->functions, *next; function; function = next) {
        next = function->next;
        free(function);
    }
    free(module);
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image)
{
    ENTER(hipModuleLoadData);
    REQUIRE(module != NULL && image != NULL);
    if (strncmp(image, ELFMAG, SELFMAG) != 0)
        return REFUSE(hipErrorInvalidImage, "the image is not from this simulator's hiprtc");
    /* An image comes without its size, but its section table is the last thing in it. */
    Elf64_Ehdr header;
    memcpy(&header, image, sizeof header);
    size_t bytes = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;

    int file = memfd_create("hipsim-module", MFD_CLOEXEC);
    struct answer answer;
    hipError_t error =
        file >= 0 && write(file, image, bytes) == (ssize_t)bytes
            ? helper_ask(&(struct command){.kind = COMMAND_LOAD}, file, &answer)
            : REFUSE(hipErrorInvalidImage, "cannot copy the image: %s", strerror(errno));
    if (file >= 0)
        close(file);
    TRY(error);

    struct module *loaded = sim_new(sizeof *loaded);
    *loaded = (struct module){answer.module, current_device, 1, NULL};
    *module = handle_open(HANDLE_MODULE, loaded);
    counters[COUNT_MODULES]++;
    return hipSuccess;
}

hipError_t hipModuleUnload(hipModule_t module)
{
    ENTER(hipModuleUnload);
    struct module *found;
    TRY(module_find(module, &found));
    handle_close(module);
    for (const struct function *function = found->functions; function; function = function->next)
        handle_close(function->handle);
    module_release(found);
    return hipSuccess;
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name)
{
    ENTER(hipModuleGetFunction);
    REQUIRE(function != NULL && name != NULL && strlen(name) < MAX_KERNEL_NAME);
    struct module *in;
    TRY(module_find(module, &in));
    struct function *found = in->functions;
    while (found && strcmp(found->name, name) != 0)
        found = found->next;
    if (!found) {
        struct command command = {.kind = COMMAND_FIND, .address = in->in_helper};
        memcpy(command.name, name, strlen(name) + 1);
        struct answer answer;
        TRY(helper_ask(&command, NO_FILE, &answer));
        found = sim_new(sizeof *found);
        *found = (struct function){in->functions, handle_open(HANDLE_FUNCTION, found), in,
                                   answer.kernel, ""};
        memcpy(found->name, command.name, sizeof found->name);
        in->functions = found;
    }
    *function = found->handle;
    return hipSuccess;
}

static size_t launch_bytes(const struct function *function)
{
    return offsetof(struct launch, arguments) + function->kernel.argument_bytes;
}

static void *pointer_at(const struct launch *launch, size_t offset)
{
    void *pointer;
    memcpy(&pointer, launch->arguments + offset, sizeof pointer);
    return pointer;
}

/* `bytes` is the size of the launch with its arguments. */
static bool is_passed(const struct allocation *allocation, const struct launch *launch,
                      size_t bytes)
{
    bytes -= offsetof(struct launch, arguments);
    for (size_t offset = 0; offset + sizeof(void *) <= bytes; offset += sizeof(void *))
        if ((uintptr_t)pointer_at(launch, offset) - (uintptr_t)allocation->address <
            allocation->bytes)
            return true;
    return false;
}

static void reconcile_bytes(struct allocation *memory)
{
    for (size_t i = 0; i < memory->bytes; i++) {
        if (memory->window[i] != memory->agreed[i])
            memory->host[i] = memory->agreed[i] = memory->window[i];
        else if (memory->host[i] != memory->agreed[i])
            memory->window[i] = memory->agreed[i] = memory->host[i];
    }
}

/*
 * Either side may be polling, so no word is torn. The host's are read upwards and passed on
 * downwards, so a kernel that sees a flag also sees what was written after it in memory and before
 * it in time.
 */
static void reconcile_words(struct allocation *memory)
{
    enum { LINE = 16 };
    _Atomic uint64_t *host = (void *)memory->host, *window = (void *)memory->window;
    uint64_t *agreed = (void *)memory->agreed;
    for (size_t line = 0; line < memory->bytes / sizeof *agreed; line += LINE) {
        uint64_t seen[LINE];
        for (size_t i = 0; i < LINE; i++)
            seen[i] = host[line + i];
        for (size_t i = line + LINE; i-- > line;) {
            uint64_t before = agreed[i], now = window[i];
            if (now != before)
                host[i] = agreed[i] = now;
            else if (seen[i - line] != before &&
                     atomic_compare_exchange_strong(&window[i], &before, seen[i - line]))
                agreed[i] = seen[i - line];
        }
    }
}

/*
 * The helper cannot map the program's own pages, so kernels work on a copy of registered memory.
 * Before, during and after a kernel, each side gets what the other has changed. Returns whether the
 * kernel can reach any.
 */
static bool reconcile_registered_memory(const struct launch *launch, size_t bytes)
{
    size_t cursor = 0;
    bool any = false;
    for (struct allocation *memory; (memory = memory_next(&cursor));) {
        if (memory->kind != MEMORY_REGISTERED ||
            !(memory->exposed || is_passed(memory, launch, bytes)))
            continue;
        if (!memory->agreed)
            memory->agreed = sim_new(memory->bytes);
        (((uintptr_t)memory->host | memory->bytes) % 128 ? reconcile_bytes
                                                         : reconcile_words)(memory);
        any = true;
    }
    return any;
}

static _Noreturn void report_fault(const char *name, const struct outcome *outcome)
{
    char where[MAX_KERNEL_NAME + 128];
    struct hipsim_xyz block = outcome->position.block, thread = outcome->position.thread;
    snprintf(where, sizeof where, "kernel %s, block (%u, %u, %u), thread (%u, %u, %u)", name,
             block.x, block.y, block.z, thread.x, thread.y, thread.z);
    if (outcome->has_address)
        sim_abort("memory access fault in %s, at %p: it is %s", where, outcome->address,
                  memory_describe(outcome->address));
    sim_abort("fault in %s: %s", where,
              outcome->signal == SIGSEGV ? "a misaligned or wild pointer"
                                         : strsignal(outcome->signal));
}

static void run_launch(struct work *work)
{
    struct queued_launch *queued = (struct queued_launch *)work;
    const struct function *function = queued->function;
    size_t bytes = launch_bytes(function);
    bool may_poll = reconcile_registered_memory(&queued->launch, bytes);
    struct outcome outcome = helper_launch(work->ticket.queue, &queued->launch, bytes,
                                           may_poll ? reconcile_registered_memory : NULL);
    if (outcome.signal)
        report_fault(function->name, &outcome);
    reconcile_registered_memory(&queued->launch, bytes);
    module_release(function->module);
}

static hipError_t check_shape(const struct function *function, const struct launch *launch)
{
    const unsigned grid[] = {launch->grid.x, launch->grid.y, launch->grid.z};
    const unsigned block[] = {launch->block.x, launch->block.y, launch->block.z};
    uint64_t threads = 1;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t extent = (uint64_t)grid[axis] * block[axis];
        if (extent == 0 || extent > UINT32_MAX || grid[axis] > (axis ? MAX_GRID_YZ : INT32_MAX))
            return MISUSE(hipErrorInvalidConfiguration, "%u blocks of %u threads along axis %d",
                          grid[axis], block[axis], axis);
        threads *= block[axis];
        if (threads > HIPSIM_MAX_THREADS)
            return MISUSE(hipErrorInvalidValue, "a block may have at most %d threads",
                          HIPSIM_MAX_THREADS);
    }
    if (threads > function->kernel.max_threads)
        return MISUSE(hipErrorLaunchFailure, "%u threads are more than the launch bounds of %s, %u",
                      (unsigned)threads, function->name, function->kernel.max_threads);
    return hipSuccess;
}

static hipError_t copy_arguments(const struct hipsim_kernel *kernel, void **parameters,
                                 void **extra, char *arguments)
{
    if (extra) {
        REQUIRE(parameters == NULL && extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER &&
                extra[2] == HIP_LAUNCH_PARAM_BUFFER_SIZE && extra[4] == HIP_LAUNCH_PARAM_END);
        REQUIRE(*(size_t *)extra[3] >= kernel->argument_bytes);
        memcpy(arguments, extra[1], kernel->argument_bytes);
        return hipSuccess;
    }
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        REQUIRE(parameters != NULL && parameters[i] != NULL);
        memcpy(arguments + kernel->parameters[i].offset, parameters[i],
               kernel->parameters[i].bytes);
    }
    return hipSuccess;
}

/* The helper maps every device's memory, so this is the only check of peer access. */
static hipError_t check_peers(const struct function *function, const struct launch *launch)
{
    int device = function->module->device;
    for (unsigned i = 0; i < function->kernel.parameter_count; i++) {
        const struct hipsim_parameter *parameter = &function->kernel.parameters[i];
        const struct allocation *memory =
            parameter->is_pointer ? memory_find(pointer_at(launch, parameter->offset)) : NULL;
        if (memory && !memory->host && !device_reaches(device, memory->device))
            return MISUSE(hipErrorIllegalAddress,
                          "argument %u of %s is on device %d, which is not a peer of device %d", i,
                          function->name, memory->device, device);
    }
    return hipSuccess;
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned shared_bytes, hipStream_t stream,
                                 void **parameters, void **extra)
{
    ENTER(hipModuleLaunchKernel);
    struct stream *on;
    TRY(stream_find(stream, &on));
    const struct function *found = handle_find(HANDLE_FUNCTION, function);
    if (!found)
        return MISUSE(hipErrorInvalidHandle, "function %p is of no loaded module", function);
    if (found->module->device != on->device)
        return MISUSE(hipErrorInvalidDevice, "%s is loaded on device %d but the stream is of %d",
                      found->name, found->module->device, on->device);
    REQUIRE(shared_bytes <= MAX_SHARED_BYTES);

    struct queued_launch model = {
        .work = {.run = run_launch, .runner = WAITER},
        .function = found,
        .launch = {.run_thread = found->kernel.run_thread,
                   .grid = {grid_x, grid_y, grid_z},
                   .block = {block_x, block_y, block_z}},
    };
    TRY(check_shape(found, &model.launch));
    TRY(copy_arguments(&found->kernel, parameters, extra, model.launch.arguments));
    TRY(check_peers(found, &model.launch));

    size_t bytes = offsetof(struct queued_launch, launch) + launch_bytes(found);
    found->module->references++;
    counters[COUNT_LAUNCHES]++;
    stream_push(on, memcpy(sim_new(bytes), &model, bytes));
    return hipSuccess;
}
