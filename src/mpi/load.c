/* Choosing and loading an MPI library and the module for its ABI. */
#include "base/launcher.h"
#include "base/library.h"
#include "mpi/library.h"
#include "mpi/ucx.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Open MPI's plug-ins and our modules both find MPI's symbols in the global scope. */
#define GLOBALLY (RTLD_NOW | RTLD_GLOBAL)
#define LOADED   (RTLD_LAZY | RTLD_NOLOAD)

static const char *const families[] = {
    [FAMILY_OPENMPI] = "openmpi",
    [FAMILY_MPICH] = "mpich",
    [FAMILY_ABI] = "abi",
};

const char *mpi_family_name(int64_t family)
{
    return families[family];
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

/* libgangway_PART_FAMILY.so lies beside this library. */
static void locate_part(const char *part, int64_t family, char path[PATH_MAX])
{
    char file[64];
    snprintf(file, sizeof file, "libgangway_%s_%s.so", part, families[family]);
    library_sibling((const void *)&mpi_library, file, path);
}

static bool is_built(int64_t family)
{
    char path[PATH_MAX];
    locate_part("link", family, path);
    return access(path, F_OK) == 0;
}

static gw_status open_part(const char *part, int64_t family, int mode, void **library)
{
    char path[PATH_MAX];
    locate_part(part, family, path);
    if (!(*library = dlopen(path, mode)))
        return fail(GW_ERR_MPI,
                    "can't use %s: %s; load that MPI's environment module, and build Gangway with "
                    "its compiler wrapper on the PATH",
                    families[family], dlerror());
    return GW_OK;
}

/* The launcher's family if it has one, else either. Last the standard ABI, which any may have. */
static struct preference {
    int64_t families[3];
} prefer(void)
{
    int64_t own = launcher_detect().family;
    /* On a Cray the MPICH is the one that knows the network. */
    int64_t first = own != FAMILY_AUTO         ? own
                    : getenv("CRAY_MPICH_DIR") ? FAMILY_MPICH
                                               : FAMILY_OPENMPI;
    int64_t other = first == FAMILY_MPICH ? FAMILY_OPENMPI : FAMILY_MPICH;
    return (struct preference){{first, own == FAMILY_AUTO ? other : FAMILY_AUTO, FAMILY_ABI}};
}

static gw_status load_any(void)
{
    void *library = NULL;
    struct preference preference = prefer();
    const int64_t *order = preference.families;
    int64_t first = order[0];
    /* Why a family that was built won't load says more than that another was never built. */
    bool tried = false;
    for (size_t i = 0; i < COUNT_OF(preference.families); i++) {
        if (order[i] == FAMILY_AUTO || !is_built(order[i]))
            continue;
        if (open_part("link", order[i], GLOBALLY, &library) == GW_OK)
            return GW_OK;
        first = tried ? first : order[i];
        tried = true;
    }
    if (open_part("link", first, GLOBALLY, &library) == GW_OK)
        return GW_OK;
    return fail(GW_ERR_MPI, "no MPI was found: %s", status_message());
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
    if (settings.mpi != FAMILY_AUTO)
        return open_part("link", settings.mpi, GLOBALLY, &library);
    return load_any();
}

/* Whether the library at `outer` is linked to the one at `inner`. */
static bool links(const char *outer, const char *inner)
{
    void *libraries[] = {dlopen(outer, LOADED), dlopen(inner, LOADED)};
    struct link_map *map = NULL;
    if (!libraries[0] || !libraries[1] || dlinfo(libraries[0], RTLD_DI_LINKMAP, &map) != 0)
        return false;
    const char *names = library_dynamic(map->l_addr, map->l_ld).names;
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && dlopen(names + entry->d_un.d_val, LOADED) == libraries[1])
            return true;
    return false;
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
    /* One ABI may be a layer over another. Had the host loaded the inner one, it would lead. */
    if (present.count > 1 && !links(present.paths[0], present.paths[1]))
        return fail(GW_ERR_MPI,
                    "two MPI libraries are in the process, %s and %s; build every package against "
                    "the same one",
                    present.paths[0], present.paths[1]);
    *path = present.paths[0];
    return GW_OK;
}

gw_status mpi_expected_family(int64_t *family)
{
    struct providers present = library_providers("libmpi", "PMPI_Init");
    if (present.count > 0) {
        void *library = dlopen(present.paths[0], LOADED);
        return mpi_identify_family(library ? library : RTLD_DEFAULT, present.paths[0], family);
    }
    struct preference preference = prefer();
    *family = preference.families[0];
    for (size_t i = COUNT_OF(preference.families); i-- > 0;)
        if (preference.families[i] != FAMILY_AUTO && is_built(preference.families[i]))
            *family = preference.families[i];
    if (settings.mpi != FAMILY_AUTO)
        *family = settings.mpi;
    return GW_OK;
}

static gw_status open_module(const char *path, const struct mpi_module **module)
{
    /* Also lifts a library that the host loaded privately. Fails for an MPI inside the program. */
    void *library = dlopen(path, GLOBALLY | RTLD_NOLOAD);
    mpi_library.handle = library ? library : RTLD_DEFAULT;
    TRY(mpi_identify_family(mpi_library.handle, path, &mpi_library.family));
    int64_t family = mpi_library.family;

    TRY(open_part("mpi", family, RTLD_NOW, &library));
    const struct mpi_module *(*entry)(void) = NULL;
    *(void **)&entry = dlsym(library, MPI_MODULE_SYMBOL);
    *module = entry ? entry() : NULL;
    if (!*module || (*module)->size != sizeof **module || (*module)->version != MPI_MODULE_VERSION)
        return fail(GW_ERR_MPI, "the module for %s is from another build of Gangway; rebuild",
                    families[family]);
    return GW_OK;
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
    mpi_identify_maker(module);
    mpi = module;
    return GW_OK;
}
