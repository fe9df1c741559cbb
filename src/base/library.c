#include "base/library.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

struct candidates {
    const char *prefix;
    size_t count;
    const char *paths[32];
};

/* Only collects: dlopen inside this callback would take the loader's locks in the wrong order. */
static int collect(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct candidates *found = data;
    const char *slash = strrchr(info->dlpi_name, '/');
    const char *file = slash ? slash + 1 : info->dlpi_name;
    if (strncmp(file, found->prefix, strlen(found->prefix)) == 0)
        found->paths[found->count++] = info->dlpi_name;
    return found->count == COUNT_OF(found->paths);
}

static void add_provider(struct providers *providers, const void *address)
{
    Dl_info info;
    if (!address || !dladdr(address, &info) || providers->count == COUNT_OF(providers->paths))
        return;
    if (providers->count == 0 || strcmp(providers->paths[0], info.dli_fname) != 0)
        providers->paths[providers->count++] = info.dli_fname;
}

struct providers library_providers(const char *prefix, const char *symbol)
{
    struct providers providers = {0};
    struct candidates found = {.prefix = prefix};
    dl_iterate_phdr(collect, &found);
    for (size_t i = 0; i < found.count; i++) {
        void *library = dlopen(found.paths[i], RTLD_LAZY | RTLD_NOLOAD);
        if (library) {
            add_provider(&providers, dlsym(library, symbol));
            dlclose(library);
        }
    }
    /* Last, because a profiler may define the symbol there only to wrap it. */
    if (providers.count == 0)
        add_provider(&providers, dlsym(RTLD_DEFAULT, symbol));
    return providers;
}

bool library_loaded(const char *prefix)
{
    struct candidates found = {.prefix = prefix};
    dl_iterate_phdr(collect, &found);
    return found.count > 0;
}

static int read_epoch(struct dl_phdr_info *info, size_t size, void *epoch)
{
    (void)size;
    *(uint64_t *)epoch = info->dlpi_adds;
    return 1;
}

/* The last library in the loader's list when it was marked. It is kept loaded, to be read. */
struct mark {
    const struct link_map *last;
    uint64_t epoch;
};

static _Atomic(const struct mark *) end;

struct last {
    uint64_t epoch;
    char path[PATH_MAX];
};

static int read_last(struct dl_phdr_info *info, size_t size, void *data)
{
    struct last *last = data;
    (void)size;
    last->epoch = info->dlpi_adds;
    snprintf(last->path, sizeof last->path, "%s", info->dlpi_name);
    return 0;
}

void library_mark_end(void)
{
    struct last last = {0};
    struct link_map *map = NULL;
    /* A mark may be in use at any time. One is for a layer's first call, and one for gw_init. */
    static struct mark marks[2];
    static _Atomic size_t used;
    size_t index = used++;
    if (index >= COUNT_OF(marks))
        return;
    dl_iterate_phdr(read_last, &last);
    void *library = dlopen(last.path, RTLD_LAZY | RTLD_NOLOAD);
    if (library && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0) {
        marks[index] = (struct mark){map, last.epoch};
        end = &marks[index];
    }
}

struct link_map *const *library_after_end(void)
{
    const struct mark *mark = end;
    return mark ? &mark->last->l_next : NULL;
}

uint64_t library_epoch(void)
{
    const struct mark *mark = end;
    if (mark && !__atomic_load_n(&mark->last->l_next, __ATOMIC_ACQUIRE))
        return mark->epoch;
    uint64_t epoch = 0;
    dl_iterate_phdr(read_epoch, &epoch);
    return epoch;
}

void *library_holding(const void *address)
{
    Dl_info info;
    return dladdr(address, &info) ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

void library_sibling(const void *address, const char *file, char path[PATH_MAX])
{
    Dl_info info;
    const char *slash = dladdr(address, &info) ? strrchr(info.dli_fname, '/') : NULL;
    if (slash)
        snprintf(path, PATH_MAX, "%.*s/%s", (int)(slash - info.dli_fname), info.dli_fname, file);
    else
        snprintf(path, PATH_MAX, "%s", file);
}

struct dynamic library_dynamic(uintptr_t base, const ElfW(Dyn) * entries)
{
    uintptr_t values[DT_JMPREL + 1] = {0};
    const void *at[DT_JMPREL + 1] = {0};
    for (; entries->d_tag != DT_NULL; entries++)
        if (entries->d_tag <= DT_JMPREL) {
            uintptr_t value = values[entries->d_tag] = entries->d_un.d_val;
            /* Most loaders have relocated it. NOLINTNEXTLINE(performance-no-int-to-ptr) */
            at[entries->d_tag] = (const void *)(value < base ? base + value : value);
        }
    return (struct dynamic){at[DT_STRTAB], at[DT_SYMTAB],       at[DT_JMPREL],
                            at[DT_RELA],   values[DT_PLTRELSZ], values[DT_RELASZ]};
}

const char *library_bind(void *library, const struct binding *bindings, size_t count,
                         void *functions)
{
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, bindings[i].name);
        if (!address && !bindings[i].optional)
            return bindings[i].name;
        memcpy((char *)functions + bindings[i].offset, &address, sizeof address);
    }
    return NULL;
}
