#include "heap/shm.h"

#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#define FOLDER "/dev/shm"

static gw_status too_little(int64_t bytes, const char *cause)
{
    return fail(GW_ERR_NO_MEMORY,
                "can't have %" PRId64
                " bytes of shared memory: %s; ask for less, or enlarge " FOLDER
                " (a container's --shm-size)",
                bytes, cause);
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = hash_pair(hash, (uint64_t)*text);
    return hash;
}

/* Containers on two machines may have one host name, and number their processes and files alike. */
uint64_t shm_node(void)
{
    static _Atomic uint64_t known;
    char name[256] = {0};
    char boot[64] = {0};
    uint64_t hash = known;
    if (hash)
        return hash;
    gethostname(name, sizeof name - 1);
    hash = hash_text(hash, name);
    int file = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (file >= 0 && read(file, boot, sizeof boot - 1) > 0)
        hash = hash_text(hash, boot);
    if (file >= 0)
        close(file);
    known = hash | 1;
    return hash | 1;
}

gw_status shm_check_spare(int64_t bytes)
{
    struct statvfs room;
    if (statvfs(FOLDER, &room) == 0 && room.f_blocks > 0 &&
        (uint64_t)bytes / room.f_frsize + room.f_blocks / 2 > room.f_bavail)
        return too_little(bytes, FOLDER " would be more than half full");
    return GW_OK;
}

/* Running out later would be a SIGBUS, and exceeding the limit on files a SIGXFSZ. */
static gw_status reserve(int file, int64_t bytes)
{
    struct rlimit limit;
    struct statvfs room;
    struct sysinfo machine;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)bytes > limit.rlim_cur)
        return too_little(bytes, "that is beyond `ulimit -f`");
    if (fstatvfs(file, &room) == 0 && room.f_blocks > 0 &&
        (uint64_t)bytes / room.f_frsize > room.f_bavail)
        return too_little(bytes, FOLDER " has less room");
    if (sysinfo(&machine) == 0 && (uint64_t)bytes / machine.mem_unit > machine.totalram)
        return too_little(bytes, "the node has less memory");
    int error = EINTR;
    while (error == EINTR)
        error = posix_fallocate(file, 0, bytes);
    return error == 0 ? GW_OK : too_little(bytes, strerror(error));
}

static gw_status map(int file, int64_t bytes, void **pointer)
{
    void *mapped = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED)
        return fail(GW_ERR_NO_MEMORY, "can't map %" PRId64 " bytes of shared memory: %s", bytes,
                    strerror(errno));
    *pointer = mapped;
    return GW_OK;
}

static gw_status fill(int file, int64_t bytes, struct shm_handle *handle, void **pointer)
{
    struct stat facts;
    if (fchmod(file, S_IRUSR | S_IWUSR) != 0 || fstat(file, &facts) != 0)
        return fail(GW_ERR_UNSUPPORTED, "can't make shared memory private: %s", strerror(errno));
    *handle = (struct shm_handle){getpid(), file, facts.st_dev, facts.st_ino};
    TRY(reserve(file, bytes));
    return map(file, bytes, pointer);
}

gw_status shm_create(int64_t bytes, struct shm_handle *handle, void **pointer)
{
    /* The folder comes first because its size is the site's limit on shared memory. */
    int file = open(FOLDER, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        file = memfd_create("gangway", MFD_CLOEXEC);
    if (file < 0)
        return fail(GW_ERR_UNSUPPORTED, "can't make shared memory: %s", strerror(errno));
    gw_status status = fill(file, bytes, handle, pointer);
    if (status != GW_OK)
        close(file);
    return status;
}

void shm_withdraw(const struct shm_handle *handle)
{
    close(handle->file);
}

gw_status shm_map(const struct shm_handle *handle, int64_t bytes, void **pointer)
{
    char path[64];
    struct stat facts;
    snprintf(path, sizeof path, "/proc/%d/fd/%d", handle->process, handle->file);
    /* In another container, the same number is another process. */
    bool found = stat(path, &facts) == 0;
    bool same = found && facts.st_dev == handle->filesystem && facts.st_ino == handle->inode;
    int file = same ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0)
        return fail(GW_ERR_UNSUPPORTED,
                    "can't open %s: %s; the ranks of a node must run as one user, in one process "
                    "and user namespace",
                    path, found && !same ? "it is another file" : strerror(errno));
    gw_status status = map(file, bytes, pointer);
    close(file);
    return status;
}

void shm_unmap(void *pointer, int64_t bytes)
{
    munmap(pointer, (size_t)bytes);
}
