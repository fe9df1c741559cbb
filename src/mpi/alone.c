#include "mpi/alone.h"

#include "base/hash.h"
#include "base/library.h"
#include "base/log.h"
#include "base/settings.h"

#include <link.h>
#include <pthread.h>
#include <search.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic bool ended;
static _Atomic uint64_t epoch; /* up to which the libraries have been looked at */
static void *seen;             /* a tree whose keys are hashes of their names */

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* A profiler defines these names and uses only PMPI's, so it doesn't count. */
static bool imports_mpi(const struct dynamic *dynamic, const ElfW(Rela) * relocations, size_t bytes)
{
    for (size_t i = 0; relocations && i < bytes / sizeof *relocations; i++) {
        const ElfW(Sym) *symbol = &dynamic->symbols[ELF64_R_SYM(relocations[i].r_info)];
        const char *name = dynamic->names + symbol->st_name;
        bool is_fortrans = starts_with(name, "mpi_") && name[strlen(name) - 1] == '_';
        if (symbol->st_shndx == SHN_UNDEF && (starts_with(name, "MPI_") || is_fortrans))
            return true;
    }
    return false;
}

static bool can_call_mpi(const struct dl_phdr_info *library)
{
    const ElfW(Dyn) *entries = NULL;
    for (int i = 0; i < library->dlpi_phnum; i++)
        if (library->dlpi_phdr[i].p_type ==
            PT_DYNAMIC) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
            entries = (const void *)(library->dlpi_addr + library->dlpi_phdr[i].p_vaddr);
    if (!entries)
        return false;
    struct dynamic dynamic = library_dynamic(library->dlpi_addr, entries);
    for (; entries->d_tag != DT_NULL; entries++)
        if (entries->d_tag == DT_NEEDED &&
            starts_with(dynamic.names + entries->d_un.d_val, "libmpi"))
            return true;
    return imports_mpi(&dynamic, dynamic.calls, dynamic.call_bytes) ||
           imports_mpi(&dynamic, dynamic.others, dynamic.other_bytes);
}

static int compare(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static int look_at(struct dl_phdr_info *library, size_t size, void *trusted)
{
    uint64_t hash = 0;
    (void)size;
    for (const char *c = library->dlpi_name; *c; c++)
        hash = hash_pair(hash, (unsigned char)*c);
    const void *key = (const void *)(uintptr_t)hash; /* NOLINT(performance-no-int-to-ptr) */
    if (tfind(key, &seen, compare))
        return 0;
    tsearch(key, &seen, compare);
    /* Open MPI loads some components when they are first used. */
    if (*(bool *)trusted || strstr(library->dlpi_name, "/mca_") ||
        !(strstr(library->dlpi_name, "/libmpi") || can_call_mpi(library)))
        return 0;
    LOG(LOG_INIT, "beside the host's MPI, which %s can call",
        *library->dlpi_name ? library->dlpi_name : "the program");
    ended = true;
    return 1;
}

static void look(bool trusted)
{
    pthread_mutex_lock(&lock);
    uint64_t now = library_epoch();
    if (!ended)
        dl_iterate_phdr(look_at, &trusted);
    epoch = now;
    pthread_mutex_unlock(&lock);
}

void alone_before_mpi(void)
{
    look(false);
}

void alone_after_mpi(bool started_here)
{
    if (!started_here)
        alone_end();
    look(true);
}

void alone_end(void)
{
    ended = true;
}

bool mpi_is_ours_alone(void)
{
    if (settings.progress == PROGRESS_EXCLUSIVE)
        return true;
    if (settings.alone && !ended && library_epoch() != epoch)
        look(false);
    return settings.alone && !ended;
}
