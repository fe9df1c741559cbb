/* IPC handles. An importer opens the exporter's memory file through /proc. */
#include "runtime/memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC 0x6869707369706331U

struct ipc_export {
    uint64_t magic;
    pid_t process;
    int file;
    ino_t inode;
    off_t offset;
    size_t bytes, lead;
};

_Static_assert(sizeof(struct ipc_export) <= sizeof(hipIpcMemHandle_t),
               "an export fits in a handle");

hipError_t hipIpcGetMemHandle(hipIpcMemHandle_t *handle, void *pointer)
{
    ENTER(hipIpcGetMemHandle);
    REQUIRE(handle != NULL);
    const struct allocation *allocation = memory_find(pointer);
    struct stat status;
    if (!allocation || allocation->kind != MEMORY_DEVICE || fstat(allocation->file, &status) != 0)
        return REFUSE(hipErrorInvalidValue, "only device memory can be exported, and %p is %s",
                      pointer, memory_describe(pointer));
    struct ipc_export exported = {
        .magic = MAGIC,
        .process = getpid(),
        .file = allocation->file,
        .inode = status.st_ino,
        .offset = allocation->offset,
        .bytes = allocation->bytes,
        .lead = (size_t)(allocation->address - allocation->pages),
    };
    memset(handle, 0, sizeof *handle);
    memcpy(handle, &exported, sizeof exported);
    return hipSuccess;
}

/* A live allocation starts with garbage or data; a freed one is a hole in the file. */
static bool still_allocated(int file, const struct ipc_export *exported)
{
    struct stat status;
    return fstat(file, &status) == 0 && status.st_ino == exported->inode &&
           lseek(file, exported->offset, SEEK_DATA) == exported->offset;
}

hipError_t hipIpcOpenMemHandle(void **pointer, hipIpcMemHandle_t handle, unsigned flags)
{
    ENTER(hipIpcOpenMemHandle);
    struct ipc_export exported;
    memcpy(&exported, &handle, sizeof exported);
    REQUIRE(pointer != NULL && flags == release()->ipc_flag && exported.magic == MAGIC);
    if (exported.process == getpid())
        return REFUSE(hipErrorInvalidContext, "a process cannot open its own handle");

    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)exported.process, exported.file);
    struct allocation model = {.kind = MEMORY_IPC,
                               .device = current_device,
                               .bytes = exported.bytes,
                               .file = open(path, O_RDWR | O_CLOEXEC),
                               .offset = exported.offset,
                               .lead = exported.lead};
    struct allocation *allocation;
    hipError_t error = model.file >= 0 && still_allocated(model.file, &exported)
                           ? memory_allocate(model, &allocation)
                           : REFUSE(hipErrorInvalidDevicePointer,
                                    "process %d has ended or freed the memory, or is out of reach",
                                    (int)exported.process);
    if (error == hipSuccess)
        *pointer = allocation->address;
    else if (model.file >= 0)
        close(model.file);
    return error;
}

hipError_t hipIpcCloseMemHandle(void *pointer)
{
    ENTER(hipIpcCloseMemHandle);
    struct allocation *allocation;
    TRY(memory_find_base(pointer, &allocation));
    REQUIRE(allocation->kind == MEMORY_IPC);
    memory_free_when_idle(allocation);
    return hipSuccess;
}
