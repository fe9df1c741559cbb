#include "device/toolkit.h"

#include "base/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct folder {
    enum vendor vendor;
    const char *variable; /* whose value goes before the path, if any */
    const char *path;
} folders[] = {
    {VENDOR_AMD, "ROCM_PATH", "/lib"},       {VENDOR_AMD, NULL, "/opt/rocm/lib"},
    {VENDOR_NVIDIA, "CUDA_HOME", "/lib64"},  {VENDOR_NVIDIA, "CUDA_PATH", "/lib64"},
    {VENDOR_NVIDIA, "CONDA_PREFIX", "/lib"}, {VENDOR_NVIDIA, NULL, "/usr/local/cuda/lib64"},
};

static _Thread_local char complaint[DEVICE_TEXT];

static void *try_path(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    const char *why = library ? NULL : dlerror();
    bool absent = why && strncmp(why, path, strlen(path)) == 0 && strstr(why, "cannot open");
    if (why && !absent && !*complaint)
        snprintf(complaint, sizeof complaint, " (%s)", why);
    return library;
}

void *toolkit_open(enum vendor vendor, const char *const *files, size_t count, const void *sibling)
{
    char path[PATH_MAX];
    void *library = NULL;
    *complaint = '\0';
    for (size_t f = 0; f < count && !library; f++)
        library = try_path(files[f]);
    for (size_t f = 0; f < count && !library && sibling; f++) {
        library_sibling(sibling, files[f], path);
        library = try_path(path);
    }
    for (const struct folder *folder = folders; folder < folders + COUNT_OF(folders); folder++) {
        const char *root = folder->variable ? getenv(folder->variable) : "";
        if (folder->vendor != vendor || !root || (folder->variable && !*root))
            continue;
        for (size_t f = 0; f < count && !library; f++) {
            snprintf(path, sizeof path, "%s%s/%s", root, folder->path, files[f]);
            library = try_path(path);
        }
    }
    return library;
}

const char *toolkit_complaint(void)
{
    return complaint;
}

void *toolkit_present(const char *prefix, const char *symbol)
{
    struct providers present = library_providers(prefix, symbol);
    return present.count > 0 ? dlopen(present.paths[0], RTLD_NOW | RTLD_NOLOAD) : NULL;
}
