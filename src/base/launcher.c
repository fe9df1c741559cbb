#include "base/launcher.h"

#include <stdlib.h>

/* Innermost first: an mpiexec inside a Slurm job leaves Slurm's variables in place. */
static const struct {
    const char *name;
    int64_t family;
    const char *local_rank, *ranks;
} launchers[] = {
    {"Open MPI's mpiexec", FAMILY_OPENMPI, "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"MPICH's mpiexec", FAMILY_MPICH, "MPI_LOCALRANKID", "PMI_SIZE"},
    {"MVAPICH's launcher", FAMILY_MPICH, "MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_SIZE"},
    {"PALS", FAMILY_MPICH, "PALS_LOCAL_RANKID", "PMI_SIZE"},
    {"a PMI launcher", FAMILY_MPICH, "PMI_LOCAL_RANK", "PMI_SIZE"},
    {"Flux", FAMILY_AUTO, "FLUX_TASK_LOCAL_ID", "FLUX_JOB_SIZE"},
    {"Slurm's srun", FAMILY_AUTO, "SLURM_LOCALID", "SLURM_STEP_NUM_TASKS"},
};

/* The number in an environment variable, or -1. */
static int32_t number(const char *variable)
{
    const char *text = getenv(variable);
    char *end = NULL;
    long value = text ? strtol(text, &end, 10) : -1;
    return value >= 0 && value <= INT32_MAX && end != text && *end == '\0' ? (int32_t)value : -1;
}

struct launcher launcher_detect(void)
{
    for (size_t i = 0; i < COUNT_OF(launchers); i++) {
        int32_t local_rank = number(launchers[i].local_rank);
        int32_t ranks = number(launchers[i].ranks);
        if (local_rank >= 0)
            return (struct launcher){launchers[i].name, launchers[i].family, MAX(ranks, 0),
                                     local_rank};
    }
    return (struct launcher){0};
}
