/* Open MPI's components, about which it has no public calls. */
#ifndef GW_MPI_MCA_H
#define GW_MPI_MCA_H

#include <stdbool.h>

/* Before MPI_Init: mend a setting with which that would crash. */
void mca_prepare_environment(void);

/* The name of the chosen pml, or null if it can't be told. */
const char *mca_pml(void);

/* The parameter FRAMEWORK_COMPONENT_NAME, or `otherwise` if that component is not in use. */
int mca_integer(const char *framework, const char *component, const char *name, int otherwise);

/* For a btl or an mtl. */
bool mca_in_use(const char *framework, const char *component);

/* From Open MPI 5: whether btl/ofi is in use and may be given device memory; whether the mtl is. */
bool mca_btl_asks_for_hmem(void);
bool mca_mtl_takes_device_memory(void);

#endif
