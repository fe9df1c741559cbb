/* Choosing and loading an MPI library and the module for its ABI. */
#include "base/launcher.h"
#include "base/library.h"
#include "mpi/library.h"
#include "mpi/ucx.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Open MPI's plug-ins and our modules both find MPI's symbols in the global scope. */
#define GLOBALLY (RTLD_NOW | RTLD_GLOBAL)

const struct mpi_module *mpi;
struct mpi_library mpi_library;

static const struct {
    const char *name;
    const char *telltale; /* a symbol of this ABI and of no other */
} families[] = {
    [FAMILY_OPENMPI] = {"openmpi", "ompi_mpi_comm_world"},
    [FAMILY_MPICH] = {"mpich", "MPIR_Dup_fn"},
};

const char *mpi_family_name(int64_t family)
{
    return families[family].name;
}

bool mpi_cray_gpu_wanted(void)
{
    const char *value = getenv("MPICH_GPU_SUPPORT_ENABLED");
    return value && strcmp(value, "1") == 0;
}

bool mpi_cray_gpu_loaded(void)
{
    return library_loaded("libmpi_gtl_");
}

static bool load_cray_library(const char *file)
{
    const char *root = getenv("CRAY_MPICH_ROOTDIR");
    char path[PATH_MAX];
    return dlopen(file, GLOBALLY) ||
           (root && snprintf(path, sizeof path, "%s/gtl/lib/%s", root, file) < PATH_MAX &&
            dlopen(path, GLOBALLY));
}

/*
 * Cray MPICH aborts in MPI_Init without it, and only programs built by its wrappers link it. Each
 * of the two links its GPU runtime, so on a node that has only one runtime the other won't load.
 */
static void load_cray_gpu_library(void)
{
    static const char *const files[] = {"libmpi_gtl_hsa.so", "libmpi_gtl_cuda.so"};
    if (!mpi_cray_gpu_wanted() || mpi_cray_gpu_loaded())
        return;
    bool either = settings.runtime == RUNTIME_AUTO;
    bool cuda = either ? library_loaded("libcuda.so") && !library_loaded("libamdhip64")
                       : settings.runtime == RUNTIME_CUDA;
    if (!load_cray_library(files[cuda]) && either)
        load_cray_library(files[!cuda]);
}

/* Open libgangway_PART_FAMILY.so, which lies beside this library. */
static gw_status open_part(const char *part, int64_t family, int mode, void **library)
{
    char file[64];
    char path[PATH_MAX];
    snprintf(file, sizeof file, "libgangway_%s_%s.so", part, families[family].name);
    library_sibling((const void *)&mpi_library, file, path);
    if (!(*library = dlopen(path, mode)))
        return fail(GW_ERR_MPI,
                    "can't use %s: %s; load that MPI's environment module, and build Gangway with "
                    "its compiler wrapper on the PATH",
                    families[family].name, dlerror());
    return GW_OK;
}

static gw_status load_absent(const char *wanted)
{
    void *library = NULL;
    const char *path = wanted ? wanted : settings.mpi_library;
    if (path) {
        if (!(library = dlopen(path, GLOBALLY)))
            return fail(GW_ERR_MPI, "can't load the MPI library %s: %s", path, dlerror());
        return dlsym(library, "PMPI_Init")
                   ? GW_OK
                   : fail(GW_ERR_MPI, "%s, which %s names, is no MPI library: it has no PMPI_Init",
                          path, wanted ? "mpi_library" : "GANGWAY_MPI_LIBRARY");
    }
    int64_t family = settings.mpi != FAMILY_AUTO ? settings.mpi : launcher_detect().family;
    if (family != FAMILY_AUTO)
        return open_part("link", family, GLOBALLY, &library);

    /* On a Cray the MPICH is the one that knows the network. */
    int64_t first = getenv("CRAY_MPICH_DIR") ? FAMILY_MPICH : FAMILY_OPENMPI;
    int64_t second = first == FAMILY_MPICH ? FAMILY_OPENMPI : FAMILY_MPICH;
    if (open_part("link", first, GLOBALLY, &library) == GW_OK)
        return GW_OK;
    return open_part("link", second, GLOBALLY, &library) == GW_OK
               ? GW_OK
               : fail(GW_ERR_MPI, "no MPI was found: %s", status_message());
}

static gw_status find_library(const char *wanted, const char **path)
{
    struct providers present = library_providers("libmpi", "PMPI_Init");
    if (present.count == 0) {
        TRY(load_absent(wanted));
        present = library_providers("libmpi", "PMPI_Init");
    }
    if (present.count == 0)
        return fail(GW_ERR_MPI, "the library that was loaded is no MPI: it has no PMPI_Init");
    if (present.count > 1)
        return fail(GW_ERR_MPI,
                    "two MPI libraries are in the process, %s and %s; build every package against "
                    "the same one",
                    present.paths[0], present.paths[1]);
    *path = present.paths[0];
    return GW_OK;
}

static gw_status open_module(const char *path, const struct mpi_module **module)
{
    /* Also lifts a library that the host loaded privately. Fails for an MPI inside the program. */
    void *library = dlopen(path, GLOBALLY | RTLD_NOLOAD);
    mpi_library.handle = library ? library : RTLD_DEFAULT;
    int64_t family = FAMILY_OPENMPI;
    while (!dlsym(mpi_library.handle, families[family].telltale))
        if (++family == COUNT_OF(families))
            return fail(GW_ERR_UNSUPPORTED, "%s has neither Open MPI's ABI nor MPICH's", path);
    mpi_library.family = family;

    TRY(open_part("mpi", family, RTLD_NOW, &library));
    const struct mpi_module *(*entry)(void) = NULL;
    *(void **)&entry = dlsym(library, MPI_MODULE_SYMBOL);
    *module = entry ? entry() : NULL;
    if (!*module || (*module)->size != sizeof **module || (*module)->version != MPI_MODULE_VERSION)
        return fail(GW_ERR_MPI, "the module for %s is from another build of Gangway; rebuild",
                    families[family].name);
    return GW_OK;
}

static const char *after(const char *text, const char *label)
{
    const char *found = strstr(text, label);
    return found ? found + strlen(label) + strspn(found + strlen(label), " \t") : NULL;
}

static void identify(const struct mpi_module *module, struct mpi_library *library)
{
    char text[4096] = "";
    module->library_version(text, sizeof text);
    const char *cray = after(text, "CRAY MPICH version");
    const char *number =
        after(text, library->family == FAMILY_OPENMPI ? "Open MPI v" : "MPICH Version:");
    const char *device = after(text, "MPICH Device:");
    library->implementation = library->family == FAMILY_OPENMPI ? OPEN_MPI_ITSELF
                              : strcasestr(text, "CRAY MPICH")  ? CRAY_MPICH
                                                                : MPICH_OR_KIN;
    if (cray || number) {
        const char *version = cray ? cray : number;
        snprintf(library->name, sizeof library->name, "%s %.*s",
                 cray                                ? "Cray MPICH"
                 : library->family == FAMILY_OPENMPI ? "Open MPI"
                                                     : "MPICH",
                 (int)strcspn(version, ", \n"), version);
    } else {
        snprintf(library->name, sizeof library->name, "%.*s", (int)strcspn(text, "\n"), text);
    }
    if (number && library->implementation != CRAY_MPICH) {
        int *parts[] = {&library->major, &library->minor, &library->patch};
        char *end = NULL;
        for (size_t i = 0; i < COUNT_OF(parts); i++, number = end + (*end == '.'))
            *parts[i] = (int)strtol(number, &end, 10);
    }
    snprintf(library->transport, sizeof library->transport, "%.*s",
             device ? (int)strcspn(device, " \n") : INT_MAX, device ? device : "unknown");
}

gw_status mpi_load(const char *wanted)
{
    if (mpi)
        return GW_OK;
    ucx_prepare_environment();
    load_cray_gpu_library();
    const char *path = NULL;
    const struct mpi_module *module = NULL;
    gw_status status = find_library(wanted, &path);
    if (status != GW_OK) {
        if (launcher_detect().local_rank == 0) /* a misspelt name may be the cause */
            settings_warn_of_strays();
        return status;
    }
    TRY(open_module(path, &module));
    identify(module, &mpi_library);
    mpi = module;
    return GW_OK;
}
