/* A file holds an image and then its checksum, and appears whole or not at all. */
#include "device/cache.h"

#include "base/settings.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* FNV-1a. */
static uint64_t hash(uint64_t state, const void *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        state = (state ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001b3);
    return state;
}

uint64_t cache_key(const char *const *inputs, size_t count)
{
    uint64_t key = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < count; i++)
        key = hash(key, inputs[i], strlen(inputs[i]) + 1);
    return key;
}

static bool file_path(uint64_t key, const char *suffix, char path[PATH_MAX])
{
    const char *places[][2] = {{settings.cache_dir, ""},
                               {getenv("XDG_CACHE_HOME"), "/gangway"},
                               {getenv("HOME"), "/.cache/gangway"}};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (places[i][0] && *places[i][0])
            return snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 "%s", places[i][0], places[i][1],
                            key, suffix) < PATH_MAX;
    return false;
}

uint64_t cache_place(uint64_t key)
{
    char path[PATH_MAX] = "";
    file_path(key, "", path);
    return hash(key, path, strlen(path));
}

/* The GPU runs what is in the file, so nobody else may have been able to write it. */
static bool trusted(const struct stat *file)
{
    return S_ISREG(file->st_mode) && file->st_uid == geteuid() &&
           !(file->st_mode & (S_IWGRP | S_IWOTH));
}

void *cache_read(uint64_t key, size_t *bytes)
{
    char path[PATH_MAX];
    int file = file_path(key, ".kernel", path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0)
        return NULL;

    struct stat facts;
    uint64_t checksum = 0;
    void *image = NULL;
    if (fstat(file, &facts) == 0 && trusted(&facts) && facts.st_size > (off_t)sizeof checksum &&
        facts.st_size <= LARGEST_IMAGE) {
        *bytes = (size_t)facts.st_size - sizeof checksum;
        image = malloc(*bytes);
    }
    if (image && (read(file, image, *bytes) != (ssize_t)*bytes ||
                  read(file, &checksum, sizeof checksum) != sizeof checksum ||
                  checksum != hash(key, image, *bytes))) {
        free(image);
        image = NULL;
    }
    close(file);
    return image;
}

static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

/* A write at a batch system's limit on the size of files would end the process with SIGXFSZ. */
static bool may_write(size_t bytes)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
}

void cache_write(uint64_t key, const void *image, size_t bytes)
{
    char path[PATH_MAX];
    char draft[PATH_MAX];
    if (!may_write(bytes + sizeof(uint64_t)) || !file_path(key, ".kernel", path) ||
        !file_path(key, ".XXXXXX", draft))
        return;
    make_parents(draft);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return;
    uint64_t checksum = hash(key, image, bytes);
    bool whole = write(file, image, bytes) == (ssize_t)bytes &&
                 write(file, &checksum, sizeof checksum) == sizeof checksum;
    if (close(file) != 0 || !whole || rename(draft, path) != 0)
        unlink(draft);
}
