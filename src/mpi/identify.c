/* Telling what a loaded MPI library is: first its ABI, and then, through a module, whose it is. */
#include "mpi/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool defines(const char *symbol)
{
    return dlsym(mpi_library.handle, symbol) != NULL;
}

/* Every MPI 5 has this call. A library that has its maker's own ABI answers -1. */
static int standard_abi_version(void *library)
{
    int (*ask)(int *major, int *minor) = NULL;
    int major = -1;
    int minor = -1;
    *(void **)&ask = dlsym(library, "MPI_Abi_get_version");
    return ask && ask(&major, &minor) == 0 ? major : -1;
}

gw_status mpi_identify_family(void *library, const char *path, int64_t *family)
{
    /* First, because a maker's symbols can be reached through its libmpi_abi too. */
    int standard = standard_abi_version(library);
    if (standard == 1)
        *family = FAMILY_ABI;
    else if (standard > 1)
        return fail(GW_ERR_UNSUPPORTED,
                    "%s has version %d of the standard ABI, and Gangway knows only version 1", path,
                    standard);
    else if (dlsym(library, "ompi_mpi_comm_world"))
        *family = FAMILY_OPENMPI;
    else if (dlsym(library, "MPIR_Dup_fn"))
        *family = FAMILY_MPICH;
    else
        return fail(GW_ERR_UNSUPPORTED,
                    "%s has none of Open MPI's ABI, MPICH's or the standard one", path);
    return GW_OK;
}

static const char *after(const char *text, const char *label)
{
    const char *found = strstr(text, label);
    return found ? found + strlen(label) + strspn(found + strlen(label), " \t") : NULL;
}

static enum implementation implementation_of(const char *text)
{
    if (strcasestr(text, "CRAY MPICH"))
        return CRAY_MPICH;
    if (strstr(text, "Open MPI"))
        return OPEN_MPI_ITSELF;
    if (strstr(text, "MPICH") || strstr(text, "MVAPICH") || strstr(text, "Intel(R) MPI"))
        return MPICH_OR_KIN;
    /* What was derived from one of them, and renamed, still has its symbols and its faults. */
    if (defines("ompi_mpi_comm_world"))
        return OPEN_MPI_ITSELF;
    return defines("MPIR_Dup_fn") || defines("MPIR_Err_create_code") ? MPICH_OR_KIN : OTHER_MPI;
}

static void read_version(const char *text, struct mpi_library *library)
{
    static const struct {
        const char *label, *name;
    } makers[IMPLEMENTATIONS] = {
        [OPEN_MPI_ITSELF] = {"Open MPI v", "Open MPI"},
        [MPICH_OR_KIN] = {"MPICH Version:", "MPICH"},
        [CRAY_MPICH] = {"CRAY MPICH version", "Cray MPICH"},
    };
    const char *label = makers[library->implementation].label;
    const char *number = label ? after(text, label) : NULL;
    if (!number) {
        snprintf(library->name, sizeof library->name, "%.*s", (int)strcspn(text, "\n"), text);
        return;
    }
    snprintf(library->name, sizeof library->name, "%s %.*s", makers[library->implementation].name,
             (int)strcspn(number, ", \n"), number);
    if (library->implementation == CRAY_MPICH)
        return;
    int *parts[] = {&library->major, &library->minor, &library->patch};
    char *end = NULL;
    for (size_t i = 0; i < COUNT_OF(parts); i++, number = end + (*end == '.'))
        *parts[i] = (int)strtol(number, &end, 10);
}

/* A build with several network modules lists them, as "ch4:ucx ofi", and prefers the first. */
static void read_device(const char *text, struct mpi_library *library)
{
    const char *device = after(text, "MPICH Device:");
    const char *chosen = getenv("MPIR_CVAR_CH4_NETMOD");
    if (!device)
        device = "unknown";
    int length = (int)strcspn(device, " \n");
    bool several = device[length] == ' ' && strncmp(device, "ch4:", strlen("ch4:")) == 0;
    if (several && chosen && *chosen)
        snprintf(library->transport, sizeof library->transport, "ch4:%s", chosen);
    else
        snprintf(library->transport, sizeof library->transport, "%.*s", length, device);
}

void mpi_identify_maker(const struct mpi_module *module)
{
    char text[4096] = "";
    module->library_version(text, sizeof text);
    mpi_library.implementation = implementation_of(text);
    read_version(text, &mpi_library);
    read_device(text, &mpi_library);
}
