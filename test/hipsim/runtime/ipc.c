/* IPC handles. An importer opens the exporter's memory file through /proc. */
#include "runtime/memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAGIC = 0x6873 };

struct ipc_export {
    uint16_t magic, lead;
    pid_t process;
    int file;
    uint32_t inode;
    off_t offset;
    size_t bytes;
};

_Static_assert(sizeof(struct ipc_export) == sizeof(struct hipsim_ipc_handle),
               "an export fills the smaller kind of handle");

static hipError_t export_to(void *handle, const void *pointer)
{
    const struct allocation *allocation = memory_find(pointer);
    struct stat status;
    if (!allocation || !memory_exportable(allocation) || fstat(allocation->file, &status) != 0)
        return REFUSE(hipErrorInvalidValue, "%p cannot be exported: it is %s", pointer,
                      memory_describe(pointer));
    struct ipc_export exported = {
        .magic = MAGIC,
        .lead = (uint16_t)(allocation->address - allocation->pages),
        .process = getpid(),
        .file = allocation->file,
        .inode = (uint32_t)status.st_ino,
        .offset = allocation->offset,
        .bytes = allocation->bytes,
    };
    memcpy(handle, &exported, sizeof exported);
    return hipSuccess;
}

hipError_t hipIpcGetMemHandle(hipIpcMemHandle_t *handle, void *pointer)
{
    ENTER(hipIpcGetMemHandle);
    REQUIRE(handle != NULL);
    const struct allocation *allocation = memory_find(pointer);
    if (allocation && allocation->foreign)
        return REFUSE(hipErrorInvalidValue, "%p is not HIP's to export", pointer);
    memset(handle, 0, sizeof *handle);
    return export_to(handle, pointer);
}

int hipsim_ipc_export(const void *pointer, struct hipsim_ipc_handle *handle)
{
    ENTER_CONTROL();
    REQUIRE(handle != NULL);
    return export_to(handle, pointer);
}

/* A live allocation starts with garbage or data; a freed one is a hole in the file. */
static bool still_allocated(int file, const struct ipc_export *exported)
{
    struct stat status;
    return fstat(file, &status) == 0 && (uint32_t)status.st_ino == exported->inode &&
           lseek(file, exported->offset, SEEK_DATA) == exported->offset;
}

static hipError_t import_from(const void *handle, int device, void **pointer)
{
    struct ipc_export exported;
    memcpy(&exported, handle, sizeof exported);
    REQUIRE(pointer != NULL && exported.magic == MAGIC);
    if (exported.process == getpid() && !sim_in_control_call())
        return REFUSE(hipErrorInvalidContext, "a process cannot open its own handle");

    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)exported.process, exported.file);
    struct allocation model = {.kind = MEMORY_IPC,
                               .device = device,
                               .uncounted = sim_in_control_call(),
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

hipError_t hipIpcOpenMemHandle(void **pointer, hipIpcMemHandle_t handle, unsigned flags)
{
    ENTER(hipIpcOpenMemHandle);
    REQUIRE(flags == release()->ipc_flag);
    return import_from(&handle, current_device, pointer);
}

int hipsim_ipc_open(const struct hipsim_ipc_handle *handle, int device, void **pointer)
{
    ENTER_CONTROL();
    REQUIRE(handle != NULL);
    TRY(sim_check_device(device));
    return import_from(handle, device, pointer);
}

static hipError_t find_import(void *pointer, struct allocation **allocation)
{
    TRY(memory_find_base(pointer, allocation));
    REQUIRE((*allocation)->kind == MEMORY_IPC);
    return hipSuccess;
}

hipError_t hipIpcCloseMemHandle(void *pointer)
{
    ENTER(hipIpcCloseMemHandle);
    struct allocation *allocation;
    TRY(find_import(pointer, &allocation));
    memory_free_when_idle(allocation);
    return hipSuccess;
}

int hipsim_ipc_close(void *pointer)
{
    ENTER_CONTROL();
    struct allocation *allocation;
    TRY(find_import(pointer, &allocation));
    memory_release(allocation);
    memory_retire(allocation);
    return hipSuccess;
}
