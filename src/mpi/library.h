/* The MPI in this process: finding it, loading its module, and starting it. */
#ifndef GW_MPI_LIBRARY_H
#define GW_MPI_LIBRARY_H

#include "base/settings.h"
#include "mpi/module.h"

/* Whose code it is, and so whose faults it has. That is apart from its ABI, the `family`. */
enum implementation { OTHER_MPI, OPEN_MPI_ITSELF, MPICH_OR_KIN, CRAY_MPICH, IMPLEMENTATIONS };

struct mpi_library {
    void *handle; /* for dlsym */
    int64_t family;
    enum implementation implementation;
    int major, minor, patch; /* of Open MPI or of MPICH itself; 0 for what derives from MPICH */
    char name[128];          /* such as "MPICH 4.0.2" */
    char transport[64];      /* Open MPI's pml or MPICH's device; known once MPI is running */
    bool level_is_ours;      /* Gangway asked for its thread level unbidden; likewise */
    struct mpi_facts facts;  /* likewise */
};

/* Both are valid once mpi_load has succeeded. */
extern const struct mpi_module *mpi;
extern struct mpi_library mpi_library;

/* Find or load an MPI, preferring `wanted` (which may be null) if none is in the process. */
gw_status mpi_load(const char *wanted);

/* Initialise MPI unless the host has, and check it against the launcher. */
gw_status mpi_start(int32_t thread_level, bool *started_here);

/* The family of the MPI in the process, or else the one that mpi_load would try first. */
gw_status mpi_expected_family(int64_t *family);

/* Steps of mpi_load: from a library to its family, and from that family's module to the rest. */
gw_status mpi_identify_family(void *library, const char *path, int64_t *family);
void mpi_identify_maker(const struct mpi_module *module);

const char *mpi_family_name(int64_t family);

/* Whether Cray's GPU transport library is asked for by the environment, and is loaded. */
bool mpi_cray_gpu_wanted(void);
bool mpi_cray_gpu_loaded(void);

gw_status mpi_failure(int code);

static inline gw_status mpi_check(int code)
{
    return code == 0 ? GW_OK : mpi_failure(code);
}

#endif
