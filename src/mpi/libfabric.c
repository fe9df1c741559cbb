/*
 * It has no query for that, and may link a GPU's runtime or open it later. Either way, only a build
 * for that GPU holds the names of the runtime's functions.
 */
#include "mpi/libfabric.h"

#include <link.h>
#include <string.h>

static int holds(struct dl_phdr_info *info, size_t size, void *name)
{
    (void)size;
    if (!strstr(info->dlpi_name, "/libfabric.so"))
        return false;
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD && part->p_flags & PF_R && !(part->p_flags & PF_W) &&
            memmem((const void *)(info->dlpi_addr + part->p_vaddr), part->p_filesz, name,
                   strlen(name)))
            return true;
    return false;
}

bool libfabric_knows(enum vendor vendor)
{
    return dl_iterate_phdr(holds,
                           vendor == VENDOR_AMD ? "hsa_amd_pointer_info" : "cuPointerGetAttribute");
}
