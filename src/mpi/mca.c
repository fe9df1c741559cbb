#include "mpi/mca.h"

#include "mpi/library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* Every component has begun like this since 1.9. */
struct component {
    int mca_version[3];
    char project[16];
    int project_version[3];
    char type[32];
    int type_version[3];
    char name[64];
    int version[3];
    void *functions[4];
    int32_t flags;
    char reserved[28];
};

struct mtl_component {
    struct component base;
    char data[36];
    void *init;
    bool accelerator_support;
};

/* In 5.0, coll/cuda crashes unless coll/basic, at 10, lies below it. At 11 it is outranked. */
void mca_prepare_environment(void)
{
    static const char name[] = "OMPI_MCA_coll_cuda_priority";
    const char *priority = getenv(name);
    if (priority && strtol(priority, NULL, 0) <= 10)
        setenv(name, "11", 1);
}

static bool is_a(const struct component *component, const char *type)
{
    return component && strncmp(component->type, type, sizeof component->type) == 0;
}

const char *mca_pml(void)
{
    const struct component *pml = dlsym(mpi_library.handle, "mca_pml_base_selected_component");
    return is_a(pml, "pml") ? pml->name : NULL;
}

/* Whether built in or a plug-in, a component has its parameters only while it is in use. */
static const void *parameter(const char *framework, const char *component, const char *name)
{
    int (*find)(const char *, const char *, const char *, const char *) = NULL;
    int (*get)(int, const void **, void *, void *) = NULL;
    *(void **)&find = dlsym(mpi_library.handle, "mca_base_var_find");
    *(void **)&get = dlsym(mpi_library.handle, "mca_base_var_get_value");
    const void *value = NULL;
    int index = find && get ? find(NULL, framework, component, name) : -1;
    return index >= 0 && get(index, &value, NULL, NULL) == 0 ? value : NULL;
}

int mca_integer(const char *framework, const char *component, const char *name, int otherwise)
{
    const int *value = parameter(framework, component, name);
    return value ? *value : otherwise;
}

bool mca_in_use(const char *framework, const char *component)
{
    return parameter(framework, component, "major_version") != NULL;
}

bool mca_btl_asks_for_hmem(void)
{
    const bool *switched_off = parameter("btl", "ofi", "disable_hmem");
    return switched_off && !*switched_off;
}

bool mca_mtl_takes_device_memory(void)
{
    const struct mtl_component *const *mtl =
        dlsym(mpi_library.handle, "ompi_mtl_base_selected_component");
    return mtl && *mtl && is_a(&(*mtl)->base, "mtl") && (*mtl)->accelerator_support;
}
